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
  /// The index of the step that opened the scene. Between steps that share it, the run goes on if it can.
  std::size_t opening = 0;
  bool restarts = false;
  std::vector<std::string> controls;  ///< The scene keys that get a control on the slide.
  double seconds = 0;                 ///< How long the step lasts in a video.
};

struct Lecture {
  static constexpr int format = 1;
  static constexpr std::size_t max_steps = 1000;
  static constexpr std::size_t max_controls = 5;

  std::string name;  ///< A built-in name, or a file's path.
  std::string title;
  std::vector<LectureStep> steps;  ///< At least one.
};

/// One step of a lecture, as a handle that keeps the lecture alive.
struct Slide {
  std::shared_ptr<const Lecture> lecture;
  std::size_t index = 0;

  [[nodiscard]] const LectureStep& step() const { return lecture->steps.at(index); }
  bool operator==(const Slide&) const = default;
};

/// Nothing if the text is not a lecture's. Throws InputError if it is a bad one.
std::optional<Lecture> parse_lecture(const std::string& text, const std::string& name,
                                     const std::filesystem::path& folder);

/// Finds a lecture by a built-in name or a path; null if that is no lecture. Each of `assignments`, as --set
/// gives them, changes every step that has its key. Throws InputError.
std::shared_ptr<const Lecture> find_lecture(const std::string& name,
                                            std::span<const std::string> assignments = {});

/// Finds what is wrong with a scene short of running it: a formula that does not parse, a file that is
/// missing, or bad recorded timings. Throws InputError, which says where the key was set.
void proofread(const Scene& scene);

/// The files that the lecture's steps read, and its own.
std::vector<std::filesystem::path> input_files(const Lecture& lecture);
/// The lecture as the video `file` carries it: every step's whole scene, but no notes and no comments.
std::string carried_lecture(const Lecture& lecture, const std::filesystem::path& file);

/// The name and the title of each built-in lecture.
const std::vector<std::pair<std::string, std::string>>& built_in_lectures();

/// Adds a step that shows `scene` to the end of a lecture file, or starts one, and gives its number. The rest
/// of the file stays as it was written. `scene` has the window's sizes for `processor`. Throws InputError or
/// RunError.
std::size_t append_step(const std::filesystem::path& path, const StepWords& words, const Scene& scene,
                        Processor processor);

}  // namespace warpglass
