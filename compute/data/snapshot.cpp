// Looks outputs up by name, reads single values from the device, and blends two snapshots for slow motion.
#include "compute/data/snapshot.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "compute/data/blend_kernels.h"
#include "compute/device/launch.h"

namespace warpglass {
namespace {

template <class Output>
const Output* named(const std::vector<Output>& outputs, std::string_view name) {
  const auto found = std::ranges::find_if(outputs, [&](const Output& each) {
    if constexpr (requires { each.info; }) {
      return each.info->quantity.name == name;
    } else {
      return each.quantity.name == name;
    }
  });
  return found == outputs.end() ? nullptr : &*found;
}

using SharedFloats = std::shared_ptr<const Buffer<float>>;

/// `size` covers both buffers. A `fraction` of 0 gives `earlier`, and 1 gives `later`.
SharedFloats blended(const SharedFloats& earlier, const SharedFloats& later, Size size, double fraction) {
  if (earlier == later) return later;
  Device& device = later->device();
  auto values = std::make_shared<Buffer<float>>(device, size.count());
  launch<blend_fields>(device, size, size.x, static_cast<float>(fraction), *earlier, *later, *values);
  device.finish();
  return values;
}

Interval blended(Interval earlier, Interval later, double fraction) {
  return {std::lerp(earlier.low, later.low, fraction), std::lerp(earlier.high, later.high, fraction)};
}

void blend_vertices(const SharedFloats& earlier, SharedFloats& later, double fraction) {
  if (earlier && later && earlier->size() == later->size())
    later = blended(earlier, later, {static_cast<int>(later->size()), 1}, fraction);
}

void blend_into(Snapshot& result, const Snapshot& before, double fraction) {
  result.progress.position = std::lerp(before.progress.position, result.progress.position, fraction);
  for (Field& field : result.fields) {
    const Field* earlier = before.field(field.info->quantity.name);
    if (earlier == nullptr || earlier->values == field.values ||
        earlier->stacked_size() != field.stacked_size())
      continue;
    field.values = blended(earlier->values, field.values, field.stacked_size(), fraction);
    field.original.reset();
    field.range = blended(earlier->range, field.range, fraction);
  }
  for (Points& points : result.points) {
    const Points* earlier = before.point_set(points.info->quantity.name);
    if (earlier == nullptr) continue;
    blend_vertices(earlier->vertices, points.vertices, fraction);
    blend_vertices(earlier->trails, points.trails, fraction);
    points.range = blended(earlier->range, points.range, fraction);
  }
}

}  // namespace

std::optional<std::size_t> Field::cell_at(Point point) const {
  if (!extent.contains(point)) return std::nullopt;
  const Point fraction = extent.fraction_of(point);
  const std::size_t x = std::min(static_cast<int>(fraction.x * size.x), size.x - 1);
  const std::size_t y = std::min(static_cast<int>(fraction.y * size.y), size.y - 1);
  return layers / 2 * size.count() + y * size.x + x;
}

std::optional<float> Field::at(Point point) const {
  const std::optional<std::size_t> cell = cell_at(point);
  return cell ? std::optional(values->download(*cell, 1, Queue::display).front()) : std::nullopt;
}

const std::vector<double>& Table::column(std::string_view name) const {
  if (const Column* found = named(columns, name)) return found->values;
  throw std::out_of_range("no column " + std::string(name));
}

Vertex VertexSet::vertex(std::size_t index) const {
  const std::vector<float> own =
      vertices->download(index * floats_per_vertex, floats_per_vertex, Queue::display);
  return {{origin[0] + own[0], origin[1] + own[1], origin[2] + own[2]}, own[3]};
}

const Field* Snapshot::field(std::string_view name) const { return named(fields, name); }
const Image* Snapshot::image(std::string_view name) const { return named(images, name); }
const Points* Snapshot::point_set(std::string_view name) const { return named(points, name); }
const Mesh* Snapshot::mesh(std::string_view name) const { return named(meshes, name); }
const CornerPlot* Snapshot::corner_plot(std::string_view name) const { return named(corner_plots, name); }
const Table* Snapshot::table(std::string_view name) const {
  const auto found = std::ranges::find_if(tables, [&](const Table& each) { return each.is_called(name); });
  return found != tables.end() ? &*found : nullptr;
}
const Diagram* Snapshot::diagram(std::string_view name) const { return named(diagrams, name); }

const Value* Snapshot::scalar(std::string_view name) const {
  const Scalar* found = named(scalars, name);
  return found != nullptr ? &found->value : nullptr;
}

const Shapes& Snapshot::shapes_on(const OutputInfo& shown) const {
  const auto own = own_shapes.find(&shown);
  return own != own_shapes.end() ? own->second : shapes;
}

Snapshot blend(const Snapshot& before, const Snapshot& after, double position) {
  const Interval step{before.progress.position, after.progress.position};
  const double fraction = step.empty() ? 1 : step.fraction_of(position);
  Snapshot result = after;
  blend_into(result, before, fraction);
  result.progress.position = position;
  if (before.comparison && after.comparison) {
    Comparison both = *after.comparison;
    blend_into(both.a, before.comparison->a, fraction);
    blend_into(both.difference, before.comparison->difference, fraction);
    result.comparison = std::make_shared<const Comparison>(std::move(both));
  }
  return result;
}

}  // namespace warpglass
