// Geometric hat beams. Each ray's weight falls linearly to zero at its two neighbours, so the sound between
// rays i and i + 1, which is called tube i, is a blend of those two.
#pragma once

#include "compute/simulations/acoustics/ray_kernels.h"

/// Evenly spaced receivers, one above another: a column of the picture, or a single hydrophone.
typedef struct {
  int stop;          ///< The stop at which it stands.
  int first, count;  ///< Its place in the array of pressures.
  float top, spacing;
  float x, bed_depth, bed_tilt;
  float bed_sign;  ///< The bed's reflection coefficient for a grazing wave.
} ReceiverLine;

/// What one tube brings to a line of receivers.
typedef struct {
  float power;  ///< cos θ₀ Δθ, its part of the source's power.
  int caustics;
} RayTube;

/// The loss, in decibels, that stands for silence.
#define SILENT_DB 200.0F

/// A thread for each tube counts the caustics that it has passed, where its two rays cross.
__device__ inline void count_caustics(ThreadIndex thread, int stop_count, int ray_count, float rounding,
                                      const SoundRay* records, int* totals, int* caustics) {
  int count = totals[thread.x];
  for (int i = 0; i < stop_count; ++i) {
    const Index at = (Index)i * ray_count + thread.x;
    const int bounces = records[at].bounces;
    // Every bounce and every caustic turns the tube upside down.
    const float width = (records[at + 1].z - records[at].z) * ((bounces + count) % 2 == 0 ? 1.0F : -1.0F);
    if (bounces >= 0 && bounces == records[at + 1].bounces && width < -rounding) ++count;
    caustics[at] = count;
  }
  totals[thread.x] = count;
}

/// The number of the line's receivers that lie above the depth z.
__device__ inline int receivers_above(ReceiverLine line, float z) {
  return (int)ceilf(min_of(max_of((z - line.top) / line.spacing, 0.0F), (float)line.count));
}

__device__ inline Phasor phasor_of(float amplitude, float cycles) {
  // A GPU's fast sine is accurate only within half a turn of zero.
  const float angle = 6.2831853F * (cycles - rintf(cycles));
  const Phasor wave = {amplitude * cosf(angle), amplitude * sinf(angle)};
  return wave;
}

/// Adds the tube between rays a and b to every `lanes`-th receiver of the line, starting from `lane`.
__device__ inline void add_tube(SoundSource source, ReceiverLine line, RayTube tube, SoundRay a, SoundRay b,
                                bool is_coherent, int lane, int lanes, GLOBAL_MEM Phasor* pressure) {
  const int end = receivers_above(line, max_of(a.z, b.z));
  int row = receivers_above(line, min_of(a.z, b.z));
  row += (lane - row) & (lanes - 1);
  if (row >= end) return;

  const float width = (b.z - a.z) + (b.z_rounding - a.z_rounding);
  const float secant_a = sqrtf(1.0F + a.slope * a.slope);
  const float secant_b = sqrtf(1.0F + b.slope * b.slope);
  // A tube closes at a caustic, where rays promise infinite sound. Diffraction keeps it about this wide.
  const float waves = 6.2831853F * source.frequency * line.x / source.speed;
  const float narrowest = 0.5F * line.x * tube.power * inverse_cube_root(max_of(waves, 1.0F));
  // Energy stays within the tube: amplitude² = c cos θ₀ Δθ / (c₀ x |Δz| cos θ).
  const float intensity = 0.5F * (a.c * secant_a + b.c * secant_b) * tube.power /
                          (source.speed * line.x * max_of(fabsf(width), narrowest));
  // Across the tube the amplitude goes as cos θ, as it does for any point source. That smooths a wide, steep
  // tube.
  const float weight_a = 2.0F * secant_b / (secant_a + secant_b);
  // The phase is a parabola across the tube, since its gradient, f sin θ / c, is known on both rays.
  const float lag = (b.periods - a.periods) + (b.phase - a.phase);
  const float bulge =
      0.5F * width * source.frequency * (a.slope / (secant_a * a.c) - b.slope / (secant_b * b.c));

  for (; row < end; row += lanes) {
    const float u = min_of(max_of((line.top + (float)row * line.spacing - a.z) / (b.z - a.z), 0.0F), 1.0F);
    const float hat_a = (1.0F - u) * weight_a;
    const float hat_b = u * (2.0F - weight_a);
    Phasor sum = pressure[line.first + row];
    if (is_coherent) {
      const float cycles = a.phase + u * (lag + (1.0F - u) * bulge) - 0.25F * (float)(tube.caustics % 4);
      const Phasor gain = {hat_a * a.gain.re + hat_b * b.gain.re, hat_a * a.gain.im + hat_b * b.gain.im};
      const Phasor arrival = phasor_product(gain, phasor_of(sqrtf(intensity), cycles));
      sum.re += arrival.re;
      sum.im += arrival.im;
    } else {
      sum.re += intensity * (hat_a + hat_b) * (hat_a * phasor_power(a.gain) + hat_b * phasor_power(b.gain));
    }
    pressure[line.first + row] = sum;
  }
}

