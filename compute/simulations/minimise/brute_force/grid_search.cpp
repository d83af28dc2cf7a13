// Lays out the projections in memory, chooses a kernel, and launches it on batches of columns.
#include "compute/simulations/minimise/brute_force/grid_search.h"

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/interruption.h"
#include "compute/core/batch_sizer.h"
#include "compute/device/launch.h"

namespace warpglass::minimise {
namespace {

constexpr int max_tile = 8;
constexpr int max_voxels = 128;
constexpr int cells_in_row = 1 << 16;

/// The threads of a launch that has one for each cell.
Size grid_of(int cells) { return {std::min(cells_in_row, cells), ceil_div(cells, cells_in_row)}; }

/// The side of a thread's tile. The formula is unrolled for every node of the tile, so a long one gets a
/// smaller tile. Otherwise it would compile slowly and run out of registers.
int tile_for(const Objective& objective) {
  const Problem& problem = objective.problem();
  const double work = problem.work_per_evaluation();
  if (problem.dimension() < 4 || problem.data || work > 25) return 1;
  return work > 8 || objective.device().processor() == Processor::cpu ? max_tile / 2 : max_tile;
}

/// Fills in `maps`, and returns the total number of cells.
int lay_out_cells(Projections& maps, const Device& device, std::span<const GridAxis> grid_axes,
                  std::span<const int> order) {
  const auto dimension = static_cast<int>(grid_axes.size());
  double nodes = 1;
  double voxels = dimension > 2 ? 1 : 0;
  for (int axis = 0; axis < MAX_AXES; ++axis) {
    const int count = axis < dimension ? grid_axes[order[axis]].nodes : 1;
    nodes *= count;
    maps.pitch[axis] = axis > 2 ? ceil_div(count, max_tile) * max_tile : count;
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
      cells += max_tile * std::ceil(1.0 * maps.pitch[a] * maps.pitch[b] / max_tile);
    }
  }
  device.require_memory(2 * (cells + voxels) * sizeof(float),
                        1.0 * maps.pitch[0] * maps.pitch[1] * sizeof(float));
  if (nodes > 4e18 || cells > max_cells)
    throw InputError(formatted("{:.3g} nodes are too many to number", nodes));
  maps.first_voxel = static_cast<int>(cells);
  return static_cast<int>(cells + voxels);
}

/// Nodes are numbered along w first, then v, z, x and y. So a column's nodes are consecutive, and a map fills
/// row by row.
Grid grid_in_order(const Objective& objective, std::span<const GridAxis> grid_axes,
                   std::span<const int> order) {
  std::vector<GridAxis> ordered;
  for (const int axis : order) ordered.push_back(grid_axes[axis]);
  std::vector<int> fastest_first{4, 3, 2, 0, 1};
  std::erase_if(fastest_first, [&](int axis) { return axis >= std::ssize(order); });
  return {objective.reordered(order), ordered, fastest_first};
}

/// The outer edges of `pixels` pixels of `factor` nodes each.
Interval edges_of(const GridAxis& grid_axis, int pixels, int factor) {
  const double first = grid_axis.ends.low - grid_axis.spacing() / 2;
  return {first, first + grid_axis.spacing() * pixels * factor};
}

}  // namespace

std::string grid_search_source(int tile, int mapped_axes) {
  std::string text = formatted("#define MAPPED_AXES {}\n", mapped_axes) +
                     "#include \"compute/simulations/minimise/brute_force/grid_search_kernels.h\"\n";
  if (tile == 1) return text;
  // Left alone, the largest tile takes so many registers that an SM has too few warps to stay busy.
  if (tile == max_tile && mapped_axes == MAX_AXES) text += "#define MIN_BLOCKS_PER_SM 3\n";
  return text + formatted("#define TILE {}\n", tile) +
         "#include \"compute/simulations/minimise/brute_force/tile_kernels.h\"\n";
}

GridSearch::GridSearch(const Objective& objective, std::vector<GridAxis> grid_axes, std::vector<int> order,
                       bool all_pairs, std::optional<SharingSettings> sharing)
    : objective_(objective),
      grid_axes_(std::move(grid_axes)),
      order_(std::move(order)),
      maps_{std::clamp(objective.problem().dimension(), 2, all_pairs ? max_dimensions : 3)},
      cell_count_(with_error_key(
          "grid", [&] { return lay_out_cells(maps_, objective.device(), grid_axes_, order_); })),
      grid_(grid_in_order(objective, grid_axes_, order_)),
      tile_(tile_for(objective)),
      program_(grid_.objective().compile(grid_search_source(tile_, maps_.axes))),
      cells_(Buffer<float>(objective.device(), cell_count_)),
      counts_(Buffer<unsigned>(objective.device(), COUNT_WORDS)),
      columns_(maps_.pitch[0] * maps_.pitch[1]),
      queue_(objective.device(), {columns_, sharing, time_to_merge(cells_->bytes())}) {
  clear();
}

void GridSearch::clear() {
  launch<clear_cells>(cells_->device(), grid_of(cell_count_), cells_in_row, cell_count_, *cells_);
  counts_->zero();
}

void GridSearch::advance(double fraction, Seconds budget, Kernels kernels) {
  queue_.advance(
      fraction, budget, kernels,
      {[&](Piece columns) { search(columns, kernels); }, partner_factory(),
       [this](Piece /*columns*/, const std::any& found) { merge(std::any_cast<const Found&>(found)); }});
}

