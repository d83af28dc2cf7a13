// Cuts faces of three or four sides into triangles, given a level for each face and each edge.
//
// As in a hardware tessellator, a face has a regular grid inside, and a ring of vertices along its sides. The
// ring's vertices belong to the edges, so two faces always agree on them. A strip joins the ring to the grid.
#pragma once

#include "compute/numerics/bezier/bezier_kernels.h"

/// A face's side that has shrunk to a point, in place of an edge's number.
enum { COLLAPSED_SIDE = -1 };

typedef struct {
  int corners, edges, faces;
  int sides;  ///< Of every face: 3 or 4.
} NetworkSize;

/// A cubic curve. Its inner control points lie `bend` away from those of the straight line.
typedef struct {
  int first, last;  ///< Its corners.
  Vec3 first_bend, last_bend;
} NetworkEdge;

/// Side s runs anticlockwise from corner s. It is twice its edge's number, plus 1 if it runs against the
/// edge.
typedef struct {
  int corner[4];
  int side[4];
} NetworkFace;

/// Into how many steps a face must be cut along u and along v. A triangle has the same for both.
typedef struct {
  int u, v;
} FaceLevel;

/// What one pass over the faces tells the host.
enum { TALLY_TRIANGLES = 0, TALLY_MAX_LEVEL = 2, TALLY_LACKS_PRECISION = 3, TALLY_WORDS = 4 };

typedef struct {
  int steps[4];  ///< Along each side.
  int ring;      ///< Their sum, which is the number of vertices on the ring.
  int nu, nv;    ///< The steps of the inner grid, if it were carried on to the sides.
  int inner_vertices, inner_triangles;
} FaceLayout;

__device__ inline FaceLayout face_layout(int sides, NetworkFace face, FaceLevel level,
                                         GLOBAL_MEM const unsigned* edge_levels) {
  FaceLayout layout = {{0, 0, 0, 0}, 0, 0, 0, 0, 0};
  for (int s = 0; s < sides; ++s) {
    layout.steps[s] = face.side[s] == COLLAPSED_SIDE ? 1 : (int)edge_levels[face.side[s] / 2];
    layout.ring += layout.steps[s];
  }
  // The strips need at least one inner vertex to lean on. Only a triangle that stays whole has none.
  const int least = sides == 4 ? 2 : 3;
  layout.nu = level.u > least ? level.u : least;
  layout.nv = level.v > least ? level.v : least;
  if (sides == 4) {
    layout.inner_vertices = (layout.nu - 1) * (layout.nv - 1);
    layout.inner_triangles = 2 * (layout.nu - 2) * (layout.nv - 2);
  } else if (layout.ring > 3) {
    layout.inner_vertices = (layout.nu - 1) * (layout.nu - 2) / 2;
    layout.inner_triangles = (layout.nu - 3) * (layout.nu - 3);
  }
  return layout;
}

/// How many inner vertices lie next to side s.
__device__ inline int row_length(int sides, FaceLayout layout, int s) {
  return sides == 3 ? layout.nu - 2 : (s % 2 == 0 ? layout.nu : layout.nv) - 1;
}

/// The strip along a side has a triangle on each step of the side, and on each step of the inner row.
__device__ inline int strip_length(int sides, NetworkFace face, FaceLayout layout, int s) {
  return (face.side[s] == COLLAPSED_SIDE ? 0 : layout.steps[s]) + row_length(sides, layout, s) - 1;
}

// One scan of four lists, laid end to end, tells everything where to write. They count the vertices within
// each edge, the vertices within each face, all of each face's vertices, and each face's triangles.
__device__ inline int inner_list(NetworkSize size) { return size.edges; }
__device__ inline int vertex_list(NetworkSize size) { return size.edges + size.faces; }
__device__ inline int triangle_list(NetworkSize size) { return size.edges + 2 * size.faces; }

__device__ inline void count_edge_vertices(ThreadIndex thread, const unsigned* edge_levels,
                                           unsigned* counts) {
  counts[thread.x] = edge_levels[thread.x] - 1U;
}

__device__ inline void count_face_pieces(ThreadIndex thread, NetworkSize size, const NetworkFace* faces,
                                         const FaceLevel* levels, const unsigned* edge_levels,
                                         unsigned* counts, unsigned* tally) {
  const NetworkFace face = faces[thread.x];
  const FaceLayout layout = face_layout(size.sides, face, levels[thread.x], edge_levels);
  int triangles = layout.inner_triangles;
  for (int s = 0; s < size.sides; ++s) triangles += strip_length(size.sides, face, layout, s);
  if (layout.inner_vertices == 0) triangles = 1;
  counts[inner_list(size) + thread.x] = (unsigned)layout.inner_vertices;
  counts[vertex_list(size) + thread.x] = (unsigned)(layout.ring + layout.inner_vertices);
  counts[triangle_list(size) + thread.x] = (unsigned)triangles;
  // Most faces of a large mesh stay whole. Counting only what is added spares them the atomic.
  if (triangles > 1) atomic_add_64(tally + TALLY_TRIANGLES, (unsigned)triangles - 1U);
}

