// The stars, and what an astronomer takes from their map.
#include <cmath>
#include <cstring>
#include <numeric>
#include <sstream>

#include "app/scene/library.h"
#include "compute/base/format.h"
#include "compute/simulations/astronomy/microlensing/lens/mass_distribution.h"
#include "compute/simulations/astronomy/microlensing/microlensing.h"
#include "compute/simulations/astronomy/microlensing/outputs/outputs.h"
#include "tests/support/process.h"

namespace warpglass::test {

using namespace microlensing;

namespace {

const Settings point_lens{"kappa=0", "gamma=0",    "margin=1.5", "stars=[[0, 0, 1]]",
                          "width=3", "pixels=600", "rays=30"};

LensSettings lens_of(const Settings& settings) {
  return lens_parameters().read(load_scene("microlensing", settings).setup.parameters);
}
std::vector<PointMass> stars_of(const Settings& settings, double time = 0) {
  return *StarField(*device_for(Backend::cpu), lens_of(settings), {}).at(time);
}

/// The magnification of an extended source centred u from a point lens. It is integrated in rings about the
/// lens, so that the integrand has no pole.
double exact_magnification(double u, double reach, const std::function<double(double)>& brightness) {
  double light = 0;
  double total = 0;
  for (int ring = 0; ring < 600; ++ring) {
    const double r = Interval{std::max(u - reach, 0.0), u + reach}.at((ring + 0.5) / 600);
    for (int spoke = 0; spoke < 2000; ++spoke) {
      const double weight =
          r * brightness(
                  std::sqrt(r * r + u * u - 2 * r * u * std::cos(std::numbers::pi * (spoke + 0.5) / 2000)));
      light += weight * (r * r + 2) / (r * std::sqrt(r * r + 4));
      total += weight;
    }
  }
  return light / total;
}

}  // namespace

TEST_CASE("Masses follow their laws, and the stars add up to κ") {
  CHECK(std::abs(MassDistribution(lens_of({"masses=uniform", "mass_range=[1, 3]"})).at(0.25) - 1.5) < 1e-12);
  // The textbook means from 0.1 to 100 Suns, and from 0.01 to 50.
  CHECK(std::abs(MassDistribution(lens_of({"masses=salpeter", "mass_range=[0.1, 100]"})).mean() - 0.351) <
        0.001);
  CHECK(std::abs(MassDistribution(lens_of({"masses=kroupa", "mass_range=[0.01, 50]"})).mean() - 0.36) <
        0.005);
  for (const std::string law : {"equal", "uniform", "salpeter", "kroupa"}) {
    double mass = 0;
    for (const PointMass& star :
         stars_of({"masses=" + law, "mass=0.3", "mass_range=[0.05, 2]", "smooth=0.25", "field_radius=300"}))
      mass += std::hypot(star.x, star.y) < 250 ? star.mass : 0;
    INFO(law);
    CHECK(std::abs(mass / (250 * 250) / 0.3 - 1) < 0.02);
  }
}

TEST_CASE("A wider field keeps its stars, and moving ones keep their density") {
  CHECK(stars_of({"width=10"}).at(40).x == stars_of({"width=30", "gamma=0.5"}).at(40).x);

  const Settings moving{"field_radius=200", "velocity=[0.3, -0.1]", "dispersion=0.2"};
  const std::vector<PointMass> before = stars_of(moving);
  const std::vector<PointMass> after = stars_of(moving, 2);
  Point drift;
  double variance = 0;
  for (std::size_t i = 0; i < 10'000; ++i) {
    const Point velocity{(after[i].x - before[i].x) / 2, (after[i].y - before[i].y) / 2};
    drift = {drift.x + velocity.x / 1e4, drift.y + velocity.y / 1e4};
    variance += std::pow(velocity.y + 0.1, 2) / 1e4;
  }
  CHECK(std::hypot(drift.x - 0.3, drift.y + 0.1) < 0.008);
  CHECK(std::abs(std::sqrt(variance) - 0.2) < 0.005);
  double mass = 0;
  for (const PointMass& star : stars_of(moving, 1e4))
    mass += std::hypot(star.x, star.y) < 150 ? star.mass : 0;
  CHECK(std::abs(mass / (150 * 150) / 0.4 - 1) < 0.03);
}

ON_EVERY_BACKEND("A moving map depends only on its time") {
  const Settings lens{"kappa=0", "gamma=0.2", "margin=2", "width=4", "pixels=48", "rays=16"};
  const Settings moving = lens + Settings{"stars=[[0, 0, 1]]", "velocity=[0.25, -0.125]", "end_time=4"};
  const auto simulation = start(device, "microlensing", moving);
  finish(*simulation, {.end_time = 0});
  CHECK(values_of(simulation->snapshot({}), "magnification") ==
        values_of(run(device, "microlensing", lens + Settings{"stars=[[0, 0, 1]]"}), "magnification"));
  const Checkpoint first = simulation->save();
  finish(*simulation, {.steps = 3, .budget = Seconds(0)});
  CHECK(std::abs(simulation->progress().position - 0.04) < 1e-12);
  simulation->restore(first);
  CHECK(simulation->progress().position == 0);
  finish(*simulation, {.position = 1.3, .budget = Seconds(0)});
  finish(*simulation, {.position = 4});
  const std::vector<float> moved =
      values_of(run(device, "microlensing", lens + Settings{"stars=[[1, -0.5, 1]]"}), "magnification");
  CHECK(values_of(simulation->snapshot({}), "magnification") == moved);
  CHECK(values_of(run(device, "microlensing", moving), "magnification") == moved);
}

ON_EVERY_BACKEND("Discs and Gaussians of several sizes have a point lens's light curves") {
  for (const bool is_disc : {true, false}) {
    const Snapshot map = run(device, "microlensing",
                             point_lens + Settings{is_disc ? "source_shape=disc" : "source_shape=gaussian",
                                                   "source_size=0.06", "track=[[-0.6, 0], [0.6, 0]]"});
    const Table& curves = *map.table("light_curve");
    for (const std::size_t row : {10, 100, 120}) {
      const double x = curves.column("distance").at(row) - 0.6;
      for (const int k : {1, 2}) {
        const double size = k == 1 ? 0.06 : 0.18;
        const double exact = exact_magnification(std::abs(x), is_disc ? size : 5 * size, [&](double d) {
          return is_disc ? static_cast<double>(d < size) : std::exp(-d * d / (2 * size * size));
        });
        INFO("disc " << is_disc << ", x = " << x << ", size " << size);
        CHECK(std::abs(curves.column(formatted("source_{}", k)).at(row) / exact - 1) < 0.01);
        if (k == 1) CHECK(std::abs(map.field("convolved")->at({x, 1e-4}).value_or(NAN) / exact - 1) < 0.01);
      }
    }
    CHECK(std::isnan(map.field("convolved")->at({1.46, 0}).value_or(0)));
  }
}

ON_EVERY_BACKEND("Magnitudes and the histogram are measured from the expected mean") {
  const Snapshot sheet = run(device, "microlensing",
                             {"kappa=0.5", "gamma=0", "smooth=1", "pixels=50", "rays=400", "margin=1",
                              "added_stars=[[0, 0, 1e-9]]"});
  CHECK(mean_error(sheet, "magnitudes", [](double, double) { return 0.0; }) < 0.01);
  const Snapshot field = run(device, "microlensing", {"pixels=128", "rays=100"});
  const Table& histogram = *field.table("magnifications");
  const std::vector<double>& fractions = histogram.column("share");
  CHECK(std::abs(std::accumulate(fractions.begin(), fractions.end(), 0.0) - 1) < 1e-12);
  CHECK(std::abs(std::inner_product(fractions.begin(), fractions.end(),
                                    histogram.column("magnification").begin(), 0.0) /
                     scalar_of(field, "mean_magnification") -
                 1) < 0.01);
  CHECK(std::abs(histogram.marks.at(0).second - 1 / 0.32) < 1e-12);
  const Point at{1, 1};
  CHECK(std::abs(field.field("magnitudes")->at(at).value_or(NAN) +
                 2.5 * std::log10(0.32 * field.field("magnification")->at(at).value_or(NAN))) < 1e-4);
}

TEST_CASE("The image plane has the right images and critical curves") {
  const auto cpu = device_for(Backend::cpu);
  const Snapshot single =
      run(*cpu, "microlensing", point_lens + Settings{"source=[0.3, 0.4]", "pixels=256", "rays=1"});
  const Table& images = *single.table("images");
  REQUIRE(images.rows() == 2);
  const double root = std::sqrt(4.25);
  CHECK(std::abs(images.column("x")[0] - 0.6 * (0.5 + root) / 2) < 1e-6);
  CHECK(std::abs(images.column("y")[1] - 0.8 * (0.5 - root) / 2) < 1e-6);
  CHECK(std::abs(images.column("magnification")[1] - (0.5 - 2.25 / root)) < 1e-6);
  double length = 0;
  for (const Shapes::Stroke& stroke : single.shapes_on(*single.field("image_plane")->info).strokes) {
    if (stroke.tone == Shapes::Tone::fine)
      length += std::hypot(stroke.to.x - stroke.from.x, stroke.to.y - stroke.from.y);
  }
  CHECK(std::abs(length - 2 * std::numbers::pi) < 0.01);

  // Inside a binary's caustic there are five, whose signed magnifications add up to one.
  const Snapshot binary =
      run(*cpu, "microlensing/binary-lens", {"source=[0.05, 0.1]", "pixels=128", "rays=1"});
  const std::vector<double>& signs = binary.table("images")->column("magnification");
  CHECK(signs.size() == 5);
  CHECK(std::abs(std::accumulate(signs.begin(), signs.end(), 0.0) - 1) < 1e-5);

  const Snapshot wide = run(*cpu, "microlensing", {"width=300", "pixels=8", "rays=1", "source=[80, 0]"});
  CHECK(std::abs(wide.field("image_plane")->extent.x.at(0.5) - 100) <= 8);
  // Each star has an image, in view or not. By the index theorem, those of odd parity outnumber those of
  // even parity by one less than the number of stars.
  const std::vector<double>& all = wide.table("images")->column("magnification");
  const auto mirrored = std::ranges::count_if(all, [](double magnification) { return magnification < 0; });
  CHECK(2 * mirrored - std::ssize(all) == static_cast<int>(scalar_of(wide, "star_count")) - 1);
  const Snapshot close =
      run(*cpu, "microlensing",
          point_lens + Settings{"source=[0.3, 0.4]", "pixels=8", "rays=1", "image_zoom=50"});
  CHECK(scalar_of(close, "image_count") == 2);
  CHECK(std::abs(scalar_of(close, "total_magnification") - 4.5 / root) < 1e-6);

  // Among many stars, the images' magnifications add up to what the rays find.
  const Snapshot field =
      run(*cpu, "microlensing",
          {"source=[0.5, 0.2]", "centre=[0.5, 0.2]", "zoom=1000", "pixels=256", "rays=4", "width=16"});
  CHECK(std::abs(scalar_of(field, "total_magnification") / scalar_of(field, "mean_magnification") - 1) <
        0.01);
}

TEST_CASE("The Einstein Cross has its Einstein radius, and a light curve in years") {
  const Snapshot cross = run(*device_for(Backend::cpu), "microlensing/q2237-a", {"pixels=16", "rays=1"});
  // It is usually quoted as 1.8e17 cm.
  const double metres = scalar_of(cross, "einstein_radius") * 1.495978707e11;
  CHECK(std::abs(metres / 1.8e15 - 1) < 0.02);
  const std::vector<double>& years = cross.table("light_curve")->column("years");
  CHECK(std::abs((years.front() + years.back()) / (std::hypot(6, 10) * metres / 5e6 / 31'557'600) - 1) <
        1e-9);
}

TEST_CASE("Redshifts give the distances of a flat universe, and two far distances alone are not enough") {
  const auto radius = [](const Settings& settings) {
    return scalar_of(
        run(*device_for(Backend::cpu), "microlensing", Settings{"pixels=4", "rays=1"} + settings),
        "einstein_radius");
  };
  // With Ωm = 1, the comoving distance is 2c/H₀ · (1 − 1/√(1 + z)).
  const double horizon_mpc = 2 * 299'792.458 / 70;
  CHECK(std::abs(radius({"lens_redshift=3", "source_redshift=15", "omega_matter=1", "hubble=70"}) /
                     radius({formatted("lens_distance={}", horizon_mpc / 8),
                             formatted("source_distance={}", horizon_mpc * 3 / 64),
                             formatted("distance_between={}", horizon_mpc / 64)}) -
                 1) < 1e-6);
  CHECK(std::abs(radius({"lens_redshift=0.5", "source_redshift=2"}) / 3500 - 1) < 0.03);
  const Scratch scratch;
  const Result doubtful = warpglass({"compute", "microlensing", "--set", "lens_distance=1259", "--set",
                                     "source_distance=1727", "--out", scratch.path("out")});
  CHECK(doubtful.status == 2);
  CHECK_MENTIONS(doubtful.err, "distance_between");
}

TEST_CASE("compute writes FITS, GERLUMPH's files, and stars that give the same map again") {
  const Scratch scratch;
  const Settings lens{"compute", "microlensing/q2237-c", "--set",     "pixels=24", "--set",   "rays=50",
                      "--set",   "smooth=0.25",          "--backend", "cpu",       "--until", "1.5"};
  REQUIRE(warpglass(lens + Settings{"--set", "dispersion=0.2", "--out", scratch.path("a [1]")}).status == 0);
  const std::vector<float> map = read_npy(scratch.path("a [1]/magnification.npy"));

  const std::string fits = bytes_of(scratch.path("a [1]/magnification.fits"));
  REQUIRE(fits.size() % 2880 == 0);
  const auto card = [&](const std::string& key) {
    return std::stod(fits.substr(fits.find(formatted("{:<8}= ", key)) + 10, 22));
  };
  CHECK(card("BITPIX") == -32);
  CHECK(card("NAXIS2") == 24);
  CHECK(card("KAPPA") == 0.69);
  CHECK(card("SIMTIME") == 1.5);
  CHECK(card("CRVAL1") + (1 - card("CRPIX1")) * card("CDELT1") == -5.75);
  CHECK(card("PIXSIZE") > 0);
  for (std::size_t i = 0; i < map.size(); i += 37) {
    std::string bytes = fits.substr(fits.size() - 2880 + 4 * i, 4);
    std::ranges::reverse(bytes);
    float value = 0;
    std::memcpy(&value, bytes.data(), sizeof value);
    CHECK(value == map[i]);
  }

  std::istringstream meta(bytes_of(scratch.path("a [1]/mapmeta.dat")));
  std::array<double, 7> numbers{};
  for (double& number : numbers) meta >> number;
  CHECK(std::vector(numbers.begin() + 2, numbers.end()) == std::vector<double>{24, 12, 0.69, 0.71, 0.25});
  const std::string bin = bytes_of(scratch.path("a [1]/map.bin"));
  REQUIRE(bin.size() == 4 * map.size());
  std::vector<std::int32_t> counts(map.size());
  std::memcpy(counts.data(), bin.data(), bin.size());
  CHECK(std::abs(std::accumulate(counts.begin(), counts.end(), 0.0) / 576 / numbers[1] - 1) < 1e-6);
  CHECK(std::abs(counts[100] * numbers[0] / numbers[1] - map[100]) < 1e-5);

  const Settings again = lens + Settings{"--set", "stars=" + scratch.path("a [1]/stars.csv"), "--out"};
  REQUIRE(warpglass(again + Settings{scratch.path("b")}).status == 0);
  CHECK(read_npy(scratch.path("b/magnification.npy")) == map);
  CHECK_MENTIONS(warpglass(again + Settings{scratch.path("a [1]")}).err, "would overwrite the input");
}

TEST_CASE("A moving map can be compared with one at rest, or raced, from its first moment") {
  const Scratch scratch;
  for (const std::string how : {"compare.a.dispersion=0", "compare.race=true"}) {
    REQUIRE(warpglass({"compute", "microlensing/moving-stars", "--backend", "cpu", "--until", "0", "--out",
                       scratch.path("out"), "--set", "pixels=64", "--set", "compare.on=true", "--set", how})
                .status == 0);
    for (const char* file : {"out/magnification.npy", "out/a_magnification.npy"}) {
      const std::vector<float> map = read_npy(scratch.path(file));
      CHECK(map.size() == 4096);
      CHECK(std::ranges::min(map) > 0.5);
    }
  }
}

TEST_CASE("A track off the map and too many stars are each explained") {
  const auto cpu = device_for(Backend::cpu);
  CHECK_MENTIONS(run(*cpu, "microlensing", {"pixels=4", "track=[[0, 0], [9, 0]]"}).notes.at(0), "track");
  CHECK_MENTIONS(refusal([&] { start(*cpu, "microlensing", {"mass=1e-6"}); }), "stars, which will not fit");
  CHECK(std::isnan(scalar_of(run(*cpu, "microlensing/single-lens", {"pixels=4"}), "image_count")));
}

TEST_CASE("Dragging a star moves only that star") {
  const auto cpu = device_for(Backend::cpu);
  Settings settings{"pixels=16", "rays=1"};
  const auto drag = [&](std::size_t tool, Point from, Point to) {
    const Values edits = microlensing::simulation_type().tools.at(tool).edit(
        {with_defaults(microlensing::simulation_type().parameters,
                       load_scene("microlensing", settings).setup.parameters),
         std::make_shared<const Snapshot>(run(*cpu, "microlensing", settings)),
         &info_of(LensField::image_plane), from, to, 0.02});
    for (const auto& [key, value] : edits) settings.push_back(key + "=" + value.literal());
    return stars_of(settings);
  };
  const std::vector<PointMass> first = stars_of(settings);
  const Point star{first[7].x, first[7].y};
  drag(0, star, {star.x + 1, star.y});
  const std::vector<PointMass> moved = drag(0, {star.x + 1.01, star.y}, {star.x + 1.01, star.y - 2});
  CHECK(std::hypot(moved[7].x - star.x - 1, moved[7].y - star.y + 2) < 1e-3);
  CHECK(moved[8].x == first[8].x);
  CHECK(drag(3, {0.5, 0.5}, {0.5, 0.5}).size() == first.size() + 1);
  CHECK(drag(0, {0.5, 0.5}, {3, 0.5}).back().x == 3);
}

}  // namespace warpglass::test
