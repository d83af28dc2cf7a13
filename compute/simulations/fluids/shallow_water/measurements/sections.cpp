// Turns each line into a staircase of cell faces, and records the discharge through them.
#include "compute/simulations/fluids/shallow_water/measurements/sections.h"

#include "compute/base/format.h"
#include "compute/io/table/table.h"

namespace warpglass::shallow_water {
namespace {

constexpr std::size_t max_sections = 26;

/// The part of a line that lies on the grid, in cells from the grid's corner. It is empty if the line misses
/// the grid.
std::optional<Rectangle> on_grid(Point from, Point to, const Domain& domain) {
  const Point first = domain.extent.fraction_of(from);
  const Point last = domain.extent.fraction_of(to);
  Interval kept{0, 1};
  for (const Interval axis : {Interval{first.x, last.x}, Interval{first.y, last.y}}) {
    if (axis.width() == 0 && !Interval{0, 1}.contains(axis.low)) return std::nullopt;
    if (axis.width() == 0) continue;
    const auto [enters, leaves] = std::minmax({axis.fraction_of(0), axis.fraction_of(1)});
    kept = {std::max(kept.low, enters), std::min(kept.high, leaves)};
  }
  if (kept.empty()) return std::nullopt;
  const auto cells = [&](Interval axis, int count) {
    return Interval{count * axis.at(kept.low), count * axis.at(kept.high)};
  };
  return Rectangle{cells({first.x, last.x}, domain.cells.x), cells({first.y, last.y}, domain.cells.y)};
}

}  // namespace

void Sections::set(const Rows& rows, const Ground& ground) {
  const NumberTable table = with_error_key("sections", [&] {
    return read_rows(rows, {.columns = std::vector<WantedColumn>(4), .wants_names = true},
                     ground.definitions);
  });
  if (table.rows() > max_sections)
    throw InputError("sections", formatted("there may be at most {}", max_sections));
  std::vector<Line> lines;
  std::vector<std::optional<std::size_t>> past;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto end = [&](std::size_t column) {
      return with_error_key("sections", [&] {
        return to_simulation_position({table.at(row, column), table.at(row, column + 1)},
                                      ground.georeference().get());
      });
    };
    const std::string& name = table.names[lines.size()];
    const Line line{end(0), end(2),
                    name.empty() ? std::string(1, static_cast<char>('A' + lines.size())) : name};
    if (line.from == line.to || !on_grid(line.from, line.to, ground.domain))
      throw InputError("sections",
                       formatted("{}: the line has no length on the grid", table.location_of(lines.size())));
    const auto old = std::ranges::find_if(
        lines_, [&](const Line& each) { return each.from == line.from && each.to == line.to; });
    past.push_back(old == lines_.end() ? std::nullopt
                                       : std::optional<std::size_t>(1 + (old - lines_.begin())));
    lines.push_back(line);
  }
  series_.rearrange(past);
  if (lines.empty()) series_ = {};
  lines_ = std::move(lines);
}

std::vector<CountedFace> Sections::faces(std::size_t line, const Ground& ground) const {
  const Rectangle ends = on_grid(lines_[line].from, lines_[line].to, ground.domain).value_or(Rectangle{});
  const auto corner = [](double x, double y) {
    return ThreadIndex{static_cast<int>(std::lround(x)), static_cast<int>(std::lround(y))};
  };
  ThreadIndex at = corner(ends.x.low, ends.y.low);
  const ThreadIndex end = corner(ends.x.high, ends.y.high);
  const auto distance_off = [&](int x, int y) {
    return std::abs((x - ends.x.low) * ends.y.width() - (y - ends.y.low) * ends.x.width());
  };
  std::vector<CountedFace> faces;
  while (at.x != end.x || at.y != end.y) {
    const int east = end.x > at.x ? 1 : -1;
    const int north = end.y > at.y ? 1 : -1;
    // Going north, the flow to the right is eastward. Going east, it is southward.
    if (at.x == end.x ||
        (at.y != end.y && distance_off(at.x, at.y + north) <= distance_off(at.x + east, at.y))) {
      faces.push_back(
          {at.x, std::min(at.y, at.y + north), 0, static_cast<float>(north * ground.domain.dy())});
      at.y += north;
    } else {
      faces.push_back({std::min(at.x, at.x + east), at.y, 1, static_cast<float>(-east * ground.domain.dx())});
      at.x += east;
    }
  }
  return faces;
}

void Sections::add(double time, std::span<const double> discharges) {
  if (lines_.empty()) return;
  TimeSeries::Row row{time};
  row.insert(row.end(), discharges.begin(), discharges.end());
  series_.add(row);
}

void Sections::add_to(Snapshot& snapshot) const {
  if (lines_.empty()) return;
  Table table{plot, {{{"time", "time", "s"}, series_.column(0)}}, Table::Plot::lines};
  for (const auto& [from, to, name] : lines_) {
    const std::size_t number = table.columns.size();
    table.columns.push_back({{formatted("section_{}", number), name, plot.unit}, series_.column(number)});
    // A tick points the way that counts as positive.
    const Point middle = Rectangle{{from.x, to.x}, {from.y, to.y}}.at({0.5, 0.5});
    const Point tick{middle.x + 0.08 * (to.y - from.y), middle.y - 0.08 * (to.x - from.x)};
    snapshot.shapes.strokes.insert(snapshot.shapes.strokes.end(),
                                   {{from, to, Shapes::Tone::accent}, {middle, tick, Shapes::Tone::accent}});
    snapshot.shapes.labels.push_back({to, name});
  }
  snapshot.tables.push_back(std::move(table));
}

}  // namespace warpglass::shallow_water
