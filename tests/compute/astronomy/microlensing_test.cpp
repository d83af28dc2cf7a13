// Magnification maps against exact and published answers: point, binary and smooth lenses, and star fields.
#include <cmath>

#include "compute/base/format.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

/// The map's mean over a disc, with edge pixels weighted by the fraction of them that lies inside.
double mean_in_disc(const Snapshot& snapshot, Point centre, double radius) {
  const Field& map = *snapshot.field("magnification");
  const std::vector<float> values = map.values->download();
  const double side = map.extent.x.width() / map.size.x;
  const auto pixel_of = [&](double position) {
    return static_cast<int>((position - map.extent.x.low) / side);
  };
  double sum = 0;
  double area = 0;
  for (int j = pixel_of(centre.y - radius) - 1; j <= pixel_of(centre.y + radius) + 1; ++j) {
    for (int i = pixel_of(centre.x - radius) - 1; i <= pixel_of(centre.x + radius) + 1; ++i) {
      const Point at = map.extent.at({(i + 0.5) / map.size.x, (j + 0.5) / map.size.y});
      const double inside =
          std::clamp((radius - std::hypot(at.x - centre.x, at.y - centre.y)) / side + 0.5, 0.0, 1.0);
      sum += inside * values.at(j * map.size.x + i);
      area += inside;
    }
  }
  return sum / area;
}

const Settings bare{"kappa=0", "gamma=0", "margin=1.5"};

}  // namespace

ON_EVERY_BACKEND("A point lens magnifies as its formula says") {
  const Snapshot map = run(device, "microlensing",
                           bare + Settings{"stars=[[0, 0, 1]]", "width=6.4", "pixels=1280", "rays=16"});
  for (const double u : {0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 3.0}) {
    INFO("u = " << u);
    CHECK(std::abs(mean_in_disc(map, {}, u) / (std::sqrt(u * u + 4) / u) - 1) < 2e-3);
    CHECK(
        std::abs(mean_in_disc(map, {0.6 * u, -0.8 * u}, u / 10) / ((u * u + 2) / (u * std::sqrt(u * u + 4))) -
                 1) < 0.01);
  }
}

ON_EVERY_BACKEND("Binary lenses magnify a disc as VBBinaryLensing does") {
  struct Source {
    Point at;
    double magnification;
  };
  const std::array<std::pair<std::string, std::vector<Source>>, 3> lenses{
      {{"[[-0.5, 0, 0.5], [0.5, 0, 0.5]]",
        {{{0, 0}, 4.357407},
         {{0.1, 0.1}, 4.868935},
         {{0, 0.3}, 3.945998},
         {{0.3, 0.3}, 1.761852},
         {{0.6, 0}, 2.381767},
         {{-1, 0.5}, 1.248993},
         {{0.32, 0.01}, 12.254546}}},
       {"[[-0.4, 0, '2/3'], [0.8, 0, '1/3']]",
        {{{0, 0.01}, 3.900072}, {{0.2, 0.05}, 3.397873}, {{-0.3, 0.2}, 2.228899}, {{0.5, -0.4}, 1.537633}}},
       {"[['-0.8/11', 0, '10/11'], ['8/11', 0, '1/11']]",
        {{{0.01, 0.01}, 22.855039}, {{0.2, 0.3}, 2.558417}, {{-0.4, 0.02}, 2.134249}}}}};
  for (const auto& [stars, sources] : lenses) {
    const Snapshot map =
        run(device, "microlensing", bare + Settings{"stars=" + stars, "width=2.2", "pixels=1100", "rays=4"});
    for (const Source& source : sources) {
      INFO(stars << " at " << source.at.x << ", " << source.at.y);
      CHECK(std::abs(mean_in_disc(map, source.at, 0.05) / source.magnification - 1) < 5e-3);
    }
  }
}

ON_EVERY_BACKEND("Smooth matter and shear alone magnify evenly") {
  for (const Point lens : {Point{0, 0}, Point{0.4, 0.4}, Point{0.7, 0.6}, Point{1.6, 0.2}}) {
    const Snapshot map = run(device, "microlensing",
                             {formatted("kappa={}", lens.x), formatted("gamma={}", lens.y), "smooth=1",
                              "pixels=37", "rays=400", "margin=1"});
    const double expected = 1 / std::abs(std::pow(1 - lens.x, 2) - lens.y * lens.y);
    CHECK(scalar_of(map, "star_count") == 0);
    CHECK(std::abs(scalar_of(map, "expected_magnification") / expected - 1) < 1e-12);
    CHECK(std::abs(scalar_of(map, "mean_magnification") / expected - 1) < 1e-3);
    CHECK(mean_error(map, "magnification", [&](double, double) { return expected; }) < 0.01 * expected);
  }
}

