#pragma once

#include "app/engine/session/app_state.h"
#include "app/engine/session/preview.h"
#include "app/engine/session/undo_stack.h"
#include "app/engine/worker/kernel_prewarmer.h"
#include "compute/io/output_guard.h"

namespace warpglass {

/// The open scene and its run. It shows an edit at once, and goes back to the last good state if the
/// simulation refuses it. If a device fails, the scene moves to the next best.
class Session {
 public:
  /// Waits for the first snapshot. Throws InputError if the scene cannot run; and DeviceError if it
  /// cannot on a device that the user has named. With a `slide`, the scene is its step's, and is presented.
  Session(const Scene& scene, std::shared_ptr<Device> device, bool names_device = false,
          std::optional<Slide> slide = {});

  /// Never throws for bad input: that becomes the exhibit's notice.
  void apply(const Command& command);

  /// Takes the runner's news. Call once a frame.
  const AppState& refresh();
  [[nodiscard]] const AppState& app_state() const { return app_state_; }
  /// The one that the scene runs on, unless a comparison says otherwise.
  [[nodiscard]] const DeviceInfo& device() const { return good_.device; }

  /// The scene as it is saved: with its stated sizes, and the window's own apart from those.
  [[nodiscard]] const Scene& scene() const { return state_.scene; }
  /// For a file whose name the user has chosen in a dialog. It protects the open scene's and lecture's
  /// inputs.
  [[nodiscard]] OutputGuard guard(const std::filesystem::path& excepted = {}) const;

  /// A run that nobody can see waits.
  void set_hidden(bool hidden);

 private:
  /// All that a job changes, so that it can be changed back.
  struct State {
    Scene scene;
    Scene opened;
    DeviceInfo device;
    int opening = 0;  ///< Counts the scenes that were opened before this one.

    std::optional<Slide> slide;

    bool operator==(const State&) const = default;

    [[nodiscard]] Scene sized() const { return scene.sized_for_window(device.processor); }
  };
  struct Attempt {
    State state;
    bool opens = false;  ///< Another scene, which stays hidden until it has a snapshot to show.
    std::string edited_key;
    bool undoes = false;
    bool names_device = false;  ///< The user chose it, so no other may stand in.
    std::string after_fault;    ///< Why it is not on the device that it was meant for.
  };

  void on(const command::Set& set);
  void on(const command::Open& open);
  void on(const command::Save& save);
  void on(const command::UseDevice& use);
  void on(const command::SwitchGpuAndCpu& toggle);
  void on(const command::AddPane& add);
  void on(const command::RemovePane& remove);
  void on(const command::PlayOrPause& toggle);
  void on(const command::Step& step);
  void on(const command::Restart& restart);
  void on(const command::ShowTimeline& show);
  void on(const command::Seek& seek);
  void on(const command::AddKeyframe& add);
  void on(const command::Compare& compare);
  void on(const command::ShowSweep& show);
  void on(const command::OpenTile& open);
  void on(const command::Rewind& rewind);
  void on(const command::Undo& undo);
  void on(const command::TurnSteps& turn);
  void on(const command::Present& present);
  void on(const command::AddStep& add);
  void on(const command::DismissNotice& dismiss);
  void on(const Notice& notice);
  void on(const ToolUse& use);
  void on(const DeviceError& fault);

  void on(const Runner::Accepted& accepted);
  void on(const Runner::Refused& refused);
  void on(const Runner::Rewound& rewound);
  void on(const Runner::Failed& failed);
  void on(const Runner::CueFailed& failed);

  void submit(Attempt attempt, bool restart);
  /// Tries the same on the next best device, and says whether there is one to try.
  bool move_on(Attempt attempt, const DeviceError& fault);
  /// While comparing, A keeps the values that these changes take from B.
  void keep_a(Scene& edited, const Values& changes) const;
  void start_pane_edit();
  void show_slide(const Slide& slide);
  void rehearse();
  void show_sweep();
  void show_timeline(std::optional<Preview> preview);
  void show_state();
  void show_run();
  [[nodiscard]] bool opening() const;
  [[nodiscard]] Pace pace_for(const Scene& scene) const;

  State state_;
  State good_;
  AppState app_state_;
  std::map<int, Attempt> attempts_;
  int last_job_ = 0;
  bool playing_ = true;
  bool past_end_ = false;
  bool failed_ = false;
  bool hidden_ = false;
  std::optional<DeviceInfo> last_gpu_;
  std::optional<DeviceError> refusal_of_device_;
  Runner::Showing live_;
  std::chrono::steady_clock::time_point last_moved_;

  UndoStack<State> edits_;
  /// What the open scene's files held when it last read or wrote them, by their real paths.
  std::map<std::filesystem::path, std::string> saved_texts_;
  int saved_opening_ = -1;
  int openings_ = 0;
  std::optional<Slide> slide_;  ///< The latest that was asked for. It is kept while other scenes are open.
  bool presenting_ = false;
  KernelPrewarmer prewarmer_;

  bool sweeping_ = false;
  std::shared_ptr<SweepRun> sweep_;  ///< Kept while one of its tiles is open.

  std::optional<Preview> preview_;
  std::shared_ptr<const Schedule> cued_;
  Runner::Showing previewed_;
  std::chrono::steady_clock::time_point last_refresh_;

  Runner runner_;
};

}  // namespace warpglass
