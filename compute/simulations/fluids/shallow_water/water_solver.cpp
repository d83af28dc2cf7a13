#include "compute/simulations/fluids/shallow_water/water_solver.h"

#include <cmath>
#include <utility>

#include "compute/device/launch.h"
#include "compute/numerics/finite_volume/grid_solver.h"
#include "compute/simulations/fluids/shallow_water/instrument_kernels.h"
#include "compute/simulations/fluids/shallow_water/meters.h"
#include "compute/simulations/fluids/shallow_water/shallow_water.h"
#include "compute/simulations/fluids/shallow_water/tuned.h"

namespace warpglass::shallow_water {
namespace {

/// The sizes that defaults and thresholds follow. They come from the water, and not from the size of the
/// domain.
struct Scales {
  Scales(const Basin& basin, const WaterSettings& settings, Surroundings::Expectation expected) {
    const double water = std::max(basin.depth_scale, expected.depth);
    depth = water > 0 ? water : 0.02 * std::min(basin.domain.extent.x.width(), basin.domain.extent.y.width());
    // A micrometre is dry beside any sea, so that rain still runs off its coasts.
    dry_depth = std::clamp(1e-6 * (water > 0 ? water : 0.1), 1e-18, 1e-6);
    const double wave = std::max(basin.wave_height, expected.rise);
    const double slight =
        wave > 0 ? 0.01 * wave : (expected.rain_depth > 0 ? expected.rain_depth / 2 : 0.01 * depth);
    arrival_rise = settings.arrival_rise > 0 ? settings.arrival_rise : std::min(slight, 0.01);
  }

  double depth;  ///< The greatest to expect. With no water at all, one that suits a drop.
  double dry_depth;
  double arrival_rise;
};

/// The speed with which water at rest would fall to its lowest neighbour. A film on a hillside has slow
/// waves, but gathers such a speed within its first step.
double falling_speed(const Basin& basin, double gravity) {
  const std::size_t columns = basin.domain.cells.x;
  double fall = 0;
  const auto compare = [&](std::size_t a, std::size_t b) {
    const double drop = (basin.bed[a] + basin.depth[a]) - (basin.bed[b] + basin.depth[b]);
    if (basin.depth[drop > 0 ? a : b] > 0) fall = std::fmax(fall, std::abs(drop));
  };
  for (std::size_t i = 0; i < basin.bed.size(); ++i) {
    if (i % columns > 0) compare(i, i - 1);
    if (i >= columns) compare(i, i - columns);
  }
  return std::sqrt(gravity * fall);
}

Tiling tiling_for(const Device& device, const Basin& basin, bool rains) {
  const Size cells = basin.domain.cells;
  Size tile{cpu_tile_side, device.backend() == Backend::cpu ? cpu_tile_side : 16};
  if (device.backend() == Backend::cuda) {
    const bool is_nearly_all_wet =
        rains || 5 * std::ranges::count(basin.depth, 0.0) < std::ssize(basin.depth);
    tile = {warp_tile_columns, warp_tile_rows(cells, device.sm_count(), is_nearly_all_wet)};
  }
  return {tile.x, tile.y, (cells.x + tile.x - 1) / tile.x, (cells.y + tile.y - 1) / tile.y, 0};
}

class WaterSolver final : public GridSolver {
 public:
  WaterSolver(Device& on, const WaterSettings& settings, const Basin& basin)
      : GridSolver(on, simulation_type(), basin.domain, settings, basin.definitions,
                   {.planes = 3, .ghosts = REACH}),
        settings_(settings),
        ground_(basin, grid(), boundaries_for(settings)),
        surroundings_(on, ground_, basin, settings),
        meters_(on, ground_, basin, settings),
        scales_(basin, settings, surroundings_.expectation()),
        first_rate_(falling_speed(basin, settings.gravity) / ground_.least_spacing()),
        heights_(basin.heights),
        notes_(basin.notes),
        reports_(basin.reports),
        tiling_(tiling_for(on, basin, surroundings_.expectation().rain_depth > 0)),
        state_of_first_flags_(state().data()) {
    for (Buffer<unsigned>& flags : flags_)
      flags = Buffer<unsigned>(on, Size{tiling_.across, tiling_.up}.count());
    upload(basin);
    survey_all(SURVEY_FLOOD);
    take_changes();
    meters_.queue_readings(clock(), water(), state(), bed_, false);
    meters_.start(state());
  }

