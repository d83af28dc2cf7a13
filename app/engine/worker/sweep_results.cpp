// Shrinks each run's fields and images to thumbnails, and gathers the runs' scalars into a table.
#include "app/engine/worker/sweep_results.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "compute/analysis/measure/measure.h"
#include "compute/device/device_list.h"

namespace warpglass {
namespace {

/// An output is stretched over its extent, unless it was made for the camera. Then it must keep its shape.
Size thumbnail_size(const OutputInfo& info, Size size, int max_side) {
  if (!info.is_from_viewpoint) return {std::min(size.x, max_side), std::min(size.y, max_side)};
  const int longest = std::max({size.x, size.y, max_side});
  return {ceil_div(size.x * max_side, longest), ceil_div(size.y * max_side, longest)};
}

/// Each pixel is the mean of those that it covers, with their colours weighted by their opacity.
Image thumbnail_of(const Image& image, Device& host, int max_side) {
  const Size size = thumbnail_size(*image.info, image.size, max_side);
  const std::vector<std::uint32_t> pixels = image.pixels->download(0, image.size.count());
  struct Sum {
    std::array<std::uint64_t, 3> colour{};
    std::uint64_t opacity = 0;
    std::uint64_t count = 0;
  };
  std::vector<Sum> sums(size.count());
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    Sum& sum =
        sums[i / image.size.x * size.y / image.size.y * size.x + i % image.size.x * size.x / image.size.x];
    const std::uint64_t opacity = pixels[i] >> 24U;
    for (unsigned c = 0; c < 3; ++c) sum.colour.at(c) += opacity * ((pixels[i] >> (8 * c)) & 255U);
    sum.opacity += opacity;
    ++sum.count;
  }
  std::vector<std::uint32_t> small;
  for (const auto& [colour, opacity, count] : sums) {
    std::uint64_t word = (opacity + count / 2) / count << 24U;
    for (unsigned c = 0; c < 3 && opacity > 0; ++c) word |= (colour.at(c) + opacity / 2) / opacity << (8 * c);
    small.push_back(static_cast<std::uint32_t>(word));
  }
  return {image.info, size, std::make_shared<const Buffer<std::uint32_t>>(host, small), image.extent,
          image.legend};
}

}  // namespace

void SweepResults::add(std::size_t run, const Snapshot& snapshot) {
  static const std::shared_ptr<Device> host = open_device(Backend::cpu);
  const int side = std::clamp(static_cast<int>(2000 / std::sqrt(static_cast<double>(plan.runs()))), 32, 512);
  Snapshot small{.progress = snapshot.progress,
                 .points = snapshot.points,
                 .meshes = snapshot.meshes,
                 .corner_plots = snapshot.corner_plots,
                 .scalars = all_scalars(snapshot)};
  if (!snapshot.meshes.empty()) small.shapes = snapshot.shapes;
  // A run with no picture is shown by its main diagram. One with a listing would keep its whole trace alive.
  if (snapshot.fields.empty() && snapshot.images.empty() && !snapshot.diagrams.empty() && !snapshot.listing)
    small.diagrams = {snapshot.diagrams.front()};
  for (const Image& image : snapshot.images) small.images.push_back(thumbnail_of(image, *host, side));
  for (const Field& field : snapshot.fields) {
    const int max_side = field.is_volume() ? side / 8 : side;
    const Size size = thumbnail_size(*field.info, field.size, max_side);
    small.fields.push_back(
        moved_to(*host, averaged(field, size, field.extent, std::min(field.layers, max_side))));
  }
  tiles.at(run).snapshot = std::make_shared<const Snapshot>(std::move(small));
}

std::vector<Quantity> SweepResults::scalars() const {
  std::vector<Quantity> found;
  for (const Tile& tile : tiles) {
    if (!tile.snapshot) continue;
    for (const auto& [quantity, value] : tile.snapshot->scalars) {
      if (value.is_number() && std::ranges::count(found, quantity.name, &Quantity::name) == 0)
        found.push_back(quantity);
    }
  }
  return found;
}

std::vector<double> SweepResults::values_of(const std::string& scalar) const {
  std::vector<double> values;
  for (const Tile& tile : tiles) {
    const Value* value = tile.snapshot ? tile.snapshot->scalar(scalar) : nullptr;
    values.push_back(value != nullptr && value->is_number() ? value->number() : NAN);
  }
  return values;
}

Table SweepResults::table() const {
  Table made{{"sweep", "The sweep's results"}};
  for (std::size_t axis = 0; axis < plan.axes().size(); ++axis) {
    const std::vector<Value>& values = plan.axes()[axis].values;
    const bool numbers = std::ranges::all_of(values, &Value::is_number);
    Column& column = made.columns.emplace_back(Quantity{plan.axes()[axis].key + (numbers ? "" : " number")});
    for (std::size_t run = 0; run < plan.runs(); ++run) {
      const std::size_t index = plan.index_on(axis, run);
      column.values.push_back(numbers ? values[index].number() : static_cast<double>(index + 1));
    }
  }
  for (const Quantity& scalar : scalars()) made.columns.push_back({scalar, values_of(scalar.name)});
  return made;
}

std::vector<Scalar> all_scalars(const Snapshot& snapshot) {
  std::vector<Scalar> scalars = snapshot.scalars;
  if (!snapshot.comparison) return scalars;
  for (Scalar norm : snapshot.comparison->difference.scalars) {
    norm.quantity.label = norm.quantity.name;  // Among the other scalars, its label must name its field.
    scalars.push_back(std::move(norm));
  }
  return scalars;
}

}  // namespace warpglass
