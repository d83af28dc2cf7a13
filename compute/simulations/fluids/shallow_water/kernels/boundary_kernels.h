// The water's boundary conditions: two layers of ghost cells, and a limit on what each boundary face lets in.
// Heights are measured from the solver's datum.
#pragma once

#include "compute/simulations/fluids/shallow_water/kernels/forcing_kernels.h"
#include "compute/simulations/fluids/shallow_water/kernels/stage_kernels.h"

/// What the host has decided about one boundary face.
typedef struct {
  /// On an open side, how far a river's bed falls with each cell outwards. It is negative where a river comes
  /// in, and zero at a sea or an overfall.
  float drop;
  int channel;  ///< The channel of its inflow, level or wave. It is negative if there is none.
} SideFace;

/// A cell in the frame of a side. hu_n is the discharge into the grid, and hu_t is that along the side.
typedef struct {
  float h, hu_n, hu_t, bed;
} SideCell;

/// The far field, which is the water beyond the sides, is a state of one row with a cell for each face. Its
/// hu runs along the side, and its hv into the grid.
__device__ inline Grid far_field_grid(Grid grid) {
  grid.plane_size = (Index)SIDES * side_length(grid);
  grid.origin = 0;
  grid.pitch = 0;
  return grid;
}

__device__ inline int is_vertical(int side) { return side < SIDE_BOTTOM; }
__device__ inline float inward_sign(int side) {
  return side == SIDE_LEFT || side == SIDE_BOTTOM ? 1.0F : -1.0F;
}
__device__ inline int cells_along(Grid grid, int side) {
  return is_vertical(side) ? grid.rows : grid.columns;
}
__device__ inline int cells_across(Grid grid, int side) {
  return is_vertical(side) ? grid.columns : grid.rows;
}

/// The cell that lies `depth` cells in from a side. Ghosts have the depths −1 and −2.
__device__ inline ThreadIndex cell_from_side(Grid grid, int side, int along, int depth) {
  const int across = inward_sign(side) > 0.0F ? depth : cells_across(grid, side) - 1 - depth;
  const ThreadIndex cell = {is_vertical(side) ? across : along, is_vertical(side) ? along : across};
  return cell;
}

__device__ inline Index index_from_side(Grid grid, int side, int along, int depth) {
  const ThreadIndex cell = cell_from_side(grid, side, along, depth);
  return cell_index(grid, cell.x, cell.y);
}

__device__ inline SideCell load_from_side(Grid grid, GLOBAL_MEM const float* state,
                                          GLOBAL_MEM const float* bed, int side, int along, int depth) {
  const Index i = index_from_side(grid, side, along, depth);
  const WaterState q = load_water(grid, state, i);
  const SideCell cell = {q.h, inward_sign(side) * (is_vertical(side) ? q.hu : q.hv),
                         is_vertical(side) ? q.hv : q.hu, bed[i]};
  return cell;
}

__device__ inline void store_from_side(Grid grid, GLOBAL_MEM float* state, GLOBAL_MEM float* bed, int side,
                                       int along, int depth, SideCell cell) {
  const Index i = index_from_side(grid, side, along, depth);
  const float normal = inward_sign(side) * cell.hu_n;
  const WaterState q = {cell.h, is_vertical(side) ? normal : cell.hu_t,
                        is_vertical(side) ? cell.hu_t : normal};
  store_water(grid, state, i, q);
  bed[i] = cell.bed;
}

/// Everything that ghost cells are computed from.
typedef struct {
  const StageInput* in;
  GLOBAL_MEM const Clock* clock;
  GLOBAL_MEM const ForcingTimes* times;
  GLOBAL_MEM const float* table;
  GLOBAL_MEM const SideFace* faces;
  GLOBAL_MEM const float* far_field;
  GLOBAL_MEM const float* far_field_bed;
} SideInput;

/// The two ghosts beyond a face, and what the face lets in.
typedef struct {
  SideCell near, far;
  float inflow;
} GhostPair;

