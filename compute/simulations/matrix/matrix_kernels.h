// C = A·B, with an item to an entry of C. All three are stored row by row, and padded with zeros to whole
// blocks.
#pragma once

#include "compute/device/portable.h"

enum { MATRIX_BLOCK = 128, MATRIX_DEPTH = 32 };

/// A has `depth` columns, and B and C `columns`. A launch takes some rows, from `first_row` on.
typedef struct {
  int first_row, depth, columns;
} Product;

__device__ inline void multiply_entry(Product product, int row, int column, GLOBAL_MEM const float* a,
                                      GLOBAL_MEM const float* b, GLOBAL_MEM float* c) {
  float sum = 0.0F;
  for (int k = 0; k < product.depth; ++k)
    sum += a[(Index)row * product.depth + k] * b[(Index)k * product.columns + column];
  c[(Index)row * product.columns + column] = sum;
}

/// Neighbouring items take neighbouring rows. So a warp's 32 loads from A lie a whole row apart, and are 32
/// transfers.
__device__ inline void multiply_naively(ThreadIndex thread, Product product, const float* a, const float* b,
                                        float* c) {
  multiply_entry(product, product.first_row + thread.x, thread.y, a, b, c);
}

/// They take neighbouring columns. Now a warp loads one entry of A, and 32 of B that lie side by side.
__device__ inline void multiply_coalesced(ThreadIndex thread, Product product, const float* a, const float* b,
                                          float* c) {
  multiply_entry(product, product.first_row + thread.y, thread.x, a, b, c);
}

/// Every `stride`th entry of every `stride`th row.
__device__ inline void sample_matrix(ThreadIndex thread, int columns, int stride, int pixels_across,
                                     const float* matrix, float* pixels) {
  pixels[(Index)thread.y * pixels_across + thread.x] =
      matrix[(Index)thread.y * stride * columns + (Index)thread.x * stride];
}
