// Counts, scans and writes. The host learns only the totals, which it needs to allocate the mesh.
#include "compute/simulations/geometry/tessellate/stitcher.h"

#include <map>

#include "compute/device/launch.h"
#include "compute/device/primitives/primitives.h"

namespace warpglass::tessellate {
namespace {

std::vector<float> corner_floats(const Network& network) {
  std::vector<float> floats;
  floats.reserve(3 * network.corners.size());
  for (const Point3 corner : network.corners) {
    const Vec3 rounded = as_vec3(corner);
    floats.insert(floats.end(), {rounded.x, rounded.y, rounded.z});
  }
  return floats;
}

/// Two curves between the same corners, as round a tube of two patches, would become one line at level 1.
std::vector<unsigned> least_levels(const Network& network) {
  std::vector<unsigned> levels(network.edges.size(), 1);
  std::map<std::pair<int, int>, std::size_t> seen;
  for (std::size_t e = 0; network.sides == 4 && e < levels.size(); ++e) {
    const auto [twin, is_new] =
        seen.try_emplace(std::minmax({network.edges[e].first, network.edges[e].last}), e);
    if (!is_new) levels[e] = levels[twin->second] = 2;
  }
  return levels;
}

}  // namespace

Stitcher::Stitcher(Device& device, const Network& network)
    : size{static_cast<int>(network.corners.size()), static_cast<int>(network.edges.size()),
           static_cast<int>(network.faces.size()), network.sides},
      corners(device, corner_floats(network)),
      edges(device, network.edges),
      faces(device, network.faces),
      levels(device, network.faces.size()),
      edge_levels(device, network.edges.size()),
      offsets(device, network.edges.size() + 3 * network.faces.size()),
      tally(device, TALLY_WORDS),
      device_(&device),
      least_edge_levels_(device, least_levels(network)) {}

void Stitcher::begin() {
  tally.zero();
  edge_levels.copy_from(least_edge_levels_);
}

Tally Stitcher::count() {
  launch<count_edge_vertices>(*device_, {size.edges, 1}, edge_levels, offsets);
  launch<count_face_pieces>(*device_, {size.faces, 1}, size, faces, levels, edge_levels, offsets, tally);
  const std::vector<unsigned> words = tally.download();
  return {faces.size() + words[TALLY_TRIANGLES] + (std::uint64_t{words[TALLY_TRIANGLES + 1]} << 32U),
          std::max(static_cast<int>(words[TALLY_MAX_LEVEL]), 1), words[TALLY_LACKS_PRECISION] != 0};
}

std::shared_ptr<const Buffer<unsigned>> Stitcher::stitch() {
  const unsigned total = exclusive_scan(offsets, offsets);
  const unsigned before_vertices = offsets.download(vertex_list(size), 1).front();
  const unsigned before_triangles = offsets.download(triangle_list(size), 1).front();
  shared_vertices_ = size.corners + before_vertices;
  own_vertices_ = before_triangles - before_vertices;
  const std::size_t made = total - before_triangles;
  auto triangles = std::make_shared<Buffer<unsigned>>(*device_, 3 * made);
  launch<stitch_triangles>(*device_, thread_each(made), size, faces, levels, edge_levels, offsets,
                           *triangles);
  return triangles;
}

FaceVertices Stitcher::allocate_vertices() const {
  return {std::make_shared<Buffer<float>>(*device_, floats_per_vertex * own_vertices_),
          std::make_shared<Buffer<float>>(*device_, 3 * own_vertices_),
          Buffer<unsigned>(*device_, own_vertices_)};
}

void Stitcher::weld(const FaceVertices& own, const Buffer<unsigned>& triangles, Mesh& welded) const {
  Buffer<unsigned> chosen(*device_, shared_vertices_);
  chosen.zero();
  auto vertices = std::make_shared<Buffer<float>>(*device_, floats_per_vertex * shared_vertices_);
  auto indices = std::make_shared<Buffer<unsigned>>(*device_, triangles.size());
  launch<choose_vertex_copies>(*device_, thread_each(own_vertices_), own.shared, chosen);
  launch<gather_vertex_copies>(*device_, thread_each(shared_vertices_), chosen, *own.vertices, *vertices);
  launch<share_triangle_corners>(*device_, thread_each(triangles.size()), own.shared, triangles, *indices);
  device_->finish();
  welded.vertices = vertices;
  welded.triangles = indices;
  welded.normals = nullptr;
}

}  // namespace warpglass::tessellate
