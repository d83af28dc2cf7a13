// What one pair of points adds to a histogram, for each statistic. Every pair kernel calls these functions.
#pragma once

#include "compute/simulations/astronomy/correlation/pairs/exact_kernels.h"

enum { MAX_PAIR_BINS = 254, MAX_PAIR_SLOTS = MAX_PAIR_BINS + 2, MAX_PAIR_SUMS = 3 };

/// What is measured of a pair.
enum { MEASURE_SEPARATION, MEASURE_BY_ACOS, MEASURE_PROJECTED, MEASURE_GALAXY_SHEAR, MEASURE_SHEAR_SHEAR };

/// A bin has a count, followed by `sums` sums: none, or the weight, or the weight and two of weighted shear.
typedef struct {
  int measure;
  int sums;
  int bins;
  int pi_bins;  ///< A projected count has this many for each of its `bins` of rp. Any other has 1.
  float pi_bins_per_length;
  float pi_margin;      ///< How far rounding can move π.
  float squared_reach;  ///< No pair that is this far apart can be in a bin.
  unsigned capacity;    ///< That of the list of ambiguous pairs.
} PairRules;

/// The pairs between a tile of points and a range of others. If the range starts at the tile itself, each
/// pair is counted by its earlier point. All go to one histogram: that of their two catalogues and two
/// jackknife regions.
typedef struct {
  int first, end;
  int first_other, end_other;
  int histogram;
} PairJob;

typedef struct {
  float g1, g2;
  float west_x, west_y, cos_dec;  ///< West has no z, and north follows from these and the point's own z.
  /// What rounding the position to floats left out. Without it, close pairs' directions would be noise.
  float rest_x, rest_y, rest_z;
} PointShear;

__device__ inline int words_in_histogram(PairRules rules) {
  return rules.bins * rules.pi_bins * (1 + rules.sums) * WORDS_PER_ENTRY;
}
__device__ inline PointShear no_shear(void) {
  const PointShear none = {0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F};
  return none;
}
__device__ inline int measures_shear(PairRules rules) { return rules.measure >= MEASURE_GALAXY_SHEAR; }

/// The textbook's formula, in radians. Near 1 a float has steps of 6e-8, so the angle can only be 0, 71″,
/// 101″, 123″…
__device__ inline float angle_between(PairPoint a, PairPoint b) {
  return acosf(min_of(max_of(a.x * b.x + a.y * b.y + a.z * b.z, -1.0F), 1.0F));
}

enum { PAIR_IS_FAR = -1, PAIR_IS_AMBIGUOUS = -2 };
typedef struct {
  float squared;
  int pi_bin;  ///< It may also be one of the two values above.
} Separation;

/// With s = a − b and the line of sight l = a + b, π is the part of s along l, and rp the part across. rp
/// comes from a cross product, since s² − π² would cancel.
__device__ inline Separation projected_separation(PairRules rules, PairPoint a, PairPoint b) {
  const PairPoint s = {a.x - b.x, a.y - b.y, a.z - b.z, 0.0F};
  const PairPoint l = {a.x + b.x, a.y + b.y, a.z + b.z, 0.0F};
  const PairPoint across = {s.y * l.z - s.z * l.y, s.z * l.x - s.x * l.z, s.x * l.y - s.y * l.x, 0.0F};
  const float s_squared = squared_separation(a, b);
  const float l_squared = l.x * l.x + l.y * l.y + l.z * l.z;
  const float inverse = 1.0F / max_of(l_squared, 1e-30F);
  const float pi = fabsf(s.x * l.x + s.y * l.y + s.z * l.z) * sqrtf(inverse);
  const float last = (float)rules.pi_bins;
  const int lowest = (int)min_of(max_of(pi - rules.pi_margin, 0.0F) * rules.pi_bins_per_length, last);
  const int highest = (int)min_of((pi + rules.pi_margin) * rules.pi_bins_per_length, last);
  // For a pair on both sides of the observer, rounding can turn the line of sight by more than the margins.
  const int pi_bin = l_squared <= s_squared || lowest != highest
                         ? PAIR_IS_AMBIGUOUS
                         : (lowest == rules.pi_bins ? PAIR_IS_FAR : lowest);
  const Separation result = {(across.x * across.x + across.y * across.y + across.z * across.z) * inverse,
                             s_squared >= rules.squared_reach ? PAIR_IS_FAR : pi_bin};
  return result;
}

typedef struct {
  float first, second;
} ShearTerms;

/// The tangential and cross parts of a galaxy's shear, towards a partner that lies along `to`. With φ the
/// direction from west towards north, gt + i gx = −(g1 + i g2) exp(−2iφ). No angle need be computed.
__device__ inline ShearTerms turned_shear(PairPoint at, PointShear shear, PairPoint to) {
  const float west = to.x * shear.west_x + to.y * shear.west_y;
  const float north = at.z * (to.x * shear.west_y - to.y * shear.west_x) + shear.cos_dec * to.z;
  const float inverse = 1.0F / max_of(west * west + north * north, 1e-36F);
  const float cos_2phi = (west * west - north * north) * inverse;
  const float sin_2phi = 2.0F * west * north * inverse;
  const ShearTerms turned = {-(shear.g1 * cos_2phi + shear.g2 * sin_2phi),
                             shear.g1 * sin_2phi - shear.g2 * cos_2phi};
  return turned;
}

