// The host's side of a shallow-water step: it owns the bed, the tile flags and the flood maps, and launches
// each stage.
#include "compute/simulations/fluids/shallow_water/shallow_water.h"

#include <cmath>
#include <utility>

#include "compute/device/launch.h"
#include "compute/numerics/finite_volume/grid_solver.h"
#include "compute/simulations/fluids/shallow_water/kernels/field_kernels.h"
#include "compute/simulations/fluids/shallow_water/kernels/march_water.h"
#include "compute/simulations/fluids/shallow_water/measurements/measurements.h"

namespace warpglass::shallow_water {
namespace {

/// The sizes that defaults and thresholds follow. They come from the water, and not from the size of the
/// domain.
struct Scales {
  Scales(const InitialState& initial, const WaterSettings& settings, ExternalForcing::Forecast expected) {
    const double water = std::max(initial.depth_scale, expected.depth);
    depth =
        water > 0 ? water : 0.02 * std::min(initial.domain.extent.x.width(), initial.domain.extent.y.width());
    // A micrometre is dry beside any sea, so that rain still runs off its coasts.
    dry_depth = std::clamp(1e-6 * (water > 0 ? water : 0.1), 1e-18, 1e-6);
    const double wave = std::max(initial.wave_height, expected.rise);
    const double small_rise =
        wave > 0 ? 0.01 * wave : (expected.rain_depth > 0 ? expected.rain_depth / 2 : 0.01 * depth);
    arrival_rise = settings.arrival_rise > 0 ? settings.arrival_rise : std::min(small_rise, 0.01);
  }

  /// The greatest depth to expect. With no water at all, it is one that suits a drop.
  double depth;
  double dry_depth;
  double arrival_rise;
};

/// The speed with which water at rest would fall to its lowest neighbour. A film on a hillside has slow
/// waves, but gathers such a speed within its first step.
double falling_speed(const InitialState& initial, double gravity) {
  const std::size_t columns = initial.domain.cells.x;
  double fall = 0;
  const auto compare = [&](std::size_t a, std::size_t b) {
    const double drop = (initial.bed[a] + initial.depth[a]) - (initial.bed[b] + initial.depth[b]);
    if (initial.depth[drop > 0 ? a : b] > 0) fall = std::fmax(fall, std::abs(drop));
  };
  for (std::size_t i = 0; i < initial.bed.size(); ++i) {
    if (i % columns > 0) compare(i, i - 1);
    if (i >= columns) compare(i, i - columns);
  }
  return std::sqrt(gravity * fall);
}

Tiling tiling_for(const Device& device, const InitialState& initial, bool rains) {
  const Size cells = initial.domain.cells;
  Size tile{cpu_tile_side, device.backend() == Backend::cpu ? cpu_tile_side : 16};
  if (device.backend() == Backend::cuda) {
    const bool is_nearly_all_wet =
        rains || 5 * std::ranges::count(initial.depth, 0.0) < std::ssize(initial.depth);
    tile = {warp_tile_columns, warp_tile_rows(cells, device.sm_count(), is_nearly_all_wet)};
  }
  return {tile.x, tile.y, (cells.x + tile.x - 1) / tile.x, (cells.y + tile.y - 1) / tile.y, 0};
}

class WaterSolver final : public GridSolver {
 public:
  WaterSolver(Device& on, const WaterSettings& settings, const InitialState& initial)
      : GridSolver(on, simulation_type(), initial.domain, settings, settings, initial.definitions,
                   {.planes = 3, .ghost_layers = STENCIL_RADIUS}),
        settings_(settings),
        ground_(initial, grid(), boundaries_for(settings)),
        external_(on, ground_, initial, settings),
        measurements_(on, ground_, initial, settings),
        scales_(initial, settings, external_.forecast()),
        first_step_rate_(falling_speed(initial, settings.gravity) / ground_.min_spacing()),
        heights_(initial.heights),
        notes_(initial.notes),
        reports_(initial.reports),
        tiling_(tiling_for(on, initial, external_.forecast().rain_depth > 0)),
        state_of_first_flags_(state().data()) {
    for (Buffer<unsigned>& flags : flags_)
      flags = Buffer<unsigned>(on, Size{tiling_.across, tiling_.up}.count());
    upload(initial);
    rescan_all_tiles(SCAN_FLOOD_MAPS);
    apply_changes();
    measurements_.queue_readings(clock(), water(), state(), bed_, false);
    measurements_.start(state());
  }

  void update(const Setup& setup) override {
    const WaterSettings settings = water_parameters().read(setup.parameters);
    try {
      measurements_.set_sections(settings.sections);
      external_.update(settings);
    } catch (const InputError&) {
      measurements_.set_sections(settings_.sections);
      invalidate_graph();
      throw;
    }
    settings_ = settings;
    set_method(settings_);
    apply_changes();
  }

