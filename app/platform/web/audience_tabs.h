// AudienceTabs: those who watch on their own devices. They get one shared picture, and can only vote.
#pragma once

#include "app/platform/web/poll.h"
#include "app/platform/web/stream/frame_stream.h"
#include "app/shell/shell.h"
#include "render/gl/readback.h"

namespace warpglass::web {

class AudienceTabs {
 public:
  AudienceTabs(Server& server, std::string link, bool link_is_local);

  /// Throws Json::exception for a malformed message.
  void handle(const ClientEvent& event, const Json& message);
  void show_state(const WindowState& state);
  /// Takes the audience's picture from the frame that the shell has just drawn.
  void capture(Shell& shell, Size frame_pixels, TimePoint now);
  void say_goodbye();

  [[nodiscard]] const Audience& audience() const { return audience_; }
  FrameStream& stream() { return stream_; }
  [[nodiscard]] bool is_watching() const { return stream_.is_watched(); }

 private:
  struct Watcher {
    std::string voter;  ///< Its browser's own random name, which lasts through a reload.
    std::string last_state;
  };

  void send_state(ClientId client, Watcher& watcher);
  void send_states();

  Server* server_;
  FrameStream stream_;
  std::map<ClientId, Watcher> watchers_;
  Poll poll_;
  Audience audience_;
  WindowState state_;
  bool is_paused_ = false;  ///< The lecturer is doing something that is private.

  std::optional<Canvas> canvas_;
  Readback readback_;
  Bitmap reusable_;
};

}  // namespace warpglass::web
