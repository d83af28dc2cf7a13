// A bounding volume hierarchy over triangles, built from Morton codes by Karras's method, and the search in
// it for the triangle nearest to a point.
#pragma once

#include "compute/simulations/geometry/simplify/surface_kernels.h"

typedef struct {
  Vec3 low, high;
} TriangleBox;

typedef struct __attribute__((aligned(16))) {
  TriangleCorners corners;
  float tolerance;
} TreeTriangle;

/// A child is the index of a node, or the bitwise complement of the index of a triangle.
typedef struct __attribute__((aligned(16))) {
  TriangleBox left_box, right_box;
  int left, right;
} TriangleNode;

typedef struct {
  int triangle;
  float square_distance;
} NearestTriangle;

/// Keys are 24 bits long, so that a float holds one exactly.
enum { triangle_key_bits = 24 };

/// Eight bits of a coordinate, from bit `first` of 16, moved three places apart.
__device__ inline unsigned spread_coordinate(float coordinate, int first) {
  unsigned bits = ((unsigned)clamp_index((int)((coordinate + 0.5F) * 65536.0F), 65536) >> first) & 0xFFU;
  bits = (bits | bits << 8) & 0x00F00FU;
  bits = (bits | bits << 4) & 0x0C30C3U;
  return (bits | bits << 2) & 0x249249U;
}

__device__ inline unsigned triangle_key(TriangleCorners corners, int first_bit) {
  const Vec3 p = centroid_of_corners(corners);
  return spread_coordinate(p.x, first_bit) << 2 | spread_coordinate(p.y, first_bit) << 1 |
         spread_coordinate(p.z, first_bit);
}

/// Gives half of each triangle's 48-bit Morton code, in the order that has been sorted so far.
__device__ inline void make_triangle_keys(ThreadIndex thread, int first_bit, const ErrorSphere* vertices,
                                          const WorkingTriangle* triangles, const unsigned* order,
                                          unsigned* keys) {
  const WorkingTriangle t = triangles[order[thread.x]];
  keys[thread.x] = triangle_key(corners_of_vertices(vertices, t.a, t.b, t.c), first_bit);
}

__device__ inline TriangleBox box_round_both(TriangleBox a, TriangleBox b) {
  const TriangleBox both = {
      {min_of(a.low.x, b.low.x), min_of(a.low.y, b.low.y), min_of(a.low.z, b.low.z)},
      {max_of(a.high.x, b.high.x), max_of(a.high.y, b.high.y), max_of(a.high.z, b.high.z)}};
  return both;
}

/// `boxes` is a segment tree: box i holds boxes 2i and 2i + 1, and the triangles' own come after `count`.
__device__ inline void place_tree_triangles(ThreadIndex thread, int count, const ErrorSphere* vertices,
                                            const WorkingTriangle* triangles, const unsigned* order,
                                            TreeTriangle* leaves, TriangleBox* boxes) {
  const WorkingTriangle t = triangles[order[thread.x]];
  const TreeTriangle leaf = {
      corners_of_vertices(vertices, t.a, t.b, t.c),
      min_of(vertices[t.a].tolerance, min_of(vertices[t.b].tolerance, vertices[t.c].tolerance))};
  const TriangleBox a = {leaf.corners.a, leaf.corners.a};
  const TriangleBox b = {leaf.corners.b, leaf.corners.b};
  const TriangleBox c = {leaf.corners.c, leaf.corners.c};
  leaves[thread.x] = leaf;
  boxes[count + thread.x] = box_round_both(a, box_round_both(b, c));
}

__device__ inline void merge_triangle_boxes(ThreadIndex thread, int first, TriangleBox* boxes) {
  const Index i = first + thread.x;
  boxes[i] = box_round_both(boxes[2 * i], boxes[2 * i + 1]);
}

__device__ inline TriangleBox box_of_triangles(GLOBAL_MEM const TriangleBox* boxes, int count, int first,
                                               int last) {
  TriangleBox box = boxes[count + first];
  for (int begin = count + first + 1, end = count + last + 1; begin < end; begin /= 2, end /= 2) {
    if (begin % 2 == 1) box = box_round_both(box, boxes[begin++]);
    if (end % 2 == 1) box = box_round_both(box, boxes[--end]);
  }
  return box;
}

