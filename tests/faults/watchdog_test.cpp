// A desktop's driver kills a kernel that runs for too long. So jobs that are too large for one launch are
// split, and must give the same answer.
#include <cstring>

#include "compute/analysis/measure/measure.h"
#include "compute/simulations/astronomy/microlensing/shooting/lens_kernels.h"
#include "compute/simulations/minimise/brute_force/layout_kernels.h"
#include "tests/support/relay_device.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

/// Poses as an integrated GPU, and notes the most loop iterations in one thread and in one launch. OpenCL
/// does the real work.
class LoopCounter final : public RelayDevice {
 public:
  explicit LoopCounter(std::shared_ptr<Device> real)
      : RelayDevice(std::move(real), {Backend::opencl, 0, Processor::integrated_gpu}) {}

  double longest_thread = 0;
  double longest_launch = 0;

  std::shared_ptr<Program> compile(const std::string& source) override {
    return std::make_shared<CountedProgram>(this, RelayDevice::compile(source));
  }

 private:
  template <class T>
  static T as(Bytes bytes) {
    T value{};
    std::memcpy(&value, bytes.data(), sizeof value);
    return value;
  }

  struct CountedProgram final : Program {
    CountedProgram(LoopCounter* by, std::shared_ptr<Program> program)
        : counter(by), real(std::move(program)) {}

    void launch(std::string_view kernel, Size threads, std::span<const Bytes> arguments) override {
      double iterations = 1;
      if (kernel == "shoot_rays")
        iterations = as<StarRange>(arguments[2]).end - as<StarRange>(arguments[2]).first;
      if (kernel == "lowest_in_boxes") iterations = as<BoxBatch>(arguments[1]).chunk_length;
      if (kernel == "search_nodes") iterations = as<ColumnBatch>(arguments[2]).chunk_length;
      if (kernel == "search_tiles") iterations = 64.0 * as<ColumnBatch>(arguments[2]).chunk_length;
      counter->longest_thread = std::max(counter->longest_thread, iterations);
      counter->longest_launch =
          std::max(counter->longest_launch, iterations * static_cast<double>(threads.count()));
      real->launch(kernel, threads, arguments);
    }

    void launch_blocks(std::string_view kernel, Size blocks, int size,
                       std::span<const Bytes> arguments) override {
      real->launch_blocks(kernel, blocks, size, arguments);
    }

    LoopCounter* counter;
    std::shared_ptr<Program> real;
  };
};

// 400,000 stars, and about 900 rays.
const Settings many_stars{"kappa=0.5", "gamma=0", "width=630",    "margin=1",
                          "pixels=4",  "rays=14", "method=direct"};
const Settings wide_planes{"function=(z - 0.9)^2 + (v - 0.3)^2 + x + y",
                           "bounds=[[0, 0.002, 3], [0, 1, 2], [0, 1], [0, 1]]", "method=brute-force",
                           "grid=1001", "starts=1"};

/// The lowest values in the first few columns, each a plane of a million nodes.
std::vector<float> first_columns(Device& device, const Settings& more) {
  const auto search = start(device, "minimise", wide_planes + more);
  finish(*search, {.position = 0.49});
  std::vector<float> values = values_of(search->snapshot({}), "sweep");
  values.resize(3);
  return values;
}

}  // namespace

TEST_CASE("No launch holds a desktop's GPU for long", "[faults][opencl]") {
  const auto counter = std::make_shared<LoopCounter>(device_for(Backend::opencl));
  const auto map = start(*counter, "microlensing", many_stars + Settings{"rays=1"});
  finish(*map, {.budget = Seconds(0)});
  CHECK(scalar_of(map->snapshot({}), "star_count") > Device::max_work_per_thread);
  finish(*start(*counter, "minimise/landscape-5d",
                {"grid=8", "bounds=[[0, 1, 2], [0, 1, 2], [0, 1, 9000], [0, 1], [0, 1]]"}),
         {.budget = Seconds(0)});
  CHECK(counter->longest_thread > 1000);
  CHECK(counter->longest_thread <= Device::max_work_per_thread);
  // Batches are sized by the clock, so take the least. The descent to the lowest nodes is not one: it
  // has 1.3e9 evaluations to do at once, unless it is split.
  finish(*start(*counter, "minimise/landscape-5d",
                {"function=x + y + z + v + w", "method=brute-force", "grid=66", "starts=4356"}),
         {.budget = Seconds(0)});
  CHECK(counter->longest_launch <= counter->max_work_per_launch());
}

ON_EVERY_BACKEND("Rays that take their stars in several launches land where they would in one") {
  // Even the smaller field has 70,000 stars, which take three launches.
  const Settings field = many_stars + (is_gpu(device) ? Settings{} : Settings{"width=265"});
  const std::vector<float> whole =
      values_of(run(*device_for(Backend::cpu), "microlensing", field), "magnification");
  for (const std::string kernels : {"tuned", "portable"}) {
    // Rounding may move one ray across a pixel's edge.
    CHECK(largest_difference(
              values_of(run(device, "microlensing", field + Settings{"kernels=" + kernels}), "magnification"),
              whole) < 1.01 / 14);
  }
}

ON_EVERY_BACKEND("A plane that is searched in several launches keeps its lowest node") {
  for (const std::string kernels : {"tuned", "portable"})
    CHECK(largest_difference(first_columns(device, {"kernels=" + kernels}),
                             std::array{0.0F, 0.001F, 0.002F}) < 1e-6);
}

ON_EVERY_BACKEND("A large reduction in size keeps the mean") {
  const Snapshot ramp = run(device, "euler", {"cells=[3001, 700]", "density=1 + x + 2 * y", "end_time=0"});
  const Field& fine = *ramp.field("density");
  CHECK(largest_difference(averaged(fine, {2, 1}, fine.extent).values->download(), std::array{2.25F, 2.75F}) <
        1e-3);
}

}  // namespace warpglass::test
