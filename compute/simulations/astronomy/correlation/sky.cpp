// Reads the catalogues, or generates a clustered mock and uniform randoms within the survey's footprint.
#include "compute/simulations/astronomy/correlation/sky.h"

#include <numbers>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/device/random_kernels.h"

namespace warpglass::correlation {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;
constexpr double degree = two_pi / 360;
/// The ratio of the largest cluster's σ to the smallest's.
constexpr double size_ratio = 30;

/// The direction that lies `angle` from `centre`, at a bearing east of north.
Direction offset_direction(const Direction& centre, double angle, double bearing) {
  const auto [ra, dec] = sky_position_of(centre);
  const Direction east{-std::sin(ra * degree), std::cos(ra * degree), 0};
  const Direction north = direction_of({ra, dec + 90});
  Direction result{};
  for (std::size_t i = 0; i < 3; ++i)
    result[i] = std::cos(angle) * centre[i] +
                std::sin(angle) * (std::cos(bearing) * north[i] + std::sin(bearing) * east[i]);
  return result;
}

/// A random number strictly between 0 and 1. It has more digits than a float, since a mock's pairs may be a
/// fraction of an arcsecond apart.
double uniform_random(int seed, std::size_t point, unsigned stream) {
  return (random_bits(seed, static_cast<unsigned>(point), stream) + 0.5) / 4294967296.0;
}

class Footprint {
 public:
  Footprint(const CorrelationSettings& settings, std::span<const SkyPosition> catalogue)
      : is_cap_(settings.footprint == FootprintShape::cap),
        box_(catalogue.empty() ? Rectangle{{165, 195}, {-10, 10}} : bounding_box(catalogue)),
        centre_(direction_of({settings.centre.x, settings.centre.y})),
        radius_(settings.radius_degrees * degree) {
    if (!settings.ra.empty()) box_.x = settings.ra;
    if (!settings.dec.empty()) box_.y = settings.dec;
    if (box_.x.width() > 360)
      throw InputError("ra", formatted("the box is {}° wide, which is more than the sky", box_.x.width()));
    if (is_cap_ && std::abs(settings.centre.y) > 90)
      throw InputError("centre", formatted("a declination of {}° is beyond ±90°", settings.centre.y));
  }

  [[nodiscard]] Rectangle box() const { return box_; }
  [[nodiscard]] double steradians() const {
    return is_cap_ ? 2 * two_pi * std::pow(std::sin(radius_ / 2), 2)
                   : box_.x.width() * degree * sines().width();
  }

  /// Maps two uniform random numbers to a point that is uniform over the footprint.
  [[nodiscard]] Direction at(double first, double second) const {
    if (is_cap_)
      return offset_direction(centre_, 2 * std::asin(std::sqrt(first) * std::sin(radius_ / 2)),
                              two_pi * second);
    return direction_of({box_.x.at(first), std::asin(sines().at(second)) / degree});
  }

  [[nodiscard]] bool contains(const Direction& direction) const {
    constexpr double rounding = 1e-9;
    if (is_cap_)
      return std::hypot(direction[0] - centre_[0], direction[1] - centre_[1], direction[2] - centre_[2]) <=
             2 * std::sin(radius_ / 2) + rounding * degree;
    const auto [ra, dec] = sky_position_of(direction);
    return std::fmod(ra - box_.x.low + rounding + 1080, 360) <= box_.x.width() + 2 * rounding &&
           dec >= box_.y.low - rounding && dec <= box_.y.high + rounding;
  }

  /// The fraction of equal-area cells in the box that hold no point. The cells are large enough that chance
  /// leaves none empty.
  [[nodiscard]] double empty_fraction(std::span<const Direction> points) const {
    constexpr double points_per_cell = 30;
    const double side =
        std::clamp(std::floor(std::sqrt(static_cast<double>(points.size()) / points_per_cell)), 1.0, 32.0);
    const auto cell_of = [side](double offset, double width) {
      return width > 0 ? std::clamp(std::floor(side * offset / width), 0.0, side - 1) : 0;
    };
    std::vector<bool> is_empty(static_cast<std::size_t>(side * side), true);
    for (const Direction& point : points) {
      const double column =
          cell_of(std::fmod(sky_position_of(point).ra - box_.x.low + 720, 360), box_.x.width());
      is_empty[static_cast<std::size_t>(side * cell_of(point[2] - sines().low, sines().width()) + column)] =
          false;
    }
    return static_cast<double>(std::count(is_empty.begin(), is_empty.end(), true)) / (side * side);
  }

