// The first part of a pass: finds the triangles round each vertex that has changed, and the cost of
// collapsing it into each of its neighbours.
#pragma once

#include "compute/simulations/geometry/simplify/surface_kernels.h"

enum {
  /// A vertex with more triangles stays until its neighbours have gone. This bounds every loop over a star.
  max_star_size = 24,
  /// This many threads share a star's edges.
  threads_per_star = 8
};

/// What is happening to a vertex.
enum {
  vertex_changed,    ///< Its star must be found and priced again.
  vertex_stuck,      ///< It cannot go unless its star changes.
  vertex_candidate,  ///< It has a collapse that seems to be within the tolerance.
  vertex_chosen,     ///< It is in the independent set, and its collapse is being checked.
  vertex_accepted,
  vertex_removed
};

/// What a pass counts. The volumes take two words each.
enum {
  tally_changed,
  tally_locked,
  tally_candidates,
  tally_chosen,
  tally_accepted,
  tally_volume_gained,
  tally_volume_lost = tally_volume_gained + 2,
  tally_words = tally_volume_lost + 2
};

/// The triangles round a vertex. Triangle i has the corners neighbours[i] and neighbours[i + 1].
typedef struct {
  unsigned valence;
  /// The valence if the triangles form one closed ring and agree on their outside; otherwise 0.
  int size;
  int neighbours[max_star_size];
  int triangles[max_star_size];
  /// For each neighbour, the square of the error of collapsing into it, as a fraction of the tolerance.
  float costs[max_star_size];
} VertexStar;

typedef struct {
  float max_volume;  ///< The most that one collapse may add or remove.
  Vec3 up;  ///< If the original is a height field, every triangle must face this way. Otherwise zero.
} CollapseRules;

__device__ inline int next_in_star(int i, int size) { return i + 1 < size ? i + 1 : 0; }

/// Collapsing into neighbour `target` squashes two triangles. The others form a fan from that neighbour.
__device__ inline bool is_in_fan(int i, int target, int size) {
  return i != target && next_in_star(i, size) != target;
}

/// Triangle i of a star, with `apex` in the middle.
__device__ inline TriangleCorners star_corners(GLOBAL_MEM const ErrorSphere* vertices,
                                               GLOBAL_MEM const VertexStar* star, int i, int apex) {
  return corners_of_vertices(vertices, apex, star->neighbours[i],
                             star->neighbours[next_in_star(i, star->size)]);
}

__device__ inline void join_star(GLOBAL_MEM const unsigned* states, GLOBAL_MEM VertexStar* stars, int vertex,
                                 int triangle) {
  if (states[vertex] != vertex_changed) return;
  const unsigned place = atomicAdd(&stars[vertex].valence, 1U);
  if (place < max_star_size) stars[vertex].triangles[place] = triangle;
}

/// A thread for each triangle.
__device__ inline void gather_stars(ThreadIndex thread, const WorkingTriangle* triangles,
                                    const unsigned* states, VertexStar* stars) {
  const WorkingTriangle t = triangles[thread.x];
  if (t.a < 0) return;
  join_star(states, stars, t.a, thread.x);
  join_star(states, stars, t.b, thread.x);
  join_star(states, stars, t.c, thread.x);
}

/// A thread for each changed vertex. The ring starts at the lowest triangle, whichever arrived first. It
/// fails to close at a boundary, at a non-manifold edge or vertex, and where the winding changes.
__device__ inline void order_stars(ThreadIndex thread, const int* changed, const WorkingTriangle* triangles,
                                   VertexStar* stars, unsigned* tally) {
  const int count = (int)tally[tally_changed];
  if (thread.x >= count) return;
  const int v = changed[thread.x];
  GLOBAL_MEM VertexStar* star = stars + v;
  const int size = (int)star->valence;
  star->size = 0;
  if (size > max_star_size) return;
  int found[max_star_size];
  int from[max_star_size];
  int to[max_star_size];
  int start = 0;
  for (int i = 0; i < size; ++i) {
    found[i] = star->triangles[i];
    const WorkingTriangle t = triangles[found[i]];
    from[i] = t.a == v ? t.b : (t.b == v ? t.c : t.a);
    to[i] = t.a == v ? t.c : (t.b == v ? t.a : t.b);
    start = found[i] < found[start] ? i : start;
  }
  int order[max_star_size];
  int steps = 0;
  int at = start;
  while (steps < size && at >= 0 && (steps == 0 || at != start)) {
    order[steps++] = at;
    const int corner = to[at];
    at = size - 1;
    while (at >= 0 && from[at] != corner) --at;
  }
  if (size < 3 || steps < size || at != start) {
    atomicAdd(tally + tally_locked, 1U);
    return;
  }
  for (int i = 0; i < size; ++i) {
    star->neighbours[i] = from[order[i]];
    star->triangles[i] = found[order[i]];
  }
  star->size = size;
}

/// Height over longest side: 0.87 for an equilateral triangle, and near 0 for a sliver.
__device__ inline float shape_quality(TriangleCorners t) {
  const float side = longest_side_of(t);
  return sqrtf(vec3_square(area_normal_of(t))) / max_of(side * side, 1e-30F);
}

