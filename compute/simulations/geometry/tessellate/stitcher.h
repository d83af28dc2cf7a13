// Stitcher: a Network on the device, with its levels, and the launches that cut it into triangles.
#pragma once

#include "compute/simulations/geometry/tessellate/network.h"

namespace warpglass::tessellate {

/// What a choice of levels comes to.
struct Tally {
  std::uint64_t triangles = 0;  ///< An upper bound, which is exact unless a face has no triangles.
  int max_level = 1;            ///< The highest that a face asked for, which may be above the cap.
  bool lacks_precision = false;
};

/// Each face has its own vertices. Copies of the same one have the same position, and the same `shared`.
struct FaceVertices {
  std::shared_ptr<Buffer<float>> vertices;
  std::shared_ptr<Buffer<float>> normals;
  Buffer<unsigned> shared;
};

/// For each view, call begin(), launch a kernel that sets the levels, and call count() and then stitch().
class Stitcher {
 public:
  Stitcher(Device& device, const Network& network);

  void begin();
  Tally count();
  /// Sets `offsets`, and returns the triangles.
  std::shared_ptr<const Buffer<unsigned>> stitch();
  /// Makes room for the vertices that those triangles name.
  [[nodiscard]] FaceVertices allocate_vertices() const;
  /// Gives `welded` the same triangles, on vertices that neighbours share.
  void weld(const FaceVertices& own, const Buffer<unsigned>& triangles, Mesh& welded) const;

  NetworkSize size;
  Buffer<float> corners;
  Buffer<NetworkEdge> edges;
  Buffer<NetworkFace> faces;
  Buffer<FaceLevel> levels;
  Buffer<unsigned> edge_levels;
  Buffer<unsigned> offsets;
  Buffer<unsigned> tally;

 private:
  Device* device_;
  Buffer<unsigned> least_edge_levels_;
  std::size_t own_vertices_ = 0;
  std::size_t shared_vertices_ = 0;
};

/// A thread for each of that many things.
inline Size thread_each(std::size_t count) { return {static_cast<int>(count), 1}; }

}  // namespace warpglass::tessellate
