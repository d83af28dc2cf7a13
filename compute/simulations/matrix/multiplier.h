// Runs any rung of the matrix ladder through one interface.
#pragma once

#include "compute/simulations/matrix/cublas.h"
#include "compute/simulations/matrix/settings.h"

namespace warpglass::matrix {

/// One kernel, ready to run on a device.
class Multiplier {
 public:
  /// Gives nothing if the device has no such kernel: the CPU has no shared memory, and cuBLAS and the tensor
  /// cores need CUDA. It also gives nothing if there is a block_obstacle().
  static std::optional<Multiplier> find(Device& device, MatrixKernel kernel);
  /// Why the device cannot run the kernel's blocks. It is empty if their size is no obstacle.
  static std::string block_obstacle(Device& device, MatrixKernel kernel);

  [[nodiscard]] MatrixKernel kernel() const { return kernel_; }
  /// Queues `rows` rows of C. That must be a multiple of MATRIX_BLOCK.
  void multiply(ProductShape product, int rows, const Buffer<float>& a, const Buffer<float>& b,
                Buffer<float>& c) const;

 private:
  MatrixKernel kernel_ = MatrixKernel::blocked;
  std::shared_ptr<Program> program_;
  std::shared_ptr<Cublas> cublas_;
};

}  // namespace warpglass::matrix
