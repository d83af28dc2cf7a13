// Jobs too large for one launch are split, and give the same answer.
#include <cstring>

#include "compute/analysis/measure/measure.h"
#include "compute/simulations/astronomy/microlensing/shooting/lens_kernels.h"
#include "compute/simulations/minimise/brute_force/layout_kernels.h"
#include "tests/support/relay_device.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

/// An integrated GPU that adds up the loops of what it is asked to launch, and lets OpenCL do the work.
class Spy final : public RelayDevice {
 public:
  explicit Spy(std::shared_ptr<Device> real)
      : RelayDevice(std::move(real), {Backend::opencl, 0, Processor::integrated_gpu}) {}

  double longest_item = 0;
  double longest_launch = 0;

  std::shared_ptr<Program> compile(const std::string& source) override {
    return std::make_shared<Watched>(this, RelayDevice::compile(source));
  }

 private:
  template <class T>
  static T as(Bytes bytes) {
    T value{};
    std::memcpy(&value, bytes.data(), sizeof value);
    return value;
  }

  struct Watched final : Program {
    Watched(Spy* by, std::shared_ptr<Program> program) : spy(by), real(std::move(program)) {}

    void launch(std::string_view kernel, Size items, std::span<const Bytes> arguments) override {
      double turns = 1;
      if (kernel == "shoot_rays") turns = as<StarRange>(arguments[2]).end - as<StarRange>(arguments[2]).first;
      if (kernel == "lowest_in_boxes") turns = as<BoxBatch>(arguments[1]).chunk_length;
      if (kernel == "search_nodes") turns = as<ColumnBatch>(arguments[2]).chunk_length;
      if (kernel == "search_tiles") turns = 64.0 * as<ColumnBatch>(arguments[2]).chunk_length;
      spy->longest_item = std::max(spy->longest_item, turns);
      spy->longest_launch = std::max(spy->longest_launch, turns * static_cast<double>(items.count()));
      real->launch(kernel, items, arguments);
    }

    void launch_blocks(std::string_view kernel, Size groups, int size,
                       std::span<const Bytes> arguments) override {
      real->launch_blocks(kernel, groups, size, arguments);
    }

    Spy* spy;
    std::shared_ptr<Program> real;
  };
};

// 400,000 stars, and 900 rays or so.
const Settings crowded{"kappa=0.5", "gamma=0", "width=630",    "margin=1",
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
  const auto spy = std::make_shared<Spy>(device_for(Backend::opencl));
  const auto map = start(*spy, "microlensing", crowded);
  finish(*map, {.budget = Seconds(0)});
  CHECK(scalar_of(map->snapshot({}), "star_count") > Device::max_work_per_thread);
  finish(*start(*spy, "minimise/landscape-5d",
                {"grid=8", "bounds=[[0, 1, 2], [0, 1, 2], [0, 1, 9000], [0, 1], [0, 1]]"}),
         {.budget = Seconds(0)});
  CHECK(spy->longest_item > 1000);
  CHECK(spy->longest_item <= Device::max_work_per_thread);
  // Batches are sized by the clock, so take the least. The descent to the lowest nodes is not one: it
  // has 1.3e9 evaluations to do at once, unless it is split.
  finish(*start(*spy, "minimise/landscape-5d",
                {"function=x + y + z + v + w", "method=brute-force", "grid=66", "starts=4356"}),
         {.budget = Seconds(0)});
  CHECK(spy->longest_launch <= spy->max_work_per_launch());
}

ON_EVERY_BACKEND("Rays that take their stars in several launches land where they would in one") {
  const std::vector<float> whole =
      values_of(run(*device_for(Backend::cpu), "microlensing", crowded), "magnification");
  for (const std::string kernels : {"tuned", "portable"}) {
    // Rounding may move one ray across a pixel's edge.
    CHECK(largest_difference(values_of(run(device, "microlensing", crowded + Settings{"kernels=" + kernels}),
                                       "magnification"),
                             whole) < 1.01 / 14);
  }
}

ON_EVERY_BACKEND("A plane that is swept in several legs keeps its lowest node") {
  for (const std::string kernels : {"tuned", "portable"})
    CHECK(largest_difference(first_columns(device, {"kernels=" + kernels}),
                             std::array{0.0F, 0.001F, 0.002F}) < 1e-6);
}

ON_EVERY_BACKEND("A great reduction in size keeps the mean") {
  const Snapshot ramp = run(device, "euler", {"cells=[3001, 700]", "density=1 + x + 2 * y", "end_time=0"});
  const Field& fine = *ramp.field("density");
  CHECK(largest_difference(averaged(fine, {2, 1}, fine.extent).values->download(), std::array{2.25F, 2.75F}) <
        1e-3);
}

}  // namespace warpglass::test
