// The device sums over pixels. The host turns those few sums into a cost, and a rule for the residuals.
#include "compute/simulations/imaging/register/matcher.h"

#include <numeric>

namespace warpglass::registration {
namespace {

constexpr int max_sums = 27;
constexpr std::size_t max_bins = 32;
constexpr int histogram_copies = 16;

/// Probabilities of pairs of levels, with a row for each level of the fixed picture.
struct JointHistogram {
  int bins;
  std::vector<double> p;

  [[nodiscard]] double at(int f, int m) const {
    return p[clamp_index(f, bins) * bins + clamp_index(m, bins)];
  }
  [[nodiscard]] std::vector<double> marginal(bool of_fixed) const {
    std::vector<double> sums(bins);
    for (int i = 0; i < bins * bins; ++i) sums[of_fixed ? i / bins : i % bins] += p[i];
    return sums;
  }
  /// A Parzen window of weights 1, 2, 1 gives the histogram a slope to follow.
  [[nodiscard]] JointHistogram smoothed() const {
    JointHistogram result{bins, std::vector<double>(p.size())};
    for (int i = 0; i < bins * bins; ++i) {
      for (int k = 0; k < 9; ++k)
        result.p[i] +=
            at(i / bins + k / 3 - 1, i % bins + k % 3 - 1) * (1 + k / 3 % 2) * (1 + k % 3 % 2) / 16;
    }
    return result;
  }
  [[nodiscard]] double bits() const {
    const std::vector<double> p_fixed = marginal(true);
    const std::vector<double> p_moving = marginal(false);
    double sum = 0;
    for (int i = 0; i < bins * bins; ++i)
      sum += p[i] > 0 ? p[i] * std::log2(p[i] / (p_fixed[i / bins] * p_moving[i % bins])) : 0;
    return sum;
  }
};

/// Mutual information is the mean of log p(f | m), less a constant. A Newton step in m up that curve is its
/// slope over its curvature, and the mean curvature is the mean squared slope.
std::vector<float> residual_table(const JointHistogram& counted) {
  const int bins = counted.bins;
  const JointHistogram joint = counted.smoothed();
  const std::vector<double> p_fixed = joint.marginal(true);
  const std::vector<double> p_moving = joint.marginal(false);
  // A pair that is rare is taken for chance, and has no pull.
  const auto log_likelihood = [&](int f, int m) {
    return std::log(joint.at(f, m) / (p_moving[clamp_index(m, bins)] + 1e-12) + 0.02 * p_fixed[f] +
                    1e-3 / bins);
  };
  std::vector<double> slopes(joint.p.size());
  std::vector<double> mean_slopes(bins);
  const std::vector<double> counted_moving = counted.marginal(false);
  for (int i = 0; i < bins * bins; ++i) {
    slopes[i] =
        (log_likelihood(i / bins, i % bins + 1) - log_likelihood(i / bins, i % bins - 1)) * (bins - 1) / 2;
    mean_slopes[i % bins] += slopes[i] * counted.p[i] / (counted_moving[i % bins] + 1e-12);
  }
  // The true slope averages to zero at each m. What smoothing leaves of that mean would swell or shrink the
  // picture.
  double curvature = 1;
  for (int i = 0; i < bins * bins; ++i) {
    slopes[i] -= mean_slopes[i % bins];
    curvature += joint.p[i] * slopes[i] * slopes[i];
  }
  std::vector<float> table;
  table.reserve(slopes.size());
  for (const double slope : slopes) table.push_back(static_cast<float>(slope / curvature));
  return table;
}

}  // namespace

Matcher::Matcher(Device& device, std::shared_ptr<const PicturePair> pictures, Metric metric)
    : pictures_(std::move(pictures)),
      metric_(metric),
      warped_(device, fixed().size.count()),
      residuals_(device, fixed().size.count()),
      partial_sums_(device,
                    max_sums * Size{fixed().size.x, ceil_div(fixed().size.y, rows_per_strip)}.count()),
      lanes_(device, std::size_t{max_sums} * partial_sum_lanes),
      histograms_(device, histogram_copies * max_bins * max_bins),
      residual_table_(device, max_bins * max_bins),
      no_displacement_(std::make_shared<const Buffer<float>>(device, std::vector<float>(2))) {}

Match Matcher::compare(int level, const Transform& transform) {
  const std::vector<Level>& moving_levels = pictures_->moving.levels;
  level_ = level;
  // Where one picture is magnified, its level is the one whose pixels are most like the other's.
  const double octaves = std::log2(std::clamp(transform.affine.determinant(), 1e-6, 1e6)) / 2;
  const int moving_level =
      clamp_index(level_ + static_cast<int>(std::lround(octaves)), static_cast<int>(moving_levels.size()));
  const Level& moving = moving_levels[moving_level];
  launch<warp_picture>(device(), fixed().size, fixed().size.x,
                       transform.from_level(level_, Affine::from_level(moving_level).inverse()),
                       *transform.displacement, shape_of(moving.size), moving.values, warped_);
  const auto pixels = static_cast<double>(fixed().size.count());
  work_ += pixels;
  const double most_shared =
      pictures_->used_fraction() *
      std::min(pixels, static_cast<double>(pictures_->moving.size().count()) / std::pow(4, level_ + octaves));
  Match match = metric_ == Metric::squares ? compare_squares() : compare_information(most_shared);
  match.overlap = std::min(match.overlap / most_shared, 1.0);
  return match;
}

Match Matcher::compare_squares() {
  const std::vector<double> sums = sum_over_picture<sum_picture_moments>(6, fixed().values, warped_);
  const auto mean = [&](int k) { return sums[k] / std::max(sums[0], 1.0); };
  const double fixed_variance = std::max(mean(3) - mean(1) * mean(1), 1e-6);
  const double moving_variance = std::max(mean(4) - mean(2) * mean(2), 1e-6);
  const double gain = std::sqrt(moving_variance / fixed_variance);
  launch<subtract_pictures>(device(), fixed().size, fixed().size.x, static_cast<float>(gain),
                            static_cast<float>(mean(2) - gain * mean(1)), fixed().values, warped_,
                            residuals_);
  const double cost =
      std::max(1 - (mean(5) - mean(1) * mean(2)) / std::sqrt(fixed_variance * moving_variance), 0.0);
  const double mean_square = 2 * std::max(cost, 1e-4) * moving_variance;
  return {cost, sums[0], static_cast<float>(gain), static_cast<float>(1 / (16 * mean_square))};
}

Match Matcher::compare_information(double expected_pixels) {
  const Size size = fixed().size;
  // A small level cannot fill many bins, and a large one fills them well enough with some of its pixels.
  const auto bins = static_cast<int>(std::clamp<double>(std::sqrt(expected_pixels) / 3, 8, max_bins));
  const int stride = 1 + static_cast<int>(std::sqrt(expected_pixels / 150'000));
  histograms_.zero();
  launch<count_joint_histogram>(device(), {ceil_div(size.x, stride), ceil_div(size.y, stride)}, size.x,
                                stride, bins, histogram_copies, fixed().values, warped_, histograms_);
  JointHistogram joint{bins, std::vector<double>(Size{bins, bins}.count())};
  const std::vector<unsigned> counts = histograms_.download(0, histogram_copies * joint.p.size());
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  for (std::size_t i = 0; i < counts.size(); ++i)
    joint.p[i % joint.p.size()] += counts[i] / std::max(total, 1.0);
  residual_table_.upload(residual_table(joint));
  launch<look_up_residuals>(device(), size, size.x, bins, residual_table_, fixed().values, warped_,
                            residuals_);
  return {-joint.bits(), total / 256 * stride * stride};
}

FitCheck Matcher::check(const Transform& transform) {
  // At this size noise has been averaged away, and a miss of one part in fifty still shows.
  const int level = pictures_->smaller().level_within(160 * 160 / pictures_->used_fraction());
  const Match match = compare(std::min(level, pictures_->coarsest_level()), transform);
  const std::vector<double> sums = sum_over_picture<sum_edge_products>(3, fixed().values, warped_);
  return {sums[0] / std::sqrt(sums[1] * sums[2] + 1e-12), match.overlap};
}

std::vector<double> Matcher::finish_sums(int count, int partial_sums_each) {
  launch<add_strip_sums>(device(), {partial_sum_lanes, count}, partial_sums_each, partial_sums_, lanes_);
  const std::vector<float> lanes = lanes_.download(0, Size{partial_sum_lanes, count}.count());
  std::vector<double> sums(count);
  for (std::size_t i = 0; i < lanes.size(); ++i) sums[i / partial_sum_lanes] += lanes[i];
  return sums;
}

std::vector<Match> Matcher::compare_all(int level, int samples, std::span<const Affine> transforms,
                                        int columns) {
  const bool swaps = pictures_->is_moving_smaller();
  const Level& larger = (swaps ? pictures_->fixed : pictures_->moving).levels[level];
  const Level& sampled = pictures_->smaller().levels[level];
  const double spacing =
      std::sqrt(static_cast<double>(sampled.size.count()) * pictures_->used_fraction() / samples);
  const Size points{std::max(static_cast<int>(sampled.size.x / spacing), 1),
                    std::max(static_cast<int>(sampled.size.y / spacing), 1)};
  const Affine from_lattice =
      Affine{.xx = spacing, .yy = spacing}.taking(centre_of(points), centre_of(sampled.size));
  Buffer<float> on_lattice(device(), points.count());
  launch<warp_picture>(device(), points, points.x, transform_of(from_lattice).from_level(0),
                       *no_displacement_, shape_of(sampled.size), sampled.values, on_lattice);

  const Affine before = Affine::from_level(level) * from_lattice;
  const Affine after = Affine::from_level(level).inverse();
  std::vector<AffineMap> maps;
  for (const Affine& each : transforms)
    maps.push_back((after * (swaps ? each.inverse() : each) * before).in_floats());
  const Buffer<AffineMap> maps_on_device(device(), maps);
  Buffer<float> scores(device(), 2 * maps.size());
  launch<score_transforms>(device(), {columns, static_cast<int>(maps.size()) / columns}, columns,
                           maps_on_device, metric_ == Metric::squares ? 0 : 1, shape_of(points), on_lattice,
                           shape_of(larger.size), larger.values, scores);
  work_ += static_cast<double>(maps.size() * points.count());
  const std::vector<float> found = scores.download();
  std::vector<Match> matches;
  for (std::size_t i = 0; i < found.size(); i += 2)
    matches.push_back(
        {found[i], found[i + 1] / (pictures_->used_fraction() * static_cast<double>(points.count()))});
  return matches;
}

}  // namespace warpglass::registration
