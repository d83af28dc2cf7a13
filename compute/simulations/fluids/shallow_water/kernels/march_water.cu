// The tuned CUDA stage of shallow water.
//
// The portable kernel gives each cell a thread, which loads thirteen cells, predicts five and computes four
// fluxes. Its neighbours compute most of those again. Here a warp marches up a tile, with two columns to a
// lane. Neighbours in y stay in registers from the row before, and neighbours in x are in the same lane, or
// come from the next by a shuffle. So each cell is loaded and predicted once and costs two fluxes, with no
// shared memory and no barrier. A block is one warp, so a dry tile frees its slot on the SM at once.
#include "compute/numerics/finite_volume/warp.cuh"
#include "compute/simulations/fluids/shallow_water/kernels/march_water.h"

namespace warpglass::shallow_water {
namespace {

/// Which of friction, rain and their maps a kernel is compiled with. Most runs need none, and get a leaner
/// kernel.
enum class Extras : std::uint8_t { none, uniform_sources, all };

/// A lane's two columns.
template <class T>
struct Pair {
  T west, east;
};

/// A plane of floats, from some cell on. Its start is the same for the whole warp, so an address costs one
/// instruction.
template <class Float>
class Plane {
 public:
  __device__ explicit Plane(Float* start) : start_(start) {
    // The compiler would otherwise take the start apart, and add up its 64-bit parts again for each row.
    asm("" : "+l"(start_));
    __builtin_assume(__isGlobal(start_));
  }

  [[nodiscard]] __device__ Pair<float> load(unsigned i) const {
    const float2 both = *reinterpret_cast<const float2*>(start_ + i);
    return {both.x, both.y};
  }

  __device__ void store(unsigned i, float west, float east) const {
    *reinterpret_cast<float2*>(start_ + i) = {west, east};
  }

 private:
  Float* start_;
};

template <class Float>
struct StatePlanes {
  __device__ StatePlanes(Float* start, Index plane) : h(start), hu(start + plane), hv(start + 2 * plane) {}

  [[nodiscard]] __device__ Pair<WaterState> load(unsigned i) const {
    const Pair<float> depths = h.load(i);
    const Pair<float> along_x = hu.load(i);
    const Pair<float> along_y = hv.load(i);
    return {{depths.west, along_x.west, along_y.west}, {depths.east, along_x.east, along_y.east}};
  }

  /// On a grid of odd width the last lane also writes a ghost cell, which the next stage fills afresh.
  __device__ void store(unsigned i, Pair<WaterState> states) const {
    h.store(i, states.west.h, states.east.h);
    hu.store(i, states.west.hu, states.east.hu);
    hv.store(i, states.west.hv, states.east.hv);
  }

  Plane<Float> h, hu, hv;
};

struct RecordPlanes {
  __device__ RecordPlanes(float* start, Index plane)
      : max_depth(start), max_speed_squared(start + plane), arrival(start + 2 * plane) {}

  Plane<float> max_depth, max_speed_squared, arrival;
};

__device__ WaterPrimitive shuffle_cell(WaterPrimitive own, int offset) {
  return {shuffle_by(own.h, offset), shuffle_by(own.u, offset), shuffle_by(own.v, offset),
          shuffle_by(own.bed, offset)};
}

__device__ WaterFace face_from_next_lane(WaterFace own) {
  return {shuffle_by(own.h, 1), shuffle_by(own.u_n, 1), shuffle_by(own.u_t, 1), shuffle_by(own.w, 1),
          shuffle_by(own.max_outflow, 1)};
}

__device__ WaterFlux flux_from_previous_lane(WaterFlux own) {
  return {shuffle_by(own.mass, -1), 0, shuffle_by(own.normal_right, -1), shuffle_by(own.tangential, -1)};
}

/// What a column carries from one row to the next.
struct Column {
  WaterPrimitive below, here;
  /// The north face of the cell below, whose update waits for the flux through it.
  WaterFace north;
  WaterFlux south;
  WaterState partial;
  unsigned rate;
};

/// One warp's work. Offsets count floats from the first cell that it reads, outside the tile's corner.
/// Predicts and Averages are those of Stage. AtSide adds the limits on flux at the grid's edge.
template <bool Predicts, bool Averages, Extras With, bool AtSide>
class TileMarch {
 public:
  __device__ TileMarch(const MarchJob& job, int first_x, int first_y)
      : job_(job),
        water_(With == Extras::all ? job.water
                                   : WaterConstants{job.water.g, job.water.dry_depth, job.water.friction, 0,
                                                    0, job.water.max_drain_fraction, 0}),
        now_(water_step(job.clock, job.stage)),
        time_(job.clock->time.high),
        rain_(With == Extras::none ? 0 : *job.rain),
        x_(first_x + 2 * (static_cast<int>(threadIdx.x) - 1)),
        first_y_(first_y),
        rows_(min(job.tiling.rows, job.grid.rows - first_y)),
        first_(cell_index(job.grid, first_x - STENCIL_RADIUS, first_y - STENCIL_RADIUS)),
        from_(job.from + first_, job.grid.plane_size),
        bed_(job.bed + first_),
        to_(job.to + first_, job.grid.plane_size),
        records_(job.flood_maps + flood_index(job.grid, first_x - STENCIL_RADIUS, first_y),
                 flood_plane(job.grid)),
        // Lanes past the edge of the grid still take part in the shuffles, so they start on valid columns.
        offset_(min(x_, flood_pitch(job.grid)) - first_x + STENCIL_RADIUS),
        owns_columns_(threadIdx.x > 0 && threadIdx.x + 1 < warp_size && x_ < job.grid.columns) {}

