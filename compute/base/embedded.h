// Files that are compiled into the program, such as the kernels' text.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace warpglass {

/// A file that cmake/Embed.cmake put inside the program.
struct EmbeddedFile {
  std::string_view path;
  std::string_view bytes;
};

using EmbeddedFiles = std::span<const EmbeddedFile>;

inline std::string_view embedded(EmbeddedFiles files, std::string_view path) {
  for (const EmbeddedFile& file : files) {
    if (file.path == path) return file.bytes;
  }
  throw std::logic_error("no embedded file " + std::string(path));
}

/// Every file that holds kernels, with its path from the project's root.
EmbeddedFiles kernel_sources();

}  // namespace warpglass
