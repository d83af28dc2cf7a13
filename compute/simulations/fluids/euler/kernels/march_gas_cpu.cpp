// The tuned CPU stages of the gas. The plain 2D scheme uses finite_volume/march_cpu.h, and this file has the
// general one.
//
// A thread marches up a tile, a layer at a time. A tile's layer is contiguous in memory, ghost columns
// included, so the loops are long even where rows are short. The arithmetic is the portable kernel's, in the
// same order, so the two agree to the bit.
#include <array>
#include <vector>

#include "compute/device/cpu/loops.h"
#include "compute/numerics/finite_volume/march_cpu.h"
#include "compute/simulations/fluids/euler/kernels/march_gas.h"

namespace warpglass::euler {
namespace {

using cpu::for_each_lane;

/// A view of primitive states or of fluxes as a structure of arrays, since that is what vector instructions
/// load.
class SoaView {
 public:
  static constexpr int members = 6;

  SoaView() = default;
  SoaView(float* memory, std::size_t length) {
    for (int k = 0; k < members; ++k) members_.at(k) = memory + k * length;
  }

  template <bool Is3d, bool SolidsOrGravity>
  [[nodiscard]] Primitive3D primitive(int i) const {
    return {members_[0][i], members_[1][i],
            members_[2][i], Is3d ? members_[3][i] : 0,
            members_[4][i], SolidsOrGravity ? members_[5][i] : 0};
  }
  template <bool Is3d>
  [[nodiscard]] Flux3D flux(int i) const {
    return {members_[0][i], members_[1][i], members_[2][i], Is3d ? members_[3][i] : 0, members_[4][i]};
  }

  template <bool Is3d>
  void set(int i, Flux3D value) const {
    members_[0][i] = value.mass;
    members_[1][i] = value.momentum_n;
    members_[2][i] = value.momentum_t1;
    if (Is3d) members_[3][i] = value.momentum_t2;
    members_[4][i] = value.energy;
  }
  template <bool Is3d, bool SolidsOrGravity>
  void set(int i, Primitive3D value) const {
    set<Is3d>(i, Flux3D{value.rho, value.u_n, value.u_t1, value.u_t2, value.p});
    if (SolidsOrGravity) members_[5][i] = value.solid;
  }

  [[nodiscard]] SoaView operator+(int offset) const {
    SoaView shifted = *this;
    for (float*& member : shifted.members_) member += offset;
    return shifted;
  }
  /// Like rotate_to, but it swaps pointers and moves no data.
  [[nodiscard]] SoaView rotated_to(int axis) const {
    SoaView rotated = *this;
    if (axis != AXIS_X) std::swap(rotated.members_[1], rotated.members_.at(axis == AXIS_Y ? 3 : 2));
    return rotated;
  }

 private:
  std::array<float*, members> members_{};
};

/// Each part of the march is one vector loop, whose switches are compile-time constants.
template <bool Is3d, bool SolidsOrGravity>
struct Loops {
  static Grid3D with_constants(Grid3D grid) {
    grid.dimensions = Is3d ? 3 : 2;
    return grid;
  }
  static AxisMethod with_constants(AxisMethod method, int reconstruction, int hllc) {
    return {reconstruction, hllc, Is3d, SolidsOrGravity, SolidsOrGravity, method.theta, method.min_speed};
  }

  static void load(Grid3D grid, Gas gas, const float* from, SoaView cells, int count) {
    cpu::vectorised([=] {
      const Grid3D own = with_constants(grid);
      const Gas local_gas = gas;
      const SoaView to = cells;
      for_each_lane(0, count, [&, from = from](int i) {
        to.set<Is3d, SolidsOrGravity>(i, to_primitive_3d(local_gas, SolidsOrGravity, load_3d(own, from, i)));
      });
    });
  }

