#include "compute/io/cells.h"

#include <algorithm>
#include <format>

#include "compute/core/error.h"
#include "compute/core/text.h"
#include "compute/io/files.h"

namespace warpglass {

std::vector<std::string_view> table_lines(std::string_view text, const std::string& file,
                                          std::size_t row_bytes) {
  constexpr std::size_t longest_line = 20'000;
  std::vector<std::string_view> lines;
  try {
    lines = split_lines(text);
    require_room_to_read(static_cast<double>(lines.size() * row_bytes));
  } catch (const InputError& error) {
    throw InputError(std::format("{}: {}", file, error.what()));
  }
  const auto too_long =
      std::ranges::find_if(lines, [](std::string_view line) { return line.size() > longest_line; });
  if (too_long != lines.end()) {
    throw InputError(std::format("{}:{}: this line has {} bytes, and a table's may have {}", file,
                                 too_long - lines.begin() + 1, too_long->size(), longest_line));
  }
  return lines;
}

std::vector<std::string> split_cells(std::string_view line, char separator) {
  constexpr std::string_view no_break_space = "\u00A0";
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    char letter = line[i];
    if (line.substr(i).starts_with(no_break_space)) {
      letter = ' ';
      ++i;
    }
    if (letter == '"') {
      quoted = !quoted;
    } else if (quoted || (letter != separator && (separator != ' ' || letter != '\t'))) {
      cells.back() += letter;
    } else if (separator != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<double> number_in(std::string_view cell) {
  if (const auto plain = parse_number(cell)) return plain;
  constexpr std::size_t longest_number = 400;
  if (cell.empty() || cell.size() > longest_number || cell.ends_with(',')) return std::nullopt;
  std::string text(cell);
  constexpr std::string_view minus = "−";
  for (std::size_t at = 0; (at = text.find(minus)) != std::string::npos;) text.replace(at, minus.size(), "-");
  std::ranges::replace(text, ',', '.');
  std::ranges::replace_if(text, [](char letter) { return letter == 'D' || letter == 'd'; }, 'e');
  return parse_number(text);
}

void DecimalMarks::note(std::string_view cell) {
  if (with_point_.empty() && cell.find('.') != std::string_view::npos) with_point_ = cell;
  if (with_comma_.empty() && cell.find(',') != std::string_view::npos) with_comma_ = cell;
  if (!with_point_.empty() && !with_comma_.empty()) {
    throw InputError(excerpt(with_comma_) + " has a comma and " + excerpt(with_point_) +
                     " a point; use one decimal mark, and no thousands separator");
  }
}

}  // namespace warpglass
