#include "compute/simulations/astronomy/microlensing/benchmarks.h"

#include <cmath>

#include "compute/base/format.h"

namespace warpglass::microlensing {
namespace {

/// At κ = γ = 0.4. A run that counts maps is timed from the stars on the host to the last ray.
Benchmark::Case map_of(int stars, int pixels, Values parameters) {
  parameters.insert({{"kappa", 0.4}, {"gamma", 0.4}, {"margin", 6.326}, {"pixels", pixels}, {"rays", 20}});
  return {.size = formatted("{0} stars, {1}×{1}", stars, pixels),
          .setup = {parameters},
          .is_right =
              [stars](const Snapshot& /*start*/, const Snapshot& end) {
                // One field's mean scatters by 8% about the true one.
                return *end.scalar("star_count") == stars &&
                       std::abs(end.scalar("mean_magnification")->number() / 5 - 1) < 0.2;
              },
          .work = [](const Snapshot& /*end*/) { return 1.0; }};
}

Benchmark::Case direct_case(Processor processor) {
  const bool is_large = processor == Processor::discrete_gpu;
  Benchmark::Case job = map_of(8192, is_large ? 1024 : 32,
                               {{"method", "direct"}, {"width", 43.48}, {"rays", is_large ? 16 : 32}});
  job.work = [](const Snapshot& end) {
    return end.scalar("rays_shot")->number() * end.scalar("star_count")->number();
  };
  return job;
}

Benchmark::Case research_case(Processor processor) {
  return map_of(6900, processor == Processor::discrete_gpu ? 4096 : 512,
                {{"width", 25}, {"field_radius", std::sqrt(6900 / 0.4)}});
}

/// The map is as wide as those stars allow, so that they all count.
Benchmark::Case million_case(Processor processor) {
  const bool is_large = processor == Processor::discrete_gpu;
  const int stars = is_large ? 1'000'000 : 100'000;
  const double radius = std::sqrt(stars / 0.4);
  return map_of(stars, is_large ? 4096 : 512,
                {{"width", std::floor(2 * (radius / std::sqrt(26) - 6.326))}, {"field_radius", radius}});
}

}  // namespace

std::vector<Benchmark> lens_benchmarks() {
  return {{.name = "lens-direct", .prepare = direct_case, .special_functions = 1, .unit = "ray–star pairs"},
          {.name = "lens-map", .prepare = research_case, .unit = "maps", .tuned_for = {}},
          {.name = "lens-million", .prepare = million_case, .unit = "maps", .tuned_for = {}}};
}

}  // namespace warpglass::microlensing
