// Builds FITS files byte by byte, so that the readers are not tested only against their own library's writer.
#pragma once

#include "compute/base/format.h"
#include "tests/support/support.h"

namespace warpglass::test {

inline std::string fits_padded(std::string bytes, char filler) {
  return bytes.append((2880 - bytes.size() % 2880) % 2880, filler);
}

/// Each card is KEY=VALUE.
inline std::string fits_header(const Settings& cards) {
  std::string text;
  for (const std::string& card : cards) {
    const std::string key = card.substr(0, card.find('='));
    const std::string value = card.substr(key.size() + 1);
    text += formatted("{:<80}", value.starts_with('\'') ? formatted("{:<8}= {}", key, value)
                                                        : formatted("{:<8}= {:>20}", key, value));
  }
  return fits_padded(text + "END", ' ');
}

}  // namespace warpglass::test
