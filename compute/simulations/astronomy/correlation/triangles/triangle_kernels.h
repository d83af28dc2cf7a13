// Counts triangles by the bins of their three sides, from each point's list of neighbours.
#pragma once

#include "compute/simulations/astronomy/correlation/pairs/exact_kernels.h"

enum { MAX_TRIANGLE_BINS = 32 };

/// A side from an apex to a later point. An apex's sides lie together in the list, sorted by bin.
typedef struct {
  int apex, point;
  int bin;
  int end;  ///< Where the apex's sides end in the list.
} TriangleSide;

/// A class has an entry for its count, and if there are weights another for their sum.
typedef struct {
  int first_side;
  int bins;
  int has_weights;
  int copies;  ///< Neighbouring threads add to different copies of the histogram, or they would contend.
  unsigned capacity;
} TriangleRules;

__device__ inline int triangle_classes(int bins) { return bins * (bins + 1) * (bins + 2) / 6; }

/// Numbers the classes of triangle, whatever the order of their sides' bins.
__device__ inline int triangle_class(int a, int b, int c) {
  const int shortest = a < b ? (a < c ? a : c) : (b < c ? b : c);
  const int longest = a > b ? (a > c ? a : c) : (b > c ? b : c);
  const int middle = a + b + c - shortest - longest;
  return triangle_classes(longest) + middle * (middle + 1) / 2 + shortest;
}

/// A thread takes one side, and pairs it with each later side of the same apex. Only the third side is left
/// to measure. It goes backwards, so that a warp's threads all load the same point.
__device__ inline void count_triangles(ThreadIndex thread, TriangleRules rules, const TriangleSide* sides,
                                       const PairPoint* points, const SafeRange* ranges, unsigned* histograms,
                                       unsigned* ambiguous) {
  const int own = rules.first_side + thread.x;
  const TriangleSide side = sides[own];
  const PairPoint point = points[side.point];
  const float weight = points[side.apex].weight * point.weight;
  const int words = (1 + rules.has_weights) * WORDS_PER_ENTRY;
  GLOBAL_MEM unsigned* const histogram =
      histograms + (Index)(thread.x % rules.copies) * triangle_classes(rules.bins) * words;
  const float too_long = ranges[rules.bins + 1].from;
  unsigned counts[MAX_TRIANGLE_BINS + 1];
  float sums[MAX_TRIANGLE_BINS + 1];
  int slot = rules.bins;
  for (int next = side.end - 1; next > own;) {
    // The thread's own histogram holds a run of second sides that share a bin.
    const int bin = sides[next].bin;
    const int last = rules.has_weights != 0 && next - CHUNK_POINTS > own ? next - CHUNK_POINTS : own;
    for (int third = 0; third <= rules.bins; ++third) {
      counts[third] = 0;
      sums[third] = 0.0F;
    }
    for (; next > last && sides[next].bin == bin; --next) {
      const PairPoint other = points[sides[next].point];
      const float squared = squared_separation(point, other);
      if (squared >= too_long) continue;
      slot = slot_near(slot, squared, ranges);
      if (squared < ranges[slot].from) {
        list_ambiguous(ambiguous, rules.capacity, own, next, 0);
      } else {
        ++counts[slot];
        sums[slot] += other.weight;
      }
    }
    for (int third = 1; third <= rules.bins; ++third) {
      if (counts[third] == 0) continue;
      GLOBAL_MEM unsigned* const entry = histogram + (Index)triangle_class(side.bin, bin, third - 1) * words;
      add_to_entry(entry, 0, counts[third]);
      if (rules.has_weights != 0) add_float_to_entry(entry + WORDS_PER_ENTRY, weight * sums[third]);
    }
  }
}
