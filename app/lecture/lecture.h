// A lecture, and its TOML. docs/lectures.md describes the format.
#pragma once

#include "app/scene/scene.h"

namespace warpglass {

struct StepWords {
  std::string title;
  std::string caption;
  std::string notes;  ///< For the presenter alone.
};

struct LectureStep : StepWords {
  Scene scene;  ///< With the changes of this step, and of those before it in the same run.
  /// The step that opened the scene. Between steps that share it, the run goes on if it can.
  std::size_t opening = 0;
  bool restarts = false;
  std::vector<std::string> controls;  ///< Scene keys.
  double seconds = 0;                 ///< In a video.
};

struct Lecture {
  static constexpr int format = 1;
  static constexpr std::size_t max_steps = 1000;
  static constexpr std::size_t max_controls = 5;

  std::string name;  ///< A built-in name, or a file's path.
  std::string title;
  std::vector<LectureStep> steps;  ///< At least one.
};

/// A place in a lecture.
struct Slide {
  std::shared_ptr<const Lecture> lecture;
  std::size_t index = 0;

  [[nodiscard]] const LectureStep& step() const { return lecture->steps.at(index); }
  bool operator==(const Slide&) const = default;
};

/// Nothing if the text is not a lecture's. Throws InputError if it is a bad one.
std::optional<Lecture> parse_lecture(const std::string& text, const std::string& name,
                                     const std::filesystem::path& folder);

/// By a built-in name or a path; null if that is no lecture. Each of `assignments`, as --set gives them,
/// changes every step that has its key. Throws InputError.
std::shared_ptr<const Lecture> find_lecture(const std::string& name,
                                            std::span<const std::string> assignments = {});

/// All that its steps read, and its own file.
std::vector<std::filesystem::path> input_files(const Lecture& lecture);
/// The lecture as the video `file` carries it: every step's whole scene, but no notes and no comments.
std::string carried_lecture(const Lecture& lecture, const std::filesystem::path& file);

/// Their names, and their titles.
const std::vector<std::pair<std::string, std::string>>& built_in_lectures();

/// Adds a step that shows `scene` to the end of a lecture file, or starts one, and gives its number. The rest
/// of the file stays as it was written. `scene` has the window's sizes for `processor`. Throws InputError or
/// RunError.
std::size_t append_step(const std::filesystem::path& path, const StepWords& words, const Scene& scene,
                        Processor processor);

}  // namespace warpglass
