// A window's interface to the engine: commands go in, and an AppState for each frame comes out.
#pragma once

#include "app/engine/session/app_state.h"
#include "app/engine/session/document.h"
#include "app/engine/session/exercise_keeper.h"
#include "app/engine/session/job_queue.h"
#include "app/engine/session/lecture_file.h"
#include "app/engine/session/live_controls.h"
#include "app/engine/session/mode.h"
#include "app/engine/session/source_files.h"
#include "app/engine/session/step_checks.h"

namespace warpglass {

/// An edit goes into the Document, and so shows at once. If it changes what is computed, the JobQueue takes
/// it to the Runner's thread, and takes it back out of the document if it is refused there. The Mode says
/// whether the live run, the timeline or a sweep is on show.
class Session {
 public:
  /// Waits for the first snapshot. Throws InputError if the scene cannot run; and DeviceError if it
  /// cannot on a device that the user has named.
  Session(const Scene& scene, std::shared_ptr<Device> device, bool device_is_chosen = false);
  /// Checks the lecture and presents the slide. If any step cannot run, it shows the editor instead.
  Session(const Slide& slide, std::shared_ptr<Device> device, bool device_is_chosen = false);

  /// Never throws for bad input: that becomes the AppState's notice.
  void apply(const Command& command);

  /// Takes the runner's updates. Call once a frame.
  const AppState& refresh();
  [[nodiscard]] const AppState& app_state() const { return app_state_; }
  /// The device that the scene runs on, unless a comparison names others.
  [[nodiscard]] const DeviceInfo& device() const { return jobs_.last_good().device; }

  /// The scene as it is saved: with its stated sizes, and the window's own apart from those.
  [[nodiscard]] const Scene& scene() const { return document_.scene(); }
  /// Checks a file name that the user has chosen in a dialog. It protects the open scene's and lecture's
  /// inputs.
  [[nodiscard]] OutputGuard guard(const std::filesystem::path& excepted = {}) const {
    return document_.guard(mode_.lecture(), excepted);
  }

  /// A run that nobody can see waits.
  void set_hidden(bool hidden);

  /// The lecture that was last opened, or null. It stays open while other scenes are shown.
  [[nodiscard]] const Lecture* lecture() const { return mode_.lecture(); }
  /// See StepChecks::take_snapshot.
  std::optional<std::shared_ptr<const Snapshot>> take_snapshot(const Slide& slide) {
    return checks_.take_snapshot(slide);
  }
  /// The scene as a new step of a lecture.
  [[nodiscard]] LectureStep scene_as_step() const { return step_showing(scene(), document_.state().opened); }

 private:
  Session(const Scene& scene, std::shared_ptr<Device> device, bool device_is_chosen,
          const std::optional<Slide>& slide);
  void wait_until_loaded();

  // The user's commands, in session_commands.cpp.
  void on(const command::Set& set);
  void on(const command::AddPane& add);
  void on(const command::RemovePane& remove);
  void on(const command::ResizePane& resize);
  void on(const command::Compare& compare);
  void on(const command::Undo& undo);
  void on(const command::Open& open);
  void on(const command::Save& save);
  void on(const command::SaveSource& save);
  void on(const command::RevertSource& revert);
  void on(const command::UseDevice& use);
  void on(const command::SwitchGpuAndCpu& toggle);
  void on(const command::PlayOrPause& toggle);
  void on(const command::Step& step);
  void on(const command::Restart& restart);
  void on(const command::Rewind& rewind);
  void on(const ToolUse& use);
  void on(const command::ShowTimeline& show);
  void on(const command::Seek& seek);
  void on(const command::AddKeyframe& add);
  void on(const command::ShowSweep& show);
  void on(const command::OpenTile& open);
  void on(const command::DismissNotice& /*dismiss*/) { app_state_.notice.reset(); }
  void on(const Notice& notice) { app_state_.notice = notice; }
  void start_pane_edit();

  // Lectures, in session_lectures.cpp.
  void on(const command::MoveThroughLecture& move);
  void on(const command::Present& present);
  void on(const command::Reveal& reveal);
  void on(const command::ShowLectureEditor& show);
  void on(const command::EditLecture& edit);
  void on(const command::AddSteps& add);
  void on(const command::CopyLecture& copy);
  void on(const command::KeepSceneInStep& keep);
  /// Throws InputError if no lecture is open.
  [[nodiscard]] Slide open_slide() const;
  [[nodiscard]] bool has_scene_of(const Slide& slide) const;
  /// Checks its steps, and then presents it.
  void open_lecture(const Slide& slide);
  void finish_opening_lecture();
  void edit_other_file(const Slide& slide);
  void view_lecture(const Slide& slide, LectureView view);
  void show_step(const Slide& slide);
  /// After an edit or a reload. The run goes on if the step's scene is the same.
  void show_changed_lecture(const Slide& slide);
  /// Each frame's work: watching the lecture's files, and checking its steps.
  void follow_lecture(std::chrono::steady_clock::time_point now);
  /// Fills in the lecture's part of the AppState.
  void describe_lecture();

  // The runner's events.
  void on(const Runner::Accepted& accepted);
  void on(const Runner::Refused& refused);
  void on(const Runner::Rewound& rewound);
  void on(const Runner::Failed& failed);
  void on(const Runner::SeekFailed& failed);
  void on(const DeviceError& fault) { jobs_.recover_from(fault); }

  void start_job(int job, const DocumentState& state, bool restart);
  /// Brings the AppState and the runner up to date with the document and the mode.
  void synchronise();
  /// Fills in the part of the AppState that changes from frame to frame.
  void show_results();
  /// Whether the file has changed since the unsaved edits to it began.
  [[nodiscard]] bool has_conflict(const Listing& listing) const;
  /// Reloads the run if a file of its listing has changed on disk, and looks after the unsaved edits to it.
  void watch_source_files(std::chrono::steady_clock::time_point now);

  Document document_;
  JobQueue jobs_;
  Mode mode_;
  LiveControls controls_;
  AppState app_state_;
  Runner::Result live_;  ///< The latest from the live run.
  std::chrono::steady_clock::time_point last_refresh_;
  SourceFiles source_files_;
  ExerciseKeeper exercise_keeper_;
  bool is_window_hidden_ = false;

  LectureFile lecture_file_;
  StepChecks checks_;
  std::optional<std::chrono::steady_clock::time_point>
      check_deadline_;  ///< Set while a lecture is being opened.
  std::optional<Value>
      room_theme_;  ///< The room decides which theme can be read, so one chosen by hand stays.
  bool is_revealed_ = false;
  bool is_lecture_edited_ = false;  ///< The open lecture has been in the editor.
  bool is_file_faulty_ = false;     ///< Its file could not be read again.

  Runner runner_;
};

}  // namespace warpglass
