// Turns bodies into the vertices of Points and their trails, so that they never leave the device on their way
// to the screen.
#pragma once

#include "compute/device/portable.h"

/// A number as the sum of two floats.
typedef struct {
  float high, low;
} FloatPair;

/// The layouts that body_kernels.h gives a body, in the order of its PRECISION.
enum { FOUR_FLOATS, FOUR_FLOAT_PAIRS, FOUR_DOUBLES };

/// How to read a buffer of bodies, and what to measure their positions from.
typedef struct {
  int layout;
  FloatPair centre[3];
  float length_unit, speed_unit;
} BodyView;

/// Takes a double apart by its bits, since a device may have no doubles to convert it with.
__device__ inline FloatPair split_double(unsigned low_word, unsigned high_word) {
  const int exponent = (int)(high_word >> 20 & 0x7FFU) - 1023 + 127;
  const unsigned power = (high_word & 0x80000000U) | (unsigned)clamp_index(exponent, 255) << 23;
  const FloatPair pair = {__uint_as_float(power | (high_word & 0xFFFFFU) << 3 | low_word >> 29),
                          __uint_as_float(power) * (float)(int)(low_word & 0x1FFFFFFFU) * 0x1p-52F};
  return pair;
}

__device__ inline FloatPair component_of(int layout, GLOBAL_MEM const unsigned* words, Index body, int axis) {
  if (layout == FOUR_DOUBLES) return split_double(words[8 * body + 2 * axis], words[8 * body + 2 * axis + 1]);
  const FloatPair pair = {__uint_as_float(words[(layout == FOUR_FLOATS ? 4 : 8) * body + axis]),
                          layout == FOUR_FLOATS ? 0.0F : __uint_as_float(words[8 * body + 4 + axis])};
  return pair;
}

/// Writes body i to vertex first + i, with its speed as its value.
__device__ inline void bodies_to_vertices(ThreadIndex thread, BodyView view, int first,
                                          const unsigned* positions, const unsigned* velocities,
                                          float* vertices) {
  const Index vertex = 4 * ((Index)first + thread.x);
  float speed_squared = 0.0F;
  for (int axis = 0; axis < 3; ++axis) {
    const FloatPair x = component_of(view.layout, positions, thread.x, axis);
    const float v = component_of(view.layout, velocities, thread.x, axis).high;
    vertices[vertex + axis] =
        view.length_unit * ((x.high - view.centre[axis].high) + (x.low - view.centre[axis].low));
    speed_squared += v * v;
  }
  vertices[vertex + 3] = view.speed_unit * sqrtf(speed_squared);
}

__device__ inline void set_vertex_values(ThreadIndex thread, const float* values, float* vertices) {
  vertices[4 * (Index)thread.x + 3] = values[thread.x];
}

/// Thread (age, body) writes one vertex of a trail. Age 0 is the body itself; the others come from a ring of
/// `length` past moments, of which `recorded` have been written so far.
__device__ inline void gather_trails(ThreadIndex thread, int bodies, int length, int recorded,
                                     const float* ring, const float* vertices, float* trails) {
  const int moment = (recorded > thread.x ? recorded - thread.x : 0) % length;
  const Index own = 4 * (Index)thread.y;
  const Index past = 4 * (Index)moment * bodies + own;
  const Index to = 4 * ((Index)thread.y * (length + 1) + thread.x);
  for (int axis = 0; axis < 3; ++axis)
    trails[to + axis] = thread.x == 0 ? vertices[own + axis] : ring[past + axis];
  trails[to + 3] = vertices[own + 3];
}
