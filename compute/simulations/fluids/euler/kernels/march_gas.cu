// The tuned CUDA stages of the gas. The plain 2D scheme uses finite_volume/march.cuh, and this file has the
// general one. Here too a warp marches along a strip. Neighbours in z stay in registers, and those in x come
// by a shuffle. In 3D a block's warps take neighbouring rows, and exchange values along y in shared memory.
#include "compute/numerics/finite_volume/march.cuh"
#include "compute/numerics/finite_volume/warp.cuh"
#include "compute/simulations/fluids/euler/kernels/march_gas.h"

namespace warpglass::euler {
namespace {

/// The choices that are fixed when a variant of the kernel is compiled.
template <int Dimensions, int Reconstruction, bool IsPlain>
struct Variant {
  static constexpr int dimensions = Dimensions;
  static constexpr int face_radius = reconstruction_radius(Reconstruction);
  static constexpr int radius = face_radius + 1;
  static constexpr int strip_columns = warp_size - 2 * radius;
  static constexpr int warps = Dimensions == 3 ? warps_3d : warps_2d;
  static constexpr int blocks_per_sm = Dimensions == 3 ? (IsPlain ? 3 : 2) : 4;

  static __device__ StageConfig with_constants(StageConfig config) {
    config.reconstruction = Reconstruction;
    return IsPlain ? plain_config(config) : config;
  }

  /// at(offset) returns a neighbouring cell. It is called only for those that the scheme needs.
  template <class At>
  static __device__ FaceStates faces(AxisMethod method, PotentialSteps potential, Primitive3D here,
                                     const At& at) {
    const Primitive3D before = at(-1);
    const Primitive3D after = at(1);
    return reconstruct_faces(method, potential, face_radius > 1 ? at(-2) : before, before, here, after,
                             face_radius > 1 ? at(2) : after);
  }

  static __device__ Primitive3D shuffle(Primitive3D own, int offset) {
    const auto fetch = [offset](float value) { return shuffle_by(value, offset); };
    return {fetch(own.rho),  fetch(own.u_n),
            fetch(own.u_t1), Dimensions == 3 ? fetch(own.u_t2) : 0,
            fetch(own.p),    IsPlain ? 0 : fetch(own.solid)};
  }

  static __device__ Flux3D shuffle(Flux3D own, int offset) {
    const auto fetch = [offset](float value) { return shuffle_by(value, offset); };
    return {fetch(own.mass), fetch(own.momentum_n), fetch(own.momentum_t1),
            Dimensions == 3 ? fetch(own.momentum_t2) : 0, fetch(own.energy)};
  }
};

/// Aligned, so that it moves eight bytes at a time.
template <class T>
struct alignas(8) Aligned8 {
  T value;
};

/// One layer of a block's tile in shared memory, rotated to face y. Each array starts at the lowest row that
/// it needs.
template <class V>
struct SharedTile {
  Aligned8<Primitive3D> cells[V::warps + 2 * V::radius][warp_size];
  Aligned8<Primitive3D> highs[V::warps + 1][warp_size];
  Aligned8<Primitive3D> top_low[warp_size];
  Aligned8<Flux3D> fluxes[V::warps + 1][warp_size];

  /// Returns the flux difference along y. Each warp computes its own row's faces and south flux, and three
  /// warps also take one job each in the halo. No warp reads `cells` between the two barriers, so `between`
  /// may store the next layer there.
  template <class Between>
  __device__ Flux3D y_flux_difference(Gas gas, AxisMethod method, Primitive3D here, const Between& between) {
    const int lane = static_cast<int>(threadIdx.x);
    const int warp = static_cast<int>(threadIdx.y);
    const auto faces_of_row = [&](int row, Primitive3D middle) {
      return V::faces(method, {}, middle,
                      [&](int offset) { return cells[row + offset + V::radius][lane].value; });
    };
    const FaceStates own = faces_of_row(warp, here);
    highs[warp + 1][lane].value = own.high;
    if (warp < 2) {
      const int row = warp == 0 ? -1 : V::warps;
      const FaceStates halo = faces_of_row(row, cells[row + V::radius][lane].value);
      if (warp == 0) highs[0][lane].value = halo.high;
      if (warp == 1) top_low[lane].value = halo.low;
    }
    __syncthreads();
    const Flux3D south = face_flux(gas, method, highs[warp][lane].value, own.low);
    fluxes[warp][lane].value = south;
    if (warp == 2)
      fluxes[V::warps][lane].value = face_flux(gas, method, highs[V::warps][lane].value, top_low[lane].value);
    between();
    __syncthreads();
    return flux_difference(south, fluxes[warp + 1][lane].value);
  }
};

/// Which cells a thread works on. In 3D the bands of rows lie end to end, each with its ghost columns, so
/// that a warp is not left half empty where a row ends.
template <class V>
struct ThreadCells {
  int x, y;
  float sign = 1;  ///< It is −1 in the ghost cell of a wall, which reverses rho_u.
  int halo_row;    ///< The halo row that this warp loads, if it `loads_halo`, counted within the tile.
  int halo_y;
  bool owns_column, loads_halo;

