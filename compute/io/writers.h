#pragma once

#include <filesystem>

#include "compute/core/snapshot.h"

namespace warpglass {

/// NumPy's format: float32, indexed [y][x].
void write_npy(const std::filesystem::path& path, const Field& field);

/// With a header row, and numbers that read back exactly.
void write_csv(const std::filesystem::path& path, const Table& table);

}  // namespace warpglass
