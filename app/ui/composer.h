#pragma once

#include <map>
#include <memory>

#include "app/engine/session/app_state.h"
#include "app/ui/actions.h"
#include "app/ui/studio_status.h"
#include "render/picture.h"

namespace warpglass {

struct OwnExport {
  const Export* format;
  std::shared_ptr<const Snapshot> snapshot;
};
using Exported = std::variant<Field, Table, OwnExport>;

/// What the user asked for during a frame.
struct Requests {
  std::vector<Command> commands;
  std::vector<Action> window_actions;  ///< Those that only a window can carry out.
  std::string file_for_key;            ///< A parameter whose file the user wants to choose.
  std::optional<Exported> to_export;
};

struct Screen {
  Size pixels;
  float scale = 1;  ///< Pixels to a point.
  Seconds since_last_frame{1.0 / 60};
  bool panels = true;
  double frames_per_second = 0;  ///< Zero where there is none to show.
  StudioStatus studio;
  std::int64_t frames_drawn = 0;
  bool idle = false;  ///< No frame will follow this one until something happens.
};

/// The scale of a lecture's step, whose type is large at any size.
float slide_scale(Size pixels);

/// Draws whole frames, for the window and for headless rendering alike: so whatever can be seen can be
/// recorded. It owns an ImGui context, and needs a current OpenGL context for as long as it lives.
class Composer {
 public:
  Composer(DisplayPath preferred, Quality quality);
  /// One that shares its sibling's copies of the fields, to draw the same run in another way.
  Composer(const Composer& sibling, Quality quality);
  Composer(const Composer&) = delete;
  Composer& operator=(const Composer&) = delete;
  ~Composer();

  /// Draws into the current framebuffer. `actions` were chosen from a menu since the last frame.
  Requests compose(const AppState& app_state, const Screen& screen, std::span<const Action> actions = {});

  /// One frame on a canvas, with text scaled to its size. Throws RunError if a field cannot be drawn.
  void draw(const AppState& app_state, Canvas& canvas, bool panels);
  /// Call before the first frame that counts: ImGui sizes some things by what they held in the one before.
  void settle(const AppState& app_state, Canvas& canvas, bool panels);
  Bitmap still(const AppState& app_state, Canvas& canvas, bool panels);

  /// The last frame again, with a cursor and without the recording indicator.
  void repeat_for_recording(Canvas& canvas);

  [[nodiscard]] DisplayPath display_path() const;
  /// Empty unless interop was tried and refused.
  [[nodiscard]] const std::string& interop_failure() const;
  /// Where each control of the last frame lies, in points, by the key or the action that it stands for.
  [[nodiscard]] const std::map<std::string, Rectangle>& landmarks() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace warpglass
