// The kernel lab's readers. Any PTX that parses is also run, and any CUDA is stripped and given a launch.
#include "app/scene/library.h"
#include "compute/kernel_lab/buffers.h"
#include "compute/kernel_lab/launches.h"
#include "compute/kernel_lab/source/proposal.h"
#include "compute/kernel_lab/tracer/trace.h"
#include "tests/fuzz/readers.h"

namespace warpglass::fuzz {

using namespace kernel_lab;

void read_ptx(const std::string& text, const std::filesystem::path& /*folder*/) {
  const TraceSetup setup{std::make_shared<const Module>(
                             parse_ptx(text, [](std::string_view /*file*/, int line) { return line; })),
                         {{"data", Type::u32, {8, 64}}},
                         {},
                         3000};
  for (const Variable& variable : setup.module->variables) {
    if (variable.size > 1 << 20) return;
  }
  for (const Function& kernel : setup.module->functions) {
    if (setup.module->kernel(kernel.name) == nullptr) continue;
    Launch launch{kernel.name, {2}, {20, 2}, 256};
    for (const Slot& slot : kernel.parameters) {
      launch.parameters.resize(slot.offset + slot.size);
      if (slot.size == 8) launch.pointers.push_back({static_cast<std::size_t>(slot.offset), 0});
      if (slot.size == 4) launch.parameters[slot.offset] = std::byte{5};
    }
    Contents contents{{std::make_shared<ByteVector>(setup.buffers.front().bytes(), std::byte{1})}};
    Report report;
    const LaunchTrace trace = trace_launch(setup, launch, contents, report, 1e4);
    if (trace.ending != Ending::finished && report.findings.empty())
      throw std::logic_error("a trace stopped with no finding");
    if (trace.before.buffers.front()->front() != std::byte{1})
      throw std::logic_error("a trace changed its input");
    if (trace.ending == Ending::finished) replay_block(setup, trace, 1);
  }
}

void read_cuda(const std::string& text, const std::filesystem::path& folder) {
  const Source source(text, folder / "a.cu");
  const std::string code = device_code_of(source, {{"N", 4}}, "k").files.front().second;
  if (std::ranges::count(code, '\n') != std::ranges::count(text, '\n'))
    throw std::logic_error("a line has moved");
  std::ignore = source.function_lines();
  const std::vector<KernelSignature> kernels = kernels_of(source);
  if (kernels.empty()) throw InputError("there is no kernel in it");
  for (const KernelSignature& kernel : kernels) {
    const Proposal proposal = propose(source, kernel, false);
    const Buffers buffers({.buffers = proposal.buffers}, {});
    for (const LaunchLine& line : read_launches(proposal.launch))
      std::ignore = line.kernel_name(source, buffers.infos, {});
  }
}

std::vector<std::string> ptx_samples(const std::filesystem::path& /*folder*/) {
  return {R"(.version 9.0
.target sm_75
.extern .func (.param .b32 result) vprintf(.param .b64 a, .param .b64 b);
.global .align 1 .b8 text[8] = {37, 100, 32, 37, 115, 10};
.const .align 8 .u64 table[1] = {generic(text)};
.extern .shared .align 16 .b8 dynamic[];
.func (.param .b32 result) twice(.param .b32 x) {
  .reg .b32 %r<3>;
  ld.param.u32 %r1, [x];
  shl.b32 %r2, %r1, 1;
  st.param.b32 [result+0], %r2;
  ret;
}
.visible .entry k(.param .u64 data, .param .u32 n) .maxntid 64, 1, 1 {
  .local .align 8 .b8 depot[32];
  .shared .align 4 .b8 tile[256];
  .reg .pred %p<4>; .reg .b16 %h<3>; .reg .b32 %r<12>; .reg .f32 %f<6>; .reg .f64 %d<3>; .reg .b64 %rd<8>;
  .loc 1 3 5
  ld.param.u64 %rd1, [data];
  ld.param.u32 %r1, [n];
  mov.u32 %r2, %tid.x;
  mul.wide.s32 %rd2, %r2, 16;
  add.s64 %rd3, %rd1, %rd2;
  ld.global.nc.v4.f32 {%f1, %f2, %f3, %f4}, [%rd3+16];
LOOP:
  .loc 2 9 1, function_name name, inlined_at 1 3 5
  fma.rz.ftz.f32 %f1, %f2, 0f3F800000, %f1;
  cvt.rn.f16.f32 %h1, %f1;
  cvt.f64.f32 %d1, %f1;
  div.s32 %r3, %r2, %r1;
  sub.s32 %r1, %r1, 1;
  setp.gt.and.s32 %p1|%p2, %r1, %r3, !%p3;
  @%p1 bra LOOP;
  mad.lo.s32 %r4, %r2, 4, tile;
  st.shared.u32 [%r4], %r3;
  bar.sync 0;
  atom.shared.cas.b32 %r5, [dynamic+8], 0, 1;
  shfl.sync.down.b32 %r6|%p3, %r2, 2, 31, -1;
  vote.sync.ballot.b32 %r7, %p3, -1;
  mov.b32 {%h1, %h2}, %r7;
  {
    .param .b32 in; .param .b32 out;
    st.param.b32 [in], %r6;
    call.uni (out), twice, (in);
    ld.param.b32 %r8, [out];
  }
  mov.u64 %rd4, depot;
  st.local.u32 [%rd4+0], %r8;
  cvta.local.u64 %rd5, %rd4;
  @!%p3 bra END;
  {
    .param .b64 a; .param .b64 b; .param .b32 out;
    st.param.b64 [a], text;
    st.param.b64 [b], %rd5;
    call (out), vprintf, (a, b);
  }
  red.global.add.f32 [%rd1], 1.5e-3;
END:
  ret;
}
.file 1 "source.cu"
)"};
}

std::vector<std::string> cuda_samples(const std::filesystem::path& /*folder*/) {
  std::vector<std::string> samples{R"(#include <stdio.h>
# include "other.h"
#define N (2 * M)
#define BOTH __host__ __device__
const int M = 8;
typedef struct { int width; float* elements; float2 at[2]; } Matrix;
using Real = double;
__constant__ float mask[N][3];
namespace a { extern "C" { struct P { P() : x{1} {} BOTH P operator+(P) { return *this; } int x; }; } }
template <class T, int Block = 4> __global__ void k(const T* in, Real out[], Matrix m, unsigned n) {
  __shared__ T tile[N][N + 1]; /* a { comment */
  if (threadIdx.y > n) return;
  out[blockIdx.x] = mask[0][0] + in[0];
}
int main() {
  printf(R"x(})x", '{');
  int n = 1 << 6, bytes = (int)ceil(n / 3.0) * sizeof(Matrix);
  dim3 block(M, min(M, 4)), grid{(n + block.x - 1) / block.x, 2};
  cudaMalloc((void**)&d, bytes);
  k<float, N><<<grid, block, bytes % 64>>>(d + 1, e, m, -n);
}
)"};
  for (const char* name : {"kernel/multiply", "kernel/life"})
    samples.push_back(built_in_scene(name).get("code").value_or("").text());
  return samples;
}

}  // namespace warpglass::fuzz
