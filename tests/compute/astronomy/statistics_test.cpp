// The galaxy statistics against their reference answers, and against plain loops on awkward catalogues.
#include <cmath>
#include <random>

#include "compute/base/format.h"
#include "compute/device/cuda/nvrtc.h"
#include "compute/io/table/table.h"
#include "compute/simulations/astronomy/correlation/pairs/counter.h"
#include "tests/support/support.h"

namespace warpglass::test {

using namespace correlation;

namespace {

const std::array counting_ways{Settings{"method=cells"}, Settings{"method=brute-force"},
                               Settings{"kernels=portable"}};

std::string reference_file(const std::string& name) {
  return shared_file("reference/systems/catalogue/" + name + ".csv");
}

/// Counts and rows must be exact, sums right to a part in a million, and shears to 2e-6.
void check_against_file(const Table& table, const std::string& name) {
  const std::string text = bytes_of(reference_file(name));
  REQUIRE(static_cast<std::size_t>(std::ranges::count(text, ',')) ==
          (table.columns.size() - 1) * (table.rows() + 1));
  for (const Column& column : table.columns) {
    const std::string& heading = column.quantity.name;
    const std::vector<double> expected =
        read_table(reference_file(name), {{{.names = {"it"}, .chosen = heading}}}).columns[0].values;
    double worst = 0;
    for (std::size_t row = 0; row < expected.size(); ++row) {
      double allowed = 1e-6 * std::abs(expected[row]);
      if (heading.starts_with("gamma") || heading.starts_with("xi_")) allowed = 2e-6;
      if (heading == "w" || heading == "xi") allowed = 1e-6 * (1 + std::abs(expected[row]));
      if (heading.starts_with("arcsec") || heading.starts_with("distance"))
        allowed = 1e-7 + 1e-9 * expected[row];
      if (heading.starts_with("n_") || heading.find("row") != std::string::npos) allowed = 0;
      const double excess = std::abs(column.values[row] - expected[row]) - allowed;
      worst = std::isnan(excess) ? unlimited : std::max(worst, excess);
    }
    INFO(name << ": " << heading);
    CHECK(worst == 0);
  }
}

struct Galaxy {
  SkyPosition sky;
  double distance = 1;
  double weight = 1;
  Point shear;

