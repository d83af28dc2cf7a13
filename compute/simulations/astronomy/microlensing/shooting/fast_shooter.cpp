// The host side of the fast method: it uploads the tiles, and launches the kernels of fast_kernels.h on them.
#include <bit>
#include <utility>

#include "compute/device/launch.h"
#include "compute/simulations/astronomy/microlensing/shooting/ray_tiles.h"
#include "compute/simulations/astronomy/microlensing/shooting/shooter.h"

namespace warpglass::microlensing {
namespace {

class FastShooter final : public Shooter {
 public:
  /// The passes are sized for `processor`.
  FastShooter(Device& device, const LensPlane& plane, std::shared_ptr<const RayTiles> tiling,
              Processor processor)
      : plane_(plane),
        processor_(processor),
        tiling_(std::move(tiling)),
        geometry_(tiling_->geometry),
        tiles_(device, tiling_->tiles),
        stars_(device, tiling_->near_stars) {
    constexpr double pairs_per_ray = 7;
    costs_.reserve(geometry_.size());
    for (std::size_t i = 0; i < geometry_.size(); ++i) {
      const double tile_rays = 1.0 * geometry_[i].side * tiling_->tiles[i].rows;
      rays_ += tile_rays;
      cost_ += costs_.emplace_back(tile_rays * (pairs_per_ray + tiling_->tiles[i].stars));
    }
    const double max_pairs_per_pass = pairs_per_millisecond(processor);
    while (std::ldexp(cost_, -2 * levels_) > max_pairs_per_pass && levels_ < 15) ++levels_;
  }

  [[nodiscard]] std::int64_t passes() const override { return std::int64_t{1} << (2 * levels_); }
  [[nodiscard]] double cost() const override { return cost_; }
  [[nodiscard]] double rays() const override { return rays_; }

  [[nodiscard]] std::unique_ptr<Shooter> copied_to(Device& device) const override {
    return std::make_unique<FastShooter>(device, plane_, tiling_, processor_);
  }

  void shoot(std::int64_t first, std::int64_t count, Kernels /*kernels*/, RayCounts& counts) override {
    // The top base-4 digit of a pass picks every second ray along each axis, the next digit every fourth, and
    // so on.
    LineBatch batch{.stride_bits = levels_ - std::countr_zero(static_cast<std::uint64_t>(count)) / 2,
                    .pixels = plane_.pixels};
    for (int level = 0; level < batch.stride_bits; ++level)
      batch.pass_bits |= static_cast<unsigned>(first >> (2 * (levels_ - 1 - level)) & 3) << (2 * level);

    Device& device = counts.device();
    const double fraction = static_cast<double>(count) / static_cast<double>(passes());
    for (std::size_t end = 0; end < geometry_.size();) {
      batch.first_tile = static_cast<int>(end);
      batch.side = geometry_[end].side;
      const bool is_long = geometry_[end].is_long;
      const int lines = std::max(batch.side >> batch.stride_bits, 1);
      double rays = 0;
      double work = 0;
      do {
        rays += 1.0 * lines * lines;
        work += fraction * costs_[end++];
      } while (end < geometry_.size() && geometry_[end].side == batch.side &&
               geometry_[end].is_long == is_long &&
               rays + 1.0 * lines * lines <= RayCounts::max_rays_in_launch &&
               work + fraction * costs_[end] <= device.max_work_per_launch());
      const Size threads{lines, static_cast<int>(end) - batch.first_tile};
      Buffer<unsigned>& counters = counts.with_room_for(rays);
      is_long ? launch<shoot_long_lines>(device, threads, batch, tiles_, stars_, counters)
              : launch<shoot_lines>(device, threads, batch, tiles_, stars_, counters);
    }
  }

  [[nodiscard]] std::vector<TracedRay> trace(int count) const override {
    std::vector<TileRay> rays;
    for (unsigned i = 0; std::cmp_less(i, count) && !geometry_.empty(); ++i) {
      const std::size_t tile = random_bits(0, i, 0) % geometry_.size();
      const int side = geometry_[tile].side;
      rays.push_back({static_cast<int>(tile), side, static_cast<int>(random_bits(0, i, 1) % side),
                      static_cast<int>(random_bits(0, i, 2) % side)});
    }
    Buffer<TileRay> on_device(tiles_.device(), rays);
    launch<trace_lines>(tiles_.device(), {static_cast<int>(rays.size()), 1}, tiles_, stars_, on_device);
    std::vector<TracedRay> traced;
    for (const TileRay& ray : on_device.download()) {
      const Point centre = geometry_[ray.tile].centre;
      const double half = ray.side > 1 ? 0.5 * plane_.spacing * ray.side : 0;
      if (ray.exists != 0)
        traced.push_back({{centre.x + half * (ray.s + ray.t * (double{SKEW} / 64)), centre.y + half * ray.t},
                          {ray.landed.x, ray.landed.y}});
    }
    return traced;
  }

 private:
  LensPlane plane_;
  Processor processor_;
  std::shared_ptr<const RayTiles> tiling_;
  std::span<const RayTiles::Geometry> geometry_;
  std::vector<double> costs_;
  double cost_ = 0;
  double rays_ = 0;
  /// There are 4^levels passes: at least a thousand, so that each frame of a video can add one.
  int levels_ = 5;
  Buffer<RayTile> tiles_;
  Buffer<Star> stars_;
};

}  // namespace

std::unique_ptr<Shooter> make_fast_shooter(Device& device, const LensSettings& settings,
                                           const LensPlane& plane, std::span<const PointMass> stars) {
  const Processor processor = device.info().stated_processor();
  return std::make_unique<FastShooter>(
      device, plane,
      std::make_shared<const RayTiles>(plane, stars, settings.accuracy_pixels, settings.zoom, processor),
      processor);
}

}  // namespace warpglass::microlensing
