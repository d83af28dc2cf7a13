// What the program costs while nothing happens, and what it keeps when scenes come and go.
#include <epoxy/gl.h>
#include <malloc.h>

#include <cstdlib>
#include <thread>

#include "app/engine/session/session.h"
#include "app/scene/library.h"
#include "app/ui/composer.h"
#include "tests/support/desktop.h"

namespace warpglass::test {
namespace {

struct Holdings {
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

/// Watches for a second, and gives what has changed meanwhile.
std::pair<int, double> frames_and_progress(Desktop& desktop) {
  const Desktop::Report before = desktop.settled();
  std::this_thread::sleep_for(std::chrono::seconds(1));
  const Desktop::Report after = desktop.settled();
  return {after["frames"].get<int>() - before["frames"].get<int>(),
          after["position"].get<double>() - before["position"].get<double>()};
}

}  // namespace

ON_EVERY_BACKEND("Switching scenes 200 times leaks no host, device or OpenGL memory") {
  const auto context = opengl_without_queue();
  std::vector<std::string> names;
  for (const Scene& scene : built_in_scenes()) {
    if (!scene.name.ends_with("showreel") && scene.varied.empty()) names.push_back(scene.name);
  }
  Session session(load_scene(names.back()), device.shared_from_this());
  Composer composer(DisplayPath::interop, Quality::lively);
  Canvas canvas({320, 180}, 1);
  const auto open = [&](const std::string& name) {
    session.apply(command::Open{name});
    REQUIRE(eventually([&] { return !session.refresh().loading; }));
    REQUIRE(session.app_state().scene.name == name);
    composer.draw(session.app_state(), canvas, false);
  };
  const auto holdings_after = [&](std::size_t switches) {
    for (std::size_t i = 0; i < switches; ++i) open(names[i % names.size()]);
    open("euler/sod");
    // Unused textures go after a hundred frames.
    for (int frame = 0; frame < 110; ++frame) composer.draw(session.refresh(), canvas, false);
    const struct mallinfo2 heap = mallinfo2();
    const bool has_own_memory = device.processor() == Processor::discrete_gpu;
    return Holdings{static_cast<double>(heap.uordblks + heap.hblkhd),
                    has_own_memory ? static_cast<double>(device.free_bytes()) : 0, count_gl_objects()};
  };
  const std::size_t round = names.size();
  const Holdings first = holdings_after(2 * round);
  const Holdings last = holdings_after((200 / round + 1) * round);
  // Undo's history takes 4 MB, and a GPU driver's pools come and go. One field a switch would be 100 MB.
  constexpr double slack_bytes = 16e6;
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
  Desktop desktop({"euler/kelvin-helmholtz", "--size", "1280x720"});
  CHECK(frames_and_progress(desktop).first > 0);
  desktop.xdotool({"key", "space"});
  desktop.until("/idle", true);
  CHECK(frames_and_progress(desktop) == std::pair(0, 0.0));
  desktop.xdotool({"key", "space"});
  desktop.until("/idle", false);
  CHECK(frames_and_progress(desktop).second > 0);

  desktop.xdotool({"search", "--name", "Helmholtz", "windowunmap", "--sync"});
  CHECK(eventually([&] { return frames_and_progress(desktop) == std::pair(0, 0.0); }));
  desktop.xdotool({"search", "--name", "Helmholtz", "windowmap", "--sync"});
  CHECK(eventually([&] { return frames_and_progress(desktop).first > 0; }));
  CHECK(frames_and_progress(desktop).second > 0);
}

}  // namespace warpglass::test
