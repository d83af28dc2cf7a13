// Makes mock data from the model itself, so that the right answer is known.
#include <numbers>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/device/random_kernels.h"
#include "compute/simulations/minimise/problem/problem.h"

namespace warpglass::minimise {
namespace {

/// The same seed chooses the simplexes' starts, so mock data use separate random streams.
double uniform(int seed, std::size_t datum, unsigned stream) {
  return unit_random(random_bits(seed, static_cast<unsigned>(datum), 0x80000000U + stream));
}

/// A standard normal deviate, by the Box–Muller transform.
double normal(int seed, std::size_t datum) {
  return std::sqrt(-2 * std::log(1 - uniform(seed, datum, 1))) *
         std::cos(2 * std::numbers::pi * uniform(seed, datum, 2));
}

}  // namespace

FitData mock_data(const SearchSettings& settings, std::span<const Axis> axes,
                  const Definitions& definitions) {
  if (settings.planted.source.list().empty())
    throw InputError(
        "data", "a model needs data to fit: a table, a FITS image, or planted values to make mock data from");
  const Size size = settings.mock_size;
  if (size.count() > FitData::max_points)
    throw InputError(
        formatted("{} × {} are more than the {} that can be fitted", size.x, size.y, FitData::max_points));
  const auto dimension = static_cast<int>(axes.size());
  const Coordinates planted =
      with_error_key("planted", [&] { return read_point(settings.planted, dimension, definitions); });

  FitData data{.planted = planted};
  if (size.y > 1) data.image = {size, {1, 1}};
  for (int i = 0; std::cmp_less(i, size.count()); ++i) {
    const int row = i / size.x;
    data.add(data.image ? Point{i % size.x + 1.0, row + 1.0}
                        : Point{settings.mock_span.at(uniform(settings.seed, i, 0)), 0},
             0, settings.noise);
  }
  if (!data.image) std::ranges::sort(data.x);
  const Formula model = with_error_key(
      "model", [&] { return Formula(settings.model.text, variables_of(axes, &data), definitions); });
  data.value = model_values(model, planted, dimension, data);
  for (std::size_t i = 0; i < data.size(); ++i) {
    if (!std::isfinite(data.value[i]))
      throw InputError("planted",
                       formatted("the model is not finite at x = {} with these values", data.x[i]));
    data.value[i] += settings.noise * normal(settings.seed, i);
  }
  return data;
}

}  // namespace warpglass::minimise
