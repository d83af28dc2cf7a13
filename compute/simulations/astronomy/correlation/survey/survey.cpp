// Reads or makes each catalogue, checks that they go together, divides them into regions, and sorts them.
#include "compute/simulations/astronomy/correlation/survey/survey.h"

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/cpu/loops.h"
#include "compute/simulations/astronomy/correlation/survey/coverage.h"
#include "compute/simulations/astronomy/correlation/survey/mock.h"

namespace warpglass::correlation {
namespace {

using Entry = KdTree::Entry;
using Catalogues = std::array<Catalogue, 3>;

const std::string to_take_own_box =
    "To take the catalogue's own box, set footprint to box, and ra and dec to []";

Catalogue read_file(const std::string& key, const FileName& file, const SkyColumns& columns) {
  return file.path.empty() ? Catalogue{}
                           : with_error_key(key, [&] { return read_catalogue(file.path, columns); });
}

/// The columns of the randoms or the other catalogue. It follows the galaxies' choices where it can, but has
/// a key of its own for its weights.
SkyColumns following(const CorrelationSettings& settings, const std::string& key, const FileName& file,
                     SkyColumns columns, const std::string& weight_key, const std::string& own_weight) {
  if (file.path.empty()) return columns;
  if (settings.uses_weights() && lower_case(trimmed(columns.weight)) == "none") columns.weight.clear();
  // With no file of galaxies, the choices can only be meant for this one.
  if (!settings.data.path.empty())
    columns = with_error_key(key, [&] { return columns_to_follow(file.path, columns); });
  if (settings.uses_weights() && !own_weight.empty()) columns.weight = own_weight;
  columns.weight_key = weight_key;
  return columns;
}

/// The galaxies and the randoms must both have distances or both have redshifts, or their units could differ.
void match_distances(const CorrelationSettings& settings, Catalogue& galaxies, const Catalogue& randoms,
                     SkyColumns columns) {
  if (galaxies.positions.empty()) return;
  if (!galaxies.distances.empty() && !randoms.redshifts.empty()) {
    columns.distance = "none";
    galaxies = read_file("data", settings.data, columns);
    if (galaxies.redshifts.empty())
      throw InputError("randoms",
                       "the randoms have redshifts, but the galaxies have distances; give both the same");
  }
  if (galaxies.distances.empty() && galaxies.redshifts.empty())
    throw InputError("data",
                     "a statistic in 3D needs a column of distances or redshifts, and the header names none; "
                     "choose one with distance_column or redshift_column")
        .with_columns(galaxies.report.columns);
  if (!galaxies.redshifts.empty() && !randoms.distances.empty())
    throw InputError("randoms",
                     "the randoms have distances, but the galaxies have redshifts; give both the same");
  if (!galaxies.distance_unit.empty() && !randoms.distance_unit.empty() &&
      lower_case(galaxies.distance_unit) != lower_case(randoms.distance_unit))
    throw InputError("randoms", formatted("their distances are in {}, but the galaxies' are in {}",
                                          excerpt(randoms.distance_unit), excerpt(galaxies.distance_unit)));
}

Catalogues read_files(const CorrelationSettings& settings) {
  const SkyColumns positions{settings.ra_column, settings.dec_column,
                             settings.uses_weights() ? settings.weight_column : "none"};
  SkyColumns columns = positions;
  if (settings.is_in_3d())
    std::tie(columns.distance, columns.redshift) =
        std::tie(settings.distance_column, settings.redshift_column);
  if (settings.uses_shears())
    std::tie(columns.g1, columns.g2) = std::tie(settings.g1_column, settings.g2_column);
  Catalogues files;
  auto& [galaxies, randoms, other] = files;
  if (settings.uses_other() && !settings.data.path.empty() && settings.other.path.empty())
    throw InputError("other", "this statistic needs a second catalogue; name its file");
  galaxies = read_file("data", settings.data, columns);
  if (settings.uses_shears() && !galaxies.positions.empty() && galaxies.shears.empty())
    throw InputError(
        "data",
        "this statistic needs two columns of shear, such as g1 and g2, and the header lacks them; "
        "choose them with g1_column and g2_column")
        .with_columns(galaxies.report.columns);
  if (settings.uses_randoms()) {
    const SkyColumns own = following(settings, "randoms", settings.randoms, columns, "random_weight_column",
                                     settings.random_weight_column);
    SkyColumns by_redshift = own;
    by_redshift.distance = "none";
    if (!galaxies.redshifts.empty()) randoms = read_file("randoms", settings.randoms, by_redshift);
    if (randoms.redshifts.empty()) randoms = read_file("randoms", settings.randoms, own);
  }
  if (settings.uses_other())
    other = read_file("other", settings.other,
                      following(settings, "other", settings.other, positions, "other_weight_column",
                                settings.other_weight_column));
  if (settings.is_in_3d()) match_distances(settings, galaxies, randoms, columns);
  return files;
}

Objects objects_of(Catalogue& file, const CorrelationSettings& settings) {
  Objects objects{std::vector<Point3>(file.positions.size()), std::move(file.distances),
                  std::move(file.weights), std::move(file.shears)};
  cpu::parallel_for(file.positions.size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) objects.directions[i] = direction_of(file.positions[i]);
  });
  if (!file.redshifts.empty()) objects.distances = comoving_distances(file.redshifts, settings.omega_matter);
  return objects;
}

