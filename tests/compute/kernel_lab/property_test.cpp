// Random kernels give the same bits in the tracer as on a GPU, and as the same code compiled for the host.
#include <random>

#include "compute/base/format.h"
#include "tests/compute/kernel_lab/lab.h"
#include "tests/support/process.h"

namespace warpglass::test {
namespace {

constexpr int threads = 64;
constexpr int kernels_per_seed = 2;

/// Writes code with no undefined behaviour: arithmetic is unsigned, and shifts, divisors and conversions are
/// in range.
class KernelWriter {
 public:
  explicit KernelWriter(int seed) : random_(seed) {}

  std::string function(int number) {
    std::string text = formatted(
        "DEVICE u64 f{}(u64 t, u64* shared) {{\nu64 v[4] = {{t, t * 0x9E3779B97F4A7C15, ~t << 7, t % 5}}, "
        "a = t * t, b = v[1] >> 20;\nfloat x = t; double y = 1;\n",
        number);
    for (int part = 0; part < 3; ++part) text += statements(3, false) + exchange();
    return text + statements(2, false) + formatted("if ({}) return a;\n", condition()) +
           statements(2, false) +
           "return a ^ b * 3 ^ v[0] ^ v[1] * 5 ^ v[2] * 7 ^ v[3] * 9 ^ (u64)(i64)(x * 4096) ^ (u64)(i64)(y * "
           "1e9);\n}\n";
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }
  std::string any(std::initializer_list<const char*> words) { return words.begin()[below(words.size())]; }

  std::string integer(int depth) {
    if (depth == 0)
      return below(4) == 0 ? formatted("{}ull", random_() >> below(32))
                           : any({"t", "a", "b", "v[0]", "v[1]", "v[a % 4]"});
    const std::string left = integer(depth - 1);
    const std::string right = integer(depth - 1);
    const std::string type =
        any({"unsigned char", "signed char", "short", "unsigned short", "int", "unsigned", "i64", "u64"});
    switch (below(8)) {
      case 0:
        return formatted("(u64)(({0})({1}) {2} ({0})(({3} & 63) + 1))", type, left, any({"/", "%"}), right);
      case 1: return formatted("(u64)(({})({}) >> ({} & 7))", type, left, right);
      case 2: return formatted("({} << ({} & 63))", left, right);
      case 3: return formatted("(({0})({1}) < ({0})({2}) ? {1} : {2})", type, left, right);
      case 4: return formatted("(u64)((unsigned)({}) {} (unsigned)({}))", left, any({"+", "-", "*"}), right);
      case 5: return formatted("(u64)({})({})({})", type, any({"int", "i64"}), any({"x", "y", "x * 8"}));
      default: return formatted("({} {} {})", left, any({"+", "-", "*", "&", "|", "^"}), right);
    }
  }

  std::string condition() {
    const std::string one = formatted("{} % {} {} 1", integer(1), 2 + below(4), any({"==", "!=", ">"}));
    return below(3) > 0 ? one : formatted("{} {} x < y", one, any({"&&", "||"}));
  }

  std::string statements(int depth, bool is_in_loop) {
    std::string text;
    for (std::size_t count = 1 + below(3); count > 0; --count) text += statement(depth, is_in_loop);
    return text;
  }

  std::string statement(int depth, bool is_in_loop) {
    const std::size_t kind = below(depth > 0 ? 9 : 4);
    const std::string value = integer(2);
    if (kind < 2)
      return formatted("{} {} {};\n", any({"a", "b", "v[1]", "v[b % 4]"}), any({"=", "+=", "^="}), value);
    if (kind == 2)
      return formatted("x = fmaf(x, 0.5f, (short)({}) / (fabsf(x) + 3)); y = sqrt(fabs(y - x));\n", value);
    if (kind == 3)
      return is_in_loop ? formatted("if ({}) {};\n", condition(), any({"break", "continue"}))
                        : "y = fmin(y, (double)floorf(x));\n";
    const std::string inner = statements(depth - 1, is_in_loop || kind >= 7);
    if (kind >= 7) return formatted("for (int k = {} % 5; k > 0; --k) {{\n{}}}\n", value, inner);
    const std::string other = statements(depth - 1, is_in_loop);
    if (kind < 6) return formatted("if ({}) {{\n{}}} else {{\n{}}}\n", condition(), inner, other);
    return formatted("switch ({} % 4) {{\ncase 0: a += 3;\ncase 1: {{\n{}}} break;\ncase 2: {{\n{}}}\n}}\n",
                     value, inner, other);
  }

