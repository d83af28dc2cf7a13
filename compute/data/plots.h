// The outputs that live on the host and are drawn with lines and text: Table, Diagram and CornerPlot.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compute/data/output_info.h"
#include "compute/data/shapes.h"

namespace warpglass {

struct Column {
  Quantity quantity;
  std::vector<double> values;
  bool reference = false;  ///< An exact or measured answer, drawn behind the computed one.
  bool is_error = false;   ///< It holds the error bars of the column before it.
  double resolution = 0;   ///< When shown as text, values are rounded to this; at 0, to six digits.
};

/// Columns of equal length.
struct Table {
  enum class Plot : std::uint8_t { none, lines, logarithmic_lines, bars, points, text, spans };

  Quantity quantity;
  std::vector<Column> columns;
  Plot plot = Plot::none;  ///< Plots draw the other columns against the first.
  bool logarithmic_x = false;
  bool dots = false;
  std::vector<std::pair<std::string, double>> marks;  ///< Values of the first column that a plot points out.
  Shapes shapes;                                      ///< Drawn in its plot.
  std::vector<std::string> row_names;                 ///< None, or one for each row.
  std::size_t row_in_view = 0;  ///< When shown as text, the table scrolls to this row whenever it changes.
  /// Optional: a second name for a pane to use, where the table's own name depends on the set-up.
  std::string alias;

  [[nodiscard]] bool is_called(std::string_view name) const {
    return name == quantity.name || (!alias.empty() && name == alias);
  }
  [[nodiscard]] std::size_t rows() const { return columns.empty() ? 0 : columns.front().values.size(); }
  [[nodiscard]] const std::vector<double>& column(std::string_view name) const;
};

class Sketch;

/// A drawing that lays itself out in whatever room it is given. A pane shows it as it does a plot.
struct Diagram {
  Quantity quantity;
  std::function<void(Sketch&)> draw;  ///< Any thread may call it, so it holds its own copy of what it shows.
};

/// A grid of small maps and line plots, each with axes of its own. The maps' values are in the Field of the
/// same name, side by side, so that they share one texture and one colour bar.
struct CornerPlot {
  struct Panel {
    Rectangle cell;    ///< Where it lies within the Field's extent.
    Rectangle extent;  ///< The ranges of its own axes.
    std::array<std::string, 2> axes;
    std::optional<Shapes> plot;  ///< If set, the panel shows these lines and no map.
  };

  const OutputInfo* info = nullptr;
  std::vector<Panel> panels;
};

}  // namespace warpglass
