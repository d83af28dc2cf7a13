// Sizes each batch of rays to a time budget, and turns the counts so far into a map.
#include "compute/simulations/astronomy/microlensing/shooting/progressive_map.h"

#include <cmath>

#include "compute/base/interruption.h"
#include "compute/simulations/astronomy/microlensing/microlensing.h"

namespace warpglass::microlensing {

namespace {

double pairs_per_pass(const Shooter& shooter) {
  return std::max(shooter.cost(), 1.0) / static_cast<double>(shooter.passes());
}

/// How many passes a batch may have. `seconds_per_pair` is what the last one measured, or zero at first.
double max_passes(const Shooter& shooter, Processor processor, Seconds budget, double seconds_per_pair,
                  std::int64_t passes_done) {
  // Batch sizes are powers of four, so a batch may take twice the budget. That must stay well short of a
  // display's watchdog, even for the first batch, whose speed is only a guess.
  constexpr Seconds max_batch_time{0.1};
  const double seconds_per_pass =
      pairs_per_pass(shooter) *
      (seconds_per_pair > 0 ? seconds_per_pair : 1e-3 / pairs_per_millisecond(processor));
  double seconds = 2 * std::min(budget, max_batch_time).count();
  // On a CPU, each ray of a small batch costs many times as much, and there is no watchdog. So batches grow
  // with the time already spent, which keeps the first ones quick while a slider is dragged.
  if (processor == Processor::cpu && budget > Seconds(0))
    seconds = std::clamp(1.01 * seconds_per_pass * static_cast<double>(passes_done), 0.08, 3.0);
  return std::clamp(seconds / seconds_per_pass, 1.0, static_cast<double>(shooter.passes()));
}

/// Returns the seconds that it took for each ray–star pair.
double shoot_batch(Shooter& shooter, Piece passes, Kernels kernels, RayCounts& counts) {
  const auto start = std::chrono::steady_clock::now();
  shooter.shoot(passes.first, passes.size(), kernels, counts);
  counts.device().finish();
  return Seconds(std::chrono::steady_clock::now() - start).count() /
         (pairs_per_pass(shooter) * static_cast<double>(passes.size()));
}

/// A partner counts each piece in a map of its own.
PartnerWork partner_work(Device& device, const Shooter& original, int pixels) {
  return [&device, pixels, shooter = std::shared_ptr(original.copied_to(device)), seconds_per_pair = 0.0](
             Piece piece, Kernels kernels) mutable {
    RayCounts counts(device, pixels);
    for (std::int64_t first = piece.first; first < piece.end; throw_if_cancelled()) {
      // With no watchdog, a CPU's batches need only be short enough to be cancelled.
      const double longer = device.processor() == Processor::cpu ? 5 : 1;
      const double fits =
          longer * max_passes(*shooter, device.processor(), Seconds(0.05), seconds_per_pair, 0);
      const std::int64_t end =
          first + aligned_size(first, std::min(fits, static_cast<double>(piece.end - first)));
      seconds_per_pair = shoot_batch(*shooter, {std::exchange(first, end), end}, kernels, counts);
    }
    return std::any(counts.download());
  };
}

}  // namespace

ProgressiveMap::ProgressiveMap(Device& device, const LensSettings& settings, Stars stars, double time,
                               std::optional<SharingSettings> sharing)
    : settings_(settings),
      stars_(std::move(stars)),
      time_(time),
      counts_(device, settings.pixels),
      sharing_(sharing) {}

void ProgressiveMap::advance(double fraction, Seconds budget, Kernels kernels, double& seconds_per_pair) {
  Device& device = counts_.device();
  if (!queue_) {
    shooter_ = make_shooter(device, settings_, LensPlane(settings_), *stars_);
    queue_.emplace(device, JobPlan{shooter_->passes(), sharing_, time_to_merge(counts_.bytes()), true});
  }
  queue_->advance(fraction, budget, kernels,
                  {[&](Piece piece) { seconds_per_pair = shoot_batch(*shooter_, piece, kernels, counts_); },
                   [shooter = shooter_, pixels = settings_.pixels](Device& partner) {
                     return partner_work(partner, *shooter, pixels);
                   },
                   [this](Piece /*piece*/, const std::any& counts) {
                     counts_.add(std::any_cast<const RayCounts::OnHost&>(counts));
                   }},
                  static_cast<std::int64_t>(
                      max_passes(*shooter_, device.processor(), budget, seconds_per_pair, passes_done())));
  fraction_ = queue_->fraction_done();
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
