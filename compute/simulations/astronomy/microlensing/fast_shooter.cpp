#include "compute/simulations/astronomy/microlensing/fast_shooter.h"

#include <bit>
#include <utility>

#include "compute/device/launch.h"
#include "compute/simulations/astronomy/microlensing/ray_tiles.h"

namespace warpglass::microlensing {
namespace {

class FastShooter final : public Shooter {
 public:
  FastShooter(Device& device, const LensPlane& plane, RayTiles found)
      : plane_(plane),
        places_(std::move(found.places)),
        tiles_(device, found.tiles),
        stars_(device, found.near_stars) {
    constexpr double pairs_in_a_ray = 7;
    costs_.reserve(places_.size());
    for (std::size_t i = 0; i < places_.size(); ++i) {
      const double tile_rays = 1.0 * places_[i].side * found.tiles[i].rows;
      rays_ += tile_rays;
      cost_ += costs_.emplace_back(tile_rays * (pairs_in_a_ray + found.tiles[i].stars));
    }
    while (std::ldexp(cost_, -2 * levels_) > pairs_in_a_moment(device.processor()) && levels_ < 15) ++levels_;
  }

  [[nodiscard]] std::int64_t passes() const override { return std::int64_t{1} << (2 * levels_); }
  [[nodiscard]] double cost() const override { return cost_; }
  [[nodiscard]] double rays() const override { return rays_; }

  void shoot(std::int64_t first, std::int64_t count, Kernels /*kernels*/, RayCounts& counts) override {
    // The highest digits of a pass pick every second ray, the next every fourth, and so on.
    Volley volley{.stride_bits = levels_ - std::countr_zero(static_cast<std::uint64_t>(count)) / 2,
                  .pixels = plane_.pixels};
    for (int level = 0; level < volley.stride_bits; ++level)
      volley.path |= static_cast<unsigned>(first >> (2 * (levels_ - 1 - level)) & 3) << (2 * level);

    Device& device = counts.device();
    const double fraction = static_cast<double>(count) / static_cast<double>(passes());
    for (std::size_t end = 0; end < places_.size();) {
      volley.first_tile = static_cast<int>(end);
      volley.side = places_[end].side;
      const bool is_long = places_[end].is_long;
      const int lines = std::max(volley.side >> volley.stride_bits, 1);
      double rays = 0;
      double work = 0;
      do {
        rays += 1.0 * lines * lines;
        work += fraction * costs_[end++];
      } while (end < places_.size() && places_[end].side == volley.side && places_[end].is_long == is_long &&
               rays + 1.0 * lines * lines <= RayCounts::max_rays_in_launch &&
               work + fraction * costs_[end] <= device.max_work_per_launch());
      const Size items{lines, static_cast<int>(end) - volley.first_tile};
      Buffer<unsigned>& room = counts.with_room_for(rays);
      is_long ? launch<shoot_long_lines>(device, items, volley, tiles_, stars_, room)
              : launch<shoot_lines>(device, items, volley, tiles_, stars_, room);
    }
  }

  [[nodiscard]] std::vector<Traced> trace(int count) const override {
    std::vector<TileRay> rays;
    for (unsigned i = 0; std::cmp_less(i, count) && !places_.empty(); ++i) {
      const std::size_t tile = random_bits(0, i, 0) % places_.size();
      const int side = places_[tile].side;
      rays.push_back({static_cast<int>(tile), side, static_cast<int>(random_bits(0, i, 1) % side),
                      static_cast<int>(random_bits(0, i, 2) % side)});
    }
    Buffer<TileRay> on_device(tiles_.device(), rays);
    launch<trace_lines>(tiles_.device(), {static_cast<int>(rays.size()), 1}, tiles_, stars_, on_device);
    std::vector<Traced> traced;
    for (const TileRay& ray : on_device.download()) {
      const Point centre = places_[ray.tile].centre;
      const double half = ray.side > 1 ? 0.5 * plane_.spacing * ray.side : 0;
      if (ray.exists != 0)
        traced.push_back({{centre.x + half * (ray.s + ray.t * (double{LEAN} / 64)), centre.y + half * ray.t},
                          {ray.landing.x, ray.landing.y}});
    }
    return traced;
  }

 private:
  LensPlane plane_;
  std::vector<RayTiles::Place> places_;
  std::vector<double> costs_;
  double cost_ = 0;
  double rays_ = 0;
  int levels_ = 5;  ///< At least a thousand passes, so that each frame of a video can gain one.
  Buffer<RayTile> tiles_;
  Buffer<Star> stars_;
};

}  // namespace

std::unique_ptr<Shooter> make_fast_shooter(Device& device, const LensSettings& settings,
                                           const LensPlane& plane, std::span<const PointMass> stars) {
  return std::make_unique<FastShooter>(
      device, plane, RayTiles(plane, stars, settings.accuracy_pixels, settings.zoom, device.processor()));
}

}  // namespace warpglass::microlensing
