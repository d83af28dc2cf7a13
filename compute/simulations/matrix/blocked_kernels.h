// C = A·B by groups, compiled at run time.
#pragma once

#include "compute/device/group.h"
#include "compute/simulations/matrix/matrix_kernels.h"

enum { SIDE = 16 };

/// A group copies a tile of A and of B into shared memory, so that an entry from device memory is used 16
/// times. But each multiplication still needs two loads from there.
GROUP_KERNEL(SIDE* SIDE, 1)
multiply_by_tiles(Product product, GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* c) {
  SHARED float a_tile[SIDE][SIDE];
  SHARED float b_tile[SIDE][SIDE];
  const int x = place_in_group() % SIDE;
  const int y = place_in_group() / SIDE;
  const Index row = product.first_row + group_y() * SIDE + y;
  const int column = group_x() * SIDE + x;
  float sum = 0.0F;
  // Unrolled, it takes over 100 registers, which leaves too few groups to hide each other's waits.
#pragma unroll 1

  for (int first = 0; first < product.depth; first += SIDE) {
    wait_for_group();
    a_tile[y][x] = a[row * product.depth + first + x];
    b_tile[y][x] = b[(Index)(first + y) * product.columns + column];
    wait_for_group();
    for (int k = 0; k < SIDE; ++k) sum += a_tile[y][k] * b_tile[k][x];
  }
  c[row * product.columns + column] = sum;
}

enum { GROUP = 256, SLAB = 8, FOURS = MATRIX_BLOCK / 4, LOADS = SLAB * FOURS / GROUP, A_PITCH = FOURS + 1 };

PORTABLE void unpack(float4 low, float4 high, float* eight) {
  eight[0] = low.x, eight[1] = low.y, eight[2] = low.z, eight[3] = low.w;
  eight[4] = high.x, eight[5] = high.y, eight[6] = high.z, eight[7] = high.w;
}

/// An item's share of the next slab of A and B, on its way from device memory to shared memory.
typedef struct {
  float4 a[LOADS], b[LOADS];
} Delivery;

/// `a` and `b` point at the item's first entries of the slab.
PORTABLE Delivery fetch_slab(Product product, GLOBAL const float* a, GLOBAL const float* b) {
  Delivery delivery;
  UNROLLED
  for (int i = 0; i < LOADS; ++i) {
    delivery.a[i] = *(GLOBAL const float4*)(a + 8 * i);
    delivery.b[i] = *(GLOBAL const float4*)(b + 8 * i * product.columns);
  }
  return delivery;
}

/// A's slab is stored transposed, so that four rows are one load. Its padding keeps those stores off each
/// other's banks.
PORTABLE void store_slab(const Delivery* delivery, IN_SHARED float4* a_slab, IN_SHARED float4* b_slab) {
  const int own = place_in_group();
  UNROLLED
  for (int i = 0; i < LOADS; ++i) {
    IN_SHARED float* const column = (IN_SHARED float*)(a_slab + (8 * i + own % 2 * 4) * A_PITCH) + own / 2;
    column[0] = delivery->a[i].x;
    column[4 * A_PITCH] = delivery->a[i].y;
    column[8 * A_PITCH] = delivery->a[i].z;
    column[12 * A_PITCH] = delivery->a[i].w;
    b_slab[i * GROUP + own] = delivery->b[i];
  }
}

/// A group takes a 128² block of C, and an item keeps 8 × 8 of it in registers: 64 multiplications for four
/// loads of four. There are two slabs, so that the next is fetched while this one is used, with one barrier
/// for both.
GROUP_KERNEL(GROUP, 1)
multiply_in_registers(Product product, GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* c) {
  SHARED float4 a_slabs[2][SLAB * A_PITCH];
  SHARED float4 b_slabs[2][SLAB * FOURS];
  const int own = place_in_group();
  // A warp has 32 rows and 64 columns. An item's are two fours of each, half that apart, so that a warp's
  // load is one run.
  const int four_rows = own / 64 * 8 + own % 32 / 8;
  const int four_columns = own / 32 % 2 * 16 + own % 8;
  const Index first_row = product.first_row + group_y() * MATRIX_BLOCK;
  const int first_column = group_x() * MATRIX_BLOCK;
  a += (first_row + own / 2) * product.depth + own % 2 * 4;
  b += (Index)(own / FOURS) * product.columns + first_column + own % FOURS * 4;

  float sums[8][8] = {{0.0F}};
  Delivery delivery = fetch_slab(product, a, b);
  for (int first = 0, side = 0; first < product.depth; first += SLAB, side = 1 - side) {
    store_slab(&delivery, a_slabs[side], b_slabs[side]);
    wait_for_group();
    a += SLAB;
    b += (Index)SLAB * product.columns;
    if (first + SLAB < product.depth) delivery = fetch_slab(product, a, b);
    UNROLLED
    for (int k = 0; k < SLAB; ++k) {
      float from_a[8], from_b[8];
      unpack(a_slabs[side][k * A_PITCH + four_rows], a_slabs[side][k * A_PITCH + four_rows + 4], from_a);
      unpack(b_slabs[side][k * FOURS + four_columns], b_slabs[side][k * FOURS + four_columns + 8], from_b);
      UNROLLED
      for (int i = 0; i < 8; ++i) {
        UNROLLED
        for (int j = 0; j < 8; ++j) sums[i][j] += from_a[i] * from_b[j];
      }
    }
  }
  UNROLLED
  for (int i = 0; i < 8; ++i) {
    GLOBAL float4* const row =
        (GLOBAL float4*)(c + (first_row + 4 * four_rows + i % 4 + i / 4 * 16) * product.columns +
                         first_column);
    row[four_columns] = four_floats(sums[i][0], sums[i][1], sums[i][2], sums[i][3]);
    row[four_columns + 8] = four_floats(sums[i][4], sums[i][5], sums[i][6], sums[i][7]);
  }
}
