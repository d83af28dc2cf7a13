// `bench frame`: times the whole display path, by drawing a large field as a lit surface while the camera
// orbits.
#include <algorithm>

#include "app/cli/batch.h"
#include "app/cli/bench/bench.h"
#include "app/scene/library.h"
#include "app/shell/recording/offscreen_renderer.h"
#include "compute/base/format.h"
#include "render/gl/headless_context.h"

namespace warpglass {

FrameTiming time_frames(Device& device, std::span<const std::string> assignments) {
  const HeadlessContext context;
  const bool use_small_case = device.processor() != Processor::discrete_gpu || gl::driver().is_software;
  const int side = use_small_case ? 256 : 4096;
  const int frames = use_small_case ? 4 : 200;
  Scene scene =
      load_scene("euler/four-quadrants",
                 std::vector<std::string>{formatted("cells=[{0}, {0}]", side), "view.panes=1",
                                          "view.mode=surface", "constants.corner=0.5", "end_time=0.1"});
  apply_assignments(scene, assignments);

  // Two snapshots alternate, so that each frame has a whole new field to copy and filter.
  const std::unique_ptr<Simulation> simulation = scene.type->create(device, scene.setup);
  std::vector<std::shared_ptr<const Snapshot>> snapshots;
  for (const double fraction : {0.5, 1.0}) {
    const Goal goal{.end_time = fraction * scene.type->whole_run(scene.setup).end_time};
    while (!goal.reached_by(simulation->progress())) simulation->advance(goal);
    snapshots.push_back(std::make_shared<const Snapshot>(simulation->snapshot(scene.shown_fields())));
  }

  const RenderSettings settings = scene.render_settings();
  std::array<Bitmap, 2> latest;
  OffscreenRenderer renderer(DisplayPath::interop, settings.size, settings.panels, [&](Bitmap frame) {
    return std::exchange(latest[0], std::exchange(latest[1], std::move(frame)));
  });
  AppState app_state{.scene = scene, .original = scene};
  std::vector<Seconds> times;
  for (int run = 0; run <= (use_small_case ? 3 : 5); ++run) {
    const auto start = std::chrono::steady_clock::now();
    for (int frame = 0; frame < frames; ++frame) {
      if (interrupted()) throw Interrupted();
      app_state.scene.set("view.azimuth", 360.0 * frame / frames);
      app_state.snapshot = snapshots[frame % 2];
      renderer.draw(app_state);
    }
    renderer.flush();
    // The first run is a warm-up.
    if (run > 0) times.emplace_back(std::chrono::steady_clock::now() - start);
    if (!is_shaded(latest[1]) || latest[0].rgb == latest[1].rgb)
      throw RunError("frame drew a blank or a frozen picture, so it was not timed");
  }
  std::ranges::sort(times);
  const Size cells = snapshots[0]->fields.front().size;
  return {formatted("{}×{} at {}×{}", cells.x, cells.y, settings.size.x, settings.size.y), frames,
          times[times.size() / 2]};
}

}  // namespace warpglass
