// C = A·B, with an item to an entry of C. All three are stored row by row, and padded with zeros to whole
// blocks.
#pragma once

#include "compute/device/portable.h"

enum { MATRIX_BLOCK = 128, MATRIX_DEPTH = 32 };

/// A has `depth` columns, and B and C `columns`. A launch takes some rows, from `first_row` on.
typedef struct {
  int first_row, depth, columns;
} Product;

PORTABLE void multiply_entry(Product product, int row, int column, GLOBAL const float* a,
                             GLOBAL const float* b, GLOBAL float* c) {
  float sum = 0.0F;
  for (int k = 0; k < product.depth; ++k)
    sum += a[(Index)row * product.depth + k] * b[(Index)k * product.columns + column];
  c[(Index)row * product.columns + column] = sum;
}

/// Neighbouring items take neighbouring rows. So a warp's 32 loads from A lie a whole row apart, and are 32
/// transfers.
KERNEL void multiply_naively(Item item, Product product, GLOBAL const float* a, GLOBAL const float* b,
                             GLOBAL float* c) {
  multiply_entry(product, product.first_row + item.x, item.y, a, b, c);
}

/// They take neighbouring columns. Now a warp loads one entry of A, and 32 of B that lie side by side.
KERNEL void multiply_coalesced(Item item, Product product, GLOBAL const float* a, GLOBAL const float* b,
                               GLOBAL float* c) {
  multiply_entry(product, product.first_row + item.y, item.x, a, b, c);
}

/// Every `stride`th entry of every `stride`th row.
KERNEL void sample_matrix(Item item, int columns, int stride, int pixels_across, GLOBAL const float* matrix,
                          GLOBAL float* pixels) {
  pixels[(Index)item.y * pixels_across + item.x] =
      matrix[(Index)item.y * stride * columns + (Index)item.x * stride];
}
