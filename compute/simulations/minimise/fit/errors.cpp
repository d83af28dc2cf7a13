// Finds a fit's covariance matrix from a Jacobian by finite differences.
#include "compute/simulations/minimise/fit/errors.h"

#include <numeric>

namespace warpglass::minimise {
namespace {

using Matrix = std::array<Coordinates, max_dimensions>;

/// One column of the Jacobian, by central differences: how each residual, in units of its σ, changes along
/// one axis.
std::vector<double> jacobian_column(const Problem& problem, const Coordinates& point, int axis, double step) {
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

/// Chooses the step too. The bounds say little about the scale on which the model curves, so the step comes
/// from the slopes themselves. It should move the model by a millionth of the data's size.
std::vector<double> jacobian_column(const Problem& problem, const Coordinates& point, int axis) {
  const double size = std::sqrt(problem.data->chi_squared(std::vector<double>(problem.data->size())));
  const double min_step = 1e-11 * std::abs(point[axis]);
  double step = std::max(1e-7 * problem.axes[axis].bounds.width(), min_step);
  std::vector<double> slopes;
  for (int attempt = 0; attempt < 4; ++attempt) {
    slopes = jacobian_column(problem, point, axis, step);
    const double wanted = std::max(
        1e-6 * size / std::sqrt(std::inner_product(slopes.begin(), slopes.end(), slopes.begin(), 0.0)),
        min_step);
    if (wanted > step / 10) break;
    step = wanted > 0 ? wanted : step / 1e4;
  }
  return slopes;
}

/// Gauss–Jordan inversion. The matrix is positive definite, so it needs no pivoting. Returns nothing if it is
/// singular to within rounding.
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

// Near its minimum, χ² is a bowl with the curvature JᵀJ, where J is the Jacobian. The inverse of that is the
// parameters' covariance.
FitErrors errors_at(const Problem& problem, const Sample& best) {
  const int dimension = problem.dimension();
  std::vector<std::vector<double>> slopes;
  Matrix curvature{};
  for (int a = 0; a < dimension; ++a) {
    slopes.push_back(jacobian_column(problem, best.point, a));
    for (int b = 0; b <= a; ++b)
      curvature[a][b] = curvature[b][a] =
          std::inner_product(slopes[a].begin(), slopes[a].end(), slopes[b].begin(), 0.0);
  }
  FitErrors errors{best, best.value / (static_cast<double>(problem.data->size()) - dimension)};
  if (!problem.data->has_errors) errors.one_sigma_rise = errors.reduced_chi_squared;
  const std::optional<Matrix> covariance = inverse_of(curvature, dimension);
  for (int axis = 0; axis < dimension; ++axis)
    errors.sigma[axis] = covariance ? std::sqrt((*covariance)[axis][axis] * errors.one_sigma_rise) : NAN;
  errors.covariance = covariance.value_or(Matrix{});
  for (Coordinates& row : errors.covariance) {
    for (double& entry : row) entry *= errors.one_sigma_rise;
  }
  for (int axis = 0; axis < dimension; ++axis)
    errors.conditional_sigma[axis] = std::sqrt(errors.one_sigma_rise / curvature[axis][axis]);
  return errors;
}

}  // namespace warpglass::minimise
