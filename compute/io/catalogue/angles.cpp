#include "compute/io/catalogue/angles.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <numbers>

#include "compute/core/error.h"
#include "compute/core/text.h"
#include "compute/io/cells.h"
#include "compute/io/fits_reader.h"

namespace warpglass {
namespace {

/// Best first: VizieR's _RAJ2000 is in degrees, and at full precision.
const std::vector<std::string> ra_names{
    "_raj2000", "ra",          "raj2000", "ra_icrs",         "ra_j2000",        "radeg",
    "ra2000",   "alpha_j2000", "alpha",   "right_ascension", "right ascension", "r.a.",
    "coord_ra", "target_ra",   "plug_ra", "ramean",          "_ra.icrs",        "_ra"};
const std::vector<std::string> dec_names{
    "_dej2000", "dec",       "dej2000",    "decj2000", "de_icrs",     "dec_icrs", "dec_j2000",   "dedeg",
    "decdeg",   "de2000",    "dec2000",    "de",       "delta_j2000", "delta",    "declination", "decl",
    "dec.",     "coord_dec", "target_dec", "plug_dec", "decmean",     "_de.icrs", "_de"};

bool is_any(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}
bool is_degrees(std::string_view unit) {
  return is_any(unit, {"deg", "degree", "degrees", "d", "°", "d:m:s", "dms"});
}
bool is_hours(std::string_view unit) {
  return is_any(unit, {"h", "hr", "hour", "hours", "hourangle", "h:m:s", "hms"});
}
bool is_radians(std::string_view unit) { return is_any(unit, {"rad", "radian", "radians"}); }
const char* name_of(SkyAxis axis) { return axis == SkyAxis::ra ? "right ascension" : "declination"; }

/// The name and the unit.
std::pair<std::string, std::string> split_heading(const std::string& heading) {
  const std::string text = lower_case(heading);
  const std::size_t open = text.find_first_of("([");
  const std::size_t cut = open != std::string::npos ? open : text.rfind('_');
  if (cut == std::string::npos) return {text, ""};
  const std::string unit = text.substr(cut + 1, text.find_first_of(")]", cut) - cut - 1);
  if (open == std::string::npos && !is_angle_unit(unit)) return {text, ""};
  return {std::string(trimmed(text.substr(0, cut))), is_angle_unit(unit) ? unit : ""};
}

/// The cell with each mark between its parts as a blank.
std::string without_marks(std::string_view cell) {
  std::string text = lower_case(cell);
  for (const std::string_view mark : {":", "h", "d", "m", "s", "°", "′", "″", "'", "\""}) {
    for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos;)
      text.replace(at, mark.size(), " ");
  }
  return text;
}

}  // namespace

bool is_angle_unit(std::string_view unit) { return is_degrees(unit) || is_hours(unit) || is_radians(unit); }

std::optional<AngleColumn> find_angle_column(std::span<const std::string> headings, SkyAxis axis,
                                             const std::string& chosen) {
  if (const std::optional<double> number = parse_number(chosen)) {
    if (*number < 1 || *number > static_cast<double>(headings.size())) return std::nullopt;
    const auto index = static_cast<std::size_t>(*number) - 1;
    return AngleColumn{index, split_heading(headings[index]).second};
  }
  const std::vector<std::string> own{lower_case(trimmed(chosen))};
  for (const std::string& wanted : chosen.empty() ? (axis == SkyAxis::ra ? ra_names : dec_names) : own) {
    for (std::size_t index = 0; index < headings.size(); ++index) {
      const auto [name, unit] = split_heading(headings[index]);
      if (name == wanted || lower_case(headings[index]) == wanted) return AngleColumn{index, unit};
    }
  }
  return std::nullopt;
}

double degrees_of(double number, SkyAxis axis, std::string_view unit) {
  if (!unit.empty() && !is_angle_unit(unit))
    throw InputError(
        std::format("the {} is in {}; use degrees, hours or radians", name_of(axis), excerpt(unit)));
  if (!std::isfinite(number)) throw InputError(std::format("the {} is missing", name_of(axis)));
  const double degrees = number * (is_radians(unit) ? 180 / std::numbers::pi : (is_hours(unit) ? 15 : 1));
  // A pole in radians, rounded to a float, lies a little beyond itself.
  const double limit = axis == SkyAxis::ra ? 360 : 90;
  if (std::abs(degrees) > limit + (is_radians(unit) ? 1e-4 : 0))
    throw InputError(std::format("a {} of {:.9g}° is beyond ±{}°", name_of(axis), degrees, limit));
  return axis == SkyAxis::dec ? std::clamp(degrees, -limit, limit)
                              : (degrees >= 0 && degrees < 360 ? degrees : std::fmod(degrees + 720, 360));
}

double degrees_in(std::string_view cell, SkyAxis axis, std::string_view unit) {
  cell = trimmed(cell);
  if (cell.empty()) return degrees_of(NAN, axis, unit);
  // "12d30" is no Fortran exponent here.
  if (const std::optional<double> number =
          cell.find('d') == std::string_view::npos ? number_in(cell) : std::nullopt)
    return degrees_of(*number, axis, unit);
  // The sign is the whole angle's. "-00" would lose it as a number.
  const bool is_negative = cell.starts_with('-') || cell.starts_with("−");
  const std::size_t sign =
      cell.starts_with("−") ? std::string_view("−").size() : (is_negative || cell.starts_with('+') ? 1 : 0);
  const std::vector<std::string> parts = split_cells(without_marks(cell.substr(sign)), ' ');
  double value = parts.empty() || parts.size() > 3 ? NAN : 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const double part = parts[i].starts_with('-') ? NAN : number_in(parts[i]).value_or(NAN);
    value += i > 0 && part > 60 ? NAN : part / std::pow(60, i);
  }
  if (!std::isfinite(value)) throw InputError(std::format("{} is no {}", excerpt(cell), name_of(axis)));
  const bool says_hours = lower_case(cell).find('h') != std::string::npos;
  const bool says_degrees = lower_case(cell).find('d') != std::string::npos ||
                            cell.find("°") != std::string_view::npos || is_any(unit, {"d:m:s", "dms"});
  return degrees_of(is_negative ? -value : value, axis,
                    says_hours || (axis == SkyAxis::ra && !says_degrees) ? "h" : "deg");
}

std::vector<SkyPlace> read_catalogue(const std::filesystem::path& path, const SkyColumns& columns) {
  return is_fits(path) ? read_fits_catalogue(path, columns) : read_text_catalogue(path, columns);
}

}  // namespace warpglass
