// The last part of a pass: checks each collapse of the independent set against the original in both
// directions, and does those that pass.
#pragma once

#include "compute/simulations/geometry/simplify/cell_kernels.h"
#include "compute/simulations/geometry/simplify/set_kernels.h"

/// A thread for each chosen vertex. If a new fan lies flat enough to be seen whole from one side, the old
/// star covers it, and they are no farther apart than the slab that holds both is thick. While the old
/// triangles have that much slack, the fan needs no comparison with the original.
__device__ inline void inherit_slack(ThreadIndex thread, const int* chosen, const ErrorSphere* vertices,
                                     const VertexStar* stars, const WorkingTriangle* triangles,
                                     const unsigned* first_points, int* owners, CollapsePlan* plans) {
  const int v = chosen[thread.x];
  GLOBAL_MEM const VertexStar* star = stars + v;
  const int target = plans[v].target;
  owners[first_points[v]] = star->triangles[0];  // From now on, the vertex is a listed point too.
  Vec3 axis = {0.0F, 0.0F, 0.0F};
  for (int i = 0; i < star->size; ++i)
    axis = vec3_add_scaled(axis, 1.0F, area_normal_of(star_corners(vertices, star, i, v)));
  axis = vec3_unit(axis);
  float low = 0.0F;
  float high = 0.0F;
  float slack = infinity();
  for (int i = 0; i < star->size; ++i) {
    const TriangleCorners after = star_corners(vertices, star, i, star->neighbours[target]);
    if (is_in_fan(i, target, star->size) && vec3_dot(vec3_unit(area_normal_of(after)), axis) < 0.1F) return;
    const float height = vec3_dot(vec3_sub(after.b, vertices[v].at), axis);
    low = min_of(low, height);
    high = max_of(high, height);
    slack = min_of(slack, triangles[star->triangles[i]].slack);
  }
  if (slack >= high - low) plans[v].slack = slack - (high - low);
}

/// The corner of a triangle that is in that state, or -1. Vertices of the set never share a triangle.
__device__ inline int corner_in_state(WorkingTriangle t, GLOBAL_MEM const unsigned* states, unsigned state) {
  return states[t.a] == state ? t.a : (states[t.b] == state ? t.b : (states[t.c] == state ? t.c : -1));
}

/// The normal of the new triangle that will lie along the outer side of a star's triangle i.
__device__ inline Vec3 normal_after_collapse(GLOBAL_MEM const ErrorSphere* vertices,
                                             GLOBAL_MEM const VertexStar* star, int i, int target) {
  const int heir =
      is_in_fan(i, target, star->size) ? i : (i == target ? i + 1 : i + star->size - 1) % star->size;
  return vec3_unit(area_normal_of(star_corners(vertices, star, heir, star->neighbours[target])));
}

/// A thread for each chosen vertex. Unless its star has a fold already, no new triangle may fold back against
/// a neighbour. The neighbour beyond the star may be replaced in this same pass, so both outcomes are tried.
__device__ inline void check_fan_folds(ThreadIndex thread, const int* chosen, const ErrorSphere* vertices,
                                       const VertexStar* stars, const WorkingTriangle* triangles,
                                       const unsigned* states, CollapsePlan* plans) {
  const int v = chosen[thread.x];
  GLOBAL_MEM const VertexStar* star = stars + v;
  float cos_before = 1.0F;
  float cos_after = 1.0F;
  for (int i = 0; i < star->size; ++i) {
    const int next = next_in_star(i, star->size);
    const Vec3 before = vec3_unit(area_normal_of(star_corners(vertices, star, i, v)));
    const Vec3 after = normal_after_collapse(vertices, star, i, plans[v].target);
    cos_before = min_of(cos_before,
                        vec3_dot(before, vec3_unit(area_normal_of(star_corners(vertices, star, next, v)))));
    if (next != plans[v].target)
      cos_after =
          min_of(cos_after, vec3_dot(after, normal_after_collapse(vertices, star, next, plans[v].target)));

    const int beyond = triangle_left_of(stars, triangles, star->neighbours[next], star->neighbours[i]);
    if (beyond < 0) continue;
    const WorkingTriangle t = triangles[beyond];
    const Vec3 normal = vec3_unit(area_normal_of(corners_of_vertices(vertices, t.a, t.b, t.c)));
    cos_before = min_of(cos_before, vec3_dot(before, normal));
    cos_after = min_of(cos_after, vec3_dot(after, normal));
    const int other = corner_in_state(t, states, vertex_chosen);
    for (int k = 0; other >= 0 && k < stars[other].size; ++k) {
      if (stars[other].triangles[k] == beyond)
        cos_after =
            min_of(cos_after,
                   vec3_dot(after, normal_after_collapse(vertices, stars + other, k, plans[other].target)));
    }
  }
  const float cos_145_degrees = -0.82F;
  if (cos_after < cos_145_degrees && cos_before >= cos_145_degrees) plans[v].refused_at = -1;
}

