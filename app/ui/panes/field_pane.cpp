#include "app/ui/panes/field_pane.h"

#include <algorithm>

#include "app/ui/panes/viewport.h"
#include "app/ui/profiler/profiler.h"
#include "app/ui/widgets/numbers.h"
#include "app/ui/widgets/widgets.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

float widest_tick(const Frame& frame, Interval range, bool logarithmic) {
  const UseFont font(frame.fonts.text, text_size::small);
  float widest = 26;
  for (const Tick& tick : ticks_for(range, 10, logarithmic))
    widest = std::max(widest, ImGui::CalcTextSize(tick.text.c_str()).x);
  return widest;
}

Area visible_part(const Viewport& viewport, const Projection& seen) {
  const ImVec2 low = viewport.point_of(seen, {0, 1, 0.5});
  const ImVec2 high = viewport.point_of(seen, {1, 0, 0.5});
  const Area& bounds = viewport.area;
  return {{std::max(low.x, bounds.low.x), std::max(low.y, bounds.low.y)},
          {std::min(high.x, bounds.high.x), std::min(high.y, bounds.high.y)}};
}

/// A ring, which leaves the place itself in sight.
void draw_failure(const Frame& frame, Area bounds, ImVec2 at) {
  constexpr float radius = 17;
  if (!bounds.inset(-1, -1).contains(at)) return;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddCircle(at, radius, IM_COL32_WHITE, 0, 5);
  draw.AddCircle(at, radius, frame.palette.error, 0, 3);
  const float side = at.y - bounds.low.y > 3 * radius ? -1 : 1;
  put_chip(at + ImVec2(0, side * (radius + 5)), {0.5F, side < 0 ? 1.0F : 0.0F}, bounds, "It fails here");
  frame.memory.landmarks["failure"] = {{at.x - radius, at.x + radius}, {at.y - radius, at.y + radius}};
}

void draw_marks(const Frame& frame, const Viewport& viewport, const Snapshot& snapshot, const Layers& layers,
                const ColourScale& colours) {
  constexpr std::size_t max_labels = 24;
  const Projection seen = viewport.projection(frame.view);
  const auto point_of = [&](Point place, std::optional<double> z = {}) {
    const Point fraction = viewport.extent.fraction_of(place);
    return viewport.point_of(
        seen, {fraction.x, fraction.y, viewport.is_flat() ? 0.5 : layers.height_at(place, colours, z)});
  };
  draw_measure_marks(frame, viewport, point_of);
  const UseFont font(frame.fonts.strong, text_size::small);
  const Area bounds = viewport.is_flat() ? visible_part(viewport, seen) : viewport.area;
  const std::span labels = snapshot.shapes_on(*layers.colour).labels;
  for (const Shapes::Label& label : labels.first(std::min(labels.size(), max_labels))) {
    const ImVec2 at = point_of(label.at, label.z);
    if (viewport.area.contains(at) && frame.view.labels)
      put_chip(at - ImVec2(0, 9), {0.5F, 1}, bounds, label.text);
  }
  if (frame.app_state.failed_at && !frame.app_state.playhead)
    draw_failure(frame, viewport.area, point_of(*frame.app_state.failed_at));
}

Quantity meaning_of(const Field& field) {
  return field.legend.meaning.empty() ? field.info->quantity : Quantity{.label = field.legend.meaning};
}

void draw_probe(const Frame& frame, const Viewport& viewport, const Field& field, const Point at) {
  Panel under{viewport.extent, viewport.extent, {field.legend.axes[0], field.legend.axes[1]}};
  if (viewport.has_panels()) {
    const auto found = std::ranges::find_if(
        field.legend.panels, [at](const Panel& each) { return !each.plot && each.place.contains(at); });
    if (found == field.legend.panels.end()) return;
    under = *found;
  }
  const Point own = under.extent.at(under.place.fraction_of(at));
  const auto coordinate = [&](const std::string& title, const char* usual, double value, Interval side) {
    const std::string digits = number_text_to(value, side.width() / 300 / frame.view.zoom);
    return title.empty() ? formatted("{}  {}", usual, with_unit(digits, frame.scene().type->length_unit))
                         : title + "  " + digits;
  };
  const Quantity quantity = meaning_of(field);
  const std::string text = formatted("{}  {}\n{}    {}", quantity.label,
                                     with_unit(number_text(field.at(at).value_or(NAN), 5), quantity.unit),
                                     coordinate(under.axes[0], "x", own.x, under.extent.x),
                                     coordinate(under.axes[1], "y", own.y, under.extent.y));
  put_chip(ImGui::GetMousePos() + ImVec2(16, 18), {0, 0}, viewport.area, text);
}