/// Returns how many were outside.
std::size_t keep_within(Objects& objects, const Footprint& footprint) {
  const std::size_t all = objects.directions.size();
  std::vector<bool> is_inside(all);
  for (std::size_t i = 0; i < all; ++i) is_inside[i] = footprint.contains(objects.directions[i]);
  const auto thin = [&](auto& values) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (is_inside[i]) values[kept++] = values[i];
    }
    values.resize(kept);
  };
  thin(objects.directions);
  thin(objects.distances);
  thin(objects.weights);
  return all - objects.directions.size();
}

Objects make_randoms(Survey& survey, Objects& galaxies, Objects& other, const Footprint& footprint) {
  const CorrelationSettings& settings = survey.settings;
  for (const auto& [objects, name] :
       {std::pair(&galaxies, "Galaxies"), std::pair(&other, "Objects of the other catalogue")}) {
    const std::size_t all = objects->directions.size();
    if (const std::size_t outside = keep_within(*objects, footprint); outside > 0)
      survey.notes.push_back(formatted("{} outside the footprint are left out: {} of {}.{}", name, outside,
                                       all, objects == &galaxies ? " " + to_take_own_box + "." : ""));
  }
  if (!settings.data.path.empty()) {
    if (const auto [ra, dec] = footprint.box();
        settings.footprint == FootprintShape::box && (settings.ra.empty() || settings.dec.empty()))
      survey.inputs.front().text +=
          formatted(" The randoms fill RA {:.4g}° to {:.4g}° and Dec {:.4g}° to {:.4g}° evenly.", ra.low,
                    ra.high, dec.low, dec.high);
    check_filling(survey, galaxies.directions, footprint);
  }
  Objects randoms{std::vector<Point3>(static_cast<std::size_t>(
      std::max(std::round(settings.random_ratio * static_cast<double>(galaxies.directions.size())), 2.0)))};
  cpu::parallel_for(randoms.directions.size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      randoms.directions[i] =
          footprint.at(uniform_random(settings.seed, i, 0), uniform_random(settings.seed, i, 1));
  });
  return randoms;
}

/// Each random takes the distance of a galaxy, and that galaxy's weight too. So the two catalogues have the
/// same weighted distribution in depth.
void borrow_distances(Objects& randoms, const Objects& galaxies, int seed) {
  if (!galaxies.weights.empty()) randoms.weights.resize(randoms.directions.size(), 1);
  for (std::size_t i = 0; i < randoms.directions.size(); ++i) {
    const auto galaxy =
        static_cast<std::size_t>(uniform_random(seed, i, 9) * static_cast<double>(galaxies.distances.size()));
    randoms.distances.push_back(galaxies.distances[galaxy]);
    if (!galaxies.weights.empty()) randoms.weights[i] *= galaxies.weights[galaxy];
  }
}