  [[nodiscard]] Point3 position(bool in_3d) const { return (in_3d ? distance : 1) * direction_of(sky); }
};

std::string file_of(const Scratch& scratch, const std::string& name, std::span<const Galaxy> galaxies) {
  std::string text = "ra,dec,distance,weight,g1,g2\n";
  for (const auto& [sky, distance, weight, shear] : galaxies)
    text += formatted("{},{},{},{},{},{}\n", sky.ra, sky.dec, distance, weight, shear.x, shear.y);
  return scratch.write(name, text);
}

/// They lie round the observer; along one line of sight at whole distances; near the pole; in a knot that
/// float32 cannot resolve; and on top of each other. Their weights span a factor of a million.
std::vector<Galaxy> awkward_galaxies(unsigned seed) {
  std::mt19937 random(seed);
  const auto uniform = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  std::vector<Galaxy> galaxies;
  galaxies.reserve(700);
  for (int i = 0; i < 333; ++i) galaxies.push_back({{uniform(0, 360), uniform(-90, 90)}, uniform(0.1, 9)});
  for (int i = 0; i < 90; ++i) galaxies.push_back({{0, 0}, 3000.0 + i % 30});
  for (int i = 0; i < 150; ++i)
    galaxies.push_back({{uniform(0, 360), uniform(89.9, 90)}, uniform(2990, 3010)});
  for (int i = 0; i < 70; ++i)
    galaxies.push_back({{200 + uniform(0, 3e-6), -30 + uniform(0, 3e-6)}, 500 + uniform(0, 1e-5)});
  for (Galaxy& galaxy : galaxies) {
    galaxy.weight = std::pow(10, uniform(-3, 3));
    galaxy.shear = {uniform(-0.5, 0.5), uniform(-0.5, 0.5)};
  }
  std::ranges::shuffle(galaxies, random);
  return galaxies;
}

/// The tangential and cross shear of `at`, by trigonometry.
Point turned(const Galaxy& at, const Galaxy& partner) {
  const Compass compass(at.sky);
  const Point3 to = partner.position(false) - at.position(false);
  const double angle = 2 * std::atan2(dot(to, compass.north), dot(to, compass.west));
  return {-(at.shear.x * std::cos(angle) + at.shear.y * std::sin(angle)),
          at.shear.x * std::sin(angle) - at.shear.y * std::cos(angle)};
}

double largest_relative_error(std::span<const double> found, std::span<const double> expected) {
  double worst = found.size() == expected.size() ? 0 : unlimited;
  for (std::size_t i = 0; i < found.size() && worst < unlimited; ++i) {
    if (found[i] != expected[i])
      worst = std::isfinite(found[i] / expected[i]) ? std::max(worst, std::abs(found[i] / expected[i] - 1))
                                                    : unlimited;
  }
  return worst;
}

}  // namespace

ON_EVERY_BACKEND("Every statistic matches its reference file") {
  const Settings data{"data=" + reference_file("galaxies"), "randoms=" + reference_file("randoms"),
                      "other=" + reference_file("lenses")};
  const std::vector<std::pair<std::string, Settings>> pairs{
      {"w_theta", {"theta=[0.01, 5]", "bins=12"}},
      {"w_cross", {"statistic=cross", "theta=[0.01, 5]", "bins=12"}},
      {"xi_r", {"statistic=spatial", "r=[0.5, 40]", "bins=10"}},
      {"wp", {"statistic=projected", "r=[0.5, 20]", "bins=8", "pi_max=40", "pi_bins=8"}},
      {"gamma_t", {"statistic=galaxy-shear", "theta=[0.02, 5]", "bins=10"}},
      {"xi_pm", {"statistic=shear-shear", "theta=[0.02, 5]", "bins=10"}}};
  for (const auto& [name, settings] : pairs) {
    for (const Settings& way : std::span(counting_ways).first(is_opencl_on_cpu(device) ? 1 : 3)) {
      INFO(way.front());
      const Snapshot result = run(device, "correlation", data + settings + way);
      check_against_file(*result.table("correlation"), name);
      if (name == "wp") check_against_file(*result.table("xi_rp_pi"), "xi_rp_pi");
    }
  }
  for (const auto& [name, table, settings] : std::vector<std::tuple<std::string, std::string, Settings>>{
           {"triangles_theta", "correlation", {"statistic=triangles", "edges=[0.05, 0.1, 0.2, 0.4, 0.8]"}},
           {"triangles_r", "correlation", {"statistic=triangles", "space=3d", "edges=[1, 2, 4, 8, 16]"}},
           {"matches",
            "matches",
            {"statistic=match", "other=" + reference_file("detections"), "match_radius=1"}},
           {"knn_sky", "neighbours", {"statistic=neighbours", "k=5", "method=brute-force"}},
           {"knn_3d", "neighbours", {"statistic=neighbours", "k=5", "space=3d"}}})
    check_against_file(*run(device, "correlation", data + settings).table(table), name);
}

ON_EVERY_BACKEND(
    "Counts in 3D equal a plain loop's, on edges and round the observer, with very uneven weights") {
  const Scratch scratch;
  const std::vector<Galaxy> galaxies = awkward_galaxies(1);
  const std::string file = file_of(scratch, "galaxies.csv", galaxies);
  for (const int layers : {0, 6}) {
    std::vector<double> counts(std::size_t{10} * std::max(layers, 1));
    std::vector<double> weights = counts;
    for (std::size_t i = 0; i < galaxies.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const Point3 s = galaxies[i].position(true) - galaxies[j].position(true);
        const Point3 l = galaxies[i].position(true) + galaxies[j].position(true);
        const double r = layers > 0 ? length(cross(s, l)) / length(l) : length(s);
        const double pi = layers > 0 ? std::abs(dot(s, l)) / length(l) : 0;
        if (r >= 10 || pi >= 12) continue;
        const auto bin = static_cast<std::size_t>(std::floor(r) * std::max(layers, 1) + std::floor(pi / 2));
        counts[bin] += 1;
        weights[bin] += galaxies[i].weight * galaxies[j].weight;
      }
    }
    for (const Settings& way : counting_ways) {
      INFO(way.front() << ", " << layers << " bins of pi");
      const Snapshot result =
          run(device, "correlation",
              way + Settings{"data=" + file, "randoms=" + file,
                             layers > 0 ? "statistic=projected" : "statistic=spatial", "r=[0, 10]", "bins=10",
                             "spacing=linear", "pi_max=12", "pi_bins=6", "regions=3"});
      const Table& table = *result.table(layers > 0 ? "xi_rp_pi" : "correlation");
      CHECK(table.column("n_DD") == counts);
      CHECK(table.column("n_RR") == counts);
      CHECK(largest_relative_error(table.column("DD"), weights) < 1e-6);
      CHECK(scalar_of(result, "pairs_settled") > 100);
    }
  }
}

