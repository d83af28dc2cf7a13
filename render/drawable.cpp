// Finds an output among a snapshot's types, and works out the box that holds it.
#include "render/drawable.h"

#include <algorithm>
#include <cmath>

namespace warpglass {
namespace {

/// The box is made a cube with that side, so that nothing in it is stretched.
void frame_in_cube(Drawable& drawable, const VertexSet& vertices, double side) {
  const auto widened = [side](Interval own) {
    return Interval{own.at(0.5) - side / 2, own.at(0.5) + side / 2};
  };
  drawable.legend = &vertices.legend;
  drawable.range = vertices.range;
  drawable.extent = vertices.extent;
  if (vertices.z.empty()) return;
  drawable.extent = {widened(vertices.extent.x), widened(vertices.extent.y)};
  drawable.z = widened(vertices.z);
}

/// Returns false if the snapshot lacks one of the fields.
bool add_layers(Drawable& drawable, const Snapshot& snapshot) {
  const OutputInfo& info = *drawable.info;
  const Field* colour = drawable.field;
  if (colour == nullptr) return false;
  const bool lifts_itself = info.height.empty() || colour->legend.lifts_itself;
  const FieldLayers layers{colour, lifts_itself ? colour : snapshot.field(info.height),
                           snapshot.field(info.liquid)};
  if (layers.height == nullptr || (layers.liquid == nullptr && !info.liquid.empty())) return false;
  drawable.output = layers;
  drawable.legend = &colour->legend;
  drawable.extent = layers.height->extent;
  drawable.z = colour->z;
  drawable.range = colour->range;
  drawable.corner_plot = snapshot.corner_plot(info.quantity.name);
  return true;
}

}  // namespace

Interval FieldLayers::height_range(const ColourScale& colours) const {
  if (lifted_by_colour()) return colours.range;
  const Interval steady = height->steady_range;
  return steady.empty() ? Interval{steady.low, steady.low + 1} : steady;
}

std::optional<Drawable> Drawable::find(const Snapshot& snapshot, const OutputInfo& info) {
  const std::string& name = info.quantity.name;
  Drawable found{.info = &info, .field = snapshot.field(name)};
  if (const Points* points = snapshot.point_set(name)) {
    found.output = points;
    frame_in_cube(found, *points,
                  std::max({points->extent.x.width(), points->extent.y.width(), points->z.width()}));
  } else if (const Mesh* mesh = snapshot.mesh(name)) {
    found.output = mesh;
    // With the diagonal as the cube's side, the mesh stays within the cube's sphere however it is turned.
    frame_in_cube(found, *mesh, std::hypot(mesh->extent.x.width(), mesh->extent.y.width(), mesh->z.width()));
  } else if (const Image* image = snapshot.image(name)) {
    found.output = image;
    found.legend = &image->legend;
    found.extent = image->extent;
    if (info.is_from_viewpoint) found.z = image->extent.x;
  } else if (info.is_from_viewpoint && found.field != nullptr) {
    found.output = found.field;
    found.legend = &found.field->legend;
    found.range = found.field->range;
    found.extent = {{0, 1}, {0, 1}};
    found.z = {0, 1};
  } else if (!add_layers(found, snapshot)) {
    return std::nullopt;
  }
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

Rectangle typical_shape(const Snapshot& snapshot) {
  if (!snapshot.fields.empty() && !snapshot.fields.front().info->is_from_viewpoint)
    return snapshot.fields.front().shape();
  if (snapshot.images.empty()) return {{0, 1}, {0, 1}};
  return snapshot.images.front().legend.shape_of(snapshot.images.front().extent);
}

}  // namespace warpglass
