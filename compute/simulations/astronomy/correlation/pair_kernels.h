// Counting pairs by their distance apart, exactly.
//
// The distance is the squared chord between two unit vectors, in float. Each bin has a range in which that is
// sure to be right. A pair that falls in the sliver between two such ranges is listed, for the host to settle
// in double.
#pragma once

#include "compute/device/portable.h"

/// A bin's slot is its number plus one: the first slot is for pairs that are too close, and the last for
/// those too far.
enum { MOST_BINS = 254, MOST_SLOTS = MOST_BINS + 2 };

typedef struct {
  float from, to;
} SureRange;

/// A tile of points, against a run of them from the tile on, or later. Each pair is counted by its earlier
/// point. Its counts go to one histogram: that of its two catalogues and its two regions.
typedef struct {
  int first, end;
  int first_other, end_other;
  int histogram;
} PairJob;

/// Where a launch puts the pairs that it is unsure of: three numbers each. It counts them all, even if they
/// do not fit.
typedef struct {
  int slots;
  unsigned room;
} PairOutput;

typedef struct {
  float x, y, z, unused;
} SkyPoint;

__device__ inline float chord_between(SkyPoint a, SkyPoint b) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z);
}

/// The textbook's way, in radians. Near 1, a float has steps of 6e-8; so the angle can only be 0, 71″, 101″,
/// 123″…
__device__ inline float angle_between(SkyPoint a, SkyPoint b) {
  return acosf(min_of(max_of(a.x * b.x + a.y * b.y + a.z * b.z, -1.0F), 1.0F));
}

__device__ inline void list_pair(PairOutput output, int first, int second, int histogram,
                                 GLOBAL_MEM unsigned* unsure) {
  // Once it has overflowed, the count must not run on until it wraps round.
  if (unsure[0] > output.room) return;
  const unsigned place = atomicAdd(unsure, 1);
  if (place >= output.room) return;
  unsure[1 + 3 * place] = first;
  unsure[2 + 3 * place] = second;
  unsure[3 + 3 * place] = histogram;
}

/// An item to a point of a job. Neighbours in the list are neighbours on the sky, so most pairs fall in the
/// last one's bin, and a whole run of them is one atomic.
__device__ inline void count_pairs_plainly(ThreadIndex thread, PairOutput output, int by_acos,
                                           const PairJob* jobs, const SkyPoint* points,
                                           const SureRange* ranges, unsigned* counts, unsigned* unsure) {
  const PairJob job = jobs[thread.y];
  const int own = job.first + thread.x;
  if (own >= job.end) return;
  GLOBAL_MEM unsigned* const histogram = counts + 2 * (Index)job.histogram * output.slots;
  const SkyPoint point = points[own];
  int slot = 0;
  unsigned run = 0;
  for (int other = job.first == job.first_other ? own + 1 : job.first_other; other < job.end_other; ++other) {
    const float apart = by_acos ? angle_between(point, points[other]) : chord_between(point, points[other]);
    if (apart < ranges[slot].from || apart >= ranges[slot].to) {
      atomic_add_64(histogram + 2 * slot, run);
      run = 0;
      while (slot > 0 && apart < ranges[slot - 1].to) --slot;
      while (apart >= ranges[slot].to) ++slot;
    }
    if (apart >= ranges[slot].from) {
      ++run;
    } else {
      list_pair(output, own, other, job.histogram, unsure);
    }
  }
  atomic_add_64(histogram + 2 * slot, run);
}
