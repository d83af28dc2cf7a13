// CUDA as courses write it: host code, headers and templates; what it may read; and launches that do not fit.
#include "app/scene/inputs.h"
#include "app/scene/library.h"
#include "app/scene/toml/scene_file.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/lessons/lesson.h"
#include "compute/lessons/lessons.h"
#include "compute/simulations/registry.h"
#include "tests/compute/kernel_lab/lab.h"
#include "tests/support/process.h"

namespace warpglass::test {
namespace {

constexpr const char* course_file =
    R"cu(// Week 3: a scaled sum. It's got an apostrophe, and a { in a comment.
#include <cuda_runtime.h>
#include <stdio.h>
#include <iostream>
#include <thrust/device_vector.h>
# include "../common/book.h"
# include "helpers/scale.cuh"
using namespace std;
using std::vector;
#define CHECK(call) do { if ((call) != cudaSuccess) exit(1); } while (0)
#define BLOCK 128
typedef float real;
const real bias = 0.5f;
static float* sum = nullptr;
const char* usage = "no { here";
struct Timer { cudaEvent_t start; Timer() { cudaEventCreate(&start); } };
struct Pair {
  real a, b;
  Pair(const vector<real>& v) : a{v[0]}, b{v[1]} {}
  __host__ __device__ Pair(real x, real y) : a(x), b(y) {}
  void print() const { cout << a << b; }
};
constexpr int twice(int x) { return 2 * x; }
namespace week3 {
template <typename T, int Block>
__global__ void __launch_bounds__(Block) add(const T* __restrict__ x, const T* y, T* out, int n) {
  __shared__ T spare[twice(Block)];
  int i = blockIdx.x * Block + threadIdx.x;
  Pair sum(0, bias);
  if (i < n) out[i] = scaled(x[i]) + y[i] + sum.b + std::min(0.0f, FLT_MAX);
}
}  // namespace week3
void on_host(vector<float>& v) { for (auto& x : v) x = rand(); }
int main() {
  system("touch HOST_RAN");
  week3::add<real, BLOCK><<<8, BLOCK>>>(sum, sum, sum, 1000);
  CHECK(cudaDeviceSynchronize());
}
)cu";

std::string problem_with(const std::string& code, const std::string& buffers, const std::string& launch,
                         const Settings& more = {}) {
  return problem_of(run(*device_for(Backend::cpu), "kernel", kernel_settings(code, buffers, launch) + more));
}

}  // namespace

TEST_CASE("A course's file opens by name, with its host code left out and a launch proposed") {
  require_nvrtc();
  const Scratch scratch;
  std::filesystem::create_directory(scratch.path("helpers"));
  std::ignore = scratch.write("helpers/scale.cuh",
                              "#pragma once\n#include \"factor.h\"\ninline void log() { puts(\"\"); }\n"
                              "template <class T> __device__ T scaled(T x) { return FACTOR * x; }\n");
  std::ignore = scratch.write("helpers/factor.h", "#define FACTOR 3\n");
  // As Windows saves it.
  std::string text = "\xEF\xBB\xBF";
  for (const char letter : std::string_view(course_file))
    text += letter == '\n' ? "\r\n" : std::string(1, letter);
  const std::string file = scratch.write("week 3.cu", text);
  const Scene scene = load_scene(file);
  CHECK(scene.get("launch") == Value("week3::add<float, 128><<<8, 128>>>(x, y, out, 1000)"));
  CHECK(scene.pane_settings(0).field == "out");
  const Snapshot snapshot = run(*device_for(Backend::cpu), file,
                                {"expect=out = (x < 1000) * (3 * mod(x, 32) + mod(x + 1, 32) + 0.5)"});
  INFO(problem_of(snapshot));
  REQUIRE(problem_of(snapshot).empty());
  CHECK(scalar_of(snapshot, "correct") == 1);
  CHECK(snapshot.listing->annotations->margin.at(30).at(0).text == "3.9");
  CHECK_MENTIONS(snapshot.listing->diagnostics.at(0).message, "book.h' is left out");
  CHECK(snapshot.listing->stamps.size() == 3);
  CHECK((snapshot.listing->unused_lines.contains(35) && !snapshot.listing->unused_lines.contains(30)));
  CHECK(!std::filesystem::exists("HOST_RAN"));
}

