// Makes the meshes that the panes show. Their vertices are x, y, z and a value, in the file's own units.
#pragma once

#include "compute/simulations/geometry/simplify/star_kernels.h"
#include "compute/simulations/geometry/simplify/tree_kernels.h"

__device__ inline void flag_kept_triangles(ThreadIndex thread, const WorkingTriangle* triangles,
                                           unsigned* flags) {
  flags[thread.x] = triangles[thread.x].a >= 0 ? 1U : 0U;
}

__device__ inline void flag_kept_vertices(ThreadIndex thread, const unsigned* states, unsigned* flags) {
  flags[thread.x] = states[thread.x] != vertex_removed ? 1U : 0U;
}

__device__ inline void write_shown_vertex(GLOBAL_MEM float* shown, Index i, Vec3 at, float scale,
                                          float value) {
  shown[4 * i] = scale * at.x;
  shown[4 * i + 1] = scale * at.y;
  shown[4 * i + 2] = scale * at.z;
  shown[4 * i + 3] = value;
}

/// The value is 1 for a vertex that is about to go.
__device__ inline void show_kept_vertices(ThreadIndex thread, float scale, const ErrorSphere* vertices,
                                          const unsigned* states, const unsigned* places, float* shown) {
  const int v = thread.x;
  if (states[v] != vertex_removed)
    write_shown_vertex(shown, places[v], vertices[v].at, scale, states[v] == vertex_accepted ? 1.0F : 0.0F);
}

__device__ inline void show_kept_triangles(ThreadIndex thread, const WorkingTriangle* triangles,
                                           const unsigned* kept, const unsigned* places, unsigned* shown) {
  const WorkingTriangle t = triangles[kept[thread.x]];
  const Index i = thread.x;
  shown[3 * i] = places[t.a];
  shown[3 * i + 1] = places[t.b];
  shown[3 * i + 2] = places[t.c];
}

__device__ inline void show_vertex_tolerances(ThreadIndex thread, float scale, const ErrorSphere* vertices,
                                              float* shown) {
  write_shown_vertex(shown, thread.x, vertices[thread.x].at, scale, 100.0F * vertices[thread.x].tolerance);
}

/// Cuts each side of each triangle into `parts`, and colours the points by their distance from another
/// surface, in per cent. There is a thread for each point. A triangle's points lie in rows, each one shorter
/// than the last.
__device__ inline void show_surface_distances(ThreadIndex thread, int first, int parts, float scale,
                                              const TreeTriangle* triangles, const TriangleNode* nodes,
                                              const TreeTriangle* leaves, float* shown, float* barycentric,
                                              unsigned* indices) {
  const Index i = first + thread.x;
  const int per_triangle = (parts + 1) * (parts + 2) / 2;
  int column = (int)(i % per_triangle);
  int row = 0;
  for (; column > parts - row; ++row) column -= parts - row + 1;
  const TriangleCorners t = triangles[i / per_triangle].corners;
  const float b = (float)column / (float)parts;
  const float c = (float)row / (float)parts;
  const Vec3 at = vec3_add_scaled(vec3_mix(t.a, t.b, b), c, vec3_sub(t.c, t.a));
  write_shown_vertex(shown, i, at, scale,
                     100.0F * sqrtf(nearest_tree_triangle(nodes, leaves, at, 0).square_distance));
  barycentric[3 * i] = 1.0F - b - c;
  barycentric[3 * i + 1] = b;
  barycentric[3 * i + 2] = c;

  if (column == parts - row) return;
  const unsigned here = (unsigned)i;
  const unsigned above = here + (unsigned)(parts - row + 1);
  const int within = row * (2 * parts - row) + 2 * column;
  GLOBAL_MEM unsigned* corners = indices + 3 * (i / per_triangle * parts * parts + within);
  corners[0] = here;
  corners[1] = here + 1;
  corners[2] = above;
  if (column + 1 == parts - row) return;
  corners[3] = here + 1;
  corners[4] = above + 1;
  corners[5] = above;
}
