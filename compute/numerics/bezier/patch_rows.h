// Patches as a scene gives them: rows of x, y, z, sixteen for each patch, inline or in a file.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compute/core/parameter.h"
#include "compute/formula/definitions.h"
#include "compute/numerics/bezier/bezier_patch.h"

namespace warpglass {

/// Control points farther than this from the origin are refused, since squares of lengths must fit a float.
inline constexpr double max_control_coordinate = 1e15;

/// Declares a member of type Rows that holds control points.
Parameter patch_parameter(std::string name, std::string label, std::string help, Effect effect);

struct PatchRows {
  std::vector<BezierPatch> patches;  ///< It is empty if there are no rows.
  std::vector<InputReport> reports;  ///< What was read, if it came from a file.
};

/// Reads at most `max_patches` from the parameter `key`. Throws InputError, with that key.
PatchRows read_patches(const Rows& rows, const std::string& key, std::size_t max_patches,
                       const Definitions& definitions);

/// The inline rows that read_patches() turns back into these patches.
Value patch_rows(std::span<const BezierPatch> patches);

}  // namespace warpglass