/// Bisects along the widest axis, recursively, so that regions are compact. The first of the catalogues is
/// divided evenly, and the others follow it.
void split_into_regions(std::array<std::span<Entry>, 3> catalogues, int first_region, int regions) {
  const std::span<Entry> even = catalogues[0];
  if (regions == 1 || even.empty()) {
    for (const std::span<Entry> entries : catalogues) {
      for (Entry& entry : entries) entry.region = first_region;
    }
    return;
  }
  Box3 box;
  for (const Entry& entry : even) box = box.with({&entry.position, 1});
  const auto axis = std::ranges::max({&Point3::x, &Point3::y, &Point3::z}, {},
                                     [&](auto each) { return box.high.*each - box.low.*each; });
  const auto coordinate = [axis](const Entry& entry) { return entry.position.*axis; };
  const int lower = regions / 2;
  const std::size_t cut = even.size() * lower / regions;
  std::ranges::nth_element(even, even.begin() + static_cast<std::ptrdiff_t>(cut), {}, coordinate);
  std::array<std::array<std::span<Entry>, 3>, 2> halves;
  for (std::size_t i = 0; i < catalogues.size(); ++i) {
    const std::span<Entry> all = catalogues.at(i);
    const std::size_t below =
        i == 0 ? cut
               : all.size() -
                     std::ranges::partition(
                         all, [edge = coordinate(even[cut])](double own) { return own < edge; }, coordinate)
                         .size();
    std::tie(halves[0].at(i), halves[1].at(i)) = std::pair(all.first(below), all.subspan(below));
  }
  cpu::parallel_for(2, 1, [&](std::size_t from, std::size_t to) {
    if (from == 0) split_into_regions(halves[0], first_region, lower);
    if (to == 2) split_into_regions(halves[1], first_region + lower, regions - lower);
  });
}

void sort_into(Survey& survey, std::array<Objects, 3> all) {
  std::array<std::vector<Entry>, 3> entries;
  for (std::size_t role = 0; role < all.size(); ++role) {
    entries.at(role).reserve(all.at(role).directions.size());
    for (const Point3 direction : std::exchange(all.at(role).directions, {}))
      entries.at(role).push_back({direction, static_cast<int>(entries.at(role).size())});
  }
  auto& [galaxies, randoms, other] = entries;
  split_into_regions({randoms.empty() ? galaxies : randoms, randoms.empty() ? randoms : galaxies, other}, 0,
                     survey.regions);
  survey.max_distance = survey.settings.is_in_3d() ? 0 : 1;
  for (std::size_t role = 0; role < all.size(); ++role) {
    const Objects& objects = all.at(role);
    if (!objects.distances.empty()) {
      for (Entry& entry : entries.at(role)) entry.position = objects.distances[entry.row] * entry.position;
      survey.max_distance = std::max(survey.max_distance, std::ranges::max(objects.distances));
    }
    SortedObjects& sorted = survey.catalogues.at(role);
    sorted.tree = KdTree(std::move(entries.at(role)), survey.regions);
    for (const Entry& entry : sorted.tree.entries()) {
      if (!objects.weights.empty()) sorted.weights.push_back(objects.weights[entry.row]);
      if (!objects.shears.empty()) sorted.shears.push_back(objects.shears[entry.row]);
    }
  }
}

void require_room(const Device& device, const CorrelationSettings& settings, const Catalogues& files) {
  const auto size_of = [&](Role role) {
    return static_cast<double>(files.at(static_cast<std::size_t>(role)).positions.size());
  };
  const double galaxies = settings.data.path.empty() ? settings.galaxies : size_of(Role::galaxies);
  const bool makes_randoms = settings.uses_randoms() && settings.randoms.path.empty();
  const double points =
      galaxies + (makes_randoms ? settings.random_ratio * galaxies : size_of(Role::randoms)) +
      (settings.uses_other() && settings.other.path.empty() ? galaxies : size_of(Role::other));
  const double shear_bytes = settings.uses_shears() ? 32 : 0;
  with_error_key(settings.data.path.empty() ? "galaxies" : (makes_randoms ? "random_ratio" : "data"), [&] {
    device.require_memory((16 + shear_bytes) * points + 1e8, (130 + 2 * shear_bytes) * points);
    if (points > 1e9) throw InputError("there may be at most 10⁹ points");
  });
}

}  // namespace

