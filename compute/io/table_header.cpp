#include "compute/io/table_header.h"

#include <algorithm>
#include <format>

#include "compute/core/error.h"
#include "compute/core/text.h"
#include "compute/io/cells.h"

namespace warpglass {
namespace {

double unit_factor(const WantedColumn& column, const Heading& heading) {
  if (column.units.empty() || heading.unit.empty()) return 1;
  std::vector<std::string> known;
  for (const auto& [unit, factor] : column.units) {
    if (unit == heading.unit) return factor;
    known.push_back(unit);
  }
  throw InputError(std::format("the unit {} of {} is unknown; use {}", excerpt(heading.unit),
                               column.names.front(), joined(known)));
}

/// "elev_ft" is "elev (ft)", if a wanted column has that name and unit.
std::vector<Heading> with_suffixes_as_units(std::vector<Heading> headings,
                                            std::span<const WantedColumn> wanted) {
  for (Heading& heading : headings) {
    const std::size_t bar = heading.name.rfind('_');
    if (bar == std::string::npos || !heading.unit.empty()) continue;
    const Heading split{heading.name.substr(0, bar), heading.name.substr(bar + 1)};
    for (const WantedColumn& column : wanted) {
      if (std::ranges::count(column.names, split.name) > 0 &&
          std::ranges::count(column.units, split.unit, [](const auto& unit) { return unit.first; }) > 0)
        heading = split;
    }
  }
  return headings;
}

}  // namespace

std::size_t count_required(std::span<const WantedColumn> wanted) {
  return std::ranges::count(wanted, false, &WantedColumn::is_optional);
}

std::vector<std::string> usual_names(std::span<const WantedColumn> wanted) {
  std::vector<std::string> names;
  for (const WantedColumn& column : wanted) names.push_back(column.names.front());
  return names;
}

std::vector<Heading> headings_of(std::string_view line, char separator) {
  line.remove_prefix(std::min(line.find_first_not_of(" #%/"), line.size()));
  std::vector<Heading> headings;
  for (const std::string& cell : split_cells(lower_case(line), separator)) {
    const std::size_t open = std::min(cell.find_first_of("(["), cell.size());
    const std::string unit =
        open < cell.size() ? cell.substr(open + 1, cell.find_first_of(")]") - open - 1) : "";
    if (open == 0 && !unit.empty() && !headings.empty()) {
      headings.back().unit = unit;
    } else {
      headings.push_back({std::string(trimmed(cell.substr(0, open))), unit});
    }
  }
  return headings;
}

std::vector<ColumnSource> find_columns(std::span<const WantedColumn> wanted,
                                       const std::vector<Heading>& given, std::size_t cell_count,
                                       bool ends_with_number) {
  const std::vector<Heading> headings = with_suffixes_as_units(given, wanted);
  std::vector<ColumnSource> sources;
  std::vector<bool> taken(cell_count + 1);
  // pandas and R write the rows' numbers first, under no name.
  taken[0] = cell_count > count_required(wanted) && headings.size() == cell_count &&
             headings[0].name.empty() && !headings[1].name.empty();
  const std::size_t usable = cell_count - (taken[0] ? 1 : 0);
  for (const WantedColumn& column : wanted) {
    const auto is_it = [&](const Heading& heading) {
      return std::ranges::count(column.names, heading.name) > 0;
    };
    if (std::ranges::count_if(headings, is_it) > 1)
      throw InputError("two columns could be " + column.names.front());
    const std::size_t cell = std::ranges::find_if(headings, is_it) - headings.begin();
    sources.push_back({cell < headings.size() ? cell : cell_count});
    taken[sources.back().cell] = true;
  }
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (sources[i].cell == cell_count) {
      if (wanted[i].is_optional && (usable != wanted.size() || taken[cell_count - 1] || !ends_with_number)) {
        sources[i].cell = no_cell;
        continue;
      }
      if (usable != wanted.size() && usable != count_required(wanted)) {
        throw InputError(std::format("there are {} columns; keep only {}, or name those in a header row",
                                     cell_count, joined(usual_names(wanted))));
      }
      sources[i].cell = std::ranges::find(taken, false) - taken.begin();
      if (sources[i].cell >= cell_count)
        throw InputError("there is no column for " + wanted[i].names.front());
      taken[sources[i].cell] = true;
    }
    if (headings.empty()) continue;
    sources[i].factor = unit_factor(wanted[i], headings[sources[i].cell]);
    sources[i].heading = headings[sources[i].cell];
  }
  return sources;
}

}  // namespace warpglass
