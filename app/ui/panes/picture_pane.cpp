// Makes room for the labels, puts the rendered picture in what is left, and draws the marks and probe over
// it.
#include "app/ui/panes/picture_pane.h"

#include <algorithm>
#include <utility>

#include "app/ui/panes/viewport.h"
#include "app/ui/profiler/profiler.h"
#include "app/ui/widgets/numbers.h"
#include "app/ui/widgets/text_fitting.h"
#include "app/ui/widgets/widgets.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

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
  const auto [low, high] = viewport.map_area(seen);
  const Area& bounds = viewport.area;
  return {{std::max(low.x, bounds.low.x), std::max(low.y, bounds.low.y)},
          {std::min(high.x, bounds.high.x), std::min(high.y, bounds.high.y)}};
}

/// Marks where the run blew up with a ring, which leaves the spot itself in sight.
void draw_failure(const Frame& frame, Area bounds, ImVec2 at) {
  constexpr float radius = 17;
  if (!bounds.inset(-1, -1).contains(at)) return;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddCircle(at, radius, IM_COL32_WHITE, 0, 5);
  draw.AddCircle(at, radius, frame.palette.error, 0, 3);
  const float side = at.y - bounds.low.y > 3 * radius ? -1 : 1;
  put_badge(at + ImVec2(0, side * (radius + 5)), {0.5F, side < 0 ? 1.0F : 0.0F}, bounds, "It fails here");
  frame.ui.control_areas["failure"] = {{at.x - radius, at.x + radius}, {at.y - radius, at.y + radius}};
}

void draw_marks(const Frame& frame, const Viewport& viewport, const Snapshot& snapshot,
                const Drawable& drawable, const ColourScale& colours) {
  constexpr std::size_t max_labels = 24;
  const Projection seen = viewport.projection(frame.view);
  const auto point_of = [&](Point position, std::optional<double> z = {}) {
    const Point fraction = viewport.extent.fraction_of(position);
    return viewport.point_of(
        seen, {fraction.x, fraction.y, viewport.is_flat() ? 0.5 : drawable.height_at(position, colours, z)});
  };
  draw_measure_marks(frame, viewport, point_of);
  const UseFont font(frame.fonts.strong, text_size::small);
  const Area bounds = viewport.is_flat() ? visible_part(viewport, seen) : viewport.area;
  const std::span labels = snapshot.shapes_on(*drawable.info).labels;
  for (const Shapes::Label& label : labels.first(std::min(labels.size(), max_labels))) {
    const ImVec2 at = point_of(label.at, label.z);
    if (viewport.area.contains(at) && frame.view.labels)
      put_badge(at - ImVec2(0, 9), {0.5F, 1}, bounds, label.text);
  }
  if (frame.app_state.failed_at && !frame.app_state.playhead)
    draw_failure(frame, viewport.area, point_of(*frame.app_state.failed_at));
}

Quantity meaning_of(const Drawable& drawable) {
  return drawable.legend->meaning.empty() ? drawable.info->quantity
                                          : Quantity{.label = drawable.legend->meaning};
}

/// Shows the value and the coordinates under the cursor, beside it.
void draw_probe(const Frame& frame, const Viewport& viewport, const Drawable& drawable, const Pick& pick) {
  const Point at = viewport.extent.at({pick.position.x, pick.position.y});
  const auto& axes = drawable.legend->axes;
  CornerPlot::Panel under{viewport.extent, viewport.extent, {axes[0], axes[1]}};
  if (viewport.has_panels()) {
    const auto found = std::ranges::find_if(viewport.panels, [at](const CornerPlot::Panel& each) {
      return !each.plot && each.cell.contains(at);
    });
    if (found == viewport.panels.end()) return;
    under = *found;
  }
  const Point own = under.extent.at(under.cell.fraction_of(at));
  const auto coordinate = [&](const std::string& title, const char* usual, double value, Interval side) {
    const std::string digits = number_text_to(value, side.width() / 300 / frame.view.zoom);
    return title.empty() ? formatted("{}  {}", usual, with_unit(digits, frame.scene().type->length_unit))
                         : title + "  " + digits;
  };
  std::string text = coordinate(under.axes[0], "x", own.x, under.extent.x) + "    " +
                     coordinate(under.axes[1], "y", own.y, under.extent.y);
  if (!drawable.z.empty() && (pick.point || drawable.as<Mesh>() != nullptr))
    text += "    " + coordinate(axes[2], "z", drawable.z.at(pick.position.z), drawable.z);
  if (pick.point || drawable.field != nullptr) {
    const Quantity quantity = meaning_of(drawable);
    const double value = pick.point ? pick.point->value : drawable.field->at(at).value_or(NAN);
    text = formatted("{}  {}\n{}", quantity.label, with_unit(number_text(value, 5), quantity.unit), text);
  }
  put_badge(ImGui::GetMousePos() + ImVec2(16, 18), {0, 0}, viewport.area, text);
}