TEST_CASE("Proposed launches run clean on the usual kinds of kernel") {
  require_nvrtc();
  const Scratch scratch;
  for (const char* code :
       {"#define T 8\n__global__ void k(float* a, float* c, int width) { __shared__ float s[T][T + 1];\n"
        "int x = blockIdx.x * T + threadIdx.x, y = blockIdx.y * T + threadIdx.y; s[threadIdx.y][threadIdx.x] "
        "= a[y * width + x];\n"
        "__syncthreads(); c[y * width + x] = s[threadIdx.x][threadIdx.y]; }",
        "extern \"C\" __global__ void k(const double* in, double* out) { extern __shared__ double s[]; "
        "s[threadIdx.x] = in[blockIdx.x];\n"
        "__syncthreads(); out[blockIdx.x * blockDim.x + threadIdx.x] = s[0]; }",
        "typedef struct { int width; int height; float* elements; } Matrix;\n__global__ void k(Matrix A, "
        "const float2 by) {\n"
        "A.elements[(blockIdx.y * blockDim.y + threadIdx.y) * A.width + blockIdx.x * blockDim.x + "
        "threadIdx.x] *= by.y; }",
        "#define N 10\n__constant__ float mask[N];\n__global__ void k(float4 out[]) { if (threadIdx.x < N) "
        "out[threadIdx.x].w = mask[threadIdx.x]; }",
        "__global__ void k(const unsigned char* data, unsigned int* histogram, size_t length) {\n"
        "size_t i = blockIdx.x * blockDim.x + threadIdx.x; if (i < length) atomicAdd(&histogram[data[i]], "
        "1); }"}) {
    INFO(code);
    const Snapshot snapshot = run(*device_for(Backend::cpu), scratch.write("k.cu", code), {});
    INFO(problem_of(snapshot));
    REQUIRE(problem_of(snapshot).empty());
    CHECK(findings_of(snapshot).empty());
    CHECK(std::ranges::any_of(values_of(snapshot, load_scene(scratch.path("k.cu")).field_names().front()),
                              [](float x) { return x > 1; }));
  }
  CHECK_MENTIONS(refusal([&] { load_scene(scratch.write("none.cu", "int main() {}")); }),
                 "no __global__ function");
}

TEST_CASE("A launch that the file itself makes is proposed, or its block if it is large") {
  const Scratch scratch;
  const auto proposal_for = [&](const std::string& code) {
    const Scene scene = load_scene(scratch.write("k.cu", code));
    return scene.get("buffers").value_or("").text() + "; " + scene.get("launch").value_or("").text();
  };
  const auto with_main = [&](const std::string& statements) {
    return proposal_for(
        "#define R 3\n#define CDIV(a, b) (((a) + (b) - 1) / (b))\nconst int B = 1 << 4;\n"
        "__global__ void k(float* a, int w, int h) { a[blockIdx.y * w + threadIdx.y + threadIdx.x] = h; }\n"
        "int main(int argc, char** argv) { float* d; " +
        statements + " }");
  };
  CHECK(with_main("int w = 100, h = w / 3; size_t bytes = (size_t)w * h * sizeof(float); "
                  "cudaMalloc((void**)&d, bytes);"
                  "dim3 block(B, 8), grid((w + block.x - 1) / block.x, CDIV(h, block.y)); k<<<grid, block, R "
                  "* 4>>>(d, w, h);") == "float a[33][100]; k<<<dim3(7, 5), dim3(16, 8), 12>>>(a, 100, 33)");
  for (const char* width : {"4096", "atoi(argv[1])", "w"}) {
    CHECK(with_main(
              formatted("int w = {}; k<<<dim3(ceil(w / 32.0), w / 4), dim3(32, 4)>>>(d, w, R);", width)) ==
          "float a[n][n]; k<<<dim3((n + 31) / 32, (n + 3) / 4), dim3(32, 4)>>>(a, n, 3)");
  }
  CHECK(
      proposal_for(
          "__global__ void k(int* a) { a[threadIdx.x - 2] = 1; }\nvoid f(int* d) { k<<<1, 40>>>(d + 2); }") ==
      "int a[40 + 4]; k<<<1, 40>>>(a + 2)");
}

