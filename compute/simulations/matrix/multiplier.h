#pragma once

#include "compute/simulations/matrix/cublas.h"
#include "compute/simulations/matrix/settings.h"

namespace warpglass::matrix {

/// One kernel, ready to run on a device.
class Multiplier {
 public:
  /// Nothing if the device has no such kernel: the CPU has no shared memory, and cuBLAS needs CUDA.
  static std::optional<Multiplier> find(Device& device, MatrixKernel kernel);

  [[nodiscard]] MatrixKernel kernel() const { return kernel_; }
  /// Queues `rows` rows of C, which are whole blocks.
  void multiply(Product product, int rows, const Buffer<float>& a, const Buffer<float>& b,
                Buffer<float>& c) const;

 private:
  MatrixKernel kernel_ = MatrixKernel::blocked;
  std::shared_ptr<Program> program_;
  std::shared_ptr<Cublas> cublas_;
};

inline constexpr std::string_view blocked_source =
    "#include \"compute/simulations/matrix/blocked_kernels.h\"\n";

}  // namespace warpglass::matrix
