// Puts the steps together: open the file, match its columns, read their cells, and write the report.
#include "compute/io/table/table.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/interruption.h"
#include "compute/base/text.h"
#include "compute/formula/formula.h"
#include "compute/io/fits_reader.h"
#include "compute/io/table/cells.h"
#include "compute/io/table/column_reader.h"

namespace warpglass {
namespace {

/// Refuses, by name, the table formats that are not read. They are recognised by their first bytes.
void refuse_other_formats(const std::filesystem::path& path) {
  using namespace std::string_view_literals;
  const std::string start = first_bytes(path, 4096);
  const std::string lower = lower_case(trimmed(start.starts_with("\xEF\xBB\xBF") ? start.substr(3) : start));
  const auto refuse_if = [&](bool is_it, std::string_view format) {
    if (is_it)
      throw InputError(
          formatted("{} is {}, which is not read; save the table as CSV or FITS", path.string(), format));
  };
  refuse_if(lower.starts_with('<') && lower.find("<votable") != std::string::npos, "a VOTable");
  refuse_if(lower.starts_with("<!doctype html") || lower.starts_with("<html") || lower.starts_with("<table"),
            "a web page");
  refuse_if(lower.starts_with("<?xml"), "XML");
  refuse_if(lower.find("byte-by-byte description") != std::string::npos,
            "a journal's machine-readable table");
  refuse_if(lower.find_first_of("{[") == 0 &&
                lower.find_first_of("\"{[", 1) == lower.find_first_not_of(" \r\n\t", 1),
            "JSON");
  for (const auto& [mark, format] : std::to_array<std::pair<std::string_view, std::string_view>>(
           {{"PK\3\4", "a workbook, or another ZIP archive"},
            {"\xD0\xCF\x11\xE0", "an Excel workbook"},
            {"PAR1", "Parquet"},
            {"ARROW1", "Arrow"},
            {"\x89HDF", "HDF5 or NetCDF"},
            {"CDF\1", "NetCDF"},
            {"CDF\2", "NetCDF"},
            {"\x93NUMPY", "a NumPy array"},
            {"SQLite format", "an SQLite database"},
            {"\x1F\x8B", "compressed with gzip"},
            {"MATLAB 5", "a MATLAB file"},
            {"%PDF", "a PDF"},
            {"\0\0\x27\x0A"sv, "a shapefile"}}))
    refuse_if(start.starts_with(mark), format);
}

/// A unit that the file mentions may be that of a column which has none of its own.
void refuse_loose_units(std::span<const std::string> remarks, const TableRequest& request,
                        std::span<const ColumnMatch> matches) {
  for (std::string remark : remarks) {
    std::ranges::replace_if(
        remark, [](char letter) { return std::strchr(",;:=()[]\"", letter) != nullptr; }, ' ');
    const Cells words = split_cells(lower_case(remark), ' ');
    for (std::size_t at = 0; at < words.size(); ++at) {
      // A unit after a number belongs to that number. The few units below are also everyday words.
      const bool is_common = words[at].size() < 2 || words[at] == "in" || words[at] == "mm" ||
                             words[at] == "mi" || words[at] == "mile" || words[at] == "yard";
      if (!is_unit(words[at]) || (at > 0 && is_number(words[at - 1]))) continue;
      if (is_common && (at == 0 || !words[at - 1].starts_with("unit"))) continue;
      for (std::size_t i = 0; i < matches.size(); ++i) {
        const WantedColumn& column = request.columns[i];
        const auto converts = [&](Dimension each) {
          return each != Dimension::time && each != Dimension::angle &&
                 find_unit(words[at], each).value_or(Unit{}).factor != 1;
        };
        if (matches[i].taken.unit_text.empty() && !column.unit_is_optional &&
            std::ranges::any_of(column.dimensions, converts))
          throw InputError(formatted("the file speaks of {}, but {} has no unit. {}", excerpt(words[at]),
                                     matches[i].taken.source,
                                     unit_advice(request.columns, i, matches[i].index)));
      }
    }
  }
}

std::string report_of(const NumberTable& table, const TableRequest& request) {
  constexpr std::size_t max_listed = 8;
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < std::min(table.columns.size(), max_listed); ++i) {
    const ParsedColumn& column = table.columns[i];
    const std::string& role = request.columns[i].names.front();
    const auto missing = std::ranges::count_if(column.values, [](double value) { return std::isnan(value); });
    parts.push_back(column.values.empty()
                        ? "no " + role
                        : formatted("{} from {}{}", role, column.source,
                                    missing > 0 ? formatted(", with {} missing", missing) : ""));
  }
  return formatted("{}: {} row{}; {}{}.", printable(std::filesystem::path(table.file).filename().string()),
                   table.rows(), table.rows() == 1 ? "" : "s", joined(parts, "; "),
                   table.columns.size() > max_listed ? "; and so on" : "");
}

std::unique_ptr<TableFile> open_table(const std::filesystem::path& path, const TableRequest& request) {
  if (is_fits(path)) return open_fits_table(path, request);
  refuse_other_formats(path);
  return open_text_table(path, request);
}

NumberTable read_columns(TableFile& source, const std::string& file, const TableRequest& request) {
  const auto with_location = [&source](const auto& work) {
    try {
      return work();
    } catch (const InputError& error) {
      throw InputError(formatted("{}: {}", source.header_location, error.what()));
    }
  };
  const std::vector<ColumnMatch> matches =
      with_location([&] { return match_columns(source.headings, request); });
  with_location([&] { refuse_loose_units(source.remarks, request, matches); });
  if (source.max_rows > request.max_rows)
    throw InputError(formatted("{} has {} rows, and may have {}", file, source.max_rows, request.max_rows));
  with_location([&] {
    require_host_memory(static_cast<double>(source.max_rows) *
                        (request.bytes_per_row + 4 + 16.0 * static_cast<double>(matches.size())));
  });
  std::vector<std::size_t> picked;
  for (const ColumnMatch& match : matches) {
    if (match.index != no_column) picked.push_back(match.index);
  }
  const char decimal_mark = source.decimal_mark(picked);
  std::vector<ColumnReader> readers;
  readers.reserve(picked.size());
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (matches[i].index != no_column)
      readers.emplace_back(request.columns[i], source.headings[matches[i].index], matches[i].taken,
                           decimal_mark, source.max_rows);
  }
  if (request.wants_names && name_column(source.headings) != no_column)
    picked.push_back(name_column(source.headings));

