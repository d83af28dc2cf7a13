// The lessons' models, against cases worked by hand and against CUDA's own calculator.
#include <numeric>

#include "compute/lessons/atomics/atomics.h"
#include "compute/lessons/divergence/divergence.h"
#include "compute/lessons/execution/occupancy_calculator.h"
#include "compute/lessons/models.h"
#include "tests/support/support.h"
#if WARPGLASS_HAS_CUDA
#include <cuda_occupancy.h>
#endif

namespace warpglass::test {

using namespace lessons;

TEST_CASE("Sectors a request are as worked by hand") {
  const auto count = [](int stride, int offset) { return sectors_of(strided(stride, offset)).size(); };
  CHECK(count(1, 0) == 4);
  CHECK(count(1, 1) == 5);
  CHECK(count(1, 7) == 5);
  CHECK(count(1, 8) == 4);
  CHECK(count(2, 0) == 8);
  CHECK(count(2, 1) == 8);
  CHECK(count(2, 2) == 9);
  CHECK(count(3, 0) == 12);
  CHECK(count(8, 0) == 32);
  CHECK(count(32, 5) == 32);
  CHECK(count(0, 3) == 1);
  Addresses shuffled = strided(1);
  std::ranges::reverse(shuffled);
  CHECK(sectors_of(shuffled) == std::vector{0, 1, 2, 3});
}

TEST_CASE("The conflict degree is the stride's common divisor with 32, and a broadcast is free") {
  for (int stride = 1; stride <= 70; ++stride)
    CHECK(conflict_degree(strided(stride)) == std::gcd(stride, 32));
  CHECK(conflict_degree(strided(0)) == 1);
  CHECK(passes_of(std::array{0, 32, 0, 64, 1, 32}) == std::vector{0, 1, 0, 2, 0, 1});
}

TEST_CASE("Lanes, pipelines and trees are as worked by hand") {
  CHECK(fraction_of_lanes(100) == 100.0 / 128);
  CHECK(fraction_of_lanes(1) == 1.0 / 32);
  CHECK(pipeline_seconds(std::array{1.0, 1.0, 1.0}, 1) == 3);
  CHECK(pipeline_seconds(std::array{1.0, 1.0, 1.0}, 4) == 1.5);
  CHECK(pipeline_seconds(std::array{1.0, 4.0, 1.0}, 2) == 5);
  for (const Reduction rung : {Reduction::spread_lanes, Reduction::spread_words, Reduction::folded}) {
    std::vector<int> words(32);
    std::iota(words.begin(), words.end(), 1);
    for (int level = 0; level < 5; ++level) {
      for (const Addition& each : additions_of(rung, 32, level)) words[each.to] += words[each.from];
    }
    CHECK(words[0] == 32 * 33 / 2);
  }
}

TEST_CASE("A warp takes as long as its slowest pixel, and a tile with a plain border is filled") {
  constexpr int side = 256;
  std::vector<int> iterations(side * side, 1);
  for (const int order : {ORDER_TILES, ORDER_ROWS, ORDER_SCATTERED}) {
    std::vector<int> visits(iterations.size());
    for (int i = 0; i < side * side; ++i) ++visits.at(pixel_of_thread(order, side, i));
    CHECK(visits == iterations);
  }
  CHECK(Subdivision(iterations, side).launches == 0);
  // One column is in every row's first warp, but in only one patch of each four rows.
  for (int y = 0; y < side; ++y) iterations[y * side] = 101;
  CHECK(warp_iterations(iterations, side, ORDER_ROWS) == 2048 + 100 * 256);
  CHECK(warp_iterations(iterations, side, ORDER_TILES) == 2048 + 100 * 64);
  CHECK(Subdivision(iterations, side).launches == 16 + 64);
}

ON_EVERY_BACKEND("Occupancy is as in the slides' GT200 example, and as worked by hand for an H100") {
  const auto found = [&](const Settings& settings) {
    const Snapshot snapshot = run(device, "occupancy", settings + Settings{"timings=recorded"});
    return std::pair(scalar_of(snapshot, "blocks_per_sm"), scalar_of(snapshot, "occupancy"));
  };
  CHECK(found({"gpu=gt200", "block=100", "registers=10", "shared=2000"}) == std::pair(8.0, 1.0));
  CHECK(found({"gpu=gt200", "block=256", "registers=17"}) == std::pair(3.0, 0.75));
  CHECK(found({"gpu=gt200", "block=513"}) == std::pair(0.0, 0.0));
  CHECK(found({"gpu=gf100", "block=256", "registers=21"}) == std::pair(5.0, 40.0 / 48));
  CHECK(found({"gpu=h100", "block=256", "registers=32"}) == std::pair(8.0, 1.0));
  CHECK(found({"gpu=h100", "block=256", "registers=33"}) == std::pair(6.0, 0.75));
  CHECK(found({"gpu=h100", "block=32", "registers=16"}) == std::pair(32.0, 0.5));
  CHECK(found({"gpu=h100", "block=128", "shared=49152"}) == std::pair(4.0, 0.25));
  CHECK(found({"gpu=h100", "block=1024", "registers=65"}) == std::pair(0.0, 0.0));
  CHECK(found({"gpu=current", "block=128", "shared=49152"}) == std::pair(4.0, 0.25));
}

#if WARPGLASS_HAS_CUDA
TEST_CASE("Occupancy agrees with CUDA's calculator for every card that it knows") {
  int cases = 0;
  for (const Gpu& gpu : known_gpus()) {
    if (gpu.architecture < 70) continue;
    cudaOccDeviceProp card;
    card.computeMajor = gpu.architecture / 10;
    card.computeMinor = gpu.architecture % 10;
    card.maxThreadsPerBlock = gpu.max_threads;
    card.maxThreadsPerMultiprocessor = 32 * gpu.warps;
    card.regsPerBlock = card.regsPerMultiprocessor = gpu.registers;
    card.warpSize = 32;
    card.sharedMemPerBlock = 49'152;
    card.sharedMemPerMultiprocessor = gpu.shared_bytes;
    card.sharedMemPerBlockOptin = gpu.shared_bytes - gpu.reserved_bytes;
    card.reservedSharedMemPerBlock = gpu.reserved_bytes;
    card.numSms = 1;
    for (const int threads : {1, 32, 33, 64, 96, 100, 128, 160, 256, 288, 512, 800, 1024}) {
      for (int registers = 0; registers <= 255; registers += 3) {
        for (const int shared :
             {0, 1, 2000, 6273, 16'384, 49'152, 65'536, 101'376, 101'377, 200'000, 232'448, 232'449}) {
          cudaOccFuncAttributes kernel;
          kernel.maxThreadsPerBlock = gpu.max_threads;
          kernel.numRegs = registers;
          kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
          kernel.maxDynamicSharedSizeBytes = card.sharedMemPerBlockOptin;
          const cudaOccDeviceState state;
          cudaOccResult result{};
          const bool is_known = cudaOccMaxActiveBlocksPerMultiprocessor(&result, &card, &kernel, &state,
                                                                        threads, shared) == CUDA_OCC_SUCCESS;
          const int own = Occupancy(gpu, {threads, registers, shared}).blocks;
          if (own != (is_known ? result.activeBlocksPerMultiprocessor : 0))
            FAIL(gpu.name << ": " << threads << ", " << registers << ", " << shared << " gives " << own
                          << " and not " << result.activeBlocksPerMultiprocessor);
          cases += is_known ? 1 : 0;
        }
      }
    }
  }
  CHECK(cases > 50'000);
}
#endif

}  // namespace warpglass::test