/// Draws the text centred at the top of `area`, and takes its height from `area`.
void draw_caption(const Frame& frame, Area& area, const std::string& text, float right_margin) {
  const UseFont font(frame.fonts.text, text_size::small);
  const float width = std::max(area.width() - 8, 40.0F);
  std::vector<std::string> lines = wrapped_lines(text, width);
  // The picture keeps three quarters of the height.
  const auto max_lines = static_cast<std::size_t>(std::max(area.height() / 4 / text_size::small, 1.0F));
  if (lines.size() > max_lines) {
    note_cut_text(frame, text, area);
    lines.resize(max_lines);
    lines.back() = with_ellipsis(lines.back(), width);
  }
  const std::string shown = joined(lines, "\n");
  const ImVec2 size = ImGui::CalcTextSize(shown.c_str());
  const Area row = area.take_top(size.y + 4);
  put_text({row.low.x + std::max(4.0F, (row.width() - right_margin - size.x) / 2), row.low.y + 1}, {0, 0},
           frame.palette.muted_text, shown);
}

/// If the run cannot have the output, this says why in the middle of the pane.
void draw_absence(const Frame& frame, Area area, const PaneSource& source) {
  const auto absent = source.snapshot->absent.find(source.info->quantity.name);
  if (absent == source.snapshot->absent.end()) return;
  area.take_top(area.height() / 2 - 20);
  draw_caption(frame, area, absent->second, 0);
}

/// Renders the picture, and shows that `fraction` of it from the left.
void put_picture(const Frame& frame, const Viewport& viewport, const PaneSource& source,
                 const Drawable& drawable, const ColourScale& colours, float fraction) {
  const PictureStyle style = style_of(frame, viewport.pane, drawable, colours);
  const gl::Texture& texture = source.picture->draw(
      {*source.textures, drawable, style, viewport.projection(frame.view)}, source.snapshot);
  const Area whole = viewport.area;
  const auto put = [&](Area part) {
    part.high.x = std::min(part.high.x, whole.low.x + fraction * whole.width());
    const auto position_of = [&](ImVec2 point) {
      return ImVec2(point.x - whole.low.x, whole.high.y - point.y) / whole.size();
    };
    if (part.width() > 0)
      ImGui::GetWindowDrawList()->AddImage(ImTextureID{texture.id()}, part.low, part.high,
                                           position_of(part.low), position_of(part.high));
  };
  // Points may lie beyond the extent, and must not be drawn over the axes.
  const bool is_cut = drawable.as<Points>() != nullptr && viewport.is_flat();
  if (!viewport.has_panels())
    put(is_cut ? snapped(visible_part(viewport, viewport.projection(frame.view)), viewport.scale) : whole);
  for (const CornerPlot::Panel& panel : viewport.panels) {
    if (!panel.plot) put(area_of(viewport, panel));
  }
}

