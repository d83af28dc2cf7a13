// The water's boundaries: two layers of ghost cells, and what each face on the edge may let in.
// Heights are measured from the solver's datum.
#pragma once

#include "compute/simulations/fluids/shallow_water/forcing_kernels.h"
#include "compute/simulations/fluids/shallow_water/stage_kernels.h"

/// What the host has settled for one face on the edge.
typedef struct {
  /// On an open side, how far a river's bed falls with each cell outwards. It is negative where a river comes
  /// in, and zero at a sea or an overfall.
  float fall;
  int channel;  ///< Of an inflow, a level or a wave. Negative for none.
} SideFace;

/// A cell as seen from a side.
typedef struct {
  float h, entering, sliding, bed;
} SideCell;

/// The water beyond the sides is a state of one row, with a cell for each face. Its hu slides, and its hv
/// enters.
__device__ inline Grid outside_grid(Grid grid) {
  grid.plane = (Index)SIDES * side_length(grid);
  grid.origin = 0;
  grid.pitch = 0;
  return grid;
}

__device__ inline int is_upright(int side) { return side < SIDE_BOTTOM; }
__device__ inline float inwards(int side) { return side == SIDE_LEFT || side == SIDE_BOTTOM ? 1.0F : -1.0F; }
__device__ inline int cells_along(Grid grid, int side) { return is_upright(side) ? grid.rows : grid.columns; }
__device__ inline int cells_across(Grid grid, int side) {
  return is_upright(side) ? grid.columns : grid.rows;
}

/// The cell that lies `depth` cells in from a side. Ghosts have the depths −1 and −2.
__device__ inline ThreadIndex cell_from_side(Grid grid, int side, int along, int depth) {
  const int across = inwards(side) > 0.0F ? depth : cells_across(grid, side) - 1 - depth;
  const ThreadIndex cell = {is_upright(side) ? across : along, is_upright(side) ? along : across};
  return cell;
}

__device__ inline Index index_from_side(Grid grid, int side, int along, int depth) {
  const ThreadIndex cell = cell_from_side(grid, side, along, depth);
  return cell_index(grid, cell.x, cell.y);
}

__device__ inline SideCell load_from_side(Grid grid, GLOBAL_MEM const float* state,
                                          GLOBAL_MEM const float* bed, int side, int along, int depth) {
  const Index i = index_from_side(grid, side, along, depth);
  const Flow q = load_flow(grid, state, i);
  const SideCell cell = {q.h, inwards(side) * (is_upright(side) ? q.hu : q.hv),
                         is_upright(side) ? q.hv : q.hu, bed[i]};
  return cell;
}

__device__ inline void store_from_side(Grid grid, GLOBAL_MEM float* state, GLOBAL_MEM float* bed, int side,
                                       int along, int depth, SideCell cell) {
  const Index i = index_from_side(grid, side, along, depth);
  const float normal = inwards(side) * cell.entering;
  const Flow q = {cell.h, is_upright(side) ? normal : cell.sliding, is_upright(side) ? cell.sliding : normal};
  store_flow(grid, state, i, q);
  bed[i] = cell.bed;
}

/// All that ghosts are made from.
typedef struct {
  const StageInput* in;
  GLOBAL_MEM const Clock* clock;
  GLOBAL_MEM const ForcingTimes* times;
  GLOBAL_MEM const float* table;
  GLOBAL_MEM const SideFace* faces;
  GLOBAL_MEM const float* outside;
  GLOBAL_MEM const float* outside_bed;
} SideInput;

/// The two ghosts beyond a face, and what the face lets in.
typedef struct {
  SideCell near, far;
  float inflow;
} Ghosts;

/// Both are that cell, on a bed that goes on rising by `rise` with each cell outwards.
__device__ inline Ghosts ghosts_on_slope(SideCell cell, float rise, float inflow) {
  Ghosts ghosts = {cell, cell, inflow};
  ghosts.near.bed += rise;
  ghosts.far.bed += 2.0F * rise;
  return ghosts;
}

/// A wall mirrors the cells inside it, and a periodic side takes those of its opposite.
__device__ inline Ghosts copied_ghosts(const StageInput* in, int kind, int side, int along) {
  const int count = cells_across(in->grid, side);
  Ghosts ghosts = {load_from_side(in->grid, in->from, in->bed, side, along, source_of_ghost(kind, 0, count)),
                   load_from_side(in->grid, in->from, in->bed, side, along, source_of_ghost(kind, 1, count)),
                   ANY_INFLOW};
  if (kind == BOUNDARY_WALL) {
    ghosts.near.entering = -ghosts.near.entering;
    ghosts.far.entering = -ghosts.far.entering;
    ghosts.inflow = 0.0F;
  }
  return ghosts;
}

