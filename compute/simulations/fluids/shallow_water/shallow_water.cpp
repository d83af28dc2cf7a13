// Describes shallow water to the rest of the program: its fields, plots, benchmarks and costs.
#include "compute/simulations/fluids/shallow_water/shallow_water.h"

#include <cmath>

#include "compute/base/format.h"
#include "compute/numerics/finite_volume/grid_benchmark.h"
#include "compute/simulations/fluids/shallow_water/measurements/measurements.h"

namespace warpglass::shallow_water {
namespace {

/// A pass reads the state and the bed, and writes the state. A step also reads two of the flood maps.
constexpr StageCost pass_cost{.bytes_read = 16, .bytes_written = 12, .second_order = 268};
constexpr double flood_map_bytes = 8;

OutputInfo on_the_water(Quantity quantity, FieldScale scale, std::string colour_map) {
  return {std::move(quantity), scale, std::move(colour_map), "surface", "depth"};
}

OutputInfo flood_map(Quantity quantity, std::string colour_map) {
  return {.quantity = std::move(quantity),
          .colour_map = std::move(colour_map),
          .height = "bed",
          .liquid = "max_depth",
          .is_draped = true};
}

std::vector<Quantity> plots() {
  std::vector<Quantity> all = Gauges::plots();
  all.insert(all.end(), {Sections::plot, Measurements::balance_plot, water_profile_plot});
  return all;
}

/// Runs a built-in scene on a fine grid until `end_time`. The result is right if all its water is accounted
/// for.
Benchmark flood_benchmark(std::string name, const std::string& scene, double end_time) {
  const auto is_right = [](const Snapshot& start, const Snapshot& end) {
    const auto volume = [&](const char* scalar) { return end.scalar(scalar)->number(); };
    const double expected = start.scalar("mass")->number() + volume("volume_in") - volume("volume_out");
    return std::abs(volume("mass") / expected - 1) < 1e-5 &&
           start.fields.front().values->download() != end.fields.front().values->download();
  };
  const auto prepare = [=](Processor processor) {
    const Size cells = processor == Processor::discrete_gpu ? Size{4096, 2560} : Size{512, 320};
    return Benchmark::Case{.size = formatted("{}×{}", cells.x, cells.y),
                           .setup = {{{"cells", Value::pair(cells.x, cells.y)}}},
                           .goal = {.end_time = end_time},
                           .is_right = is_right,
                           .work = [](const Snapshot& /*end*/) { return 1.0; },
                           .scene = scene};
  };
  return {.name = std::move(name),
          .prepare = prepare,
          .unit = "runs",
          .variants = {{"every tile", {{"skip_dry", false}}}, {"minmod", {{"scheme", "minmod"}}}}};
}

KernelProfile kernel_profile_of(const Values& values, const Snapshot& snapshot) {
  KernelProfile kernel_profile = grid_kernel_profile(values, pass_cost);
  kernel_profile.bytes += flood_map_bytes;
  kernel_profile.answers = {"depth"};
  kernel_profile.front = Front::shoreline;
  if (!snapshot.tiles) return kernel_profile;
  const std::vector<bool>& skipped = snapshot.tiles->skipped;
  const double computed =
      static_cast<double>(std::max<std::ptrdiff_t>(std::count(skipped.begin(), skipped.end(), false), 1)) /
      static_cast<double>(skipped.size());
  kernel_profile.bytes *= computed;
  kernel_profile.operations *= computed;
  if (computed < 1)
    kernel_profile.cost_note = "The dry tiles that are skipped count as cell-steps, and cost nothing.";
  return kernel_profile;
}

}  // namespace

const SimulationType& simulation_type() {
  static const SimulationType type{
      .name = "shallow-water",
      .label = "Shallow water",
      .time = {"time", "Time", "s"},
      .length_unit = "m",
      .work_unit = "cell-steps",
      .results_version = 2,
      .parameters = water_parameters().parameters(),
      .fields = {on_the_water({"depth", "Depth", "m"}, FieldScale::linear, "water"),
                 on_the_water({"surface", "Surface", "m"}, FieldScale::linear, "ice"),
                 on_the_water({"speed", "Speed", "m/s"}, FieldScale::linear, "inferno"),
                 on_the_water({"u", "Velocity u", "m/s"}, FieldScale::diverging, "balance"),
                 on_the_water({"v", "Velocity v", "m/s"}, FieldScale::diverging, "balance"),
                 {{"bed", "Bed", "m"}, FieldScale::linear, "land"},
                 flood_map({"max_depth", "Greatest depth", "m"}, "viridis"),
                 flood_map({"arrival", "Arrival time", "s"}, "magma"),
                 flood_map({"max_speed", "Greatest speed", "m/s"}, "inferno")},
      .plots = plots(),
      .conserved = {"mass"},
      .tools = water_tools(),
      .benchmarks = {grid_benchmark("shallow-water",
                                    pass_cost.bytes_read + pass_cost.bytes_written + flood_map_bytes,
                                    {{"bed", "0.2 * sin(20 * x) * cos(17 * y)"},
                                     {"surface", "(x - 0.5)^2 + (y - 0.5)^2 < 0.04 ? 2 : 1"}},
                                    0),
                     flood_benchmark("flood", "shallow-water/dam-break", 62),
                     flood_benchmark("flood-dry", "shallow-water/urban-flood", 20)},
      .kernel_profile = kernel_profile_of,
      .file_extensions = {".asc", ".xyz", ".csv", ".tif", ".tiff", ".png", ".hgt", ".nc", ".grd", ".img",
                          ".bil", ".flt", ".dem", ".tt3"},
      .scene_for_file = scene_for_terrain,
      .create = make_water_solver};
  return type;
}

}  // namespace warpglass::shallow_water
