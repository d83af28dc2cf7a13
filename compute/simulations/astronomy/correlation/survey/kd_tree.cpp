// Builds the tree by medians, on all threads, and searches it in double.
#include "compute/simulations/astronomy/correlation/survey/kd_tree.h"

#include <algorithm>
#include <climits>

#include "compute/device/cpu/loops.h"

namespace warpglass::correlation {
namespace {

int nodes_for(int points) {
  return 2 * std::max((points + KdTree::leaf_size - 1) / KdTree::leaf_size, 1) - 1;
}

}  // namespace

double squared_distance(const Box3& a, const Box3& b) {
  const auto gap = [&](double Point3::* axis) {
    return std::max({a.low.*axis - b.high.*axis, b.low.*axis - a.high.*axis, 0.0});
  };
  return squared_distance(Point3{gap(&Point3::x), gap(&Point3::y), gap(&Point3::z)}, Point3{});
}

KdTree::KdTree(std::vector<Entry> entries, int regions) : entries_(std::move(entries)) {
  if (!std::ranges::is_sorted(entries_, {}, &Entry::region))
    std::ranges::stable_sort(entries_, {}, &Entry::region);
  std::vector<int> firsts{0};
  int nodes = 0;
  for (int region = 0; region < regions; ++region) {
    firsts.push_back(
        static_cast<int>(std::ranges::upper_bound(entries_, region, {}, &Entry::region) - entries_.begin()));
    roots_.push_back(nodes);
    nodes += nodes_for(firsts[region + 1] - firsts[region]);
  }
  nodes_.resize(nodes);
  cpu::parallel_for(regions, 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t region = begin; region < end; ++region)
      build(roots_[region], firsts[region], firsts[region + 1]);
  });
}

void KdTree::build(int index, int first, int end) {
  Node& node = nodes_[index] = {.first = first, .end = end, .lowest_row = INT_MAX};
  const std::span own = std::span(entries_).subspan(first, end - first);
  for (const Entry& entry : own) {
    node.box = node.box.with({&entry.position, 1});
    node.lowest_row = std::min(node.lowest_row, entry.row);
  }
  if (node.size() <= leaf_size) return;
  const Point3 sides = node.box.high - node.box.low;
  const auto axis =
      std::ranges::max({&Point3::x, &Point3::y, &Point3::z}, {}, [&](auto each) { return sides.*each; });
  const int unit = node.size() > 512 ? 512 : (node.size() > 128 ? 128 : leaf_size);
  const int left = (node.size() + unit - 1) / unit / 2 * unit;
  std::ranges::nth_element(own, own.begin() + left, {},
                           [axis](const Entry& entry) { return entry.position.*axis; });
  node.right = index + 1 + nodes_for(left);
  const auto build_halves = [&](std::size_t from, std::size_t to) {
    if (from == 0) build(index + 1, first, first + left);
    if (to == 2) build(node.right, first + left, end);
  };
  node.size() > 16'384 ? cpu::parallel_for(2, 1, build_halves) : build_halves(0, 2);
}

std::vector<KdTree::Neighbour> KdTree::nearest(Point3 centre, std::size_t count, int skipped) const {
  std::vector<Neighbour> found;
  // No point of a node can come before this.
  const auto best_in = [&](int index) {
    return Neighbour{squared_distance(nodes_[index].box, {centre, centre}), nodes_[index].lowest_row, index};
  };
  std::vector<Neighbour> stack;
  for (const int root : roots_) {
    if (nodes_[root].size() > 0) stack.push_back(best_in(root));
  }
  std::ranges::sort(stack, std::greater());
  while (!stack.empty()) {
    const Neighbour best = stack.back();
    stack.pop_back();
    if (found.size() == count && best > found.back()) continue;
    const Node& node = nodes_[best.index];
    if (node.right != 0) {
      const auto [near, far] = std::minmax({best_in(best.index + 1), best_in(node.right)});
      stack.insert(stack.end(), {far, near});
      continue;
    }
    for (int index = node.first; index < node.end; ++index) {
      const Neighbour next{squared_distance(entries_[index].position, centre), entries_[index].row, index};
      if (index == skipped || (found.size() == count && next > found.back())) continue;
      found.insert(std::ranges::upper_bound(found, next), next);
      if (found.size() > count) found.pop_back();
    }
  }
  return found;
}

}  // namespace warpglass::correlation
