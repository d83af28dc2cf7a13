// Mesh simplification, measured independently on the files that it writes.
#include "compute/simulations/geometry/simplify/simplify.h"

#include <numbers>

#include "compute/base/format.h"
#include "compute/device/cpu/loops.h"
#include "compute/simulations/geometry/simplify/models.h"
#include "tests/support/mesh_checks.h"
#include "tests/support/process.h"

namespace warpglass::test {
namespace {

struct Simplified {
  TriangleMesh original;
  TriangleMesh result;
  Snapshot snapshot;
};

TriangleMesh exported_mesh(const Snapshot& snapshot) {
  const Scratch scratch;
  simplify::simulation_type().exports.front().write(scratch.path("simplified.obj"), snapshot);
  return read_mesh(scratch.path("simplified.obj")).mesh;
}

Snapshot simplify_to_end(Device& device, const Settings& settings) {
  const auto simulation = start(device, "simplify", settings);
  finish(*simulation, {});
  return simulation->snapshot({});
}

/// Checks what must hold for every mesh: the same topology and boundary, and no new face without area.
Simplified simplified_file(Device& device, const std::string& path, const Settings& settings) {
  Simplified run{.original = read_mesh(path).mesh,
                 .snapshot = simplify_to_end(device, settings + Settings{"mesh=" + path})};
  run.result = exported_mesh(run.snapshot);
  CHECK(scalar_of(run.snapshot, "triangles") == static_cast<double>(run.result.triangles.size()));
  CHECK(topology_of(run.result) == topology_of(run.original));
  const auto flat_faces = [&](const TriangleMesh& mesh) {
    const double least = 1e-12 * std::pow(box_diagonal(run.original), 2);
    int count = 0;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i)
      count += length(face_normal(mesh, i)) < least ? 1 : 0;
    return count;
  };
  CHECK(flat_faces(run.result) <= flat_faces(run.original));
  return run;
}

Simplified simplified_mesh(Device& device, const TriangleMesh& mesh, const Settings& settings) {
  const Scratch scratch;
  write_mesh(scratch.path("mesh.obj"), mesh);
  return simplified_file(device, scratch.path("mesh.obj"), settings);
}

/// Samples can only find too little, and by no more than their spacing. Returns what they found.
double check_distance(const Simplified& run, double tolerance, double spacing) {
  const double measured = two_sided_distance(run.original, run.result, spacing);
  const double reported = scalar_of(run.snapshot, "distance");
  CHECK(measured <= tolerance);
  CHECK(measured <= 1.002 * reported + 2e-6);
  CHECK(reported <= measured + spacing / 2);
  return measured;
}

using GridPosition = std::function<Point3(int i, int j)>;

/// Reading the file welds the points that coincide.
void add_grid(TriangleMesh& mesh, Size cells, const GridPosition& position) {
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  const auto node = [&](int i, int j) { return first + static_cast<std::uint32_t>(j * (cells.x + 1) + i); };
  for (int j = 0; j <= cells.y; ++j) {
    for (int i = 0; i <= cells.x; ++i) {
      mesh.vertices.push_back(position(i, j));
      if (i == cells.x || j == cells.y) continue;
      mesh.triangles.push_back({node(i, j), node(i + 1, j), node(i + 1, j + 1)});
      mesh.triangles.push_back({node(i, j), node(i + 1, j + 1), node(i, j + 1)});
    }
  }
}

/// Turns a profile of radii and heights about the z axis. Each radius is changed at random by up to
/// `roughness`.
TriangleMesh turned_shape(int sides, const std::vector<Point>& profile, double roughness = 0) {
  TriangleMesh mesh;
  add_grid(mesh, {sides, static_cast<int>(profile.size()) - 1}, [&](int i, int j) {
    const double angle = 2 * std::numbers::pi * (i % sides) / sides;
    const double radius = profile[j].x * (1 + roughness * std::sin(1e4 * std::sin(i % sides + 71.3 * j)));
    return Point3{radius * std::cos(angle), radius * std::sin(angle), profile[j].y};
  });
  return mesh;
}

TriangleMesh unit_ball(int rings, double roughness = 0) {
  std::vector<Point> profile;
  for (int j = 0; j <= rings; ++j) {
    const double angle = std::numbers::pi * j / rings;
    profile.push_back({j == rings ? 0 : std::sin(angle), -std::cos(angle)});
  }
  return turned_shape(2 * rings, profile, roughness);
}

void check_faces_outward(const TriangleMesh& mesh) {
  int inward = 0;
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i)
    inward += dot(face_normal(mesh, i), mesh.vertices[mesh.triangles[i][0]]) > 0 ? 0 : 1;
  CHECK(inward == 0);
}

