// Lectures as text: one more step for a file, and a whole lecture for a video to carry.
#include "app/lecture/lecture.h"
#include "app/scene/inputs.h"
#include "app/scene/library.h"
#include "app/scene/toml/scene_file.h"
#include "compute/base/files.h"
#include "compute/io/output_guard.h"

namespace warpglass {
namespace {

/// The changes that turn `start` into `wanted`. Nothing if setting keys cannot do that.
std::optional<Changes> changes_from(const Scene& start, Scene wanted, Processor processor) {
  const Scene made = start.sized_for_window(processor);
  if (made.type != wanted.type || setup_keys(made) != setup_keys(wanted)) return std::nullopt;
  wanted.set("view.theme", made.get("view.theme").value_or("light"));  // That is the lecture's to choose.
  Changes changes = changes_between(made, wanted);
  if (made.varied != wanted.varied)
    changes.emplace_back("sweep.vary", Value::List(wanted.varied.begin(), wanted.varied.end()));
  return changes;
}

std::string set_lines(const Changes& changes, const Scene& scene) {
  Value::List controls;
  std::string lines;
  for (const auto& [key, value] : changes) {
    lines += toml_line(key.find('.') == std::string::npos ? key : Value(key).literal(), value);
    // What the lecturer has moved is what they will want to move again.
    if (is_setup_key(key) && !value.is_list() && controls.size() < 3 &&
        (scene.declaration(key).kind != ParameterKind::formula || scene.declaration(key).is_numeric(value)))
      controls.emplace_back(key);
  }
  return (controls.empty() ? "" : toml_line("controls", controls)) +
         (lines.empty() ? "" : "[steps.set]\n" + lines);
}

std::string scene_text_line(const std::string& text) {
  return text.find("'''") == std::string::npos ? "scene_text = '''\n" + text + "'''\n"
                                               : toml_line("scene_text", text);
}

std::string scene_lines(const Scene& scene, const LectureStep* previous, Processor processor,
                        const std::filesystem::path& folder) {
  if (previous != nullptr && previous->scene.name == scene.name) {
    if (const auto changes = changes_from(previous->scene, scene, processor))
      return set_lines(*changes, scene);
  }
  // A scene from a file is written out, since that file may change or go.
  const auto built_in = std::ranges::find(built_in_scenes(), scene.name, &Scene::name);
  if (built_in != built_in_scenes().end()) {
    if (const auto changes = changes_from(*built_in, scene, processor))
      return toml_line("scene", scene.name) + set_lines(*changes, scene);
  }
  return scene_text_line(scene_text(scene, folder));
}

}  // namespace

std::string carried_lecture(const Lecture& lecture, const std::filesystem::path& file) {
  std::string text = toml_line("format", Lecture::format) + toml_line("lecture", lecture.title);
  for (const LectureStep& step : lecture.steps) {
    text += "\n[[steps]]\n" + toml_line("title", step.title) + toml_line("caption", step.caption) +
            toml_line("seconds", step.seconds) +
            toml_line("controls", Value::List(step.controls.begin(), step.controls.end())) +
            toml_line("same_run", &step != &lecture.steps[step.opening]) +
            toml_line("restart", step.restarts) +
            toml_line("set.view.theme", step.scene.get("view.theme").value_or("light")) +
            scene_text_line(scene_text(shareable(step.scene, OutputLocation::of_file(file))));
  }
  return text;
}

std::size_t append_step(const std::filesystem::path& path, const StepWords& words, const Scene& scene,
                        Processor processor) {
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  OutputGuard(input_files(scene), Replace::writable).check(path);
  const OutputLock lock(path);
  std::error_code ignored;
  const bool is_new = !std::filesystem::exists(path, ignored) || std::filesystem::is_empty(path, ignored);
  std::string text = is_new
                         ? toml_line("format", Lecture::format) + toml_line("lecture", path.stem().string())
                         : read_text(path, Scene::max_bytes);
  const std::optional<Lecture> lecture = is_new ? std::nullopt : parse_lecture(text, path, folder);
  if (!is_new && !lecture) throw InputError(path.string() + " is not a lecture, so no step was added to it");

  text += (text.ends_with('\n') ? "" : "\n") + ("\n[[steps]]\n" + toml_line("title", words.title)) +
          toml_line("caption", words.caption) + toml_line("notes", words.notes) +
          scene_lines(scene, lecture ? &lecture->steps.back() : nullptr, processor, folder);
  vouch_for(scene, folder);
  // A file that would not open again is not written.
  const std::size_t steps = parse_lecture(text, path, folder).value_or(Lecture{}).steps.size();
  save_file(path, text);
  return steps;
}

}  // namespace warpglass
