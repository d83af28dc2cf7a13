// The tuned CUDA stage of shallow water.
//
// The portable kernel gives each cell a thread, which loads thirteen cells, predicts five and computes four
// fluxes. Its neighbours compute most of those again. Here a warp marches up a tile, with two columns to a
// lane. Neighbours in y stay in registers from the row before, and neighbours in x are in the same lane, or
// come from the next by a shuffle. So each cell is loaded and predicted once and costs two fluxes, with no
// shared memory and no barrier. A block is one warp, so a dry tile gives its place up at once.
#include "compute/numerics/finite_volume/lanes.cuh"
#include "compute/simulations/fluids/shallow_water/tuned.h"

namespace warpglass::shallow_water {
namespace {

/// What most runs leave out is left out of their kernel.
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
struct FlowPlanes {
  __device__ FlowPlanes(Float* start, Index plane) : h(start), hu(start + plane), hv(start + 2 * plane) {}

  [[nodiscard]] __device__ Pair<Flow> load(unsigned i) const {
    const Pair<float> depths = h.load(i);
    const Pair<float> along_x = hu.load(i);
    const Pair<float> along_y = hv.load(i);
    return {{depths.west, along_x.west, along_y.west}, {depths.east, along_x.east, along_y.east}};
  }

  /// On a grid of odd width the last lane writes a ghost too, which the next stage fills afresh.
  __device__ void store(unsigned i, Pair<Flow> flows) const {
    h.store(i, flows.west.h, flows.east.h);
    hu.store(i, flows.west.hu, flows.east.hu);
    hv.store(i, flows.west.hv, flows.east.hv);
  }

  Plane<Float> h, hu, hv;
};

struct RecordPlanes {
  __device__ RecordPlanes(float* start, Index plane)
      : deepest(start), fastest(start + plane), arrival(start + 2 * plane) {}

  Plane<float> deepest, fastest, arrival;
};

__device__ WaterCell cell_from_lane(WaterCell own, int offset) {
  return {from_lane_at(own.h, offset), from_lane_at(own.u, offset), from_lane_at(own.v, offset),
          from_lane_at(own.bed, offset)};
}

__device__ WaterFace face_from_next_lane(WaterFace own) {
  return {from_lane_at(own.h, 1), from_lane_at(own.normal, 1), from_lane_at(own.tangential, 1),
          from_lane_at(own.w, 1), from_lane_at(own.most, 1)};
}

__device__ WaterFlux flux_from_previous_lane(WaterFlux own) {
  return {from_lane_at(own.mass, -1), 0, from_lane_at(own.normal_right, -1),
          from_lane_at(own.tangential, -1)};
}

/// What a column carries from one row to the next.
struct Column {
  WaterCell below, here;
  WaterFace north;  ///< Of the cell below, whose update waits for the flux through that face.
  WaterFlux south;
  Flow partial;
  unsigned rate;
};

/// One warp's work. Offsets count floats from the first cell that it reads, outside the tile's corner.
template <bool Predicts, bool Averages, Extras With, bool AtSide>
class TileMarch {
 public:
  __device__ TileMarch(const MarchJob& job, int first_x, int first_y)
      : job_(job),
        water_(With == Extras::all ? job.water
                                   : Water{job.water.gravity, job.water.dry_depth, job.water.friction, 0, 0,
                                           job.water.drainable, 0}),
        now_(water_step(job.clock, job.stage)),
        time_(job.clock->time.high),
        rain_(With == Extras::none ? 0 : *job.rain),
        x_(first_x + 2 * (static_cast<int>(threadIdx.x) - 1)),
        first_y_(first_y),
        rows_(min(job.tiling.rows, job.grid.rows - first_y)),
        first_(cell_index(job.grid, first_x - REACH, first_y - REACH)),
        from_(job.from + first_, job.grid.plane),
        bed_(job.bed + first_),
        to_(job.to + first_, job.grid.plane),
        records_(job.flood_maps + flood_index(job.grid, first_x - REACH, first_y), flood_plane(job.grid)),
        // Lanes past the edge of the grid still take part in the shuffles, so they start on valid columns.
        offset_(min(x_, flood_pitch(job.grid)) - first_x + REACH),
        owns_(threadIdx.x > 0 && threadIdx.x + 1 < warp_size && x_ < job.grid.columns) {}

  /// For a step that was queued but not taken.
  __device__ void copy() const {
    for (int row = 0; row < rows_ && owns_; ++row) to_.store(at(row), from_.load(at(row)));
  }

