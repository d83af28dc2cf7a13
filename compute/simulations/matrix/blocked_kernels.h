// C = A·B by groups, compiled at run time.
#pragma once

#include "compute/device/portable.h"
#include "compute/simulations/matrix/matrix_kernels.h"

enum { SIDE = 16 };

/// A group copies a tile of A and of B into shared memory, so that an entry from device memory is used 16
/// times. But each multiplication still needs two loads from there.
__global__ void __launch_bounds__(SIDE* SIDE, 1)
    multiply_by_tiles(Product product, const float* a, const float* b, float* c) {
  __shared__ float a_tile[SIDE][SIDE];
  __shared__ float b_tile[SIDE][SIDE];
  const int x = (int)threadIdx.x % SIDE;
  const int y = (int)threadIdx.x / SIDE;
  const Index row = product.first_row + (int)blockIdx.y * SIDE + y;
  const int column = (int)blockIdx.x * SIDE + x;
  float sum = 0.0F;
  // Unrolled, it takes over 100 registers, which leaves too few groups to hide each other's waits.
#pragma unroll 1

  for (int first = 0; first < product.depth; first += SIDE) {
    __syncthreads();
    a_tile[y][x] = a[row * product.depth + first + x];
    b_tile[y][x] = b[(Index)(first + y) * product.columns + column];
    __syncthreads();
    for (int k = 0; k < SIDE; ++k) sum += a_tile[y][k] * b_tile[k][x];
  }
  c[row * product.columns + column] = sum;
}

enum { GROUP = 256, SLAB = 8, FOURS = MATRIX_BLOCK / 4, LOADS = SLAB * FOURS / GROUP, A_PITCH = FOURS + 1 };

__device__ inline void unpack(float4 low, float4 high, float* eight) {
  eight[0] = low.x, eight[1] = low.y, eight[2] = low.z, eight[3] = low.w;
  eight[4] = high.x, eight[5] = high.y, eight[6] = high.z, eight[7] = high.w;
}

/// An item's share of the next slab of A and B, on its way from device memory to shared memory.
typedef struct {
  float4 a[LOADS], b[LOADS];
} Delivery;

/// `a` and `b` point at the item's first entries of the slab.
__device__ inline Delivery fetch_slab(Product product, GLOBAL_MEM const float* a, GLOBAL_MEM const float* b) {
  Delivery delivery;
  UNROLL
  for (int i = 0; i < LOADS; ++i) {
    delivery.a[i] = *(GLOBAL_MEM const float4*)(a + 8 * i);
    delivery.b[i] = *(GLOBAL_MEM const float4*)(b + 8 * i * product.columns);
  }
  return delivery;
}

/// A's slab is stored transposed, so that four rows are one load. Its padding keeps those stores off each
/// other's banks.
__device__ inline void store_slab(const Delivery* delivery, SHARED_MEM float4* a_slab,
                                  SHARED_MEM float4* b_slab) {
  const int own = threadIdx.x;
  UNROLL
  for (int i = 0; i < LOADS; ++i) {
    SHARED_MEM float* const column = (SHARED_MEM float*)(a_slab + (8 * i + own % 2 * 4) * A_PITCH) + own / 2;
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
__global__ void __launch_bounds__(GROUP, 1)
    multiply_in_registers(Product product, const float* a, const float* b, float* c) {
  __shared__ float4 a_slabs[2][SLAB * A_PITCH];
  __shared__ float4 b_slabs[2][SLAB * FOURS];
  const int own = threadIdx.x;
  // A warp has 32 rows and 64 columns. An item's are two fours of each, half that apart, so that a warp's
  // load is one run.
  const int four_rows = own / 64 * 8 + own % 32 / 8;
  const int four_columns = own / 32 % 2 * 16 + own % 8;
  const Index first_row = product.first_row + (int)blockIdx.y * MATRIX_BLOCK;
  const int first_column = (int)blockIdx.x * MATRIX_BLOCK;
  a += (first_row + own / 2) * product.depth + own % 2 * 4;
  b += (Index)(own / FOURS) * product.columns + first_column + own % FOURS * 4;

  float sums[8][8] = {{0.0F}};
  Delivery delivery = fetch_slab(product, a, b);
  for (int first = 0, side = 0; first < product.depth; first += SLAB, side = 1 - side) {
    store_slab(&delivery, a_slabs[side], b_slabs[side]);
    __syncthreads();
    a += SLAB;
    b += (Index)SLAB * product.columns;
    if (first + SLAB < product.depth) delivery = fetch_slab(product, a, b);
    UNROLL
    for (int k = 0; k < SLAB; ++k) {
      float from_a[8], from_b[8];
      unpack(a_slabs[side][k * A_PITCH + four_rows], a_slabs[side][k * A_PITCH + four_rows + 4], from_a);
      unpack(b_slabs[side][k * FOURS + four_columns], b_slabs[side][k * FOURS + four_columns + 8], from_b);
      UNROLL
      for (int i = 0; i < 8; ++i) {
        UNROLL
        for (int j = 0; j < 8; ++j) sums[i][j] += from_a[i] * from_b[j];
      }
    }
  }
  UNROLL
  for (int i = 0; i < 8; ++i) {
    GLOBAL_MEM float4* const row =
        (GLOBAL_MEM float4*)(c + (first_row + 4 * four_rows + i % 4 + i / 4 * 16) * product.columns +
                             first_column);
    row[four_columns] = make_float4(sums[i][0], sums[i][1], sums[i][2], sums[i][3]);
    row[four_columns + 8] = make_float4(sums[i][4], sums[i][5], sums[i][6], sums[i][7]);
  }
}
