#include <cmath>
#include <numeric>

#include "compute/core/blend_kernels.h"
#include "compute/device/launch.h"
#include "tests/support/support.h"

namespace warpglass::test {

ON_EVERY_BACKEND("A launch runs each item once, at awkward sizes") {
  for (const Size items : {Size{1, 1}, Size{257, 1}, Size{33, 9}, Size{1, 600'001}}) {
    std::vector<float> numbers(items.count());
    std::iota(numbers.begin(), numbers.end(), 0.0F);
    Buffer<float> zeros(device, items.count());
    zeros.zero();
    Buffer<float> halves(device, std::vector<float>(items.count() + 1, -1));
    launch<blend_fields>(device, items, items.x, 0.5F, zeros, Buffer<float>(device, numbers), halves);
    for (float& number : numbers) number /= 2;
    numbers.push_back(-1);
    CHECK((halves.download() == numbers));
  }
  CHECK(kernel_name<blend_fields>() == "blend_fields");
}

ON_EVERY_BACKEND("Reductions are right at awkward sizes") {
  for (const int count : {1, 31, 32'769, 1'000'003}) {
    std::vector<float> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 1.0F);
    CHECK(device.sum(Buffer<float>(device, numbers)) == count * (count + 1.0) / 2);
    CHECK(device.range(Buffer<float>(device, numbers), nullptr) == Interval{1, 1.0 * count});
  }
}

ON_EVERY_BACKEND("A range leaves out what is masked or not finite") {
  const Buffer<float> values(device, std::vector<float>{NAN, -7, 2, INFINITY, 3, -INFINITY});
  const Buffer<float> mask(device, std::vector<float>{1, 0, 1, 1, 1, 1});
  CHECK(device.range(values, nullptr) == Interval{-7, 3});
  CHECK(device.range(values, &mask) == Interval{2, 3});
}

ON_EVERY_BACKEND("A size that cannot fit is refused before allocating") {
  const auto complaint = [&](const std::string& scene, const Settings& settings) {
    return refusal([&] { start(device, scene, settings); });
  };
  CHECK_MENTIONS(complaint("shallow-water", {"cells=[1000000, 1000000]"}), "cells: this size needs");
  CHECK_MENTIONS(complaint("euler", {"cells=[100000000, 100000000]"}), "of memory, but");
  CHECK_MENTIONS(complaint("microlensing", {"pixels=2000000"}), "pixels: this size needs");
  CHECK_MENTIONS(complaint("minimise", {"grid=5000000"}), "grid: this size needs");
  CHECK_MENTIONS(complaint("minimise", {"starts=2000000000", "method=simplex"}), "starts: this size needs");
}

TEST_CASE("The vectorisable inverse cube root is exact to rounding") {
  double worst = 0;
  for (int power = -600; power < 600; ++power) {
    const auto value = static_cast<float>(std::pow(1.1, power));
    worst = std::max(worst, std::abs(inverse_cube_root(value) * std::cbrt(double{value}) - 1));
  }
  CHECK(worst < 5e-7);
}

}  // namespace warpglass::test
