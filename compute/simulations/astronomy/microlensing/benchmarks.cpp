// The microlensing cases of `warpglass bench`: the direct sum, a research-size map, and a million stars.
#include <cmath>

#include "compute/base/format.h"
#include "compute/simulations/astronomy/microlensing/microlensing.h"

namespace warpglass::microlensing {
namespace {

/// A map at κ = γ = 0.4. It is timed from the stars on the host to the last ray.
Benchmark::Case map_case(int stars, int pixels, Values parameters) {
  parameters.insert({{"kappa", 0.4}, {"gamma", 0.4}, {"margin", 6.326}, {"pixels", pixels}, {"rays", 20}});
  return {.size = formatted("{0} stars, {1}×{1}", stars, pixels),
          .setup = {parameters},
          .is_right =
              [stars](const Snapshot& /*start*/, const Snapshot& end) {
                // The true mean is 5, and that of one star field scatters about it by 8%.
                return *end.scalar("star_count") == stars &&
                       std::abs(end.scalar("mean_magnification")->number() / 5 - 1) < 0.2;
              },
          .work = [](const Snapshot& /*end*/) { return 1.0; }};
}

Benchmark::Case direct_case(Processor processor) {
  const bool is_large = processor == Processor::discrete_gpu;
  Benchmark::Case benchmark = map_case(
      8192, is_large ? 1024 : 32, {{"method", "direct"}, {"width", 43.48}, {"rays", is_large ? 16 : 32}});
  benchmark.work = [](const Snapshot& end) {
    return end.scalar("rays_shot")->number() * end.scalar("star_count")->number();
  };
  return benchmark;
}

Benchmark::Case research_case(Processor processor) {
  return map_case(6900, processor == Processor::discrete_gpu ? 4096 : 512,
                  {{"width", 25}, {"field_radius", std::sqrt(6900 / 0.4)}});
}

/// The map is as wide as the star field allows, so that every star matters.
Benchmark::Case million_case(Processor processor) {
  const bool is_large = processor == Processor::discrete_gpu;
  const int stars = is_large ? 1'000'000 : 100'000;
  const double radius = std::sqrt(stars / 0.4);
  return map_case(stars, is_large ? 4096 : 512,
                  {{"width", std::floor(2 * (radius / std::sqrt(26) - 6.326))}, {"field_radius", radius}});
}

}  // namespace

std::vector<Benchmark> lens_benchmarks() {
  return {{.name = "lens-direct", .prepare = direct_case, .special_functions = 1, .unit = "ray–star pairs"},
          {.name = "lens-map", .prepare = research_case, .unit = "maps", .tuned_for = {}},
          {.name = "lens-million", .prepare = million_case, .unit = "maps", .tuned_for = {}}};
}

}  // namespace warpglass::microlensing
