// Reads a lecture from TOML. Each step gets a whole scene: a new one, or the last step's with its own
// changes.
#include "app/lecture/lecture.h"
#include "app/scene/inputs.h"
#include "app/scene/library.h"
#include "app/scene/timeline/schedule.h"
#include "app/scene/toml/scene_file.h"
#include "app/scene/toml/toml_reader.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

class LectureReader : public TomlReader {
 public:
  using TomlReader::TomlReader;

  [[nodiscard]] Lecture read(const toml::table& file) const {
    check_format(file, "lecture", Lecture::format);
    require_keys(file, "", {"format", "lecture", "theme", "results", "steps"});
    const toml::node* steps = file.get("steps");
    if (steps == nullptr)
      throw InputError(file_name() + ": the lecture has no steps; each is a table headed [[steps]]");
    if (!steps->is_array_of_tables() || steps->as_array()->size() > Lecture::max_steps)
      refuse(*steps, "steps",
             formatted("expected from 1 to {} tables, each headed [[steps]]", Lecture::max_steps));
    Lecture lecture{file_name(), text_or(file, "lecture", std::filesystem::path(file_name()).stem())};
    std::size_t bytes = 0;
    for (const toml::node& step : *steps->as_array()) {
      lecture.steps.push_back(read_step(file, *step.as_table(), lecture.steps));
      located(step, "steps", [&] { check_confinement(lecture.steps.back().scene, folder()); });
      // Each step holds a whole scene, however few words made it.
      bytes += scene_text(lecture.steps.back().scene).size();
      located(step, "the scenes of all steps so far", [bytes] { require_room_for_toml(bytes); });
    }
    return lecture;
  }

 private:
  [[nodiscard]] Scene opened(const toml::table& file, const toml::table& table, std::size_t number) const {
    const bool is_inline = table.contains("scene_text");
    const char* key = is_inline ? "scene_text" : "scene";
    const std::string given = text_or(table, key, "");
    std::error_code ignored;
    const bool is_file = std::filesystem::path(given).has_extension() ||
                         std::filesystem::is_regular_file(folder() / given, ignored);
    Scene scene = located(*table.get(key), key, [&] {
      if (!is_inline) return load_scene(is_file ? (folder() / given).string() : given);
      Scene own = parse_scene(given, "its text", folder());
      check_inputs(own, folder());
      return own;
    });
    if (is_inline)
      scene.name = formatted("{}-step-{}", std::filesystem::path(file_name()).stem().string(), number);
    scene.set("view.theme", "light");
    if (const toml::node* theme = file.get("theme")) set(scene, "view.theme", *theme);
    if (const toml::node* results = file.get("results");
        results != nullptr && std::ranges::count(scene.type->parameters, "results", &Parameter::name) > 0)
      set(scene, "results", *results);
    return scene;
  }

  [[nodiscard]] std::vector<std::string> controls_of(const toml::node& node, const Scene& scene) const {
    const Value given = located(node, "controls", [&] { return value(node); });
    std::vector<std::string> keys;
    for (const Value& key : given.is_list() ? given.list() : Value::List{given}) {
      std::ignore = located(node, "controls", [&] { return scene.declaration(key.typed()); });
      if (std::ranges::count(keys, key.typed()) == 0) keys.push_back(key.typed());
    }
    if (keys.size() > Lecture::max_controls)
      refuse(node, "controls", formatted("a step has room for {} at most", Lecture::max_controls));
    return keys;
  }

  [[nodiscard]] LectureStep read_step(const toml::table& file, const toml::table& table,
                                      std::span<const LectureStep> before) const {
    require_keys(table, "steps",
                 {"title", "caption", "notes", "scene", "scene_text", "set", "same_run", "restart",
                  "controls", "seconds"});
    const bool opens = table.contains("scene") || table.contains("scene_text");
    if (!opens && before.empty())
      refuse(table, "steps", "the first step needs a line such as scene = \"shallow-water/dam-break\"");
    if (table.contains("scene") && table.contains("scene_text"))
      refuse(table, "steps", "a step has either a scene or a scene_text");
    LectureStep step{{},
                     opens ? opened(file, table, before.size() + 1) : before.back().scene,
                     opens ? before.size() : before.back().opening};
    step.title = text_or(table, "title", opens ? step.scene.title : before.back().title);
    step.caption = text_or(table, "caption", "");
    step.notes = text_or(table, "notes", "");

    std::vector<Entry> changes = nested_entries(table.get("set"), "set");
    // The field is set first, since the colour keys beside it are those of the new field.
    std::ranges::stable_partition(changes,
                                  [](const Entry& entry) { return entry.first == "set.view.field"; });
    std::vector<std::string> keys;
    for (const Entry& change : changes) {
      const std::string key = keys.emplace_back(change.first.substr(std::string_view("set.").size()));
      set_overriding_keyframes(step.scene, key,
                               located(*change.second, key, [&] { return value(*change.second); }),
                               location_of(*change.second), folder());
    }
    for (const std::string& key : step.scene.replaced_by(keys)) step.scene.set(key, "");

    const auto checked = [&](const char* key, const Parameter& parameter, const Value& fallback) {
      const toml::node* node = table.get(key);
      return node == nullptr ? fallback
                             : located(*node, key, [&] { return parameter.checked(value(*node)); });
    };
    constexpr double usual_seconds = 8;
    if (checked("same_run", {.kind = ParameterKind::flag}, false).flag() && !before.empty() &&
        before.back().scene.type == step.scene.type)
      step.opening = before.back().opening;
    step.restarts = checked("restart", {.kind = ParameterKind::flag}, false).flag();
    step.seconds = checked("seconds", {.limits = {0.1, 3600}},
                           step.scene.timeline->end_seconds() > 0 ? video_seconds(step.scene) : usual_seconds)
                       .number();
    if (const toml::node* controls = table.get("controls"))
      step.controls = controls_of(*controls, step.scene);
    return step;
  }
};

}  // namespace

std::optional<Lecture> parse_lecture(const std::string& text, const std::string& name,
                                     const std::filesystem::path& folder) {
  const LectureReader reader(name, folder);
  const toml::table file = reader.parse(text);
  if (!is_lecture(file)) return std::nullopt;
  return reader.read(file);
}

}  // namespace warpglass
