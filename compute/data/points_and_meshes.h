// Points and Mesh: the outputs that are made of vertices in space, in device memory.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "compute/base/geometry.h"
#include "compute/data/output_info.h"
#include "compute/device/buffer.h"

namespace warpglass {

/// A vertex is four floats, as CUDA's float4 is: x, y, z, and the value that colours it.
inline constexpr std::size_t floats_per_vertex = 4;

/// A vertex on the host, in world coordinates.
struct Vertex {
  std::array<double, 3> position{};
  double value = 0;
};

/// What Points and a Mesh have in common.
struct VertexSet {
  const OutputInfo* info = nullptr;
  std::shared_ptr<const Buffer<float>> vertices;
  /// Positions are measured from here, so that floats stay precise far from the world's origin.
  std::array<double, 3> origin{};
  // The box that the camera frames. Vertices may lie outside it.
  Rectangle extent;
  Interval z;      ///< If it is empty, the vertices lie in a plane, and are always seen from above.
  Interval range;  ///< The values that an automatic colour bar should span.
  Legend legend;

  [[nodiscard]] std::size_t count() const { return vertices->size() / floats_per_vertex; }
  /// Any thread may ask, without waiting for the solver.
  [[nodiscard]] Vertex vertex(std::size_t index) const;
};

/// Points of light, such as stars. Their light adds up where they overlap.
struct Points : VertexSet {
  double lit_fraction = 1;  ///< The points after this fraction of them are drawn dim.
  /// Optional: for each trail, `trail_length` vertices, from where its point is now back to where it was
  /// first.
  std::shared_ptr<const Buffer<float>> trails;
  int trail_length = 0;
};

/// Lit triangles, seen from both sides. If `range` is empty it has plain colours, and no colour bar.
struct Mesh : VertexSet {
  /// Three indices of vertices for each triangle, anticlockwise as seen from outside.
  std::shared_ptr<const Buffer<std::uint32_t>> triangles;
  /// Optional: three floats for each vertex, for smooth shading. Without them, each triangle is flat.
  std::shared_ptr<const Buffer<float>> normals;
  /// The triangles' edges are drawn. They fade out where the triangles are only a few pixels wide.
  bool shows_edges = false;
  /// Optional: three floats for each vertex, its barycentric coordinates in a larger triangle that has been
  /// cut up to be coloured. The edges of those larger triangles are then drawn in place of the mesh's own.
  std::shared_ptr<const Buffer<float>> barycentric;
  /// What the values do when `range` is empty. With `highlight`, each triangle that has a vertex with a value
  /// above 0 stands out. With `part`, a value of 0, 1, 2 or 3 chooses one of four plain colours.
  enum class PlainValues : std::uint8_t { ignored, highlight, part };
  PlainValues plain_values = PlainValues::ignored;
};

}  // namespace warpglass
