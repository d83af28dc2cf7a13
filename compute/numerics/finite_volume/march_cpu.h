// The tuned CPU stage of the plain 2D gas solver.
//
// The portable kernel computes each flux twice and each set of slopes three times. Here a thread marches up
// a tile of the grid, and keeps each row's cells, slopes and fluxes for the next, so each is computed once.
// The tile is narrow enough for all of those to stay in the L1 cache. The arithmetic is the portable
// kernel's, in the same order, so the two agree to the bit.
#pragma once

#include <array>

#include "compute/device/cpu/loops.h"
#include "compute/numerics/finite_volume/minmod_kernels.h"
#include "compute/numerics/finite_volume/runge_kutta_kernels.h"
#include "compute/numerics/finite_volume/stage_buffers.h"
#include "compute/numerics/finite_volume/strips.h"

namespace warpglass::cpu {

inline constexpr Size max_tile{128, 48};

/// One row of a tile, for any struct of four floats. It has an array for each member, since that is what
/// vector instructions load. x starts at −STENCIL_RADIUS.
template <class Four>
class TileRow {
 public:
  Four operator[](int x) const {
    return {members_[0][x + margin], members_[1][x + margin], members_[2][x + margin],
            members_[3][x + margin]};
  }
  void set(int x, Four value) {
    const auto [a, b, c, d] = value;
    members_[0][x + margin] = a;
    members_[1][x + margin] = b;
    members_[2][x + margin] = c;
    members_[3][x + margin] = d;
  }

 private:
  static constexpr int margin = 8;
  alignas(32) float members_[4][max_tile.x + 3 * margin]{};
};

/// `Physics` is the same wrapper of a simulation's portable functions that march.cuh takes.
template <class Physics>
class TileMarch {
 public:
  TileMarch(Grid grid, Physics physics, Stage stage, Step step)
      : grid_(grid), physics_(physics), stage_(stage), step_(step) {}

  /// `from` and `to` point to the tile's first cell. With FindsMaxRate, it returns the largest crossing rate.
  template <bool FindsMaxRate>
  unsigned march_rows(Size tile, const float* from, float* to) {
    unsigned rate = 0;
    // Rows below the tile only fill the buffers.
    for (int y = -2 * STENCIL_RADIUS; y < tile.y; ++y) {
      load_row(tile.x, from + Index{y + 2} * grid_.pitch, cells_of(y + 2));
      if (y >= -2) compute_north_fluxes(tile.x, y);
      if (y < 0) continue;
      compute_east_fluxes(tile.x, y);
      rate = std::max(
          rate, update<FindsMaxRate>(tile.x, y, from + Index{y} * grid_.pitch, to + Index{y} * grid_.pitch));
    }
    return rate;
  }

 private:
  using Flux = decltype(std::declval<Physics>().flux({}, {}, 0));

  TileRow<Primitive>& cells_of(int y) { return cells_[(y + 3) % 3]; }
  static int whole_vectors(int count) { return (count + 7) / 8 * 8; }

  void load_row(int columns, const float* from, TileRow<Primitive>& cells) const {
    const Physics physics = physics_;
    const Grid grid = grid_;
    for_each_lane(-STENCIL_RADIUS, columns + STENCIL_RADIUS,
                  [&](int x) { cells.set(x, physics.primitive(load(grid, from, x))); });
  }

  void compute_north_fluxes(int columns, int y) {
    const Physics physics = physics_;
    const float theta = stage_.theta;
    const float min_speed = step_.min_speed_y;
    const TileRow<Primitive>& here = cells_of(y);
    const TileRow<Primitive>& above = cells_of(y + 1);
    const TileRow<Primitive>& far_above = cells_of(y + 2);
    const TileRow<Primitive>& slopes = slopes_y_[y & 1];
    TileRow<Primitive>& slopes_above = slopes_y_[(y + 1) & 1];
    TileRow<Flux>& north = north_[y & 1];
    for_each_lane(0, whole_vectors(columns),
                  [&](int x) { slopes_above.set(x, half_slopes(here[x], above[x], far_above[x], theta)); });
    if (y < -1) return;
    for_each_lane(0, whole_vectors(columns), [&](int x) {
      north.set(x, physics.flux(swap_xy(high_face(here[x], slopes[x])),
                                swap_xy(low_face(above[x], slopes_above[x])), min_speed));
    });
  }