  NumberTable table{.file = file};
  std::size_t rows = 0;
  source.for_each_row(picked, [&](std::size_t line, std::span<const Cell> cells) {
    if (++rows % 65'536 == 0) throw_if_cancelled();
    for (std::size_t i = 0; i < readers.size(); ++i) readers[i].add(cells[i]);
    if (line > 0) table.lines.push_back(static_cast<std::uint32_t>(line));
    const auto* name = cells.size() > readers.size() ? std::get_if<std::string_view>(&cells.back()) : nullptr;
    if (request.wants_names) table.names.push_back(name != nullptr ? printable(*name) : "");
  });
  if (rows == 0) throw InputError(file + " has no rows");
  auto reader = readers.begin();
  for (const ColumnMatch& match : matches)
    table.columns.push_back(match.index == no_column ? ParsedColumn{}
                                                     : with_location([&] { return reader++->finish(); }));
  table.report = {.text = report_of(table, request), .columns = column_choices(source.headings)};
  return table;
}

}  // namespace

TableRequest& TableRequest::chosen_by(const std::string& key, std::string_view chosen) {
  Cells parts = split_cells(chosen, ',');
  if (parts.size() > columns.size())
    throw InputError(key,
                     formatted("it names {} columns, but only {} are read", parts.size(), columns.size()));
  parts.resize(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i)
    std::tie(columns[i].key, columns[i].chosen) = std::tie(key, parts[i]);
  return *this;
}

std::string NumberTable::location_of(std::size_t row) const {
  return lines.empty() ? formatted("{}{}row {}", file, file.empty() ? "" : ": ", row + 1)
                       : formatted("{}:{}", file, lines.at(row));
}

void NumberTable::report_to(std::vector<InputReport>& reports, const std::string& key) const {
  if (!file.empty()) reports.push_back({key, report.text, report.columns});
}

NumberTable read_table(const std::filesystem::path& path, const TableRequest& request) {
  const std::unique_ptr<TableFile> source = open_table(path, request);
  try {
    return read_columns(*source, path.string(), request);
  } catch (const InputError& error) {
    throw error.with_columns(column_choices(source->headings));
  }
}

std::vector<std::string> columns_of_table(const std::filesystem::path& path, const TableRequest& request) {
  return column_choices(open_table(path, request)->headings);
}

NumberTable read_rows(const Rows& rows, const TableRequest& request, const Definitions& definitions) {
  if (rows.source.is_text() && !rows.source.text().empty()) return read_table(rows.source.text(), request);
  NumberTable table{std::vector<ParsedColumn>(request.columns.size())};
  if (rows.source.is_text()) return table;
  if (rows.source.list().size() > request.max_rows)
    throw InputError(formatted("there may be at most {} rows", request.max_rows));
  Value::List numbers;
  for (const Value& row : rows.source.list()) {
    const std::span cells = std::span(row.list()).first(std::min(row.list().size(), table.columns.size()));
    if (request.wants_names)
      table.names.push_back(row.list().size() > cells.size() ? row.list().back().typed() : "");
    numbers.emplace_back(Value::List(cells.begin(), cells.end()));
  }
  for (const std::vector<double>& row : evaluate_rows({numbers}, definitions)) {
    for (std::size_t i = 0; i < table.columns.size(); ++i)
      table.columns[i].values.push_back(i < row.size() ? row[i] : NAN);
  }
  return table;
}

std::vector<std::vector<double>> evaluate_rows(const Rows& rows, const Definitions& definitions) {
  std::vector<std::vector<double>> table;
  for (const Value& row : rows.source.list()) {
    std::vector<double>& numbers = table.emplace_back();
    for (const Value& cell : row.list()) {
      numbers.push_back(cell.is_text() ? evaluate_constant(cell.text(), definitions) : cell.number());
      if (!std::isfinite(numbers.back()))
        throw InputError(formatted("row {}: {} is not finite", table.size(), excerpt(cell.typed())));
    }
  }
  return table;
}

}  // namespace warpglass
