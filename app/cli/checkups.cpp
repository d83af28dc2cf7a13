#include "app/cli/checkups.h"

#include <unistd.h>

#include <numeric>

#include "app/cli/batch.h"
#include "app/scene/library.h"
#include "app/ui/composer.h"
#include "app/video/video_file.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/device_list.h"

namespace warpglass {
namespace {

Snapshot whole_run(Device& device, const Scene& scene) {
  return run_scene(device, scene, scene.type->whole_run(scene.setup), scene.shown_fields(),
                   {.show_progress = [](double /*fraction*/) {}})
      .snapshot;
}

void require_right(bool is_right, const Device& device, std::string_view job) {
  if (!is_right)
    throw RunError(formatted("the {} gave a wrong answer for {}. Update its driver", device.name(), job));
}

}  // namespace

std::string check_solver(Device& device) {
  const Snapshot tube =
      whole_run(device, load_scene("euler/sod", std::vector<std::string>{"cells=[400, 2]"}));
  require_right(tube.scalar("profile_error")->number() < 2.1e-3, device, "a shock tube");
  return formatted("{}, {}B free", device.name(), si_text(static_cast<double>(device.free_bytes())));
}

std::string check_formulas(Device& device) {
  const Snapshot search = whole_run(
      device,
      load_scene("minimise/landscape-2d", std::vector<std::string>{"method=hybrid", "grid=64", "starts=1"}));
  require_right(std::abs(search.scalar("best_value")->number() + 0.599522164) < 1e-6, device, "a minimum");
  return "formulas are compiled for the GPU";
}

std::string check_encoder() {
  constexpr Size size{64, 48};
  const std::string comment = "checked";
  for (const auto& [format, extension] :
       {std::pair(VideoFormat::mp4, "mp4"), std::pair(VideoFormat::webm, "webm")}) {
    const auto path =
        std::filesystem::temp_directory_path() / formatted("warpglass-doctor-{}.{}", getpid(), extension);
    const std::unique_ptr<const char, int (*)(const char*)> removed(path.c_str(), unlink);
    VideoFile video(path, path, {format, size}, comment);
    for (int frame = 0; frame < 4; ++frame)
      video.write({size, std::vector<std::uint8_t>(3 * size.count(), 60 * frame)});
    video.finish(comment);
    if (read_comment(path, extension) != comment)
      throw RunError(
          formatted("ffmpeg's {} does not read back. Name another ffmpeg in WARPGLASS_FFMPEG", extension));
  }
  return find_ffmpeg().string() + " writes MP4 and WebM";
}

std::string check_drawing() {
  const Scene scene = load_scene(opening_scene, std::vector<std::string>{"cells=[64, 40]", "end_time=0"});
  const AppState app_state{
      .scene = scene,
      .original = scene,
      .snapshot = std::make_shared<const Snapshot>(whole_run(*open_device(Backend::cpu), scene))};
  Canvas canvas({320, 180}, 1);
  const gl::Driver driver = gl::driver();
  if (!is_shaded(Composer(DisplayPath::host_copy, Quality::best).still(app_state, canvas, false)))
    throw RunError(formatted("{} drew a blank picture. Update the graphics driver", driver.renderer));
  return driver.description();
}

std::string check_interop(Device& device) {
  constexpr Size size{33, 17};
  std::vector<float> values(size.count());
  std::iota(values.begin(), values.end(), 0.0F);
  const FieldInfo info;
  FieldTextures textures(DisplayPath::interop);
  const gl::Texture& texture = textures.texture_of(
      {.info = &info, .size = size, .values = std::make_shared<Buffer<float>>(device, values)});
  if (textures.path() != DisplayPath::interop) {
    throw RunError(formatted(
        "{}. OpenGL is on {}, and must be on the card that CUDA uses. On a hybrid laptop, choose NVIDIA's "
        "on-demand "
        "or performance mode; WSL and remote desktops have no interop. Fields will go through the host",
        textures.interop_failure(), gl::driver().renderer));
  }
  if (texture.values() != values)
    throw RunError("a field was damaged on its way. Update the driver, or use --no-interop");
  return "fields go from CUDA to OpenGL without leaving the GPU";
}

}  // namespace warpglass
