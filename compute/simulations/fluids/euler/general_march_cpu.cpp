// A thread marches up a tile, a layer at a time. A tile's layer is one run of memory, ghost columns and all,
// so the loops are long even where rows are short. The arithmetic is the portable kernel's, in the same
// order, so the two agree to the bit.
#include <array>
#include <vector>

#include "compute/device/cpu/loops.h"
#include "compute/simulations/fluids/euler/general_march.h"

namespace warpglass::euler {
namespace {

using cpu::for_each_lane;

/// A run of sites or of transports, as an array for each member: that is what vectors load.
class Run {
 public:
  static constexpr int members = 6;

  Run() = default;
  Run(float* memory, std::size_t length) {
    for (int k = 0; k < members; ++k) members_.at(k) = memory + k * length;
  }

  template <bool HasThird, bool HasBodies>
  [[nodiscard]] Site site(int i) const {
    return {members_[0][i], members_[1][i],
            members_[2][i], HasThird ? members_[3][i] : 0,
            members_[4][i], HasBodies ? members_[5][i] : 0};
  }
  template <bool HasThird>
  [[nodiscard]] Transport transport(int i) const {
    return {members_[0][i], members_[1][i], members_[2][i], HasThird ? members_[3][i] : 0, members_[4][i]};
  }

  template <bool HasThird>
  void set(int i, Transport value) const {
    members_[0][i] = value.mass;
    members_[1][i] = value.normal;
    members_[2][i] = value.second;
    if (HasThird) members_[3][i] = value.third;
    members_[4][i] = value.energy;
  }
  template <bool HasThird, bool HasBodies>
  void set(int i, Site value) const {
    set<HasThird>(i, Transport{value.density, value.normal, value.second, value.third, value.pressure});
    if (HasBodies) members_[5][i] = value.solid;
  }

  [[nodiscard]] Run operator+(int offset) const {
    Run shifted = *this;
    for (float*& member : shifted.members_) member += offset;
    return shifted;
  }
  /// As seen_along, but it moves no data.
  [[nodiscard]] Run along(int axis) const {
    Run turned = *this;
    if (axis != AXIS_X) std::swap(turned.members_[1], turned.members_.at(axis == AXIS_Y ? 3 : 2));
    return turned;
  }

 private:
  std::array<float*, members> members_{};
};

/// Each step of the march is one vector loop, with its switches fixed.
template <bool Is3d, bool HasBodies>
struct Loops {
  static Block fixed(Block block) {
    block.dimensions = Is3d ? 3 : 2;
    return block;
  }
  static Method fixed(Method method, int reconstruction, int hllc) {
    return {reconstruction, hllc, Is3d, HasBodies, HasBodies, method.theta, method.least_speed};
  }

  static void load(Block block, Gas gas, const float* from, Run sites, int count) {
    cpu::vectorised([=] {
      const Block own = fixed(block);
      const Gas kind = gas;
      const Run to = sites;
      for_each_lane(0, count, [&, from = from](int i) {
        to.set<Is3d, HasBodies>(i, site_of(kind, HasBodies, load_parcel(own, from, i)));
      });
    });
  }

  template <int Reconstruction>
  static void faces_by(Method method, Climbs climbs, const std::array<Run, 5>& line, Run lows, Run highs,
                       int count) {
    cpu::vectorised([&] {
      for_each_lane(0, count, [=, method = fixed(method, Reconstruction, 0)](int i) {
        const auto at = [&](int k) { return line[k].template site<Is3d, HasBodies>(i); };
        const SiteFaces faces = site_faces(method, climbs, at(0), at(1), at(2), at(3), at(4));
        lows.set<Is3d, HasBodies>(i, faces.low);
        highs.set<Is3d, HasBodies>(i, faces.high);
      });
    });
  }
  static void faces(Method method, Climbs climbs, const std::array<Run, 5>& line, Run lows, Run highs,
                    int count) {
    void (*loop)(Method, Climbs, const std::array<Run, 5>&, Run, Run, int) = &faces_by<RECONSTRUCT_MINMOD>;
    if (method.reconstruction == RECONSTRUCT_CWENO) loop = &faces_by<RECONSTRUCT_CWENO>;
    if (method.reconstruction == RECONSTRUCT_WENO5) loop = &faces_by<RECONSTRUCT_WENO5>;
    loop(method, climbs, line, lows, highs, count);
  }

