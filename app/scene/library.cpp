// Tries each kind of name in turn, and then applies the --set assignments.
#include "app/scene/library.h"

#include "app/scene/exercise/exercise.h"
#include "app/scene/inputs.h"
#include "app/scene/toml/scene_file.h"
#include "app/video/carried_text.h"
#include "compute/base/embedded.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/simulations/registry.h"

namespace warpglass {

EmbeddedFiles scene_files();

namespace {

std::string without_extension(std::string_view path) { return std::string(path.substr(0, path.rfind('.'))); }

bool lists_extension(const SimulationType& type, const std::filesystem::path& path) {
  return std::ranges::count(type.file_extensions, lower_case(path.extension().string())) > 0;
}

bool recognises(const SimulationType& type, const std::filesystem::path& path) {
  try {
    return type.recognises_file && type.recognises_file(path);
  } catch (const InputError&) {
    return false;  // Another reader may have wider limits.
  }
}

/// The parameters among the assignments, which may say how a data file is read.
Values reading_options(const SimulationType& type, std::span<const std::string> assignments) {
  Scene trial(type);
  for (const std::string& assignment : assignments) {
    const std::string_view key = trimmed(std::string_view(assignment).substr(0, assignment.find('=')));
    if (std::ranges::count(type.parameters, key, &Parameter::name) > 0)
      apply_assignments(trial, std::span(&assignment, 1));
  }
  return trial.setup.parameters;
}

Scene read_scene(const std::filesystem::path& path, std::span<const std::string> assignments) {
  const std::optional<std::string> carried = carried_text(path, is_data_file(path));
  if (const SimulationType* reader = carried ? nullptr : reader_of(path, simulation_types())) {
    try {
      Scene scene = parse_scene(
          reader->scene_for_file(std::filesystem::absolute(path), reading_options(*reader, assignments)),
          path, path.parent_path());
      // The lines of a scene that was made here are not those of the user's file.
      scene.origins.clear();
      return scene;
    } catch (const InputError& error) {
      if (lower_case(path.extension().string()) != ".png") throw;
      throw InputError(formatted(
          "{}. It carries no scene either: editing or uploading a picture may lose that", error.what()));
    }
  }
  const std::filesystem::path take = std::filesystem::path(path).replace_extension(".toml");
  const bool cut_short = carried && carried->ends_with(take_is_beside);
  if (cut_short && take != path && std::filesystem::exists(take)) return read_scene(take, {});
  const auto text =
      std::make_shared<const std::string>(carried ? *carried : read_text(path, Scene::max_bytes));
  Scene scene = parse_scene(*text, path, path.parent_path());
  if (path != scene_from_window) check_confinement(scene, path.parent_path());
  if (!carried) scene.source = text;
  if (cut_short) {
    scene.notes.push_back("This recording was cut short and its take, " + take.string() +
                          ", is missing; so this is only the scene that it began with.");
  }
  return scene;
}

Scene find_scene(const std::string& name, std::span<const std::string> assignments) {
  std::vector<std::string> names;
  for (const Scene& scene : built_in_scenes()) {
    if (scene.name == name) return scene;
    names.push_back(scene.name);
  }
  const std::filesystem::path path(name);
  if (name.starts_with("lectures/") && !path.has_extension())
    throw InputError(name + " names a lecture, and not a scene. The window and `render` take lectures");
  std::error_code ignored;
  if (path.has_extension() || std::filesystem::is_regular_file(path, ignored) ||
      std::filesystem::is_fifo(path, ignored))
    return read_scene(path, assignments);
  for (const SimulationType* type : simulation_types()) {
    if (type->name == name) return Scene(*type);
  }
  const auto same_ending =
      std::ranges::find_if(names, [&](const std::string& each) { return each.ends_with("/" + name); });
  throw InputError("there is no scene or file " + excerpt(name) +
                   suggestion(same_ending != names.end() ? *same_ending : name, names));
}

}  // namespace

bool is_data_file(const std::filesystem::path& path) {
  return std::ranges::any_of(simulation_types(),
                             [&](const SimulationType* type) { return lists_extension(*type, path); });
}

const SimulationType* reader_of(const std::filesystem::path& path,
                                std::span<const SimulationType* const> types) {
  const SimulationType* best = nullptr;
  for (const SimulationType* type : types) {
    if (!lists_extension(*type, path)) continue;
    if (recognises(*type, path)) return type;
    if (best == nullptr || (best->recognises_file && !type->recognises_file)) best = type;
  }
  return best;
}

Values dropped_parameters(const Scene& scene, std::span<const std::string> files) {
  if (!scene.type->take_dropped_file) return {};
  Values all = with_defaults(scene.type->parameters, scene.setup.parameters);
  Values changes;
  for (const std::string& file : files) {
    if (first_bytes(file, 4) == "\x89PNG" && carried_text(file, true)) return {};
    for (const auto& [key, value] : scene.type->take_dropped_file(all, file)) all[key] = changes[key] = value;
  }
  return changes;
}

Scene built_in_scene(const std::string& name) {
  std::vector<std::string> names;
  for (const auto& [path, text] : scene_files()) {
    if (names.emplace_back(without_extension(path)) != name) continue;
    Scene scene = parse_scene(std::string(text), name, {});
    // No file can give its own exercise a name with a folder in it.
    if (scene.exercise && name.starts_with(KernelExercise::built_in_folder)) {
      KernelExercise exercise = *scene.exercise;
      exercise.name = name;
      scene.exercise = std::make_shared<const KernelExercise>(std::move(exercise));
    }
    return scene;
  }
  throw InputError("there is no built-in scene " + excerpt(name) + suggestion(name, names));
}

const std::vector<Scene>& built_in_scenes() {
  static const std::vector<Scene> scenes = [] {
    std::vector<Scene> all;
    for (const SimulationType* type : simulation_types()) {
      for (const auto& [path, text] : scene_files()) {
        if (path.starts_with(type->name + "/")) all.push_back(built_in_scene(without_extension(path)));
      }
      // A showreel comes after the scenes that it shows off.
      std::ranges::stable_partition(all,
                                    [&](const Scene& each) { return each.name != type->name + "/showreel"; });
    }
    for (const auto& [path, text] : scene_files()) {
      if (path.starts_with(KernelExercise::built_in_folder))
        all.push_back(built_in_scene(without_extension(path)));
    }
    return all;
  }();
  return scenes;
}

Scene load_scene(const std::string& name, std::span<const std::string> assignments) {
  Scene scene = find_scene(name, assignments);
  apply_assignments(scene, assignments);
  check_inputs(scene, std::filesystem::path(name).parent_path());
  return scene;
}

void apply_assignments(Scene& scene, std::span<const std::string> assignments) {
  // The colour keys are those of the field that is finally shown, in whatever order they were typed.
  std::vector<std::string> ordered(assignments.begin(), assignments.end());
  std::ranges::stable_partition(ordered,
                                [](const std::string& each) { return each.starts_with("view.field="); });
  std::vector<std::string> keys;
  for (const std::string& assignment : ordered) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos)
      throw InputError("--set needs KEY=VALUE, but got " + excerpt(assignment));
    const std::string key = keys.emplace_back(trimmed(assignment.substr(0, equals)));
    const std::string text(trimmed(assignment.substr(equals + 1)));
    const Value value = parse_value(text);
    // A column's name may be digits with underscores, which TOML takes for one number.
    const bool is_name =
        value.is_number() && text.find('_') != std::string::npos && scene.get(key).value_or(0).is_text();
    set_overriding_keyframes(scene, key, is_name ? Value(text) : value, "--set");
  }
  for (const std::string& key : scene.replaced_by(keys)) scene.set(key, "");
}

}  // namespace warpglass
