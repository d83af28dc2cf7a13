// The host's side of a fit. It sees only sums over pixels, and solves their small equations in double.
#include "compute/simulations/imaging/register/fit.h"

#include <numeric>

#include "compute/simulations/imaging/register/fit_kernels.h"

namespace warpglass::registration {
namespace {

/// A small change of an affine transform, in the order xx, xy, x0, yx, yy, y0.
using Change = std::array<double, 6>;

double dot(const Change& a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Solves JᵀJ d = Jᵀe within the span of `directions`. Making those conjugate, one by one, is Cholesky's
/// method.
Change solve_normal_equations(std::span<const double> sums, std::vector<Change> directions) {
  // A little damping keeps a picture of stripes from sliding along them.
  const double damping = 1e-5 * (sums[6 + 5] + sums[6 + 20]) + 1e-12;
  const auto product = [&](const Change& a, const Change& b) {
    double sum = damping * dot(a, b);
    for (int i = 0; i < 6; ++i) {
      for (int j = 0; j < 6; ++j)
        sum += a.at(i) * b.at(j) * sums[6 + std::max(i, j) * (std::max(i, j) + 1) / 2 + std::min(i, j)];
    }
    return sum;
  };
  const auto add = [](Change& to, double factor, const Change& from) {
    for (int i = 0; i < 6; ++i) to.at(i) += factor * from.at(i);
  };
  Change solution{};
  for (auto next = directions.begin(); next != directions.end();) {
    const Change& direction = *next++;
    const double curvature = product(direction, direction);
    add(solution, dot(direction, sums) / curvature, direction);
    for (Change& later : std::span(next, directions.end()))
      add(later, -product(later, direction) / curvature, direction);
  }
  return solution;
}

std::vector<Change> directions_of(bool is_rigid) {
  std::vector<Change> directions{{0, 0, 1, 0, 0, 0}, {0, 0, 0, 0, 0, 1}, {0, -1, 0, 1, 0, 0}};
  if (!is_rigid)
    directions.insert(directions.end(), {{1, 0, 0, 0, 0, 0}, {0, 0, 0, 0, 1, 0}, {0, 1, 0, 1, 0, 0}});
  return directions;
}

/// How strongly a match speaks for itself. A sliver of overlap can match well by chance.
double evidence_of(const Match& match, Metric metric) {
  const double correlation = std::max(1 - match.cost, 0.0);
  const double bits = metric == Metric::squares
                          ? -std::log2(1 - 0.995 * std::min(correlation * correlation, 1.0)) / 2
                          : -match.cost;
  return match.overlap < 0.15 ? 0 : bits * std::sqrt(match.overlap);
}

/// The few best peaks of the evidence, on a grid that lays the smaller picture all over the larger, at all
/// angles.
std::vector<Affine> hopeful_starts(Matcher& matcher) {
  constexpr int angles = 36;
  constexpr std::size_t wanted = 10;
  const PicturePair& pictures = matcher.pictures();
  const bool swaps = pictures.is_moving_smaller();
  const Size small = pictures.smaller().size();
  const Size large = (swaps ? pictures.fixed : pictures.moving).size();
  const double spacing = std::max(
      {std::sqrt(small.count()) / 22, std::sqrt(large.count()) / 100, std::max(large.x, large.y) / 1000.0});
  const Size places{1 + 2 * static_cast<int>(0.56 * large.x / spacing),
                    1 + 2 * static_cast<int>(0.56 * large.y / spacing)};
  const Affine place_in_large =
      Affine{.xx = spacing, .yy = spacing}.taking(centre_of(places), centre_of(large));
  const auto count = static_cast<int>(places.count());
  std::vector<Affine> grid;
  for (int i = 0; i < angles * count; ++i) {
    const auto [angle, place] = std::div(i, count);
    const auto [row, column] = std::div(place, places.x);
    const Affine laid = Affine::rotation(360.0 * angle / angles)
                            .taking(centre_of(small), place_in_large({1.0 * column, 1.0 * row}));
    grid.push_back(swaps ? laid.inverse() : laid);
  }
  std::vector<double> evidence;
  for (const Match& match : matcher.compare_all(pictures.coarsest_level(), 500, grid, count))
    evidence.push_back(evidence_of(match, matcher.metric()));
  std::vector<Affine> starts;
  while (starts.size() < wanted) {
    const auto best = static_cast<int>(std::ranges::max_element(evidence) - evidence.begin());
    if (!(evidence[best] > 0)) break;
    starts.push_back(grid[best]);
    // Its neighbours would only lead to the same place.
    for (int k = 0; k < 75; ++k) {
      const int column = clamp_index(best % places.x + k % 5 - 2, places.x);
      const int row = clamp_index(best % count / places.x + k / 5 % 5 - 2, places.y);
      evidence[(best / count + k / 25 - 1 + angles) % angles * count + row * places.x + column] = 0;
    }
  }
  return starts;
}

GaussianTaps gaussian_taps(double sigma) {
  const auto bell = [sigma](int k) { return std::exp(-k * k / (2 * sigma * sigma)); };
  double total = 0;
  for (int k = -5; k <= 5; ++k) total += bell(k);
  GaussianTaps taps{};
  for (int k = 0; float& weight : taps.weights) weight = static_cast<float>(bell(k++) / total);
  return taps;
}

}  // namespace

Match GaussNewton::step(Matcher& matcher, Affine& affine) {
  const Match match = matcher.compare(level_, matcher.transform_of(affine));
  const PicturePair& pictures = matcher.pictures();
  const Size small = pictures.smaller().size();
  const bool swaps = pictures.is_moving_smaller();
  const Point centre = swaps ? affine.inverse()(centre_of(small)) : centre_of(small);
  const double radius = std::max(small.x, small.y) / (swaps ? 2 * std::sqrt(affine.determinant()) : 2);
  const Affine to_centred = Affine{.xx = 1 / radius, .yy = 1 / radius}.taking(centre, {});
  const std::vector<double> sums = matcher.sum_over_picture<sum_normal_equations>(
      27, (to_centred * Affine::from_level(level_)).in_floats(), match.fixed_gain, match.outlier_scale,
      matcher.fixed().values, matcher.warped(), matcher.residuals());
  Change d = solve_normal_equations(sums, directions_of(is_rigid_));

  // Noise and mutual information both make JᵀJ a poor guess at the curvature. The slopes at the two ends of
  // the last step show how long it should have been, as in the secant method.
  if (last_slope_ > 0)
    gain_ *= std::clamp(1 / std::max(1 - dot(last_step_, sums) / last_slope_, 1e-3), 0.3, 2.0);
  const double reach = std::hypot(d[2], d[5]) + std::hypot(std::hypot(d[0], d[1]), std::hypot(d[3], d[4]));
  gain_ = std::min(std::clamp(gain_, 0.1, 50.0), longest_step_ / (reach + 1e-30));
  has_converged_ = std::max(gain_, 1.0) * reach < tolerance_;
  for (double& each : d) each *= gain_;
  last_step_ = d;
  last_slope_ = dot(d, sums);

  // The step is a movement of the fixed picture's pixels, so it comes before the transform so far.
  for (double& each : d) each *= std::ldexp(1 / radius, level_);
  const Affine turn =
      is_rigid_ ? Affine::rotation(d[3] / radians_per_degree) : Affine{1 + d[0], d[1], 0, d[3], 1 + d[4], 0};
  const Affine next = affine * to_centred.inverse() * turn.taking({}, {d[2], d[5]}) * to_centred;
  // A fit that has lost its way must not flatten the picture, or leave it with no inverse.
  if (Interval{1e-4, 1e4}.contains(next.determinant())) affine = next;
  return match;
}

Affine search_for_start(Matcher& matcher, const Affine& start, bool is_rigid) {
  const PicturePair& pictures = matcher.pictures();
  std::vector<Affine> starts = hopeful_starts(matcher);
  starts.insert(starts.begin(), start);
  // Pictures of two sizes may also show the same view at two resolutions.
  const Size from = pictures.fixed.size();
  const Size to = pictures.moving.size();
  if (!is_rigid && from != to)
    starts.push_back(pictures.with_shift({.xx = 1.0 * to.x / from.x, .yy = 1.0 * to.y / from.y}, {}));
  Affine best = start;
  double best_evidence = -1;
  for (Affine& affine : starts) {
    const int coarsest = pictures.coarsest_level();
    Match match;
    for (GaussNewton fit :
         {GaussNewton(coarsest, true, 1, 0.03), GaussNewton(std::max(coarsest - 1, 0), is_rigid, 1, 0.03)}) {
      for (int i = 0; i < 12 && !fit.has_converged(); ++i) match = fit.step(matcher, affine);
    }
    // Where a symmetric picture fits in several ways, the given start wins.
    const double evidence = evidence_of(match, matcher.metric()) * (&affine == starts.data() ? 1.03 : 1);
    if (evidence > best_evidence) std::tie(best, best_evidence) = std::pair(affine, evidence);
  }
  return best;
}

bool finds_better_fit(Matcher& matcher, const Transform& transform) {
  const FitCheck own = matcher.check(transform);
  if (own.edge_agreement > 0.65) return false;
  Matcher rival = matcher.with_metric(Metric::mutual_information);
  const FitCheck other = rival.check(rival.transform_of(search_for_start(rival, transform.affine, false)));
  return other.edge_agreement > own.edge_agreement + 0.1 && other.overlap > own.overlap / 2;
}

Match demons_step(Matcher& matcher, int level, double smoothness, Transform& transform) {
  Device& device = matcher.device();
  const Match match = matcher.compare(level, transform);
  const Size size = matcher.fixed().size;
  Buffer<float> next(device, 2 * size.count());
  Buffer<float> spare(device, 2 * size.count());
  const bool is_new_level = transform.cells != size;
  if (is_new_level)
    launch<refine_displacement>(device, size, shape_of(size), transform.from_level(level),
                                *transform.displacement, spare);
  // Where the gradient is well under the root of this, it is taken for noise. Each halving averages
  // some of that away.
  const float epsilon = std::max(std::ldexp(2e-3F, -2 * level), 1e-4F);
  launch<add_demons_force>(device, size, shape_of(size), match.fixed_gain, epsilon, matcher.fixed().values,
                           matcher.warped(), matcher.residuals(),
                           is_new_level ? spare : *transform.displacement, next);
  // Eleven taps hold a σ of up to 1.7. The variances of several passes add up.
  const auto passes = static_cast<int>(std::ceil(std::pow(smoothness / 1.7, 2)));
  const GaussianTaps taps = gaussian_taps(smoothness / std::sqrt(passes));
  for (int pass = 0; pass < passes; ++pass) {
    launch_3d<smooth_displacement>(device, {size.x, size.y, 2}, shape_of(size), 1, 0, taps, next, spare);
    launch_3d<smooth_displacement>(device, {size.x, size.y, 2}, shape_of(size), 0, 1, taps, spare, next);
  }
  device.finish();
  transform = {transform.affine, std::make_shared<const Buffer<float>>(std::move(next)), size, level};
  return match;
}

}  // namespace warpglass::registration