  template <bool Hllc>
  static void fluxes_by(Gas gas, Method method, Run highs, Run lows, Run fluxes, int count) {
    cpu::vectorised([&] {
      for_each_lane(0, count, [=, method = fixed(method, 0, Hllc)](int i) {
        fluxes.set<Is3d>(
            i, flux_between(gas, method, highs.site<Is3d, HasBodies>(i), lows.site<Is3d, HasBodies>(i)));
      });
    });
  }
  static void fluxes(Gas gas, Method method, Run highs, Run lows, Run fluxes, int count) {
    (method.hllc != 0 ? fluxes_by<true> : fluxes_by<false>)(gas, method, highs, lows, fluxes, count);
  }

  /// `faces` are the fluxes in and out along each axis. Gives the largest crossing rate, if it measures.
  template <bool Measures>
  static unsigned update(Block block, Gas gas, Recipe recipe, Step step, const std::array<Run, 6>& faces,
                         const float* first, const float* from, float* to, int count) {
    unsigned largest = 0;
    cpu::vectorised([&] {
      unsigned rate = 0;
      Recipe own = recipe;
      own.has_bodies = HasBodies;
      for_each_lane(0, count, [=, &rate, block = fixed(block)](int i) {
        const auto at = [&](int k) { return faces[k].template transport<Is3d>(i); };
        const Parcel q = load_parcel(block, from, i);
        Parcel change = with_outflow({}, AXIS_X, block, step, net_of(at(0), at(1)));
        if (Is3d) change = with_outflow(change, AXIS_Y, block, step, net_of(at(2), at(3)));
        change = with_outflow(
            change, AXIS_Z, block, step,
            HasBodies ? net_with_weight(at(4), at(5), own.height_of_cell, q.density) : net_of(at(4), at(5)));
        const Parcel next = parcel_after(own, load_parcel(block, first, i), q, change);
        store_parcel(block, to, i, next);
        const unsigned found = Measures ? parcel_rate(block, gas, HasBodies, next) : 0;
        rate = found > rate ? found : rate;
      });
      largest = rate;
    });
    return largest;
  }
};

/// Whole rows in 3D, and part of one in 2D.
struct Tile {
  int x, y, z;
  int columns, rows, layers;
};

template <bool Is3d, bool HasBodies>
class TileMarch {
 public:
  TileMarch(Block block, Gas gas, Recipe recipe, Step step, Tile tile)
      : block_(block),
        gas_(gas),
        recipe_(recipe),
        step_(step),
        tile_(tile),
        near_(face_reach(recipe.reconstruction)),
        stride_(Is3d ? block.pitch : 1),
        count_((tile.rows - 1) * block.pitch + tile.columns) {
    // Kept, since the kernel would have to clear fresh pages for every tile.
    thread_local std::vector<float> memory;
    const int margin = (GHOSTS * stride_ + 2 * lanes) / lanes * lanes;
    // An odd number of cache lines, so that the arrays do not all fall in the same sets.
    const std::size_t length = ((static_cast<std::size_t>(count_ + 2 * margin) / 16 + 1) | 1U) * 16;
    memory.resize(std::max(memory.size(), runs_.size() * Run::members * length + 16));
    float* aligned = memory.data() + (16 - reinterpret_cast<std::uintptr_t>(memory.data()) / 4 % 16) % 16;
    for (std::size_t k = 0; k < runs_.size(); ++k)
      runs_.at(k) = Run(aligned + k * Run::members * length, length) + margin;
  }

  unsigned march_layers(const StageBuffers& buffers) {
    const int rim = (near_ + 1) * stride_;
    unsigned rate = 0;
    // Layers below the tile only fill the buffers.
    for (int z = tile_.z - 2 * near_ - 2; z < tile_.z + tile_.layers; ++z) {
      const int newest = z + near_ + 1;
      L::load(block_, gas_, buffers.from->data() + block_index(block_, tile_.x, tile_.y, newest) - rim,
              sites_of(newest) + -rim, count_ + 2 * rim);
      if (z >= tile_.z - 2) cross_layers(z);
      if (z < tile_.z) continue;
      cross_within_layer(AXIS_X, 1, z, runs_[east]);
      if (Is3d) cross_within_layer(AXIS_Y, stride_, z, runs_[north]);
      for (int row = 0; row < tile_.rows; ++row) rate = std::max(rate, update_row(buffers, row, z));
    }
    return rate;
  }

 private:
  using L = Loops<Is3d, HasBodies>;
  static constexpr int lanes = 8;
  /// Places in runs_. The first five hold layers of sites, and those along z are two, which take turns.
  enum : std::uint8_t {
    lows = 5,
    highs,
    east,
    north,
    z_highs,
    z_fluxes = z_highs + 2,
    run_count = z_fluxes + 2
  };

