#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <mutex>

namespace warpglass {

/// Freeing a GPU's memory waits for the whole GPU, which would stall the window whenever it let go of a
/// snapshot. So released blocks are kept for the next allocation of the same size. Any thread may call.
class SpareBlocks {
 public:
  static constexpr std::size_t usual_count = 24;

  explicit SpareBlocks(std::function<void(void*)> free) : free_(std::move(free)) {}
  SpareBlocks(const SpareBlocks&) = delete;
  SpareBlocks& operator=(const SpareBlocks&) = delete;
  ~SpareBlocks() { trim(0); }

  void keep(void* memory, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    blocks_.push_back({memory, bytes});
  }

  /// Null if there is none of that size.
  void* take(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    const auto block = std::ranges::find(blocks_, bytes, &Block::bytes);
    if (block == blocks_.end()) return nullptr;
    void* memory = block->memory;
    blocks_.erase(block);
    return memory;
  }

  /// Frees all but the newest `count`.
  void trim(std::size_t count) {
    std::deque<Block> oldest;
    {
      const std::scoped_lock lock(mutex_);
      for (; blocks_.size() > count; blocks_.pop_front()) oldest.push_back(blocks_.front());
    }
    for (const Block& block : oldest) free_(block.memory);
  }

  [[nodiscard]] std::size_t bytes() const {
    const std::scoped_lock lock(mutex_);
    std::size_t total = 0;
    for (const Block& block : blocks_) total += block.bytes;
    return total;
  }

 private:
  struct Block {
    void* memory;
    std::size_t bytes;
  };

  std::function<void(void*)> free_;
  mutable std::mutex mutex_;
  std::deque<Block> blocks_;
};

}  // namespace warpglass
