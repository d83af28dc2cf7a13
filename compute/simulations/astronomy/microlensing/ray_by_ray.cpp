#include "compute/simulations/astronomy/microlensing/ray_by_ray.h"

#include <cmath>

#include "compute/device/launch.h"
#include "compute/simulations/astronomy/microlensing/star_tree.h"
#include "compute/simulations/astronomy/microlensing/tuned.h"

namespace warpglass::microlensing {
namespace {

constexpr double pairs_to_aim_and_land = 40;

Shooting shooting_for(const LensPlane& plane, Processor processor, double pairs_per_ray) {
  // However many the stars, a pass must have enough rays to fill the device.
  const double filling = processor == Processor::discrete_gpu ? 0x1p19 : 0;
  const double rays_per_pass = std::max(pairs_in_a_moment(processor) / pairs_per_ray, filling);
  constexpr double least_passes = 1024;  // So that each frame of a video can gain one.
  const double max_tiles = std::max(std::min(rays_per_pass, 1.2 * plane.rays() / least_passes), 2048.0);
  int bits = 0;
  const auto tiles_along = [&bits](double cells) { return std::ceil(std::ldexp(cells, -bits)); };
  while (tiles_along(plane.columns) * tiles_along(plane.rows) > max_tiles && bits < 15) ++bits;
  return {.spacing = static_cast<float>(plane.spacing),
          .columns = static_cast<int>(plane.columns),
          .rows = static_cast<int>(plane.rows),
          .tiles_across = static_cast<int>(tiles_along(plane.columns)),
          .tiles = static_cast<int>(tiles_along(plane.columns) * tiles_along(plane.rows)),
          .tile_bits = bits,
          .stretch_x = static_cast<float>(plane.stretch.x),
          .stretch_y = static_cast<float>(plane.stretch.y),
          .pixels = plane.pixels,
          .pixels_per_unit = static_cast<float>(plane.pixels_per_unit),
          .left = static_cast<float>(plane.map.x.low),
          .bottom = static_cast<float>(plane.map.y.low)};
}

class RayByRay : public Shooter {
 public:
  RayByRay(Device& device, const LensPlane& plane, double pairs_per_ray)
      : device_(&device),
        pairs_per_ray_(pairs_per_ray + pairs_to_aim_and_land),
        shooting_(shooting_for(plane, device.processor(), pairs_per_ray_)) {}

  [[nodiscard]] std::int64_t passes() const final { return std::int64_t{1} << (2 * shooting_.tile_bits); }
  [[nodiscard]] double cost() const final { return rays() * pairs_per_ray_; }
  [[nodiscard]] double rays() const final { return 1.0 * shooting_.columns * shooting_.rows; }

  void shoot(std::int64_t first, std::int64_t count, Kernels kernels, RayCounts& counts) final {
    constexpr double max_passes_in_launch = 1 << 15;
    const auto most = static_cast<std::int64_t>(
        std::min(max_passes_in_launch, RayCounts::max_rays_in_launch / shooting_.tiles));
    for (std::int64_t done = 0; done < count; done += most) {
      const Size items{shooting_.tiles, static_cast<int>(std::min(most, count - done))};
      launch_passes(items, static_cast<int>(first + done), kernels,
                    counts.with_room_for(static_cast<double>(items.count())));
    }
  }

  [[nodiscard]] std::vector<Traced> trace(int count) const final {
    // Odd, so that it does not keep to one column.
    const int stride = (shooting_.tiles / count) | 1;
    Buffer<Ray> rays(*device_, (shooting_.tiles + stride - 1) / stride);
    launch_trace(stride, rays);
    std::vector<Traced> traced;
    for (const Ray& ray : rays.download()) {
      const Landing landing = landing_of(shooting_, ray);
      if (ray.exists != 0) traced.push_back({{ray.x, ray.y}, {landing.x, landing.y}});
    }
    return traced;
  }

 protected:
  virtual void launch_passes(Size items, int first_pass, Kernels kernels, Buffer<unsigned>& counts) = 0;
  virtual void launch_trace(int stride, Buffer<Ray>& rays) const = 0;

  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] Shooting shooting() const { return shooting_; }

