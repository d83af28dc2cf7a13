#include "render/volume_view.h"

#include <epoxy/gl.h>

#include <array>
#include <glm/common.hpp>
#include <glm/matrix.hpp>

namespace warpglass {
namespace {

/// The colour map, with the transfer function as its opacity.
gl::Texture transfer_texture(const PictureStyle& style) {
  std::array<glm::vec4, 256> pixels{};
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const double fraction = static_cast<double>(i) / (pixels.size() - 1);
    pixels.at(i) = {style.colours.map->at(fraction), std::max(style.volume.opacity_at(fraction), 0.0)};
  }
  return {{pixels.size(), 1}, gl::Format::half_rgba, pixels.data()};
}

}  // namespace

void VolumeView::draw(FieldTextures& textures, const Field& field, const PictureStyle& style,
                      const Projection& projection, Detail detail) {
  constexpr std::array kinds{"CLOUD", "ISOSURFACE", "SLICES"};
  const std::string defines =
      std::string("#define ") +
      (style.mode == ViewMode::flat ? "LAYER" : kinds.at(static_cast<std::size_t>(style.volume.kind))) +
      (style.colours.logarithmic ? "\n#define LOGARITHMIC" : "");
  const gl::Texture& values = textures.texture_of(field);
  const gl::Texture transfer = transfer_texture(style);
  const Interval range = style.colours.logarithmic
                             ? Interval{std::log(style.colours.range.low), std::log(style.colours.range.high)}
                             : style.colours.range;
  const glm::vec3 cells(field.size.x, field.size.y, field.layers);
  const glm::vec3 cell = glm::vec3(projection.stage()) / cells;

  const auto pass = [&](const std::string& kind) {
    gl::Shader& program = shaders_.try_emplace(kind, "cover.vert", "volume.frag", kind).first->second;
    program.use();
    if (kind.ends_with("FROM_RAYS")) program.set("rays", rays_.value().texture());
    program.set("volume", values);
    program.set("palette", transfer);
    program.set("colour_scale", glm::vec2(range.low, 1 / range.width()));
    program.set("stage", glm::vec3(projection.stage()));
    program.set("clip_to_place", glm::mat4(glm::inverse(projection.place_to_clip())));
    program.set("cells", cells);
    program.set("stride",
                std::max(std::min({cell.x, cell.y, cell.z}) / static_cast<float>(detail.samples_in_cell),
                         1.0F / 900));
    program.set("background", style.background);
    program.set("line_scale", style.line_scale);
    program.set("opacity", static_cast<float>(style.volume.opacity));
    program.set("edges", static_cast<float>(style.volume.edges));
    program.set("iso", static_cast<float>(style.volume.iso));
    program.set("gap_share", style.volume.gaps_are_high ? 1.0F : -1.0F);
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