  void update(const Setup& setup) override {
    const WaterSettings settings = water_parameters().read(setup.parameters);
    try {
      meters_.set_sections(settings.sections);
      surroundings_.update(settings);
    } catch (const InputError&) {
      meters_.set_sections(settings_.sections);
      forget_launches();
      throw;
    }
    settings_ = settings;
    set_live(settings_);
    take_changes();
  }

  void use(const ToolUse& use) override {
    const std::vector<Tool>& tools = simulation_type().tools;
    const auto brush = static_cast<int>(std::ranges::find(tools, use.tool, &Tool::name) - tools.begin());
    const double height = settings_.drop_height > 0 ? settings_.drop_height : scales_.depth;
    if (brush >= BRUSH_RAISE && !first_bed_plane_) first_bed_plane_ = bed_.saved();
    const double volume_before = meters_.volume_of(state());
    launch<brush_water>(device(), domain().cells, grid(), patch_of(domain(), use.at, use.radius), brush,
                        static_cast<float>(brush == BRUSH_DROP ? height : height / 8),
                        static_cast<float>(ground_.datum), *first_bed().values, state(), bed_);
    meters_.count(meters_.volume_of(state()) - volume_before);
    walls_are_stale_ = walls_are_stale_ || brush >= BRUSH_DIG;
    survey_all(SURVEY_FLOOD);
    take_changes();
  }

 private:
  struct Saved {
    Checkpoint surroundings;
    Checkpoint meters;
    std::shared_ptr<const Buffer<float>> flood_maps;
    std::shared_ptr<const Buffer<float>> bed;  ///< These two are null unless a tool has changed the bed.
    std::shared_ptr<const Buffer<float>> first_bed;
  };

