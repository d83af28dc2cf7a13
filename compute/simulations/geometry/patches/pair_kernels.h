// One level of the search: quarter the surviving cells, and keep the pairs of quarters that may still meet.
// A pair is dropped only on proof, so no intersection is ever lost.
#pragma once

#include "compute/simulations/geometry/patches/cell_kernels.h"

/// The patches are scaled to fit a ball of radius 1. Rounding then moves a control point, measured along any
/// direction, by at most 18 × 2⁻²⁴. This is a little more than that for two points.
__device__ inline float hull_padding(void) { return 2.5e-6F; }

/// A cell lies in the convex hull of its control points, and so within any slab that holds them. There are
/// six slabs: across x, y and z, across its normal, and across the perpendiculars to its two tangents.
enum { HULL_SLABS = 6 };

typedef struct {
  float x[PATCH_POINTS], y[PATCH_POINTS], z[PATCH_POINTS];
  float low[HULL_SLABS], high[HULL_SLABS];
  Vec3 own_axes[3];  ///< The directions of the last three slabs.
  Vec3 du, dv;       ///< Its mean tangents, with length 1.
} CellHull;

/// Two positions in a level's list of cells.
typedef struct {
  int first, second;
} PatchCellPair;

__device__ inline Vec3 hull_point(GLOBAL_MEM const CellHull* hull, int i) {
  return vec3(hull->x[i], hull->y[i], hull->z[i]);
}

/// One thread for each quarter of each surviving cell. It also clears that quarter's flag.
__device__ inline void bound_cell_quarters(ThreadIndex thread, const float* nets, float width,
                                           const unsigned* cells, CellHull* hulls, unsigned* flags) {
  const unsigned cell = patch_cell_quarter(cells[thread.x / 4], thread.x % 4);
  float points[PATCH_FLOATS];
  subdivide_patch(CUBIC_ORDER, nets + (Index)patch_of_cell(cell) * PATCH_FLOATS, cell, width, points);
  const Vec3 rising =
      vec3_sub(subdivided_point(points, PATCH_POINTS, 15), subdivided_point(points, PATCH_POINTS, 0));
  const Vec3 falling =
      vec3_sub(subdivided_point(points, PATCH_POINTS, 3), subdivided_point(points, PATCH_POINTS, 12));
  const Vec3 du = vec3_unit(vec3_add(rising, falling));
  const Vec3 dv = vec3_unit(vec3_sub(rising, falling));
  const Vec3 normal = vec3_unit(vec3_cross(du, dv));
  const Vec3 axes[3] = {normal, vec3_cross(normal, du), vec3_cross(normal, dv)};

  GLOBAL_MEM CellHull* hull = hulls + thread.x;
  for (int i = 0; i < PATCH_POINTS; ++i) {
    hull->x[i] = points[i];
    hull->y[i] = points[PATCH_POINTS + i];
    hull->z[i] = points[2 * PATCH_POINTS + i];
  }
  UNROLL
  for (int slab = 0; slab < HULL_SLABS; ++slab) {
    float low = 4.0F;
    float high = -4.0F;
    for (int i = 0; i < PATCH_POINTS; ++i) {
      const float along = slab < 3 ? points[slab * PATCH_POINTS + i]
                                   : vec3_dot(axes[slab % 3], subdivided_point(points, PATCH_POINTS, i));
      low = min_of(low, along);
      high = max_of(high, along);
    }
    hull->low[slab] = low;
    hull->high[slab] = high;
  }
  for (int k = 0; k < 3; ++k) hull->own_axes[k] = axes[k];
  hull->du = du;
  hull->dv = dv;
  flags[thread.x] = 0;
}

__device__ inline bool hull_boxes_are_apart(GLOBAL_MEM const CellHull* a, GLOBAL_MEM const CellHull* b) {
  float gap = 0.0F;
  for (int k = 0; k < 3; ++k) gap = max_of(gap, max_of(a->low[k] - b->high[k], b->low[k] - a->high[k]));
  return gap > hull_padding();
}

