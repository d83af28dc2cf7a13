#include "compute/io/table_reader.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <set>

#include "compute/core/error.h"
#include "compute/core/text.h"
#include "compute/formula/formula.h"
#include "compute/io/cells.h"
#include "compute/io/files.h"
#include "compute/io/table_header.h"

namespace warpglass {
namespace {

using Cells = std::vector<std::string>;

constexpr std::array separators{';', '\t', '|', ' ', ','};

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

bool is_named(const WantedColumn& column, const std::vector<Heading>& headings) {
  return std::ranges::find_first_of(headings, column.names, {}, &Heading::name) != headings.end();
}

std::size_t count_numbers(const Cells& cells) {
  return std::ranges::count_if(cells, [](const std::string& cell) { return number_in(cell).has_value(); });
}

/// The separator that gives the most rows of numbers. The comma comes last, as it may be a decimal mark.
char find_separator(std::span<const std::string_view> lines, std::size_t columns) {
  constexpr int enough_rows = 1000;
  std::array<int, separators.size()> rows{};
  for (const std::string_view line : lines.first(std::min(lines.size(), longest_preamble + enough_rows))) {
    for (std::size_t i = 0; i < rows.size(); ++i)
      rows.at(i) += count_numbers(data_cells(line, separators.at(i))) >= columns ? 1 : 0;
    if (std::ranges::max(rows) == enough_rows) break;
  }
  return separators.at(std::ranges::max_element(rows) - rows.begin());
}

/// Why no row was long enough, if a header near the top names most of the columns but not all.
std::string what_header_lacks(std::span<const std::string_view> lines, std::span<const WantedColumn> wanted) {
  for (const std::string_view line : lines.first(std::min<std::size_t>(lines.size(), 20))) {
    for (const char separator : separators) {
      const std::vector<Heading> headings = headings_of(line, separator);
      std::vector<std::string> lacking;
      for (const WantedColumn& column : wanted) {
        if (!column.is_optional && !is_named(column, headings)) lacking.push_back(column.names.front());
      }
      if (!lacking.empty() && 2 * lacking.size() < count_required(wanted))
        return ", and its header lacks " + joined(lacking);
    }
  }
  return "";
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
    if (cells.empty() || (count_numbers(cells) == 0 && preamble_lines_.contains(line))) return std::nullopt;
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
      if (!number || !(std::isfinite(*number * sources_[i].factor) || wanted_[i].may_be_nan)) {
        throw InputError(std::format("{} should be a number, but is {}", wanted_[i].names.front(),
                                     cell.empty() ? "missing" : excerpt(cell)));
      }
      marks_.note(cell);
      row.push_back(*number * sources_[i].factor);
    }
    return row;
  }

  [[nodiscard]] std::span<const ColumnSource> sources() const { return sources_; }

  [[nodiscard]] std::string name_in(std::string_view line) const {
    const Cells cells = data_cells(line, separator_);
    return name_cell_ < cells.size() ? cells[name_cell_] : "";
  }

 private:
  /// One way to read a line above the data as its header.
  struct Candidate {
    std::string_view line;
    bool is_aligned;
    std::size_t cells;
    std::size_t named;  ///< How many of the wanted columns.
  };

  [[nodiscard]] std::vector<Heading> headings_in(std::string_view line, bool is_aligned) const {
    return is_aligned ? headings_of(spaced_as_cells(line), ';') : headings_of(line, separator_);
  }

  [[nodiscard]] Candidate candidate(std::string_view line, bool is_aligned) const {
    const std::vector<Heading> headings = headings_in(line, is_aligned);
    const std::size_t named = std::ranges::count_if(
        wanted_, [&](const WantedColumn& column) { return is_named(column, headings); });
    return {line, is_aligned, headings.size(), named};
  }

  bool starts_data(std::string_view line, const Cells& cells) {
    // A damaged first row must be reported, not skipped as a title.
    const std::size_t numbers = count_numbers(cells);
    const bool is_one_short = numbers > 0 && numbers + 1 == required_;
    const bool damaged =
        is_one_short && (cells.size() > wanted_.size() ? follows_header(cells.size())
                                                       : cells.front().empty() || number_in(cells.front()) ||
                                                             numbers > 1 || follows_header(required_));
    const bool titled = !damaged && numbers < required_;
    if (titled || (2 * numbers < cells.size() && headings_for(cells.size()).empty())) {
      if (split_cells(line, separator_).empty()) return false;
      preamble_.emplace_back(candidate(line, false), candidate(line, true));
      preamble_lines_.insert(line);
      return false;
    }
    cell_count_ = std::max(cells.size(), required_);
    const std::vector<Heading> headings = headings_for(cell_count_);
    cell_count_ = std::max(cell_count_, headings.size());
    for (const char* word : {"id", "label", "gauge", "site", "station", "name"}) {
      if (const auto found = std::ranges::find(headings, word, &Heading::name); found != headings.end())
        name_cell_ = found - headings.begin();
    }
    sources_ =
        find_columns(wanted_, headings, cell_count_, cells.size() == cell_count_ && number_in(cells.back()));
    return true;
  }