/// Centred in the top of `area`, which loses that much.
void draw_caption(const Frame& frame, Area& area, const std::string& text, float right_margin) {
  const UseFont font(frame.fonts.text, text_size::small);
  const float width = std::max(area.width() - 8, 40.0F);
  const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, width);
  if (size.y > area.height() / 4) return;
  const Area row = area.take_top(size.y + 4);
  const ImVec2 corner(std::floor(row.low.x + std::max(4.0F, (row.width() - right_margin - size.x) / 2)),
                      row.low.y + 1);
  ImGui::GetWindowDrawList()->AddText(nullptr, 0, corner, frame.palette.quiet_text, text.c_str(), nullptr,
                                      width);
}

/// The left `share` of a picture.
void put_picture(const Frame& frame, const Viewport& viewport, const FieldSource& source,
                 const Layers& layers, const ColourScale& colours, float fraction) {
  const gl::Texture& texture =
      source.picture->draw(*source.textures, source.snapshot, layers,
                           style_of(frame, viewport.pane, layers, colours), viewport.projection(frame.view));
  const Area whole = viewport.area;
  const auto put = [&](Area part) {
    part.high.x = std::min(part.high.x, whole.low.x + fraction * whole.width());
    const auto place_of = [&](ImVec2 point) {
      return ImVec2(point.x - whole.low.x, whole.high.y - point.y) / whole.size();
    };
    if (part.width() > 0)
      ImGui::GetWindowDrawList()->AddImage(ImTextureID{texture.id()}, part.low, part.high, place_of(part.low),
                                           place_of(part.high));
  };
  // Sprites go on beyond their field's edges, where its axes are.
  const bool is_cut = layers.colour->sprites && viewport.is_flat();
  if (!viewport.has_panels())
    put(is_cut ? snapped(visible_part(viewport, viewport.projection(frame.view)), viewport.scale) : whole);
  for (const Panel& panel : viewport.legend->panels) {
    if (!panel.plot) put(area_of(viewport, panel));
  }
}

/// Gives the wipe's place on the screen. Its handle comes before the pane's own button, and so takes the
/// mouse.
float draw_wipe(Frame& frame, const Viewport& viewport, const FieldSource& source,
                const ColourScale& colours) {
  const Area span =
      viewport.is_flat() ? visible_part(viewport, viewport.projection(frame.view)) : viewport.area;
  const float x = span.low.x + static_cast<float>(frame.view.wipe) * span.width();
  if (const std::optional<Layers> layers = Layers::find(*source.snapshot, *source.info))
    put_picture(frame, viewport, source, *layers, colours, (x - viewport.area.low.x) / viewport.area.width());
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled({x - 0.75F, span.low.y}, {x + 0.75F, span.high.y}, frame.palette.accent);
  if (frame.screen.panels) draw.AddCircleFilled({x, span.centre().y}, 7, frame.palette.accent);
  hit_area(frame, source.name + " wipe", {{x - 8, span.low.y}, {x + 8, span.high.y}});
  if (ImGui::IsItemActive())
    frame.set("view.wipe",
              round_to(std::clamp((ImGui::GetMousePos().x - span.low.x) / span.width(), 0.0F, 1.0F), 0.001));
  return x;
}

void show_picture(Frame& frame, const Viewport& viewport, const FieldSource& source, const Layers& layers,
                  const ColourScale& colours, const FieldSource* wiped) {
  put_picture(frame, viewport, source, layers, colours, 1);
  if (viewport.has_panels() && frame.view.labels) draw_panel_axes(frame, viewport);
  const bool on_wiped =
      wiped != nullptr && ImGui::GetMousePos().x < draw_wipe(frame, viewport, *wiped, colours);
  draw_machine_overlay(
      frame, viewport,
      viewport.is_flat() ? visible_part(viewport, viewport.projection(frame.view)) : viewport.area,
      *layers.colour, *source.snapshot);
  draw_marks(frame, viewport, *source.snapshot, layers, colours);
  ImGui::SetCursorScreenPos(viewport.area.low);
  ImGui::InvisibleButton(source.name.c_str(), viewport.area.size(), ImGuiButtonFlags_MouseButtonMask_);
  frame.mark(source.name);
  const FieldSource& pointed = on_wiped ? *wiped : source;
  std::optional<Point> under_cursor =
      ImGui::IsItemHovered() ? pointed.picture->pick(viewport.pixel_at(ImGui::GetMousePos())) : std::nullopt;
  if (under_cursor) under_cursor = viewport.extent.at(*under_cursor);
  steer(frame, viewport, *layers.colour, under_cursor);
  const Field* field = pointed.snapshot->field(source.info->quantity.name);
  if (under_cursor && field != nullptr && !ImGui::IsItemActive())
    draw_probe(frame, viewport, *field, *under_cursor);
}

}  // namespace

