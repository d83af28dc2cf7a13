// A very small ray tracer. The picture has smooth shading, which inpaints well, and edges, which do not.
#include "compute/simulations/imaging/inpaint/still_life.h"

#include <algorithm>
#include <cmath>

#include "compute/device/cpu/loops.h"

namespace warpglass::inpaint {
namespace {

/// A position, a direction, or a colour of light.
struct Triple {
  double x, y, z;

  Triple operator+(Triple other) const { return {x + other.x, y + other.y, z + other.z}; }
  Triple operator-(Triple other) const { return {x - other.x, y - other.y, z - other.z}; }
  Triple operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
  [[nodiscard]] double dot(Triple other) const { return x * other.x + y * other.y + z * other.z; }
  [[nodiscard]] Triple unit() const { return *this * (1 / std::sqrt(dot(*this))); }
  [[nodiscard]] Triple towards(Triple other, double fraction) const {
    return *this + (other - *this) * std::clamp(fraction, 0.0, 1.0);
  }
};

struct Ball {
  Triple centre;
  Triple colour;
};
/// Each rests on the floor, so its height is its radius.
constexpr std::array balls{Ball{{-2.1, 0.85, 5.2}, {0.85, 0.07, 0.05}},
                           Ball{{0.1, 1.25, 6.4}, {0.02, 0.42, 0.55}},
                           Ball{{1.8, 0.62, 4.3}, {0.95, 0.55, 0.04}}};
constexpr Triple lamp{-0.55, 0.7, -0.456};
constexpr Triple haze{0.95, 0.5, 0.25};

Triple sky_colour(Triple direction) {
  const Triple sun{0.42, 0.13, 0.898};
  const Triple clear =
      haze.towards({0.45, 0.16, 0.35}, direction.y * 6).towards({0.03, 0.1, 0.38}, direction.y * 3.2 - 0.35);
  const double across = direction.x / (direction.y + 0.25);
  const double away = direction.z / (direction.y + 0.25);
  const double cloud =
      std::sin(4.5 * away + 1.3 * std::sin(2.1 * across)) * std::sin(1.7 * across + 2 * away);
  const double off_sun = 1 - direction.dot(sun);
  return clear.towards({0.95, 0.45, 0.4}, 0.55 * cloud * cloud * cloud) +
         Triple{1, 0.75, 0.35} * (0.0012 / (std::abs(off_sun) + 0.0006)) +
         Triple{1, 1, 1} * (6 * std::exp(60 * (direction.dot(lamp) - 1)));
}

Triple trace_ray(Triple from, Triple direction, int bounces) {
  double distance = direction.y < 0 ? -from.y / direction.y : unlimited;
  const Ball* hit = nullptr;
  for (const Ball& ball : balls) {
    const Triple offset = ball.centre - from;
    const double middle = offset.dot(direction);
    const double half_chord_squared = middle * middle - offset.dot(offset) + ball.centre.y * ball.centre.y;
    if (middle <= 0 || half_chord_squared <= 0 || middle - std::sqrt(half_chord_squared) > distance) continue;
    distance = middle - std::sqrt(half_chord_squared);
    hit = &ball;
  }
  if (distance == unlimited) return sky_colour(direction);
  const Triple point = from + direction * distance;
  const Triple normal = hit != nullptr ? (point - hit->centre).unit() : Triple{0, 1, 0};
  Triple colour{};
  if (hit != nullptr) {
    colour = hit->colour * (0.12 + 0.9 * std::max(normal.dot(lamp), 0.0));
  } else {
    const double tile = std::sin(1.6 * (point.x + point.z)) * std::sin(1.6 * (point.x - point.z));
    colour = Triple{0.04, 0.04, 0.09}.towards({0.55, 0.42, 0.36}, 0.5 + tile * 150 / (distance * distance));
    for (const Ball& ball : balls) {
      const Triple offset = ball.centre - point;
      colour = colour * (1 - std::pow(ball.centre.y * ball.centre.y / offset.dot(offset), 1.5));
    }
  }
  const double facing = -normal.dot(direction);
  if (bounces > 0)
    colour = colour.towards(trace_ray(point + normal * 1e-6, direction + normal * (2 * facing), bounces - 1),
                            0.14 + 0.6 * std::pow(1 - facing, 5));
  return colour.towards(haze, 1 - 900 / (900 + distance * distance));
}

}  // namespace

PixelArray render_still_life(Size size) {
  PixelArray picture{.size = size, .samples = std::vector<std::uint16_t>(3 * size.count())};
  const double focal_length = std::min(0.85 * size.x, 1.5 * size.y);
  cpu::parallel_for(size.y, 1, [&](std::size_t first, std::size_t end) {
    for (std::size_t row = first; row < end; ++row) {
      auto sample = picture.samples.begin() + static_cast<std::ptrdiff_t>(3 * row * size.x);
      for (int column = 0; column < size.x; ++column) {
        Triple light{};
        // Two rays soften the edges.
        for (const double shift : {0.25, 0.75}) {
          const Triple direction{column + shift - 0.5 * size.x,
                                 0.46 * size.y - static_cast<double>(row) - shift, focal_length};
          light = light + trace_ray({0, 1.3, -1.5}, direction.unit(), 2) * 0.5;
        }
        for (const double value : {light.x, light.y, light.z})
          *sample++ = static_cast<std::uint16_t>(std::lround(255 * std::sqrt(std::clamp(value, 0.0, 1.0))));
      }
    }
  });
  return picture;
}

}  // namespace warpglass::inpaint
