// Builds trees of triangles, and drives the branch and bound a level at a time.
#include "compute/simulations/geometry/simplify/distance.h"

#include "compute/device/launch.h"
#include "compute/device/primitives/primitives.h"
#include "compute/simulations/geometry/simplify/picture_kernels.h"

namespace warpglass::simplify {
namespace {

constexpr int max_cell_levels = 40;

}  // namespace

KeptTriangles::KeptTriangles(const Buffer<WorkingTriangle>& triangles)
    : indices(triangles.device(), triangles.size()) {
  Buffer<unsigned> flags(triangles.device(), triangles.size());
  launch<flag_kept_triangles>(triangles.device(), {static_cast<int>(triangles.size())}, triangles, flags);
  count = static_cast<int>(compact_indices(flags, indices));
}

TriangleTree::TriangleTree(const Buffer<ErrorSphere>& vertices, const Buffer<WorkingTriangle>& triangles) {
  Device& device = vertices.device();
  KeptTriangles kept(triangles);
  const int count = kept.count;
  const auto size = static_cast<std::size_t>(count);
  // The sort is stable, so sorting by the fine half of the code and then by the coarse sorts by the whole.
  Buffer<unsigned> keys(device, size);
  for (const int first_bit : {0, 8}) {
    launch<make_triangle_keys>(device, {count}, first_bit, vertices, triangles, kept.indices, keys);
    sort_by_key(keys, kept.indices, {.count = size, .key_bits = triangle_key_bits});
  }
  Buffer<unsigned> fine_keys(device, size);
  launch<make_triangle_keys>(device, {count}, 0, vertices, triangles, kept.indices, fine_keys);

  leaves = Buffer<TreeTriangle>(device, size);
  Buffer<TriangleBox> boxes(device, 2 * size);
  launch<place_tree_triangles>(device, {count}, count, vertices, triangles, kept.indices, leaves, boxes);
  for (int end = count; end > 1; end = ceil_div(end, 2))
    launch<merge_triangle_boxes>(device, {end / 2}, ceil_div(end, 2), boxes);
  nodes = Buffer<TriangleNode>(device, std::max(count - 1, 1));
  launch<link_triangle_nodes>(device, {static_cast<int>(nodes.size())}, count, keys, fine_keys, boxes, nodes);
  device.finish();
}

void in_search_batches(const Device& device, int count, const std::function<void(int, Size)>& work) {
  constexpr double work_per_search = 2000;
  const auto batch = static_cast<int>(device.max_work_per_launch() / work_per_search);
  for (int first = 0; first < count; first += batch) work(first, {std::min(batch, count - first)});
}

CellSearch::CellSearch(Device& device, int max_first_cells)
    : cells(device, 2 * static_cast<std::size_t>(max_first_cells) + 16384),
      pieces(device, cells.size()),
      counts(device, max_cell_levels + 1),
      max_cells_(8 * static_cast<std::size_t>(max_first_cells) + 2'000'000) {}

void CellSearch::run(int count, const Examine& examine, const std::function<void()>& after_level) {
  Device& device = cells.device();
  for (int level = 1; count > 0;) {
    const bool is_last = level == max_cell_levels || std::cmp_greater(count, max_cells_);
    in_search_batches(device, count, [&](int first, Size threads) {
      examine(threads, {first, level, is_last ? 1 : 0, static_cast<unsigned>(pieces.size())});
    });
    const unsigned made = counts.download(level, 1).front();
    if (made > pieces.size()) {
      // Examining a cell again changes nothing, so the level is simply repeated with more room.
      const std::size_t room = made + made / 2;
      device.require_memory(static_cast<double>(room * sizeof(SurfaceCell)), 0);
      pieces = Buffer<SurfaceCell>(device, room);
      counts.upload(std::array{0U}, level);
      continue;
    }
    std::swap(cells, pieces);
    count = static_cast<int>(made);
    ++level;
    if (after_level) after_level();
  }
}

Interval hausdorff_distance(const Buffer<ErrorSphere>& original_vertices, const TriangleTree& original,
                            const TriangleTree& result, CellSearch& search) {
  Device& device = original_vertices.device();
  Buffer<float> largest(device, 2);
  largest.zero();
  // The farthest point is often a vertex, and a good start lets the search drop most cells at once.
  in_search_batches(device, static_cast<int>(original_vertices.size()), [&](int first, Size threads) {
    launch<measure_mesh_vertices>(device, threads, first, original_vertices, result.nodes, result.leaves,
                                  largest);
  });
  float limit = 0;
  const auto raise_limit = [&] { limit = 1.001F * largest.download().front() + 1e-6F; };
  raise_limit();
  const auto measure = [&](const TriangleTree& from, const TriangleTree& to) {
    search.counts.zero();
    launch<make_whole_cells>(device, {from.count()}, from.leaves, search.cells);
    const auto examine = [&](Size threads, CellLevel level) {
      launch<measure_surface_cells>(device, threads, level, search.cells, search.counts, search.pieces, limit,
                                    to.nodes, to.leaves, largest);
    };
    search.run(from.count(), examine, raise_limit);
  };
  measure(result, original);
  measure(original, result);
  const std::vector<float> found = largest.download();
  return {found[0], std::max(found[1], limit)};
}

}  // namespace warpglass::simplify