ON_EVERY_BACKEND(
    "Shear correlations equal a plain loop's, from milliarcseconds to the pole and across the sky") {
  const Scratch scratch;
  const std::vector<Galaxy> galaxies = awkward_galaxies(2);
  const Bins bins = Bins::of({.theta_degrees = {1e-6, 170}, .bins = 4});
  std::array<std::vector<double>, 4> sums;  // The count, the weight, and those of ξ+ and ξ−.
  sums.fill(std::vector<double>(4));
  for (std::size_t i = 0; i < galaxies.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const int bin = bins.bin_of(squared_distance(galaxies[i].position(false), galaxies[j].position(false)));
      if (!bins.contains(bin)) continue;
      const auto [a, b] = std::pair(turned(galaxies[i], galaxies[j]), turned(galaxies[j], galaxies[i]));
      const double weight = galaxies[i].weight * galaxies[j].weight;
      const std::array terms{1.0, weight, weight * (a.x * b.x + a.y * b.y), weight * (a.x * b.x - a.y * b.y)};
      for (std::size_t k = 0; k < terms.size(); ++k) sums.at(k)[bin] += terms.at(k);
    }
  }
  for (const Settings& way : counting_ways) {
    const Table table = *run(device, "correlation",
                             way + Settings{"data=" + file_of(scratch, "galaxies.csv", galaxies),
                                            "statistic=shear-shear", "theta=[1e-6, 170]", "bins=4"})
                             .table("correlation");
    CHECK(table.column("n_pairs") == sums[0]);
    CHECK(largest_relative_error(table.column("weight"), sums[1]) < 1e-6);
    for (std::size_t bin = 0; bin < 4; ++bin) {
      CHECK(std::abs(table.column("xi_plus")[bin] - sums[2][bin] / sums[1][bin]) < 2e-6);
      CHECK(std::abs(table.column("xi_minus")[bin] - sums[3][bin] / sums[1][bin]) < 2e-6);
    }
  }
}

