#include "render/surface_view.h"

#include <epoxy/gl.h>

#include <array>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace warpglass {
namespace {

bool is_lit(const Layers& layers, const PictureStyle& style) {
  return style.mode == ViewMode::surface || layers.liquid != nullptr;
}

bool is_draped(const Layers& layers) { return layers.colour->info->is_draped; }

/// The depth that the colours reach, or else the greatest.
double deepest_of(const Layers& layers, const PictureStyle& style) {
  return std::max(layers.liquid == layers.colour ? style.colours.range.high : layers.liquid->range.high,
                  1e-30);
}

std::string defines_for(const Layers& layers, const PictureStyle& style) {
  std::string defines;
  if (is_lit(layers, style)) defines += "#define LIT\n";
  if (layers.liquid != nullptr) defines += is_draped(layers) ? "#define DRAPED\n" : "#define LIQUID\n";
  if (layers.lifted_by_colour()) defines += "#define LIFTED_BY_COLOUR\n";
  if (layers.liquid == layers.colour) defines += "#define COLOURED_BY_DEPTH\n";
  if (style.mode == ViewMode::surface) defines += "#define RAISED\n";
  if (style.colours.logarithmic) defines += "#define LOGARITHMIC\n";
  if (layers.colour->legend.is_pixelated) defines += "#define PIXELATED\n";
  if (style.contours > 0) defines += "#define CONTOURS\n";
  return defines;
}

/// (low, 1/width): with these a shader turns a value into a share of the range.
glm::vec2 as_scale(Interval range) { return {range.low, 1 / range.width()}; }

/// About how many pixels the field's sides take on the screen.
glm::dvec2 pixels_across(const Projection& projection) {
  const auto length = [&](glm::dvec3 from, glm::dvec3 to) {
    return glm::distance(projection.pixel_of(from), projection.pixel_of(to));
  };
  return {length({0, 0.5, 0.5}, {1, 0.5, 0.5}), length({0.5, 0, 0.5}, {0.5, 1, 0.5})};
}

void set_common(gl::Shader& program, FieldTextures& textures, const Layers& layers, const PictureStyle& style,
                const Projection& projection, Size relief) {
  // The relief is read from one whole mipmap level: between two, every fetch would cost double.
  const Size cells = layers.height->size;
  const double reduction = std::max(1.0 * cells.x / relief.x, 1.0 * cells.y / relief.y);
  const double level = is_lit(layers, style) ? std::floor(std::log2(reduction) + 0.3) : 0;
  const glm::dvec2 shown = pixels_across(projection);
  const bool too_fine = layers.colour->size.x > shown.x || layers.colour->size.y > shown.y;
  const auto bind = [&](const char* name, const Field& field, bool filtered) {
    gl::Texture& texture = textures.texture_of(field);
    if (filtered) texture.make_mipmaps();
    program.set(name, texture);
  };

  const Interval range = style.colours.range;
  program.use();
  program.set("stage", glm::vec3(projection.stage()));
  program.set(
      "colour_scale",
      as_scale(style.colours.logarithmic ? Interval{std::log(range.low), std::log(range.high)} : range));
  program.set("height_scale", as_scale(layers.height_range(style.colours)));
  program.set("level", static_cast<float>(level));
  bind("colour_field", *layers.colour, layers.liquid != nullptr && !is_draped(layers) ? level > 0 : too_fine);
  bind("height_field", *layers.height, level > 0);
  if (layers.liquid == nullptr) return;
  bind("depth_field", *layers.liquid, is_draped(layers) ? too_fine : level > 0);
  // A flood map shows all that matters to people. A view of the water leaves out what its heights dwarf,
  // unless all of the water is as thin, like streams on a mountain.
  const double film = is_draped(layers) ? std::min(0.01, 0.01 * deepest_of(layers, style))
                                        : std::min(2e-4 * layers.height_range(style.colours).width(),
                                                   0.03 * deepest_of(layers, style));
  program.set("film_depth", static_cast<float>(film));
}

/// The field's size, cut down to `detail` cells for each pixel that it covers. In coarse steps, so that a
/// moving camera seldom changes it.
Size sized_for_screen(Size cells, const Projection& projection, double detail, int largest) {
  const glm::dvec2 sides(projection.stage());
  const glm::dvec2 pixels_per_unit = pixels_across(projection) / sides;
  const glm::ivec2 wanted(glm::ceil(sides * std::max(pixels_per_unit.x, pixels_per_unit.y) * detail / 64.0) *
                          64.0);
  return {std::min({cells.x, wanted.x, largest}), std::min({cells.y, wanted.y, largest})};
}

}  // namespace

SurfaceView::SurfaceView(bool sparing)
    : largest_mesh_(sparing ? 160 : 1024), largest_relief_(sparing ? 400 : 2048) {}

gl::Shader& SurfaceView::shader(std::string_view vertex_file, std::string_view fragment_file,
                                const std::string& defines) {
  return shaders_.try_emplace(std::string(fragment_file) + defines, vertex_file, fragment_file, defines)
      .first->second;
}

