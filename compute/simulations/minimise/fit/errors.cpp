#include "compute/simulations/minimise/fit/errors.h"

#include <numeric>

namespace warpglass::minimise {
namespace {

using Matrix = std::array<Coordinates, max_dimensions>;

/// How each residual, in units of its σ, changes with one place.
std::vector<double> slopes_along(const Problem& problem, const Coordinates& point, int axis, double step) {
  const auto model_at = [&](double offset) {
    Coordinates moved = point;
    moved[axis] += offset;
    return model_values(problem.formula, problem.coordinates_at(moved), problem.dimension(), *problem.data);
  };
  std::vector<double> slopes = model_at(step);
  const std::vector<double> below = model_at(-step);
  for (std::size_t i = 0; i < slopes.size(); ++i)
    slopes[i] = (slopes[i] - below[i]) / (2 * step) * problem.data->weight[i];
  return slopes;
}

/// The bounds say little about the scale on which the model bends, so the step is taken from the slopes
/// themselves: one that moves the model by a millionth of the data's size.
std::vector<double> slopes_along(const Problem& problem, const Coordinates& point, int axis) {
  const double size = std::sqrt(problem.data->chi_squared(std::vector<double>(problem.data->size())));
  const double least = 1e-11 * std::abs(point[axis]);
  double step = std::max(1e-7 * problem.axes[axis].bounds.width(), least);
  std::vector<double> slopes;
  for (int attempt = 0; attempt < 4; ++attempt) {
    slopes = slopes_along(problem, point, axis, step);
    const double wanted = std::max(
        1e-6 * size / std::sqrt(std::inner_product(slopes.begin(), slopes.end(), slopes.begin(), 0.0)),
        least);
    if (wanted > step / 10) break;
    step = wanted > 0 ? wanted : step / 1e4;
  }
  return slopes;
}

/// Of a positive definite matrix, which needs no pivoting; or nothing, if it is singular to within rounding.
std::optional<Matrix> inverse_of(Matrix matrix, int size) {
  const Matrix original = matrix;
  for (int k = 0; k < size; ++k) {
    const double pivot = std::exchange(matrix[k][k], 1);
    if (!(pivot > 1e-11 * original[k][k])) return std::nullopt;
    for (double& entry : matrix[k]) entry /= pivot;
    for (int row = 0; row < size; ++row) {
      const double factor = row == k ? 0 : std::exchange(matrix[row][k], 0);
      for (int column = 0; column < size; ++column) matrix[row][column] -= factor * matrix[k][column];
    }
  }
  return matrix;
}

}  // namespace

// Near its minimum χ² is a bowl with the curvature JᵀJ, where J holds the slopes. The inverse of that is the
// parameters' covariance.
FitErrors errors_at(const Problem& problem, const Sample& best) {
  const int dimension = problem.dimension();
  std::vector<std::vector<double>> slopes;
  Matrix curvature{};
  for (int a = 0; a < dimension; ++a) {
    slopes.push_back(slopes_along(problem, best.point, a));
    for (int b = 0; b <= a; ++b)
      curvature[a][b] = curvature[b][a] =
          std::inner_product(slopes[a].begin(), slopes[a].end(), slopes[b].begin(), 0.0);
  }
  FitErrors errors{best, best.value / (static_cast<double>(problem.data->size()) - dimension)};
  if (!problem.data->has_errors) errors.unit = errors.reduced_chi_squared;
  const std::optional<Matrix> covariance = inverse_of(curvature, dimension);
  for (int axis = 0; axis < dimension; ++axis)
    errors.sigma[axis] = covariance ? std::sqrt((*covariance)[axis][axis] * errors.unit) : NAN;
  errors.covariance = covariance.value_or(Matrix{});
  for (Coordinates& row : errors.covariance) {
    for (double& entry : row) entry *= errors.unit;
  }
  for (int axis = 0; axis < dimension; ++axis)
    errors.sigma_alone[axis] = std::sqrt(errors.unit / curvature[axis][axis]);
  return errors;
}

}  // namespace warpglass::minimise
