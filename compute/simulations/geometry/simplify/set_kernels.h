// The second part of a pass: each vertex picks its cheapest collapse, and Luby's method finds an independent
// set of them, which can all be done at once.
#pragma once

#include "compute/simulations/geometry/simplify/star_kernels.h"

typedef struct {
  int target;  ///< Which of the vertex's neighbours it goes to.
  unsigned key;
  /// The lowest key of this vertex and those that would collapse into it.
  unsigned lowest_bid;
  int is_taken;  ///< This vertex, or one that would collapse into it, is in the set.
  /// The stage of the checks at which it failed, so that later stages can leave it out.
  int refused_at;
  float slack;  ///< That of the new triangles. It is infinite until it is known.
} CollapsePlan;

enum {
  never_refused = 1000,
  /// A key has 2 bits for the round, then 4 for the cost, and these for the vertex.
  vertex_key_bits = 26
};

/// The triangle in which b follows a, anticlockwise. It is -1 if there is none, or both stars are too large.
__device__ inline int triangle_left_of(GLOBAL_MEM const VertexStar* stars,
                                       GLOBAL_MEM const WorkingTriangle* triangles, int a, int b) {
  GLOBAL_MEM const VertexStar* star = stars + (stars[a].valence < stars[b].valence ? a : b);
  if (star->valence > max_star_size) return -1;
  int found = -1;
  for (unsigned i = 0; i < star->valence; ++i) {
    const WorkingTriangle t = triangles[star->triangles[i]];
    // A non-manifold edge has several, and they were gathered in no fixed order.
    if (((t.a == a && t.b == b) || (t.b == a && t.c == b) || (t.c == a && t.a == b)) &&
        star->triangles[i] > found)
      found = star->triangles[i];
  }
  return found;
}

/// Whether a triangle may have all three as corners. For an edge, b and c are the same.
__device__ inline bool may_share_triangle(GLOBAL_MEM const VertexStar* stars,
                                          GLOBAL_MEM const WorkingTriangle* triangles, int a, int b, int c) {
  GLOBAL_MEM const VertexStar* star = stars + (stars[a].valence < stars[b].valence ? a : b);
  if (star->valence > max_star_size) return true;
  for (unsigned i = 0; i < star->valence; ++i) {
    const WorkingTriangle t = triangles[star->triangles[i]];
    if ((t.a == a || t.b == a || t.c == a) && (t.a == b || t.b == b || t.c == b) &&
        (t.a == c || t.b == c || t.c == c))
      return true;
  }
  return false;
}

/// The link condition: the fan may make no edge or triangle that the mesh already has.
__device__ inline bool keeps_topology(GLOBAL_MEM const VertexStar* stars,
                                      GLOBAL_MEM const WorkingTriangle* triangles, int v, int target) {
  GLOBAL_MEM const int* ring = stars[v].neighbours;
  const int size = stars[v].size;
  if (size == 3)
    return !may_share_triangle(stars, triangles, ring[target], ring[(target + 1) % 3],
                               ring[(target + 2) % 3]);
  for (int step = 2; step < size - 1; ++step) {
    const int other = ring[(target + step) % size];
    if (may_share_triangle(stars, triangles, ring[target], other, other)) return false;
  }
  return true;
}

/// A different shuffle of the vertices in each pass. Every step can be undone, so no two get the same number.
__device__ inline unsigned shuffled_vertex(int v, int pass) {
  const unsigned mask = (1U << vertex_key_bits) - 1U;
  unsigned bits = (((unsigned)v + 0x9E3779B9U * (unsigned)pass) * 0x85EBCA6BU) & mask;
  bits = ((bits ^ bits >> 13) * 0xC2B2AE35U) & mask;
  return bits ^ bits >> 13;
}

/// A thread for each vertex. Only the cost's binary exponent goes into the key: in exact order, long chains
/// of vertices would each wait for the next, and there would be ten times as many passes.
__device__ inline void choose_collapse_targets(ThreadIndex thread, int pass, const WorkingTriangle* triangles,
                                               VertexStar* stars, unsigned* states, CollapsePlan* plans,
                                               int* candidates, unsigned* tally) {
  const int v = thread.x;
  if (states[v] == vertex_removed) return;
  CollapsePlan plan = {-1, ~0U, ~0U, 0, never_refused, infinity()};
  GLOBAL_MEM float* costs = stars[v].costs;
  const int size = states[v] == vertex_stuck ? 0 : stars[v].size;
  for (int tried = 0; tried < size && plan.target < 0; ++tried) {
    int cheapest = 0;
    for (int i = 1; i < size; ++i) cheapest = costs[i] < costs[cheapest] ? i : cheapest;
    if (costs[cheapest] > 1.0F) break;
    if (keeps_topology(stars, triangles, v, cheapest)) {
      const int exponent = clamp_index(((int)(__float_as_uint(costs[cheapest]) >> 23) - 97) / 2, 16);
      plan.target = cheapest;
      plan.key = (unsigned)exponent << vertex_key_bits | shuffled_vertex(v, pass);
      candidates[atomicAdd(tally + tally_candidates, 1U)] = v;
    } else {
      costs[cheapest] = infinity();
    }
  }
  plans[v] = plan;
  states[v] = plan.target < 0 ? vertex_stuck : vertex_candidate;
}

/// Later rounds have lower bids, so those of earlier rounds need no clearing.
__device__ inline unsigned bid_in_round(unsigned key, int round) { return (unsigned)(3 - round) << 30 | key; }

/// A thread for each candidate. Two collapses clash if their vertices are neighbours. They also clash if each
/// goes to a neighbour of the other, since both would then make the same edge.
__device__ inline void bid_for_collapses(ThreadIndex thread, int round, const int* candidates,
                                         const unsigned* tally, const VertexStar* stars,
                                         const unsigned* states, CollapsePlan* plans) {
  const int count = (int)tally[tally_candidates];
  if (thread.x >= count) return;
  const int v = candidates[thread.x];
  if (states[v] != vertex_candidate || plans[v].target < 0) return;
  for (int i = 0; round > 0 && i < stars[v].size; ++i) {
    // It also waits for a much cheaper neighbour that has lost. Otherwise corners would be cut off early.
    GLOBAL_MEM const CollapsePlan* other = plans + stars[v].neighbours[i];
    if (other->is_taken == 0 && (other->key >> vertex_key_bits) + 2 >= plans[v].key >> vertex_key_bits)
      continue;
    plans[v].target = -1;
    return;
  }
  const unsigned bid = bid_in_round(plans[v].key, round);
  atomicMin(&plans[v].lowest_bid, bid);
  atomicMin(&plans[stars[v].neighbours[plans[v].target]].lowest_bid, bid);
}

/// A candidate joins the set if no neighbour holds a lower bid.
__device__ inline void award_collapses(ThreadIndex thread, int round, const int* candidates,
                                       const VertexStar* stars, unsigned* states, CollapsePlan* plans,
                                       int* chosen, unsigned* tally) {
  const int count = (int)tally[tally_candidates];
  if (thread.x >= count) return;
  const int v = candidates[thread.x];
  if (states[v] != vertex_candidate || plans[v].target < 0) return;
  const unsigned bid = bid_in_round(plans[v].key, round);
  for (int i = 0; i < stars[v].size; ++i) {
    if (plans[stars[v].neighbours[i]].lowest_bid < bid) return;
  }
  states[v] = vertex_chosen;
  plans[v].is_taken = 1;
  plans[stars[v].neighbours[plans[v].target]].is_taken = 1;
  chosen[atomicAdd(tally + tally_chosen, 1U)] = v;
}
