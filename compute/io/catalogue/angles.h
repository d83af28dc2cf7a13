// What the readers of catalogues share: which columns hold the position, and how an angle is written.
#pragma once

#include <optional>
#include <span>

#include "compute/io/catalogue/catalogue.h"

namespace warpglass {

enum class SkyAxis : std::uint8_t { ra, dec };

struct AngleColumn {
  std::size_t index = 0;
  std::string unit;  ///< In lower case; empty if the file gives none.
};

/// A unit in a heading, as in "ra (deg)" or "ra_hours", is taken from it. Nothing if no heading fits.
std::optional<AngleColumn> find_angle_column(std::span<const std::string> headings, SkyAxis axis,
                                             const std::string& chosen);

/// Whether it is a unit of angle, or a format such as h:m:s.
bool is_angle_unit(std::string_view unit);

// Each gives degrees, and throws InputError if the angle is unreadable or out of range.
double degrees_of(double number, SkyAxis axis, std::string_view unit);
/// Decimal or sexagesimal. A sexagesimal right ascension is in hours, unless it or its unit says degrees.
double degrees_in(std::string_view cell, SkyAxis axis, std::string_view unit);

std::vector<SkyPlace> read_text_catalogue(const std::filesystem::path& path, const SkyColumns& columns);
std::vector<SkyPlace> read_fits_catalogue(const std::filesystem::path& path, const SkyColumns& columns);

}  // namespace warpglass