/// The forward check, with a thread for each listed point: the new fan must meet the point's error sphere.
__device__ inline void check_listed_points(ThreadIndex thread, const ErrorSphere* points, const int* owners,
                                           const WorkingTriangle* triangles, const unsigned* states,
                                           const ErrorSphere* vertices, const VertexStar* stars,
                                           CollapsePlan* plans, int* next_owners) {
  if (owners[thread.x] < 0) return;
  const int v = corner_in_state(triangles[owners[thread.x]], states, vertex_chosen);
  if (v < 0) return;
  GLOBAL_MEM const VertexStar* star = stars + v;
  const int target = plans[v].target;
  const ErrorSphere point = points[thread.x];
  NearestTriangle nearest = {-1, point.tolerance * point.tolerance};
  for (int i = 0; i < star->size; ++i) {
    if (!is_in_fan(i, target, star->size)) continue;
    const float square = square_distance_to_corners(
        point.at, star_corners(vertices, star, i, star->neighbours[target]), nearest.square_distance);
    nearest.triangle = square < nearest.square_distance ? star->triangles[i] : nearest.triangle;
    nearest.square_distance = square;
  }
  next_owners[thread.x] = nearest.triangle;
  if (nearest.triangle < 0) atomicMin(&plans[v].refused_at, -1);
}

/// A thread for each new triangle. Many small turns could add up to a flip, so it must face the same way as
/// the original does nearest its middle. If it has inherited no slack, it becomes a cell for the backward
/// check.
__device__ inline void check_fan_facing(ThreadIndex thread, int first, const int* chosen,
                                        const ErrorSphere* vertices, const VertexStar* stars,
                                        const TriangleNode* nodes, const TreeTriangle* leaves,
                                        CollapsePlan* plans, unsigned* counts, SurfaceCell* cells) {
  const int v = chosen[(first + thread.x) / threads_per_star];
  GLOBAL_MEM const VertexStar* star = stars + v;
  const int target = plans[v].target;
  if (plans[v].refused_at < 0) return;
  for (int step = (first + thread.x) % threads_per_star + 1; step < star->size - 1;
       step += threads_per_star) {
    const TriangleCorners after =
        star_corners(vertices, star, (target + step) % star->size, star->neighbours[target]);
    const Vec3 middle = centroid_of_corners(after);
    const Vec3 normal = vec3_unit(area_normal_of(after));
    const NearestTriangle nearest = nearest_tree_triangle(nodes, leaves, middle, 0);
    const TriangleCorners original = leaves[nearest.triangle].corners;
    if (!has_no_area(original) && vec3_dot(vec3_unit(area_normal_of(original)), normal) < 0.1F) {
      // Where two parts touch, a triangle of each is as near as the other, and they face opposite ways.
      const bool is_opposite = vec3_dot(vec3_unit(area_normal_of(original)), normal) < -0.999F;
      const float reach = sqrtf(nearest.square_distance) + 3e-7F;
      const NearestTriangle none = {-1, reach * reach};
      if (!is_opposite || nearer_triangle_facing(nodes, leaves, middle, normal, none).triangle < 0)
        atomicMin(&plans[v].refused_at, 0);
    }
    const SurfaceCell cell = {after, v, nearest.triangle, 0};
    if (plans[v].slack > 1e30F) cells[atomicAdd(counts, 1U)] = cell;
  }
}

