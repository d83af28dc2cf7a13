// The device keeps two candidates more than are wanted. If even the last is so near that rounding could have
// shut a nearer galaxy out, the host searches again in double.
#include "compute/simulations/astronomy/correlation/neighbours/neighbour_finder.h"

#include <atomic>
#include <numeric>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/interruption.h"
#include "compute/device/launch.h"
#include "compute/simulations/astronomy/correlation/pairs/bins.h"

namespace warpglass::correlation {
namespace {

std::size_t queries_in_launch(const Device& device, const NeighbourPlan& plan) {
  const bool prunes = plan.survey->settings.method == PairMethod::cells;
  const double work = 4.0 * (prunes ? 500 : plan.galaxies().size()) + 4.0 * plan.k * plan.k;
  return static_cast<std::size_t>(std::clamp(device.max_work_per_launch() / work, 1.0,
                                             std::min(1.0 * plan.queries().size(), 4e6 / (plan.k + 2))));
}

}  // namespace

NeighbourPlan::NeighbourPlan(std::shared_ptr<const Survey> whole_survey)
    : survey(std::move(whole_survey)), k(is_match() ? 1 : survey->settings.k), points(*survey) {
  if (!is_match() && k >= galaxies().size())
    throw InputError("k", formatted("each of {} galaxies has only {} neighbours", galaxies().size(),
                                    galaxies().size() - 1));
  // The corners are rounded just as the points are, so each box still holds its points.
  const auto narrow = [this](double value) { return static_cast<float>(1 / survey->max_distance * value); };
  for (const auto& [box, first, end, right, lowest_row] : galaxies().tree.nodes())
    nodes.push_back({narrow(box.low.x), narrow(box.low.y), narrow(box.low.z), narrow(box.high.x),
                     narrow(box.high.y), narrow(box.high.z), first, end, right});
}

NeighbourFinder::NeighbourFinder(Device& device, std::shared_ptr<const NeighbourPlan> plan)
    : plan_(std::move(plan)),
      kept_(plan_->k + 2),
      points_(device, plan_->points.points),
      nodes_(device, plan_->nodes),
      measured_(device, queries_in_launch(device, *plan_)),
      candidates_(device, measured_.size() * kept_) {}

bool NeighbourFinder::rank(int query, std::span<const Candidate> candidates, std::span<int> nearest) const {
  const std::span galaxies = plan_->galaxies().tree.entries();
  thread_local std::vector<KdTree::Neighbour> ranked;
  ranked.clear();
  for (const auto [squared, index] : candidates) {
    if (index >= 0)
      ranked.push_back({squared_distance(galaxies[index].position, plan_->queries().position(query)),
                        galaxies[index].row, index});
  }
  std::ranges::sort(ranked);
  std::ranges::transform(std::span(ranked).first(nearest.size()), nearest.begin(), &KdTree::Neighbour::index);
  const double needed = std::sqrt(ranked[nearest.size() - 1].squared_distance) / plan_->survey->max_distance;
  return std::sqrt(candidates.back().squared) > needed + 2 * rounding_of(needed);
}

FoundNeighbours NeighbourFinder::find(Piece queries) {
  const NeighbourPlan& plan = *plan_;
  FoundNeighbours found{std::vector<int>(queries.size() * plan.k)};
  std::atomic<std::int64_t> settled = 0;
  for (std::int64_t first = queries.first; first < queries.end; throw_if_cancelled()) {
    const std::size_t count = std::min<std::size_t>(measured_.size(), queries.end - first);
    const NearestSearch search{plan.points.first_of(plan.role_of_queries()) + static_cast<int>(first), kept_,
                               plan.survey->settings.method == PairMethod::cells ? 1 : 0};
    launch<find_nearest>(points_.device(), {static_cast<int>(count), 1}, search, points_, nodes_, candidates_,
                         measured_);
    const std::vector<Candidate> candidates = candidates_.download(0, count * kept_);
    const std::vector<unsigned> measured = measured_.download(0, count);
    found.measured = std::accumulate(measured.begin(), measured.end(), found.measured);
    cpu::parallel_for(count, 256, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const int query = static_cast<int>(first) + static_cast<int>(i);
        const std::span nearest = std::span(found.indices).subspan((query - queries.first) * plan.k, plan.k);
        if (rank(query, std::span(candidates).subspan(i * kept_, kept_), nearest)) continue;
        std::ranges::transform(plan.galaxies().tree.nearest(plan.queries().position(query), plan.k,
                                                            plan.is_match() ? -1 : query),
                               nearest.begin(), &KdTree::Neighbour::index);
        ++settled;
      }
    });
    first += static_cast<std::int64_t>(count);
  }
  found.settled = static_cast<double>(settled);
  return found;
}

}  // namespace warpglass::correlation
