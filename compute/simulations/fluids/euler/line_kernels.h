// Every scheme for gas, along one line of cells. The 2D and 3D solvers both use it, an axis at a time.
#pragma once

#include "compute/simulations/fluids/euler/gas_kernels.h"
#include "compute/simulations/fluids/euler/reconstruction_kernels.h"

/// A cell or a face, seen along an axis. In 2D there is no third velocity.
typedef struct {
  float density, normal, second, third, pressure;
  float solid;  ///< One in an obstacle.
} Site;

/// Of each conserved quantity, with momentum along the same three directions.
typedef struct {
  float mass, normal, second, third, energy;
} Transport;

/// Where a kernel makes a switch constant, the compiler drops what it turns off.
typedef struct {
  int reconstruction, hllc;
  int has_third;
  int has_bodies;  ///< Obstacles, or gravity along any axis.
  int climbs;      ///< This axis may be the one that gravity pulls along.
  float theta, least_speed;
} Method;

/// The same gas in a mirror across the axis, if `reflects`.
__device__ inline Site site_or_mirror(int reflects, Site site, Site source) {
  const Site chosen = {reflects ? source.density : site.density,   reflects ? -source.normal : site.normal,
                       reflects ? source.second : site.second,     reflects ? source.third : site.third,
                       reflects ? source.pressure : site.pressure, site.solid};
  return chosen;
}

/// The potential of gravity: its rise from each of five cells to the next, and from the middle one to each of
/// its faces.
typedef struct {
  float ab, bc, cd, de;
  float low, high;
} Climbs;

__device__ inline int spans_over(float ratio, float a, float b, float c, float d, float e) {
  return max_of(max_of(max_of(a, b), max_of(d, e)), c) >
         ratio * min_of(min_of(min_of(a, b), min_of(d, e)), c);
}

typedef struct {
  Site low, high;
} SiteFaces;

/// Only the pressure's departure from hydrostatic balance is reconstructed (Käppeli and Mishra, 2016), so in
/// a layer at rest both sides of every face agree.
__device__ inline Rises pressure_rises(Method method, Climbs climbs, int is_violent, Site a, Site b, Site c,
                                       Site d, Site e) {
  if (method.climbs) {
    const float below = b.solid > 0.0F ? 0.0F : 0.5F * (b.density + c.density) * climbs.bc;
    const float above = d.solid > 0.0F ? 0.0F : 0.5F * (d.density + c.density) * climbs.cd;
    a.pressure -= below + 0.5F * (a.density + b.density) * climbs.ab;
    b.pressure -= below;
    d.pressure += above;
    e.pressure += above + 0.5F * (e.density + d.density) * climbs.de;
  }
  Rises rises = rises_of(method.reconstruction, method.theta, is_violent, square(c.pressure), a.pressure,
                         b.pressure, c.pressure, d.pressure, e.pressure);
  if (method.climbs) {
    rises.low -= c.density * climbs.low;
    rises.high -= c.density * climbs.high;
  }
  return rises;
}

/// The gas at both faces of c. An obstacle is a mirror. Beside one the scheme is minmod, which never looks
/// behind it.
__device__ inline SiteFaces site_faces(Method method, Climbs climbs, Site a, Site b, Site c, Site d, Site e) {
  if (method.has_bodies) {
    b = site_or_mirror(b.solid > 0.0F, b, c);
    d = site_or_mirror(d.solid > 0.0F, d, c);
  }
  const int is_violent = (method.has_bodies & (a.solid + b.solid + d.solid + e.solid > 0.0F)) |
                         spans_over(12.0F, a.density, b.density, c.density, d.density, e.density) |
                         spans_over(4.0F, a.pressure, b.pressure, c.pressure, d.pressure, e.pressure);
  const float speed_squared = c.pressure / c.density;
#define RISES(member, size_squared)                                                                     \
  rises_of(method.reconstruction, method.theta, is_violent, size_squared, a.member, b.member, c.member, \
           d.member, e.member)
  const Rises none = {0.0F, 0.0F};
  const Rises density = RISES(density, square(c.density));
  const Rises normal = RISES(normal, speed_squared);
  const Rises second = RISES(second, speed_squared);
  const Rises third = method.has_third ? RISES(third, speed_squared) : none;
#undef RISES
  const Rises pressure = pressure_rises(method, climbs, is_violent, a, b, c, d, e);
  SiteFaces faces = {{c.density + density.low, c.normal + normal.low, c.second + second.low,
                      c.third + third.low, c.pressure + pressure.low, c.solid},
                     {c.density + density.high, c.normal + normal.high, c.second + second.high,
                      c.third + third.high, c.pressure + pressure.high, c.solid}};
  if (method.has_bodies || method.reconstruction != RECONSTRUCT_MINMOD) {
    faces.low.pressure = max_of(faces.low.pressure, 1e-3F * min_of(c.pressure, b.pressure));
    faces.high.pressure = max_of(faces.high.pressure, 1e-3F * min_of(c.pressure, d.pressure));
  }
  if (method.reconstruction != RECONSTRUCT_MINMOD) {
    // A parabola through a narrow trough, such as light gas makes with its image in a wall, can dip below
    // zero.
    faces.low.density = max_of(faces.low.density, 0.5F * min_of(c.density, b.density));
    faces.high.density = max_of(faces.high.density, 0.5F * min_of(c.density, d.density));
  }
  return faces;
}

