#include "compute/simulations/minimise/simplex/swarm.h"

#include <atomic>

#include "compute/device/cpu/loops.h"
#include "compute/device/launch_log.h"
#include "compute/simulations/minimise/sampler.h"

namespace warpglass::minimise {
namespace {

bool is_finished(const Seeker& seeker) { return seeker.simplex.stage == SIMPLEX_FINISHED; }

Sample vertex_of(const Simplex& simplex, int vertex, int dimension) {
  Sample sample{.value = simplex.value[vertex]};
  std::copy_n(simplex.vertex[vertex], dimension, sample.point.begin());
  return sample;
}

}  // namespace

Arena arena_of(const Problem& problem, const Coordinates& steps, double tolerance) {
  Arena arena{};
  for (int axis = 0; axis < problem.dimension(); ++axis) {
    const auto [low, high] = problem.axes[axis].bounds;
    arena.low[axis] = low;
    arena.high[axis] = high;
    arena.step[axis] = steps[axis] > 0 ? steps[axis] : (high - low) / 10;
    arena.tolerance[axis] = std::max(tolerance * (high - low), 1e-15 * std::max(-low, high));
  }
  return arena;
}

Seeker seeker_at(const Coordinates& start, const Arena& arena, int dimension, bool is_confined) {
  Seeker seeker{.simplex = {.is_confined = is_confined ? 1 : 0}, .best_value = unlimited};
  std::ranges::copy(start, seeker.simplex.trial);
  spread(&seeker.simplex, &arena, std::min(dimension, max_dimensions));
  return seeker;
}

std::vector<Sample> vertices_of(const Simplex& simplex, int dimension) {
  std::vector<Sample> vertices;
  for (int i = 0; i <= dimension; ++i) vertices.push_back(vertex_of(simplex, i, dimension));
  return vertices;
}

Swarm::Swarm(const Arena& arena, const SeekerRules& rules, std::vector<Seeker> seekers, std::size_t drawn)
    : arena_(arena),
      rules_(rules),
      seekers_(std::move(seekers)),
      trails_(std::min(seekers_.size(), drawn)),
      unfinished_(std::ssize(seekers_)) {}

void Swarm::run(const Problem& problem, int rounds) {
  // Few enough at a time to stay in the cache through all the rounds.
  constexpr std::size_t max_together = 256;
  std::atomic<std::int64_t> evaluations = 0;
  const std::size_t together =
      std::clamp<std::size_t>(seekers_.size() / 2 / cpu::thread_count(), 1, max_together);
  logged_loop("Swarm::run_some", "compute/simulations/minimise/simplex/swarm.cpp", [&] {
    cpu::parallel_for(
        (seekers_.size() + together - 1) / together, 1, [&](std::size_t begin, std::size_t end) {
          for (std::size_t part = begin; part < end; ++part)
            evaluations +=
                run_some(problem, part * together, std::min((part + 1) * together, seekers_.size()), rounds);
        });
  });
  evaluations_ += static_cast<double>(evaluations);
  unfinished_ = std::ranges::count_if(seekers_, std::not_fn(is_finished));
}

std::int64_t Swarm::run_some(const Problem& problem, std::size_t begin, std::size_t end, int rounds) {
  const int dimension = std::clamp(problem.dimension(), 1, max_dimensions);
  std::vector<std::size_t> active;
  for (std::size_t i = begin; i < end; ++i) {
    if (!is_finished(seekers_[i])) active.push_back(i);
  }
  if (active.empty()) return 0;
  Sampler<double> sampler(problem);
  std::vector<Sample> trials;
  std::int64_t evaluations = 0;
  for (int round = 0; round < rounds && !active.empty(); ++round) {
    trials.resize(active.size());
    for (std::size_t i = 0; i < active.size(); ++i) {
      for (int axis = 0; axis < dimension; ++axis)
        trials[i].point[axis] = wanted_place(&seekers_[active[i]].simplex, &arena_, axis);
    }
    sample_with(sampler, trials);
    for (std::size_t i = 0; i < active.size(); ++i) {
      seek(&seekers_[active[i]], &arena_, rules_, dimension, static_cast<int>(active[i]), trials[i].value);
      if (active[i] < trails_.size()) extend_trail(active[i], dimension);
    }
    evaluations += std::ssize(active);
    std::erase_if(active, [this](std::size_t i) { return is_finished(seekers_[i]); });
  }
  return evaluations;
}

void Swarm::extend_trail(std::size_t seeker, int dimension) {
  constexpr std::size_t longest = 32;
  const Simplex& simplex = seekers_[seeker].simplex;
  std::vector<Sample>& trail = trails_[seeker];
  if (simplex.stage == TRY_VERTEX && simplex.returns == 0 && simplex.next_vertex <= 1) trail.clear();
  const Sample lowest = vertex_of(simplex, 0, dimension);
  if (trail.size() < longest && (trail.empty() || trail.back().point != lowest.point))
    trail.push_back(lowest);
}

Sample Swarm::standing(std::size_t seeker, int dimension) const {
  Sample sample{.value = standing_value(&seekers_[seeker])};
  for (int axis = 0; axis < dimension; ++axis)
    sample.point[axis] = standing_place(&seekers_[seeker], &arena_, axis);
  return sample;
}

}  // namespace warpglass::minimise