/// Both ghosts are copies of `cell`, on a bed that rises by `rise` with each cell outwards.
__device__ inline GhostPair ghosts_on_slope(SideCell cell, float rise, float inflow) {
  GhostPair ghosts = {cell, cell, inflow};
  ghosts.near.bed += rise;
  ghosts.far.bed += 2.0F * rise;
  return ghosts;
}

/// A wall mirrors the cells inside it, and a periodic side takes those of its opposite.
__device__ inline GhostPair copied_ghosts(const StageInput* in, int kind, int side, int along) {
  const int count = cells_across(in->grid, side);
  GhostPair ghosts = {
      load_from_side(in->grid, in->from, in->bed, side, along, source_of_ghost(kind, 0, count)),
      load_from_side(in->grid, in->from, in->bed, side, along, source_of_ghost(kind, 1, count)), ANY_INFLOW};
  if (kind == BOUNDARY_WALL) {
    ghosts.near.hu_n = -ghosts.near.hu_n;
    ghosts.far.hu_n = -ghosts.far.hu_n;
    ghosts.inflow = 0.0F;
  }
  return ghosts;
}

/// The face's flux is the inflow itself, so the ghosts decide only its momentum.
__device__ inline GhostPair inflow_ghosts(const StageInput* in, int side, int along, SideCell edge,
                                          float inflow) {
  if (!(inflow > 0.0F) || edge.bed >= WALL_HEIGHT) return copied_ghosts(in, BOUNDARY_WALL, side, along);
  // Onto dry or steep ground it enters at the critical depth, where it is as fast as its own waves.
  const float critical_depth = 1.0F / inverse_cube_root(max_of(inflow * inflow / in->water.g, 1e-30F));
  const SideCell river = {max_of(edge.h, critical_depth), inflow, 0.0F, edge.bed};
  // Upstream its surface rises as friction demands, so that a uniform river stays uniform up to the side.
  const Index i = index_from_side(in->grid, side, along, 0);
  const float friction = sources_at(in->water, 0.0F, in->friction_map, in->rain_map, i, edge.bed).friction;
  const float u = inflow / river.h;
  const float friction_slope = friction / in->water.g * u * u / river.h * inverse_cube_root(river.h);
  const float bed_rise =
      edge.bed -
      in->bed[index_from_side(in->grid, side, along, clamp_index(1, cells_across(in->grid, side)))];
  const float rise = friction_slope / (is_vertical(side) ? in->grid.inverse_dx : in->grid.inverse_dy);
  return ghosts_on_slope(river, max_of(min_of(rise, bed_rise), 0.0F), inflow);
}

/// A subcritical boundary takes one condition from outside and one from inside. Both kinds set the depth. A
/// wave side keeps the velocity inside. A level side keeps the discharge, and does nothing where the outflow
/// is supercritical, since no wave can then travel upstream.
__device__ inline GhostPair level_ghosts(WaterConstants water, int kind, SideCell edge, float level) {
  if (kind == BOUNDARY_WAVE || -edge.hu_n <= edge.h * sqrtf(water.g * edge.h)) {
    const float depth = max_of(level - edge.bed, 0.0F);
    const float ratio = depth > water.dry_depth ? depth / max_of(edge.h, water.dry_depth) : 0.0F;
    const float scale = kind == BOUNDARY_WAVE ? ratio : min_of(ratio, 1.0F);
    edge.h = depth;
    edge.hu_n *= scale;
    edge.hu_t *= scale;
  }
  return ghosts_on_slope(edge, 0.0F, ANY_INFLOW);
}

/// A ghost that copied its neighbour would hold no level, and a sea would drain away. So a sea goes on by
/// itself in the far field, and the flux chooses what enters. A river carries on at its slope, which gives it
/// its normal depth. On flat or rising land the far field is dry, and water falls freely off the edge.
__device__ inline GhostPair open_ghosts(SideInput sides, int face, SideCell edge) {
  const WaterState q = load_water(far_field_grid(sides.in->grid), sides.far_field, face);
  const float drop = sides.faces[face].drop;
  const SideCell far_field = {q.h, q.hv, q.hu, sides.far_field_bed[face]};
  if (q.h > sides.in->water.dry_depth) return ghosts_on_slope(far_field, max_of(-drop, 0.0F), ANY_INFLOW);
  const SideCell river = {edge.h, min_of(edge.hu_n, 0.0F), edge.hu_t, edge.bed};
  const SideCell land = {0.0F, 0.0F, 0.0F, edge.bed};
  return drop > 0.0F ? ghosts_on_slope(river, -drop, NO_INFLOW) : ghosts_on_slope(land, 0.0F, NO_INFLOW);
}

