// One triangle covers the pane, and each pixel looks up its own part of the image.
#include "render/renderers/image_renderer.h"

#include <epoxy/gl.h>

#include <glm/matrix.hpp>

namespace warpglass {

void ImageRenderer::draw(const DrawCall& call) {
  const Image& image = *call.drawable.as<Image>();
  gl::Texture& texture = call.cache.texture_of(image);
  const double shown_width =
      call.projection.pixel_of({1, 0, 0.5}).x - call.projection.pixel_of({0, 0, 0.5}).x;
  if (image.size.x > shown_width) texture.make_mipmaps();
  gl::Shader& shader =
      shaders_.use("cover.vert", "image.frag", image.legend.is_pixelated ? "#define PIXELATED\n" : "");
  shader.set("image", texture);
  shader.set("clip_to_box", glm::mat4(glm::inverse(call.projection.box_to_clip())));
  shader.set("top", call.projection.is_y_down() ? 0.0F : 1.0F);
  shader.set("background", call.style.background);
  glDisable(GL_BLEND);
  glDisable(GL_DEPTH_TEST);
  glBindVertexArray(no_vertices_.id());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace warpglass
