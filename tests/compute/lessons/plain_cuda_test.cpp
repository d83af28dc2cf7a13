// A student can paste a lesson's kernels into any CUDA program, and can find each of them on the source page.
#include <algorithm>
#include <array>

#include "compute/analysis/profiling/source.h"
#include "compute/base/embedded.h"
#include "compute/base/files.h"
#include "tests/support/support.h"
#if WARPGLASS_HAS_CUDA
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <nvrtc.h>
#endif

namespace warpglass::test {
namespace {

std::vector<EmbeddedFile> plain_cuda_files() {
  std::vector<EmbeddedFile> files;
  for (const EmbeddedFile& file : kernel_sources()) {
    if ((file.path.starts_with("compute/lessons/") && file.path.ends_with("_kernels.h")) ||
        file.path == "compute/simulations/matrix/blocked_kernels.h")
      files.push_back(file);
  }
  REQUIRE(files.size() >= 14);
  return files;
}

/// The names of a text's __global__ functions. Each comes just before the last bracket that opens in its
/// head.
std::vector<std::string_view> kernel_names_in(std::string_view text) {
  std::vector<std::string_view> names;
  for (std::size_t at = 0; (at = text.find("\n__global__", at + 1)) != std::string_view::npos;) {
    const std::size_t bracket = text.rfind('(', text.find('{', at));
    const std::size_t start = text.find_last_of(" \n", bracket) + 1;
    names.push_back(text.substr(start, bracket - start));
  }
  return names;
}

}  // namespace

TEST_CASE("A lesson's kernels use nothing of the project's") {
  constexpr std::array project_words{"#include",    "GLOBAL_MEM",          "SHARED_MEM", "UNROLL", "Index",
                                     "ThreadIndex", "UNROLL_OR_VECTORISE", "min_of",     "max_of"};
  for (const EmbeddedFile& file : plain_cuda_files()) {
    for (const std::string_view line : split_lines(file.bytes)) {
      INFO(file.path << ": " << line);
      CHECK(std::ranges::none_of(tokens_of(line), [&](const Token& token) {
        return std::ranges::count(project_words, token.text) > 0;
      }));
    }
  }
}

#if WARPGLASS_HAS_CUDA
// This calls NVRTC itself, since the program's own route would put cuda_names.h in front.
TEST_CASE("NVRTC compiles each file of a lesson's kernels by itself") {
  const std::string name = "libnvrtc.so." + std::to_string(CUDART_VERSION / 1000);
  void* const library = dlopen(name.c_str(), RTLD_NOW);
  if (library == nullptr) SKIP(name << " was not found");
#define FROM_NVRTC(function) reinterpret_cast<decltype(&(function))>(dlsym(library, #function))
  for (const EmbeddedFile& file : plain_cuda_files()) {
    const std::string text(file.bytes);
    const std::array options{"--gpu-architecture=compute_75", "-DWITH_DOUBLE"};
    nvrtcProgram program = nullptr;
    REQUIRE(FROM_NVRTC(nvrtcCreateProgram)(&program, text.c_str(), "pasted.cu", 0, nullptr, nullptr) ==
            NVRTC_SUCCESS);
    const nvrtcResult status = FROM_NVRTC(nvrtcCompileProgram)(program, options.size(), options.data());
    std::size_t size = 0;
    FROM_NVRTC(nvrtcGetProgramLogSize)(program, &size);
    std::string log(size, '\0');
    FROM_NVRTC(nvrtcGetProgramLog)(program, log.data());
    FROM_NVRTC(nvrtcDestroyProgram)(&program);
    INFO(file.path << "\n" << log);
    CHECK(status == NVRTC_SUCCESS);
  }
#undef FROM_NVRTC
}
#endif

TEST_CASE("The source page finds every lesson's kernel, whole and alone") {
  int kernels = 0;
  for (const EmbeddedFile& file : kernel_sources()) {
    if (!file.path.starts_with("compute/lessons/") && !file.path.starts_with("compute/simulations/matrix/"))
      continue;
    for (const std::string_view name : kernel_names_in(file.bytes)) {
      INFO(name);
      // A lesson names no file, so no other file may define the same name first.
      const KernelSource source = find_source(name).value_or(KernelSource{});
      REQUIRE(source.file == file.path);
      std::string text = "\n";
      for (std::size_t line = source.first_line; line < source.end_line; ++line)
        text.append("\n").append(source.lines[line]);
      CHECK(kernel_names_in(text) == std::vector{name});
      CHECK(std::ranges::count(text, '{') == std::ranges::count(text, '}'));
      CHECK(text.ends_with('}'));
      ++kernels;
    }
  }
  CHECK(kernels >= 38);
}

}  // namespace warpglass::test