  template <int Reconstruction>
  static void faces_by(AxisMethod method, PotentialSteps potential, const std::array<SoaView, 5>& line,
                       SoaView lows, SoaView highs, int count) {
    cpu::vectorised([&] {
      for_each_lane(0, count, [=, method = with_constants(method, Reconstruction, 0)](int i) {
        const auto at = [&](int k) { return line[k].template primitive<Is3d, SolidsOrGravity>(i); };
        const FaceStates faces = reconstruct_faces(method, potential, at(0), at(1), at(2), at(3), at(4));
        lows.set<Is3d, SolidsOrGravity>(i, faces.low);
        highs.set<Is3d, SolidsOrGravity>(i, faces.high);
      });
    });
  }
  static void faces(AxisMethod method, PotentialSteps potential, const std::array<SoaView, 5>& line,
                    SoaView lows, SoaView highs, int count) {
    void (*loop)(AxisMethod, PotentialSteps, const std::array<SoaView, 5>&, SoaView, SoaView, int) =
        &faces_by<RECONSTRUCT_MINMOD>;
    if (method.reconstruction == RECONSTRUCT_CWENO) loop = &faces_by<RECONSTRUCT_CWENO>;
    if (method.reconstruction == RECONSTRUCT_WENO5) loop = &faces_by<RECONSTRUCT_WENO5>;
    loop(method, potential, line, lows, highs, count);
  }

  template <bool Hllc>
  static void fluxes_by(Gas gas, AxisMethod method, SoaView highs, SoaView lows, SoaView fluxes, int count) {
    cpu::vectorised([&] {
      for_each_lane(0, count, [=, method = with_constants(method, 0, Hllc)](int i) {
        fluxes.set<Is3d>(i, face_flux(gas, method, highs.primitive<Is3d, SolidsOrGravity>(i),
                                      lows.primitive<Is3d, SolidsOrGravity>(i)));
      });
    });
  }
  static void fluxes(Gas gas, AxisMethod method, SoaView highs, SoaView lows, SoaView fluxes, int count) {
    (method.hllc != 0 ? fluxes_by<true> : fluxes_by<false>)(gas, method, highs, lows, fluxes, count);
  }

  /// `faces` holds the fluxes in and out along each axis. With FindsMaxRate, it returns the largest crossing
  /// rate.
  template <bool FindsMaxRate>
  static unsigned update(Grid3D grid, Gas gas, StageConfig config, Step step,
                         const std::array<SoaView, 6>& faces, const float* start, const float* from,
                         float* to, int count) {
    unsigned result = 0;
    cpu::vectorised([&] {
      unsigned rate = 0;
      StageConfig own = config;
      own.has_solids_or_gravity = SolidsOrGravity;
      for_each_lane(0, count, [=, &rate, grid = with_constants(grid)](int i) {
        const auto at = [&](int k) { return faces[k].template flux<Is3d>(i); };
        const Conserved3D q = load_3d(grid, from, i);
        Conserved3D change = add_flux_difference({}, AXIS_X, grid, step, flux_difference(at(0), at(1)));
        if (Is3d) change = add_flux_difference(change, AXIS_Y, grid, step, flux_difference(at(2), at(3)));
        change =
            add_flux_difference(change, AXIS_Z, grid, step,
                                SolidsOrGravity ? flux_difference_with_gravity(at(4), at(5), own.g_dz, q.rho)
                                                : flux_difference(at(4), at(5)));
        const Conserved3D next = finish_gas_stage(own, load_3d(grid, start, i), q, change);
        store_3d(grid, to, i, next);
        const unsigned found = FindsMaxRate ? gas_rate(grid, gas, SolidsOrGravity, next) : 0;
        rate = found > rate ? found : rate;
      });
      result = rate;
    });
    return result;
  }
};

/// The cells that one task marches through: whole rows in 3D, and part of a row in 2D.
struct Tile {
  int x, y, z;
  int columns, rows, layers;
};

template <bool Is3d, bool SolidsOrGravity>
class TileMarch {
 public:
  TileMarch(Grid3D grid, Gas gas, StageConfig config, Step step, Tile tile)
      : grid_(grid),
        gas_(gas),
        config_(config),
        step_(step),
        tile_(tile),
        face_radius_(reconstruction_radius(config.reconstruction)),
        stride_(Is3d ? grid.pitch : 1),
        count_((tile.rows - 1) * grid.pitch + tile.columns) {
    // The memory is kept between tiles, or the operating system would have to clear fresh pages for each.
    thread_local std::vector<float> memory;
    const int margin = (GHOST_LAYERS * stride_ + 2 * lanes) / lanes * lanes;
    // Each array is an odd number of cache lines long, so that they do not all fall in the same cache sets.
    const std::size_t length = ((static_cast<std::size_t>(count_ + 2 * margin) / 16 + 1) | 1U) * 16;
    memory.resize(std::max(memory.size(), arrays_.size() * SoaView::members * length + 16));
    float* aligned = memory.data() + (16 - reinterpret_cast<std::uintptr_t>(memory.data()) / 4 % 16) % 16;
    for (std::size_t k = 0; k < arrays_.size(); ++k)
      arrays_.at(k) = SoaView(aligned + k * SoaView::members * length, length) + margin;
  }

