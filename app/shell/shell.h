// The interactive program, whatever shows it. A platform gives it input, and shows the frames that it draws.
#pragma once

#include <exception>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "app/engine/session/session.h"
#include "app/shell/autosave.h"
#include "app/shell/file_actions.h"
#include "app/shell/frame_pacer.h"
#include "app/shell/imgui_input.h"
#include "app/shell/lecture_actions.h"
#include "app/shell/preferences.h"
#include "app/shell/recording/media_exporter.h"
#include "app/shell/step_pictures.h"

namespace warpglass {

struct ShellOptions {
  bool interop = true;
  std::filesystem::path report;                             ///< The file for --report. Empty for none.
  std::filesystem::path recordings;                         ///< The folder for live recordings.
  std::filesystem::path render_program = "/proc/self/exe";  ///< The warpglass that renders videos.
  /// Polled, so that a signal can end the program.
  std::function<bool()> should_quit = [] { return false; };
};

/// Runs the frame loop, carries out every action, and keeps the preferences, the autosave and the report.
///
/// A platform makes every call on one thread:
///  - handle(), choose(), open() and drop(), as the user acts;
///  - draw_frame() and then frame_shown(), at the start and whenever the shell has requested a frame;
///  - tick(), once in every `tick_interval`;
///  - finish(), once at the end.
///
/// Only finish() throws, since an exception must not cross a platform's event loop. The OpenGL context must
/// be current when the shell is destroyed. ImGui's input is global, so a process has one shell at a time.
class Shell {
 public:
  static constexpr std::chrono::milliseconds tick_interval{100};

  Shell(Session& session, Platform& platform, ShellOptions options);

  void handle(const InputEvent& event);
  /// A key that was pressed in the presenter's view, where only a lecture's keys work.
  void handle_presenter_key(const KeyEvent& event);
  /// An action from a menu. It is carried out in the next frame.
  void choose(Action action);
  /// Opens a file, such as one of the recent ones. A PDF is imported
  /// into a lecture, and so is a picture while one is being edited.
  void open(const std::string& path);
  /// Gives dropped files to the scene, as one edit, if its simulation takes them. Otherwise it opens the
  /// first.
  void drop(std::span<const std::string> paths);

  /// Draws into the current framebuffer, which has the size of the platform's surface.
  void draw_frame();
  /// Does what must wait until the frame is finished, such as opening dialogs, and requests the next frame.
  void frame_shown();
  /// Draws the last frame again, with the pointer. Returns false, and draws nothing, if that frame is
  /// private: the lecture's editor has the notes, and a dialog may list files.
  bool draw_for_audience(Canvas& canvas);
  /// The platform has news that the frame shows, such as a vote or a dialog.
  void stay_awake();
  /// Keeps watch over the run, the recordings and the autosave, even while no frames are drawn.
  void tick();
  /// Saves the preferences, completes any recording, and throws whatever failure ended the loop. `size` is
  /// the window's, if the next one should open at that size.
  void finish(std::optional<WindowSize> size = {});

  /// A platform starts from this, and hears of changes through Platform::show_state.
  [[nodiscard]] const WindowState& window_state() const { return window_state_; }
  /// What --report writes: the state after the last frame, as JSON. There must have been a frame.
  [[nodiscard]] std::string report() const;
  /// The exception that stopped the frame loop, if one has.
  [[nodiscard]] std::exception_ptr failure() const { return failure_; }

 private:
  /// All that needs OpenGL, and is therefore made in the first frame.
  struct Graphics {
    Graphics(Session& session, Platform& platform, const ShellOptions& options);

    Composer composer;
    ImGuiInput input;
    MediaExporter media;
    StepPictureMaker step_pictures;
    bool is_software = gl::driver().is_software;
  };

  /// The table of all actions, in action_table.cpp.
  void carry_out(Frame& frame, Action action);
  void after_frame(std::function<void()> work) { after_frame_.push_back(std::move(work)); }
  /// Keeps an exception from `work` as the failure. After one, it does nothing.
  void guarded(const std::function<void()>& work);

  void compose_frame();
  void explain_interop_failure();
  void update_window_state();
  void remember_user_choices();
  void write_report_file();
  void magnify(float factor);
  [[nodiscard]] float pixels_per_point(const Surface& surface) const;
  [[nodiscard]] bool is_resting() const { return pacer_.is_idle() || is_hidden_; }
  /// Makes OpenGL current, as the exporter needs. There must have been a frame.
  MediaExporter& media();

  Session* session_;
  Platform* platform_;
  ShellOptions options_;
  std::unique_ptr<Graphics> graphics_;
  FileActions files_;
  LectureActions lectures_;
  Autosave autosave_;
  std::exception_ptr failure_;

  FramePacer pacer_;
  Screen screen_;  ///< Of the last frame.
  float units_per_point_ = 1;
  float magnification_ = 1;  ///< The size of text that the user has chosen.
  float slide_magnification_ = 1;
  std::int64_t drawn_revision_ = -1;
  bool is_hidden_ = false;
  bool is_frame_private_ = false;

  std::vector<Action> chosen_;
  std::vector<std::function<void()>> after_frame_;
  WindowState window_state_;
  int scenes_opened_ = -1;
  std::string last_lecture_;
  bool interop_failure_explained_ = false;
  TimePoint reported_at_;
};

}  // namespace warpglass