TEST_CASE("The idioms of real courses compile and run clean") {
  require_nvrtc();
  const Scratch scratch;
  const Snapshot snapshot = run(*device_for(Backend::cpu),
                                scratch.write("k.cu", R"(// Caf)"
                                                      "\xE9\n\xA0"
                                                      R"(
#include <torch/extension.h>
#ifdef __CUDACC__
#define HD __host__ __device__
#else
#define HD
#endif
HD float square(float x) { return x * x; }
__device__ float* room() { extern __shared__ float s[]; return s; }
__constant__ float a, b;
__global__ void other(torch::PackedTensorAccessor32<float, 1> t) { t[0] = 1; }
__global__ void k(const unsigned char* rgb, float* total) {
  int i = threadIdx.x;
  room()[i] = fmax(0.0, square(b)) + sqrt(i * i) + float(half(rgb[3 * i + 2] > 99)) + a * std::numeric_limits<float>::epsilon();
  atomicAdd(total, floorf(room()[i]));
})"),
                                {});
  INFO(problem_of(snapshot));
  REQUIRE(problem_of(snapshot).empty());
  CHECK(findings_of(snapshot).empty());
  CHECK(values_of(snapshot, "total").at(0) == 256 * 9 + 255 * 128);
  CHECK(snapshot.listing->file_text.starts_with("// Café"));
}

TEST_CASE("Findings under a guessed launch say that it is a guess") {
  require_nvrtc();
  const Scratch scratch;
  const std::string file = scratch.write("k.cu", "__global__ void k(float* a) { a[100 * threadIdx.x] = 1; }");
  CHECK_MENTIONS(run(*device_for(Backend::cpu), file, {}).notes.at(0),
                 "a guess: k<<<1, 256>>>(a), on float a[n]");
  CHECK(run(*device_for(Backend::cpu), file, {"launch=k<<<1, 32>>>(a)"}).notes.empty());
}

TEST_CASE("Naming a source file drops the code that would hide it, unless that is named too") {
  const Scratch scratch;
  const std::string file = scratch.write("k.cu", "__global__ void k() {}");
  const auto code_of = [](const Scene& scene) { return scene.get("code").value_or("").text(); };
  CHECK(code_of(load_scene("kernel/first", Settings{"source=" + file})).empty());
  CHECK(code_of(load_scene("kernel/first", Settings{"code=mine", "source=" + file})) == "mine");
  const std::string start = "format = 1\nbase = \"kernel/first\"\n[parameters]\n";
  CHECK(code_of(load_scene(scratch.write("a.toml", start + "source = \"k.cu\""))).empty());
  CHECK(code_of(load_scene(scratch.write("b.toml", start + "code = \"mine\"\nsource = \"k.cu\""))) == "mine");
}

TEST_CASE("A source's headers count among a scene's inputs") {
  const Scratch scratch;
  const std::string header = scratch.write("v.h", "#define V 1\n");
  const std::string file = scratch.write("k.cu", "#include \"v.h\"\n__global__ void k() {}");
  const std::optional<std::string> before = hash_of(file);
  std::ignore = scratch.write("v.h", "#define V 22\n");
  CHECK(hash_of(file) != before);
  CHECK(std::ranges::count(input_files(load_scene(file)), link_target(header)) == 1);
}

