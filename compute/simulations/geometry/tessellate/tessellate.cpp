// Declares tessellation to the rest of the program: its outputs, and the files that it takes.
#include "compute/simulations/geometry/tessellate/tessellate.h"

#include "compute/base/text.h"
#include "compute/core/kernel_profile.h"
#include "compute/io/meshes/mesh_file.h"
#include "compute/simulations/geometry/tessellate/settings.h"
#include "compute/simulations/geometry/tessellate/tessellator.h"

namespace warpglass::tessellate {
namespace {

Values take_model(const Values& /*values*/, const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  const bool is_mesh = is_mesh_name(path);
  if (!is_mesh && extension != ".csv" && extension != ".bpt") return {};
  Values changes = view_of_mesh_file(path);
  changes["mesh"] = is_mesh ? path.string() : "";
  changes["patches"] = is_mesh ? Value(Value::List{}) : Value(path.string());
  return changes;
}

KernelProfile tessellation_profile(const Values& /*values*/, const Snapshot& /*snapshot*/) {
  return {.answers = {"triangles"},
          .bytes = 3 * sizeof(unsigned) + 8 * sizeof(float) / 2.0,
          .operations = 200,
          .cost_note =
              "A triangle takes three indices and half a vertex of a patch. The faces are assumed to stay in "
              "cache."};
}

}  // namespace

const SimulationType& simulation_type() {
  static const SimulationType type{
      .name = "tessellate",
      .label = "Tessellation",
      .category = {"geometry", "Geometry"},
      .timing = Timing(Timing::Kind::map),
      .work_unit = "triangles",
      .uses_viewpoint = true,
      .parameters = tessellate_parameters().parameters(),
      .fields = {{.quantity = {"tessellated", "Flat triangles"}, .is_from_viewpoint = true},
                 {.quantity = {"shaded", "Smooth shading"}, .is_from_viewpoint = true, .is_view_only = true},
                 {.quantity = {"level", "Level"},
                  .scale = FieldScale::logarithmic,
                  .is_from_viewpoint = true,
                  .is_view_only = true},
                 {.quantity = {"weight", "Silhouette weight"},
                  .colour_map = "water",
                  .is_from_viewpoint = true,
                  .is_view_only = true},
                 {.quantity = {"wipe", "Coarse and refined"},
                  .wiped_with = "coarse",
                  .wiped_label = "Refined",
                  .is_from_viewpoint = true,
                  .is_view_only = true},
                 {.quantity = {"coarse", "Coarse"}, .is_from_viewpoint = true, .is_view_only = true}},
      .kernel_profile = tessellation_profile,
      .take_dropped_file = take_model,
      .create = create_tessellator};
  return type;
}

}  // namespace warpglass::tessellate