/// Whether all of b lies to one side of a slab of a's own. A box's thickness only halves with each level, but
/// the slab across the normal shrinks fourfold. That is what parts two sheets that lie close together.
__device__ inline bool is_outside_own_slabs(GLOBAL_MEM const CellHull* a, GLOBAL_MEM const CellHull* b) {
  for (int k = 0; k < 3; ++k) {
    const Vec3 axis = a->own_axes[k];
    const float low = a->low[3 + k] - hull_padding();
    const float high = a->high[3 + k] + hull_padding();
    int sides = 0;
    UNROLL_OR_VECTORISE
    for (int i = 0; i < PATCH_POINTS; ++i) {
      const float along = axis.x * b->x[i] + axis.y * b->y[i] + axis.z * b->z[i];
      sides += (along > high ? 1 : 0) - (along < low ? 1 : 0);
    }
    if (sides == PATCH_POINTS || sides == -PATCH_POINTS) return true;
  }
  return false;
}

/// Whether the cell climbs along `sum` with both u and v, and along `difference` with u but against v.
__device__ inline bool hull_is_monotone(GLOBAL_MEM const CellHull* hull, Vec3 sum, Vec3 difference) {
  float least = 1.0F;
  for (int line = 0; line < 4; ++line) {
    for (int i = 0; i < 3; ++i) {
      const Vec3 du = vec3_sub(hull_point(hull, 4 * line + i + 1), hull_point(hull, 4 * line + i));
      const Vec3 dv = vec3_sub(hull_point(hull, 4 * i + line + 4), hull_point(hull, 4 * i + line));
      least = min_of(least, min_of(vec3_dot(du, sum), vec3_dot(du, difference)));
      least = min_of(least, min_of(vec3_dot(dv, sum), -vec3_dot(dv, difference)));
    }
  }
  return least > hull_padding();
}

/// Neighbouring cells always touch, so no slab can part them. But any two of their points are joined by a
/// path on which neither u nor v turns back. If both cells are monotone, that path climbs all the way along
/// one of two directions, and so its ends differ. A narrow normal cone alone would not prove that.
__device__ inline bool neighbours_are_injective(GLOBAL_MEM const CellHull* a, GLOBAL_MEM const CellHull* b) {
  const Vec3 du = vec3_unit(vec3_add(a->du, b->du));
  const Vec3 dv = vec3_unit(vec3_add(a->dv, b->dv));
  const Vec3 sum = vec3_unit(vec3_add(du, dv));
  const Vec3 difference = vec3_unit(vec3_sub(du, dv));
  return hull_is_monotone(a, sum, difference) && hull_is_monotone(b, sum, difference);
}

__device__ inline bool patch_cells_touch(unsigned a, unsigned b) {
  const int columns = patch_cell_column(a) - patch_cell_column(b);
  const int rows = patch_cell_row(a) - patch_cell_row(b);
  return patch_of_cell(a) == patch_of_cell(b) && columns * columns <= 1 && rows * rows <= 1;
}

/// Each surviving pair gives 16 candidates. This is one of them, as two positions in the list of quarters.
__device__ inline PatchCellPair candidate_pair(GLOBAL_MEM const PatchCellPair* pairs, int candidate) {
  const PatchCellPair parent = pairs[candidate / 16];
  const PatchCellPair pair = {4 * parent.first + candidate / 4 % 4, 4 * parent.second + candidate % 4};
  return pair;
}

/// One thread for each candidate. `flags` has a word for each quarter, and then one for each candidate.
__device__ inline void test_cell_pairs(ThreadIndex thread, int quarter_count, const unsigned* cells,
                                       const PatchCellPair* pairs, const CellHull* hulls, unsigned* flags) {
  const PatchCellPair pair = candidate_pair(pairs, thread.x);
  GLOBAL_MEM const CellHull* a = hulls + pair.first;
  GLOBAL_MEM const CellHull* b = hulls + pair.second;
  // A cell that is paired with itself would give each pair of its quarters twice.
  bool survives = pair.first <= pair.second && !hull_boxes_are_apart(a, b);
  if (survives) {
    survives = patch_cells_touch(patch_cell_quarter(cells[pair.first / 4], pair.first % 4),
                                 patch_cell_quarter(cells[pair.second / 4], pair.second % 4))
                   ? !neighbours_are_injective(a, b)
                   : !is_outside_own_slabs(a, b) && !is_outside_own_slabs(b, a);
  }
  flags[quarter_count + thread.x] = survives ? 1U : 0U;
  if (survives) {
    atomicOr(flags + pair.first, 1U);
    atomicOr(flags + pair.second, 1U);
  }
}

