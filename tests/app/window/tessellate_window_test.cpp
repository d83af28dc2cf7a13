// Tessellation in the window: freezing the view, dropping a mesh, and exporting one.
#include "compute/io/meshes/mesh_file.h"
#include "tests/support/headless_window.h"

namespace warpglass::test {
namespace {

Report until_triangles(HeadlessWindow& window, const std::string& what,
                       const std::function<bool(double)>& holds) {
  return window.until(what, [&](const Report& report) {
    return report["scalars"].contains("triangles") && holds(report["scalars"]["triangles"].get<double>());
  });
}

}  // namespace

TEST_CASE("In the window, Freeze keeps the present view's triangles", "[window][tessellate]") {
  HeadlessWindow window("tessellate/jug", {"view.zoom=4", "pixel_error=1"});
  window.until("/at_end", true);
  window.click("freeze");
  const Report frozen = window.until("/scene/parameters/freeze", true);
  const Report camera = frozen["scene"]["parameters"]["frozen_view"][0];
  CHECK(camera[0] == -20);
  CHECK(camera[2] == 4);
  CHECK(camera[6] < 640);  // It is the pane's width, and not that of a video.
  const double count = scalar_of(run(*device_for(Backend::cpu), "tessellate/jug",
                                     {"pixel_error=1", "freeze=true", "frozen_view=[" + camera.dump() + "]"}),
                                 "triangles");
  const auto is_kept = [count](double triangles) { return std::abs(triangles - count) < 0.002 * count; };

  window.drag("pane 1", {0.3, 0.5}, {0.6, 0.6});
  window.turn_wheel(-8);
  CHECK(until_triangles(window, "the frozen triangles", is_kept)["scene"]["view"]["zoom"] < 3);
  window.click("freeze");
  until_triangles(window, "new triangles", std::not_fn(is_kept));
  window.press({"ctrl+z"});
  CHECK(until_triangles(window, "the frozen triangles again",
                        is_kept)["scene"]["parameters"]["frozen_view"][0] == camera);
}

TEST_CASE("In the window, a mesh is dropped to be refined, and is exported in each format",
          "[window][tessellate]") {
  HeadlessWindow window("tessellate/jug", {"view.field=tessellated", "pixel_error=20"});
  const TriangleMesh tetrahedron{{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, -2}},
                                 {{0, 1, 2}, {0, 3, 1}, {1, 3, 2}, {0, 2, 3}}};
  write_mesh(window.path("dropped.STL"), tetrahedron);
  window.until("/at_end", true);
  window.platform().shell().drop(Settings{window.path("dropped.STL")});
  until_triangles(window, "the dropped mesh", [](double triangles) { return triangles == 4; });
  for (const char* name : {"mine.obj", "mine.stl", "mine.ply"}) {
    window.press({"ctrl+d"});
    window.choose_file("Export data", name);
    window.until("/notice", "Saved " + window.path(name));
    const TriangleMesh copy = read_mesh(window.path(name)).mesh;
    CHECK(copy.vertices == tetrahedron.vertices);
    CHECK(copy.triangles == tetrahedron.triangles);
  }
  window.press({"ctrl+d"});
  window.choose_file("Export data", "mine.npy");
  window.until_notice("must end in .obj, .stl or .ply");
}

TEST_CASE("In the window, a smoothly shaded tessellation is exported with its vertices shared",
          "[window][tessellate]") {
  HeadlessWindow window("tessellate/jug", {"model=knot", "pixel_error=20"});
  window.until("/at_end", true);
  window.press({"ctrl+d"});
  window.choose_file("Export data", "knot.obj");
  window.until("/notice", "Saved " + window.path("knot.obj"));
  CHECK(read_mesh(window.path("knot.obj")).report.text.find("welded") == std::string::npos);
}

}  // namespace warpglass::test