const gl::Texture& SurfaceView::palette(const ColourMap& map) {
  if (const auto found = palettes_.find(&map); found != palettes_.end()) return found->second;
  std::vector<glm::u8vec4> pixels;
  pixels.reserve(map.colours.size());
  for (const glm::vec3 colour : map.colours) pixels.emplace_back(colour * 255.0F + 0.5F, 255);
  return palettes_
      .try_emplace(&map, Size{static_cast<int>(pixels.size()), 1}, gl::Format::byte_rgba, pixels.data())
      .first->second;
}

void SurfaceView::prepare(FieldTextures& textures, const Layers& layers, const PictureStyle& style,
                          const Projection& projection) {
  if (!is_lit(layers, style)) return;
  const Size size = sized_for_screen(layers.height->size, projection, 1, largest_relief_);
  if (ground_.size() != size) {
    ground_ = gl::Texture(size, gl::Format::half_rgba);
    liquid_ = gl::Texture(size, gl::Format::half_rgba);
  }
  gl::Shader& program = shader("cover.vert", "relief.frag", defines_for(layers, style));
  set_common(program, textures, layers, style, projection, size);
  program.set("texel", 1.0F / glm::vec2(size.x, size.y));

  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
  constexpr std::array<GLenum, 2> outputs{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
  glFramebufferTexture2D(GL_FRAMEBUFFER, outputs[0], GL_TEXTURE_2D, ground_.id(), 0);
  glFramebufferTexture2D(GL_FRAMEBUFFER, outputs[1], GL_TEXTURE_2D, liquid_.id(), 0);
  glDrawBuffers(outputs.size(), outputs.data());
  glViewport(0, 0, size.x, size.y);
  glDisable(GL_BLEND);
  glDisable(GL_SCISSOR_TEST);
  glBindVertexArray(vertices_.id());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void SurfaceView::draw(FieldTextures& textures, const Layers& layers, const PictureStyle& style,
                       const Projection& projection) {
  const bool raised = style.mode == ViewMode::surface;
  const Size quads =
      raised ? sized_for_screen(layers.height->size, projection, 0.25, largest_mesh_) : Size{1, 1};
  const Rectangle extent = layers.height->extent;
  const Point corner = layers.colour->extent.fraction_of({extent.x.low, extent.y.low});
  const Point opposite = layers.colour->extent.fraction_of({extent.x.high, extent.y.high});
  const Interval heights = layers.height_range(style.colours);
  const Interval ground = style.ground_range.empty() ? heights : style.ground_range;

  const auto use = [&](std::string_view vertex_file, std::string_view fragment_file) -> gl::Shader& {
    gl::Shader& program = shader(vertex_file, fragment_file, defines_for(layers, style));
    set_common(program, textures, layers, style, projection, ground_.size());
    program.set("place_to_clip", glm::mat4(projection.place_to_clip()));
    program.set("eye", glm::vec3(projection.eye()));
    program.set("palette", palette(*style.colours.map));
    program.set("ground_relief", ground_);
    program.set("liquid_relief", liquid_);
    program.set("colour_window", glm::vec4(corner.x, corner.y, opposite.x - corner.x, opposite.y - corner.y));
    program.set("ground_scale",
                as_scale({heights.fraction_of(ground.low), heights.fraction_of(ground.high)}));
    program.set("quads", glm::vec2(quads.x, quads.y));
    program.set("background", style.background);
    program.set("line_scale", style.line_scale);
    return program;
  };

  glEnable(GL_DEPTH_TEST);
  glDisable(GL_BLEND);
  const gl::Shader& top = use("surface.vert", "surface.frag");
  top.set("contours", static_cast<float>(style.contours));
  top.set("ripples", static_cast<float>(style.ripples));
  if (layers.liquid != nullptr)
    top.set("murk", static_cast<float>(heights.width() / deepest_of(layers, style)));
  draw_mesh(quads);
  if (raised) {
    use("skirt.vert", "skirt.frag").set("base", static_cast<float>(projection.base()));
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * (std::max(quads.x, quads.y) + 1), 4);
  }
  glDisable(GL_DEPTH_TEST);
}

/// There are only indices: a vertex works out its place from its number.
void SurfaceView::draw_mesh(Size quads) {
  glBindVertexArray(vertices_.id());
  if (quads != std::exchange(mesh_, quads)) {
    std::vector<GLuint> indices;
    indices.reserve(6 * quads.count());
    const GLuint up = quads.x + 1;
    for (int y = 0; y < quads.y; ++y) {
      for (GLuint i = y * up; i < y * up + quads.x; ++i)
        indices.insert(indices.end(), {i, i + 1, i + up, i + up, i + 1, i + up + 1});
    }
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.id());
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(indices.size() * sizeof(GLuint)),
                 indices.data(), GL_STATIC_DRAW);
  }
  glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(6 * quads.count()), GL_UNSIGNED_INT, nullptr);
}

}  // namespace warpglass
