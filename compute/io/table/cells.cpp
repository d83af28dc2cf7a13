// Splits lines at their separators, and parses numbers and angles in any common notation.
#include "compute/io/table/cells.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "compute/base/error.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

constexpr std::string_view no_break_space = "\u00A0";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Appends what follows an opening quote to `cell`, and returns the position after the closing quote.
std::size_t read_quoted(std::string_view line, std::size_t at, std::string& cell) {
  for (; at < line.size(); ++at) {
    if (line[at] == '"' && line.substr(++at, 1) != "\"") return at;
    cell += line[at];
  }
  return std::string_view::npos;
}

/// The digits without their thousands separators. Returns nothing unless the separators are three digits
/// apart.
std::optional<std::string> ungrouped(std::string_view whole) {
  std::string digits;
  const std::size_t first = whole.find_first_of("0123456789");
  for (std::size_t i = 0; i < whole.size(); ++i) {
    const bool wants_mark = i > first && (whole.size() - i) % 4 == 0;
    if (wants_mark ? is_digit(whole[i]) || whole[first] == '0' : (i > first && !is_digit(whole[i])))
      return std::nullopt;
    if (!wants_mark) digits += whole[i];
  }
  return digits;
}

}  // namespace

bool split_cells(std::string_view line, char separator, Cells& cells) {
  const std::string_view blanks = separator == '\t' ? " " : " \t";
  const std::string_view ends = separator == ' ' ? blanks : std::string_view(&separator, 1);
  std::string plain;
  if (line.find(no_break_space) != std::string_view::npos) {
    plain = line;
    for (std::size_t at = 0; (at = plain.find(no_break_space, at)) != std::string::npos;)
      plain.replace(at, 2, " ");
    line = plain;
  }
  cells.clear();
  for (std::size_t at = 0; at <= line.size(); ++at) {
    at = std::min(line.find_first_not_of(blanks, at), line.size());
    if (separator == ' ' && at == line.size()) break;
    std::string& cell = cells.emplace_back();
    if (line.substr(at, 1) == "\"") at = read_quoted(line, at + 1, cell);
    if (at == std::string_view::npos) return false;
    const std::size_t end = std::min(line.find_first_of(ends, at), line.size());
    cell += line.substr(at, end - at);
    if (const std::string_view inner = trimmed(cell); inner.size() < cell.size()) cell = std::string(inner);
    at = end;
  }
  return true;
}

Cells split_cells(std::string_view line, char separator) {
  Cells cells;
  split_cells(line, separator, cells);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<double> parse_cell_number(std::string_view cell, char decimal_mark) {
  if (const auto plain = parse_number(cell);
      plain && (decimal_mark == '.' || cell.find('.') == std::string_view::npos))
    return plain;
  constexpr std::size_t max_number_bytes = 400;
  if (cell.empty() || cell.size() > max_number_bytes || !is_digit(cell.back())) return std::nullopt;
  std::string text(cell);
  for (const auto& [from, to] : std::to_array<std::pair<std::string_view, std::string_view>>({{"−", "-"},
                                                                                              {"–", "-"},
                                                                                              {"\u202F", " "},
                                                                                              {"\u2009", " "},
                                                                                              {"’", " "},
                                                                                              {"'", " "},
                                                                                              {"D", "e"},
                                                                                              {"d", "e"}})) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos;)
      text.replace(at, from.size(), to);
  }
  const char group_mark = decimal_mark == '.' ? ',' : '.';
  const std::size_t end = std::min(text.find_first_of({decimal_mark, 'e', 'E'}), text.size());
  if (text.find(group_mark, end) != std::string::npos) return std::nullopt;
  if (text.find_first_of({group_mark, ' '}) < end) {
    const std::optional<std::string> digits = ungrouped(std::string_view(text).substr(0, end));
    if (!digits || text.find_first_not_of(std::string("+-0123456789 ") + group_mark) < end)
      return std::nullopt;
    text.replace(0, end, *digits);
  }
  std::ranges::replace(text, ',', '.');
  return parse_number(text);
}

bool is_number(std::string_view cell) { return parse_cell_number(cell, '.') || parse_cell_number(cell, ','); }

bool is_missing_marker(std::string_view cell) {
  constexpr auto marks =
      std::to_array<std::string_view>({"nan", "-nan", "na", "n/a", "n.a.", "#n/a", "<na>", "null", "none",
                                       "nil", "missing", "nodata", "m", "mm", "indef", "–", "—", "\\n"});
  return cell.find_first_not_of("-.?*") == std::string_view::npos ||
         (cell.size() < 8 && std::ranges::count(marks, lower_case(cell)) > 0);
}