/// Adds a tube that a duct holds more tightly than a wave can be held. Its sound is shared out as a hat that
/// reaches `spread` above and below its ray, and is folded back at the surface and the bed.
__device__ inline void add_spread_tube(SoundSource source, ReceiverLine line, RayTube tube, SoundRay ray,
                                       float width, float spread, bool is_coherent, int lane, int lanes,
                                       GLOBAL_MEM Phasor* pressure) {
  const float secant = sqrtf(1.0F + ray.slope * ray.slope);
  const float flux = ray.c * secant * tube.power / (source.speed * line.x);  // The intensity times the width.
  const float cycles_per_metre = source.frequency * ray.slope / (secant * ray.c);
  const int end = receivers_above(line, ray.z + spread);
  int row = receivers_above(line, ray.z - spread);
  for (row += (lane - row) & (lanes - 1); row < end; row += lanes) {
    const float z = line.top + (float)row * line.spacing;
    Phasor sum = pressure[line.first + row];
    for (int image = 0; image < 3; ++image) {
      const float offset = (image == 0 ? z : (image == 1 ? -z : 2.0F * line.bed_depth - z)) - ray.z;
      const float sign = image == 0 ? 1.0F : (image == 1 ? -1.0F : line.bed_sign);
      const float hat = (spread - fabsf(offset)) / (spread * spread);
      if (hat <= 0.0F) continue;
      if (is_coherent) {
        const float cycles = ray.phase + offset * cycles_per_metre - 0.25F * (float)(tube.caustics % 4);
        const Phasor arrival = phasor_product(ray.gain, phasor_of(sign * hat * sqrtf(flux * width), cycles));
        sum.re += arrival.re;
        sum.im += arrival.im;
      } else {
        sum.re += sign * sign * hat * flux * phasor_power(ray.gain);
      }
    }
    pressure[line.first + row] = sum;
  }
}

/// Sums all the tubes at each line. A line is shared by `lanes` threads, a power of two: on a GPU they are a
/// warp, which reads each ray once. Every receiver has one owner, which adds the tubes in order. So the sum
/// needs no atomics, and is the same for any number of lanes.
__device__ inline void sum_hat_beams(ThreadIndex thread, SoundSource source, const ReceiverLine* lines,
                                     int first_line, int lanes, int first_stop, int ray_count,
                                     const SoundRay* records, const float* powers, const float* spreads,
                                     const int* caustics, int is_coherent, Phasor* pressure) {
  const ReceiverLine line = lines[first_line + thread.x / lanes];
  const int lane = thread.x % lanes;
  const Index start = (Index)(line.stop - first_stop) * ray_count;
  const float fresnel_radius = sqrtf(line.x * source.speed / source.frequency);
  for (int i = 0; i + 1 < ray_count; ++i) {
    const SoundRay a = records[start + i];
    const SoundRay b = records[start + i + 1];
    if (a.bounces < 0 || b.bounces < 0) continue;
    const RayTube tube = {powers[i], caustics[start + i]};
    // A duct has taken hold of a tube by its first caustic. Diffraction needs some distance to spread it.
    const float spread = tube.caustics > 0 ? min_of(spreads[i], fresnel_radius) : 0.0F;
    if (spread > fabsf(b.z - a.z)) {
      add_spread_tube(source, line, tube, a, fabsf(b.z - a.z), spread, is_coherent != 0, lane, lanes,
                      pressure);
      continue;
    }
    const int more_bounces = b.bounces - a.bounces;
    const int more_at_surface = b.surface_bounces - a.surface_bounces;
    if (more_bounces == 0 && more_at_surface == 0)
      add_tube(source, line, tube, a, b, is_coherent != 0, lane, lanes, pressure);
    if (more_bounces * more_bounces != 1 || (more_at_surface != 0 && more_at_surface != more_bounces))
      continue;

    // One ray has bounced and the other is about to, so the tube is folded. Each ray pairs with the other's
    // image.
    const float depth = more_at_surface != 0 ? 0.0F : line.bed_depth;
    const float tilt = more_at_surface != 0 ? 0.0F : line.bed_tilt;
    for (int side = 0; side < 2; ++side) {
      const SoundRay ray = side == 0 ? a : b;
      SoundRay image = mirror_ray(side == 0 ? b : a, depth, tilt, source.frequency);
      image.gain = ray.gain;
      // Rays much further apart than in open water were parted long ago, as by a summit, and bound no tube.
      const float secant2 = 1.0F + ray.slope * ray.slope;
      const bool is_torn = fabsf(image.z - ray.z) > 16.0F * line.x * tube.power * secant2 * sqrtf(secant2);
      if (image.bounces >= 0 && !is_torn)
        add_tube(source, line, tube, ray, image, is_coherent != 0, lane, lanes, pressure);
    }
  }
}

/// TL = −20 log₁₀ |p|. An incoherent sum has left |p|² in the real part.
__device__ inline float transmission_loss(Phasor sum, int is_coherent) {
  const float intensity = is_coherent != 0 ? phasor_power(sum) : sum.re;
  return intensity > 1e-20F ? -10.0F * log10f(intensity) : SILENT_DB;
}

/// Turns the pressures, which are stored column by column, into rows of the picture from `first_row` on. Only
/// the top `wet_rows` of each column have a value.
__device__ inline void transmission_loss_map(ThreadIndex thread, int columns, int rows, int first_row,
                                             const int* wet_rows, const Phasor* pressure, int is_coherent,
                                             float* map) {
  const int row = first_row + thread.y;
  map[(Index)thread.y * columns + thread.x] =
      row < wet_rows[thread.x] ? transmission_loss(pressure[(Index)thread.x * rows + row], is_coherent)
                               : not_a_number();
}
