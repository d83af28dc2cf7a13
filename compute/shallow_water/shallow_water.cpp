#include "compute/shallow_water/shallow_water.h"

#include <cmath>
#include <utility>

#include "compute/device/launch.h"
#include "compute/finite_volume/grid_anatomy.h"
#include "compute/finite_volume/grid_benchmark.h"
#include "compute/finite_volume/grid_solver.h"
#include "compute/inspect/anatomy.h"
#include "compute/shallow_water/driven_sides.h"
#include "compute/shallow_water/flood_maps.h"
#include "compute/shallow_water/gauges.h"
#include "compute/shallow_water/terrain_scene.h"
#include "compute/shallow_water/tuned.h"

namespace warpglass {
namespace {

const Quantity gauges_plot{"gauges", "Gauge levels", "m"};
const Quantity measured_plot{"measured", "Gauge levels", "m"};
const Quantity profile_plot{"profile", "Mid-row depth", "m"};

/// The greatest depth to expect.
double depth_scale_of(const Basin& basin, const DrivenSides& sides) {
  const double depth = std::max(basin.depth_scale, sides.greatest_depth());
  return depth > 0 ? depth : 0.02 * std::min(basin.domain.extent.x.width(), basin.domain.extent.y.width());
}

class WaterSolver final : public GridSolver {
 public:
  WaterSolver(Device& on, const WaterSettings& settings, const Definitions& definitions, const Basin& basin)
      : GridSolver(on, shallow_water(), basin.domain, settings, definitions),
        settings_(settings),
        sides_(on, basin, settings, definitions),
        datum_(basin.datum),
        depth_scale_(depth_scale_of(basin, sides_)),
        heights_(basin.heights),
        notes_(basin.notes),
        gauges_(on, basin, grid(), StepClock::most_steps_in_batch),
        flood_(on, basin, grid(), settings.arrival_rise > 0 ? settings.arrival_rise : 0.01 * depth_scale_),
        first_bed_(basin.bed.begin(), basin.bed.end()) {
    // Water may come in on dry land, where no cell's own speed would limit the step.
    const double least_depth = std::max(sides_.greatest_depth(), 1e-3 * depth_scale_);
    start(
        [&](std::size_t i) -> Conserved {
          const double h = basin.depth[i];
          return water_settled(
              water(),
              {static_cast<float>(h), static_cast<float>(h * basin.u[i]), static_cast<float>(h * basin.v[i]),
               std::isnan(basin.bed[i]) ? WALL_HEIGHT : static_cast<float>(basin.bed[i] - datum_)});
        },
        std::sqrt(settings.gravity * least_depth));
    gauges_.queue_reading(clock().on_device(), state());
    gauges_.collect(0, 0);
  }

  void update(const Setup& setup) override {
    settings_ = water_parameters().read(setup.parameters);
    set_live(settings_);
    take_changes();
  }

  void use(const ToolUse& use) override {
    const std::vector<Tool>& tools = shallow_water().tools;
    const auto brush = static_cast<int>(std::ranges::find(tools, use.tool, &Tool::name) - tools.begin());
    const double height = settings_.drop_height > 0 ? settings_.drop_height : depth_scale_;
    launch<brush_water>(device(), domain().cells, grid(), patch_of(domain(), use.at, use.radius), brush,
                        static_cast<float>(brush == BRUSH_DROP ? height : height / 8),
                        static_cast<float>(datum_), *first_bed().values, state());
    bed_is_changed_ = bed_is_changed_ || brush >= BRUSH_RAISE;
    take_changes();
  }

 private:
  struct Saved {
    Checkpoint gauges;
    Checkpoint flood;
    Interval side_times;
    bool bed_is_changed;
  };

  [[nodiscard]] Water water() const {
    return {.gravity = static_cast<float>(settings_.gravity),
            .friction = static_cast<float>(settings_.gravity * settings_.manning * settings_.manning),
            .dry_depth = static_cast<float>(std::max(1e-6 * depth_scale_, 1e-18)),
            .rain = static_cast<float>(settings_.rain_mm_per_hour / 3.6e6),
            .least_step = settings_.well_balanced ? 0 : WALL_HEIGHT / 2};
  }

