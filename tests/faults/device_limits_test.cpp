// Devices that are slower than their drivers say, or that allow less than usual; and the advice on drivers.
#include <epoxy/gl.h>

#include <numeric>

#include "compute/base/format.h"
#include "compute/device/device_list.h"
#include "compute/device/driver_advice.h"
#include "render/display_cache.h"
#include "tests/support/process.h"
#include "tests/support/relay_device.h"

namespace warpglass::test {
namespace {

std::string run_error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const RunError& error) {
    return error.what();
  }
  FAIL("nothing was thrown");
  return "";
}

std::string notes_of(const Snapshot& snapshot) {
  std::string all;
  for (const std::string& note : snapshot.notes) all += note;
  return all;
}

std::shared_ptr<Device> pocl() {
  std::shared_ptr<Device> device = device_for(Backend::opencl);
  if (!device->name().starts_with("cpu-") && !device->name().starts_with("pthread"))
    SKIP("this needs PoCL, which is slow and can be given limits");
  return device;
}

/// Poses as a card, and notes the threads of each launch that shoots rays. It runs none of them.
class IdleCard final : public RelayDevice {
 public:
  explicit IdleCard(bool is_slow)
      : RelayDevice(device_for(Backend::opencl),
                    {.backend = Backend::opencl,
                     .processor = is_slow ? Processor::integrated_gpu : Processor::discrete_gpu,
                     .measured_slow = is_slow}) {}

  struct IdleProgram final : Program {
    void launch(std::string_view kernel, Size threads, std::span<const Bytes> /*arguments*/) override {
      if (kernel.starts_with("shoot_")) launches.push_back(threads.count());
    }
    void launch_blocks(std::string_view /*kernel*/, Size /*blocks*/, int /*block_size*/,
                       std::span<const Bytes> /*arguments*/) override {}
    std::vector<std::size_t> launches;
  };
  std::shared_ptr<Program> compile(const std::string& /*source*/) override { return program; }

  std::shared_ptr<IdleProgram> program = std::make_shared<IdleProgram>();
};

/// OpenCL does the real work.
std::shared_ptr<Device> posing_as(Processor processor, bool measured_slow) {
  return std::make_shared<RelayDevice>(
      device_for(Backend::opencl),
      DeviceInfo{.backend = Backend::opencl, .processor = processor, .measured_slow = measured_slow});
}

}  // namespace

TEST_CASE("A slow GPU that claims to be a card gets an integrated GPU's sizes and launches",
          "[faults][opencl]") {
  const auto device = pocl();
  const Scratch cache;
  if (rerun_in_child(with_faults("claims-card") + with_program_cache(cache.path("")))) return;
  CHECK(device->info().stated_processor() == Processor::discrete_gpu);
  CHECK(device->processor() == Processor::integrated_gpu);
  CHECK(device->max_work_per_launch() == 1e9);
}

TEST_CASE("The OpenCL device is taken for a card", "[.][needs-a-fault]") {
  CHECK(devices_of(Backend::opencl).front().processor == Processor::discrete_gpu);
}

TEST_CASE("A card that has once been fast stays a card, and a slow one is timed again", "[faults][opencl]") {
  pocl();
  const Scratch cache;
  const auto outcome_with = [&](const std::string& faults) {
    Process child(with_faults(faults) + with_program_cache(cache.path("")) +
                  Settings{program() + "_tests", "The OpenCL device is taken for a card"});
    child.wait();
    return child.out();
  };
  CHECK_MENTIONS(outcome_with("claims-card"), "1 failed");
  CHECK_MENTIONS(outcome_with("claims-card,fast"), "All tests passed");
  CHECK_MENTIONS(outcome_with("claims-card"), "All tests passed");
}

TEST_CASE("No result depends on how fast a card measured", "[faults][opencl]") {
  const auto fast = posing_as(Processor::discrete_gpu, false);
  const auto slow = posing_as(Processor::integrated_gpu, true);
  const auto integrated = posing_as(Processor::integrated_gpu, false);
  // The maps are so large that each kind of processor has passes of its own size. One pass is shot.
  const std::vector<Settings> lenses{{"method=fast", "pixels=256", "rays=300", "width=10"},
                                     {"method=direct", "pixels=1024", "rays=2000", "width=25"},
                                     {"method=tree", "pixels=1024", "rays=300", "width=25"}};
  for (const Settings& lens : lenses) {
    INFO(lens.front());
    const auto map_on = [&](Device& device) {
      const auto map = start(device, "microlensing", lens);
      finish(*map, {.position = 1e-9});
      return values_of(map->snapshot({}), "magnification");
    };
    const std::vector<float> expected = map_on(*fast);
    CHECK((map_on(*slow) == expected));
    CHECK((map_on(*integrated) != expected));
  }
}

TEST_CASE("A slow card takes a long pass of rays in several launches", "[faults][opencl]") {
  const auto launches_of = [](const std::string& method, bool is_slow) {
    const auto card = std::make_shared<IdleCard>(is_slow);
    finish(*start(*card, "microlensing", {"method=" + method, "pixels=1024", "rays=400", "width=220"}),
           {.position = 1e-9});
    return card->program->launches;
  };
  CHECK(launches_of("direct", true).size() > launches_of("direct", false).size());
  const std::vector<std::size_t> whole = launches_of("tree", false);
  const std::vector<std::size_t> parts = launches_of("tree", true);
  REQUIRE(whole.size() == 1);
  CHECK(parts.size() > 1);
  CHECK(std::accumulate(parts.begin(), parts.end(), std::size_t{0}) == whole.front());
}

