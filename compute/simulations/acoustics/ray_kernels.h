// Ray tracing, with a thread for each ray. A ray is followed in x, its horizontal distance from the source,
// by fourth-order Runge–Kutta steps that end on the surface and the bed.
#pragma once

#include "compute/simulations/acoustics/ocean_kernels.h"

typedef struct {
  float range;
  float direction;  ///< 1 for rays that head to greater ranges, and −1 for the others.
  float frequency;
  float speed;       ///< The sound speed at the source.
  float absorption;  ///< The water's, in nepers for each metre.
} SoundSource;

typedef struct {
  float z, z_rounding;  ///< The depth, and what rounding has left out of it.
  float slope;          ///< dz/dx, or tan θ.
  float c;              ///< The sound speed here.
  /// The ray's lag behind a level wave at the source's speed, in whole periods and a fraction of one. A
  /// single float for the travel time would lose the phase within a few kilometres.
  float periods, phase;
  Phasor gain;                   ///< What reflections and absorption have left of its amplitude.
  int surface_bounces, bounces;  ///< `bounces` counts the bed's too. It is −1 once the ray has ended.
} SoundRay;

/// A place where the rays are recorded.
typedef struct {
  float x;     ///< Its distance from the source.
  float step;  ///< Its distance from the stop before, which is more precise than a difference of two x.
} RayStop;

/// The derivatives of a ray's depth, slope and lag with respect to x.
typedef struct {
  float z, slope, phase;
} RayRates;

/// A ray whose power falls below this has ended, in effect.
#define FAINTEST_RAY 1e-10F

/// The ray equations. A ray curves towards slower water, at the rate −(∂c/∂n)/c.
__device__ inline RayRates ray_rates(SoundSource source, SoundSpeed at, float slope) {
  const float secant2 = 1.0F + slope * slope;
  const float slowness = 1.0F / at.c;
  // This is sec θ − 1, in a form that stays precise for a nearly level ray.
  const float detour = slope * slope / (1.0F + sqrtf(secant2));
  const RayRates rates = {slope, secant2 * (slope * source.direction * at.dc_dr - at.dc_dz) * slowness,
                          source.frequency * slowness * (detour + (source.speed - at.c) / source.speed)};
  return rates;
}

/// One Runge–Kutta step of length h from the range r, where the rates are k1.
__device__ inline SoundRay step_ray(OceanGrid grid, GLOBAL_MEM const CubicCell* speeds, SoundSource source,
                                    SoundRay ray, RayRates k1, float r, float h) {
  const float half_step = 0.5F * h;
  const float middle = r + source.direction * half_step;
  const RayRates k2 = ray_rates(source, sound_speed_at(grid, speeds, middle, ray.z + half_step * k1.z),
                                ray.slope + half_step * k1.slope);
  const RayRates k3 = ray_rates(source, sound_speed_at(grid, speeds, middle, ray.z + half_step * k2.z),
                                ray.slope + half_step * k2.slope);
  const SoundSpeed end = sound_speed_at(grid, speeds, r + source.direction * h, ray.z + h * k3.z);
  const RayRates k4 = ray_rates(source, end, ray.slope + h * k3.slope);
  const float sixth = h * (1.0F / 6.0F);

  // Kahan's summation: a beam's level comes from the small gap between two rays, which rounding would blur.
  const float descent = sixth * (k1.z + 2.0F * (k2.z + k3.z) + k4.z) + ray.z_rounding;
  const float z = ray.z + descent;
  ray.z_rounding = descent - (z - ray.z);
  ray.z = z;
  ray.slope += sixth * (k1.slope + 2.0F * (k2.slope + k3.slope) + k4.slope);
  ray.c = end.c;
  ray.phase += sixth * (k1.phase + 2.0F * (k2.phase + k3.phase) + k4.phase);
  ray.periods += rintf(ray.phase);
  ray.phase -= rintf(ray.phase);
  if (source.absorption > 0.0F) {
    const Phasor left = {expf(-source.absorption * h * sqrtf(1.0F + k2.z * k2.z)), 0.0F};
    ray.gain = phasor_product(ray.gain, left);
  }
  return ray;
}

/// The ray's image, at the same x, in a plane that lies at `depth` there and has the slope `tilt`. An image
/// that heads back towards the source has ended.
__device__ inline SoundRay mirror_ray(SoundRay ray, float depth, float tilt, float frequency) {
  const float cos_twice = (1.0F - tilt * tilt) / (1.0F + tilt * tilt);
  const float sin_twice = 2.0F * tilt / (1.0F + tilt * tilt);
  const float secant = sqrtf(1.0F + ray.slope * ray.slope);
  const float forward = cos_twice + sin_twice * ray.slope;  // The ratio of the new cos θ to the old.
  if (forward < 1e-4F * secant) {
    ray.bounces = -1;
    return ray;
  }
  const float height = depth - ray.z;
  ray.z = depth + height / forward;
  ray.z_rounding = 0.0F;
  ray.slope = (sin_twice - cos_twice * ray.slope) / forward;
  ray.phase += frequency * height * sin_twice * secant / (forward * ray.c);
  return ray;
}

