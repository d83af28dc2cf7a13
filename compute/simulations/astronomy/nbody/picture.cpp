#include "compute/simulations/astronomy/nbody/picture.h"

#include "compute/data/sprites.h"

namespace warpglass::nbody {
namespace {

/// A few bodies to a cell in the thick of them.
int side_for(std::size_t count) { return static_cast<int>(std::clamp(1.5 * std::sqrt(count), 32.0, 512.0)); }

Field empty_field(const FieldInfo& info, const Stage& stage, int side) {
  const auto span = [&](int axis) {
    return Interval{stage.centre[axis] - stage.width / 2, stage.centre[axis] + stage.width / 2};
  };
  return {.info = &info, .size = {side, side}, .extent = {span(0), span(1)}};
}

}  // namespace

void Trails::add(double time, std::span<const Particle> particles) {
  auto places = std::make_shared<std::vector<Vector3>>();
  for (const Particle& particle : particles.first(count_)) places->push_back(particle.place);
  moments_.push_front(std::move(places));
  if (moments_.size() > length_) moments_.pop_back();
  latest_ = time;
}

Field starry_field(Device& device, const FieldInfo& info, const FieldInfo& sprite_info, const Stage& stage,
                   std::span<const Particle> particles, std::span<const float> values, const Trails& trails) {
  constexpr std::size_t max_drawn = 1 << 21;
  Field field = empty_field(info, stage, side_for(particles.size()));
  std::vector<float> means(field.size.count());
  std::vector<float> counts(field.size.count());
  for (std::size_t i = 0; i < particles.size(); ++i) {
    const std::optional<std::size_t> cell = field.cell_at({particles[i].place[0], particles[i].place[1]});
    if (!cell) continue;
    means[*cell] += values[i];
    counts[*cell] += 1;
  }
  std::ranges::transform(means, counts, means.begin(),
                         [](float sum, float count) { return count > 0 ? sum / count : NAN; });
  field.values = std::make_shared<const Buffer<float>>(device, means);

  const std::size_t drawn = std::min(particles.size(), max_drawn);
  std::vector<float> numbers;
  numbers.reserve(4 * drawn + 3 * trails.count() * trails.length() + 4096);
  const auto add_place = [&](const Vector3& place) {
    for (int axis = 0; axis < 3; ++axis)
      numbers.push_back(static_cast<float>((place[axis] - stage.centre[axis]) / stage.width + 0.5));
  };
  for (std::size_t i = 0; i < drawn; ++i) {
    add_place(particles[i].place);
    numbers.push_back(values[i]);
  }
  for (std::size_t body = 0; body < trails.count(); ++body) {
    for (std::size_t age = 0; age < trails.length(); ++age) add_place(trails.place(body, age));
  }
  field.sprites = std::make_shared<const Sprites>(
      sprite_numbers(device, sprite_info, std::move(numbers)), static_cast<int>(drawn),
      static_cast<int>(drawn), static_cast<int>(trails.count()), static_cast<int>(trails.length()));
  return field;
}

Field density_field(Device& device, const FieldInfo& info, const Stage& stage,
                    std::span<const Particle> particles) {
  Field field = empty_field(info, stage, side_for(particles.size()));
  const int side = field.size.x;
  const double per_area = std::pow(side / stage.width, 2);
  std::vector<float> density(field.size.count());
  for (const Particle& particle : particles) {
    // Each body is shared among the four nearest cells.
    const Point fraction = field.extent.fraction_of({particle.place[0], particle.place[1]});
    if (!Rectangle{{-1, 2}, {-1, 2}}.contains(fraction)) continue;
    const Point at{fraction.x * side - 0.5, fraction.y * side - 0.5};
    for (int corner = 0; corner < 4; ++corner) {
      const int x = static_cast<int>(std::floor(at.x)) + corner % 2;
      const int y = static_cast<int>(std::floor(at.y)) + corner / 2;
      if (std::min(x, y) >= 0 && std::max(x, y) < side)
        density[y * side + x] += static_cast<float>(particle.mass * per_area * (1 - std::abs(at.x - x)) *
                                                    (1 - std::abs(at.y - y)));
    }
  }
  field.values = std::make_shared<const Buffer<float>>(device, density);
  field.range = device.range(*field.values, nullptr);
  return field;
}

}  // namespace warpglass::nbody
