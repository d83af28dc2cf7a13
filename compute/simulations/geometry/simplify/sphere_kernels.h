// Sets up a run: paints the tolerance on the vertices, and lists the points whose error spheres the result
// must meet.
#pragma once

#include "compute/simulations/geometry/simplify/star_kernels.h"

typedef struct {
  Vec3 centre;
  float radius;
  float factor;  ///< It multiplies the tolerance.
} ToleranceDab;

/// A thread for each vertex. A dab covers earlier ones, and fades out over the last third of its radius. The
/// factor that has been painted so far is kept in place of the tolerance.
__device__ inline void paint_tolerance_dabs(ThreadIndex thread, int first, int end, const ToleranceDab* dabs,
                                            ErrorSphere* vertices) {
  ErrorSphere vertex = vertices[thread.x];
  for (int i = first; i < end; ++i) {
    const float distance = sqrtf(vec3_square(vec3_sub(vertex.at, dabs[i].centre))) / dabs[i].radius;
    const float cover = min_of(3.0F * (1.0F - distance), 1.0F);
    if (cover > 0.0F) vertex.tolerance *= powf(dabs[i].factor / vertex.tolerance, cover);
  }
  vertices[thread.x] = vertex;
}

/// A thread for each vertex. A little of the tolerance is set aside for rounding.
__device__ inline void start_mesh_vertices(ThreadIndex thread, float tolerance, ErrorSphere* vertices,
                                           VertexStar* stars, unsigned* states, int* changed) {
  const int v = thread.x;
  vertices[v].tolerance = max_of(vertices[v].tolerance * tolerance - 3e-7F, 3e-7F);
  stars[v].valence = 0;
  states[v] = vertex_changed;
  changed[v] = v;
}

__device__ inline void start_mesh_triangles(ThreadIndex thread, const ErrorSphere* vertices,
                                            WorkingTriangle* triangles) {
  const WorkingTriangle t = triangles[thread.x];
  triangles[thread.x].slack =
      min_of(vertices[t.a].tolerance, min_of(vertices[t.b].tolerance, vertices[t.c].tolerance));
}

/// Whether the surface bends much at the edge to neighbour i.
__device__ inline bool is_crease_edge(GLOBAL_MEM const ErrorSphere* vertices,
                                      GLOBAL_MEM const VertexStar* star, int v, int i) {
  const Vec3 left = vec3_unit(area_normal_of(star_corners(vertices, star, i, v)));
  const Vec3 right = vec3_unit(area_normal_of(star_corners(vertices, star, (i > 0 ? i : star->size) - 1, v)));
  const float cos_10_degrees = 0.985F;
  return vec3_dot(left, right) < cos_10_degrees;
}

/// How many points to list along the edge to neighbour i, `spacing` tolerances apart. Only a crease needs
/// any: where the original is smooth, the backward check holds it near the result between its vertices too.
__device__ inline int points_on_crease(GLOBAL_MEM const ErrorSphere* vertices,
                                       GLOBAL_MEM const VertexStar* stars, int v, int i, float spacing) {
  const int other = stars[v].neighbours[i];
  if (other < v && stars[other].size > 0) return 0;  // The other end lists them.
  if (!is_crease_edge(vertices, stars + v, v, i)) return 0;
  const float length = sqrtf(vec3_square(vec3_sub(vertices[other].at, vertices[v].at)));
  return (int)min_of(length / (spacing * min_of(vertices[v].tolerance, vertices[other].tolerance)), 64.0F);
}

__device__ inline void count_error_spheres(ThreadIndex thread, float spacing, const ErrorSphere* vertices,
                                           const VertexStar* stars, unsigned* counts) {
  int count = 1;
  for (int i = 0; i < stars[thread.x].size; ++i)
    count += points_on_crease(vertices, stars, thread.x, i, spacing);
  counts[thread.x] = (unsigned)count;
}

/// A thread for each vertex. A point's owner is a triangle that meets its sphere. A vertex needs none until
/// it is about to go.
__device__ inline void list_error_spheres(ThreadIndex thread, float spacing, unsigned total, int vertex_count,
                                          const ErrorSphere* vertices, const VertexStar* stars,
                                          const unsigned* first_points, ErrorSphere* points, int* owners) {
  const int v = thread.x;
  // Two kernels may round the same sum differently, so the room that was counted is never overrun or left
  // empty.
  const unsigned end = v + 1 < vertex_count ? first_points[v + 1] : total;
  for (unsigned p = first_points[v]; p < end; ++p) {
    points[p] = vertices[v];
    owners[p] = -1;
  }
  // A crease may rise a little between its points, so their spheres are made a little smaller.
  const float shrink = 1.0F - min_of(0.2F * spacing, 0.15F);
  unsigned p = first_points[v] + 1;
  for (int i = 0; i < stars[v].size; ++i) {
    if (!is_crease_edge(vertices, stars + v, v, i)) continue;
    points[first_points[v]].tolerance = shrink * vertices[v].tolerance;
    const ErrorSphere other = vertices[stars[v].neighbours[i]];
    const int count = points_on_crease(vertices, stars, v, i, spacing);
    for (int k = 1; k <= count && p < end; ++k, ++p) {
      const float fraction = (float)k / (float)(count + 1);
      points[p].at = vec3_mix(vertices[v].at, other.at, fraction);
      points[p].tolerance = shrink * ((1.0F - fraction) * vertices[v].tolerance + fraction * other.tolerance);
      owners[p] = stars[v].triangles[i];
    }
  }
}
