// Reconstructs the gas at a cell's two faces from a line of five cells, with minmod or WENO. The 2D and 3D
// solvers both use it, one axis at a time.
#pragma once

#include "compute/simulations/fluids/euler/kernels/weno_kernels.h"

/// The primitive variables of a cell or a face, rotated to face along an axis. u_n is the velocity along that
/// axis, and u_t1 and u_t2 are tangential. In 2D there is no u_t2.
typedef struct {
  float rho, u_n, u_t1, u_t2, p;
  float solid;  ///< One in an obstacle, and otherwise zero.
} Primitive3D;

/// The method along one axis. Where a kernel makes a switch constant, the compiler drops the code that it
/// turns off.
typedef struct {
  int reconstruction, hllc;
  int is_3d;
  int has_solids_or_gravity;  ///< Whether the run has obstacles, or gravity along any axis.
  int has_gravity;            ///< Whether gravity may pull along this axis.
  float theta, min_speed;
} AxisMethod;

/// If `reflects`, returns the mirror image of `source` in a wall across the axis. Otherwise returns `cell`.
__device__ inline Primitive3D mirror_if(int reflects, Primitive3D cell, Primitive3D source) {
  const Primitive3D chosen = {reflects ? source.rho : cell.rho,   reflects ? -source.u_n : cell.u_n,
                              reflects ? source.u_t1 : cell.u_t1, reflects ? source.u_t2 : cell.u_t2,
                              reflects ? source.p : cell.p,       cell.solid};
  return chosen;
}

/// The changes in gravitational potential along five cells, a to e.
typedef struct {
  float ab, bc, cd, de;  ///< From each cell to the next.
  float low, high;       ///< From the centre of c to each of its faces.
} PotentialSteps;

/// Whether the largest of five values is over `ratio` times the smallest.
__device__ inline int varies_by_over(float ratio, float a, float b, float c, float d, float e) {
  return max_of(max_of(max_of(a, b), max_of(d, e)), c) >
         ratio * min_of(min_of(min_of(a, b), min_of(d, e)), c);
}

/// The gas just inside a cell's two faces.
typedef struct {
  Primitive3D low, high;
} FaceStates;

/// Only the pressure's departure from hydrostatic balance is reconstructed (Käppeli and Mishra, 2016), so in
/// a layer at rest both sides of every face agree.
__device__ inline FaceDeltas pressure_deltas(AxisMethod method, PotentialSteps potential,
                                             int near_strong_jump, Primitive3D a, Primitive3D b,
                                             Primitive3D c, Primitive3D d, Primitive3D e) {
  if (method.has_gravity) {
    const float below = b.solid > 0.0F ? 0.0F : 0.5F * (b.rho + c.rho) * potential.bc;
    const float above = d.solid > 0.0F ? 0.0F : 0.5F * (d.rho + c.rho) * potential.cd;
    a.p -= below + 0.5F * (a.rho + b.rho) * potential.ab;
    b.p -= below;
    d.p += above;
    e.p += above + 0.5F * (e.rho + d.rho) * potential.de;
  }
  FaceDeltas dp = face_deltas(method.reconstruction, method.theta, near_strong_jump, square(c.p), a.p, b.p,
                              c.p, d.p, e.p);
  if (method.has_gravity) {
    dp.low -= c.rho * potential.low;
    dp.high -= c.rho * potential.high;
  }
  return dp;
}

/// The gas at both faces of c. An obstacle acts as a mirror. Beside one the scheme falls back on minmod,
/// which never reads the cell behind it.
__device__ inline FaceStates reconstruct_faces(AxisMethod method, PotentialSteps potential, Primitive3D a,
                                               Primitive3D b, Primitive3D c, Primitive3D d, Primitive3D e) {
  if (method.has_solids_or_gravity) {
    b = mirror_if(b.solid > 0.0F, b, c);
    d = mirror_if(d.solid > 0.0F, d, c);
  }
  const int near_strong_jump =
      (method.has_solids_or_gravity & (a.solid + b.solid + d.solid + e.solid > 0.0F)) |
      varies_by_over(12.0F, a.rho, b.rho, c.rho, d.rho, e.rho) |
      varies_by_over(4.0F, a.p, b.p, c.p, d.p, e.p);
  const float typical_u_squared = c.p / c.rho;
#define DELTAS(member, size_squared)                                                                   \
  face_deltas(method.reconstruction, method.theta, near_strong_jump, size_squared, a.member, b.member, \
              c.member, d.member, e.member)
  const FaceDeltas none = {0.0F, 0.0F};
  const FaceDeltas drho = DELTAS(rho, square(c.rho));
  const FaceDeltas du_n = DELTAS(u_n, typical_u_squared);
  const FaceDeltas du_t1 = DELTAS(u_t1, typical_u_squared);
  const FaceDeltas du_t2 = method.is_3d ? DELTAS(u_t2, typical_u_squared) : none;
#undef DELTAS
  const FaceDeltas dp = pressure_deltas(method, potential, near_strong_jump, a, b, c, d, e);

  FaceStates faces = {
      {c.rho + drho.low, c.u_n + du_n.low, c.u_t1 + du_t1.low, c.u_t2 + du_t2.low, c.p + dp.low, c.solid},
      {c.rho + drho.high, c.u_n + du_n.high, c.u_t1 + du_t1.high, c.u_t2 + du_t2.high, c.p + dp.high,
       c.solid}};
  if (method.has_solids_or_gravity || method.reconstruction != RECONSTRUCT_MINMOD) {
    faces.low.p = max_of(faces.low.p, 1e-3F * min_of(c.p, b.p));
    faces.high.p = max_of(faces.high.p, 1e-3F * min_of(c.p, d.p));
  }
  if (method.reconstruction != RECONSTRUCT_MINMOD) {
    // A parabola through a narrow trough, such as light gas makes with its image in a wall, can dip below
    // zero.
    faces.low.rho = max_of(faces.low.rho, 0.5F * min_of(c.rho, b.rho));
    faces.high.rho = max_of(faces.high.rho, 0.5F * min_of(c.rho, d.rho));
  }
  return faces;
}
