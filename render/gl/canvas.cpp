// With several samples a pixel, drawing goes to a second framebuffer, which is resolved into the texture.
#include "render/gl/canvas.h"

#include <epoxy/gl.h>

#include <algorithm>
#include <set>

#include "compute/base/error.h"
#include "compute/base/format.h"

namespace warpglass {

bool is_shaded(const Bitmap& image) {
  constexpr std::size_t min_colours = 200;
  std::set<int> colours;
  for (std::size_t i = 0; i < image.rgb.size() && colours.size() < min_colours; i += 3)
    colours.insert(image.rgb[i] << 16 | image.rgb[i + 1] << 8 | image.rgb[i + 2]);
  return colours.size() == min_colours;
}

namespace {

void attach(const gl::Object& renderbuffer, GLenum attachment, GLenum format, Size size, int samples) {
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer.id());
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.x, size.y);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer.id());
}

Size within_limits(Size size) {
  if (const int max_side = gl::driver().max_canvas_side; std::max(size.x, size.y) > max_side) {
    throw RunError(formatted("a picture of {} × {} cannot be drawn: this OpenGL allows {} a side", size.x,
                             size.y, max_side));
  }
  return size;
}

bool is_framebuffer_complete() { return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE; }

}  // namespace

Canvas::Canvas(Size size, int samples)
    : samples_(samples), colour_(within_limits(size), gl::Format::byte_rgba) {
  const gl::KeepTarget keep;
  glBindFramebuffer(GL_FRAMEBUFFER, resolved_.id());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, colour_.id(), 0);
  attach(depth_, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, size, 0);
  bool is_complete = is_framebuffer_complete();
  if (samples > 1) {
    glBindFramebuffer(GL_FRAMEBUFFER, sampled_.id());
    attach(sampled_colour_, GL_COLOR_ATTACHMENT0, GL_RGBA8, size, samples);
    attach(sampled_depth_, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, size, samples);
    is_complete = is_complete && is_framebuffer_complete();
  }
  gl::check(formatted("making a picture of {} × {}", size.x, size.y));
  // A driver that has no room for a buffer may report nothing until something is drawn.
  if (!is_complete && size.count() > 0) {
    throw RunError(formatted(
        "a picture of {} × {} cannot be drawn: this OpenGL has no room for {}. Choose a smaller size", size.x,
        size.y, samples > 1 ? formatted("its {} samples a pixel", samples) : "it"));
  }
}

void Canvas::begin(glm::vec3 background) {
  glBindFramebuffer(GL_FRAMEBUFFER, (samples_ > 1 ? sampled_ : resolved_).id());
  glViewport(0, 0, size().x, size().y);
  gl::clear(background);
}

void Canvas::end() { resolve(0, 0, size(), GL_COLOR_BUFFER_BIT); }

void Canvas::resolve(int x, int y, Size part, unsigned buffers) const {
  if (samples_ > 1) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, sampled_.id());
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved_.id());
    glBlitFramebuffer(x, y, x + part.x, y + part.y, x, y, x + part.x, y + part.y, buffers, GL_NEAREST);
  }
  bind_result();
}

std::optional<float> Canvas::depth_at(int x, int y) const {
  if (x < 0 || y < 0 || x >= size().x || y >= size().y) return std::nullopt;
  const gl::KeepTarget keep;
  resolve(x, y, {1, 1}, GL_DEPTH_BUFFER_BIT);
  float depth = 1;
  glReadPixels(x, y, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
  return depth < 1 ? std::optional(depth) : std::nullopt;
}

void Canvas::bind_result() const { glBindFramebuffer(GL_FRAMEBUFFER, resolved_.id()); }

}  // namespace warpglass
