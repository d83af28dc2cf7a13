// The mouse tools, which move and add stars, put the source somewhere, and draw the light curves' track.
#include "compute/simulations/astronomy/microlensing/microlensing.h"
#include "compute/simulations/astronomy/microlensing/outputs/outputs.h"

namespace warpglass::microlensing {
namespace {

bool is_on_map(const Drag& drag) { return drag.field != &info_of(LensField::image_plane); }
bool shows_stars(const Drag& drag) {
  return !is_on_map(drag) || details_of(*drag.snapshot).has_stars_on_map();
}
double distance_to(const Drag& drag, Point point) {
  return std::hypot(drag.from.x - point.x, drag.from.y - point.y);
}

/// Rounds to no more digits than the mouse can resolve.
Point rounded(const Drag& drag, Point point) {
  const double scale = std::pow(10, std::ceil(std::log10(24 / drag.reach)));
  return {std::round(point.x * scale) / scale + 0.0, std::round(point.y * scale) / scale + 0.0};
}

Point dragged(const Drag& drag, Point point) {
  return rounded(drag, {point.x + drag.to.x - drag.from.x, point.y + drag.to.y - drag.from.y});
}

Value pair_of(Point point) { return Value::pair(point.x, point.y); }

Values move_star(const Drag& drag, std::size_t number) {
  const MapDetails& details = details_of(*drag.snapshot);
  if (number >= details.field_star_count) {
    Value::List rows = drag.parameters.at("added_stars").list();
    if (number - details.field_star_count >= rows.size()) return {};
    Value& row = rows[number - details.field_star_count];
    const PointMass& star = details.stars->at(number);
    const Point position = dragged(drag, {star.x, star.y});
    if (drag.to != drag.from) row = Value::List{position.x, position.y, row.list().back()};
    return {{"added_stars", rows}};
  }
  // The scene stores a shift and not a position, so that the star still moves and still follows its formula.
  Value::List rows = drag.parameters.at("moved_stars").list();
  const Value star_number = static_cast<double>(number + 1);
  Point shift;
  const auto existing = std::ranges::find_if(rows, [&](const Value& row) {
    return row.list()[0] == star_number && std::ranges::all_of(row.list(), &Value::is_number);
  });
  if (drag.to == drag.from) return {{"moved_stars", rows}};
  if (existing != rows.end()) {
    shift = {existing->list()[1].number(), existing->list()[2].number()};
    rows.erase(existing);
  }
  shift = dragged(drag, shift);
  rows.emplace_back(Value::List{star_number, shift.x, shift.y});
  return {{"moved_stars", rows}};
}

Values move_nearest(const Drag& drag) {
  const MapDetails& details = details_of(*drag.snapshot);
  const bool shows_source = is_on_map(drag) && drag.snapshot->field("image_plane") != nullptr;
  if (shows_source && distance_to(drag, details.settings.source) <
                          std::max(drag.reach, details.settings.source_size) + drag.reach / 2)
    return {{"source", pair_of(drag.to == drag.from ? details.settings.source
                                                    : dragged(drag, details.settings.source))}};
  for (std::size_t end = 0; end < details.track.size() && is_on_map(drag); ++end) {
    if (distance_to(drag, details.track[end]) > drag.reach) continue;
    Value::List ends{pair_of(details.track.front()), pair_of(details.track.back())};
    ends[end] = pair_of(dragged(drag, details.track[end]));
    return {{"track", ends}};
  }
  if (!shows_stars(drag) || details.stars->empty()) return {};
  const auto distance = [&](const PointMass& star) { return distance_to(drag, {star.x, star.y}); };
  const auto nearest = std::ranges::min_element(*details.stars, {}, distance);
  return distance(*nearest) < drag.reach ? move_star(drag, nearest - details.stars->begin()) : Values{};
}

Values draw_track(const Drag& drag) {
  if (!is_on_map(drag)) return {};
  if (distance_to(drag, drag.to) < drag.reach / 4) return {{"track", Value::List{}}};
  return {{"track", Value::List{pair_of(rounded(drag, drag.from)), pair_of(rounded(drag, drag.to))}}};
}

Values put_source(const Drag& drag) {
  return is_on_map(drag) ? Values{{"source", pair_of(rounded(drag, drag.to))}} : Values{};
}

Values add_star(const Drag& drag) {
  if (!shows_stars(drag)) return {};
  Value::List rows = drag.parameters.at("added_stars").list();
  const Point position = rounded(drag, drag.to);
  rows.emplace_back(Value::List{position.x, position.y, drag.parameters.at("mass")});
  return {{"added_stars", rows}};
}

}  // namespace

std::vector<Tool> lens_tools() {
  constexpr Tool::Gesture drag = Tool::Gesture::drag;
  return {{"move", "Move", "Drag a star, the source, an end of the track, or the view", drag, move_nearest},
          {"track", "Track", "Drag the path of the light curves on the map; click to remove it", drag,
           draw_track},
          {"source", "Source", "Click the map to put the source there; the image plane shows its images",
           drag, put_source},
          {"star", "Add star", "Click the image plane to add a star", drag, add_star}};
}

}  // namespace warpglass::microlensing
