// Makes the meshes on the device, and the tables from the record of the passes.
#include "compute/simulations/geometry/simplify/outputs.h"

#include "compute/device/launch.h"
#include "compute/device/primitives/primitives.h"
#include "compute/simulations/geometry/simplify/picture_kernels.h"

namespace warpglass::simplify {
namespace {

/// Every mesh is framed by the original's box, so that the camera stays still.
Mesh framed_mesh(const OutputInfo& info, const Original& original) {
  Mesh mesh = mesh_in_box(info, original.box);
  mesh.shows_edges = true;
  return mesh;
}

Column column_by_pass(Quantity quantity, std::span<const PassRecord> passes,
                      const std::function<double(const PassRecord&)>& value_of) {
  Column column{std::move(quantity)};
  for (const PassRecord& pass : passes) column.values.push_back(value_of(pass));
  return column;
}

Column pass_numbers(std::span<const PassRecord> passes) {
  return column_by_pass({"pass", "Pass"}, passes,
                        [&](const PassRecord& pass) { return &pass - passes.data() + 1; });
}

}  // namespace

TriangleMesh KeptMesh::on_host() const {
  std::vector<WorkingTriangle> kept = triangles->download(0, triangles->size(), Queue::display);
  std::erase_if(kept, [](const WorkingTriangle& triangle) { return triangle.a < 0; });
  std::vector<std::uint32_t> places(original->mesh.vertices.size());
  for (const WorkingTriangle& triangle : kept)
    places[triangle.a] = places[triangle.b] = places[triangle.c] = 1;
  TriangleMesh mesh;
  for (std::size_t v = 0; v < places.size(); ++v) {
    if (places[v] == 0) continue;
    places[v] = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.push_back(original->mesh.vertices[v]);
  }
  for (const WorkingTriangle& triangle : kept)
    mesh.triangles.push_back({places[triangle.a], places[triangle.b], places[triangle.c]});
  return mesh;
}

Mesh collapsing_mesh(const OutputInfo& info, const Decimator& decimator) {
  Device& device = decimator.vertices().device();
  const Size all_vertices{static_cast<int>(decimator.vertices().size())};
  Buffer<unsigned> places(device, all_vertices.count());
  launch<flag_kept_vertices>(device, all_vertices, decimator.states(), places);
  const auto vertices =
      std::make_shared<Buffer<float>>(device, floats_per_vertex * exclusive_scan(places, places));
  launch<show_kept_vertices>(device, all_vertices, static_cast<float>(decimator.original().diagonal),
                             decimator.vertices(), decimator.states(), places, *vertices);
  const KeptTriangles kept(decimator.triangles());
  const auto triangles =
      std::make_shared<Buffer<std::uint32_t>>(device, 3 * static_cast<std::size_t>(kept.count));
  launch<show_kept_triangles>(device, {kept.count}, decimator.triangles(), kept.indices, places, *triangles);
  device.finish();
  Mesh mesh = framed_mesh(info, decimator.original());
  mesh.vertices = vertices;
  mesh.triangles = triangles;
  mesh.plain_values = Mesh::PlainValues::highlight;
  return mesh;
}

Shapes set_marks(const Decimator& decimator) {
  constexpr int max_marks = 400;
  if (decimator.present().accepted == 0 || decimator.present().accepted > max_marks) return {};
  Shapes marks;
  const std::vector<unsigned> states = decimator.states().download();
  for (std::size_t v = 0; v < states.size(); ++v) {
    const Point3 at = decimator.original().mesh.vertices[v];
    if (states[v] == vertex_accepted)
      marks.strokes.push_back({{at.x, at.y}, {at.x, at.y}, Shapes::Tone::plain, at.z, at.z});
  }
  return marks;
}

Shapes dab_marks(const Criteria& criteria) {
  Shapes marks;
  for (const auto& [at, radius, factor] : criteria.dabs)
    marks.strokes.push_back(
        {{at.x, at.y}, {at.x, at.y}, factor < 1 ? Shapes::Tone::blue : Shapes::Tone::green, at.z, at.z});
  return marks;
}

Interval tolerance_range(const Criteria& criteria) {
  Interval factors{1, 1};
  for (const Dab& dab : criteria.dabs)
    factors = {std::min(factors.low, dab.factor), std::max(factors.high, dab.factor)};
  return {criteria.tolerance * factors.low, criteria.tolerance * factors.high};
}

Mesh tolerance_mesh(const OutputInfo& info, const Decimator& decimator, const Criteria& criteria) {
  const Original& original = decimator.original();
  Device& device = original.vertices.device();
  const auto vertices = std::make_shared<Buffer<float>>(device, floats_per_vertex * original.vertices.size());
  launch<show_vertex_tolerances>(device, {static_cast<int>(original.vertices.size())},
                                 static_cast<float>(original.diagonal), decimator.vertices(), *vertices);
  Mesh mesh = framed_mesh(info, original);
  mesh.vertices = vertices;
  mesh.triangles = original.indices;
  mesh.shows_edges = false;
  const Interval painted = tolerance_range(criteria);
  mesh.range = {100 * std::min(painted.low, criteria.tolerance / 10),
                100 * std::max(painted.high, criteria.tolerance * 10)};
  return mesh;
}

Mesh distance_mesh(const OutputInfo& info, const Original& original, const TriangleTree& shown,
                   const TriangleTree& other, double tolerance) {
  Device& device = original.vertices.device();
  const double max_pieces = device.processor() == Processor::discrete_gpu ? 1e6 : 5e4;
  const int parts = std::clamp(static_cast<int>(std::sqrt(max_pieces / shown.count())), 1, 32);
  const int points = shown.count() * ((parts + 1) * (parts + 2) / 2);
  const auto vertices = std::make_shared<Buffer<float>>(device, floats_per_vertex * points);
  const auto barycentric = std::make_shared<Buffer<float>>(device, std::size_t{3} * points);
  const auto triangles =
      std::make_shared<Buffer<std::uint32_t>>(device, 3 * shown.leaves.size() * parts * parts);
  in_search_batches(device, points, [&](int first, Size threads) {
    launch<show_surface_distances>(device, threads, first, parts, static_cast<float>(original.diagonal),
                                   shown.leaves, other.nodes, other.leaves, *vertices, *barycentric,
                                   *triangles);
  });
  Mesh mesh = framed_mesh(info, original);
  mesh.vertices = vertices;
  mesh.barycentric = barycentric;
  mesh.triangles = triangles;
  mesh.range = {0, 100 * tolerance};
  return mesh;
}

Table passes_table(const Quantity& quantity, std::span<const PassRecord> passes) {
  return {.quantity = quantity,
          .columns = {pass_numbers(passes),
                      column_by_pass({"triangles", "Triangles"}, passes, &PassRecord::triangles),
                      column_by_pass({"collapses", "Set"}, passes, &PassRecord::accepted),
                      column_by_pass({"refused", "Refused"}, passes, &PassRecord::refused)},
          .plot = Table::Plot::logarithmic_lines};
}

Table volume_table(const Quantity& quantity, std::span<const PassRecord> passes) {
  return {.quantity = quantity,
          .columns = {pass_numbers(passes),
                      column_by_pass({"volume_change", "Volume change"}, passes, &PassRecord::volume_change)},
          .plot = Table::Plot::lines};
}

}  // namespace warpglass::simplify
