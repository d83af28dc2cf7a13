// The parameters of the patch intersections, and the patches that they describe.
#pragma once

#include "compute/core/parameter_table.h"
#include "compute/numerics/bezier/patch_rows.h"

namespace warpglass::patches {

/// A sheet that curls over, and passes through itself from one edge to the other.
BezierPatch curled_sheet();

struct PatchSettings {
  Rows patch{patch_rows(std::array{curled_sheet()})};
  Rows other;

  int levels = 10;
  int max_pairs = 100'000;
  bool talk_table = false;

  int shown_level = 0;
  bool show_nets = true;
  bool show_boxes = true;
  bool show_cones = false;
  Rows frame;
};

const ParameterTable<PatchSettings>& patch_parameters();

/// One patch, which may meet itself; or two, which may meet each other.
struct Problem {
  /// Throws InputError.
  Problem(const PatchSettings& settings, const Definitions& definitions);

  [[nodiscard]] bool is_self() const { return patches.size() == 1; }
  [[nodiscard]] Point3 to_world(Point3 point) const { return centre + radius * point; }

  std::vector<BezierPatch> patches;
  /// The same, moved and scaled into the ball of radius 1. All the computing is done on these.
  std::vector<BezierPatch> scaled;
  Point3 centre;
  double radius = 1;
  Box3 frame;  ///< What the camera frames.
  std::vector<InputReport> inputs;
};

}  // namespace warpglass::patches
