// Launches batch_kernels.h, in pieces that are short enough for a GPU's watchdog.
#include "compute/simulations/minimise/simplex/device_batch.h"

#include "compute/base/format.h"
#include "compute/device/launch.h"

namespace warpglass::minimise {
namespace {

/// The size of a SimplexState on the device: the vertices and their values, the trial point, the best point
/// and its value, and seven integers.
std::size_t words_per_state(std::size_t dimension) {
  return (dimension + 1) * (dimension + 1) + 2 * dimension + 1 + 7;
}

std::vector<float> in_floats(SimplexConfig config) {
  // In float32, a simplex cannot shrink to less than a few units in the last place.
  for (int axis = 0; axis < MAX_AXES; ++axis)
    config.tolerance[axis] =
        std::max(config.tolerance[axis], 4e-7 * std::max(-config.low[axis], config.high[axis]));
  const auto numbers = std::bit_cast<std::array<double, sizeof(SimplexConfig) / sizeof(double)>>(config);
  return {numbers.begin(), numbers.end()};
}

}  // namespace

DeviceSimplexBatch::DeviceSimplexBatch(const Objective& objective, const SimplexConfig& config,
                                       const StartRules& rules, int first_number, int count)
    : objective_(objective),
      rules_(rules),
      first_number_(first_number),
      program_(objective.compile(source(objective.problem().dimension()))),
      config_(std::make_shared<const Buffer<float>>(objective.device(), in_floats(config))),
      states_(Buffer<unsigned>(objective.device(), count * words_per_state(objective.problem().dimension()))),
      positions_(Buffer<float>(objective.device(), count * objective.problem().axes.size())),
      values_(Buffer<float>(objective.device(), count)),
      counts_(Buffer<unsigned>(objective.device(), SIMPLEX_COUNT_WORDS)) {
  counts_->zero();
}

double DeviceSimplexBatch::bytes_each(int dimension) {
  return 4.0 * (static_cast<double>(words_per_state(dimension)) + dimension + 1);
}

std::string DeviceSimplexBatch::source(int dimension) {
  return formatted(
      "#define STATE_WORDS {}\n#include \"compute/simulations/minimise/simplex/batch_kernels.h\"\n",
      words_per_state(dimension));
}

void DeviceSimplexBatch::run(int rounds) {
  // A move's bookkeeping is as much work as a short formula.
  const double work = objective_.problem().work_per_evaluation() + 20;
  const auto count = static_cast<std::int64_t>(values_->size());
  for (int left = rounds; left > 0 && !finished();) {
    const int launch_rounds =
        std::min(left, std::max(static_cast<int>(Device::max_work_per_thread / work), 1));
    const auto per_launch = static_cast<std::int64_t>(
        std::max(objective_.device().max_work_per_launch() / work / launch_rounds, 1.0));
    for (std::int64_t first = 0; first < count; first += per_launch) {
      launch(*program_, "advance_simplexes", {static_cast<int>(std::min(per_launch, count - first)), 1},
             rules_, static_cast<int>(first), first_number_, is_new_ ? 1 : 0, launch_rounds, *config_,
             objective_.constants(), *states_, *positions_, *values_, *counts_);
    }
    totals_ = counts_->download();
    is_new_ = false;
    left -= launch_rounds;
  }
}

std::vector<Sample> DeviceSimplexBatch::best_samples(std::size_t first, std::size_t count) const {
  const std::size_t dimension = objective_.problem().axes.size();
  const std::vector<float> values = values_->download(first, count);
  const std::vector<float> positions = positions_->download(first * dimension, count * dimension);
  std::vector<Sample> samples(count);
  for (std::size_t i = 0; i < count; ++i) {
    samples[i].value = values[i];
    std::copy_n(&positions[i * dimension], dimension, samples[i].point.begin());
    samples[i].point = objective_.problem().clamped(samples[i].point);
  }
  return samples;
}

}  // namespace warpglass::minimise