  /// It is on the device only for as long as a snapshot holds it.
  Field first_bed() {
    Field bed = first_bed_field_;
    bed.values = first_bed_values_.lock();
    if (bed.values) return bed;
    bed = computed_field(device(), domain(), shallow_water().fields[WATER_BED], nullptr,
                         [&](Buffer<float>& values) { values.upload(first_bed_); });
    first_bed_field_ = bed;
    first_bed_values_ = std::exchange(first_bed_field_.values, nullptr);
    return bed;
  }

  void run_stage(Stage stage, const StageBuffers& buffers) override {
    if (!is_tuned())
      return launch<water_stage>(device(), domain().cells, grid(), water(), stage, *buffers.clock,
                                 *buffers.from, *buffers.to);
#if WARPGLASS_HAS_CUDA
    if (device().backend() == Backend::cuda) return march_water_on_cuda(grid(), water(), stage, buffers);
#endif
    march_water_on_cpu(grid(), water(), stage, buffers);
  }

  void queue_fastest(const Buffer<float>& planes, Buffer<unsigned>& fastest) override {
    launch<find_fastest_water>(device(), band_items(domain().cells), grid(), water(), planes, fastest);
  }

  [[nodiscard]] unsigned rate_of(Conserved q) const override { return water_rate(grid(), water(), q); }

  [[nodiscard]] std::string negative_part_of(Conserved q) const override {
    return q.amount < 0 ? "depth" : "";
  }

  void fill_own_ghosts(Buffer<float>& planes, bool at_end) override {
    sides_.queue(grid(), water(), clock().on_device(), at_end, planes);
  }

  void queue_after_step(int place) override {
    gauges_.queue_reading(clock().on_device(), state());
    if (place % STEPS_BETWEEN_RECORDS == 0) flood_.queue_record(clock().on_device(), state());
  }
  void collect_batch(int steps) override { gauges_.collect(1, steps); }

  [[nodiscard]] bool needs_visits() const override { return sides_.depend_on_time(); }
  void visit() override {
    const double now = progress().position;
    // A formula need not make sense after the end.
    const double last = now < settings_.end_time ? settings_.end_time : unlimited;
    const double first_dt =
        settings_.cfl * std::min(domain().dx(), domain().dy()) / std::sqrt(settings_.gravity * depth_scale_);
    const double dt = clock().latest_dt() > 0 ? clock().latest_dt() : first_dt;
    sides_.look_ahead({now, std::min(now + Rounds::steps * dt, last)});
  }

  [[nodiscard]] Checkpoint save_own() const override {
    const Saved saved{gauges_.save(), flood_.save(), sides_.times(), bed_is_changed_};
    return {saved, saved.gauges.bytes + saved.flood.bytes};
  }
  void restore_own(const Checkpoint& own) override {
    const auto& saved = std::any_cast<const Saved&>(own.state);
    gauges_.restore(saved.gauges);
    flood_.restore(saved.flood);
    sides_.look_ahead(saved.side_times);
    bed_is_changed_ = saved.bed_is_changed;
  }

  Field make_field(const FieldInfo& info, const Snapshot& so_far) override {
    const auto which = static_cast<int>(&info - shallow_water().fields.data());
    const auto fill = [&](Buffer<float>& values) {
      if (which >= WATER_MAX_DEPTH)
        return flood_.fill(which == WATER_ARRIVAL, progress().position, state(), values);
      launch<water_field>(device(), domain().cells, grid(), water(), which, static_cast<float>(datum_),
                          state(), values);
    };
    Field field = which == WATER_BED && !bed_is_changed_
                      ? first_bed()
                      : computed_field(device(), domain(), info,
                                       which < WATER_BED ? so_far.field("depth") : nullptr, fill);
    field.steady_range = heights_;
    return field;
  }

