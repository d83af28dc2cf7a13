// The two things that pass between the engine and the panels: what a frame shows, and what the user asks.
#pragma once

#include <variant>

#include "app/engine/run/history.h"
#include "app/engine/run/kernel_meter.h"
#include "app/engine/worker/sweep_results.h"
#include "app/lecture/lecture_writer.h"

namespace warpglass {

/// A message for the user, shown until it is dismissed or no longer applies.
struct Notice {
  enum class Kind : std::uint8_t { error, information };

  Kind kind = Kind::error;
  std::string text;
  std::string edited_key;             ///< The edit that was refused. Its panel keeps what was typed.
  std::optional<FormulaFault> fault;  ///< The part of a formula that is wrong.
  /// The keys of a refused file and of how it was to be read. They are tried again when one of the latter
  /// changes.
  Values refused_values;
  InputReport refused_file;  ///< The key of that file, and its columns if it has any.
  bool is_private = false;   ///< It is for the presenter, and never stands on a slide.
};

/// Why each of a lecture's steps that cannot be shown cannot, by its index.
using StepProblems = std::map<std::size_t, std::string>;

struct AppState {
  Scene scene;           ///< With the sizes really in use, and the keyframes' values at the playhead.
  Scene original;        ///< As it was opened: what "reset" goes back to.
  Scene stated = scene;  ///< Without the keyframes' values: what is saved.
  std::shared_ptr<const Snapshot> snapshot;
  DeviceInfo device;  ///< The device of the run on show; in a comparison, B's.
  KernelMeter meter;
  bool playing = false;
  bool at_end = false;
  bool loading = false;  ///< The picture does not yet show the latest edit or seek.
  std::optional<Notice> notice;
  std::optional<double> playhead;  ///< Seconds into the scene's video. Nothing for the live run.
  bool editing_timeline = false;
  std::shared_ptr<const History> history;  ///< What has been done to the run on show.
  int scenes_opened = 0;
  bool source_has_changed =
      false;  ///< The editor has unsaved edits to a file that has since changed on disk.
  std::shared_ptr<const SweepResults> sweep;  ///< If set, it is shown in place of the run.
  std::vector<double> checkpoints;            ///< The positions that the run can be rewound to.
  bool can_undo = false;
  bool can_redo = false;
  std::optional<Point> failed_at;  ///< Where the next step blows up.
  /// The step that is presented or edited; or else the one that this scene came from.
  std::optional<Slide> slide;
  bool presenting = false;  ///< That step is shown as a slide, with no panels.
  bool editing_lecture = false;
  bool shows_scene =
      true;  ///< False while the step has no scene, or its scene is not the one that is running.
  bool is_revealed = false;           ///< The answer to the step's own question is on show.
  std::optional<Slide> edited_slide;  ///< Where the lecture's editor is, or was left, if it can save.
  std::shared_ptr<const StepProblems> step_problems;
  std::int64_t revision = 0;  ///< Stays the same for as long as there is nothing new to draw.
};

namespace command {

struct Set {
  Values values;             ///< By scene key. All are taken, or none.
  bool for_a_too = false;    ///< In a comparison, A takes the values as well as B.
  std::string new_constant;  ///< If set, the scene first gains a constant of this name.
};
struct Open {
  std::string name;
  std::string text;  ///< If set, this is the scene, and no file is read.
};
struct Save {
  std::filesystem::path path;
};
/// Writes the editor's text over the file that it came from.
struct SaveSource {
  bool overwrites = false;  ///< Even if the file has changed since the edits began.
};
/// Drops the edits to that file, as a step of its own to undo.
struct RevertSource {};
struct UseDevice {
  std::string id;  ///< A device's id, or a back end's name.
};
struct SwitchGpuAndCpu {};
struct AddPane {};
struct RemovePane {
  std::size_t index;
};
/// Says how large the pane is that shows an output made for the camera.
struct ResizePane {
  Size pixels;
};
struct PlayOrPause {};
struct Step {};
struct Restart {};
struct ShowTimeline {
  bool shown;
};
struct Seek {
  double seconds;
};
struct AddKeyframe {};
struct Compare {
  bool on;
};
struct ShowSweep {
  bool shown;
};
/// Opens one run of the sweep as the live run.
struct OpenTile {
  std::size_t run;
};
struct Rewind {
  double position;
};
struct Undo {
  bool redoes = false;
};
/// Goes to another step of the lecture.
struct MoveThroughLecture {
  std::ptrdiff_t count;  ///< How many steps to go forward; negative to go back.
};
struct Present {
  bool on;
};
struct Reveal {};
struct ShowLectureEditor {
  bool shown;
};
struct EditLecture {
  LectureEdit edit;
  std::string kind;  ///< Edits of one kind that follow each other closely are undone together.
};
/// Adds steps to the end of a lecture file, or starts one. With no file, they follow the open lecture's step.
struct AddSteps {
  std::vector<LectureStep> steps;
  std::filesystem::path file;
};
/// Saves the open lecture under another name, and edits that.
struct CopyLecture {
  std::filesystem::path file;
};
/// Makes the scene on show that of the open lecture's step.
struct KeepSceneInStep {};
struct DismissNotice {};

}  // namespace command

using Command =
    std::variant<command::Set, command::Open, command::Save, command::SaveSource, command::RevertSource,
                 command::UseDevice, command::SwitchGpuAndCpu, command::AddPane, command::RemovePane,
                 command::ResizePane, command::PlayOrPause, command::Step, command::Restart,
                 command::ShowTimeline, command::Seek, command::AddKeyframe, command::Compare,
                 command::ShowSweep, command::OpenTile, command::Rewind, command::Undo,
                 command::MoveThroughLecture, command::Present, command::Reveal, command::ShowLectureEditor,
                 command::EditLecture, command::AddSteps, command::CopyLecture, command::KeepSceneInStep,
                 command::DismissNotice, Notice, ToolUse, DeviceError>;

}  // namespace warpglass