__device__ inline SoundRay reflect_ray(SoundRay ray, bool at_surface, SeaBed bed, Sediment sediment,
                                       SoundSource source) {
  const float tilt = at_surface ? 0.0F : source.direction * bed.slope;
  const float sin_grazing =
      fabsf(ray.slope - tilt) / sqrtf((1.0F + ray.slope * ray.slope) * (1.0F + tilt * tilt));
  const Phasor inversion = {-1.0F, 0.0F};
  // A spent ray goes on for one more bounce, because it still marks the edge of its neighbour's beam.
  ray.bounces = phasor_power(ray.gain) < FAINTEST_RAY ? -1 : ray.bounces + 1;
  ray.surface_bounces += at_surface ? 1 : 0;
  ray.gain =
      phasor_product(ray.gain, at_surface ? inversion : rayleigh_reflection(sediment, ray.c, sin_grazing));
  return mirror_ray(ray, at_surface ? 0.0F : bed.depth, tilt, source.frequency);
}

/// How far a parabola goes before it has closed a gap.
__device__ inline float distance_to_close(float gap, float rate, float acceleration) {
  const float discriminant = rate * rate + 2.0F * acceleration * max_of(gap, 0.0F);
  if (discriminant < 0.0F || (rate <= 0.0F && acceleration <= 0.0F)) return 1e30F;
  return rate > 0.0F ? 2.0F * max_of(gap, 0.0F) / (rate + sqrtf(discriminant))
                     : (sqrtf(discriminant) - rate) / acceleration;
}

/// The longest step that misses no detail of the ocean. `scales` has the height of that detail in each row.
__device__ inline float longest_ray_step(OceanGrid grid, GLOBAL_MEM const float* scales, SoundRay ray,
                                         SeaBed bed) {
  float h = scales[table_cell(ray.z * grid.rows_per_metre, grid.rows)] / (fabsf(ray.slope) + 0.05F);
  if (grid.columns > 1) h = min_of(h, 1.0F / grid.columns_per_metre);
  if (grid.steepest_bed > 0.0F)
    h = min_of(h, 0.5F / grid.bed_cells_per_metre +
                      max_of(bed.depth - ray.z, 0.0F) / (grid.steepest_bed + fabsf(ray.slope)));
  return h;
}

/// Carries each ray on through `stop_count` stops, and records it at each. Neighbouring threads write
/// neighbouring records.
__device__ inline void trace_sound_rays(ThreadIndex thread, OceanGrid grid, const CubicCell* speeds,
                                        const float* scales, const CubicCell* depths, Sediment sediment,
                                        SoundSource source, const RayStop* stops, int first_stop,
                                        int stop_count, int ray_count, SoundRay* rays, SoundRay* records) {
  SoundRay ray = rays[thread.x];
  for (int i = 0; i < stop_count; ++i) {
    const RayStop stop = stops[first_stop + i];
    float left = stop.step;
    for (int steps = 0; left > 0.0F && ray.bounces >= 0; ++steps) {
      const float r = source.range + source.direction * (stop.x - left);
      const RayRates k1 = ray_rates(source, sound_speed_at(grid, speeds, r, ray.z), ray.slope);
      const SeaBed bed = sea_bed_at(grid, depths, r);
      const float to_surface = distance_to_close(ray.z, -ray.slope, -k1.slope);
      const float to_bed = distance_to_close(bed.depth - ray.z, ray.slope - source.direction * bed.slope,
                                             k1.slope - bed.curvature);
      const float to_boundary = min_of(to_surface, to_bed);
      // From afar the parabola is only a guess, so the ray stops short and aims again.
      const float longest = longest_ray_step(grid, scales, ray, bed);
      const bool is_near = to_boundary < 0.15F * longest;
      const bool lands = is_near && to_boundary <= left;
      const float h = min_of(left, is_near ? to_boundary : min_of(longest, 0.9F * to_boundary));
      ray = step_ray(grid, speeds, source, ray, k1, r, h);
      left -= h;
      if (lands)
        ray = reflect_ray(ray, to_surface < to_bed, sea_bed_at(grid, depths, r + source.direction * h),
                          sediment, source);
      // A ray that turns vertical, or creeps along a boundary in ever smaller hops, would never arrive.
      if (!(fabsf(ray.slope) < 1e4F) || steps > 1 << 15) ray.bounces = -1;
    }
    records[(Index)i * ray_count + thread.x] = ray;
  }
  rays[thread.x] = ray;
}
