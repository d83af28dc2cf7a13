#include <iostream>

#include "app/cli/batch.h"
#include "app/scene/library.h"
#include "app/ui/composer.h"
#include "compute/core/text.h"
#include "compute/io/files.h"
#include "render/headless_context.h"
#include "render/png.h"

namespace warpglass {

void render_command(const Options& options) {
  const Scene scene = load_scene(options.scene, options.assignments);
  const Goal goal = goal_from(options, scene);
  const Size size = parse_size(options.size, {1920, 1080});
  const std::filesystem::path file = options.out;
  if (lower_case(file.extension().string()) != ".png") {
    throw InputError("-o: render writes PNG, so the name must end in .png, but it is " +
                     excerpt(file.filename().string()));
  }
  const std::filesystem::path folder = std::filesystem::absolute(file).parent_path();
  require_writable(folder);
  const std::shared_ptr<Device> device = open_backend(options.backend);

  // Before the run, so that a missing OpenGL does not cost one.
  const HeadlessContext context;
  Composer composer(options.no_interop ? DisplayPath::host_copy : DisplayPath::interop, Quality::best);
  Canvas canvas(size, 1);

  auto [snapshot, meter] = run_scene(*device, scene, goal, scene.shown_fields());
  const Exhibit exhibit{.scene = scene,
                        .original = scene,
                        .snapshot = std::make_shared<const Snapshot>(std::move(snapshot)),
                        .backend = device->backend(),
                        .device_name = device->name(),
                        .meter = meter};
  const Image image = composer.still(exhibit, canvas, options.panels);
  std::filesystem::create_directories(folder);
  write_png(file, image);
  std::cout << file.string() << '\n';
}

}  // namespace warpglass
