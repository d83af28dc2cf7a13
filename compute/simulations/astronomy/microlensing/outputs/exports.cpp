// Writes a map as FITS and in the format of the GERLUMPH database, and its stars as CSV.
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/fits.h"
#include "compute/io/writers.h"
#include "compute/simulations/astronomy/microlensing/lens/mass_distribution.h"
#include "compute/simulations/astronomy/microlensing/lens/units.h"
#include "compute/simulations/astronomy/microlensing/outputs/outputs.h"

namespace warpglass::microlensing {
namespace {

template <class Choice>
std::string name_of(const char* key, Choice choice) {
  return find_parameter(lens_parameters().parameters(), key).choices.at(static_cast<std::size_t>(choice));
}

void write_map(const std::filesystem::path& path, const Snapshot& snapshot) {
  const MapDetails& details = details_of(snapshot);
  const LensSettings& settings = details.settings;
  const Field& map = snapshot.fields.front();
  const LensPlane plane(settings);
  Interval masses{unlimited, 0};
  double mass = 0;
  for (const PointMass& star : *details.stars) {
    masses = {std::min(masses.low, star.mass), std::max(masses.high, star.mass)};
    mass += star.mass;
  }
  const auto count = static_cast<double>(details.stars->size());
  // Moving stars fade at the rim, so the mass function describes them better than their present masses do.
  if (const MassDistribution distribution(settings); details.is_random) {
    masses = {distribution.at(0), distribution.at(1)};
    mass = count * distribution.mean();
  }
  std::vector<FitsCard> cards{
      {"LENUNIT", "theta_E", "lengths are Einstein radii of one solar mass"},
      {"KAPPA", settings.kappa, "total convergence"},
      {"GAMMA", settings.gamma, "shear: y1 = (1 - kappa + gamma) x1"},
      {"SMOOTH", settings.smooth, "smooth share of the convergence"},
      {"WIDTH", map.extent.x.width(), "side of this map"},
      {"ZOOM", settings.zoom, "side of the whole map over that of this one"},
      {"MARGIN", margin_of(settings), "rays were also aimed this far outside it"},
      {"SHOOTX", plane.half_sides.x, "half width of the shooting rectangle"},
      {"SHOOTY", plane.half_sides.y, "half height of the shooting rectangle"},
      {"CAPPED", plane.capped, "most_stretch cut the rectangle: light is lost"},
      {"RAYS", settings.rays, "rays in a pixel without lensing"},
      {"DONE", details.fraction_done, "share of the rays that were shot"},
      {"METHOD", name_of("method", settings.method), "how deflections were summed"},
      {"ACCURACY", settings.method == LensMethod::fast ? settings.accuracy_pixels : NAN,
       "bound on a ray's error, in pixels"},
      {"OPENING", settings.method == LensMethod::tree ? settings.opening_angle : NAN,
       "opening angle of the tree"},
      {"MEANMU", *snapshot.scalar("mean_magnification"), "mean magnification"},
      {"EXPECTMU", details.expected_magnification().value_or(NAN), "its mean over all such star fields"},
      {"NSTARS", count, "number of stars"},
      {"MASSFUNC", details.is_random ? name_of("masses", settings.masses) : "listed", "mass function"},
      {"MASSMIN", masses.low, "[solMass] least mass"},
      {"MASSMAX", masses.high, "[solMass] greatest mass"},
      {"MASSMEAN", mass / count, "[solMass] mean mass"},
      {"SEED", settings.seed, "of the stars' places, masses and velocities"},
      {"SIMTIME", details.time, "time for which the stars have moved"},
      {"VELX", settings.velocity.x, "bulk velocity of the stars along x"},
      {"VELY", settings.velocity.y, "bulk velocity of the stars along y"},
      {"VELDISP", settings.dispersion, "their dispersion along each axis"}};
  if (const std::optional<PhysicalUnits> units = physical_units(settings)) {
    cards.insert(cards.end(), {{"DLENS", units->lens_mpc, "[Mpc] angular-diameter distance to the lens"},
                               {"DSOURCE", units->source_mpc, "[Mpc] to the source"},
                               {"DBETWEEN", units->between_mpc, "[Mpc] between them"},
                               {"THETAE", units->microarcseconds, "[uas] Einstein radius on the sky"},
                               {"REINSTN", units->metres, "[m] Einstein radius at the source"},
                               {"PIXSIZE", units->metres * map.extent.x.width() / map.size.x,
                                "[m] side of a pixel at the source"}});
  }
  write_fits(path, map, cards);
}

/// A reader finds a pixel's magnification as its count times the mean magnification over the mean count. So
/// if int32 cannot hold the counts, they can all be scaled down by one factor.
void write_gerlumph(const std::filesystem::path& path, const Snapshot& snapshot) {
  const MapDetails& details = details_of(snapshot);
  const LensSettings& settings = details.settings;
  const Field& map = snapshot.fields.front();
  const std::vector<float> values = map.values->download(0, map.size.count(), Queue::display);
  const double bin_side_pixels = 1.0 * settings.pixels / map.size.x;
  const double unlensed_count =
      std::min(settings.rays * details.fraction_done * bin_side_pixels * bin_side_pixels,
               2e9 / std::ranges::max(values));
  std::vector<std::int32_t> counts(values.size());
  std::ranges::transform(values, counts.begin(), [&](float value) {
    return static_cast<std::int32_t>(std::lrint(value * unlensed_count));
  });
  const double mean = snapshot.scalar("mean_magnification")->number();
  write_file(path, {{reinterpret_cast<const char*>(counts.data()), counts.size() * sizeof(std::int32_t)}});
  write_file(path.parent_path() / "mapmeta.dat",
             {formatted("{} {}\n{}\n{}\n{} {} {}\n", exact_text(mean), exact_text(mean * unlensed_count),
                        map.size.x, exact_text(map.extent.x.width()), exact_text(settings.kappa),
                        exact_text(settings.gamma), exact_text(settings.smooth))});
}

void write_stars(const std::filesystem::path& path, const Snapshot& snapshot) {
  Table table{{"stars"}, {{{"x"}}, {{"y"}}, {{"mass"}}}};
  for (const auto& [x, y, mass] : *details_of(snapshot).stars) {
    table.columns[0].values.push_back(x);
    table.columns[1].values.push_back(y);
    table.columns[2].values.push_back(mass);
  }
  write_csv(path, table);
}

}  // namespace

std::vector<Export> lens_exports() {
  return {{"The map as FITS", {"magnification.fits"}, write_map},
          {"The map for GERLUMPH", {"map.bin", "mapmeta.dat"}, write_gerlumph},
          {"The stars", {"stars.csv"}, write_stars}};
}

}  // namespace warpglass::microlensing