/// A partner has a search of its own, which it clears for each piece.
std::function<PartnerWork(Device&)> GridSearch::partner_factory() const {
  return [objective = objective_, axes = grid_axes_, order = order_,
          all_pairs = maps_.axes > 3](Device& device) {
    return [own = std::make_shared<GridSearch>(objective.copied_to(device), axes, order, all_pairs),
            batches = BatchSizer()](Piece columns, Kernels kernels) mutable {
      own->clear();
      for (std::int64_t first = columns.first; first < columns.end; throw_if_cancelled()) {
        batches.run(Seconds(0.05), columns.end - first, [&](std::int64_t count) {
          own->search({first, first + count}, kernels);
          first += count;
        });
      }
      return std::any(Found{own->cells_->download(), own->counts_->download()});
    };
  };
}

void GridSearch::merge(const Found& found) {
  Device& device = cells_->device();
  const Buffer<float> others(device, found.cells);
  launch<lower_cells>(device, grid_of(cell_count_), cells_in_row, cell_count_, others, *cells_);
  std::vector<unsigned> words = counts_->download();
  for (const int low : {SKIPPED_NODES, MASKED_NODES}) {
    atomic_add_64(&words[low], found.counts[low]);
    words[low + 1] += found.counts[low + 1];
  }
  counts_->upload(words);
}

void GridSearch::search(Piece columns, Kernels kernels) {
  const auto first = static_cast<int>(columns.first);
  const auto count = static_cast<int>(columns.size());
  if (program_) return launch_columns(first, count, kernels);
  const bool by_patch =
      kernels == Kernels::tuned && grid_axes_.size() > 3 && !grid_.objective().problem().data;
  logged_loop(by_patch ? "interpret_patches" : "interpret_nodes",
              "compute/simulations/minimise/brute_force/grid_search_cpu.cpp", [&] {
                (by_patch ? interpret_patches : interpret_nodes)(grid_, first, count,
                                                                 {maps_, cells_->data(), counts_->data()});
              });
}

void GridSearch::launch_columns(int first, int count, Kernels kernels) {
  const Objective& objective = grid_.objective();
  const auto& nodes = grid_.layout().count;
  const int side = kernels == Kernels::tuned ? tile_ : 1;
  const int nodes_per_tile = grid_axes_.size() > 4 ? side * side : side;
  const int z_chunks =
      ceil_div(nodes[2], std::clamp(objective.max_evaluations_per_thread() / nodes_per_tile, 1, 512));
  ColumnBatch batch{0,
                    first,
                    count,
                    std::min(count, 32),
                    ceil_div(nodes[3], side),
                    ceil_div(nodes[4], side),
                    z_chunks,
                    ceil_div(nodes[2], z_chunks)};
  const Index threads = Index{ceil_div(count, batch.interleaved)} * batch.interleaved * batch.tiles_v *
                        batch.tiles_w * z_chunks;
  // Batches are sized by the clock, but are at least one column. So a single column may need several
  // launches.
  const Index per_launch = std::clamp<Index>(
      count > 1 ? threads : objective.max_evaluations_per_launch() / nodes_per_tile / batch.chunk_length, 1,
      1 << 30);
  for (; batch.first_thread < threads; batch.first_thread += per_launch) {
    launch(*program_, side > 1 ? "search_tiles" : "search_nodes",
           {static_cast<int>(std::min(per_launch, threads - batch.first_thread)), 1}, grid_.layout(), maps_,
           batch, grid_.nodes(), objective.constants(), *cells_, *counts_);
  }
  objective.device().finish();
}

double GridSearch::count_at(int word) const {
  const std::vector<unsigned> words = counts_->download(word, 2);
  return words[0] + std::ldexp(words[1], 32);
}

Field GridSearch::pooled(Pooling pooling, Size size) const {
  Device& device = cells_->device();
  auto pixels = std::make_shared<Buffer<float>>(device, size.count());
  pooling.pixels_across = size.x;
  launch<pool_lowest>(device, size, pooling, *cells_, *pixels);
  return {.size = size, .values = pixels, .range = device.range(*pixels, nullptr)};
}

Field GridSearch::projection(int across, int up, Size max_size) const {
  const int a = index_in_order(across);
  const int b = grid_axes_.size() > 1 ? index_in_order(up) : 1;
  const auto cell = [&](int i, int j) {
    return a < b ? cell_of(maps_, a, i, b, j) : cell_of(maps_, b, j, a, i);
  };
  const Size nodes{grid_.layout().count[a], grid_.layout().count[b]};
  const Size factor{ceil_div(nodes.x, max_size.x), ceil_div(nodes.y, max_size.y)};
  Field field = pooled({cell(0, 0),
                        {nodes.x, nodes.y},
                        {cell(1, 0) - cell(0, 0), cell(0, 1) - cell(0, 0)},
                        {factor.x, factor.y}},
                       {ceil_div(nodes.x, factor.x), ceil_div(nodes.y, factor.y)});
  field.extent = {edges_of(grid_axes_[across], field.size.x, factor.x),
                  grid_axes_.size() > 1 ? edges_of(grid_axes_[up], field.size.y, factor.y) : Interval{-1, 1}};
  return field;
}

Field GridSearch::volume() const {
  const auto& [columns, rows, layers] = maps_.voxels;
  Field field =
      pooled({maps_.first_voxel, {columns, rows * layers}, {1, columns}, {1, 1}}, {columns, rows * layers});
  const auto edges = [this](int axis) {
    return edges_of(grid_.grid_axes()[axis], maps_.voxels[axis], 1 << maps_.voxel_shift[axis]);
  };
  field.size.y = rows;
  field.layers = layers;
  field.extent = {edges(0), edges(1)};
  field.z = edges(2);
  return field;
}

TopKSearch GridSearch::top_k(int count) const {
  return {grid_, program_, order_, cells_->download(0, columns_), count};
}

}  // namespace warpglass::minimise
