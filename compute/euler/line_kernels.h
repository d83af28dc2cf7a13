// Every scheme for gas, along one line of cells. The 2D and 3D solvers both use it, an axis at a time.
#pragma once

#include "compute/euler/gas_kernels.h"
#include "compute/euler/reconstruction_kernels.h"

/// A cell, seen along an axis.
typedef struct {
  float density, normal, second, third, pressure;
  float height;  ///< The potential of gravity.
  float solid;   ///< One in an obstacle.
} Site;

/// Of each conserved quantity, with momentum along the same three directions.
typedef struct {
  float mass, normal, second, third, energy;
} Transport;

typedef struct {
  float theta;
  int hllc;
  float least_speed;
} Method;

/// The same gas in a mirror across the axis, if `reflects`.
PORTABLE Site site_or_mirror(int reflects, Site site, Site source) {
  const Site chosen = {reflects ? source.density : site.density,
                       reflects ? -source.normal : site.normal,
                       reflects ? source.second : site.second,
                       reflects ? source.third : site.third,
                       reflects ? source.pressure : site.pressure,
                       reflects ? source.height : site.height,
                       site.solid};
  return chosen;
}

/// How much the pressure falls from one cell to the next in a gas at rest.
PORTABLE float weight_between(Site from, Site to) {
  return 0.5F * (from.density + to.density) * (to.height - from.height);
}

PORTABLE int spans_over(float ratio, float a, float b, float c, float d, float e) {
  return max_of(max_of(max_of(a, b), max_of(d, e)), c) >
         ratio * min_of(min_of(min_of(a, b), min_of(d, e)), c);
}

/// The gas at c's face towards d, which lies `climb` higher.
///
/// Only the pressure's departure from hydrostatic balance is reconstructed (Käppeli and Mishra, 2016), so in
/// a layer at rest both sides of every face agree. An obstacle is a mirror, which hides whatever is behind
/// it.
PORTABLE Site gas_at_face(int reconstruction, float theta, float climb, Site a, Site b, Site c, Site d,
                          Site e) {
  a = site_or_mirror(a.solid + b.solid > 0.0F, a, site_or_mirror(b.solid > 0.0F, b, d));
  e = site_or_mirror(e.solid + d.solid > 0.0F, e, site_or_mirror(d.solid > 0.0F, d, b));
  b = site_or_mirror(b.solid > 0.0F, b, c);
  d = site_or_mirror(d.solid > 0.0F, d, c);
  const int is_violent = (a.solid + b.solid + d.solid + e.solid > 0.0F) |
                         spans_over(12.0F, a.density, b.density, c.density, d.density, e.density) |
                         spans_over(4.0F, a.pressure, b.pressure, c.pressure, d.pressure, e.pressure);
  const float size_of_speed = sqrtf(c.pressure / c.density);
  const float below = weight_between(c, b);
  const float above = weight_between(c, d);
  const float pressure_rise = rise_to_face(
      reconstruction, theta, is_violent, c.pressure, a.pressure + (below + weight_between(b, a)),
      b.pressure + below, c.pressure, d.pressure + above, e.pressure + (above + weight_between(d, e)));
  const Site face = {
      c.density + rise_to_face(reconstruction, theta, is_violent, c.density, a.density, b.density, c.density,
                               d.density, e.density),
      c.normal + rise_to_face(reconstruction, theta, is_violent, size_of_speed, a.normal, b.normal, c.normal,
                              d.normal, e.normal),
      c.second + rise_to_face(reconstruction, theta, is_violent, size_of_speed, a.second, b.second, c.second,
                              d.second, e.second),
      c.third + rise_to_face(reconstruction, theta, is_violent, size_of_speed, a.third, b.third, c.third,
                             d.third, e.third),
      max_of(c.pressure + (pressure_rise - c.density * climb), 1e-3F * min_of(c.pressure, d.pressure)),
      0.0F,
      c.solid};
  return face;
}

PORTABLE float energy_of(Gas gas, Site s) {
  return gas.heat_capacity * s.pressure +
         0.5F * s.density * (square(s.normal) + (square(s.second) + square(s.third)));
}