  /// Copies the tile unchanged, for a step that was queued but not taken.
  __device__ void copy() const {
    for (int row = 0; row < rows_ && owns_columns_; ++row) to_.store(at(row), from_.load(at(row)));
  }

  /// Runs the stage on the tile, and returns the flags of its wet cells.
  __device__ unsigned march() {
    Pair<Column> columns{};
    const Pair<WaterPrimitive> far_below = cells_of(load(-2));
    const Pair<WaterPrimitive> below = cells_of(load(-1));
    columns.west.below = far_below.west;
    columns.east.below = far_below.east;
    columns.west.here = below.west;
    columns.east.here = below.east;
    Loaded next = load(0);
    unsigned flags = 0;
    bool is_wet = false;
    // The rows just outside the tile are only predicted, for their faces.
#pragma unroll(AtSide ? 1 : 2)
    for (int row = -1; row <= rows_; ++row) {
      const Pair<WaterPrimitive> above = cells_of(next);
      // Loads run a whole row ahead of their use, so that arithmetic hides the wait for memory. The branch
      // keeps them here: without it, the compiler saves registers by putting them off.
      Records records{};
      if (x_ <= flood_pitch(job_.grid)) {
        next = load(min(row + 2, rows_ + 1));
        if (updates_records() && owns_columns_) records = load_records(max(row - 1, 0));
      }
      is_wet = advance_row(row, above, records, columns);
      if (row == 1 && is_wet) flags = TILE_WET_SOUTH;
    }
    if (is_wet) flags |= TILE_WET_NORTH;
    // Only a wet cell has a rate.
    if (columns.west.rate != 0) flags |= threadIdx.x == 1 ? TILE_WET | TILE_WET_WEST : TILE_WET;
    if (columns.east.rate != 0) flags |= threadIdx.x + 2 == warp_size ? TILE_WET | TILE_WET_EAST : TILE_WET;
    if (job_.stage.finds_max_rate != 0)
      warp_atomic_max(job_.max_rate, max(columns.west.rate, columns.east.rate));
    for (int distance = warp_size / 2; distance > 0; distance /= 2)
      flags |= __shfl_xor_sync(full_warp_mask, flags, distance);
    return flags;
  }

 private:
  static constexpr int has_sources = With != Extras::none ? 1 : 0;

  struct Loaded {
    Pair<WaterState> states;
    Pair<float> beds;
  };

  struct Records {
    Pair<float> max_depth, max_speed_squared;
  };

  [[nodiscard]] __device__ bool updates_records() const { return Predicts || job_.stage.finds_max_rate != 0; }

  [[nodiscard]] __device__ unsigned record_at(int row) const {
    return offset_ + static_cast<unsigned>(row) * flood_pitch(job_.grid);
  }

  [[nodiscard]] __device__ Records load_records(int row) const {
    return {records_.max_depth.load(record_at(row)), records_.max_speed_squared.load(record_at(row))};
  }

  [[nodiscard]] __device__ unsigned at(int row) const {
    return offset_ + static_cast<unsigned>(row + STENCIL_RADIUS) * job_.grid.pitch;
  }

  [[nodiscard]] __device__ Loaded load(int row) const { return {from_.load(at(row)), bed_.load(at(row))}; }

