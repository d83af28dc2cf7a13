#include "compute/simulations/minimise/brute_force/sweep_cpu.h"

#include "compute/device/cpu/loops.h"
#include "compute/simulations/minimise/sampler.h"

namespace warpglass::minimise {
namespace {

constexpr int max_lanes = Sampler<float>::max_lanes;
constexpr int max_steps = 160;

struct Stretch {
  int first;
  int count;
};

Stretch part_of(int count, int size, std::size_t part) {
  const int first = static_cast<int>(part) * size;
  return {first, std::min(size, count - first)};
}

void count_gaps(std::span<const float> values, const SweepOutput& output) {
  unsigned unusable = 0;
  unsigned masked = 0;
  for (const float value : values) {
    unusable += 1 - is_usable(value);
    masked += value == masked_value() ? 1 : 0;
  }
  atomic_add_64(output.counts + SKIPPED_NODES, unusable - masked);
  atomic_add_64(output.counts + MASKED_NODES, masked);
}

/// The lanes hold a patch of v and w, while z and the columns take turns. So the interpreter keeps whatever
/// depends only on the patch, and a node costs three vector minima, as in tile_kernels.h.
class PatchScanner {
 public:
  PatchScanner(const Grid& grid, const SweepOutput& output, Stretch vs, Stretch ws)
      : grid_(&grid),
        out_(&output),
        sampler_(grid.objective().problem()),
        vs_(vs),
        ws_(ws),
        lanes_(vs.count * ws.count) {
    Patch coordinates{};
    for (int axis = 3; axis < std::ssize(grid.rulers()); ++axis) {
      for (int lane = 0; lane < lanes_; ++lane)
        coordinates[lane] = node(axis, axis == 3 ? vs.first + lane / ws.count : ws.first + lane % ws.count);
      sampler_.set(axis, std::span<const float>(coordinates).first(lanes_));
    }
  }

  void scan(Stretch columns, Stretch zs) {
    Patch empty{};
    empty.fill(infinity());
    std::vector<Patch> over_columns(zs.count, empty);
    Patch over_all = empty;
    for (int column = columns.first; column < columns.first + columns.count; ++column) {
      const int x = column % grid_->lattice().count[0];
      const int y = column / grid_->lattice().count[0];
      sampler_.set(0, node(0, x));
      sampler_.set(1, node(1, y));
      Patch over_z = empty;
      for (int z = zs.first; z < zs.first + zs.count; ++z) {
        sampler_.set(2, node(2, z));
        const float lowest = take(sampler_.run(), over_z, over_columns[z - zs.first]);
        lower(0, x, 1, y, lowest);
        lower(0, x, 2, z, lowest);
        lower(1, y, 2, z, lowest);
        atomic_min_float_if_lower(out_->cells + voxel_of(out_->maps, x, y, z), lowest);
      }
      project(over_z, {{0, x}, {1, y}});
      cpu::for_each_lane(0, lanes_, [&](int lane) { over_all[lane] = min_of(over_all[lane], over_z[lane]); });
    }
    for (int z = 0; z < zs.count; ++z) project(over_columns[z], {{2, zs.first + z}});
    for (int lane = 0; lane < lanes_ && has_w(); ++lane)
      lower(3, vs_.first + lane / ws_.count, 4, ws_.first + lane % ws_.count, over_all[lane]);
  }

 private:
  using Patch = std::array<float, max_lanes>;

  [[nodiscard]] bool has_w() const { return out_->maps.axes > 4; }
  [[nodiscard]] float node(int axis, int index) const {
    return node_at(grid_->lattice(), grid_->nodes().data(), axis, index);
  }
  void lower(int a, int i, int b, int j, float value) const {
    atomic_min_float_if_lower(out_->cells + cell_of(out_->maps, a, i, b, j), value);
  }

