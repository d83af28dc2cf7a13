// Declares mesh simplification to the rest of the program: its outputs, its brushes, the files that it opens
// and writes, and its benchmark.
#include "compute/simulations/geometry/simplify/simplify.h"

#include "compute/base/format.h"
#include "compute/core/kernel_profile.h"
#include "compute/simulations/geometry/simplify/models.h"
#include "compute/simulations/geometry/simplify/outputs.h"
#include "compute/simulations/geometry/simplify/simplifier.h"

namespace warpglass::simplify {
namespace {

std::unique_ptr<Simulation> create_simplifier(Device& device, const Setup& setup) {
  const SimplifySettings settings = simplify_parameters().read(setup.parameters);
  const Criteria criteria = criteria_of(setup);
  if (settings.mesh.path.empty()) {
    return with_error_key("model_triangles", [&] {
      require_room_for_mesh(device, settings.model_triangles / 2.0, settings.model_triangles);
      return std::make_unique<Simplifier>(device, generate_model(settings.model, settings.model_triangles),
                                          criteria, std::vector<InputReport>{});
    });
  }
  return with_error_key("mesh", [&] {
    MeshFile file = read_mesh(settings.mesh.path);
    file.report.key = "mesh";
    return std::make_unique<Simplifier>(device, std::move(file.mesh), criteria, std::vector{file.report});
  });
}

/// A drag that begins beside the mesh paints nothing, and so it turns the view.
Values paint_tolerance(const Drag& drag, double power) {
  if (drag.path_on_mesh.empty()) return {};
  const double radius = drag.radius * drag.parameters.at("brush").number();
  // Three digits of the radius are enough, and keep the scene's file short.
  const double scale = std::pow(10, 2 - std::floor(std::log10(radius)));
  const auto rounded = [scale](double value) { return std::round(scale * value) / scale; };
  const double factor = std::pow(drag.parameters.at("brush_factor").number(), power);
  Value::List dabs = drag.parameters.at("dabs").list();
  const auto add_dab = [&](Point3 at) {
    if (dabs.size() < max_dabs)
      dabs.emplace_back(Value::List{rounded(at.x), rounded(at.y), rounded(at.z), rounded(radius), factor});
  };
  Point3 last = drag.path_on_mesh.front();
  add_dab(last);
  for (const Point3& to : drag.path_on_mesh) {
    // The gaps that a quick hand leaves are filled. A longer jump is from one part of the mesh to another.
    const double gap = length(to - last) / radius;
    if (gap < 0.5) continue;
    const int steps = gap < 6 ? static_cast<int>(2 * gap) : 1;
    for (int step = 1; step <= steps; ++step) add_dab(last + static_cast<double>(step) / steps * (to - last));
    last = to;
  }
  return {{"dabs", dabs}};
}

Export mesh_export(std::string label, std::string file) {
  return {
      std::move(label), {std::move(file)}, [](const std::filesystem::path& path, const Snapshot& snapshot) {
        write_mesh(path, std::any_cast<const KeptMesh&>(snapshot.details).on_host());
      }};
}

Values take_mesh_file(const Values& /*values*/, const std::filesystem::path& path) {
  if (!is_mesh_name(path)) return {};
  Values changes = view_of_mesh_file(path);
  changes.insert({{"mesh", path.string()}, {"dabs", Value::List{}}});
  return changes;
}

std::string scene_for_mesh_file(const std::string& path, const Values& /*given*/) {
  return formatted(
      "format = 1\nsimulation = \"simplify\"\ntitle = {}\n"
      "description = \"Each pass removes the marked vertices all at once. Set the tolerance, or paint it on "
      "the "
      "mesh, and export the result as OBJ, STL or PLY.\"\n"
      "[parameters]\nmesh = {}\ntolerance = 0.002\n"
      "[view]\nup = {}\nmode = \"surface\"\nspeed = 0.15\n[[view.panes]]\nfield = \"distance\"\nmode = "
      "\"surface\"\n",
      Value(std::filesystem::path(path).filename().string()).literal(), Value(path).literal(),
      view_of_mesh_file(path).at("view.up").literal());
}

/// A CPU gets a knot with a twenty-fifth of the triangles, and a tolerance that keeps the same share of them.
Benchmark::Case knot_case(Processor processor) {
  const int triangles = processor == Processor::discrete_gpu ? 1'500'000 : 60'000;
  const double tolerance = processor == Processor::discrete_gpu ? 1.8e-4 : 4.5e-3;
  return {.size = formatted("{} triangles", triangles),
          .setup = {{{"model", "knot"}, {"model_triangles", triangles}, {"tolerance", tolerance}}},
          .is_right =
              [=](const Snapshot& /*start*/, const Snapshot& end) {
                return Interval{0.8, 1.2}.contains(end.scalar("triangles")->number() * 60 / triangles) &&
                       end.scalar("distance")->number() <= 1.02 * tolerance;
              },
          .work = [](const Snapshot& /*end*/) { return 1.0; }};
}

KernelProfile simplify_profile(const Values& /*values*/, const Snapshot& /*snapshot*/) {
  return {
      .answers = {"triangles", "passes"},
      .cost_note = "The work of a collapse depends on the mesh and the tolerance, so it has no fixed count."};
}

std::vector<OutputInfo> simplify_fields() {
  // The exports write the result, with the file's own coordinates in place of floats.
  return {
      {.quantity = {"simplified", "Mesh and independent set"}, .is_view_only = true, .starts_in_3d = true},
      {.quantity = {"distance", "Distance", "% of diagonal"},
       .colour_map = "sonar",
       .wiped_with = "original",
       .wiped_label = "Result",
       .is_view_only = true},
      {.quantity = {"original", "Original", "% of diagonal"}, .colour_map = "sonar", .is_view_only = true},
      {.quantity = {"tolerance", "Tolerance", "% of diagonal"},
       .scale = FieldScale::logarithmic,
       .is_view_only = true}};
}

}  // namespace

const SimulationType& simulation_type() {
  static const SimulationType type{
      .name = "simplify",
      .label = "Mesh simplification",
      .category = {"geometry", "Geometry"},
      .timing = Timing(Timing::Kind::work),
      .work_unit = "removed triangles",
      .parameters = simplify_parameters().parameters(),
      .fields = simplify_fields(),
      .plots = {{"passes", "Counts"}, {"volume", "Volume change"}},
      .tools = {{"tighten", "Tighten", "Drag over the mesh to keep more detail, or beside it to turn it",
                 Tool::Gesture::drag, [](const Drag& drag) { return paint_tolerance(drag, -1); }},
                {"loosen", "Loosen", "Drag over the mesh to keep less detail, or beside it to turn it",
                 Tool::Gesture::drag, [](const Drag& drag) { return paint_tolerance(drag, 1); }}},
      .exports = {mesh_export("Simplified mesh as OBJ", "simplified.obj"),
                  mesh_export("Simplified mesh as STL", "simplified.stl"),
                  mesh_export("Simplified mesh as PLY", "simplified.ply")},
      .benchmarks = {{.name = "simplify", .prepare = knot_case, .unit = "runs", .tuned_for = {}}},
      .kernel_profile = simplify_profile,
      .file_extensions = mesh_extensions,
      .take_dropped_file = take_mesh_file,
      .scene_for_file = scene_for_mesh_file,
      .check_file = [](const std::string& path) { read_mesh(path); },
      .create = create_simplifier};
  return type;
}

}  // namespace warpglass::simplify