  void use(const ToolUse& use) override {
    const std::vector<Tool>& tools = simulation_type().tools;
    const auto brush = static_cast<int>(std::ranges::find(tools, use.tool, &Tool::name) - tools.begin());
    const double height = settings_.drop_height > 0 ? settings_.drop_height : scales_.depth;
    if (brush >= BRUSH_RAISE && !initial_bed_plane_) initial_bed_plane_ = bed_.saved();
    const double volume_before = measurements_.volume_of(state());
    launch<brush_water>(device(), domain().cells, grid(), footprint_of(domain(), use.at, use.radius), brush,
                        static_cast<float>(brush == BRUSH_DROP ? height : height / 8),
                        static_cast<float>(ground_.datum), *initial_bed().values, state(), bed_);
    measurements_.count_tool_volume(measurements_.volume_of(state()) - volume_before);
    walls_are_stale_ = walls_are_stale_ || brush >= BRUSH_DIG;
    rescan_all_tiles(SCAN_FLOOD_MAPS);
    apply_changes();
  }

 private:
  struct Saved {
    Checkpoint external;
    Checkpoint meters;
    std::shared_ptr<const Buffer<float>> flood_maps;
    std::shared_ptr<const Buffer<float>> bed;  ///< These two are null unless a tool has changed the bed.
    std::shared_ptr<const Buffer<float>> initial_bed;
  };

  void upload(const InitialState& initial) {
    std::vector<float> planes(state().size());
    std::vector<float> bed(grid().plane_size);
    std::vector<float> maps(3 * flood_plane(grid()));
    for (int y = 0; y < grid().rows; ++y) {
      for (int x = 0; x < grid().columns; ++x) {
        const std::size_t i = ground_.cell_number({x, y});
        const auto h = static_cast<float>(initial.depth[i]);
        const double moving = h > static_cast<float>(scales_.dry_depth) ? initial.depth[i] : 0;
        store_water(
            grid(), planes.data(), cell_index(grid(), x, y),
            {h, static_cast<float>(moving * initial.u[i]), static_cast<float>(moving * initial.v[i])});
        bed[cell_index(grid(), x, y)] =
            std::isnan(initial.bed[i]) ? WALL_HEIGHT : static_cast<float>(initial.bed[i] - ground_.datum);
        // An ocean's depth is rounded to a millimetre, and such rounding must not count as an arrival.
        const double arrives_at =
            h + std::max(scales_.arrival_rise, settings_.arrival_rise > 0 ? 0 : 5e-7 * h);
        store_record(flood_plane(grid()), maps.data(), flood_index(grid(), x, y),
                     {-h, 0, static_cast<float>(arrives_at)});
      }
    }
    state().upload(planes);
    bed_ = Buffer<float>(device(), bed);
    flood_maps_ = Buffer<float>(device(), maps);
  }

  [[nodiscard]] WaterConstants water() const {
    return external_.with_sources({.g = static_cast<float>(settings_.gravity),
                                   .dry_depth = static_cast<float>(scales_.dry_depth),
                                   .max_drain_fraction = settings_.cfl <= stable_cfl() ? 0.999F : 1e6F,
                                   .min_bed_step = settings_.well_balanced ? 0 : WALL_HEIGHT / 2});
  }

  [[nodiscard]] Tiling tiling() const {
    Tiling tiling = tiling_;
    tiling.skips = settings_.skip_dry && settings_.kernels == Kernels::tuned ? 1 : 0;
    return tiling;
  }

  /// The two copies of the state are swapped, so each one's flags are found by its address.
  Buffer<unsigned>& flags_of(const Buffer<float>& planes) {
    return flags_.at(planes.data() == state_of_first_flags_ ? 0 : 1);
  }

  void scan_tiles(const Buffer<float>& planes, int tasks) {
    launch<scan_water_tiles>(device(), {grid().columns, tiling_.up}, grid(), water(), tiling(), tasks,
                             clock().on_device(), planes, flags_of(planes), flood_maps_, clock().max_rate());
  }

  /// Sets the flags afresh. The other copy of the state is about to be made equal, so no tile counts as
  /// changed.
  void rescan_all_tiles(int tasks) {
    for (Buffer<unsigned>& flags : flags_) flags.zero();
    scan_tiles(state(), tasks);
  }

  void queue_max_rate(const Buffer<float>& /*state*/, Buffer<unsigned>& /*max_rate*/) override {
    rescan_all_tiles(SCAN_MAX_RATE);
  }

