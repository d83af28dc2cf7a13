// The tuned CUDA stage of the plain 2D gas solver.
//
// The portable kernel gives each cell a thread, which loads nine cells and computes six sets of slopes
// and four fluxes. Its neighbours compute most of those again. Here a warp marches up a strip of the
// grid, a lane to a column. Neighbours in y stay in registers from the row before, and neighbours in x
// come from the next lane by a shuffle. So each cell is loaded once and costs two sets of slopes and two
// fluxes, with no shared memory and no barrier.
#pragma once

#include "compute/numerics/finite_volume/minmod_kernels.h"
#include "compute/numerics/finite_volume/runge_kutta_kernels.h"
#include "compute/numerics/finite_volume/stage_buffers.h"
#include "compute/numerics/finite_volume/warp.cuh"

namespace warpglass {

/// The lanes at each end of the warp only supply their neighbours, so strips overlap.
inline constexpr int strip_columns = warp_size - 2 * STENCIL_RADIUS;
inline constexpr int strips_per_block = 4;

/// Shuffles any struct of four floats from the next lane (+1) or the previous one (−1).
template <int Direction, class Four>
__device__ Four shuffle_struct(Four own) {
  const auto fetch = [](float value) { return shuffle_by(value, Direction); };
  const auto [a, b, c, d] = own;
  return {fetch(a), fetch(b), fetch(c), fetch(d)};
}

/// `Physics` wraps a simulation's portable functions: primitive, flux, update, finish and wave_speed.
template <class Physics, bool Averages, bool FindsMaxRate>
__global__ void __launch_bounds__(warp_size* strips_per_block)
    march(Grid grid, Physics physics, float theta, int strip_rows, const Clock* __restrict__ clock,
          const float* __restrict__ from, float* __restrict__ to, unsigned* max_rate, BlockStamp* stamps) {
  const Stamper stamper(stamps);
  const int lane = static_cast<int>(threadIdx.x % warp_size);
  const int strip = static_cast<int>(blockIdx.x * strips_per_block + threadIdx.x / warp_size);
  if (strip * strip_columns >= grid.columns || clock->step.failed != 0) return;
  const int x = strip * strip_columns + lane - STENCIL_RADIUS;
  const bool owns_column = lane >= STENCIL_RADIUS && lane < warp_size - STENCIL_RADIUS && x < grid.columns;
  const int first_row = static_cast<int>(blockIdx.y) * strip_rows;
  const int rows = min(strip_rows, grid.rows - first_row);
  const Step step = clock->step;

  // Lanes past the edge of the grid still take part in the shuffles, so they read a valid column.
  const Index start = cell_index(grid, min(x, grid.columns + STENCIL_RADIUS - 1), first_row);
  from += start;
  to += start;
  const Index up = grid.pitch;

  const Primitive below = physics.primitive(load(grid, from, -up));
  Conserved q = load(grid, from, 0);
  Conserved q_above = load(grid, from, up);
  Primitive here = physics.primitive(q);
  Primitive above = physics.primitive(q_above);
  Primitive slopes_y = half_slopes(below, here, above, theta);
  const Primitive slopes_below =
      half_slopes(physics.primitive(load(grid, from, -2 * up)), below, here, theta);
  auto south = physics.flux(swap_xy(high_face(below, slopes_below)), swap_xy(low_face(here, slopes_y)),
                            step.min_speed_y);
  unsigned rate = 0;

  // Loads run a whole row ahead of their use, so that arithmetic hides the wait for memory.
  Conserved q_far_above = load(grid, from, 2 * up);
  Conserved q_start = Averages && owns_column ? load(grid, to, 0) : Conserved{};

  // That is not enough to hide the latency of main memory, so later rows are prefetched into the L2 cache.
  // One instruction does it: each lane asks for one 32-byte sector of one plane.
  constexpr int prefetch_rows = 2;
  const int plane = lane / 4 % PLANES;
  const bool fetches_q_start = lane >= warp_size / 2;
  const bool prefetches = !fetches_q_start || (Averages && plane < Physics::changed_planes);
  const float* prefetch_address =
      (fetches_q_start ? to + prefetch_rows * up : from + (prefetch_rows + STENCIL_RADIUS) * up) +
      plane * grid.plane_size + (lane % 4 * 8 - lane);

  // Unrolled, the rows rotate through registers with no copies. Keep the factor a power of two: given 3,
  // CUDA 13.0 drops the test for leftover rows, and runs past the end of the strip.
#pragma unroll 4
  for (int row = 0; row < rows; ++row, from += up, to += up) {
    if (prefetches && row + prefetch_rows < rows) prefetch(prefetch_address);
    prefetch_address += up;
    const Index ahead = row + 1 < rows ? up : 0;
    const Conserved next_far_above = load(grid, from, 2 * up + ahead);
    const Conserved next_q_start = Averages && owns_column ? load(grid, to, ahead) : Conserved{};

    const Primitive slopes_x = half_slopes(shuffle_struct<-1>(here), here, shuffle_struct<+1>(here), theta);
    const auto east = physics.flux(high_face(here, slopes_x), shuffle_struct<+1>(low_face(here, slopes_x)),
                                   step.min_speed_x);
    const auto west = shuffle_struct<-1>(east);

    const Primitive far_above = physics.primitive(q_far_above);
    const Primitive slopes_above = half_slopes(here, above, far_above, theta);
    const auto north = physics.flux(swap_xy(high_face(here, slopes_y)),
                                    swap_xy(low_face(above, slopes_above)), step.min_speed_y);

    Conserved next = physics.update(q, step, west, east, south, north, slopes_x, slopes_y);
    if (Averages) next = average(next, q_start);
    if (owns_column) {
      const Primitive result = physics.primitive(physics.finish(grid, to, next));
      if (FindsMaxRate) rate = max(rate, crossing_rate(grid, result.u, result.v, physics.wave_speed(result)));
    }

    q = q_above;
    q_above = q_far_above;
    q_far_above = next_far_above;
    q_start = next_q_start;
    here = above;
    above = far_above;
    slopes_y = slopes_above;
    south = north;
  }

  if (FindsMaxRate) warp_atomic_max(max_rate, rate);
}

template <class Physics>
void launch_march(Grid grid, Physics physics, Stage stage, const StageBuffers& buffers) {
  Device& device = buffers.to->device();
  constexpr int threads = warp_size * strips_per_block;

  auto* kernel = march<Physics, false, false>;
  if (stage.finds_max_rate)
    kernel = stage.averages ? march<Physics, true, true> : march<Physics, false, true>;
  const Strips strips = strips_2d({grid.columns, grid.rows}, STENCIL_RADIUS, strips_per_block,
                                  blocks_per_wave(device, kernel, threads));
  launch_on_cuda(device, kernel, {"march", strips.layout, "compute/numerics/finite_volume/march.cuh"},
                 [&](BlockStamp* stamps) {
                   kernel<<<dim3(strips.blocks.x, strips.blocks.y), threads, 0, cuda_stream(device)>>>(
                       grid, physics, stage.theta, strips.length, buffers.clock->data(), buffers.from->data(),
                       buffers.to->data(), buffers.max_rate->data(), stamps);
                 });
}

}  // namespace warpglass
