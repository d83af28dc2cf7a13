// Launches each rung's kernel, and holds the CPU's version of the blocked one.
#include "compute/simulations/matrix/multiplier.h"

#include "compute/device/launch.h"
#include "compute/simulations/matrix/tensor_cores.h"

namespace warpglass::matrix {
namespace {

constexpr int patch_rows = 4;
constexpr int patch_columns = 16;
constexpr int slab_depth = 256;

/// The GPU's idea works on a CPU too: 4 × 16 sums stay in vector registers, while a strip of B comes from L1.
void add_patch(const float* a, Index a_pitch, const float* strip, int depth, float* c, Index c_pitch) {
  std::array<std::array<float, patch_columns>, patch_rows> sums{};
  for (int k = 0; k < depth; ++k, strip += patch_columns) {
    UNROLL
    for (int i = 0; i < patch_rows; ++i) {
      const float from_a = a[i * a_pitch + k];
#pragma omp simd
      for (int j = 0; j < patch_columns; ++j) sums[i][j] += from_a * strip[j];
    }
  }
  for (int i = 0; i < patch_rows; ++i)
    cpu::for_each_lane(0, patch_columns, [&](int j) { c[i * c_pitch + j] += sums[i][j]; });
}

void multiply_block(ProductShape product, const float* a, const float* b, float* c) {
  std::array<float, std::size_t{slab_depth} * patch_columns> strip{};
  for (Index row = 0; row < MATRIX_BLOCK; ++row) std::fill_n(c + row * product.columns, MATRIX_BLOCK, 0.0F);
  for (Index first = 0; first < product.depth; first += slab_depth) {
    const auto depth = static_cast<int>(std::min<Index>(slab_depth, product.depth - first));
    for (int column = 0; column < MATRIX_BLOCK; column += patch_columns) {
      for (Index k = 0; k < depth; ++k)
        std::copy_n(b + (first + k) * product.columns + column, patch_columns, &strip[k * patch_columns]);
      for (Index row = 0; row < MATRIX_BLOCK; row += patch_rows)
        add_patch(a + row * product.depth + first, product.depth, strip.data(), depth,
                  c + row * product.columns + column, product.columns);
    }
  }
}

void multiply_on_cpu(ProductShape product, int rows, const float* a, const float* b, float* c) {
  const std::size_t across = product.columns / MATRIX_BLOCK;
  cpu::parallel_for(across * (rows / MATRIX_BLOCK), 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t block = begin; block < end; ++block) {
      const std::size_t row = product.first_row + block / across * MATRIX_BLOCK;
      const std::size_t column = block % across * MATRIX_BLOCK;
      cpu::vectorised([&] {
        multiply_block(product, a + row * product.depth, b + column, c + row * product.columns + column);
      });
    }
  });
}

constexpr int block_size = 256;

/// Null unless the kernel works in blocks and the device has a compiler.
std::shared_ptr<Program> program_for(Device& device, MatrixKernel kernel) {
  if (kernel != MatrixKernel::tiled && kernel != MatrixKernel::blocked) return nullptr;
  return device.compile("#include \"compute/simulations/matrix/blocked_kernels.h\"\n");
}

std::string_view function_of(MatrixKernel kernel) {
  return kernel == MatrixKernel::tiled ? "multiply_by_tiles" : "multiply_in_registers";
}

}  // namespace

std::string Multiplier::block_obstacle(Device& device, MatrixKernel kernel) {
  const std::shared_ptr<Program> program = program_for(device, kernel);
  return program ? block_size_obstacle(device.info(), *program, function_of(kernel), block_size) : "";
}

std::optional<Multiplier> Multiplier::find(Device& device, MatrixKernel kernel) {
  if (!block_obstacle(device, kernel).empty()) return std::nullopt;
  if (kernel == MatrixKernel::tensor && device.backend() != Backend::cuda) return std::nullopt;
  Multiplier found;
  found.kernel_ = kernel;
  found.program_ = program_for(device, kernel);
  if (kernel == MatrixKernel::cublas) found.cublas_ = Cublas::open(device);
  if ((kernel == MatrixKernel::tiled && !found.program_) ||
      (kernel == MatrixKernel::cublas && !found.cublas_))
    return std::nullopt;
  return found;
}

void Multiplier::multiply(ProductShape product, int rows, const Buffer<float>& a, const Buffer<float>& b,
                          Buffer<float>& c) const {
  constexpr int tile = 16;
  switch (kernel_) {
    case MatrixKernel::naive:
      return launch<multiply_naively>(c.device(), {rows, product.columns}, product, a, b, c);
    case MatrixKernel::coalesced:
      return launch<multiply_coalesced>(c.device(), {product.columns, rows}, product, a, b, c);
    case MatrixKernel::tiled:
      return launch_blocks(*program_, function_of(kernel_), {product.columns / tile, rows / tile}, block_size,
                           product.first_row, product.depth, product.columns, a, b, c);
    case MatrixKernel::cublas:
      return logged(&c.device(), {"cublasSgemm"}, [&] { cublas_->multiply(product, rows, a, b, c); });
    case MatrixKernel::tensor:
#if WARPGLASS_HAS_CUDA
      queue_on_tensor_cores(product, rows, a, b, c);
#endif
      return;
    case MatrixKernel::blocked:
      if (!program_) {
        return logged_loop("add_patch", "compute/simulations/matrix/multiplier.cpp",
                           [&] { multiply_on_cpu(product, rows, a.data(), b.data(), c.data()); });
      }
      return launch_blocks(*program_, function_of(kernel_),
                           {product.columns / MATRIX_BLOCK, rows / MATRIX_BLOCK}, block_size,
                           product.first_row, product.depth, product.columns, a, b, c);
  }
}

}  // namespace warpglass::matrix
