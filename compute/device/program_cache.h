// Two caches of compiled kernels: binaries on disk, which outlast the process, and loaded programs in memory.
#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <string>
#include <string_view>

#include "compute/device/device.h"

namespace warpglass {

// Binaries are kept in the user's cache folder. `key` is everything that went into one: its text, its
// options, the device and the driver's version. A cache that cannot be read or written only costs time.

/// Returns an empty string if there is no such binary, or if its file is damaged, which could crash a driver.
std::string load_cached_binary(std::string_view key);
void save_cached_binary(std::string_view key, std::string_view binary);

/// A device's most recently used programs, found by their text. Constants reach a kernel as arguments, so
/// moving a slider asks for the same text again.
class ProgramCache {
 public:
  template <class Compile>
  std::shared_ptr<Program> find(const std::string& source, const Compile& compile) {
    constexpr std::size_t capacity = 96;
    const auto known = std::ranges::find(entries_, source, &Entry::source);
    if (known != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, known);
    } else {
      entries_.push_front({source, compile()});
      if (entries_.size() > capacity) entries_.pop_back();
    }
    return entries_.front().program;
  }

 private:
  struct Entry {
    std::string source;
    std::shared_ptr<Program> program;
  };
  std::list<Entry> entries_;  ///< The most recently used comes first.
};

}  // namespace warpglass