ON_EVERY_BACKEND("Triangles equal a plain loop's, with sides on the very edges") {
  const Scratch scratch;
  const std::vector<Galaxy> galaxies = awkward_galaxies(3);
  const Bins bins({0, 2, 4, 7}, false, false);
  std::vector<std::vector<int>> sides(galaxies.size());
  for (std::size_t i = 0; i < galaxies.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j)
      sides[i].push_back(
          bins.bin_of(squared_distance(galaxies[i].position(true), galaxies[j].position(true))));
  }
  std::map<std::array<int, 3>, std::pair<double, double>> classes;
  for (std::size_t i = 0; i < galaxies.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      for (std::size_t k = 0; k < j && bins.contains(sides[i][j]); ++k) {
        std::array three{sides[i][j], sides[i][k], sides[j][k]};
        std::ranges::sort(three);
        if (!bins.contains(three[2])) continue;
        classes[three].first += 1;
        classes[three].second += galaxies[i].weight * galaxies[j].weight * galaxies[k].weight;
      }
    }
  }
  const Snapshot result = run(device, "correlation",
                              {"data=" + file_of(scratch, "galaxies.csv", galaxies), "statistic=triangles",
                               "space=3d", "edges=[0, 2, 4, 7]"});
  classes[{0, 0, 2}] = {0, 0};  // Two short sides cannot reach that far.
  REQUIRE(classes.size() == 10);
  for (std::size_t row = 0; const auto& [three, sums] : classes) {
    CHECK(result.table("correlation")->column("n_DDD")[row] == sums.first);
    CHECK(std::abs(result.table("correlation")->column("DDD")[row++] - sums.second) <= 1e-6 * sums.second);
  }
  CHECK(scalar_of(result, "pairs_settled") > 100);
}

ON_EVERY_BACKEND("Neighbours equal a plain loop's, with ties going to the earlier row") {
  const Scratch scratch;
  const std::vector<Galaxy> galaxies = awkward_galaxies(4);
  for (const bool in_3d : {false, true}) {
    const Snapshot result = run(device, "correlation",
                                {"data=" + file_of(scratch, "galaxies.csv", galaxies), "statistic=neighbours",
                                 "k=7", in_3d ? "space=3d" : "space=sky"});
    int wrong = 0;
    for (std::size_t row = 0; row < galaxies.size(); ++row) {
      std::vector<std::pair<double, double>> others;
      for (std::size_t other = 0; other < galaxies.size(); ++other) {
        if (other != row)
          others.emplace_back(
              squared_distance(galaxies[row].position(in_3d), galaxies[other].position(in_3d)), other);
      }
      std::ranges::partial_sort(others, others.begin() + 7);
      for (std::size_t rank = 0; rank < 7; ++rank)
        wrong += result.table("neighbours")->columns[1 + rank].values[row] != others[rank].second ? 1 : 0;
    }
    CHECK(wrong == 0);
    CHECK(scalar_of(result, "searches_settled") > 50);
  }
}

ON_EVERY_BACKEND("Whole chunks that fall in one wide bin are counted as the portable kernel counts them") {
  for (const char* weights : {"missing=0", "missing=0.5"}) {
    const Settings job{"galaxies=2000", "theta=[1, 25]", "bins=2", "regions=2", weights};
    const Table tuned = *run(device, "correlation", job).table("correlation");
    const Table plain = *run(*device_for(Backend::cpu), "correlation", job + Settings{"kernels=portable"})
                             .table("correlation");
    CHECK(tuned.column("n_DR") == plain.column("n_DR"));
    CHECK(largest_relative_error(tuned.column("DD"), plain.column("DD")) < 1e-6);
  }
}

ON_EVERY_BACKEND("Weighted sums do not depend on how the work is cut up, to the last bit") {
  for (const Settings& job :
       {Settings{"missing=0.5", "theta=[0.1, 20]", "bins=3"}, Settings{"statistic=shear-shear"},
        Settings{"statistic=projected", "missing=0.5"}}) {
    std::vector<std::vector<double>> columns;
    for (const double seconds : {0.0, 100.0}) {
      const auto count = start(device, "correlation", job + Settings{"galaxies=1500", "regions=1"});
      finish(*count, {.budget = Seconds(seconds)});
      columns.push_back(count->snapshot({}).table("pairs")->columns[1].values);
    }
    CHECK(columns[0] == columns[1]);
  }
}

