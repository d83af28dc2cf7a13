// Scales the points and their weights, and rounds them to floats.
#include "compute/simulations/astronomy/correlation/pairs/points.h"

#include <numeric>

#include "compute/device/cpu/loops.h"

namespace warpglass::correlation {
namespace {

PointShear shear_at(Point3 direction, const PairPoint& rounded, Point shear) {
  // At a pole any direction is west, and that of RA 0 is taken.
  const double across = std::hypot(direction.x, direction.y);
  const Point west = across > 0 ? Point{direction.y / across, -direction.x / across} : Point{0, -1};
  const auto narrow = [](double value) { return static_cast<float>(value); };
  return {narrow(shear.x),
          narrow(shear.y),
          narrow(west.x),
          narrow(west.y),
          narrow(across),
          narrow(direction.x - rounded.x),
          narrow(direction.y - rounded.y),
          narrow(direction.z - rounded.z)};
}

}  // namespace

KernelPoints::KernelPoints(const Survey& survey) {
  for (std::size_t role = 0; role < survey.catalogues.size(); ++role) {
    const SortedObjects& objects = survey.catalogues.at(role);
    const std::size_t first = points.size();
    firsts.at(role) = static_cast<int>(first);
    if (const double sum = std::reduce(objects.weights.begin(), objects.weights.end()); sum > 0)
      weight_units.at(role) = std::exp2(std::ceil(std::log2(sum / objects.size())));
    has_weights = has_weights || !objects.weights.empty();
    points.resize(first + objects.size());
    if (survey.settings.uses_shears()) shears.resize(points.size());
    cpu::parallel_for(objects.size(), 4096, [&](std::size_t begin, std::size_t end) {
      for (auto index = static_cast<int>(begin); std::cmp_less(index, end); ++index) {
        const Point3 position = (1 / survey.max_distance) * objects.position(index);
        const PairPoint& point = points[first + index] = {
            static_cast<float>(position.x), static_cast<float>(position.y), static_cast<float>(position.z),
            static_cast<float>(objects.weight(index) / weight_units.at(role))};
        if (!shears.empty())
          shears[first + index] =
              shear_at(position, point, objects.shears.empty() ? Point{} : objects.shears[index]);
      }
    });
  }
}

}  // namespace warpglass::correlation
