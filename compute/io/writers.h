// Any thread may call these. They throw RunError.
#pragma once

#include <filesystem>
#include <span>

#include "compute/data/snapshot.h"

namespace warpglass {

inline constexpr std::size_t npy_header_bytes = 128;

/// NumPy's format: float32, indexed [y][x] or [z][y][x].
void write_npy(const std::filesystem::path& path, const Field& field);
/// float64, indexed [row][column].
void write_npy(const std::filesystem::path& path, const Table& table);
/// The values that write_npy wrote for a field of that shape. Throws InputError.
std::vector<float> read_npy_values(const std::filesystem::path& path, const Field& field);

/// With a header row, and numbers that read back exactly.
void write_csv(const std::filesystem::path& path, const Table& table);
/// A row for each cell: its centre, and its value.
void write_csv(const std::filesystem::path& path, const Field& field);
/// Text that a spreadsheet would run as a formula gets an apostrophe in front.
std::string csv_row(std::span<const Value> cells);

/// VTK image data, for ParaView: one value a cell.
void write_vti(const std::filesystem::path& path, const Field& field);

/// In the terrain's own coordinate system. Throws InputError if the field lies on no terrain that has a
/// place.
void write_geotiff(const std::filesystem::path& path, const Field& field);

/// By the name's extension. Throws InputError if that does not suit.
void export_data(const std::filesystem::path& path, const Field& field);
void export_data(const std::filesystem::path& path, const Table& table);

}  // namespace warpglass
