// The parts of the lesson on divergence: its exercises, its two Mandelbrot pages, and the model of the
// adaptive kernel.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "compute/base/geometry.h"
#include "compute/lessons/divergence/escape_picture.h"
#include "compute/lessons/exercise.h"
#include "compute/lessons/lesson.h"

namespace warpglass::lessons {

inline constexpr std::array path_counts{1, 2, 4, 8, 16, 32};

/// A square of the complex plane, and the most iterations that a pixel gets.
struct MandelbrotView {
  static constexpr Rectangle whole{{-2.1, 0.7}, {-1.4, 1.4}};

  Point centre{-0.7, 0};
  double zoom = 1;
  int max_iterations = 2000;

  [[nodiscard]] Rectangle extent() const;
  [[nodiscard]] Square square(int side) const;
  bool operator==(const MandelbrotView&) const = default;
};

/// Sums the iterations of each warp's slowest lane, when threads take the picture's pixels in that order.
double warp_iterations(std::span<const int> iterations, int side, int order);

const Exercise& paths_exercise();
const Exercise& predication_exercise();
Exercise mandelbrot_exercise(const MandelbrotView& view);
Exercise adaptive_exercise(const MandelbrotView& view);

/// A tile that the adaptive kernel does not cut further.
struct LeafTile {
  int x = 0;
  int y = 0;
  int side = 0;
  bool is_filled = false;  ///< It was filled from its border alone.
  bool is_first = false;   ///< It is one of the first, large tiles.
};

/// Works out on the host what the adaptive kernel does with a picture whose iterations are known.
struct Subdivision {
  Subdivision(std::span<const int> iterations, int side);

  std::vector<LeafTile> tiles;
  int launches = 0;            ///< Launches made by the GPU itself.
  double lane_iterations = 0;  ///< Spent on borders, and in the tiles that are not filled.
};

std::vector<OutputInfo> mandelbrot_fields();
/// This page shows the lanes of one warp that straddles the edge of the set.
Page mandelbrot_page(const PageContext& context, const MandelbrotView& view, int pixels);
/// This page outlines the tiles that the adaptive kernel fills in.
Page adaptive_page(const PageContext& context, const MandelbrotView& view, int pixels);

}  // namespace warpglass::lessons
