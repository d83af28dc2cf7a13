// Composer, which draws a whole frame, and the types that pass in and out of it.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "app/engine/session/app_state.h"
#include "app/ui/actions.h"
#include "render/picture.h"

namespace warpglass {

struct Area;
struct Frame;

/// Data in a file format that belongs to one simulation.
struct SimulationExport {
  const Export* format;
  std::shared_ptr<const Snapshot> snapshot;
};
/// Data that the user wants to save.
using Exported = std::variant<Field, Image, Mesh, Table, SimulationExport>;

/// What the user asked for during a frame.
struct Requests {
  std::vector<Command> commands;
  std::vector<Action> actions;  ///< Those that have not been carried out yet.
  std::string file_for_key;     ///< A parameter whose file the user wants to choose.
  std::optional<Exported> to_export;
  bool is_incomplete = false;  ///< A picture is still being loaded, so another frame must follow.
};

/// Carries out one action, while the frame is being built.
using ActionHandler = std::function<void(Frame&, Action)>;

/// What the panels show of recordings and video renders.
struct RecordingStatus {
  struct Job {
    std::string name;
    double fraction_done = 0;
    Seconds time_left{0};
    bool cancelled = false;
  };

  std::optional<Seconds> recorded;  ///< The length so far, while a recording is on.
  bool saving = false;              ///< A recording has stopped, and its file is being completed.
  std::optional<Job> job;           ///< The video that is being rendered.
};

/// Pictures of a lecture's steps. Each is null until it is ready, and asking for it has it made.
class StepPictures {
 public:
  virtual ~StepPictures() = default;

  virtual const gl::Texture* thumbnail(const Slide& slide) = 0;
  /// The present step, live. Its row 0 is the bottom.
  virtual const gl::Texture* preview(Size pixels) = 0;
  [[nodiscard]] virtual bool preview_has_small_text() const = 0;
};

/// Menus and dialogs that are drawn in the frame, where there is no desktop to show them.
class DrawnMenus {
 public:
  virtual ~DrawnMenus() = default;

  /// Takes its height from the top of `area`.
  virtual void draw_menu_bar(Frame& frame, Area& area) = 0;
  /// Draws the open dialog, if there is one, over all else.
  virtual void draw_dialog(Frame& frame, Area area) = 0;
  [[nodiscard]] virtual bool has_dialog() const = 0;
};

/// Those who watch on devices of their own.
struct Audience {
  std::string link;
  bool link_is_local = false;  ///< Only this machine, or a tunnel to it, can open the link.
  int watchers = 0;
  std::vector<int> votes;  ///< For each choice of the question on show.

  bool operator==(const Audience&) const = default;
};

/// What a frame needs to know about the window or the canvas that it is drawn for.
struct Screen {
  /// Only a frame for a file waits for a slide's picture to load.
  enum class Use : std::uint8_t { window, file, preview, thumbnail };

  Size pixels;
  float scale = 1;  ///< Pixels per point. The panels are laid out in points.
  Seconds since_last_frame{1.0 / 60};
  bool panels = true;
  double frames_per_second = 0;  ///< Zero if there is no rate to show.
  RecordingStatus recording;
  std::int64_t frames_drawn = 0;
  bool idle = false;  ///< No frame will follow this one until something happens.
  Use use = Use::window;
  StepPictures* step_pictures = nullptr;
  DrawnMenus* menus = nullptr;
  const Audience* audience = nullptr;
};

/// Pixels per point for a lecture's slide, whose text grows with the screen.
float slide_scale(Size pixels);

/// Draws whole frames, for the window and for headless rendering alike: so whatever can be seen can be
/// recorded. It owns an ImGui context, and needs a current OpenGL context for as long as it lives.
class Composer {
 public:
  Composer(DisplayPath preferred, Quality quality);
  /// Shares the sibling's field textures, to draw the same run in another way.
  Composer(const Composer& sibling, Quality quality);
  Composer(const Composer&) = delete;
  Composer& operator=(const Composer&) = delete;
  ~Composer();

  /// Draws into the current framebuffer. `actions` were chosen from a menu since the last frame. They go to
  /// `handler`, as do the actions of this frame's keys and buttons.
  Requests compose(const AppState& app_state, const Screen& screen, std::span<const Action> actions = {},
                   const ActionHandler& handler = {});

  /// Draws one frame on a canvas, with text scaled to its size. Throws RunError if a field cannot be drawn.
  Requests draw(const AppState& app_state, Canvas& canvas, bool panels);
  /// Draws a slide for a preview or a thumbnail. Returns false if its picture is still being loaded.
  bool draw_small(const AppState& app_state, Canvas& canvas, Screen::Use use);
  /// Call before the first frame that counts: ImGui sizes some things by what they held in the one before.
  void settle(const AppState& app_state, Canvas& canvas, bool panels);
  /// Settles, draws, and reads the picture back.
  Bitmap still(const AppState& app_state, Canvas& canvas, bool panels);

  /// Draws the last frame again, with a cursor and without the recording indicator.
  void repeat_for_recording(Canvas& canvas);

  /// Whether a text box had the keyboard in the last frame.
  [[nodiscard]] bool is_typing() const;
  [[nodiscard]] DisplayPath display_path() const;
  /// Empty unless interop was tried and refused.
  [[nodiscard]] const std::string& interop_failure() const;
  /// Where each control of the last frame lies, in points. Its name is its scene key or its action's label.
  [[nodiscard]] const std::map<std::string, Rectangle>& control_areas() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace warpglass