Survey::Survey(const Device& device, CorrelationSettings run_settings)
    : settings(std::move(run_settings)), regions(settings.counts_pairs() ? settings.regions : 1) {
  Catalogues files = read_files(settings);
  require_room(device, settings, files);
  std::array<Objects, 3> all;
  for (std::size_t role = 0; role < all.size(); ++role) {
    Catalogue& file = files.at(role);
    if (!file.positions.empty())
      inputs.push_back(
          {std::array{"data", "randoms", "other"}.at(role), file.report.text, file.report.columns});
    all.at(role) = objects_of(file, settings);
  }
  auto& [galaxies, randoms, other] = all;
  const bool is_mock = settings.data.path.empty();
  distance_unit = is_mock || !files[0].redshifts.empty() ? "Mpc/h" : printable(files[0].distance_unit);
  if (is_mock) {
    const Mock mock(settings, Footprint(settings, files[1].positions));
    clusters_per_steradian = mock.clusters_per_steradian();
    galaxies = mock.galaxies();
    if (settings.uses_other() && other.directions.empty())
      other = settings.statistic == Statistic::match ? mock.detections_of(galaxies) : mock.cluster_centres();
  }
  if (settings.uses_randoms() && randoms.directions.empty())
    randoms = make_randoms(*this, galaxies, other, Footprint(settings, files[0].positions));
  if (galaxies.directions.size() < (settings.uses_other() ? 1U : 2U))
    throw InputError("data", notes.empty()
                                 ? "a pair needs two points"
                                 : "too few galaxies lie in the scene's footprint. " + to_take_own_box);
  if (settings.uses_randoms() && randoms.directions.size() < 2)
    throw InputError("randoms", "a pair needs two points");
  if (settings.uses_other() && other.directions.empty())
    throw InputError("other", "none of it lies in the galaxies' footprint");
  if (settings.is_in_3d() && randoms.distances.empty() && !randoms.directions.empty()) {
    for (std::size_t i = 0; is_mock && i < randoms.directions.size(); ++i)
      randoms.distances.push_back(uniform_in_depth(settings.distances, uniform_random(settings.seed, i, 9)));
    if (!is_mock) borrow_distances(randoms, galaxies, settings.seed);
    if (!is_mock) inputs.front().text += " Each random takes the distance of a galaxy.";
  }
  for (Point& shear : galaxies.shears)
    shear = {settings.flip_g1 ? -shear.x : shear.x, settings.flip_g2 ? -shear.y : shear.y};
  files = {};
  sort_into(*this, std::move(all));
  if (settings.uses_randoms() && !settings.randoms.path.empty()) check_given_randoms(*this);
}

// The integral of 1 / E(z) is tabulated by Simpson's rule, and each redshift adds its own last step.
std::vector<double> comoving_distances(std::span<const double> redshifts, double omega_matter) {
  constexpr double hubble_distance = 2997.92458;
  constexpr double step = 1.0 / 512;
  const auto simpson = [omega_matter](double from, double to) {
    const auto inverse_e = [omega_matter](double z) {
      return 1 / std::sqrt(omega_matter * (1 + z) * (1 + z) * (1 + z) + 1 - omega_matter);
    };
    return (to - from) / 6 * (inverse_e(from) + 4 * inverse_e((from + to) / 2) + inverse_e(to));
  };
  std::vector<double> table{0};
  std::vector<double> distances;
  distances.reserve(redshifts.size());
  for (const double redshift : redshifts) {
    const double steps = std::floor(redshift / step);
    while (static_cast<double>(table.size()) <= steps) {
      const double end = step * static_cast<double>(table.size());
      table.push_back(table.back() + simpson(end - step, end));
    }
    distances.push_back(hubble_distance *
                        (table[static_cast<std::size_t>(steps)] + simpson(steps * step, redshift)));
  }
  return distances;
}

}  // namespace warpglass::correlation