 private:
  [[nodiscard]] Interval sines() const {
    return {std::sin(box_.y.low * degree), std::sin(box_.y.high * degree)};
  }

  bool is_cap_;
  Rectangle box_;
  Direction centre_;
  double radius_;
};

/// Each clustered galaxy picks a cluster, and is scattered about it by a Gaussian. One that falls outside the
/// footprint is drawn again.
void make_mock(Sky& sky, const CorrelationSettings& settings, const Footprint& footprint) {
  const int seed = settings.seed;
  const auto clusters = static_cast<std::size_t>(
      std::max(std::round(settings.galaxies * settings.clustered / settings.members), 1.0));
  sky.clusters_per_steradian = static_cast<double>(clusters) / footprint.steradians();
  for (std::size_t attempt = 0; std::ssize(sky.galaxies) < settings.galaxies; ++attempt) {
    if (attempt > 1000 && attempt > 100 * sky.galaxies.size())
      throw InputError("cluster_size", "the clusters are far larger than the footprint");
    const std::size_t cluster = random_bits(seed, static_cast<unsigned>(attempt), 2) % clusters;
    const double sigma =
        settings.cluster_degrees * degree * std::pow(size_ratio, -uniform_random(seed, cluster, 3));
    const Direction position =
        uniform_random(seed, attempt, 4) < settings.clustered
            ? offset_direction(
                  footprint.at(uniform_random(seed, cluster, 5), uniform_random(seed, cluster, 6)),
                  sigma * std::sqrt(-2 * std::log(uniform_random(seed, attempt, 7))),
                  two_pi * uniform_random(seed, attempt, 8))
            : footprint.at(uniform_random(seed, attempt, 7), uniform_random(seed, attempt, 8));
    if (footprint.contains(position)) sky.galaxies.push_back(position);
  }
}

void make_randoms(Sky& sky, const CorrelationSettings& settings, const Footprint& footprint) {
  const std::size_t all = sky.galaxies.size();
  if (std::erase_if(sky.galaxies, [&](const Direction& each) { return !footprint.contains(each); }) > 0)
    sky.notes.push_back(
        formatted("Galaxies outside the footprint are left out: {} of {}.", all - sky.galaxies.size(), all));
  if (!settings.data.path.empty() && settings.footprint == FootprintShape::box &&
      (settings.ra.empty() || settings.dec.empty())) {
    const auto [ra, dec] = footprint.box();
    sky.inputs.front().text +=
        formatted(" The randoms fill RA {:.4g}° to {:.4g}° and Dec {:.4g}° to {:.4g}° evenly.", ra.low,
                  ra.high, dec.low, dec.high);
    const double empty = footprint.empty_fraction(sky.galaxies);
    sky.needs_randoms = empty > 0.05;
    if (sky.needs_randoms)
      sky.notes.push_back(
          formatted("The galaxies leave {:.0f}% of their box empty, so there is no w(θ). Give the survey's "
                    "own randoms; or if it does cover a box, give that as ra and dec.",
                    100 * empty));
  }
  sky.randoms.resize(static_cast<std::size_t>(
      std::max(std::round(settings.random_ratio * static_cast<double>(sky.galaxies.size())), 2.0)));
  for (std::size_t i = 0; i < sky.randoms.size(); ++i)
    sky.randoms[i] = footprint.at(uniform_random(settings.seed, i, 0), uniform_random(settings.seed, i, 1));
}

}  // namespace

Direction direction_of(SkyPosition position) {
  const double across = std::cos(position.dec * degree);
  return {across * std::cos(position.ra * degree), across * std::sin(position.ra * degree),
          std::sin(position.dec * degree)};
}

