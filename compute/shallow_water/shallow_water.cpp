#include "compute/shallow_water/shallow_water.h"

#include <cmath>

#include "compute/device/launch.h"
#include "compute/finite_volume/grid_benchmark.h"
#include "compute/finite_volume/grid_solver.h"
#include "compute/shallow_water/gauges.h"
#include "compute/shallow_water/tuned.h"

namespace warpglass {
namespace {

const Quantity gauges_plot{"gauges", "Gauge levels", "m"};
const Quantity profile_plot{"profile", "Mid-row depth", "m"};

class WaterSolver final : public GridSolver {
 public:
  WaterSolver(Device& on, const WaterSettings& settings, const Definitions& definitions, const Basin& basin)
      : GridSolver(on, shallow_water(), basin.domain, settings, definitions),
        settings_(settings),
        datum_(basin.datum),
        depth_scale_(basin.depth_scale),
        heights_(basin.heights),
        gauges_(on, basin, grid(), most_steps_in_batch) {
    std::vector<WaveSample> samples;
    samples.reserve(basin.wave.size());
    for (const auto [time, level] : basin.wave)
      samples.push_back({static_cast<float>(time), static_cast<float>(level - datum_)});
    wave_ = Buffer<WaveSample>(on, samples);
    bed_ = computed_field(shallow_water().fields[WATER_BED], nullptr, [&](Buffer<float>& values) {
      values.upload(std::vector<float>(basin.bed.begin(), basin.bed.end()));
    });
    // A wave may arrive on dry land, where no cell's own speed would limit the step.
    const double least_depth = std::max(basin.inflow_depth, 1e-3 * depth_scale_);
    start(
        [&](std::size_t i) -> Conserved {
          const double h = basin.depth[i];
          return water_settled(
              water(),
              {static_cast<float>(h), static_cast<float>(h * basin.u[i]), static_cast<float>(h * basin.v[i]),
               std::isnan(basin.bed[i]) ? WALL_HEIGHT : static_cast<float>(basin.bed[i] - datum_)});
        },
        std::sqrt(settings.gravity * least_depth));
    gauges_.queue_reading(clock(), state());
    gauges_.collect(0, 0);
  }

  void update(const Setup& setup) override {
    settings_ = water_parameters().read(setup.parameters);
    set_live(settings_);
    measure_again();
  }

  void use(const ToolUse& use) override {
    const double height = settings_.drop_height > 0 ? settings_.drop_height : depth_scale_;
    launch<drop_water>(device(), domain().cells, grid(), patch_of(use),
                       static_cast<float>(use.tool == "pour" ? height / 8 : height), state());
    measure_again();
  }

 private:
  [[nodiscard]] Water water() const {
    return {.gravity = static_cast<float>(settings_.gravity),
            .friction = static_cast<float>(settings_.gravity * settings_.manning * settings_.manning),
            .dry_depth = static_cast<float>(std::max(1e-6 * depth_scale_, 1e-18))};
  }

  bool run_stage(Stage stage, Kernels kernels, const StageBuffers& buffers) override {
    if (kernels == Kernels::tuned && device().backend() == Backend::cpu) {
      march_water_on_cpu(grid(), water(), stage, buffers);
      return true;
    }
#if WARPGLASS_HAS_CUDA
    if (kernels == Kernels::tuned && device().backend() == Backend::cuda) {
      march_water_on_cuda(grid(), water(), stage, buffers);
      return true;
    }
#endif
    launch<water_stage>(device(), domain().cells, grid(), water(), stage, *buffers.clock, *buffers.from,
                        *buffers.to, *buffers.rates);
    return false;
  }

  void write_rates(const Buffer<float>& planes, Buffer<unsigned>& rates) override {
    launch<water_rates>(device(), domain().cells, grid(), water(), planes, rates);
  }

  [[nodiscard]] std::string negative_part_of(Conserved q) const override {
    return q.amount < 0 ? "depth" : "";
  }

  void fill_own_ghosts(Buffer<float>& planes, bool at_end) override {
    if (wave_.size() == 0) return;
    launch<make_wave>(device(), ghost_items(), grid(), water(), boundaries(), clock(), at_end ? 1 : 0, wave_,
                      static_cast<int>(wave_.size()), planes);
  }

  void queue_after_step() override { gauges_.queue_reading(clock(), state()); }
  void collect_batch(int steps) override { gauges_.collect(1, steps); }

  [[nodiscard]] Checkpoint save_own() const override { return gauges_.save(); }
  void restore_own(const Checkpoint& own) override { gauges_.restore(own); }

  Field make_field(const FieldInfo& info, const Snapshot& so_far) override {
    const auto which = static_cast<int>(&info - shallow_water().fields.data());
    Field field =
        which == WATER_BED ? bed_ : computed_field(info, so_far.field("depth"), [&](Buffer<float>& values) {
          launch<water_field>(device(), domain().cells, grid(), water(), which, static_cast<float>(datum_),
                              state(), values);
        });
    field.steady_range = heights_;
    return field;
  }

  void complete(Snapshot& snapshot) override {
    gauges_.add_to(snapshot, gauges_plot);
    Column depth{{"depth", "Depth", "m"}};
    for (const Conserved& q : middle_row()) depth.values.push_back(q.amount);
    Table profile = profile_table(profile_plot);
    compare_with_exact(snapshot, profile, std::move(depth), exact_profile(), true);
    snapshot.tables.push_back(std::move(profile));
  }

  WaterSettings settings_;
  double datum_;
  double depth_scale_;
  Interval heights_;
  Gauges gauges_;
  Buffer<WaveSample> wave_;
  Field bed_;
};

FieldInfo on_the_water(Quantity quantity, FieldScale scale, std::string colour_map) {
  return {std::move(quantity), scale, std::move(colour_map), "surface", "depth"};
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
                 {{"bed", "Bed", "m"}, FieldScale::linear, "land"}},
      .plots = {gauges_plot, profile_plot},
      .conserved = {"mass"},
      .tools = {{"drop", "Drop water", "Click to drop water", Tool::Gesture::click},
                {"pour", "Pour water", "Hold the button to pour water", Tool::Gesture::brush}},
      // A step reads the state and the bed twice, reads the state once more, and writes it twice.
      .benchmarks = {grid_benchmark("shallow-water", 68,
                                    {{"bed", "0.2 * sin(20 * x) * cos(17 * y)"},
                                     {"surface", "(x - 0.5)^2 + (y - 0.5)^2 < 0.04 ? 2 : 1"}},
                                    0)},
      .create = [](Device& device, const Setup& setup) {
        const WaterSettings settings = water_parameters().read(setup.parameters);
        return std::make_unique<WaterSolver>(device, settings, setup.definitions,
                                             Basin(device, settings, setup.definitions));
      }};
  return type;
}

}  // namespace warpglass
