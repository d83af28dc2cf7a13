// Ray-cast surfaces against exact depth maps and closed forms, and the picture against its geometry.
#include <numbers>
#include <sstream>

#include "app/scene/library.h"
#include "compute/base/format.h"
#include "compute/device/cuda/nvrtc.h"
#include "compute/simulations/geometry/algebraic/caster.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

/// A depth map needs no picture, so none is made.
Snapshot depths_of(Device& device, const std::string& function, double radius, int pixels,
                   const Settings& more = {}) {
  const Settings settings{"function=" + function, formatted("radius={}", radius),
                          formatted("pixels={}", pixels)};
  return start(device, "algebraic", settings + more)->snapshot(Settings{"depth"});
}

std::string precision_of(const Snapshot& snapshot) { return snapshot.scalar("precision")->text(); }

/// A pixel is wrong if only one of the maps has a hit there, or if they differ by a thousandth of the radius.
int wrong_pixels(const Snapshot& snapshot, std::span<const float> exact, double radius) {
  const std::vector<float> found = values_of(snapshot, "depth");
  REQUIRE(found.size() == exact.size());
  int wrong = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const bool both_miss = std::isnan(found[i]) && std::isnan(exact[i]);
    wrong += both_miss || std::abs(found[i] - exact[i]) <= 1e-3 * radius ? 0 : 1;
  }
  return wrong;
}

std::vector<float> closed_form(int side, double radius, const std::function<double(double, double)>& height) {
  std::vector<float> map;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      const double x = radius * (2 * column + 1 - side) / side;
      const double y = radius * (2 * row + 1 - side) / side;
      const double z = height(x, y);
      map.push_back(std::hypot(x, y, z) <= radius ? static_cast<float>(z) : NAN);
    }
  }
  return map;
}

double top_of_sphere(double x, double y) { return std::sqrt(1 - x * x - y * y); }

std::string chebyshev_20_expanded(char axis) {
  return formatted(
      "(524288*{0}^20 - 2621440*{0}^18 + 5570560*{0}^16 - 6553600*{0}^14 + 4659200*{0}^12 - 2050048*{0}^10"
      " + 549120*{0}^8 - 84480*{0}^6 + 6600*{0}^4 - 200*{0}^2 + 1)",
      axis);
}
const std::string chmutov_expanded =
    chebyshev_20_expanded('x') + "+" + chebyshev_20_expanded('y') + "+" + chebyshev_20_expanded('z') + "+1";

std::vector<std::uint32_t> picture_of(Device& device, const Settings& settings) {
  const auto simulation = start(device, "algebraic", settings + Settings{"render.size=[96, 64]"});
  finish(*simulation, {});
  return simulation->snapshot(Settings{"picture"}).image("picture")->pixels->download();
}

std::string source_of(const std::string& function, double m, bool is_double = false,
                      Kernels kernels = Kernels::tuned) {
  const Formula formula(function, Settings{"x", "y", "z", "t"}, {{{"m", m}}});
  return algebraic::kernel_source(algebraic::translate(formula, 1.75, 0), is_double, kernels);
}

unsigned channel(std::uint32_t pixel, unsigned index) { return pixel >> 8U * index & 255U; }

}  // namespace

ON_EVERY_BACKEND("Algebraic: each exact depth map is wrong in at most 4 pixels") {
  const std::string folder = "reference/geometry/algebraic/";
  std::istringstream table(bytes_of(shared_file(folder + "surfaces.csv")));
  std::string line;
  std::getline(table, line);
  int surfaces = 0;
  while (std::getline(table, line)) {
    std::istringstream row(line);
    std::array<std::string, 6> cells;
    for (std::string& cell : cells) std::getline(row, cell, ',');
    const auto& [name, file, degree, radius, hits, formula] = cells;
    ++surfaces;
    // PoCL takes seconds to compile each.
    if (is_opencl_on_cpu(device) && name != "barth6_tilted" && name != "double_sphere") continue;
    for (const char* kernels : {"kernels=tuned", "kernels=portable"}) {
      const Snapshot result = depths_of(device, formula, std::stod(radius), 128, {kernels});
      INFO(name << ", " << kernels << ", " << precision_of(result));
      CHECK(scalar_of(result, "degree") == std::stod(degree));
      CHECK(wrong_pixels(result, read_npy(shared_file(folder + file)), std::stod(radius)) <= 4);
      CHECK((precision_of(result) == "float64") == (name == "chmutov20_expanded"));
    }
  }
  CHECK(surfaces == 13);
}

