// Matcher: warps the moving picture, and measures how well it then matches the fixed one.
#pragma once

#include "compute/device/launch.h"
#include "compute/simulations/imaging/register/metric_kernels.h"
#include "compute/simulations/imaging/register/picture_pair.h"

namespace warpglass::registration {

struct Match {
  double cost = 0;  ///< Half the mean squared difference at unit variance; or minus the mutual information.
  double overlap = 0;    ///< The fraction of the smaller picture that both cover.
  float fixed_gain = 0;  ///< Turns the fixed picture's levels into the moving one's. It is 0 if no gain can.
  float outlier_scale = 0;  ///< One over the square of a residual that counts for half.
};

struct FitCheck {
  double edge_agreement = 0;  ///< 1 if all edges lie along each other, and about 0 for unrelated pictures.
  double overlap = 0;
};

class Matcher {
 public:
  Matcher(Device& device, std::shared_ptr<const PicturePair> pictures, Metric metric);

  /// Fills warped() and residuals() at that level of the fixed picture. Both metrics give a residual for each
  /// pixel, which is how much brighter the warped picture should be there. So one fit serves both.
  Match compare(int level, const Transform& transform);
  /// Compares at a middling level, and also measures how well the edges agree.
  FitCheck check(const Transform& transform);

  /// Scores many transforms at once, roughly, with about that many samples of the smaller picture.
  std::vector<Match> compare_all(int level, int samples, std::span<const Affine> transforms, int columns);

  /// Launches a kernel that sums `count` quantities over strips of the fixed picture, and finishes the sums.
  template <auto Kernel, class... Arguments>
  std::vector<double> sum_over_picture(int count, const Arguments&... arguments) {
    const Size threads{fixed().size.x, ceil_div(fixed().size.y, rows_per_strip)};
    launch<Kernel>(device(), threads, shape_of(fixed().size), arguments..., partial_sums_);
    return finish_sums(count, static_cast<int>(threads.count()));
  }

  [[nodiscard]] Device& device() const { return warped_.device(); }
  [[nodiscard]] const PicturePair& pictures() const { return *pictures_; }
  [[nodiscard]] Metric metric() const { return metric_; }
  [[nodiscard]] Matcher with_metric(Metric metric) const { return {device(), pictures_, metric}; }
  /// These three are those of the last comparison.
  [[nodiscard]] const Level& fixed() const { return pictures_->fixed.levels[level_]; }
  [[nodiscard]] const Buffer<float>& warped() const { return warped_; }
  [[nodiscard]] const Buffer<float>& residuals() const { return residuals_; }
  [[nodiscard]] Transform transform_of(const Affine& affine) const { return {affine, no_displacement_}; }
  /// How many pixels it has compared.
  [[nodiscard]] double work() const { return work_; }

 private:
  /// These two leave a count of pixels in `overlap`.
  Match compare_squares();
  Match compare_information(double expected_pixels);
  std::vector<double> finish_sums(int count, int partial_sums_each);

  std::shared_ptr<const PicturePair> pictures_;
  Metric metric_;
  int level_ = 0;
  double work_ = 0;
  Buffer<float> warped_;
  Buffer<float> residuals_;
  Buffer<float> partial_sums_;
  Buffer<float> lanes_;
  Buffer<unsigned> histograms_;
  Buffer<float> residual_table_;
  std::shared_ptr<const Buffer<float>> no_displacement_;
};

}  // namespace warpglass::registration
