#include "app/scene/library.h"

#include "app/scene/scene_file.h"
#include "compute/catalogue.h"
#include "compute/core/embedded.h"
#include "compute/core/text.h"
#include "compute/io/files.h"

namespace warpglass {

EmbeddedFiles scene_files();

namespace {

Scene find_scene(const std::string& name) {
  std::vector<std::string> names;
  for (const Scene& scene : built_in_scenes()) {
    if (scene.name == name) return scene;
    names.push_back(scene.name);
  }
  const std::filesystem::path path(name);
  std::error_code ignored;
  if (path.has_extension() || std::filesystem::is_regular_file(path, ignored)) {
    return parse_scene(read_text(path), name, path.parent_path());
  }
  for (const SimulationType* type : catalogue()) {
    if (type->name == name) return Scene(*type);
  }
  const auto same_ending =
      std::ranges::find_if(names, [&](const std::string& each) { return each.ends_with("/" + name); });
  throw InputError("there is no scene or file " + excerpt(name) +
                   suggestion(same_ending != names.end() ? *same_ending : name, names));
}

}  // namespace

const std::vector<Scene>& built_in_scenes() {
  static const std::vector<Scene> scenes = [] {
    std::vector<Scene> all;
    for (const SimulationType* type : catalogue()) {
      for (const auto& [path, text] : scene_files()) {
        if (!path.starts_with(type->name + "/")) continue;
        all.push_back(parse_scene(std::string(text), std::string(path.substr(0, path.rfind('.'))), {}));
      }
    }
    return all;
  }();
  return scenes;
}

Scene load_scene(const std::string& name, std::span<const std::string> assignments) {
  Scene scene = find_scene(name);
  apply_assignments(scene, assignments);
  return scene;
}

void apply_assignments(Scene& scene, std::span<const std::string> assignments) {
  // The colour keys are those of the field that is finally shown, in whatever order they were typed.
  std::vector<std::string> ordered(assignments.begin(), assignments.end());
  std::ranges::stable_partition(ordered,
                                [](const std::string& each) { return each.starts_with("view.field="); });
  for (const std::string& assignment : ordered) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos)
      throw InputError("--set needs KEY=VALUE, but got " + excerpt(assignment));
    scene.set(std::string(trimmed(assignment.substr(0, equals))),
              parse_value(std::string(trimmed(assignment.substr(equals + 1)))), "--set");
  }
}

}  // namespace warpglass
