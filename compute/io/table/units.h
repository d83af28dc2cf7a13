// The units that headers of tables and rasters name, however they are spelt.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warpglass {

/// Each has a base unit, to which the others convert: m, s, m/s, m³/s, m²/s, mm/h, degrees, Suns and θE.
enum class Dimension : std::uint8_t {
  length,
  time,
  speed,
  discharge,
  unit_discharge,
  rainfall,
  angle,
  mass,
  einstein_radius,
  other
};

struct Unit {
  Dimension dimension = Dimension::other;
  double factor = 1;  ///< Multiplying by this converts to the base unit.
  bool operator==(const Unit&) const = default;
};

inline constexpr double metres_per_foot = 0.3048;
inline constexpr double metres_per_survey_foot = 1200.0 / 3937;

/// Returns nothing unless `text` is a unit of that dimension. "M3 s-1" is m³/s, and "ft MLLW" is feet.
std::optional<Unit> find_unit(std::string_view text, Dimension dimension);
/// Whether it is a unit of any dimension.
bool is_unit(std::string_view text);
/// Whether it is a word such as UTC, MSL or J2000, which says what a value is measured from and not in what.
bool is_qualifier(std::string_view word);

std::string_view base_unit(Dimension dimension);
/// A few of the dimension's units, for a message.
std::string_view usual_units(Dimension dimension);

}  // namespace warpglass
