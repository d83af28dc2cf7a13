#include <iostream>

#include "app/cli/batch.h"
#include "app/cli/checkups.h"
#include "app/platform/qt/other_opengl.h"
#include "app/platform/qt/window_system.h"
#include "app/scene/json.h"
#include "app/video/ffmpeg.h"
#include "compute/base/format.h"
#include "compute/device/device_list.h"
#include "render/gl/headless_context.h"

namespace warpglass {
namespace {

/// What is not installed may not be wanted. What is installed and does not work is a failure.
enum class Verdict : std::uint8_t { ok, missing, failed };

class Examination {
 public:
  void print(std::string_view subject, Verdict verdict, std::string_view text) {
    failures_ += verdict == Verdict::failed ? 1 : 0;
    constexpr std::array words{"ok", "missing", "FAILED"};
    std::cout << formatted("{:<9} {:<8} {}\n", subject, words.at(static_cast<std::size_t>(verdict)), text)
              << std::flush;
  }

  /// Prints what `probe` found, if anything, or else why it failed. Every such error carries its own remedy.
  bool passes(std::string_view subject, Verdict otherwise, const std::function<std::string()>& probe) {
    try {
      if (const std::string found = probe(); !found.empty()) print(subject, Verdict::ok, found);
      return true;
    } catch (const std::runtime_error& error) {
      const auto* fault = dynamic_cast<const DeviceError*>(&error);
      const bool absent = fault != nullptr && fault->kind() == DeviceError::Kind::absent;
      const bool broke = fault != nullptr && fault->kind() >= DeviceError::Kind::out_of_memory;
      print(subject, absent ? Verdict::missing : otherwise,
            error.what() +
                std::string(broke ? ". Close other programs that use it, or restart the computer" : ""));
      return false;
    }
  }

  [[nodiscard]] int failures() const { return failures_; }

 private:
  int failures_ = 0;
};

/// Gives those that work, the best first.
std::vector<std::shared_ptr<Device>> examine_devices(Examination& exam) {
  std::vector<std::shared_ptr<Device>> working;
  for (const Backend backend : all_backends) {
    std::vector<DeviceInfo> devices;
    exam.passes(label_of(backend), Verdict::failed, [&] {
      devices = devices_of(backend);
      return "";
    });
    for (const DeviceInfo& info : devices) {
      std::shared_ptr<Device> device;
      const bool works = exam.passes(label_of(backend), Verdict::failed, [&] {
        device = open_device(info);
        if (backend != Backend::cuda) check_formulas(*device);
        return formatted("--device {}: {}", info.id(), check_solver(*device));
      });
      if (works && backend == Backend::cuda)
        exam.passes("NVRTC", Verdict::failed, [&] { return check_formulas(*device); });
      if (works) working.push_back(device);
    }
  }
  return working;
}

/// In a child process, since Qt ends a program that cannot reach its display. Gives how fields will travel.
std::string examine_window(Examination& exam, const Device& device) {
  std::string display;
  if (!exam.passes("Window", Verdict::missing, [&] { return (display = require_display(), ""); })) return "";
  Json found;
  const bool opens = exam.passes("Window", Verdict::failed, [&] {
    ChildProcess child("/proc/self/exe", {"--probe-display", "--device", device.info().id()});
    try {
      child.finish();
    } catch (const RunError&) {
      const std::string said = child.errors();
      const std::size_t cause = said.find("warpglass: ");
      if (cause == std::string::npos) throw;
      throw RunError(said.substr(cause + 11, said.find_last_not_of('\n') - cause - 10));
    }
    found = Json::parse(child.output());
    return formatted("{}: {}", display, found.value("opengl", ""));
  });
  if (!opens) return "";
  if (found.contains("note")) exam.print("Window", Verdict::failed, found.value("note", ""));
  if (found.contains("interop_failure"))
    exam.print("Interop", Verdict::failed, "window: " + found.value("interop_failure", ""));
  if (found.contains("interop")) exam.print("Interop", Verdict::ok, "window: " + found.value("interop", ""));
  return found.contains("interop") ? "interop" : "host copy";
}

}  // namespace

void probe_display_command(const Options& options) {
  const WindowSystem system;
  Json found{{"opengl", system.driver().description()}};
  if (!software_opengl_note().empty()) found["note"] = software_opengl_note();
  try {
    if (options.device.starts_with("cuda"))
      WindowSystem::with_opengl([&] { found["interop"] = check_interop(*open_chosen_device(options)); });
  } catch (const RunError& error) {
    found["interop_failure"] = error.what();
  }
  std::cout << json_line(found);
}

void doctor_command(const Options& /*options*/) {
  Examination exam;
  std::vector<std::shared_ptr<Device>> devices = examine_devices(exam);
  std::erase_if(devices, [](const auto& each) { return each->processor() == Processor::cpu; });
  const std::shared_ptr<Device> best = devices.empty() ? open_device(Backend::cpu) : devices.front();

  std::optional<HeadlessContext> context;
  const bool draws = exam.passes("OpenGL", Verdict::missing, [&] { return (context.emplace(), ""); }) &&
                     exam.passes("OpenGL", Verdict::failed, check_drawing);
  const bool shares =
      draws && best->backend() == Backend::cuda &&
      exam.passes("Interop", Verdict::failed, [&] { return "render: " + check_interop(*best); });
  const std::string window_path = examine_window(exam, *best);
  const bool encodes = exam.passes("ffmpeg", Verdict::missing, [] { return (find_ffmpeg(), ""); }) &&
                       exam.passes("ffmpeg", Verdict::failed, check_encoder);

  std::cout << formatted(
      "\nSimulations will run on {}.\n",
      devices.empty() ? "the CPU" : formatted("the {}, with {}", best->name(), label_of(best->backend())));
  std::cout << (window_path.empty() ? "The window cannot open here.\n"
                                    : formatted("The window will draw them by {}.\n", window_path));
  std::cout << (draws ? formatted("render will draw them by {}{}.\n", shares ? "interop" : "host copy",
                                  encodes ? "" : ", but can write only PNGs")
                      : "render cannot draw here, but compute and bench need no OpenGL.\n");
  if (exam.failures() > 0) throw RunError(formatted("{} of the checks failed", exam.failures()));
}

}  // namespace warpglass
