#include "compute/microlensing/lens_plane.h"

#include <format>
#include <numbers>

#include "compute/core/error.h"
#include "compute/io/table_reader.h"

namespace warpglass {
namespace {

/// The rectangle grows as one over 1 − κ ± γ, which vanishes on a critical curve of the galaxy.
constexpr double least_stretch = 0.05;

Star star_at(double x, double y, double mass) {
  return {static_cast<float>(x / mass), static_cast<float>(y / mass), static_cast<float>(1 / mass), 0};
}

std::vector<Star> listed_stars(const NumberRows& table) {
  std::vector<Star> stars;
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    const std::vector<double>& row = table.rows[i];
    if (row[2] == 0) continue;
    if (!Interval{1e-12, 1e12}.contains(row[2])) {
      throw InputError(
          std::format("{}: the mass is {}, but must be from 1e-12 to 1e12", table.place_of(i), row[2]));
    }
    if (std::hypot(row[0], row[1]) > 1e12)
      throw InputError(table.place_of(i) + ": the star is over 1e12 from the origin");
    stars.push_back(star_at(row[0], row[1], row[2]));
  }
  return stars;
}

/// A disc, because inside a uniform disc the stars' mean pull is exactly that of a sheet. A square or
/// the rectangle itself would add a shear, and change the mean magnification.
std::vector<Star> random_stars(const Device& device, const LensSettings& settings, double radius) {
  const double count = std::round(settings.kappa * (1 - settings.smooth) * radius * radius);
  if (count > 1e9)
    throw InputError(std::format("this lens needs {:.3g} stars; reduce the width or the margin", count));
  device.require_memory(count * sizeof(Star), count * sizeof(Star));
  std::vector<Star> stars(static_cast<std::size_t>(count));
  for (unsigned i = 0; i < stars.size(); ++i) {
    const double distance = radius * std::sqrt(unit_random(random_bits(settings.seed, i, 0)));
    const double angle = 2 * std::numbers::pi * unit_random(random_bits(settings.seed, i, 1));
    stars[i] = star_at(distance * std::cos(angle), distance * std::sin(angle), 1);
  }
  return stars;
}

}  // namespace

LensPlane::LensPlane(const Device& device, const LensSettings& settings, const Definitions& definitions) {
  const double stretch_x = std::abs(1 - settings.kappa + settings.gamma);
  const double stretch_y = std::abs(1 - settings.kappa - settings.gamma);
  const double reach = settings.width / 2 + settings.margin;
  half_sides = {reach / std::max(stretch_x, least_stretch), reach / std::max(stretch_y, least_stretch)};
  capped = std::min(stretch_x, stretch_y) < least_stretch;

  const std::array columns{WantedColumn{{"x", "x1"}}, WantedColumn{{"y", "x2"}}, WantedColumn{{"mass", "m"}}};
  const NumberRows table = blaming("stars", [&] { return read_rows(settings.stars, columns, definitions); });
  random = table.rows.empty();
  stars = blaming(random ? "width" : "stars", [&] {
    return random ? random_stars(device, settings, std::hypot(half_sides.x, half_sides.y))
                  : listed_stars(table);
  });
}

Shooting LensPlane::shooting(const LensSettings& settings, double pairs_per_pass) const {
  const double spacing = settings.width / settings.pixels / std::sqrt(settings.rays);
  const double columns = 2 * std::ceil(half_sides.x / spacing);
  const double rows = 2 * std::ceil(half_sides.y / spacing);
  // Beyond this, float32 cannot tell one ray's place from the next.
  constexpr double most_cells_a_side = 1 << 24;
  if (std::max(columns, rows) > most_cells_a_side) {
    throw InputError(
        "rays",
        std::format("{:.3g} rays in a row are closer than float32 resolves; use fewer rays or pixels, "
                    "or a smaller margin",
                    std::max(columns, rows)));
  }

  constexpr double pairs_to_aim_and_land = 40;
  constexpr double least_passes = 1024;  // So that each frame of a video can gain one.
  const double rays_per_pass = pairs_per_pass / (static_cast<double>(stars.size()) + pairs_to_aim_and_land);
  const double most_tiles = std::max(std::min(rays_per_pass, 1.2 * columns * rows / least_passes), 2048.0);
  int bits = 0;
  const auto tiles_along = [&bits](double cells) { return std::ceil(std::ldexp(cells, -bits)); };
  while (tiles_along(columns) * tiles_along(rows) > most_tiles && bits < 15) ++bits;

  const double sheet = settings.kappa * settings.smooth;
  return {.spacing = static_cast<float>(spacing),
          .columns = static_cast<int>(columns),
          .rows = static_cast<int>(rows),
          .tiles_across = static_cast<int>(tiles_along(columns)),
          .tiles = static_cast<int>(tiles_along(columns) * tiles_along(rows)),
          .tile_bits = bits,
          .stretch_x = static_cast<float>(1 - sheet + settings.gamma),
          .stretch_y = static_cast<float>(1 - sheet - settings.gamma),
          .pixels = settings.pixels,
          .pixels_per_unit = static_cast<float>(settings.pixels / settings.width)};
}

}  // namespace warpglass
