// Launches the kernels that make points and trails, and bins the bodies on the host for files and probes.
#include "compute/simulations/astronomy/nbody/picture.h"

#include "compute/device/launch.h"
#include "compute/simulations/astronomy/nbody/point_kernels.h"

namespace warpglass::nbody {
namespace {

/// Chosen so that the densest cells hold a few bodies each.
int side_for(std::size_t count) { return static_cast<int>(std::clamp(1.5 * std::sqrt(count), 32.0, 512.0)); }

Interval side_of(const ViewBox& box, int axis) {
  return {box.centre[axis] - box.width / 2, box.centre[axis] + box.width / 2};
}

Field empty_field(const OutputInfo& info, const ViewBox& box, int side) {
  return {.info = &info, .size = {side, side}, .extent = {side_of(box, 0), side_of(box, 1)}};
}

/// Writes the first `count` bodies into `vertices`, from vertex `first` on.
void write_vertices(const Gravity& gravity, const Vector3& centre, int first, int count,
                    Buffer<float>& vertices) {
  const Gravity::DeviceState state = gravity.device_state();
  BodyView view{.layout = static_cast<int>(gravity.precision()),
                .length_unit = static_cast<float>(state.length_unit),
                .speed_unit = static_cast<float>(state.speed_unit)};
  for (int axis = 0; axis < 3; ++axis) {
    const double scaled = centre[axis] / state.length_unit;
    const auto high = static_cast<float>(scaled);
    view.centre[axis] = {high, static_cast<float>(scaled - high)};
  }
  const auto words = [](const Buffer<std::byte>* bytes) {
    return reinterpret_cast<const unsigned*>(bytes->data());
  };
  launch<bodies_to_vertices>(gravity.device(), {count, 1}, view, first, words(state.positions),
                             words(state.velocities), vertices);
}

}  // namespace

void Trails::record(double time, const Gravity& gravity, const Vector3& centre) {
  if (recorded_ == 0)
    ring_ = CopiedBuffer(Buffer<float>(gravity.device(), floats_per_vertex * count_ * length_));
  write_vertices(gravity, centre, recorded_++ % length_ * count_, count_, *ring_);
  latest_time_ = time;
}

void Trails::add_to(Points& points) const {
  if (recorded_ == 0) return;
  const Size threads{length_ + 1, std::min(count_, static_cast<int>(points.count()))};
  auto trails = std::make_shared<Buffer<float>>(ring_->device(), floats_per_vertex * threads.count());
  launch<gather_trails>(ring_->device(), threads, count_, length_, recorded_, *ring_, *points.vertices,
                        *trails);
  points.trails = trails;
  points.trail_length = threads.x;
}

Points points_of(const Gravity& gravity, const OutputInfo& info, const ViewBox& box,
                 const Buffer<float>* values, const Trails& trails) {
  constexpr int max_drawn = 1 << 21;
  Device& device = gravity.device();
  const int count = std::min(gravity.device_state().count, max_drawn);
  auto vertices = std::make_shared<Buffer<float>>(device, floats_per_vertex * count);
  write_vertices(gravity, box.centre, 0, count, *vertices);
  if (values != nullptr) launch<set_vertex_values>(device, {count, 1}, *values, *vertices);
  Points points{{.info = &info,
                 .vertices = vertices,
                 .origin = box.centre,
                 .extent = {side_of(box, 0), side_of(box, 1)},
                 .z = side_of(box, 2)}};
  trails.add_to(points);
  device.finish();
  return points;
}

Field mean_field(Device& device, const OutputInfo& info, const ViewBox& box,
                 std::span<const Particle> particles, std::span<const float> values) {
  Field field = empty_field(info, box, side_for(particles.size()));
  std::vector<float> means(field.size.count());
  std::vector<float> counts(field.size.count());
  for (std::size_t i = 0; i < particles.size(); ++i) {
    const std::optional<std::size_t> cell =
        field.cell_at({particles[i].position[0], particles[i].position[1]});
    if (!cell) continue;
    means[*cell] += values[i];
    counts[*cell] += 1;
  }
  std::ranges::transform(means, counts, means.begin(),
                         [](float sum, float count) { return count > 0 ? sum / count : NAN; });
  field.values = std::make_shared<const Buffer<float>>(device, means);
  return field;
}

Field density_field(Device& device, const OutputInfo& info, const ViewBox& box,
                    std::span<const Particle> particles) {
  Field field = empty_field(info, box, side_for(particles.size()));
  const int side = field.size.x;
  const double per_area = std::pow(side / box.width, 2);
  std::vector<float> density(field.size.count());
  for (const Particle& particle : particles) {
    // Each body is shared among the four nearest cells.
    const Point fraction = field.extent.fraction_of({particle.position[0], particle.position[1]});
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
