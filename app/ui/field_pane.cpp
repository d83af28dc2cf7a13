#include <algorithm>
#include <format>

#include "app/ui/numbers.h"
#include "app/ui/panels.h"
#include "app/ui/viewport.h"
#include "app/ui/widgets.h"

namespace warpglass {
namespace {

float widest_tick(const Frame& frame, Interval range, bool logarithmic) {
  const UseFont font(frame.fonts.text, text_size::small);
  float widest = 26;
  for (const Tick& tick : ticks_for(range, 10, logarithmic))
    widest = std::max(widest, ImGui::CalcTextSize(tick.text.c_str()).x);
  return widest;
}

/// On whole pixels, so that the picture's texture is not resampled.
Area snapped(Area area, float scale) {
  const auto snap = [scale](ImVec2 point) {
    return ImVec2(std::round(point.x * scale), std::round(point.y * scale)) / scale;
  };
  return {snap(area.low), snap(area.high)};
}

Area visible_part(const Viewport& viewport, const Projection& seen) {
  const ImVec2 low = viewport.point_of(seen, {0, 1, 0.5});
  const ImVec2 high = viewport.point_of(seen, {1, 0, 0.5});
  const Area& bounds = viewport.area;
  return {{std::max(low.x, bounds.low.x), std::max(low.y, bounds.low.y)},
          {std::min(high.x, bounds.high.x), std::min(high.y, bounds.high.y)}};
}

void draw_labels(const Frame& frame, const Viewport& viewport, const Layers& layers,
                 const ColourScale& colours) {
  constexpr std::size_t most_labels = 24;
  const UseFont font(frame.fonts.strong, text_size::small);
  const Projection seen = viewport.projection(frame.view);
  const std::span labels = frame.snapshot().shapes_on(*layers.colour).labels;
  for (const Shapes::Label& label : labels.first(std::min(labels.size(), most_labels))) {
    const Point share = viewport.extent.share_of(label.at);
    const ImVec2 at = viewport.point_of(
        seen, {share.x, share.y, viewport.is_flat() ? 0.5 : layers.height_at(label.at, colours)});
    if (viewport.area.contains(at)) put_chip(at - ImVec2(0, 9), {0.5F, 1}, viewport.area, label.text);
  }
}

void draw_probe(const Frame& frame, const Viewport& viewport, const Field& field, Point at) {
  const Quantity& quantity = field.info->quantity;
  const std::string& unit = frame.scene().type->length_unit;
  const double resolution = viewport.extent.x.width() / 300 / frame.view.zoom;
  const std::string text = std::format("{}  {}\nx  {}    y  {}", quantity.label,
                                       with_unit(number_text(field.at(at).value_or(NAN), 5), quantity.unit),
                                       with_unit(number_text_to(at.x, resolution), unit),
                                       with_unit(number_text_to(at.y, resolution), unit));
  put_chip(ImGui::GetMousePos() + ImVec2(16, 18), {0, 0}, viewport.area, text);
}

void show_picture(Frame& frame, const Viewport& viewport, const Layers& layers, const ColourScale& colours,
                  std::size_t index) {
  const PictureStyle style{.mode = viewport.pane.mode,
                           .colours = colours,
                           .contours = viewport.pane.contours,
                           .ripples = viewport.pane.ripples,
                           .ground_range = viewport.pane.ground_range,
                           .background = rgb_of(frame.palette.backdrop),
                           .accent = rgb_of(palette_of(Theme::dark).accent),
                           .line_scale = viewport.scale};
  Picture& picture = frame.pictures[index];
  const gl::Texture& texture =
      picture.draw(frame.textures, frame.exhibit.snapshot, layers, style, viewport.projection(frame.view));
  ImGui::GetWindowDrawList()->AddImage(ImTextureID{texture.id()}, viewport.area.low, viewport.area.high,
                                       {0, 1}, {1, 0});
  draw_labels(frame, viewport, layers, colours);

  const std::string name = std::format("pane {}", index + 1);
  ImGui::SetCursorScreenPos(viewport.area.low);
  ImGui::InvisibleButton(name.c_str(), viewport.area.size(), ImGuiButtonFlags_MouseButtonMask_);
  frame.mark(name);
  std::optional<Point> under_cursor =
      ImGui::IsItemHovered() ? picture.pick(viewport.pixel_at(ImGui::GetMousePos())) : std::nullopt;
  if (under_cursor) under_cursor = viewport.extent.at(*under_cursor);
  steer(frame, viewport, under_cursor);
  if (under_cursor && !ImGui::IsItemActive()) draw_probe(frame, viewport, *layers.colour, *under_cursor);
}

}  // namespace

void draw_field_pane(Frame& frame, Area area, std::size_t index) {
  const PaneSettings pane = frame.scene().pane_settings(index);
  const std::optional<Layers> layers = Layers::find(frame.snapshot(), frame.scene().type->field(pane.field));
  if (!layers) return;  // It has only just been chosen, and comes with the next snapshot.
  const ColourScale colours = frame.scene().colour_settings(pane.field).scale_for(*layers->colour);

  Area inside = area;
  Area bar = inside.take_right(58 + widest_tick(frame, colours.range, colours.logarithmic));
  if (pane.mode == ViewMode::flat) {
    inside.take_left(30 + widest_tick(frame, layers->height->extent.y, false));
    inside.take_bottom(36);
    inside.take_top(6);
  }
  if (inside.width() < 8 || inside.height() < 8) return;
  const Viewport viewport{snapped(inside, frame.screen.scale), frame.screen.scale, layers->height->extent,
                          pane};
  try {
    show_picture(frame, viewport, *layers, colours, index);
  } catch (const RunError& error) {
    frame.memory.drawing_failure = error.what();
    fit_text(area.inset(20, 0), frame.palette.error, error.what());
    return;
  }

  float bar_height = std::min(0.62F * area.height(), 340.0F);
  float bar_middle = area.centre().y;
  if (viewport.is_flat()) {
    const Area visible = visible_part(viewport, viewport.projection(frame.view));
    draw_flat_axes(frame, viewport, visible);
    bar.low.x = visible.high.x;
    bar_height = std::max(visible.height(), std::min(120.0F, bar_height));
    bar_middle = visible.centre().y;
  } else {
    draw_block_axes(frame, viewport);
  }
  draw_colour_bar(frame,
                  {{bar.low.x + 16, bar_middle - bar_height / 2}, {bar.high.x, bar_middle + bar_height / 2}},
                  colours, layers->colour->info->quantity);
}

}  // namespace warpglass
