// RayCaster: finds where rays first meet a surface, on any device and in either precision.
#pragma once

#include <memory>
#include <span>

#include "compute/core/simulation.h"
#include "compute/simulations/geometry/algebraic/surface_code.h"

namespace warpglass::algebraic {

enum class Precision : std::uint8_t { automatic, float32, float64 };

/// The options for a picture at that zoom. A closer look needs shorter pieces.
CastOptions options_for(const SurfaceCode& code, double zoom);

/// The kernel's text. The formula's steps are printed in it if `kernels` is tuned and they are not too many,
/// and are otherwise interpreted. It holds none of the user's text and none of the constants.
std::string kernel_source(const SurfaceCode& code, bool is_double, Kernels kernels);

/// The CPU has no compiler, so it always interprets. Its tuned loop takes many rays at once.
void cast_on_cpu(const SurfaceCode& code, bool is_double, Kernels kernels, CastOptions options,
                 std::span<const SurfaceRay> rays, std::span<SurfaceHit> hits);

class RayCaster {
 public:
  RayCaster(Device& device, std::shared_ptr<const SurfaceCode> code, bool is_double, Kernels kernels);

  /// Queues the first `count` rays.
  void cast(CastOptions options, const Buffer<SurfaceRay>& rays, int count, Buffer<SurfaceHit>& hits) const;

  /// The most rays that one launch should have. It is a multiple of 512.
  [[nodiscard]] int max_rays() const;
  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] const SurfaceCode& code() const { return *code_; }
  [[nodiscard]] bool is_double() const { return is_double_; }

 private:
  Device* device_;
  std::shared_ptr<const SurfaceCode> code_;
  bool is_double_;
  Kernels kernels_;
  std::shared_ptr<Program> program_;  ///< Null on the CPU.
  Buffer<SurfaceStep> steps_;
  Buffer<std::byte> numbers_;  ///< Floats or doubles.
  Buffer<float> grids_;
};

}  // namespace warpglass::algebraic