/// The face that has item `index` of a scanned list, by binary search. A thread for each item keeps the work
/// even, where a thread for each face would not.
__device__ inline int face_of_item(GLOBAL_MEM const unsigned* list, int faces, int index) {
  const unsigned wanted = list[0] + (unsigned)index;
  int low = 0;
  for (int high = faces; high - low > 1;) {
    const int middle = (low + high) / 2;
    const int is_before = list[middle] <= wanted;
    low = is_before ? middle : low;
    high = is_before ? high : middle;
  }
  return low;
}

__device__ inline int whole_root(int square) {
  const int root = (int)sqrtf((float)square);
  return root * root > square ? root - 1 : ((root + 1) * (root + 1) <= square ? root + 1 : root);
}

/// The number of an inner vertex. A triangle's rows start at its corner 0, and each is one longer.
__device__ inline int grid_vertex(int sides, FaceLayout layout, int column, int row) {
  return layout.ring + column + (sides == 4 ? row * (layout.nu - 1) : row * (row + 1) / 2);
}

/// Vertex q of the inner row next to side s.
__device__ inline int row_vertex(int sides, FaceLayout layout, int s, int q) {
  const int back = row_length(sides, layout, s) - 1 - q;
  if (sides == 3)
    return grid_vertex(3, layout, s == 0 ? 0 : (s == 1 ? q : back),
                       s == 0 ? q : (s == 1 ? layout.nu - 3 : back));
  if (s % 2 == 0) return grid_vertex(4, layout, s == 0 ? q : back, s == 0 ? 0 : layout.nv - 2);
  return grid_vertex(4, layout, s == 1 ? layout.nu - 2 : 0, s == 1 ? q : back);
}

typedef struct {
  int a, b, c;
} FaceTriangle;

__device__ inline FaceTriangle grid_triangle(int sides, FaceLayout layout, int t) {
  const int row = sides == 4 ? t / (2 * (layout.nu - 2)) : whole_root(t);
  const int in_row = t - (sides == 4 ? 2 * (layout.nu - 2) * row : row * row);
  const int here = grid_vertex(sides, layout, in_row / 2, row);
  const int above = grid_vertex(sides, layout, in_row / 2, row + 1);
  const int other = in_row % 2 == 0 ? above : here + 1;
  // A triangle's rows run the other way round from a patch's.
  const int is_first = (in_row % 2 == 0) == (sides == 3);
  const FaceTriangle made = {here, is_first ? other : above + 1, is_first ? above + 1 : other};
  return made;
}

/// Each step of the side is joined to the inner vertex nearest to its middle. A side never has fewer steps
/// than the face needs, so no triangle of a patch's strip is wider than a cell of its grid, and one bound on
/// the error holds for both.
__device__ inline FaceTriangle strip_triangle(int sides, FaceLayout layout, int s, int ring_start, int t) {
  const int m = layout.steps[s];
  const int n = s % 2 == 0 ? layout.nu : layout.nv;
  const int row = row_length(sides, layout, s);
  if (t < row - 1) {
    // This is the first step that is nearer to inner vertex t + 1 than to t.
    const int j = (m * (2 * t + 2 + n - row) + n - 1) / (2 * n);
    const FaceTriangle on_row = {(ring_start + j) % layout.ring, row_vertex(sides, layout, s, t + 1),
                                 row_vertex(sides, layout, s, t)};
    return on_row;
  }
  const int step = t - (row - 1);
  const int nearest = clamp_index((n * (2 * step + 1) - m * (n - row)) / (2 * m), row);
  const FaceTriangle on_side = {ring_start + step, (ring_start + step + 1) % layout.ring,
                                row_vertex(sides, layout, s, nearest)};
  return on_side;
}

/// A thread for each triangle. The indices are those of the faces' own vertices.
__device__ inline void stitch_triangles(ThreadIndex thread, NetworkSize size, const NetworkFace* faces,
                                        const FaceLevel* levels, const unsigned* edge_levels,
                                        const unsigned* offsets, unsigned* triangles) {
  const int f = face_of_item(offsets + triangle_list(size), size.faces, thread.x);
  const NetworkFace face = faces[f];
  const FaceLayout layout = face_layout(size.sides, face, levels[f], edge_levels);
  int t = thread.x - (int)(offsets[triangle_list(size) + f] - offsets[triangle_list(size)]);
  FaceTriangle made = {0, 1, 2};
  if (t < layout.inner_triangles) {
    made = grid_triangle(size.sides, layout, t);
  } else if (layout.inner_vertices > 0) {
    t -= layout.inner_triangles;
    int s = 0;
    int ring_start = 0;
    for (; s < size.sides - 1 && t >= strip_length(size.sides, face, layout, s); ++s) {
      t -= strip_length(size.sides, face, layout, s);
      ring_start += layout.steps[s];
    }
    made = strip_triangle(size.sides, layout, s, ring_start, t);
  }
  const unsigned first = offsets[vertex_list(size) + f] - offsets[vertex_list(size)];
  triangles[3 * (Index)thread.x] = first + (unsigned)made.a;
  triangles[3 * (Index)thread.x + 1] = first + (unsigned)made.b;
  triangles[3 * (Index)thread.x + 2] = first + (unsigned)made.c;
}

