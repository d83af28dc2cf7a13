// How a text table is laid out: its separator, its header, and the line on which its rows begin.
#pragma once

#include "compute/io/table/cells.h"
#include "compute/io/table/table_file.h"

namespace warpglass {

using Lines = std::span<const std::string_view>;

struct TextLayout {
  /// Gives false if the line ends inside quotes.
  bool split(std::string_view line, Cells& cells) const;
  /// Whether the line holds no row: it is blank, a rule or a comment.
  [[nodiscard]] bool is_filler(std::string_view line) const;

  char separator = ' ';
  std::vector<std::size_t> bars;     ///< In an IPAC table, the places between its columns.
  std::vector<std::size_t> triples;  ///< Columns that hold an angle as three numbers between blanks.
  std::vector<Heading> headings;
  std::size_t header_line = 0;  ///< From 0. With no header, that of the first row.
  std::size_t first_line = 0;
};

/// Whether it is a number, a date, a clock time or an angle.
bool is_value(std::string_view cell);

/// Throws InputError, naming the file.
TextLayout find_layout(Lines lines, const TableRequest& request, const std::string& file);

}  // namespace warpglass
