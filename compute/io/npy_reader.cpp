// Parses the NPY header, and converts any plain number type, byte order and axis order to doubles.
#include "compute/io/npy_reader.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

template <class T>
double number_at(const char* bytes, bool is_big_endian) {
  std::array<char, sizeof(T)> raw{};
  std::memcpy(raw.data(), bytes, sizeof(T));
  if (is_big_endian) std::ranges::reverse(raw);
  return static_cast<double>(std::bit_cast<T>(raw));
}

double half_at(const char* bytes, bool is_big_endian) {
  const auto bits = static_cast<int>(number_at<std::uint16_t>(bytes, is_big_endian));
  const int exponent = bits >> 10 & 31;
  const double size = std::ldexp((bits & 1023) + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
  return exponent == 31 ? NAN : (bits >> 15 != 0 ? -size : size);
}

struct NumberType {
  std::string_view name;
  std::size_t bytes;
  double (*read)(const char*, bool);
};

constexpr std::array<NumberType, 12> number_types{{{"f2", 2, half_at},
                                                   {"f4", 4, number_at<float>},
                                                   {"f8", 8, number_at<double>},
                                                   {"i1", 1, number_at<std::int8_t>},
                                                   {"i2", 2, number_at<std::int16_t>},
                                                   {"i4", 4, number_at<std::int32_t>},
                                                   {"i8", 8, number_at<std::int64_t>},
                                                   {"u1", 1, number_at<std::uint8_t>},
                                                   {"u2", 2, number_at<std::uint16_t>},
                                                   {"u4", 4, number_at<std::uint32_t>},
                                                   {"u8", 8, number_at<std::uint64_t>},
                                                   {"b1", 1, number_at<std::uint8_t>}}};

/// After a magic word and a version comes the header's length: two bytes in version 1, and four after that.
std::string read_header(std::istream& file) {
  std::array<char, 12> start{};
  if (!file.read(start.data(), 10) || std::string_view(start.data(), 6) != "\x93NUMPY")
    throw InputError("it is not an NPY file");
  if (start[6] != 1) file.read(&start[10], 2);
  std::string header(static_cast<std::size_t>(std::min(number_at<std::uint32_t>(&start[8], false), 65'536.0)),
                     ' ');
  if (!file.read(header.data(), std::ssize(header))) throw InputError("its header is cut short");
  std::erase(header, ' ');
  return header;
}

/// The header is a Python dictionary. This returns what follows `before`, up to the next `end`.
std::string_view entry_of(std::string_view header, std::string_view before, char end) {
  const std::size_t first = header.find(before);
  if (first == std::string_view::npos) throw InputError("it is not a plain array of numbers");
  header.remove_prefix(first + before.size());
  return header.substr(0, header.find(end));
}

const NumberType* type_of(std::string_view description) {
  const auto* type =
      std::ranges::find(number_types, description.substr(description.empty() ? 0 : 1), &NumberType::name);
  if (type == number_types.end())
    throw InputError(
        formatted("its numbers are of type {}; save it with astype(float)", excerpt(description)));
  return type;
}

Samples read_grid(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t file_bytes = std::filesystem::file_size(path, error);
  if (error) throw InputError("it cannot be read: " + error.message());
  std::ifstream file(path, std::ios::binary);
  const std::string header = read_header(file);
  const std::string_view description = entry_of(header, "'descr':'", '\'');
  const NumberType* type = type_of(description);
  const std::string_view shape = entry_of(header, "'shape':(", ')');
  const std::size_t comma = std::min(shape.find(','), shape.size());
  const double rows = parse_number(shape.substr(0, comma)).value_or(0);
  const double columns = parse_number(shape.substr(std::min(comma + 1, shape.size()))).value_or(0);
  if (!Interval{1, 1e9}.contains(rows) || !Interval{1, 1e9}.contains(columns))
    throw InputError(formatted("its shape is {}, but a grid has rows and columns", excerpt(shape)));
  const double found =
      std::floor(static_cast<double>(file_bytes - file.tellg()) / static_cast<double>(type->bytes));
  if (found < rows * columns)
    throw InputError(formatted("found {} values, but expected {}", found, rows * columns));
  require_host_memory(rows * columns * 2 * sizeof(double));

  Samples grid{.cells = {static_cast<int>(columns), static_cast<int>(rows)}};
  std::vector<char> bytes(grid.cells.count() * type->bytes);
  if (!file.read(bytes.data(), std::ssize(bytes))) throw InputError("it is cut short");
  const bool by_columns = entry_of(header, "'fortran_order':", ',').starts_with("True");
  grid.values.reserve(grid.cells.count());
  for (int y = 0; y < grid.cells.y; ++y) {
    for (int x = 0; x < grid.cells.x; ++x) {
      const std::size_t index =
          by_columns ? static_cast<std::size_t>(x) * grid.cells.y + y : grid.values.size();
      const double value = type->read(&bytes[index * type->bytes], description.starts_with('>'));
      grid.values.push_back(std::isfinite(value) ? value : NAN);
    }
  }
  return grid;
}

}  // namespace

std::vector<float> read_npy_elements(const std::string& path, std::size_t expected_count) {
  std::ifstream file(path, std::ios::binary);
  const std::string header = read_header(file);
  const NumberType* type = type_of(entry_of(header, "'descr':'", '\''));
  std::vector<char> bytes(expected_count * type->bytes);
  if (!file.read(bytes.data(), std::ssize(bytes))) throw InputError(path + " is cut short");
  std::vector<float> values(expected_count);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<float>(type->read(&bytes[i * type->bytes], false));
  return values;
}

Samples read_npy_grid(const std::string& path) {
  const std::filesystem::path source = regular_file(path);
  try {
    return read_grid(source);
  } catch (const InputError& error) {
    throw InputError(formatted("{}: {}", path, error.what()));
  }
}

}  // namespace warpglass
