// Writes the scene that opens a terrain file: it picks a water level, a run time and a view to suit the
// heights.
#include "compute/simulations/fluids/shallow_water/shallow_water.h"

#include <algorithm>
#include <cmath>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/base/value.h"
#include "compute/simulations/fluids/shallow_water/settings.h"

namespace warpglass::shallow_water {

std::string scene_for_terrain(const std::string& path, const Values& given) {
  const Terrain terrain = read_terrain(path, water_parameters().read(given).terrain_options(1e6));
  std::vector<double> heights = terrain.heights;
  std::erase_if(heights, [](double height) { return std::isnan(height); });
  if (heights.empty()) throw InputError(path + " has no data in any cell");
  std::ranges::sort(heights);
  const double side = std::max(terrain.extent.x.width(), terrain.extent.y.width());
  const Interval range{heights.front(), std::max(heights.back(), heights.front() + 1e-3 * side)};
  const double level =
      range.low < 0 && range.high > 0 ? 0 : std::max(heights[heights.size() / 6], range.at(0.1));
  const double crossing_seconds = side / std::sqrt(9.81 * (level - range.low));
  const double refine = std::max(std::floor(256.0 / std::max(terrain.cells.x, terrain.cells.y)), 1.0);
  const bool is_png = lower_case(std::filesystem::path(path).extension().string()) == ".png";
  const char* hint = is_png ? " If this is a photograph, open an inpainting scene and drop it there." : "";
  return formatted(R"(format = 1
simulation = "shallow-water"
title = {}
description = "Your terrain, flooded to a level. Click to drop water, make it rain, or dig with the brushes.{}"

[constants]
sea = {{ value = {:.6g}, min = {:.6g}, max = {:.6g}, label = "Water level", unit = "m", help = "All ground below it starts under water." }}

[parameters]
terrain = {}
surface = "sea"
manning = 0.03
end_time = {:.2g}

[window.cpu]
terrain_cells = 100000
refine = {}

[window.gpu]
terrain_cells = 4000000
refine = {}

[view]
mode = "surface"
relief = {:.2g}
contours = 24
speed = {:.2g}
at_end = "continue"
)",
                   Value(std::filesystem::path(path).filename().string()).literal(), hint, level, range.low,
                   range.high, Value(path).literal(), 2 * crossing_seconds, refine, refine,
                   std::clamp(2 * range.width() / side, 0.05, 0.25), crossing_seconds / 8);
}

}  // namespace warpglass::shallow_water
