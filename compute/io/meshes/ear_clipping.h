// EarClipper: cuts the polygons of one mesh into triangles.
#pragma once

#include <span>

#include "compute/io/meshes/mesh_file.h"

namespace warpglass::meshes {

class EarClipper {
 public:
  enum class Outcome : std::uint8_t {
    clean,
    tangled,    ///< Its outline crosses itself or has no area, so its triangles may overlap.
    too_costly  ///< The mesh's allowance of work is spent, and the polygon is unfinished.
  };

  /// Adds the polygon's triangles to `mesh`, whose vertices the corners name. It may be concave or bent.
  Outcome clip(std::span<const std::uint32_t> polygon, TriangleMesh& mesh);

 private:
  struct Corner {
    Point at;  ///< In the polygon's plane, where it runs anticlockwise.
    std::uint32_t vertex = 0;
    std::uint32_t previous = 0;
    std::uint32_t next = 0;
    bool is_clipped = false;
  };

  void flatten(std::span<const std::uint32_t> polygon, std::span<const Point3> vertices);
  [[nodiscard]] bool is_convex(const Corner& corner) const;
  bool is_ear(const Corner& corner);

  std::vector<Corner> corners_;
  /// Only a corner that is not convex can lie inside an ear, so only these are tested.
  std::vector<std::uint32_t> reflex_;
  /// The sine of the least angle that counts as a turn.
  double tolerance_ = 0;
  /// How many more tests the mesh may take. Each corner adds a few, which keeps the time linear.
  std::int64_t allowance_ = 400'000'000;
};

}  // namespace warpglass::meshes
