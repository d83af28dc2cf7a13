// Copies between the host and a CUDA device, from pageable or pinned memory, in chunks on several streams.
#pragma once

#include <memory>
#include <span>

#include "compute/device/device.h"

namespace warpglass::lessons {

/// Sends words to the device, hashes them there, and fetches them. Each call returns when its work is done.
class TransferPipeline {
 public:
  enum class Memory : std::uint8_t { pageable, pinned };
  struct Stages {
    bool upload = false;
    bool compute = false;
    bool download = false;
  };

  /// Word i starts as i. The kernel hashes each word `iterations` times.
  TransferPipeline(Device& device, int words, int iterations);
  TransferPipeline(const TransferPipeline&) = delete;
  TransferPipeline& operator=(const TransferPipeline&) = delete;
  ~TransferPipeline();

  void run(Memory memory, Stages stages, int words, int chunks);
  /// The words that have been fetched into that kind of memory.
  [[nodiscard]] std::span<unsigned> results(Memory memory) const;

 private:
  struct Resources;
  std::unique_ptr<Resources> resources_;
};

}  // namespace warpglass::lessons
