// Decimator: removes a mesh's vertices on the device, an independent set in each pass.
#pragma once

#include <optional>

#include "compute/simulations/geometry/simplify/distance.h"
#include "compute/simulations/geometry/simplify/original.h"
#include "compute/simulations/geometry/simplify/set_kernels.h"
#include "compute/simulations/geometry/simplify/sphere_kernels.h"

namespace warpglass::simplify {

/// A round mark of the brush, in the file's own units.
struct Dab {
  Point3 centre;
  double radius = 0;
  double factor = 1;
  bool operator==(const Dab&) const = default;
};

/// Everything besides the mesh that decides the result.
struct Criteria {
  double tolerance = 0;
  double volume_tolerance = 0;
  std::vector<Dab> dabs;
  bool operator==(const Criteria&) const = default;
};

/// The mesh as a pass found it, and the set that the pass chose.
struct PassRecord {
  int triangles = 0;
  double volume_change = 0;
  int refused = 0;
  int accepted = 0;
};

/// Between passes, the last set has been chosen and checked but not yet collapsed, so that it can be shown.
class Decimator {
 public:
  Decimator(Device& device, std::shared_ptr<const Original> original);

  /// Goes back to the original.
  void start(const Criteria& criteria);
  /// Collapses the last set, and chooses the next.
  void do_pass();

  [[nodiscard]] bool is_finished() const { return !passes_.empty() && chosen_count_ == 0; }
  [[nodiscard]] const std::vector<PassRecord>& passes() const { return passes_; }
  [[nodiscard]] PassRecord present() const;
  /// The vertices that lie on a boundary, or where the mesh is not a manifold. The first pass counts them.
  [[nodiscard]] int locked_vertices() const { return locked_vertices_; }

  [[nodiscard]] const Original& original() const { return *original_; }
  [[nodiscard]] const Buffer<ErrorSphere>& vertices() const { return vertices_; }
  [[nodiscard]] const Buffer<WorkingTriangle>& triangles() const { return triangles_; }
  [[nodiscard]] const Buffer<unsigned>& states() const { return states_; }
  const TriangleTree& original_tree();
  Interval measure_distance(const TriangleTree& result);

 private:
  void list_points();
  void collapse();
  void price(const PassRecord& record);
  void choose_set();
  void check_set();

  Device* device_;
  std::shared_ptr<const Original> original_;
  int vertex_count_;
  int triangle_count_;
  CollapseRules rules_{};
  std::optional<TriangleTree> tree_;
  CellSearch search_;

  Buffer<ErrorSphere> vertices_;
  Buffer<WorkingTriangle> triangles_;
  Buffer<VertexStar> stars_;
  Buffer<unsigned> states_;
  Buffer<CollapsePlan> plans_;
  // Lists of vertices, in whatever order their threads arrived. No result depends on that order.
  Buffer<int> changed_;
  Buffer<int> candidates_;
  Buffer<int> chosen_;
  Buffer<unsigned> tally_;

  Buffer<unsigned> first_points_;
  Buffer<ErrorSphere> points_;
  Buffer<int> owners_;
  Buffer<int> next_owners_;

  std::vector<PassRecord> passes_;
  int kept_vertices_ = 0;
  int locked_vertices_ = 0;
  int chosen_count_ = 0;
  double pending_volume_change_ = 0;
};

}  // namespace warpglass::simplify
