// Makes the tables and scalars of a search. A fit's are in fit/outputs.cpp.
#include "compute/simulations/minimise/outputs.h"

#include "compute/base/format.h"

namespace warpglass::minimise {
namespace {

Table histogram_of(const Problem& problem, std::span<const double> values, bool is_final) {
  constexpr int bins = 60;
  Table table{plots::found,
              {{{"value", is_final ? "the minimum found" : "the value reached"}}, {{"share", "Share"}}},
              Table::Plot::bars};
  Interval range{unlimited, -unlimited};
  for (const double value : values) {
    if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
  }
  if (range.low > range.high) return table;
  // The first bin is centred on the best.
  const double width = std::max({range.width(), 2000 * problem.success_margin(range.low),
                                 1e-5 * std::abs(range.low), 1e-300}) /
                       (bins - 1);
  for (int bin = 0; bin < bins; ++bin)
    table.columns[0].values.push_back((range.low + bin * width) * problem.value_unit());
  std::vector<double>& fractions = table.columns[1].values;
  fractions.resize(bins);
  for (const double value : values) {
    if (std::isfinite(value))
      fractions.at(static_cast<std::size_t>((value - range.low + width / 2) / width)) += 1;
  }
  for (double& fraction : fractions) fraction /= static_cast<double>(values.size());
  if (is_final)
    table.marks.emplace_back(formatted("{:.3g}% find the lowest", 100 * success_rate_of(problem, values)),
                             range.low * problem.value_unit());
  return table;
}

/// Half a grid cell, as a difference of coordinates. On a log axis this is the upper half, which is wider.
double half_cell(const Axis& axis, double position, double spacing) {
  return axis.coordinate_at(position + spacing / 2) - axis.coordinate_at(position);
}

const std::vector<Refinement::Level>* best_history(const Search& search) {
  if (search.refinement() == nullptr || search.refinement()->histories().empty()) return nullptr;
  return &*std::ranges::min_element(search.refinement()->histories(), {},
                                    [](const auto& history) { return history.back().best.value; });
}

}  // namespace

Table table_of_samples(const Quantity& quantity, const Problem& problem, std::span<const Sample> samples) {
  Table table{quantity, {}, Table::Plot::text};
  for (int i = 0; i < problem.dimension(); ++i) {
    const Axis& axis = problem.axes[i];
    Column& column = table.columns.emplace_back(Quantity{axis.name, axis.name});
    column.resolution = axis.logarithmic ? 0 : 1e-6 * axis.bounds.width();
    for (const Sample& sample : samples) column.values.push_back(axis.coordinate_at(sample.point[i]));
  }
  Column& values = table.columns.emplace_back(Quantity{"value", problem.data ? "χ²" : "value"});
  for (const Sample& sample : samples) values.values.push_back(sample.value * problem.value_unit());
  return table;
}

void add_tables(Snapshot& snapshot, const Problem& problem, const Search& search,
                std::span<const double> reached) {
  if (search.plan().method != SearchMethod::brute_force)
    snapshot.tables.push_back(histogram_of(problem, reached, search.finished()));
  if (const std::vector<Refinement::Level>* history = best_history(search)) {
    std::vector<Sample> best;
    Column cells{{"half_cell", "± in " + problem.axes[0].name}};
    for (const auto& [sample, spacing] : *history) {
      best.push_back(sample);
      cells.values.push_back(half_cell(problem.axes[0], sample.point[0], spacing[0]));
    }
    snapshot.tables.emplace_back(table_of_samples(plots::levels, problem, best)).columns.push_back(cells);
  } else if (search.plan().method == SearchMethod::brute_force && search.plan().refine > 0) {
    snapshot.tables.push_back(table_of_samples(plots::levels, problem, {}));
  }
  if (search.grid_search() != nullptr)
    snapshot.tables.push_back(
        table_of_samples(plots::lowest, problem,
                         search.lowest_nodes() != nullptr ? *search.lowest_nodes() : std::vector<Sample>{}));
}

void add_grid_scalars(Snapshot& snapshot, const Problem& problem, const Search& search) {
  if (search.grid_search() == nullptr) return;
  if (search.plan().method == SearchMethod::brute_force) {
    const std::vector<Refinement::Level>* history = best_history(search);
    Value::List halves;
    for (const Sample& best : search.minima(1)) {
      for (int axis = 0; axis < problem.dimension(); ++axis)
        halves.emplace_back(half_cell(
            problem.axes[axis], best.point[axis],
            history != nullptr ? history->back().spacing[axis] : search.plan().grid_axes[axis].spacing()));
    }
    snapshot.scalars.insert(snapshot.scalars.begin() + 2, {{"uncertainty", "± half a cell"}, halves});
  }
  if (problem.valid)
    snapshot.scalars.push_back({{"masked_nodes", "Masked nodes"}, search.grid_search()->masked()});
  snapshot.scalars.push_back({{"skipped_nodes", "NaN or infinite"}, search.grid_search()->skipped()});
}

Table table_of_moves(const SimplexTrace& trace) {
  Table table{plots::moves,
              {{{"move", "move"}}, {{"lowest", "lowest"}}, {{"highest", "highest"}}},
              Table::Plot::text};
  for (const SimplexTrace::Move& move : trace.moves()) {
    table.columns[0].values.push_back(static_cast<double>(table.row_names.size()));
    table.columns[1].values.push_back(move.after.front().value);
    table.columns[2].values.push_back(move.after.back().value);
    table.row_names.push_back(name_of(move.kind));
  }
  table.row_in_view = table.rows() - 1;
  return table;
}

}  // namespace warpglass::minimise
