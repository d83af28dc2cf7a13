// Each batch takes five launches: aim, cast, aim at the lamp, cast again, and shade.
#include "compute/simulations/geometry/algebraic/picture.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "compute/base/interruption.h"
#include "compute/device/launch.h"
#include "compute/device/primitives/primitives.h"

namespace warpglass::algebraic {
namespace {

constexpr int rays_per_unit = 512;
constexpr Seconds longest_wait{0.03};

void store(float (&to)[3], Point3 from) {
  to[0] = static_cast<float>(from.x);
  to[1] = static_cast<float>(from.y);
  to[2] = static_cast<float>(from.z);
}

/// Tiles at the picture's edge are counted whole.
int tiled_pixels(Size size, int stride) {
  return ceil_div(size.x, RAY_TILE_COLUMNS * stride) * ceil_div(size.y, RAY_TILE_ROWS * stride) *
         RAY_TILE_COLUMNS * RAY_TILE_ROWS;
}

Seconds time_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::steady_clock::now() - start;
}

}  // namespace

RayCamera camera_for(Viewpoint viewpoint, Size size, double turn_degrees) {
  viewpoint.pixels = size;
  const Eye eye = viewpoint.eye({}, 2);
  const double distance = 2 * Viewpoint::distance;
  const double angle = -turn_degrees * std::numbers::pi / 180;
  const auto turned = [cos = std::cos(angle), sin = std::sin(angle)](Point3 a) {
    return Point3{cos * a.x - sin * a.y, sin * a.x + cos * a.y, a.z};
  };
  const Point3 towards_lamp = -0.5 * eye.right + 0.62 * eye.up - 0.72 * eye.forward;
  RayCamera camera{.inverse_distance = static_cast<float>(1 / distance), .columns = size.x, .rows = size.y};
  store(camera.target, turned(eye.position + distance * eye.forward));
  store(camera.right, turned(distance / eye.focal_pixels * eye.right));
  store(camera.up, turned(distance / eye.focal_pixels * eye.up));
  store(camera.forward, turned(eye.forward));
  store(camera.towards_lamp, turned(1 / length(towards_lamp) * towards_lamp));
  return camera;
}

SurfacePicture::SurfacePicture(const RayCaster& caster, Pacing& pacing, RayCamera camera, double zoom,
                               Look look)
    : caster_(&caster),
      pacing_(&pacing),
      camera_(camera),
      options_(options_for(caster.code(), zoom)),
      look_(look),
      pass_pixels_(pixel_count(1)),
      pixels_(std::make_shared<Buffer<std::uint32_t>>(caster.device(), size().count())),
      work_(std::make_shared<Buffer<float>>(caster.device(), size().count())),
      depths_(std::make_shared<Buffer<float>>(caster.device(), size().count())),
      jagged_pixels_(caster.device(), look.samples > 1 ? pass_pixels_ : 0),
      rays_(caster.device(),
            std::min(caster.max_rays(), ceil_div(pass_pixels_, rays_per_unit) * rays_per_unit)),
      shadow_rays_(caster.device(), look.has_shadows ? rays_.size() : 0),
      hits_(caster.device(), rays_.size()),
      shadow_hits_(caster.device(), shadow_rays_.size()) {}

int SurfacePicture::pixel_count(int stride) const { return tiled_pixels(size(), stride); }

void SurfacePicture::cast(PixelBatch batch, int pixels) {
  Device& device = caster_->device();
  const int rays = pixels * batch.samples;
  launch<aim_camera_rays>(device, {rays, 1}, camera_, batch, jagged_pixels_, rays_);
  caster_->cast(options_, rays_, rays, hits_);
  if (look_.has_shadows) {
    CastOptions options = options_;
    options.is_shadow = 1;
    launch<aim_shadow_rays>(device, {rays, 1}, camera_, options.difference_step, rays_, hits_, shadow_rays_);
    caster_->cast(options, shadow_rays_, rays, shadow_hits_);
  }
  launch<shade_surface>(device, {pixels, 1}, camera_, look_.colours, batch, jagged_pixels_, rays_, hits_,
                        look_.has_shadows ? 1 : 0, shadow_hits_, *pixels_, *work_, *depths_);
  device.finish();
}

