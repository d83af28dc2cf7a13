// Silhouette refinement: its outline, its error in pixels, its continuity, creases and untidy meshes.
#include <algorithm>
#include <numbers>

#include "compute/simulations/geometry/tessellate/models.h"
#include "tests/compute/geometry/tessellation_checks.h"

namespace warpglass::test {
namespace {

Point3 unit_vector(Point3 vector) { return (1 / length(vector)) * vector; }

/// The surface that a smooth mesh should have from that eye, as PN triangles with weighted control points.
std::vector<TruePiece> weighted_pn_triangles(const TriangleMesh& mesh, Point3 eye) {
  const std::vector<Point3>& points = mesh.vertices;
  std::vector<Point3> normals(points.size());
  for (const auto& corners : mesh.triangles) {
    for (std::size_t i = 0; i < 3; ++i) {
      const Point3 a = unit_vector(points[corners.at((i + 1) % 3)] - points[corners.at(i)]);
      const Point3 b = unit_vector(points[corners.at((i + 2) % 3)] - points[corners.at(i)]);
      normals[corners.at(i)] = normals[corners.at(i)] + std::acos(dot(a, b)) * unit_vector(cross(a, b));
    }
  }
  std::ranges::transform(normals, normals.begin(), unit_vector);
  const auto control = [&](unsigned i, unsigned j) {
    const double ci = dot(normals[i], unit_vector(eye - points[i]));
    const double cj = dot(normals[j], unit_vector(eye - points[j]));
    const double margin = ci * cj < 0 ? 0 : std::min(std::abs(ci), std::abs(cj));
    const double weight = std::clamp(2 - 4 * margin / length(normals[i] - normals[j]), 0.0, 1.0);
    return (1.0 / 3) *
           (2 * points[i] + points[j] - weight * dot(points[j] - points[i], normals[i]) * normals[i]);
  };
  std::vector<TruePiece> pieces;
  for (const auto& [a, b, c] : mesh.triangles) {
    const std::array p{points[a], points[b], points[c]};
    const std::array e{control(a, b), control(b, a), control(b, c),
                       control(c, b), control(c, a), control(a, c)};
    const Point3 centre = 0.25 * (e[0] + e[1] + e[2] + e[3] + e[4] + e[5]) - (1.0 / 6) * (p[0] + p[1] + p[2]);
    const auto at = [p, e, centre](double u, double v) {
      const double w = 1 - u - v;
      return w * w * w * p[0] + u * u * u * p[1] + v * v * v * p[2] + 3 * w * u * (w * e[0] + u * e[1]) +
             3 * u * v * (u * e[2] + v * e[3]) + 3 * v * w * (v * e[4] + w * e[5]) + 6 * u * v * w * centre;
    };
    pieces.push_back({at, true});
  }
  return pieces;
}

/// How far the outline strays from the unit sphere's, as a fraction of its radius.
double outline_error(const Mesh& mesh, const Viewpoint& view) {
  const Eye eye = eye_on(mesh, view);
  const double radius = std::tan(std::asin(1 / length(eye.position)));
  const std::vector<Point3> vertices = download(mesh).vertices;
  double worst = 0;
  for (int degrees = 0; degrees < 360; degrees += 2) {
    const double angle = degrees * std::numbers::pi / 180;
    const Point3 outwards = std::cos(angle) * eye.right + std::sin(angle) * eye.up;
    double furthest = 0;
    for (const Point3 vertex : vertices)
      furthest =
          std::max(furthest, dot(vertex - eye.position, outwards) / dot(vertex - eye.position, eye.forward));
    worst = std::max(worst, std::abs(furthest / radius - 1));
  }
  return worst;
}

const std::string cube_obj =
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
    "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

}  // namespace

ON_EVERY_BACKEND("Silhouette refinement makes an icosphere's outline round, with a part of the triangles") {
  ViewedRun outline(device, {"model=ball", "pixel_error=0.25"});
  ViewedRun everywhere(device, {"model=ball", "pixel_error=0.25", "refine=everywhere"});
  double flat = 0;
  double refined = 0;
  for (int i = 0; i < 8; ++i) {
    const Viewpoint view{.azimuth_degrees = 137.5 * i, .elevation_degrees = 11.0 * i};
    const Snapshot snapshot = outline.from(view);
    flat = std::max(flat, outline_error(*snapshot.mesh("coarse"), view));
    refined = std::max(refined, outline_error(*snapshot.mesh("tessellated"), view));
    CHECK(snapshot.mesh("coarse")->triangles->size() == 3 * 320);
    CHECK(scalar_of(snapshot, "triangles") < 0.45 * scalar_of(everywhere.from(view), "triangles"));
  }
  CAPTURE(flat, refined);
  CHECK(flat > 0.014);
  CHECK(refined < 0.0025);
}

ON_EVERY_BACKEND("Silhouette refinement is watertight and within its error from many views") {
  using tessellate::BuiltIn;
  for (const BuiltIn model : {BuiltIn::ball, BuiltIn::coarse_knot}) {
    const TriangleMesh coarse = tessellate::built_in_model(model).mesh;
    ViewedRun viewed(device,
                     {model == BuiltIn::ball ? "model=ball" : "model=coarse-knot", "crease_angle=180"});
    const int views = is_gpu(device) ? 36 : (is_opencl_on_cpu(device) ? 2 : 6);
    for (const Viewpoint& view :
         views_of(*viewed.from({}).mesh("coarse"), weighted_pn_triangles(coarse, {9, 9, 9}), views)) {
      CAPTURE(model, view.zoom, view.azimuth_degrees);
      const Snapshot snapshot = viewed.from(view);
      const Mesh& mesh = *snapshot.mesh("tessellated");
      const EdgeCounts edges = edge_counts(download(mesh));
      CHECK(edges.open + edges.repeated == 0);
      CHECK(edges.euler == (model == BuiltIn::ball ? 2 : 0));
      CHECK(snapshot.notes.empty());
      CHECK(worst_pixel_error(mesh, view, weighted_pn_triangles(coarse, eye_on(mesh, view).position)) <= 0.5);
    }
  }
}

ON_EVERY_BACKEND("Silhouette refinement does not pop as the camera turns") {
  // One edge that sprang from straight to curved would add about 3e-4 to the volume.
  ViewedRun viewed(device, {"model=ball", "pixel_error=0.05"});
  std::vector<double> volumes;
  for (int step = 0; step < 40; ++step) {
    volumes.push_back(
        signed_volume(download(*viewed.from({.azimuth_degrees = 7 + 0.03 * step}).mesh("tessellated"))));
    if (step > 0) CHECK(std::abs(volumes[step] - volumes[step - 1]) < 6e-5);
  }
  CHECK(volumes.front() != volumes.back());
}

ON_EVERY_BACKEND("Silhouette refinement keeps creases, and takes untidy meshes") {
  const Scratch scratch;
  const auto refined = [&](const std::string& file, const std::string& setting) {
    return download(*run(device, "tessellate", {"mesh=" + file, setting}).mesh("tessellated"));
  };
  const TriangleMesh cube = refined(scratch.write("cube.obj", cube_obj), "refine=everywhere");
  CHECK(cube.triangles.size() == 12);
  CHECK(signed_volume(refined(scratch.path("cube.obj"), "crease_angle=100")) > 1.1);

  // Flipped triangles must not change the shape.
  TriangleMesh ball = tessellate::built_in_model(tessellate::BuiltIn::ball).mesh;
  for (std::size_t t = 0; t < ball.triangles.size(); t += 3)
    std::swap(ball.triangles[t][0], ball.triangles[t][1]);
  write_mesh(scratch.path("flipped.ply"), ball);
  CHECK(outline_error(*run(device, "tessellate", {"mesh=" + scratch.path("flipped.ply")}).mesh("tessellated"),
                      {}) < 0.003);

  // A hole, a fin on an edge, and a triangle with no area add only their own open sides.
  ball = tessellate::built_in_model(tessellate::BuiltIn::ball).mesh;
  ball.triangles.pop_back();
  const auto added = static_cast<std::uint32_t>(ball.vertices.size());
  ball.vertices.insert(ball.vertices.end(), {{0, 0, 2}, {1, 0, 2}, {2, 0, 2}});
  ball.triangles.push_back({ball.triangles[0][0], ball.triangles[0][1], added});
  ball.triangles.push_back({added, added + 1, added + 2});
  write_mesh(scratch.path("untidy.ply"), ball);
  const TriangleMesh untidy = refined(scratch.path("untidy.ply"), "refine=everywhere");
  CHECK(untidy.triangles.size() > 3000);
  CHECK(std::ranges::all_of(untidy.vertices, [](Point3 vertex) { return length(vertex) < 3; }));
  CHECK(std::abs(edge_counts(untidy).open_length - edge_counts(ball).open_length) < 0.02);
}

TEST_CASE("Silhouette refinement keeps the tip of a cone sharp") {
  constexpr std::uint32_t sides = 64;
  TriangleMesh cone{{{0, 0, 2}, {0, 0, 0}}, {}};
  for (std::uint32_t i = 0; i < sides; ++i) {
    const double angle = 2 * std::numbers::pi * i / sides;
    cone.vertices.push_back({std::cos(angle), std::sin(angle), 0});
    cone.triangles.insert(cone.triangles.end(),
                          {{0, 2 + i, 2 + (i + 1) % sides}, {1, 2 + (i + 1) % sides, 2 + i}});
  }
  const Scratch scratch;
  write_mesh(scratch.path("cone.obj"), cone);
  const Snapshot result =
      run(*device_for(Backend::cpu), "tessellate", {"mesh=" + scratch.path("cone.obj"), "refine=everywhere"});
  CHECK(scalar_of(result, "triangles") < 4 * sides);
  for (const Point3 vertex : download(*result.mesh("tessellated")).vertices)
    CHECK(std::hypot(vertex.x, vertex.y) < 1 - vertex.z / 2 + 1e-5);
}

}  // namespace warpglass::test