  /// Gives the flags of the tile's wet cells.
  __device__ unsigned march() {
    Pair<Column> columns{};
    const Pair<WaterCell> far_below = cells_of(load(-2));
    const Pair<WaterCell> below = cells_of(load(-1));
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
      const Pair<WaterCell> above = cells_of(next);
      // Loads run a whole row ahead of their use, so that arithmetic hides the wait for memory. The branch
      // keeps them here: without it, the compiler saves registers by putting them off.
      Records records{};
      if (x_ <= flood_pitch(job_.grid)) {
        next = load(min(row + 2, rows_ + 1));
        if (keeps_records() && owns_) records = load_records(max(row - 1, 0));
      }
      is_wet = step(row, above, records, columns);
      if (row == 1 && is_wet) flags = TILE_WET_SOUTH;
    }
    if (is_wet) flags |= TILE_WET_NORTH;
    // Only a wet cell has a rate.
    if (columns.west.rate != 0) flags |= threadIdx.x == 1 ? TILE_WET | TILE_WET_WEST : TILE_WET;
    if (columns.east.rate != 0) flags |= threadIdx.x + 2 == warp_size ? TILE_WET | TILE_WET_EAST : TILE_WET;
    if (job_.stage.measures != 0)
      keep_largest_of_warp(job_.fastest, max(columns.west.rate, columns.east.rate));
    for (int distance = warp_size / 2; distance > 0; distance /= 2)
      flags |= __shfl_xor_sync(all_lanes, flags, distance);
    return flags;
  }

 private:
  static constexpr int has_sources = With != Extras::none ? 1 : 0;

  struct Loaded {
    Pair<Flow> flows;
    Pair<float> beds;
  };

  struct Records {
    Pair<float> deepest, fastest;
  };

  [[nodiscard]] __device__ bool keeps_records() const { return Predicts || job_.stage.measures != 0; }

  [[nodiscard]] __device__ unsigned record_at(int row) const {
    return offset_ + static_cast<unsigned>(row) * flood_pitch(job_.grid);
  }

  [[nodiscard]] __device__ Records load_records(int row) const {
    return {records_.deepest.load(record_at(row)), records_.fastest.load(record_at(row))};
  }

  [[nodiscard]] __device__ unsigned at(int row) const {
    return offset_ + static_cast<unsigned>(row + REACH) * job_.grid.pitch;
  }

  [[nodiscard]] __device__ Loaded load(int row) const { return {from_.load(at(row)), bed_.load(at(row))}; }

  [[nodiscard]] __device__ Pair<WaterCell> cells_of(Loaded row) const {
    return {water_cell(water_, row.flows.west, row.beds.west),
            water_cell(water_, row.flows.east, row.beds.east)};
  }

  [[nodiscard]] __device__ WaterSources sources_of(int row, int column, WaterCell cell) const {
    if (With != Extras::all) return {water_.friction, cell.bed < WALL_HEIGHT ? rain_ : 0};
    return sources_at(water_, rain_, job_.friction_map, job_.rain_map, first_ + at(row) + column, cell.bed);
  }

  [[nodiscard]] __device__ Predicted predicted(int row, int index, WaterCell cell, WaterSlopes x,
                                               WaterSlopes y) const {
    const WaterSources sources = sources_of(row, index, cell);
    return predict(water_, now_, Predicts, has_sources, manning_drag(water_, sources.friction, cell.h),
                   sources.rain, cell, x, y);
  }

