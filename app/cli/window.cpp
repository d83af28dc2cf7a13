// The command with no subcommand: it opens a device and a scene, or recovers one after a crash, and runs the
// window.
#include "app/platform/qt/window.h"

#include <future>

#include "app/cli/batch.h"
#include "app/cli/first_session.h"
#include "app/platform/qt/other_opengl.h"
#include "app/platform/qt/window_system.h"

namespace warpglass {
namespace {

/// NVIDIA's driver takes most of a second to initialise, so it does that while OpenGL starts. Other drivers
/// wait until OpenGL is up, since PoCL and Mesa each set up an LLVM.
std::future<std::shared_ptr<Device>> start_opening_device(const Options& options,
                                                          std::string& fallback_reason) {
  std::error_code ignored;
  const bool is_slow_to_start = std::filesystem::exists("/dev/nvidiactl", ignored);
  return std::async(is_slow_to_start ? std::launch::async : std::launch::deferred, [&] {
    return open_chosen_device(options, 0, [&](const std::string& text) { fallback_reason = text; });
  });
}

}  // namespace

void window_command(const Options& options) {
  std::string fallback_reason;
  std::future<std::shared_ptr<Device>> opening;
  std::optional<WindowSystem> system;
  if (has_display()) system.emplace([&] { opening = start_opening_device(options, fallback_reason); });
  const FirstSession first(options);
  const Size size = parse_size(options.size, {0, 0});
  require_display();
  std::shared_ptr<Device> device = opening.get();
  const std::unique_ptr<Session> session =
      first.open(std::move(device), {software_opengl_note(), fallback_reason});
  run_window(*session, first.shell_options(), size);
  if (interrupted()) throw Interrupted();
}

}  // namespace warpglass
