// PresenterTabs: the presenter's view, as a second tab or on a second device.
#pragma once

#include <set>

#include "app/platform/web/stream/frame_stream.h"
#include "app/scene/json.h"
#include "app/shell/shell.h"

namespace warpglass::web {

/// Shows pictures of this step and the next, the notes and the votes. It passes a clicker's keys to the
/// shell.
class PresenterTabs {
 public:
  explicit PresenterTabs(Server& server);

  /// Throws Json::exception for a malformed message.
  void handle(const ClientEvent& event, const Json& message, Shell& shell);
  void show_state(const WindowState& state, const Audience& audience);
  void show_pictures(const Bitmap& present, const Bitmap& next, TimePoint now);
  /// Sends a message of that type to each tab.
  void tell_all(const char* type);

  [[nodiscard]] bool is_open() const { return !tabs_.empty(); }
  [[nodiscard]] bool is_watching() const { return stream_.is_watched(); }
  FrameStream& stream() { return stream_; }

 private:
  Server* server_;
  FrameStream stream_;
  std::set<ClientId> tabs_;
  std::string state_;
  std::optional<Slide> last_slide_;  ///< Its notes stay while the lecturer shows another scene.
};

}  // namespace warpglass::web
