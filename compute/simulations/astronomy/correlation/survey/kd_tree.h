// A k-d tree, which sorts points so that any node's are side by side in memory, and close together in space.
#pragma once

#include <span>
#include <vector>

#include "compute/base/geometry.h"

namespace warpglass::correlation {

inline double squared_distance(Point3 a, Point3 b) { return dot(a - b, a - b); }
/// It is zero if the boxes overlap.
double squared_distance(const Box3& a, const Box3& b);

/// Each node is cut in two across its longest side. The cuts leave whole leaves of `leaf_size` points, whole
/// tiles of 128 and whole tiles of 512, but for the last of each in a region.
class KdTree {
 public:
  static constexpr int leaf_size = 32;

  struct Entry {
    Point3 position;
    int row = 0;  ///< Its place in the catalogue's own order.
    int region = 0;
  };
  /// A node's left child is the next node.
  struct Node {
    Box3 box;
    int first = 0;
    int end = 0;
    int right = 0;  ///< It is zero for a leaf.
    int lowest_row = 0;

    [[nodiscard]] int size() const { return end - first; }
  };
  struct Neighbour {
    double squared_distance = 0;
    int row = 0;
    int index = 0;
    auto operator<=>(const Neighbour&) const = default;
  };

  KdTree() = default;
  /// Each region gets a root of its own, and its points come before those of the next.
  KdTree(std::vector<Entry> entries, int regions);

  [[nodiscard]] int size() const { return static_cast<int>(entries_.size()); }
  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  /// A region with no points has a root that is an empty leaf.
  [[nodiscard]] int root(int region) const { return roots_[region]; }

  /// Calls `enter` with that node, and then with the children of each node for which it returns true.
  template <class Enter>
  void descend(int index, const Enter& enter) const {
    const Node& node = nodes_[index];
    if (node.size() == 0 || !enter(node) || node.right == 0) return;
    descend(index + 1, enter);
    descend(node.right, enter);
  }

  /// Calls visit(index, squared distance) for each point from `first` on that is nearer than `reach`. The
  /// tree must have one region.
  template <class Visit>
  void for_each_within(Point3 centre, double reach, int first, const Visit& visit) const {
    descend(0, [&](const Node& node) {
      if (node.end <= first || squared_distance(node.box, {centre, centre}) >= reach * reach) return false;
      for (int index = std::max(node.first, first); node.right == 0 && index < node.end; ++index) {
        if (const double squared = squared_distance(entries_[index].position, centre);
            squared < reach * reach)
          visit(index, squared);
      }
      return true;
    });
  }

  /// The `count` nearest points, nearest first, without the one at index `skipped`. Of two at the same
  /// distance, the earlier row comes first.
  [[nodiscard]] std::vector<Neighbour> nearest(Point3 centre, std::size_t count, int skipped) const;

 private:
  void build(int index, int first, int end);

  std::vector<Entry> entries_;
  std::vector<Node> nodes_;
  std::vector<int> roots_;
};

}  // namespace warpglass::correlation
