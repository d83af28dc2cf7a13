#include "compute/shallow_water/gauges.h"

#include <format>

#include "compute/device/launch.h"
#include "compute/finite_volume/step_clock.h"

namespace warpglass {

Gauges::Gauges(Device& device, const Basin& basin, Grid grid, int most_steps_in_batch)
    : places_(basin.gauges),
      measured_(basin.measured),
      datum_(basin.datum),
      grid_(grid),
      readings_(device, places_.size() * (most_steps_in_batch + 1)) {
  std::vector<Index> cells;
  for (const Point place : places_) {
    const Size cell = basin.domain.cell_at(place);
    cells.push_back(cell_index(grid, cell.x, cell.y));
  }
  cells_ = Buffer<Index>(device, cells);
}

void Gauges::queue_reading(const Buffer<Clock>& clock, const Buffer<float>& state) {
  const auto count = static_cast<int>(places_.size());
  launch<read_gauges>(state.device(), {count, 1}, grid_, clock, cells_, count, state, readings_);
}

void Gauges::collect(int first_step, int last_step) {
  constexpr std::size_t most_rows = 8192;
  const std::size_t count = places_.size();
  const std::vector<GaugeReading> readings =
      readings_.download(first_step * count, (last_step + 1 - first_step) * count);
  for (std::size_t first = 0; first < readings.size(); first += count) {
    latest_ = {to_double(readings[first].time)};
    for (const GaugeReading& reading : std::span(readings).subspan(first, count))
      latest_.push_back(datum_ + reading.level);
    if (seen_++ % stride_ == 0) rows_.push_back(latest_);
    if (rows_.size() < most_rows) continue;
    for (std::size_t i = 1; i < most_rows / 2; ++i) rows_[i] = std::move(rows_[2 * i]);
    rows_.resize(most_rows / 2);
    stride_ *= 2;
  }
}

Checkpoint Gauges::save() const {
  return {std::tuple(rows_, latest_, seen_, stride_),
          rows_.size() * (sizeof(Row) + latest_.size() * sizeof(double))};
}

void Gauges::restore(const Checkpoint& checkpoint) {
  std::tie(rows_, latest_, seen_, stride_) =
      std::any_cast<std::tuple<std::vector<Row>, Row, std::int64_t, std::int64_t>>(checkpoint.state);
}

void Gauges::add_to(Snapshot& snapshot, const Quantity& quantity, const Quantity& against_measured) const {
  if (places_.empty()) return;
  Table table{quantity, {{{"time", "time", "s"}}}, Table::Plot::lines};
  for (const Point place : places_) {
    const std::size_t number = table.columns.size();
    table.columns.push_back({{std::format("gauge_{}", number), std::to_string(number), "m"}});
    snapshot.shapes.strokes.push_back({place, place, Shapes::Tone::accent});
    snapshot.shapes.labels.push_back({place, std::to_string(number)});
  }
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    std::vector<double>& values = table.columns[i].values;
    for (const Row& row : rows_) values.push_back(row[i]);
    if (latest_ != rows_.back()) values.push_back(latest_[i]);
  }
  table.columns.front().values.back() = snapshot.progress.position;
  snapshot.tables.push_back(table);
  if (measured_.empty()) return;

  snapshot.tables.back().plot = Table::Plot::none;
  table.quantity = against_measured;
  for (std::size_t gauge = 1; gauge <= places_.size(); ++gauge) {
    Column column{{std::format("measured_{}", gauge), gauge == 1 ? "measured" : "", "m"}, {}, true};
    for (const double time : table.columns.front().values) {
      const auto after = std::ranges::upper_bound(measured_, time, {}, [](const Row& row) { return row[0]; });
      if (after == measured_.begin() || after == measured_.end()) {
        column.values.push_back(time == measured_.back()[0] ? measured_.back()[gauge] : NAN);
        continue;
      }
      const Row& before = *std::prev(after);
      column.values.push_back(
          Interval{before[gauge], (*after)[gauge]}.at(Interval{before[0], (*after)[0]}.share_of(time)));
    }
    table.columns.push_back(std::move(column));
  }
  snapshot.tables.push_back(std::move(table));
}

}  // namespace warpglass
