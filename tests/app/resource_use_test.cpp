// What the program costs while nothing happens, and what it keeps when scenes come and go.
#include <epoxy/gl.h>
#include <malloc.h>

#include <cstdlib>
#include <thread>

#include "app/engine/session/session.h"
#include "app/scene/library.h"
#include "app/scene/toml/scene_file.h"
#include "app/ui/composer.h"
#include "tests/support/desktop.h"

namespace warpglass::test {
namespace {

struct MemoryUse {
  double host_bytes;
  double free_device_bytes;
  int gl_objects;
};

int count_gl_objects() {
  int count = 0;
  for (GLuint name = 1; name < 20'000; ++name) {
    count += glIsTexture(name) + glIsBuffer(name) + glIsFramebuffer(name) + glIsRenderbuffer(name) +
             glIsVertexArray(name) + glIsProgram(name) + glIsShader(name);
  }
  return count;
}

/// Mesa's software renderer queues frames for its threads, and what that queue holds swings by 15 MB or more.
/// Without threads it has no queue. Mesa reads the setting once a process, and ctest starts one a test.
std::unique_ptr<HeadlessContext> opengl_without_queue() {
  // NOLINTBEGIN(concurrency-mt-unsafe): no other thread is at work yet.
  const bool was_set = std::getenv("LP_NUM_THREADS") != nullptr;
  setenv("LP_NUM_THREADS", "0", 0);
  auto context = opengl();
  if (!was_set) unsetenv("LP_NUM_THREADS");
  // NOLINTEND(concurrency-mt-unsafe)
  return context;
}

/// Every built-in scene on a GPU. Elsewhere, a small scene for each kind of output, saved in `scratch`.
std::vector<std::string> scenes_to_switch(const Device& device, const Scratch& scratch) {
  std::vector<std::string> names;
  if (is_gpu(device)) {
    for (const Scene& scene : built_in_scenes()) {
      if (!scene.name.ends_with("showreel") && scene.varied.empty() && !scene.exercise)
        names.push_back(scene.name);
    }
    return names;
  }
  const std::vector<std::pair<std::string, Settings>> small{
      {"heat", {"cells=[750, 750]", "initial=x", "end_time=0"}},  // A field whose leak would show.
      {"shallow-water/dam-break", {"cells=[24, 16]"}},            // Water on a surface.
      {"euler/sod", {"cells=[20, 2]", "compare.a.theta=2"}},      // Plots, and a comparison.
      {"euler-3d/explosion", {"cells=[8, 8, 8]"}},                // A volume.
      {"nbody/plummer", {"count=64", "trails=8"}},                // Points.
      {"microlensing/binary-lens", {"pixels=32", "rays=1"}},      // A map with shapes on it.
      {"minimise/landscape-5d", {"grid=4"}},                      // Panels.
      {"matrix", {"size=[32, 32, 32]"}},                          // An image.
      {"occupancy/gt200", {}}};                                   // Diagrams.
  for (const auto& [name, settings] : small) {
    names.push_back(scratch.path(std::to_string(names.size()) + ".toml"));
    save_scene(load_scene(name, settings + Settings{"view.flat_out=false", "view.speed=1e-9"}), names.back());
  }
  return names;
}

/// Watches for a while, and gives how many frames were drawn and how far the run moved.
std::pair<int, double> frames_and_progress(Desktop& desktop, Seconds watched = Seconds(1)) {
  const Desktop::Report before = desktop.settled();
  std::this_thread::sleep_for(watched);
  const Desktop::Report after = desktop.settled();
  return {after["frames"].get<int>() - before["frames"].get<int>(),
          after["position"].get<double>() - before["position"].get<double>()};
}

}  // namespace

ON_EVERY_BACKEND("Switching scenes 200 times leaks no host, device or OpenGL memory") {
  const auto context = opengl_without_queue();
  const Scratch scratch;
  const std::vector<std::string> names = scenes_to_switch(device, scratch);
  const std::string plain_scene =
      scratch.write("plain.toml", "simulation = 'heat'\nparameters = { cells = [8, 8], end_time = 0 }");
  Session session(load_scene(names.back()), device.shared_from_this());
  Composer composer(DisplayPath::interop, Quality::lively);
  Canvas canvas(is_gpu(device) ? Size{320, 180} : Size{160, 90}, 1);
  double field_bytes = 0;  // What would be lost, if each switch leaked one field.
  const auto open = [&](const std::string& name) {
    session.apply(command::Open{name});
    REQUIRE(eventually([&] { return !session.refresh().loading; }));
    REQUIRE(session.app_state().scene.name == name);
    composer.draw(session.app_state(), canvas, false);
    if (const std::vector<Field>& fields = session.app_state().snapshot->fields; !fields.empty())
      field_bytes += static_cast<double>(sizeof(float) * fields.front().stacked_size().count());
  };
  const auto use_after = [&](std::size_t switches) {
    for (std::size_t i = 0; i < switches; ++i) open(names[i % names.size()]);
    open(plain_scene);
    // Unused textures go after a hundred frames.
    for (int frame = 0; frame < 110; ++frame) composer.draw(session.refresh(), canvas, false);
    const struct mallinfo heap = mallinfo();  // NOLINT(concurrency-mt-unsafe): it takes malloc's own locks.
    const bool has_own_memory = device.processor() == Processor::discrete_gpu;
    return MemoryUse{static_cast<double>(heap.uordblks) + heap.hblkhd,
                     has_own_memory ? static_cast<double>(device.free_bytes()) : 0, count_gl_objects()};
  };
  const std::size_t round = names.size();
  const MemoryUse first = use_after(2 * round);
  field_bytes = 0;
  const MemoryUse last = use_after((200 / round + 1) * round);
  // Undo's history takes 4 MB, and a GPU driver's pools come and go.
  constexpr double slack_bytes = 16e6;
  REQUIRE(field_bytes > 3 * slack_bytes);
  CHECK(last.host_bytes - first.host_bytes < slack_bytes);
  CHECK(first.free_device_bytes - last.free_device_bytes < slack_bytes);
  CHECK(last.gl_objects == first.gl_objects);
}

TEST_CASE("The memory of a scene's checkpoints goes back to the system when another scene opens") {
  if (is_sanitized) SKIP("a sanitizer has its own allocator");
  const auto resident_megabytes = [] {
    const std::string status = bytes_of("/proc/self/status");
    return std::stod(status.substr(status.find("RssAnon:") + 8)) / 1024;
  };
  const double before = resident_megabytes();
  Session session(load_scene("euler", Settings{"cells=[500, 500]", "end_time=0.03", "view.speed=1e-9"}),
                  device_for(Backend::cpu));
  // Step by step, since a run left to itself keeps fewer checkpoints on a faster machine.
  for (int step = 0; step < 150; ++step) session.apply(command::Step{});
  REQUIRE(eventually([&] { return session.refresh().snapshot->progress.steps >= 150; }));
  const double taken = resident_megabytes() - before;
  REQUIRE(taken > 200);
  session.apply(command::Open{"euler/sod"});
  REQUIRE(eventually([&] { return !session.refresh().loading; }));
  CHECK(eventually([&] { return resident_megabytes() - before < taken / 4; }));
}

TEST_CASE("A window that is paused or hidden draws nothing and computes nothing", "[window]") {
  Desktop desktop({"euler/kelvin-helmholtz", "--size", "800x450", "--set", "cells=[32, 32]"});
  // Drawing is costly without a GPU, so a moving window is watched only briefly.
  const auto is_moving = [&desktop] {
    const auto [frames, progress] = frames_and_progress(desktop, Seconds(0.1));
    return frames > 0 && progress > 0;
  };
  CHECK(eventually(is_moving));
  desktop.xdotool({"key", "space"});
  desktop.until("/idle", true);
  CHECK(frames_and_progress(desktop) == std::pair(0, 0.0));
  desktop.xdotool({"key", "space"});
  desktop.until("/idle", false);
  CHECK(eventually(is_moving));

  desktop.xdotool({"search", "--name", "Helmholtz", "windowunmap", "--sync"});
  CHECK(eventually([&] { return frames_and_progress(desktop) == std::pair(0, 0.0); }));
  desktop.xdotool({"search", "--name", "Helmholtz", "windowmap", "--sync"});
  CHECK(eventually(is_moving));
}

}  // namespace warpglass::test