TEST_CASE("Edited text is saved with its file's line ends and encoding") {
  const Scratch scratch;
  for (const std::string bytes : {"a\nb\n", "\xEF\xBB\xBF\xC3\xA9\r\nb\r\n", "// \xD6\xD0\xCE\xC4\r\n"}) {
    const std::string file = scratch.write("k.cu", bytes);
    CHECK(encoded_like(file, "x" + as_utf8(read_text(file))).size() == bytes.size() + 1);
    CHECK(encoded_like(file, as_utf8(read_text(file))) == bytes);
  }
  CHECK_MENTIONS(refusal([&] { std::ignore = encoded_like(scratch.path("k.cu"), "π"); }), "not in UTF-8");
}

TEST_CASE("Code reaches no file beyond CUDA's headers and its own folder") {
  require_nvrtc();
  const Scratch outside;
  const Scratch own;
  const std::string secret = outside.write("secret.h", "#define SECRET 42\nswordfish\n");
  std::ignore = own.write("notes.txt", "#define SECRET 42\n");
  std::filesystem::create_symlink(secret, own.path("link.h"));
  std::filesystem::create_directory_symlink(outside.path("."), own.path("folder"));
  const std::string relative = std::filesystem::relative(secret, own.path("."));
  const std::string climbing = "cuda/../../../../../../../../../../.." + secret;
  for (const std::string& line :
       {formatted("#include \"{}\"", secret), formatted("#include <{}>", secret),
        formatted("#include \"{}\"", relative), formatted("#include <{}>", climbing),
        formatted("#define FILE \"{}\"\n#include FILE", secret),
        formatted("#define FILE <{}>\n#include FILE", climbing), formatted("%:include \"{}\"", secret),
        formatted("#inc\\\nlude \"{}\"", secret), formatted("#include_next \"{}\"", secret),
        formatted("#if __has_include(\"{}\")\n#define SECRET 1\n#endif", secret),
        std::string("#include \"link.h\""), std::string("#include \"missing/../folder/secret.h\""),
        std::string("#include \"notes.txt\"")}) {
    INFO(line);
    const std::string file = own.write("k.cu", line + "\n__global__ void k(int* a) { a[0] = SECRET; }\n");
    const Snapshot snapshot = run(*device_for(Backend::cpu), "kernel",
                                  {"source=" + file, "buffers=int a[1]", "launch=k<<<1, 1>>>(a)"});
    CHECK(problem_of(snapshot).starts_with("source: "));
    CHECK(view_of(snapshot).build->ptx->log.find("swordfish") == std::string::npos);
    CHECK(problem_of(snapshot).find("__global__") == std::string::npos);
  }
}

TEST_CASE("A scene from someone else names only CUDA files in its own folder") {
  const Scratch outside;
  const Scratch own;
  const std::string other = outside.write("solution.cu", "__global__ void k() {}\n");
  std::filesystem::create_symlink(other, own.path("link.cu"));
  const auto scene_with = [&](const std::string& lines) {
    return own.write("a.toml", "format = 1\nsimulation = \"kernel\"\n" + lines);
  };
  const std::string named = Value(other).literal();
  for (const std::string& lines :
       {"[parameters]\nsource = " + named, std::string("[parameters]\nsource = \"link.cu\""),
        "[compare.a]\nsource = " + named, "[window.cpu]\nsource = " + named, "[grids]\ng = " + named,
        "[timeline.tracks]\nsource = [[0, " + named + "]]",
        "[sweep]\nvary = " + Value("source=" + named).literal()}) {
    INFO(lines);
    CHECK_MENTIONS(refusal([&] { load_scene(scene_with(lines)); }), "outside its folder");
  }
  const std::string lecture =
      own.write("l.toml", "format = 1\nlecture = \"L\"\n[[steps]]\nscene = " + named + "\n");
  CHECK_MENTIONS(warpglass({"list", lecture}).err, "outside its folder");
  std::ignore = own.write("key.pem", "swordfish");
  CHECK_MENTIONS(refusal([&] {
                   start(*device_for(Backend::cpu), scene_with("[parameters]\nsource = \"key.pem\""), {});
                 }),
                 "not a CUDA file");

  // Nor does a hash lead to a file that this user has once worked on. Their own picture finds it, though.
  const Scene mine = load_scene("kernel", Settings{"source=" + other});
  const Scratch pictures;
  const std::string carried = carried_scene(mine, pictures.path("p.png"));
  CHECK_MENTIONS(refusal([&] { load_scene(own.write("hash.toml", carried)); }), "is missing");
  CHECK(std::filesystem::equivalent(
      load_scene(pictures.write("p.toml", carried)).get("source").value_or("").text(), other));

  // What the user names or saves is their own choice.
  vouch_for(mine, own.path("."));
  save_scene(mine, own.path("mine.toml"));
  CHECK(std::filesystem::equivalent(load_scene(own.path("mine.toml")).get("source").value_or("").text(),
                                    other));
}