  /// Predicts a row, takes its fluxes, and with those finishes the row below. Says whether that one is wet.
  __device__ bool step(int row, Pair<WaterCell> above, Records records, Pair<Column>& columns) const {
    auto& [west, east] = columns;
    const bool finishes = owns_ && row > 0;
    const Pair<Flow> earlier = Averages && finishes ? to_.load(at(row - 1)) : Pair<Flow>{};

    const float theta = job_.stage.theta;
    if (Predicts) __builtin_assume(theta != 0);
    const Pair<WaterSlopes> x{water_slopes(cell_from_lane(east.here, -1), west.here, east.here, theta),
                              water_slopes(west.here, east.here, cell_from_lane(west.here, 1), theta)};
    const Pair<WaterSlopes> y{water_slopes(west.below, west.here, above.west, theta),
                              water_slopes(east.below, east.here, above.east, theta)};
    Pair<Predicted> cells{predicted(row, 0, west.here, x.west, y.west),
                          predicted(row, 1, east.here, x.east, y.east)};
    if (AtSide && x_ <= job_.grid.columns) {
      cells = {with_side_limits(job_.grid, job_.inflows, x_, first_y_ + row, cells.west),
               with_side_limits(job_.grid, job_.inflows, x_ + 1, first_y_ + row, cells.east)};
    }

    const float least_speed = now_.step.least_speed_x;
    const WaterFlux middle =
        water_flux(water_, east_face(cells.west, x.west), west_face(cells.east, x.east), least_speed);
    const WaterFlux outer = water_flux(water_, east_face(cells.east, x.east),
                                       face_from_next_lane(west_face(cells.west, x.west)), least_speed);
    const Pair<Flow> finished{
        climb(row, 0, west, cells.west, y.west,
              after_x_fluxes(now_, cells.west, flux_from_previous_lane(outer), middle), earlier.west),
        climb(row, 1, east, cells.east, y.east, after_x_fluxes(now_, cells.east, middle, outer),
              earlier.east)};
    west.below = west.here;
    east.below = east.here;
    west.here = above.west;
    east.here = above.east;
    if (!finishes) return false;

    to_.store(at(row - 1), finished);
    const Pair<WaterCell> now =
        cells_of({{finished.west, x_ + 1 < job_.grid.columns ? finished.east : Flow{}}, {}});
    const Pair<unsigned> rates{water_rate(job_.grid, water_, now.west),
                               water_rate(job_.grid, water_, now.east)};
    west.rate = max(west.rate, rates.west);
    east.rate = max(east.rate, rates.east);
    if (keeps_records()) keep_records(record_at(row - 1), records, now);
    return (rates.west | rates.east) != 0;
  }

  /// Takes the flux through a cell's south face, and gives the finished cell below it.
  __device__ Flow climb(int row, int index, Column& column, Predicted cell, WaterSlopes y, Flow partial,
                        Flow earlier) const {
    const WaterFlux flux = water_flux(water_, column.north, south_face(cell, y), now_.step.least_speed_y);
    const float h = column.below.h;
    const WaterSources sources = sources_of(row - 1, index, column.below);
    Flow below = after_y_fluxes(now_, column.partial, column.south, flux);
    if (has_sources) below = slowed(water_, now_, sources.friction, h, rained_on(now_, sources.rain, below));
    column.north = north_face(cell, y);
    column.south = flux;
    column.partial = partial;
    return finish_stage(water_, now_, Averages, h, below, earlier);
  }

  /// A record seldom changes, so it is written only if it does.
  __device__ void keep_records(unsigned i, Records records, Pair<WaterCell> cells) const {
    const auto [deepest, fastest] = records;
    const Pair<float> speeds{speed_squared(cells.west), speed_squared(cells.east)};
    if (speeds.west > fastest.west || speeds.east > fastest.east)
      records_.fastest.store(i, fmaxf(speeds.west, fastest.west), fmaxf(speeds.east, fastest.east));
    const bool is_deeper = cells.west.h > fabsf(deepest.west) || cells.east.h > fabsf(deepest.east);
    if (!is_deeper) return;
    const bool awaits = awaits_water(deepest.west) || awaits_water(deepest.east);
    const Pair<float> arrival = awaits ? records_.arrival.load(i) : Pair<float>{};
    const FloodRecord west = with_cell({deepest.west, 0, arrival.west}, cells.west, time_);
    const FloodRecord east = with_cell({deepest.east, 0, arrival.east}, cells.east, time_);
    records_.deepest.store(i, west.deepest, east.deepest);
    if (west.arrival != arrival.west || east.arrival != arrival.east)
      records_.arrival.store(i, west.arrival, east.arrival);
  }

  const MarchJob& job_;
  Water water_;
  WaterStep now_;
  float time_;
  float rain_;
  int x_;  ///< Of this lane's west column.
  int first_y_;
  int rows_;
  Index first_;
  FlowPlanes<const float> from_;
  Plane<const float> bed_;
  FlowPlanes<float> to_;
  RecordPlanes records_;
  unsigned offset_;
  bool owns_;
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
      flags |=
          is_at_side && job.has_side_limits ? TileAtSide(job, x, y).march() : InnerTile(job, x, y).march();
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
  if (job.water.has_friction_map != 0 || job.water.has_rain_map != 0 || job.water.least_step > 0)
    kernel = kernel_for<Extras::all>(job.stage);
  const BlockLayout layout = warp_tile_layout({job.grid.columns, job.grid.rows}, job.tiling.rows);
  launch_on_cuda(
      device, kernel, {"march_water", layout, "compute/simulations/fluids/shallow_water/march_water.cu"},
      [&](BlockStamp* stamps) { kernel<<<layout.blocks, warp_size, 0, cuda_stream(device)>>>(job, stamps); });
}

}  // namespace warpglass::shallow_water
