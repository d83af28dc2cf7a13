// Which of a table's cells are the wanted columns.
#pragma once

#include "compute/io/table_reader.h"

namespace warpglass {

struct Heading {
  std::string name;
  std::string unit;
};

inline constexpr std::size_t no_cell = SIZE_MAX;

struct ColumnSource {
  std::size_t cell = 0;
  double factor = 1;
  Heading heading;
};

std::size_t count_required(std::span<const WantedColumn> wanted);
std::vector<std::string> usual_names(std::span<const WantedColumn> wanted);

/// "Level (cm)" has the name "level" and the unit "cm".
std::vector<Heading> headings_of(std::string_view line, char separator);

/// Columns that the header names go by name. The rest take the remaining cells in order, if that leaves none
/// over. An optional one takes only the last cell, and only if that holds a number.
std::vector<ColumnSource> find_columns(std::span<const WantedColumn> wanted,
                                       const std::vector<Heading>& given, std::size_t cell_count,
                                       bool ends_with_number);

}  // namespace warpglass
