// The one reader of tables: text with any usual separator, IPAC, ECSV and FITS.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "compute/base/geometry.h"
#include "compute/base/value.h"
#include "compute/formula/definitions.h"
#include "compute/io/table/units.h"

namespace warpglass {

struct WantedColumn {
  enum class Kind : std::uint8_t {
    number,
    time,             ///< Dates and clock times too.
    right_ascension,  ///< In degrees. A sexagesimal one is in hours, unless it says otherwise.
    error,            ///< Of the column before. A file need not have one.
  };

  std::vector<std::string> names;  ///< In lower case. The first is what messages call it.
  /// What it may measure; with no unit, the first. If there are none, any unit is taken as it stands.
  std::vector<Dimension> dimensions;
  Kind kind = Kind::number;
  bool may_be_missing = false;  ///< Then a missing reading is NaN.
  bool is_ranked = false;       ///< Of two columns with names of its, the earlier name wins.
  bool has_free_unit = false;   ///< With no unit, it is in none in particular.
  std::string key;              ///< The scene key that chooses it.
  std::string chosen;           ///< What that says: a name or a number, perhaps with a unit in brackets.
};

struct TableRequest {
  std::vector<WantedColumn> columns;
  /// Whether every such table has its columns in this order, so that a header's words need not be known.
  bool has_usual_order = false;
  /// A row's name follows its numbers in a scene. In a file it is in the column headed name, station or the
  /// like.
  bool wants_names = false;
  std::size_t max_rows = 200'000'000;
  double bytes_a_row = 0;  ///< The memory that the caller will need for each.

  /// Gives every column this key, and its part of `chosen`, which is a list with commas.
  TableRequest& chosen_by(const std::string& key, std::string_view chosen);
};

/// One wanted column's values, in the base unit of its dimension, and where they came from.
struct TakenColumn {
  std::vector<double> values;  ///< None, if it is an error that the file lacks.
  std::string heading;         ///< In lower case and without its unit; empty if the file gives none.
  std::string unit_text;       ///< Likewise, as it is written.
  Unit unit;
  Moment::Kind time_kind = Moment::Kind::elapsed;
  std::string source;  ///< For a report: "'Stage' (ft)", or "column 2".
};

struct NumberTable {
  std::vector<TakenColumn> columns;
  std::string file;                  ///< Empty for rows that stand in a scene.
  std::vector<std::uint32_t> lines;  ///< Of each row in a text file.
  std::vector<std::string> names;    ///< Of each row, if they were asked for. A row may have an empty one.
  InputReport report;                ///< With no key.

  [[nodiscard]] std::size_t rows() const { return columns.empty() ? 0 : columns.front().values.size(); }
  [[nodiscard]] double at(std::size_t row, std::size_t column) const { return columns[column].values[row]; }
  /// "stars.csv:12" or "row 3", for an error message.
  [[nodiscard]] std::string place_of(std::size_t row) const;
  /// Adds its report to those of a run, if it came from a file.
  void report_to(std::vector<InputReport>& reports, const std::string& key) const;
};

/// It never skips a row of data, overrules a header or drops a unit. Where it cannot tell, it throws
/// InputError with the file, the line and the key that would settle it.
NumberTable read_table(const std::filesystem::path& path, const TableRequest& request);

/// A parameter's rows: from its file, or inline, where a cell may be a formula of the constants.
NumberTable read_rows(const Rows& rows, const TableRequest& request, const Definitions& definitions);
/// Inline rows, which may differ in length.
std::vector<std::vector<double>> evaluate_rows(const Rows& rows, const Definitions& definitions);

}  // namespace warpglass