TEST_CASE("Where blocks are too small for a kernel, a simulation takes a plainer one and says so",
          "[faults][opencl]") {
  const auto device = pocl();
  if (rerun_in_child({"POCL_MAX_WORK_GROUP_SIZE=64"})) return;
  const auto cpu = device_for(Backend::cpu);

  const Settings bodies{"count=300", "end_time=0.05"};
  const Snapshot cluster = run(*device, "nbody/plummer", bodies);
  CHECK(std::abs(scalar_of(cluster, "kinetic_energy") /
                     scalar_of(run(*cpu, "nbody/plummer", bodies), "kinetic_energy") -
                 1) < 1e-5);
  CHECK_MENTIONS(notes_of(cluster), "needs blocks of 128 threads, but OpenCL allows 64");

  const Settings sky{"galaxies=600"};
  const Snapshot pairs = run(*device, "correlation", sky);
  CHECK(scalar_of(pairs, "pairs_in_bins") == scalar_of(run(*cpu, "correlation", sky), "pairs_in_bins"));
  CHECK_MENTIONS(notes_of(pairs), "The portable kernel is used");

  for (const std::string method : {"whole", "ladder", "cleaving"}) {
    const Snapshot product = run(*device, "matrix", {"size=[130, 40, 70]", "method=" + method});
    CHECK(scalar_of(product, "error") < 2e-6);
    CHECK_MENTIONS(notes_of(product), "multiply_in_registers needs blocks of 256 threads");
  }

  const Snapshot lesson = run(*device, "coalescing", {"timings=measured"});
  CHECK(scalar_of(lesson, "measured") == 0);
  CHECK_MENTIONS(notes_of(lesson), "recorded ones, since the kernel");
}

TEST_CASE("Blocks keep within the device's limit along each axis", "[faults][opencl]") {
  const auto device = device_for(Backend::opencl);
  if (rerun_in_child(with_faults("narrow-blocks,modest-gpu"))) return;
  const Settings tube{"cells=[100, 9]"};
  CHECK(largest_difference(values_of(run(*device, "euler/sod", tube), "density"),
                           values_of(run(*device_for(Backend::cpu), "euler/sod", tube), "density")) < 1e-4);
}

TEST_CASE("A volume or a picture beyond OpenGL's limits is refused with the limit", "[faults]") {
  const auto context = opengl();
  const gl::Driver driver = gl::driver();
  const OutputInfo info;
  const auto upload = [&](Size3 cells) {
    DisplayCache(DisplayPath::host_copy)
        .texture_of({.info = &info,
                     .size = {cells.x, cells.y},
                     .values = std::make_shared<Buffer<float>>(*device_for(Backend::cpu), cells.count()),
                     .layers = cells.z,
                     .z = {0, 1}});
  };
  const int side = driver.max_volume_side;
  CHECK_NOTHROW(upload({side, 2, 2}));
  for (const Size3 cells : {Size3{side + 1, 2, 2}, Size3{2, side + 1, 2}, Size3{2, 2, side + 1}}) {
    CHECK(run_error_of([&] { upload(cells); }) ==
          formatted("a volume of {} × {} × {} cannot be drawn: this OpenGL allows {} a side", cells.x,
                    cells.y, cells.z, side));
  }
  CHECK_MENTIONS(run_error_of([&] { const Canvas wide({driver.max_canvas_side + 1, 1}, 1); }),
                 formatted("allows {} a side", driver.max_canvas_side));
}

TEST_CASE("OpenGL's errors are given with their causes", "[faults]") {
  const auto context = opengl();
  const auto message = [] { return run_error_of([] { gl::check("a test"); }); };
  const gl::Texture too_wide({gl::driver().max_texture_side + 1, 1}, gl::Format::byte_rgba);
  CHECK_MENTIONS(message(), "beyond the driver's limits");
  const gl::Object empty(gl::Kind::framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, empty.id());
  gl::clear({});
  CHECK_MENTIONS(message(), "cannot draw into a picture of that size or format");
  CHECK_NOTHROW(gl::check("nothing"));
}

TEST_CASE("The advice on OpenCL names only packages that the system has") {
  const auto debian = [](const std::string& version) {
    return opencl_advice_for("NAME=\"Debian GNU/Linux\"\nVERSION_ID=\"" + version + "\"\nID=debian\n");
  };
  CHECK_MENTIONS(debian("12"), "intel-opencl-icd");
  CHECK(debian("12").find("mesa-opencl-icd") == std::string::npos);
  CHECK_MENTIONS(debian("13"), "mesa-opencl-icd");
  CHECK_MENTIONS(debian("13"), "RUSTICL_ENABLE=iris");
  CHECK(debian("13").find("intel-opencl-icd") == std::string::npos);
  for (const char* other : {"", "ID=zorin\nID_LIKE=debian\nVERSION_ID=12\n"})
    CHECK(opencl_advice_for(other).find("Debian") == std::string::npos);
}

}  // namespace warpglass::test
