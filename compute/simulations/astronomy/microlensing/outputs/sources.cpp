// Pools the map to suit the source's size, and launches the kernels of source_kernels.h on it.
#include "compute/simulations/astronomy/microlensing/outputs/sources.h"

#include <cmath>
#include <numeric>

#include "compute/analysis/measure/measure.h"
#include "compute/device/launch.h"
#include "compute/simulations/astronomy/microlensing/microlensing.h"
#include "compute/simulations/astronomy/microlensing/outputs/source_kernels.h"

namespace warpglass::microlensing {
namespace {

/// A large source cannot resolve single pixels. So it is convolved with a coarser map, on which it costs as
/// little as a small source.
struct PooledMap {
  Field map;
  SourceProfile profile;
};

/// `blur` is the variance, in pooled pixels, that pooling and any later interpolation add. The source is
/// narrowed to make up for it.
PooledMap pooled_for(const Field& map, Source source, double blur) {
  const bool is_disc = source.shape == SourceShape::disc;
  const double max_size_pixels = is_disc ? 16 : 5;
  const double wanted_side = max_size_pixels * map.extent.x.width() / source.size;
  const int side = static_cast<int>(std::clamp(wanted_side, 1.0, static_cast<double>(map.size.x)));
  double size = std::min(source.size * side / map.extent.x.width(), max_size_pixels);
  if (side < map.size.x) size = std::sqrt(size * size - (is_disc ? 4 : 1) * blur);
  size = std::max(size, is_disc ? 0.5 : 0.25);
  return {averaged(map, {side, side}, map.extent),
          {is_disc ? 1 : 0, static_cast<float>(size),
           static_cast<int>(std::ceil(is_disc ? size + 0.5 : 3.5 * size))}};
}

}  // namespace

std::vector<double> light_curve(const Field& map, Source source, Point from, Point to, int count) {
  const auto [pooled, profile] = pooled_for(map, source, 1.0 / 12);
  // The curve is smooth on the scale of the source, so it is computed only that finely.
  const double length = std::hypot(to.x - from.x, to.y - from.y);
  const auto knots = static_cast<int>(std::min(2 + 10 * length / source.size, static_cast<double>(count)));
  const Interval fractions{0.5 / count, 1 - 0.5 / count};
  std::vector<float> positions;
  for (int i = 0; i < knots; ++i) {
    const double fraction = fractions.at(knots > 1 ? i / (knots - 1.0) : 0);
    const Point position =
        map.extent.fraction_of({std::lerp(from.x, to.x, fraction), std::lerp(from.y, to.y, fraction)});
    positions.push_back(static_cast<float>(position.x * pooled.size.x - 0.5));
    positions.push_back(static_cast<float>(position.y * pooled.size.x - 0.5));
  }
  Device& device = map.values->device();
  const Buffer<float> on_device(device, positions);
  Buffer<float> found(device, knots);
  launch<source_at_points>(device, {knots, 1}, profile, pooled.size.x, *pooled.values, on_device, found);
  const std::vector<float> values = found.download();
  if (knots == count) return {values.begin(), values.end()};

  std::vector<double> curve(count);
  for (int i = 0; i < count; ++i) {
    const double at = i * (knots - 1.0) / (count - 1);
    const int before = std::min(static_cast<int>(at), knots - 2);
    curve[i] = values[before] + (at - before) * (values[before + 1] - values[before]);
  }
  return curve;
}

Field convolved(const Field& map, Source source) {
  const auto [pooled, profile] = pooled_for(map, source, 1.0 / 12 + 1.0 / 6);
  std::vector<float> weights;
  for (int y = -profile.radius; y <= profile.radius; ++y) {
    for (int x = -profile.radius; x <= profile.radius; ++x)
      weights.push_back(brightness_of(profile, static_cast<float>(x), static_cast<float>(y)));
  }
  const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
  for (float& weight : weights) weight /= total;

  Device& device = map.values->device();
  const int inner = pooled.size.x - 2 * profile.radius;
  const int side = inner >= CONVOLVED_PER_THREAD ? inner : 0;
  const Buffer<float> on_device(device, weights);
  Buffer<float> small(device, Size{side, side}.count());
  launch<convolve_map>(device, {(side + CONVOLVED_PER_THREAD - 1) / CONVOLVED_PER_THREAD, side},
                       profile.radius, side, on_device, *pooled.values, small);
  auto values = std::make_shared<Buffer<float>>(device, map.size.count());
  launch<enlarge_map>(device, map.size, map.size.x, profile.radius, side, small, *values);

  Field field = map;
  field.info = &info_of(LensField::convolved);
  field.values = values;
  device.finish();
  return field;
}

}  // namespace warpglass::microlensing