  static int whole_vectors(int count) { return (count + lanes - 1) / lanes * lanes; }
  [[nodiscard]] Run sites_of(int z) const { return runs_.at((z + 10) % (2 * near_ + 1)); }
  [[nodiscard]] Run of_layer(int pair, int z) const { return runs_.at(pair + (z & 1)); }

  /// The flux between layers z and z + 1.
  void cross_layers(int z) const {
    const Method method = method_along(AXIS_Z, block_, recipe_, step_);
    const auto at = [&](int offset) { return sites_of(z + 1 + offset).along(AXIS_Z); };
    L::faces(method, climbs_about(block_, recipe_, z + 1), {at(-2), at(-1), at(0), at(1), at(2)}, runs_[lows],
             of_layer(z_highs, z + 1), whole_vectors(count_));
    if (z >= tile_.z - 1)
      L::fluxes(gas_, method, of_layer(z_highs, z), runs_[lows], of_layer(z_fluxes, z),
                whole_vectors(count_));
  }

  /// The flux into each cell from the one `next` before it.
  void cross_within_layer(int axis, int next, int z, Run fluxes) const {
    const Method method = method_along(axis, block_, recipe_, step_);
    const auto at = [&](int offset) { return sites_of(z).along(axis) + (offset - 1) * next; };
    L::faces(method, {}, {at(-2), at(-1), at(0), at(1), at(2)}, runs_[lows], runs_[highs],
             whole_vectors(count_ + 2 * next));
    L::fluxes(gas_, method, runs_[highs], runs_[lows] + next, fluxes, whole_vectors(count_ + next));
  }

  [[nodiscard]] unsigned update_row(const StageBuffers& buffers, int row, int z) const {
    const int at = row * block_.pitch;
    const Index i = block_index(block_, tile_.x, tile_.y + row, z);
    auto* update = &L::template update<false>;
    if (recipe_.stage.measures != 0) update = &L::template update<true>;
    return update(block_, gas_, recipe_, step_,
                  {runs_[east] + at, runs_[east] + (at + 1), runs_[north] + at, runs_[north] + (at + stride_),
                   of_layer(z_fluxes, z - 1) + at, of_layer(z_fluxes, z) + at},
                  buffers.first->data() + i, buffers.from->data() + i, buffers.to->data() + i, tile_.columns);
  }

  Block block_;
  Gas gas_;
  Recipe recipe_;
  Step step_;
  Tile tile_;
  int near_;
  int stride_;  ///< To the furthest neighbour in a layer.
  int count_;
  std::array<Run, run_count> runs_;
};

template <bool Is3d, bool HasBodies>
unsigned march_tile(Block block, Gas gas, Recipe recipe, Tile tile, const StageBuffers& buffers) {
  return TileMarch<Is3d, HasBodies>(block, gas, recipe, buffers.clock->data()->step, tile)
      .march_layers(buffers);
}

}  // namespace

void march_general_on_cpu(Block block, Gas gas, Recipe recipe, const StageBuffers& buffers) {
  if (buffers.clock->data()->step.failed != 0) return;
  const bool is_3d = block.dimensions == 3;
  auto* march = recipe.has_bodies != 0 ? march_tile<false, true> : march_tile<false, false>;
  if (is_3d) march = recipe.has_bodies != 0 ? march_tile<true, true> : march_tile<true, false>;

  // A tile's buffers should fit the second-level cache, and each thread should get as many tiles.
  const auto pieces = [](int length, int most) { return (length + most - 1) / most; };
  const int across = is_3d ? 1 : pieces(block.columns, 256);
  const int bands = pieces(block.rows, std::max(8, 768 / block.pitch));
  const int threads = cpu::thread_count();
  const int stack = std::min(pieces(block.layers, 6), pieces(pieces(block.layers, 32), threads) * threads);
  const auto cut = [](int length, int parts, int k) { return static_cast<int>(Index{length} * k / parts); };

  const std::size_t tiles = static_cast<std::size_t>(across) * bands * stack;
  // Waking a thread takes as long as a few thousand cells.
  const bool is_small = Index{block.columns} * block.rows * block.layers < 4096;
  cpu::parallel_for(tiles, is_small ? tiles : 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t number = begin; number < end; ++number) {
      const auto k = static_cast<int>(number);
      const auto corner = [&](int far) {
        return std::array{cut(block.columns, across, k % across + far),
                          cut(block.rows, bands, k / across % bands + far),
                          cut(block.layers, stack, k / across / bands + far)};
      };
      const auto [x, y, z] = corner(0);
      const auto [end_x, end_y, end_z] = corner(1);
      atomicMax(buffers.fastest->data(),
                march(block, gas, recipe, {x, y, z, end_x - x, end_y - y, end_z - z}, buffers));
    }
  });
}

}  // namespace warpglass::euler
