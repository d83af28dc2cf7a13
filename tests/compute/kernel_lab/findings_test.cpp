// Each kind of fault is found at its line, and the idioms of correct kernels raise no alarm.
#include "tests/compute/kernel_lab/lab.h"

namespace warpglass::test {
namespace {

/// `body` begins on line 2, in a kernel that has t, i, the buffers a and b of 128 ints, and the shared array
/// s.
Snapshot run_body(const std::string& body, const std::string& grid, Backend backend = Backend::cpu,
                  const Settings& more = {}) {
  return run_kernel(
      "__global__ void k(int* a, int* b) { __shared__ int s[64]; int t = threadIdx.x, i = blockIdx.x * "
      "blockDim.x + t;\n" +
          body + "\n}",
      "int a[128] = x\nint b[128]", "k<<<" + grid + ">>>(a, b)", more, backend);
}

struct BodyCase {
  std::string findings;
  std::string grid;
  std::string body;
};

void check_bodies(const std::vector<BodyCase>& cases) {
  for (const auto& [findings, grid, body] : cases) {
    INFO(body);
    CHECK(findings_of(run_body(body, grid, Backend::cpu, {"max_instructions=300000"})) == findings);
  }
}

}  // namespace

TEST_CASE("Races are found in shared and global memory") {
  check_bodies(
      {{"race 2 3", "1, 64", "s[t] = a[t];\nb[t] = s[63 - t];"},
       {"race 3 4", "1, 64",
        "s[t] = a[t]; __syncthreads();\nint v = s[63 - t];\ns[t] = v + 1; __syncthreads(); b[t] = s[t];"},
       {"race 2 3", "2, 64", "b[i] = a[i]; __syncthreads();\na[i] = b[127 - i];"},
       {"race 2", "2, 64", "b[0] = i;"},
       {"race 2", "1, 32", "a[t] = a[t + 1];"},
       {"race 2 3", "1, 64", "if (t == 63) s[0] = 0;\natomicAdd(&s[0], 1); __syncthreads(); b[t] = s[0];"},
       {"race 2 3", "2, 64", "atomicAdd(b, 1);\na[i] = b[0];"},
       {"race 2 3", "1, 64",
        "if (t < 8) s[t] = 0;\natomicAdd(s + t % 8, 1); __syncthreads(); b[t] = s[t % 8];"},
       {"race 2 3", "1, 2", "int v = *b;\natomicExch(b, v + 1);"},
       {"race 2 3", "1, 2", "int v = *b;\natomicCAS(b, v, v + 1);"},
       {"race 2 3", "2, 1", "if (i == 0) b[0] = 0;\natomicAdd(b, 1);"},
       {"race 2 3", "1, 64", "atomicAdd(b, 1);\nif (t == 63) a[0] = b[0];"},
       {"race 2 3", "1, 64",
        "__shared__ int x; int v = a[t]; if (t == 0) x = a[5]; __syncwarp();\nif (t < 33) v = x; b[t] = v;"},
       {"race 3", "1, 32",
        "volatile int* v = s; v[t] = t; v[t + 32] = 1; __syncthreads();\nv[t] += v[t + 16]; b[t] = v[t];"},
       {"race 2 3", "1, 64", "s[t] = t; __syncwarp();\nb[t] = s[t ^ 32];"},
       {"race 2 3", "1, 32", "((int4*)s)[t % 16].y = t % 16;\nb[t] = ((char*)s)[4 + 16 * (~t % 16u)];"}});
}

TEST_CASE("Bad addresses and unwritten reads are found") {
  check_bodies({{"out-of-bounds 2", "1, 64", "b[t] = a[t - 1];"},
                {"out-of-bounds 2", "1, 65", "s[t] = 1; __syncthreads(); b[t] = s[t % 64];"},
                {"out-of-bounds 3", "1, 32",
                 "int own[8]; for (int k = 0; k < a[8]; ++k) own[k] = k;\nb[t] = own[a[t] + 8];"},
                {"out-of-bounds 2", "1, 32", "*(int*)(8ull * a[t]) = 1;"},
                {"out-of-bounds 2", "1, 32, 64",
                 "extern __shared__ int d[]; d[t] = 1; __syncthreads(); b[t] = d[t % 16];"},
                {"misaligned 2", "1, 16", "((int4*)(b + 1))[t] = make_int4(t, t, t, t);"},
                {"uninitialised 3", "1, 64", "if (t < 32) s[t] = 1; __syncthreads();\nb[t] = s[t];"},
                {"uninitialised 3", "1, 32",
                 "int own[8]; for (int k = 0; k < a[4]; ++k) own[k] = k;\nb[t] = own[t % 8];"},
                {"uninitialised 3", "1, 32", "int sum;\nsum += a[t]; b[t] = sum;"},
                {"assertion 2", "1, 32", "assert(a[t] < 20);"}});
}

TEST_CASE("Barriers that not all reach, and loops with no end, are found") {
  check_bodies(
      {{"divergent-barrier 3", "1, 64", "if (t < 40) { s[t] = t;\n__syncthreads();\nb[t] = s[39 - t]; }"},
       {"divergent-barrier 3", "1, 64", "for (int k = t; k < 100; k += 64) { a[k] += 1;\n__syncthreads(); }"},
       {"divergent-barrier 2", "1, 32",
        "if (t < 16) b[t] = __shfl_down_sync(~0u, a[t], 1);\n__syncthreads(); a[t] = 0;"},
       {"divergent-barrier 3", "1, 64",
        "if (a[t] > 99) return;\nif (t < 16) { b[t] = 1; __syncthreads(); }\na[t] = 2;"},
       {"divergent-barrier 2", "1, 32",
        "int v = a[t]; if (t < 16) v += __shfl_down_sync(~0u, v, 16); b[t] = v;"},
       {"divergent-barrier 2", "1, 32", "b[t] = __shfl_down_sync(0xFFFF, a[t], 16);"},
       {"endless 2", "1, 32", "for (int k = t; k < a[100];) b[t] += a[k];"},
       {"endless 2", "2, 64", "while (a[0] == 0) __syncthreads();"},
       {"endless 2", "1, 32", "for (unsigned k = a[1]; k != 0; k += 2) b[t] ^= k;"},
       {"undecided 2", "1, 32",
        "while (atomicCAS(b, 0, 1) != 0) {}\n__threadfence(); a[0] += 1; __threadfence(); atomicExch(b, 0);"},
       {"undecided 2", "2, 1", "while (blockIdx.x == 0 && atomicAdd(b, 0) == 0) {}\natomicAdd(b, 1);"}});
}

TEST_CASE("Correct kernels raise no alarm") {
  check_bodies(
      {{"", "1, 64", "if (t >= 40) return;\ns[t] = t; __syncthreads(); b[t] = s[39 - t];"},
       {"", "1, 64", "if (t > 9) { if (a[t] > 50) return; b[t] = 1; } __syncthreads(); a[t] = b[50 - t];"},
       {"", "2, 64", "if (a[i] % 2) b[0] = 1;"},
       {"", "1, 64", "s[t] = t; __syncwarp(); b[t] = s[t ^ 7];"},
       {"", "1, 32", "s[t] = t; __syncwarp(t < 16 ? 0xFFFF : 0xFFFF0000); b[t] = s[t ^ 7];"},
       {"", "1, 32",
        "if (t % 2) { s[t] = a[t]; __syncwarp(); } else { b[t] = 2; __syncwarp(); b[t] += s[t + 1]; }"},
       {"", "1, 64", "((char*)s)[t] = t; __syncthreads(); ((short*)b)[t] = ((char*)s)[63 - t];"},
       {"", "2, 64",
        "int old = *b, seen; do { seen = old; old = atomicCAS(b, seen, seen + i); } while (old != seen);"},
       {"", "2, 64", "if (a[i] > *b) atomicMax(b, a[i]);"},
       {"", "2, 64",
        "int old = b[3], seen; do { seen = old; old = atomicCAS(b + 3, seen, seen + i); } while (old != "
        "seen);"},
       {"", "1, 64",
        "__shared__ int m; if (t == 0) m = 0; __syncthreads(); if (t > m) atomicMax(&m, t); __syncthreads(); "
        "b[t] = m;"},
       {"", "1, 2",
        "for (int v = b[a[t] / 2], seen; v < 9 && (seen = atomicCAS(b + a[t] / 2, v, v + 1)) != v;) v = "
        "seen;"},
       {"", "1, 64",
        "for (int d = 32; d > a[0]; d /= 2) { __syncthreads();\nif (t >= d) return;\nb[t] += 1; }"},
       {"", "1, 64",
        "struct P { bool ok; int i; }; __shared__ P p[64]; p[t].ok = p[t].i = t; __syncthreads(); if (t < 32 "
        "&& p[t + 32].ok) p[t] = p[t + 32]; __syncthreads(); b[t] = p[t].i + p[t].ok;"},
       {"", "2, 1", "__threadfence(); if (atomicInc((unsigned*)b, 9) == 1) b[0] = 0;"},
       {"", "1, 64", "if (t >= 40) { b[t] = 0; return; }\ns[t] = t; __syncthreads();\nb[t] = s[39 - t];"},
       {"", "1, 64",
        "for (int k = 0; k < a[5]; ++k) { if (t > 60 - k) return;\n__syncthreads();\nb[t] += k; }"},
       {"", "1, 32", "if (t >= 16) return;\nb[t] = __shfl_xor_sync(~0u, a[t], 1);"},
       {"", "1, 32", "auto* p = (int4*)a; int j = (t + 1) % 32; p[t].w = p[j].x + p[j].y + p[j].z;"},
       {"", "1, 32",
        "__shared__ int4 p[32]; p[t].x = p[t].y = p[t].z = t; __syncthreads(); b[t] = p[t ^ 1].x + p[t ^ "
        "1].y + p[t ^ 1].z;"},
       {"", "1, 32",
        "struct P { double d; int i; }; __shared__ P p[32]; p[t].d = p[t].i = t; __syncthreads(); ((P*)b)[t] "
        "= p[31 - t];"},
       {"", "1, 32",
        "__shared__ int carry; for (int k = 0; k < a[3]; ++k) { int v = a[t + 32 * k] + (k > 0 ? carry : 0); "
        "__syncthreads(); if (t == 31) carry = v; b[t + 32 * k] = v; __syncthreads(); }"},
       {"", "1, 64",
        "__shared__ int x; int v = a[t]; if (t == 0) x = a[5]; __syncwarp(); if (t < 32) v = x; b[t] = v;"},
       {"", "1, 64",
        "int v; asm volatile(\"st.relaxed.gpu.s32 [%1], %2; ld.relaxed.gpu.s32 %0, [%1];\" : \"=r\"(v) : "
        "\"l\"(b), \"r\"(t)); a[t] = v;"},
       {"", "2, 64",
        "if (t % 32 == 0) { while (atomicCAS(b, 0, 1)) {} __threadfence(); a[0] += 1; __threadfence(); "
        "atomicExch(b, 0); }"},
       {"", "1, 64", "volatile int* flag = b; if (t == 0) while (*flag == 0) {} if (t == 32) *flag = 1;"},
       {"", "1, 64", "int v = t; while (__syncthreads_or(v < 900)) v += 1 + t / 32; b[t] = v;"},
       {"", "1, 64", "if (t < 32) asm volatile(\"bar.sync 1, 32;\"); b[t] = 1;"},
       {"", "1, 48", "b[t] = __shfl_down_sync(~0u, a[t], 8);"},
       {"", "1, 1", "for (int k = 0; k < a[100] * 200; ++k) b[0] = b[0] * 3 + k;"}});
}

TEST_CASE("A barrier in a device function may do without threads that have returned and ended") {
  const auto findings_with = [](const std::string& rest) {
    return findings_of(
        run_kernel("__device__ void f(int* a, int t) { if (t > 40) return; a[t] = 1;\n__syncthreads(); }\n"
                   "__global__ void k(int* a) { f(a, threadIdx.x); " +
                       rest + " }",
                   "int a[128]", "k<<<1, 64>>>(a)"));
  };
  CHECK(findings_with("").empty());
  CHECK(findings_with("a[64 + threadIdx.x] = 2;") == "divergent-barrier 2");
}

TEST_CASE("A finding names both threads, and the element") {
  CHECK(view_of(run_body("b[i] = a[i];\na[i] = b[i ^ 64];", "2, 64")).report.findings.at(0).message ==
        "Thread 0 of block 1 writes b[64] at line 2, and thread 0 of block 0 reads it at line 3. Blocks run "
        "in any order, "
        "so this needs an atomic or another launch.");
  CHECK(view_of(run_body("b[t] = a[t - 1];", "1, 64")).report.findings.at(0).message ==
        "Thread 0 of block 0 reads a[-1], but a has 128 elements.");
  const Snapshot tiled = run_kernel(
      "#define W 4\ntemplate <int H> __global__ void k(int* a) { __shared__ short t[H][W + 1];\n"
      "t[threadIdx.x][0] = 1; __syncthreads(); *a = t[2][*a + 6]; }",
      "int a[1]", "k<5><<<1, 1>>>(a)", {"defines=W = 8"});
  CHECK_MENTIONS(view_of(tiled).report.findings.at(0).message, "reads t[2][6] before");
  CHECK_MENTIONS(
      view_of(run_body("__shared__ float4 p[8]; p[t].y = t; __syncthreads(); b[t] = p[t + 1].y;", "1, 8"))
          .report.findings.at(0)
          .message,
      "reads p[8], but p has 8 elements");
}

TEST_CASE("An instruction that the tracer lacks is named, and leaves no result") {
  const Snapshot snapshot =
      run_body("b[t] = 1;\nasm(\"vabsdiff.s32.s32.s32 %0, %1, %1;\" : \"=r\"(b[t]) : \"r\"(t));", "1, 32",
               Backend::cpu, {"expect=b = 0"});
  CHECK(findings_of(snapshot) == "undecided 3");
  CHECK_MENTIONS(view_of(snapshot).report.findings.at(0).message, "vabsdiff.s32");
  CHECK(snapshot.absent.contains("b"));
  CHECK(snapshot.scalar("correct") == nullptr);
  CHECK_MENTIONS(view_of(run_body("b[t] = *(int*)malloc(4) = 1; a[t] = (long)malloc(t);", "1, 32"))
                     .report.findings.at(0)
                     .message,
                 "malloc");
}

TEST_CASE("A wild pointer or an endless loop on a GPU costs a message, and the next kernel runs", "[cuda]") {
  const auto run_on_gpu = [](const std::string& body, const std::string& grid) {
    return run_body(body, grid, Backend::cuda, {"time_limit=0.5", "max_instructions=1e6"});
  };
  // What the tracer sees never reaches the GPU.
  for (const std::string fault :
       {"b[t + (1ll << 36)] = 1;", "((int2*)(b + 1))[t] = int2{t, t};", "assert(t < 5);"}) {
    const Snapshot seen = run_on_gpu("a[t] = 7; " + fault, "1, 32");
    CHECK(scalar_of(seen, "findings") == 1);
    CHECK(seen.scalar("seconds") == nullptr);
    CHECK(values_of(seen, "a").at(0) == 7);
    CHECK_MENTIONS(seen.notes.at(0), "The tracer runs this kernel until it is mended");
  }
  const Snapshot with_wild_reference =
      run_kernel("__global__ void k(int* a, long far) { a[threadIdx.x] = 1; a[threadIdx.x + far] = 1; }",
                 "int a[32]", "k<<<1, 32>>>(a, 0)", {"reference=k<<<1, 32>>>(a, 2^36)"}, Backend::cuda);
  CHECK(with_wild_reference.notes.empty());
  CHECK(scalar_of(with_wild_reference, "correct") == 1);

  const Snapshot endless = run_on_gpu("for (long k = a[1]; k != 0; k += 2) b[t] ^= k;", "1, 32");
  CHECK(findings_of(endless) == "endless 2");
  CHECK_MENTIONS(endless.notes.at(0), "had not finished after 0.5 s");

  // What is only too long for the tracer, or beyond it, gets the GPU's result.
  const Snapshot lengthy =
      run_on_gpu("for (int k = 0; k < a[100] * 2000; ++k) b[t] = b[t] * 3 + a[k % 128];", "1, 32");
  CHECK(findings_of(lengthy).empty());
  CHECK(scalar_of(lengthy, "seconds") > 1e-4);
  const Snapshot locked = run_on_gpu(
      "while (atomicCAS(b, 0, 1) != 0) {}\n__threadfence(); a[0] += 1; __threadfence(); atomicExch(b, 0);",
      "1, 32");
  CHECK(findings_of(locked) == "undecided 2");
  CHECK(values_of(locked, "a").at(0) == 32);
  CHECK(scalar_of(locked, "registers") > 4);
}

}  // namespace warpglass::test