__device__ inline GhostPair ghosts_at(SideInput sides, int kind, int side, int along) {
  if (kind == BOUNDARY_WALL || kind == BOUNDARY_PERIODIC) return copied_ghosts(sides.in, kind, side, along);
  const SideCell edge = load_from_side(sides.in->grid, sides.in->from, sides.in->bed, side, along, 0);
  const int face = face_index(sides.in->grid, side, along);
  const int channel = sides.faces[face].channel;
  if (kind == BOUNDARY_INFLOW) {
    const float inflow = channel < 0 ? 0.0F : mean_rate(sides.times, sides.table, channel, sides.clock);
    return inflow_ghosts(sides.in, side, along, edge, inflow);
  }
  if (channel >= 0) {
    const float fraction = sides.in->stage.predicts ? 0.5F : (sides.in->stage.averages ? 1.0F : 0.0F);
    const float level = level_at(sides.times, sides.table, channel, sides.clock, fraction);
    // A wave that has ended has no level, and its side is open.
    if (fabsf(level) < infinity()) return level_ghosts(sides.in->water, kind, edge, level);
  }
  return open_ghosts(sides, face, edge);
}

__device__ inline int copies_cells(int kind) { return kind == BOUNDARY_WALL || kind == BOUNDARY_PERIODIC; }

/// A ghost's slope along its side needs the corner at that side's end. Beside a wall or a periodic side, the
/// corner must be the image of the other side's ghost, or the face there would leak.
__device__ inline void fill_corner(SideInput sides, Boundaries boundaries, int vertical_side,
                                   int horizontal_side, GLOBAL_MEM float* state, GLOBAL_MEM float* bed) {
  const Grid grid = sides.in->grid;
  const int copying_side = copies_cells(boundaries.kind[vertical_side]) ? vertical_side : horizontal_side;
  const int side = copying_side == vertical_side ? horizontal_side : vertical_side;
  const int kind = boundaries.kind[copying_side];
  const int count = cells_along(grid, side);
  const int depth = source_of_ghost(kind, 0, count);
  SideCell cell = ghosts_at(sides, boundaries.kind[side], side,
                            inward_sign(copying_side) > 0.0F ? depth : count - 1 - depth)
                      .near;
  if (kind == BOUNDARY_WALL) cell.hu_t = -cell.hu_t;
  store_from_side(grid, state, bed, side, inward_sign(copying_side) > 0.0F ? -1 : count, -1, cell);
}

/// thread.x runs along a side, and thread.y through the four sides. Two more threads at the end of the left
/// and right sides fill the corners.
__device__ inline void fill_water_ghosts(ThreadIndex thread, Grid grid, WaterConstants water, Stage stage,
                                         Boundaries boundaries, Tiling tiling, const Clock* clock,
                                         const ForcingTimes* times, const float* table, const SideFace* faces,
                                         const float* far_field, const float* far_field_bed,
                                         const float* friction_map, const float* rain_map, float* state,
                                         float* bed, float* inflows, unsigned* flags) {
  const int side = thread.y;
  const int past_end = thread.x - cells_along(grid, side);
  if (past_end >= (is_vertical(side) ? 2 : 0)) return;
  const StageInput input = {grid, water,        stage,   water_step(clock, stage), 0.0F, state,
                            bed,  friction_map, rain_map};
  const StageInput* in = &input;
  const SideInput sides = {in, clock, times, table, faces, far_field, far_field_bed};
  if (past_end >= 0) {
    fill_corner(sides, boundaries, side, SIDE_BOTTOM + past_end, state, bed);
    return;
  }
  const GhostPair ghosts = ghosts_at(sides, boundaries.kind[side], side, thread.x);
  store_from_side(grid, state, bed, side, thread.x, -1, ghosts.near);
  store_from_side(grid, state, bed, side, thread.x, -2, ghosts.far);
  inflows[face_index(grid, side, thread.x)] = ghosts.inflow;
  if (ghosts.inflow > 0.0F || (ghosts.inflow == ANY_INFLOW && ghosts.near.h > water.dry_depth)) {
    const ThreadIndex edge = cell_from_side(grid, side, thread.x, 0);
    wake_tile(tiling, flags, edge.x, edge.y);
  }
}

