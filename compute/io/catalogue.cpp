// Knows the names that surveys give to right ascension and declination, and checks that each lies in range.
#include "compute/io/catalogue.h"

#include <algorithm>
#include <cmath>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/io/table/table.h"

namespace warpglass {
namespace {

TableRequest request_for(const SkyColumns& columns) {
  // The best names come first: VizieR's _RAJ2000 is in degrees, and at full precision.
  return {.columns = {{.names = {"right ascension", "_raj2000", "ra", "raj2000", "ra_icrs", "ra_j2000",
                                 "radeg", "ra2000", "alpha_j2000", "alpha", "r.a.", "coord_ra", "target_ra",
                                 "plug_ra", "ramean", "_ra.icrs", "_ra"},
                       .dimensions = {Dimension::angle},
                       .kind = WantedColumn::Kind::right_ascension,
                       .is_ranked = true,
                       .key = "ra_column",
                       .chosen = columns.ra},
                      {.names = {"declination", "_dej2000",    "dec",     "dej2000",  "decj2000", "de_icrs",
                                 "dec_icrs",    "dec_j2000",   "dedeg",   "decdeg",   "de2000",   "dec2000",
                                 "de",          "delta_j2000", "delta",   "decl",     "dec.",     "coord_dec",
                                 "target_dec",  "plug_dec",    "decmean", "_de.icrs", "_de"},
                       .dimensions = {Dimension::angle},
                       .is_ranked = true,
                       .key = "dec_column",
                       .chosen = columns.dec}},
          .bytes_per_row = sizeof(SkyPosition)};
}

}  // namespace

Catalogue read_catalogue(const std::filesystem::path& path, const SkyColumns& columns) {
  const NumberTable table = read_table(path, request_for(columns));
  // A pole in radians, rounded to a float, lies a little beyond itself.
  const auto checked = [&table](std::size_t row, std::size_t column, double limit) {
    const double degrees = table.at(row, column);
    if (std::abs(degrees) <= limit + (table.columns[column].unit.factor > 15 ? 1e-4 : 0)) return degrees;
    throw InputError(formatted("{}: a {} of {:.9g}° is beyond ±{}°", table.location_of(row),
                               column == 0 ? "right ascension" : "declination", degrees, limit));
  };
  Catalogue catalogue{.report = table.report};
  catalogue.positions.reserve(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double ra = checked(row, 0, 360);
    catalogue.positions.push_back(
        {ra >= 0 && ra < 360 ? ra : std::fmod(ra + 720, 360), std::clamp(checked(row, 1, 90), -90.0, 90.0)});
  }
  const auto [west, east] = std::ranges::minmax(catalogue.positions, {}, &SkyPosition::ra);
  const auto [south, north] = std::ranges::minmax(catalogue.positions, {}, &SkyPosition::dec);
  catalogue.report.text += formatted(" It spans RA {:.5g}° to {:.5g}° and Dec {:.5g}° to {:.5g}°.", west.ra,
                                     east.ra, south.dec, north.dec);
  return catalogue;
}

}  // namespace warpglass