ON_EVERY_BACKEND("Simplify brings Fandisk to 148 triangles or fewer, within the tolerance both ways") {
  const Simplified run = simplified_file(device, shared_file("reference/geometry/meshes/fandisk.obj"), {});
  CHECK(run.result.triangles.size() <= 148);
  CHECK(topology_of(run.result) == MeshTopology{.euler_characteristic = 2});
  check_distance(run, 0.013, 0.01);
  CHECK(std::abs(scalar_of(run.snapshot, "volume_change") - (signed_volume(run.result) / 20.24337 - 1)) <
        1e-5);
}

TEST_CASE("Simplify stays nearer to Fandisk and Spot than meshoptimizer does with as many triangles") {
  const std::filesystem::path peer =
      std::filesystem::path(program()).parent_path() / "meshoptimizer_simplify";
  if (!std::filesystem::exists(peer)) SKIP("meshoptimizer_simplify is not beside the tests");
  for (const std::string name : {"fandisk", "spot"}) {
    const Simplified run = simplified_file(*device_for(Backend::cpu),
                                           shared_file("reference/geometry/meshes/" + name + ".obj"), {});
    const Scratch scratch;
    write_mesh(scratch.path("welded.obj"), run.original);
    Process meshoptimizer({peer, scratch.path("welded.obj"), std::to_string(run.result.triangles.size())});
    REQUIRE(meshoptimizer.wait() == 0);
    const TriangleMesh theirs = read_mesh(scratch.write("theirs.obj", meshoptimizer.out())).mesh;
    const double spacing = 0.006;
    const double own = check_distance(run, 0.013, spacing);
    const double other = two_sided_distance(run.original, theirs, spacing);
    const auto change = [&](const TriangleMesh& mesh) {
      return signed_volume(mesh) / signed_volume(run.original) - 1;
    };
    INFO(formatted("{}: {} triangles, {:.2f}% away, volume {:+.1f}%; meshoptimizer: {}, {:.2f}%, {:+.1f}%",
                   name, run.result.triangles.size(), 100 * own, 100 * change(run.result),
                   theirs.triangles.size(), 100 * other, 100 * change(theirs)));
    CHECK(std::abs(std::ssize(theirs.triangles) - std::ssize(run.result.triangles)) <= 4);
    CHECK(own < other);
  }
}

ON_EVERY_BACKEND("Simplify holds a rough ball within the tolerance, with no face turned over") {
  const Simplified run = simplified_mesh(device, unit_ball(18, 0.06), {"tolerance=0.02"});
  CHECK(run.result.triangles.size() < run.original.triangles.size() / 3);
  check_distance(run, 0.02, 0.008);
  check_faces_outward(run.result);
}

ON_EVERY_BACKEND("Simplify keeps a terrain's boundary, and makes no overhang") {
  const Simplified run =
      simplified_mesh(device, simplify::generate_model(simplify::Model::terrain, 1500), {"tolerance=0.01"});
  CHECK(run.result.triangles.size() < 400);
  check_distance(run, 0.01, 0.01);
  for (std::size_t i = 0; i < run.result.triangles.size(); ++i) REQUIRE(face_normal(run.result, i).z > 0);
}

ON_EVERY_BACKEND("Simplify adds no fault to an untidy mesh") {
  TriangleMesh mesh = unit_ball(10);
  // Three sheets meet along one edge, and one of them touches the ball's pole.
  for (const Point way : {Point{1, 0}, Point{-0.5, 0.5}, Point{0, -1}})
    add_grid(mesh, {8, 8}, [&](int i, int j) { return Point3{way.x * i / 8, way.y * i / 8, 1 + j / 8.0}; });
  add_grid(mesh, {6, 6}, [](int i, int j) { return Point3{2 + i / 6.0, j / 6.0, 0}; });
  // This vertex lies on the line between two others.
  mesh.vertices[mesh.vertices.size() - 25] = {2 + 3.5 / 6, 3.5 / 6 - 1.0 / 6, 0};
  mesh.triangles.push_back(mesh.triangles[150]);
  std::swap(mesh.triangles[250][0], mesh.triangles[250][1]);
  mesh.triangles.erase(mesh.triangles.begin() + 90);
  const Simplified run = simplified_mesh(device, mesh, {"tolerance=0.02"});
  CHECK(run.result.triangles.size() < run.original.triangles.size() / 2);
  CHECK(scalar_of(run.snapshot, "locked_vertices") > 100);
  check_distance(run, 0.02, 0.015);
}

ON_EVERY_BACKEND("Simplify thins a cylinder of slivers with a fan at each end") {
  const int sides = is_opencl_on_cpu(device) ? 200 : 2000;
  const Simplified run =
      simplified_mesh(device, turned_shape(sides, {{0, -2}, {1, -2}, {1, 2}, {0, 2}}), {"tolerance=0.005"});
  CHECK(run.result.triangles.size() < 120);
  CHECK(scalar_of(run.snapshot, "distance") <= 0.005);
  CHECK(sampled_distance(run.original, run.result, 1) <= 0.005 * box_diagonal(run.original));
  check_faces_outward(run.result);
}

