// On a GPU, guards stop the faults that the tracer has not seen, and leave correct kernels alone.
#include "compute/kernel_lab/ptx/guards.h"

#include "compute/base/format.h"
#include "compute/kernel_lab/evaluation.h"
#include "tests/compute/kernel_lab/lab.h"
#include "tests/support/process.h"

namespace warpglass::test {
namespace {

/// Reaches each kind of memory in each way. `fault` is on line 9, and only a block that is not traced runs
/// it.
std::string kernel_of_every_space(const std::string& fault) {
  return R"cu(__constant__ int table[4] = {1, 2, 3, 4}; __device__ int offsets[2] = {10, 20};
__noinline__ __device__ int at(const int* p, int i) { return p[i]; }
__global__ void k(int* a, int one) {
  __shared__ int s[64]; extern __shared__ int more[]; int own[32], t = threadIdx.x, i = blockIdx.x * 64 + t;
  for (int j = 0; j < 32; ++j) own[j] = j * one;
  s[t] = t; more[t] = 2 * t; __syncthreads();
  int* any = a[i] == 0 ? s : (a[i] == 1 ? own : a); int sum = any[31 * one];
  if (blockIdx.x == 777 * one) {
)cu" + fault +
         R"cu( }
  sum += s[63 - t] + more[63 - t] + own[t % 32] + table[t % 4] + offsets[t % 2] + "abcd"[t % 4];
  sum += at(s, t) + at(more, t) + at(own, t % 32) + at(table, t % 4) + at(offsets, t % 2) + at(a, i);
  atomicAdd(a + i, sum - 2 * (t % 32 + t % 4 + 1 + 10 + 10 * (t % 2)) - t % 4);
})cu";
}

Snapshot run_with_fault(const std::string& fault, Backend backend) {
  return run_kernel(kernel_of_every_space(fault), "int a[64000]", "k<<<1000, 64, 256>>>(a, 1)",
                    {"trace_limit=10000", "expect=a = 31 + 3 * 63 + 97"}, backend);
}

}  // namespace

TEST_CASE("Guarded PTX assembles for each generation of GPU") {
  const Snapshot snapshot = run_with_fault("assert(one == 1); if (one == 2) __trap();", Backend::cpu);
  CHECK(scalar_of(snapshot, "correct") == 1);
  const kernel_lab::Build& build = *view_of(snapshot).build;
  const Scratch scratch;
  for (const int architecture : {75, 90, 120}) {
    const std::string guarded =
        kernel_lab::with_guards(kernel_lab::compile_to_machine_code(build.job, architecture)->ptx.c_str(),
                                [](std::string_view, int line) { return line; });
    CHECK(guarded.find("trap;") == std::string::npos);
    Process ptxas({"ptxas", formatted("--gpu-name=sm_{}", architecture), "-o", scratch.path("k.cubin"),
                   scratch.write("k.ptx", guarded)});
    const int status = ptxas.wait();
    if (status == 127) SKIP("there is no ptxas");
    INFO(ptxas.err());
    CHECK(status == 0);
  }
}

TEST_CASE("A kernel whose barrier not all reach is never made ready for a GPU") {
  require_nvrtc();
  // A live run only prepares its code here, so no GPU is needed.
  const auto is_ready = [](const std::string& condition) {
    kernel_lab::KernelSettings settings;
    settings.code =
        "__global__ void k(float* a) { if (" + condition + ") __syncthreads(); a[threadIdx.x] = 1; }";
    settings.launch = "k<<<1, 64>>>(a)";
    bool has_code = false;
    kernel_lab::evaluate({.text = kernel_lab::SourceText(settings),
                          .settings = settings,
                          .buffers = {{.name = "a", .shape = {64}}},
                          .contents = {{std::make_shared<kernel_lab::ByteVector>(256)}},
                          .live_time = 0,
                          .gpu = kernel_lab::Gpu{.architecture = 90},
                          .card_architecture = 90},
                         [&](const kernel_lab::Evaluation& made) { has_code = made.guarded != nullptr; });
    return has_code;
  };
  CHECK(is_ready("blockIdx.x == 0"));
  CHECK(!is_ready("threadIdx.x % 2"));
}

TEST_CASE("Guards leave a correct kernel alone", "[cuda]") {
  const Snapshot snapshot = run_with_fault("assert(one == 1);", Backend::cuda);
  INFO(snapshot.notes.back());
  CHECK(findings_of(snapshot).empty());
  CHECK(scalar_of(snapshot, "seconds") > 0);
  CHECK(scalar_of(snapshot, "correct") == 1);
}

TEST_CASE("A guard stops a fault in a block that was not traced", "[cuda]") {
  for (const auto& [fault, finding] : std::vector<std::pair<std::string, std::string>>{
           {"a[i + (1ll << 36)] = 1;", "out-of-bounds 9"},
           {"a[-one] = 1;", "out-of-bounds 9"},
           {"sum += a[63999 + one];", "out-of-bounds 9"},
           {"atomicAdd((int*)(long)(one - 1), 1);", "out-of-bounds 9"},
           {"sum += more[64 * one];", "out-of-bounds 9"},
           {"sum += any[100000 * one];", "out-of-bounds 9"},
           {"sum += own[100000 * one];", "out-of-bounds 9"},
           {"sum += table[100000 * one];", "out-of-bounds 9"},
           {"sum += offsets[1000000000 * one];", "out-of-bounds 9"},
           {"sum += at(a, -1000000000 * one);", "out-of-bounds 2"},
           {"sum += *(long*)(a + i / 2 * 2 + one) >> 9;", "misaligned 9"},
           {"assert(t < 5);", "assertion 9"}}) {
    INFO(fault);
    const Snapshot snapshot = run_with_fault(fault, Backend::cuda);
    CHECK_MENTIONS(findings_of(snapshot), finding);
    CHECK_MENTIONS(snapshot.notes.at(1),
                   "a thread was stopped at line " + finding.substr(finding.size() - 1));
    CHECK(snapshot.scalar("seconds") == nullptr);
  }
}

}  // namespace warpglass::test
