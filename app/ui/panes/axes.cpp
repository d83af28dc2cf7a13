// Ticks, axis titles and colour bars: round a flat map, along a 3D box's edges, and round a corner plot's
// panels.
#include <algorithm>
#include <cmath>

#include "app/ui/panels.h"
#include "app/ui/panes/viewport.h"
#include "app/ui/widgets/numbers.h"
#include "app/ui/widgets/text_fitting.h"
#include "app/ui/widgets/widgets.h"

namespace warpglass {
namespace {

constexpr float tick_length = 4;

float length_of(ImVec2 vector) { return std::hypot(vector.x, vector.y); }

/// A tick that points along `outward`, a unit vector, with its text beyond it. Returns the text's area.
Area put_tick(const Frame& frame, ImVec2 at, ImVec2 outward, const std::string& text) {
  ImGui::GetWindowDrawList()->AddLine(at, at + outward * tick_length, faded(frame.palette.muted_text, 0.7F));
  const float reach = std::max(std::abs(outward.x), std::abs(outward.y));
  return put_text(at + outward * (tick_length + 3), ImVec2(0.5F, 0.5F) - outward * (0.5F / reach),
                  frame.palette.muted_text, text);
}

std::string title_of(const Frame& frame, const Viewport& viewport, std::size_t axis) {
  const std::string& own = viewport.legend->axes.at(axis);
  const std::string usual(1, "xyz"[axis]);
  return own.empty() ? axis_title({usual, usual, frame.scene().type->length_unit}) : own;
}

/// Room for the widest label, at ten characters' worth of a typical one.
float spacing_for(Interval range) {
  return 44 +
         ImGui::CalcTextSize(number_text_to(std::max(-range.low, range.high), range.width() / 10).c_str()).x;
}

/// As many round values as fit along a panel's side, with no label reaching past it into a neighbour's.
std::vector<Tick> inner_ticks(Interval range, float length, bool across) {
  std::vector<Tick> best;
  for (const double max_ticks : {2, 3, 5, 8, 12}) {
    std::vector<Tick> ticks = ticks_for(range, max_ticks);
    float room = ImGui::GetFontSize();
    for (const Tick& tick : ticks)
      room = across ? std::max(room, ImGui::CalcTextSize(tick.text.c_str()).x) : room;
    if (ticks.size() < 2) continue;
    const double step = ticks[1].value - ticks[0].value;
    const double margin = 0.5 * room / length;
    const auto stride = std::lround(std::ceil((room + 5) / length * range.width() / step));
    std::erase_if(ticks, [&](const Tick& tick) {
      return std::llround(tick.value / step) % stride != 0 ||
             !Interval{margin, 1 - margin}.contains(range.fraction_of(tick.value));
    });
    if (ticks.size() > best.size() && best.size() < 3) best = ticks;
  }
  return best;
}

void draw_bands(Area bar, const ColourScale& scale) {
  const auto height_of = [&](double value) {
    return bar.high.y - bar.height() * static_cast<float>(std::clamp(scale.fraction_of(value), 0.0, 1.0));
  };
  for (int band = 0; band <= scale.range.width() + 1; ++band) {
    const double value = std::round(scale.range.low) + band;
    ImGui::GetWindowDrawList()->AddRectFilled({bar.low.x, height_of(value + 0.5)},
                                              {bar.high.x, height_of(value - 0.5)},
                                              colour_of(scale.map->at(scale.fraction_of(value))));
  }
}

/// A patch of sky may run through 0°, so the labels wrap round.
std::vector<Tick> right_ascension_ticks(Interval degrees, double max_ticks) {
  std::vector<Tick> ticks = ticks_for(degrees, max_ticks);
  // Long steps must divide the circle, as those of 50° and 100° do not.
  if (ticks.size() > 1 && ticks[1].value - ticks[0].value > 20) {
    const double step = ticks[1].value - ticks[0].value > 60 ? 120 : 60;
    ticks.clear();
    for (auto count = static_cast<int>(std::ceil(degrees.low / step)); count * step <= degrees.high; ++count)
      ticks.push_back({count * step, number_text(count * step, 10)});
  }
  for (Tick& tick : ticks) {
    if (tick.value < 0 || tick.value >= 360) tick.text = number_text(std::fmod(tick.value + 720, 360), 10);
  }
  return ticks;
}

}  // namespace

void draw_flat_axes(const Frame& frame, const Viewport& viewport, Area visible) {
  const UseFont font(frame.fonts.text, text_size::small);
  const Projection seen = viewport.projection(frame.view);
  const auto world_at = [&](ImVec2 point) {
    const glm::dvec3 position = seen.unproject(viewport.pixel_at(point), 0.5);
    return viewport.extent.at({position.x, position.y});
  };
  const Interval across{world_at(visible.low).x, world_at(visible.high).x};
  const Interval xs = seen.is_x_left() ? Interval{across.high, across.low} : across;
  const Interval upwards{world_at(visible.high).y, world_at(visible.low).y};
  const Interval ys = seen.is_y_down() ? Interval{upwards.high, upwards.low} : upwards;
  const auto padded = [](Interval range) { return Interval{range.at(-1e-3), range.at(1 + 1e-3)}; };
  ImGui::GetWindowDrawList()->AddRect(visible.low - ImVec2(1, 1), visible.high + ImVec2(1, 1),
                                      frame.palette.line);

  const double max_ticks = visible.width() / spacing_for(xs);
  for (const Tick& tick : viewport.legend->is_sky ? right_ascension_ticks(padded(xs), max_ticks)
                                                  : ticks_for(padded(xs), max_ticks)) {
    put_tick(frame,
             {visible.low.x + visible.width() * static_cast<float>(across.fraction_of(tick.value)),
              visible.high.y},
             {0, 1}, tick.text);
  }
  float leftmost = visible.low.x - 10;
  for (const Tick& tick : ticks_for(padded(ys), visible.height() / 50)) {
    const float y = visible.high.y - visible.height() * static_cast<float>(upwards.fraction_of(tick.value));
    leftmost = std::min(leftmost, put_tick(frame, {visible.low.x, y}, {-1, 0}, tick.text).low.x);
  }
  put_text({visible.centre().x, visible.high.y + 21}, {0.5F, 0}, frame.palette.muted_text,
           title_of(frame, viewport, 0));
  put_vertical_text({leftmost - 10, visible.centre().y}, frame.palette.muted_text,
                    title_of(frame, viewport, 1));
}

Area area_of(const Viewport& viewport, const CornerPlot::Panel& panel) {
  const Projection seen = viewport.projection({});
  const auto point_of = [&](double x, double y) {
    const Point fraction = viewport.extent.fraction_of({x, y});
    return viewport.point_of(seen, {fraction.x, fraction.y, 0.5});
  };
  return snapped(
      {point_of(panel.cell.x.low, panel.cell.y.high), point_of(panel.cell.x.high, panel.cell.y.low)},
      viewport.scale);
}

void draw_panel_axes(const Frame& frame, const Viewport& viewport) {
  const UseFont font(frame.fonts.text, text_size::small);
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const std::span panels = viewport.panels;
  const Point corner{
      std::ranges::min(panels, {}, [](const CornerPlot::Panel& each) { return each.cell.x.low; }).cell.x.low,
      std::ranges::min(panels, {}, [](const CornerPlot::Panel& each) { return each.cell.y.low; }).cell.y.low};
  std::vector<std::pair<float, std::string>> row_titles;
  float leftmost = FLT_MAX;
  for (const CornerPlot::Panel& panel : panels) {
    const Area area = area_of(viewport, panel);
    const auto point_of = [&](Point position) {
      const Point fraction = panel.extent.fraction_of(position);
      return ImVec2(area.low.x, area.high.y) +
             area.size() * ImVec2(static_cast<float>(fraction.x), -static_cast<float>(fraction.y));
    };
    if (panel.plot) {
      draw.AddRectFilled(area.low, area.high, frame.palette.panel);
      draw.PushClipRect(area.low, area.high, true);
      draw_strokes(frame, *panel.plot, point_of);
      draw.PopClipRect();
    }
    draw.AddRect(area.low - ImVec2(1, 1), area.high + ImVec2(1, 1), frame.palette.line);
    if (panel.cell.y.low == corner.y) {
      for (const Tick& tick : inner_ticks(panel.extent.x, area.width(), true))
        put_tick(frame, point_of({tick.value, panel.extent.y.low}), {0, 1}, tick.text);
      put_text({area.centre().x, area.high.y + 21}, {0.5F, 0}, frame.palette.text, panel.axes[0]);
    }
    if (panel.cell.x.low != corner.x) continue;
    leftmost = std::min(leftmost, area.low.x - 10);
    for (const Tick& tick : inner_ticks(panel.extent.y, area.height(), false))
      leftmost = std::min(
          leftmost, put_tick(frame, point_of({panel.extent.x.low, tick.value}), {-1, 0}, tick.text).low.x);
    row_titles.emplace_back(area.centre().y, panel.axes[1]);
  }
  for (const auto& [y, title] : row_titles) put_vertical_text({leftmost - 10, y}, frame.palette.text, title);
}

void draw_box_axes(const Frame& frame, const Viewport& viewport) {
  const UseFont font(frame.fonts.text, text_size::small);
  const Projection seen = viewport.projection(frame.view);
  for (const int axis : {0, 1}) {
    const int other = 1 - axis;
    const double near_side = seen.eye()[other] < seen.box_size()[other] / 2 ? 0 : 1;
    const auto on_edge = [&](double fraction, double beyond = 0) {
      glm::dvec3 position(0, 0, seen.base());
      position[axis] = fraction;
      position[other] = near_side + beyond * (2 * near_side - 1);
      return viewport.point_of(seen, position);
    };
    // An edge that the box itself hides, or that is seen end on, has no room for labels.
    const ImVec2 along = on_edge(1) - on_edge(0);
    const bool hidden = seen.eye()[other] > 0 && seen.eye()[other] < seen.box_size()[other] &&
                        frame.view.elevation_degrees < 70;
    if (hidden || length_of(along) < 90) continue;
    ImVec2 outward = ImVec2(-along.y, along.x) / length_of(along);
    const ImVec2 away = on_edge(0.5, 0.1) - on_edge(0.5);
    if (outward.x * away.x + outward.y * away.y < 0) outward *= -1;

    const Interval range = axis == 0 ? viewport.extent.x : viewport.extent.y;
    const auto shown = [&](ImVec2 point) {
      return viewport.area.inset(14, 8).contains(point + outward * 16);
    };
    float widest = 0;
    for (const Tick& tick : ticks_for(range, length_of(along) / (spacing_for(range) + 10))) {
      const double fraction = range.fraction_of(tick.value);
      const bool at_shared_corner =
          std::abs(fraction - (seen.eye()[axis] < seen.box_size()[axis] / 2 ? 0 : 1)) < 0.04;
      if (shown(on_edge(fraction)) && (axis == 0 || !at_shared_corner)) {
        widest = std::max(widest, put_tick(frame, on_edge(fraction), outward, tick.text).width());
      }
    }
    const ImVec2 title_at = on_edge(0.5) + outward * (34 + (widest + 4) * std::abs(outward.x));
    if (viewport.area.inset(16, 7).contains(title_at))
      put_text(title_at, {0.5F, 0.5F}, frame.palette.muted_text, title_of(frame, viewport, axis));
  }
}

void draw_z_axis(const Frame& frame, const Viewport& viewport, Interval range) {
  const UseFont font(frame.fonts.text, text_size::small);
  const Projection seen = viewport.projection(frame.view);
  const glm::dvec2 corner =
      std::ranges::min({glm::dvec2(0, 0), glm::dvec2(1, 0), glm::dvec2(0, 1), glm::dvec2(1, 1)}, {},
                       [&](glm::dvec2 position) { return seen.pixel_of({position, 0.5}).x; });
  const auto on_edge = [&](double fraction) { return viewport.point_of(seen, {corner, fraction}); };
  const float length = length_of(on_edge(1) - on_edge(0));
  if (length < 90 || frame.view.elevation_degrees > 65) return;
  float leftmost = on_edge(0.5).x - 10;
  for (const Tick& tick : ticks_for(range, length / 60)) {
    const double fraction = range.fraction_of(tick.value);
    if (fraction > 0.04 && viewport.area.inset(40, 8).contains(on_edge(fraction)))
      leftmost = std::min(leftmost, put_tick(frame, on_edge(fraction), {-1, 0}, tick.text).low.x);
  }
  if (const ImVec2 title_at(leftmost - 14, on_edge(0.5).y); viewport.area.inset(8, 8).contains(title_at))
    put_text(title_at, {0.5F, 0.5F}, frame.palette.muted_text, title_of(frame, viewport, 2));
}

void draw_colour_bar(const Frame& frame, Area area, const ColourScale& scale, const Quantity& quantity) {
  const Area bar = area.take_left(12);
  const bool has_bands = scale.is_banded && scale.range.width() < bar.height();
  has_bands ? draw_bands(bar, scale) : draw_gradient(bar, *scale.map, true);
  ImGui::GetWindowDrawList()->AddRect(bar.low - ImVec2(1, 1), bar.high + ImVec2(1, 1), frame.palette.line);
  float rightmost = bar.high.x + 16;
  {
    const UseFont font(frame.fonts.text, text_size::small);
    const double max_ticks = bar.height() / 34;
    for (const Tick& tick : scale.is_banded ? whole_ticks_for(scale.range, max_ticks)
                                            : ticks_for(scale.range, max_ticks, scale.logarithmic)) {
      const float y = bar.high.y - bar.height() * static_cast<float>(scale.fraction_of(tick.value));
      rightmost = std::max(rightmost, put_tick(frame, {bar.high.x, y}, {1, 0}, tick.text).high.x);
    }
  }
  // Beside a short bar, a long title would run into the panes above and below.
  const std::string title = axis_title(quantity);
  const float room = bar.height() + 48;
  const bool is_long = ImGui::CalcTextSize(title.c_str()).x > room;
  const UseFont font(frame.fonts.text, is_long ? text_size::small : text_size::normal);
  const bool is_cut = ImGui::CalcTextSize(title.c_str()).x > room;
  if (is_cut) note_cut_text(frame, title, bar);
  put_vertical_text({rightmost + 12, bar.centre().y}, frame.palette.text,
                    is_cut ? with_ellipsis(title, room) : title);
}

}  // namespace warpglass
