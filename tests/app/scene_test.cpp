// Scene files and --set: what they accept, what they refuse, and that saving loses nothing.
#include "app/scene/library.h"
#include "app/scene/toml/scene_file.h"
#include "compute/simulations/registry.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

const std::string opening = "format = 1\nsimulation = \"shallow-water\"\n";

std::string complaint(const std::string& text) {
  return refusal([&] { parse_scene(text, "a.toml", {}); });
}

}  // namespace

TEST_CASE("Every built-in scene is described, and survives being saved") {
  for (const Scene& scene : built_in_scenes()) {
    INFO(scene.name);
    CHECK(scene.description.size() > 80);
    const Scene again = parse_scene(scene_text(scene), "saved", {});
    CHECK(again.setup.definitions == scene.setup.definitions);
    Values every = with_defaults(scene.type->parameters, scene.setup.parameters);
    CHECK(with_defaults(scene.type->parameters, again.setup.parameters) == every);
    // Only a default that follows other parameters is left unsaid.
    for (const Parameter& parameter : scene.type->parameters) {
      if (parameter.default_for && !scene.setup.parameters.contains(parameter.name))
        every.erase(parameter.name);
    }
    CHECK(again.setup.parameters == every);
    CHECK(std::tie(again.title, again.view, again.panes, again.colours) ==
          std::tie(scene.title, scene.view, scene.panes, scene.colours));
  }
}

TEST_CASE("Every parameter has a label, help, and a default that it accepts") {
  for (const SimulationType* type : simulation_types()) {
    for (const Parameter& parameter : type->parameters) {
      INFO(type->name << " " << parameter.name);
      CHECK(!parameter.label.empty());
      CHECK(parameter.help.ends_with('.'));
      CHECK(parameter.checked(parameter.default_value) == parameter.default_value);
    }
  }
}

TEST_CASE("A bad scene is refused with its cause and line") {
  CHECK_MENTIONS(complaint(opening + "[parameters]\ngravty = 3\n"),
                 "a.toml:4: gravty: unknown key 'gravty'; did you mean 'gravity'?");
  CHECK_MENTIONS(complaint(opening + "[parameters]\ntheta = 3\n"),
                 "a.toml:4: theta: expected a value from 1 to 2, but found '3'");
  CHECK_MENTIONS(complaint(opening + "[parameters]\ngravity = nan\n"), "expected a finite number");
  CHECK_MENTIONS(complaint(opening + "[parameters]\ncells = [4.5, 4]\n"), "expected a whole number");
  CHECK_MENTIONS(complaint(opening + "[parameters]\nx = [2, 1]\n"), "low below high");
  CHECK_MENTIONS(complaint(opening + "[parameters]\nleft = 'opne'\n"), "did you mean 'open'?");
  CHECK_MENTIONS(complaint(opening + "[paramters]\n"), "did you mean 'parameters'?");
  CHECK_MENTIONS(complaint(opening + "[view]\nfield = 'deth'\n"),
                 "a.toml:4: view.field: shallow-water has no field");
  CHECK_MENTIONS(complaint(opening + "[formulas]\nunused = '1 +'\n"), "a.toml:4: formulas.unused: column 4");
  CHECK_MENTIONS(complaint(opening + "[constants]\npi = 3\n"), "already has a meaning");
  CHECK_MENTIONS(complaint(opening + "title = \n"), "a.toml:3:9: not valid TOML");
  CHECK_MENTIONS(complaint(opening + "é = 1\n"), "a.toml:3:1: not valid TOML");
  CHECK_MENTIONS(complaint(opening + "[[:view]]\n"), "a.toml:3:3: not valid TOML");
  CHECK_MENTIONS(complaint("format = 2\nnew_key = 1\n"), "this scene has format 2");
  CHECK_MENTIONS(complaint("format = 1e308\n"), "use a newer Warpglass");
  CHECK_MENTIONS(complaint("format = true\n"), "format: expected the number 1");
  CHECK_MENTIONS(complaint("simulation = 'oiler'\n"), "did you mean 'euler'?");
  std::string deep = "a";
  for (int part = 0; part < 100'000; ++part) deep += ".'='";
  CHECK_MENTIONS(complaint(deep + " = 1\n"), "too many dotted parts");
  CHECK_MENTIONS(refusal([] { load_scene("dam-break"); }), "did you mean 'shallow-water/dam-break'?");
}

TEST_CASE("An error found at start-up still names the line that caused it") {
  const Scene scene = parse_scene(opening + "[parameters]\nsurface = 'x + dma'\n", "a.toml", {});
  try {
    scene.type->create(*device_for(Backend::cpu), scene.setup);
    FAIL("the formula was accepted");
  } catch (const InputError& error) {
    CHECK_MENTIONS(scene.explain(error), "a.toml:4: surface: column 5");
  }
}

TEST_CASE("Assignments take TOML, or else a string") {
  const Scene scene = load_scene("euler/shock-bubble",
                                 Settings{"view.range=[1, 2]", "view.field=mach", "gamma=5/3", "cells=[8, 4]",
                                          "density=1 + x", "constants.bubble=2", "right=WALL"});
  CHECK(scene.get("gamma") == Value(5.0 / 3));
  CHECK(scene.get("density") == Value("1 + x"));
  CHECK(scene.get("constants.bubble") == Value(2));
  CHECK(scene.get("right") == Value("wall"));
  CHECK(scene.colour_settings("mach").range == Interval{1, 2});
  CHECK_MENTIONS(refusal([] { load_scene("euler/shock-bubble", Settings{"bubble=2"}); }),
                 "did you mean 'constants.bubble'?");
}

TEST_CASE("The window's sizes give way to one that is asked for") {
  const Scene scene = load_scene(opening_scene);
  CHECK(scene.sized_for_window(Processor::cpu).get("cells") != scene.get("cells"));
  CHECK(scene.sized_for_window(Processor::integrated_gpu).get("cells") == scene.get("cells"));
  const Scene asked = load_scene(opening_scene, Settings{"cells=[9, 7]"});
  CHECK(asked.sized_for_window(Processor::cpu).get("cells") == Value::pair(9, 7));
  CHECK(asked.sized_for_window(Processor::discrete_gpu).get("cells") == Value::pair(9, 7));
}

TEST_CASE("A scene's files are found beside it, wherever it is saved") {
  const Scratch scratch;
  const std::string text =
      "\xEF\xBB\xBFsimulation = 'shallow-water'\r\n[constants]\r\nb = 1\r\na = 9.81\r\n[parameters]\r\nwave "
      "= 'data/w.txt'\r\n";
  const Scene scene = load_scene(scratch.write("one/a.toml", text));
  CHECK(scene.get("wave") == Value(scratch.path("one/data/w.txt")));
  CHECK(scene.setup.definitions.constants.front().name == "b");
  save_scene(scene, scratch.path("b.toml"));
  CHECK_MENTIONS(bytes_of(scratch.path("b.toml")), "wave = \"one/data/w.txt\"");
  CHECK_MENTIONS(bytes_of(scratch.path("b.toml")), "a = { value = 9.81,");
  CHECK(load_scene(scratch.path("b.toml")).get("wave") == scene.get("wave"));
}

}  // namespace warpglass::test
