// As in finite_volume/march.cuh, a warp marches along a strip. Neighbours in z stay in registers, and those
// in x come by a shuffle. In 3D a block's warps take neighbouring rows, and meet along y in shared memory.
#include "compute/numerics/finite_volume/lanes.cuh"
#include "compute/simulations/fluids/euler/general_march.h"

namespace warpglass::euler {
namespace {

/// What is fixed when a kernel is compiled.
template <int Dimensions, int Reconstruction, bool IsPlain>
struct Kind {
  static constexpr int dimensions = Dimensions;
  static constexpr int near = face_reach(Reconstruction);
  static constexpr int reach = near + 1;
  static constexpr int strip_columns = warp_size - 2 * reach;
  static constexpr int warps = Dimensions == 3 ? solid_warps : flat_warps;
  static constexpr int blocks_per_sm = Dimensions == 3 ? (IsPlain ? 3 : 2) : 4;

  static __device__ Recipe fixed(Recipe recipe) {
    recipe.reconstruction = Reconstruction;
    return IsPlain ? plain_recipe(recipe) : recipe;
  }

  /// at(offset) gives a neighbour, and is asked only for those that the scheme needs.
  template <class At>
  static __device__ SiteFaces faces(Method method, Climbs climbs, Site here, const At& at) {
    const Site before = at(-1);
    const Site after = at(1);
    return site_faces(method, climbs, near > 1 ? at(-2) : before, before, here, after,
                      near > 1 ? at(2) : after);
  }

  static __device__ Site from_lane(Site own, int offset) {
    const auto fetch = [offset](float value) { return from_lane_at(value, offset); };
    return {fetch(own.density),  fetch(own.normal),
            fetch(own.second),   Dimensions == 3 ? fetch(own.third) : 0,
            fetch(own.pressure), IsPlain ? 0 : fetch(own.solid)};
  }

  static __device__ Transport from_lane(Transport own, int offset) {
    const auto fetch = [offset](float value) { return from_lane_at(value, offset); };
    return {fetch(own.mass), fetch(own.normal), fetch(own.second), Dimensions == 3 ? fetch(own.third) : 0,
            fetch(own.energy)};
  }
};

/// Aligned, so that it moves eight bytes at a time.
template <class T>
struct alignas(8) Paired {
  T value;
};

/// One layer of a block's tile, seen along y. Each array starts at the lowest row that it needs.
template <class K>
struct Tile {
  Paired<Site> sites[K::warps + 2 * K::reach][warp_size];
  Paired<Site> highs[K::warps + 1][warp_size];
  Paired<Site> top_low[warp_size];
  Paired<Transport> fluxes[K::warps + 1][warp_size];

  /// Each warp computes its own row's faces and low flux. Three warps also do one of the jobs at the rim.
  /// Between its two barriers no warp reads `sites`, so `between` may store the next layer there.
  template <class Between>
  __device__ Transport outflow(Gas gas, Method method, Site here, const Between& between) {
    const int lane = static_cast<int>(threadIdx.x);
    const int warp = static_cast<int>(threadIdx.y);
    const auto faces_of_row = [&](int row, Site middle) {
      return K::faces(method, {}, middle,
                      [&](int offset) { return sites[row + offset + K::reach][lane].value; });
    };
    const SiteFaces own = faces_of_row(warp, here);
    highs[warp + 1][lane].value = own.high;
    if (warp < 2) {
      const int row = warp == 0 ? -1 : K::warps;
      const SiteFaces rim = faces_of_row(row, sites[row + K::reach][lane].value);
      if (warp == 0) highs[0][lane].value = rim.high;
      if (warp == 1) top_low[lane].value = rim.low;
    }
    __syncthreads();
    const Transport south = flux_between(gas, method, highs[warp][lane].value, own.low);
    fluxes[warp][lane].value = south;
    if (warp == 2)
      fluxes[K::warps][lane].value =
          flux_between(gas, method, highs[K::warps][lane].value, top_low[lane].value);
    between();
    __syncthreads();
    return net_of(south, fluxes[warp + 1][lane].value);
  }
};

/// Where a thread works. In 3D the bands of rows lie end to end, each with its ghost columns, so that a warp
/// is not left half empty where a row ends.
template <class K>
struct Place {
  int x, y;
  float sign = 1;  ///< Of the momentum along x.
  int rim_row;     ///< In the tile: the row outside it that this warp loads, if it `loads_rim`.
  int rim_y;
  bool owns_column, loads_rim;

