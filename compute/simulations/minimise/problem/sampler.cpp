// Adds a fit's χ² and the mask to the formula interpreter, with one point in each SIMD lane.
#include "compute/simulations/minimise/problem/sampler.h"

#include "compute/device/cpu/loops.h"

namespace warpglass::minimise {

template <class T>
Sampler<T>::Sampler(const Problem& problem) : problem_(&problem), formula_(problem.formula) {
  if (problem.valid) valid_.emplace(*problem.valid);
}

/// The loop is over the data, so terms that depend only on the axes are computed once for all of them.
template <class T>
std::span<const T> Sampler<T>::chi_squared() {
  const FitData& data = *problem_->data;
  const int x = problem_->dimension();
  std::array<double, max_lanes> sums{};
  std::size_t lanes = 0;
  for (std::size_t i = 0; i < data.size(); ++i) {
    formula_.set(x, static_cast<T>(data.x[i]));
    if (i == 0 || data.y[i] != data.y[i - 1]) formula_.set(x + 1, static_cast<T>(data.y[i]));
    const std::span<const T> model = formula_.run();
    const auto value = static_cast<T>(data.value[i]);
    const auto weight = static_cast<T>(data.weight[i]);
    lanes = model.size();
    cpu::vectorised([&] {
      cpu::for_each_lane(0, static_cast<int>(lanes), [&](int lane) {
        const T residual = (value - model[lane]) * weight;
        sums[lane] += residual * residual;
      });
    });
  }
  std::ranges::transform(sums, values_.begin(), [](double sum) { return static_cast<T>(sum); });
  return std::span(values_).first(lanes);
}

template <class T>
std::span<const T> Sampler<T>::run() {
  const std::span<const T> values = problem_->data ? chi_squared() : formula_.run();
  if (!valid_) return values;
  const std::span<const T> valid = valid_->run();
  for (std::size_t lane = 0; lane < values.size(); ++lane)
    values_[lane] = std::abs(valid[lane]) > 0 ? values[lane] : std::numeric_limits<T>::max();
  return std::span(values_).first(values.size());
}

template class Sampler<float>;
template class Sampler<double>;

void sample_with(Sampler<double>& sampler, std::span<Sample> samples) {
  const Problem& problem = sampler.problem();
  // A few points would not fill a SIMD vector. One at a time, a fit can fill the lanes with its data instead.
  if (samples.size() < (problem.data ? 24U : 3U)) {
    for (Sample& sample : samples) sample = problem.sample(sample.point);
    return;
  }
  std::array<double, Sampler<double>::max_lanes> coordinates{};
  for (std::size_t first = 0; first < samples.size(); first += coordinates.size()) {
    const std::span part = samples.subspan(first, std::min(coordinates.size(), samples.size() - first));
    for (int axis = 0; axis < problem.dimension(); ++axis) {
      for (std::size_t i = 0; i < part.size(); ++i)
        coordinates[i] = problem.axes[axis].coordinate_at(part[i].point[axis]);
      sampler.set(axis, std::span<const double>(coordinates).first(part.size()));
    }
    const std::span<const double> values = sampler.run();
    for (std::size_t i = 0; i < part.size(); ++i)
      part[i].value = std::abs(values[i]) < std::numeric_limits<double>::max() ? values[i] : unlimited;
  }
}

}  // namespace warpglass::minimise
