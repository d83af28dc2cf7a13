// Pair counts against a reference and a plain loop, and the estimate of w(θ) that is made from them.
#include <cmath>
#include <numbers>
#include <random>

#include "compute/base/format.h"
#include "compute/device/random_kernels.h"
#include "compute/io/table/table.h"
#include "compute/simulations/astronomy/correlation/pairs/bins.h"
#include "tests/support/support.h"

namespace warpglass::test {

using namespace correlation;

namespace {

const std::array ways{Settings{"method=cells"}, Settings{"method=brute-force"},
                      Settings{"method=cells", "kernels=portable"}};

std::string catalogue_of(std::span<const SkyPosition> positions) {
  std::string text = "ra,dec\n";
  for (const auto& [ra, dec] : positions) text += formatted("{},{}\n", ra, dec);
  return text;
}

/// DD, DR and RR by a plain loop in double.
std::array<std::vector<double>, 3> plain_counts(const std::array<std::vector<SkyPosition>, 2>& catalogues,
                                                const Bins& bins) {
  std::vector<std::pair<Point3, int>> points;
  for (int kind = 0; kind < 2; ++kind) {
    for (const SkyPosition& position : catalogues.at(kind)) points.emplace_back(direction_of(position), kind);
  }
  std::array<std::vector<double>, 3> counts;
  counts.fill(std::vector<double>(bins.count() + 2));
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j)
      ++counts.at(points[i].second +
                  points[j].second)[1 + bins.bin_of(squared_distance(points[i].first, points[j].first))];
  }
  for (std::vector<double>& each : counts) each = {each.begin() + 1, each.end() - 1};
  return counts;
}

std::array<std::vector<double>, 3> counts_in(const Snapshot& result) {
  const Table& table = *result.table("correlation");
  return {table.column("DD"), table.column("DR"), table.column("RR")};
}

Settings files_of(const Scratch& scratch, const std::array<std::vector<SkyPosition>, 2>& catalogues) {
  return {"data=" + scratch.write("data.csv", catalogue_of(catalogues[0])),
          "randoms=" + scratch.write("randoms.csv", catalogue_of(catalogues[1]))};
}

}  // namespace

ON_EVERY_BACKEND("Pair counts equal the reference's exactly, by both methods") {
  const NumberTable reference = read_table(shared_file("reference/correlation/wtheta.csv"),
                                           {{{{"theta_lo_deg"}}, {{"dd"}}, {{"dr"}}, {{"rr"}}, {{"w_ls"}}}});
  for (const Settings& way : ways) {
    const Snapshot result = run(device, "correlation",
                                way + Settings{"data=" + shared_file("reference/correlation/data.csv"),
                                               "randoms=" + shared_file("reference/correlation/randoms.csv"),
                                               R"(theta=["1/3600", 10])", "bins=12"});
    const Table& table = *result.table("correlation");
    for (std::size_t bin = 0; bin < 12; ++bin) {
      INFO(way.back() << ", bin " << bin);
      CHECK(std::abs(table.column("theta_min")[bin] / reference.at(bin, 0) - 1) < 1e-14);
      CHECK(std::array{table.column("DD")[bin], table.column("DR")[bin], table.column("RR")[bin]} ==
            std::array{reference.at(bin, 1), reference.at(bin, 2), reference.at(bin, 3)});
      CHECK(std::abs(table.column("w")[bin] / reference.at(bin, 4) - 1) < 1e-9);
    }
  }
}

ON_EVERY_BACKEND("Pair counts equal a plain loop's, at awkward sizes and on the bins' very edges") {
  const Scratch scratch;
  std::mt19937 random(static_cast<unsigned>(device.backend()));
  std::uniform_real_distribution<double> uniform;
  std::array<std::vector<SkyPosition>, 2> catalogues;
  // The points lie round the pole; on a lattice whose steps are the bins' edges; almost at one position; and
  // all over the sky.
  for (int i = 0; i < 601; ++i) catalogues[0].push_back({360 * uniform(random), 90 - 4 * uniform(random)});
  for (int i = 0; i < 400; ++i) catalogues.at(i % 2).push_back({0.125 * (i % 37), 0.25 * (i % 7)});
  for (int i = 0; i < 130; ++i) catalogues[0].push_back({200 + 1e-6 * (i % 3) * uniform(random), -30});
  for (int i = 0; i < 777; ++i)
    catalogues[1].push_back(
        {360 * uniform(random), std::asin(2 * uniform(random) - 1) * 180 / std::numbers::pi});
  for (const CorrelationSettings& bins :
       {CorrelationSettings{.theta_degrees = {0, 4}, .bins = 16, .spacing = BinSpacing::linear, .regions = 1},
        CorrelationSettings{.theta_degrees = {1e-7, 180}, .bins = 254, .regions = 7}}) {
    const auto expected = plain_counts(catalogues, Bins::of(bins));
    for (const Settings& way : ways) {
      INFO(way.back() << ", " << bins.bins << " bins");
      const Snapshot result =
          run(device, "correlation",
              way + files_of(scratch, catalogues) +
                  Settings{formatted("theta=[{}, {}]", bins.theta_degrees.low, bins.theta_degrees.high),
                           formatted("bins={}", bins.bins),
                           bins.spacing == BinSpacing::linear ? "spacing=linear" : "spacing=log",
                           formatted("regions={}", bins.regions)});
      CHECK(counts_in(result) == expected);
      CHECK(scalar_of(result, "pairs_settled") > 100);
    }
  }
}