/// Where one of the faces' own vertices lies.
typedef struct {
  int face;
  float u, v;  ///< For a triangle, these are the weights of its corners 1 and 2.
  unsigned
      shared;  ///< Its number in the welded mesh: the corners come first, then the edges', then the faces'.
  int is_on_ring;
  Vec3 position;  ///< It is known only on the ring.
} FaceVertex;

__device__ inline FaceVertex locate_vertex(int index, NetworkSize size, GLOBAL_MEM const float* corners,
                                           GLOBAL_MEM const NetworkEdge* edges,
                                           GLOBAL_MEM const NetworkFace* faces,
                                           GLOBAL_MEM const FaceLevel* levels,
                                           GLOBAL_MEM const unsigned* edge_levels,
                                           GLOBAL_MEM const unsigned* offsets) {
  FaceVertex found = {
      face_of_item(offsets + vertex_list(size), size.faces, index), 0.0F, 0.0F, 0U, 0, {0.0F, 0.0F, 0.0F}};
  const NetworkFace face = faces[found.face];
  const FaceLayout layout = face_layout(size.sides, face, levels[found.face], edge_levels);
  int k = index - (int)(offsets[vertex_list(size) + found.face] - offsets[vertex_list(size)]);
  if (k >= layout.ring) {
    k -= layout.ring;
    const int row = size.sides == 4 ? k / (layout.nu - 1) : (whole_root(8 * k + 1) - 1) / 2;
    const int column = k + layout.ring - grid_vertex(size.sides, layout, 0, row);
    found.u = (float)(size.sides == 4 ? column + 1 : row - column + 1) / (float)layout.nu;
    found.v = (float)(size.sides == 4 ? row + 1 : column + 1) / (float)layout.nv;
    found.shared = (unsigned)(size.corners + k) + offsets[inner_list(size) + found.face];
    return found;
  }

  int s = 0;
  for (; k >= layout.steps[s]; ++s) k -= layout.steps[s];
  const float along = (float)k / (float)layout.steps[s];
  const int is_last = s == size.sides - 1;
  found.is_on_ring = 1;
  found.u = s == 0 ? along : (is_last ? 0.0F : (s == size.sides - 2 ? 1.0F - along : 1.0F));
  found.v = s == 0 ? 0.0F : (is_last ? 1.0F - along : (s == 1 ? along : 1.0F));
  found.shared = (unsigned)face.corner[s];
  found.position = vec3_load(corners, face.corner[s]);
  if (k == 0) return found;

  // The edge is evaluated in its own direction, so both of its faces get the same bits.
  const NetworkEdge edge = edges[face.side[s] / 2];
  const int step = face.side[s] % 2 == 0 ? k : layout.steps[s] - k;
  const float t = (float)step / (float)layout.steps[s];
  found.shared = (unsigned)(size.corners + step - 1) + offsets[face.side[s] / 2];
  found.position = vec3_add(vec3_mix(vec3_load(corners, edge.first), vec3_load(corners, edge.last), t),
                            vec3_scale(3.0F * t * (1.0F - t), vec3_mix(edge.first_bend, edge.last_bend, t)));
  return found;
}

/// `unit` is a power of two, so scaling by it is exact.
__device__ inline void store_face_vertex(GLOBAL_MEM float* vertices, Index index, float unit, Vec3 position,
                                         float value) {
  vertices[4 * index] = unit * position.x;
  vertices[4 * index + 1] = unit * position.y;
  vertices[4 * index + 2] = unit * position.z;
  vertices[4 * index + 3] = value;
}

// Each face has its own copy of its ring, so that its normals and colours can differ from its neighbour's.
// These three kernels weld the copies into a mesh in which neighbours share their indices.

__device__ inline void choose_vertex_copies(ThreadIndex thread, const unsigned* shared, unsigned* chosen) {
  atomicMax(chosen + shared[thread.x], (unsigned)thread.x);
}

__device__ inline void gather_vertex_copies(ThreadIndex thread, const unsigned* chosen, const float* copies,
                                            float* vertices) {
  for (int i = 0; i < 4; ++i) vertices[4 * (Index)thread.x + i] = copies[4 * (Index)chosen[thread.x] + i];
}

__device__ inline void share_triangle_corners(ThreadIndex thread, const unsigned* shared, const unsigned* own,
                                              unsigned* triangles) {
  triangles[thread.x] = shared[own[thread.x]];
}
