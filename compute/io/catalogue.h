// Catalogues of positions on the sky.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compute/base/geometry.h"
#include "compute/base/value.h"

namespace warpglass {

/// In degrees; `ra` is from 0 up to 360.
struct SkyPlace {
  double ra = 0;
  double dec = 0;
};

/// What ra_column and dec_column say.
struct SkyColumns {
  std::string ra;
  std::string dec;
};

struct Catalogue {
  std::vector<SkyPlace> places;  ///< In the file's order.
  InputReport report;
};

/// Throws InputError with the file, and the line or row.
Catalogue read_catalogue(const std::filesystem::path& path, const SkyColumns& columns);

}  // namespace warpglass
