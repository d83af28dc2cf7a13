// Draws every built-in scene, and looks for panes that come out blank.
#include <ranges>
#include <set>

#include "app/engine/run/experiment.h"
#include "app/scene/library.h"
#include "app/ui/composer.h"
#include "render/gl/readback.h"
#include "tests/support/process.h"

namespace warpglass::test {
namespace {

/// The scene with few enough cells, rays or bodies to run in a moment on a CPU.
Scene cut_down(const Scene& built_in) {
  Scene scene = built_in.sized_for_window(Processor::cpu);
  const Values values = with_defaults(scene.type->parameters, scene.setup.parameters);
  const Values limits{{"pixels", 64},  {"rays", 4},    {"grid", 10},
                      {"starts", 100}, {"count", 400}, {"size", 128}};
  for (const auto& [key, limit] : limits) {
    if (values.contains(key) && values.at(key).is_number() && values.at(key).number() > limit.number())
      scene.set(key, std::max(limit.number(), scene.declaration(key).limits.low));
  }
  if (scene.type->name == "inpaint") scene.set("size", Value::pair(160, 100));
  if (scene.type->name == "algebraic") scene.set("pixels", 64);
  if (scene.type->name == "correlation") scene.set("galaxies", 3000);
  if (scene.name == "matrix/load-balancing") scene.set("size", Value::List(3, 640));
  if (scene.type->name == "simplify") scene.set("model_triangles", 1500);
  if (values.contains("cells")) {
    Value::List cells = values.at("cells").list();
    for (Value& count : cells) count = std::min(count.number(), cells.size() == 3 ? 14.0 : 48.0);
    scene.set("cells", cells);
  }
  return scene;
}

/// Whether nearly every pixel has the colour of the corner.
bool is_blank(const Bitmap& image) {
  const auto differs = [&](std::size_t pixel) {
    return !std::equal(&image.rgb[3 * pixel], &image.rgb[3 * pixel] + 3, image.rgb.begin());
  };
  return std::ranges::count_if(std::views::iota(std::size_t{0}, image.size.count()), differs) < 20;
}

/// Whether the values vary enough to get different colours.
bool varies(const Field& field, const ColourScale& colours) {
  std::set<int> bands;
  for (const float value : field.values->download()) {
    if (std::isfinite(colours.fraction_of(value)))
      bands.insert(static_cast<int>(4 * std::clamp(colours.fraction_of(value), 0.0, 1.0)));
  }
  return bands.size() > 3;
}

/// Each output is drawn alone, with no title, axes or colour bar that could pass for a picture.
void check_output(Composer& composer, Canvas& canvas, AppState state, const OutputInfo& info) {
  const std::string& name = info.quantity.name;
  if (state.snapshot->absent.contains(name)) return;
  const std::optional<Drawable> drawable = Drawable::find(*state.snapshot, info);
  REQUIRE(drawable);
  state.scene.set("view.panes", 1);
  state.scene.set("view.labels", false);
  state.scene.set("view.field", name);
  state.scene.set("view.zoom", 0.9);
  state.scene.set("view.centre", Value::pair(0.5, 0.5));
  for (const char* mode : {"flat", "surface"}) {
    INFO(name << ", " << mode);
    state.scene.set("view.mode", mode);
    composer.draw(state, canvas, false);
    Readback readback;
    readback.start(canvas);
    const Bitmap image = readback.take();
    CHECK(!is_blank(image));
    // A flat map of one colour would pass that test. Water hides the colours of dry cells, so it is left out.
    const Field* field = drawable.value_or(Drawable{}).field;
    if (field != nullptr && !field->is_volume() && info.liquid.empty() &&
        varies(*field, state.scene.colour_settings(name).scale_for(*field)))
      CHECK(count_colours(image) > 4);
  }
}

}  // namespace

ON_EVERY_BACKEND("Every built-in scene draws its frame, and each of its outputs in both modes") {
  const auto context = opengl();
  Composer composer(DisplayPath::interop, Quality::lively);
  Canvas frame({480, 270}, 1);
  Canvas pane({128, 96}, 1);
  std::set<std::string> checked;
  for (const Scene& built_in : built_in_scenes()) {
    const SimulationType& type = *built_in.type;
    // Diagrams have tests of their own.
    if (type.timing.is_animation() && built_in.name != "divergence/mandelbrot") continue;
    // Exercises all have the same kinds of output.
    if (built_in.exercise && !checked.insert("exercises").second) continue;
    // PoCL takes seconds to compile each formula, and its data reaches OpenGL in one way whatever the scene.
    const bool is_first = checked.insert(type.name).second;
    if (is_opencl_on_cpu(device) && !(is_first && (type.name == "heat" || type.name == "nbody"))) continue;
    INFO(built_in.name);
    AppState state{.scene = is_gpu(device) ? built_in.sized_for_window(Processor::cpu) : cut_down(built_in),
                   .original = built_in};
    const auto simulation = type.create(device, state.scene.setup);
    finish(*simulation, {.position = 0.2 * std::min(type.whole_run(built_in.setup).end_time, 1.0)});
    state.snapshot = std::make_shared<const Snapshot>(simulation->snapshot(state.scene.field_names()));
    CHECK(count_colours(composer.still(state, frame, true)) > 150);
    // A showreel has the outputs of the scene that it is made from.
    if (built_in.name.ends_with("showreel") && !is_gpu(device)) continue;
    for (const std::string& name : state.scene.field_names())
      check_output(composer, pane, state, type.field(name));
  }
}

TEST_CASE("A comparison draws an output that only A has, and measuring one that is absent does no harm") {
  const auto context = opengl();
  const Scene scene =
      load_scene("minimise/himmelblau",
                 Settings{"starts=100", "grid=8", "method=hybrid", "compare.a.method=simplex", "view.panes=1",
                          "view.field=basins", "view.mode=flat", "view.labels=false", "measure.field=basins",
                          "measure.histogram=true", "measure.probes=[[0, 0]]"});
  Experiment experiment(device_for(Backend::cpu), *scene.type, scene.setup);
  finish(experiment, scene.type->whole_run(scene.setup));
  const auto snapshot = std::make_shared<const Snapshot>(experiment.snapshot(scene.shown_fields()));
  REQUIRE(snapshot->absent.contains("basins"));
  CHECK(std::isnan(snapshot->table("probes")->column("probe_1").back()));
  Composer composer(DisplayPath::host_copy, Quality::lively);
  Canvas canvas({480, 270}, 1);
  composer.still({.scene = scene, .original = scene, .snapshot = snapshot}, canvas, false);
  CHECK(composer.control_areas().contains("pane 1 A"));
  CHECK(!composer.control_areas().contains("pane 1"));
}

TEST_CASE("A pane with nothing in it counts as blank") {
  const auto context = opengl();
  Composer composer(DisplayPath::host_copy, Quality::lively);
  Canvas canvas({128, 96}, 1);
  const Scene scene = load_scene("heat", Settings{"view.labels=false"});
  const AppState state{.scene = scene, .original = scene, .snapshot = std::make_shared<const Snapshot>()};
  CHECK(is_blank(composer.still(state, canvas, false)));
}

}  // namespace warpglass::test
