// SurfacePicture: one frame of a surface, made a batch of rays at a time. And the surface's depth map.
#pragma once

#include <optional>

#include "compute/core/batch_sizer.h"
#include "compute/simulations/geometry/algebraic/caster.h"
#include "compute/simulations/geometry/algebraic/picture_kernels.h"

namespace warpglass::algebraic {

struct Look {
  SurfaceColours colours{};
  bool has_shadows = true;
  int samples = 4;  ///< For each jagged pixel.
};

/// What one frame learns of its device's speed, for the next.
struct Pacing {
  BatchSizer first_pass;
  BatchSizer second_pass;
  std::optional<Seconds> first_pass_time;
};

/// The camera of a picture of that size, with the surface turned anticlockwise about z.
RayCamera camera_for(Viewpoint viewpoint, Size size, double turn_degrees);

/// The first pass casts a ray for every pixel, and the second casts several for each jagged one. A slow
/// device can make a coarse preview before them, which leaves no trace in the result.
class SurfacePicture {
 public:
  /// The caster and the pacing must outlive it.
  SurfacePicture(const RayCaster& caster, Pacing& pacing, RayCamera camera, double zoom, Look look);

  /// Makes a whole picture within a few hundredths of a second: the first pass, or else a preview.
  void hurry();
  /// Works for about that long.
  void advance(Seconds budget);

  [[nodiscard]] bool is_complete() const { return stage_ == Stage::complete; }
  /// Whether every pixel has been given a colour.
  [[nodiscard]] bool is_covered() const { return has_preview_ || stage_ != Stage::first_pass; }
  [[nodiscard]] double fraction_done() const;
  [[nodiscard]] double rays_cast() const { return rays_cast_; }

  [[nodiscard]] Size size() const { return {camera_.columns, camera_.rows}; }
  /// These copy the buffers, until the picture is complete.
  [[nodiscard]] std::shared_ptr<const Buffer<std::uint32_t>> pixels() const;
  [[nodiscard]] std::shared_ptr<const Buffer<float>> work() const;
  [[nodiscard]] std::shared_ptr<const Buffer<float>> depths() const;

 private:
  enum class Stage : std::uint8_t { first_pass, second_pass, complete };

  [[nodiscard]] int pixel_count(int stride) const;
  void cast(PixelBatch batch, int pixels);
  void do_batch(Seconds budget);
  void end_pass();

  const RayCaster* caster_;
  Pacing* pacing_;
  RayCamera camera_;
  CastOptions options_;
  Look look_;
  Stage stage_ = Stage::first_pass;
  bool has_preview_ = false;
  int pass_pixels_;
  int done_pixels_ = 0;
  double rays_cast_ = 0;
  Seconds time_spent_{0};
  std::shared_ptr<Buffer<std::uint32_t>> pixels_;
  std::shared_ptr<Buffer<float>> work_;
  std::shared_ptr<Buffer<float>> depths_;
  Buffer<unsigned> jagged_pixels_;
  Buffer<SurfaceRay> rays_;
  Buffer<SurfaceRay> shadow_rays_;
  Buffer<SurfaceHit> hits_;
  Buffer<SurfaceHit> shadow_hits_;
};

/// The z of the first hit along -z, on side × side pixels over the square round the ball; or NaN.
Buffer<float> depth_map(const RayCaster& caster, int side, double radius);

}  // namespace warpglass::algebraic
