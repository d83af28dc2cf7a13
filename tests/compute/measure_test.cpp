// Measuring fields (resampling, differences, norms and histograms), and exporting them.
#include "compute/analysis/measure/measure.h"

#include "compute/io/writers.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

const OutputInfo height{{"height", "Height", "m"}};

Field field_of(Device& device, Size size, const std::function<double(double, double)>& value) {
  const Rectangle extent{{2, 4}, {10, 11}};
  std::vector<float> values;
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x)
      values.push_back(static_cast<float>(value((x + 0.5) / size.x, (y + 0.5) / size.y)));
  }
  const auto buffer = std::make_shared<const Buffer<float>>(device, values);
  return {&height, size, extent, buffer, device.range(*buffer, nullptr)};
}

}  // namespace

ON_EVERY_BACKEND("Fields are averaged, subtracted and measured, at awkward sizes") {
  const Field fine = field_of(device, {111, 35}, [](double x, double y) { return 3 * x - y; });
  const Field coarse = field_of(*device_for(Backend::cpu), {37, 7},
                                [](double x, double y) { return 3 * x - y + (x < 10.0 / 37 ? 2 : 0); });
  const Field gap = difference(fine, coarse);
  CHECK(gap.size == coarse.size);
  CHECK(std::abs(gap.range.low + 2) < 1e-5);
  const Norms norms = norms_of(gap);
  CHECK(std::abs(norms.mean - 2 * 10.0 / 37) < 1e-5);
  CHECK(std::abs(norms.rms - 2 * std::sqrt(10.0 / 37)) < 1e-5);
  CHECK(std::abs(norms.largest - 2) < 1e-5);

  // Averaging keeps the integral even where cells do not line up, and leaves out those with no value.
  const Field bumpy = field_of(device, {100, 61}, [](double x, double y) { return std::sin(40 * x * y); });
  CHECK(std::abs(device.sum(*averaged(bumpy, {33, 17}, bumpy.extent).values) / (33 * 17) -
                 device.sum(*bumpy.values) / 6100) < 1e-5);
  CHECK(norms_of(field_of(device, {9, 3}, [](double x, double) { return x < 0.5 ? NAN : -2; })).mean == 2);

  CHECK(std::isnan(norms_of(averaged(fine, {3, 3}, {{7, 8}, {10, 11}})).mean));

  const Field ramp = field_of(device, {1000, 300}, [](double x, double) { return x; });
  CHECK(histogram(ramp, {0, 1}, 4) == std::vector<double>(4, 75'000));
  const Interval middle = percentile_range(ramp, 5);
  CHECK(std::abs(middle.low - 0.05) + std::abs(middle.high - 0.95) < 0.003);
  const std::vector<double> found = values_at(ramp, std::vector<Point>{{2.501, 10.5}, {5, 10.5}});
  CHECK(found[0] == 0.2505F);
  CHECK(std::isnan(found[1]));
}

TEST_CASE("Fields and tables export as NPY, CSV and VTK, and text stays text") {
  const Scratch scratch;
  const Field field =
      field_of(*device_for(Backend::cpu), {2, 2}, [](double x, double y) { return x + 10 * y; });
  for (const char* name : {"a.npy", "a.CSV", "a.vti"}) export_data(scratch.path(name), field);
  CHECK(read_npy(scratch.path("a.npy")) == field.values->download());
  CHECK(bytes_of(scratch.path("a.CSV")) ==
        "x,y,height\n2.5,10.25,2.75\n3.5,10.25,3.25\n2.5,10.75,7.75\n3.5,10.75,8.25\n");
  const std::string vti = bytes_of(scratch.path("a.vti"));
  CHECK_MENTIONS(vti, R"(WholeExtent="0 2 0 2 0 0" Origin="2 10 0" Spacing="1 0.5 1")");
  CHECK_MENTIONS(vti, std::string("_\x10\0\0\0\0\0\0\0", 9) + bytes_of(scratch.path("a.npy")).substr(128));
  CHECK_MENTIONS(refusal([&] { export_data(scratch.path("a.txt"), field); }),
                 "must end in .npy, .csv, .vti, .fits or .tif");

  const Table table{{"t"}, {{{"=x"}, {1, 2, 3}}, {{"y"}, {-4, 5, 6}}}};
  export_data(scratch.path("t.csv"), table);
  CHECK(bytes_of(scratch.path("t.csv")) == "'=x,y\n1,-4\n2,5\n3,6\n");
  export_data(scratch.path("t.npy"), table);
  CHECK_MENTIONS(bytes_of(scratch.path("t.npy")), "'<f8', 'fortran_order': False, 'shape': (3, 2)");
  CHECK(csv_row(Value::List{"+1+x", "@a", " =b", "-x", -1, "a,\"b\""}) ==
        "'+1+x,'@a,' =b,'-x,-1,\"a,\"\"b\"\"\"\n");
}

}  // namespace warpglass::test
