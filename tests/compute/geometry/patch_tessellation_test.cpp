// The tessellation of patches: its error in pixels, its seams, its limits, and freezing it.
#include <algorithm>

#include "compute/base/format.h"
#include "compute/numerics/bezier/patch_rows.h"
#include "compute/simulations/geometry/tessellate/models.h"
#include "tests/compute/geometry/tessellation_checks.h"

namespace warpglass::test {
namespace {

using tessellate::built_in_model;
using tessellate::BuiltIn;

std::vector<TruePiece> pieces_of(std::span<const BezierPatch> patches) {
  std::vector<TruePiece> pieces;
  for (const BezierPatch& patch : patches)
    pieces.push_back({[patch](double u, double v) { return patch.at(u, v).point; }});
  return pieces;
}

std::string patches_setting(std::span<const BezierPatch> patches) {
  return "patches=" + patch_rows(patches).literal();
}

/// The faces' own copies of a vertex must have the same bits as the welded one.
void check_copies_agree(const Snapshot& snapshot) {
  const TriangleMesh welded = download(*snapshot.mesh("tessellated"));
  const TriangleMesh own = download(*snapshot.mesh("shaded"));
  REQUIRE(own.triangles.size() == welded.triangles.size());
  int differences = 0;
  for (std::size_t t = 0; t < own.triangles.size(); ++t) {
    for (std::size_t i = 0; i < 3; ++i)
      differences +=
          own.vertices.at(own.triangles[t][i]) == welded.vertices.at(welded.triangles[t][i]) ? 0 : 1;
  }
  CHECK(differences == 0);
}

/// Cracks and T-junctions would change the Euler characteristic, also of a surface that is open.
void check_from_views(Device& device, const Settings& settings, std::span<const BezierPatch> patches,
                      int euler, bool is_closed, int views, double pixel_error = 0.7) {
  const std::vector<TruePiece> pieces = pieces_of(patches);
  ViewedRun viewed(device, settings + Settings{formatted("pixel_error={}", pixel_error)});
  double worst = 0;
  for (const Viewpoint& view :
       views_of(*viewed.from({.pixels = {64, 64}}).mesh("tessellated"), pieces, views)) {
    INFO(settings.front().substr(0, 40)
         << " at zoom " << view.zoom << " and azimuth " << view.azimuth_degrees);
    const Snapshot snapshot = viewed.from(view);
    const Mesh& mesh = *snapshot.mesh("tessellated");
    CHECK(snapshot.notes.empty());
    CHECK(3 * scalar_of(snapshot, "triangles") == static_cast<double>(mesh.triangles->size()));
    CHECK(scalar_of(snapshot, "triangles") < 300'000);
    const EdgeCounts edges = edge_counts(download(mesh));
    CHECK(edges.repeated == 0);
    CHECK(edges.euler == euler);
    CHECK((edges.open == 0) == is_closed);
    check_copies_agree(snapshot);
    const double error = worst_pixel_error(mesh, view, pieces);
    CHECK(error <= pixel_error);
    worst = std::max(worst, error);
  }
  CHECK(worst > 0.25 * pixel_error);  // Otherwise triangles are being wasted.
}

/// A nearly flat patch, a twisted one and a wavy one in a row. The middle one has u and v the other way
/// round.
std::vector<BezierPatch> unlike_neighbours() {
  std::vector<BezierPatch> patches(3);
  for (int j = 0; j < 4; ++j) {
    for (int i = 0; i < 4; ++i) {
      patches[0].points.at(4 * j + i) = {1.0 * i, 1.0 * j, 0};
      patches[1].points.at(4 * i + 3 - j) = {3.0 + i, 1.0 * j, i * (j - 1.5) / 3};
      patches[2].points.at(4 * j + i) = {6.0 + i, 1.0 * j,
                                         j - 1.5 + (i > 0 ? 3 * std::sin(5.0 * i + 2 * j * j) : 0)};
    }
  }
  return patches;
}

}  // namespace

ON_EVERY_BACKEND("Tessellated patches are watertight and within their error from many views") {
  const int views = is_gpu(device) ? 36 : (is_opencl_on_cpu(device) ? 3 : 9);
  check_from_views(device, {"model=jug"}, built_in_model(BuiltIn::jug).patches, 4, true, views);
  check_from_views(device, {"model=knot"}, built_in_model(BuiltIn::knot).patches, 0, true, views / 2);
  check_from_views(device, {"model=landscape"}, built_in_model(BuiltIn::landscape).patches, 1, false,
                   views / 3, 2);
  check_from_views(device, {patches_setting(unlike_neighbours())}, unlike_neighbours(), 1, false, views);
}

ON_EVERY_BACKEND("Tessellated, the teapot has its area, and is open only where its patches are") {
  const std::string file = shared_file("reference/geometry/patches/teapot.csv");
  const std::vector<BezierPatch> patches = read_patches({file}, "patches", 32, {}).patches;
  const Snapshot fine = run(device, "tessellate", {"patches=" + file, "pixel_error=0.05"});
  CHECK_MENTIONS(fine.inputs.at(0).text, "Edges: 68, of which 16 belong to only one patch");
  const TriangleMesh mesh = download(*fine.mesh("tessellated"));
  double area = 0;
  for (const auto& [a, b, c] : mesh.triangles)
    area += length(cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a])) / 2;
  CHECK(std::abs(area - 52.8833) < 0.01);
  // The body and the lid are discs, the spout and the handle are tubes, and the handle shares a corner with
  // the body.
  check_from_views(device, {"patches=" + file}, patches, 1, false, is_opencl_on_cpu(device) ? 2 : 6);
}

