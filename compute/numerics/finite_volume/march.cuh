// The tuned CUDA stage of the plain 2D gas solver.
//
// The portable kernel gives each cell a thread, which loads nine cells and computes six sets of slopes
// and four fluxes. Its neighbours compute most of those again. Here a warp marches up a strip of the
// grid, a lane to a column. Neighbours in y stay in registers from the row before, and neighbours in x
// come from the next lane by a shuffle. So each cell is loaded once and costs two sets of slopes and two
// fluxes, with no shared memory and no barrier.
#pragma once

#include "compute/numerics/finite_volume/lanes.cuh"
#include "compute/numerics/finite_volume/scheme_kernels.h"
#include "compute/numerics/finite_volume/stage_buffers.h"

namespace warpglass {

/// The lanes at each end of the warp only supply their neighbours, so strips overlap.
inline constexpr int strip_columns = warp_size - 2 * REACH;
inline constexpr int strips_per_block = 4;

/// The next lane's copy of any struct of four floats.
template <int Direction, class Four>
__device__ Four from_lane(Four own) {
  const auto fetch = [](float value) { return from_lane_at(value, Direction); };
  const auto [a, b, c, d] = own;
  return {fetch(a), fetch(b), fetch(c), fetch(d)};
}

/// `Physics` wraps a simulation's portable functions: cell, flux, update, finish and wave_speed.
template <class Physics, bool Averages, bool Measures>
__global__ void __launch_bounds__(warp_size* strips_per_block)
    march(Grid grid, Physics physics, float theta, int strip_rows, const Clock* __restrict__ clock,
          const float* __restrict__ from, float* __restrict__ to, unsigned* fastest, BlockStamp* stamps) {
  const Stamper stamper(stamps);
  const int lane = static_cast<int>(threadIdx.x % warp_size);
  const int strip = static_cast<int>(blockIdx.x * strips_per_block + threadIdx.x / warp_size);
  if (strip * strip_columns >= grid.columns || clock->step.failed != 0) return;
  const int x = strip * strip_columns + lane - REACH;
  const bool owns_column = lane >= REACH && lane < warp_size - REACH && x < grid.columns;
  const int first_row = static_cast<int>(blockIdx.y) * strip_rows;
  const int rows = min(strip_rows, grid.rows - first_row);
  const Step step = clock->step;

  // Lanes past the edge of the grid still take part in the shuffles, so they read a valid column.
  const Index start = cell_index(grid, min(x, grid.columns + REACH - 1), first_row);
  from += start;
  to += start;
  const Index up = grid.pitch;

  const Cell below = physics.cell(load(grid, from, -up));
  Conserved q = load(grid, from, 0);
  Conserved q_above = load(grid, from, up);
  Cell here = physics.cell(q);
  Cell above = physics.cell(q_above);
  Cell slopes_y = half_slopes(below, here, above, theta);
  const Cell slopes_below = half_slopes(physics.cell(load(grid, from, -2 * up)), below, here, theta);
  auto south = physics.flux(turned(high_face(below, slopes_below)), turned(low_face(here, slopes_y)),
                            step.least_speed_y);
  unsigned rate = 0;

  // Loads run a whole row ahead of their use, so that arithmetic hides the wait for memory.
  Conserved q_far_above = load(grid, from, 2 * up);
  Conserved earlier = Averages && owns_column ? load(grid, to, 0) : Conserved{};

  // That is not enough to hide main memory, so rows further on are called into the second-level cache. One
  // instruction does it: each lane takes one sector of one plane.
  constexpr int lead = 2;
  const int plane = lane / 4 % PLANES;
  const bool is_earlier = lane >= warp_size / 2;
  const bool prefetches = !is_earlier || (Averages && plane < Physics::changed_planes);
  const float* wanted =
      (is_earlier ? to + lead * up : from + (lead + REACH) * up) + plane * grid.plane + (lane % 4 * 8 - lane);

  // Unrolled, the rows rotate through registers with no copies. Keep the factor a power of two: given 3,
  // CUDA 13.0 drops the test for leftover rows, and runs past the end of the strip.
#pragma unroll 4
  for (int row = 0; row < rows; ++row, from += up, to += up) {
    if (prefetches && row + lead < rows) prefetch(wanted);
    wanted += up;
    const Index ahead = row + 1 < rows ? up : 0;
    const Conserved next_far_above = load(grid, from, 2 * up + ahead);
    const Conserved next_earlier = Averages && owns_column ? load(grid, to, ahead) : Conserved{};

    const Cell slopes_x = half_slopes(from_lane<-1>(here), here, from_lane<+1>(here), theta);
    const auto east =
        physics.flux(high_face(here, slopes_x), from_lane<+1>(low_face(here, slopes_x)), step.least_speed_x);
    const auto west = from_lane<-1>(east);

    const Cell far_above = physics.cell(q_far_above);
    const Cell slopes_above = half_slopes(here, above, far_above, theta);
    const auto north = physics.flux(turned(high_face(here, slopes_y)), turned(low_face(above, slopes_above)),
                                    step.least_speed_y);

    Conserved next = physics.update(q, step, west, east, south, north, slopes_x, slopes_y);
    if (Averages) next = average(next, earlier);
    if (owns_column) {
      const Cell result = physics.cell(physics.finish(grid, to, next));
      if (Measures) rate = max(rate, crossing_rate(grid, result.u, result.v, physics.wave_speed(result)));
    }

    q = q_above;
    q_above = q_far_above;
    q_far_above = next_far_above;
    earlier = next_earlier;
    here = above;
    above = far_above;
    slopes_y = slopes_above;
    south = north;
  }

  if (Measures) keep_largest_of_warp(fastest, rate);
}

template <class Physics>
void launch_march(Grid grid, Physics physics, Stage stage, const StageBuffers& buffers) {
  Device& device = buffers.to->device();
  constexpr int threads = warp_size * strips_per_block;

  auto* kernel = march<Physics, false, false>;
  if (stage.measures) kernel = stage.averages ? march<Physics, true, true> : march<Physics, false, true>;
  const Strips strips =
      flat_strips({grid.columns, grid.rows}, REACH, strips_per_block, wave_of(device, kernel, threads));
  launch_on_cuda(device, kernel, {"march", strips.layout, "compute/numerics/finite_volume/march.cuh"},
                 [&](BlockStamp* stamps) {
                   kernel<<<dim3(strips.blocks.x, strips.blocks.y), threads, 0, cuda_stream(device)>>>(
                       grid, physics, stage.theta, strips.length, buffers.clock->data(), buffers.from->data(),
                       buffers.to->data(), buffers.fastest->data(), stamps);
                 });
}

}  // namespace warpglass
