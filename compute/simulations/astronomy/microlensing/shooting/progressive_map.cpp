// Sizes each batch of rays to a time budget, and turns the counts so far into a map.
#include "compute/simulations/astronomy/microlensing/shooting/progressive_map.h"

#include <cmath>

#include "compute/simulations/astronomy/microlensing/microlensing.h"

namespace warpglass::microlensing {

ProgressiveMap::ProgressiveMap(Device& device, const LensSettings& settings, Stars stars, double time)
    : settings_(settings), stars_(std::move(stars)), time_(time), counts_(device, settings.pixels) {}

void ProgressiveMap::advance(double fraction, Seconds budget, Kernels kernels, double& seconds_per_pair) {
  Device& device = counts_.device();
  if (!shooter_) shooter_ = make_shooter(device, settings_, LensPlane(settings_), *stars_);
  const std::int64_t passes = shooter_->passes();
  const double pairs_per_pass = std::max(shooter_->cost(), 1.0) / static_cast<double>(passes);

  // Batch sizes are powers of four, so a batch may take twice the budget. That must stay well short of a
  // display's watchdog, even for the first batch, whose speed is only a guess.
  constexpr Seconds max_batch_time{0.1};
  const double expected_seconds_per_pair =
      seconds_per_pair > 0 ? seconds_per_pair : 1e-3 / pairs_per_millisecond(device.processor());
  double seconds = 2 * std::min(budget, max_batch_time).count();
  // On a CPU, each ray of a small batch costs many times as much, and there is no watchdog. So batches grow
  // with the time already spent, which keeps the first ones quick while a slider is dragged.
  if (device.processor() == Processor::cpu && budget > Seconds(0))
    seconds = std::clamp(
        1.01 * expected_seconds_per_pair * pairs_per_pass * static_cast<double>(passes_done_), 0.08, 3.0);
  const double max_passes = std::min(
      seconds / (expected_seconds_per_pair * pairs_per_pass),
      std::ceil(std::min(fraction, 1.0) * static_cast<double>(passes)) - static_cast<double>(passes_done_));
  std::int64_t count = 1;
  while (static_cast<double>(4 * count) <= max_passes && passes_done_ % (4 * count) == 0) count *= 4;

  const auto start = std::chrono::steady_clock::now();
  shooter_->shoot(passes_done_, count, kernels, counts_);
  device.finish();
  seconds_per_pair = Seconds(std::chrono::steady_clock::now() - start).count() /
                     (pairs_per_pass * static_cast<double>(count));

  passes_done_ += count;
  fraction_ = static_cast<double>(passes_done_) / static_cast<double>(passes);
  rays_shot_ = fraction_ * shooter_->rays();
  if (is_complete()) shooter_.reset();
}

Field ProgressiveMap::map() const {
  const double unlensed_count = std::max(settings_.rays * fraction_, 1e-9);
  const double wanted_count = std::min(settings_.rays, 6.0);
  const double bin_side_pixels =
      std::ceil(std::sqrt(std::min(wanted_count / unlensed_count, Device::max_work_per_thread)));
  const int bins =
      std::max(static_cast<int>(settings_.pixels / bin_side_pixels), std::min(settings_.pixels, 48));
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