  [[nodiscard]] bool follows_header(std::size_t cell_count) const {
    const std::vector<Heading> headings = headings_for(cell_count);
    return std::ranges::any_of(wanted_,
                               [&](const WantedColumn& column) { return is_named(column, headings); });
  }

  /// Of the lines above the data that fit it, the last one that names the most wanted columns.
  [[nodiscard]] std::vector<Heading> headings_for(std::size_t cell_count) const {
    const Candidate* best = nullptr;
    for (const auto& [separated, aligned] : preamble_) {
      const Candidate& each = separated.cells < cell_count ? aligned : separated;
      const bool fits = each.cells == cell_count || (each.cells > cell_count && each.named >= required_);
      if (fits && (best == nullptr || each.named >= best->named)) best = &each;
    }
    return best != nullptr ? headings_in(best->line, best->is_aligned) : std::vector<Heading>{};
  }

  /// A header is often aligned with runs of spaces, whatever separates the numbers.
  static std::string spaced_as_cells(std::string_view line) {
    std::string text(trimmed(line));
    for (std::size_t at = 0; (at = text.find("  ", at)) != std::string::npos;) {
      text.replace(at, text.find_first_not_of(' ', at) - at, ";");
    }
    return text;
  }

  std::span<const WantedColumn> wanted_;
  std::size_t required_;
  char separator_;
  std::vector<std::pair<Candidate, Candidate>> preamble_;
  std::set<std::string_view> preamble_lines_;
  std::vector<ColumnSource> sources_;
  std::size_t cell_count_ = 0;
  std::size_t name_cell_ = no_cell;
  DecimalMarks marks_;
};

}  // namespace

std::string NumberRows::place_of(std::size_t row) const {
  return file.empty() ? std::format("row {}", row + 1) : std::format("{}:{}", file, lines.at(row));
}

NumberRows read_table(const std::filesystem::path& path, std::span<const WantedColumn> wanted) {
  return parse_table(read_text(path), path.string(), wanted);
}

NumberRows parse_table(std::string_view text, const std::string& file, std::span<const WantedColumn> wanted,
                       RowNames names) {
  // Enough for the rows, and for what their users make of them.
  const std::vector<std::string_view> lines = table_lines(text, file, 160 + 16 * wanted.size());
  RowReader reader(wanted, find_separator(lines, count_required(wanted)));
  NumberRows table{.file = file};
  for (std::size_t line = 1; line <= lines.size(); ++line) {
    if (table.rows.empty() && line > longest_preamble + 1) {
      throw InputError(std::format("{} has no row of {} in its first {} lines{}", file,
                                   joined(usual_names(wanted)), longest_preamble,
                                   what_header_lacks(lines, wanted)));
    }
    try {
      if (auto row = reader.read(lines[line - 1])) {
        table.rows.push_back(std::move(*row));
        table.lines.push_back(line);
        if (names == RowNames::wanted) table.names.push_back(reader.name_in(lines[line - 1]));
      }
    } catch (const InputError& error) {
      throw InputError(std::format("{}:{}: {}", table.file, line, error.what()));
    }
  }
  if (table.rows.empty())
    throw InputError(std::format("{} has no rows of {}; each needs {} numbers{}", table.file,
                                 joined(usual_names(wanted)), count_required(wanted),
                                 what_header_lacks(lines, wanted)));
  for (const ColumnSource& source : reader.sources()) {
    table.headings.push_back(source.heading.name);
    table.units.push_back(source.heading.unit);
    table.factors.push_back(source.factor);
  }
  return table;
}

NumberRows read_rows(const Rows& rows, std::span<const WantedColumn> wanted, const Definitions& definitions,
                     RowNames names) {
  if (rows.source.is_text()) {
    const std::string& file = rows.source.text();
    return file.empty() ? NumberRows{} : parse_table(read_text(file), file, wanted, names);
  }
  NumberRows table;
  for (const Value& row : rows.source.list()) {
    std::vector<double>& numbers = table.rows.emplace_back();
    std::span<const Value> cells = row.list();
    if (names == RowNames::wanted) {
      table.names.push_back(cells.size() > wanted.size() ? cells.back().typed() : "");
      cells = cells.first(std::min(cells.size(), wanted.size()));
    }
    for (const Value& cell : cells) {
      numbers.push_back(cell.is_text() ? evaluate_constant(cell.text(), definitions) : cell.number());
      if (!std::isfinite(numbers.back())) {
        throw InputError(std::format("row {}: {} is not finite", table.rows.size(), excerpt(cell.typed())));
      }
    }
  }
  return table;
}

}  // namespace warpglass