  __device__ ThreadCells(Grid3D grid, StageConfig config) {
    const int lane = static_cast<int>(threadIdx.x);
    const int warp = static_cast<int>(threadIdx.y);
    const int width = grid.columns + 2 * V::radius;
    const int strip = static_cast<int>(V::dimensions == 3 ? blockIdx.x : blockIdx.x * V::warps + warp);
    const int along = strip * V::strip_columns + lane;
    const int first_row = along / width * (V::dimensions == 3 ? V::warps : 1);
    const int row = first_row + (V::dimensions == 3 ? warp : 0);
    x = along % width - V::radius;
    owns_column =
        lane >= V::radius && lane < warp_size - V::radius && x >= 0 && x < grid.columns && row < grid.rows;
    // Filling the ghost cells on the left and right would touch a scattered sector for each, and take a sixth
    // of the time. So a ghost cell's lane reads the cell that it would copy.
    const int kind = x < 0 ? config.left_kind : config.right_kind;
    if (V::dimensions == 3 && (x < 0 || x >= grid.columns) && kind != BOUNDARY_FIXED) {
      const int inside = source_of_ghost(kind, x < 0 ? -1 - x : x - grid.columns, grid.columns);
      x = x < 0 ? inside : grid.columns - 1 - inside;
      sign = kind == BOUNDARY_WALL ? -1 : 1;
    }
    const int halo = V::warps - 1 - warp;
    loads_halo = halo < 2 * V::radius;
    halo_row = halo < V::radius ? -1 - halo : V::warps + halo - V::radius;
    // Threads past the end still reach the barriers, so they read a valid row.
    y = min(row, grid.rows + GHOST_LAYERS - 1);
    halo_y = min(first_row + halo_row, grid.rows + GHOST_LAYERS - 1);
  }
};

// NOLINTBEGIN(readability-function-size): its window of layers must stay in one function's registers.
template <class V>
__global__ void __launch_bounds__(warp_size* V::warps, V::blocks_per_sm)
    march_general(Grid3D grid, Gas gas, StageConfig config, int strip_layers, const Clock* __restrict__ clock,
                  const float* start, const float* __restrict__ from, float* to, unsigned* max_rate,
                  BlockStamp* stamps) {
  const Stamper stamper(stamps);
  constexpr bool is_3d = V::dimensions == 3;
  __shared__ SharedTile<V> tile;
  grid.dimensions = V::dimensions;
  config = V::with_constants(config);
  const Step step = clock->step;
  if (step.failed != 0) return;
  const AxisMethod along_x = method_along(AXIS_X, grid, config, step);
  const AxisMethod along_y = method_along(AXIS_Y, grid, config, step);
  const AxisMethod along_z = method_along(AXIS_Z, grid, config, step);

  const ThreadCells<V> mine(grid, config);
  const int begin = static_cast<int>(blockIdx.y) * strip_layers;
  const int end = min(begin + strip_layers, grid.layers);
  Index i = cell_index_3d(grid, mine.x, mine.y, begin);
  const int to_halo = (mine.halo_y - mine.y) * grid.pitch;
  const auto load_layer = [&](int offset) { return load_3d(grid, from, i + offset * grid.layer_size); };
  const auto primitive = [&](Conserved3D q) {
    if (is_3d) q.rho_u *= mine.sign;
    return to_primitive_3d(gas, config.has_solids_or_gravity, q);
  };

  // A sliding window along z: the cell above this layer's, and the neighbours that its reconstruction reads.
  Primitive3D window[2 * V::face_radius + 1];
  const auto slide = [&](Conserved3D q) {
    for (int k = 0; k < 2 * V::face_radius; ++k) window[k] = window[k + 1];
    window[2 * V::face_radius] = primitive(q);
  };
  const auto faces_in_layer = [&](int z) {
    const auto at = [&](int offset) { return rotate_to(AXIS_Z, window[V::face_radius + offset]); };
    return V::faces(along_z, potential_steps_at(grid, config, z), at(0), at);
  };
  const auto store_layer_in_tile = [&](Conserved3D halo) {
    tile.cells[threadIdx.y + V::radius][threadIdx.x].value = rotate_to(AXIS_Y, window[V::face_radius]);
    if (mine.loads_halo)
      tile.cells[mine.halo_row + V::radius][threadIdx.x].value = rotate_to(AXIS_Y, primitive(halo));
  };

  for (int k = 0; k <= 2 * V::face_radius; ++k) window[k] = primitive(load_layer(k - V::radius));
  const Primitive3D high_below = faces_in_layer(begin - 1).high;
  slide(load_layer(V::face_radius));
  FaceStates faces = faces_in_layer(begin);
  Flux3D back = face_flux(gas, along_z, high_below, faces.low);
  Conserved3D ahead = load_layer(V::radius);
  if (is_3d) {
    store_layer_in_tile(mine.loads_halo ? load_3d(grid, from, i + to_halo) : Conserved3D{});
    __syncthreads();
  }

  unsigned rate = 0;
  for (int z = begin; z < end; ++z, i += grid.layer_size) {
    // Loads run well ahead of their use, so that arithmetic hides the wait for memory.
    const Primitive3D here = window[V::face_radius];
    slide(ahead);
    if (z + 1 < end) ahead = load_layer(V::radius + 1);
    Conserved3D halo;
    if (is_3d && mine.loads_halo) halo = load_3d(grid, from, i + grid.layer_size + to_halo);

    // There are no registers to spare for the step's starting state, so it is only prefetched into L2. One
    // instruction does it: every eighth lane asks for a sector of the same plane.
    if (const unsigned plane = threadIdx.x % 8; config.stage.start_weight > 0 && plane < V::dimensions + 2)
      prefetch(start + i + plane * grid.plane_size);

    const FaceStates across =
        V::faces(along_x, {}, here, [&](int offset) { return V::shuffle(here, offset); });
    const Flux3D east = face_flux(gas, along_x, across.high, V::shuffle(across.low, 1));
    Conserved3D change =
        add_flux_difference({}, AXIS_X, grid, step, flux_difference(V::shuffle(east, -1), east));
    if (is_3d) {
      const Flux3D net =
          tile.y_flux_difference(gas, along_y, rotate_to(AXIS_Y, here), [&] { store_layer_in_tile(halo); });
      change = add_flux_difference(change, AXIS_Y, grid, step, net);
    }

    const Conserved3D q = load_layer(0);
    const Conserved3D q_start =
        config.stage.start_weight > 0 && mine.owns_column ? load_3d(grid, start, i) : q;
    const Primitive3D high = faces.high;
    faces = faces_in_layer(z + 1);
    const Flux3D front = face_flux(gas, along_z, high, faces.low);
    change = add_flux_difference(change, AXIS_Z, grid, step,
                                 along_z.has_gravity != 0
                                     ? flux_difference_with_gravity(back, front, config.g_dz, q.rho)
                                     : flux_difference(back, front));
    back = front;

    if (!mine.owns_column) continue;
    const Conserved3D next = finish_gas_stage(config, q_start, q, change);
    store_3d(grid, to, i, next);
    if (config.stage.finds_max_rate != 0)
      rate = max(rate, gas_rate(grid, gas, config.has_solids_or_gravity, next));
  }
  if (config.stage.finds_max_rate != 0) warp_atomic_max(max_rate, rate);
}
// NOLINTEND(readability-function-size)

template <class V>
void launch_general(Grid3D grid, Gas gas, StageConfig config, const StageBuffers& buffers) {
  Device& device = buffers.to->device();
  auto* const kernel = march_general<V>;
  const Strips strips =
      general_strips(grid, V::radius, blocks_per_wave(device, kernel, warp_size * V::warps));
  launch_on_cuda(
      device, kernel,
      {"march_general", strips.layout, "compute/simulations/fluids/euler/kernels/march_gas.cu"},
      [&](BlockStamp* stamps) {
        kernel<<<dim3(strips.blocks.x, strips.blocks.y), dim3(warp_size, V::warps), 0, cuda_stream(device)>>>(
            grid, gas, config, strips.length, buffers.clock->data(), buffers.start->data(),
            buffers.from->data(), buffers.to->data(), buffers.max_rate->data(), stamps);
      });
}

template <int Dimensions>
auto* launcher_for(int reconstruction) {
  if (reconstruction == RECONSTRUCT_WENO5)
    return launch_general<Variant<Dimensions, RECONSTRUCT_WENO5, false>>;
  if (reconstruction == RECONSTRUCT_CWENO)
    return launch_general<Variant<Dimensions, RECONSTRUCT_CWENO, false>>;
  return launch_general<Variant<Dimensions, RECONSTRUCT_MINMOD, false>>;
}

}  // namespace

void march_gas_on_cuda(Grid grid, Gas gas, Stage stage, const StageBuffers& buffers) {
  launch_march(grid, GasPhysics{gas}, stage, buffers);
}

void march_general_on_cuda(Grid3D grid, Gas gas, StageConfig config, const StageBuffers& buffers) {
  auto* launcher =
      grid.dimensions == 3 ? launcher_for<3>(config.reconstruction) : launcher_for<2>(config.reconstruction);
  if (grid.dimensions == 3 && is_plain(config))
    launcher = launch_general<Variant<3, RECONSTRUCT_MINMOD, true>>;
  launcher(grid, gas, config, buffers);
}

}  // namespace warpglass::euler
