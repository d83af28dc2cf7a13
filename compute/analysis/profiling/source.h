// Finds a kernel in the source text that is built into the program, and cuts its lines into tokens to colour.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace warpglass {

struct KernelSource {
  std::string_view file;
  std::vector<std::string_view> lines;  ///< Every line of the file.
  // The lines of the function, with the comment above it. `end_line` is one past the last.
  std::size_t first_line = 0;
  std::size_t end_line = 0;
};

/// With no `file`, it looks in every file of kernels. Gives nothing for a library's kernel.
std::optional<KernelSource> find_source(std::string_view function, std::string_view file = {});

/// The first line that has `text`, looking from the top of the kernel and then round the rest of the file.
/// Gives nothing if the text is empty or is not in the file.
std::optional<std::size_t> find_line(const KernelSource& source, std::string_view text);

struct Token {
  enum class Kind : std::uint8_t { plain, comment, keyword, type, number, gpu };
  std::string_view text;
  Kind kind = Kind::plain;
};

/// The tokens cover the whole line, spaces included. `gpu` marks CUDA's own words, such as threadIdx,
/// __shared__ and atomicAdd.
std::vector<Token> tokens_of(std::string_view line);

}  // namespace warpglass
