// Bends the triangles of a coarse mesh into cubic PN triangles, but only near its outline.
#pragma once

#include "compute/simulations/geometry/tessellate/level_kernels.h"

/// An edge that stays straight, in place of the number of the corner that has its first normal.
enum { CREASE_EDGE = -1 };

/// It is 1 where the outline crosses an edge, and falls smoothly to 0 within half an edge of it. `facing` is
/// the cosine between a normal and the line of sight.
__device__ inline float silhouette_weight(Vec3 first_normal, float first_facing, Vec3 last_normal,
                                          float last_facing) {
  const float margin =
      first_facing * last_facing <= 0.0F ? 0.0F : min_of(fabsf(first_facing), fabsf(last_facing));
  // With equal normals, the weight would jump from 0 to 1.
  const float turn = max_of(vec3_length(vec3_sub(first_normal, last_normal)), 0.05F);
  return min_of(max_of(2.0F - 4.0F * margin / turn, 0.0F), 1.0F);
}

/// A thread for each edge. At full weight, each inner control point lies in the tangent plane at its own end.
/// The weight is kept between `least` and `most`, which can refine everything or nothing.
__device__ inline void bend_silhouette_edges(ThreadIndex thread, Vec3 eye, float least, float most,
                                             const float* corners, const float* corner_normals,
                                             const int* normal_corners, NetworkEdge* edges, float* weights) {
  const int corner = normal_corners[thread.x];
  weights[thread.x] = 0.0F;
  if (corner == CREASE_EDGE) return;
  const Vec3 a = vec3_load(corners, edges[thread.x].first);
  const Vec3 b = vec3_load(corners, edges[thread.x].last);
  const Vec3 na = vec3_load(corner_normals, corner);
  const Vec3 nb = vec3_load(corner_normals, corner % 3 == 2 ? corner - 2 : corner + 1);
  const float own = silhouette_weight(na, vec3_dot(na, vec3_unit(vec3_sub(eye, a))), nb,
                                      vec3_dot(nb, vec3_unit(vec3_sub(eye, b))));
  const float weight = min_of(max_of(own, least), most);
  edges[thread.x].first_bend = vec3_scale(weight / 3.0F * vec3_dot(vec3_sub(a, b), na), na);
  edges[thread.x].last_bend = vec3_scale(weight / 3.0F * vec3_dot(vec3_sub(b, a), nb), nb);
  weights[thread.x] = weight;
}

/// A cubic triangle, as a flat one and the displacements of its seven other control points.
typedef struct {
  Vec3 corner[3];
  Vec3 leaving[3], arriving[3];  ///< On side s: next to corner s, and next to the corner after it.
  Vec3 centre;
} BentTriangle;

__device__ inline BentTriangle bent_triangle(NetworkFace face, GLOBAL_MEM const float* corners,
                                             GLOBAL_MEM const NetworkEdge* edges) {
  BentTriangle made;
  made.centre = vec3(0.0F, 0.0F, 0.0F);
  for (int s = 0; s < 3; ++s) {
    const NetworkEdge edge = edges[face.side[s] / 2];
    made.corner[s] = vec3_load(corners, face.corner[s]);
    made.leaving[s] = face.side[s] % 2 == 0 ? edge.first_bend : edge.last_bend;
    made.arriving[s] = face.side[s] % 2 == 0 ? edge.last_bend : edge.first_bend;
    made.centre = vec3_add(made.centre, vec3_scale(0.25F, vec3_add(edge.first_bend, edge.last_bend)));
  }
  return made;
}

/// A bound on the second derivative in any direction, from those along the three sides of an equilateral
/// domain.
__device__ inline float largest_second_derivative(Vec3 a, Vec3 b, Vec3 c) {
  const Vec3 mean = vec3_scale(1.0F / 3.0F, vec3_add(a, vec3_add(b, c)));
  const float spread = vec3_dot(vec3_sub(a, mean), vec3_sub(a, mean)) +
                       vec3_dot(vec3_sub(b, mean), vec3_sub(b, mean)) +
                       vec3_dot(vec3_sub(c, mean), vec3_sub(c, mean));
  return vec3_length(mean) + sqrtf(2.0F / 3.0F * spread);
}

