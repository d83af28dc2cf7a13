#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "compute/core/parameter_table.h"
#include "compute/formula/definitions.h"

namespace warpglass {

struct WantedColumn {
  std::vector<std::string> names;  ///< In lower case. The first is the usual one.
  /// Units that a header may give in brackets, and their factors. If there are any, others are refused.
  std::vector<std::pair<std::string, double>> units;
  bool may_be_nan = false;
  bool is_optional = false;  ///< Only the last may be. If a file lacks it, its values are NaN.
};

/// A row's name follows its numbers in a scene. In a file it is in the column headed name, station or the
/// like.
enum class RowNames : std::uint8_t { ignored, wanted };

/// Finite numbers, with one value in each row for each wanted column.
struct NumberRows {
  std::vector<std::vector<double>> rows;
  std::string file;                   ///< Empty for rows that stand in a scene.
  std::vector<std::size_t> lines;     ///< Of each row in the file.
  std::vector<std::string> headings;  ///< What the file calls each wanted column; empty if it does not.
  std::vector<std::string> units;     ///< Likewise.
  std::vector<std::string> names;     ///< Of each row, if they were asked for. A row may have an empty one.
  std::vector<double> factors;        ///< By which each column has been multiplied.

  /// "stars.csv:12" or "row 3", for an error message.
  [[nodiscard]] std::string place_of(std::size_t row) const;
};

/// The one reader of text tables. It finds the separator, skips titles, comments and blank lines, and
/// picks columns by their header, or else by position. Throws InputError with the file and line.
NumberRows read_table(const std::filesystem::path& path, std::span<const WantedColumn> wanted);

/// The same, for text that has been read.
NumberRows parse_table(std::string_view text, const std::string& file, std::span<const WantedColumn> wanted,
                       RowNames names = RowNames::ignored);

/// A parameter's rows: from its file, or inline, where a cell may be a formula of the constants.
NumberRows read_rows(const Rows& rows, std::span<const WantedColumn> wanted, const Definitions& definitions,
                     RowNames names = RowNames::ignored);

}  // namespace warpglass
