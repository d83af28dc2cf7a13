#pragma once

#include <algorithm>
#include <list>

#include "compute/device/device.h"

namespace warpglass {

/// A device's latest programs, by their text. Constants reach a kernel as arguments, so a moved slider asks
/// for the same text again.
class RecentPrograms {
 public:
  template <class Compile>
  std::shared_ptr<Program> find(const std::string& source, const Compile& compile) {
    constexpr std::size_t most = 96;
    const auto known = std::ranges::find(entries_, source, &Entry::source);
    if (known != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, known);
    } else {
      entries_.push_front({source, compile()});
      if (entries_.size() > most) entries_.pop_back();
    }
    return entries_.front().program;
  }

 private:
  struct Entry {
    std::string source;
    std::shared_ptr<Program> program;
  };
  std::list<Entry> entries_;
};

}  // namespace warpglass
