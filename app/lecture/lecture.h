// A lecture, and its TOML. docs/lectures.md describes the format.
#pragma once

#include "app/lecture/figure.h"
#include "app/scene/scene.h"

namespace warpglass {

/// A question of the lecturer's own. Each of its texts is Markdown.
struct StepQuestion {
  static constexpr std::size_t max_choices = 6;

  std::string text;  ///< Empty if the step has no question.
  std::vector<std::string> choices;
  std::string answer;

  struct Verdict {
    std::optional<std::size_t> right_choice;
    std::string explanation;
  };
  /// The choice that the answer starts with, by its words or its letter, and the rest of the answer.
  [[nodiscard]] Verdict verdict() const;
  bool operator==(const StepQuestion&) const = default;
};

/// All that a step shows, including what it takes over from the steps before it.
struct LectureStep {
  std::string title;
  std::string caption;
  std::string notes;  ///< For the presenter alone.
  std::string text;   ///< Markdown.
  StepFigure figure;
  StepQuestion question;

  /// Null if the step shows none. It has the changes of this step, and of those before it in the same run.
  std::shared_ptr<const Scene> scene;
  std::string scene_hash;    ///< The same for steps whose scenes are the same, in any lecture.
  std::string scene_origin;  ///< The built-in name or the file that the scene began as. Empty for scene_text.
  /// The index of the step that opened the scene. Between steps that share it, the run goes on if it can.
  std::size_t opening = 0;
  bool restarts = false;
  std::vector<std::string> controls;  ///< The scene keys that get a control on the slide.
  double seconds = 8;                 ///< How long the step lasts in a video.

  /// Sets the scene and its hash. Returns the length of the scene's text.
  std::size_t show(Scene shown);
  /// Whether it opens with something hidden: the answer to its own question, or to a lesson's.
  [[nodiscard]] bool hides_answer() const;
  /// The title; or for a step with none, a few words on what it shows.
  [[nodiscard]] std::string label() const;
  /// What the presenter's view shows.
  [[nodiscard]] std::string notes_with_answer() const {
    return (question.answer.empty() ? "" : "Answer: " + question.answer + "\n\n") + notes;
  }
};

struct Lecture {
  static constexpr int format = 1;
  static constexpr std::size_t max_steps = 1000;
  static constexpr std::size_t max_controls = 5;
  static constexpr std::size_t max_markdown_bytes = 20'000;

  std::string name;  ///< A built-in name, or a file's path.
  std::string title;
  std::vector<LectureStep> steps;  ///< At least one.
  std::string theme = "light";
  std::string text;                      ///< The TOML that it was read from.
  std::filesystem::path folder;          ///< Where that text's relative paths start.
  std::filesystem::path file;            ///< The TOML file. Empty for a built-in lecture, a pipe or a video.
  std::vector<std::string> assignments;  ///< What --set has changed.
  std::vector<std::string> notes;        ///< What the user should know on opening it.
};

/// One step of a lecture, as a handle that keeps the lecture alive.
struct Slide {
  std::shared_ptr<const Lecture> lecture;
  std::size_t index = 0;

  [[nodiscard]] const LectureStep& step() const { return lecture->steps.at(index); }
  [[nodiscard]] bool is_last() const { return index + 1 == lecture->steps.size(); }
  /// The same for slides that look the same, wherever they stand in their lectures.
  [[nodiscard]] std::string appearance() const;
  /// Whether a handout or a video must reveal the answer here, since the next step does not.
  [[nodiscard]] bool needs_revealing() const;
  bool operator==(const Slide&) const = default;
};

/// Nothing if the text is not a lecture's. Throws InputError if it is a bad one.
std::optional<Lecture> parse_lecture(const std::string& text, const std::string& name,
                                     const std::filesystem::path& folder);

/// Reads the one step of `text` as though it followed `before`. Throws InputError.
LectureStep parse_step(const std::string& text, const std::string& name, const std::filesystem::path& folder,
                       std::span<const LectureStep> before);

/// Finds a lecture by a built-in name or a path; null if that is no lecture. Each of `assignments`, as --set
/// gives them, changes every step that has its key and can take its value. Throws InputError.
std::shared_ptr<const Lecture> find_lecture(const std::string& name,
                                            std::span<const std::string> assignments = {});

/// Finds what is wrong with a scene short of running it: a formula that does not parse, a file that is
/// missing, or bad recorded timings. Throws InputError, which says where the key was set.
void proofread(const Scene& scene);
/// Throws InputError, which names the step, if a picture or a page of a PDF cannot be shown.
void check_figures(const Lecture& lecture);

/// The files that the lecture's steps read, and its own.
std::vector<std::filesystem::path> input_files(const Lecture& lecture);
/// The steps as the picture or video `file` carries them: each one whole, but with no notes and no comments.
std::string carried_lecture(const Lecture& lecture, std::span<const LectureStep> steps,
                            const std::filesystem::path& file);

/// The name and the title of each built-in lecture, in the order of the course.
const std::vector<std::pair<std::string, std::string>>& built_in_lectures();

}  // namespace warpglass
