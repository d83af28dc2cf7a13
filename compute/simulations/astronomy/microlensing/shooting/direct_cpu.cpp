// The direct method on the CPU, with its loops arranged for vector instructions.
#include <array>

#include "compute/device/cpu/loops.h"
#include "compute/simulations/astronomy/microlensing/shooting/direct_tuned.h"

namespace warpglass::microlensing {
namespace {

constexpr int packet_size = 64;

/// The portable kernel's inner loop runs over stars and sums them, which a compiler may not reorder into
/// vectors. With the loops swapped, each vector lane sums for its own ray.
void shoot_packet(RayLattice lattice, int first_tile, int pass, std::span<const Star> stars,
                  unsigned* counts) {
  std::array<Ray, packet_size> rays{};
  std::array<float, packet_size> x{};
  std::array<float, packet_size> y{};
  std::array<float, packet_size> alpha_x{};
  std::array<float, packet_size> alpha_y{};
  for (int i = 0; i < packet_size; ++i) {
    rays[i] = make_ray(lattice, first_tile + i, pass);
    x[i] = rays[i].x;
    y[i] = rays[i].y;
  }
  for (const Star star : stars) {
    for (int i = 0; i < packet_size; ++i) {
      const Ray deflected = deflect({x[i], y[i], 1, alpha_x[i], alpha_y[i]}, star);
      alpha_x[i] = deflected.alpha_x;
      alpha_y[i] = deflected.alpha_y;
    }
  }
  for (int i = 0; i < packet_size; ++i)
    count_ray(lattice, {x[i], y[i], rays[i].exists, alpha_x[i], alpha_y[i]}, counts);
}

}  // namespace

void shoot_on_cpu(RayLattice lattice, int first_pass, int passes, const Buffer<Star>& stars,
                  Buffer<unsigned>& counts) {
  const std::size_t packets = (lattice.tiles + packet_size - 1) / packet_size;
  cpu::parallel_for(packets * passes, 4, [&](std::size_t begin, std::size_t end) {
    cpu::vectorised([&] {
      for (std::size_t i = begin; i < end; ++i) {
        shoot_packet(lattice, static_cast<int>(i % packets) * packet_size,
                     first_pass + static_cast<int>(i / packets), {stars.data(), stars.size()}, counts.data());
      }
    });
  });
}

}  // namespace warpglass::microlensing
