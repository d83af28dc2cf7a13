// The tracer's counts and results against those of Nsight Compute and a GPU.
#include <zlib.h>

#include <numeric>
#include <sstream>

#include "compute/base/files.h"
#include "compute/base/format.h"
#include "tests/compute/kernel_lab/lab.h"

namespace warpglass::test {
namespace {

std::vector<std::string> split(std::string_view text, char separator) {
  std::istringstream stream{std::string(text)};
  std::vector<std::string> parts;
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::vector<std::map<std::string, std::string>> rows_of(const std::string& path) {
  const std::vector<std::string> lines = split(read_text(path), '\n');
  const std::vector<std::string> names = split(lines.front(), ',');
  std::vector<std::map<std::string, std::string>> rows;
  for (const std::string& line : std::span(lines).subspan(1)) {
    const std::vector<std::string> cells = split(line, ',');
    rows.emplace_back();
    for (std::size_t i = 0; i < cells.size(); ++i) rows.back()[names.at(i)] = cells[i];
  }
  return rows;
}

/// Returns the run, once its counts have been checked against a row of measurements. An empty cell is not
/// checked.
Snapshot check_counts(Device& device, const std::filesystem::path& folder,
                      std::map<std::string, std::string>& row) {
  Snapshot snapshot = run(device, folder / (row["scene"] + ".toml"), {});
  REQUIRE(problem_of(snapshot).empty());
  for (const char* name : {"global_load_requests", "global_load_sectors", "global_store_requests",
                           "global_store_sectors", "bank_conflicts"}) {
    if (row[name].empty()) continue;
    INFO(name);
    CHECK(scalar_of(snapshot, name) == std::stod(row[name]));
    const std::vector<double>& by_line = snapshot.table("lines")->column(name);
    CHECK(std::reduce(by_line.begin(), by_line.end()) == std::stod(row[name]));
  }
  CHECK(findings_of(snapshot).empty());
  CHECK(view_of(snapshot).is_correct().value_or(true));
  CHECK((snapshot.scalar("seconds") != nullptr) == (device.backend() == Backend::cuda));
  return snapshot;
}

void check_reference_kernels(Device& device) {
  require_nvrtc();
  const std::filesystem::path table = shared_file("reference/kernels/nsight.csv");
  for (auto& row : rows_of(table)) {
    INFO(row["scene"]);
    const Snapshot snapshot = check_counts(device, table.parent_path(), row);
    for (const std::string& entry : split(row["buffer_sums"], ' ')) {
      double sum = 0;
      for (const float value : values_of(snapshot, split(entry, '=').front()))
        sum += std::isnan(value) ? 0 : value;
      CHECK(sum == std::stod(split(entry, '=').back()));
    }
  }
  for (auto& row : rows_of(table.parent_path() / "faulty/expected.csv")) {
    INFO(row["scene"]);
    const Snapshot snapshot = run(device, table.parent_path() / "faulty" / (row["scene"] + ".toml"), {});
    const std::vector<kernel_lab::Finding>& findings = view_of(snapshot).report.findings;
    REQUIRE(findings.size() == 1);
    CHECK(findings.front().kind_name() == row["kind"]);
    CHECK(std::ranges::count(split(row["lines"], ' '), std::to_string(findings.front().line)) == 1);
  }
}

/// Results that are defined to the bit have the GPU's checksum. The others have its sum of log(1 + |x|).
void check_examples(Device& device) {
  require_nvrtc();
  for (auto& row : rows_of(source_file("examples/kernels/measured.csv"))) {
    INFO(row["scene"]);
    const Snapshot snapshot = check_counts(device, source_file("examples/kernels"), row);
    for (const std::string& entry : split(row["crc32"], ' ')) {
      const kernel_lab::ByteVector bytes = bytes_in(snapshot, split(entry, '=').front());
      CHECK(formatted("{:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size())) ==
            split(entry, '=').back());
    }
    for (const std::string& entry : split(row["log_sums"], ' ')) {
      double sum = 0;
      for (const float value : values_of(snapshot, split(entry, '=').front()))
        sum += std::log1p(std::abs(1.0 * value));
      CHECK(std::abs(sum / std::stod(split(entry, '=').back()) - 1) < 1e-6);
    }
  }
}

}  // namespace

TEST_CASE("The reference kernels give Nsight Compute's counts, and the faulty ones their findings (CPU)",
          "[cpu]") {
  check_reference_kernels(*device_for(Backend::cpu));
}
TEST_CASE("The reference kernels give Nsight Compute's counts, and the faulty ones their findings (CUDA)",
          "[cuda]") {
  check_reference_kernels(*device_for(Backend::cuda));
}
TEST_CASE("The example kernels give the counts and results that were measured on a GPU (CPU)", "[cpu]") {
  check_examples(*device_for(Backend::cpu));
}
TEST_CASE("The example kernels give the counts and results that were measured on a GPU (CUDA)", "[cuda]") {
  check_examples(*device_for(Backend::cuda));
}

TEST_CASE("Wide and atomic accesses of shared memory take the passes that were measured on an H200") {
  using namespace kernel_lab;
  struct Case {
    Opcode opcode;
    int bytes;
    int (*element)(int lane);
    Mask mask;
    std::pair<int, int> passes_and_ideal;
  };
  constexpr auto own = [](int lane) { return lane; };
  constexpr auto same = [](int /*lane*/) { return 0; };
  const std::array cases{Case{Opcode::load, 8, own, all_lanes, {2, 2}},
                         Case{Opcode::load, 8, same, all_lanes, {1, 1}},
                         Case{Opcode::load, 8, own, 0x00FF00FF, {2, 1}},
                         Case{Opcode::load, 16, own, all_lanes, {4, 4}},
                         Case{Opcode::load, 16, [](int lane) { return lane / 2; }, all_lanes, {2, 2}},
                         Case{Opcode::load, 16, [](int lane) { return lane % 4; }, all_lanes, {4, 4}},
                         Case{Opcode::load, 16, [](int lane) { return lane / 2 * 16; }, all_lanes, {16, 4}},
                         Case{Opcode::store, 8, same, 0x55555555, {2, 1}},
                         Case{Opcode::store, 16, own, 0x55555555, {4, 2}},
                         Case{Opcode::atomic, 4, same, all_lanes, {32, 1}}};
  for (const Case& each : cases) {
    INFO("case " << &each - cases.data());
    Lanes addresses{};
    for (int lane = 0; lane < lane_count; ++lane) addresses.at(lane) = each.bytes * each.element(lane);
    const BankPasses found = bank_passes(
        {.opcode = each.opcode, .type = Type::u32, .width = static_cast<std::uint8_t>(each.bytes / 4)},
        addresses, each.mask);
    CHECK(std::pair(found.passes, found.ideal) == each.passes_and_ideal);
  }
}

TEST_CASE("A large grid is sampled, says so, and still gets its whole result") {
  const std::string code = R"(__global__ void fill(int* a) { a[blockIdx.x * 64 + threadIdx.x] += blockIdx.x; }
__global__ void reverse(const int* a, int* b) { int i = blockIdx.x * 64 + threadIdx.x; b[i] = a[63999 - i]; })";
  const Snapshot snapshot = run_kernel(code, "int a[1000][64] = 1\nint b[1000][64]",
                                       "fill<<<1000, 64>>>(a)\nreverse<<<1000, 64>>>(a, b)",
                                       {"trace_limit=4000", "expect=b = 1000 - y", "cell=b[617][5]"});
  CHECK(scalar_of(snapshot, "blocks") == 2000);
  CHECK(scalar_of(snapshot, "traced_blocks") < 200);
  CHECK_MENTIONS(snapshot.notes.at(0), "A sample of");
  CHECK(scalar_of(snapshot, "global_store_sectors") == 16'000);
  CHECK(scalar_of(snapshot, "correct") == 1);
  const kernel_lab::CellHistory& cell = *view_of(snapshot).cell;
  CHECK(std::tuple(cell.launch, cell.writer.value_or(kernel_lab::Interpreter::Writer{}).block,
                   cell.reads.at(0).name, cell.reads.at(0).value) == std::tuple(1, 617, "a[382][58]", "383"));
}

ON_EVERY_BACKEND("A variable passes from a sampled launch to the next, and starts afresh for each timing") {
  require_nvrtc();
  if (is_opencl_on_cpu(device)) SKIP("the tracer is the same on every back end but CUDA");
  const std::string code = R"(__device__ int count;
__global__ void tally() { atomicAdd(&count, 1); }
__global__ void fill(int* a) {
  if (threadIdx.x < count / 1000) a[threadIdx.x] = 1;
  if (count > 64000) for (int i = 0; i < count; ++i) atomicAdd(a, a[1]);
})";
  const Snapshot snapshot =
      run(device, "kernel",
          kernel_settings(code, "int a[128]", "tally<<<1000, 64>>>()\nfill<<<1, 128>>>(a)") +
              Settings{"trace_limit=2000", "expect=a = x < 64"});
  CHECK(scalar_of(snapshot, "traced_blocks") < 500);
  CHECK(scalar_of(snapshot, "global_store_sectors") == 8);
  CHECK(scalar_of(snapshot, "correct") == 1);
  // A count that grew from one run to the next would start the loop, which takes tens of milliseconds.
  if (device.backend() == Backend::cuda) CHECK(scalar_of(snapshot, "seconds") < 1e-3);
}

TEST_CASE("Blocks that each wait for the one before are sampled from the start of the grid") {
  const Snapshot snapshot = run_kernel(
      "__global__ void k(volatile int* turn) { while (*turn != blockIdx.x) {} *turn = blockIdx.x + 1; }",
      "int turn[1]", "k<<<500, 1>>>(turn)", {"trace_limit=300", "expect=turn = 500"});
  CHECK(scalar_of(snapshot, "traced_blocks") < 50);
  CHECK(findings_of(snapshot).empty());
  CHECK(scalar_of(snapshot, "correct") == 1);
}

TEST_CASE("A variable can start with a pointer that is not aligned") {
  const Snapshot snapshot = run_kernel(R"(struct __attribute__((packed)) S { char c; int* p; int z; };
__device__ int g = 5;
__device__ S s = {1, &g, 42};
__global__ void k(int* a) { *a = *s.p + s.z; })",
                                       "int a[1]", "k<<<1, 1>>>(a)");
  CHECK(values_of(snapshot, "a").at(0) == 47);
}

TEST_CASE("A grid that is too large for the tracer gets counts, and no result") {
  const Snapshot snapshot = run_kernel("__global__ void k(int* a) { a[threadIdx.x % 4] = 1; }", "int a[4]",
                                       "k<<<2000000000, 1024>>>(a)", {"trace_limit=1000", "expect=a = 1"});
  CHECK(scalar_of(snapshot, "global_store_requests") == 64e9);
  CHECK_MENTIONS(snapshot.absent.at("a"), "too many");
  CHECK(snapshot.scalar("correct") == nullptr);
}

TEST_CASE("A block's steps show its masks, its waits and the lines of inlined functions") {
  const Snapshot snapshot = run_kernel(R"(__device__ float twice(const float* a, int i) {
  return 2 * a[i];
}
__global__ void k(float* a) {
  __shared__ float s[64];
  if (threadIdx.x % 4 == 0)
    s[threadIdx.x] = sinf(twice(a, threadIdx.x));
  __syncthreads();
  a[threadIdx.x] = s[threadIdx.x & ~3];
})",
                                       "float a[64] = x", "k<<<1, 64>>>(a)", {"page=block"});
  using Step = kernel_lab::BlockLog::Step;
  const std::vector<Step>& steps = view_of(snapshot).replay->log.steps;
  const auto count = [&](const auto& test) { return std::ranges::count_if(steps, test); };
  CHECK(count([](const Step& step) { return step.line == 2 && step.mask == 0x11111111; }) == 2);
  CHECK(count([](const Step& step) {
          return step.line == 8 && step.then == Step::Then::waits && step.barriers_passed == 0;
        }) == 2);
  CHECK(count([](const Step& step) { return step.then == Step::Then::ends && step.barriers_passed == 1; }) ==
        2);
  CHECK(snapshot.listing->annotations->margin.at(2).at(2).text == "8");
  CHECK(snapshot.listing->annotations->margin.at(9).at(0).text == "4");
  CHECK(scalar_of(snapshot, "divergent_branches") >= 2);
}

