// Draws Points as glowing dots with trails, and finds the point under the cursor.
#pragma once

#include "render/gl/canvas.h"
#include "render/renderers/draw_call.h"

namespace warpglass {

/// The points' light adds up in floats, and is then exposed as on film: a crowd goes white gradually, and
/// never clips.
class PointsRenderer {
 public:
  /// Gathers the light, in a framebuffer of its own.
  void prepare(const DrawCall& call, Size pixels);
  /// Draws that light into the current framebuffer.
  void draw(const PictureStyle& style);

  /// The index of the point nearest to a pixel, if any lies within a few pixels of it.
  std::optional<std::size_t> pick(const DrawCall& call, glm::dvec2 pixel);

 private:
  gl::Shader& use_shader(const DrawCall& call, std::string_view fragment_file, const char* defines,
                         float radius);

  gl::ShaderCache shaders_;
  gl::Texture light_{{1, 1}, gl::Format::half_rgba};
  gl::Object framebuffer_{gl::Kind::framebuffer};
  gl::Object point_array_{gl::Kind::vertex_array};
  gl::Object trail_array_{gl::Kind::vertex_array};
  gl::Object no_vertices_{gl::Kind::vertex_array};
  Canvas picked_{{1, 1}, 1};
};

}  // namespace warpglass
