// Opens the NVRTC library with dlopen, so that the program starts without it, and caches what it compiles.
#include "compute/device/cuda/nvrtc.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <nvrtc.h>

#include <algorithm>
#include <array>
#include <memory>
#include <span>

#include "compute/base/embedded.h"
#include "compute/base/format.h"
#include "compute/device/device_info.h"
#include "compute/device/kernel_text.h"
#include "compute/device/program_cache.h"

namespace warpglass {
namespace {

[[noreturn]] void fail(const std::string& message) {
  throw DeviceError(Backend::cuda, DeviceError::Kind::unusable, message);
}

void* open_library() {
  const std::string name = formatted("libnvrtc.so.{}", CUDART_VERSION / 1000);
  for (const std::string& path : {name, "/usr/local/cuda/lib64/" + name}) {
    if (void* library = dlopen(path.c_str(), RTLD_NOW)) return library;
  }
  fail(name + " was not found, so CUDA cannot compile formulas. Start the program with ./run");
}

template <class Function>
Function* find_function(const char* name) {
  static void* const library = open_library();
  void* address = dlsym(library, name);
  if (address == nullptr) fail(formatted("the NVRTC library has no {}", name));
  return reinterpret_cast<Function*>(address);
}

#define NVRTC(name) find_function<decltype(name)>(#name)

void check(nvrtcResult status) {
  if (status != NVRTC_SUCCESS) fail(formatted("NVRTC failed: {}", NVRTC(nvrtcGetErrorString)(status)));
}

/// Each kernel gains a Stamper as its first line.
std::string stamped_text(const std::string& source) {
  return formatted("{}__device__ BlockStamp* {};\n{}",
                   embedded(kernel_sources(), "compute/device/cuda/stamp.cuh"), stamps_variable,
                   cuda_text(source, formatted(" const Stamper stamper({});", stamps_variable)));
}

std::string compiled(const std::string& text, std::span<const char* const> options) {
  nvrtcProgram program = nullptr;
  check(NVRTC(nvrtcCreateProgram)(&program, text.c_str(), "formula.cu", 0, nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program,
                                                                            NVRTC(nvrtcDestroyProgram));

  std::size_t size = 0;
  const nvrtcResult status =
      NVRTC(nvrtcCompileProgram)(program, static_cast<int>(options.size()), options.data());
  if (status != NVRTC_SUCCESS) {
    check(NVRTC(nvrtcGetProgramLogSize)(program, &size));
    std::string log(size, '\0');
    check(NVRTC(nvrtcGetProgramLog)(program, log.data()));
    log.resize(std::min(log.find('\0'), size));
    if (status == NVRTC_ERROR_COMPILATION) throw CompileError("NVRTC", std::move(log));
    // Any other failure, such as an architecture that this NVRTC does not know, is not the text's fault.
    fail(formatted("NVRTC failed: {}\n{}", NVRTC(nvrtcGetErrorString)(status), log));
  }
  check(NVRTC(nvrtcGetCUBINSize)(program, &size));
  std::string machine_code(size, '\0');
  check(NVRTC(nvrtcGetCUBIN)(program, machine_code.data()));
  return machine_code;
}

}  // namespace

std::string compile_with_nvrtc(const std::string& source, int architecture, Stamps stamps) {
  const std::string text = stamps == Stamps::written ? stamped_text(source) : cuda_text(source);
  // --use_fast_math is left out, because its pow is NaN for a negative base.
  const std::string target = formatted("--gpu-architecture=sm_{}", architecture);
  const std::array options{target.c_str(), "--ftz=true", "--prec-div=false", "--prec-sqrt=false"};
  int major = 0;
  int minor = 0;
  check(NVRTC(nvrtcVersion)(&major, &minor));
  std::string key = formatted("NVRTC {}.{}\n{}", major, minor, text);
  for (const char* option : options) key += option;
  std::string machine_code = load_cached_binary(key);
  if (!machine_code.empty()) return machine_code;
  machine_code = compiled(text, options);
  save_cached_binary(key, machine_code);
  return machine_code;
}

}  // namespace warpglass
