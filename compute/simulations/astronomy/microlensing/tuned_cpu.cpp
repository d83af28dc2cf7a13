#include <array>

#include "compute/device/cpu/loops.h"
#include "compute/simulations/astronomy/microlensing/tuned.h"

namespace warpglass::microlensing {
namespace {

constexpr int bundle = 64;

/// The portable kernel's inner loop runs over stars and sums them, which a compiler may not reorder into
/// vectors. With the loops swapped, each vector lane sums for its own ray.
void shoot_bundle(Shooting shooting, int first_tile, int pass, std::span<const Star> stars,
                  unsigned* counts) {
  std::array<Ray, bundle> rays{};
  std::array<float, bundle> x{};
  std::array<float, bundle> y{};
  std::array<float, bundle> bend_x{};
  std::array<float, bundle> bend_y{};
  for (int i = 0; i < bundle; ++i) {
    rays[i] = aim(shooting, first_tile + i, pass);
    x[i] = rays[i].x;
    y[i] = rays[i].y;
  }
  for (const Star star : stars) {
    for (int i = 0; i < bundle; ++i) {
      const Ray bent = deflect({x[i], y[i], 1, bend_x[i], bend_y[i]}, star);
      bend_x[i] = bent.bend_x;
      bend_y[i] = bent.bend_y;
    }
  }
  for (int i = 0; i < bundle; ++i) land(shooting, {x[i], y[i], rays[i].exists, bend_x[i], bend_y[i]}, counts);
}

}  // namespace

void shoot_on_cpu(Shooting shooting, int first_pass, int passes, const Buffer<Star>& stars,
                  Buffer<unsigned>& counts) {
  const std::size_t bundles = (shooting.tiles + bundle - 1) / bundle;
  cpu::parallel_for(bundles * passes, 4, [&](std::size_t begin, std::size_t end) {
    cpu::vectorised([&] {
      for (std::size_t i = begin; i < end; ++i) {
        shoot_bundle(shooting, static_cast<int>(i % bundles) * bundle,
                     first_pass + static_cast<int>(i / bundles), {stars.data(), stars.size()}, counts.data());
      }
    });
  });
}

}  // namespace warpglass::microlensing
