// Generates, reads and moves the stars, and finds the shooting rectangle that listed ones need.
#include "compute/simulations/astronomy/microlensing/lens/star_field.h"

#include <cmath>
#include <numbers>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/device/cpu/loops.h"
#include "compute/device/random_kernels.h"
#include "compute/io/table/table.h"
#include "compute/simulations/astronomy/microlensing/lens/mass_distribution.h"

namespace warpglass::microlensing {
namespace {

enum class RandomStream : std::uint8_t { area, angle, mass, speed, heading };

/// A random number strictly between 0 and 1.
double uniform_random(int seed, std::size_t star, RandomStream stream) {
  return (random_bits(seed, static_cast<unsigned>(star), static_cast<unsigned>(stream)) + 0.5) / 0x1p32;
}

Point polar(double length, double revolutions) {
  return {length * std::cos(2 * std::numbers::pi * revolutions),
          length * std::sin(2 * std::numbers::pi * revolutions)};
}

/// Returns an empty list if there are no rows. A star with no mass is kept, so that the others keep their
/// numbers.
std::vector<PointMass> listed_stars(const Rows& rows, const std::string& columns,
                                    const Definitions& definitions, std::vector<InputReport>& inputs) {
  const std::vector lengths{Dimension::einstein_radius};
  const NumberTable table = read_rows(
      rows,
      TableRequest{
          .columns = {{{"x", "x1"}, lengths}, {{"y", "x2"}, lengths}, {{"mass", "m"}, {Dimension::mass}}},
          .bytes_per_row = 600}
          .chosen_by("star_columns", columns),
      definitions);
  table.report_to(inputs, "stars");
  std::vector<PointMass> stars;
  for (std::size_t i = 0; i < table.rows(); ++i) {
    const std::array row{table.at(i, 0), table.at(i, 1), table.at(i, 2)};
    if (row[2] != 0 && !Interval{1e-12, 1e12}.contains(row[2])) {
      throw InputError(
          formatted("{}: the mass is {}, but must be from 1e-12 to 1e12", table.location_of(i), row[2]));
    }
    if (std::hypot(row[0], row[1]) > 1e12)
      throw InputError(table.location_of(i) + ": the star is over 1e12 from the origin");
    stars.push_back({row[0], row[1], row[2]});
  }
  return stars;
}

/// A star that leaves the disc comes back at the other end of the same chord, which keeps the disc uniform.
/// It fades out and in, or each such jump would jolt the whole map. The fading ring does no harm, since a
/// uniform ring deflects no ray inside it.
PointMass moved_within(Interval rim, PointMass star, Point velocity, double time) {
  const double speed = std::hypot(velocity.x, velocity.y);
  if (speed > 0) {
    const double along = (star.x * velocity.x + star.y * velocity.y) / speed;
    const double across = (star.x * velocity.y - star.y * velocity.x) / speed;
    const double half_chord = std::sqrt(std::max(rim.high * rim.high - across * across, 1e-12));
    const double travelled =
        std::fmod(along + half_chord + speed * time, 2 * half_chord) - half_chord - along;
    star.x += travelled * velocity.x / speed;
    star.y += travelled * velocity.y / speed;
  }
  const double fade = std::clamp(1 - rim.fraction_of(std::sqrt(star.x * star.x + star.y * star.y)), 0.0, 1.0);
  star.mass *= fade > 1e-5 ? fade : 0;
  return star;
}

/// Whether listed stars are spread as random ones with this κ would be, and are no heavier than the margin
/// allows for. Then the usual rectangle holds their light.
bool act_like_sheet(const LensSettings& settings, std::span<const PointMass> stars) {
  const Point corner = LensPlane(settings).half_sides;
  const double radius_squared = corner.x * corner.x + corner.y * corner.y;
  double mass = 0;
  double mass_squared = 0;
  for (const PointMass& star : stars) {
    const double counted = star.x * star.x + star.y * star.y < radius_squared ? star.mass : 0;
    mass += counted;
    mass_squared += counted * counted;
  }
  const double kappa = settings.kappa * (1 - settings.smooth);
  return mass > 0 && Interval{0.75, 1.25}.contains(mass / (kappa * radius_squared)) &&
         6 * std::sqrt(kappa * mass_squared / mass) < margin_of(settings);
}

/// The shooting rectangle's half side along one axis of a lens y = a·x − α, where `stretch` is 1/|a|. At a
/// distance d beyond stars of mass M, |α| is at most M/d. So a ray more than √(M/a) beyond both them and the
/// map's own image cannot reach the map.
double half_side_for(std::span<const PointMass> nearest_first, double PointMass::* axis, double map_half,
                     double stretch) {
  // Far stars are left out: the image beside a star four Einstein radii away has under 0.4% of the light.
  std::size_t count = 0;
  double mass = 0;
  for (const PointMass& star : nearest_first) {
    mass += star.mass;
    if (std::hypot(star.x, star.y) < std::numbers::sqrt2 * map_half * stretch + 4 * std::sqrt(mass * stretch))
      count = &star - nearest_first.data() + 1;
  }
  double reach = 0;
  mass = 0;
  for (const PointMass& star : nearest_first.first(count)) {
    mass += star.mass;
    reach = std::max(reach, std::abs(star.*axis));
  }
  double shift = 0;
  for (const PointMass& star : nearest_first.subspan(count))
    shift += star.mass * (star.*axis) / (star.x * star.x + star.y * star.y);
  return std::max((map_half + 1.3 * std::abs(shift)) * stretch, reach) + 1.05 * std::sqrt(mass * stretch);
}

}  // namespace

LensSettings StarField::fit_rectangle(LensSettings settings, std::span<const PointMass> stars) const {
  settings.min_half_sides = {};
  const bool has_sheet = is_random_ || act_like_sheet(settings, stars);
  const std::span candidates = has_sheet ? stars.last(added_.size()) : stars;
  std::vector<PointMass> others;
  std::ranges::copy_if(candidates, std::back_inserter(others),
                       [](const PointMass& star) { return star.mass > 0; });
  if (others.empty()) return settings;
  std::ranges::sort(others, {}, [](const PointMass& star) { return star.x * star.x + star.y * star.y; });
  const double kappa = has_sheet ? settings.kappa : settings.kappa * settings.smooth;
  const double map_half = settings.width / 2 + (has_sheet ? 3.5 * typical_deflection(settings) : 0);
  settings.min_half_sides = {
      half_side_for(others, &PointMass::x, map_half, stretch_for(settings, 1 - kappa + settings.gamma)),
      half_side_for(others, &PointMass::y, map_half, stretch_for(settings, 1 - kappa - settings.gamma))};
  return settings;
}

StarField::StarField(const Device& device, const LensSettings& settings, const Definitions& definitions)
    : field_stars_(with_error_key(
          "stars",
          [&] { return listed_stars(settings.stars, settings.star_columns, definitions, inputs_); })),
      added_(with_error_key("added_stars",
                            [&] { return listed_stars(settings.added_stars, "", definitions, inputs_); })) {
  is_random_ = field_stars_.empty();
  if (is_random_) generate_random_stars(device, fit_rectangle(settings, added_));

  for (std::size_t i = 0; i < field_stars_.size() && settings.moves(); ++i) {
    const Point peculiar = polar(
        settings.dispersion * std::sqrt(-2 * std::log(uniform_random(settings.seed, i, RandomStream::speed))),
        uniform_random(settings.seed, i, RandomStream::heading));
    velocities_.push_back({settings.velocity.x + peculiar.x, settings.velocity.y + peculiar.y});
  }

  with_error_key("moved_stars", [&] {
    const std::vector<std::vector<double>> rows = evaluate_rows(settings.moved_stars, definitions);
    for (const std::vector<double>& row : rows) {
      if (row[0] < 1 || row[0] != std::floor(row[0]) || std::hypot(row[1], row[2]) > 1e12)
        throw InputError(formatted("row {}: expected a star's number, from 1, and a shift of under 1e12",
                                   &row - rows.data() + 1));
      // A slider may have taken that star away, and may bring it back.
      if (row[0] <= static_cast<double>(field_stars_.size()))
        shifts_.emplace_back(static_cast<std::size_t>(row[0]) - 1, Point{row[1], row[2]});
    }
  });
}

void StarField::require_room(const Device& device, double count) {
  constexpr double device_bytes_per_star = 160;
  constexpr double host_bytes_per_star = 600;
  if (count > 1e8 || count * device_bytes_per_star > static_cast<double>(device.free_bytes()) ||
      count * host_bytes_per_star > static_cast<double>(free_host_bytes())) {
    throw InputError(formatted(
        "this lens needs {:.3g} stars, which will not fit in memory. A smaller width, margin or field_radius "
        "needs fewer; and so does a κ or γ further from |1 − κ| = |γ|, or most_stretch",
        count));
  }
}

/// The stars fill a disc, because inside a uniform disc their mean deflection is exactly that of a sheet. A
/// square, or the shooting rectangle itself, would add a shear and change the mean magnification.
///
/// Stars are laid from the centre outwards, with the exponential gaps in area of a Poisson process. So a
/// wider field only adds stars at its rim, and a higher κ draws the same ones closer together.
void StarField::generate_random_stars(const Device& device, const LensSettings& settings) {
  const Point corner = LensPlane(settings).half_sides;
  const double radius = std::max(std::hypot(corner.x, corner.y), settings.field_radius);
  const MassDistribution masses(settings);
  const double radius_squared_per_star = masses.mean() / (settings.kappa * (1 - settings.smooth));
  const double count =
      std::round(std::pow(settings.moves() ? 1.1 * radius : radius, 2) / radius_squared_per_star);
  require_room(device, count);

  field_stars_.resize(static_cast<std::size_t>(count));
  double radius_squared = 0;
  for (std::size_t i = 0; i < field_stars_.size(); ++i)
    field_stars_[i].x = radius_squared -=
        radius_squared_per_star * std::log(uniform_random(settings.seed, i, RandomStream::area));
  cpu::parallel_for(field_stars_.size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Point position =
          polar(std::sqrt(field_stars_[i].x), uniform_random(settings.seed, i, RandomStream::angle));
      field_stars_[i] = {position.x, position.y,
                         masses.at(uniform_random(settings.seed, i, RandomStream::mass))};
    }
  });
  const double outer = std::sqrt(radius_squared + radius_squared_per_star);
  rim_ = {outer / 1.1, outer};
}

Stars StarField::at(double time) const {
  std::vector<PointMass> stars = field_stars_;
  cpu::parallel_for(velocities_.size(), 2048, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const auto [u, v] = velocities_[i];
      stars[i] = is_random_ ? moved_within(rim_, field_stars_[i], velocities_[i], time)
                            : PointMass{field_stars_[i].x + u * time, field_stars_[i].y + v * time,
                                        field_stars_[i].mass};
    }
  });
  for (const auto& [star, shift] : shifts_) {
    stars[star].x += shift.x;
    stars[star].y += shift.y;
  }
  stars.insert(stars.end(), added_.begin(), added_.end());
  return std::make_shared<const std::vector<PointMass>>(std::move(stars));
}

}  // namespace warpglass::microlensing