ON_EVERY_BACKEND(
    "Algebraic: an expanded polynomial changes to float64 by itself, and a factored one need not") {
  const Snapshot factored = start(device, "algebraic/chmutov", {"pixels=48"})->snapshot(Settings{"depth"});
  const std::vector<float> expected = values_of(factored, "depth");
  CHECK(precision_of(factored) == "float32");
  const Snapshot expanded = depths_of(device, chmutov_expanded, 1.75, 48, {"kernels=portable"});
  CHECK(precision_of(expanded) == "float64");
  CHECK(wrong_pixels(expanded, expected, 1.75) == 0);
  CHECK(expanded.notes.empty());

  const Snapshot forced =
      depths_of(device, chmutov_expanded, 1.75, 48, {"precision=float32", "kernels=portable"});
  CHECK(wrong_pixels(forced, expected, 1.75) > 50);
  REQUIRE(forced.notes.size() == 1);
  CHECK_MENTIONS(forced.notes[0], "float32 is not enough");
}

ON_EVERY_BACKEND("Algebraic: formulas that are not polynomials have their roots, and no others") {
  using Height = std::function<double(double, double)>;
  const std::vector<std::pair<std::string, Height>> surfaces{
      {"z - 0.4 * sin(5 * x) * exp(y / 2)",
       [](double x, double y) { return 0.4 * std::sin(5 * x) * std::exp(y / 2); }},
      // The formula has no value outside a circle, and its roots run right up to that edge.
      {"z - sqrt(1 - x^2 - y^2)", top_of_sphere},
      // The sign changes at the pole, z = 0.7, which is no surface.
      {"1 / (z - 0.7) + 1 + x^2", [](double x, double /*y*/) { return 0.7 - 1 / (1 + x * x); }},
      {"tan(z + 1) - 0.5 - y / 4", [](double /*x*/, double y) { return std::atan(0.5 + y / 4) - 1; }},
      {"max(abs(x), max(abs(y), abs(z))) - 0.6",
       [](double x, double y) { return std::max(std::abs(x), std::abs(y)) < 0.6 ? 0.6 : NAN; }},
      {"z - floor(3 * x) / 5 + (y > 0 ? 0.1 : log(2 + x))",
       [](double x, double y) { return std::floor(3 * x) / 5 - (y > 0 ? 0.1 : std::log(2 + x)); }},
      // A mask that is 0 hides a term with poles.
      {"x^2 + y^2 + z^2 - 1 + (x > 5) * tan(3 * z)", top_of_sphere},
      {"min(x^2 + y^2 + z^2 - 1, 0)", top_of_sphere},
      // A shell that is a two-hundredth of the ball thick.
      {"abs(hypot(hypot(x, y), z) - 0.995) - 0.005", top_of_sphere},
      {"x^40 + y^40 + z^40 - 0.7^40", [](double x, double y) {
         return std::pow(std::pow(0.7, 40) - std::pow(x, 40) - std::pow(y, 40), 1.0 / 40);
       }}};
  for (const auto& [function, height] : surfaces) {
    for (const char* kernels : {"kernels=portable", "kernels=tuned"}) {
      INFO(function << ", " << kernels);
      const Snapshot result = depths_of(device, function, 1.25, 32, {kernels});
      CHECK(result.scalar("method")->text() == "intervals");
      CHECK(wrong_pixels(result, closed_form(32, 1.25, height), 1.25) == 0);
      if (is_opencl_on_cpu(device) && function != surfaces.front().first) break;
    }
  }
}

TEST_CASE("Algebraic: a surface may be an equation, or the boundary of a solid, as it is typeset") {
  const auto device = device_for(Backend::cpu);
  for (const char* function :
       {"x^2 + y^2 + z^2 = 1", "x^2 + y^2 == 1 - z^2", "x² + y² + z² − 1 = 0", "1 > x·x + y×y + z²",
        "(x² + y² + z²)¹⁰ <= 1", "x^2 + y^2 + z^2 < 1 && z > 0", "!(x^2 + y^2 + z^2 > 1) || z < -2"}) {
    INFO(function);
    CHECK(wrong_pixels(depths_of(*device, function, 1.25, 32), closed_form(32, 1.25, top_of_sphere), 1.25) ==
          0);
  }
  CHECK(scalar_of(depths_of(*device, "z = x^3 * y", 1, 8), "degree") == 4);
  for (const char* function : {"x = y = z", "x = 1 && y < 0", "x == 1 || y == 1"})
    CHECK_MENTIONS(refusal([&] { depths_of(*device, function, 1, 8); }), "an equation must stand alone");
  CHECK_MENTIONS(refusal([&] { start(*device, "heat", {"initial=x = 1"}); }), "write == to compare");
}

