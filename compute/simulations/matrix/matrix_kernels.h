// The lowest rungs of the matrix ladder: C = A·B with one thread for each entry of C. They are per-element
// kernels, so they also run on the CPU. The matrices are stored row by row, and padded with zeros.
#pragma once

#include "compute/device/portable.h"

/// Rows and columns are padded to a multiple of the first, and the depth to a multiple of the second. The
/// kernels in blocked_kernels.h rely on both.
enum { MATRIX_BLOCK = 128, MATRIX_DEPTH = 32 };

/// A has `depth` columns, and B and C have `columns`. A launch computes some rows, from `first_row` on.
typedef struct {
  int first_row, depth, columns;
} ProductShape;

__device__ inline void multiply_entry(ProductShape product, int row, int column, GLOBAL_MEM const float* a,
                                      GLOBAL_MEM const float* b, GLOBAL_MEM float* c) {
  float sum = 0.0F;
  for (int k = 0; k < product.depth; ++k)
    sum += a[(Index)row * product.depth + k] * b[(Index)k * product.columns + column];
  c[(Index)row * product.columns + column] = sum;
}

/// Neighbouring threads take neighbouring rows. So a warp's 32 loads from A lie a whole row apart, and take
/// 32 transactions.
__device__ inline void multiply_naively(ThreadIndex thread, ProductShape product, const float* a,
                                        const float* b, float* c) {
  multiply_entry(product, product.first_row + thread.x, thread.y, a, b, c);
}

/// Neighbouring threads take neighbouring columns. Now a warp loads one entry of A, and 32 of B that lie side
/// by side.
__device__ inline void multiply_coalesced(ThreadIndex thread, ProductShape product, const float* a,
                                          const float* b, float* c) {
  multiply_entry(product, product.first_row + thread.y, thread.x, a, b, c);
}

/// Makes a picture from every `stride`th entry of every `stride`th row, from its row `first_y` on.
__device__ inline void sample_matrix(ThreadIndex thread, int columns, int stride, int first_y,
                                     int pixels_across, const float* matrix, float* pixels) {
  pixels[(Index)thread.y * pixels_across + thread.x] =
      matrix[(Index)(first_y + thread.y) * stride * columns + (Index)thread.x * stride];
}
