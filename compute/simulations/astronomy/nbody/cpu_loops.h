// Direct summation and the leapfrog on the CPU. cpu_single.cpp and its two siblings each include this with
// their own PRECISION, and the unnamed namespace keeps the three copies apart.
#pragma once

#include <array>
#include <tuple>
#include <utility>

#include "compute/base/interruption.h"
#include "compute/device/cpu/loops.h"
#include "compute/device/portable.h"
#include "compute/simulations/astronomy/nbody/cpu_loop_table.h"
#include "compute/simulations/astronomy/nbody/layout_kernels.h"

// NOLINTBEGIN(google-build-namespaces, misc-anonymous-namespace-in-header, misc-definitions-in-headers)
namespace warpglass::nbody {
namespace {

#include "compute/simulations/astronomy/nbody/body_kernels.h"

constexpr int max_lanes = 64;

/// Sums for `lanes` targets at a time. Each component has its own array, so that the loop over targets
/// becomes vector instructions.
template <int lanes, bool potentials>
void sum_for_targets(int first_target, int count, Real softening2, const Body* bodies, Precise4* totals) {
  using Lanes = std::array<std::array<Real, lanes>, 4>;
  Lanes high{};
#if PRECISION == 1
  Lanes low{};
#endif

  for (int i = 0; i < lanes; ++i) {
    const Body& target = bodies[first_target + i];
    std::tie(high[0][i], high[1][i], high[2][i]) = std::tuple(target.high.x, target.high.y, target.high.z);
#if PRECISION == 1
    std::tie(low[0][i], low[1][i], low[2][i]) = std::tuple(target.low.x, target.low.y, target.low.z);
#endif
    totals[first_target + i] = precise_zero4();
  }
  for (int first = 0; first < count; first += BODY_TILE) {
    Lanes sums{};
    for (int j = first; j < std::min(first + BODY_TILE, count); ++j) {
      const Body source = bodies[j];
      cpu::for_each_lane(0, lanes, [&](int i) {
        Body target = precise_zero4();
        target.high = {high[0][i], high[1][i], high[2][i], 0};
#if PRECISION == 1
        target.low = {low[0][i], low[1][i], low[2][i], 0};
#endif
        Real4 sum{sums[0][i], sums[1][i], sums[2][i], sums[3][i]};
        if constexpr (potentials) {
          add_potential(&sum, target, source, softening2, first_target + i == j ? 1 : 0);
          sums[3][i] = sum.w;
        } else {
          add_acceleration(&sum, target, source, softening2, 1);
          sums[0][i] = sum.x;
          sums[1][i] = sum.y;
          sums[2][i] = sum.z;
        }
      });
    }
    for (int i = 0; i < lanes; ++i)
      add_to(&totals[first_target + i], {sums[0][i], sums[1][i], sums[2][i], sums[3][i]});
  }
}

template <int lanes, bool potentials>
void sum_all(int count, double softening2, const std::byte* bodies, std::byte* totals) {
  if (lanes > 1 && count < max_lanes / 4) return sum_all<1, potentials>(count, softening2, bodies, totals);
  // A step of very many bodies takes minutes. So it is cut into rounds of a fraction of a second, between
  // which it can be interrupted.
  constexpr int pairs_per_thread = 1 << 28;
  const int chunks = (count + lanes - 1) / lanes;
  const int chunks_per_round = std::clamp(pairs_per_thread / count / lanes, 1, chunks) * cpu::thread_count();
  for (int first = 0; first < chunks; first += chunks_per_round) {
    if (first > 0) throw_if_cancelled();
    const auto sum_chunks = [&](std::size_t begin, std::size_t end) {
      cpu::vectorised([&] {
        for (auto chunk = static_cast<int>(begin); std::cmp_less(chunk, end); ++chunk) {
          sum_for_targets<lanes, potentials>((first + chunk) * lanes, count, static_cast<Real>(softening2),
                                             reinterpret_cast<const Body*>(bodies),
                                             reinterpret_cast<Precise4*>(totals));
        }
      });
    };
    cpu::parallel_for(std::min(chunks_per_round, chunks - first), max_lanes / lanes, sum_chunks);
  }
}

void kick_and_drift_all(int count, double kick_dt, double drift_dt, const std::byte* accelerations,
                        std::byte* velocities, std::byte* bodies) {
  for (int i = 0; i < count; ++i) {
    Precise4& velocity = reinterpret_cast<Precise4*>(velocities)[i];
    integrate(&velocity, reinterpret_cast<const Precise4*>(accelerations)[i].high,
              static_cast<Real>(kick_dt));
    integrate(&reinterpret_cast<Body*>(bodies)[i], velocity.high, static_cast<Real>(drift_dt));
  }
}

constexpr CpuLoops loops{sum_all<1, false>, sum_all<max_lanes, false>, sum_all<max_lanes, true>,
                         kick_and_drift_all};

}  // namespace
}  // namespace warpglass::nbody
// NOLINTEND(google-build-namespaces, misc-anonymous-namespace-in-header, misc-definitions-in-headers)