TEST_CASE("Algebraic: a surface may be a scene's grid") {
  const Scratch scratch;
  std::string text = "ncols 8\nnrows 8\nxllcorner -2\nyllcorner -2\ncellsize 0.5\n";
  for (int cell = 0; cell < 64; ++cell)
    text += formatted("{} ", 0.2 * (cell % 8 - 3.5) + 0.1 * (3.5 - std::floor(cell / 8.0)));
  const Snapshot result = depths_of(*device_for(Backend::cpu), "z - land(x, y)", 1, 32,
                                    {"grids.land=" + scratch.write("land.asc", text)});
  CHECK(wrong_pixels(result, closed_form(32, 1, [](double x, double y) { return 0.4 * x + 0.2 * y; }), 1) ==
        0);
}

ON_EVERY_BACKEND("Algebraic: a sphere of degree 20, and one that is squared, are the same at any size") {
  for (const double size : {1e-14, 0.01, 300.0, 1e14}) {
    const auto height = [size](double x, double y) { return size * top_of_sphere(x / size, y / size); };
    for (const std::string& function : {formatted("(x^2 + y^2 + z^2)^10 - ({:e})^20", size),
                                        formatted("(x^2 + y^2 + z^2 - ({:e})^2)^2", size)}) {
      INFO(function);
      const Snapshot result = depths_of(device, function, 1.5 * size, 32, {"kernels=portable"});
      CHECK(wrong_pixels(result, closed_form(32, 1.5 * size, height), 1.5 * size) == 0);
    }
  }
}

ON_EVERY_BACKEND("Algebraic: a sphere as large as the ball has no holes") {
  for (const char* function :
       {"x^2 + y^2 + z^2 - 1", "(x^2 + y^2 + z^2 - 1)^2", "hypot(hypot(x, y), z) - 1"}) {
    INFO(function);
    const std::vector<float> exact =
        closed_form(64, 1, [](double x, double y) { return (1 - 1e-9) * top_of_sphere(x, y); });
    CHECK(wrong_pixels(depths_of(device, function, 1, 64, {"kernels=portable"}), exact, 1) == 0);
  }
}

ON_EVERY_BACKEND("Algebraic: the picture has two colours, a shadow, and smooth edges") {
  const auto drawn = [&](const std::string& function, const Settings& more) {
    return picture_of(device, more + Settings{"function=" + function, "radius=2", "kernels=portable"});
  };
  const std::string sphere = "x^2 + y^2 + z^2 - 1";
  const std::vector<std::uint32_t> outside = drawn(sphere, {"antialiasing=16x"});
  const std::vector<std::uint32_t> inside = drawn("-(" + sphere + ")", {"antialiasing=off"});
  const std::size_t middle = 32 * 96 + 48;
  CHECK(channel(outside[middle], 0) > 2 * channel(outside[middle], 2));
  CHECK(channel(inside[middle], 2) > 2 * channel(inside[middle], 0));

  // Seen from the distance d, a sphere of radius r fills a cone whose tangent is r / sqrt(d^2 - r^2).
  const double distance = 4 * Viewpoint::distance;
  const double radius_pixels =
      32 * Viewpoint::fill * std::sqrt(distance * distance - 4) / 2 / std::sqrt(distance * distance - 1);
  double area = 0;
  for (const std::uint32_t pixel : outside) area += channel(pixel, 3) / 255.0;
  CHECK(std::abs(area / (std::numbers::pi * radius_pixels * radius_pixels) - 1) < 0.003);
  const auto is_partial = [](std::uint32_t pixel) { return channel(pixel, 3) % 255 != 0; };
  CHECK(std::ranges::count_if(outside, is_partial) > 5 * radius_pixels);
  CHECK(std::ranges::none_of(inside, is_partial));

  // A sphere never shades itself, but it does shade a floor.
  CHECK(drawn(sphere, {"shadows=false", "antialiasing=off"}) == drawn(sphere, {"antialiasing=off"}));
  const std::string on_floor = "(x^2 + y^2 + z^2 - 0.4) * (z + 1)";
  const std::vector<std::uint32_t> lit = drawn(on_floor, {"shadows=false", "antialiasing=off"});
  const std::vector<std::uint32_t> shaded = drawn(on_floor, {"antialiasing=off"});
  int darker = 0;
  for (std::size_t i = 0; i < lit.size(); ++i) {
    CHECK(channel(shaded[i], 1) <= channel(lit[i], 1));
    darker += channel(shaded[i], 1) < channel(lit[i], 1) ? 1 : 0;
  }
  CHECK(darker > 100);
}

