#include "compute/simulations/astronomy/microlensing/exposure.h"

#include <cmath>

#include "compute/simulations/astronomy/microlensing/microlensing.h"

namespace warpglass::microlensing {

Exposure::Exposure(Device& device, const LensSettings& settings, Stars stars, double time)
    : settings_(settings), stars_(std::move(stars)), time_(time), counts_(device, settings.pixels) {}

void Exposure::advance(double fraction, Seconds budget, Kernels kernels, double& seconds_per_pair) {
  Device& device = counts_.device();
  if (!shooter_) shooter_ = make_shooter(device, settings_, LensPlane(settings_), *stars_);
  const std::int64_t passes = shooter_->passes();
  const double cost_of_pass = std::max(shooter_->cost(), 1.0) / static_cast<double>(passes);

  // Batches come in powers of four, so one may take twice the budget. That must stay well short of a
  // display's watchdog, and the first is only a guess.
  constexpr Seconds longest{0.1};
  const double pace = seconds_per_pair > 0 ? seconds_per_pair : 1e-3 / pairs_in_a_moment(device.processor());
  double seconds = 2 * std::min(budget, longest).count();
  // On a CPU sparse rays cost many times as much each, and it has no watchdog. So its batches grow with the
  // time already spent, which leaves a dragged slider as quick as ever.
  if (device.processor() == Processor::cpu && budget > Seconds(0))
    seconds = std::clamp(1.01 * pace * cost_of_pass * static_cast<double>(passes_done_), 0.08, 3.0);
  const double most = std::min(
      seconds / (pace * cost_of_pass),
      std::ceil(std::min(fraction, 1.0) * static_cast<double>(passes)) - static_cast<double>(passes_done_));
  std::int64_t count = 1;
  while (static_cast<double>(4 * count) <= most && passes_done_ % (4 * count) == 0) count *= 4;

  const auto start = std::chrono::steady_clock::now();
  shooter_->shoot(passes_done_, count, kernels, counts_);
  device.finish();
  seconds_per_pair =
      Seconds(std::chrono::steady_clock::now() - start).count() / (cost_of_pass * static_cast<double>(count));

  passes_done_ += count;
  fraction_ = static_cast<double>(passes_done_) / static_cast<double>(passes);
  rays_shot_ = fraction_ * shooter_->rays();
  if (is_complete()) shooter_.reset();
}

Field Exposure::map() const {
  const double unlensed_count = std::max(settings_.rays * fraction_, 1e-9);
  const double wanted_count = std::min(settings_.rays, 6.0);
  const double pooled =
      std::ceil(std::sqrt(std::min(wanted_count / unlensed_count, Device::max_work_per_thread)));
  const int bins = std::max(static_cast<int>(settings_.pixels / pooled), std::min(settings_.pixels, 48));
  const auto values = std::make_shared<const Buffer<float>>(counts_.map(bins, unlensed_count));
  const LensPlane plane(settings_);
  return {.info = &info_of(LensField::magnification),
          .size = {bins, bins},
          .extent = plane.map,
          .values = values,
          .range = counts_.device().range(*values, values.get()),
          .finished_cells = Size{settings_.pixels, settings_.pixels}.count(),
          .whole = plane.whole};
}

}  // namespace warpglass::microlensing
