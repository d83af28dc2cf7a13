// Matrix multiplication: every kernel and method against the product in double.
#include <cmath>

#include "compute/base/format.h"
#include "compute/simulations/matrix/multiplier.h"
#include "tests/support/relay_device.h"
#include "tests/support/support.h"

namespace warpglass::test {

using namespace matrix;

namespace {

/// No two rows or columns are alike, and neither matrix is symmetric.
const Settings entries{"a=sin(913 * x + 37 * y^2) + y", "b=cos(71 * x * y + 577 * y) - x"};

/// The largest error of any entry against the product in double, as a fraction of the sum of its terms'
/// magnitudes.
double largest_error(const Snapshot& result) {
  const std::vector<float> a = values_of(result, "a");
  const std::vector<float> b = values_of(result, "b");
  const std::vector<float> c = values_of(result, "c");
  const std::size_t depth = result.field("a")->size.x;
  const std::size_t columns = result.field("b")->size.x;
  REQUIRE(c.size() == a.size() / depth * columns);
  double largest = 0;
  for (std::size_t entry = 0; entry < c.size(); ++entry) {
    const float* from_a = a.data() + entry / columns * depth;
    const float* from_b = b.data() + entry % columns;
    double sum = 0;
    double magnitudes = 0;
    for (std::size_t k = 0; k < depth; ++k, from_b += columns) {
      const double term = static_cast<double>(from_a[k]) * *from_b;
      sum += term;
      magnitudes += term < 0 ? -term : term;
    }
    const double error = std::abs(c[entry] - sum) / magnitudes;
    largest = error <= largest ? largest : error;
    if (std::isnan(largest)) break;
  }
  return largest;
}

}  // namespace

ON_EVERY_BACKEND("Every kernel's product matches one in double, at awkward sizes") {
  int kernels = 0;
  for (int kernel = 0; kernel <= static_cast<int>(MatrixKernel::cublas); ++kernel) {
    if (!Multiplier::find(device, static_cast<MatrixKernel>(kernel))) continue;
    ++kernels;
    for (const char* size :
         {"[1, 1, 1]", "[1, 300, 2]", "[131, 1, 127]", "[257, 33, 129]", "[128, 289, 130]"}) {
      INFO(name_of(static_cast<MatrixKernel>(kernel)) << " " << size);
      CHECK(largest_error(run(device, "matrix",
                              entries + Settings{"kernel=" + name_of(static_cast<MatrixKernel>(kernel)),
                                                 formatted("size={}", size)})) < 2e-6);
    }
  }
  CHECK(kernels >= (device.backend() == Backend::cpu ? 3 : 4));
}

ON_EVERY_BACKEND("Cleaving gives the same product, with or without overlap, and after a rewind") {
  const Settings job = entries + Settings{"size=[300, 70, 391]"};
  const Snapshot whole = run(device, "matrix", job);
  for (const char* overlap : {"overlap=true", "overlap=false"}) {
    const auto cleaving = start(device, "matrix", job + Settings{"method=cleaving", "memory=0.4", overlap});
    finish(*cleaving, {.position = 0.4});
    const std::vector<float> part = values_of(cleaving->snapshot({}), "c");
    CHECK(part.front() == values_of(whole, "c").front());
    CHECK(std::isnan(part.back()));
    const Checkpoint early = cleaving->save();
    finish(*cleaving, {});
    cleaving->restore(early);
    finish(*cleaving, {});
    const Snapshot result = cleaving->snapshot({});
    CHECK(values_of(result, "c") == values_of(whole, "c"));
    CHECK(scalar_of(result, "blocks") == 12);

    // Each block comes in before its kernel, and goes out after.
    const Table& timeline = *result.table("timeline");
    REQUIRE(timeline.rows() == 36);
    std::map<double, double> ready_at;
    for (std::size_t row = 0; row < timeline.rows(); ++row) {
      CHECK(timeline.column("start")[row] >=
            std::exchange(ready_at[timeline.column("block")[row]], timeline.column("end")[row]));
    }
    if (overlap == std::string("overlap=false")) CHECK(scalar_of(result, "overlap") <= 1);
  }
}

TEST_CASE("Cleaving keeps within its memory") {
  const auto real = device_for(Backend::cpu);
  const auto counted = std::make_shared<RelayDevice>(real, real->info());
  finish(*start(*counted, "matrix", {"size=[700, 700, 700]", "method=cleaving", "memory=2", "pixels=8"}), {});
  CHECK(Interval{1e6, 2e6}.contains(static_cast<double>(counted->max_bytes)));
  CHECK_MENTIONS(refusal([&] { start(*real, "matrix", {"method=cleaving", "memory=1"}); }),
                 "memory: panels are at least 128 wide, so this size needs 2.23 MB");
  CHECK_MENTIONS(refusal([&] { start(*real, "matrix", {"kernel=cublas"}); }),
                 "cuBLAS needs the CUDA back end");
  CHECK_MENTIONS(refusal([&] { start(*real, "matrix", {"a=log(x - 0.5)"}); }), "a: row 0, column 0 is");
}

ON_EVERY_BACKEND("The ladder times and checks each rung that the device has") {
  const Snapshot result = run(device, "matrix/ladder", entries + Settings{"size=[260, 100, 200]"});
  const Table& ladder = *result.table("ladder");
  CHECK(std::ranges::count(ladder.row_names, "tiled") == (device.backend() == Backend::cpu ? 0 : 1));
  CHECK(std::ranges::all_of(ladder.column("rate"), [](double rate) { return rate > 0; }));
  CHECK(std::ranges::all_of(ladder.column("error"),
                            [](double millionths) { return millionths > 0 && millionths < 2; }));
}

}  // namespace warpglass::test