  unsigned march_layers(const StageBuffers& buffers) {
    const int halo = (face_radius_ + 1) * stride_;
    unsigned rate = 0;
    // Layers below the tile only fill the buffers.
    for (int z = tile_.z - 2 * face_radius_ - 2; z < tile_.z + tile_.layers; ++z) {
      const int newest = z + face_radius_ + 1;
      L::load(grid_, gas_, buffers.from->data() + cell_index_3d(grid_, tile_.x, tile_.y, newest) - halo,
              cells_of(newest) + -halo, count_ + 2 * halo);
      if (z >= tile_.z - 2) compute_z_fluxes(z);
      if (z < tile_.z) continue;
      compute_fluxes_in_layer(AXIS_X, 1, z, arrays_[east]);
      if (Is3d) compute_fluxes_in_layer(AXIS_Y, stride_, z, arrays_[north]);
      for (int row = 0; row < tile_.rows; ++row) rate = std::max(rate, update_row(buffers, row, z));
    }
    return rate;
  }

 private:
  using L = Loops<Is3d, SolidsOrGravity>;
  static constexpr int lanes = 8;
  /// Indices into arrays_. The first five hold layers of primitive states. z_highs and z_fluxes each have
  /// two, for even and odd layers.
  enum : std::uint8_t {
    lows = 5,
    highs,
    east,
    north,
    z_highs,
    z_fluxes = z_highs + 2,
    array_count = z_fluxes + 2
  };

  static int whole_vectors(int count) { return (count + lanes - 1) / lanes * lanes; }
  [[nodiscard]] SoaView cells_of(int z) const { return arrays_.at((z + 10) % (2 * face_radius_ + 1)); }
  [[nodiscard]] SoaView of_layer(int pair, int z) const { return arrays_.at(pair + (z & 1)); }

  /// Computes the fluxes between layers z and z + 1.
  void compute_z_fluxes(int z) const {
    const AxisMethod method = method_along(AXIS_Z, grid_, config_, step_);
    const auto at = [&](int offset) { return cells_of(z + 1 + offset).rotated_to(AXIS_Z); };
    L::faces(method, potential_steps_at(grid_, config_, z + 1), {at(-2), at(-1), at(0), at(1), at(2)},
             arrays_[lows], of_layer(z_highs, z + 1), whole_vectors(count_));
    if (z >= tile_.z - 1)
      L::fluxes(gas_, method, of_layer(z_highs, z), arrays_[lows], of_layer(z_fluxes, z),
                whole_vectors(count_));
  }

  /// Computes the flux into each cell from its neighbour, which is `next` floats before it.
  void compute_fluxes_in_layer(int axis, int next, int z, SoaView fluxes) const {
    const AxisMethod method = method_along(axis, grid_, config_, step_);
    const auto at = [&](int offset) { return cells_of(z).rotated_to(axis) + (offset - 1) * next; };
    L::faces(method, {}, {at(-2), at(-1), at(0), at(1), at(2)}, arrays_[lows], arrays_[highs],
             whole_vectors(count_ + 2 * next));
    L::fluxes(gas_, method, arrays_[highs], arrays_[lows] + next, fluxes, whole_vectors(count_ + next));
  }