  /// Gives the lowest of the values.
  float take(std::span<const float> values, Patch& first, Patch& second) const {
    // Several running minima, since each must wait for its last comparison.
    constexpr int abreast = 32;
    std::array<float, abreast> lowest{};
    std::array<int, abreast> gaps{};
    lowest.fill(infinity());
    const auto take_some = [&](int from, int count) {
      cpu::for_each_lane(0, count, [&](int i) {
        const int usable = is_usable(values[from + i]);
        const float value = usable != 0 ? values[from + i] : infinity();
        first[from + i] = min_of(first[from + i], value);
        second[from + i] = min_of(second[from + i], value);
        lowest[i] = min_of(lowest[i], value);
        gaps[i] |= 1 - usable;
      });
    };
    int from = 0;
    for (; from + abreast <= lanes_; from += abreast) take_some(from, abreast);
    take_some(from, lanes_ - from);
    for (int half = abreast / 2; half > 0; half /= 2) {
      cpu::for_each_lane(0, half, [&](int i) {
        lowest[i] = min_of(lowest[i], lowest[i + half]);
        gaps[i] |= gaps[i + half];
      });
    }
    if (gaps[0] != 0) count_gaps(values, *out_);
    return lowest[0];
  }

  /// Into the maps of v and of w against each of the earlier axes, at an index along it.
  void project(const Patch& patch, std::initializer_list<std::pair<int, int>> others) const {
    if (out_->maps.axes < 4) return;
    Patch by_w = patch;
    for (int i = 0; i < vs_.count; ++i) {
      const float* const row = patch.data() + static_cast<std::ptrdiff_t>(i) * ws_.count;
      cpu::for_each_lane(0, ws_.count, [&](int j) { by_w[j] = min_of(by_w[j], row[j]); });
      const float by_v = *std::min_element(row, row + ws_.count);
      for (const auto& [axis, index] : others) lower(axis, index, 3, vs_.first + i, by_v);
    }
    for (int j = 0; j < ws_.count && has_w(); ++j) {
      for (const auto& [axis, index] : others) lower(axis, index, 4, ws_.first + j, by_w[j]);
    }
  }

  const Grid* grid_;
  const SweepOutput* out_;
  Sampler<float> sampler_;
  Stretch vs_;
  Stretch ws_;
  int lanes_;
};

}  // namespace

void interpret_nodes(const Grid& grid, int first_column, int columns, const SweepOutput& output) {
  const Index length = grid.lattice().stride[0];

  grid.interpret(
      std::array{first_column * length}, columns * length, [&](std::size_t /*which*/, const Grid::Run& run) {
        for (std::size_t lane = 0; lane < run.values.size(); ++lane) {
          std::array<int, MOST_AXES> index{};
          for (int axis = 0; axis < MOST_AXES; ++axis) index[axis] = run.indices[axis][lane];
          if (is_usable(run.values[lane]) != 0)
            project_node(output.maps, output.maps.axes, index.data(), run.values[lane], output.cells);
        }
        count_gaps(run.values, output);
      });
}

void interpret_patches(const Grid& grid, int first_column, int columns, const SweepOutput& output) {
  const auto& count = grid.lattice().count;
  const int width = std::min(count[4], max_lanes);
  const int height = max_lanes / width;
  const std::size_t across = ceil_div(count[4], width);
  const std::size_t patches = across * ceil_div(count[3], height);
  const std::size_t legs = patches * ceil_div(count[2], max_steps);
  // The more columns a scanner takes, the less it spends on the maps.
  const int together =
      ceil_div(columns, static_cast<int>(1 + 3 * static_cast<std::size_t>(cpu::thread_count()) / legs));
  cpu::parallel_for(legs * ceil_div(columns, together), 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t task = begin; task < end; ++task) {
      PatchScanner scanner(grid, output, part_of(count[3], height, task % patches / across),
                           part_of(count[4], width, task % across));
      const Stretch own = part_of(columns, together, task / legs);
      cpu::vectorised([&] {
        scanner.scan({first_column + own.first, own.count},
                     part_of(count[2], max_steps, task % legs / patches));
      });
    }
  });
}

}  // namespace warpglass::minimise
