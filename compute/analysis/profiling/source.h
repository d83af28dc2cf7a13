// Kernels' text, to read.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace warpglass {

struct KernelSource {
  std::string_view file;
  std::vector<std::string_view> lines;  ///< Of the whole file.
  // The function, with the comment above it.
  std::size_t first_line = 0;
  std::size_t end_line = 0;
};

/// With no `file`, in whichever defines it. Nothing for a library's kernel.
std::optional<KernelSource> find_source(std::string_view function, std::string_view file = {});

struct Token {
  enum class Kind : std::uint8_t { plain, comment, keyword, type, number, gpu };
  std::string_view text;
  Kind kind = Kind::plain;
};

/// They cover the line, spaces and all. `gpu` marks the words that say where a thread is, or make threads
/// meet.
std::vector<Token> tokens_of(std::string_view line);

}  // namespace warpglass
