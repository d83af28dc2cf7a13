// What every device must do: launches of any shape, reductions, events, compile errors and random numbers.
#include <chrono>
#include <cmath>
#include <mutex>
#include <numeric>
#include <set>
#include <thread>

#include "compute/base/format.h"
#include "compute/data/blend_kernels.h"
#include "compute/device/cuda/nvrtc.h"
#include "compute/device/driver_advice.h"
#include "compute/device/event.h"
#include "compute/device/launch.h"
#include "compute/device/random_kernels.h"
#include "compute/device/test_kernels.h"
#include "tests/support/process.h"

namespace warpglass::test {
namespace {

/// The last has more rows than CUDA allows blocks along y.
constexpr std::array awkward_volumes{Size3{1, 1, 1}, Size3{257, 1, 1}, Size3{1, 1, 31},   Size3{33, 9, 5},
                                     Size3{4, 0, 3}, Size3{130, 7, 2}, Size3{2, 300, 257}};

/// Checks what `launch_kernel(threads, cells)` leaves after it has launched a kernel like add_thread_index.
void check_3d_launches(Device& device, const std::function<void(Size3, Buffer<unsigned>&)>& launch_kernel) {
  for (const Size3 threads : awkward_volumes) {
    INFO(threads.x << " × " << threads.y << " × " << threads.z);
    std::vector<unsigned> expected;
    for (int z = 0; z < threads.z; ++z) {
      for (int y = 0; y < threads.y; ++y) {
        for (int x = 0; x < threads.x; ++x) expected.push_back(1 + x + 1000 * y + 1'000'000 * z);
      }
    }
    // A thread past the end would land here.
    expected.resize(expected.size() + 300);
    Buffer<unsigned> cells(device, expected.size());
    cells.zero();
    launch_kernel(threads, cells);
    CHECK((cells.download() == expected));
  }
}

constexpr const char* run_time_kernels = R"(#include "compute/device/portable.h"
__device__ inline void number_cells(ThreadIndex3 thread, int columns, int rows, unsigned* cells) {
  cells[(thread.z * rows + thread.y) * columns + thread.x] +=
      1 + thread.x + 1000 * thread.y + 1000000 * thread.z;
}
__device__ inline void count_slowly(ThreadIndex thread, int iterations, unsigned* value) {
  unsigned state = value[0];
  for (int i = 0; i < iterations; ++i) state = state * state + 1U;
  value[0] = state;
  value[1] = iterations;
}
)";

/// A kernel with so many mistakes that the last lies far past what a message quotes of the log.
std::string kernel_with_mistakes() {
  std::string text = "__global__ void wrong(float* values) {\n";
  for (int i = 0; i < 15; ++i) text += formatted("  values[{0}] = undeclared_name_{0};\n", i);
  return text + "}\n";
}

void check_compile_errors(const std::function<void(const std::string&)>& compile) {
  const std::vector<std::pair<std::string, std::string>> texts{
      {kernel_with_mistakes(), "undeclared_name_14"},
      {"#include \"no/such_kernels.h\"\n", "no/such_kernels.h"},
      {"__global__ void cut_short(float* values", "error"},
      {"__global__ void", "error"}};
  for (const auto& [text, complaint] : texts) {
    INFO(text);
    try {
      compile(text);
      FAIL("bad text was compiled");
    } catch (const CompileError& error) {
      CHECK_MENTIONS(error.log(), complaint);
      CHECK_MENTIONS(error.what(), "could not compile a kernel");
      CHECK(!stops_device(error));
    }
  }
}

}  // namespace

TEST_CASE("An OpenCL driver that rejects a built-in kernel counts as a failed device", "[opencl]") {
  // The definition breaks the file, as a faulty compiler would.
  const std::string source = "#define ThreadIndex 1\n#include \"compute/data/blend_kernels.h\"\n";
  CHECK_THROWS_AS(device_for(Backend::opencl)->compile(source), DeviceError);
}

ON_EVERY_BACKEND("A launch runs each thread once, at awkward sizes") {
  for (const Size threads : {Size{1, 1}, Size{257, 1}, Size{100'003, 1}, Size{33, 9}, Size{1, 600'001}}) {
    std::vector<float> numbers(threads.count());
    std::iota(numbers.begin(), numbers.end(), 0.0F);
    Buffer<float> zeros(device, threads.count());
    zeros.zero();
    Buffer<float> halves(device, std::vector<float>(threads.count() + 1, -1));
    launch<blend_fields>(device, threads, threads.x, 0.5F, zeros, Buffer<float>(device, numbers), halves);
    for (float& number : numbers) number /= 2;
    numbers.push_back(-1);
    CHECK((halves.download() == numbers));
  }
  CHECK(kernel_name<blend_fields>() == "blend_fields");
}

ON_EVERY_BACKEND("A 3D launch runs each thread once, with its own x, y and z") {
  const auto launch_kernel = [&](Size3 threads, Buffer<unsigned>& cells) {
    launch_3d<add_thread_index>(device, threads, threads.x, threads.y, cells);
  };
  check_3d_launches(device, launch_kernel);
  LaunchLog log;  // NOLINT(misc-const-correctness): each launch adds to it.
  check_3d_launches(device, launch_kernel);
  REQUIRE(log.launches.size() == awkward_volumes.size() - 1);
  CHECK(log.launches.back().kernel == "add_thread_index");
  CHECK(log.launches.back().layout.elements == Size{2, 300 * 257});
}

