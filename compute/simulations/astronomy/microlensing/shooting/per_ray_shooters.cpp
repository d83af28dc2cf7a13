// The host side of the direct and tree methods, in which each ray sums its own deflection.
#include <cmath>

#include "compute/device/launch.h"
#include "compute/simulations/astronomy/microlensing/shooting/direct_tuned.h"
#include "compute/simulations/astronomy/microlensing/shooting/shooter.h"
#include "compute/simulations/astronomy/microlensing/shooting/star_tree.h"

namespace warpglass::microlensing {
namespace {

/// Making a ray and counting it cost about as much as this many ray–star pairs.
constexpr double overhead_pairs_per_ray = 40;

RayLattice lattice_for(const LensPlane& plane, Processor processor, double pairs_per_ray) {
  // However many stars there are, a pass must have enough rays to fill the device.
  const double rays_to_fill_device = processor == Processor::discrete_gpu ? 0x1p19 : 0;
  const double rays_per_pass =
      std::max(pairs_per_millisecond(processor) / pairs_per_ray, rays_to_fill_device);
  constexpr double min_passes = 1024;  // Each frame of a video can then add a pass.
  const double max_tiles = std::max(std::min(rays_per_pass, 1.2 * plane.rays() / min_passes), 2048.0);
  int bits = 0;
  const auto tiles_along = [&bits](double cells) { return std::ceil(std::ldexp(cells, -bits)); };
  while (tiles_along(plane.columns) * tiles_along(plane.rows) > max_tiles && bits < 15) ++bits;
  return {.spacing = static_cast<float>(plane.spacing),
          .columns = static_cast<int>(plane.columns),
          .rows = static_cast<int>(plane.rows),
          .tiles_across = static_cast<int>(tiles_along(plane.columns)),
          .tiles = static_cast<int>(tiles_along(plane.columns) * tiles_along(plane.rows)),
          .tile_bits = bits,
          .a11 = static_cast<float>(plane.jacobian.x),
          .a22 = static_cast<float>(plane.jacobian.y),
          .pixels = plane.pixels,
          .pixels_per_unit = static_cast<float>(plane.pixels_per_unit),
          .left = static_cast<float>(plane.map.x.low),
          .bottom = static_cast<float>(plane.map.y.low)};
}

class PerRayShooter : public Shooter {
 public:
  PerRayShooter(Device& device, const LensPlane& plane, double star_pairs_per_ray)
      : device_(&device),
        pairs_per_ray_(star_pairs_per_ray + overhead_pairs_per_ray),
        lattice_(lattice_for(plane, device.info().stated_processor(), pairs_per_ray_)) {}
  PerRayShooter(Device& device, const PerRayShooter& other)
      : device_(&device), pairs_per_ray_(other.pairs_per_ray_), lattice_(other.lattice_) {}

  [[nodiscard]] std::int64_t passes() const final { return std::int64_t{1} << (2 * lattice_.tile_bits); }
  [[nodiscard]] double cost() const final { return rays() * pairs_per_ray_; }
  [[nodiscard]] double rays() const final { return 1.0 * lattice_.columns * lattice_.rows; }

  void shoot(std::int64_t first, std::int64_t count, Kernels kernels, RayCounts& counts) final {
    constexpr double max_passes_in_launch = 1 << 15;
    const auto passes_per_launch = static_cast<std::int64_t>(
        std::min(max_passes_in_launch, RayCounts::max_rays_in_launch / lattice_.tiles));
    for (std::int64_t done = 0; done < count; done += passes_per_launch) {
      const Size threads{lattice_.tiles, static_cast<int>(std::min(passes_per_launch, count - done))};
      launch_passes(threads, static_cast<int>(first + done), kernels,
                    counts.with_room_for(static_cast<double>(threads.count())));
    }
  }

  [[nodiscard]] std::vector<TracedRay> trace(int count) const final {
    // The stride is odd, so that the rays do not all come from one column.
    const int stride = (lattice_.tiles / count) | 1;
    Buffer<Ray> rays(*device_, (lattice_.tiles + stride - 1) / stride);
    launch_trace(stride, rays);
    std::vector<TracedRay> traced;
    for (const Ray& ray : rays.download()) {
      const MapPosition landed = lens_equation(lattice_, ray);
      if (ray.exists != 0) traced.push_back({{ray.x, ray.y}, {landed.x, landed.y}});
    }
    return traced;
  }

 protected:
  virtual void launch_passes(Size threads, int first_pass, Kernels kernels, Buffer<unsigned>& counts) = 0;
  virtual void launch_trace(int stride, Buffer<Ray>& rays) const = 0;

  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] RayLattice lattice() const { return lattice_; }
  [[nodiscard]] double pairs_per_ray() const { return pairs_per_ray_; }

 private:
  Device* device_;
  double pairs_per_ray_;
  RayLattice lattice_;
};

class DirectShooter final : public PerRayShooter {
 public:
  DirectShooter(Device& owner, const LensPlane& plane, std::vector<Star> stars)
      : PerRayShooter(owner, plane, static_cast<double>(stars.size())),
        host_stars_(std::move(stars)),
        stars_(owner, host_stars_) {}
  DirectShooter(Device& owner, const DirectShooter& other)
      : PerRayShooter(owner, other), stars_(owner, other.host_stars_) {}

