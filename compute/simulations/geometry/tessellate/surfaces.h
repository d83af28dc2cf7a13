// Surface: the two things that can be tessellated, which are Bézier patches and a coarse mesh.
#pragma once

#include "compute/simulations/geometry/tessellate/level_kernels.h"
#include "compute/simulations/geometry/tessellate/stitcher.h"

namespace warpglass::tessellate {

inline constexpr std::size_t max_patches = 65'536;
inline constexpr std::size_t max_coarse_triangles = 2'000'000;

/// Where a mesh's triangles are bent.
enum class Refinement : std::uint8_t { outline, everywhere, nowhere };
enum class Colouring : std::uint8_t { level, weight };

class Surface {
 public:
  virtual ~Surface() = default;

  /// Sets the levels of stitcher(), and counts the triangles.
  virtual Tally choose_levels(const LevelCamera& camera, Refinement refinement) = 0;
  virtual Stitcher& stitcher() = 0;
  /// Call it after Stitcher::stitch(). Only a mesh has weights.
  virtual FaceVertices place_vertices(Colouring colouring) = 0;
  /// Into how many parts each side of a face was split before its level was chosen.
  [[nodiscard]] virtual int splits() const { return 1; }
};

std::unique_ptr<Surface> patch_surface(Device& device, PatchNetwork network, double unit);
std::unique_ptr<Surface> mesh_surface(Device& device, const TriangleNetwork& network, double unit);

}  // namespace warpglass::tessellate
