#include "app/window/window.h"

#include "app/cli/batch.h"
#include "app/scene/library.h"

namespace warpglass {

void window_command(const Options& options) {
  const Scene scene = load_scene(options.scene.empty() ? opening_scene : options.scene, options.assignments);
  const WindowOptions window{.size = parse_size(options.size, {0, 0}),
                             .interop = !options.no_interop,
                             .report = options.report,
                             .recordings = options.recordings,
                             .should_close = interrupted};
  require_display();
  Workbench workbench(scene, open_backend(options.backend));
  defer_interrupts();
  run_window(workbench, window);
  if (interrupted()) throw Interrupted();
}

}  // namespace warpglass
