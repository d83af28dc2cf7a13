#include "compute/minimise/swarm.h"

#include "compute/device/cpu/loops.h"

namespace warpglass {
namespace {

constexpr std::size_t most_drawn = 300;
constexpr std::size_t longest_trail = 24;
constexpr double slow_rounds = 3;

Point seen_from_above(const Sample& sample) { return {sample.point[0], sample.point[1]}; }

}  // namespace

Swarm::Swarm(std::vector<Simplex> simplexes, int dimension)
    : simplexes_(std::move(simplexes)),
      trails_(std::min(simplexes_.size(), most_drawn)),
      usual_rounds_(30.0 * dimension * dimension) {
  for (std::size_t i = 0; i < trails_.size(); ++i)
    trails_[i] = {seen_from_above(simplexes_[i].vertices()[0])};
}

double Swarm::share_done() const {
  if (finished_) return 1;
  return std::min(
      std::log1p(static_cast<double>(rounds_) / slow_rounds) / std::log1p(usual_rounds_ / slow_rounds), 0.99);
}

void Swarm::advance(double share, Seconds budget) {
  const double wanted =
      share <= 0.99 ? slow_rounds * std::expm1(share * std::log1p(usual_rounds_ / slow_rounds)) : 1e9;
  const std::int64_t most = std::max<std::int64_t>(static_cast<std::int64_t>(wanted) - rounds_, 1);
  batches_.run(budget, most, [&](std::int64_t rounds) {
    cpu::parallel_for(simplexes_.size(), 16, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        for (std::int64_t round = 0; round < rounds && !simplexes_[i].finished(); ++round) {
          simplexes_[i].move();
          if (i >= trails_.size() || trails_[i].size() == longest_trail) continue;
          const Point lowest = seen_from_above(simplexes_[i].vertices()[0]);
          if (lowest != trails_[i].back()) trails_[i].push_back(lowest);
        }
      }
    });
    rounds_ += rounds;
  });
  finished_ = std::ranges::all_of(simplexes_, &Simplex::finished);
}

double Swarm::evaluations() const {
  double total = 0;
  for (const Simplex& simplex : simplexes_) total += simplex.evaluations();
  return total;
}

std::vector<Sample> Swarm::results() const {
  std::vector<Sample> samples;
  samples.reserve(simplexes_.size());
  for (const Simplex& simplex : simplexes_) samples.push_back(simplex.best());
  return samples;
}

Shapes Swarm::shapes(const std::function<bool(const Coordinates&)>& shown) const {
  std::vector<Shapes::Stroke> trails;
  std::vector<Shapes::Stroke> bodies;
  for (std::size_t i = 0; i < trails_.size(); ++i) {
    const std::span<const Sample> vertices = simplexes_[i].vertices();
    if (!shown(vertices[0].point)) continue;
    const std::vector<Point>& trail = trails_[i];
    for (std::size_t k = 1; k < trail.size(); ++k)
      trails.push_back({trail[k - 1], trail[k], Shapes::Tone::faint});
    bodies.push_back({seen_from_above(vertices[0]), seen_from_above(vertices[0])});
    for (std::size_t a = 0; a < vertices.size() && !simplexes_[i].finished(); ++a) {
      for (const Sample& other : vertices.first(a))
        bodies.push_back({seen_from_above(vertices[a]), seen_from_above(other)});
    }
  }
  trails.insert(trails.end(), bodies.begin(), bodies.end());
  return {trails};
}

}  // namespace warpglass
