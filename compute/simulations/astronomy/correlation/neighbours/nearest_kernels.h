// Finds the points that are nearest to each of some queries, in float. The host then ranks them in double.
#pragma once

#include "compute/simulations/astronomy/correlation/pairs/exact_kernels.h"

/// A node of a k-d tree. Its left child is the next node, and a leaf's `right` is 0.
typedef struct {
  float low_x, low_y, low_z, high_x, high_y, high_z;
  int first, end, right;
} SearchNode;

typedef struct {
  float squared;
  int index;
} Candidate;

typedef struct {
  int first_query;
  int kept;    ///< How many candidates each query keeps.
  int prunes;  ///< If this is 0, every point is measured.
} NearestSearch;

__device__ inline float squared_gap(SearchNode node, PairPoint query) {
  const PairPoint nearest = {min_of(max_of(query.x, node.low_x), node.high_x),
                             min_of(max_of(query.y, node.low_y), node.high_y),
                             min_of(max_of(query.z, node.low_z), node.high_z), 0.0F};
  return squared_separation(query, nearest);
}

/// One thread for each query. It visits the nearer child first, and skips a node that cannot beat its worst
/// candidate. The queries are in their tree's order, so a warp's threads take much the same path. A query
/// that is itself one of the points is left out of its own candidates.
__device__ inline void find_nearest(ThreadIndex thread, NearestSearch search, const PairPoint* points,
                                    const SearchNode* nodes, Candidate* all_candidates, unsigned* measured) {
  const int own = search.first_query + thread.x;
  const PairPoint query = points[own];
  GLOBAL_MEM Candidate* const candidates = all_candidates + (Index)thread.x * search.kept;
  const Candidate none = {infinity(), -1};
  for (int i = 0; i < search.kept; ++i) candidates[i] = none;
  float worst = infinity();
  unsigned count = 0;
  int stack[32];
  stack[0] = 0;
  for (int depth = 1; depth > 0;) {
    const int at = stack[--depth];
    const SearchNode node = nodes[at];
    if (search.prunes != 0 && squared_gap(node, query) >= worst) continue;
    if (node.right != 0) {
      const int left_is_nearer = squared_gap(nodes[at + 1], query) <= squared_gap(nodes[node.right], query);
      stack[depth++] = left_is_nearer != 0 ? node.right : at + 1;
      stack[depth++] = left_is_nearer != 0 ? at + 1 : node.right;
      continue;
    }
    count += node.end - node.first;
    for (int index = node.first; index < node.end; ++index) {
      const Candidate next = {squared_separation(query, points[index]), index};
      if (next.squared >= worst || index == own) continue;
      int place = search.kept - 1;
      for (; place > 0 && candidates[place - 1].squared > next.squared; --place)
        candidates[place] = candidates[place - 1];
      candidates[place] = next;
      worst = candidates[search.kept - 1].squared;
    }
  }
  measured[thread.x] = count;
}
