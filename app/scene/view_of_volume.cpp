// The keys of a pane that shows a 3D field.
#include "app/scene/view.h"

namespace warpglass {

VolumeStyle PaneSettings::volume_style(const OutputInfo& shown) const {
  std::vector<Point> knots;
  for (const Value& row : transfer.source.list()) {
    if (std::ranges::all_of(row.list(), &Value::is_number))
      knots.push_back({row.list()[0].number(), row.list()[1].number()});
  }
  std::ranges::stable_sort(knots, {}, &Point::x);
  // A landscape's low values are the ones to see.
  if (shown.is_landscape && transfer.source.list().empty()) knots = {{0, 1}, {0.3, 0.3}, {0.62, 0}};
  return {volume, knots, opacity, edges, iso, {slice_x, slice_y, slice_z}, shown.is_landscape};
}

PaneSettings PaneSettings::fitted_to(const Drawable& shown) const {
  PaneSettings fitted = *this;
  const double longest = std::max(shown.extent.x.width(), shown.extent.y.width());
  if (!shown.z.empty())
    fitted.relief = shown.legend->aspect ? 1 : std::clamp(shown.z.width() / longest, 1.0 / 8, 8.0);
  if (shown.is_always_flat()) fitted.mode = ViewMode::flat;
  return fitted;
}

void add_volume_parameters(ParameterTable<PaneSettings>& table) {
  table.add(&PaneSettings::volume, {.name = "volume",
                                    .label = "Show as",
                                    .help = "A 3D field as a cloud that absorbs light, as the surface where "
                                            "it has one value, or cut by three planes.",
                                    .choices = {"cloud", "isosurface", "slices"}});
  table.add(
      &PaneSettings::transfer,
      {.name = "transfer",
       .label = "Transfer function",
       .help =
           "A cloud's opacity along the colour bar, as [[share, opacity], …]. Left empty, it rises steadily.",
       .columns = {"share", "opacity"}});
  table.add(&PaneSettings::opacity, {.name = "opacity",
                                     .label = "Opacity",
                                     .help = "How much light a cloud or an isosurface stops.",
                                     .limits = {0.001, 1000},
                                     .slider = {0.05, 20},
                                     .logarithmic = true});
  table.add(&PaneSettings::edges, {.name = "edges",
                                   .label = "Edges",
                                   .help = "At 1 a cloud is opaque only where the field changes, so that "
                                           "fronts stand out and even gas is clear.",
                                   .limits = {0, 1}});
  table.add(&PaneSettings::iso, {.name = "iso",
                                 .label = "Level",
                                 .help = "The isosurface's value, as a share of the colour bar.",
                                 .limits = {0, 1}});
  for (const auto& [member, axis] :
       {std::pair(&PaneSettings::slice_x, "x"), std::pair(&PaneSettings::slice_y, "y"),
        std::pair(&PaneSettings::slice_z, "z")}) {
    table.add(member, {.name = std::string("slice_") + axis,
                       .label = std::string("Slice in ") + axis,
                       .help = "The plane's place, as a share of the side.",
                       .limits = {0, 1}});
  }
}

}  // namespace warpglass
