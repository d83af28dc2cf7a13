// Checks that every file of portable kernels is OpenCL C that any vendor's compiler should accept.
#include "compute/device/kernel_text.h"

#include <regex>
#include <set>

#include "compute/base/embedded.h"
#include "compute/base/format.h"
#include "tests/support/process.h"

namespace warpglass::test {
namespace {

/// What the host drivers define before they compile a file of kernels.
constexpr std::string_view stand_in_definitions = R"(
#include "compute/formula/formula_kernels.h"
#define DIMENSION 5
#define PRECISION 1
#define UNSOFTENED 0
#define TARGETS_PER_THREAD 4
#define TILE 8
#define MAPPED_AXES 5
#define DATA_OFFSET 4
#define STATE_WORDS 54
#define WORKSPACE_SIZE 8
#define DEGREE 2
__device__ inline float formula(const float* point, GLOBAL_MEM const float* constants) {
  return point[0] * constants[0];
}
)";

}  // namespace

TEST_CASE("Every file of kernels is OpenCL C 1.2, with no doubles and no 64-bit atomics") {
  if (Process({"sh", "-c", "command -v clang-22"}).wait() != 0) SKIP("clang-22 is not installed");
  const Scratch scratch;
  Settings files;
  for (const EmbeddedFile& file : kernel_sources()) {
    if (!file.path.ends_with("_kernels.h")) continue;
    const char* types =
        file.path.find("/algebraic/") != std::string::npos ? "typedef float Real, Coefficient;\n" : "";
    const std::string source = formatted("{}{}#include \"{}\"\n", stand_in_definitions, types, file.path);
    files.push_back(scratch.write(std::string(file.path), opencl_text(source)));
  }
  REQUIRE(files.size() > 50);
  Process clang(Settings{"clang-22", "-x", "cl", "-cl-std=CL1.2", "-fsyntax-only", "-Werror", "-Xclang",
                         "-cl-ext=-cl_khr_fp64,-cl_khr_int64_base_atomics,-cl_khr_int64_extended_atomics"} +
                files);
  const int status = clang.wait();
  INFO(clang.err());
  CHECK(status == 0);
}

TEST_CASE("No two kernels share a name, since their text is found by it") {
  std::set<std::string> names;
  const std::regex head(
      R"((?:__global__ void(?: __launch_bounds__\([^)]*\))?\s+|inline void (?=\w+\(ThreadIndex3? thread,))(\w+)\()");
  for (const EmbeddedFile& file : kernel_sources()) {
    if (!file.path.ends_with("_kernels.h")) continue;
    const std::string text(file.bytes);
    for (std::sregex_iterator match(text.begin(), text.end(), head); match != std::sregex_iterator();
         ++match) {
      INFO(match->str(1) << " in " << file.path);
      CHECK(names.insert(match->str(1)).second);
    }
  }
  CHECK(names.size() > 100);
}

}  // namespace warpglass::test
