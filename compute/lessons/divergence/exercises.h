#pragma once

#include <array>
#include <span>

#include "compute/base/geometry.h"
#include "compute/lessons/divergence/escape_kernels.h"
#include "compute/lessons/exercise.h"

namespace warpglass::lessons {

inline constexpr std::array path_counts{1, 2, 4, 8, 16, 32};

/// A square of the complex plane, and how long its pixels are followed.
struct MandelbrotView {
  static constexpr Rectangle whole{{-2.1, 0.7}, {-1.4, 1.4}};

  Point centre{-0.7, 0};
  double zoom = 1;
  int turns = 2000;

  [[nodiscard]] Rectangle extent() const;
  [[nodiscard]] Square square(int side) const;
  bool operator==(const MandelbrotView&) const = default;
};

/// The turns that warps spend on a picture, when items take its pixels in that order.
double warp_turns(std::span<const int> turns, int side, int order);

const Exercise& paths_exercise();
const Exercise& predication_exercise();
Exercise mandelbrot_exercise(const MandelbrotView& view);
Exercise adaptive_exercise(const MandelbrotView& view);

}  // namespace warpglass::lessons
