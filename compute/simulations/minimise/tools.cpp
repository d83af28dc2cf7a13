#include "compute/simulations/minimise/tools.h"

#include "compute/simulations/minimise/names.h"
#include "compute/simulations/minimise/views/corner.h"

namespace warpglass::minimise {
namespace {

/// The map that a drag began on.
struct Under {
  const Standpoint* standpoint;
  std::vector<int> axes;
  Rectangle place;  ///< Within the field.
  bool is_panel = false;

  /// The slices' point, with the mouse's place along these axes. It has no more digits than the mouse can
  /// tell.
  [[nodiscard]] Value::List coordinates_at(Point mouse) const {
    const Problem& problem = *standpoint->problem;
    Coordinates point = standpoint->point;
    const std::array shares{place.fraction_of(mouse).x, place.fraction_of(mouse).y};
    for (std::size_t i = 0; i < axes.size(); ++i)
      point[axes[i]] = standpoint->box[axes[i]].at(std::clamp(shares.at(i), 0.0, 1.0));
    Value::List coordinates;
    for (int i = 0; i < problem.dimension(); ++i) {
      const Axis& axis = problem.axes[i];
      const double coordinate = axis.coordinate_at(point[i]);
      const double pixel = axis.coordinate_at(point[i] + standpoint->box[i].width() / 1000) - coordinate;
      const double scale = std::pow(10, std::ceil(-std::log10(pixel)));
      coordinates.emplace_back(std::isfinite(scale) ? std::round(coordinate * scale) / scale + 0.0
                                                    : coordinate);
    }
    return coordinates;
  }
};

std::optional<Under> under(const Drag& drag) {
  const auto* standpoint = std::any_cast<Standpoint>(&drag.snapshot->details);
  const Field* field = drag.snapshot->field(drag.field->quantity.name);
  if (standpoint == nullptr || field == nullptr || field->is_volume() ||
      drag.field >= &info_of(SearchField::data))
    return std::nullopt;
  if (field->legend.panels.empty()) {
    const std::vector<int>& axes = standpoint->pair;
    return Under{standpoint, axes, {standpoint->box[axes.front()], standpoint->box[axes.back()]}};
  }
  for (const Panel& panel : field->legend.panels) {
    const auto [across, up] = axes_of(panel, standpoint->problem->dimension());
    if (panel.place.contains(drag.from))
      return Under{standpoint, across == up ? std::vector{across} : std::vector{across, up}, panel.place,
                   true};
  }
  return std::nullopt;
}

Values start_simplex(const Drag& drag) {
  const std::optional<Under> map = drag.is_click ? under(drag) : std::nullopt;
  return map ? Values{{"start", Value::List{Value(map->coordinates_at(drag.to))}}} : Values{};
}

/// On the corner plot it goes wherever the mouse is. Elsewhere a drag must pick it up, or it could not move
/// the view.
Values move_point(const Drag& drag) {
  const std::optional<Under> map = under(drag);
  if (!map) return {};
  const Standpoint& standpoint = *map->standpoint;
  if (!map->is_panel) {
    if (!drag.parameters.at("start").list().empty()) return start_simplex(drag);
    const Point held =
        map->place.fraction_of({standpoint.point[map->axes.front()], standpoint.point[map->axes.back()]});
    const Point mouse = map->place.fraction_of(drag.from);
    if (map->axes.size() < 2 ||
        std::hypot(held.x - mouse.x, held.y - mouse.y) > drag.reach / map->place.x.width())
      return {};
  }
  Values values{{"follow", false}};
  int axis = 0;
  for (const Value& coordinate : map->coordinates_at(drag.to)) values[slice_key(axis++)] = coordinate;
  if (map->is_panel && map->axes.size() > 1)
    values["pair"] = Value::pair(std::ranges::min(map->axes) + 1, std::ranges::max(map->axes) + 1);
  return values;
}

}  // namespace

std::vector<Tool> landscape_tools() {
  return {{"move", "Move", "Drag the point that slices pass through, or the view", Tool::Gesture::drag,
           move_point},
          {"simplex", "Simplex", "Click to start one simplex there, and step through its moves",
           Tool::Gesture::drag, start_simplex}};
}

}  // namespace warpglass::minimise
