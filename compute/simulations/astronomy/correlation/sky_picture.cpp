// Bins a catalogue to find how crowded each part of the sky is, and colours its points by that.
#include "compute/simulations/astronomy/correlation/sky_picture.h"

#include <cmath>
#include <numbers>

#include "compute/device/cpu/loops.h"

namespace warpglass::correlation {
namespace {

std::vector<SkyPosition> positions_of(std::span<const Direction> points) {
  std::vector<SkyPosition> positions(points.size());
  cpu::parallel_for(points.size(), 4096, [&](std::size_t begin, std::size_t end) {
    std::ranges::transform(points.subspan(begin, end - begin), &positions[begin], sky_position_of);
  });
  return positions;
}

}  // namespace

Rectangle SkyPicture::box_for(std::span<const Direction> points) {
  const Rectangle box = bounding_box(positions_of(points));
  const double margin = 0.01 * std::max({box.x.width(), box.y.width(), 1e-3});
  return {{box.x.low - margin, box.x.high + margin}, {box.y.low - margin, box.y.high + margin}};
}

SkyPicture::SkyPicture(Device& device, const OutputInfo& info, std::span<const Direction> points,
                       Rectangle box)
    : field_{.info = &info, .extent = box, .legend = {.axes = {"RA (°)", "Dec (°)"}}} {
  constexpr std::size_t max_drawn = 1'000'000;
  constexpr double degree = std::numbers::pi / 180;
  std::vector<SkyPosition> positions = positions_of(points);
  const double cell = std::sqrt(box.x.width() * box.y.width() /
                                std::clamp(static_cast<double>(points.size()) / 4, 16.0, 1e6));
  const auto cells_along = [cell](Interval side) {
    return static_cast<int>(std::clamp(side.width() / cell, 1.0, 4096.0));
  };
  const Size size = field_.size = {cells_along(box.x), cells_along(box.y)};
  std::vector<float> density(size.count());
  for (SkyPosition& position : positions) {
    position.ra = box.x.at(0.5) + std::remainder(position.ra - box.x.at(0.5), 360);
    density[field_.cell_at({position.ra, position.dec}).value_or(0)] += 1;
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

  const Point centre = box.at({0.5, 0.5});
  std::vector<float> vertices;
  std::vector<float> values;
  for (std::size_t i = 0; i < positions.size(); i += 1 + (positions.size() - 1) / max_drawn) {
    values.push_back(density[field_.cell_at({positions[i].ra, positions[i].dec}).value_or(0)]);
    vertices.insert(vertices.end(), {static_cast<float>(positions[i].ra - centre.x),
                                     static_cast<float>(positions[i].dec - centre.y), 0.0F, values.back()});
  }
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  field_.range = {*middle / 4, 16.0 * *middle};
  points_ = {{.info = &info,
              .vertices = std::make_shared<const Buffer<float>>(device, vertices),
              .origin = {centre.x, centre.y, 0},
              .extent = box,
              .range = field_.range,
              .legend = field_.legend}};
}

void SkyPicture::add_to(Snapshot& snapshot, double counted_fraction) const {
  snapshot.fields.push_back(field_);
  snapshot.points.emplace_back(points_).lit_fraction = counted_fraction;
}

}  // namespace warpglass::correlation
