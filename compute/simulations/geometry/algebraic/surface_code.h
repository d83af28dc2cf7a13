// SurfaceCode: a surface's formula as the steps that the kernels take, with all its constants worked out.
#pragma once

#include <vector>

#include "compute/formula/formula.h"
#include "compute/simulations/geometry/algebraic/cast_kernels.h"

namespace warpglass::algebraic {

/// A polynomial of a higher degree is treated as any other formula is.
inline constexpr int max_degree = 24;

/// A new value of a constant changes only `numbers`, unless it is an exponent, so nothing is compiled again.
struct SurfaceCode {
  /// The degree as the formula is written, even if its highest terms cancel. 0 if it is not a polynomial.
  int degree = 0;
  std::vector<SurfaceStep> steps;
  std::vector<double> numbers;
  std::vector<float> grids;  ///< The scene's grids that it reads, as formula_kernels.h lays them out.
  int workspace_size = 0;    ///< The Reals that one ray needs.
  double cost = 0;           ///< About how many multiply-adds it takes to test one piece of a ray.

  [[nodiscard]] bool is_polynomial() const { return degree > 0; }
};

/// The formula's variables are x, y, z and t. Throws InputError if it has none of the first three, or is too
/// large.
SurfaceCode translate(const Formula& formula, double radius, double time);

}  // namespace warpglass::algebraic
