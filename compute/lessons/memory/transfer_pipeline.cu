// The streams, the pinned memory and the kernel that the lesson on transfers times.
#include <numeric>

#include "compute/device/cuda/launch.cuh"
#include "compute/device/cuda/owned.h"
#include "compute/lessons/memory/transfer_pipeline.h"

namespace warpglass::lessons {
namespace {

/// Some arithmetic that no compiler can shorten, for the copies to overlap with.
__global__ void hash_words(int count, int iterations, unsigned* words) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i >= count) return;
  unsigned x = words[i];
  for (int k = 0; k < iterations; ++k) x = (x ^ x >> 7) * 0x2545F491U;
  words[i] = x;
}

/// Work in one stream runs in order; work in different streams may run at once. So while one chunk is
/// computed, the next can come up and the last go down. That needs pinned memory, which the GPU can reach by
/// itself. Pageable memory could be moved meanwhile, so the driver first copies it to a pinned buffer.
void queue_chunks(std::span<const cuda_handles::Stream> streams, TransferPipeline::Stages stages, int words,
                  int chunks, int iterations, const unsigned* from, unsigned* on_device, unsigned* to) {
  const int chunk_words = words / chunks;
  const std::size_t bytes = chunk_words * sizeof(unsigned);
  for (int chunk = 0; chunk < chunks; ++chunk) {
    cudaStream_t stream = streams[chunk % streams.size()].get();
    const int first = chunk * chunk_words;
    if (stages.upload)
      cudaMemcpyAsync(on_device + first, from + first, bytes, cudaMemcpyHostToDevice, stream);
    if (stages.compute)
      hash_words<<<blocks_for(chunk_words, 256), 256, 0, stream>>>(chunk_words, iterations,
                                                                   on_device + first);
    if (stages.download)
      cudaMemcpyAsync(to + first, on_device + first, bytes, cudaMemcpyDeviceToHost, stream);
  }
}

}  // namespace

/// Each kind of host memory holds the words to send, and then those that come back.
struct TransferPipeline::Resources {
  int iterations;
  Buffer<unsigned> on_device;
  std::vector<unsigned> pageable;
  cuda_handles::PinnedMemory pinned;
  std::array<cuda_handles::Stream, 4> streams;

  [[nodiscard]] unsigned* words_in(Memory memory) {
    return memory == Memory::pinned ? static_cast<unsigned*>(pinned.get()) : pageable.data();
  }
};

TransferPipeline::TransferPipeline(Device& device, int words, int iterations)
    : resources_(std::make_unique<Resources>(iterations, Buffer<unsigned>(device, words),
                                             std::vector<unsigned>(2 * words))) {
  void* pinned = nullptr;
  check_cuda(cudaMallocHost(&pinned, 2 * resources_->on_device.bytes()), "pinning memory");
  resources_->pinned.reset(pinned);
  for (const Memory memory : {Memory::pageable, Memory::pinned})
    std::iota(resources_->words_in(memory), resources_->words_in(memory) + words, 0U);
  for (cuda_handles::Stream& owner : resources_->streams) {
    cudaStream_t stream = nullptr;
    check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream");
    owner.reset(stream);
  }
}

TransferPipeline::~TransferPipeline() = default;

void TransferPipeline::run(Memory memory, Stages stages, int words, int chunks) {
  queue_chunks(resources_->streams, stages, words, chunks, resources_->iterations,
               resources_->words_in(memory), resources_->on_device.data(), results(memory).data());
  check_cuda_launch("queue_chunks");
  for (const cuda_handles::Stream& stream :
       std::span(resources_->streams).first(std::min<std::size_t>(chunks, resources_->streams.size())))
    check_cuda(cudaStreamSynchronize(stream.get()), "copying");
}

std::span<unsigned> TransferPipeline::results(Memory memory) const {
  return {resources_->words_in(memory) + resources_->on_device.size(), resources_->on_device.size()};
}

}  // namespace warpglass::lessons
