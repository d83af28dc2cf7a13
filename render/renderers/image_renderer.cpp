// One triangle covers the pane, and each pixel looks up its own part of the image.
#include "render/renderers/image_renderer.h"

#include <epoxy/gl.h>

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>
#include <optional>

namespace warpglass {
namespace {

/// An image that was made for the camera lies in the pane's middle, with its shorter side as long as the
/// pane's. The camera frames by that side too.
glm::dmat4 clip_to_centred(Size image, glm::dvec2 pane) {
  const double scale = std::min(pane.x, pane.y) / std::min(image.x, image.y);
  const glm::dvec2 half = pane / (2 * scale * glm::dvec2(image.x, image.y));
  return glm::scale(glm::translate(glm::dmat4(1), {0.5, 0.5, 0}), {half, 1});
}

}  // namespace

void ImageRenderer::draw(const DrawCall& call) {
  const Image* image = call.drawable.as<Image>();
  const Field* field = call.drawable.as<Field>();
  gl::Texture& texture = image != nullptr ? call.cache.texture_of(*image) : call.cache.texture_of(*field);
  const glm::dvec2 pane = call.projection.viewport();
  const glm::dmat4 clip_to_box = call.drawable.info->is_from_viewpoint
                                     ? clip_to_centred(texture.size(), pane)
                                     : glm::inverse(call.projection.box_to_clip());
  const double shown_width = pane.x / (2 * clip_to_box[0][0]);
  if (image != nullptr && image->size.x > shown_width + 0.5) texture.make_mipmaps();
  gl::Shader& shader =
      shaders_.use("cover.vert", "image.frag",
                   field != nullptr ? call.common_defines() + "#define FIELD\n"
                                    : (image->legend.is_pixelated ? "#define PIXELATED\n" : ""));
  std::optional<gl::Texture> palette;
  if (field != nullptr) {
    call.set_common(shader);
    shader.set("palette", palette.emplace(palette_texture(*call.style.colours.map)));
  }
  shader.set("image", texture);
  shader.set("clip_to_box", glm::mat4(clip_to_box));
  shader.set("top", call.projection.is_y_down() || field != nullptr ? 0.0F : 1.0F);
  shader.set("background", call.style.background);
  glDisable(GL_BLEND);
  glDisable(GL_DEPTH_TEST);
  glBindVertexArray(no_vertices_.id());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace warpglass
