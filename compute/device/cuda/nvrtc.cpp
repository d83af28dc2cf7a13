// Opens the NVRTC library with dlopen, so that the program starts without it, and caches what it compiles.
#include "compute/device/cuda/nvrtc.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <nvrtc.h>

#include <memory>

#include "compute/base/embedded.h"
#include "compute/base/files.h"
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
  fail(name + " was not found, so CUDA cannot compile formulas or kernels. Start the program with ./run");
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

/// Asks for a text's size, and then for the text.
template <class GetSize, class GetText>
std::string text_of(nvrtcProgram program, GetSize* get_size, GetText* get_text) {
  std::size_t size = 0;
  check(get_size(program, &size));
  std::string text(size, '\0');
  if (size > 0) check(get_text(program, text.data()));
  return text;
}

}  // namespace

NvrtcOutput run_nvrtc(const NvrtcJob& job) {
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const auto& [name, text] : job.files) {
    names.push_back(name.c_str());
    texts.push_back(text.c_str());
  }
  nvrtcProgram program = nullptr;
  check(NVRTC(nvrtcCreateProgram)(&program, texts[0], names[0], static_cast<int>(names.size()) - 1,
                                  texts.data() + 1, names.data() + 1));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program,
                                                                            NVRTC(nvrtcDestroyProgram));
  for (const std::string& name : job.name_expressions)
    check(NVRTC(nvrtcAddNameExpression)(program, name.c_str()));
  std::vector<const char*> options;
  options.reserve(job.options.size());
  for (const std::string& option : job.options) options.push_back(option.c_str());

  const nvrtcResult status =
      NVRTC(nvrtcCompileProgram)(program, static_cast<int>(options.size()), options.data());
  NvrtcOutput output{status == NVRTC_SUCCESS,
                     text_of(program, NVRTC(nvrtcGetProgramLogSize), NVRTC(nvrtcGetProgramLog)).c_str()};
  if (status == NVRTC_ERROR_COMPILATION) return output;
  // Any other failure, such as an architecture that this NVRTC does not know, is not the text's fault.
  if (!output.has_compiled)
    fail(formatted("NVRTC failed: {}\n{}", NVRTC(nvrtcGetErrorString)(status), output.log));
  output.code = text_of(program, NVRTC(nvrtcGetCUBINSize), NVRTC(nvrtcGetCUBIN));
  (output.code.empty() ? output.code : output.ptx) =
      text_of(program, NVRTC(nvrtcGetPTXSize), NVRTC(nvrtcGetPTX));
  for (const std::string& name : job.name_expressions) {
    const char* lowered = nullptr;
    check(NVRTC(nvrtcGetLoweredName)(program, name.c_str(), &lowered));
    output.lowered_names.emplace_back(lowered);
  }
  return output;
}

std::string nvrtc_header_folder() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(NVRTC(nvrtcVersion)), &library);
  return link_target(link_target(library.dli_fname).parent_path().parent_path() / "include");
}

std::string compile_with_nvrtc(const std::string& source, int architecture, Stamps stamps) {
  const std::string text = stamps == Stamps::written ? stamped_text(source) : cuda_text(source);
  // --use_fast_math is left out, because its pow is NaN for a negative base.
  const std::string target = formatted("--gpu-architecture=sm_{}", architecture);
  const std::vector<std::string> options{target, "--ftz=true", "--prec-div=false", "--prec-sqrt=false"};
  int major = 0;
  int minor = 0;
  check(NVRTC(nvrtcVersion)(&major, &minor));
  std::string key = formatted("NVRTC {}.{}\n{}", major, minor, text);
  for (const std::string& option : options) key += option;
  std::string machine_code = load_cached_binary(key);
  if (!machine_code.empty()) return machine_code;
  const NvrtcOutput output = run_nvrtc({{{"formula.cu", text}}, options});
  if (!output.has_compiled) throw CompileError("NVRTC", output.log);
  save_cached_binary(key, output.code);
  return output.code;
}

}  // namespace warpglass
