// The geometry through the command line: sweeps of meshes, exports, and renders that fill their panes.
#include "app/engine/worker/sweep_results.h"
#include "app/scene/library.h"
#include "compute/base/format.h"
#include "compute/io/meshes/mesh_file.h"
#include "tests/support/process.h"

namespace warpglass::test {
namespace {

Result drawing(const Settings& arguments) {
  opengl();
  Result result = warpglass(arguments + Settings{"--backend", "cpu"});
  INFO(result.err);
  REQUIRE(result.status == 0);
  return result;
}

/// The share of a row's pixels that are far redder than they are blue.
double warm_share(const Bitmap& image, int row) {
  int warm = 0;
  for (int column = 0; column < image.size.x; ++column) {
    const std::uint8_t* pixel = &image.rgb[3 * (static_cast<std::size_t>(row) * image.size.x + column)];
    warm += pixel[0] > pixel[2] + 20 ? 1 : 0;
  }
  return 1.0 * warm / image.size.x;
}

}  // namespace

TEST_CASE("A sweep's sheet shows meshes, and its table has words as well as numbers") {
  const Scratch scratch;
  const auto sweep = [&](const std::string& scene, const std::string& varied) {
    drawing({"sweep", scene, "--vary", varied, "--set", "view.plots=false", "--out", scratch.path(scene)});
    return warm_share(read_png(scratch.path(scene + "/sheet.png")), 1000);
  };
  CHECK(sweep("patches/loop", "constants.lift=0,0.9") > 0.1);
  const std::string table = bytes_of(scratch.path("patches/loop/results.csv"));
  CHECK_MENTIONS(table, "0,intersects,");
  CHECK_MENTIONS(table, "0.9,clear,");
  CHECK(sweep("tessellate/jug", "pixel_error=8,32") > 0.1);
}

TEST_CASE("A sweep's small copy of a ray-cast picture keeps its shape") {
  SweepResults results(SweepPlan(load_scene("algebraic"), Settings{"radius=1,2"}));
  results.add(0, run(*device_for(Backend::cpu), "algebraic", {"render.size=[1024, 128]"}));
  CHECK(results.tiles[0].snapshot->image("picture")->size == Size{512, 64});
  CHECK(results.tiles[0].snapshot->field("work")->size == Size{512, 64});
}

TEST_CASE("compute leaves out an STL file that cannot hold the mesh, and writes the rest") {
  const Scratch scratch;
  const TriangleMesh distant{{{5e8, 6e9, 0}, {5e8 + 1, 6e9, 0}, {5e8, 6e9 + 2, 0}, {5e8, 6e9, -2}},
                             {{0, 1, 2}, {0, 3, 1}, {1, 3, 2}, {0, 2, 3}}};
  write_mesh(scratch.path("far.obj"), distant);
  const Result result = warpglass(
      {"compute", "simplify", "--set", "mesh=" + scratch.path("far.obj"), "--out", scratch.path("out")});
  REQUIRE(result.status == 0);
  CHECK_MENTIONS(result.err, "simplified.stl is left out");
  CHECK(!std::filesystem::exists(scratch.path("out/simplified.stl")));
  CHECK(read_mesh(scratch.path("out/simplified.ply")).mesh.vertices == distant.vertices);
}

TEST_CASE("A rendered surface fills its pane: in a picture, after a pane closes, and on a slide") {
  const Scratch scratch;
  const std::string scene = scratch.write("plane.toml",
                                          "format = 1\nsimulation = 'algebraic'\n[parameters]\nfunction = "
                                          "'z'\n[view]\nzoom = 20\nplots = false\n");
  const std::string lecture =
      scratch.write("talk.toml", "format = 1\nlecture = 'A'\n[[steps]]\ntitle = 'B'\nscene = 'plane.toml'\n");
  int count = 0;
  for (const Settings& what : {Settings{scene}, Settings{lecture, "--step", "1"},
                               Settings{scene, "--set", "timeline.captions=[[0, 1, 'A']]", "--set",
                                        "timeline.tracks.view.panes=[[0, 2], [0.5, 1]]", "--at", "0.9"}}) {
    const std::string file = scratch.path(formatted("{}.png", ++count));
    drawing(Settings{"render"} + what + Settings{"--size", "600x200", "-o", file});
    INFO(count);
    CHECK(warm_share(read_png(file), 110) > 0.93);
  }
}

}  // namespace warpglass::test
