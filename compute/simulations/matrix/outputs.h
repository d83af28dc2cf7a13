// What the methods of multiplying share: their outputs, and the choice of kernel.
#pragma once

#include "compute/simulations/matrix/factors.h"
#include "compute/simulations/matrix/multiplier.h"

namespace warpglass::matrix {

inline const Quantity timeline_plot{"timeline", "Copies and kernels, as measured", "ms"};

/// Makes the snapshots of a product: A, B, and as much of C as is done.
class MatrixOutputs {
 public:
  MatrixOutputs(Device& device, const MatrixSettings& settings, std::shared_ptr<const Factors> factors);

  /// A field shows every `stride`th row and column of its matrix.
  [[nodiscard]] int stride() const { return stride_; }
  [[nodiscard]] Size size_of_c() const { return sampled({factors_->size().z, factors_->size().x}); }

  /// `pixels` is the picture of C, with NaN where it is not done. `flop` operations have been done in `time`.
  [[nodiscard]] Snapshot snapshot(const Progress& progress, std::span<const float> pixels, double flop,
                                  Seconds time) const;
  /// The largest error among a few hundred entries that are done; see Factors::error_of.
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
  /// C's range, from a few entries worked out on the host, so that its colours stay fixed as it fills.
  Interval range_;
  std::vector<std::string> notes_;
};

/// The scene's kernel, or the coalesced one if its blocks are too large for the device. Throws InputError if
/// the device lacks it.
Multiplier chosen_multiplier(Device& device, const MatrixSettings& settings);

/// The same for a partner, which takes the best kernel that it has if it lacks the scene's.
Multiplier multiplier_for_partner(Device& device, MatrixKernel kernel);

// Each throws InputError.
std::unique_ptr<Simulation> make_whole_product(Device& device, const MatrixSettings& settings,
                                               const Definitions& definitions);
std::unique_ptr<Simulation> make_cleaving(Device& device, const MatrixSettings& settings,
                                          const Definitions& definitions);

}  // namespace warpglass::matrix
