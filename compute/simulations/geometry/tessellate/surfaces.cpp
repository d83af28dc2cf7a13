// Launches the kernels that choose levels and place vertices, for each kind of surface.
#include "compute/simulations/geometry/tessellate/surfaces.h"

#include <algorithm>
#include <deque>

#include "compute/device/launch.h"
#include "compute/simulations/geometry/tessellate/patch_level_kernels.h"
#include "compute/simulations/geometry/tessellate/silhouette_kernels.h"

namespace warpglass::tessellate {
namespace {

/// A patch has one level all over. So when the camera sees only a corner of it, the patches are first split
/// into tiles, most of which lie out of view.
class PatchSurface final : public Surface {
 public:
  PatchSurface(Device& device, PatchNetwork network, double unit)
      : device_(&device), unit_(static_cast<float>(unit)), finest_(std::move(network)) {
    // An edge that closes on itself needs a corner in its middle.
    if (std::ranges::any_of(finest_.edges, [](const NetworkEdge& edge) { return edge.first == edge.last; })) {
      finest_ = finest_.split();
      first_splits_ = 2;
    }
    upload_finest();
  }

  Tally choose_levels(const LevelCamera& camera, Refinement /*refinement*/) override {
    depth_ = 0;
    const Tally whole = measure(camera);
    const std::size_t patches = tilings_.front().stitcher.faces.size();
    while ((whole.max_level >> depth_) > max_tile_level && (patches << (2 * depth_ + 2)) <= max_tiles)
      ++depth_;
    while (tilings_.size() <= depth_) {
      finest_ = finest_.split();
      upload_finest();
    }
    return depth_ == 0 ? whole : measure(camera);
  }

  Stitcher& stitcher() override { return tilings_[depth_].stitcher; }

  FaceVertices place_vertices(Colouring /*colouring*/) override {
    const auto& [nets, tiles] = tilings_[depth_];
    FaceVertices made = tiles.allocate_vertices();
    launch<place_patch_vertices>(*device_, thread_each(made.shared.size()), tiles.size, unit_,
                                 static_cast<float>(splits()), nets, tiles.corners, tiles.edges, tiles.faces,
                                 tiles.levels, tiles.edge_levels, tiles.offsets, *made.vertices,
                                 *made.normals, made.shared);
    return made;
  }

  [[nodiscard]] int splits() const override { return first_splits_ << depth_; }

 private:
  static constexpr int max_tile_level = 64;
  static constexpr std::size_t max_tiles = 32'768;

  struct Tiling {
    Buffer<float> nets;
    Stitcher stitcher;
  };

  void upload_finest() {
    tilings_.push_back(
        {Buffer<float>(*device_, control_floats(finest_.patches, {})), Stitcher(*device_, finest_)});
  }

  Tally measure(const LevelCamera& camera) {
    auto& [nets, tiles] = tilings_[depth_];
    tiles.begin();
    launch<choose_patch_levels>(*device_, {tiles.size.faces, 1}, camera, nets, tiles.faces, tiles.levels,
                                tiles.edge_levels, tiles.tally);
    return tiles.count();
  }

  Device* device_;
  float unit_;
  PatchNetwork finest_;
  std::deque<Tiling> tilings_;  ///< Each has four times the tiles of the one before.
  std::size_t depth_ = 0;
  int first_splits_ = 1;
};

class MeshSurface final : public Surface {
 public:
  MeshSurface(Device& device, const TriangleNetwork& network, double unit)
      : device_(&device),
        unit_(static_cast<float>(unit)),
        mesh_(device, network),
        corner_normals_(device, network.corner_normals),
        normal_corners_(device, network.normal_corners),
        weights_(device, network.edges.size()) {}

  Tally choose_levels(const LevelCamera& camera, Refinement refinement) override {
    mesh_.begin();
    launch<bend_silhouette_edges>(*device_, {mesh_.size.edges, 1}, camera.eye,
                                  refinement == Refinement::everywhere ? 1.0F : 0.0F,
                                  refinement == Refinement::nowhere ? 0.0F : 1.0F, mesh_.corners,
                                  corner_normals_, normal_corners_, mesh_.edges, weights_);
    launch<choose_silhouette_levels>(*device_, {mesh_.size.faces, 1}, camera, mesh_.corners, mesh_.edges,
                                     mesh_.faces, mesh_.levels, mesh_.edge_levels, mesh_.tally);
    return mesh_.count();
  }

  Stitcher& stitcher() override { return mesh_; }

  FaceVertices place_vertices(Colouring colouring) override {
    FaceVertices made = mesh_.allocate_vertices();
    launch<place_silhouette_vertices>(
        *device_, thread_each(made.shared.size()), mesh_.size, unit_, colouring == Colouring::weight ? 1 : 0,
        corner_normals_, weights_, mesh_.corners, mesh_.edges, mesh_.faces, mesh_.levels, mesh_.edge_levels,
        mesh_.offsets, *made.vertices, *made.normals, made.shared);
    return made;
  }

 private:
  Device* device_;
  float unit_;
  Stitcher mesh_;
  Buffer<float> corner_normals_;
  Buffer<int> normal_corners_;
  Buffer<float> weights_;
};

}  // namespace

std::unique_ptr<Surface> patch_surface(Device& device, PatchNetwork network, double unit) {
  return std::make_unique<PatchSurface>(device, std::move(network), unit);
}

std::unique_ptr<Surface> mesh_surface(Device& device, const TriangleNetwork& network, double unit) {
  return std::make_unique<MeshSurface>(device, network, unit);
}

}  // namespace warpglass::tessellate
