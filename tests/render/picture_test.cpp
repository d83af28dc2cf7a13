// Draws real frames of fields, and checks their colours, their orientation and what a click on them finds.
#include "render/picture.h"

#include <glm/geometric.hpp>

#include "app/scene/library.h"
#include "app/ui/composer.h"
#include "app/ui/widgets/numbers.h"
#include "tests/support/process.h"

namespace warpglass::test {
namespace {

AppState state_of(Device& device, const std::string& name, const Settings& settings) {
  const Scene scene = load_scene(name, settings);
  return {.scene = scene,
          .original = scene,
          .snapshot = std::make_shared<const Snapshot>(run(device, name, settings))};
}

/// The colour at a fraction of the first pane's sides.
glm::vec3 colour_at(const Bitmap& image, const Composer& composer, Point fraction) {
  const Point pixel = composer.control_areas().at("pane 1").at(fraction);
  const std::size_t i =
      3 * (static_cast<std::size_t>(pixel.y) * image.size.x + static_cast<std::size_t>(pixel.x));
  return glm::vec3(image.rgb[i], image.rgb[i + 1], image.rgb[i + 2]) / 255.0F;
}

}  // namespace

TEST_CASE("Colour maps change lightness at a steady rate") {
  for (const ColourMap& map : colour_maps()) {
    INFO(map.name);
    const double end = map.diverging ? 0.5 : 1;
    const Interval ends{lightness(map.at(0)), lightness(map.at(end))};
    CHECK(std::abs(ends.width()) > 0.5);
    for (int i = 1; i < 10; ++i) CHECK(std::abs(lightness(map.at(end * i / 10)) - ends.at(i / 10.0)) < 0.01);
  }
}

ON_EVERY_BACKEND("A volume is drawn the right way up, in each manner and by either path") {
  const auto context = opengl();
  Canvas canvas({480, 360}, 1);
  for (const std::string manner : {"cloud", "isosurface", "slices"}) {
    INFO(manner);
    const auto draw = [&](Composer& composer, const std::string& height) {
      return composer.still(
          state_of(device, "euler-3d",
                   {"cells=[20, 24, 28]", "end_time=0", "view.mode=surface", "view.volume=" + manner,
                    "density=1 + ((x - 0.5)^2 + (y - 0.5)^2 + (z - " + height + ")^2 < 0.04)",
                    "view.elevation=10", "view.range=[1, 2]", "view.plots=false"}),
          canvas, false);
    };
    Composer composer(DisplayPath::interop, Quality::best);
    const Bitmap high = draw(composer, "0.78");
    const Bitmap low = draw(composer, "0.22");
    // The ball is the only bright thing that moves.
    std::array<int, 2> gains{};
    for (std::size_t i = 0; i < high.rgb.size(); ++i)
      gains.at(2 * i / high.rgb.size()) += high.rgb[i] - low.rgb[i];
    CHECK(gains[0] > 200'000);
    CHECK(gains[1] < -200'000);
    Composer copying(DisplayPath::host_copy, Quality::best);
    CHECK((draw(copying, "0.78").rgb == high.rgb));
  }
}

ON_EVERY_BACKEND("A flat map has the colour bar's colours, the right way up") {
  const auto context = opengl();
  Composer composer(DisplayPath::interop, Quality::best);
  Canvas canvas({1280, 720}, 1);
  const AppState app_state =
      state_of(device, "euler", {"density=1 + (x > 0.5) + 2 * (y > 0.5)", "end_time=0", "view.range=[1, 4]"});
  const Bitmap image = composer.still(app_state, canvas, false);
  const ColourMap& map = colour_map("magma");
  CHECK(glm::distance(colour_at(image, composer, {0.4, 0.7}), map.at(0)) < 0.02);
  CHECK(glm::distance(colour_at(image, composer, {0.6, 0.7}), map.at(1.0 / 3)) < 0.02);
  CHECK(glm::distance(colour_at(image, composer, {0.4, 0.3}), map.at(2.0 / 3)) < 0.02);
}

ON_EVERY_BACKEND("A field larger than the screen is filtered") {
  const auto context = opengl();
  Composer composer(DisplayPath::interop, Quality::best);
  Canvas canvas({1280, 720}, 1);
  const AppState stripes = state_of(device, "euler",
                                    {"cells=[4096, 8]", "density=sin(pi * 1024 * x) > 0 ? 3 : 1",
                                     "end_time=0", "view.range=[1, 3]", "view.zoom=0.5"});
  const Bitmap image = composer.still(stripes, canvas, false);
  for (int i = 0; i < 20; ++i)
    CHECK(glm::distance(colour_at(image, composer, {0.48 + 0.002 * i, 0.5}), colour_map("magma").at(0.5)) <
          0.05);
}

TEST_CASE("The colour bar of ranks has one band and one whole number for each") {
  const auto context = opengl();
  Composer composer(DisplayPath::host_copy, Quality::best);
  Canvas canvas({1280, 720}, 1);
  const AppState app_state = state_of(*device_for(Backend::cpu), "minimise/himmelblau",
                                      {"starts=900", "view.panes=1", "view.field=basins", "view.mode=flat"});
  const ColourScale scale =
      app_state.scene.colour_settings("basins").scale_for(*app_state.snapshot->field("basins"));
  Settings labels;
  for (const Tick& tick : whole_ticks_for(scale.range, 20)) labels.push_back(tick.text);
  CHECK(labels == Settings{"1", "2", "3", "4"});

  // The bar is the last thing on the right with the map's colours.
  const Bitmap image = composer.still(app_state, canvas, false);
  const auto pixel = [&](int x, int y) {
    const std::size_t i = 3 * (static_cast<std::size_t>(y) * image.size.x + x);
    return glm::vec3(image.rgb[i], image.rgb[i + 1], image.rgb[i + 2]) / 255.0F;
  };
  const auto rows_of = [&](int x, double rank) {
    int rows = 0;
    for (int y = 0; y < image.size.y; ++y)
      rows += glm::distance(pixel(x, y), scale.map->at(scale.fraction_of(rank))) < 0.01 ? 1 : 0;
    return rows;
  };
  int x = image.size.x - 1;
  while (x > 0 && rows_of(x, 1) < 50) --x;
  REQUIRE(x > composer.control_areas().at("pane 1").x.at(0.5));
  for (const double rank : {2, 3, 4}) CHECK(std::abs(rows_of(x, rank) - rows_of(x, 1)) <= 2);
  CHECK(rows_of(x, 1.5) == 0);
}

TEST_CASE("Interop and the host copy draw the same picture", "[cuda]") {
  const auto gpu = device_for(Backend::cuda);
  const auto context = opengl();
  if (gl::driver().renderer.find("NVIDIA") == std::string::npos) SKIP("OpenGL is not on the NVIDIA card");
  const auto drawn = [&](DisplayPath path) {
    Composer composer(path, Quality::best);
    Canvas canvas({1280, 720}, 1);
    composer.still(state_of(*gpu, "shallow-water/dam-break", {"cells=[1203, 751]", "end_time=0"}), canvas,
                   false);
    const Bitmap image = composer.still(
        state_of(*gpu, "shallow-water/dam-break", {"cells=[1203, 751]", "end_time=20"}), canvas, false);
    CHECK(composer.display_path() == path);
    return image.rgb;
  };
  CHECK((drawn(DisplayPath::interop) == drawn(DisplayPath::host_copy)));
}

TEST_CASE("Picking a surface finds the point that was drawn there") {
  const auto context = opengl();
  const AppState app_state =
      state_of(*device_for(Backend::cpu), "euler", {"density=1 + x * y", "end_time=0"});
  const Field& field = app_state.snapshot->fields.front();
  const PictureStyle style{.mode = ViewMode::surface, .colours = {&colour_map("grey"), {1, 2}}};
  const Projection projection({.centre = {0.6, 0.4}, .zoom = 1.3}, {field.extent, 0.3, CameraKind::ground},
                              {800, 600});
  DisplayCache textures(DisplayPath::host_copy);
  Picture picture(Quality::best);
  const Drawable drawable = Drawable::find(*app_state.snapshot, *field.info).value_or(Drawable{});
  picture.draw({textures, drawable, style, projection}, app_state.snapshot);
  const glm::dvec3 target(0.7, 0.6, 0.42);
  CHECK(glm::distance(picture.pick(textures, projection.pixel_of(target)).value_or(Pick{}).position, target) <
        0.01);
  CHECK(!picture.pick(textures, {2, 2}));
}

}  // namespace warpglass::test
