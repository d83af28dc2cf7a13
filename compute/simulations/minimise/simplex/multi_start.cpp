// Divides the simplexes between the host and the device, and estimates how far they have got.
#include "compute/simulations/minimise/simplex/multi_start.h"

#include "compute/base/error.h"

namespace warpglass::minimise {
namespace {

/// Progress is about linear up to this count, and logarithmic beyond it.
constexpr double linear_count = 6;

/// About how many starts each simplex makes under a restart rule.
double usual_attempts(RestartRule rule) {
  return std::array{1.0, 5.0, 300.0}.at(static_cast<std::size_t>(rule));
}

SimplexConfig config_for(const Problem& problem, const Starts& starts) {
  Coordinates steps{};
  steps.fill(starts.step);
  SimplexConfig config = simplex_config(problem, steps, 5e-6);
  if (starts.map) std::ranges::copy(starts.map->through, config.through);
  return config;
}

/// A batch that is too small to fill a GPU is quicker on the host, where it needs no compiling.
int count_on_host(const Objective& objective, const Starts& starts, std::size_t drawn) {
  const int count = starts.simplex_count(objective.problem());
  const bool is_small = count * usual_attempts(starts.restart) <= 4096;
  return is_small || objective.device().backend() == Backend::cpu ? count
                                                                  : std::min(count, static_cast<int>(drawn));
}

SimplexBatch host_batch(const Objective& objective, const Starts& starts, std::size_t drawn) {
  const Problem& problem = objective.problem();
  const int count = count_on_host(objective, starts, drawn);
  with_error_key("starts", [&] {
    objective.device().require_memory(
        (starts.count - count) * DeviceSimplexBatch::bytes_each(problem.dimension()),
        1.0 * count * sizeof(SimplexState) + 3.0 * starts.count * sizeof(Sample));
  });
  const SimplexConfig config = config_for(problem, starts);
  const StartRules rules = starts.rules(problem);
  std::vector<SimplexState> states(count);
  for (int i = 0; i < count; ++i)
    init_state(&states[i], &config, rules, std::min(problem.dimension(), max_dimensions), i);
  return {config, rules, std::move(states), drawn};
}

SimplexBatch polishers(const Problem& problem, std::span<const Sample> points, const Coordinates& steps,
                       std::size_t drawn) {
  SimplexConfig config = simplex_config(problem, steps, 1e-9);
  config.flatness = 1e-11;
  std::vector<SimplexState> states;
  for (const Sample& start : points)
    states.push_back(state_at(start.point, config, problem.dimension(), true));
  return {config, {}, std::move(states), drawn};
}

double usual_rounds(const Problem& problem) { return 30.0 + 20 * problem.dimension() * problem.dimension(); }

}  // namespace

double fraction_by_logarithm(double count, double usual) {
  // Past the usual count, the fraction approaches 1 but never reaches it.
  return count <= usual ? 0.98 * std::log1p(count / linear_count) / std::log1p(usual / linear_count)
                        : 1 - 0.01 * (1 + usual / count);
}

StartRules Starts::rules(const Problem& problem) const {
  StartRules result{seed, std::array{0, 1, 100}.at(static_cast<std::size_t>(restart)),
                    static_cast<float>(spread)};
  for (int axis = 0; axis < problem.dimension(); ++axis)
    result.logarithmic |= problem.axes[axis].logarithmic ? 1U << axis : 0;
  if (!map) return result;
  result.map_rows = problem.dimension() > 1 ? static_cast<int>(std::sqrt(count)) : 1;
  result.map_columns = problem.dimension() > 1 ? result.map_rows : count;
  result.across = map->across;
  result.up = map->up;
  return result;
}

int Starts::simplex_count(const Problem& problem) const {
  const StartRules start_rules = rules(problem);
  return map ? start_rules.map_columns * start_rules.map_rows : count;
}

MultiStart::MultiStart(const Objective& objective, const Starts& starts, std::size_t drawn)
    : objective_(objective),
      host_(host_batch(objective, starts, drawn)),
      usual_rounds_(usual_rounds(objective.problem()) * usual_attempts(starts.restart)) {
  const Problem& problem = objective.problem();
  const auto on_host = static_cast<int>(host_.states().size());
  if (const int rest = starts.simplex_count(problem) - on_host; rest > 0)
    device_.emplace(objective, config_for(problem, starts), starts.rules(problem), on_host, rest);
  run(1);
}

MultiStart::MultiStart(const Objective& objective, std::span<const Sample> points, const Coordinates& steps,
                       std::size_t drawn)
    : objective_(objective),
      host_(polishers(objective.problem(), points, steps, drawn)),
      usual_rounds_(2 * usual_rounds(objective.problem())) {
  run(1);
}

void MultiStart::run(int rounds) {
  host_.run(objective_.problem(), rounds);
  if (device_) device_->run(rounds);
  rounds_ += rounds;
}

double MultiStart::fraction_done() const {
  return finished() ? 1 : fraction_by_logarithm(static_cast<double>(rounds_ - 1), usual_rounds_);
}

void MultiStart::advance(double fraction, Seconds budget) {
  const double wanted =
      fraction <= 0.98 ? linear_count * std::expm1(fraction / 0.98 * std::log1p(usual_rounds_ / linear_count))
                       : 1e9;
  const std::int64_t max_rounds = std::max<std::int64_t>(static_cast<std::int64_t>(wanted) + 1 - rounds_, 1);
  batches_.run(budget, max_rounds, [this](std::int64_t rounds) { run(static_cast<int>(rounds)); });
}

double MultiStart::bytes() const {
  const double on_device = device_ ? static_cast<double>(device_->values().size()) : 0;
  return static_cast<double>(host_.states().size_bytes()) +
         on_device * DeviceSimplexBatch::bytes_each(objective_.problem().dimension());
}

std::vector<double> MultiStart::values() const {
  std::vector<double> values;
  for (const SimplexState& state : host_.states()) values.push_back(best_value_so_far(&state));
  if (device_) {
    const std::vector<float> rest = device_->values().download();
    values.insert(values.end(), rest.begin(), rest.end());
  }
  return values;
}

std::vector<Sample> MultiStart::best_samples() const {
  std::vector<Sample> samples =
      device_ ? device_->best_samples(0, device_->values().size()) : std::vector<Sample>{};
  samples.insert(samples.begin(), host_.states().size(), {});
  for (std::size_t i = 0; i < host_.states().size(); ++i) samples[i] = best_sample(i);
  return samples;
}

Sample MultiStart::best_sample(std::size_t index) const {
  const std::size_t on_host = host_.states().size();
  return device_ && index >= on_host ? device_->best_samples(index - on_host, 1).front()
                                     : host_.best_sample(index, objective_.problem().dimension());
}

}  // namespace warpglass::minimise
