// Draws a chambered shell in section, and pebbles lit from one side. Each spans −0.5 to 0.5, with y
// downwards.
#include "compute/simulations/imaging/register/phantom.h"

#include <array>

#include "compute/device/cpu/loops.h"
#include "compute/device/random_kernels.h"
#include "compute/simulations/imaging/register/transform.h"

namespace warpglass::registration {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

using Colour = std::array<double, 3>;

Colour mixed(const Colour& a, const Colour& b, double fraction) {
  return {std::lerp(a[0], b[0], fraction), std::lerp(a[1], b[1], fraction), std::lerp(a[2], b[2], fraction)};
}

/// From 0 outside a shape to 1 inside it, over an edge that is two pixels wide.
double coverage(double distance_inside, double pixel) {
  const double t = std::clamp(0.5 + distance_inside / (2 * pixel), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

double hashed(int a, int b) { return unit_random(scramble(scramble(a + 1000) + b)); }

/// Smooth noise from 0 to 1, with that many bumps across the picture.
double mottle(Point p, double bumps) {
  const Point cell{std::floor(p.x * bumps), std::floor(p.y * bumps)};
  const double across = coverage(p.x * bumps - cell.x - 0.5, 0.5);
  const auto row = [&](int y) {
    return std::lerp(hashed(static_cast<int>(cell.x), y), hashed(static_cast<int>(cell.x) + 1, y), across);
  };
  return std::lerp(row(static_cast<int>(cell.y)), row(static_cast<int>(cell.y) + 1),
                   coverage(p.y * bumps - cell.y - 0.5, 0.5));
}

/// A place on a logarithmic spiral that widens threefold with each turn.
struct Whorl {
  double radius;
  double turns;   ///< Back from the shell's mouth. It is negative outside the shell.
  double across;  ///< From 0 at the whorl's outer wall to 1 at its inner one.

  explicit Whorl(Point p) : radius(std::hypot(p.x + 0.09, p.y - 0.075) + 1e-9) {
    const double bearing = std::atan2(0.075 - p.y, p.x + 0.09) / full_turn + 0.06;
    const double inwards = std::log(0.5 / radius) / std::log(3.0) - bearing;
    turns = std::floor(inwards) + bearing;
    across = inwards - std::floor(inwards);
  }
};

Colour shell_at(Point p, double pixel, bool other_contrast) {
  constexpr double chambers_per_turn = 15;
  constexpr double first_wall = 3;  // The animal lives in the one long chamber before it.
  const Whorl at(p);
  const double width = at.radius * std::log(3.0);
  const double length = at.radius * full_turn / chambers_per_turn;
  const double chambers =
      chambers_per_turn * at.turns - 0.85 * std::sin(std::numbers::pi * std::pow(at.across, 0.7));
  const double along = chambers - std::floor(chambers);
  const double from_wall = chambers < first_wall - 0.5 ? 1 : std::min(along, 1 - along) * length;
  const double inside = coverage(at.turns * full_turn * at.radius, pixel);
  const double thickness = 0.002 + 0.016 * at.radius;
  const double outer = coverage(thickness - at.across * width, pixel) * inside;
  const double inner = coverage(thickness - (1 - at.across) * width, pixel) *
                       coverage((at.turns + 1) * full_turn * at.radius, pixel);
  const double tube = coverage(0.5 * thickness - std::abs(at.across - 0.52) * width, pixel) *
                      coverage(0.24 * length - from_wall, pixel);
  const double wall =
      std::max({outer, inner, inside * std::max(tube, coverage(0.55 * thickness - from_wall, pixel))});
  // Each chamber is filled to its own density, and the living chamber shows lines of growth.
  const double fill = chambers < first_wall
                          ? 0.3 + 0.08 * std::sin(19 * chambers)
                          : 0.1 + 0.45 * hashed(static_cast<int>(chambers), 0) + 0.3 * along * along;
  const double density = 0.8 * fill + 0.22 * mottle(p, 46);
  const Colour chamber = other_contrast ? mixed({1, 0.97, 0.85}, {0.6, 0.3, 0.15}, density)
                                        : mixed({0.03, 0.1, 0.2}, {0.3, 0.75, 0.8}, density);
  const Colour water = mixed({0.02, 0.025, 0.04}, {0.05, 0.08, 0.13}, mottle(p, 14));
  return mixed(mixed(water, chamber, inside),
               other_contrast ? Colour{0.42, 0.16, 0.14} : Colour{1, 0.96, 0.86}, wall);
}

/// One pebble lies in each cell of a grid. The other contrast is a thermal camera's.
Colour pebbles_at(Point p, double pixel, bool other_contrast) {
  constexpr double cells = 6;
  const double ripple = std::sin(70 * p.x + 45 * p.y + 9 * mottle(p, 7));
  const double sand = 0.62 + 0.12 * ripple + 0.25 * mottle(p, 70);
  Colour ground = other_contrast ? mixed({0.5, 0.3, 0.7}, {0.15, 0.05, 0.4}, sand)
                                 : mixed({0.1, 0.05, 0}, {0.72, 0.6, 0.45}, sand);
  Colour pebble{};
  double covered = 0;
  for (int k = 0; k < 9; ++k) {
    const int column = static_cast<int>(std::floor(p.x * cells)) + k % 3 - 1;
    const int row = static_cast<int>(std::floor(p.y * cells)) + k / 3 - 1;
    const auto random = [&](int which) { return hashed(column, 8 * row + which); };
    const double radius = 0.22 + 0.26 * random(0);
    const double x = (p.x * cells - column - 0.5 - (1 - 2 * radius) * (random(1) - 0.5)) / radius;
    const double y = (p.y * cells - row - 0.5 - (1 - 2 * radius) * (random(2) - 0.5)) / radius;
    if (x * x + y * y > 4) continue;
    ground = mixed(ground, {}, 0.6 * coverage(1.05 - std::hypot(x - 0.35, y - 0.4), 0.25));
    const double edge = coverage((1 - std::hypot(x, y)) * radius / cells, pixel);
    if (edge <= covered) continue;
    covered = edge;
    const double z = std::sqrt(std::max(1 - x * x - y * y, 0.0));
    const double light = 0.2 + 0.8 * std::max(0.74 * z - 0.45 * x - 0.5 * y, 0.0);
    const double glint = std::pow(std::max(0.93 * z - 0.24 * x - 0.27 * y, 0.0), 60);
    const double vein = 0.85 + 0.15 * std::sin(9 * (x * random(3) + y * random(4)) + 6 * mottle(p, 25));
    const Colour stone = mixed({0.15, 0.65, 0.8}, {1, 0.4, 0.25}, coverage(random(5) - 0.5, 0.3));
    pebble = other_contrast ? mixed({1, 0.95, 0.6}, {0.9, 0.35, 0.1}, light * vein)
                            : mixed(mixed({}, stone, light * vein), {1, 1, 1}, 0.8 * glint);
  }
  return mixed(ground, pebble, covered);
}

/// The planted transform: three Gaussian bulges, and then an affine map.
Point planted(const PhantomSettings& settings, Point p) {
  struct Bulge {
    Point centre, push;
  };
  Point bent = p;
  for (const auto& [centre, push] : {Bulge{{-0.17, -0.12}, {0.9, -0.45}}, Bulge{{0.2, -0.03}, {-0.5, 0.85}},
                                     Bulge{{-0.05, 0.2}, {-0.7, -0.7}}}) {
    if (settings.planted_bend == 0) break;
    const double height = settings.planted_bend *
                          std::exp(-(std::pow(p.x - centre.x, 2) + std::pow(p.y - centre.y, 2)) / 0.035);
    bent = {bent.x + height * push.x, bent.y + height * push.y};
  }
  const double stretch = settings.planted_stretch;
  const Affine linear = Affine::rotation(settings.planted_angle) *
                        Affine{.xx = 1 + stretch, .xy = 0.7 * stretch, .yy = 1 - 0.5 * stretch};
  return linear.taking({}, settings.planted_shift)(bent);
}

}  // namespace

Phantom make_phantom(const PhantomSettings& settings) {
  const int side = settings.pixels;
  const Affine to_subject = Affine{.xx = 1.0 / side, .yy = 1.0 / side}.taking(centre_of({side, side}), {});
  const auto draw = [&](bool is_fixed) {
    PixelArray picture{{side, side}};
    picture.samples.resize(3 * picture.size.count());
    cpu::parallel_for(picture.size.count(), 4096, [&](std::size_t begin, std::size_t end) {
      for (auto i = static_cast<int>(begin); std::cmp_less(i, end); ++i) {
        const auto [row, column] = std::div(i, side);
        const Point p = to_subject({1.0 * column, 1.0 * row});
        const Colour colour = (settings.subject == Subject::shell ? shell_at : pebbles_at)(
            is_fixed ? planted(settings, p) : p, 1.0 / side, is_fixed && settings.other_contrast);
        // The sum of four uniform numbers is nearly Gaussian.
        const PhiloxBlock bits = philox({static_cast<unsigned>(i)}, is_fixed ? 1 : 2, 0);
        const double noise =
            settings.noise * std::numbers::sqrt3 *
            (unit_random(bits.x) + unit_random(bits.y) + unit_random(bits.z) + unit_random(bits.w) - 2);
        for (std::size_t c = 0; c < 3; ++c)
          picture.samples[3 * static_cast<std::size_t>(i) + c] =
              std::lround(std::clamp(255 * colour.at(c) + noise, 0.0, 255.0));
      }
    });
    return picture;
  };
  Phantom phantom{draw(true), draw(false)};
  for (int row = 1; row < 32; ++row) {
    for (int column = 1; column < 32; ++column) {
      const Point p{column / 32.0 - 0.5, row / 32.0 - 0.5};
      const Point q = planted(settings, p);
      if (std::max(std::abs(q.x), std::abs(q.y)) < 0.47 &&
          (settings.subject != Subject::shell || Whorl(q).turns > 0))
        phantom.landmarks.push_back({to_subject.inverse()(p), to_subject.inverse()(q)});
    }
  }
  return phantom;
}

}  // namespace warpglass::registration
