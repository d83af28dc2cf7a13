#include "app/window/window.h"

#include <format>

#include "app/cli/batch.h"
#include "app/scene/library.h"
#include "app/window/session.h"

namespace warpglass {
namespace {

/// Null if there was no crash, or if its scene no longer runs.
std::unique_ptr<Workbench> recovered_workbench(const std::shared_ptr<Device>& device) {
  try {
    if (const std::optional<Scene> scene = Session::recover())
      return std::make_unique<Workbench>(*scene, device);
  } catch (const InputError& error) {
    note(std::format("the scene from before the crash, {}, cannot be opened: {}",
                     Session::last_scene().string(), error.what()));
  }
  return nullptr;
}

}  // namespace

void window_command(const Options& options) {
  const Scene scene = load_scene(options.scene.empty() ? opening_scene : options.scene, options.assignments);
  const WindowOptions window{.size = parse_size(options.size, {0, 0}),
                             .interop = !options.no_interop,
                             .report = options.report,
                             .recordings = options.recordings,
                             .should_close = interrupted};
  require_display();
  const std::shared_ptr<Device> device = open_backend(options.backend);
  std::unique_ptr<Workbench> workbench;
  if (options.scene.empty() && options.assignments.empty()) workbench = recovered_workbench(device);
  if (!workbench) workbench = std::make_unique<Workbench>(scene, device);
  defer_interrupts();
  run_window(*workbench, window);
  if (interrupted()) throw Interrupted();
}

}  // namespace warpglass
