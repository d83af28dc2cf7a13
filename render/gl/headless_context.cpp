// Tries each of EGL's devices in turn, until one offers OpenGL 4.1.
#include "render/gl/headless_context.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "compute/base/error.h"
#include "render/gl/gl.h"

namespace warpglass {
namespace {

/// NVIDIA's first, since only those allow interop; and software last.
std::vector<EGLDeviceEXT> egl_devices() {
  const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  const auto describe =
      reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(eglGetProcAddress("eglQueryDeviceStringEXT"));
  std::vector<EGLDeviceEXT> devices(32);
  EGLint count = 0;
  if (query == nullptr || describe == nullptr) return {};
  query(static_cast<EGLint>(devices.size()), devices.data(), &count);
  devices.resize(count);
  std::ranges::stable_sort(devices, {}, [&](EGLDeviceEXT device) {
    const char* listed = describe(device, EGL_EXTENSIONS);
    const std::string_view extensions = listed != nullptr ? listed : "software";
    if (extensions.find("EGL_NV_device_cuda") != std::string_view::npos) return 0;
    return extensions.find("software") == std::string_view::npos ? 1 : 2;
  });
  return devices;
}

}  // namespace

HeadlessContext::HeadlessContext() {
  std::vector<EGLDisplay> displays;
  for (EGLDeviceEXT device : egl_devices())
    displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
  displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));

  std::string failure =
      "EGL offers no OpenGL here. Install the graphics card's driver, or Mesa "
      "(on Debian and Ubuntu: apt install libegl-mesa0 libgl1-mesa-dri)";
  for (EGLDisplay display : displays) {
    if (!open(display)) continue;
    try {
      gl::driver();
      return;
    } catch (const RunError& too_old) {
      failure = too_old.what();
      close();
    }
  }
  throw RunError(failure);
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
  // An older one can at least say how old it is.
  if (context_ == EGL_NO_CONTEXT)
    context_ = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr);
  if (context_ == EGL_NO_CONTEXT ||
      eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_FALSE) {
    eglTerminate(display);
    return false;
  }
  display_ = display;
  return true;
}

HeadlessContext::~HeadlessContext() { close(); }

void HeadlessContext::close() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

}  // namespace warpglass