  /// Rain and sources must know where the walls are. A pen draws many dabs between two batches.
  void refresh_walls() {
    if (!external_.adds_water() || !std::exchange(walls_are_stale_, false)) return;
    const std::vector<float> bed = bed_.download();
    std::vector<bool> walls;
    for (int y = 0; y < grid().rows; ++y) {
      for (int x = 0; x < grid().columns; ++x) walls.push_back(bed[cell_index(grid(), x, y)] >= WALL_HEIGHT);
    }
    external_.set_walls(std::move(walls));
    invalidate_graph();
  }

  BatchLimits prepare_batch() override {
    refresh_walls();
    const std::int64_t steps = progress().steps;
    // Even with no water, the time step must be finite.
    const double idle_rate = std::sqrt(settings_.gravity * 1e-3 * scales_.depth) / ground_.min_spacing();
    external_.look_ahead(progress(),
                         [&] { return settings_.cfl / std::max(clock().read_max_rate(), idle_rate); });
    BatchLimits limits{measurements_.steps_until_balance(steps, external_.adds_water()),
                       std::max(idle_rate, external_.min_rate())};
    if (external_.depends_on_time())
      limits.steps = std::min(limits.steps, StepGraph::steps - steps % StepGraph::steps);
    return steps > 0 ? limits : BatchLimits{1, std::max(limits.min_rate, first_step_rate_)};
  }

  void collect_batch(int steps) override { measurements_.collect(progress(), steps, external_, state()); }

  void run_stage(Stage stage, const StageBuffers& buffers) override {
    const ExternalForcing::Input input{water(),      stage, tiling(),
                                       buffers.from, &bed_, &flags_of(*buffers.from)};
    const bool is_first = buffers.from == buffers.start;
    if (is_first) external_.queue_start_of_step(clock(), input);
    external_.queue_ghosts(clock(), input, is_first);
    measurements_.queue_discharges(clock(), input, external_);
    is_tuned() ? march(input, *buffers.to) : run_portable(input, *buffers.to);
    if (stage.finds_max_rate != 0)
      measurements_.queue_readings(clock(), input.water, *buffers.to, bed_, external_.adds_water());
  }

  void march(const ExternalForcing::Input& input, Buffer<float>& to) {
    const MarchJob job{.grid = grid(),
                       .water = input.water,
                       .stage = input.stage,
                       .tiling = input.tiling,
                       .has_sources = external_.has_sources(),
                       .has_boundary_limits = !std::ranges::all_of(ground_.boundaries.kind, copies_cells),
                       .clock = clock().on_device().data(),
                       .rain = external_.rain_rates().data(),
                       .from = input.state->data(),
                       .bed = bed_.data(),
                       .friction_map = external_.friction_map().data(),
                       .rain_map = external_.rain_map().data(),
                       .inflows = external_.inflows().data(),
                       .from_flags = input.flags->data(),
                       .to = to.data(),
                       .to_flags = flags_of(to).data(),
                       .flood_maps = flood_maps_.data(),
                       .max_rate = clock().max_rate().data()};
#if WARPGLASS_HAS_CUDA
    if (device().backend() == Backend::cuda) return march_water_on_cuda(device(), job);
#endif
    march_water_on_cpu(job);
  }

  void run_portable(const ExternalForcing::Input& input, Buffer<float>& to) {
    const auto run = [&]<auto Kernel>(auto&&... more) {
      launch<Kernel>(device(), domain().cells, grid(), input.water, input.stage, clock().on_device(),
                     external_.rain_rates(), *input.state, bed_, external_.friction_map(),
                     external_.rain_map(), external_.inflows(), to, more...);
    };
    const int tasks = input.stage.finds_max_rate != 0 ? SCAN_MAX_RATE | SCAN_FLOOD_MAPS : 0;
    if (input.tiling.skips != 0) {
      run.operator()<water_stage_in_wet_tiles>(input.tiling, *input.flags, flags_of(to));
      return scan_tiles(to, tasks | SCAN_CHANGED_TILES_ONLY);
    }
    run.operator()<water_stage>();
    if (tasks != 0) scan_tiles(to, tasks);
  }

  [[nodiscard]] unsigned rate_of(const CellValues& values) const override {
    const WaterState q{.h = values[0], .hu = values[1], .hv = values[2]};
    return water_rate(grid(), water(), water_primitive(water(), q, 0));
  }

  [[nodiscard]] std::string negative_part_of(const CellValues& values) const override {
    return values.front() < 0 ? "depth" : "";
  }

  [[nodiscard]] Checkpoint save_extras() const override {
    const Saved saved{external_.save(), measurements_.save(), flood_maps_.saved(),
                      initial_bed_plane_ ? bed_.saved() : nullptr, initial_bed_plane_};
    return {saved,
            saved.external.bytes + saved.meters.bytes + flood_maps_.bytes() + (saved.bed ? bed_.bytes() : 0)};
  }

