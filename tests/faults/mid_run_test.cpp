// A device that fails under a running scene.
#include "app/engine/session/session.h"
#include "app/scene/library.h"
#include "compute/base/files.h"
#include "compute/device/launch.h"
#include "render/display_cache.h"
#include "tests/support/desktop.h"
#include "tests/support/headless_window.h"

namespace warpglass::test {
namespace {

/// Waits until the scene is running again on the CPU, with the user's edit.
void check_moved_to_cpu(HeadlessWindow& window, const std::string& cause) {
  const Report moved = window.until("/backend", "cpu");
  CHECK_MENTIONS(moved["notice"], cause);
  CHECK_MENTIONS(moved["notice"], "The scene now runs from its start on CPU");
  CHECK(moved["scene"]["constants"]["bubble"]["value"] == 3);
  window.point_at("backend");
  CHECK(count_colours(window.picture_of("pane 1")) > 20);
}

const WindowSetup on_opencl{.backend = Backend::opencl};
const Settings coarse_bubble{"cells=[80, 50]"};

/// The faults of these tests start once a file of their name exists in the window's working folder.
void start_fault(const HeadlessWindow& window, const std::string& fault) {
  write_file(window.path(fault), {});
}

class FailingTexture final : public InteropResource {
  void copy_from(Device& /*device*/, const void* /*source*/) override {
    throw RunError("the copy was refused");
  }
};

/// Lets a session run for a few steps, breaks its device, and returns what it then shows.
AppState after_breaking(const std::shared_ptr<Device>& device, const std::function<void()>& sabotage) {
  Session session(load_scene("euler/sod", Settings{"view.at_end=continue"}), device);
  session.apply(command::Set{{{"theta", 1.7}}});
  REQUIRE(eventually([&] { return session.refresh().snapshot->progress.steps > 5; }));
  sabotage();
  REQUIRE(eventually([&] { return session.refresh().device.backend != Backend::cuda; }));
  REQUIRE(eventually([&] { return session.refresh().snapshot->progress.steps > 5; }));
  CHECK(session.app_state().scene.get("theta") == Value(1.7));
  return session.app_state();
}

}  // namespace

TEST_CASE("In the window, a device that is lost or full hands the scene to the next",
          "[faults][window][opencl]") {
  if (rerun_in_child(with_faults("lost@lost,full@full"))) return;
  for (const auto& [fault, cause] :
       {std::pair("lost", "the device has stopped working"), std::pair("full", "out of memory")}) {
    HeadlessWindow window("euler/shock-bubble", coarse_bubble, on_opencl);
    window.enter("constants.bubble", "3");
    window.until("/scene/constants/bubble/value", 3);
    CHECK(window.until("a few steps",
                       [](const Report& report) { return report["position"] > 0; })["backend"] == "opencl");
    start_fault(window, fault);
    check_moved_to_cpu(window, cause);
    window.until("the run to go on", [](const Report& report) { return report["position"] > 0; });

    // When the user asks for the device again, it is refused. Once it has recovered, it is accepted.
    window.click("backend");
    window.click("backend=opencl");
    CHECK(window.until("a refusal", [](const Report& report) {
      return report.value("notice", "").ends_with(")");
    })["backend"] == "cpu");
    std::filesystem::remove(window.path(fault));
    window.click("backend");
    window.click("backend=opencl");
    window.until("/backend", "opencl");
  }
}

TEST_CASE("In the window, a device that is lost during a pause is noticed when it is read",
          "[faults][window][opencl]") {
  if (rerun_in_child(with_faults("lost@lost"))) return;
  HeadlessWindow window("euler/shock-bubble", coarse_bubble + Settings{"constants.bubble=3", "view.clip=1"},
                        on_opencl);
  window.press({"space"});
  window.until("/playing", false);
  start_fault(window, "lost");
  window.point_at("pane 1");
  check_moved_to_cpu(window, "the device has stopped working");
  CHECK(window.settled()["playing"] == false);
}

TEST_CASE("In the window, a sweep, a timeline, a comparison and a recording all outlive their device",
          "[faults][window][opencl]") {
  if (rerun_in_child(with_faults("no-cuda,lost@lost"))) return;
  // Each case has its settings, the key that starts it, and the number in the report that should then grow.
  const std::vector<std::tuple<Settings, std::string, std::string>> cases{
      {{"end_time=20", "cells=[400, 4]"}, "w", "swept"},
      {{"timeline.tracks.position=[[0, 0], [600, 60]]"}, "", "playhead"},
      {{"compare.on=true", "compare.backend_a=cpu", "compare.backend_b=opencl"}, "", "position"},
      {{}, "F9", "recorded"}};
  for (const auto& [settings, key, growing] : cases) {
    INFO(growing);
    if (growing == "recorded" && Process({"sh", "-c", "command -v ffmpeg"}).wait() != 0) continue;
    HeadlessWindow window("euler/sod", Settings{"view.at_end=continue"} + settings, on_opencl);
    if (!key.empty()) window.press({key});
    const std::string name = growing;
    window.until("it to start", [&](const Report& report) { return report[name].is_number(); });
    start_fault(window, "lost");
    const Report moved = window.until("/backend", "cpu");
    window.until("it to go on", [&](const Report& report) {
      return report[name].is_number() && report[name] > moved[name];
    });
  }
}

TEST_CASE("A device that is lost ends compute with 1, and leaves a sweep's runs to be done",
          "[faults][opencl]") {
  device_for(Backend::opencl);
  const Scratch scratch;
  const Settings endless{"euler/sod", "--backend", "opencl", "--until", "1e9", "--out", scratch.path("out")};
  for (const Settings& command :
       {Settings{"compute"} + endless, Settings{"sweep"} + endless + Settings{"--vary", "theta=1,2"}}) {
    Process process(with_faults("lost-later") + Settings{program()} + command);
    CHECK(process.wait() == 1);
    CHECK_MENTIONS(process.err(), "the device has stopped working (error -5). Try again, or use --backend");
    CHECK(process.err().find("failed: ") == std::string::npos);
  }
}

ON_EVERY_BACKEND("Interop that is refused, at once or later, gives way to the host copy") {
  const auto context = opengl();
  using Shared = std::unique_ptr<InteropResource>;
  for (const auto make_shared_texture :
       {+[](Device&, DisplayMemory&) -> Shared { throw RunError("sharing was refused"); },
        +[](Device&, DisplayMemory&) -> Shared { return std::make_unique<FailingTexture>(); }}) {
    DisplayCache textures(DisplayPath::interop, make_shared_texture);
    const OutputInfo info;
    for (const std::vector<float>& values :
         {std::vector<float>{1, 2, 3, 4, 5, 6}, std::vector<float>(6, 7)}) {
      const Field field{
          .info = &info, .size = {3, 2}, .values = std::make_shared<Buffer<float>>(device, values)};
      CHECK(textures.texture_of(field).values() == values);
    }
    CHECK(textures.path() == DisplayPath::host_copy);
    CHECK_MENTIONS(textures.interop_failure(), "was refused");
  }
}

TEST_CASE("In the real window, interop that the driver refuses is explained", "[faults][window][cuda]") {
  device_for(Backend::cuda);
  Desktop desktop({"euler/shock-bubble", "--size", "1280x720"}, with_faults("no-interop"));
  const Report told =
      desktop.until("a notice", [](const Report& report) { return !report.value("notice", "").empty(); });
  CHECK_MENTIONS(told["notice"], "Fields now go through the host");
  CHECK(told["interop"] == false);
  CHECK(told["backend"] == "cuda");
  CHECK(count_colours(desktop.picture_of("pane 1")) > 20);
}

TEST_CASE("In the real window, a formula moves to the next back end if NVRTC is missing",
          "[faults][window][cuda]") {
  device_for(Backend::cuda);
  Desktop desktop({"minimise/landscape-2d", "--set", "view.flat_out=true"}, with_faults("no-nvrtc"));
  const Report done = desktop.until("/at_end", true);
  CHECK_MENTIONS(done["notice"], "libnvrtc");
  CHECK(done["backend"] != "cuda");
  CHECK(std::abs(done["scalars"]["best_value"].get<double>() + 0.599522164) < 1e-9);
}

TEST_CASE("In the real window, an OpenGL that is too old gives way to the software one", "[faults][window]") {
  if (const auto context = opengl(); !gl::driver().is_software) SKIP("only Mesa can be made to seem older");
  // The old CUDA driver suggests an NVIDIA card, so NVIDIA's OpenGL is tried first, in vain.
  Desktop desktop({"euler/sod", "--set", "theta=1.7", "--size", "800x520"},
                  with_faults("old-opengl,old-cuda"));
  const Report opened = desktop.settled();
  CHECK_MENTIONS(opened["notice"], "offers 3.3");
  CHECK_MENTIONS(opened["notice"], "drawn in software");
  CHECK(opened["scene"]["parameters"]["theta"] == 1.7);
}

TEST_CASE("A GPU whose memory others have taken refuses an edit, and the run goes on", "[faults][cuda]") {
  const auto gpu = device_for(Backend::cuda);
  try {
    const Buffer<char> vast(*gpu, 2 * gpu->free_bytes());
    FAIL("it was allocated");
  } catch (const DeviceError& error) {
    CHECK(error.kind() == DeviceError::Kind::out_of_memory);
  }
  Session session(load_scene("euler/sod", Settings{"view.at_end=continue"}), gpu);
  const Buffer<char> others(*gpu, gpu->free_bytes() - 300'000'000);
  session.apply(command::Set{{{"cells", Value::pair(4000, 4000)}}});
  REQUIRE(eventually([&] { return session.refresh().notice.has_value(); }));
  CHECK_MENTIONS(session.app_state().notice.value_or(Notice{}).text, "of memory");
  const std::int64_t steps = session.app_state().snapshot->progress.steps;
  CHECK(eventually([&] { return session.refresh().snapshot->progress.steps > steps; }));
  CHECK(session.app_state().device.backend == Backend::cuda);
}

// It ruins CUDA for the rest of its process.
TEST_CASE("A CUDA kernel fails under a session", "[.][needs-a-fault]") {
  const auto gpu = device_for(Backend::cuda);
  const auto program = gpu->compile(R"(#include "compute/device/portable.h"
__device__ inline void fail(ThreadIndex thread, int expected) { assert(thread.x == expected); })");
  const AppState app_state = after_breaking(gpu, [&] { launch(*program, "fail", {1, 1}, 1); });
  CHECK_MENTIONS(app_state.notice.value_or(Notice{}).text,
                 "device-side assert triggered. The scene now runs from its start on");
}

TEST_CASE("A kernel error hands the scene to the next device", "[faults][cuda]") {
  device_for(Backend::cuda);
  Process child({program() + "_tests", "A CUDA kernel fails*"});
  const int status = child.wait();
  INFO(child.out() << child.err());
  CHECK(status == 0);
}

}  // namespace warpglass::test