/// For galaxy–shear, they are gt and gx of the first point. For shear–shear, they are the terms of ξ+ and ξ−.
__device__ inline ShearTerms shear_terms(int measure, PairPoint a, PointShear shear_a, PairPoint b,
                                         PointShear shear_b) {
  const PairPoint to = {(b.x - a.x) + (shear_b.rest_x - shear_a.rest_x),
                        (b.y - a.y) + (shear_b.rest_y - shear_a.rest_y),
                        (b.z - a.z) + (shear_b.rest_z - shear_a.rest_z), 0.0F};
  const ShearTerms own = turned_shear(a, shear_a, to);
  if (measure == MEASURE_GALAXY_SHEAR) return own;
  const ShearTerms other = turned_shear(b, shear_b, to);
  const ShearTerms both = {own.first * other.first + own.second * other.second,
                           own.first * other.first - own.second * other.second};
  return both;
}

/// One point's consecutive pairs that fall in the same bin. Neighbours in memory are neighbours in space, so
/// a pair often falls in the same bin as the previous one, and a whole run of them is added at once.
typedef struct {
  SafeRange range;
  int slot, pi_bin;
  unsigned pairs;
  float sums[MAX_PAIR_SUMS];
} PairRun;

/// The first pair that is added to it starts a run.
__device__ inline PairRun empty_run(void) {
  const PairRun run = {{0.0F, 0.0F}, 0, 0, 0, {0.0F, 0.0F, 0.0F}};
  return run;
}

/// The underflow and overflow slots have no bin, so their pairs are dropped.
__device__ inline void end_run(PairRun* run, PairRules rules, WORKING_MEM unsigned* histogram) {
  if (run->pairs > 0 && run->slot > 0 && run->slot <= rules.bins) {
    WORKING_MEM unsigned* const bin =
        histogram + ((run->slot - 1) * rules.pi_bins + run->pi_bin) * (1 + rules.sums) * WORDS_PER_ENTRY;
    add_to_entry(bin, 0, run->pairs);
    UNROLL
    for (int i = 0; i < MAX_PAIR_SUMS; ++i) {
      if (i < rules.sums) add_float_to_entry(bin + (1 + i) * WORDS_PER_ENTRY, run->sums[i]);
    }
  }
  run->pairs = 0;
  run->sums[0] = run->sums[1] = run->sums[2] = 0.0F;
}

/// Ends the run and starts another, unless the separation belongs to it. The slot is found by bisection, in
/// which a warp's threads all take the same number of steps.
__device__ inline void move_run(PairRun* run, PairRules rules, Separation separation,
                                WORKING_MEM const SafeRange* ranges, WORKING_MEM unsigned* histogram) {
  if (separation.squared >= run->range.from && separation.squared < run->range.to &&
      separation.pi_bin == run->pi_bin)
    return;
  end_run(run, rules, histogram);
  run->slot = 0;
  for (int count = rules.bins + 2; count > 1; count -= count / 2)
    run->slot += separation.squared >= ranges[run->slot + count / 2 - 1].to ? count / 2 : 0;
  run->range = ranges[run->slot];
  run->pi_bin = separation.pi_bin;
}

/// Returns 0 if the pair is ambiguous, and has not been added.
__device__ inline int add_pair(PairRun* run, PairRules rules, PairPoint a, PointShear shear_a, PairPoint b,
                               PointShear shear_b, WORKING_MEM const SafeRange* ranges,
                               WORKING_MEM unsigned* histogram) {
  Separation separation = {rules.measure == MEASURE_BY_ACOS ? angle_between(a, b) : squared_separation(a, b),
                           0};
  if (rules.measure != MEASURE_BY_ACOS && separation.squared >= rules.squared_reach) return 1;
  if (rules.measure == MEASURE_PROJECTED) {
    separation = projected_separation(rules, a, b);
    if (separation.pi_bin < 0) return separation.pi_bin == PAIR_IS_FAR;
    if (separation.squared >= ranges[rules.bins + 1].from) return 1;
  }
  move_run(run, rules, separation, ranges, histogram);
  if (separation.squared < run->range.from) return 0;
  const float weight = a.weight * b.weight;
  ++run->pairs;
  run->sums[0] += weight;
  if (measures_shear(rules)) {
    const ShearTerms terms = shear_terms(rules.measure, a, shear_a, b, shear_b);
    run->sums[1] += weight * terms.first;
    run->sums[2] += weight * terms.second;
  }
  return 1;
}
