// A published answer often needs a grid that OpenCL on a CPU would take minutes over. Tests check such
// answers on the other devices, and hold that one to the CPU back end's result on a small version of the same
// case.
#pragma once

#include <cmath>

#include "compute/base/text.h"
#include "tests/support/support.h"

namespace warpglass::test {

/// Runs a scene on `device` and on the CPU back end. The two must have NaN in the same cells of `field`, and
/// their mean difference in the others must be under 1e-4 of the mean value.
inline void check_agrees_with_cpu(Device& device, const std::string& scene, const Settings& settings,
                                  const std::string& field) {
  INFO(scene << ": " << joined(settings));
  const std::vector<float> found = values_of(run(device, scene, settings), field);
  const std::vector<float> expected = values_of(run(*device_for(Backend::cpu), scene, settings), field);
  REQUIRE(found.size() == expected.size());
  double difference = 0;
  double size = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (std::isnan(found[i]) && std::isnan(expected[i])) continue;
    difference += std::abs(found[i] - expected[i]);
    size += std::abs(expected[i]);
  }
  CHECK(difference / size < 1e-4);
}

}  // namespace warpglass::test
