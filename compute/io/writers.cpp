#include "compute/io/writers.h"

#include <format>

#include "compute/core/text.h"
#include "compute/io/files.h"

namespace warpglass {

void write_npy(const std::filesystem::path& path, const Field& field) {
  // Version 1.0: a magic word, the header's length in two bytes, and a header that pads all to 128.
  constexpr std::string_view preamble("\x93NUMPY\x01\x00\x76\x00", 10);
  const std::string dictionary = std::format(
      "{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", field.size.y, field.size.x);
  const std::vector<float> values = field.values->download();
  write_file(path, {preamble,
                    std::format("{:<117}\n", dictionary),
                    {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)}});
}

void write_csv(const std::filesystem::path& path, const Table& table) {
  std::vector<std::string> cells;
  cells.reserve(table.columns.size());
  for (const Column& column : table.columns) cells.push_back(column.quantity.name);
  std::string text = joined(cells, ",") + "\n";
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = exact_text(table.columns[i].values[row]);
    text += joined(cells, ",") + "\n";
  }
  write_file(path, {text});
}

}  // namespace warpglass
