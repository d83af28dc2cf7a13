// Declares each parameter, and says when it applies.
#include "compute/simulations/geometry/tessellate/settings.h"

#include "compute/core/frozen_view.h"
#include "compute/numerics/bezier/patch_rows.h"

namespace warpglass::tessellate {
namespace {

bool uses_built_in(const Values& values) {
  const Value& patches = values.at("patches");
  return values.at("mesh").text().empty() &&
         (patches.is_list() ? patches.list().empty() : patches.text().empty());
}

bool uses_mesh(const Values& values) {
  const Value& model = values.at("model");
  return !values.at("mesh").text().empty() ||
         (uses_built_in(values) && (model == "ball" || model == "coarse-knot" || model == "pawn"));
}

}  // namespace

const ParameterTable<TessellateSettings>& tessellate_parameters() {
  static const auto table = [] {
    using Settings = TessellateSettings;
    ParameterTable<Settings> made;
    made.group("Tessellation");
    made.add(
        &Settings::pixel_error,
        {.name = "pixel_error",
         .label = "Error",
         .unit = "px",
         .help = "No point of a triangle is seen further than this from its point of the curved surface.",
         .effect = Effect::live,
         .limits = {0.01, 1000},
         .slider = {0.1, 30},
         .logarithmic = true});
    made.add(&Settings::freeze,
             {.name = freeze_key,
              .label = "Freeze",
              .help = "Keeps the triangles that were made for this view, so that you can fly round them.",
              .effect = Effect::live});
    made.add(&Settings::frozen_view, frozen_view_parameter());
    made.add(&Settings::edges, {.name = "edges",
                                .label = "Show edges",
                                .help = "Draws the edges of the triangles.",
                                .effect = Effect::live,
                                .is_view = true});
    made.add(&Settings::refine, {.name = "refine",
                                 .label = "Refine",
                                 .help = "Where the flat triangles of a mesh are bent into curved ones.",
                                 .effect = Effect::live,
                                 .choices = {"outline", "everywhere", "nowhere"},
                                 .applies = uses_mesh});
    made.add(&Settings::max_triangles,
             {.name = "max_triangles",
              .label = "Most triangles",
              .help = "If the error would take more triangles than this, it is raised, and a note says so.",
              .effect = Effect::live,
              .limits = {100, 64e6},
              .logarithmic = true});
    made.group("Model");
    made.add(&Settings::model, {.name = "model",
                                .label = "Built-in model",
                                .help = "It is used if no patches or mesh are given. The first three are "
                                        "patches, and the rest are meshes.",
                                .choices = {"jug", "knot", "landscape", "ball", "coarse-knot", "pawn"},
                                .applies = uses_built_in});
    Parameter patches = patch_parameter(
        "patches", "Patches", "Bicubic Bézier patches: 16 rows of x, y, z for each, with u fastest.",
        Effect::reallocate);
    patches.replaces = "mesh";
    made.add(&Settings::patches, patches);
    made.add(&Settings::mesh,
             {.name = "mesh",
              .label = "Mesh",
              .help = "A coarse mesh to refine in place of patches, as OBJ, STL, PLY or OFF.",
              .effect = Effect::reallocate});
    made.add(&Settings::crease_angle,
             {.name = "crease_angle",
              .label = "Crease angle",
              .unit = "°",
              .help = "An edge of a mesh stays sharp and straight if its triangles turn by more than this.",
              .limits = {0, 180},
              .applies = uses_mesh});
    return made;
  }();
  return table;
}

}  // namespace warpglass::tessellate
