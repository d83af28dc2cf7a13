// Builds the lists of neighbours from the tree, launches the kernel on them, and settles third sides in
// double.
#include "compute/simulations/astronomy/correlation/triangles/triangle_counter.h"

#include "compute/base/interruption.h"
#include "compute/device/launch.h"
#include "compute/simulations/astronomy/correlation/pairs/counter.h"

namespace warpglass::correlation {
namespace {

/// The lists are sent to the device once they are this long.
constexpr std::size_t usual_sides = 1 << 20;

/// The sides from a point to those after it, sorted by bin.
std::vector<TriangleSide> sides_from(const TrianglePlan& plan, int apex) {
  const SortedObjects& galaxies = (*plan.survey)[Role::galaxies];
  std::vector<TriangleSide> sides;
  galaxies.tree.for_each_within(galaxies.position(apex), plan.bins.reach() * (1 + 1e-9), apex + 1,
                                [&](int point, double squared) {
                                  if (const int bin = plan.bins.bin_of(squared); plan.bins.contains(bin))
                                    sides.push_back({apex, point, bin, 0});
                                });
  std::ranges::stable_sort(sides, {}, &TriangleSide::bin);
  return sides;
}

int third_bin(const TrianglePlan& plan, const TriangleSide& a, const TriangleSide& b) {
  const SortedObjects& galaxies = (*plan.survey)[Role::galaxies];
  return plan.bins.bin_of(squared_distance(galaxies.position(a.point), galaxies.position(b.point)));
}

/// Every so many apexes give a triangle for the picture, with a long side and a third one in the last bin.
void add_example(const TrianglePlan& plan, std::span<const TriangleSide> sides, TriangleCounts& counts) {
  constexpr std::size_t max_examples = 160;
  if (sides.empty() || sides.front().apex % (1 + plan.points.points.size() / max_examples) != 0) return;
  const auto other = std::ranges::find_if(sides, [&](const TriangleSide& each) {
    return each.point != sides.back().point && each.bin == sides.back().bin &&
           third_bin(plan, each, sides.back()) == plan.bins.count() - 1;
  });
  if (other != sides.end()) counts.examples.push_back({other->apex, other->point, sides.back().point});
}

}  // namespace

TrianglePlan::TrianglePlan(std::shared_ptr<const Survey> whole_survey)
    : survey(std::move(whole_survey)),
      bins(survey->settings.edges, !survey->settings.is_in_3d(), survey->settings.edges.front() > 0),
      points(*survey) {}

TriangleCounter::TriangleCounter(Device& device, std::shared_ptr<const TrianglePlan> plan)
    : plan_(std::move(plan)),
      copies_(std::clamp(16'384 / static_cast<int>(plan_->entries()), 1, 256)),
      points_(device, plan_->points.points),
      ranges_(device, plan_->bins.safe_ranges(plan_->survey->max_distance)),
      histograms_(device, copies_ * plan_->entries() * WORDS_PER_ENTRY),
      // One side's triangles could all be ambiguous.
      ambiguous_(device, 1 + 3 * std::max(points_.size(), usual_sides / 4)) {}

TriangleCounts TriangleCounter::count(Piece apexes) {
  TriangleCounts counts{std::vector<HistogramEntry>(plan_->entries())};
  std::vector<TriangleSide> sides;
  // Lists are made for a group of apexes at a time. The groups grow only while their lists are short.
  std::int64_t group = cpu::thread_count();
  for (std::int64_t first = apexes.first; first < apexes.end; throw_if_cancelled()) {
    std::vector<std::vector<TriangleSide>> lists(std::min(group, apexes.end - first));
    cpu::parallel_for(lists.size(), 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i)
        lists[i] = sides_from(*plan_, static_cast<int>(first + static_cast<std::int64_t>(i)));
    });
    const std::size_t before = sides.size();
    for (std::vector<TriangleSide>& list : lists) {
      for (TriangleSide& side : list) side.end = static_cast<int>(sides.size() + list.size());
      sides.insert(sides.end(), list.begin(), list.end());
      add_example(*plan_, list, counts);
    }
    first += std::ssize(lists);
    group =
        std::clamp<std::int64_t>(sides.size() - before < usual_sides / 2 ? 2 * group : group / 2, 1, 2048);
    if (sides.size() < usual_sides && first < apexes.end) continue;
    count_sides(sides, counts);
    sides.clear();
  }
  return counts;
}

void TriangleCounter::count_sides(std::span<const TriangleSide> sides, TriangleCounts& counts) {
  if (sides.size() > sides_.size()) sides_ = Buffer<TriangleSide>(points_.device(), 2 * sides.size());
  sides_.upload(sides);
  for (std::int64_t first = 0; first < std::ssize(sides); throw_if_cancelled()) {
    std::int64_t end = first;
    double triples = 0;
    for (; end < std::ssize(sides) && triples < points_.device().max_work_per_launch() / 8; ++end)
      triples += static_cast<double>(sides[end].end - 1 - end);
    launch_on(sides, {std::exchange(first, end), end}, counts);
    counts.measured += triples;
  }
}

void TriangleCounter::launch_on(std::span<const TriangleSide> sides, Piece part, TriangleCounts& counts) {
  const TrianglePlan& plan = *plan_;
  const TriangleRules rules{static_cast<int>(part.first), plan.bins.count(), plan.points.has_weights ? 1 : 0,
                            copies_, static_cast<unsigned>(ambiguous_.size() / 3)};
  histograms_.zero();
  points_.device().zero(ambiguous_.data(), sizeof(unsigned));
  launch<count_triangles>(points_.device(), {static_cast<int>(part.size()), 1}, rules, sides_, points_,
                          ranges_, histograms_, ambiguous_);
  const unsigned ambiguous = ambiguous_.download(0, 1).front();
  // If the list overflowed, this launch is discarded, and each half of the sides is counted separately.
  if (ambiguous > rules.capacity) {
    const std::int64_t middle = part.first + part.size() / 2;
    launch_on(sides, {part.first, middle}, counts);
    return launch_on(sides, {middle, part.end}, counts);
  }
  const std::vector<HistogramEntry> entries = download_entries(histograms_, copies_ * plan.entries());
  for (std::size_t i = 0; i < entries.size(); ++i) counts.histogram[i % plan.entries()] += entries[i];
  const std::vector<unsigned> list = ambiguous_.download(1, 3 * std::size_t{ambiguous});
  for (std::size_t i = 0; i < list.size(); i += 3) {
    const TriangleSide& a = sides[list[i]];
    const TriangleSide& b = sides[list[i + 1]];
    const int third = third_bin(plan, a, b);
    if (!plan.bins.contains(third)) continue;
    const std::size_t entry = triangle_class(a.bin, b.bin, third) * plan.entries_per_class();
    const std::span points = plan.points.points;
    ++counts.histogram[entry];
    if (plan.points.has_weights)
      counts.histogram[entry + 1] += entry_of_sum(static_cast<double>(points[a.apex].weight) *
                                                  points[a.point].weight * points[b.point].weight);
  }
  counts.settled += ambiguous;
}

}  // namespace warpglass::correlation
