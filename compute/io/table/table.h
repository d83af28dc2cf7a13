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
    time,  ///< Dates and clock times are accepted too.
    /// The result is in degrees. A sexagesimal value is in hours, unless it says otherwise.
    right_ascension,
    error,  ///< The uncertainty of the column before. A file need not have one.
    /// A number that a file need not have. Only a heading that is exactly one of `names` is taken.
    optional,
    /// The same, but a heading that has the first of `names` among its words will do.
    loosely_named,
  };

  std::vector<std::string> names;  ///< Its usual headings, in lower case. Messages use the first.
  /// What it may measure. A column with no unit gets the first. If the list is empty, values are not
  /// converted.
  std::vector<Dimension> dimensions;
  Kind kind = Kind::number;
  bool may_be_missing = false;    ///< If so, a missing reading becomes NaN.
  bool is_ranked = false;         ///< If two columns match, the one with the earlier of `names` wins.
  bool unit_is_optional = false;  ///< If the file gives no unit, none is assumed.
  std::string key;                ///< The scene key that chooses it.
  std::string chosen;             ///< That key's value: a name or a number, perhaps with a unit in brackets.
  std::string advice;  ///< Optional: the end of the message for a header that has several such columns.

  [[nodiscard]] bool is_optional() const { return kind == Kind::optional || kind == Kind::loosely_named; }
  [[nodiscard]] bool is_required() const { return kind != Kind::error && !is_optional(); }
};

struct TableRequest {
  std::vector<WantedColumn> columns;
  /// Whether every such table has its columns in this order, so that a header's words need not be known.
  bool has_usual_order = false;
  /// Whether to read a name for each row. In a scene, it follows the row's numbers. In a file, it is in the
  /// column headed name, station or the like.
  bool wants_names = false;
  std::size_t max_rows = 200'000'000;
  double bytes_per_row = 0;  ///< The memory that the caller will need for each row.

  /// Gives every column this key, and its part of `chosen`, which is a list with commas.
  TableRequest& chosen_by(const std::string& key, std::string_view chosen);
};

/// One wanted column's values, in the base unit of its dimension, and where they came from.
struct ParsedColumn {
  std::vector<double> values;  ///< It is empty for an optional column that the file lacks.
  std::string heading;         ///< The heading in lower case, without its unit. It may be empty.
  std::string unit_text;       ///< The unit as it is written. It may be empty.
  Unit unit;
  Moment::Kind time_kind = Moment::Kind::elapsed;
  std::string source;  ///< How a report refers to it: "'Stage' (ft)", or "column 2".
};

struct NumberTable {
  std::vector<ParsedColumn> columns;
  std::string file;                  ///< It is empty for rows that are written in the scene itself.
  std::vector<std::uint32_t> lines;  ///< Each row's line number, if the file is text.
  std::vector<std::string> names;    ///< Each row's name, if names were asked for. A name may be empty.
  InputReport report;                ///< Its key is not filled in.

  [[nodiscard]] std::size_t rows() const { return columns.empty() ? 0 : columns.front().values.size(); }
  [[nodiscard]] double at(std::size_t row, std::size_t column) const { return columns[column].values[row]; }
  /// Where a row came from, for an error message: "stars.csv:12" or "row 3".
  [[nodiscard]] std::string location_of(std::size_t row) const;
  /// Adds its report to those of a run, if it came from a file.
  void report_to(std::vector<InputReport>& reports, const std::string& key) const;
};

/// Reads the wanted columns of a file. It never skips a row of data, overrules a header or drops a unit.
/// Where it cannot tell, it throws InputError with the file, the line and the key that would settle it.
NumberTable read_table(const std::filesystem::path& path, const TableRequest& request);

/// A file's columns, as a user would choose them: by name where that is unique, and otherwise by number.
std::vector<std::string> columns_of_table(const std::filesystem::path& path, const TableRequest& request);

/// Reads a parameter's rows, from its file or from the scene. In the scene, a cell may be a formula of the
/// constants.
NumberTable read_rows(const Rows& rows, const TableRequest& request, const Definitions& definitions);
/// Evaluates rows that are written in the scene. They may differ in length.
std::vector<std::vector<double>> evaluate_rows(const Rows& rows, const Definitions& definitions);

}  // namespace warpglass
