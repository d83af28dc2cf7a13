// Bank conflicts in shared memory: by themselves, and in a matrix transpose. Blocks have 256 threads.
// __launch_bounds__(256, 1) promises the compiler that a block has no more than 256 threads.
#pragma once

/// Room for 32 lanes at the largest stride, 33. It is a multiple of 32, so wrapping round keeps the banks.
enum { RING_WORDS = 34 * 32 };

/// Word w lies in bank w % 32, and a bank gives one word in a pass. Each word here holds the index of the
/// next, so the lanes walk round the ring together and keep their stride.
__global__ void __launch_bounds__(256, 1) read_banks(int stride, int iterations, int* ends) {
  __shared__ int ring[RING_WORDS];
  const int tid = threadIdx.x;
  for (int word = tid; word < RING_WORDS; word += 256) ring[word] = (word + 1) % RING_WORDS;
  __syncthreads();
  int index = tid % 32 * stride;
  for (int k = 0; k < iterations; ++k) index = ring[index];
  const int i = blockIdx.x * blockDim.x + tid;
  ends[i] = index;
}

/// A block copies a tile of 32 × 32, eight rows at a time. Its lanes read along a row, but to transpose they
/// write down a column, where each needs a sector of its own. `side` is a multiple of 32.
__global__ void __launch_bounds__(256, 1)
    copy_or_transpose(int side, int is_transposed, const float* from, float* to) {
  const int tiles = side / 32;
  const int block = blockIdx.x;
  const int tid = threadIdx.x;
  const int x = block % tiles * 32 + tid % 32;
  const int first_y = block / tiles * 32 + tid / 32;
  float values[4];
#pragma unroll
  for (int k = 0; k < 4; ++k) values[k] = from[(first_y + 8 * k) * side + x];
#pragma unroll
  for (int k = 0; k < 4; ++k) {
    const int y = first_y + 8 * k;
    to[is_transposed != 0 ? x * side + y : y * side + x] = values[k];
  }
}

/// The tile is transposed in shared memory, so global memory is read and written along rows. With a pitch of
/// 32, a column lies in one bank. With 33, each row starts one bank further on.
__global__ void __launch_bounds__(256, 1)
    transpose_by_tile(int side, int pitch, const float* from, float* to) {
  // `pitch` is 32, 33 or 34.
  __shared__ float tile[32 * 34];
  const int tiles = side / 32;
  const int block = blockIdx.x;
  const int left = block % tiles * 32;
  const int top = block / tiles * 32;
  const int tid = threadIdx.x;
  const int lane = tid % 32;
  const int warp = tid / 32;
#pragma unroll
  for (int k = 0; k < 32; k += 8)
    tile[(warp + k) * pitch + lane] = from[(top + warp + k) * side + left + lane];
  __syncthreads();
#pragma unroll
  for (int k = 0; k < 32; k += 8) to[(left + warp + k) * side + top + lane] = tile[lane * pitch + warp + k];
}
