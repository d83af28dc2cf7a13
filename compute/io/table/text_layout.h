// How a text table is laid out: its separator, its header, and the line on which its rows begin.
#pragma once

#include "compute/io/table/cells.h"
#include "compute/io/table/table_file.h"

namespace warpglass {

using Lines = std::span<const std::string_view>;

struct TextLayout {
  /// Returns false if the line ends inside quotes.
  bool split(std::string_view line, Cells& cells) const;
  /// Whether the line holds no row: it is blank, a rule or a comment.
  [[nodiscard]] bool holds_no_row(std::string_view line) const;

  char separator = ' ';
  std::vector<std::size_t> bars;     ///< The positions of the bars between an IPAC table's columns.
  std::vector<std::size_t> triples;  ///< Columns that hold an angle as three numbers between blanks.
  std::vector<Heading> headings;
  std::size_t header_line = 0;  ///< It counts from 0. With no header, it is the first row's line.
  std::size_t first_line = 0;
};

/// Whether it is a number, a date, a clock time or an angle.
bool is_value(std::string_view cell);

/// Works out the layout of a table's lines. Throws InputError, naming the file.
TextLayout find_layout(Lines lines, const TableRequest& request, const std::string& file);

/// How many names from `first` on are those of a year, a month, a day and so on. Returns 0 for fewer than
/// three.
std::size_t date_parts_at(std::span<const std::string> names, std::size_t first);

/// A date or an angle may be spread over several columns. These mark its later columns as parts of its first.
/// `sample` is one row.
void join_parts_of_dates(std::span<Heading> headings, const Cells& sample);
void join_parts_of_angles(std::span<Heading> headings);

/// Appends the later parts to the cell of that column, and returns the whole.
std::string_view joined_cell(std::span<const Heading> headings, Cells& cells, std::size_t column);

}  // namespace warpglass
