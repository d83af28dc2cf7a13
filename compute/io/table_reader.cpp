#include "compute/io/table_reader.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "compute/core/error.h"
#include "compute/core/text.h"
#include "compute/formula/formula.h"
#include "compute/io/cells.h"
#include "compute/io/files.h"

namespace warpglass {
namespace {

using Cells = std::vector<std::string>;

bool is_comment(std::string_view line) {
  line = trimmed(line);
  // A spreadsheet's errors look like comments, but stand where a number should.
  for (const char* error : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "#SPILL!"}) {
    if (line.starts_with(error)) return false;
  }
  return line.starts_with('#') || line.starts_with('%') || line.starts_with("//");
}

Cells data_cells(std::string_view line, char separator) {
  return is_comment(line) ? Cells{} : split_cells(line.substr(0, line.find(" #")), separator);
}

std::size_t count_numbers(const Cells& cells) {
  return std::ranges::count_if(cells, [](const std::string& cell) { return number_in(cell).has_value(); });
}

std::size_t count_required(std::span<const WantedColumn> wanted) {
  return std::ranges::count(wanted, false, &WantedColumn::is_optional);
}

/// The separator that gives the most rows of numbers. The comma comes last, as it may be a decimal mark.
char find_separator(std::span<const std::string_view> lines, std::size_t columns) {
  return std::ranges::max({';', '\t', '|', ' ', ','}, {}, [&](char separator) {
    return std::ranges::count_if(
        lines.first(std::min<std::size_t>(lines.size(), 1000)),
        [&](std::string_view line) { return count_numbers(data_cells(line, separator)) >= columns; });
  });
}

struct Heading {
  std::string name;
  std::string unit;
};

/// "Level (cm)" has the name "level" and the unit "cm".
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

constexpr std::size_t no_cell = SIZE_MAX;

struct Source {
  std::size_t cell = 0;
  double factor = 1;
  Heading heading;
};

double unit_factor(const WantedColumn& column, const Heading& heading) {
  if (column.units.empty() || heading.unit.empty()) return 1;
  Cells known;
  for (const auto& [unit, factor] : column.units) {
    if (unit == heading.unit) return factor;
    known.push_back(unit);
  }
  throw InputError(std::format("the unit {} of {} is unknown; use {}", excerpt(heading.unit),
                               column.names.front(), joined(known)));
}

Cells usual_names(std::span<const WantedColumn> wanted) {
  Cells names;
  for (const WantedColumn& column : wanted) names.push_back(column.names.front());
  return names;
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

/// Columns that the header names go by name. The rest take the remaining cells in order, if that leaves none
/// over. An optional one takes only the last cell, and only if that holds a number.
std::vector<Source> find_columns(std::span<const WantedColumn> wanted, const std::vector<Heading>& headings,
                                 std::size_t cell_count, bool ends_with_number) {
  std::vector<Source> sources;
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
      taken[sources[i].cell] = true;
    }
    if (headings.empty()) continue;
    sources[i].factor = unit_factor(wanted[i], headings[sources[i].cell]);
    sources[i].heading = headings[sources[i].cell];
  }
  return sources;
}

/// Takes a file's lines one by one.
class RowReader {
 public:
  RowReader(std::span<const WantedColumn> wanted, char separator)
      : wanted_(wanted), required_(count_required(wanted)), separator_(separator) {}

