#include "compute/device/cuda/launch.cuh"
#include "compute/lessons/shared_memory/caches.h"

namespace warpglass::lessons {
namespace {

__constant__ int constant_table[table_words];

/// One table, read in three ways. The constant cache gives one word at a time, to every lane that wants it.
/// The texture and data caches give a warp many words at once.
template <Store From>
__global__ void walk_table(int distinct, int turns, cudaTextureObject_t texture, const int* table,
                           int* ends) {
  int place = static_cast<int>(threadIdx.x) % distinct;
  for (int turn = 0; turn < turns; ++turn) {
    if (From == Store::constant) place = constant_table[place];
    if (From == Store::texture) place = tex1Dfetch<int>(texture, place);
    if (From == Store::global) place = table[place];
  }
  ends[blockIdx.x * blockDim.x + threadIdx.x] = place;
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

std::function<void(Store, int, int, Buffer<int>&)> table_walker(Device& device) {
  return
      [tables = std::make_shared<Tables>(device)](Store store, int distinct, int turns, Buffer<int>& ends) {
        constexpr int block = 256;
        auto* kernel = store == Store::constant ? walk_table<Store::constant> : walk_table<Store::texture>;
        if (store == Store::global) kernel = walk_table<Store::global>;
        kernel<<<ends.size() / block, block, 0, cuda_stream(ends.device())>>>(
            distinct, turns, tables->texture, tables->global.data(), ends.data());
        check_cuda_launch("walk_table");
      };
}

}  // namespace warpglass::lessons