TEST_CASE("Weights undo a survey's stripes, and a mock's lenses have their own shear unless g2 is flipped") {
  const auto cpu = device_for(Backend::cpu);
  const auto last_w = [&](const char* weighted) {
    return run(*cpu, "correlation", {"clustered=0", "missing=0.85", "theta=[0.2, 0.6]", "bins=1", weighted})
        .table("w")
        ->column("w")
        .back();
  };
  CHECK(std::abs(last_w("weighted=true")) < 0.01);
  CHECK(last_w("weighted=false") > 0.2);

  const Settings lenses{"statistic=galaxy-shear", "galaxies=40000", "clustered=0.02", "members=80",
                        "theta=[0.4, 1.2]",       "bins=3"};
  const Table right = *run(*cpu, "correlation", lenses).table("curve");
  const Table flipped = *run(*cpu, "correlation", lenses + Settings{"flip_g2=true"}).table("gamma_t");
  for (std::size_t bin = 0; bin < 3; ++bin) {
    CHECK(std::abs(right.column("gamma_t")[bin] / right.column("expected")[bin] - 1) < 0.2);
    CHECK(std::abs(right.column("gamma_x")[bin]) < 0.006);
    CHECK(std::abs(flipped.column("gamma_t")[bin]) < 0.006);
  }
}

TEST_CASE(
    "Redshifts become comoving distances, and randoms that lack them follow the galaxies' weighted depth") {
  // With only matter the distance is 2 (1 − 1 / √(1 + z)) Hubble distances, and with none it is z of them.
  CHECK(std::abs(comoving_distances(std::array{3.0}, 1)[0] / 2997.92458 - 1) < 1e-11);
  CHECK(std::abs(comoving_distances(std::array{1e-5}, 0)[0] / 0.0299792458 - 1) < 1e-13);
  CHECK(std::abs(comoving_distances(std::array{0.5}, 0.31)[0] - 1317.48686132) < 1e-7);  // As Astropy has it.

  const Scratch scratch;

  std::string text = "RA,DEC,Z,WEIGHT\n";
  for (int i = 0; i < 6000; ++i) {
    const double depth = uniform_random(1, i, 0);
    text += formatted("{},{},{},{}\n", 10 * uniform_random(1, i, 1), 10 * uniform_random(1, i, 2),
                      0.1 + 0.1 * depth * depth, 0.1 + 5 * depth);
  }
  const auto cpu = device_for(Backend::cpu);
  const Settings flat{"data=" + scratch.write("flat.csv", text), "statistic=spatial", "r=[10, 40]", "bins=2"};
  const Snapshot result = run(*cpu, "correlation", flat);
  for (const double xi : result.table("correlation")->column("xi")) CHECK(std::abs(xi) < 0.02);
  CHECK(result.table("xi")->columns[0].quantity.unit == "Mpc/h");
  CHECK_MENTIONS(
      refusal([&] {
        start(*cpu, "correlation",
              flat + Settings{"randoms=" + scratch.write("r.csv", "ra,dec,dist\n1,2,300\n3,4,400\n")});
      }),
      "the randoms have distances, but the galaxies have redshifts");
}

TEST_CASE("The randoms follow the galaxies' choice of columns only where they have those columns") {
  const Scratch scratch;
  const auto read = [&](const std::string& galaxies, const std::string& randoms, const Settings& choices) {
    return run(*device_for(Backend::cpu), "correlation",
               choices + Settings{"data=" + scratch.write("d.csv", galaxies),
                                  "randoms=" + scratch.write("r.csv", randoms)})
        .inputs.at(1)
        .text;
  };
  const std::string galaxies = "alpha,delta,mass,zbest\n11,12,2,0.1\n13,14,3,0.2\n";
  const std::string randoms = "ra,dec,z,weight\n11,12,0.1,2\n13,14,0.2,3\n";
  for (const char* weights :
       {"weight_column=3", "weight_column=none", "weight_column=mass", "weight_column=mass/(1-zbest)"})
    CHECK_MENTIONS(read(galaxies, randoms, {weights, "ra_column=alpha"}), "weight from 'weight'");
  CHECK_MENTIONS(read(galaxies, "ra,dec,weight,mass\n11,12,1,2\n13,14,2,3\n", {"weight_column=mass"}),
                 "weight from 'mass'");
  CHECK_MENTIONS(
      read("11 12 2\n13 14 3\n", "11 12 2\n13 14 3\n", {"ra_column=1", "dec_column=2", "weight_column=3"}),
      "weight from column 3");
  const Settings by_redshift{"statistic=spatial", "redshift_column=zbest"};
  CHECK_MENTIONS(read(galaxies, randoms, by_redshift), "redshift from 'z'");
  CHECK_MENTIONS(read(galaxies, "ra,dec\n11,12\n13,14\n", by_redshift), "no redshift");
}

