// Writes NPY, CSV and VTI itself, and hands FITS and GeoTIFF to their libraries.
#include "compute/io/writers.h"

#include <fstream>

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/fits.h"
#include "compute/io/terrain/gdal.h"

namespace warpglass {
namespace {

template <class T>
std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

std::vector<float> values_of(const Field& field) {
  return field.values->download(0, field.stacked_size().count(), Queue::display);
}

/// Version 1.0 has a magic word, the header's length in two bytes, and a header that pads the whole to 128
/// bytes.
std::string npy_header(std::string_view type, const std::string& shape) {
  const std::string dictionary =
      formatted("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", type, shape);
  return std::string("\x93NUMPY\x01\x00\x76\x00", 10) + formatted("{:<117}\n", dictionary);
}

std::string npy_header(const Field& field) {
  return npy_header("<f4", (field.is_volume() ? formatted("{}, ", field.layers) : "") +
                               formatted("{}, {}", field.size.y, field.size.x));
}

std::string csv_cell(const Value& value) {
  std::string text = value.typed();
  if (value.is_number()) return text;
  const std::string_view start = trimmed(text).substr(0, 1);
  if (start.find_first_of("=+-@") == 0 && (start != "-" || !parse_number(text))) text.insert(0, "'");
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

[[noreturn]] void refuse_extension(const std::filesystem::path& path, std::string_view choices) {
  throw InputError(
      formatted("the name must end in {}, but it is {}", choices, excerpt(path.filename().string())));
}

}  // namespace

void write_npy(const std::filesystem::path& path, const Field& field) {
  if (!field.original) return write_file(path, {npy_header(field), bytes_of<float>(values_of(field))});
  const auto& [type, sizes, bytes] = *field.original;
  std::string shape;
  for (const std::size_t size : sizes) shape += formatted("{}{}", shape.empty() ? "" : ", ", size);
  write_file(path, {npy_header(type, sizes.size() == 1 ? shape + "," : shape), bytes_of<std::byte>(*bytes)});
}

void write_npy(const std::filesystem::path& path, const Table& table) {
  std::vector<double> values;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (const Column& column : table.columns) values.push_back(column.values[row]);
  }
  write_file(path, {npy_header("<f8", formatted("{}, {}", table.rows(), table.columns.size())),
                    bytes_of<double>(values)});
}

std::vector<float> read_npy_values(const std::filesystem::path& path, const Field& field) {
  const Size size = field.stacked_size();
  const std::string expected = npy_header(field);
  std::string header(expected.size(), '\0');
  std::ifstream file(path, std::ios::binary);
  if (file.read(header.data(), std::ssize(header)) && header == expected) {
    std::vector<float> values(size.count());
    if (file.read(reinterpret_cast<char*>(values.data()), std::ssize(bytes_of<float>(values)))) return values;
  }
  throw InputError(formatted("cannot read {} as a field of {} × {}", path.string(), size.x, size.y));
}

std::string csv_row(std::span<const Value> cells) {
  std::vector<std::string> texts;
  for (const Value& cell : cells) texts.push_back(csv_cell(cell));
  return joined(texts, ",") + "\n";
}

void write_csv(const std::filesystem::path& path, const Table& table) {
  const bool named = !table.row_names.empty();
  Value::List cells(named ? 1 : 0, "name");
  for (const Column& column : table.columns) cells.emplace_back(column.quantity.name);
  std::string text = csv_row(cells);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    cells.assign(named ? 1 : 0, named ? table.row_names[row] : "");
    for (const Column& column : table.columns) cells.emplace_back(column.values[row]);
    text += csv_row(cells);
  }
  write_file(path, {text});
}

void write_csv(const std::filesystem::path& path, const Field& field) {
  std::string text = (field.is_volume() ? "x,y,z," : "x,y,") + field.info->quantity.name + "\n";
  const std::vector<float> values = values_of(field);
  auto value = values.begin();
  for (int row = 0; row < field.stacked_size().y; ++row) {
    const int y = row % field.size.y;
    const int layer = row / field.size.y;
    const std::string z = field.is_volume() ? formatted("{},", field.z.at((layer + 0.5) / field.layers)) : "";
    for (int x = 0; x < field.size.x; ++x) {
      const Point centre = field.extent.at({(x + 0.5) / field.size.x, (y + 0.5) / field.size.y});
      text += formatted("{},{},{}{}\n", centre.x, centre.y, z, *value++);
    }
  }
  write_file(path, {text});
}

void write_vti(const std::filesystem::path& path, const Field& field) {
  const std::string head = formatted(
      R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
  <ImageData WholeExtent="0 {0} 0 {1} 0 {7}" Origin="{2} {3} {8}" Spacing="{4} {5} {9}">
    <Piece Extent="0 {0} 0 {1} 0 {7}">
      <CellData Scalars="{6}">
        <DataArray type="Float32" Name="{6}" format="appended" offset="0"/>
      </CellData>
    </Piece>
  </ImageData>
  <AppendedData encoding="raw">
_)",
      field.size.x, field.size.y, field.extent.x.low, field.extent.y.low,
      field.extent.x.width() / field.size.x, field.extent.y.width() / field.size.y, field.info->quantity.name,
      field.is_volume() ? field.layers : 0, field.z.low,
      field.is_volume() ? field.z.width() / field.layers : 1);
  const std::uint64_t length = field.values->bytes();
  write_file(path, {head, bytes_of(std::span(&length, 1)), bytes_of<float>(values_of(field)),
                    "\n  </AppendedData>\n</VTKFile>\n"});
}

void write_geotiff(const std::filesystem::path& path, const Field& field) {
  if (!field.georeference) throw InputError("only a field on a terrain that has a place can be a GeoTIFF");
  const auto& [name, label, unit] = field.info->quantity;
  write_file(path, {gdal::encode_geotiff(values_of(field), field.size, *field.georeference, name, unit)});
}

void export_data(const std::filesystem::path& path, const Field& field) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".npy") return write_npy(path, field);
  if (extension == ".csv") return write_csv(path, field);
  if (extension == ".vti") return write_vti(path, field);
  if (extension == ".fits") return write_fits(path, field, {});
  if (extension == ".tif" || extension == ".tiff") return write_geotiff(path, field);
  refuse_extension(path, ".npy, .csv, .vti, .fits or .tif");
}

void export_data(const std::filesystem::path& path, const Table& table) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".npy") return write_npy(path, table);
  if (extension == ".csv") return write_csv(path, table);
  refuse_extension(path, ".csv or .npy");
}

}  // namespace warpglass
