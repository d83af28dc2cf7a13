// What the formats of tables have in common. Only the table reader uses this.
#pragma once

#include <functional>
#include <memory>
#include <variant>

#include "compute/io/table/table.h"

namespace warpglass {

struct Heading {
  enum class Content : std::uint8_t {
    numbers,
    times,
    text,
    part,  ///< A later part of the date or angle in the columns before. The whole is read as one cell.
  };

  std::string text;  ///< Empty if the file has no header.
  std::string unit;  ///< The unit, if the file gives it apart from the name.
  Content content = Content::numbers;
  std::string null_marker;  ///< The text for a missing value, if the file declares one.
  std::string zone;         ///< The time zone, if the column's name gives one.
  std::string_view glue;    ///< The text that joins a part to the one before. A part with none is left out.
  std::size_t digits = 0;   ///< A part is padded with zeros to this many digits.
};

using Cell = std::variant<std::string_view, double>;

class TableFile {
 public:
  /// A visitor gets the row's line number (0 if the format has no lines), and the cells that were asked for.
  using Visitor = std::function<void(std::size_t, std::span<const Cell>)>;

  virtual ~TableFile() = default;

  /// Visits every row. An InputError gains the file and the line or row.
  virtual void for_each_row(std::span<const std::size_t> columns, const Visitor& visit) = 0;
  /// The decimal mark of the numbers in those columns. Throws InputError if it cannot be told.
  virtual char decimal_mark(std::span<const std::size_t> /*columns*/) { return '.'; }

  std::vector<Heading> headings;
  std::vector<std::string> remarks;  ///< Text beside the header, which may mention a unit.
  std::string header_location;       ///< The file, and the line of its header or else of its first row.
  std::size_t max_rows = 0;          ///< An upper bound on the number of rows.
};

// These throw InputError. The request only helps to find the header, or the table among several.
std::unique_ptr<TableFile> open_text_table(const std::filesystem::path& path, const TableRequest& request);
std::unique_ptr<TableFile> open_fits_table(const std::filesystem::path& path, const TableRequest& request);

}  // namespace warpglass
