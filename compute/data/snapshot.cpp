#include "compute/data/snapshot.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "compute/data/blend_kernels.h"
#include "compute/data/sprites.h"
#include "compute/device/launch.h"

namespace warpglass {
namespace {

template <class Output>
const Output* named(const std::vector<Output>& outputs, std::string_view name) {
  const auto found =
      std::ranges::find_if(outputs, [&](const Output& each) { return each.quantity.name == name; });
  return found == outputs.end() ? nullptr : &*found;
}

void blend_field(Field& field, const Field& earlier, double fraction) {
  if (earlier.values == field.values || earlier.sheet() != field.sheet()) return;
  Device& device = field.values->device();
  auto values = std::make_shared<Buffer<float>>(device, field.sheet().count());
  launch<blend_fields>(device, field.sheet(), field.size.x, static_cast<float>(fraction), *earlier.values,
                       *field.values, *values);
  device.finish();
  field.values = values;
  field.range = {std::lerp(earlier.range.low, field.range.low, fraction),
                 std::lerp(earlier.range.high, field.range.high, fraction)};
  if (!field.sprites || !earlier.sprites) return;
  Sprites sprites = *field.sprites;
  blend_field(sprites.numbers, earlier.sprites->numbers, fraction);
  field.sprites = std::make_shared<const Sprites>(std::move(sprites));
}

void blend_into(Snapshot& result, const Snapshot& before, double fraction) {
  result.progress.position = std::lerp(before.progress.position, result.progress.position, fraction);
  for (Field& field : result.fields) {
    if (const Field* earlier = before.field(field.info->quantity.name))
      blend_field(field, *earlier, fraction);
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

const Field* Snapshot::field(std::string_view name) const {
  const auto found =
      std::ranges::find_if(fields, [&](const Field& each) { return each.info->quantity.name == name; });
  return found == fields.end() ? nullptr : &*found;
}

const Table* Snapshot::table(std::string_view name) const { return named(tables, name); }

const Diagram* Snapshot::diagram(std::string_view name) const { return named(diagrams, name); }

const Value* Snapshot::scalar(std::string_view name) const {
  const Scalar* found = named(scalars, name);
  return found != nullptr ? &found->value : nullptr;
}

const Shapes& Snapshot::shapes_on(const Field& shown) const {
  const auto own = own_shapes.find(shown.info);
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
