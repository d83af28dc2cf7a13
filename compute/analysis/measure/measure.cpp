// Launches the kernels that resample, subtract and count fields, so that only small results reach the host.
#include "compute/analysis/measure/measure.h"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "compute/analysis/measure/measure_kernels.h"
#include "compute/base/error.h"
#include "compute/device/launch.h"

namespace warpglass {
namespace {

Span span_on(Interval from, int from_cells, Interval to, int to_cells) {
  return {static_cast<float>(from.fraction_of(to.low) * from_cells),
          static_cast<float>(to.width() / from.width() * from_cells / to_cells), from_cells};
}

}  // namespace

Field moved_to(Device& device, Field field) {
  if (&field.values->device() != &device)
    field.values = std::make_shared<const Buffer<float>>(device, field.values->download());
  return field;
}

Field averaged(Field field, Size size, Rectangle extent, int layers) {
  field.original.reset();
  if (size == field.size && extent == field.extent && layers == field.layers) return field;
  // One thread must not loop over millions of cells, so a large reduction goes through a grid of a size in
  // between.
  const auto between = [](int from, int to) { return to * (1 + from / to / 512); };
  if (const Size middle{between(field.size.x, size.x), between(field.size.y, size.y)}; middle != size)
    field = averaged(field, middle, extent, field.layers);
  Device& device = field.values->device();
  auto values = std::make_shared<Buffer<float>>(device, size.count() * layers);
  launch<average_cells>(device, {size.x, size.y * layers}, size.x, size.y,
                        span_on(field.extent.x, field.size.x, extent.x, size.x),
                        span_on(field.extent.y, field.size.y, extent.y, size.y),
                        span_on({0, 1}, field.layers, {0, 1}, layers), *field.values, *values);
  device.finish();
  field.size = size;
  field.layers = layers;
  field.extent = extent;
  field.values = values;
  return field;
}

const OutputInfo& difference_info(const OutputInfo& info) {
  static std::mutex mutex;
  static std::map<const OutputInfo*, OutputInfo> infos;
  const auto& [name, label, unit] = info.quantity;
  const std::scoped_lock lock(mutex);
  return infos.try_emplace(&info, Quantity{name, label + ", B − A", unit}, FieldScale::diverging, "balance")
      .first->second;
}

Field difference(const Field& b, const Field& a) {
  if (a.z != b.z) throw InputError("z", "A and B must have the same range in z to be subtracted");
  Device& device = b.values->device();
  const Size size{std::min(a.size.x, b.size.x), std::min(a.size.y, b.size.y)};
  const int layers = std::min(a.layers, b.layers);
  const Field from = averaged(b, size, b.extent, layers);
  const Field subtrahend = moved_to(device, averaged(a, size, b.extent, layers));
  auto values = std::make_shared<Buffer<float>>(device, from.stacked_size().count());
  launch<subtract_fields>(device, from.stacked_size(), size.x, *from.values, *subtrahend.values, *values);
  Field gap{
      &difference_info(*b.info), size, b.extent, values, device.range(*values, nullptr), {}, 0, layers, b.z};
  gap.legend = b.legend;
  gap.legend.meaning.clear();
  return gap;
}

CornerPlot difference(CornerPlot plot) {
  plot.info = &difference_info(*plot.info);
  for (CornerPlot::Panel& panel : plot.panels) {
    if (panel.plot) panel.plot = Shapes{};
  }
  return plot;
}

Norms norms_of(const Field& field) {
  Device& device = field.values->device();
  const Interval range = device.range(*field.values, nullptr);
  const double largest = std::max(std::abs(range.low), std::abs(range.high));
  Buffer<float> raised(device, field.stacked_size().count());
  // The values are scaled, so that the squares of small differences do not underflow.
  const auto sum = [&](int power) {
    launch<raise_magnitudes>(device, field.stacked_size(), field.size.x, power,
                             static_cast<float>(1 / std::max(largest, 1e-30)), *field.values, raised);
    return device.sum(raised);
  };
  const double cells = sum(0);
  if (cells == 0) return {NAN, NAN, NAN};
  return {largest * sum(1) / cells, largest * std::sqrt(sum(2) / cells), largest};
}

std::vector<double> values_at(const Field& field, std::span<const Point> points) {
  if (points.empty()) return {};
  std::vector<Index> cells;
  for (const Point point : points) {
    const std::optional<std::size_t> cell = field.cell_at(point);
    cells.push_back(cell ? static_cast<Index>(*cell) : -1);
  }
  Device& device = field.values->device();
  const Buffer<Index> wanted(device, cells);
  Buffer<float> found(device, cells.size());
  launch<gather_cells>(device, {static_cast<int>(cells.size()), 1}, wanted, *field.values, found);
  const std::vector<float> values = found.download();
  return {values.begin(), values.end()};
}

std::vector<double> histogram(const Field& field, Interval range, int bins) {
  constexpr int copies = 256;
  Buffer<unsigned> counts(field.values->device(), Size{bins, copies}.count());
  counts.zero();
  launch<count_in_bins>(counts.device(), field.stacked_size(), field.size.x, static_cast<float>(range.low),
                        static_cast<float>(range.high), bins, copies, *field.values, counts);
  std::vector<double> totals(bins);
  std::size_t next = 0;
  for (const unsigned count : counts.download()) totals[next++ % totals.size()] += count;
  return totals;
}

Interval percentile_range(const Field& field, double percent) {
  constexpr int max_rows = 128;
  constexpr int max_columns = 512;
  const int rows = std::min(field.stacked_size().y, max_rows);
  const int stride = (field.size.x + max_columns - 1) / max_columns;
  std::vector<float> sample;
  for (int i = 0; i < rows; ++i) {
    const auto y = static_cast<std::size_t>((i + 0.5) * field.stacked_size().y / rows);
    const std::vector<float> row = field.values->download(y * field.size.x, field.size.x, Queue::display);
    for (int x = i % stride; x < field.size.x; x += stride) {
      if (std::isfinite(row[x])) sample.push_back(row[x]);
    }
  }
  if (sample.empty()) return field.range;
  const auto value_at = [&](double fraction) -> double {
    const auto nth = sample.begin() + std::lround(fraction * static_cast<double>(sample.size() - 1));
    std::ranges::nth_element(sample, nth);
    return *nth;
  };
  const Interval range{value_at(percent / 100), value_at(1 - percent / 100)};
  return range.empty() ? field.range : range;
}

}  // namespace warpglass
