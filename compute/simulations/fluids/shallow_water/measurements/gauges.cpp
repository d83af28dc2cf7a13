// Records the gauges' readings and their peaks, and makes the tables that show them.
#include "compute/simulations/fluids/shallow_water/measurements/gauges.h"

#include "compute/base/format.h"
#include "compute/simulations/fluids/shallow_water/kernels/water_kernels.h"

namespace warpglass::shallow_water {
namespace {

/// Each gauge has a column of the series for each of these, in this order.
const std::array<Quantity, 5> readings_of_gauge{{{"gauges", "Gauge levels", "m"},
                                                 {"gauge_depths", "Gauge depths", "m"},
                                                 {"gauge_speeds", "Gauge speeds", "m/s"},
                                                 {"gauge_u", "Gauge velocities u", "m/s"},
                                                 {"gauge_v", "Gauge velocities v", "m/s"}}};
const Quantity measured_plot{"measured", "Gauge levels", "m"};
const Quantity peaks_plot{"gauge_peaks", "Gauge peaks"};

}  // namespace

Gauges::Gauges(const InitialState& initial)
    : gauges_(initial.tables.gauges),
      measured_(std::make_shared<const Measured>(initial.tables.measured)),
      datum_(initial.datum),
      peaks_(gauges_.size()) {}

std::vector<Quantity> Gauges::plots() {
  std::vector<Quantity> plots(readings_of_gauge.begin(), readings_of_gauge.end());
  plots.insert(plots.end(), {measured_plot, peaks_plot});
  return plots;
}

std::vector<Index> Gauges::cells(const Ground& ground) const {
  std::vector<Index> indices;
  for (const Gauge& gauge : gauges_) {
    const Size cell = ground.domain.cell_at(gauge.position);
    indices.push_back(cell_index(ground.grid, cell.x, cell.y));
  }
  return indices;
}

void Gauges::add(double time, std::span<const float> readings) {
  if (gauges_.empty()) return;
  TimeSeries::Row row{time};
  for (std::size_t i = 0; i < gauges_.size(); ++i) {
    const double bed = readings[4 * i + 3];
    // A wall may have been drawn over it.
    const double depth = bed < WALL_HEIGHT ? readings[4 * i] : NAN;
    const double level = datum_ + bed + depth;
    const double u = readings[4 * i + 1];
    const double v = readings[4 * i + 2];
    const double speed = std::sqrt(u * u + v * v);
    row.insert(row.end(), {level, depth, speed, u, v});
    Peak& peak = peaks_[i];
    peak = {std::fmax(peak.level, level), level > peak.level || std::isnan(peak.level) ? time : peak.time,
            std::fmax(peak.depth, depth), std::fmax(peak.speed, speed)};
  }
  series_.add(row);
}

Table Gauges::table_of(int reading, double now) const {
  const Quantity& quantity = readings_of_gauge.at(reading);
  Table table{quantity, {{{"time", "time", "s"}, series_.column(0)}}, Table::Plot::lines};
  table.columns.front().values.back() = now;
  for (std::size_t i = 0; i < gauges_.size(); ++i) {
    table.columns.push_back({{formatted("gauge_{}", i + 1), gauges_[i].name, quantity.unit},
                             series_.column(1 + i * readings_of_gauge.size() + reading)});
  }
  return table;
}

Table Gauges::with_measured(Table levels) const {
  const Measured& measured = *measured_;
  levels.quantity = measured_plot;
  for (std::size_t gauge = 1; gauge <= gauges_.size(); ++gauge) {
    Column column{{formatted("measured_{}", gauge), gauge == 1 ? "measured" : "", "m"}, {}, true};
    for (const double time : levels.columns.front().values) {
      const auto after = std::ranges::upper_bound(measured, time, {}, [](const auto& row) { return row[0]; });
      if (after == measured.begin() || after == measured.end()) {
        column.values.push_back(time == measured.back()[0] ? measured.back()[gauge] : NAN);
        continue;
      }
      const std::vector<double>& before = *std::prev(after);
      column.values.push_back(
          Interval{before[gauge], (*after)[gauge]}.at(Interval{before[0], (*after)[0]}.fraction_of(time)));
    }
    levels.columns.push_back(std::move(column));
  }
  return levels;
}

Table Gauges::peaks() const {
  Table table{peaks_plot,
              {{{"gauge", "gauge"}},
               {{"x", "x", "m"}},
               {{"y", "y", "m"}},
               {{"level", "level", "m"}},
               {{"time", "at", "s"}},
               {{"depth", "depth", "m"}},
               {{"speed", "speed", "m/s"}}},
              Table::Plot::text};
  for (std::size_t i = 0; i < gauges_.size(); ++i) {
    const std::array row{static_cast<double>(i + 1),
                         gauges_[i].position.x,
                         gauges_[i].position.y,
                         peaks_[i].level,
                         peaks_[i].time,
                         peaks_[i].depth,
                         peaks_[i].speed};
    for (std::size_t column = 0; column < row.size(); ++column)
      table.columns[column].values.push_back(row.at(column));
    table.row_names.push_back(gauges_[i].name);
  }
  return table;
}

void Gauges::add_to(Snapshot& snapshot) const {
  if (gauges_.empty()) return;
  for (const Gauge& gauge : gauges_) {
    snapshot.shapes.strokes.push_back({gauge.position, gauge.position, Shapes::Tone::accent});
    snapshot.shapes.labels.push_back({gauge.position, gauge.name});
  }
  Table levels = table_of(0, snapshot.progress.position);
  if (!measured_->empty()) {
    snapshot.tables.push_back(with_measured(levels));
    levels.plot = Table::Plot::none;
  }
  snapshot.tables.push_back(std::move(levels));
}

void Gauges::add_details_to(Snapshot& snapshot) const {
  if (gauges_.empty()) return;
  for (int reading = 1; reading < std::ssize(readings_of_gauge); ++reading)
    snapshot.tables.push_back(table_of(reading, snapshot.progress.position));
  snapshot.tables.push_back(peaks());
}

}  // namespace warpglass::shallow_water
