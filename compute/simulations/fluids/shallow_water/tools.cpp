// The mouse tools of shallow water, and the edits that the source and section tools make to the scene.
#include "compute/simulations/fluids/shallow_water/shallow_water.h"

#include <cmath>

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/simulations/fluids/shallow_water/inputs.h"

namespace warpglass::shallow_water {
namespace {

/// Rounds a length to as many digits as the mouse can resolve.
double rounded(const Drag& drag, double length) {
  const double exponent = std::ceil(std::log10(24 / drag.reach));
  const double scale = std::pow(10, std::abs(exponent));
  return (exponent > 0 ? std::round(length * scale) / scale : std::round(length / scale) * scale) + 0.0;
}

double length_of(const Drag& drag) { return std::hypot(drag.to.x - drag.from.x, drag.to.y - drag.from.y); }

/// The point in columns `first` and `first` + 1 of a row. It is empty if a formula gives either.
std::optional<Point> point_in(const Drag& drag, const Value& row, std::size_t first) {
  const Value& x = row.list()[first];
  const Value& y = row.list()[first + 1];
  if (!x.is_number() || !y.is_number()) return std::nullopt;
  return to_simulation_position({x.number(), y.number()},
                                drag.snapshot ? drag.snapshot->fields.front().georeference.get() : nullptr);
}

Values place_source(const Drag& drag) {
  Value::List rows = drag.parameters.at("sources").list();
  const auto is_hit = [&](const Value& row) {
    const std::optional<Point> centre = point_in(drag, row, 0);
    return centre && std::hypot(centre->x - drag.from.x, centre->y - drag.from.y) < drag.reach;
  };
  if (const auto hit = std::ranges::find_if(rows, is_hit); hit != rows.end()) {
    rows.erase(hit);
    return {{"sources", rows}};
  }
  // The discharge makes water about a twentieth of the radius deep at the rim, so that it shows at any scale.
  const double radius = rounded(drag, std::max(length_of(drag), drag.reach));
  const double discharge =
      0.05 * radius * radius * std::sqrt(drag.parameters.at("gravity").number() * radius);
  rows.emplace_back(Value::List{rounded(drag, drag.from.x), rounded(drag, drag.from.y), radius,
                                parse_number(formatted("{:.2g}", discharge)).value_or(0)});
  return {{"sources", rows}};
}

Values draw_section(const Drag& drag) {
  Value::List rows = drag.parameters.at("sections").list();
  if (length_of(drag) > drag.reach) {
    rows.emplace_back(Value::List{rounded(drag, drag.from.x), rounded(drag, drag.from.y),
                                  rounded(drag, drag.to.x), rounded(drag, drag.to.y)});
    return {{"sections", rows}};
  }
  const auto is_hit = [&](const Value& row) {
    const std::optional<Point> from = point_in(drag, row, 0);
    const std::optional<Point> to = point_in(drag, row, 2);
    if (!from || !to) return false;
    const Rectangle line{{from->x, to->x}, {from->y, to->y}};
    const double along =
        ((drag.from.x - from->x) * line.x.width() + (drag.from.y - from->y) * line.y.width()) /
        (std::pow(line.x.width(), 2) + std::pow(line.y.width(), 2));
    const Point nearest = line.at({std::clamp(along, 0.0, 1.0), std::clamp(along, 0.0, 1.0)});
    return std::hypot(nearest.x - drag.from.x, nearest.y - drag.from.y) < drag.reach / 2;
  };
  if (const auto hit = std::ranges::find_if(rows, is_hit); hit != rows.end()) rows.erase(hit);
  return {{"sections", rows}};
}

}  // namespace

std::vector<Tool> water_tools() {
  using enum Tool::Gesture;
  return {{"drop", "Drop water", "Click to drop water", click},
          {"pour", "Pour water", "Hold the button to pour water", brush},
          {"drain", "Drain water", "Hold the button to take water away", brush},
          {"raise", "Raise land", "Hold the button to raise the ground", brush},
          {"dig", "Dig", "Hold the button to lower the ground, or to take a wall away", brush},
          {"wall", "Draw a wall", "Drag to draw a wall", pen},
          {"source", "Add a source",
           "Click to add a source of water, or drag for a larger one. Click its centre to remove it", drag,
           place_source},
          {"section", "Section", "Drag a line to plot the discharge across it. Click a line to remove it",
           drag, draw_section}};
}

}  // namespace warpglass::shallow_water