 private:
  Device* device_;
  double pairs_per_ray_;
  Shooting shooting_;
};

class DirectShooter final : public RayByRay {
 public:
  DirectShooter(Device& on, const LensPlane& plane, std::span<const Star> stars)
      : RayByRay(on, plane, static_cast<double>(stars.size())), stars_(on, stars) {}

 private:
  [[nodiscard]] std::vector<Leg> legs() const {
    constexpr int stars_in_leg = Device::max_work_per_thread / 8;  // A tuned thread takes eight rays.
    const auto stars = static_cast<int>(stars_.size());
    std::vector<Leg> all;
    for (Leg leg{}; leg.is_last == 0; all.push_back(leg)) {
      const int end = std::min(leg.end + stars_in_leg, stars);
      leg = {leg.end, end, end == stars ? 1 : 0};
    }
    return all;
  }

  void launch_passes(Size items, int first_pass, Kernels kernels, Buffer<unsigned>& counts) override {
    const bool tuned = kernels == Kernels::tuned;
    if (tuned && device().backend() == Backend::cpu)
      return logged_loop("shoot_bundle", "compute/simulations/astronomy/microlensing/tuned_cpu.cpp",
                         [&] { shoot_on_cpu(shooting(), first_pass, items.y, stars_, counts); });
    Buffer<float> bends(device(), legs().size() > 1 ? 2 * items.count() : 0);
    for (const Leg leg : legs()) {
#if WARPGLASS_HAS_CUDA
      if (tuned && device().backend() == Backend::cuda) {
        shoot_on_cuda(shooting(), first_pass, items.y, leg, stars_, bends, counts);
        continue;
      }
#endif
      launch<shoot_rays>(device(), items, shooting(), first_pass, leg, stars_, bends, counts);
    }
  }

  void launch_trace(int stride, Buffer<Ray>& rays) const override {
    for (const Leg leg : legs())
      launch<trace_rays>(device(), {static_cast<int>(rays.size()), 1}, shooting(), stride, leg, stars_, rays);
  }

  Buffer<Star> stars_;
};

class TreeShooter final : public RayByRay {
 public:
  TreeShooter(Device& on, const LensPlane& plane, std::span<const StarGroup> groups, double opening_angle)
      : RayByRay(on, plane, pairs_for(static_cast<double>(groups.size()), opening_angle)),
        groups_(on, groups) {}

 private:
  /// A group costs about as much as twenty pairs, and a ray meets a ring of them at each level.
  static double pairs_for(double groups, double opening_angle) {
    return 20 * std::min(groups, 6 * std::log2(groups + 1) / (opening_angle * opening_angle));
  }

  void launch_passes(Size items, int first_pass, Kernels /*kernels*/, Buffer<unsigned>& counts) override {
    launch<shoot_through_tree>(device(), items, shooting(), first_pass, static_cast<int>(groups_.size()),
                               groups_, counts);
  }

  void launch_trace(int stride, Buffer<Ray>& rays) const override {
    launch<trace_through_tree>(device(), {static_cast<int>(rays.size()), 1}, shooting(), stride,
                               static_cast<int>(groups_.size()), groups_, rays);
  }

  Buffer<StarGroup> groups_;
};

}  // namespace

std::unique_ptr<Shooter> make_direct_shooter(Device& device, const LensPlane& plane,
                                             std::span<const PointMass> stars) {
  std::vector<Star> scaled;
  scaled.reserve(stars.size());
  for (const auto& [x, y, mass] : stars)
    scaled.push_back(
        {static_cast<float>(x / mass), static_cast<float>(y / mass), static_cast<float>(1 / mass), 0});
  return std::make_unique<DirectShooter>(device, plane, scaled);
}

std::unique_ptr<Shooter> make_tree_shooter(Device& device, const LensPlane& plane,
                                           std::vector<PointMass> stars, double opening_angle) {
  return std::make_unique<TreeShooter>(device, plane, star_tree(std::move(stars), opening_angle),
                                       opening_angle);
}

}  // namespace warpglass::microlensing