  void complete(Snapshot& snapshot) override {
    gauges_.add_to(snapshot, gauges_plot, measured_plot);
    Column depth{{"depth", "Depth", "m"}};
    for (const Conserved& q : middle_row()) depth.values.push_back(q.amount);
    Table profile = profile_table(domain(), profile_plot, "m");
    compare_with_exact(snapshot, profile, std::move(depth), exact_profile(), true);
    snapshot.tables.push_back(std::move(profile));
    snapshot.notes.insert(snapshot.notes.end(), notes_.begin(), notes_.end());
    if (settings_.scheme == Scheme::lax_friedrichs &&
        std::ranges::count(boundaries().kind, BOUNDARY_INFLOW) > 0)
      snapshot.notes.emplace_back("Lax–Friedrichs smears extra water in through an inflow side.");
  }

  WaterSettings settings_;
  DrivenSides sides_;
  double datum_;
  double depth_scale_;
  Interval heights_;
  std::vector<std::string> notes_;
  Gauges gauges_;
  FloodMaps flood_;
  std::vector<float> first_bed_;
  Field first_bed_field_;
  std::weak_ptr<const Buffer<float>> first_bed_values_;
  bool bed_is_changed_ = false;
};

FieldInfo on_the_water(Quantity quantity, FieldScale scale, std::string colour_map) {
  return {std::move(quantity), scale, std::move(colour_map), "surface", "depth"};
}

Anatomy anatomy_of(const Values& values, const Snapshot& /*snapshot*/) {
  Anatomy anatomy = grid_anatomy(values, {.bytes_read = 16, .bytes_written = 12, .second_order = 190});
  anatomy.answers = {"depth"};
  anatomy.front = Front::shoreline;
  return anatomy;
}

}  // namespace

const SimulationType& shallow_water() {
  static const SimulationType type{
      .name = "shallow-water",
      .label = "Shallow water",
      .time = {"time", "Time", "s"},
      .length_unit = "m",
      .work_unit = "cell-steps",
      .parameters = water_parameters().parameters(),
      .fields = {on_the_water({"depth", "Depth", "m"}, FieldScale::linear, "water"),
                 on_the_water({"surface", "Surface", "m"}, FieldScale::linear, "ice"),
                 on_the_water({"speed", "Speed", "m/s"}, FieldScale::linear, "inferno"),
                 on_the_water({"u", "Velocity u", "m/s"}, FieldScale::diverging, "balance"),
                 on_the_water({"v", "Velocity v", "m/s"}, FieldScale::diverging, "balance"),
                 {{"bed", "Bed", "m"}, FieldScale::linear, "land"},
                 {{"max_depth", "Greatest depth", "m"}, FieldScale::linear, "viridis", "bed"},
                 {{"arrival", "Arrival time", "s"}, FieldScale::linear, "magma", "bed"}},
      .plots = {gauges_plot, measured_plot, profile_plot},
      .conserved = {"mass"},
      .tools = {{"drop", "Drop water", "Click to drop water", Tool::Gesture::click},
                {"pour", "Pour water", "Hold the button to pour water", Tool::Gesture::brush},
                {"drain", "Drain water", "Hold the button to take water away", Tool::Gesture::brush},
                {"raise", "Raise land", "Hold the button to raise the ground", Tool::Gesture::brush},
                {"dig", "Dig", "Hold the button to lower the ground, or to take a wall away",
                 Tool::Gesture::brush},
                {"wall", "Draw a wall", "Drag to draw a wall", Tool::Gesture::pen}},
      // A step reads the state and the bed twice, reads the state once more, and writes it twice.
      .benchmarks = {grid_benchmark("shallow-water", 68,
                                    {{"bed", "0.2 * sin(20 * x) * cos(17 * y)"},
                                     {"surface", "(x - 0.5)^2 + (y - 0.5)^2 < 0.04 ? 2 : 1"}},
                                    0)},
      .anatomy = anatomy_of,
      .file_extensions = {".asc", ".xyz", ".csv", ".tif", ".tiff", ".png"},
      .scene_for_file = scene_for_terrain,
      .create = [](Device& device, const Setup& setup) {
        const WaterSettings settings = water_parameters().read(setup.parameters);
        return std::make_unique<WaterSolver>(device, settings, setup.definitions,
                                             Basin(device, settings, setup.definitions));
      }};
  return type;
}

}  // namespace warpglass