ON_EVERY_BACKEND("More ambiguous pairs than the list can hold are all settled") {
  const Scratch scratch;
  std::array<std::vector<SkyPosition>, 2> catalogues;
  catalogues.fill(std::vector<SkyPosition>(1500, {10, 10}));
  const auto count = start(device, "correlation",
                           files_of(scratch, catalogues) +
                               Settings{"theta=[0, 1e-6]", "bins=2", "spacing=linear", "kernels=portable"});
  finish(*count, {.budget = Seconds(100)});
  CHECK(counts_in(count->snapshot({})) ==
        std::array<std::vector<double>, 3>{{{1124250, 0}, {2250000, 0}, {1124250, 0}}});
}

ON_EVERY_BACKEND("Cells measure far fewer pairs than brute force, and count the same") {
  const int galaxies = is_opencl_on_cpu(device) ? 4000 : 12000;
  const Settings mock{formatted("galaxies={}", galaxies), "theta=[0.01, 0.5]"};
  const Snapshot cells = run(device, "correlation", mock);
  const Snapshot all = run(device, "correlation", mock + Settings{"method=brute-force"});
  CHECK(counts_in(cells) == counts_in(all));
  const double points = 3.0 * galaxies;  // There are two randoms for each galaxy.
  CHECK(scalar_of(all, "pairs_measured") == points * (points - 1) / 2);
  CHECK(scalar_of(cells, "pairs_measured") < 0.3 * scalar_of(all, "pairs_measured"));
}

TEST_CASE("The jackknife leaves out each region's galaxies and randoms in turn") {
  const auto cpu = device_for(Backend::cpu);
  const Scratch scratch;
  std::mt19937 random(static_cast<unsigned>(cpu->backend()));
  std::normal_distribution<double> scatter;
  // Two patches, with equal randoms and no pair between them. Leaving out one leaves the other alone.
  std::array<std::array<std::vector<SkyPosition>, 2>, 3> patches;
  for (int i = 0; i < 1500; ++i) {
    const int kind = i < 500 ? 0 : 1;
    const int patch = kind == 0 ? std::min(i % 3, 1) : i % 2;
    const SkyPosition position{90 + 180.0 * patch + (1 + kind) * scatter(random), scatter(random)};
    for (const int each : {patch, 2}) patches.at(each).at(kind).push_back(position);
  }
  const auto curve = [&](int which, const char* regions) {
    return *run(*cpu, "correlation",
                files_of(scratch, patches.at(which)) + Settings{"theta=[0.2, 2]", "bins=3", regions})
                .table("w");
  };
  const Snapshot both = run(
      *cpu, "correlation", files_of(scratch, patches[2]) + Settings{"theta=[0.2, 2]", "bins=3", "regions=2"});
  std::array<double, 3> half_gaps{};
  for (std::size_t bin = 0; bin < 3; ++bin)
    half_gaps.at(bin) = (curve(0, "regions=1").column("w")[bin] - curve(1, "regions=1").column("w")[bin]) / 2;
  for (std::size_t bin = 0; bin < 3; ++bin) {
    CHECK(std::abs(both.table("w")->column("error")[bin] - std::abs(half_gaps.at(bin))) < 1e-12);
    for (std::size_t other = 0; other < 3; ++other)
      CHECK(std::abs(both.table("covariance")->column(formatted("w_{}", other))[bin] -
                     half_gaps.at(bin) * half_gaps.at(other)) < 1e-12);
  }
  CHECK(std::isnan(curve(2, "regions=1").column("error")[0]));
}