  [[nodiscard]] std::unique_ptr<Shooter> copied_to(Device& owner) const override {
    return std::make_unique<DirectShooter>(owner, *this);
  }

 private:
  [[nodiscard]] std::vector<StarRange> star_ranges() const {
    // A thread of the tuned kernel takes eight rays. A pass, which is never split, has a ray for each tile.
    const auto stars_per_launch = static_cast<int>(
        std::clamp(device().max_work_per_launch() / lattice().tiles, 1.0, Device::max_work_per_thread / 8));
    const auto stars = static_cast<int>(stars_.size());
    std::vector<StarRange> ranges;
    for (StarRange range{}; range.is_last == 0; ranges.push_back(range)) {
      const int end = std::min(range.end + stars_per_launch, stars);
      range = {range.end, end, end == stars ? 1 : 0};
    }
    return ranges;
  }

  void launch_passes(Size threads, int first_pass, Kernels kernels, Buffer<unsigned>& counts) override {
    const bool tuned = kernels == Kernels::tuned;
    if (tuned && device().backend() == Backend::cpu)
      return logged_loop("shoot_packet", "compute/simulations/astronomy/microlensing/shooting/direct_cpu.cpp",
                         [&] { shoot_on_cpu(lattice(), first_pass, threads.y, stars_, counts); });
    Buffer<float> alphas(device(), star_ranges().size() > 1 ? 2 * threads.count() : 0);
    for (const StarRange range : star_ranges()) {
#if WARPGLASS_HAS_CUDA
      if (tuned && device().backend() == Backend::cuda) {
        shoot_on_cuda(lattice(), first_pass, threads.y, range, stars_, alphas, counts);
        continue;
      }
#endif
      launch<shoot_rays>(device(), threads, lattice(), first_pass, range, stars_, alphas, counts);
    }
  }

  void launch_trace(int stride, Buffer<Ray>& rays) const override {
    for (const StarRange range : star_ranges())
      launch<trace_rays>(device(), {static_cast<int>(rays.size()), 1}, lattice(), stride, range, stars_,
                         rays);
  }

  std::vector<Star> host_stars_;
  Buffer<Star> stars_;
};

class TreeShooter final : public PerRayShooter {
 public:
  TreeShooter(Device& owner, const LensPlane& plane, std::vector<StarNode> nodes, double opening_angle)
      : PerRayShooter(owner, plane, pairs_for(static_cast<double>(nodes.size()), opening_angle)),
        host_nodes_(std::move(nodes)),
        nodes_(owner, host_nodes_) {}
  TreeShooter(Device& owner, const TreeShooter& other)
      : PerRayShooter(owner, other), nodes_(owner, other.host_nodes_) {}

  [[nodiscard]] std::unique_ptr<Shooter> copied_to(Device& owner) const override {
    return std::make_unique<TreeShooter>(owner, *this);
  }

 private:
  /// A node costs about as much as twenty ray–star pairs, and a ray visits a ring of nodes on each level.
  static double pairs_for(double nodes, double opening_angle) {
    return 20 * std::min(nodes, 6 * std::log2(nodes + 1) / (opening_angle * opening_angle));
  }

  void launch_passes(Size threads, int first_pass, Kernels /*kernels*/, Buffer<unsigned>& counts) override {
    // Even one pass may be too long for a slow GPU.
    const auto tiles_per_launch =
        static_cast<int>(std::clamp(device().max_work_per_launch() / pairs_per_ray(), 1.0, 1.0 * threads.x));
    for (int first_tile = 0; first_tile < threads.x; first_tile += tiles_per_launch) {
      launch<shoot_through_tree>(device(), {std::min(tiles_per_launch, threads.x - first_tile), threads.y},
                                 lattice(), first_tile, first_pass, static_cast<int>(nodes_.size()), nodes_,
                                 counts);
    }
  }

  void launch_trace(int stride, Buffer<Ray>& rays) const override {
    launch<trace_through_tree>(device(), {static_cast<int>(rays.size()), 1}, lattice(), stride,
                               static_cast<int>(nodes_.size()), nodes_, rays);
  }

  std::vector<StarNode> host_nodes_;
  Buffer<StarNode> nodes_;
};

}  // namespace

std::unique_ptr<Shooter> make_direct_shooter(Device& device, const LensPlane& plane,
                                             std::span<const PointMass> stars) {
  std::vector<Star> scaled;
  scaled.reserve(stars.size());
  for (const auto& [x, y, mass] : stars)
    scaled.push_back(
        {static_cast<float>(x / mass), static_cast<float>(y / mass), static_cast<float>(1 / mass), 0});
  return std::make_unique<DirectShooter>(device, plane, std::move(scaled));
}

std::unique_ptr<Shooter> make_tree_shooter(Device& device, const LensPlane& plane,
                                           std::vector<PointMass> stars, double opening_angle) {
  return std::make_unique<TreeShooter>(device, plane, build_star_tree(std::move(stars), opening_angle),
                                       opening_angle);
}

}  // namespace warpglass::microlensing
