// libFuzzer's entry points. Run it as warpglass_fuzz --reader=NAME CORPUS [libFuzzer's flags]. The samples
// are added to the corpus.
#include <algorithm>
#include <cstdint>
#include <fstream>
#include <iostream>

#include "compute/base/format.h"
#include "tests/fuzz/readers.h"

namespace {

using warpglass::fuzz::Reader;

const Reader* chosen = nullptr;
std::filesystem::path scratch;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
  const std::span arguments(*words, *count);
  for (const Reader& reader : warpglass::fuzz::readers()) {
    if (arguments.size() > 2 && arguments[1] == warpglass::formatted("--reader={}", reader.name))
      chosen = &reader;
  }
  if (chosen == nullptr) {
    std::cerr << "usage: warpglass_fuzz --reader=NAME CORPUS, where NAME is one of:";
    for (const Reader& reader : warpglass::fuzz::readers()) std::cerr << ' ' << reader.name;
    std::cerr << '\n';
    std::_Exit(2);
  }
  const std::filesystem::path corpus = arguments[2];
  scratch = std::filesystem::absolute(corpus).string() + ".scratch";
  std::filesystem::create_directories(scratch);
  if (std::filesystem::is_regular_file(corpus)) return 0;  // One input, to repeat a finding.
  std::filesystem::create_directories(corpus);
  int number = 0;
  for (const std::string& sample : chosen->samples(scratch))
    std::ofstream(corpus / warpglass::formatted("sample-{}", ++number), std::ios::binary) << sample;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count) {
  std::ignore = chosen->accepts({bytes, bytes + count}, scratch);
  return 0;
}
// NOLINTEND(readability-identifier-naming)
