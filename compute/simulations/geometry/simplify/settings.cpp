// The labels and help of simplification's parameters.
#include "compute/simulations/geometry/simplify/settings.h"

#include "compute/simulations/geometry/simplify/original.h"

namespace warpglass::simplify {
namespace {

void add_brush_parameters(ParameterTable<SimplifySettings>& table) {
  table.group("Brush");
  table.add(&SimplifySettings::brush,
            {.name = "brush",
             .label = "Brush size",
             .help = "The brush keeps its size on the screen, so zoom in for fine work.",
             .effect = Effect::live,
             .limits = {0.1, 10},
             .logarithmic = true,
             .is_view = true});
  table.add(
      &SimplifySettings::brush_factor,
      {.name = "brush_factor",
       .label = "Brush strength",
       .help = "Tighten divides the tolerance by this, and Loosen multiplies it. At 1, either one erases.",
       .effect = Effect::live,
       .limits = {1, dab_factors.high},
       .slider = {1, 100},
       .logarithmic = true,
       .is_view = true});
  table.group("Painted tolerance");
  table.add(
      &SimplifySettings::dabs,
      {.name = "dabs",
       .label = "Dabs",
       .help = "Each row is a ball, in the mesh's own units, within which the tolerance is multiplied by a "
               "factor. Later rows cover earlier ones.",
       .effect = Effect::live,
       .columns = {"x", "y", "z", "radius", "factor"}});
}

ParameterTable<SimplifySettings> make_simplify_table() {
  ParameterTable<SimplifySettings> table;
  const auto is_generated = [](const Values& values) { return values.at("mesh") == ""; };
  table.group("Mesh");
  table.add(&SimplifySettings::mesh,
            {.name = "mesh",
             .label = "Mesh",
             .help = "An OBJ, STL, PLY or OFF file. Without one, a model is generated.",
             .effect = Effect::reallocate});
  table.add(
      &SimplifySettings::model,
      {.name = "model",
       .label = "Model",
       .help = "A machined part with sharp edges and holes, a smooth closed shape, or an open landscape.",
       .effect = Effect::reallocate,
       .choices = {"bracket", "knot", "terrain"},
       .applies = is_generated});
  table.add(&SimplifySettings::model_triangles, {.name = "model_triangles",
                                                 .label = "Triangles",
                                                 .help = "Roughly how many triangles the model starts with.",
                                                 .effect = Effect::reallocate,
                                                 .limits = {500, max_triangles / 2.0},
                                                 .slider = {2000, 2e6},
                                                 .logarithmic = true,
                                                 .applies = is_generated});
  table.group("Criteria");
  table.add(
      &SimplifySettings::tolerance,
      {.name = "tolerance",
       .label = "Tolerance",
       .help = "How far the result and the original may be from each other, as a fraction of the diagonal of "
               "the mesh's box.",
       .effect = Effect::live,
       .limits = {1e-6, 1},
       .slider = {1e-4, 0.1},
       .logarithmic = true});
  table.add(&SimplifySettings::volume_tolerance,
            {.name = "volume_tolerance",
             .label = "Volume tolerance",
             .help = "The largest fraction of the volume that one collapse may add or remove. It keeps thin "
                     "parts from being flattened. At 1 it holds nothing back.",
             .effect = Effect::live,
             .limits = {0, 1},
             .slider = {1e-8, 1},
             .logarithmic = true});
  add_brush_parameters(table);
  return table;
}

}  // namespace

const ParameterTable<SimplifySettings>& simplify_parameters() {
  static const ParameterTable<SimplifySettings> table = make_simplify_table();
  return table;
}

}  // namespace warpglass::simplify
