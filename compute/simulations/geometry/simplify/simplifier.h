// Simplifier: one run, which paces the passes and publishes their results.
#pragma once

#include "compute/core/simulation.h"
#include "compute/simulations/geometry/simplify/decimator.h"

namespace warpglass::simplify {

/// Throws InputError.
Criteria criteria_of(const Setup& setup);

class Simplifier final : public Simulation {
 public:
  Simplifier(Device& device, TriangleMesh mesh, Criteria criteria, std::vector<InputReport> inputs);

  void advance(const Goal& goal) override;
  [[nodiscard]] Progress progress() const override;
  Snapshot snapshot(std::span<const std::string> fields) override;
  /// New criteria start the passes again, on the mesh that has already been read.
  void update(const Setup& setup) override;
  [[nodiscard]] Checkpoint save() const override;
  void restore(const Checkpoint& checkpoint) override;

 private:
  void start_if_stale();
  const TriangleTree& result_tree();
  [[nodiscard]] double position_after(std::int64_t passes) const;
  Mesh make_mesh(const OutputInfo& info);
  void add_distance(Snapshot& snapshot);

  Device* device_;
  std::shared_ptr<const Original> original_;
  std::vector<InputReport> inputs_;
  Criteria criteria_;
  Decimator decimator_;
  bool is_stale_ = true;  ///< The decimator has not yet been given the present criteria.
  double usual_passes_;

  /// What has been worked out for the present pass.
  struct Derived {
    std::optional<TriangleTree> tree;
    std::optional<Interval> distance;
    std::map<std::string, Mesh> meshes;
    std::shared_ptr<const Buffer<WorkingTriangle>> triangles;
  } derived_;
};

}  // namespace warpglass::simplify
