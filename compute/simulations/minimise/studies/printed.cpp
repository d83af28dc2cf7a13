// Reads the `printed` parameters, and looks up each measured result in a snapshot by its name.
#include "compute/simulations/minimise/studies/printed.h"

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/table/table.h"
#include "compute/simulations/minimise/outputs.h"

namespace warpglass::minimise {
namespace {

double parse_cell_number(const Value& cell, const Definitions& definitions) {
  return cell.is_text() ? evaluate_constant(cell.text(), definitions) : cell.number();
}

void check_result(const std::string& result) {
  std::vector<std::string> names{"best_value",    "success_rate", "evaluations",
                                 "skipped_nodes", "masked_nodes", "reduced_chi_squared",
                                 "rate",          "speed_up",     "seconds"};
  if (std::ranges::count(names, result) > 0) return;
  const std::string table = result.substr(0, result.find('.'));
  if (std::ranges::count(result, '.') == 2 &&
      std::ranges::count(simulation_type().plots, table, &Quantity::name) > 0 &&
      parse_number(result.substr(result.rfind('.') + 1)))
    return;
  throw InputError("a result is table.column.row or a scalar, and there is no " + excerpt(result) +
                   suggestion(result, names));
}

/// Looks up a scalar's name, or "table.column.row". A text table's rows count from 1. A plot's row is named
/// by the value in its first column.
double measured(const Snapshot& snapshot, const std::string& result) {
  if (const Value* scalar = snapshot.scalar(result)) return scalar->number();
  const std::size_t first = result.find('.');
  const std::size_t last = result.rfind('.');
  const Table* table = snapshot.table(result.substr(0, first));
  if (table == nullptr) return NAN;
  const double wanted = parse_number(result.substr(last + 1)).value_or(0);
  for (const Column& column : table->columns) {
    for (std::size_t row = 0;
         row < table->rows() && column.quantity.name == result.substr(first + 1, last - first - 1); ++row) {
      if ((table->plot == Table::Plot::text ? static_cast<double>(row + 1) : table->columns[0].values[row]) ==
          wanted)
        return column.values[row];
    }
  }
  return NAN;
}

}  // namespace

std::vector<Sample> read_printed_minima(const Problem& problem, const SearchSettings& settings,
                                        const Definitions& definitions) {
  return with_error_key("printed_minima", [&] {
    std::vector<Sample> minima;
    for (const std::vector<double>& row : evaluate_rows(settings.printed_minima, definitions)) {
      const int dimension = problem.dimension();
      if (std::ssize(row) != dimension && std::ssize(row) != dimension + 1)
        throw InputError(formatted("row {} should have {} coordinates, and perhaps a value",
                                   minima.size() + 1, dimension));
      Coordinates point{};
      std::copy_n(row.begin(), dimension, point.begin());
      minima.push_back({problem.positions_of(point), std::ssize(row) > dimension ? row.back() : NAN});
    }
    return minima;
  });
}

std::vector<std::pair<std::string, double>> read_printed_rates(const SearchSettings& settings,
                                                               const Definitions& definitions) {
  return with_error_key("printed_rates", [&] {
    std::vector<std::pair<std::string, double>> rates;
    for (const Value& row : settings.printed_rates.source.list()) {
      if (!(rates.emplace_back(row.list()[0].typed(), parse_cell_number(row.list()[1], definitions)).second >
            0))
        throw InputError(formatted("row {}: a rate must be above zero", rates.size()));
    }
    return rates;
  });
}

PrintedFigures::PrintedFigures(const Problem& problem, const SearchSettings& settings,
                               const Definitions& definitions)
    : minima_(read_printed_minima(problem, settings, definitions)) {
  with_error_key("printed", [&] {
    for (const Value& row : settings.printed.source.list()) {
      figures_.push_back(
          {row.list()[0].typed(), row.list()[1].typed(), parse_cell_number(row.list()[2], definitions)});
      check_result(figures_.back().result);
    }
  });
}

void PrintedFigures::add_to(Snapshot& snapshot, const Problem& problem, std::span<const Sample> minima,
                            Seconds time) const {
  Table figures{plots::printed, {{{"printed", "printed"}}, {{"measured", "measured"}}}, Table::Plot::text};
  for (const auto& [label, result, value] : figures_) {
    figures.row_names.push_back(label);
    figures.columns[0].values.push_back(value);
    figures.columns[1].values.push_back(result == "seconds" ? time.count() : measured(snapshot, result));
  }
  std::vector<Sample> pairs;
  std::vector<std::string> names;
  for (const Sample& printed : minima_) {
    const auto nearest = std::ranges::min_element(
        minima, {}, [&](const Sample& each) { return problem.distance(each.point, printed.point); });
    pairs.insert(pairs.end(),
                 {printed, nearest != minima.end() ? *nearest : Sample{{NAN, NAN, NAN, NAN, NAN}, NAN}});
    names.insert(names.end(), {"printed", "measured"});
  }
  if (!pairs.empty()) {
    snapshot.tables.insert(snapshot.tables.begin(), table_of_samples(plots::printed_minima, problem, pairs))
        ->row_names = names;
  }
  if (!figures_.empty()) snapshot.tables.insert(snapshot.tables.begin(), std::move(figures));
}

}  // namespace warpglass::minimise
