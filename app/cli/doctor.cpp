#include <format>
#include <iostream>

#include "app/cli/commands.h"
#include "app/media/ffmpeg.h"
#include "app/window/window.h"
#include "compute/core/text.h"
#include "render/field_textures.h"
#include "render/headless_context.h"

namespace warpglass {
namespace {

/// Prints what `probe` found, or else why it failed. Every such error carries its own remedy.
bool examine(std::string_view subject, const std::function<std::string()>& probe) {
  try {
    const std::string found = probe();
    std::cout << std::format("{:<9} ok       {}\n", subject, found);
    return true;
  } catch (const std::runtime_error& error) {
    std::cout << std::format("{:<9} missing  {}\n", subject, error.what());
    return false;
  }
}

std::string describe(const Device& device) {
  return std::format("{}, {}B free", device.name(), si_text(static_cast<double>(device.free_bytes())));
}

std::string try_interop(Device& device) {
  const FieldInfo info;
  const auto values = std::make_shared<Buffer<float>>(device, std::vector<float>(4));
  FieldTextures textures(DisplayPath::interop);
  textures.texture_of({.info = &info, .size = {2, 2}, .values = values});
  if (textures.path() == DisplayPath::interop) return "fields go from CUDA to OpenGL without leaving the GPU";
  throw RunError(
      textures.interop_failure() +
      ". OpenGL must run on the NVIDIA card: on a hybrid laptop, set __NV_PRIME_RENDER_OFFLOAD=1 and "
      "__GLX_VENDOR_LIBRARY_NAME=nvidia");
}

}  // namespace

void doctor_command(const Options& /*options*/) {
  examine("CPU", [] { return describe(*open_device(Backend::cpu)); });
  std::shared_ptr<Device> gpu;
  examine("CUDA", [&] {
    gpu = open_device(Backend::cuda);
    return describe(*gpu);
  });
  if (gpu) {
    examine("NVRTC", [&] {
      gpu->compile("#include \"compute/device/portable.h\"\nKERNEL void nothing(Item item) {}");
      return "formulas are compiled for the GPU";
    });
  }

  std::optional<HeadlessContext> context;
  const bool draws = examine("OpenGL", [&] {
    context.emplace();
    const gl::Driver driver = gl::driver();
    return std::format("{}, {}{}", driver.renderer, driver.version,
                       driver.is_software ? "; drawn in software, so slowly" : "");
  });
  const bool shares = gpu && draws && examine("Interop", [&] { return try_interop(*gpu); });
  examine("ffmpeg", [] { return find_ffmpeg().string(); });
  const bool has_window = examine("Display", [] { return require_display(); });

  std::cout << std::format("\nSimulations will run on {}.\n", gpu ? "the " + gpu->name() : "the CPU");
  std::cout << (draws ? std::format("render will draw them by {}.\n", shares ? "interop" : "host copy")
                      : "render cannot draw here, but compute and bench need no OpenGL.\n");
  std::cout << (has_window ? "The window's status line names the path that it uses.\n"
                           : "The window cannot open here.\n");
}

}  // namespace warpglass