  __device__ Place(Block block, Recipe recipe) {
    const int lane = static_cast<int>(threadIdx.x);
    const int warp = static_cast<int>(threadIdx.y);
    const int width = block.columns + 2 * K::reach;
    const int strip = static_cast<int>(K::dimensions == 3 ? blockIdx.x : blockIdx.x * K::warps + warp);
    const int along = strip * K::strip_columns + lane;
    const int first_row = along / width * (K::dimensions == 3 ? K::warps : 1);
    const int row = first_row + (K::dimensions == 3 ? warp : 0);
    x = along % width - K::reach;
    owns_column =
        lane >= K::reach && lane < warp_size - K::reach && x >= 0 && x < block.columns && row < block.rows;
    // Filling ghosts on the left and right would touch a scattered sector for each, and take a sixth of the
    // time. So a ghost's lane reads the cell that it takes after.
    const int kind = x < 0 ? recipe.left_kind : recipe.right_kind;
    if (K::dimensions == 3 && (x < 0 || x >= block.columns) && kind != BOUNDARY_FIXED) {
      const int inside = source_of_ghost(kind, x < 0 ? -1 - x : x - block.columns, block.columns);
      x = x < 0 ? inside : block.columns - 1 - inside;
      sign = kind == BOUNDARY_WALL ? -1 : 1;
    }
    const int rim = K::warps - 1 - warp;
    loads_rim = rim < 2 * K::reach;
    rim_row = rim < K::reach ? -1 - rim : K::warps + rim - K::reach;
    // Threads past the end still meet the others, so they read a valid row.
    y = min(row, block.rows + GHOSTS - 1);
    rim_y = min(first_row + rim_row, block.rows + GHOSTS - 1);
  }
};

template <class K>
__global__ void __launch_bounds__(warp_size* K::warps, K::blocks_per_sm)
    march_general(Block block, Gas gas, Recipe recipe, int strip_layers, const Clock* __restrict__ clock,
                  const float* first, const float* __restrict__ from, float* to, unsigned* fastest,
                  BlockStamp* stamps) {
  const Stamper stamper(stamps);
  constexpr bool is_3d = K::dimensions == 3;
  __shared__ Tile<K> tile;
  block.dimensions = K::dimensions;
  recipe = K::fixed(recipe);
  const Step step = clock->step;
  if (step.failed != 0) return;
  const Method along_x = method_along(AXIS_X, block, recipe, step);
  const Method along_y = method_along(AXIS_Y, block, recipe, step);
  const Method along_z = method_along(AXIS_Z, block, recipe, step);

  const Place<K> place(block, recipe);
  const int begin = static_cast<int>(blockIdx.y) * strip_layers;
  const int end = min(begin + strip_layers, block.layers);
  Index i = block_index(block, place.x, place.y, begin);
  const int to_rim = (place.rim_y - place.y) * block.pitch;
  const auto load_layer = [&](int offset) { return load_parcel(block, from, i + offset * block.layer); };
  const auto site = [&](Parcel q) {
    if (is_3d) q.x *= place.sign;
    return site_of(gas, recipe.has_bodies, q);
  };

  // The cell above this layer's, with those that its faces look at.
  Site window[2 * K::near + 1];
  const auto slide = [&](Parcel q) {
    for (int k = 0; k < 2 * K::near; ++k) window[k] = window[k + 1];
    window[2 * K::near] = site(q);
  };
  const auto faces_in_layer = [&](int z) {
    const auto at = [&](int offset) { return seen_along(AXIS_Z, window[K::near + offset]); };
    return K::faces(along_z, climbs_about(block, recipe, z), at(0), at);
  };
  const auto fraction_layer = [&](Parcel rim) {
    tile.sites[threadIdx.y + K::reach][threadIdx.x].value = seen_along(AXIS_Y, window[K::near]);
    if (place.loads_rim)
      tile.sites[place.rim_row + K::reach][threadIdx.x].value = seen_along(AXIS_Y, site(rim));
  };

  for (int k = 0; k <= 2 * K::near; ++k) window[k] = site(load_layer(k - K::reach));
  const Site high_below = faces_in_layer(begin - 1).high;
  slide(load_layer(K::near));
  SiteFaces faces = faces_in_layer(begin);
  Transport back = flux_between(gas, along_z, high_below, faces.low);
  Parcel ahead = load_layer(K::reach);
  if (is_3d) {
    fraction_layer(place.loads_rim ? load_parcel(block, from, i + to_rim) : Parcel{});
    __syncthreads();
  }

  unsigned rate = 0;
  for (int z = begin; z < end; ++z, i += block.layer) {
    // Loads run well ahead of their use, so that arithmetic hides the wait for memory.
    const Site here = window[K::near];
    slide(ahead);
    if (z + 1 < end) ahead = load_layer(K::reach + 1);
    Parcel rim;
    if (is_3d && place.loads_rim) rim = load_parcel(block, from, i + block.layer + to_rim);

    // There are no registers to spare for the step's first state, so it is only called into the cache. One
    // instruction does it: every eighth lane fetches a sector of the same plane.
    if (const unsigned plane = threadIdx.x % 8; recipe.stage.kept > 0 && plane < K::dimensions + 2)
      prefetch(first + i + plane * block.plane);

    const SiteFaces across =
        K::faces(along_x, {}, here, [&](int offset) { return K::from_lane(here, offset); });
    const Transport east = flux_between(gas, along_x, across.high, K::from_lane(across.low, 1));
    Parcel change = with_outflow({}, AXIS_X, block, step, net_of(K::from_lane(east, -1), east));
    if (is_3d) {
      const Transport net =
          tile.outflow(gas, along_y, seen_along(AXIS_Y, here), [&] { fraction_layer(rim); });
      change = with_outflow(change, AXIS_Y, block, step, net);
    }

    const Parcel q = load_layer(0);
    const Parcel start = recipe.stage.kept > 0 && place.owns_column ? load_parcel(block, first, i) : q;
    const Site high = faces.high;
    faces = faces_in_layer(z + 1);
    const Transport front = flux_between(gas, along_z, high, faces.low);
    change = with_outflow(change, AXIS_Z, block, step,
                          along_z.climbs != 0 ? net_with_weight(back, front, recipe.height_of_cell, q.density)
                                              : net_of(back, front));
    back = front;

    if (!place.owns_column) continue;
    const Parcel next = parcel_after(recipe, start, q, change);
    store_parcel(block, to, i, next);
    if (recipe.stage.measures != 0) rate = max(rate, parcel_rate(block, gas, recipe.has_bodies, next));
  }
  if (recipe.stage.measures != 0) keep_largest_of_warp(fastest, rate);
}

template <class K>
void launch_general(Block block, Gas gas, Recipe recipe, const StageBuffers& buffers) {
  Device& device = buffers.to->device();
  auto* const kernel = march_general<K>;
  const Strips strips = general_strips(block, K::reach, wave_of(device, kernel, warp_size * K::warps));
  launch_on_cuda(
      device, kernel, {"march_general", strips.layout, "compute/simulations/fluids/euler/general_march.cu"},
      [&](BlockStamp* stamps) {
        kernel<<<dim3(strips.blocks.x, strips.blocks.y), dim3(warp_size, K::warps), 0, cuda_stream(device)>>>(
            block, gas, recipe, strips.length, buffers.clock->data(), buffers.first->data(),
            buffers.from->data(), buffers.to->data(), buffers.fastest->data(), stamps);
      });
}

template <int Dimensions>
auto* launcher_for(int reconstruction) {
  if (reconstruction == RECONSTRUCT_WENO5) return launch_general<Kind<Dimensions, RECONSTRUCT_WENO5, false>>;
  if (reconstruction == RECONSTRUCT_CWENO) return launch_general<Kind<Dimensions, RECONSTRUCT_CWENO, false>>;
  return launch_general<Kind<Dimensions, RECONSTRUCT_MINMOD, false>>;
}

}  // namespace

void march_general_on_cuda(Block block, Gas gas, Recipe recipe, const StageBuffers& buffers) {
  auto* launcher =
      block.dimensions == 3 ? launcher_for<3>(recipe.reconstruction) : launcher_for<2>(recipe.reconstruction);
  if (block.dimensions == 3 && is_plain(recipe)) launcher = launch_general<Kind<3, RECONSTRUCT_MINMOD, true>>;
  launcher(block, gas, recipe, buffers);
}

}  // namespace warpglass::euler