/// Both fluxes are mixtures of the two sides: `carry` times each one's conserved quantities, a push, and its
/// work.
PORTABLE Transport mixed_flux(Gas gas, Site left, Site right, float carry_left, float carry_right, float push,
                              float work) {
  const float from_left = carry_left * left.density;
  const float from_right = carry_right * right.density;
  const Transport flux = {from_left + from_right, from_left * left.normal + from_right * right.normal + push,
                          from_left * left.second + from_right * right.second,
                          from_left * left.third + from_right * right.third,
                          carry_left * energy_of(gas, left) + carry_right * energy_of(gas, right) + work};
  return flux;
}

/// The central-upwind flux, which sees only the fastest wave each way; or HLLC (Toro, Spruce and Speares),
/// which puts back the contact between them, and so does not smear a jump in density or a shear.
PORTABLE Transport flux_between(Gas gas, Method method, Site left, Site right) {
  const float c_left = sqrtf(gas.gamma * left.pressure / left.density);
  const float c_right = sqrtf(gas.gamma * right.pressure / right.density);
  const Upwinding plain = central_upwind(left.normal, c_left, right.normal, c_right, method.least_speed);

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
  const float share = outer == 0.0F ? 0.0F : outer / (outer - contact);
  const float carry = speed + share * (contact - speed);

  const float push_left = plain.share_left * left.pressure;
  const float push_right = plain.share_right * right.pressure;
  return mixed_flux(gas, left, right, method.hllc ? (is_left ? carry : 0.0F) : plain.carry_left,
                    method.hllc ? (is_left ? 0.0F : carry) : plain.carry_right,
                    method.hllc ? pressure + share * (star_pressure - pressure) : push_left + push_right,
                    method.hllc ? pressure * speed + share * (star_pressure * contact - pressure * speed)
                                : push_left * left.normal + push_right * right.normal);
}

/// The height of cell `index` of `count` above cell `from`, in cells. A ghost has that of the cell it copies.
PORTABLE float cells_above(int from, int index, int count, int low_kind, int high_kind) {
  const int below = low_kind == BOUNDARY_WALL ? -1 - index : (low_kind == BOUNDARY_PERIODIC ? index : 0);
  const int beyond = high_kind == BOUNDARY_WALL ? 2 * count - 1 - index
                                                : (high_kind == BOUNDARY_PERIODIC ? index : count - 1);
  return (float)((index < 0 ? below : (index >= count ? beyond : index)) - from);
}

/// Through the face between c and d.
PORTABLE Transport flux_through(int reconstruction, Gas gas, Method method, float face_height, Site a, Site b,
                                Site c, Site d, Site e, Site f) {
  const Site left = gas_at_face(reconstruction, method.theta, face_height - c.height, a, b, c, d, e);
  const Site right = gas_at_face(reconstruction, method.theta, face_height - d.height, f, e, d, c, b);
  return flux_between(gas, method, site_or_mirror(c.solid > 0.0F, left, right),
                      site_or_mirror(d.solid > 0.0F, right, left));
}

typedef struct {
  Site a, b, c, d, e, f, g;
} Line;

/// What leaves the middle cell of a line, less what enters it. Its height is zero, and its faces lie `climb`
/// below and above.
PORTABLE Transport outflow_of(int reconstruction, Gas gas, Method method, float climb, Line l) {
  const Transport in = flux_through(reconstruction, gas, method, -climb, l.a, l.b, l.c, l.d, l.e, l.f);
  const Transport out = flux_through(reconstruction, gas, method, climb, l.b, l.c, l.d, l.e, l.f, l.g);
  // Gravity is part of it: the cell's weight, and the work of lifting what crosses its faces.
  const Transport net = {out.mass - in.mass, (out.normal - in.normal) + 2.0F * climb * l.d.density,
                         out.second - in.second, out.third - in.third,
                         (out.energy - in.energy) + climb * (out.mass + in.mass)};
  return net;
}

/// Written as a correction, so that the two shares add up to exactly one.
PORTABLE float mixed_stage(Stage stage, int frozen, float first, float from, float change, float earlier) {
  const float stepped = from - change;
  return frozen ? earlier : stepped + stage.kept * (first - stepped);
}
