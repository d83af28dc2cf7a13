// Which of a table's columns are the wanted ones, and what their units are.
#pragma once

#include "compute/io/table/table_file.h"

namespace warpglass {

inline constexpr std::size_t no_column = SIZE_MAX;

struct ColumnMatch {
  std::size_t index = no_column;
  ParsedColumn taken;  ///< It has no values yet.
};

/// Returns a match for each wanted column. Throws InputError, which names the key that would settle the
/// matter, but no file or line.
std::vector<ColumnMatch> match_columns(std::span<const Heading> headings, const TableRequest& request);
/// A sentence on how to give the unit of the wanted column `i`, which is the file's column `index`.
std::string unit_advice(std::span<const WantedColumn> wanted, std::size_t i, std::size_t index);
/// The column that holds the rows' names, or no_column.
std::size_t name_column(std::span<const Heading> headings);

/// How well some words would serve as a header.
struct HeaderScore {
  std::size_t named = 0;       ///< How many of the wanted columns they name.
  std::size_t recognised = 0;  ///< How many of the words are a wanted name, or carry a unit.
  bool has_chosen = false;     ///< One of them is a name that the user chose.
  bool is_in_order = true;     ///< Each name stands where its column would with no header.
};
HeaderScore score_header(std::span<const std::string> words, const TableRequest& request);
/// Whether the words are exactly a name of a wanted column, perhaps with a unit.
bool is_wanted_name(const std::string& words, const TableRequest& request);

/// The columns as a user would choose them: by name where that is unique, and otherwise by number.
std::vector<std::string> column_choices(std::span<const Heading> headings);

}  // namespace warpglass
