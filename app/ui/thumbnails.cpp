// Decodes a PNG that was embedded at build time into a texture. A name with no picture is remembered too, so
// it is looked for only once.
#include "app/ui/thumbnails.h"

#include <algorithm>

#include "compute/base/embedded.h"
#include "render/gl/png.h"

namespace warpglass {

EmbeddedFiles thumbnail_files();

const gl::Texture* Thumbnails::find(const std::string& name) {
  const auto [entry, is_new] = textures_.try_emplace(name);
  std::optional<gl::Texture>& texture = entry->second;
  for (const auto& [path, bytes] : is_new ? thumbnail_files() : EmbeddedFiles{}) {
    if (path != name + ".png") continue;
    if (const std::vector<std::uint8_t> pixels = decode_png(bytes, size); !pixels.empty())
      texture.emplace(size, gl::Format::byte_rgba, pixels.data());
  }
  return texture ? &*texture : nullptr;
}

}  // namespace warpglass
