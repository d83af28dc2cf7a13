#include "compute/io/table/angles.h"

#include <cmath>

#include "compute/base/text.h"
#include "compute/io/table/cells.h"

namespace warpglass {

std::optional<Sexagesimal> sexagesimal_in(std::string_view cell) {
  if (cell.empty() || cell.size() > 60) return std::nullopt;
  // A small s marks seconds, and a capital the south.
  const bool has_compass = std::string_view("NSEW").find(cell.back()) != std::string_view::npos &&
                           cell.find('H') == std::string_view::npos;
  // The sign is the whole angle's. "-00" would lose it as a number.
  const bool is_negative = cell.starts_with('-') || cell.starts_with("−") ||
                           (has_compass && (cell.ends_with('S') || cell.ends_with('W')));
  if (has_compass) cell.remove_suffix(1);
  for (const std::string_view sign : {"-", "+", "−"}) {
    if (cell.starts_with(sign)) cell.remove_prefix(sign.size());
  }
  std::string text = lower_case(cell);
  const auto has = [&text](std::string_view mark) { return text.find(mark) != std::string::npos; };
  Sexagesimal angle{.degrees_in_unit = has("h") ? 15.0 : (has("d") || has("°") || has_compass ? 1.0 : 0.0)};
  for (const std::string_view mark : {":", "h", "d", "m", "s", "°", "′", "″", "'", "\""}) {
    for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos;)
      text.replace(at, mark.size(), " ");
  }
  const Cells parts = split_cells(text, ' ');
  if (parts.size() < (angle.degrees_in_unit > 0 ? 1 : 2) || parts.size() > 3) return std::nullopt;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::string_view allowed = i + 1 < parts.size() ? "0123456789" : "0123456789.,";
    const std::optional<double> part =
        number_in(parts[i], parts[i].find(',') != std::string::npos ? ',' : '.');
    if (!part || parts[i].find_first_not_of(allowed) != std::string::npos || (i > 0 && *part > 60))
      return std::nullopt;
    angle.value += (is_negative ? -*part : *part) / std::pow(60, i);
  }
  return angle;
}

}  // namespace warpglass