ON_EVERY_BACKEND("Tessellated, a patch that closes on itself is a tube even at its coarsest") {
  BezierPatch tube;
  constexpr std::array<Point, 4> loop{{{0, 0}, {3, 2}, {-3, 2}, {0, 0}}};
  for (std::size_t i = 0; i < 16; ++i)
    tube.points.at(i) = {loop.at(i % 4).x, loop.at(i % 4).y, std::floor(static_cast<double>(i) / 4)};
  const Snapshot snapshot = run(device, "tessellate", {patches_setting({&tube, 1}), "pixel_error=1000"});
  const EdgeCounts edges = edge_counts(download(*snapshot.mesh("tessellated")));
  CHECK(edges.repeated == 0);
  CHECK(edges.euler == 0);
}

ON_EVERY_BACKEND("Tessellation is the same at any scale, and far from the origin") {
  const auto triangles_at = [&device](double scale, double distance) {
    std::vector<BezierPatch> patches = unlike_neighbours();
    for (BezierPatch& patch : patches) {
      for (Point3& point : patch.points) point = scale * (point + Point3{distance, -distance, distance});
    }
    const Snapshot snapshot = run(device, "tessellate", {patches_setting(patches), "pixel_error=4"});
    CHECK(worst_pixel_error(*snapshot.mesh("tessellated"), {}, pieces_of(patches)) <= 4);
    return scalar_of(snapshot, "triangles");
  };
  const double expected = triangles_at(1, 0);
  for (const double scale : {1e-24, 1e-6, 1e12}) CHECK(triangles_at(scale, 0) == expected);
  CHECK(triangles_at(1, 7e6) == expected);
}

ON_EVERY_BACKEND("Tessellation says when a limit keeps it from its error") {
  const Snapshot capped = run(device, "tessellate", {"pixel_error=0.01", "max_triangles=5000"});
  CHECK(Interval{2500, 5000}.contains(scalar_of(capped, "triangles")));
  CHECK_MENTIONS(capped.notes.at(0), "max_triangles allows only 5000");
  CHECK(edge_counts(download(*capped.mesh("tessellated"))).open == 0);
  const Snapshot close = run(device, "tessellate", {"pixel_error=0.01", "view.zoom=1000"});
  CHECK_MENTIONS(close.notes.at(0), "floats are too coarse");
}

ON_EVERY_BACKEND("A frozen tessellation is that of its own camera, wherever the pane's goes") {
  const Viewpoint kept{{0.4, 0.5, 0.6}, 5, 30, 10, {640, 360}};
  const Snapshot live = ViewedRun(device, {}).from(kept);
  ViewedRun frozen(device, {"freeze=true", "frozen_view=[[30, 10, 5, 0.4, 0.5, 0.6, 640, 360]]"});
  for (const Viewpoint& view : {Viewpoint{}, Viewpoint{.zoom = 40, .azimuth_degrees = 200}}) {
    const Snapshot snapshot = frozen.from(view);
    CHECK(download(*snapshot.mesh("tessellated")).vertices == download(*live.mesh("tessellated")).vertices);
    const Shapes::Stroke eye = snapshot.shapes.strokes.at(0);
    CHECK(Point3{eye.from.x, eye.from.y, eye.from_z} == eye_on(*live.mesh("tessellated"), kept).position);
  }
  CHECK(live.shapes.strokes.empty());
}

TEST_CASE("Tessellation refuses a model or a frozen camera that it cannot use") {
  const auto refused = [](const Settings& settings) {
    return refusal([&] { start(*device_for(Backend::cpu), "tessellate", settings); });
  };
  CHECK_MENTIONS(refused({"patches=[[0, 0, 0]]"}), "multiple of the 16");
  CHECK_MENTIONS(refused({patches_setting(std::vector<BezierPatch>(1))}), "0 across");
  CHECK_MENTIONS(refused({"frozen_view=[[0, 0, 0, 0.5, 0.5, 0.5, 64, 64]]"}), "its zoom must be");
}

TEST_CASE("Patches in a BPT file are those of a table, and a damaged one is refused with its line") {
  const Scratch scratch;
  std::string points;
  for (int i = 0; i < 16; ++i) points += formatted("{} {} {}\r\n", i % 4, i / 4, i * i % 5);
  const auto read = [&](const std::string& name, const std::string& text) {
    return read_patches({scratch.write(name, text)}, "patches", 9, {}).patches;
  };
  CHECK(read("a.BPT", "2\r\n3 3\r\n" + points + "3 3\r\n" + points) == read("a.txt", points + points));
  CHECK_MENTIONS(refusal([&] { read("a.bpt", "2\n3 3\n" + points); }), "cut off");
  CHECK_MENTIONS(refusal([&] { read("a.bpt", "1\n2 3\n" + points); }), "only bicubic");
  CHECK_MENTIONS(refusal([&] { read("a.bpt", "1\n3 3\n" + points + points); }), "goes on");
  CHECK_MENTIONS(refusal([&] { read("a.bpt", "1\n3 3\n1 2 3 4\n" + points); }), "the end of the line");
  CHECK_MENTIONS(refusal([&] { read("a.bpt", "4000000000\n"); }), "from 1 to 9");
}

}  // namespace warpglass::test