TEST_CASE("Errors are given at their line and column, and a launch that does not fit says why") {
  const Snapshot broken = run(
      *device_for(Backend::cpu), "kernel",
      kernel_settings(
          "float half_of(float x) { return x / 2; }\n__global__ void k(float* a) {\n  a[0] = half_of(1);\n}",
          "float a[4]", "k<<<1, 1>>>(a)"));
  const Diagnostic& error = broken.listing->diagnostics.at(0);
  CHECK(std::pair(error.line, error.column) == std::pair(3, 10));
  CHECK_MENTIONS(error.message, "Line 1 declares it for the host");

  const std::string code =
      "void host() {}\n__global__ void __launch_bounds__(64) scale(float* a, int n) { a[0] = n; }\n"
      "template <int N> __global__ void big(float* a) { __shared__ float s[N]; s[threadIdx.x] = 1; a[0] = "
      "s[1]; }";
  for (const auto& [launch, cause] :
       std::map<std::string, std::string>{{"", "It could be scale<<<"},
                                          {"scale(a, 1)", "expected kernel<<<"},
                                          {"scal<<<1, 1>>>(a, 1)", "did you mean 'scale'"},
                                          {"host<<<1, 1>>>()", "Put __global__ before it"},
                                          {"scale<<<1, 1>>>(a)", "takes 2 arguments (float*, int)"},
                                          {"scale<<<1, 1>>>(a, a)", "a is a buffer"},
                                          {"scale<<<1, 1>>>(4096, 1)", "no buffer '4096'"},
                                          {"scale<<<1, 1>>>(a, 1e10)", "does not fit in 32 bits"},
                                          {"scale<<<1 / 2, 1>>>(a, 1)", "x size is 0"},
                                          {"scale<<<1, dim3(16, 16)>>>(a, 1)", "may have 64 threads"},
                                          {"scale<<<1, 1, 1e6>>>(a, 1)", "bytes of shared memory"},
                                          {"big<<<1, 1>>>(a)", "Give its N"},
                                          {"big<20000><<<1, 1>>>(a)", "CUDA allows 49152"}}) {
    CHECK_MENTIONS(problem_with(code, "float a[4]", launch), cause);
  }
  for (const auto& [buffers, cause] : std::map<std::string, std::string>{{"float a[0]", "at least 1"},
                                                                         {"float a[1e5][1e5]", "limit"},
                                                                         {"string a[2]", "type 'string'"},
                                                                         {"int a\nint a", "two buffers"}})
    CHECK_MENTIONS(refusal([&, &text = buffers] { problem_with(code, text, ""); }), cause);
}

