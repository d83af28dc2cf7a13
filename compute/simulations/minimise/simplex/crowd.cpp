#include "compute/simulations/minimise/simplex/crowd.h"

#include "compute/base/error.h"

namespace warpglass::minimise {
namespace {

constexpr double slow_count = 6;

double usual_attempts(RestartRule rule) {
  return std::array{1.0, 5.0, 300.0}.at(static_cast<std::size_t>(rule));
}

Arena arena_for(const Problem& problem, const Starts& starts) {
  Coordinates steps{};
  steps.fill(starts.step);
  Arena arena = arena_of(problem, steps, 5e-6);
  if (starts.map) std::ranges::copy(starts.map->through, arena.through);
  return arena;
}

/// Too few to fill a GPU are quicker on the host, and need no compiling.
int count_on_host(const Objective& objective, const Starts& starts, std::size_t drawn) {
  const int count = starts.seekers(objective.problem());
  const bool is_small = count * usual_attempts(starts.restart) <= 4096;
  return is_small || objective.device().backend() == Backend::cpu ? count
                                                                  : std::min(count, static_cast<int>(drawn));
}

Swarm host_swarm(const Objective& objective, const Starts& starts, std::size_t drawn) {
  const Problem& problem = objective.problem();
  const int count = count_on_host(objective, starts, drawn);
  blaming("starts", [&] {
    objective.device().require_memory((starts.count - count) * DeviceSwarm::bytes_each(problem.dimension()),
                                      1.0 * count * sizeof(Seeker) + 3.0 * starts.count * sizeof(Sample));
  });
  const Arena arena = arena_for(problem, starts);
  const SeekerRules rules = starts.rules(problem);
  std::vector<Seeker> seekers(count);
  for (int i = 0; i < count; ++i)
    begin_seeker(&seekers[i], &arena, rules, std::min(problem.dimension(), max_dimensions), i);
  return {arena, rules, std::move(seekers), drawn};
}

Swarm polishers(const Problem& problem, std::span<const Sample> points, const Coordinates& steps,
                std::size_t drawn) {
  Arena arena = arena_of(problem, steps, 1e-9);
  arena.flatness = 1e-11;
  std::vector<Seeker> seekers;
  for (const Sample& start : points)
    seekers.push_back(seeker_at(start.point, arena, problem.dimension(), true));
  return {arena, {}, std::move(seekers), drawn};
}

double usual_rounds(const Problem& problem) { return 30.0 + 20 * problem.dimension() * problem.dimension(); }

}  // namespace

double fraction_by_logarithm(double count, double usual) {
  // Beyond the usual, it creeps on towards 1.
  return count <= usual ? 0.98 * std::log1p(count / slow_count) / std::log1p(usual / slow_count)
                        : 1 - 0.01 * (1 + usual / count);
}

SeekerRules Starts::rules(const Problem& problem) const {
  SeekerRules made{seed, std::array{0, 1, 100}.at(static_cast<std::size_t>(restart)),
                   static_cast<float>(spread)};
  for (int axis = 0; axis < problem.dimension(); ++axis)
    made.logarithmic |= problem.axes[axis].logarithmic ? 1U << axis : 0;
  if (!map) return made;
  made.map_rows = problem.dimension() > 1 ? static_cast<int>(std::sqrt(count)) : 1;
  made.map_columns = problem.dimension() > 1 ? made.map_rows : count;
  made.across = map->across;
  made.up = map->up;
  return made;
}

int Starts::seekers(const Problem& problem) const {
  const SeekerRules own = rules(problem);
  return map ? own.map_columns * own.map_rows : count;
}

Crowd::Crowd(const Objective& objective, const Starts& starts, std::size_t drawn)
    : objective_(objective),
      host_(host_swarm(objective, starts, drawn)),
      usual_rounds_(usual_rounds(objective.problem()) * usual_attempts(starts.restart)) {
  const Problem& problem = objective.problem();
  const auto on_host = static_cast<int>(host_.seekers().size());
  if (const int rest = starts.seekers(problem) - on_host; rest > 0)
    device_.emplace(objective, arena_for(problem, starts), starts.rules(problem), on_host, rest);
  run(1);
}

Crowd::Crowd(const Objective& objective, std::span<const Sample> points, const Coordinates& steps,
             std::size_t drawn)
    : objective_(objective),
      host_(polishers(objective.problem(), points, steps, drawn)),
      usual_rounds_(2 * usual_rounds(objective.problem())) {
  run(1);
}

void Crowd::run(int rounds) {
  host_.run(objective_.problem(), rounds);
  if (device_) device_->run(rounds);
  rounds_ += rounds;
}

double Crowd::fraction_done() const {
  return finished() ? 1 : fraction_by_logarithm(static_cast<double>(rounds_ - 1), usual_rounds_);
}

void Crowd::advance(double fraction, Seconds budget) {
  const double wanted =
      fraction <= 0.98 ? slow_count * std::expm1(fraction / 0.98 * std::log1p(usual_rounds_ / slow_count))
                       : 1e9;
  const std::int64_t most = std::max<std::int64_t>(static_cast<std::int64_t>(wanted) + 1 - rounds_, 1);
  batches_.run(budget, most, [this](std::int64_t rounds) { run(static_cast<int>(rounds)); });
}

double Crowd::bytes() const {
  const double on_device = device_ ? static_cast<double>(device_->values().size()) : 0;
  return static_cast<double>(host_.seekers().size_bytes()) +
         on_device * DeviceSwarm::bytes_each(objective_.problem().dimension());
}

std::vector<double> Crowd::values() const {
  std::vector<double> values;
  for (const Seeker& seeker : host_.seekers()) values.push_back(standing_value(&seeker));
  if (device_) {
    const std::vector<float> rest = device_->values().download();
    values.insert(values.end(), rest.begin(), rest.end());
  }
  return values;
}

std::vector<Sample> Crowd::standings() const {
  std::vector<Sample> samples =
      device_ ? device_->standings(0, device_->values().size()) : std::vector<Sample>{};
  samples.insert(samples.begin(), host_.seekers().size(), {});
  for (std::size_t i = 0; i < host_.seekers().size(); ++i) samples[i] = standing(i);
  return samples;
}

Sample Crowd::standing(std::size_t seeker) const {
  const std::size_t on_host = host_.seekers().size();
  return device_ && seeker >= on_host ? device_->standings(seeker - on_host, 1).front()
                                      : host_.standing(seeker, objective_.problem().dimension());
}

}  // namespace warpglass::minimise