void SurfacePicture::hurry() {
  constexpr int coarsest = 24;
  // Each preview measures the device again, and another follows only if it could be much finer.
  for (int last = 2 * coarsest; pacing_->first_pass_time.value_or(Seconds(unlimited)) > longest_wait;) {
    const double fits = std::sqrt(pacing_->first_pass_time.value_or(Seconds(unlimited)) / longest_wait);
    const int stride = static_cast<int>(std::min<double>(std::ceil(fits), coarsest));
    if (3 * stride > 2 * last) return;
    const auto start = std::chrono::steady_clock::now();
    const auto most = static_cast<int>(rays_.size());
    for (int first = 0; first < pixel_count(stride); first += most) {
      throw_if_cancelled();
      cast({.first = first, .samples = 1, .stride = stride}, std::min(most, pixel_count(stride) - first));
    }
    pacing_->first_pass_time = time_since(start) * stride * stride;
    has_preview_ = true;
    last = stride;
  }
  const auto start = std::chrono::steady_clock::now();
  while (stage_ == Stage::first_pass && time_since(start) < 3 * longest_wait) do_batch(longest_wait);
  if (stage_ == Stage::first_pass) pacing_->first_pass_time = time_spent_ * pass_pixels_ / done_pixels_;
}

void SurfacePicture::advance(Seconds budget) {
  const auto start = std::chrono::steady_clock::now();
  while (!is_complete() && time_since(start) < budget) do_batch(budget);
}

void SurfacePicture::do_batch(Seconds budget) {
  const auto start = std::chrono::steady_clock::now();
  const bool is_first = stage_ == Stage::first_pass;
  const int samples = is_first ? 1 : look_.samples;
  const int pixels_per_unit = rays_per_unit / samples;
  const int left = pass_pixels_ - done_pixels_;
  const int most_units =
      std::min(ceil_div(left, pixels_per_unit), static_cast<int>(rays_.size()) / rays_per_unit);
  (is_first ? pacing_->first_pass : pacing_->second_pass).run(budget, most_units, [&](std::int64_t units) {
    const int pixels = std::min(static_cast<int>(units) * pixels_per_unit, left);
    cast({done_pixels_, samples, 1, is_first ? 0 : 1}, pixels);
    done_pixels_ += pixels;
    rays_cast_ += pixels * samples;
  });
  time_spent_ += time_since(start);
  if (done_pixels_ == pass_pixels_) end_pass();
}

void SurfacePicture::end_pass() {
  done_pixels_ = 0;
  if (std::exchange(stage_, Stage::complete) == Stage::first_pass) {
    pacing_->first_pass_time = time_spent_;
    if (look_.samples == 1) return;
    // In a list, the jagged pixels fill whole warps.
    Buffer<unsigned> flags(caster_->device(), jagged_pixels_.size());
    launch<flag_jagged_pixels>(caster_->device(), {pass_pixels_, 1}, camera_.columns, camera_.rows, *pixels_,
                               flags);
    pass_pixels_ = static_cast<int>(compact_indices(flags, jagged_pixels_));
    if (pass_pixels_ > 0) stage_ = Stage::second_pass;
  }
}

double SurfacePicture::fraction_done() const {
  if (is_complete()) return 1;
  return (1.0 * done_pixels_ / pass_pixels_ + (stage_ == Stage::second_pass ? 1 : 0)) / 2;
}

std::shared_ptr<const Buffer<std::uint32_t>> SurfacePicture::pixels() const {
  return is_complete() ? pixels_ : pixels_->saved();
}

std::shared_ptr<const Buffer<float>> SurfacePicture::work() const {
  return stage_ == Stage::first_pass ? work_->saved() : work_;
}

std::shared_ptr<const Buffer<float>> SurfacePicture::depths() const {
  return stage_ == Stage::first_pass ? depths_->saved() : depths_;
}

Buffer<float> depth_map(const RayCaster& caster, int side, double radius) {
  Device& device = caster.device();
  const float pixel = 2.0F / static_cast<float>(side);
  const RayCamera camera{
      .right = {pixel, 0, 0}, .up = {0, pixel, 0}, .forward = {0, 0, -1}, .columns = side, .rows = side};
  const int count = tiled_pixels({side, side}, 1);
  const int most = std::min(caster.max_rays(), count);
  Buffer<float> depths(device, Size{side, side}.count());
  Buffer<SurfaceRay> rays(device, most);
  Buffer<SurfaceHit> hits(device, most);
  const Buffer<unsigned> no_list(device, 0);
  BatchSizer sizer;
  for (int first = 0; first < count;) {
    throw_if_cancelled();
    sizer.run(longest_wait, ceil_div(most, rays_per_unit), [&](std::int64_t units) {
      const PixelBatch batch{.first = first, .samples = 1, .stride = 1};
      const int length = std::min(static_cast<int>(units) * rays_per_unit, count - first);
      launch<aim_camera_rays>(device, {length, 1}, camera, batch, no_list, rays);
      caster.cast(options_for(caster.code(), 1), rays, length, hits);
      launch<store_depths>(device, {length, 1}, batch, side, static_cast<float>(radius), hits, depths);
      device.finish();
      first += length;
    });
  }
  return depths;
}

}  // namespace warpglass::algebraic