/// The backward check, with a thread for each cell: all of it must be within the tolerance of the original.
__device__ inline void check_fan_cells(ThreadIndex thread, CellLevel level, const SurfaceCell* cells,
                                       unsigned* counts, SurfaceCell* pieces, const TriangleNode* nodes,
                                       const TreeTriangle* leaves, CollapsePlan* plans) {
  SurfaceCell cell = cells[level.first + thread.x];
  GLOBAL_MEM CollapsePlan* plan = plans + cell.vertex;
  if (plan->refused_at < level.level) return;
  TreeTriangle original = leaves[cell.guess];
  float slack = original.tolerance - farthest_corner_from(cell.corners, original.corners);
  if (slack < 0.0F) {
    const NearestTriangle nearest =
        nearest_tree_triangle(nodes, leaves, centroid_of_corners(cell.corners), cell.guess);
    original = leaves[nearest.triangle];
    const float middle_slack = original.tolerance - sqrtf(nearest.square_distance);
    const float radius = radius_of_cell(cell.corners);
    if (nearest.triangle != cell.guess)
      slack = original.tolerance - farthest_corner_from(cell.corners, original.corners);
    slack = max_of(slack, middle_slack - radius);
    cell.guess = nearest.triangle;
    // A collapse that is too close to call is refused.
    if (slack < 0.0F && (middle_slack < 0.0F || radius < 0.03F * original.tolerance || level.is_last != 0)) {
      atomicMin(&plan->refused_at, level.level);
      return;
    }
  }
  if (slack >= 0.0F) {
    atomic_min_float_if_lower(&plan->slack, slack);
  } else {
    split_surface_cell(cell, original.corners, original.tolerance, level, counts, pieces);
  }
}

/// A thread for each chosen vertex. One that was refused will try its next cheapest collapse. Volumes are
/// added as integers, in units of 2⁻⁵⁶, so that their order does not matter.
__device__ inline void accept_collapses(ThreadIndex thread, const int* chosen, const ErrorSphere* vertices,
                                        const CollapsePlan* plans, VertexStar* stars, unsigned* states,
                                        unsigned* tally) {
  const int v = chosen[thread.x];
  if (plans[v].refused_at != never_refused) {
    stars[v].costs[plans[v].target] = infinity();
    states[v] = vertex_candidate;
    return;
  }
  states[v] = vertex_accepted;
  atomicAdd(tally + tally_accepted, 1U);
  const float volume = volume_of_collapse(vertices, stars + v, v, plans[v].target);
  const Index units = (Index)(fabsf(volume) * 0x1p56F);
  GLOBAL_MEM unsigned* total = tally + (volume > 0.0F ? tally_volume_gained : tally_volume_lost);
  atomic_add_64(total, (unsigned)units);
  if (units >> 32 != 0) atomicAdd(total + 1, (unsigned)(units >> 32));
}

/// A thread for each listed point.
__device__ inline void relist_points(ThreadIndex thread, const WorkingTriangle* triangles,
                                     const unsigned* states, const int* next_owners, int* owners) {
  const int owner = owners[thread.x];
  if (owner >= 0 && corner_in_state(triangles[owner], states, vertex_accepted) >= 0)
    owners[thread.x] = next_owners[thread.x];
}

/// The half-edge collapse itself, with a thread for each chosen vertex.
__device__ inline void collapse_half_edges(ThreadIndex thread, const int* chosen, const CollapsePlan* plans,
                                           VertexStar* stars, WorkingTriangle* triangles, unsigned* states,
                                           int* changed, unsigned* tally) {
  const int v = chosen[thread.x];
  if (states[v] != vertex_accepted) return;
  GLOBAL_MEM const VertexStar* star = stars + v;
  const int target = plans[v].target;
  for (int i = 0; i < star->size; ++i) {
    const int neighbour = star->neighbours[i];
    const WorkingTriangle after = {is_in_fan(i, target, star->size) ? star->neighbours[target] : -1,
                                   neighbour, star->neighbours[next_in_star(i, star->size)], plans[v].slack};
    triangles[star->triangles[i]] = after;
    if (atomicExch(states + neighbour, (unsigned)vertex_changed) == vertex_changed) continue;
    stars[neighbour].valence = 0;
    changed[atomicAdd(tally + tally_changed, 1U)] = neighbour;
  }
  states[v] = vertex_removed;
}
