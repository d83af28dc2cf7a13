// Values that a text table spreads over several columns: dates with their times and zones, and angles.
#pragma once

#include "compute/io/table/cells.h"
#include "compute/io/table/table_file.h"

namespace warpglass {

/// How many names from `first` on are those of a year, a month, a day and so on. A date needs three.
std::size_t date_parts_at(std::span<const std::string> names, std::size_t first);

/// These mark the later columns of each such value as parts of its first. `sample` is one row.
void join_parts_of_dates(std::span<Heading> headings, const Cells& sample);
void join_parts_of_angles(std::span<Heading> headings);

/// Appends its parts to the cell of that column, and gives the whole.
std::string_view whole_cell(std::span<const Heading> headings, Cells& cells, std::size_t column);

}  // namespace warpglass