bool is_sentinel(std::string_view cell, double number) {
  const double size = std::abs(number);
  if (size < 99) return false;
  if (number == -32'768 || size == 32'767 || number == -7999 || number == -6999 || size >= 1e20) return true;
  const std::string digits = exact_text(size);
  // A reading may well be 99 or 999, and is then written like the others.
  const bool is_plain = number > 0 && number < 9999 && cell.find_first_of(".,") == std::string_view::npos;
  return !is_plain && digits.find_first_not_of("9.") == std::string::npos;
}

void DecimalMarks::note(std::string_view cell) {
  const bool has_point = cell.find('.') != std::string_view::npos;
  const bool has_comma = cell.find(',') != std::string_view::npos;
  if (!has_comma && (!has_point || !point_.sure.empty())) return;
  const bool fits_point = parse_cell_number(cell, '.').has_value();
  const bool fits_comma = parse_cell_number(cell, ',').has_value();
  if (!fits_point && !fits_comma) return;
  const bool is_doubtful = fits_point && fits_comma;
  Evidence& evidence = (is_doubtful ? has_point : fits_point) ? point_ : comma_;
  std::string& first = is_doubtful ? evidence.doubtful : evidence.sure;
  if (first.empty()) first = cell;
  evidence.other_groups = evidence.other_groups || (!is_doubtful && (fits_point ? has_comma : has_point));
}

char DecimalMarks::decide(char separator) const {
  const std::string& with_point = point_.sure.empty() ? point_.doubtful : point_.sure;
  const std::string& with_comma = comma_example();
  if (comma_.sure.empty() &&
      (with_comma.empty() || point_.other_groups || (separator == ',' && !with_point.empty())))
    return '.';
  if (point_.sure.empty() &&
      (comma_.other_groups || (with_point.empty() && (!comma_.sure.empty() || separator == ';'))))
    return ',';
  if (with_point.empty()) {
    throw InputError("the comma in " + excerpt(with_comma) +
                     " may mark decimals or thousands. Save the file with no thousands separator, or with "
                     "semicolons between its columns");
  }
  throw InputError(excerpt(with_comma) + " has a comma and " + excerpt(with_point) +
                   " a point; use one decimal mark, and no thousands separator");
}

std::optional<Sexagesimal> parse_sexagesimal(std::string_view cell) {
  if (cell.empty() || cell.size() > 60) return std::nullopt;
  // A small s marks seconds, and a capital the south.
  const bool has_compass = std::string_view("NSEW").find(cell.back()) != std::string_view::npos &&
                           cell.find('H') == std::string_view::npos;
  // The sign belongs to the whole angle. Parsed as a number, "-00" would lose it.
  const bool is_negative = cell.starts_with('-') || cell.starts_with("−") ||
                           (has_compass && (cell.ends_with('S') || cell.ends_with('W')));
  if (has_compass) cell.remove_suffix(1);
  for (const std::string_view sign : {"-", "+", "−"}) {
    if (cell.starts_with(sign)) cell.remove_prefix(sign.size());
  }
  std::string text = lower_case(cell);
  const auto has = [&text](std::string_view mark) { return text.find(mark) != std::string::npos; };
  Sexagesimal angle{.degrees_per_unit = has("h") ? 15.0 : (has("d") || has("°") || has_compass ? 1.0 : 0.0)};
  for (const std::string_view mark : {":", "h", "d", "m", "s", "°", "′", "″", "'", "\""}) {
    for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos;)
      text.replace(at, mark.size(), " ");
  }
  const Cells parts = split_cells(text, ' ');
  if (parts.size() < (angle.degrees_per_unit > 0 ? 1 : 2) || parts.size() > 3) return std::nullopt;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::string_view allowed = i + 1 < parts.size() ? "0123456789" : "0123456789.,";
    const std::optional<double> part =
        parse_cell_number(parts[i], parts[i].find(',') != std::string::npos ? ',' : '.');
    if (!part || parts[i].find_first_not_of(allowed) != std::string::npos || (i > 0 && *part > 60))
      return std::nullopt;
    angle.value += (is_negative ? -*part : *part) / std::pow(60, i);
  }
  return angle;
}

}  // namespace warpglass
