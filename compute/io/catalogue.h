// Catalogues of positions on the sky, with any weights, distances and shears.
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

/// The values of the scene keys ra_column, dec_column and so on. An empty one leaves the choice to the
/// header, and "none" reads no such column.
struct SkyColumns {
  std::string ra;
  std::string dec;
  std::string weight = "none";  ///< It may also be a formula of several columns.
  std::string distance = "none";
  std::string redshift = "none";
  std::string g1 = "none";
  std::string g2 = "none";
  std::string weight_key = "weight_column";  ///< The key that a message about the weights should name.
};

/// The rows are in the file's order. A quantity that was not asked for, or that the file lacks, is empty.
struct Catalogue {
  std::vector<SkyPosition> positions;
  std::vector<double> weights;
  std::vector<double> distances;
  std::string distance_unit;      ///< As the file writes it. It may be empty.
  std::vector<double> redshifts;  ///< They are read only if there are no distances.
  std::vector<Point> shears;      ///< g1 and g2.
  InputReport report;
};

/// Throws InputError, naming the file and the line or row.
Catalogue read_catalogue(const std::filesystem::path& path, const SkyColumns& columns);

/// Returns the choices that were made for one file, as far as they suit another. A column that this file
/// lacks is left to its own header. So is a column's number, unless the file has no header.
SkyColumns columns_to_follow(const std::filesystem::path& path, SkyColumns chosen);

}  // namespace warpglass
