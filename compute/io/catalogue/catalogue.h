#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpglass {

/// In degrees; `ra` is from 0 up to 360.
struct SkyPlace {
  double ra = 0;
  double dec = 0;
};

/// Each is a column's name in any letter case, or its number from 1. Empty: one of the usual names.
struct SkyColumns {
  std::string ra;
  std::string dec;
};

/// The positions in a text table or a FITS table, in the file's order. Throws InputError with the file, and
/// the line or row.
std::vector<SkyPlace> read_catalogue(const std::filesystem::path& path, const SkyColumns& columns);

}  // namespace warpglass
