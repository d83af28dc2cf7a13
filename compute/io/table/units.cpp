// A table of simple units and their spellings, and the rules that build rates such as m³/s from them.
#include "compute/io/table/units.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "compute/base/text.h"

namespace warpglass {
namespace {

using enum Dimension;

struct Spellings {
  Unit unit;
  /// Spellings in lower case, between blanks. Those of three letters or more may take an s.
  std::string_view words;
};

constexpr double au = 1.495978707e11;
constexpr double parsec = 3.0856775814914e16;
constexpr double day = 86'400;
constexpr double year = 365.25 * day;
constexpr double sun = 1.98841e30;
constexpr double cubic_foot = metres_per_foot * metres_per_foot * metres_per_foot;

constexpr auto simple_units = std::to_array<Spellings>({
    {{length, 1}, "m metre meter masl maod mahd mamsl mod"},
    {{length, 1e-3}, "mm millimetre millimeter"},
    {{length, 1e-2}, "cm centimetre centimeter"},
    {{length, 0.1}, "dm decimetre decimeter"},
    {{length, 1e3}, "km kilometre kilometer"},
    {{length, metres_per_foot}, "ft foot feet"},
    {{length, metres_per_survey_foot}, "ftus usft us-ft us-feet us-foot ussurveyfoot ussurveyfeet footus"},
    {{length, 0.0254}, "in inch inches"},
    {{length, 0.9144}, "yd yard"},
    {{length, 1.8288}, "fathom ftm"},
    {{length, 1609.344}, "mi mile"},
    {{length, au}, "au"},
    {{length, parsec}, "pc parsec"},
    {{length, 1e3 * parsec}, "kpc"},
    {{length, 1e6 * parsec}, "mpc"},
    {{length, 9.4607304725808e15}, "ly lyr"},
    {{time, 1}, "s sec second"},
    {{time, 1e-3}, "ms msec millisecond"},
    {{time, 1e-6}, "us µs microsecond"},
    {{time, 1e-9}, "ns nanosecond"},
    {{time, 60}, "min minute"},
    {{time, 3600}, "h hr hrs hour"},
    {{time, day}, "d day"},
    {{time, 7 * day}, "wk week"},
    {{time, year}, "yr yrs year"},
    {{time, 1e6 * year}, "myr"},
    {{speed, 1}, "mps"},
    {{speed, 1e3}, "kms"},
    {{discharge, 1}, "m3s cumec cms"},
    {{discharge, 1e-3}, "lps"},
    {{discharge, cubic_foot}, "cfs cusec ft3s"},
    {{discharge, 1e3 * cubic_foot}, "kcfs"},
    {{discharge, 1e3 / day}, "mld ml/d ml/day"},
    {{discharge, 3785.411784 / day}, "mgd"},
    {{discharge, 3.785411784e-3 / 60}, "gpm"},
    {{rainfall, 1}, "mmh mmhr"},
    {{angle, 1}, "deg degree d dd ° d:m:s dms dd:mm:ss decimaldegree degreeseast degreesnorth"},
    {{angle, 15}, "h hr hrs hour hourangle h:m:s hms hh:mm:ss"},
    {{angle, 180 / std::numbers::pi}, "rad radian"},
    {{angle, 1.0 / 60}, "arcmin"},
    {{angle, 1.0 / 3600}, "arcsec"},
    {{angle, 1.0 / 3600e3}, "mas"},
    {{mass, 1}, "msun sun solmass msol m☉ solarmass solarmasses"},
    {{mass, 1 / sun}, "kg kilogram"},
    {{mass, 1e-3 / sun}, "g gram"},
    {{mass, 5.9722e24 / sun}, "mearth earthmass"},
    {{mass, 1.89813e27 / sun}, "mjup jupitermass"},
    {{einstein_radius, 1}, "θe thetae einsteinradii"},
    {{other, 1}, "% mag mmag jy mjy adu hpa mbar kpa psi degc degf °c °f month furlong fortnight"},
});

bool is_among(std::string_view word, std::string_view words) {
  for (std::size_t start = 0; start < words.size();) {
    const std::size_t end = std::min(words.find(' ', start), words.size());
    if (words.substr(start, end - start) == word) return true;
    start = end + 1;
  }
  return false;
}

std::optional<double> simple_factor(std::string_view word, Dimension dimension) {
  const std::string_view singular =
      word.size() > 3 && word.ends_with('s') ? word.substr(0, word.size() - 1) : word;
  for (const auto& [unit, words] : simple_units) {
    if (unit.dimension == dimension && (is_among(word, words) || is_among(singular, words)))
      return unit.factor;
  }
  return std::nullopt;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
}

/// Rewrites a unit with its powers as plain digits, and a negative power as a division.
std::string standard_spelling(std::string_view given) {
  std::string text = lower_case(trimmed(given));
  for (const auto& [from, to] : std::to_array<std::pair<std::string_view, std::string_view>>({{"_", " "},
                                                                                              {"³", "3"},
                                                                                              {"²", "2"},
                                                                                              {"⁻¹", "-1"},
                                                                                              {"^", ""},
                                                                                              {"**", ""},
                                                                                              {" per ", "/"},
                                                                                              {"·", " "},
                                                                                              {"\"", ""}}))
    replace_all(text, from, to);
  if (const std::size_t slash = text.find('/'); text.starts_with("cubic ") && slash != std::string::npos)
    text.insert(slash, "3").erase(0, 6);
  if (const std::size_t gap = text.find_last_of(" .*"); text.ends_with("-1") && gap != std::string::npos)
    text = text.substr(0, gap) + "/" + text.substr(gap + 1, text.size() - gap - 3);
  return text;
}

/// The factor of a unit that is a length, an area or a volume over a time.
std::optional<double> rate_factor(std::string_view amount, std::string_view per, Dimension dimension) {
  const int power = dimension == discharge ? 3 : (dimension == unit_discharge ? 2 : 1);
  const std::optional<double> seconds = simple_factor(per, time);
  if (!seconds) return std::nullopt;
  if (dimension == discharge && is_among(amount, "l litre litres liter liters")) return 1e-3 / *seconds;
  if (power > 1 && !amount.ends_with(static_cast<char>('0' + power))) return std::nullopt;
  const std::optional<double> metres =
      simple_factor(amount.substr(0, amount.size() - (power > 1 ? 1 : 0)), length);
  // Rain is told from a speed by its units: small lengths over long times.
  if (!metres || (dimension == rainfall && (*metres > 0.03 || *seconds < 60))) return std::nullopt;
  return std::pow(*metres, power) / *seconds * (dimension == rainfall ? 3.6e6 : 1);
}

}  // namespace

std::optional<Unit> find_unit(std::string_view text, Dimension dimension) {
  if (text.size() > 60) return std::nullopt;
  const std::string spaced = standard_spelling(text);
  std::string compact = spaced;
  std::erase_if(compact, [](char letter) { return letter == ' ' || letter == '.'; });
  std::optional<double> factor = simple_factor(compact, dimension);
  // In a column's name, as in flow_m3_s, a blank stands for the slash.
  const std::size_t slash = spaced.find('/') != std::string::npos ? spaced.find('/') : spaced.find(' ');
  const std::string_view first = trimmed(std::string_view(spaced).substr(0, slash));
  const std::string_view rest =
      slash == std::string::npos ? "" : trimmed(std::string_view(spaced).substr(slash + 1));
  if (!factor && dimension >= speed && dimension <= rainfall) factor = rate_factor(first, rest, dimension);
  if (!factor && slash != std::string::npos && spaced[slash] == ' ' &&
      is_qualifier(rest.substr(0, rest.find(' '))))
    factor = simple_factor(first.substr(0, first.find(',')), dimension);
  return factor ? std::optional(Unit{dimension, *factor}) : std::nullopt;
}

bool is_unit(std::string_view text) {
  for (int dimension = 0; dimension <= static_cast<int>(other); ++dimension) {
    if (find_unit(text, static_cast<Dimension>(dimension))) return true;
  }
  return false;
}

bool is_qualifier(std::string_view word) {
  std::string text = lower_case(word);
  std::erase_if(text, [](char letter) {
    return letter == '.' || letter == ' ' || letter == '+' || letter == '-' ||
           (letter >= '0' && letter <= '9');
  });
  return text.empty() || is_among(text,
                                  "utc gmt lst ldt lst/ldt local z cet cest bst est edt pst pdt aest above "
                                  "below asl amsl msl mllw mlw mhw mhhw "
                                  "mtl lat cd od odn aod ahd nap nn nhn navd ngvd igld egm wgs nad utm etrs "
                                  "j icrs fk obs observed measured "
                                  "verified predicted preliminary mean avg average max min peak raw "
                                  "corrected value model sim total a b c");
}

std::string_view base_unit(Dimension dimension) {
  constexpr std::array names{"m", "s", "m/s", "m³/s", "m²/s", "mm/h", "degrees", "Suns", "θE", ""};
  return names.at(static_cast<std::size_t>(dimension));
}

std::string_view usual_units(Dimension dimension) {
  constexpr std::array names{"m, cm, mm, km, ft", "s, min, h, d", "m/s, km/s",      "m3/s, l/s, cfs", "m2/s",
                             "mm/h, in/h",        "deg, h, rad",  "Msun, Mjup, kg", "thetaE",         ""};
  return names.at(static_cast<std::size_t>(dimension));
}

}  // namespace warpglass