TEST_CASE("Algebraic: a picture is the same however its work is sliced, and wherever the camera has been") {
  const auto device = device_for(Backend::cpu);
  const Settings settings{"spin=0", "render.size=[240, 160]"};
  const auto finished = [](Simulation& simulation, Seconds budget) {
    finish(simulation, {.budget = budget});
    return simulation.snapshot(Settings{"picture"}).image("picture")->pixels->download();
  };
  const auto moved = start(*device, "algebraic/barth-sextic", settings + Settings{"view.azimuth=70"});
  const std::vector<std::uint32_t> elsewhere = finished(*moved, Seconds(1));
  moved->update(load_scene("algebraic/barth-sextic", settings).setup);
  const std::vector<std::uint32_t> direct =
      finished(*start(*device, "algebraic/barth-sextic", settings), Seconds(1));
  CHECK(finished(*moved, Seconds(1e-4)) == direct);
  CHECK(elsewhere != direct);
}

TEST_CASE(
    "Algebraic: a run with no window casts only its last frame, with the time and the spin of its end") {
  const auto device = device_for(Backend::cpu);
  const Settings small{"render.size=[64, 64]", "pixels=64", "radius=1", "end_time=3"};
  const Snapshot moved =
      run(*device, "algebraic", small + Settings{"function=(x - t / 6)^2 + y^2 + z^2 - 0.1", "spin=30"});
  CHECK(moved.progress.position == 3);
  CHECK(moved.progress.steps == 1);
  const auto found = moved.image("picture")->pixels->download();
  const auto expected = run(*device, "algebraic", small + Settings{"function=x^2 + (y - 0.5)^2 + z^2 - 0.1"})
                            .image("picture")
                            ->pixels->download();
  int differing = 0;
  for (std::size_t i = 0; i < found.size(); ++i)
    differing += channel(found[i], 3) != channel(expected[i], 3) ? 1 : 0;
  CHECK(differing == 0);
  CHECK(std::ranges::count_if(found, [](std::uint32_t pixel) { return channel(pixel, 3) > 0; }) > 200);
}

TEST_CASE("Algebraic: a ray's work is 1 where it meets a plane, and more at a singular point") {
  const auto device = device_for(Backend::cpu);
  const auto most_work = [&](const std::string& function) {
    double most = 0;
    for (const float work :
         values_of(run(*device, "algebraic", {"function=" + function, "pixels=65", "render.size=[64, 64]"}),
                   "work"))
      most = std::fmax(most, work);
    return most;
  };
  CHECK(most_work("x + y + z") == 1);
  CHECK(most_work("(x - 0.001)^2 + y^2 - z^2 + x^3") > 3);
}

TEST_CASE("Algebraic: a new constant compiles nothing new") {
  const std::string kummer =
      "(x^2 + y^2 + z^2 - m)^2 - (3 * m - 1) / (3 - m) * (z^2 - 2 * x^2) * (z^2 - 2 * y^2)";
  for (const double m : {0.0, 1.0 / 3, 1.0, 2.7}) {
    CHECK(source_of(kummer, m) == source_of(kummer, 0.5));
    CHECK(source_of("sin(m * x) + m * y - z", m) == source_of("sin(m * x) + m * y - z", 0.5));
  }
}

#if WARPGLASS_HAS_CUDA
TEST_CASE("Algebraic: NVRTC compiles the printed kernels and the interpreters, without a GPU") {
  for (const std::string function :
       {"(x^2 + y^2 + z^2 - m)^2 - x * y * z", "sin(m * x) + y^2.5 / max(z, x)"}) {
    CHECK(compile_with_nvrtc(source_of(function, 2), 75).starts_with("\177ELF"));
    CHECK(compile_with_nvrtc(source_of(function, 2, true, Kernels::portable), 75).starts_with("\177ELF"));
  }
}
#endif

TEST_CASE("Algebraic: a formula with no surface says why") {
  const auto device = device_for(Backend::cpu);
  CHECK_MENTIONS(refusal([&] { depths_of(*device, "3 + t", 1, 8); }), "must depend on x, y or z");
  for (const char* function : {"x^2 + y^2 + z^2 + 1", "x^2 + y^2 + z^2 - 9", "sqrt(-1 - x^2)"}) {
    const Snapshot result = depths_of(*device, function, 1, 8);
    CHECK(std::ranges::all_of(values_of(result, "depth"), [](float z) { return std::isnan(z); }));
    REQUIRE(result.notes.size() == 1);
    CHECK_MENTIONS(result.notes[0], "Try another radius");
  }
}

}  // namespace warpglass::test