ON_EVERY_BACKEND("A 3D kernel can be compiled at run time") {
  const auto program = device.compile(run_time_kernels);
  REQUIRE((program == nullptr) == (device.backend() == Backend::cpu));
  if (program == nullptr) return;
  const auto launch_kernel = [&](Size3 threads, Buffer<unsigned>& cells) {
    launch_3d(*program, "number_cells", threads, threads.x, threads.y, cells);
  };
  check_3d_launches(device, launch_kernel);
  LaunchLog log;  // NOLINT(misc-const-correctness): each launch adds to it.
  check_3d_launches(device, launch_kernel);
  CHECK(log.launches.back().kernel == "number_cells");
}

TEST_CASE("A 1D launch spreads over the CPU's threads, even with only a few heavy ones of its own") {
#ifdef __SANITIZE_THREAD__
  SKIP("ThreadSanitizer needs TBB to keep to one thread");
#endif
  const int usual_count = cpu::thread_count();
  cpu::set_thread_count(4);
  // Each size is launched again, since a launch is cut up by how long the one before took.
  for (const int columns : {2, 2, 5, 5, 100'003, 100'003}) {
    std::mutex mutex;
    std::set<std::thread::id> workers;
    std::vector<int> visits(columns);
    const auto count_workers = [&] {
      const std::scoped_lock lock(mutex);
      workers.insert(std::this_thread::get_id());
      return workers.size();
    };
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
    cpu::for_each_thread({columns, 1}, [&](int x, int /*y*/) {
      ++visits[x];
      // On a busy machine, one worker could finish everything before another starts. So it waits for one.
      while (count_workers() < 2 && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
      if (columns < 10) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    });
    CHECK(workers.size() > 1);
    CHECK(std::ranges::count(visits, 1) == columns);
  }
  cpu::set_thread_count(usual_count);
}

ON_EVERY_BACKEND("Events happen in order, and measure the time between them") {
  DeviceEvent start(device);
  DeviceEvent stop(device);
  CHECK(start.has_happened());
  start.wait();
  start.make_wait(Queue::display);
  CHECK_THROWS_AS(stop.time_since(start), std::logic_error);

  // An event can be recorded again, and on any queue.
  for (const Queue queue : {Queue::solver, Queue::display, Queue::upload}) {
    const auto began = std::chrono::steady_clock::now();
    start.record(queue);
    start.wait();
    CHECK(start.has_happened());
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    stop.record(queue);
    const Seconds between = stop.time_since(start);
    CHECK(stop.has_happened());
    CHECK(between > Seconds(0.015));
    CHECK(between < 1.1 * Seconds(std::chrono::steady_clock::now() - began));
  }

  Buffer<float> large(device, 1 << 22);
  Seconds inner{};
  const Seconds outer = device.time([&] { inner = device.time([&] { large.zero(); }); });
  CHECK(inner > Seconds(0));
  CHECK(outer >= inner);
}

ON_EVERY_BACKEND("A queue that waits for an event sees the work before it") {
  Buffer<unsigned> value(device, std::vector<unsigned>{3, 0});
  constexpr int iterations = 20'000'000;
  // One thread takes tens of milliseconds over this, so a copy that did not wait would come first.
  if (const auto program = device.compile(run_time_kernels)) {
    launch(*program, "count_slowly", {1, 1}, iterations, value);
  } else {
    value.upload(std::vector<unsigned>{iterations}, 1);
  }
  DeviceEvent done(device);
  done.record();
  if (is_gpu(device)) CHECK(!done.has_happened());
  done.make_wait(Queue::display);
  CHECK(value.download(1, 1, Queue::display).front() == iterations);
  CHECK(done.has_happened());
}

ON_EVERY_BACKEND("Text that does not compile is no fault of the device") {
  if (device.backend() == Backend::cpu) return;
  check_compile_errors([&](const std::string& text) { device.compile(text); });
  Buffer<unsigned> cell(device, std::vector<unsigned>{0});
  launch_3d(*device.compile(run_time_kernels), "number_cells", {1, 1, 1}, 1, 1, cell);
  CHECK(cell.download().front() == 1);
}

#if WARPGLASS_HAS_CUDA
TEST_CASE("NVRTC tells bad text from a fault of its own, without a GPU") {
  check_compile_errors([](const std::string& text) { compile_with_nvrtc(text, 75); });
  for (const Stamps stamps : {Stamps::none, Stamps::written})
    CHECK_MENTIONS(compile_with_nvrtc(run_time_kernels, 75, stamps), "run_number_cells");
  CHECK_THROWS_AS(compile_with_nvrtc(run_time_kernels, 1), DeviceError);
}
#endif

TEST_CASE("An OpenCL compiler that breaks once the device is open is a fault of the device", "[opencl]") {
  device_for(Backend::opencl);
  const Scratch scratch;
  const auto compute = [&](const std::string& scene, const std::string& faults) {
    const char* home = std::getenv("HOME");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
    return warpglass({"compute", scene, "--set", "cells=[8, 8]", "--until", "0", "--backend", "opencl",
                      "--out", scratch.path(scene)},
                     with_faults(faults) + Settings{"XDG_CACHE_HOME=" + scratch.path("cache"),
                                                    formatted("POCL_CACHE_DIR={}/.cache/pocl",
                                                              home != nullptr ? home : "/tmp")});
  };
  // This leaves the test on opening in the cache, but not the gas's kernels.
  REQUIRE(compute("heat", "").status == 0);
  const Result broken = compute("euler", "no-compiler");
  CHECK(broken.status == 1);
  CHECK_MENTIONS(broken.err, opencl_advice());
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
