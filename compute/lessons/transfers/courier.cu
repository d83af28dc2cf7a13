#include <numeric>

#include "compute/device/cuda/launch.cuh"
#include "compute/device/cuda/owned.h"
#include "compute/lessons/divergence/escape_kernels.h"
#include "compute/lessons/transfers/courier.h"

namespace warpglass::lessons {
namespace {

__global__ void churn_words(int count, int turns, unsigned* words) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i >= count) return;
  unsigned x = words[i];
  for (int turn = 0; turn < turns; ++turn) x = churn(x, 0);
  words[i] = x;
}

/// Work in one stream runs in order; work in different streams may run at once. So while one chunk is
/// computed, the next can come up and the last go down. That needs pinned memory, which the GPU can reach by
/// itself. Pageable memory could be moved meanwhile, so the driver first copies it to a pinned buffer.
void queue_chunks(std::span<const cuda_handles::Stream> streams, Courier::Stages stages, int words,
                  int chunks, int turns, const unsigned* from, unsigned* on_device, unsigned* to) {
  const int each = words / chunks;
  const std::size_t bytes = each * sizeof(unsigned);
  for (int chunk = 0; chunk < chunks; ++chunk) {
    cudaStream_t stream = streams[chunk % streams.size()].get();
    const int first = chunk * each;
    if (stages.upload)
      cudaMemcpyAsync(on_device + first, from + first, bytes, cudaMemcpyHostToDevice, stream);
    if (stages.compute)
      churn_words<<<blocks_for(each, 256), 256, 0, stream>>>(each, turns, on_device + first);
    if (stages.download)
      cudaMemcpyAsync(to + first, on_device + first, bytes, cudaMemcpyDeviceToHost, stream);
  }
}

}  // namespace

/// Each kind of host memory holds the words to send, and then those that come back.
struct Courier::Parts {
  int turns;
  Buffer<unsigned> on_device;
  std::vector<unsigned> pageable;
  cuda_handles::PinnedMemory pinned;
  std::array<cuda_handles::Stream, 4> streams;

  [[nodiscard]] unsigned* words_in(Memory memory) {
    return memory == Memory::pinned ? static_cast<unsigned*>(pinned.get()) : pageable.data();
  }
};

Courier::Courier(Device& device, int words, int turns)
    : parts_(
          std::make_unique<Parts>(turns, Buffer<unsigned>(device, words), std::vector<unsigned>(2 * words))) {
  void* pinned = nullptr;
  check_cuda(cudaMallocHost(&pinned, 2 * parts_->on_device.bytes()), "pinning memory");
  parts_->pinned.reset(pinned);
  for (const Memory memory : {Memory::pageable, Memory::pinned})
    std::iota(parts_->words_in(memory), parts_->words_in(memory) + words, 0U);
  for (cuda_handles::Stream& owner : parts_->streams) {
    cudaStream_t stream = nullptr;
    check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream");
    owner.reset(stream);
  }
}

Courier::~Courier() = default;

void Courier::carry(Memory memory, Stages stages, int words, int chunks) {
  queue_chunks(parts_->streams, stages, words, chunks, parts_->turns, parts_->words_in(memory),
               parts_->on_device.data(), results(memory).data());
  check_cuda_launch("queue_chunks");
  for (const cuda_handles::Stream& stream :
       std::span(parts_->streams).first(std::min<std::size_t>(chunks, parts_->streams.size())))
    check_cuda(cudaStreamSynchronize(stream.get()), "copying");
}

std::span<unsigned> Courier::results(Memory memory) const {
  return {parts_->words_in(memory) + parts_->on_device.size(), parts_->on_device.size()};
}

}  // namespace warpglass::lessons