TEST_CASE("Arguments and constants reach the kernel as CUDA would pass them") {
  const Snapshot snapshot = run_kernel(
      R"(#define A 1
const int B = 2;
struct Mixed { char c; double d; short s[2]; float* p; };
__global__ void k(float* out, const float* in, Mixed m, bool flag, unsigned u, long long big, int* none) {
  float values[] = {A, B, C, in[0], m.c + m.d + m.s[1] + *m.p, flag, u == 0xFFFFFFFF, big >> 40, !none};
  for (int i = 0; i < 9; ++i) out[i] = values[i];
})",
      "float out[9]\nfloat in[8] = 10 * x",
      "k<<<1, 1>>>((float*)out, in + 2, {-1, 0.5f, {3, 4}, &in[1]}, true, -1, 2^42, nullptr);  // A comment.",
      {"defines=A = 7 / 2\nB = 5\nC = sizeof(double)"});
  CHECK(values_of(snapshot, "out") == std::vector<float>{3.5, 5, 8, 20, 13.5, 1, 1, 4, 1});
}

TEST_CASE("A define keeps the type of the number that it replaces") {
  const Snapshot snapshot = run_kernel(
      "#define F 2.5f\n#define D 1e-3\n#define I 0xE\nconst double c = 1;\n"
      "__global__ void k(double* a) { a[0] = 1 / F; a[1] = D; a[2] = 7 / I; a[3] = c; }",
      "double a[4]", "k<<<1, 1>>>(a)",
      {"defines=F = 2\nD = 0.1\nI = 2\nc = 0.1", "expect=a = 0.1 + 0.4 * (x == 0) + 2.9 * (x == 2)"});
  CHECK(scalar_of(snapshot, "correct") == 1);
}

TEST_CASE("Code that would hang or swamp the compiler costs only a message") {
  std::string code = "#define A0 x x x x x x x x x x x x x x x x\n";
  for (int i = 1; i < 9; ++i)
    code += formatted("#define A{0} A{1} A{1} A{1} A{1} A{1} A{1} A{1} A{1} A{1} A{1} A{1} A{1}\n", i, i - 1);
  code += "#define S(x) #x\n#define T(x) S(x)\n__global__ void k(char* a) { a[0] = *T(A8); }";
  CHECK_MENTIONS(problem_with(code, "char a[1]", "k<<<1, 1>>>(a)", {"time_limit=0.1"}),
                 "The compiler was stopped");
  CHECK(problem_with("__global__ void k() {}", "", "k<<<1, 1>>>()").empty());
}

TEST_CASE("Every page of every lesson has a kernel to edit, which runs as the lesson says") {
  require_nvrtc();
  const std::shared_ptr<Device> cpu = device_for(Backend::cpu);
  std::set<std::string> tried;
  for (const SimulationType& type : lessons::lesson_types()) {
    std::vector<Settings> pages{{}};
    for (const Parameter& parameter : type.parameters) {
      for (const std::string& choice :
           parameter.name == "topic" || parameter.name == "rung" ? parameter.choices : Settings{})
        pages.push_back(parameter.name == "topic" ? Settings{"topic=" + choice}
                                                  : Settings{"topic=reduction", "rung=" + choice});
    }
    for (const Settings& page : pages) {
      const Scene lesson =
          load_scene(type.name, type.name == "divergence" ? page + Settings{"pixels=256", "turns=10"} : page);
      const std::string text = type.scene_for_kernel(with_defaults(type.parameters, lesson.setup.parameters),
                                                     type.create(*cpu, lesson.setup)->snapshot({}));
      if (!tried.insert(text).second) continue;
      INFO(text);
      const Scene scene = parse_scene(text, "kernel", {});
      const auto lab = scene.type->create(*cpu, scene.setup);
      finish(*lab, {});
      const Snapshot snapshot = lab->snapshot({});
      INFO(problem_of(snapshot));
      REQUIRE(problem_of(snapshot).empty());
      // Two of them are wrong on purpose.
      const bool races = page == Settings{"topic=barrier"} || text.find("count_racing") != std::string::npos;
      CHECK(findings_of(snapshot).starts_with("race") == races);
      CHECK((races || (findings_of(snapshot).empty() && view_of(snapshot).is_correct().value_or(true))));
    }
  }
  CHECK(tried.size() > 20);
}

}  // namespace warpglass::test