/// A thread for each triangle. A piece that fits in a circle of radius R errs by at most R² / 2 times the
/// second derivative. At level n, R² is at most 3 / (4 n²), which the strips reach at the corners.
__device__ inline void choose_silhouette_levels(ThreadIndex thread, LevelCamera camera, const float* corners,
                                                const NetworkEdge* edges, const NetworkFace* faces,
                                                FaceLevel* levels, unsigned* edge_levels, unsigned* tally) {
  const NetworkFace face = faces[thread.x];
  const BentTriangle bent = bent_triangle(face, corners, edges);
  const Vec3 zero = vec3(0.0F, 0.0F, 0.0F);
  const Vec3 middle =
      vec3_scale(1.0F / 3.0F, vec3_add(bent.corner[0], vec3_add(bent.corner[1], bent.corner[2])));
  SeenHull hull = hull_with(empty_hull(), camera, vec3_add(middle, bent.centre));
  float bending = 0.0F;  // The second derivatives are linear, so they are largest at a corner.
  for (int s = 0; s < 3; ++s) {
    const int before = (s + 2) % 3;
    const Vec3 next = bent.corner[(s + 1) % 3];
    hull = hull_with(hull, camera, bent.corner[s]);
    hull = hull_with(hull, camera, vec3_add(vec3_mix(bent.corner[s], next, 1.0F / 3.0F), bent.leaving[s]));
    hull = hull_with(hull, camera, vec3_add(vec3_mix(bent.corner[s], next, 2.0F / 3.0F), bent.arriving[s]));
    bending = max_of(bending,
                     6.0F * largest_second_derivative(
                                second_difference_of(zero, bent.leaving[s], bent.arriving[s]),
                                second_difference_of(zero, bent.arriving[before], bent.leaving[before]),
                                second_difference_of(bent.arriving[s], bent.centre, bent.leaving[before])));
  }
  const int n = bending > 0.0F
                    ? level_for_error(3.0F / 8.0F * bending, allowed_distance(hull, camera, tally), tally)
                    : 1;
  const FaceLevel level = {n, n};
  levels[thread.x] = level;
  for (int s = 0; s < 3; ++s) ask_edge_level(edge_levels, face.side[s], n);
}

/// A thread for each vertex. Its value is the level, or else a blend of the three edges' weights.
__device__ inline void place_silhouette_vertices(ThreadIndex thread, NetworkSize size, float unit,
                                                 int shows_weight, const float* corner_normals,
                                                 const float* weights, const float* corners,
                                                 const NetworkEdge* edges, const NetworkFace* faces,
                                                 const FaceLevel* levels, const unsigned* edge_levels,
                                                 const unsigned* offsets, float* vertices, float* normals,
                                                 unsigned* shared) {
  const FaceVertex at = locate_vertex(thread.x, size, corners, edges, faces, levels, edge_levels, offsets);
  const NetworkFace face = faces[at.face];
  const BentTriangle bent = bent_triangle(face, corners, edges);
  const float b[3] = {1.0F - at.u - at.v, at.u, at.v};
  Vec3 offset = vec3_scale(6.0F * b[0] * b[1] * b[2], bent.centre);
  Vec3 normal = vec3(0.0F, 0.0F, 0.0F);
  float weight = 0.0F;
  float nearness = 0.0F;
  for (int s = 0; s < 3; ++s) {
    const float next = b[(s + 1) % 3];
    const Vec3 bend = vec3_add(vec3_scale(b[s], bent.leaving[s]), vec3_scale(next, bent.arriving[s]));
    offset = vec3_add(offset, vec3_scale(3.0F * b[s] * next, bend));
    offset = vec3_add(offset, vec3_scale(b[s], vec3_sub(bent.corner[s], bent.corner[0])));
    normal = vec3_add(normal, vec3_scale(b[s], vec3_load(corner_normals, 3 * (Index)at.face + s)));
    const float to_side = (b[s] + 1e-3F) * (next + 1e-3F);
    weight += to_side * weights[face.side[s] / 2];
    nearness += to_side;
  }
  store_face_vertex(vertices, thread.x, unit, at.is_on_ring ? at.position : vec3_add(bent.corner[0], offset),
                    shows_weight ? weight / nearness : (float)levels[at.face].u);
  vec3_store(normals, thread.x, vec3_unit(normal));
  shared[thread.x] = at.shared;
}
