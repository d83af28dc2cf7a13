// The mouse tools. Move drags the point that slices pass through, and Simplex starts one simplex.
#include "compute/simulations/minimise/minimise.h"

#include "compute/simulations/minimise/outputs.h"
#include "compute/simulations/minimise/views/views.h"

namespace warpglass::minimise {
namespace {

/// The map, or the panel of the corner plot, on which a drag began.
struct DraggedMap {
  const ViewState* view;
  std::vector<int> axes;
  Rectangle area;  ///< Where it lies within the field.
  bool is_panel = false;

  /// Returns the slices' point, moved to the mouse along this map's axes. It is rounded to about a pixel.
  [[nodiscard]] Value::List coordinates_at(Point mouse) const {
    const Problem& problem = *view->problem;
    Coordinates point = view->point;
    const std::array fractions{area.fraction_of(mouse).x, area.fraction_of(mouse).y};
    for (std::size_t i = 0; i < axes.size(); ++i)
      point[axes[i]] = view->box[axes[i]].at(std::clamp(fractions.at(i), 0.0, 1.0));
    Value::List coordinates;
    for (int i = 0; i < problem.dimension(); ++i) {
      const Axis& axis = problem.axes[i];
      const double coordinate = axis.coordinate_at(point[i]);
      const double pixel = axis.coordinate_at(point[i] + view->box[i].width() / 1000) - coordinate;
      const double scale = std::pow(10, std::ceil(-std::log10(pixel)));
      coordinates.emplace_back(std::isfinite(scale) ? std::round(coordinate * scale) / scale + 0.0
                                                    : coordinate);
    }
    return coordinates;
  }
};

std::optional<DraggedMap> dragged_map(const Drag& drag) {
  const auto* view = std::any_cast<ViewState>(&drag.snapshot->details);
  const Field* field = drag.snapshot->field(drag.field->quantity.name);
  if (view == nullptr || field == nullptr || field->is_volume() || drag.field >= &info_of(SearchField::data))
    return std::nullopt;
  const CornerPlot* corner = drag.snapshot->corner_plot(drag.field->quantity.name);
  if (corner == nullptr) {
    const std::vector<int>& axes = view->pair;
    return DraggedMap{view, axes, {view->box[axes.front()], view->box[axes.back()]}};
  }
  for (const CornerPlot::Panel& panel : corner->panels) {
    const auto [across, up] = axes_of(panel, view->problem->dimension());
    if (panel.cell.contains(drag.from))
      return DraggedMap{view, across == up ? std::vector{across} : std::vector{across, up}, panel.cell, true};
  }
  return std::nullopt;
}

Values start_simplex(const Drag& drag) {
  const std::optional<DraggedMap> map = drag.is_click ? dragged_map(drag) : std::nullopt;
  return map ? Values{{"start", Value::List{Value(map->coordinates_at(drag.to))}}} : Values{};
}

/// On the corner plot, the point jumps to the mouse. Elsewhere the drag must begin on the point, so that
/// other drags can still move the view.
Values move_point(const Drag& drag) {
  const std::optional<DraggedMap> map = dragged_map(drag);
  if (!map) return {};
  const ViewState& view = *map->view;
  if (!map->is_panel) {
    if (!drag.parameters.at("start").list().empty()) return start_simplex(drag);
    const Point current =
        map->area.fraction_of({view.point[map->axes.front()], view.point[map->axes.back()]});
    const Point mouse = map->area.fraction_of(drag.from);
    if (map->axes.size() < 2 ||
        std::hypot(current.x - mouse.x, current.y - mouse.y) > drag.reach / map->area.x.width())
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