/// The volume that a collapse adds. It is that of the tetrahedra between the old triangles and the target.
__device__ inline float volume_of_collapse(GLOBAL_MEM const ErrorSphere* vertices,
                                           GLOBAL_MEM const VertexStar* star, int v, int target) {
  const Vec3 move = vec3_sub(vertices[star->neighbours[target]].at, vertices[v].at);
  float volume = 0.0F;
  for (int i = 0; i < star->size; ++i) {
    if (is_in_fan(i, target, star->size))
      volume += vec3_dot(area_normal_of(star_corners(vertices, star, i, v)), move) * (1.0F / 6.0F);
  }
  return volume;
}

/// A thread for each edge of each changed vertex. It rules out collapses that would spoil a triangle or move
/// too much volume. The cost of any other starts as the distance from the vertex to the new fan.
__device__ inline void price_collapses(ThreadIndex thread, CollapseRules rules, const int* changed,
                                       const unsigned* tally, const ErrorSphere* vertices,
                                       VertexStar* stars) {
  if (thread.x / threads_per_star >= (int)tally[tally_changed]) return;
  const int v = changed[thread.x / threads_per_star];
  GLOBAL_MEM VertexStar* star = stars + v;
  const int size = star->size;
  if (thread.x % threads_per_star >= size) return;
  Vec3 star_normal = {0.0F, 0.0F, 0.0F};
  float old_quality = 1.0F;
  for (int i = 0; i < size; ++i) {
    star_normal = vec3_add_scaled(star_normal, 1.0F, area_normal_of(star_corners(vertices, star, i, v)));
    old_quality = min_of(old_quality, shape_quality(star_corners(vertices, star, i, v)));
  }
  // Turns that are each allowed could add up, until a thin triangle stood on its edge. So none may lean far
  // from the star as a whole, unless one does already, as at a crease.
  star_normal = vec3_unit(star_normal);
  float least_facing = 0.6F;
  for (int i = 0; i < size; ++i) {
    const Vec3 normal = vec3_unit(area_normal_of(star_corners(vertices, star, i, v)));
    least_facing = min_of(least_facing, vec3_dot(normal, star_normal) - 0.02F);
  }
  // No sliver is made, except among slivers, such as those of a CAD program's STL file.
  const float min_quality = old_quality < 0.01F ? 0.25F * old_quality : min_of(old_quality, 0.02F);

  for (int target = thread.x % threads_per_star; target < size; target += threads_per_star) {
    bool is_allowed = fabsf(volume_of_collapse(vertices, star, v, target)) <= rules.max_volume;
    float quality = 1.0F;
    float square = infinity();
    for (int i = 0; i < size && is_allowed; ++i) {
      if (!is_in_fan(i, target, size)) continue;
      const TriangleCorners before = star_corners(vertices, star, i, v);
      const TriangleCorners after = star_corners(vertices, star, i, star->neighbours[target]);
      const Vec3 normal = vec3_unit(area_normal_of(after));
      const Vec3 old_normal = vec3_unit(has_no_area(before) ? star_normal : area_normal_of(before));
      const float cos_60_degrees = 0.5F;
      quality = min_of(quality, shape_quality(after));
      is_allowed = quality >= min_quality && !has_no_area(after) &&
                   vec3_dot(normal, old_normal) > cos_60_degrees &&
                   vec3_dot(normal, star_normal) >= least_facing &&
                   vec3_dot(normal, rules.up) >= 0.01F * vec3_square(rules.up);
      square = square_distance_to_corners(before.a, after, square);
    }
    // On flat ground the distance is only rounding error, so there the best shaped fan is the cheapest.
    const float least = (2.0F - quality) / 512.0F;
    const float tolerance = vertices[v].tolerance;
    star->costs[target] = is_allowed ? max_of(square / (tolerance * tolerance), least * least) : infinity();
  }
}

/// A thread for each corner of the triangle of every `stride`th listed point. It raises the costs of that
/// corner's collapses to the point's distance from their fans.
__device__ inline void price_listed_points(ThreadIndex thread, int count, int stride,
                                           const ErrorSphere* points, const int* owners,
                                           const WorkingTriangle* triangles, const unsigned* states,
                                           const ErrorSphere* vertices, VertexStar* stars) {
  const int p = thread.x % count * stride;
  const int owner = owners[p];
  if (owner < 0) return;
  const WorkingTriangle t = triangles[owner];
  const int v = thread.x < count ? t.a : (thread.x < 2 * count ? t.b : t.c);
  if (states[v] != vertex_changed) return;
  GLOBAL_MEM VertexStar* star = stars + v;
  const int size = star->size;
  const ErrorSphere point = points[p];
  const float scale = 1.0F / (point.tolerance * point.tolerance);
  int own = 0;
  while (own < size && star->triangles[own] != owner) ++own;
  for (int target = 0; target < size; ++target) {
    // Most points are soon seen to be nearer than the farthest so far, and need no more tests and no atomic.
    const float cost = relaxed_load(&star->costs[target]);
    if (cost > 1.0F) continue;
    float square = infinity();
    for (int tried = 0, i = own; tried < size && square * scale > cost; ++tried, i = next_in_star(i, size)) {
      if (is_in_fan(i, target, size))
        square = square_distance_to_corners(
            point.at, star_corners(vertices, star, i, star->neighbours[target]), square);
    }
    if (square * scale > cost)
      atomicMax((GLOBAL_MEM unsigned*)&star->costs[target], __float_as_uint(square * scale));
  }
}