/// The highest bit in which two triangles' codes differ. Equal codes are told apart by their indices.
__device__ inline int highest_different_bit(GLOBAL_MEM const unsigned* coarse,
                                            GLOBAL_MEM const unsigned* fine, int count, int i, int j) {
  if (j < 0 || j >= count) return 1000;
  const int word = coarse[i] != coarse[j] ? 2 : (fine[i] != fine[j] ? 1 : 0);
  const unsigned bits =
      word == 2 ? coarse[i] ^ coarse[j] : (word == 1 ? fine[i] ^ fine[j] : (unsigned)(i ^ j));
  return word * triangle_key_bits + (int)(__float_as_uint((float)bits) >> 23);
}

/// Node i has triangle i at one end of its range. Binary searches find the other end, and where to split.
__device__ inline void link_triangle_nodes(ThreadIndex thread, int count, const unsigned* coarse,
                                           const unsigned* fine, const TriangleBox* boxes,
                                           TriangleNode* nodes) {
  const int i = thread.x;
  const int before = highest_different_bit(coarse, fine, count, i, i - 1);
  const int after = highest_different_bit(coarse, fine, count, i, i + 1);
  const int way = after < before ? 1 : -1;
  const int outside = way > 0 ? before : after;
  int reach = 2;
  while (highest_different_bit(coarse, fine, count, i, i + way * reach) < outside) reach *= 2;
  int span = 0;
  for (int step = reach / 2; step > 0; step /= 2)
    span += highest_different_bit(coarse, fine, count, i, i + way * (span + step)) < outside ? step : 0;
  const int across = highest_different_bit(coarse, fine, count, i, i + way * span);
  int same = 0;
  for (int step = reach / 2; step > 0; step /= 2)
    same += highest_different_bit(coarse, fine, count, i, i + way * (same + step)) < across ? step : 0;

  const int first = way > 0 ? i : i - span;
  const int last = first + span;
  // A lone triangle is both children of the root.
  const int left_end = clamp_index(way > 0 ? i + same : i - same - 1, count);
  const int right_start = clamp_index(left_end + 1, count);
  const TriangleNode node = {
      box_of_triangles(boxes, count, first, left_end), box_of_triangles(boxes, count, right_start, last),
      first == left_end ? ~first : left_end, right_start == last ? ~last : right_start};
  nodes[i] = node;
}

__device__ inline float square_distance_to_box(Vec3 p, TriangleBox box) {
  const Vec3 gap = {max_of(max_of(box.low.x - p.x, p.x - box.high.x), 0.0F),
                    max_of(max_of(box.low.y - p.y, p.y - box.high.y), 0.0F),
                    max_of(max_of(box.low.z - p.z, p.z - box.high.z), 0.0F)};
  return vec3_square(gap);
}

/// Looks for a triangle that is nearer than `nearest`, passing over any that faces away from `facing`.
__device__ inline NearestTriangle nearer_triangle_facing(GLOBAL_MEM const TriangleNode* nodes,
                                                         GLOBAL_MEM const TreeTriangle* leaves, Vec3 point,
                                                         Vec3 facing, NearestTriangle nearest) {
  int waiting[3 * triangle_key_bits];
  float waiting_distance[3 * triangle_key_bits];
  int depth = 0;
  int next = 0;
  // From the middle of a ball, every triangle is as near as any other. Such a search is cut short.
  for (int visits = 0; visits < 32768; ++visits) {
    if (next >= 0) {
      const TriangleNode node = nodes[next];
      const float left = square_distance_to_box(point, node.left_box);
      const float right = square_distance_to_box(point, node.right_box);
      if (max_of(left, right) < nearest.square_distance) {
        waiting[depth] = left < right ? node.right : node.left;
        waiting_distance[depth++] = max_of(left, right);
      }
      next = left < right ? node.left : node.right;
      if (min_of(left, right) < nearest.square_distance) continue;
    } else {
      const TriangleCorners corners = leaves[~next].corners;
      const float square = square_distance_to_corners(point, corners, nearest.square_distance);
      if (square < nearest.square_distance && vec3_dot(area_normal_of(corners), facing) >= 0.0F) {
        nearest.triangle = ~next;
        nearest.square_distance = square;
      }
    }
    while (depth > 0 && waiting_distance[depth - 1] >= nearest.square_distance) --depth;
    if (depth == 0) break;
    next = waiting[--depth];
  }
  return nearest;
}

/// A good guess makes the search shorter.
__device__ inline NearestTriangle nearest_tree_triangle(GLOBAL_MEM const TriangleNode* nodes,
                                                        GLOBAL_MEM const TreeTriangle* leaves, Vec3 point,
                                                        int guess) {
  const Vec3 any_way = {0.0F, 0.0F, 0.0F};
  const NearestTriangle start = {guess, square_distance_to_corners(point, leaves[guess].corners, infinity())};
  return nearer_triangle_facing(nodes, leaves, point, any_way, start);
}