  [[nodiscard]] __device__ Pair<WaterPrimitive> cells_of(Loaded row) const {
    return {water_primitive(water_, row.states.west, row.beds.west),
            water_primitive(water_, row.states.east, row.beds.east)};
  }

  [[nodiscard]] __device__ WaterSources sources_of(int row, int column, WaterPrimitive cell) const {
    if (With != Extras::all) return {water_.friction, cell.bed < WALL_HEIGHT ? rain_ : 0};
    return sources_at(water_, rain_, job_.friction_map, job_.rain_map, first_ + at(row) + column, cell.bed);
  }

  [[nodiscard]] __device__ Predicted predicted(int row, int index, WaterPrimitive cell, WaterSlopes x,
                                               WaterSlopes y) const {
    const WaterSources sources = sources_of(row, index, cell);
    return predict(water_, now_, Predicts, has_sources, manning_drag(water_, sources.friction, cell.h),
                   sources.rain, cell, x, y);
  }

  /// Predicts a row, computes its fluxes, and with those finishes the row below. Returns whether that row is
  /// wet.
  __device__ bool advance_row(int row, Pair<WaterPrimitive> above, Records records,
                              Pair<Column>& columns) const {
    auto& [west, east] = columns;
    const bool finishes = owns_columns_ && row > 0;
    const Pair<WaterState> q_start = Averages && finishes ? to_.load(at(row - 1)) : Pair<WaterState>{};

    const float theta = job_.stage.theta;
    if (Predicts) __builtin_assume(theta != 0);
    const Pair<WaterSlopes> x{water_slopes(shuffle_cell(east.here, -1), west.here, east.here, theta),
                              water_slopes(west.here, east.here, shuffle_cell(west.here, 1), theta)};
    const Pair<WaterSlopes> y{water_slopes(west.below, west.here, above.west, theta),
                              water_slopes(east.below, east.here, above.east, theta)};
    Pair<Predicted> cells{predicted(row, 0, west.here, x.west, y.west),
                          predicted(row, 1, east.here, x.east, y.east)};
    if (AtSide && x_ <= job_.grid.columns) {
      cells = {apply_boundary_limits(job_.grid, job_.inflows, x_, first_y_ + row, cells.west),
               apply_boundary_limits(job_.grid, job_.inflows, x_ + 1, first_y_ + row, cells.east)};
    }

    const float min_speed = now_.step.min_speed_x;
    const WaterFlux middle =
        water_flux(water_, east_face(cells.west, x.west), west_face(cells.east, x.east), min_speed);
    const WaterFlux outer = water_flux(water_, east_face(cells.east, x.east),
                                       face_from_next_lane(west_face(cells.west, x.west)), min_speed);
    const Pair<WaterState> finished{
        finish_cell_below(row, 0, west, cells.west, y.west,
                          add_x_fluxes(now_, cells.west, flux_from_previous_lane(outer), middle),
                          q_start.west),
        finish_cell_below(row, 1, east, cells.east, y.east, add_x_fluxes(now_, cells.east, middle, outer),
                          q_start.east)};
    west.below = west.here;
    east.below = east.here;
    west.here = above.west;
    east.here = above.east;
    if (!finishes) return false;

    to_.store(at(row - 1), finished);
    const Pair<WaterPrimitive> now =
        cells_of({{finished.west, x_ + 1 < job_.grid.columns ? finished.east : WaterState{}}, {}});
    const Pair<unsigned> rates{water_rate(job_.grid, water_, now.west),
                               water_rate(job_.grid, water_, now.east)};
    west.rate = max(west.rate, rates.west);
    east.rate = max(east.rate, rates.east);
    if (updates_records()) update_records(record_at(row - 1), records, now);
    return (rates.west | rates.east) != 0;
  }

  /// Computes the flux through a cell's south face, and returns the finished cell below it.
  __device__ WaterState finish_cell_below(int row, int index, Column& column, Predicted cell, WaterSlopes y,
                                          WaterState partial, WaterState q_start) const {
    const WaterFlux flux = water_flux(water_, column.north, south_face(cell, y), now_.step.min_speed_y);
    const float h = column.below.h;
    const WaterSources sources = sources_of(row - 1, index, column.below);
    WaterState below = add_y_fluxes(now_, column.partial, column.south, flux);
    if (has_sources)
      below = apply_friction(water_, now_, sources.friction, h, add_rain(now_, sources.rain, below));
    column.north = north_face(cell, y);
    column.south = flux;
    column.partial = partial;
    return finish_stage(water_, now_, Averages, h, below, q_start);
  }