TEST_CASE("A kernel can print, and call through pointers") {
  const Snapshot snapshot =
      run_kernel(R"(struct Shape { __device__ virtual int area() { return 1; } };
struct Square : Shape { int side = 3; __device__ int area() override { return side * side; } };
__device__ __noinline__ int measure(Shape* shape) { return shape->area(); }
__global__ void k(int* a) {
  Shape shape; Square square;
  a[threadIdx.x] = measure(threadIdx.x % 3 ? &shape : &square);
  if (threadIdx.x == 3) printf("%s %3d: %05.1f, %#x, %lld%c %*d %-4s| %%\n", "thread", a[3], 2.5, 255, -1LL << 40, '!', 3, 7, "ab");
})",
                 "int a[40]", "k<<<1, 40>>>(a)", {"expect=a = 1 + 8 * (mod(x, 3) == 0)"});
  CHECK(view_of(snapshot).report.printed == "thread   9: 002.5, 0xff, -1099511627776!   7 ab  | %\n");
  CHECK(findings_of(snapshot).empty());
  CHECK(scalar_of(snapshot, "correct") == 1);
}

TEST_CASE("A check allows rounding, and nothing else") {
  const auto wrong_cells = [](const std::string& buffer, const std::string& expect) {
    return view_of(run_kernel("__global__ void k() {}", buffer, "k<<<1, 1>>>()", {"expect=" + expect}))
        .checks->at(0)
        .wrong_count;
  };
  CHECK(wrong_cells("float a[100] = 1.00001 * sin(x)", "a = sin(x)") == 0);
  CHECK(wrong_cells("float a[100] = 1.001 * (x + 0.5)", "a = x + 0.5") == 100);
  CHECK(wrong_cells("float a[100] = 1000000 + x + (x == 7)", "a = 1000000 + x") == 1);
  CHECK(wrong_cells("float a[100] = 5000000 + x + 0.5 * mod(x, 3)", "a = 5000000 + x") == 0);
  CHECK(wrong_cells("float a[1] = 5000001\nfloat in[9] = 0.1", "a = 5000000") == 0);
  CHECK(wrong_cells("double a[100] = 1.000001 * (x + 0.5)", "a = x + 0.5") == 100);
  CHECK(wrong_cells("int a[100] = 2000000000 + (x > 89)", "a = 2000000000") == 10);
  CHECK(wrong_cells("float a[100] = sqrt(x - 1)", "a = sqrt(abs(x - 1))") == 1);
}

}  // namespace warpglass::test