  [[nodiscard]] unsigned update_row(const StageBuffers& buffers, int row, int z) const {
    const int at = row * grid_.pitch;
    const Index i = cell_index_3d(grid_, tile_.x, tile_.y + row, z);
    auto* update = &L::template update<false>;
    if (config_.stage.finds_max_rate != 0) update = &L::template update<true>;
    return update(
        grid_, gas_, config_, step_,
        {arrays_[east] + at, arrays_[east] + (at + 1), arrays_[north] + at, arrays_[north] + (at + stride_),
         of_layer(z_fluxes, z - 1) + at, of_layer(z_fluxes, z) + at},
        buffers.start->data() + i, buffers.from->data() + i, buffers.to->data() + i, tile_.columns);
  }

  Grid3D grid_;
  Gas gas_;
  StageConfig config_;
  Step step_;
  Tile tile_;
  int face_radius_;
  int stride_;  ///< Floats to the furthest neighbour within a layer.
  int count_;
  std::array<SoaView, array_count> arrays_;
};

template <bool Is3d, bool SolidsOrGravity>
unsigned march_tile(Grid3D grid, Gas gas, StageConfig config, Tile tile, const StageBuffers& buffers) {
  return TileMarch<Is3d, SolidsOrGravity>(grid, gas, config, buffers.clock->data()->step, tile)
      .march_layers(buffers);
}

}  // namespace

void march_gas_on_cpu(Grid grid, Gas gas, Stage stage, const StageBuffers& buffers) {
  cpu::march(grid, GasPhysics{gas}, stage, buffers);
}

void march_general_on_cpu(Grid3D grid, Gas gas, StageConfig config, const StageBuffers& buffers) {
  if (buffers.clock->data()->step.failed != 0) return;
  const bool is_3d = grid.dimensions == 3;
  auto* march = config.has_solids_or_gravity != 0 ? march_tile<false, true> : march_tile<false, false>;
  if (is_3d) march = config.has_solids_or_gravity != 0 ? march_tile<true, true> : march_tile<true, false>;

  // A tile's buffers should fit the L2 cache, and each thread should get as many tiles.
  const auto divide_up = [](int length, int max_length) { return (length + max_length - 1) / max_length; };
  const int tiles_x = is_3d ? 1 : divide_up(grid.columns, 256);
  const int tiles_y = divide_up(grid.rows, std::max(8, 768 / grid.pitch));
  const int threads = cpu::thread_count();
  const int tiles_z =
      std::min(divide_up(grid.layers, 6), divide_up(divide_up(grid.layers, 32), threads) * threads);
  const auto cut = [](int length, int parts, int k) { return static_cast<int>(Index{length} * k / parts); };

  const std::size_t tiles = static_cast<std::size_t>(tiles_x) * tiles_y * tiles_z;
  // Waking a thread takes as long as a few thousand cells.
  const bool is_small = Index{grid.columns} * grid.rows * grid.layers < 4096;
  cpu::parallel_for(tiles, is_small ? tiles : 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t number = begin; number < end; ++number) {
      const auto k = static_cast<int>(number);
      const auto corner = [&](int far) {
        return std::array{cut(grid.columns, tiles_x, k % tiles_x + far),
                          cut(grid.rows, tiles_y, k / tiles_x % tiles_y + far),
                          cut(grid.layers, tiles_z, k / tiles_x / tiles_y + far)};
      };
      const auto [x, y, z] = corner(0);
      const auto [end_x, end_y, end_z] = corner(1);
      atomicMax(buffers.max_rate->data(),
                march(grid, gas, config, {x, y, z, end_x - x, end_y - y, end_z - z}, buffers));
    }
  });
}

}  // namespace warpglass::euler