ON_EVERY_BACKEND("Simplify empties a flat sheet, and stops at a tetrahedron or a triangle") {
  TriangleMesh sheet;
  add_grid(sheet, {10, 10}, [](int i, int j) { return Point3{1.0 * i, 1.0 * j, 3}; });
  const Simplified flat = simplified_mesh(device, sheet, {"tolerance=1e-5"});
  CHECK(flat.result.triangles.size() <= 44);  // The boundary alone needs 38.
  CHECK(scalar_of(flat.snapshot, "distance") < 1e-6);

  const std::vector<Point3> corners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  const TriangleMesh tetrahedron{corners, {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}};
  CHECK(simplified_mesh(device, tetrahedron, {"tolerance=1"}).result.triangles.size() == 4);
  CHECK(simplified_mesh(device, {corners, {{0, 1, 2}}}, {"tolerance=1"}).result.triangles.size() == 1);
  CHECK(signed_volume(simplified_mesh(device, unit_ball(6), {"tolerance=1"}).result) > 0);
}

ON_EVERY_BACKEND("Simplify works in any units, far from the origin, and keeps the file's own coordinates") {
  for (const double scale : {1e-24, 1e-6, 1e9, 1e21}) {
    TriangleMesh mesh = unit_ball(10, 0.02);
    for (Point3& vertex : mesh.vertices) vertex = scale * (vertex + Point3{1e7, -3e7, 2e6});
    const Simplified run = simplified_mesh(device, mesh, {"tolerance=0.03"});
    CHECK(run.result.triangles.size() < 130);
    check_distance(run, 0.03, 0.03);
    for (const Point3& vertex : run.result.vertices) REQUIRE(std::ranges::count(mesh.vertices, vertex) > 0);
  }
}

ON_EVERY_BACKEND("Simplify's volume criterion limits what each collapse removes") {
  const Simplified loose = simplified_mesh(device, unit_ball(16), {"tolerance=0.05"});
  const Simplified held = simplified_mesh(device, unit_ball(16), {"tolerance=0.05", "volume_tolerance=2e-4"});
  const double change = signed_volume(held.result) / signed_volume(held.original) - 1;
  const auto collapses = static_cast<double>(held.original.vertices.size() - held.result.vertices.size());
  CHECK(collapses > 100);
  CHECK(std::abs(change) <= 2e-4 * collapses);
  CHECK(std::abs(scalar_of(held.snapshot, "volume_change") - change) < 1e-6);
  CHECK(scalar_of(loose.snapshot, "volume_change") < 4 * change);
}

ON_EVERY_BACKEND("Simplify meets a painted tolerance where it is painted") {
  const Simplified run =
      simplified_mesh(device, unit_ball(24), {"tolerance=0.04", "dabs=[[1, 0, 0, 1.2, 0.1]]"});
  TriangleMesh painted = run.original;
  std::erase_if(painted.triangles,
                [&](const auto& corners) { return painted.vertices[corners[0]].x < 0.85; });
  CHECK(sampled_distance(painted, run.result, 0.04) <= 0.004 * box_diagonal(run.original));
  CHECK(check_distance(run, 0.04, 0.03) > 0.02);
  CHECK_MENTIONS(refusal([&] { start(device, "simplify", {"dabs=[[0, 0, 0, -1, 1]]"}); }),
                 "a radius above 0");
}

ON_EVERY_BACKEND("Simplify marks an independent set, and one step removes just that set") {
  const auto simulation = start(device, "simplify", {"model=knot", "model_triangles=1000"});
  const auto step = [&] {
    const Progress before = simulation->progress();
    finish(*simulation, {.position = before.position + before.step_fraction});
    REQUIRE(simulation->progress().steps == before.steps + 1);
    return *simulation->snapshot(Settings{"simplified"}).mesh("simplified");
  };
  for (Mesh mesh = step(); !simulation->progress().complete;) {
    const std::vector<float> vertices = mesh.vertices->download();
    const std::vector<std::uint32_t> corners = mesh.triangles->download();
    const auto mark = [&](std::size_t vertex) { return vertices[4 * vertex + 3] > 0 ? 1U : 0U; };
    unsigned most_in_triangle = 0;
    for (std::size_t i = 0; i < corners.size(); i += 3)
      most_in_triangle =
          std::max(most_in_triangle, mark(corners[i]) + mark(corners[i + 1]) + mark(corners[i + 2]));
    CHECK(most_in_triangle <= 1);
    std::size_t unmarked = mesh.count();
    for (std::size_t v = 0; v < mesh.count(); ++v) unmarked -= mark(v);
    mesh = step();
    CHECK(mesh.count() == unmarked);
  }
  CHECK(simulation->progress().steps > 5);
}

