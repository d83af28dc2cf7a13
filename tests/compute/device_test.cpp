#include <cmath>
#include <numeric>
#include <set>

#include "compute/data/blend_kernels.h"
#include "compute/device/launch.h"
#include "compute/device/random_kernels.h"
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

TEST_CASE("Philox gives the same blocks as cuRAND's") {
  const auto block = [](PhiloxBlock counter, unsigned key_low, unsigned key_high) {
    const auto [x, y, z, w] = philox(counter, key_low, key_high);
    return std::array{x, y, z, w};
  };
  // From curand_Philox4x32_10, in CUDA 13.
  CHECK(block({0, 0, 0, 0}, 0, 0) == std::array{0x6627E8D5U, 0xE169C58DU, 0xBC57AC4CU, 0x9B00DBD8U});
  CHECK(block({~0U, ~0U, ~0U, ~0U}, ~0U, ~0U) ==
        std::array{0x408F276DU, 0x41C83B0EU, 0xA20BC7C6U, 0x6D5451FDU});
  CHECK(block({0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344}, 0xA4093822, 0x299F31D0) ==
        std::array{0xD16CFE09U, 0x94FDCCEBU, 0x5001E420U, 0x24126EA1U});
}

TEST_CASE("No two seeds give one sample in another order") {
  std::set<std::uint64_t> sums;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    std::uint64_t sum = 0;
    for (unsigned counter = 0; counter < 4096; ++counter) sum += random_bits(seed, counter, 0);
    sums.insert(sum);
  }
  CHECK(sums.size() == 1000);
  const auto pairs = [](const std::string& seed) {
    return run(*device_for(Backend::cpu), "correlation",
               {"galaxies=4096", "clustered=0", "random_ratio=1", seed})
        .table("correlation")
        ->column("DD");
  };
  CHECK(pairs("seed=555") != pairs("seed=677"));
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
