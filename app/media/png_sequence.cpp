#include "app/media/png_sequence.h"

#include <format>

#include "render/png.h"

namespace warpglass {

std::filesystem::path PngSequence::name_of(const std::filesystem::path& path, std::int64_t frame) {
  return path.parent_path() /
         std::format("{}-{:05}{}", path.stem().string(), frame + 1, path.extension().string());
}

void PngSequence::write(const Image& frame) {
  write_png(name_of(path_, written_), frame, scene_of_(written_));
  ++written_;
}

}  // namespace warpglass