ON_EVERY_BACKEND("Star fields have the true mean magnification, at a minimum, a saddle and a maximum") {
  constexpr int seeds = 48;
  for (const Settings& lens : {Settings{"kappa=0.4", "gamma=0.4"},
                               Settings{"kappa=0.69", "gamma=0.71", "masses=kroupa", "mass_range=[0.2, 2]"},
                               Settings{"kappa=1.6", "gamma=0.2", "smooth=0.5", "margin=10"}}) {
    const auto mean_over_expected = [&lens](Device& on, int seed) {
      const auto map = start(
          on, "microlensing",
          Settings{"width=25", "margin=6.326", "pixels=32", "rays=6", formatted("seed={}", seed)} + lens);
      finish(*map, {});
      const Snapshot result = map->snapshot({});
      return scalar_of(result, "mean_magnification") / scalar_of(result, "expected_magnification");
    };
    INFO(lens.front());
    if (is_opencl_on_cpu(device)) {
      // The true mean needs many seeds, so PoCL is only compared with the CPU back end.
      CHECK(std::abs(mean_over_expected(device, 1) - mean_over_expected(*device_for(Backend::cpu), 1)) <
            1e-3);
      continue;
    }
    double sum = 0;
    for (int seed = 1; seed <= seeds; ++seed) sum += mean_over_expected(device, seed) - 1;
    // One seed scatters by about 8%, so this is three standard errors.
    CHECK(std::abs(sum / seeds) < 3 * 0.08 / std::sqrt(seeds));
  }
}

ON_EVERY_BACKEND("Tuned ray shooting matches portable, at awkward sizes") {
  for (const Settings& size :
       {Settings{"pixels=1", "rays=3", "width=1", "margin=0"}, Settings{"pixels=33", "rays=7.5", "width=9.2"},
        Settings{"pixels=101", "rays=2", "width=17"}}) {
    const Snapshot tuned = run(device, "microlensing", size + Settings{"method=direct"});
    CHECK(largest_difference(
              values_of(tuned, "magnification"),
              values_of(run(device, "microlensing", size + Settings{"method=direct", "kernels=portable"}),
                        "magnification")) == 0);
  }
}

ON_EVERY_BACKEND("A map sharpens as it goes, and is fair from the start") {
  const Settings size{"pixels=400", "rays=40", "width=4", "margin=3", "kappa=0.3"};
  const auto shooter = start(device, "microlensing", size);
  finish(*shooter, {.position = 0.01, .budget = Seconds(0)});
  const Snapshot early = shooter->snapshot({});
  finish(*shooter, {});
  const Snapshot late = shooter->snapshot({});
  CHECK(early.progress.position < 1);
  CHECK(early.fields.front().size.x <= late.fields.front().size.x);
  CHECK(late.fields.front().size == Size{400, 400});
  CHECK(std::abs(scalar_of(early, "mean_magnification") / scalar_of(late, "mean_magnification") - 1) < 0.01);
  CHECK(largest_difference(values_of(late, "magnification"),
                           values_of(run(device, "microlensing", size), "magnification")) == 0);
}

ON_EVERY_BACKEND(
    "The shooting rectangle holds the light of heavy stars, and of a lens that is nearly critical") {
  const auto mean = [&](const Settings& settings) {
    return scalar_of(run(device, "microlensing", settings), "mean_magnification");
  };
  // 8.87 is the mean of a point lens's (u² + 2)/(u√(u² + 4)) over a square of half-side 0.2.
  for (const std::string key : {"stars", "added_stars"})
    CHECK(std::abs(mean({key + "=[[0, 0, 100]]", "kappa=0", "gamma=0", "width=4", "pixels=64"}) / 8.87 - 1) <
          0.01);
  CHECK(std::abs(mean({"kappa=0.5", "gamma=0.49", "smooth=1", "pixels=16", "rays=4"}) * 0.0099 - 1) < 0.01);
  double total = 0;
  for (int seed = 1; seed <= 12; ++seed)
    total += mean({"mass=25", "width=150", "pixels=16", "rays=100", formatted("seed={}", seed)}) / 12;
  CHECK(std::abs(total * 0.32 - 1) < 0.05);
}

TEST_CASE("A critical lens is refused unless it is capped, and so is a bad star") {
  const auto cpu = device_for(Backend::cpu);
  const Settings critical{"kappa=0.5", "gamma=0.5", "pixels=4", "rays=1"};
  CHECK_MENTIONS(refusal([&] { start(*cpu, "microlensing", critical); }), "mean magnification is infinite");
  CHECK_MENTIONS(run(*cpu, "microlensing", critical + Settings{"most_stretch=20"}).notes.at(0),
                 "loses light");
  const Scratch scratch;
  const std::string stars = scratch.write("stars.csv", "x,y,mass\n0,0,1\n1,1,-2\n");
  CHECK_MENTIONS(refusal([&] { start(*cpu, "microlensing", {"stars=" + stars}); }),
                 "stars.csv:3: the mass is -2");
}

}  // namespace warpglass::test
