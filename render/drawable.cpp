// Finds an output among a snapshot's types, and works out the box that holds it.
#include "render/drawable.h"

#include <algorithm>
#include <cmath>

namespace warpglass {
namespace {

/// The box is made a cube with that side, so that nothing in it is stretched.
template <class Output>
Drawable in_cube(const Output& vertices, double side) {
  const auto widened = [side](Interval own) {
    return Interval{own.at(0.5) - side / 2, own.at(0.5) + side / 2};
  };
  return {.output = &vertices,
          .legend = &vertices.legend,
          .extent = vertices.z.empty() ? vertices.extent
                                       : Rectangle{widened(vertices.extent.x), widened(vertices.extent.y)},
          .z = vertices.z.empty() ? Interval{} : widened(vertices.z),
          .range = vertices.range};
}

std::optional<Drawable> from_fields(const Snapshot& snapshot, const OutputInfo& info) {
  const Field* colour = snapshot.field(info.quantity.name);
  if (colour == nullptr) return std::nullopt;
  const bool lifts_itself = info.height.empty() || colour->legend.lifts_itself;
  const FieldLayers layers{colour, lifts_itself ? colour : snapshot.field(info.height),
                           snapshot.field(info.liquid)};
  if (layers.height == nullptr || (layers.liquid == nullptr && !info.liquid.empty())) return std::nullopt;
  return Drawable{.output = layers,
                  .legend = &colour->legend,
                  .extent = layers.height->extent,
                  .z = colour->z,
                  .range = colour->range,
                  .corner_plot = snapshot.corner_plot(info.quantity.name)};
}

}  // namespace

Interval FieldLayers::height_range(const ColourScale& colours) const {
  if (lifted_by_colour()) return colours.range;
  const Interval steady = height->steady_range;
  return steady.empty() ? Interval{steady.low, steady.low + 1} : steady;
}

std::optional<Drawable> Drawable::find(const Snapshot& snapshot, const OutputInfo& info) {
  const std::string& name = info.quantity.name;
  std::optional<Drawable> found;
  if (const Points* points = snapshot.point_set(name)) {
    found =
        in_cube(*points, std::max({points->extent.x.width(), points->extent.y.width(), points->z.width()}));
  } else if (const Mesh* mesh = snapshot.mesh(name)) {
    // With the diagonal as the cube's side, the mesh stays within the cube's sphere however it is turned.
    found = in_cube(*mesh, std::hypot(mesh->extent.x.width(), mesh->extent.y.width(), mesh->z.width()));
  } else if (const Image* image = snapshot.image(name)) {
    found = {.output = image, .legend = &image->legend, .extent = image->extent};
  } else {
    found = from_fields(snapshot, info);
  }
  if (!found) return std::nullopt;
  found->info = &info;
  found->field = snapshot.field(name);
  return found;
}

bool Drawable::has_colour_scale() const {
  return as<Image>() == nullptr && (as<Mesh>() == nullptr || !range.empty());
}

double Drawable::height_at(Point point, const ColourScale& colours, std::optional<double> world_z) const {
  const FieldLayers* fields = layers();
  if (!z.empty() || fields == nullptr) return world_z && !z.empty() ? z.fraction_of(*world_z) : 0.5;
  const double value = fields->height->at(point).value_or(NAN);
  const double fraction = fields->lifted_by_colour() ? std::clamp(colours.fraction_of(value), 0.0, 1.0)
                                                     : fields->height_range(colours).fraction_of(value);
  return std::isfinite(fraction) ? fraction : 0;
}

}  // namespace warpglass