/// Copies the far field, and gives each side's row two ghost cells at either end. They follow the kind of the
/// adjoining side.
__device__ inline void copy_far_field(ThreadIndex thread, Grid grid, Boundaries boundaries,
                                      const float* state, const float* bed, const float* far_field,
                                      float* copy) {
  const int side = thread.y;
  const int along = thread.x - STENCIL_RADIUS;
  const int count = cells_along(grid, side);
  if (boundaries.kind[side] != BOUNDARY_OPEN || along >= count + STENCIL_RADIUS) return;
  WaterState q = load_water(far_field_grid(grid), far_field, face_index(grid, side, along));
  if (along < 0 || along >= count) {
    const int kind = boundaries.kind[(is_vertical(side) ? SIDE_BOTTOM : SIDE_LEFT) + (along < 0 ? 0 : 1)];
    const int depth = source_of_ghost(kind, along < 0 ? -1 - along : along - count, count);
    if (copies_cells(kind))
      q = load_water(far_field_grid(grid), far_field,
                     face_index(grid, side, along < 0 ? depth : count - 1 - depth));
    if (kind == BOUNDARY_WALL) q.hu = -q.hu;
    if (kind == BOUNDARY_WAVE || kind == BOUNDARY_LEVEL) {
      const SideCell driven = load_from_side(grid, state, bed, side, along < 0 ? -1 : count, 0);
      q.h = driven.h;
      q.hu = driven.hu_t;
    }
  }
  store_water(far_field_grid(grid), copy, face_index(grid, side, along), q);
}

/// Steps the far field. Beyond an open side the initial state is taken to go on for ever, so it varies only
/// along the side. A wave that runs along the side then keeps its shape, and no crest is held up for good.
/// `open_sides` has a bit for each side.
__device__ inline void advance_far_field(ThreadIndex thread, Grid grid, WaterConstants water, Stage stage,
                                         int open_sides, const Clock* clock, const SideFace* faces,
                                         const float* far_field_bed, const float* far_field_friction,
                                         const float* copy, float* far_field) {
  const int side = thread.y;
  const int face = face_index(grid, side, thread.x);
  // A river that comes in is driven by its slope, which this row knows nothing of.
  const int moves = (open_sides >> side) & (thread.x < cells_along(grid, side)) & (clock->step.dt > 0.0F) &
                    (faces[face].drop >= 0.0F);
  WaterStep now = water_step(clock, stage);
  water.has_friction_map = 1;
  water.has_rain_map = 0;
  water.friction = 1.0F;
  now.step.dt_over_dx = is_vertical(side) ? now.step.dt_over_dy : now.step.dt_over_dx;
  now.dx_over_dt = is_vertical(side) ? now.dy_over_dt : now.dx_over_dt;
  now.step.min_speed_x = is_vertical(side) ? now.step.min_speed_y : now.step.min_speed_x;
  const StageInput input = {
      far_field_grid(grid), water, stage, now, 0.0F, copy, far_field_bed, far_field_friction,
      far_field_friction};
  const StageInput* in = &input;
  const Reconstruction here = reconstruct(in, face);
  const WaterState partial = add_x_fluxes(now, here.cell, x_flux(in, reconstruct(in, face - 1), here),
                                          x_flux(in, here, reconstruct(in, face + 1)));
  const WaterState after =
      finish_stage(water, now, 0, copy[face],
                   apply_friction(water, now, far_field_friction[face], copy[face], partial), partial);
  store_water(in->grid, far_field, face, select_water(moves, after, load_water(in->grid, far_field, face)));
}