  void restore_extras(const Checkpoint& extras) override {
    const auto& saved = std::any_cast<const Saved&>(extras.state);
    if (saved.bed || initial_bed_plane_) {
      bed_.copy_from(saved.bed ? *saved.bed : *initial_bed_plane_);
      walls_are_stale_ = true;
    }
    initial_bed_plane_ = saved.initial_bed;
    refresh_walls();
    external_.restore(saved.external);
    measurements_.restore(saved.meters);
    flood_maps_.copy_from(*saved.flood_maps);
    rescan_all_tiles(0);
  }

  /// The initial bed as a field. It stays on the device only for as long as a snapshot holds it.
  Field initial_bed() {
    Field bed = initial_bed_field_;
    bed.values = initial_bed_values_.lock();
    if (bed.values) return bed;
    bed = computed_field(device(), domain(), simulation_type().fields[WATER_BED], nullptr,
                         [&](Buffer<float>& values) { values.upload(ground_.initial_bed); });
    initial_bed_field_ = bed;
    initial_bed_values_ = std::exchange(initial_bed_field_.values, nullptr);
    return bed;
  }

  Field make_field(const OutputInfo& info, const Snapshot& so_far) override {
    const auto which = static_cast<int>(&info - simulation_type().fields.data());
    const auto fill = [&](Buffer<float>& values) {
      if (which >= WATER_MAX_DEPTH)
        return launch<flood_field>(device(), domain().cells, grid(), which, flood_maps_, bed_, values);
      launch<water_field>(device(), domain().cells, grid(), water(), which, static_cast<float>(ground_.datum),
                          state(), bed_, values);
    };
    Field field = which == WATER_BED && !initial_bed_plane_
                      ? initial_bed()
                      : computed_field(device(), domain(), info,
                                       which < WATER_BED ? so_far.field("depth") : nullptr, fill);
    field.steady_range = heights_;
    field.georeference = ground_.georeference();
    return field;
  }

  double total_mass(const Field& /*depth*/) override {
    const double sum_of_depths = measurements_.volume_of(state()) / ground_.cell_area();
    return sum_of_depths * domain().dx() * domain().dy();
  }

  [[nodiscard]] SkippedTiles skipped_tiles() {
    SkippedTiles result{{tiling_.columns, tiling_.rows}, {tiling_.across, tiling_.up}};
    const std::vector<unsigned> flags = flags_of(state()).download();
    const float rain = external_.rain_rates().download(0, 1).front();
    for (int row = 0; row < tiling_.up; ++row) {
      for (int column = 0; column < tiling_.across; ++column)
        result.skipped.push_back(plan_tile(tiling(), {}, rain, flags.data(), column, row).is_computed == 0);
    }
    return result;
  }

  void complete(Snapshot& snapshot) override {
    add_flow_arrows(snapshot.shapes, settings_.arrows);
    Column depth{{"depth", "Depth", "m"}};
    for (const CellValues& values : middle_row()) depth.values.push_back(values.front());
    Table profile = profile_table(domain(), water_profile_plot, "m");
    compare_with_exact(snapshot, profile, std::move(depth), exact_profile(), true);
    measurements_.add_to(snapshot, std::move(profile));
    if (snapshot.field("arrival") != nullptr)
      snapshot.scalars.push_back({{"arrival_rise", "Arrival rise", "m"}, scales_.arrival_rise});
    external_.draw(snapshot.shapes);
    snapshot.inputs = reports_;
    snapshot.tiles = skipped_tiles();
    snapshot.notes.insert(snapshot.notes.end(), notes_.begin(), notes_.end());
  }

  WaterSettings settings_;
  Ground ground_;
  ExternalForcing external_;
  Measurements measurements_;
  Scales scales_;
  double first_step_rate_;
  Interval heights_;
  std::vector<std::string> notes_;
  std::vector<InputReport> reports_;

  Tiling tiling_;
  std::array<Buffer<unsigned>, 2> flags_;
  const float* state_of_first_flags_;
  Buffer<float> flood_maps_;
  Buffer<float> bed_;
  std::shared_ptr<const Buffer<float>> initial_bed_plane_;  ///< Null until a tool changes the bed.
  bool walls_are_stale_ = false;
  Field initial_bed_field_;
  std::weak_ptr<const Buffer<float>> initial_bed_values_;
};

}  // namespace

std::unique_ptr<Simulation> make_water_solver(Device& device, const Setup& setup) {
  const WaterSettings settings = water_parameters().read(setup.parameters);
  return std::make_unique<WaterSolver>(device, settings, InitialState(device, settings, setup.definitions));
}

}  // namespace warpglass::shallow_water