SkyPosition sky_position_of(const Direction& direction) {
  const auto [x, y, z] = direction;
  const double ra = std::atan2(y, x) / degree;
  return {ra < 0 ? ra + 360 : ra, std::atan2(z, std::sqrt(x * x + y * y)) / degree};
}

double squared_chord(double degrees) { return std::pow(2 * std::sin(degrees * degree / 2), 2); }

Rectangle bounding_box(std::span<const SkyPosition> positions) {
  // The widest gap in RA, to a degree, is what the box leaves out.
  std::array<bool, 360> is_taken{};
  for (const SkyPosition& position : positions)
    is_taken.at(static_cast<std::size_t>(position.ra) % 360) = true;
  int cut = 0;
  for (int ra = 0, gap = 0, widest = 0; ra < 720; ++ra) {
    gap = is_taken.at(ra % 360) ? 0 : gap + 1;
    if (gap > widest) std::tie(widest, cut) = std::pair(gap, ra % 360);
  }
  Rectangle box{{unlimited, -unlimited}, {unlimited, -unlimited}};
  for (const SkyPosition& position : positions) {
    const double ra = position.ra < cut ? position.ra + 360 : position.ra;
    box = {{std::min(box.x.low, ra), std::max(box.x.high, ra)},
           {std::min(box.y.low, position.dec), std::max(box.y.high, position.dec)}};
  }
  if (box.x.high > 360) box.x = {box.x.low - 360, box.x.high - 360};
  return box;
}

Sky make_sky(const Device& device, const CorrelationSettings& settings) {
  Sky sky;
  const auto read = [&](const char* key, const FileName& file) {
    if (file.path.empty()) return std::vector<SkyPosition>{};
    Catalogue catalogue = with_error_key(
        key, [&] { return read_catalogue(file.path, {settings.ra_column, settings.dec_column}); });
    sky.inputs.push_back({key, catalogue.report.text, catalogue.report.columns});
    return std::move(catalogue.positions);
  };
  const std::vector<SkyPosition> galaxies = read("data", settings.data);
  const std::vector<SkyPosition> randoms = read("randoms", settings.randoms);
  const double count = galaxies.empty() ? settings.galaxies : static_cast<double>(galaxies.size());
  const double points =
      count + (randoms.empty() ? settings.random_ratio * count : static_cast<double>(randoms.size()));
  with_error_key(galaxies.empty() ? "galaxies" : "random_ratio", [&] {
    device.require_memory(16 * points + 1e8, 110 * points);
    if (points > 1e9) throw InputError("there may be at most 10⁹ points");
  });

  std::ranges::transform(galaxies, std::back_inserter(sky.galaxies), direction_of);
  std::ranges::transform(randoms, std::back_inserter(sky.randoms), direction_of);
  if (galaxies.empty()) make_mock(sky, settings, Footprint(settings, randoms));
  if (randoms.empty()) make_randoms(sky, settings, Footprint(settings, galaxies));
  if (std::min(sky.galaxies.size(), sky.randoms.size()) < 2)
    throw InputError(
        sky.galaxies.size() < 2 ? "data" : "randoms",
        sky.notes.empty() ? "a pair needs two points" : "fewer than two galaxies lie in the footprint");
  return sky;
}

// The separation of two members of a cluster is a Gaussian of σ√2. Such pairs are the excess over those that
// chance gives.
double expected_correlation(const CorrelationSettings& settings, const Sky& sky, Interval degrees) {
  constexpr int sizes = 64;
  double fraction_in_bin = 0;
  for (int i = 0; i < sizes; ++i) {
    const double sigma = settings.cluster_degrees * std::pow(size_ratio, -(i + 0.5) / sizes);
    fraction_in_bin +=
        (std::exp(-std::pow(degrees.low / sigma / 2, 2)) - std::exp(-std::pow(degrees.high / sigma / 2, 2))) /
        sizes;
  }
  const double ring = two_pi / 2 * (squared_chord(degrees.high) - squared_chord(degrees.low));
  return std::pow(settings.clustered, 2) * fraction_in_bin / ring / sky.clusters_per_steradian;
}

}  // namespace warpglass::correlation
