// Finds a lecture by its name: among those built in, in a file, or carried by a video.
#include "app/scene/library.h"

#include "app/lecture/lecture.h"
#include "app/scene/inputs.h"
#include "app/scene/toml/scene_file.h"
#include "app/video/carried_text.h"
#include "compute/base/embedded.h"
#include "compute/base/files.h"
#include "compute/base/text.h"

namespace warpglass {

EmbeddedFiles lecture_files();

namespace {

std::optional<Lecture> read_lecture(const std::string& name) {
  const std::filesystem::path path(name);
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path, ignored) || std::filesystem::is_fifo(path, ignored)) {
    if (is_data_file(path)) return std::nullopt;
    const std::optional<std::string> carried = carried_text(path);
    return parse_lecture(carried ? *carried : read_text(path, Scene::max_bytes), name, path.parent_path());
  }
  if (!name.starts_with("lectures/") || path.has_extension()) return std::nullopt;
  std::vector<std::string> names;
  for (const auto& [known, title] : built_in_lectures()) {
    if (names.emplace_back(known) == name)
      return parse_lecture(std::string(embedded(lecture_files(), name + ".toml")), name, {});
  }
  throw InputError("there is no lecture " + excerpt(name) + suggestion(name, names));
}

}  // namespace

const std::vector<std::pair<std::string, std::string>>& built_in_lectures() {
  static const auto lectures = [] {
    std::vector<std::pair<std::string, std::string>> all;
    for (const auto& [path, text] : lecture_files()) {
      // Reading a whole lecture would open all its scenes.
      constexpr std::string_view key = "\nlecture = ";
      const std::string_view rest = text.substr(text.find(key) + key.size());
      all.emplace_back(path.substr(0, path.rfind('.')),
                       parse_value(std::string(rest.substr(0, rest.find('\n')))).typed());
    }
    return all;
  }();
  return lectures;
}

std::vector<std::filesystem::path> input_files(const Lecture& lecture) {
  std::vector<std::filesystem::path> files;
  if (!is_own_picture(lecture.name)) files.emplace_back(lecture.name);
  for (const LectureStep& step : lecture.steps) {
    for (const std::filesystem::path& file : input_files(step.scene)) {
      if (std::ranges::count(files, file) == 0) files.push_back(file);
    }
  }
  return files;
}

std::shared_ptr<const Lecture> find_lecture(const std::string& name,
                                            std::span<const std::string> assignments) {
  std::optional<Lecture> lecture = read_lecture(name);
  if (!lecture) return nullptr;
  for (const std::string& assignment : assignments) {
    const std::string key(trimmed(assignment.substr(0, assignment.find('='))));
    const auto has_key = [&key](const LectureStep& step) { return step.scene.get(key).has_value(); };
    // If no step has the key, the first step reports it as unknown.
    const bool is_known = std::ranges::any_of(lecture->steps, has_key);
    for (LectureStep& step : lecture->steps) {
      if (has_key(step) || !is_known) apply_assignments(step.scene, std::span(&assignment, 1));
    }
  }
  for (const LectureStep& step : lecture->steps) proofread(step.scene);
  return std::make_shared<const Lecture>(std::move(*lecture));
}

}  // namespace warpglass