/// Stream compaction, with one thread for each flag. `ranks` is the flags' prefix sum, so the survivors keep
/// their order, whichever thread runs first.
__device__ inline void keep_surviving_pairs(ThreadIndex thread, int quarter_count, const unsigned* flags,
                                            const unsigned* ranks, const unsigned* cells,
                                            const PatchCellPair* pairs, unsigned* next_cells,
                                            PatchCellPair* next_pairs) {
  if (flags[thread.x] == 0) return;
  if (thread.x < quarter_count) {
    next_cells[ranks[thread.x]] = patch_cell_quarter(cells[thread.x / 4], thread.x % 4);
  } else {
    const PatchCellPair pair = candidate_pair(pairs, thread.x - quarter_count);
    const PatchCellPair renumbered = {(int)ranks[pair.first], (int)ranks[pair.second]};
    next_pairs[ranks[thread.x] - ranks[quarter_count]] = renumbered;
  }
}

/// Where Newton's method led from a pair of cells. Each array is u1, v1, u2, v2.
typedef struct {
  float centres[4], at[4];
  int has_converged;
} CrossingSeed;

/// One thread for each pair of the last level. P(u1, v1) = Q(u2, v2) is three equations in four unknowns, so
/// each Newton step is the shortest that solves them: −Jᵀ (J Jᵀ)⁻¹ gap. The host proves or rejects the
/// result.
__device__ inline void seek_patch_crossings(ThreadIndex thread, const float* nets, float width,
                                            const unsigned* cells, const PatchCellPair* pairs,
                                            CrossingSeed* seeds) {
  const unsigned a = cells[pairs[thread.x].first];
  const unsigned b = cells[pairs[thread.x].second];
  const int corners[4] = {patch_cell_column(a), patch_cell_row(a), patch_cell_column(b), patch_cell_row(b)};
  GLOBAL_MEM CrossingSeed* seed = seeds + thread.x;
  float at[4];
  for (int i = 0; i < 4; ++i) at[i] = seed->centres[i] = width * ((float)corners[i] + 0.5F);
  bool has_converged = false;
  for (int iteration = 0; iteration < 8 && !has_converged; ++iteration) {
    const PatchPoint p = patch_at(nets + (Index)patch_of_cell(a) * PATCH_FLOATS, at[0], at[1]);
    const PatchPoint q = patch_at(nets + (Index)patch_of_cell(b) * PATCH_FLOATS, at[2], at[3]);
    const Vec3 gap = vec3_sub(p.point, q.point);
    const Vec3 columns[4] = {p.du, p.dv, vec3_scale(-1.0F, q.du), vec3_scale(-1.0F, q.dv)};
    // The adjugate and determinant of J Jᵀ come from cross products, by the Cauchy–Binet formula. Forming
    // J Jᵀ itself would lose a shallow crossing to rounding.
    Vec3 pull = vec3(0.0F, 0.0F, 0.0F);
    float determinant = 0.0F;
    for (int i = 0; i < 4; ++i) {
      for (int j = i + 1; j < 4; ++j) {
        const Vec3 area = vec3_cross(columns[i], columns[j]);
        pull = vec3_add(pull, vec3_scale(vec3_dot(area, gap), area));
        for (int k = j + 1; k < 4; ++k)
          determinant += vec3_dot(area, columns[k]) * vec3_dot(area, columns[k]);
      }
    }
    // Where the two sheets are parallel to within rounding, there is no step to take.
    const float size = vec3_length(vec3_cross(p.du, p.dv)) * vec3_length(vec3_cross(q.du, q.dv));
    if (!(determinant > 1e-10F * size * sqrtf(size) + 1e-36F)) break;
    for (int i = 0; i < 4; ++i)
      at[i] = min_of(max_of(at[i] - vec3_dot(columns[i], pull) / determinant, -0.5F), 1.5F);
    has_converged = vec3_length(gap) < hull_padding();
  }
  for (int i = 0; i < 4; ++i) seed->at[i] = at[i];
  seed->has_converged = has_converged ? 1 : 0;
}
