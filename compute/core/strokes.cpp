// Turns a drag into rows, and rows into strokes.
#include "compute/core/strokes.h"

#include <algorithm>
#include <cmath>

#include "compute/base/format.h"
#include "compute/io/table/table.h"

namespace warpglass {

Parameter strokes_parameter(std::string name, std::string label, const std::string& help) {
  return {.name = std::move(name),
          .label = std::move(label),
          .help = help + " Each row is a line with round ends. A negative radius erases.",
          .effect = Effect::live,
          .columns = {"x1", "y1", "x2", "y2", "radius"}};
}

std::vector<BrushStroke> strokes_of(const std::string& key, const Rows& rows, const Definitions& definitions,
                                    double limit) {
  if (rows.source.list().size() > max_strokes)
    throw InputError(key, formatted("there may be at most {} strokes", max_strokes));
  std::vector<BrushStroke> strokes;
  for (const std::vector<double>& row :
       with_error_key(key, [&] { return evaluate_rows(rows, definitions); })) {
    if (!std::ranges::all_of(row, [limit](double each) { return std::abs(each) <= limit; }))
      throw InputError(key, formatted("the numbers of stroke {} must be finite, and at most {:g}",
                                      strokes.size() + 1, limit));
    strokes.push_back({{row[0], row[1]}, {row[2], row[3]}, row[4]});
  }
  return strokes;
}

Values with_stroke(const std::string& key, const Drag& drag, double radius) {
  // Three digits of the radius are enough, and keep the scene's file short.
  const double scale = std::pow(10, 2 - std::floor(std::log10(std::abs(radius))));
  const auto rounded = [scale](double value) { return std::round(scale * value) / scale; };
  Value::List strokes = drag.parameters.at(key).list();
  Point from = drag.from;
  for (const Point& to : drag.path) {
    // Points that lie well within the brush add nothing to its outline.
    if (&to != &drag.path.back() && std::hypot(to.x - from.x, to.y - from.y) < std::abs(radius) / 2) continue;
    strokes.emplace_back(
        Value::List{rounded(from.x), rounded(from.y), rounded(to.x), rounded(to.y), rounded(radius)});
    from = to;
  }
  return {{key, strokes}};
}

}  // namespace warpglass
