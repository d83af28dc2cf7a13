// The upper rungs of the matrix ladder: C = A·B by blocks of 256 threads that share tiles of A and B.
// The matrices are stored row by row. A has `depth` columns, a multiple of 32, and B and C have `columns`, a
// multiple of 128. A launch computes some rows of C, from `first_row` on.
#pragma once

enum { TILE_SIDE = 16 };

/// A block copies a tile of A and one of B into shared memory, so that each entry from global memory is used
/// 16 times. But each multiplication still needs two loads from shared memory.
__global__ void __launch_bounds__(256, 1)
    multiply_by_tiles(int first_row, int depth, int columns, const float* a, const float* b, float* c) {
  __shared__ float a_tile[TILE_SIDE][TILE_SIDE];
  __shared__ float b_tile[TILE_SIDE][TILE_SIDE];
  const int tid = threadIdx.x;
  const int x = tid % TILE_SIDE;
  const int y = tid / TILE_SIDE;
  const int row = first_row + blockIdx.y * TILE_SIDE + y;
  const int column = blockIdx.x * TILE_SIDE + x;
  float sum = 0.0F;
  // Unrolled, this loop takes over 100 registers, which leaves too few blocks to hide each other's waits.
#pragma unroll 1
  for (int first = 0; first < depth; first += TILE_SIDE) {
    __syncthreads();
    a_tile[y][x] = a[(size_t)row * depth + first + x];
    b_tile[y][x] = b[(size_t)(first + y) * columns + column];
    __syncthreads();
    for (int k = 0; k < TILE_SIDE; ++k) sum += a_tile[y][k] * b_tile[k][x];
  }
  c[(size_t)row * columns + column] = sum;
}

/// A slab is SLAB columns of A, or SLAB rows of B, across one tile of C. A quad is a float4.
enum { C_TILE = 128, SLAB = 8, QUADS = C_TILE / 4, A_PITCH = QUADS + 1 };

__device__ inline void unpack(float4 low, float4 high, float* eight) {
  eight[0] = low.x, eight[1] = low.y, eight[2] = low.z, eight[3] = low.w;
  eight[4] = high.x, eight[5] = high.y, eight[6] = high.z, eight[7] = high.w;
}

/// A block computes a 128 × 128 tile of C, and each thread keeps 8 × 8 of it in registers. That gives 64
/// multiplications for four loads of a float4. The slabs are double-buffered: the next is fetched while this
/// one is used, with one barrier for both.
__global__ void __launch_bounds__(256, 1) multiply_in_registers(int first_row, int depth, int columns,
                                                                const float4* a, const float4* b, float4* c) {
  // A's slab is stored transposed, a float at a time, so that four rows can be read in one load. The padding
  // in A_PITCH keeps those stores in different banks.
  __shared__ union {
    float4 quads[SLAB * A_PITCH];
    float floats[SLAB * A_PITCH * 4];
  } a_slabs[2];
  __shared__ float4 b_slabs[2][SLAB * QUADS];
  const int tid = threadIdx.x;
  // A warp has 32 rows and 64 columns of C. A thread has two quads of rows and two of columns, half a warp's
  // span apart, so that each load by the warp is contiguous.
  const int row_quad = tid / 64 * 8 + tid % 32 / 8;
  const int column_quad = tid / 32 % 2 * 16 + tid % 8;
  const int top = first_row + blockIdx.y * C_TILE;
  const int left_quad = blockIdx.x * QUADS;
  const int quads_per_row = columns / 4;
  a += (size_t)(top + tid / 2) * (depth / 4) + tid % 2;
  b += (size_t)(tid / QUADS) * quads_per_row + left_quad + tid % QUADS;

  float sums[8][8] = {{0.0F}};
  float4 next_a = *a;
  float4 next_b = *b;
  for (int first = 0, buffer = 0; first < depth; first += SLAB, buffer = 1 - buffer) {
    const int word = tid % 2 * 16 * A_PITCH + tid / 2;
    a_slabs[buffer].floats[word] = next_a.x;
    a_slabs[buffer].floats[word + 4 * A_PITCH] = next_a.y;
    a_slabs[buffer].floats[word + 8 * A_PITCH] = next_a.z;
    a_slabs[buffer].floats[word + 12 * A_PITCH] = next_a.w;
    b_slabs[buffer][tid] = next_b;
    __syncthreads();
    a += SLAB / 4;
    b += (size_t)SLAB * quads_per_row;
    if (first + SLAB < depth) {
      next_a = *a;
      next_b = *b;
    }
#pragma unroll
    for (int k = 0; k < SLAB; ++k) {
      float from_a[8], from_b[8];
      const int in_a = k * A_PITCH + row_quad;
      const int in_b = k * QUADS + column_quad;
      unpack(a_slabs[buffer].quads[in_a], a_slabs[buffer].quads[in_a + 4], from_a);
      unpack(b_slabs[buffer][in_b], b_slabs[buffer][in_b + 8], from_b);
#pragma unroll
      for (int i = 0; i < 8; ++i) {
#pragma unroll
        for (int j = 0; j < 8; ++j) sums[i][j] += from_a[i] * from_b[j];
      }
    }
  }
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    const int row = top + 4 * row_quad + i % 4 + i / 4 * 16;
    const size_t quad = (size_t)row * quads_per_row + left_quad + column_quad;
    c[quad] = make_float4(sums[i][0], sums[i][1], sums[i][2], sums[i][3]);
    c[quad + 8] = make_float4(sums[i][4], sums[i][5], sums[i][6], sums[i][7]);
  }
}