  void upload(const Basin& basin) {
    std::vector<float> planes(state().size());
    std::vector<float> bed(grid().plane);
    std::vector<float> maps(3 * flood_plane(grid()));
    for (int y = 0; y < grid().rows; ++y) {
      for (int x = 0; x < grid().columns; ++x) {
        const std::size_t i = ground_.cell_number({x, y});
        const auto h = static_cast<float>(basin.depth[i]);
        const double moving = h > static_cast<float>(scales_.dry_depth) ? basin.depth[i] : 0;
        store_flow(grid(), planes.data(), cell_index(grid(), x, y),
                   {h, static_cast<float>(moving * basin.u[i]), static_cast<float>(moving * basin.v[i])});
        bed[cell_index(grid(), x, y)] =
            std::isnan(basin.bed[i]) ? WALL_HEIGHT : static_cast<float>(basin.bed[i] - ground_.datum);
        // An ocean's depth is rounded to a millimetre, and that is no arrival.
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

  [[nodiscard]] Water water() const {
    return surroundings_.with_sources({.gravity = static_cast<float>(settings_.gravity),
                                       .dry_depth = static_cast<float>(scales_.dry_depth),
                                       .drainable = settings_.cfl <= stable_cfl ? 0.999F : 1e6F,
                                       .least_step = settings_.well_balanced ? 0 : WALL_HEIGHT / 2});
  }

  [[nodiscard]] Tiling tiling() const {
    Tiling tiling = tiling_;
    tiling.skips = settings_.skip_dry && settings_.kernels == Kernels::tuned ? 1 : 0;
    return tiling;
  }

  /// The two copies of the state change places, and their flags go with them.
  Buffer<unsigned>& flags_of(const Buffer<float>& planes) {
    return flags_.at(planes.data() == state_of_first_flags_ ? 0 : 1);
  }

  void survey(const Buffer<float>& planes, int tasks) {
    launch<survey_water>(device(), {grid().columns, tiling_.up}, grid(), water(), tiling(), tasks,
                         clock().on_device(), planes, flags_of(planes), flood_maps_, clock().fastest());
  }

  /// Sets the flags afresh. The other copy of the state is about to be made equal, so no tile counts as
  /// changed.
  void survey_all(int tasks) {
    for (Buffer<unsigned>& flags : flags_) flags.zero();
    survey(state(), tasks);
  }

  void queue_fastest(const Buffer<float>& /*state*/, Buffer<unsigned>& /*fastest*/) override {
    survey_all(SURVEY_RATE);
  }

  /// Rain and sources must know where the walls are. A pen draws many dabs between two batches.
  void refresh_walls() {
    if (!surroundings_.adds_water() || !std::exchange(walls_are_stale_, false)) return;
    const std::vector<float> bed = bed_.download();
    std::vector<bool> walls;
    for (int y = 0; y < grid().rows; ++y) {
      for (int x = 0; x < grid().columns; ++x) walls.push_back(bed[cell_index(grid(), x, y)] >= WALL_HEIGHT);
    }
    surroundings_.set_walls(std::move(walls));
    forget_launches();
  }

  BatchLimits prepare_batch() override {
    refresh_walls();
    const std::int64_t steps = progress().steps;
    // With no water, a step still has an end.
    const double idle_rate = std::sqrt(settings_.gravity * 1e-3 * scales_.depth) / ground_.least_spacing();
    surroundings_.look_ahead(progress(),
                             [&] { return settings_.cfl / std::max(clock().fastest_rate(), idle_rate); });
    BatchLimits limits{meters_.steps_until_balance(steps, surroundings_.adds_water()),
                       std::max(idle_rate, surroundings_.least_rate())};
    if (surroundings_.depends_on_time())
      limits.steps = std::min(limits.steps, Rounds::steps - steps % Rounds::steps);
    return steps > 0 ? limits : BatchLimits{1, std::max(limits.least_rate, first_rate_)};
  }

  void collect_batch(int steps) override { meters_.collect(progress(), steps, surroundings_, state()); }

  void run_stage(Stage stage, const StageBuffers& buffers) override {
    const Surroundings::Input input{water(), stage, tiling(), buffers.from, &bed_, &flags_of(*buffers.from)};
    const bool is_first = buffers.from == buffers.first;
    if (is_first) surroundings_.queue_start_of_step(clock(), input);
    surroundings_.queue_ghosts(clock(), input, is_first);
    meters_.queue_discharges(clock(), input, surroundings_);
    is_tuned() ? march(input, *buffers.to) : run_portable(input, *buffers.to);
    if (stage.measures != 0)
      meters_.queue_readings(clock(), input.water, *buffers.to, bed_, surroundings_.adds_water());
  }

  void march(const Surroundings::Input& input, Buffer<float>& to) {
    const MarchJob job{.grid = grid(),
                       .water = input.water,
                       .stage = input.stage,
                       .tiling = input.tiling,
                       .has_sources = surroundings_.has_sources(),
                       .has_side_limits = !std::ranges::all_of(ground_.boundaries.kind, copies_cells),
                       .clock = clock().on_device().data(),
                       .rain = surroundings_.rain_rates().data(),
                       .from = input.state->data(),
                       .bed = bed_.data(),
                       .friction_map = surroundings_.friction_map().data(),
                       .rain_map = surroundings_.rain_map().data(),
                       .inflows = surroundings_.inflows().data(),
                       .from_flags = input.flags->data(),
                       .to = to.data(),
                       .to_flags = flags_of(to).data(),
                       .flood_maps = flood_maps_.data(),
                       .fastest = clock().fastest().data()};
#if WARPGLASS_HAS_CUDA
    if (device().backend() == Backend::cuda) return march_water_on_cuda(device(), job);
#endif
    march_water_on_cpu(job);
  }

  void run_portable(const Surroundings::Input& input, Buffer<float>& to) {
    const auto run = [&]<auto Kernel>(auto&&... more) {
      launch<Kernel>(device(), domain().cells, grid(), input.water, input.stage, clock().on_device(),
                     surroundings_.rain_rates(), *input.state, bed_, surroundings_.friction_map(),
                     surroundings_.rain_map(), surroundings_.inflows(), to, more...);
    };
    const int tasks = input.stage.measures != 0 ? SURVEY_RATE | SURVEY_FLOOD : 0;
    if (input.tiling.skips != 0) {
      run.operator()<water_stage_in_wet_tiles>(input.tiling, *input.flags, flags_of(to));
      return survey(to, tasks | SURVEY_CHANGED_TILES_ONLY);
    }
    run.operator()<water_stage>();
    if (tasks != 0) survey(to, tasks);
  }

  [[nodiscard]] unsigned rate_of(Conserved q) const override {
    return water_rate(grid(), water(), water_cell(water(), {q.amount, q.momentum_x, q.momentum_y}, 0));
  }

  [[nodiscard]] std::string negative_part_of(Conserved q) const override {
    return q.amount < 0 ? "depth" : "";
  }

  [[nodiscard]] Checkpoint save_own() const override {
    const Saved saved{surroundings_.save(), meters_.save(), flood_maps_.saved(),
                      first_bed_plane_ ? bed_.saved() : nullptr, first_bed_plane_};
    return {saved, saved.surroundings.bytes + saved.meters.bytes + flood_maps_.bytes() +
                       (saved.bed ? bed_.bytes() : 0)};
  }

  void restore_own(const Checkpoint& own) override {
    const auto& saved = std::any_cast<const Saved&>(own.state);
    if (saved.bed || first_bed_plane_) {
      bed_.copy_from(saved.bed ? *saved.bed : *first_bed_plane_);
      walls_are_stale_ = true;
    }
    first_bed_plane_ = saved.first_bed;
    refresh_walls();
    surroundings_.restore(saved.surroundings);
    meters_.restore(saved.meters);
    flood_maps_.copy_from(*saved.flood_maps);
    survey_all(0);
  }

  /// It is on the device only for as long as a snapshot holds it.
  Field first_bed() {
    Field bed = first_bed_field_;
    bed.values = first_bed_values_.lock();
    if (bed.values) return bed;
    bed = computed_field(device(), domain(), simulation_type().fields[WATER_BED], nullptr,
                         [&](Buffer<float>& values) { values.upload(ground_.first_bed); });
    first_bed_field_ = bed;
    first_bed_values_ = std::exchange(first_bed_field_.values, nullptr);
    return bed;
  }

  Field make_field(const FieldInfo& info, const Snapshot& so_far) override {
    const auto which = static_cast<int>(&info - simulation_type().fields.data());
    const auto fill = [&](Buffer<float>& values) {
      if (which >= WATER_MAX_DEPTH)
        return launch<flood_field>(device(), domain().cells, grid(), which, flood_maps_, bed_, values);
      launch<water_field>(device(), domain().cells, grid(), water(), which, static_cast<float>(ground_.datum),
                          state(), bed_, values);
    };
    Field field = which == WATER_BED && !first_bed_plane_
                      ? first_bed()
                      : computed_field(device(), domain(), info,
                                       which < WATER_BED ? so_far.field("depth") : nullptr, fill);
    field.steady_range = heights_;
    field.georeference = ground_.georeference();
    return field;
  }

  double total_amount(const Field& /*depth*/) override {
    return meters_.volume_of(state()) / ground_.cell_area();
  }

  [[nodiscard]] SkippedTiles skipped_tiles() {
    SkippedTiles result{{tiling_.columns, tiling_.rows}, {tiling_.across, tiling_.up}};
    const std::vector<unsigned> flags = flags_of(state()).download();
    const float rain = surroundings_.rain_rates().download(0, 1).front();
    for (int row = 0; row < tiling_.up; ++row) {
      for (int column = 0; column < tiling_.across; ++column)
        result.skipped.push_back(plan_tile(tiling(), {}, rain, flags.data(), column, row).is_computed == 0);
    }
    return result;
  }

  void complete(Snapshot& snapshot) override {
    Column depth{{"depth", "Depth", "m"}};
    for (const Conserved& q : middle_row()) depth.values.push_back(q.amount);
    Table profile = profile_table(domain(), water_profile_plot, "m");
    compare_with_exact(snapshot, profile, std::move(depth), exact_profile(), true);
    meters_.add_to(snapshot, std::move(profile));
    if (snapshot.field("arrival") != nullptr)
      snapshot.scalars.push_back({{"arrival_rise", "Arrival rise", "m"}, scales_.arrival_rise});
    surroundings_.draw(snapshot.shapes);
    snapshot.inputs = reports_;
    snapshot.tiles = skipped_tiles();
    snapshot.notes.insert(snapshot.notes.end(), notes_.begin(), notes_.end());
  }

  WaterSettings settings_;
  Ground ground_;
  Surroundings surroundings_;
  Meters meters_;
  Scales scales_;
  double first_rate_;
  Interval heights_;
  std::vector<std::string> notes_;
  std::vector<InputReport> reports_;

  Tiling tiling_;
  std::array<Buffer<unsigned>, 2> flags_;
  const float* state_of_first_flags_;
  Buffer<float> flood_maps_;
  Buffer<float> bed_;
  std::shared_ptr<const Buffer<float>> first_bed_plane_;  ///< Null until a tool changes the bed.
  bool walls_are_stale_ = false;
  Field first_bed_field_;
  std::weak_ptr<const Buffer<float>> first_bed_values_;
};

}  // namespace

std::unique_ptr<Simulation> make_water_solver(Device& device, const Setup& setup) {
  const WaterSettings settings = water_parameters().read(setup.parameters);
  return std::make_unique<WaterSolver>(device, settings, Basin(device, settings, setup.definitions));
}

}  // namespace warpglass::shallow_water
