// Writes fields and tables to files. Any thread may call these functions. They throw RunError.
#pragma once

#include <filesystem>
#include <span>

#include "compute/data/snapshot.h"

namespace warpglass {

inline constexpr std::size_t npy_header_bytes = 128;

/// Writes NumPy's format, as float32, indexed [y][x] or [z][y][x]; or the field's `original`, as it is.
void write_npy(const std::filesystem::path& path, const Field& field);
/// Writes NumPy's format, as float64, indexed [row][column].
void write_npy(const std::filesystem::path& path, const Table& table);
/// Reads back the values that write_npy wrote for a field of that shape. Throws InputError.
std::vector<float> read_npy_values(const std::filesystem::path& path, const Field& field);

/// Writes a header row, and numbers that read back exactly.
void write_csv(const std::filesystem::path& path, const Table& table);
/// Writes a row for each cell, with its centre and its value.
void write_csv(const std::filesystem::path& path, const Field& field);
/// Text that a spreadsheet would run as a formula gets an apostrophe in front.
std::string csv_row(std::span<const Value> cells);

/// Writes VTK image data, for ParaView, with one value for each cell.
void write_vti(const std::filesystem::path& path, const Field& field);

/// Writes in the terrain's own coordinate system. Throws InputError unless the field lies on a georeferenced
/// terrain.
void write_geotiff(const std::filesystem::path& path, const Field& field);

/// Chooses the format by the name's extension. Throws InputError if no format that suits the data has that
/// extension.
void export_data(const std::filesystem::path& path, const Field& field);
void export_data(const std::filesystem::path& path, const Table& table);

}  // namespace warpglass
