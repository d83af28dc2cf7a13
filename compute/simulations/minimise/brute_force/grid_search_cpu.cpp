// The grid search on the CPU back end, which interprets the formula in SIMD lanes.
#include "compute/simulations/minimise/brute_force/grid_search.h"

#include "compute/device/cpu/loops.h"
#include "compute/simulations/minimise/problem/sampler.h"

namespace warpglass::minimise {
namespace {

constexpr int max_lanes = Sampler<float>::max_lanes;
constexpr int max_chunk_length = 160;

struct IndexRange {
  int first;
  int count;
};

IndexRange part_of(int count, int size, std::size_t part) {
  const int first = static_cast<int>(part) * size;
  return {first, std::min(size, count - first)};
}

void count_unusable(std::span<const float> values, const GridSearchOutput& output) {
  unsigned unusable = 0;
  unsigned masked = 0;
  for (const float value : values) {
    unusable += 1 - is_usable(value);
    masked += value == masked_value() ? 1 : 0;
  }
  atomic_add_64(output.counts + SKIPPED_NODES, unusable - masked);
  atomic_add_64(output.counts + MASKED_NODES, masked);
}

/// The SIMD lanes hold a patch of v and w, and the loops run over columns and z. So the interpreter computes
/// terms that depend only on v and w once. Each node then costs three vector minima, as in tile_kernels.h.
class PatchScanner {
 public:
  PatchScanner(const Grid& grid, const GridSearchOutput& output, IndexRange vs, IndexRange ws)
      : grid_(&grid),
        out_(&output),
        sampler_(grid.objective().problem()),
        vs_(vs),
        ws_(ws),
        lanes_(vs.count * ws.count) {
    Patch coordinates{};
    for (int axis = 3; axis < std::ssize(grid.grid_axes()); ++axis) {
      for (int lane = 0; lane < lanes_; ++lane)
        coordinates[lane] = node(axis, axis == 3 ? vs.first + lane / ws.count : ws.first + lane % ws.count);
      sampler_.set(axis, std::span<const float>(coordinates).first(lanes_));
    }
  }

  void scan(IndexRange columns, IndexRange zs) {
    Patch empty{};
    empty.fill(infinity());
    std::vector<Patch> over_columns(zs.count, empty);
    Patch over_all = empty;
    for (int column = columns.first; column < columns.first + columns.count; ++column) {
      const int x = column % grid_->layout().count[0];
      const int y = column / grid_->layout().count[0];
      sampler_.set(0, node(0, x));
      sampler_.set(1, node(1, y));
      Patch over_z = empty;
      for (int z = zs.first; z < zs.first + zs.count; ++z) {
        sampler_.set(2, node(2, z));
        const float lowest = accumulate(sampler_.run(), over_z, over_columns[z - zs.first]);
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
    return node_at(grid_->layout(), grid_->nodes().data(), axis, index);
  }
  void lower(int a, int i, int b, int j, float value) const {
    atomic_min_float_if_lower(out_->cells + cell_of(out_->maps, a, i, b, j), value);
  }

  /// Lowers two patches of running minima to `values`, and returns the lowest of the values.
  float accumulate(std::span<const float> values, Patch& first, Patch& second) const {
    // A single running minimum would make each comparison wait for the one before, so there are many.
    constexpr int accumulators = 32;
    std::array<float, accumulators> lowest{};
    std::array<int, accumulators> has_unusable{};
    lowest.fill(infinity());
    const auto accumulate_lanes = [&](int from, int count) {
      cpu::for_each_lane(0, count, [&](int i) {
        const int usable = is_usable(values[from + i]);
        const float value = usable != 0 ? values[from + i] : infinity();
        first[from + i] = min_of(first[from + i], value);
        second[from + i] = min_of(second[from + i], value);
        lowest[i] = min_of(lowest[i], value);
        has_unusable[i] |= 1 - usable;
      });
    };
    int from = 0;
    for (; from + accumulators <= lanes_; from += accumulators) accumulate_lanes(from, accumulators);
    accumulate_lanes(from, lanes_ - from);
    for (int half = accumulators / 2; half > 0; half /= 2) {
      cpu::for_each_lane(0, half, [&](int i) {
        lowest[i] = min_of(lowest[i], lowest[i + half]);
        has_unusable[i] |= has_unusable[i + half];
      });
    }
    if (has_unusable[0] != 0) count_unusable(values, *out_);
    return lowest[0];
  }

  /// Projects a patch onto the maps of v and of w against each of `others`, which are pairs of an axis and an
  /// index along it.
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
  const GridSearchOutput* out_;
  Sampler<float> sampler_;
  IndexRange vs_;
  IndexRange ws_;
  int lanes_;
};

}  // namespace

void interpret_nodes(const Grid& grid, int first_column, int columns, const GridSearchOutput& output) {
  const Index length = grid.layout().stride[0];

  grid.interpret(
      std::array{first_column * length}, columns * length, [&](std::size_t /*which*/, const Grid::Run& run) {
        for (std::size_t lane = 0; lane < run.values.size(); ++lane) {
          std::array<int, MAX_AXES> index{};
          for (int axis = 0; axis < MAX_AXES; ++axis) index[axis] = run.indices[axis][lane];
          if (is_usable(run.values[lane]) != 0)
            project_node(output.maps, output.maps.axes, index.data(), run.values[lane], output.cells);
        }
        count_unusable(run.values, output);
      });
}

void interpret_patches(const Grid& grid, int first_column, int columns, const GridSearchOutput& output) {
  const auto& count = grid.layout().count;
  const int width = std::min(count[4], max_lanes);
  const int height = max_lanes / width;
  const std::size_t across = ceil_div(count[4], width);
  const std::size_t patches = across * ceil_div(count[3], height);
  const std::size_t chunks = patches * ceil_div(count[2], max_chunk_length);
  // The more columns a scanner takes, the less of its time goes on updating the maps.
  const int columns_per_task =
      ceil_div(columns, static_cast<int>(1 + 3 * static_cast<std::size_t>(cpu::thread_count()) / chunks));
  cpu::parallel_for(chunks * ceil_div(columns, columns_per_task), 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t task = begin; task < end; ++task) {
      PatchScanner scanner(grid, output, part_of(count[3], height, task % patches / across),
                           part_of(count[4], width, task % across));
      const IndexRange task_columns = part_of(columns, columns_per_task, task / chunks);
      cpu::vectorised([&] {
        scanner.scan({first_column + task_columns.first, task_columns.count},
                     part_of(count[2], max_chunk_length, task % chunks / patches));
      });
    }
  });
}

}  // namespace warpglass::minimise
