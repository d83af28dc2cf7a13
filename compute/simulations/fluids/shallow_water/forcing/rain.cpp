// Splits the rain's formula into patterns and rates, and keeps the rain map on the device up to date.
#include "compute/simulations/fluids/shallow_water/forcing/rain.h"

#include <numbers>

#include "compute/base/format.h"
#include "compute/device/launch.h"
#include "compute/formula/separation.h"
#include "compute/simulations/fluids/shallow_water/kernels/forcing_kernels.h"

namespace warpglass::shallow_water {
namespace {

/// One mm/h, in m/s.
constexpr double mm_per_hour = 1 / 3.6e6;
constexpr Interval rain_limits{0, 1e9};

}  // namespace

Rain::Rain(Device& device, const Ground& ground, const std::string& formula, const std::vector<bool>& walls)
    : ground_(&ground), walls_(&walls), formula_(water_formula("rain", formula, ground.definitions)) {
  const std::optional<std::vector<SeparatedTerm>> separate = separated(formula_, variable_t);
  const std::vector<SeparatedTerm> terms = separate.value_or(std::vector<SeparatedTerm>{});
  moves_ = !separate;
  parts_.resize(moves_ ? 1 : terms.size());
  rates_on_device_ = Buffer<float>(device, std::vector<float>(1 + parts_.size()));
  for (const SeparatedTerm& term : terms) rates_.push_back(term.of_time);
  if (!formula_.depends_on(variable_x) && !formula_.depends_on(variable_y) &&
      !formula_.depends_on(variable_bed)) {
    map_ = Buffer<float>(device, std::vector{1.0F});
    for (Part& part : parts_)
      part = {{1, 1},
              ground.cell_area() * static_cast<double>(std::count(walls.begin(), walls.end(), false))};
    return;
  }
  const auto plane = static_cast<double>(ground.grid.plane_size);
  with_error_key("rain", [&] {
    device.require_memory(plane * sizeof(float) * static_cast<double>(1 + terms.size()),
                          3 * plane * sizeof(double));
  });
  map_ = Buffer<float>(device, ground.grid.plane_size);
  map_.zero();
  if (terms.size() > 1) patterns_ = Buffer<float>(device, terms.size() * ground.grid.plane_size);
  for (std::size_t i = 0; i < terms.size(); ++i)
    parts_[i] = upload_pattern(ground.evaluate(terms[i].of_space, 0), i);
}

Rain::Part Rain::upload_pattern(std::vector<double> pattern, std::size_t index) {
  Part part{{unlimited, -unlimited}};
  for (std::size_t cell = 0; cell < pattern.size(); ++cell) {
    if (std::isnan(ground_->initial_bed[cell])) pattern[cell] = 0;
    ground_->require("rain", pattern[cell], cell,
                     moves_ || !depends_on_time() ? rain_limits : Interval{-1e30, 1e30});
    if ((*walls_)[cell]) continue;
    part.range = {std::min(part.range.low, pattern[cell]), std::max(part.range.high, pattern[cell])};
    part.area += pattern[cell] * ground_->cell_area();
  }
  (patterns_.size() > 0 ? patterns_ : map_)
      .upload(ground_->plane_of(pattern), index * ground_->grid.plane_size);
  return part.range.low <= part.range.high ? part : Part{};
}

void Rain::look_ahead(Interval times) {
  if (!moves_) return;
  // The two points of Gauss's rule.
  const double offset = 0.5 / std::numbers::sqrt3;
  std::vector<double> pattern = ground_->evaluate(formula_, times.at(0.5 - offset));
  const std::vector<double> later = ground_->evaluate(formula_, times.at(0.5 + offset));
  for (std::size_t i = 0; i < pattern.size(); ++i) pattern[i] = (pattern[i] + later[i]) / 2;
  parts_.front() = upload_pattern(std::move(pattern), 0);
}

std::vector<double> Rain::values(Interval times) const {
  std::vector<double> rates = moves_ ? std::vector{1.0} : means_of(rates_, times);
  Interval bounds;
  for (std::size_t i = 0; i < rates.size(); ++i) {
    const auto [low, high] = std::minmax({rates[i] * parts_[i].range.low, rates[i] * parts_[i].range.high});
    bounds = {bounds.low + low, bounds.high + high};
    rates[i] *= mm_per_hour;
  }
  if (bounds.low >= 0 && bounds.high <= rain_limits.high) return rates;
  // Parts may cancel, so only the sum can show a fault.
  const std::vector<double> sum = ground_->evaluate(formula_, times.at(0.5));
  try {
    for (std::size_t cell = 0; cell < sum.size(); ++cell) {
      if (!(*walls_)[cell]) ground_->require("rain", sum[cell], cell, rain_limits);
    }
    if (!std::isfinite(bounds.width())) throw InputError("a part of it is not finite");
  } catch (const InputError& error) {
    throw InputError("rain", formatted("at t = {:.6g}, {}", times.at(0.5), error.what()));
  }
  if (rates.size() == 1 && bounds.high <= 0) rates.front() = 0;
  return rates;
}

Forcing::Impact Rain::impact(std::span<const double> values, double gravity) const {
  Impact impact;
  double heaviest = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    impact.discharge += values[i] * parts_[i].area;
    heaviest += std::max(values[i] * parts_[i].range.low, values[i] * parts_[i].range.high);
  }
  // A film on a steep slope soon outruns its own waves.
  impact.crossing_rate = 3 * filling_rate(*ground_, std::max(heaviest, 0.0), gravity);
  impact.rise = heaviest;
  return impact;
}

void Rain::queue_map() {
  if (patterns_.size() == 0) return;
  const Grid grid = ground_->grid;
  launch<sum_rain>(map_.device(), {grid.pitch, grid.rows + 2 * STENCIL_RADIUS}, grid, channels(),
                   rates_on_device_, patterns_, map_);
}

}  // namespace warpglass::shallow_water
