// What the shell needs from a platform: somewhere to show frames, dialogs, and a clipboard.
#pragma once

#include <chrono>
#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/ui/composer.h"

namespace warpglass {

using TimePoint = std::chrono::steady_clock::time_point;

/// The rectangle in which a platform shows the frames.
struct Surface {
  Size size{0, 0};         ///< In the platform's own units, like a browser's CSS pixels.
  double pixel_ratio = 1;  ///< Pixels per unit: 2 on a HiDPI screen.
  Point screen_corner;     ///< Where its top left corner lies on the screen, in pixels.
  bool is_visible = true;

  [[nodiscard]] Size pixels() const {
    return {static_cast<int>(std::lround(size.x * pixel_ratio)),
            static_cast<int>(std::lround(size.y * pixel_ratio))};
  }
};

enum class Cursor : std::uint8_t { arrow, text };

/// What a platform shows around the frames.
struct WindowState {
  std::string title;
  Theme theme = Theme::dark;  ///< For the menus and dialogs.
  Cursor cursor = Cursor::arrow;
  bool is_typing = false;      ///< A text box has the keyboard, so a tablet should show its own.
  std::optional<Slide> slide;  ///< The lecture step for the presenter's view.
  bool presenting = false;     ///< The frame should fill the audience's screen, with no menus.
  bool is_revealed = false;    ///< The answer to the step's question is on show.
  std::string private_notice;  ///< What the presenter should know, and the audience should not.

  bool operator==(const WindowState&) const = default;
};

struct FileFilter {
  std::string label;
  std::vector<std::string> patterns;  ///< Such as "*.toml".
};

struct FileRequest {
  /// To `extend` a file is to add to it if it exists, so there is no question of replacing it.
  enum class Purpose : std::uint8_t { open, save, extend };

  Purpose purpose = Purpose::open;
  std::string title;
  std::vector<FileFilter> filters;
  std::string suggested_name;  ///< For saving.
};

/// A question whose answer is yes or no. No is the safe answer.
struct Question {
  std::string title;
  std::string text;
};

/// The shell calls these on its own thread, and none of them may wait for the user. A dialog calls its
/// callback later, on that thread and between frames, or never if the user cancels. The simulation runs on
/// meanwhile.
class Platform {
 public:
  using FileCallback = std::function<void(const std::string& path)>;

  Platform() = default;
  Platform(const Platform&) = delete;
  Platform& operator=(const Platform&) = delete;
  virtual ~Platform() = default;

  /// The clock that paces frames, tooltips and idling.
  [[nodiscard]] virtual TimePoint now() const { return std::chrono::steady_clock::now(); }
  [[nodiscard]] virtual Surface surface() const = 0;
  /// Asks for a call of Shell::draw_frame after `delay`, in place of any earlier request. The platform may
  /// wait longer, for a display's refresh or a slow link, and may drop the request while it is hidden.
  virtual void request_frame(Seconds delay) = 0;
  /// Makes the frames' OpenGL context current, for work between frames.
  virtual void make_opengl_current() = 0;

  /// The menus and dialogs of a platform that has the shell draw them. Null if the desktop shows them.
  [[nodiscard]] virtual DrawnMenus* drawn_menus() { return nullptr; }
  /// Null unless people can watch on devices of their own.
  [[nodiscard]] virtual const Audience* audience() const { return nullptr; }

  /// Called whenever the state has changed.
  virtual void show_state(const WindowState& state) = 0;
  virtual void toggle_full_screen() = 0;
  /// Shows or hides the lecturer's notes, on a screen that the audience does not see.
  virtual void toggle_presenter_view() = 0;
  [[nodiscard]] virtual bool is_presenter_view_shown() const = 0;
  /// This step and the next. The second is empty if there is none, or none yet.
  virtual void show_presenter_pictures(const Bitmap& present, const Bitmap& next) = 0;
  /// Asks the platform to leave its loop and call Shell::finish.
  virtual void quit() = 0;

  /// When saving, the platform itself asks before it accepts the name of an existing file.
  virtual void choose_file(const FileRequest& request, FileCallback on_chosen) = 0;
  virtual void ask_question(const Question& question, std::function<void()> on_yes) = 0;

  /// A picture, a video or data has been written. A platform whose user is on another machine sends it there.
  virtual void deliver_file(const std::filesystem::path& /*file*/) {}

  virtual void copy_text(const std::string& text) = 0;
  virtual void copy_image(const Bitmap& image) = 0;
  /// A platform that cannot read the clipboard at will, as a browser cannot, returns the text that came with
  /// the latest paste key.
  [[nodiscard]] virtual std::string pasted_text() = 0;
};

}  // namespace warpglass
