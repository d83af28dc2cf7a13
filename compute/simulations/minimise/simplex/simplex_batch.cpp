// Each CPU thread takes a few hundred simplexes, and evaluates all their trial points together in SIMD lanes.
#include "compute/simulations/minimise/simplex/simplex_batch.h"

#include <atomic>

#include "compute/device/cpu/loops.h"
#include "compute/device/launch_log.h"
#include "compute/simulations/minimise/problem/sampler.h"

namespace warpglass::minimise {
namespace {

bool is_finished(const SimplexState& state) { return state.simplex.stage == SIMPLEX_FINISHED; }

Sample vertex_of(const Simplex& simplex, int vertex, int dimension) {
  Sample sample{.value = simplex.value[vertex]};
  std::copy_n(simplex.vertex[vertex], dimension, sample.point.begin());
  return sample;
}

}  // namespace

SimplexConfig simplex_config(const Problem& problem, const Coordinates& steps, double tolerance) {
  SimplexConfig config{};
  for (int axis = 0; axis < problem.dimension(); ++axis) {
    const auto [low, high] = problem.axes[axis].bounds;
    config.low[axis] = low;
    config.high[axis] = high;
    config.step[axis] = steps[axis] > 0 ? steps[axis] : (high - low) / 10;
    config.tolerance[axis] = std::max(tolerance * (high - low), 1e-15 * std::max(-low, high));
  }
  return config;
}

SimplexState state_at(const Coordinates& start, const SimplexConfig& config, int dimension,
                      bool is_confined) {
  SimplexState state{.simplex = {.is_confined = is_confined ? 1 : 0}, .best_value = unlimited};
  std::ranges::copy(start, state.simplex.trial);
  init_simplex(&state.simplex, &config, std::min(dimension, max_dimensions));
  return state;
}

std::vector<Sample> vertices_of(const Simplex& simplex, int dimension) {
  std::vector<Sample> vertices;
  for (int i = 0; i <= dimension; ++i) vertices.push_back(vertex_of(simplex, i, dimension));
  return vertices;
}

SimplexBatch::SimplexBatch(const SimplexConfig& config, const StartRules& rules,
                           std::vector<SimplexState> states, std::size_t drawn)
    : config_(config),
      rules_(rules),
      states_(std::move(states)),
      trails_(std::min(states_.size(), drawn)),
      unfinished_(std::ssize(states_)) {}

void SimplexBatch::run(const Problem& problem, int rounds) {
  // A task's simplexes should stay in the cache through all the rounds.
  constexpr std::size_t max_per_task = 256;
  std::atomic<std::int64_t> evaluations = 0;
  const std::size_t per_task =
      std::clamp<std::size_t>(states_.size() / 2 / cpu::thread_count(), 1, max_per_task);
  logged_loop("SimplexBatch::run_range", "compute/simulations/minimise/simplex/simplex_batch.cpp", [&] {
    cpu::parallel_for((states_.size() + per_task - 1) / per_task, 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t task = begin; task < end; ++task)
        evaluations +=
            run_range(problem, task * per_task, std::min((task + 1) * per_task, states_.size()), rounds);
    });
  });
  evaluations_ += static_cast<double>(evaluations);
  unfinished_ = std::ranges::count_if(states_, std::not_fn(is_finished));
}

std::int64_t SimplexBatch::run_range(const Problem& problem, std::size_t begin, std::size_t end, int rounds) {
  const int dimension = std::clamp(problem.dimension(), 1, max_dimensions);
  std::vector<std::size_t> active;
  for (std::size_t i = begin; i < end; ++i) {
    if (!is_finished(states_[i])) active.push_back(i);
  }
  if (active.empty()) return 0;
  Sampler<double> sampler(problem);
  std::vector<Sample> trials;
  std::int64_t evaluations = 0;
  for (int round = 0; round < rounds && !active.empty(); ++round) {
    trials.resize(active.size());
    for (std::size_t i = 0; i < active.size(); ++i) {
      for (int axis = 0; axis < dimension; ++axis)
        trials[i].point[axis] = trial_position(&states_[active[i]].simplex, &config_, axis);
    }
    sample_with(sampler, trials);
    for (std::size_t i = 0; i < active.size(); ++i) {
      advance_state(&states_[active[i]], &config_, rules_, dimension, static_cast<int>(active[i]),
                    trials[i].value);
      if (active[i] < trails_.size()) extend_trail(active[i], dimension);
    }
    evaluations += std::ssize(active);
    std::erase_if(active, [this](std::size_t i) { return is_finished(states_[i]); });
  }
  return evaluations;
}

void SimplexBatch::extend_trail(std::size_t index, int dimension) {
  constexpr std::size_t max_length = 32;
  const Simplex& simplex = states_[index].simplex;
  std::vector<Sample>& trail = trails_[index];
  if (simplex.stage == TRY_VERTEX && simplex.reentries == 0 && simplex.next_vertex <= 1) trail.clear();
  const Sample lowest = vertex_of(simplex, 0, dimension);
  if (trail.size() < max_length && (trail.empty() || trail.back().point != lowest.point))
    trail.push_back(lowest);
}

Sample SimplexBatch::best_sample(std::size_t index, int dimension) const {
  Sample sample{.value = best_value_so_far(&states_[index])};
  for (int axis = 0; axis < dimension; ++axis)
    sample.point[axis] = best_position_so_far(&states_[index], &config_, axis);
  return sample;
}

}  // namespace warpglass::minimise
