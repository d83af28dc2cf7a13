#pragma once

#include <string>
#include <vector>

#include "compute/core/geometry.h"

namespace warpglass {

/// A named number of a scene. The window gives it a slider.
struct Constant {
  std::string name;
  double value = 0;
  Interval slider;
  std::string label;
  std::string unit;
  std::string help;
  bool operator==(const Constant&) const = default;
};

struct SubFormula {
  std::string name;
  std::string text;
  bool operator==(const SubFormula&) const = default;
};

/// The names that a scene adds to its formulas, in the order of its file.
struct Definitions {
  std::vector<Constant> constants;
  std::vector<SubFormula> formulas;

  [[nodiscard]] bool defines(std::string_view name) const;
  bool operator==(const Definitions&) const = default;
};

}  // namespace warpglass
