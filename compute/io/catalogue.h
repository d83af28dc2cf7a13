// Catalogues of positions on the sky.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compute/base/geometry.h"
#include "compute/base/value.h"

namespace warpglass {

/// A position on the sky, in degrees. `ra` runs from 0 up to 360.
struct SkyPosition {
  double ra = 0;
  double dec = 0;
};

/// The values of the scene keys ra_column and dec_column.
struct SkyColumns {
  std::string ra;
  std::string dec;
};

struct Catalogue {
  std::vector<SkyPosition> positions;  ///< They are in the file's order.
  InputReport report;
};

/// Throws InputError, naming the file and the line or row.
Catalogue read_catalogue(const std::filesystem::path& path, const SkyColumns& columns);

}  // namespace warpglass