/// The face's flux is the inflow itself, so the ghosts decide only its momentum.
__device__ inline Ghosts inflow_ghosts(const StageInput* in, int side, int along, SideCell edge,
                                       float inflow) {
  if (!(inflow > 0.0F) || edge.bed >= WALL_HEIGHT) return copied_ghosts(in, BOUNDARY_WALL, side, along);
  // Onto dry or steep ground it enters at the critical depth, where it is as fast as its own waves.
  const float critical = 1.0F / inverse_cube_root(max_of(inflow * inflow / in->water.gravity, 1e-30F));
  const SideCell river = {max_of(edge.h, critical), inflow, 0.0F, edge.bed};
  // Upstream its surface rises as friction demands, so that a uniform river stays uniform up to the side.
  const Index i = index_from_side(in->grid, side, along, 0);
  const float friction = sources_at(in->water, 0.0F, in->friction_map, in->rain_map, i, edge.bed).friction;
  const float u = inflow / river.h;
  const float friction_slope = friction / in->water.gravity * u * u / river.h * inverse_cube_root(river.h);
  const float bed_rise =
      edge.bed -
      in->bed[index_from_side(in->grid, side, along, clamp_index(1, cells_across(in->grid, side)))];
  const float rise = friction_slope / (is_upright(side) ? in->grid.inverse_dx : in->grid.inverse_dy);
  return ghosts_on_slope(river, max_of(min_of(rise, bed_rise), 0.0F), inflow);
}

/// A subcritical side takes one condition from outside and one from inside. A wave keeps the velocity inside.
/// A level keeps the discharge, unless the water leaves faster than its waves and so cannot hear of it.
__device__ inline Ghosts level_ghosts(Water water, int kind, SideCell edge, float level) {
  if (kind == BOUNDARY_WAVE || -edge.entering <= edge.h * sqrtf(water.gravity * edge.h)) {
    const float depth = max_of(level - edge.bed, 0.0F);
    const float ratio = depth > water.dry_depth ? depth / max_of(edge.h, water.dry_depth) : 0.0F;
    const float kept = kind == BOUNDARY_WAVE ? ratio : min_of(ratio, 1.0F);
    edge.h = depth;
    edge.entering *= kept;
    edge.sliding *= kept;
  }
  return ghosts_on_slope(edge, 0.0F, ANY_INFLOW);
}

/// A ghost that copied its neighbour would hold no level, and a sea would run away. So a sea goes on outside
/// by itself, and the flux chooses what enters. A river carries on at its slope, which gives it its normal
/// depth. On flat or rising land the outside is dry, and water falls freely off the edge.
__device__ inline Ghosts open_ghosts(SideInput sides, int face, SideCell edge) {
  const Flow q = load_flow(outside_grid(sides.in->grid), sides.outside, face);
  const float fall = sides.faces[face].fall;
  const SideCell outside = {q.h, q.hv, q.hu, sides.outside_bed[face]};
  if (q.h > sides.in->water.dry_depth) return ghosts_on_slope(outside, max_of(-fall, 0.0F), ANY_INFLOW);
  const SideCell river = {edge.h, min_of(edge.entering, 0.0F), edge.sliding, edge.bed};
  const SideCell land = {0.0F, 0.0F, 0.0F, edge.bed};
  return fall > 0.0F ? ghosts_on_slope(river, -fall, NO_INFLOW) : ghosts_on_slope(land, 0.0F, NO_INFLOW);
}

