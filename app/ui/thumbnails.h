#pragma once

#include <map>
#include <optional>

#include "render/gl/gl.h"

namespace warpglass {

/// The pictures of the built-in scenes and lectures, which scripts/thumbnails.sh makes. Each is decoded when
/// it is first wanted.
class Thumbnails {
 public:
  static constexpr Size size{256, 144};

  /// Null if there is none of that name.
  const gl::Texture* find(const std::string& name);

 private:
  std::map<std::string, std::optional<gl::Texture>> textures_;
};

}  // namespace warpglass
