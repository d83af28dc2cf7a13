// The small pictures that the scene picker shows.
#pragma once

#include <map>
#include <optional>

#include "render/gl/gl.h"

namespace warpglass {

/// Holds the thumbnails of the built-in scenes and lectures, which scripts/thumbnails.sh makes. Each is
/// decoded when it is first wanted.
class Thumbnails {
 public:
  static constexpr Size size{256, 144};

  /// Returns null if there is no thumbnail of that name.
  const gl::Texture* find(const std::string& name);

 private:
  std::map<std::string, std::optional<gl::Texture>> textures_;
};

}  // namespace warpglass
