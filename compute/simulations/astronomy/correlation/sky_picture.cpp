#include "compute/simulations/astronomy/correlation/sky_picture.h"

#include <cmath>
#include <numbers>

#include "compute/data/sprites.h"
#include "compute/device/cpu/loops.h"

namespace warpglass::correlation {
namespace {

std::vector<SkyPlace> places_of(std::span<const Direction> points) {
  std::vector<SkyPlace> places(points.size());
  cpu::parallel_for(points.size(), 4096, [&](std::size_t begin, std::size_t end) {
    std::ranges::transform(points.subspan(begin, end - begin), &places[begin], place_of);
  });
  return places;
}

}  // namespace

Rectangle SkyPicture::box_for(std::span<const Direction> points) {
  const Rectangle box = box_round(places_of(points));
  const double margin = 0.01 * std::max({box.x.width(), box.y.width(), 1e-3});
  return {{box.x.low - margin, box.x.high + margin}, {box.y.low - margin, box.y.high + margin}};
}

SkyPicture::SkyPicture(Device& device, const FieldInfo& info, const FieldInfo& sprite_info,
                       std::span<const Direction> points, Rectangle box)
    : field_{.info = &info, .extent = box, .legend = {.axes = {"RA (°)", "Dec (°)"}}} {
  constexpr std::size_t max_drawn = 1'000'000;
  constexpr double degree = std::numbers::pi / 180;
  std::vector<SkyPlace> places = places_of(points);
  const double cell = std::sqrt(box.x.width() * box.y.width() /
                                std::clamp(static_cast<double>(points.size()) / 4, 16.0, 1e6));
  const auto cells_along = [cell](Interval side) {
    return static_cast<int>(std::clamp(side.width() / cell, 1.0, 4096.0));
  };
  const Size size = field_.size = {cells_along(box.x), cells_along(box.y)};
  std::vector<float> density(size.count());
  for (SkyPlace& place : places) {
    place.ra = box.x.at(0.5) + std::remainder(place.ra - box.x.at(0.5), 360);
    density[field_.cell_at({place.ra, place.dec}).value_or(0)] += 1;
  }
  for (int row = 0; row < size.y; ++row) {
    const auto sine_at = [&](int edge) {
      return std::sin(std::clamp(box.y.at(1.0 * edge / size.y), -90.0, 90.0) * degree);
    };
    const double area = box.x.width() / size.x * (sine_at(row + 1) - sine_at(row)) / degree;
    for (float& count : std::span(density).subspan(static_cast<std::size_t>(row) * size.x, size.x))
      count = count > 0 ? static_cast<float>(count / area) : 0;
  }
  field_.values = std::make_shared<const Buffer<float>>(device, density);

  std::vector<float> numbers;
  std::vector<float> values;
  for (std::size_t i = 0; i < places.size(); i += 1 + (places.size() - 1) / max_drawn) {
    const Point fraction = box.fraction_of({places[i].ra, places[i].dec});
    values.push_back(density[field_.cell_at({places[i].ra, places[i].dec}).value_or(0)]);
    numbers.insert(numbers.end(),
                   {static_cast<float>(fraction.x), static_cast<float>(fraction.y), 0.5F, values.back()});
  }
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  field_.range = {*middle / 4, 16.0 * *middle};
  field_.sprites = std::make_shared<const Sprites>(
      Sprites{.numbers = sprite_numbers(device, sprite_info, std::move(numbers)),
              .count = static_cast<int>(values.size()),
              .is_flat = true});
}

Field SkyPicture::field(double fraction) const {
  Field field = field_;
  Sprites sprites = *field_.sprites;
  sprites.lit = static_cast<int>(fraction * sprites.count);
  field.sprites = std::make_shared<const Sprites>(std::move(sprites));
  return field;
}

}  // namespace warpglass::correlation
