// Knows the names that surveys give to their columns, and checks that each value lies in range.
#include "compute/io/catalogue.h"

#include <algorithm>
#include <cmath>
#include <regex>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/formula/formula.h"
#include "compute/io/table/table.h"

namespace warpglass {
namespace {

TableRequest request_for_positions(const SkyColumns& columns) {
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

bool is_none(const std::string& choice) { return lower_case(trimmed(choice)) == "none"; }
bool has_operators(const std::string& choice) { return choice.find_first_of("*/+-^(") != std::string::npos; }
bool has_column(std::span<const std::string> columns, const std::string& name) {
  return std::ranges::count(columns, lower_case(trimmed(name)), lower_case) > 0;
}

/// The names of the columns in a formula of weights.
std::vector<std::string> names_in(const std::string& formula) {
  constexpr std::size_t max_length = 500;
  constexpr std::size_t max_columns = 8;
  if (formula.size() > max_length)
    throw InputError(formatted("a formula of weights may have {} characters", max_length));
  // A word before a bracket is a function.
  static const std::regex name(R"(\b[A-Za-z_]\w*\b(?!\s*\())");
  std::vector<std::string> names;
  for (std::sregex_iterator match(formula.begin(), formula.end(), name); match != std::sregex_iterator();
       ++match) {
    if (std::ranges::count(names, match->str()) == 0) names.push_back(match->str());
  }
  if (names.size() > max_columns)
    throw InputError(formatted("a formula of weights may use {} columns", max_columns));
  return names;
}

/// Reads the columns that a catalogue need not have.
class ExtraColumns {
 public:
  /// Adds them to the request.
  ExtraColumns(const SkyColumns& columns, bool weight_is_formula, TableRequest& request)
      : columns_(columns), weight_is_formula_(weight_is_formula), request_(&request) {
    if (weight_is_formula) {
      for (const std::string& name : names_in(columns.weight))
        want({"a part of the weight"}, columns.weight_key, name);
    } else {
      want({"weight", "weights", "wt", "wgt", "wtot", "w_tot", "w"}, columns.weight_key, columns.weight);
      if (!is_none(columns.weight)) {
        request.columns.back().kind = WantedColumn::Kind::loosely_named;
        request.columns.back().advice = ", or give that a formula of several, such as \"A * B\"";
      }
    }
    end_of_weights_ = request.columns.size();
    // A choice of redshifts overrules the distances that the header would give.
    const bool prefers_redshifts =
        columns.distance.empty() && !columns.redshift.empty() && !is_none(columns.redshift);
    want({"distance", "comoving_distance", "comoving_dist", "dist", "d_c", "dc", "dcom", "d_com",
          "r_comoving"},
         "distance_column", prefers_redshifts ? "none" : columns.distance);
    // In SDSS's tables z may be a magnitude, so it comes last.
    want({"redshift", "z_cmb", "zcmb", "z_spec", "zspec", "specz", "spec_z", "zsp", "z_helio", "zhelio", "cz",
          "z"},
         "redshift_column", columns.redshift);
    for (const std::string part : {"1", "2"})
      want({"g" + part, "gamma" + part, "gamma_" + part, "g_" + part, "shear" + part, "shear_" + part,
            "e" + part, "e_" + part},
           "g" + part + "_column", part == "1" ? columns.g1 : columns.g2);
  }

  void read(const NumberTable& table, Catalogue& catalogue) const {
    catalogue.weights = weights_in(table);
    require_within(table, catalogue.weights, {0, 1e30}, "weight", "a weight must be from 0 to 1e30");
    if (!catalogue.weights.empty() && std::ranges::max(catalogue.weights) == 0)
      throw InputError(formatted("{}: every weight is 0; to ignore them, set {} to none", table.file,
                                 columns_.weight_key));

    const ParsedColumn& distances = column(table, "distance_column");
    const ParsedColumn& redshifts = column(table, "redshift_column");
    std::tie(catalogue.distances, catalogue.distance_unit) = std::tie(distances.values, distances.unit_text);
    require_within(table, catalogue.distances, {1e-30, 1e30}, "distance", "a distance must be above 0");
    if (catalogue.distances.empty()) catalogue.redshifts = redshifts.values;
    if (redshifts.heading == "cz" || lower_case(redshifts.unit_text).starts_with("km")) {
      constexpr double light_speed_km_s = 299'792.458;
      for (double& redshift : catalogue.redshifts) redshift /= light_speed_km_s;
    }
    require_within(
        table, catalogue.redshifts, {1e-30, 15}, "redshift",
        "a redshift must be above 0, and at most 15. Leave the row out, or choose another redshift_column");

    if (!catalogue.redshifts.empty() && columns_.redshift.empty() && redshifts.heading == "z" &&
        has_column(table.report.columns, "r") && has_column(table.report.columns, "i"))
      throw InputError(table.file +
                       ": beside r and i, z may be a magnitude; choose the redshifts with redshift_column");

    const auto family_of = [&](const std::string& key) {
      const std::string& heading = column(table, key).heading;
      return heading.substr(0, heading.find_first_of(" 12"));
    };
    if (columns_.g1.empty() || columns_.g2.empty()) {
      const std::array families{family_of("g1_column"), family_of("g2_column")};
      if (!families[0].empty() && !families[1].empty() && families[0] != families[1])
        throw InputError(
            formatted("{}: {} and {} may not be parts of one shear; choose both g1_column and g2_column",
                      table.file, column(table, "g1_column").source, column(table, "g2_column").source));
    }
    const std::array parts{&column(table, "g1_column").values, &column(table, "g2_column").values};
    for (const std::vector<double>* part : parts)
      require_within(table, *part, {-8, 8}, "shear", "no shear or ellipticity is that large");
    if (parts[0]->size() != parts[1]->size()) return;
    std::ranges::transform(*parts[0], *parts[1], std::back_inserter(catalogue.shears),
                           [](double g1, double g2) { return Point{g1, g2}; });
  }

 private:
  void want(std::vector<std::string> names, const std::string& key, const std::string& chosen) {
    if (is_none(chosen)) return;
    request_->columns.push_back({.names = std::move(names),
                                 .kind = WantedColumn::Kind::optional,
                                 .may_be_missing = true,
                                 .is_ranked = true,
                                 .key = key,
                                 .chosen = chosen});
    request_->bytes_per_row += sizeof(double);
  }

  [[nodiscard]] const ParsedColumn& column(const NumberTable& table, const std::string& key) const {
    static const ParsedColumn none;
    const auto found = std::ranges::find(request_->columns, key, &WantedColumn::key);
    return found == request_->columns.end() ? none : table.columns[found - request_->columns.begin()];
  }

  [[nodiscard]] std::vector<double> weights_in(const NumberTable& table) const {
    if (!weight_is_formula_) return column(table, columns_.weight_key).values;
    const std::vector<std::string> names = names_in(columns_.weight);
    const Formula formula =
        with_error_key(columns_.weight_key, [&] { return Formula(columns_.weight, names, {}); });
    std::vector<double> weights(table.rows());
    std::vector<double> parts(names.size());
    for (std::size_t row = 0; row < weights.size(); ++row) {
      for (std::size_t i = 0; i < parts.size(); ++i)
        parts[i] = table.at(row, end_of_weights_ - parts.size() + i);
      weights[row] = formula(parts);
    }
    return weights;
  }

  /// Surveys mark a missing value with −1, −99 or the like, which must not pass for a real one.
  static void require_within(const NumberTable& table, std::span<const double> values, Interval limits,
                             std::string_view what, std::string_view rule) {
    const auto bad =
        std::ranges::find_if_not(values, [limits](double value) { return limits.contains(value); });
    if (bad == values.end()) return;
    const std::string location = table.location_of(bad - values.begin());
    throw InputError(
        std::isnan(*bad)
            ? formatted("{}: the {} is missing, or marked as missing; leave the row out", location, what)
            : formatted("{}: the {} is {:.9g}, but {}", location, what, *bad, rule));
  }

  SkyColumns columns_;
  bool weight_is_formula_;
  TableRequest* request_;
  std::size_t end_of_weights_ = 0;
};

}  // namespace

SkyColumns columns_to_follow(const std::filesystem::path& path, SkyColumns chosen) {
  const std::array choices{&chosen.ra, &chosen.dec, &chosen.weight, &chosen.distance, &chosen.redshift};
  if (std::ranges::all_of(choices, [](const std::string* each) { return each->empty() || is_none(*each); }))
    return chosen;
  const std::vector<std::string> columns = columns_of_table(path, request_for_positions(chosen));
  const auto is_there = [&](const std::string& name) { return has_column(columns, name); };
  for (std::string* const choice : choices) {
    if (is_none(*choice) || is_there(*choice)) continue;
    if (choice == &chosen.weight) {
      if (!has_operators(*choice) || !std::ranges::all_of(names_in(*choice), is_there)) choice->clear();
      continue;
    }
    // A column is the same whatever unit its heading or the choice adds. A unit by itself holds for every
    // file.
    const auto bare = [](const std::string& text) {
      return lower_case(trimmed(text.substr(0, text.find_first_of("(["))));
    };
    if (!bare(*choice).empty() && std::ranges::count(columns, bare(*choice), bare) == 0) choice->clear();
  }
  return chosen;
}

Catalogue read_catalogue(const std::filesystem::path& path, const SkyColumns& columns) {
  TableRequest request = request_for_positions(columns);
  // A heading may itself have brackets or a dash.
  const bool is_formula =
      has_operators(columns.weight) && !has_column(columns_of_table(path, request), columns.weight);
  const ExtraColumns extras(columns, is_formula, request);
  const NumberTable table = read_table(path, request);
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
  try {
    extras.read(table, catalogue);
  } catch (const InputError& error) {
    throw error.with_columns(table.report.columns);
  }
  const auto [west, east] = std::ranges::minmax(catalogue.positions, {}, &SkyPosition::ra);
  const auto [south, north] = std::ranges::minmax(catalogue.positions, {}, &SkyPosition::dec);
  catalogue.report.text += formatted(" It spans RA {:.5g}° to {:.5g}° and Dec {:.5g}° to {:.5g}°.", west.ra,
                                     east.ra, south.dec, north.dec);
  const bool fits_radians =
      std::max(std::abs(south.dec), std::abs(north.dec)) <= 1.5708 &&
      std::ranges::all_of(table.columns[0].values, [](double ra) { return std::abs(ra) <= 6.2832; });
  if (fits_radians && table.columns[0].unit_text.empty())
    catalogue.report.text += " If those are radians, set ra_column and dec_column to \"(rad)\".";
  return catalogue;
}

}  // namespace warpglass