  std::string exchange() {
    const std::string from = integer(1);
    return std::array{formatted("shared[t] = a; BARRIER; b ^= shared[{} % 64]; BARRIER;\n", from),
                      formatted("a += SHUFFLE(b, {} % 32);\n", from),
                      formatted("b += BALLOT({} & 1);\n", from)}
        .at(below(3));
  }

  std::mt19937 random_;
};

std::string random_code(int seed) {
  KernelWriter writer(seed);
  std::string functions = "typedef unsigned long long u64;\ntypedef long long i64;\n";
  std::string calls;
  for (int number = 0; number < kernels_per_seed; ++number) {
    functions += writer.function(number);
    calls += formatted("out[{} * 64 + t] = f{}(t, shared);\n", number, number);
  }
  return functions + "DEVICE void all(u64 t, u64* out, u64* shared) {\n" + calls + "}\n";
}

kernel_lab::ByteVector on_device(const std::string& code, int seed, Backend backend) {
  const Snapshot snapshot =
      run_kernel(formatted("#define DEVICE __device__ {}\n", seed % 2 == 0 ? "__noinline__" : "") + R"(
#define BARRIER __syncthreads()
#define SHUFFLE(value, lane) __shfl_sync(~0u, value, lane)
#define BALLOT(vote) __ballot_sync(~0u, vote)
)" + code + "__global__ void k(u64* out) { __shared__ u64 shared[64]; all(threadIdx.x, out, shared); }",
                 formatted("ulong out[{}][64]", kernels_per_seed), "k<<<1, 64>>>(out)", {}, backend);
  CHECK(findings_of(snapshot).empty());
  CHECK(scalar_of(snapshot, "divergent_branches") > 20);
  return bytes_in(snapshot, "out");
}

/// Each thread of the block is a thread of the host.
kernel_lab::ByteVector on_host(const std::string& code) {
  const Scratch scratch;
  const std::string source = scratch.write("host.cpp", R"(#include <math.h>
#include <pthread.h>
#include <stdio.h>
pthread_barrier_t barrier;
unsigned long long board[64], results[1024], memory[64];
#define DEVICE
#define BARRIER pthread_barrier_wait(&barrier)
#define SHUFFLE(value, lane) ({ board[t] = value; BARRIER; u64 got = board[t / 32 * 32 + (lane)]; BARRIER; got; })
#define BALLOT(vote) ({ board[t] = vote; BARRIER; u64 got = 0; for (int l = 0; l < 32; ++l) got |= board[t / 32 * 32 + l] << l; BARRIER; got; })
)" + code + R"(int main() {
  pthread_t threads[64];
  pthread_barrier_init(&barrier, 0, 64);
  for (u64 t = 0; t < 64; ++t) pthread_create(&threads[t], 0, [](void* t) { all((u64)t, results, memory); return t; }, (void*)t);
  for (pthread_t thread : threads) pthread_join(thread, 0);
  fwrite(results, 1, sizeof results, stdout);
})");
  Process compiler(
      {WARPGLASS_HOST_COMPILER, "-w", "-ffp-contract=off", "-pthread", source, "-o", scratch.path("host")});
  const int status = compiler.wait();
  if (status == 127) SKIP("the compiler that built the tests is not here");
  INFO(compiler.err());
  REQUIRE(status == 0);
  Process host({scratch.path("host")});
  REQUIRE(host.wait() == 0);
  const std::string printed = host.out();
  const std::span bytes =
      std::as_bytes(std::span(printed)).first(sizeof(std::uint64_t) * threads * kernels_per_seed);
  return {bytes.begin(), bytes.end()};
}

}  // namespace

TEST_CASE("Random kernels give the same bits in the tracer and compiled for the host") {
  for (int seed = 0; seed < 4; ++seed) {
    INFO("seed " << seed);
    const std::string code = random_code(seed);
    const kernel_lab::ByteVector traced = on_device(code, seed, Backend::cpu);
    const kernel_lab::ByteVector compiled = on_host(code);
    CHECK((traced == compiled));
  }
}

TEST_CASE("Random kernels give the same bits in the tracer and on a GPU", "[cuda]") {
  device_for(Backend::cuda);
  for (int seed = 0; seed < 40; ++seed) {
    INFO("seed " << seed);
    const std::string code = random_code(seed);
    CHECK((on_device(code, seed, Backend::cpu) == on_device(code, seed, Backend::cuda)));
  }
}

}  // namespace warpglass::test