/// Returns the wipe's x on the screen. Its handle comes before the pane's own button, and so takes the
/// mouse.
float draw_wipe(Frame& frame, const Viewport& viewport, const PaneSource& source, const OutputInfo& right,
                const ColourScale& colours) {
  const Area span =
      viewport.is_flat() ? visible_part(viewport, viewport.projection(frame.view)) : viewport.area;
  const float x = span.low.x + static_cast<float>(frame.view.wipe) * span.width();
  if (const std::optional<Drawable> drawable = source.drawable())
    put_picture(frame, viewport, source, *drawable, colours,
                (x - viewport.area.low.x) / viewport.area.width());
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled({x - 0.75F, span.low.y}, {x + 0.75F, span.high.y}, frame.palette.accent);
  if (frame.screen.panels) draw.AddCircleFilled({x, span.centre().y}, 7, frame.palette.accent);
  if (source.info != &right && frame.view.labels) {
    const UseFont font(frame.fonts.strong, text_size::small);
    put_badge({x - 8, span.low.y + 4}, {1, 0}, span, source.info->quantity.label);
    put_badge({x + 8, span.low.y + 4}, {0, 0}, span, right.wiped_label);
  }
  invisible_button(frame, source.name + " wipe", {{x - 8, span.low.y}, {x + 8, span.high.y}});
  if (ImGui::IsItemActive())
    frame.set("view.wipe",
              round_to(std::clamp((ImGui::GetMousePos().x - span.low.x) / span.width(), 0.0F, 1.0F), 0.001));
  return x;
}

/// The first pane that shows an output made for the camera decides how many pixels it is made for.
void report_size(Frame& frame, const Viewport& viewport) {
  const bool is_small =
      frame.screen.use == Screen::Use::preview || frame.screen.use == Screen::Use::thumbnail;
  if (is_small || std::exchange(frame.has_measured_pane, true)) return;
  const glm::ivec2 pixels(viewport.projection(frame.view).viewport());
  if (Size{pixels.x, pixels.y} != frame.scene().setup.viewpoint.pixels)
    frame.send(command::ResizePane{{pixels.x, pixels.y}});
}

void show_picture(Frame& frame, const Viewport& viewport, const PaneSource& source, const Drawable& drawable,
                  const ColourScale& colours, const PaneSource* wiped) {
  if (drawable.info->is_from_viewpoint) report_size(frame, viewport);
  put_picture(frame, viewport, source, drawable, colours, 1);
  if (viewport.has_panels() && frame.view.labels) draw_panel_axes(frame, viewport);
  const bool on_wiped =
      wiped != nullptr && ImGui::GetMousePos().x < draw_wipe(frame, viewport, *wiped, *source.info, colours);
  if (drawable.field != nullptr) {
    draw_profiler_overlay(
        frame, viewport,
        viewport.is_flat() ? visible_part(viewport, viewport.projection(frame.view)) : viewport.area,
        *drawable.field, *source.snapshot);
  }
  draw_marks(frame, viewport, *source.snapshot, drawable, colours);
  ImGui::SetCursorScreenPos(viewport.area.low);
  ImGui::InvisibleButton(source.name.c_str(), viewport.area.size(), ImGuiButtonFlags_MouseButtonMask_);
  frame.mark(source.name);
  const PaneSource& pointed = on_wiped ? *wiped : source;
  const std::optional<Pick> under_cursor =
      ImGui::IsItemHovered()
          ? pointed.picture->pick(*pointed.textures, viewport.pixel_at(ImGui::GetMousePos()))
          : std::nullopt;
  handle_mouse(frame, viewport, drawable, under_cursor);
  if (const std::optional<Drawable> probed = pointed.drawable();
      under_cursor && probed && !ImGui::IsItemActive() &&
      (!probed->info->is_from_viewpoint || probed->as<Mesh>() != nullptr))
    draw_probe(frame, viewport, *probed, *under_cursor);
}

}  // namespace

Area snapped(Area area, float scale) {
  const auto snap = [scale](ImVec2 point) {
    return ImVec2(std::round(point.x * scale), std::round(point.y * scale)) / scale;
  };
  return {snap(area.low), snap(area.high)};
}

PaneSource own_source(const Frame& frame, std::size_t index) {
  return {frame.app_state.snapshot, &frame.scene().type->field(frame.scene().pane_settings(index).field),
          &frame.textures, &frame.pictures[index], formatted("pane {}", index + 1)};
}

PictureStyle style_of(const Frame& frame, const PaneSettings& pane, const Drawable& drawable,
                      const ColourScale& colours) {
  return {
      .mode = pane.mode,
      .colours = colours,
      .contours = pane.contours,
      .ripples = pane.ripples,
      .ground_range = pane.ground_range,
      .background = rgb_of(frame.palette.backdrop),
      .accent = rgb_of(palette_of(Theme::dark).accent),
      .line_scale = frame.screen.scale *
                    (drawable.corner_plot != nullptr && drawable.corner_plot->panels.size() > 3 ? 0.62F : 1),
      .volume = pane.volume_style(*drawable.info),
      .glow = pane.glow};
}

