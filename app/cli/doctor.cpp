// `warpglass doctor`: tries each back end, OpenGL, interop, the window and ffmpeg, and says how to mend what
// fails.
#include <unistd.h>

#include <iostream>
#include <numeric>

#include "app/cli/batch.h"
#include "app/platform/qt/other_opengl.h"
#include "app/platform/qt/window_system.h"
#include "app/scene/json.h"
#include "app/scene/library.h"
#include "app/ui/composer.h"
#include "app/video/ffmpeg.h"
#include "app/video/video_file.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/device_list.h"
#include "render/gl/headless_context.h"

namespace warpglass {
namespace {

Snapshot run_quietly(Device& device, const Scene& scene) {
  return run_scene(device, scene, scene.type->whole_run(scene.setup), scene.shown_fields(),
                   {.show_progress = [](double /*fraction*/) {}})
      .snapshot;
}

void require_right(bool is_right, const Device& device, std::string_view job) {
  if (!is_right)
    throw RunError(formatted("the {} gave a wrong answer for {}. Update its driver", device.name(), job));
}

// Each check does the real thing on a small scale, verifies the result, and returns a line for the report.
// If it fails, it throws a RunError that includes the remedy.

std::string check_solver(Device& device) {
  const Snapshot tube =
      run_quietly(device, load_scene("euler/sod", std::vector<std::string>{"cells=[400, 2]"}));
  require_right(tube.scalar("profile_error")->number() < 2.1e-3, device, "a shock tube");
  return formatted("{}, {}B free{}", device.name(), si_text(static_cast<double>(device.free_bytes())),
                   device.info().measured_slow
                       ? "; it measured slower than a graphics card, so it gets an integrated GPU's sizes"
                       : "");
}

std::string check_formulas(Device& device) {
  const Snapshot search = run_quietly(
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

/// Needs a current OpenGL context.
std::string check_drawing() {
  const Scene scene = load_scene(opening_scene, std::vector<std::string>{"cells=[64, 40]", "end_time=0"});
  const AppState app_state{
      .scene = scene,
      .original = scene,
      .snapshot = std::make_shared<const Snapshot>(run_quietly(*open_device(Backend::cpu), scene))};
  Canvas canvas({320, 180}, 1);
  const gl::Driver driver = gl::driver();
  if (!is_shaded(Composer(DisplayPath::host_copy, Quality::best).still(app_state, canvas, false)))
    throw RunError(formatted("{} drew a blank picture. Update the graphics driver", driver.renderer));
  return driver.description();
}

/// Needs a current OpenGL context.
std::string check_interop(Device& device) {
  constexpr Size size{33, 17};
  std::vector<float> values(size.count());
  std::iota(values.begin(), values.end(), 0.0F);
  const OutputInfo info;
  DisplayCache textures(DisplayPath::interop);
  const gl::Texture& texture = textures.texture_of(
      {.info = &info, .size = size, .values = std::make_shared<Buffer<float>>(device, values)});
  if (textures.path() != DisplayPath::interop) {
    throw RunError(formatted(
        "{}. OpenGL is on {}, and must be on the card that CUDA uses. On a hybrid laptop, choose NVIDIA's "
        "on-demand or performance mode; WSL and remote desktops have no interop. Fields will go through "
        "the host",
        textures.interop_failure(), gl::driver().renderer));
  }
  if (texture.values() != values)
    throw RunError("a field was damaged on its way. Update the driver, or use --no-interop");
  return "fields go from CUDA to OpenGL without leaving the GPU";
}

/// Something that is not installed may not be wanted, so it is only missing. Something that is installed and
/// does not work has failed.
enum class CheckStatus : std::uint8_t { ok, missing, failed };

/// Prints a line for each check, and counts the failures.
class CheckReport {
 public:
  void print(std::string_view subject, CheckStatus status, std::string_view text) {
    failures_ += status == CheckStatus::failed ? 1 : 0;
    constexpr std::array words{"ok", "missing", "FAILED"};
    std::cout << formatted("{:<9} {:<8} {}\n", subject, words.at(static_cast<std::size_t>(status)), text)
              << std::flush;
  }

  /// Runs `check`, and prints what it found, if anything, or else why it failed.
  bool passes(std::string_view subject, CheckStatus status_on_error,
              const std::function<std::string()>& check) {
    try {
      if (const std::string found = check(); !found.empty()) print(subject, CheckStatus::ok, found);
      return true;
    } catch (const std::runtime_error& error) {
      const auto* device_error = dynamic_cast<const DeviceError*>(&error);
      const bool absent = device_error != nullptr && device_error->kind() == DeviceError::Kind::absent;
      const bool needs_restart =
          device_error != nullptr && device_error->kind() >= DeviceError::Kind::out_of_memory;
      print(subject, absent ? CheckStatus::missing : status_on_error,
            error.what() + std::string(needs_restart
                                           ? ". Close other programs that use it, or restart the computer"
                                           : ""));
      return false;
    }
  }

  [[nodiscard]] int failures() const { return failures_; }

 private:
  int failures_ = 0;
};

/// Returns the devices that work, the best first.
std::vector<std::shared_ptr<Device>> check_devices(CheckReport& report) {
  std::vector<std::shared_ptr<Device>> working;
  for (const Backend backend : all_backends) {
    std::vector<DeviceInfo> devices;
    report.passes(label_of(backend), CheckStatus::failed, [&] {
      devices = devices_of(backend);
      return "";
    });
    for (const DeviceInfo& info : devices) {
      std::shared_ptr<Device> device;
      const bool works = report.passes(label_of(backend), CheckStatus::failed, [&] {
        device = open_device(info);
        if (backend != Backend::cuda) check_formulas(*device);
        return formatted("--device {}: {}", info.id(), check_solver(*device));
      });
      if (works && backend == Backend::cuda)
        report.passes("NVRTC", CheckStatus::failed, [&] { return check_formulas(*device); });
      if (works) working.push_back(device);
    }
  }
  return working;
}

/// Opens the display in a child process, since Qt ends a program that cannot reach it. Returns the window's
/// display path, "interop" or "host copy"; or an empty string if no window can open.
std::string check_window(CheckReport& report, const Device& device) {
  std::string display;
  if (!report.passes("Window", CheckStatus::missing, [&] { return (display = require_display(), ""); }))
    return "";
  Json found;
  const bool opens = report.passes("Window", CheckStatus::failed, [&] {
    ChildProcess child("/proc/self/exe", {"--probe-display", "--device", device.info().id()});
    try {
      child.finish();
    } catch (const RunError&) {
      const std::string child_errors = child.errors();
      const std::size_t cause = child_errors.find("warpglass: ");
      if (cause == std::string::npos) throw;
      throw RunError(child_errors.substr(cause + 11, child_errors.find_last_not_of('\n') - cause - 10));
    }
    found = Json::parse(child.output());
    return formatted("{}: {}", display, found.value("opengl", ""));
  });
  if (!opens) return "";
  if (found.contains("note")) report.print("Window", CheckStatus::failed, found.value("note", ""));
  if (found.contains("interop_failure"))
    report.print("Interop", CheckStatus::failed, "window: " + found.value("interop_failure", ""));
  if (found.contains("interop"))
    report.print("Interop", CheckStatus::ok, "window: " + found.value("interop", ""));
  return found.contains("interop") ? "interop" : "host copy";
}

}  // namespace

void probe_display_command(const Options& options) {
  const WindowSystem system;
  Json found{{"opengl", system.driver().description()}};
  if (!software_opengl_note().empty()) found["note"] = software_opengl_note();
  try {
    if (!options.devices.empty() && options.devices.front().starts_with("cuda"))
      WindowSystem::with_opengl([&] { found["interop"] = check_interop(*open_chosen_device(options)); });
  } catch (const RunError& error) {
    found["interop_failure"] = error.what();
  }
  std::cout << json_line(found);
}

void doctor_command(const Options& /*options*/) {
  CheckReport report;
  std::vector<std::shared_ptr<Device>> devices = check_devices(report);
  std::erase_if(devices, [](const auto& each) { return each->processor() == Processor::cpu; });
  const std::shared_ptr<Device> best = devices.empty() ? open_device(Backend::cpu) : devices.front();

  std::optional<HeadlessContext> context;
  const bool draws = report.passes("OpenGL", CheckStatus::missing, [&] { return (context.emplace(), ""); }) &&
                     report.passes("OpenGL", CheckStatus::failed, check_drawing);
  const bool has_interop =
      draws && best->backend() == Backend::cuda &&
      report.passes("Interop", CheckStatus::failed, [&] { return "render: " + check_interop(*best); });
  const std::string window_path = check_window(report, *best);
  const bool encodes = report.passes("ffmpeg", CheckStatus::missing, [] { return (find_ffmpeg(), ""); }) &&
                       report.passes("ffmpeg", CheckStatus::failed, check_encoder);

  std::cout << formatted(
      "\nSimulations will run on {}.\n",
      devices.empty() ? "the CPU" : formatted("the {}, with {}", best->name(), label_of(best->backend())));
  std::cout << (window_path.empty() ? "The window cannot open here.\n"
                                    : formatted("The window will draw them by {}.\n", window_path));
  std::cout << (draws ? formatted("render will draw them by {}{}.\n", has_interop ? "interop" : "host copy",
                                  encodes ? "" : ", but can write only PNGs")
                      : "render cannot draw here, but compute and bench need no OpenGL.\n");
  if (report.failures() > 0) throw RunError(formatted("{} of the checks failed", report.failures()));
}

}  // namespace warpglass