ON_EVERY_BACKEND("Simplify gives the same mesh whatever the threads, after going back, and after an update") {
  const Settings knot{"model=knot", "model_triangles=2000"};
  const auto simulation = start(device, "simplify", knot);
  finish(*simulation, {.steps = 5});
  const Checkpoint checkpoint = simulation->save();
  const auto end_mesh = [&] {
    finish(*simulation, {});
    return exported_mesh(simulation->snapshot({})).triangles;
  };
  const auto first = end_mesh();
  simulation->restore(checkpoint);
  CHECK(simulation->progress().steps == 5);
  const int threads = cpu::thread_count();
  cpu::set_thread_count(5);
  CHECK(end_mesh() == first);
  cpu::set_thread_count(threads);
  simulation->update({{{"tolerance", 0.005}}});
  CHECK(end_mesh() == exported_mesh(simplify_to_end(device, knot + Settings{"tolerance=0.005"})).triangles);
}

ON_EVERY_BACKEND("Simplify colours the original and the result by their distances") {
  const Snapshot end = run(device, "simplify", {"model=knot", "model_triangles=1000", "tolerance=0.02"});
  double largest = 0;
  for (const char* name : {"original", "distance"}) {
    const std::vector<float> vertices = end.mesh(name)->vertices->download();
    for (std::size_t i = 3; i < vertices.size(); i += 4) largest = std::max(largest, vertices[i] / 100.0);
  }
  CHECK(Interval{0.95, 1.002}.contains(largest / scalar_of(end, "distance")));
  CHECK(std::abs(signed_volume(download(*end.mesh("distance"))) / signed_volume(exported_mesh(end)) - 1) <
        1e-5);
}

TEST_CASE("Simplify's closed models are manifolds of about the size that was asked for") {
  for (const auto& [model, holes] : {std::pair{simplify::Model::bracket, 7}, {simplify::Model::knot, 1}}) {
    const TriangleMesh mesh = simplify::generate_model(model, 20000);
    CHECK(topology_of(mesh) == MeshTopology{.euler_characteristic = 2 - 2 * holes});
    CHECK(std::abs(std::ssize(mesh.triangles) - 20000) < 2000);
    CHECK(signed_volume(mesh) > 0);
  }
}

TEST_CASE("Simplify opens a mesh file with no scene, and compute writes three formats") {
  const Scratch scratch;
  write_mesh(scratch.path("ball.stl"), unit_ball(40));
  REQUIRE(warpglass({"compute", scratch.path("ball.stl"), "--backend", "cpu", "--out", scratch.path("out")})
              .status == 0);
  const TriangleMesh result = read_mesh(scratch.path("out/simplified.obj")).mesh;
  CHECK(result.triangles.size() < 3000);
  for (const std::string name : {"out/simplified.stl", "out/simplified.ply"})
    CHECK(topology_of(read_mesh(scratch.path(name)).mesh) == topology_of(result));
}

}  // namespace
TEST_CASE("Simplify stands no triangle on its edge, on any of several rough balls") {
  for (int rings = 14; rings < 26; ++rings) {
    const TriangleMesh ball =
        simplified_mesh(*device_for(Backend::cpu), unit_ball(rings, 0.06), {"tolerance=0.02"}).result;
    double least_cosine = 1;
    for (std::size_t i = 0; i < ball.triangles.size(); ++i) {
      const auto [a, b, c] = ball.triangles[i];
      const Point3 middle = ball.vertices[a] + ball.vertices[b] + ball.vertices[c];
      least_cosine = std::min(
          least_cosine, dot(face_normal(ball, i), middle) / length(face_normal(ball, i)) / length(middle));
    }
    CHECK(least_cosine > 0.15);
  }
}

TEST_CASE("Simplify does not flatten a solid that is thinner than the tolerance, and says if it shrinks") {
  TriangleMesh lens = simplify::generate_model(simplify::Model::knot, 3000);
  for (Point3& vertex : lens.vertices) vertex.z *= 0.002;
  const Scratch scratch;
  write_mesh(scratch.path("thin.ply"), lens);
  const auto device = device_for(Backend::cpu);
  const Settings thin{"mesh=" + scratch.path("thin.ply")};
  CHECK(std::abs(scalar_of(run(*device, "simplify", thin), "volume_change")) < 0.4);
  const Snapshot unchecked = run(*device, "simplify", thin + Settings{"volume_tolerance=1"});
  CHECK(scalar_of(unchecked, "volume_change") < -0.4);
  REQUIRE(!unchecked.notes.empty());
  CHECK_MENTIONS(unchecked.notes.back(), "The volume has changed by -");
}

}  // namespace warpglass::test
