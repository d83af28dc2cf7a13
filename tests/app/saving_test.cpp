// Saving over a scene file changes only what the user changed.
#include "app/scene/library.h"
#include "app/scene/toml/scene_file.h"
#include "tests/support/scripted_user.h"

namespace warpglass::test {
namespace {

const std::string own_scene = R"(# For the thesis: do not coarsen.
simulation = "heat"

[constants]
warm = { value = 3, min = 0, max = 9, label = "Wärme" }  # °C

[parameters]
cells = [2048, 2048]   # converged
diffusivity = 1e-2     # copper
initial = "warm * x"

[window.cpu]
cells = [16, 16]

[window.gpu]
cells = [512, 512]
)";

std::string with(std::string text, const std::string& part, const std::string& replacement) {
  return text.replace(text.find(part), part.size(), replacement);
}

}  // namespace

TEST_CASE("Saving keeps a scene's size, its window's sizes and its comments", "[runner]") {
  const Scratch scratch;
  const std::string file = scratch.write("own.toml", own_scene);
  ScriptedUser user(*device_for(Backend::cpu), load_scene(file));
  user.act(command::Save{file});
  CHECK(bytes_of(file) == own_scene);

  user.act(command::Set{{{"diffusivity", 0.5}, {"constants.warm", 4}, {"left", "open"}}});
  user.act(command::Save{file});
  const std::string changed = with(with(with(own_scene, "1e-2", "0.5"), "value = 3", "value = 4"),
                                   "warm * x\"\n", "warm * x\"\nleft = \"open\"\n");
  CHECK(bytes_of(file) == changed);

  // An edit made in another program meanwhile stays too.
  std::ignore = scratch.write("own.toml", with(changed, "warm * x", "warm * y"));
  user.act(command::Set{{{"diffusivity", 0.25}}});
  user.act(command::Save{file});
  CHECK(bytes_of(file) == with(with(changed, "warm * x", "warm * y"), "0.5", "0.25"));

  user.act(command::Save{scratch.path("copy.toml")});
  const Scene copy = load_scene(scratch.path("copy.toml"));
  CHECK(copy.get("cells") == Value::pair(2048, 2048));
  CHECK(copy.cpu_window.at("cells") == Value::pair(16, 16));

  // As after a crash, the scene comes from a copy that has no comments.
  std::ignore = scratch.write("own.toml", changed);
  user.act(command::Open{scratch.path("copy.toml")});
  user.act(command::Save{file});
  CHECK(bytes_of(file) == with(changed, "0.5", "0.25"));
}

TEST_CASE("Any edit of any built-in scene's text opens as the edited scene") {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_file("resources/scenes"))) {
    if (entry.path().extension() != ".toml") continue;
    INFO(entry.path().string());
    const std::string text = bytes_of(entry.path());
    const Scene before = parse_scene(text, "a.toml", {});
    Scene after = before;
    if (after.panes.size() == 1) after.panes.push_back(before.panes.front());
    apply_assignments(after, Settings{"view.zoom=2.5", "view.colour_map=viridis", "view.panes.2.contours=7",
                                      "render.fps=24", "timeline.captions=[[0, 1, \"Ünï\"]]"});
    for (const Constant& constant : before.setup.definitions.constants)
      after.set("constants." + constant.name, constant.value + 1);
    const std::string edited = edited_text(text, "a.toml", {}, before, after);
    CHECK(changes_between(parse_scene(edited, "a.toml", {}), after).empty());
    Scene single = after;
    single.panes.resize(1);
    const std::string cut = edited_text(edited, "a.toml", {}, after, single);
    CHECK(changes_between(parse_scene(cut, "a.toml", {}), single).empty());
    CHECK(parse_scene(edited_text(cut, "a.toml", {}, single, after), "a.toml", {}).panes.size() ==
          after.panes.size());
    CHECK(std::ranges::count(edited, '#') == std::ranges::count(text, '#'));
  }
}

}  // namespace warpglass::test