__device__ inline Ghosts ghosts_at(SideInput sides, int kind, int side, int along) {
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
__device__ inline void fill_corner(SideInput sides, Boundaries boundaries, int upright, int level,
                                   GLOBAL_MEM float* state, GLOBAL_MEM float* bed) {
  const Grid grid = sides.in->grid;
  const int copier = copies_cells(boundaries.kind[upright]) ? upright : level;
  const int side = copier == upright ? level : upright;
  const int kind = boundaries.kind[copier];
  const int count = cells_along(grid, side);
  const int depth = source_of_ghost(kind, 0, count);
  SideCell cell =
      ghosts_at(sides, boundaries.kind[side], side, inwards(copier) > 0.0F ? depth : count - 1 - depth).near;
  if (kind == BOUNDARY_WALL) cell.sliding = -cell.sliding;
  store_from_side(grid, state, bed, side, inwards(copier) > 0.0F ? -1 : count, -1, cell);
}

/// Items run along a side in x, and through the sides in y. Two more at the end of an upright side take its
/// corners.
__device__ inline void fill_water_ghosts(ThreadIndex thread, Grid grid, Water water, Stage stage,
                                         Boundaries boundaries, Tiling tiling, const Clock* clock,
                                         const ForcingTimes* times, const float* table, const SideFace* faces,
                                         const float* outside, const float* outside_bed,
                                         const float* friction_map, const float* rain_map, float* state,
                                         float* bed, float* inflows, unsigned* flags) {
  const int side = thread.y;
  const int past_end = thread.x - cells_along(grid, side);
  if (past_end >= (is_upright(side) ? 2 : 0)) return;
  const StageInput input = {grid, water,        stage,   water_step(clock, stage), 0.0F, state,
                            bed,  friction_map, rain_map};
  const StageInput* in = &input;
  const SideInput sides = {in, clock, times, table, faces, outside, outside_bed};
  if (past_end >= 0) {
    fill_corner(sides, boundaries, side, SIDE_BOTTOM + past_end, state, bed);
    return;
  }
  const Ghosts ghosts = ghosts_at(sides, boundaries.kind[side], side, thread.x);
  store_from_side(grid, state, bed, side, thread.x, -1, ghosts.near);
  store_from_side(grid, state, bed, side, thread.x, -2, ghosts.far);
  inflows[face_index(grid, side, thread.x)] = ghosts.inflow;
  if (ghosts.inflow > 0.0F || (ghosts.inflow == ANY_INFLOW && ghosts.near.h > water.dry_depth)) {
    const ThreadIndex edge = cell_from_side(grid, side, thread.x, 0);
    wake_tile(tiling, flags, edge.x, edge.y);
  }
}

/// Copies the water outside, and gives each side's row two ghosts at either end, after the side that it meets
/// there.
__device__ inline void copy_outside(ThreadIndex thread, Grid grid, Boundaries boundaries, const float* state,
                                    const float* bed, const float* outside, float* copy) {
  const int side = thread.y;
  const int along = thread.x - REACH;
  const int count = cells_along(grid, side);
  if (boundaries.kind[side] != BOUNDARY_OPEN || along >= count + REACH) return;
  Flow q = load_flow(outside_grid(grid), outside, face_index(grid, side, along));
  if (along < 0 || along >= count) {
    const int kind = boundaries.kind[(is_upright(side) ? SIDE_BOTTOM : SIDE_LEFT) + (along < 0 ? 0 : 1)];
    const int depth = source_of_ghost(kind, along < 0 ? -1 - along : along - count, count);
    if (copies_cells(kind))
      q = load_flow(outside_grid(grid), outside,
                    face_index(grid, side, along < 0 ? depth : count - 1 - depth));
    if (kind == BOUNDARY_WALL) q.hu = -q.hu;
    if (kind == BOUNDARY_WAVE || kind == BOUNDARY_LEVEL) {
      const SideCell driven = load_from_side(grid, state, bed, side, along < 0 ? -1 : count, 0);
      q.h = driven.h;
      q.hu = driven.sliding;
    }
  }
  store_flow(outside_grid(grid), copy, face_index(grid, side, along), q);
}

/// Beyond an open side, the initial state is taken to go on for ever, so it changes only along the side. A
/// wave that runs along the side then keeps its shape, and no crest is held up for good.
/// `open_sides` has a bit for each side.
__device__ inline void advance_outside(ThreadIndex thread, Grid grid, Water water, Stage stage,
                                       int open_sides, const Clock* clock, const SideFace* faces,
                                       const float* outside_bed, const float* outside_friction,
                                       const float* copy, float* outside) {
  const int side = thread.y;
  const int face = face_index(grid, side, thread.x);
  // A river that comes in is driven by its slope, which this row knows nothing of.
  const int moves = (open_sides >> side) & (thread.x < cells_along(grid, side)) & (clock->step.dt > 0.0F) &
                    (faces[face].fall >= 0.0F);
  WaterStep now = water_step(clock, stage);
  water.has_friction_map = 1;
  water.has_rain_map = 0;
  water.friction = 1.0F;
  now.step.dt_over_dx = is_upright(side) ? now.step.dt_over_dy : now.step.dt_over_dx;
  now.dx_over_dt = is_upright(side) ? now.dy_over_dt : now.dx_over_dt;
  now.step.least_speed_x = is_upright(side) ? now.step.least_speed_y : now.step.least_speed_x;
  const StageInput input = {outside_grid(grid), water,           stage, now, 0.0F, copy, outside_bed,
                            outside_friction,   outside_friction};
  const StageInput* in = &input;
  const Reconstruction here = reconstruct(in, face);
  const Flow partial = after_x_fluxes(now, here.cell, x_flux(in, reconstruct(in, face - 1), here),
                                      x_flux(in, here, reconstruct(in, face + 1)));
  const Flow after = finish_stage(water, now, 0, copy[face],
                                  slowed(water, now, outside_friction[face], copy[face], partial), partial);
  store_flow(in->grid, outside, face, either_flow(moves, after, load_flow(in->grid, outside, face)));
}
