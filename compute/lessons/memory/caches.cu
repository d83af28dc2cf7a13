// The kernel that walks the table, and the set-up of its constant memory and its texture.
#include "compute/device/cuda/launch.cuh"
#include "compute/lessons/memory/caches.h"

namespace warpglass::lessons {
namespace {

__constant__ int constant_table[table_words];

/// Reads one table in one of three ways. The constant cache gives one word at a time, to every lane that
/// wants it. The texture cache and L1 give a warp many words at once.
template <MemorySpace Space>
__global__ void walk_table(int distinct, int iterations, cudaTextureObject_t texture, const int* table,
                           int* ends) {
  int index = static_cast<int>(threadIdx.x) % distinct;
  for (int k = 0; k < iterations; ++k) {
    if (Space == MemorySpace::constant) index = constant_table[index];
    if (Space == MemorySpace::texture) index = tex1Dfetch<int>(texture, index);
    if (Space == MemorySpace::global) index = table[index];
  }
  ends[blockIdx.x * blockDim.x + threadIdx.x] = index;
}

class Tables {
 public:
  explicit Tables(Device& device) : global(device, table_words) {
    std::vector<int> next(table_words);
    for (int word = 0; word < table_words; ++word) next[word] = (word + warp_size) % table_words;
    check_cuda(cudaMemcpyToSymbolAsync(constant_table, next.data(), sizeof constant_table, 0,
                                       cudaMemcpyHostToDevice, cuda_stream(device)),
               "filling constant memory");
    global.upload(next);
    cudaResourceDesc resource{.resType = cudaResourceTypeLinear};
    resource.res.linear = {global.data(), cudaCreateChannelDesc<int>(), global.bytes()};
    const cudaTextureDesc reading{};
    check_cuda(cudaCreateTextureObject(&texture, &resource, &reading, nullptr), "making a texture");
  }
  Tables(const Tables&) = delete;
  Tables& operator=(const Tables&) = delete;
  ~Tables() { cudaDestroyTextureObject(texture); }

  Buffer<int> global;
  cudaTextureObject_t texture = 0;
};

}  // namespace

std::function<void(MemorySpace, int, int, Buffer<int>&)> table_walker(Device& device) {
  return [tables = std::make_shared<Tables>(device)](MemorySpace space, int distinct, int iterations,
                                                     Buffer<int>& ends) {
    constexpr int block = 256;
    auto* kernel =
        space == MemorySpace::constant ? walk_table<MemorySpace::constant> : walk_table<MemorySpace::texture>;
    if (space == MemorySpace::global) kernel = walk_table<MemorySpace::global>;
    kernel<<<ends.size() / block, block, 0, cuda_stream(ends.device())>>>(
        distinct, iterations, tables->texture, tables->global.data(), ends.data());
    check_cuda_launch("walk_table");
  };
}

}  // namespace warpglass::lessons
