// Painting a mesh's tolerance, and dropping a mesh on the window, as a user does them.
#include "compute/io/meshes/mesh_file.h"
#include "tests/support/headless_window.h"

namespace warpglass::test {
namespace {

TEST_CASE("Painting a mesh keeps more of its triangles, and a drag beside it turns the view", "[window]") {
  HeadlessWindow window("simplify/terrain", {"model_triangles=1500", "tolerance=0.02", "view.flat_out=true",
                                             "view.zoom=1", "view.plots=false"});
  const auto until_triangles = [&](Interval count) {
    return window.until("a number of triangles", [&](const Report& report) {
      return report["at_end"] == true && count.contains(report["scalars"]["triangles"].get<double>());
    });
  };
  const Report plain = until_triangles({100, 400});
  const double unpainted = plain["scalars"]["triangles"];
  window.drag("pane 1", {0.4, 0.5}, {0.6, 0.5});
  const Report painted = until_triangles({unpainted + 20, 1500});
  CHECK(painted["scene"]["view"] == plain["scene"]["view"]);
  CHECK(painted["scene"]["parameters"]["dabs"].back()[4] == 0.1);
  window.press({"ctrl+z"});
  until_triangles({unpainted, unpainted});

  window.drag("pane 1", {0.1, 0.15}, {0.5, 0.5});
  const Report turned = window.settled();
  CHECK(turned["scene"]["view"] != plain["scene"]["view"]);
  CHECK(turned["scene"]["parameters"]["dabs"].empty());

  write_mesh(window.path("corner.ply"),
             {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}});
  window.platform().shell().drop(Settings{window.path("corner.ply")});
  until_triangles({4, 4});
}

}  // namespace
}  // namespace warpglass::test