TEST_CASE("A mock has the correlation that it was made with, and an unclustered one has none") {
  const auto cpu = device_for(Backend::cpu);
  for (const Settings& mock : {Settings{"clustered=0.6", "members=10"},
                               Settings{"clustered=0", "footprint=cap", "centre=[0, 80]", "radius=15"}}) {
    const Table curve = *run(*cpu, "correlation",
                             mock + Settings{"galaxies=30000", "theta=[0.02, 0.6]", "bins=6", "regions=32"})
                             .table("w");
    for (std::size_t bin = 0; bin < 6; ++bin) {
      const double expected = std::isnan(curve.column("expected")[bin]) ? 0 : curve.column("expected")[bin];
      CHECK(std::abs(curve.column("w")[bin] - expected) < 4 * curve.column("error")[bin]);
      CHECK(curve.column("error")[bin] < 0.05 + 0.1 * expected);
    }
  }
}

ON_EVERY_BACKEND("float32 acos empties the bins of small angles") {
  const Table pairs = *run(device, "correlation/float-acos", {"galaxies=6000"}).table("acos");
  for (std::size_t bin = 0; pairs.column("theta")[bin] < 33; ++bin) {
    CHECK(pairs.column("exact")[bin] > 100);
    CHECK(pairs.column("acos")[bin] == 0);
  }
  CHECK(std::ranges::max(pairs.column("acos")) > 3 * std::ranges::max(pairs.column("exact")));
}

TEST_CASE("A survey that does not fill its box gets no w from randoms made in that box") {
  const Scratch scratch;
  const auto first_w = [&](const std::function<bool(SkyPosition)>& is_surveyed,
                           const Settings& footprint = {}) {
    std::vector<SkyPosition> positions(4000);
    for (unsigned i = 0; i < positions.size(); ++i)
      positions[i] = {4.0 * unit_random(random_bits(7, i, 0)) - 2,
                      4.0 * unit_random(random_bits(7, i, 1)) - 2};
    std::erase_if(positions, std::not_fn(is_surveyed));
    return run(*device_for(Backend::cpu), "correlation",
               footprint + Settings{"data=" + scratch.write("data.csv", catalogue_of(positions)),
                                    "theta=[0.1, 1]", "bins=2"})
        .table("correlation")
        ->column("w")
        .front();
  };
  CHECK(std::abs(first_w([](SkyPosition) { return true; })) < 0.02);
  CHECK(std::isnan(first_w([](SkyPosition position) { return position.ra < 0 || position.dec < 0; })));
  CHECK(std::isnan(first_w([](SkyPosition position) { return std::hypot(position.ra, position.dec) < 2; })));
  // So is one of only a hundred galaxies, in two corners.
  CHECK(
      std::isnan(first_w([](SkyPosition position) { return std::abs(position.ra + position.dec) > 3.35; })));
  // A footprint that the user states is held to the catalogue too.
  const Settings cap{"footprint=cap", "centre=[0, 0]", "radius=2"};
  CHECK(std::abs(first_w([](SkyPosition) { return true; }, cap)) < 0.02);
  CHECK(std::isnan(first_w([](SkyPosition position) { return position.dec < 0; }, cap)));
  CHECK(std::isnan(first_w([](SkyPosition) { return true; }, {"ra=[-2, 4]", "dec=[-2, 2]"})));
}

TEST_CASE("A bin with no random pairs is NaN, and bad bins and footprints are refused") {
  const auto cpu = device_for(Backend::cpu);
  const Snapshot sparse =
      run(*cpu, "correlation", {"galaxies=300", "cluster_size=0.001", "theta=[0.0001, 10]", "bins=5"});
  CHECK(sparse.table("correlation")->column("DD")[0] > 0);
  CHECK(std::isnan(sparse.table("correlation")->column("w")[0]));
  CHECK(std::isfinite(sparse.table("correlation")->column("w")[4]));
  CHECK_MENTIONS(refusal([&] { start(*cpu, "correlation", {"theta=[0, 1]"}); }),
                 "log bins cannot start at 0");
  CHECK_MENTIONS(refusal([&] { start(*cpu, "correlation", {"ra=[-100, 300]"}); }), "more than the sky");

  const Scratch scratch;
  const Settings own{"data=" + scratch.write("few.csv", "ra,dec\n358,1\n359,2\n1,3\n2,4\n")};
  CHECK_MENTIONS(run(*cpu, "correlation", own).inputs.at(0).text, "RA -2° to 2° and Dec 1° to 4°");
  CHECK_MENTIONS(run(*cpu, "correlation", own + Settings{"ra=[-1.5, 5]", "dec=[0, 5]"}).notes.at(0),
                 "left out: 1 of 4");
}

}  // namespace warpglass::test
