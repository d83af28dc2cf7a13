// Canvas: a framebuffer to draw into, and the pixels that are read back from one.
#pragma once

#include <glm/vec3.hpp>
#include <optional>
#include <vector>

#include "render/gl/gl.h"

namespace warpglass {

/// Bytes of red, green and blue, top row first.
struct Bitmap {
  Size size;
  std::vector<std::uint8_t> rgb;
};

/// Whether it has the many colours of a lit picture.
bool is_shaded(const Bitmap& image);

/// Somewhere to draw that is not the screen. The result is a texture.
class Canvas {
 public:
  /// More than one sample a pixel antialiases the edges of triangles. Throws RunError if OpenGL cannot draw
  /// a picture that large.
  Canvas(Size size, int samples);

  [[nodiscard]] Size size() const { return colour_.size(); }
  [[nodiscard]] int samples() const { return samples_; }
  [[nodiscard]] const gl::Texture& texture() const { return colour_; }

  /// Clears the canvas, and sends drawing to it until the framebuffer is changed.
  void begin(glm::vec3 background);
  void end();

  /// From 0 at the near plane to 1 at the far one; nothing where nothing was drawn. Row 0 is the bottom.
  [[nodiscard]] std::optional<float> depth_at(int x, int y) const;
  /// Makes the finished picture the current framebuffer, to be read.
  void bind_result() const;

 private:
  void resolve(int x, int y, Size part, unsigned buffers) const;

  int samples_;
  gl::Texture colour_;
  gl::Object depth_{gl::Kind::renderbuffer};
  gl::Object resolved_{gl::Kind::framebuffer};
  gl::Object sampled_colour_{gl::Kind::renderbuffer};
  gl::Object sampled_depth_{gl::Kind::renderbuffer};
  gl::Object sampled_{gl::Kind::framebuffer};
};

}  // namespace warpglass
