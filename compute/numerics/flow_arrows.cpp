// Samples the velocity on a coarse lattice, and draws it as arrows.
#include "compute/numerics/flow_arrows.h"

#include <algorithm>
#include <complex>

namespace warpglass {

void add_flow_arrows(Shapes& shapes, Device& device, Rectangle extent, int count,
                     const std::function<void(Size, Buffer<float>&)>& sample) {
  if (count == 0) return;
  const double spacing = std::max(extent.x.width(), extent.y.width()) / count;
  const auto samples_along = [spacing](Interval side) {
    return std::max(static_cast<int>(std::lround(side.width() / spacing)), 1);
  };
  const Size samples{samples_along(extent.x), samples_along(extent.y)};
  Buffer<float> sampled(device, 2 * samples.count());
  sample(samples, sampled);
  const std::vector<float> pairs = sampled.download();

  // As complex numbers, a barb is the arrow times a constant.
  using Vector = std::complex<double>;
  std::vector<double> speeds;
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    if (const double speed = std::hypot(pairs[i], pairs[i + 1]); speed > 0) speeds.push_back(speed);
  }
  if (speeds.empty()) return;
  std::ranges::sort(speeds);
  const double full_length_speed = speeds[speeds.size() * 9 / 10];
  const auto point_of = [](Vector position) { return Point{position.real(), position.imag()}; };
  auto pair = pairs.begin();
  for (int y = 0; y < samples.y; ++y) {
    for (int x = 0; x < samples.x; ++x, pair += 2) {
      const Vector velocity(pair[0], pair[1]);
      if (!(std::abs(velocity) > 0.05 * full_length_speed)) continue;
      const Vector arrow = 0.85 * spacing * velocity / std::max(std::abs(velocity), full_length_speed);
      const Point middle = extent.at({(x + 0.5) / samples.x, (y + 0.5) / samples.y});
      const Vector tip = Vector(middle.x, middle.y) + arrow / 2.0;
      for (const Vector back : {Vector(1), Vector(0.3, 0.16), Vector(0.3, -0.16)})
        shapes.strokes.push_back({point_of(tip - back * arrow), point_of(tip), Shapes::Tone::fine});
    }
  }
}

}  // namespace warpglass