  void compute_east_fluxes(int columns, int y) {
    const Physics physics = physics_;
    const float theta = stage_.theta;
    const float min_speed = step_.min_speed_x;
    const TileRow<Primitive>& here = cells_of(y);
    for_each_lane(-1, whole_vectors(columns + 2) - 1,
                  [&](int x) { slopes_x_.set(x, half_slopes(here[x - 1], here[x], here[x + 1], theta)); });
    for_each_lane(-1, whole_vectors(columns + 1) - 1, [&](int x) {
      east_.set(x, physics.flux(high_face(here[x], slopes_x_[x]), low_face(here[x + 1], slopes_x_[x + 1]),
                                min_speed));
    });
  }

  template <bool FindsMaxRate>
  unsigned update(int columns, int y, const float* from, float* to) const {
    const Physics physics = physics_;
    const Grid grid = grid_;
    const Stage stage = stage_;
    const Step step = step_;
    const TileRow<Flux>& south = north_[(y + 1) & 1];
    const TileRow<Flux>& north = north_[y & 1];
    const TileRow<Primitive>& slopes_y = slopes_y_[y & 1];
    unsigned rate = 0;
    for_each_lane(0, columns, [&](int x) {
      Conserved q = physics.update(load(grid, from, x), step, east_[x - 1], east_[x], south[x], north[x],
                                   slopes_x_[x], slopes_y[x]);
      if (FindsMaxRate) q = average(q, select_state(stage.averages, load(grid, to, x), q));
      const Primitive result = physics.primitive(physics.finish(grid, to + x, q));
      const unsigned own =
          FindsMaxRate ? crossing_rate(grid, result.u, result.v, physics.wave_speed(result)) : 0;
      rate = own > rate ? own : rate;
    });
    return rate;
  }

  Grid grid_;
  Physics physics_;
  Stage stage_;
  Step step_;
  std::array<TileRow<Primitive>, 3> cells_;
  std::array<TileRow<Primitive>, 2> slopes_y_;
  std::array<TileRow<Flux>, 2> north_;
  TileRow<Primitive> slopes_x_;
  TileRow<Flux> east_;
};

template <class Physics>
void march_tiles(Grid grid, Physics physics, Stage stage, const StageBuffers& buffers) {
  const Clock clock = *buffers.clock->data();
  if (clock.step.failed != 0) return;
  const auto divide_up = [](int length, int max_length) { return (length + max_length - 1) / max_length; };
  const Size tiles{divide_up(grid.columns, max_tile.x), divide_up(grid.rows, max_tile.y)};
  const int tile_rows = divide_up(grid.rows, tiles.y);
  // Waking a thread takes as long as a few thousand cells.
  const std::size_t grain = Size{grid.columns, grid.rows}.count() < 8192 ? tiles.count() : 1;
  parallel_for(tiles.count(), grain, [&](std::size_t begin, std::size_t end) {
    vectorised([&] {
      TileMarch<Physics> marcher(grid, physics, stage, clock.step);
      for (std::size_t i = begin; i < end; ++i) {
        const int x = static_cast<int>(i % tiles.x) * max_tile.x;
        const int y = static_cast<int>(i / tiles.x) * tile_rows;
        const Size tile{std::min(max_tile.x, grid.columns - x), std::min(tile_rows, grid.rows - y)};
        const float* from = buffers.from->data() + cell_index(grid, x, y);
        float* to = buffers.to->data() + cell_index(grid, x, y);
        atomicMax(buffers.max_rate->data(), stage.finds_max_rate != 0
                                                ? marcher.template march_rows<true>(tile, from, to)
                                                : marcher.template march_rows<false>(tile, from, to));
      }
    });
  });
}

template <class Physics>
void march(Grid grid, Physics physics, Stage stage, const StageBuffers& buffers) {
  const Strips modelled = strips_2d({grid.columns, grid.rows}, STENCIL_RADIUS, 4, modelled_wave);
  logged(nullptr, {"march_rows", modelled.layout, "compute/numerics/finite_volume/march_cpu.h"},
         [&] { march_tiles(grid, physics, stage, buffers); });
}

}  // namespace warpglass::cpu
