// A window's interface to the engine: commands go in, and an AppState for each frame comes out.
#pragma once

#include "app/engine/session/app_state.h"
#include "app/engine/session/document.h"
#include "app/engine/session/job_queue.h"
#include "app/engine/session/live_controls.h"
#include "app/engine/session/mode.h"
#include "app/engine/session/source_files.h"
#include "app/engine/worker/kernel_prewarmer.h"

namespace warpglass {

/// An edit goes into the Document, and so shows at once. If it changes what is computed, the JobQueue takes
/// it to the Runner's thread, and takes it back out of the document if it is refused there. The Mode says
/// whether the live run, the timeline or a sweep is on show.
class Session {
 public:
  /// Waits for the first snapshot. Throws InputError if the scene cannot run; and DeviceError if it
  /// cannot on a device that the user has named. With a `slide`, the scene is its step's, and is presented.
  Session(const Scene& scene, std::shared_ptr<Device> device, bool device_is_chosen = false,
          const std::optional<Slide>& slide = {});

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

 private:
  // The user's commands, in session_commands.cpp.
  void on(const command::Set& set);
  void on(const command::AddPane& add);
  void on(const command::RemovePane& remove);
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
  void on(const command::MoveThroughLecture& move);
  void on(const command::Present& present);
  void on(const command::AddStep& add);
  void on(const command::DismissNotice& /*dismiss*/) { app_state_.notice.reset(); }
  void on(const Notice& notice) { app_state_.notice = notice; }
  void start_pane_edit();
  void present_slide(const Slide& slide);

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
  void prewarm_next_slides();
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
  KernelPrewarmer prewarmer_;
  Runner runner_;
};

}  // namespace warpglass
