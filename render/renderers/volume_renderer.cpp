// Sets up shaders/volume.frag. A moving cloud takes two passes: coarse rays, and then a sharp box round them.
#include "render/renderers/volume_renderer.h"

#include <epoxy/gl.h>

#include <array>
#include <glm/common.hpp>
#include <glm/matrix.hpp>

namespace warpglass {

void VolumeRenderer::draw(const DrawCall& call, Detail detail) {
  const Field& field = *call.drawable.layers()->colour;
  const PictureStyle& style = call.style;
  const Projection& projection = call.projection;
  constexpr std::array kinds{"CLOUD", "ISOSURFACE", "SLICES"};
  const std::string defines =
      std::string("#define ") +
      (style.mode == ViewMode::flat ? "LAYER" : kinds.at(static_cast<std::size_t>(style.volume.kind))) +
      (style.colours.logarithmic ? "\n#define LOGARITHMIC" : "");
  const gl::Texture& values = call.cache.texture_of(field);
  const gl::Texture transfer = palette_texture(*style.colours.map, &style.volume);
  const glm::vec3 cells(field.size.x, field.size.y, field.layers);
  const glm::vec3 cell = glm::vec3(projection.box_size()) / cells;

  const auto pass = [&](const std::string& kind) {
    gl::Shader& program = shaders_.use("cover.vert", "volume.frag", kind);
    call.set_common(program);
    if (kind.ends_with("FROM_RAYS")) program.set("rays", rays_.value().texture());
    program.set("volume", values);
    program.set("palette", transfer);
    program.set("clip_to_box", glm::mat4(glm::inverse(projection.box_to_clip())));
    program.set("cells", cells);
    program.set("stride",
                std::max(std::min({cell.x, cell.y, cell.z}) / static_cast<float>(detail.samples_in_cell),
                         1.0F / 900));
    program.set("background", style.background);
    program.set("opacity", static_cast<float>(style.volume.opacity));
    program.set("edges", static_cast<float>(style.volume.edges));
    program.set("iso", static_cast<float>(style.volume.iso));
    program.set("gap_fraction", style.volume.gaps_are_high ? 1.0F : -1.0F);
    program.set("slices", style.volume.slices);
    glDisable(GL_BLEND);
    glDisable(GL_DEPTH_TEST);
    glBindVertexArray(vertices_.id());
    glDrawArrays(GL_TRIANGLES, 0, 3);
  };
  if (detail.pixels_between_rays == 1) return pass(defines);

  const glm::ivec2 count(glm::ceil(projection.viewport() / static_cast<double>(detail.pixels_between_rays)));
  if (!rays_ || rays_->size() != Size{count.x, count.y}) rays_.emplace(Size{count.x, count.y}, 1);
  {
    const gl::KeepTarget keep;
    rays_->begin(style.background);
    pass(defines + "\n#define RAYS_ONLY");
  }
  pass("#define FROM_RAYS");
}

}  // namespace warpglass
