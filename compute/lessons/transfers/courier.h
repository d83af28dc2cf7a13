#pragma once

#include <memory>
#include <span>

#include "compute/device/device.h"

namespace warpglass::lessons {

/// Carries words between the host and a CUDA device. Each call returns when its work is done.
class Courier {
 public:
  enum class Memory : std::uint8_t { pageable, pinned };
  struct Stages {
    bool upload = false;
    bool compute = false;
    bool download = false;
  };

  /// Word i starts as i. Computing gives each `turns` of churn.
  Courier(Device& device, int words, int turns);
  Courier(const Courier&) = delete;
  Courier& operator=(const Courier&) = delete;
  ~Courier();

  void carry(Memory memory, Stages stages, int words, int chunks);
  /// What has come back.
  [[nodiscard]] std::span<unsigned> results(Memory memory) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace warpglass::lessons
