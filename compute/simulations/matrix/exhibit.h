#pragma once

#include "compute/simulations/matrix/factors.h"
#include "compute/simulations/matrix/multiplier.h"

namespace warpglass::matrix {

inline const Quantity ladder_plot{"ladder", "The ladder, as measured"};
inline const Quantity timeline_plot{"timeline", "Copies and kernels, as measured", "ms"};

/// What every way of multiplying shows: A, B, and as much of C as there is.
class MatrixExhibit {
 public:
  MatrixExhibit(Device& device, const MatrixSettings& settings, std::shared_ptr<const Factors> factors);

  /// Between the entries of a field.
  [[nodiscard]] int stride() const { return stride_; }
  [[nodiscard]] Size size_of_c() const { return sampled({factors_->size().z, factors_->size().x}); }

  /// `pixels` are C's, and NaN where it is not done. `flop` of it took `time`.
  [[nodiscard]] Snapshot snapshot(const Progress& progress, std::span<const float> pixels, double flop,
                                  Seconds time) const;
  /// The largest among a few hundred entries that are done; see Factors::error_of.
  [[nodiscard]] double error_of(std::span<const float> pixels) const;

 private:
  [[nodiscard]] Size sampled(Size size) const {
    return {(size.x + stride_ - 1) / stride_, (size.y + stride_ - 1) / stride_};
  }
  [[nodiscard]] Field field_of(std::size_t which, Size entries, std::span<const float> pixels) const;

  std::shared_ptr<Device> device_;
  std::shared_ptr<const Factors> factors_;
  int stride_;
  Field a_;
  Field b_;
  Interval range_;  ///< Of C, from a few entries found on the host, so that its colours stay as it fills.
};

/// The scene's kernel. Throws InputError if the device lacks it.
Multiplier chosen_multiplier(Device& device, const MatrixSettings& settings);

// Each throws InputError.
std::unique_ptr<Simulation> make_whole_product(Device& device, const MatrixSettings& settings,
                                               const Definitions& definitions);
std::unique_ptr<Simulation> make_cleaving(Device& device, const MatrixSettings& settings,
                                          const Definitions& definitions);

}  // namespace warpglass::matrix
