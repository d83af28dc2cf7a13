// Turns one column's cells into numbers, allowing for its unit, its dates, and its markers for missing
// readings.
#pragma once

#include <array>

#include "compute/io/table/columns.h"
#include "compute/io/table/dates.h"

namespace warpglass {

class ColumnReader {
 public:
  ColumnReader(const WantedColumn& wanted, const Heading& heading, ParsedColumn taken, char decimal_mark,
               std::size_t max_rows);

  /// Throws InputError if the cell is not what the column must hold.
  void add(const Cell& cell);
  /// Resolves what only the whole column can tell, and returns the column. Throws InputError.
  ParsedColumn finish();

 private:
  void add_number(double number, std::string_view text);
  void add_moment(std::string_view text, Moment moment);
  void resolve_sentinels();
  void resolve_dates();
  void recognise_numbered_dates();

  const WantedColumn* wanted_;
  std::string null_marker_;
  ParsedColumn taken_;
  char decimal_mark_;
  std::vector<std::size_t> sentinels_;  ///< Rows that may be missing readings.
  /// The dates again, read with the month first.
  std::vector<double> month_first_;
  std::array<std::string, 2> counterexamples_;  ///< For each DateOrder, a date that rules it out.
  std::string doubtful_date_;
  std::string first_date_;
  std::string last_date_;
  bool may_be_year_first_ = true;
};

}  // namespace warpglass