__device__ inline float speed_squared_of(Method method, Site s) {
  return square(s.normal) + (method.has_third ? square(s.second) + square(s.third) : square(s.second));
}

/// Both fluxes are mixtures of the two sides: `carry` times each one's conserved quantities, a push, and its
/// work.
__device__ inline Transport mixed_flux(Gas gas, Method method, Site left, Site right, float carry_left,
                                       float carry_right, float push, float work) {
  const float from_left = carry_left * left.density;
  const float from_right = carry_right * right.density;
  const float kinetic =
      from_left * speed_squared_of(method, left) + from_right * speed_squared_of(method, right);
  const float heat = carry_left * left.pressure + carry_right * right.pressure;
  const Transport flux = {from_left + from_right, from_left * left.normal + from_right * right.normal + push,
                          from_left * left.second + from_right * right.second,
                          method.has_third ? from_left * left.third + from_right * right.third : 0.0F,
                          0.5F * kinetic + gas.heat_capacity * heat + work};
  return flux;
}

/// HLLC (Toro, Spruce and Speares) puts back the contact between the fastest waves, and so does not smear a
/// jump in density or a shear.
__device__ inline Transport hllc_flux(Gas gas, Method method, Site left, float c_left, Site right,
                                      float c_right) {
  const float slowest = min_of(left.normal - c_left, right.normal - c_right);
  const float fastest = max_of(left.normal + c_left, right.normal + c_right);
  const float swept_left = left.density * (slowest - left.normal);
  const float swept_right = right.density * (fastest - right.normal);
  const float contact =
      (right.pressure - left.pressure + (swept_left * left.normal - swept_right * right.normal)) /
      (swept_left - swept_right);
  const int is_left = contact >= 0.0F;
  const float speed = is_left ? left.normal : right.normal;
  const float pressure = is_left ? left.pressure : right.pressure;
  const float outer = is_left ? min_of(slowest, 0.0F) : max_of(fastest, 0.0F);
  const float star_pressure = pressure + (is_left ? swept_left : swept_right) * (contact - speed);
  // F* = (S*(S·q − F) + S·p*·(0, 1, S*)) / (S − S*), which with S = 0 is that side's own flux.
  const float fraction = outer == 0.0F ? 0.0F : outer / (outer - contact);
  const float carry = speed + fraction * (contact - speed);
  return mixed_flux(gas, method, left, right, is_left ? carry : 0.0F, is_left ? 0.0F : carry,
                    pressure + fraction * (star_pressure - pressure),
                    pressure * speed + fraction * (star_pressure * contact - pressure * speed));
}

/// From the high face of one cell and the low face of the next: by HLLC, or by the central-upwind flux.
__device__ inline Transport flux_between(Gas gas, Method method, Site high, Site low) {
  const Site left = method.has_bodies ? site_or_mirror(high.solid > 0.0F, high, low) : high;
  const Site right = method.has_bodies ? site_or_mirror(low.solid > 0.0F, low, high) : low;
  const float c_left = sqrtf(gas.gamma * left.pressure / left.density);
  const float c_right = sqrtf(gas.gamma * right.pressure / right.density);
  if (method.hllc) return hllc_flux(gas, method, left, c_left, right, c_right);

  const Upwinding weights = central_upwind(left.normal, c_left, right.normal, c_right, method.least_speed);
  const float push_left = weights.fraction_left * left.pressure;
  const float push_right = weights.fraction_right * right.pressure;
  return mixed_flux(gas, method, left, right, weights.carry_left, weights.carry_right, push_left + push_right,
                    push_left * left.normal + push_right * right.normal);
}

/// What leaves a cell, less what enters it.
__device__ inline Transport net_of(Transport in, Transport out) {
  const Transport net = {out.mass - in.mass, out.normal - in.normal, out.second - in.second,
                         out.third - in.third, out.energy - in.energy};
  return net;
}

/// The same with gravity: the cell's weight, and the work of lifting what crosses its faces.
__device__ inline Transport net_with_weight(Transport in, Transport out, float height_of_cell,
                                            float density) {
  Transport net = net_of(in, out);
  net.normal += height_of_cell * density;
  net.energy += 0.5F * height_of_cell * (out.mass + in.mass);
  return net;
}