  /// A record seldom changes, so it is written only if it does.
  __device__ void update_records(unsigned i, Records records, Pair<WaterPrimitive> cells) const {
    const auto [max_depth, max_speed_squared] = records;
    const Pair<float> speeds{speed_squared(cells.west), speed_squared(cells.east)};
    if (speeds.west > max_speed_squared.west || speeds.east > max_speed_squared.east)
      records_.max_speed_squared.store(i, fmaxf(speeds.west, max_speed_squared.west),
                                       fmaxf(speeds.east, max_speed_squared.east));
    const bool is_deeper = cells.west.h > fabsf(max_depth.west) || cells.east.h > fabsf(max_depth.east);
    if (!is_deeper) return;
    const bool awaits = awaits_water(max_depth.west) || awaits_water(max_depth.east);
    const Pair<float> arrival = awaits ? records_.arrival.load(i) : Pair<float>{};
    const FloodRecord west = updated_record({max_depth.west, 0, arrival.west}, cells.west, time_);
    const FloodRecord east = updated_record({max_depth.east, 0, arrival.east}, cells.east, time_);
    records_.max_depth.store(i, west.max_depth, east.max_depth);
    if (west.arrival != arrival.west || east.arrival != arrival.east)
      records_.arrival.store(i, west.arrival, east.arrival);
  }

  const MarchJob& job_;
  WaterConstants water_;
  WaterStep now_;
  float time_;
  float rain_;
  int x_;  ///< The x of this lane's west column.
  int first_y_;
  int rows_;
  Index first_;
  StatePlanes<const float> from_;
  Plane<const float> bed_;
  StatePlanes<float> to_;
  RecordPlanes records_;
  unsigned offset_;
  bool owns_columns_;
};

template <bool Predicts, bool Averages, Extras With>
__global__ void __launch_bounds__(warp_size, 16)
    march_water(const __grid_constant__ MarchJob job, BlockStamp* stamps) {
  const Stamper stamper(stamps);
  const auto tile = static_cast<int>(blockIdx.x);
  const int column = tile % job.tiling.across;
  const int row = tile / job.tiling.across;
  if (job.clock->step.failed != 0) return;
  const TilePlan plan = plan_tile(job.tiling, job.stage, *job.rain, job.from_flags, column, row);
  unsigned flags = plan.flags;
  if (plan.is_computed != 0) {
    using InnerTile = TileMarch<Predicts, Averages, With, false>;
    using TileAtSide = TileMarch<Predicts, Averages, With, true>;
    const int x = column * warp_tile_columns;
    const int y = row * job.tiling.rows;
    const bool is_at_side =
        column == 0 || row == 0 || column + 1 == job.tiling.across || row + 1 == job.tiling.up;
    if (job.clock->step.dt == 0) {
      InnerTile(job, x, y).copy();
      flags = job.from_flags[tile];
    } else {
      flags |= is_at_side && job.has_boundary_limits ? TileAtSide(job, x, y).march()
                                                     : InnerTile(job, x, y).march();
    }
  }
  if (threadIdx.x == 0) job.to_flags[tile] = flags;
}

template <Extras With>
auto* kernel_for(Stage stage) {
  if (stage.predicts != 0) return march_water<true, false, With>;
  return stage.averages != 0 ? march_water<false, true, With> : march_water<false, false, With>;
}

}  // namespace

void march_water_on_cuda(Device& device, const MarchJob& job) {
  auto* kernel =
      job.has_sources ? kernel_for<Extras::uniform_sources>(job.stage) : kernel_for<Extras::none>(job.stage);
  if (job.water.has_friction_map != 0 || job.water.has_rain_map != 0 || job.water.min_bed_step > 0)
    kernel = kernel_for<Extras::all>(job.stage);
  const BlockLayout layout = warp_tile_layout({job.grid.columns, job.grid.rows}, job.tiling.rows);
  launch_on_cuda(
      device, kernel,
      {"march_water", layout, "compute/simulations/fluids/shallow_water/kernels/march_water.cu"},
      [&](BlockStamp* stamps) { kernel<<<layout.blocks, warp_size, 0, cuda_stream(device)>>>(job, stamps); });
}

}  // namespace warpglass::shallow_water