  /// Nothing for a title, header, comment or blank line.
  std::optional<std::vector<double>> read(std::string_view line) {
    const Cells cells = data_cells(line, separator_);
    if (sources_.empty() && !starts_data(line, cells)) return std::nullopt;
    if (cells.empty() || (count_numbers(cells) == 0 && std::ranges::count(preamble_, line) > 0))
      return std::nullopt;
    if (cells.size() > cell_count_) {
      throw InputError(
          std::format("this row has {} values, but the first has {}", cells.size(), cell_count_));
    }
    std::vector<double> row;
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      if (sources_[i].cell == no_cell) {
        row.push_back(NAN);
        continue;
      }
      const std::string cell = sources_[i].cell < cells.size() ? cells[sources_[i].cell] : "";
      const bool is_gap = cell.empty() && separator_ != ' ' &&
                          std::cmp_greater_equal(std::ranges::count(line, separator_), sources_[i].cell);
      const std::optional<double> number = is_gap ? NAN : number_in(cell);
      if (!number || !(std::isfinite(*number) || wanted_[i].may_be_nan)) {
        throw InputError(std::format("{} should be a number, but is {}", wanted_[i].names.front(),
                                     cell.empty() ? "missing" : excerpt(cell)));
      }
      marks_.note(cell);
      row.push_back(*number * sources_[i].factor);
    }
    return row;
  }

  [[nodiscard]] std::span<const Source> sources() const { return sources_; }

 private:
  bool starts_data(std::string_view line, const Cells& cells) {
    // A damaged first row must be reported, not skipped as a title.
    const std::size_t numbers = count_numbers(cells);
    const bool damaged =
        numbers > 0 && numbers + 1 == required_ && cells.size() <= wanted_.size() &&
        (cells.front().empty() || number_in(cells.front()) || numbers > 1 || follows_header());
    const bool titled = !damaged && numbers < required_;
    if (titled || (2 * numbers < cells.size() && headings_for(cells.size()).empty())) {
      if (!split_cells(line, separator_).empty()) preamble_.push_back(line);
      return false;
    }
    cell_count_ = std::max(cells.size(), required_);
    const std::vector<Heading> headings = headings_for(cell_count_);
    cell_count_ = std::max(cell_count_, headings.size());
    sources_ = find_columns(wanted_, with_suffixes_as_units(headings, wanted_), cell_count_,
                            cells.size() == cell_count_ && number_in(cells.back()));
    return true;
  }

  [[nodiscard]] bool follows_header() const {
    return std::ranges::any_of(headings_for(required_), [&](const Heading& heading) {
      return std::ranges::any_of(wanted_, [&](const WantedColumn& column) {
        return std::ranges::count(column.names, heading.name) > 0;
      });
    });
  }

  /// Of the lines above the data that fit it, the last one that names the most wanted columns.
  [[nodiscard]] std::vector<Heading> headings_for(std::size_t cell_count) const {
    std::vector<Heading> best;
    std::size_t most_named = 0;
    for (const std::string_view line : preamble_) {
      std::vector<Heading> headings = headings_of(line, separator_);
      if (headings.size() < cell_count) headings = headings_of(spaced_as_cells(line), ';');
      const std::size_t named = std::ranges::count_if(wanted_, [&](const WantedColumn& column) {
        return std::ranges::find_first_of(headings, column.names, {}, &Heading::name) != headings.end();
      });
      const bool fits = headings.size() == cell_count || (headings.size() > cell_count && named >= required_);
      if (fits && named >= most_named) std::tie(best, most_named) = std::pair(headings, named);
    }
    return best;
  }

  /// A header is often aligned with runs of spaces, whatever separates the numbers.
  static std::string spaced_as_cells(std::string_view line) {
    std::string text(trimmed(line));
    for (std::size_t at = 0; (at = text.find("  ")) != std::string::npos;) {
      text.replace(at, text.find_first_not_of(' ', at) - at, ";");
    }
    return text;
  }

  std::span<const WantedColumn> wanted_;
  std::size_t required_;
  char separator_;
  std::vector<std::string_view> preamble_;
  std::vector<Source> sources_;
  std::size_t cell_count_ = 0;
  DecimalMarks marks_;
};

}  // namespace

std::string NumberRows::place_of(std::size_t row) const {
  return file.empty() ? std::format("row {}", row + 1) : std::format("{}:{}", file, lines.at(row));
}

NumberRows read_table(const std::filesystem::path& path, std::span<const WantedColumn> wanted) {
  return parse_table(read_text(path), path.string(), wanted);
}

NumberRows parse_table(std::string_view text, const std::string& file, std::span<const WantedColumn> wanted) {
  const std::vector<std::string_view> lines = split_lines(text);
  RowReader reader(wanted, find_separator(lines, count_required(wanted)));
  NumberRows table{.file = file};
  for (std::size_t line = 1; line <= lines.size(); ++line) {
    try {
      if (auto row = reader.read(lines[line - 1])) {
        table.rows.push_back(std::move(*row));
        table.lines.push_back(line);
      }
    } catch (const InputError& error) {
      throw InputError(std::format("{}:{}: {}", table.file, line, error.what()));
    }
  }
  if (table.rows.empty())
    throw InputError(std::format("{} has no rows of {}", table.file, joined(usual_names(wanted))));
  for (const Source& source : reader.sources()) {
    table.headings.push_back(source.heading.name);
    table.units.push_back(source.heading.unit);
    table.factors.push_back(source.factor);
  }
  return table;
}

NumberRows read_rows(const Rows& rows, std::span<const WantedColumn> wanted, const Definitions& definitions) {
  if (rows.source.is_text())
    return rows.source.text().empty() ? NumberRows{} : read_table(rows.source.text(), wanted);
  NumberRows table;
  for (const Value& row : rows.source.list()) {
    std::vector<double>& numbers = table.rows.emplace_back();
    for (const Value& cell : row.list()) {
      numbers.push_back(cell.is_text() ? evaluate_constant(cell.text(), definitions) : cell.number());
      if (!std::isfinite(numbers.back())) {
        throw InputError(std::format("row {}: {} is not finite", table.rows.size(), excerpt(cell.typed())));
      }
    }
  }
  return table;
}

}  // namespace warpglass
