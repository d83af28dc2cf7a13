#include "compute/simulations/minimise/brute_force/sweep.h"

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/device/launch.h"
#include "compute/simulations/minimise/brute_force/sweep_cpu.h"

namespace warpglass::minimise {
namespace {

constexpr int largest_tile = 8;
constexpr int max_voxels = 128;

/// A tile's formulas are all written out, so a long one would take long to compile, and run out of registers.
int tile_for(const Objective& objective) {
  const Problem& problem = objective.problem();
  const double work = problem.work_of_node();
  if (problem.dimension() < 4 || problem.data || work > 25) return 1;
  return work > 8 || objective.device().processor() == Processor::cpu ? largest_tile / 2 : largest_tile;
}

/// Gives the number of cells.
int lay_out(Projections& maps, const Device& device, std::span<const Ruler> rulers,
            std::span<const int> order) {
  const auto dimension = static_cast<int>(rulers.size());
  double nodes = 1;
  double voxels = dimension > 2 ? 1 : 0;
  for (int axis = 0; axis < MOST_AXES; ++axis) {
    const int count = axis < dimension ? rulers[order[axis]].nodes : 1;
    nodes *= count;
    maps.pitch[axis] = axis > 2 ? ceil_div(count, largest_tile) * largest_tile : count;
    if (axis > 2) continue;
    while (ceil_div(count, 1 << maps.voxel_shift[axis]) > max_voxels) ++maps.voxel_shift[axis];
    maps.voxels[axis] = ceil_div(count, 1 << maps.voxel_shift[axis]);
    voxels *= maps.voxels[axis];
  }
  constexpr double max_cells = 2e9;
  double cells = 0;
  for (int b = 1, pair = 0; b < maps.axes; ++b) {
    for (int a = 0; a < b; ++a) {
      maps.first_cell[pair++] = static_cast<int>(std::min(cells, max_cells));
      cells += largest_tile * std::ceil(1.0 * maps.pitch[a] * maps.pitch[b] / largest_tile);
    }
  }
  device.require_memory(2 * (cells + voxels) * sizeof(float),
                        1.0 * maps.pitch[0] * maps.pitch[1] * sizeof(float));
  if (nodes > 4e18 || cells > max_cells)
    throw InputError(formatted("{:.3g} nodes are too many to number", nodes));
  maps.first_voxel = static_cast<int>(cells);
  return static_cast<int>(cells + voxels);
}

/// Numbers run along w, v, z, x and then y: so a column's nodes are consecutive, and a map fills row by row.
Grid grid_in_order(const Objective& objective, std::span<const Ruler> rulers, std::span<const int> order) {
  std::vector<Ruler> ordered;
  for (const int axis : order) ordered.push_back(rulers[axis]);
  std::vector<int> fastest_first{4, 3, 2, 0, 1};
  std::erase_if(fastest_first, [&](int axis) { return axis >= std::ssize(order); });
  return {objective.reordered(order), ordered, fastest_first};
}

/// The outer edges of `pixels` pixels of `factor` nodes each.
Interval edges_of(const Ruler& ruler, int pixels, int factor) {
  const double first = ruler.ends.low - ruler.spacing() / 2;
  return {first, first + ruler.spacing() * pixels * factor};
}

}  // namespace

std::string sweep_source(int tile, int mapped_axes) {
  const auto including = [](const char* file) {
    return formatted("#include \"compute/simulations/minimise/brute_force/{}_kernels.h\"\n", file);
  };
  std::string text =
      formatted("#define MAPPED_AXES {}\n", mapped_axes) + including("descent") + including("sweep");
  // A whole tile would take so many registers that a processor had too few warps to keep its pipes full.
  if (tile == largest_tile && mapped_axes == MOST_AXES) text += "#define MIN_BLOCKS_PER_SM 3\n";
  return tile > 1 ? text + formatted("#define TILE {}\n", tile) + including("tile") : text;
}

Sweep::Sweep(const Objective& objective, std::vector<Ruler> rulers, std::vector<int> order, bool all_pairs)
    : rulers_(std::move(rulers)),
      order_(std::move(order)),
      maps_{std::clamp(objective.problem().dimension(), 2, all_pairs ? max_dimensions : 3)},
      cell_count_(blaming("grid", [&] { return lay_out(maps_, objective.device(), rulers_, order_); })),
      grid_(grid_in_order(objective, rulers_, order_)),
      tile_(tile_for(objective)),
      program_(grid_.objective().compile(sweep_source(tile_, maps_.axes))),
      cells_(Buffer<float>(objective.device(), cell_count_)),
      counts_(Buffer<unsigned>(objective.device(), COUNT_WORDS)),
      columns_(maps_.pitch[0] * maps_.pitch[1]) {
  constexpr int row = 1 << 16;
  launch<clear_cells>(objective.device(), {std::min(row, cell_count_), ceil_div(cell_count_, row)}, row,
                      cell_count_, *cells_);
  counts_->zero();
}

void Sweep::advance(double fraction, Seconds budget, Kernels kernels) {
  const auto wanted = static_cast<int>(std::ceil(std::min(fraction, 1.0) * columns_));
  batches_.run(budget, std::max(wanted - columns_done_, 1), [&](std::int64_t batch) {
    const auto count = static_cast<int>(batch);
    if (program_) {
      launch_on(count, kernels);
    } else {
      const bool by_patch =
          kernels == Kernels::tuned && rulers_.size() > 3 && !grid_.objective().problem().data;
      logged_loop(by_patch ? "interpret_patches" : "interpret_nodes",
                  "compute/simulations/minimise/brute_force/sweep_cpu.cpp", [&] {
                    (by_patch ? interpret_patches : interpret_nodes)(
                        grid_, columns_done_, count, {maps_, cells_->data(), counts_->data()});
                  });
    }
    columns_done_ += count;
  });
}

void Sweep::launch_on(int count, Kernels kernels) {
  const Objective& objective = grid_.objective();
  const auto& nodes = grid_.lattice().count;
  const int side = kernels == Kernels::tuned ? tile_ : 1;
  const int in_tile = rulers_.size() > 4 ? side * side : side;
  const int legs = ceil_div(nodes[2], std::clamp(objective.max_in_item() / in_tile, 1, 512));
  Columns batch{0,
                columns_done_,
                count,
                std::min(count, 32),
                ceil_div(nodes[3], side),
                ceil_div(nodes[4], side),
                legs,
                ceil_div(nodes[2], legs)};
  const Index items =
      Index{ceil_div(count, batch.abreast)} * batch.abreast * batch.tiles_v * batch.tiles_w * legs;
  // The clock sizes batches, but cannot go below one column.
  const Index at_once = std::clamp<Index>(
      count > 1 ? items : objective.max_in_launch() / in_tile / batch.steps_in_leg, 1, 1 << 30);
  for (; batch.first_item < items; batch.first_item += at_once) {
    launch(*program_, side > 1 ? "sweep_tiles" : "sweep_nodes",
           {static_cast<int>(std::min(at_once, items - batch.first_item)), 1}, grid_.lattice(), maps_, batch,
           grid_.nodes(), objective.constants(), *cells_, *counts_);
  }
  objective.device().finish();
}

double Sweep::count_at(int word) const {
  const std::vector<unsigned> words = counts_->download(word, 2);
  return words[0] + std::ldexp(words[1], 32);
}

Field Sweep::pooled(Pooling pooling, Size size) const {
  Device& device = cells_->device();
  auto pixels = std::make_shared<Buffer<float>>(device, size.count());
  pooling.pixels_across = size.x;
  launch<pool_lowest>(device, size, pooling, *cells_, *pixels);
  return {.size = size, .values = pixels, .range = device.range(*pixels, nullptr)};
}

Field Sweep::projection(int across, int up, Size most) const {
  const int a = role_of(across);
  const int b = rulers_.size() > 1 ? role_of(up) : 1;
  const auto cell = [&](int i, int j) {
    return a < b ? cell_of(maps_, a, i, b, j) : cell_of(maps_, b, j, a, i);
  };
  const Size nodes{grid_.lattice().count[a], grid_.lattice().count[b]};
  const Size factor{ceil_div(nodes.x, most.x), ceil_div(nodes.y, most.y)};
  Field field = pooled({cell(0, 0),
                        {nodes.x, nodes.y},
                        {cell(1, 0) - cell(0, 0), cell(0, 1) - cell(0, 0)},
                        {factor.x, factor.y}},
                       {ceil_div(nodes.x, factor.x), ceil_div(nodes.y, factor.y)});
  field.extent = {edges_of(rulers_[across], field.size.x, factor.x),
                  rulers_.size() > 1 ? edges_of(rulers_[up], field.size.y, factor.y) : Interval{-1, 1}};
  return field;
}

Field Sweep::volume() const {
  const auto& [columns, rows, layers] = maps_.voxels;
  Field field =
      pooled({maps_.first_voxel, {columns, rows * layers}, {1, columns}, {1, 1}}, {columns, rows * layers});
  const auto edges = [this](int axis) {
    return edges_of(grid_.rulers()[axis], maps_.voxels[axis], 1 << maps_.voxel_shift[axis]);
  };
  field.size.y = rows;
  field.layers = layers;
  field.extent = {edges(0), edges(1)};
  field.z = edges(2);
  return field;
}

Descent Sweep::descent(int count) const {
  return {grid_, program_, order_, cells_->download(0, columns_), count};
}

}  // namespace warpglass::minimise
