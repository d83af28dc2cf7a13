// Compiled once for each PRECISION, in a namespace of that file's own.
#pragma once

#include <array>
#include <tuple>
#include <utility>

#include "compute/base/interruption.h"
#include "compute/device/cpu/loops.h"
#include "compute/device/portable.h"
#include "compute/simulations/astronomy/nbody/cpu_pulls.h"
#include "compute/simulations/astronomy/nbody/layout_kernels.h"

// NOLINTBEGIN(google-build-namespaces, misc-anonymous-namespace-in-header, misc-definitions-in-headers)
namespace warpglass::nbody {
namespace {

#include "compute/simulations/astronomy/nbody/body_kernels.h"

constexpr int max_lanes = 64;

/// Of `lanes` targets at a time, with an array for each component, so that the loop over them is vector
/// instructions.
template <int lanes, bool potentials>
void sum_for(int first_target, int count, Real softening_squared, const Body* bodies, Body* totals) {
  using Lanes = std::array<std::array<Real, lanes>, 4>;
  Lanes high{};
#if PRECISION == 1
  Lanes low{};
#endif

  for (int i = 0; i < lanes; ++i) {
    const Body& own = bodies[first_target + i];
    std::tie(high[0][i], high[1][i], high[2][i]) = std::tuple(own.high.x, own.high.y, own.high.z);
#if PRECISION == 1
    std::tie(low[0][i], low[1][i], low[2][i]) = std::tuple(own.low.x, own.low.y, own.low.z);
#endif
    totals[first_target + i] = nothing();
  }
  for (int first = 0; first < count; first += BODY_TILE) {
    Lanes pulls{};
    for (int j = first; j < std::min(first + BODY_TILE, count); ++j) {
      const Body other = bodies[j];
      cpu::for_each_lane(0, lanes, [&](int i) {
        Body own = nothing();
        own.high = {high[0][i], high[1][i], high[2][i], 0};
#if PRECISION == 1
        own.low = {low[0][i], low[1][i], low[2][i], 0};
#endif
        Four pull{pulls[0][i], pulls[1][i], pulls[2][i], pulls[3][i]};
        if constexpr (potentials) {
          add_potential(&pull, own, other, softening_squared, first_target + i == j ? 1 : 0);
          pulls[3][i] = pull.w;
        } else {
          add_pull(&pull, own, other, softening_squared, 1);
          pulls[0][i] = pull.x;
          pulls[1][i] = pull.y;
          pulls[2][i] = pull.z;
        }
      });
    }
    for (int i = 0; i < lanes; ++i)
      add_to(&totals[first_target + i], {pulls[0][i], pulls[1][i], pulls[2][i], pulls[3][i]});
  }
}

template <int lanes, bool potentials>
void sum_all(int count, double softening_squared, const std::byte* bodies, std::byte* totals) {
  if (lanes > 1 && count < max_lanes / 4)
    return sum_all<1, potentials>(count, softening_squared, bodies, totals);
  // A step of very many bodies takes minutes, so it is cut into rounds of a fraction of a second.
  constexpr int pairs_for_a_thread = 1 << 28;
  const int blocks = (count + lanes - 1) / lanes;
  const int round = std::clamp(pairs_for_a_thread / count / lanes, 1, blocks) * cpu::thread_count();
  for (int first = 0; first < blocks; first += round) {
    if (first > 0) stop_if_unwanted();
    const auto sum_blocks = [&](std::size_t begin, std::size_t end) {
      cpu::vectorised([&] {
        for (auto block = static_cast<int>(begin); std::cmp_less(block, end); ++block) {
          sum_for<lanes, potentials>((first + block) * lanes, count, static_cast<Real>(softening_squared),
                                     reinterpret_cast<const Body*>(bodies), reinterpret_cast<Body*>(totals));
        }
      });
    };
    cpu::parallel_for(std::min(round, blocks - first), max_lanes / lanes, sum_blocks);
  }
}

void kick_and_drift_all(int count, double kick_time, double drift_time, const std::byte* pulls,
                        std::byte* velocities, std::byte* bodies) {
  for (int i = 0; i < count; ++i) {
    Body& velocity = reinterpret_cast<Body*>(velocities)[i];
    move_on(&velocity, reinterpret_cast<const Body*>(pulls)[i].high, static_cast<Real>(kick_time));
    move_on(&reinterpret_cast<Body*>(bodies)[i], velocity.high, static_cast<Real>(drift_time));
  }
}

constexpr CpuPulls loops{sum_all<1, false>, sum_all<max_lanes, false>, sum_all<max_lanes, true>,
                         kick_and_drift_all};

}  // namespace
}  // namespace warpglass::nbody
// NOLINTEND(google-build-namespaces, misc-anonymous-namespace-in-header, misc-definitions-in-headers)
