#include "compute/simulations/minimise/simplex/device_swarm.h"

#include "compute/base/format.h"
#include "compute/device/launch.h"

namespace warpglass::minimise {
namespace {

/// The vertices and their values, the trial point, the best point and its value, and seven counts.
std::size_t words_in_seeker(std::size_t dimension) {
  return (dimension + 1) * (dimension + 1) + 2 * dimension + 1 + 7;
}

std::vector<float> in_floats(Arena arena) {
  // A simplex cannot shrink to less than a few units in the last place.
  for (int axis = 0; axis < MOST_AXES; ++axis)
    arena.tolerance[axis] =
        std::max(arena.tolerance[axis], 4e-7 * std::max(-arena.low[axis], arena.high[axis]));
  const auto numbers = std::bit_cast<std::array<double, sizeof(Arena) / sizeof(double)>>(arena);
  return {numbers.begin(), numbers.end()};
}

}  // namespace

DeviceSwarm::DeviceSwarm(const Objective& objective, const Arena& arena, const SeekerRules& rules,
                         int first_number, int count)
    : objective_(objective),
      rules_(rules),
      first_number_(first_number),
      program_(objective.compile(source(objective.problem().dimension()))),
      arena_(std::make_shared<const Buffer<float>>(objective.device(), in_floats(arena))),
      seekers_(
          Buffer<unsigned>(objective.device(), count * words_in_seeker(objective.problem().dimension()))),
      places_(Buffer<float>(objective.device(), count * objective.problem().axes.size())),
      values_(Buffer<float>(objective.device(), count)),
      counts_(Buffer<unsigned>(objective.device(), SEEKER_COUNT_WORDS)) {
  counts_->zero();
}

double DeviceSwarm::bytes_each(int dimension) {
  return 4.0 * (static_cast<double>(words_in_seeker(dimension)) + dimension + 1);
}

std::string DeviceSwarm::source(int dimension) {
  return formatted(
      "#define SEEKER_WORDS {}\n#include \"compute/simulations/minimise/simplex/swarm_kernels.h\"\n",
      words_in_seeker(dimension));
}

void DeviceSwarm::run(int rounds) {
  // A move's bookkeeping is as much work as a short formula.
  const double work = objective_.problem().work_of_node() + 20;
  const auto count = static_cast<std::int64_t>(values_->size());
  for (int left = rounds; left > 0 && !finished();) {
    const int now = std::min(left, std::max(static_cast<int>(Device::max_work_per_thread / work), 1));
    const auto at_once =
        static_cast<std::int64_t>(std::max(objective_.device().max_work_per_launch() / work / now, 1.0));
    for (std::int64_t first = 0; first < count; first += at_once) {
      launch(*program_, "move_seekers", {static_cast<int>(std::min(at_once, count - first)), 1}, rules_,
             static_cast<int>(first), first_number_, is_new_ ? 1 : 0, now, *arena_, objective_.constants(),
             *seekers_, *places_, *values_, *counts_);
    }
    totals_ = counts_->download();
    is_new_ = false;
    left -= now;
  }
}

std::vector<Sample> DeviceSwarm::standings(std::size_t first, std::size_t count) const {
  const std::size_t dimension = objective_.problem().axes.size();
  const std::vector<float> values = values_->download(first, count);
  const std::vector<float> places = places_->download(first * dimension, count * dimension);
  std::vector<Sample> samples(count);
  for (std::size_t i = 0; i < count; ++i) {
    samples[i].value = values[i];
    std::copy_n(&places[i * dimension], dimension, samples[i].point.begin());
    samples[i].point = objective_.problem().clamped(samples[i].point);
  }
  return samples;
}

}  // namespace warpglass::minimise
