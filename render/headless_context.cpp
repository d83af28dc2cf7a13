#include "render/headless_context.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "compute/core/error.h"

namespace warpglass {
namespace {

/// Hardware first.
std::vector<EGLDeviceEXT> egl_devices() {
  const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  const auto describe =
      reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(eglGetProcAddress("eglQueryDeviceStringEXT"));
  std::vector<EGLDeviceEXT> devices(32);
  EGLint count = 0;
  if (query == nullptr || describe == nullptr) return {};
  query(static_cast<EGLint>(devices.size()), devices.data(), &count);
  devices.resize(count);
  std::ranges::stable_partition(devices, [&](EGLDeviceEXT device) {
    const char* extensions = describe(device, EGL_EXTENSIONS);
    return extensions != nullptr && std::string_view(extensions).find("software") == std::string_view::npos;
  });
  return devices;
}

}  // namespace

HeadlessContext::HeadlessContext() {
  for (EGLDeviceEXT device : egl_devices()) {
    if (open(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr))) return;
  }
  if (open(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr))) return;
  throw RunError(
      "EGL offers no OpenGL 4.1 here. Install the graphics card's driver, or Mesa "
      "(on Debian and Ubuntu: apt install libegl-mesa0 libgl1-mesa-dri)");
}

bool HeadlessContext::open(void* display) {
  if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return false;
  eglBindAPI(EGL_OPENGL_API);
  constexpr std::array attributes{EGL_CONTEXT_MAJOR_VERSION,
                                  4,
                                  EGL_CONTEXT_MINOR_VERSION,
                                  1,
                                  EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                  EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                  EGL_NONE};
  context_ = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  if (context_ == EGL_NO_CONTEXT ||
      eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_FALSE) {
    eglTerminate(display);
    return false;
  }
  display_ = display;
  return true;
}

HeadlessContext::~HeadlessContext() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

}  // namespace warpglass
