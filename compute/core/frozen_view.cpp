// Writes a Viewpoint as one row of numbers, and reads it back within the limits of a pane's camera.
#include "compute/core/frozen_view.h"

#include <array>

#include "compute/base/error.h"
#include "compute/base/format.h"

namespace warpglass {

Parameter frozen_view_parameter() {
  return {.name = frozen_view_key,
          .label = "Frozen camera",
          .help = "The camera that Freeze keeps, and the size of its picture. Turning Freeze on sets it.",
          .effect = Effect::live,
          .columns = {"azimuth", "elevation", "zoom", "x", "y", "z", "width", "height"},
          .is_in_editor = true};
}

Value frozen_view_rows(const Viewpoint& viewpoint) {
  const auto& [target, zoom, azimuth, elevation, pixels, up] = viewpoint;
  return Value::List(1,
                     Value::List{azimuth, elevation, zoom, target.x, target.y, target.z, pixels.x, pixels.y});
}

Viewpoint frozen_view_in(const Rows& rows) {
  const Value::List& list = rows.source.list();
  if (list.empty()) return {};
  if (list.size() > 1) throw InputError(frozen_view_key, "there can be only one frozen camera");
  constexpr std::array<Interval, 8> limits{
      {{-1e6, 1e6}, {-90, 90}, {0.25, 1000}, {0, 1}, {0, 1}, {0, 1}, {1, 65536}, {1, 65536}}};
  std::array<double, limits.size()> row{};
  for (std::size_t i = 0; i < row.size(); ++i) {
    const Value& cell = list.front().list().at(i);
    if (!cell.is_number() || !limits[i].contains(cell.number()))
      throw InputError(frozen_view_key,
                       formatted("its {} must be a number from {} to {}", frozen_view_parameter().columns[i],
                                 limits[i].low, limits[i].high));
    row[i] = cell.number();
  }
  return {
      {row[3], row[4], row[5]}, row[2], row[0], row[1], {static_cast<int>(row[6]), static_cast<int>(row[7])}};
}

}  // namespace warpglass
