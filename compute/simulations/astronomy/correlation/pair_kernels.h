// Counts pairs of points by their separation, exactly.
//
// The separation is the squared chord between two unit vectors, in float. Each bin has a safe range, in which
// rounding cannot have put a pair in the wrong bin. A pair in the sliver between two safe ranges is
// ambiguous, and is listed for the host to settle in double.
#pragma once

#include "compute/device/portable.h"

/// A histogram has a slot for each bin, an underflow slot before them, and an overflow slot after.
enum { MAX_ANGLE_BINS = 254, MAX_ANGLE_SLOTS = MAX_ANGLE_BINS + 2 };

typedef struct {
  float from, to;
} SafeRange;

/// The pairs between a tile of points and a range of others, which starts at that tile or later. Each pair is
/// counted by its earlier point. All go to one histogram: that of their two catalogues and two jackknife
/// regions.
typedef struct {
  int first, end;
  int first_other, end_other;
  int histogram;
} PairJob;

/// The sizes of a launch's outputs: the slots in a histogram, and how many pairs the ambiguous list can hold.
typedef struct {
  int slots;
  unsigned capacity;
} PairOutputSizes;

typedef struct {
  float x, y, z, unused;
} SkyPoint;

__device__ inline float squared_chord_between(SkyPoint a, SkyPoint b) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z);
}

/// The textbook's formula, in radians. Near 1 a float has steps of 6e-8, so the angle can only be 0, 71″,
/// 101″, 123″…
__device__ inline float angle_between(SkyPoint a, SkyPoint b) {
  return acosf(min_of(max_of(a.x * b.x + a.y * b.y + a.z * b.z, -1.0F), 1.0F));
}

/// The list is a count, and then three numbers for each pair. A count above the capacity tells the host that
/// the list has overflowed.
__device__ inline void list_ambiguous_pair(PairOutputSizes sizes, int first, int second, int histogram,
                                           GLOBAL_MEM unsigned* ambiguous) {
  // Once the list has overflowed, its count must stop, or it could wrap round.
  if (ambiguous[0] > sizes.capacity) return;
  const unsigned entry = atomicAdd(ambiguous, 1);
  if (entry >= sizes.capacity) return;
  ambiguous[1 + 3 * entry] = first;
  ambiguous[2 + 3 * entry] = second;
  ambiguous[3 + 3 * entry] = histogram;
}

/// One thread for each point of a job's tile. Neighbours in memory are neighbours on the sky, so most pairs
/// fall in the same bin as the previous one, and one atomic counts a whole run of them.
__device__ inline void count_pairs_plain(ThreadIndex thread, PairOutputSizes sizes, int by_acos,
                                         const PairJob* jobs, const SkyPoint* points, const SafeRange* ranges,
                                         unsigned* counts, unsigned* ambiguous) {
  const PairJob job = jobs[thread.y];
  const int own = job.first + thread.x;
  if (own >= job.end) return;
  GLOBAL_MEM unsigned* const histogram = counts + 2 * (Index)job.histogram * sizes.slots;
  const SkyPoint point = points[own];
  int slot = 0;
  unsigned run = 0;
  for (int other = job.first == job.first_other ? own + 1 : job.first_other; other < job.end_other; ++other) {
    const float separation =
        by_acos ? angle_between(point, points[other]) : squared_chord_between(point, points[other]);
    if (separation < ranges[slot].from || separation >= ranges[slot].to) {
      atomic_add_64(histogram + 2 * slot, run);
      run = 0;
      while (slot > 0 && separation < ranges[slot - 1].to) --slot;
      while (separation >= ranges[slot].to) ++slot;
    }
    if (separation >= ranges[slot].from) {
      ++run;
    } else {
      list_ambiguous_pair(sizes, own, other, job.histogram, ambiguous);
    }
  }
  atomic_add_64(histogram + 2 * slot, run);
}