void draw_picture_pane(Frame& frame, Area area, std::size_t index) {
  const PaneSource source = own_source(frame, index);
  const std::string& name = source.info->quantity.name;
  const Snapshot& own = frame.snapshot();
  if (own.comparison && (source.drawable() || Drawable::find(own.comparison->a, *source.info)))
    return draw_compared_pane(frame, area, index);
  draw_absence(frame, area, source);
  // An output that has only just been chosen comes with the next snapshot.
  const std::optional<Drawable> drawable = source.drawable();
  if (!drawable) return;
  const ColourScale colours = frame.scene().colour_settings(name).scale_for(std::array{*drawable});
  if (source.info->wiped_with.empty()) return draw_output(frame, area, index, source, colours);
  const PaneSource left{source.snapshot, &frame.scene().type->field(source.info->wiped_with), source.textures,
                        &frame.secondary.picture(index), source.name + " left"};
  draw_output(frame, area, index, source, colours, &left);
}

void draw_output(Frame& frame, Area area, std::size_t index, const PaneSource& source,
                 const ColourScale& colours, const PaneSource* wiped) {
  const std::optional<Drawable> found = source.drawable();
  if (!found) return draw_absence(frame, area, source);
  const Drawable& drawable = *found;
  const PaneSettings pane = frame.scene().pane_settings(index).fitted_to(drawable);
  const Legend& legend = *drawable.legend;
  const bool is_volume = drawable.layers() != nullptr && !drawable.z.empty();

  if (!frame.view.labels) {
    if (area.width() < 8 || area.height() < 8) return;
    return show_picture(frame, {snapped(area, frame.screen.scale), frame.screen.scale, drawable, pane},
                        source, drawable, colours, wiped);
  }

  const float bar_width =
      drawable.has_colour_scale() ? 58 + widest_tick(frame, colours.range, colours.logarithmic) : 12;
  std::string caption = legend.caption;
  if (is_volume && pane.mode == ViewMode::flat && !legend.axes[2].empty()) {
    const Field& field = *drawable.field;
    const int middle = field.layers / 2;
    caption = formatted("The layer at {} = {}. {}", legend.axes[2],
                        number_text(field.z.at((middle + 0.5) / field.layers), 3), caption);
  }
  if (!caption.empty()) draw_caption(frame, area, caption, bar_width / 2);
  Area inside = area;
  Area bar = inside.take_right(bar_width);
  if (pane.mode == ViewMode::flat) {
    float ticks = widest_tick(frame, drawable.extent.y, false);
    for (const CornerPlot::Panel& panel : Viewport(area, 1, drawable, pane).panels)
      ticks = std::max(ticks, widest_tick(frame, panel.extent.y, false));
    inside.take_left(30 + ticks);
    inside.take_bottom(36);
    inside.take_top(6);
  }
  if (inside.width() < 8 || inside.height() < 8) return;
  const Viewport viewport(snapped(inside, frame.screen.scale), frame.screen.scale, drawable, pane);
  show_picture(frame, viewport, source, drawable, colours, wiped);

  float bar_height = std::min(0.62F * area.height(), 340.0F);
  float bar_middle = area.centre().y;
  if (viewport.is_flat()) {
    const Area visible = visible_part(viewport, viewport.projection(frame.view));
    if (!viewport.has_panels()) draw_flat_axes(frame, viewport, visible);
    bar.low.x = visible.high.x;
    bar_height = std::max(visible.height(), std::min(120.0F, bar_height));
    bar_middle = visible.centre().y;
  } else if (drawable.layers() != nullptr) {
    draw_box_axes(frame, viewport);
    if (is_volume) draw_z_axis(frame, viewport, drawable.z);
  }
  if (!drawable.has_colour_scale()) return;
  draw_colour_bar(frame,
                  {{bar.low.x + 16, bar_middle - bar_height / 2}, {bar.high.x, bar_middle + bar_height / 2}},
                  colours, meaning_of(drawable));
}

}  // namespace warpglass
