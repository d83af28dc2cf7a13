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
    part,  ///< Of the date or the angle in the columns before it, which is read as one cell.
  };

  std::string text;  ///< Empty if the file has no header.
  std::string unit;  ///< If the file gives it apart from the name.
  Content content = Content::numbers;
  std::string null_mark;   ///< If the file declares one.
  std::string zone;        ///< If the name of a column of times gives one.
  std::string_view glue;   ///< What joins a part to the one before. With none, it is left out.
  std::size_t digits = 0;  ///< A part is padded to so many with zeros.
};

using Cell = std::variant<std::string_view, double>;

class TableFile {
 public:
  /// Is given the row's line, or 0 if the format has none; and the cells that were asked for.
  using Visitor = std::function<void(std::size_t, std::span<const Cell>)>;

  virtual ~TableFile() = default;

  /// Visits every row. An InputError gains the file and the line or row.
  virtual void for_each_row(std::span<const std::size_t> columns, const Visitor& visit) = 0;
  /// Of the numbers in those columns. Throws InputError if it cannot be told.
  virtual char decimal_mark(std::span<const std::size_t> /*columns*/) { return '.'; }

  std::vector<Heading> headings;
  std::vector<std::string> remarks;  ///< What it says beside its header, which may be a unit.
  std::string header_place;          ///< The file, and the line of its header or else of its first row.
  std::size_t max_rows = 0;          ///< It has no more than this.
};

// These throw InputError. The request only helps to find the header, or the table among several.
std::unique_ptr<TableFile> open_text_table(const std::filesystem::path& path, const TableRequest& request);
std::unique_ptr<TableFile> open_fits_table(const std::filesystem::path& path, const TableRequest& request);

}  // namespace warpglass
