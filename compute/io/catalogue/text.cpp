// Catalogues as text: CSV and its kin, blanks between the columns, ECSV, SkyServer and VizieR.
#include <algorithm>
#include <array>
#include <format>

#include "compute/core/error.h"
#include "compute/core/text.h"
#include "compute/io/catalogue/angles.h"
#include "compute/io/cells.h"
#include "compute/io/files.h"

namespace warpglass {
namespace {

using Cells = std::vector<std::string>;
using Lines = std::span<const std::string_view>;

/// The comma comes late, as it may be a decimal mark.
constexpr std::array separators{'\t', ';', '|', ',', ' '};

bool is_comment(std::string_view line) {
  return trimmed(line).starts_with('#') || trimmed(line).starts_with('%') || line.starts_with('\\');
}
bool is_rule(std::string_view line) { return line.find_first_not_of("-=+|;, \t") == std::string_view::npos; }
bool has_digit(std::string_view text) { return text.find_first_of("0123456789") != std::string_view::npos; }

struct Layout {
  char separator = ' ';
  AngleColumn ra;
  AngleColumn dec;
  std::size_t first_line = 0;  ///< From 0.
  Cells headings;              ///< None, if the file has no header.
  std::size_t cells = 0;
};

/// ECSV gives it in a comment: "# - {name: ra, unit: deg, datatype: float64}".
std::string declared_unit(Lines preamble, const std::string& heading) {
  for (const std::string_view line : preamble) {
    const std::size_t unit = line.find("unit: ");
    if (line.find("name: " + heading + ",") != std::string_view::npos && unit != std::string_view::npos)
      return lower_case(line.substr(unit + 6, line.find_first_of(",}", unit) - unit - 6));
  }
  return "";
}

std::optional<Layout> layout_under(Lines lines, std::size_t header, char separator,
                                   const SkyColumns& columns) {
  const std::string_view line = lines[header];
  const Cells headings = split_cells(
      is_comment(line) ? line.substr(std::min(line.find_first_not_of("#% "), line.size())) : line, separator);
  const std::optional<AngleColumn> ra = find_angle_column(headings, SkyAxis::ra, columns.ra);
  const std::optional<AngleColumn> dec = find_angle_column(headings, SkyAxis::dec, columns.dec);
  if (!ra || !dec || ra->index == dec->index) return std::nullopt;
  Layout layout{separator, *ra, *dec, header + 1, headings, headings.size()};
  const Cells units = layout.first_line < lines.size()
                          ? split_cells(lower_case(lines[layout.first_line]), separator)
                          : Cells{};
  const auto unit_of = [&](const AngleColumn& column) {
    return column.index < units.size() ? units[column.index] : "";
  };
  const bool has_units = is_angle_unit(unit_of(*ra)) ||
                         (!units.empty() && std::ranges::all_of(units, [](const std::string& each) {
                           return is_angle_unit(each);
                         }));
  for (AngleColumn* column : {&layout.ra, &layout.dec}) {
    if (column->unit.empty())
      column->unit =
          has_units ? unit_of(*column) : declared_unit(lines.first(header), headings[column->index]);
  }
  layout.first_line += has_units ? 1 : 0;
  return layout;
}

/// With no header: two columns of angles, six of their parts, or those that the user has numbered.
Layout bare_layout(Lines lines, const SkyColumns& columns, const std::string& file) {
  const bool is_numbered = parse_number(columns.ra) && parse_number(columns.dec);
  const auto is_data = [](std::string_view line) { return !is_comment(line) && !is_rule(line); };
  const auto first = std::ranges::find_if(lines, is_data);
  if (first == lines.end()) throw InputError(file + " has no rows");
  for (auto line = first; line != lines.end() && line - first < 3; ++line) {
    for (const char separator : separators) {
      const Cells cells = split_cells(*line, separator);
      const std::size_t count = separator == ' ' && cells.size() == 6 && !is_numbered &&
                                        cells[0].find_first_of(".:") == std::string::npos
                                    ? 2
                                    : cells.size();
      const std::optional<AngleColumn> ra =
          find_angle_column(cells, SkyAxis::ra, is_numbered ? columns.ra : "1");
      const std::optional<AngleColumn> dec =
          find_angle_column(cells, SkyAxis::dec, is_numbered ? columns.dec : "2");
      const auto is_angle = [&](const AngleColumn& column) {
        return has_digit(cells[column.index].substr(0, 4));
      };
      if (ra && dec && is_angle(*ra) && is_angle(*dec) &&
          (is_numbered || (line == first && count == 2 && columns.ra.empty() && columns.dec.empty())))
        return {separator, {ra->index}, {dec->index}, static_cast<std::size_t>(line - lines.begin()),
                {},        count};
    }
  }
  throw InputError(
      std::format("{}:{}: {} has no columns named {} and {}; choose them with ra_column and dec_column, by "
                  "name or number",
                  file, first - lines.begin() + 1, excerpt(*first), columns.ra.empty() ? "ra" : columns.ra,
                  columns.dec.empty() ? "dec" : columns.dec));
}

/// The header is the first line that names both columns; or if only comments do, the last of those before the
/// data.
Layout layout_of(Lines lines, const SkyColumns& columns, const std::string& file) {
  std::optional<Layout> found;
  const bool is_numbered = parse_number(columns.ra) && parse_number(columns.dec);
  for (std::size_t line = 0; line < std::min(lines.size(), longest_preamble) && !is_numbered; ++line) {
    std::optional<Layout> own;
    for (const char separator : separators) own = own ? own : layout_under(lines, line, separator, columns);
    if (own && !is_comment(lines[line])) return *own;
    if (own) found = own;
    if (found && !is_comment(lines[line]) && has_digit(lines[line])) break;
  }
  return found ? *found : bare_layout(lines, columns, file);
}

SkyPlace place_in(Cells cells, const Layout& layout) {
  // Between blanks, a sexagesimal angle is three cells.
  if (layout.separator == ' ' && cells.size() == layout.cells + 4) {
    for (const std::size_t index :
         {std::min(layout.ra.index, layout.dec.index), std::max(layout.ra.index, layout.dec.index)}) {
      const auto first = cells.begin() + static_cast<std::ptrdiff_t>(index);
      *first = joined(std::span(first, 3), " ");
      cells.erase(first + 1, first + 3);
    }
  }
  if (cells.size() > layout.cells ? !layout.headings.empty() || layout.separator == ' '
                                  : cells.size() < layout.cells && layout.separator == ' ')
    throw InputError(
        std::format("this row has {} values, but there are {} columns", cells.size(), layout.cells));
  cells.resize(std::max(cells.size(), layout.cells));
  return {degrees_in(cells[layout.ra.index], SkyAxis::ra, layout.ra.unit),
          degrees_in(cells[layout.dec.index], SkyAxis::dec, layout.dec.unit)};
}

}  // namespace

std::vector<SkyPlace> read_text_catalogue(const std::filesystem::path& path, const SkyColumns& columns) {
  const std::string text = read_text(path);
  const std::vector<std::string_view> lines = table_lines(text, path.string(), 3 * sizeof(SkyPlace));
  const Layout layout = layout_of(lines, columns, path.string());
  std::vector<SkyPlace> places;
  for (std::size_t line = layout.first_line; line < lines.size(); ++line) {
    if (is_comment(lines[line]) || is_rule(lines[line])) continue;
    Cells cells = split_cells(lines[line].substr(0, lines[line].find(" #")), layout.separator);
    if (cells.empty() || cells == layout.headings) continue;
    try {
      places.push_back(place_in(std::move(cells), layout));
    } catch (const InputError& error) {
      throw InputError(std::format("{}:{}: {}", path.string(), line + 1, error.what()));
    }
  }
  if (places.empty()) throw InputError(path.string() + " has no rows");
  return places;
}

}  // namespace warpglass
