#pragma once

#include <any>
#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compute/base/geometry.h"
#include "compute/base/value.h"
#include "compute/data/shapes.h"
#include "compute/device/buffer.h"

namespace warpglass {

/// What a number means.
struct Quantity {
  std::string name;  ///< As files and scenes spell it.
  std::string label;
  std::string unit;
};

enum class FieldScale : std::uint8_t { linear, diverging, logarithmic };

/// A field that a simulation offers, with hints on how to show it. Scenes can override the colours.
struct FieldInfo {
  Quantity quantity;
  FieldScale scale = FieldScale::linear;
  std::string colour_map = "viridis";
  std::string height;  ///< The field that lifts this one into a surface. Empty: itself.
  std::string liquid;  ///< The depth of a liquid under that surface. Where it is zero, the ground shows.
  /// Parameters that choose which part of `whole` is computed. If there are any, zooming and panning set them
  /// in place of the camera, so that the picture never gets coarser.
  std::string zoom_key;
  std::string centre_key;
  /// Its low values are what matters: a cloud of it is densest there, and a surface rises with the colours.
  bool is_landscape = false;
  /// It is laid over the terrain that `height` names, which shows wherever this field is zero or has no
  /// value.
  bool is_draped = false;
};

/// One of the small maps or plots that a field is made of.
struct Panel {
  Rectangle place;   ///< Within the field's extent.
  Rectangle extent;  ///< In its own coordinates.
  std::array<std::string, 2> axes;
  std::optional<Shapes> plot;  ///< In its own coordinates. If there is one, the field has nothing here.
};

/// What a field says about itself that can change from one run to the next. Most say nothing.
struct Legend {
  std::string caption;
  std::string meaning;              ///< Of a value, in place of the field's label.
  std::array<std::string, 3> axes;  ///< In place of x, y and z.
  bool is_square = false;           ///< Its axes have no common unit, so they are drawn equally long.
  bool is_pixelated = false;        ///< Nothing lies between its cells, so their colours do not blend.
  bool is_whole = false;            ///< Its values are whole numbers, such as ranks.
  bool lifts_itself = false;        ///< Whatever its `height`.
  std::vector<Panel> panels;
  std::string absence;  ///< Why this run has no such field. Then it is one cell of NaN.
};

struct Sprites;
struct Georeference;

/// Values on a regular grid, in device memory, with row 0 at the lowest y. NaN means "no value".
struct Field {
  const FieldInfo* info = nullptr;
  Size size;
  Rectangle extent;  ///< The outer edges of the cells.
  std::shared_ptr<const Buffer<float>> values;
  Interval range;                  ///< Of the finite values that are worth a colour.
  Interval steady_range;           ///< Does not change during a run, so that a surface keeps its proportions.
  std::size_t finished_cells = 0;  ///< Of a field that gains cells as its run goes on.
  int layers = 1;                  ///< Of a volume, from the lowest z up.
  Interval z;                      ///< Empty unless it is a volume.
  Rectangle whole;                 ///< The extent at a zoom of 1, if the field has a zoom_key.
  Legend legend;
  std::shared_ptr<const Sprites> sprites;            ///< If there are any, they are drawn in its place.
  std::shared_ptr<const Georeference> georeference;  ///< Null unless it covers a terrain that has a place.

  [[nodiscard]] bool is_volume() const { return !z.empty(); }
  /// A rectangle with the proportions in which it is drawn.
  [[nodiscard]] Rectangle shape() const { return legend.is_square ? Rectangle{{0, 1}, {0, 1}} : extent; }
  /// All its cells as one sheet, layer above layer.
  [[nodiscard]] Size sheet() const { return {size.x, size.y * layers}; }

  /// Counted row by row; in a volume, in its middle layer. Nothing outside the field.
  [[nodiscard]] std::optional<std::size_t> cell_at(Point point) const;
  /// The value of the cell that holds `point`. Any thread may ask, without waiting for the solver.
  [[nodiscard]] std::optional<float> at(Point point) const;
};

struct Column {
  Quantity quantity;
  std::vector<double> values;
  bool reference = false;  ///< An exact or measured answer, drawn behind the computed one.
  bool is_error = false;   ///< The error bars of the column before.
  double resolution = 0;   ///< As text, it is rounded to this; by default, to six digits.
};

/// Columns of equal length, on the host.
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
  std::size_t row_in_view = 0;  ///< As text, it scrolls to this row whenever that changes.

  [[nodiscard]] std::size_t rows() const { return columns.empty() ? 0 : columns.front().values.size(); }
  [[nodiscard]] const std::vector<double>& column(std::string_view name) const;
};

class Sketch;

/// A drawing that lays itself out in whatever room it is given. A pane shows it as it does a plot.
struct Diagram {
  Quantity quantity;
  std::function<void(Sketch&)> draw;  ///< Any thread may call it, so it holds its own copy of what it shows.
};

struct Scalar {
  Quantity quantity;
  Value value;
};

/// How far a run has come.
struct Progress {
  double position = 0;  ///< Simulation time; or, for a map or a search, the share that is done.
  std::int64_t steps = 0;
  double work = 0;        ///< In the simulation's own unit, for rates.
  bool complete = false;  ///< A map or a search has nothing left to do.
  bool pending = false;   ///< The state at `position` is itself still being computed.
  double stride = 0.01;   ///< The share of a map or search that one step by hand asks for.
};

/// The tiles of a grid, and which of them the next step will pass over, since nothing in them can change.
struct SkippedTiles {
  Size cells;  ///< In one tile.
  Size tiles;
  std::vector<bool> skipped;  ///< Row by row, from the lowest y.
};

struct Comparison;
struct Inspection;

/// Everything that a simulation shows at one moment. Never changed once published.
struct Snapshot {
  Progress progress;
  std::vector<Field> fields;
  std::vector<Table> tables;
  std::vector<Scalar> scalars;
  std::vector<Diagram> diagrams;
  Shapes shapes;
  std::map<const FieldInfo*, Shapes>
      own_shapes;                  ///< In place of `shapes`, on fields that those would not suit.
  std::vector<std::string> notes;  ///< Things that the user should know, such as a capped size.
  std::vector<InputReport> inputs;
  std::optional<SkippedTiles> tiles;
  std::shared_ptr<const Comparison> comparison;  ///< Null unless this is B of a comparison.
  std::shared_ptr<const Inspection> inspection;  ///< Null unless the machine is on show.
  std::any details;                              ///< For the simulation's own tools and exports.

  /// Null if the snapshot has none of that name.
  [[nodiscard]] const Field* field(std::string_view name) const;
  [[nodiscard]] const Table* table(std::string_view name) const;
  [[nodiscard]] const Value* scalar(std::string_view name) const;
  [[nodiscard]] const Diagram* diagram(std::string_view name) const;

  [[nodiscard]] const Shapes& shapes_on(const Field& shown) const;
};

struct Comparison {
  Snapshot a;
  Snapshot difference;  ///< Fields of B − A, and their norms. Empty in a race.
  Progress b_progress;  ///< The snapshot's own is that of the pair.
};

/// The moment `position`, between two steps: fields are interpolated, and the rest is `after`'s.
Snapshot blend(const Snapshot& before, const Snapshot& after, double position);

}  // namespace warpglass