TEST_CASE("Randoms that do not cover the galaxies give no estimate") {
  const Scratch scratch;
  const auto patch = [&](const char* name, int count, Interval ras, Interval distances) {
    std::vector<Galaxy> galaxies(count);
    for (std::size_t i = 0; Galaxy& each : galaxies) {
      each = {{ras.at(uniform_random(count, i, 0)), 10 * uniform_random(count, i, 1)},
              distances.at(uniform_random(count, i, 2))};
      ++i;
    }
    return file_of(scratch, name, galaxies);
  };
  const auto spatial = [&](Interval ras, Interval distances) {
    return run(
        *device_for(Backend::cpu), "correlation",
        {"statistic=spatial", "r=[10, 20]", "bins=1", "data=" + patch("d.csv", 2000, {0, 20}, {200, 400}),
         "randoms=" + patch("r.csv", 3000, ras, distances)});
  };
  const Snapshot right = spatial({0, 20}, {200, 400});
  CHECK(std::abs(right.table("xi")->column("xi")[0]) < 0.05);
  CHECK(right.notes.empty());
  for (const Snapshot& wrong : {spatial({0, 10}, {200, 400}), spatial({0, 20}, {300, 500})}) {
    CHECK(std::isnan(wrong.table("xi")->column("xi")[0]));
    CHECK_MENTIONS(wrong.absent.at("curve"), "The randoms do not reach");
  }
  CHECK_MENTIONS(spatial({0, 60}, {200, 400}).notes.at(0), "far from any galaxy");
}

TEST_CASE("A statistic that lacks what it needs says so") {
  const Scratch scratch;
  const std::string bare = "data=" + scratch.write("bare.csv", "ra,dec\n1,2\n3,4\n5,7\n");
  for (const auto& cause : std::vector<std::pair<Settings, std::string>>{
           {{bare, "statistic=spatial"}, "needs a column of distances or redshifts"},
           {{bare, "statistic=shear-shear"}, "needs two columns of shear"},
           {{bare, "statistic=match"}, "other: this statistic needs a second catalogue"},
           {{bare, "statistic=neighbours", "k=3"}, "k: each of 3 galaxies has only 2 neighbours"},
           {{bare, "weight_column=mass"}, "weight_column is 'mass', but there is no such column"},
           {{"statistic=triangles", "edges=[1, 1, 2]"}, "edges: each edge must be above the one before"},
           {{"statistic=triangles", "edges=[1]"}, "edges: expected from 2 to 33 edges"},
           {{"statistic=projected", "bins=200", "pi_bins=200"}, "pi_bins: bins times pi_bins is 40000"}})
    CHECK_MENTIONS(refusal([&] { start(*device_for(Backend::cpu), "correlation", cause.first); }),
                   cause.second);
}

#if WARPGLASS_HAS_CUDA
TEST_CASE("NVRTC compiles the tuned pair kernel for each statistic") {
  for (const PairRules rules :
       {PairRules{MEASURE_SEPARATION, 0}, PairRules{MEASURE_PROJECTED, 1}, PairRules{MEASURE_SHEAR_SHEAR, 3}})
    CHECK(compile_with_nvrtc(histogram_source(rules), 75).starts_with("\177ELF"));
}
#endif

}  // namespace warpglass::test