Area snapped(Area area, float scale) {
  const auto snap = [scale](ImVec2 point) {
    return ImVec2(std::round(point.x * scale), std::round(point.y * scale)) / scale;
  };
  return {snap(area.low), snap(area.high)};
}

FieldSource own_source(const Frame& frame, std::size_t index) {
  return {frame.app_state.snapshot, &frame.scene().type->field(frame.scene().pane_settings(index).field),
          &frame.textures, &frame.pictures[index], formatted("pane {}", index + 1)};
}

PictureStyle style_of(const Frame& frame, const PaneSettings& pane, const Layers& layers,
                      const ColourScale& colours) {
  VolumeStyle volume = pane.volume_style();
  volume.gaps_are_high = layers.colour->info->is_landscape;
  return {.mode = pane.mode,
          .colours = colours,
          .contours = pane.contours,
          .ripples = pane.ripples,
          .ground_range = pane.ground_range,
          .background = rgb_of(frame.palette.backdrop),
          .accent = rgb_of(palette_of(Theme::dark).accent),
          .line_scale = frame.screen.scale * (layers.colour->legend.panels.size() > 3 ? 0.62F : 1),
          .volume = volume,
          .glow = pane.glow};
}

void draw_field_pane(Frame& frame, Area area, std::size_t index) {
  if (frame.snapshot().comparison) return draw_compared_pane(frame, area, index);
  const FieldSource source = own_source(frame, index);
  const std::string& name = source.info->quantity.name;
  // A field that has only just been chosen comes with the next snapshot.
  if (const Field* field = frame.snapshot().field(name))
    draw_field(frame, area, index, source, frame.scene().colour_settings(name).scale_for(*field));
}

void draw_field(Frame& frame, Area area, std::size_t index, const FieldSource& source,
                const ColourScale& colours, const FieldSource* wiped) {
  const std::optional<Layers> layers = Layers::find(*source.snapshot, *source.info);
  if (!layers) return;
  const PaneSettings pane = frame.scene().pane_settings(index).fitted_to(*layers->colour);
  const Legend& legend = layers->colour->legend;
  if (!legend.absence.empty()) {
    area.take_top(area.height() / 2 - 20);
    return draw_caption(frame, area, legend.absence, 0);
  }

  if (!frame.view.labels) {
    if (area.width() < 8 || area.height() < 8) return;
    return show_picture(frame, {snapped(area, frame.screen.scale), frame.screen.scale, *layers, pane}, source,
                        *layers, colours, wiped);
  }

  const float bar_width = 58 + widest_tick(frame, colours.range, colours.logarithmic);
  std::string caption = legend.caption;
  if (const Field& field = *layers->colour;
      field.is_volume() && pane.mode == ViewMode::flat && !legend.axes[2].empty()) {
    const int middle = field.layers / 2;
    caption = formatted("The layer at {} = {}. {}", legend.axes[2],
                        number_text(field.z.at((middle + 0.5) / field.layers), 3), caption);
  }
  if (!caption.empty()) draw_caption(frame, area, caption, bar_width / 2);
  Area inside = area;
  Area bar = inside.take_right(bar_width);
  if (pane.mode == ViewMode::flat) {
    float ticks = widest_tick(frame, layers->height->extent.y, false);
    for (const Panel& panel : legend.panels)
      ticks = std::max(ticks, widest_tick(frame, panel.extent.y, false));
    inside.take_left(30 + ticks);
    inside.take_bottom(36);
    inside.take_top(6);
  }
  if (inside.width() < 8 || inside.height() < 8) return;
  const Viewport viewport(snapped(inside, frame.screen.scale), frame.screen.scale, *layers, pane);
  show_picture(frame, viewport, source, *layers, colours, wiped);

  float bar_height = std::min(0.62F * area.height(), 340.0F);
  float bar_middle = area.centre().y;
  if (viewport.is_flat()) {
    const Area visible = visible_part(viewport, viewport.projection(frame.view));
    if (!viewport.has_panels()) draw_flat_axes(frame, viewport, visible);
    bar.low.x = visible.high.x;
    bar_height = std::max(visible.height(), std::min(120.0F, bar_height));
    bar_middle = visible.centre().y;
  } else if (!layers->colour->sprites) {
    draw_block_axes(frame, viewport);
    if (layers->colour->is_volume()) draw_upright_axis(frame, viewport, layers->colour->z);
  }
  draw_colour_bar(frame,
                  {{bar.low.x + 16, bar_middle - bar_height / 2}, {bar.high.x, bar_middle + bar_height / 2}},
                  colours, meaning_of(*layers->colour));
}

}  // namespace warpglass
