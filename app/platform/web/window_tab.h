// WindowTab: the one tab that shows the whole window, and controls the program.
#pragma once

#include "app/platform/web/dialogs/browser_menus.h"
#include "app/platform/web/stream/frame_stream.h"
#include "app/scene/json.h"
#include "app/shell/shell.h"

namespace warpglass::web {

/// The newest connection takes over, so a page that reconnects need not wait for its old one to time out.
class WindowTab {
 public:
  WindowTab(Server& server, BrowserMenus& menus);

  /// Throws Json::exception for a malformed message.
  void handle(const ClientEvent& event, const Json& message, Shell& shell);
  /// Tells the page only if something that it shows has changed.
  void show_state(const WindowState& state);
  /// A message is dropped if there is no tab.
  void send(const Json& message);
  void send_image(const Bitmap& image);
  /// Has the browser download the file, now or when it next connects.
  void deliver(const std::filesystem::path& file);

  [[nodiscard]] const Surface& surface() const { return surface_; }
  [[nodiscard]] const std::string& pasted_text() const { return pasted_; }
  FrameStream& stream() { return stream_; }
  [[nodiscard]] bool is_watching() const { return stream_.is_watched(); }

 private:
  void take_over(ClientId client, Shell& shell);
  void let_go(Shell& shell);
  void take_input(ClientId client, const Json& message, Shell& shell);
  void take_key(KeyEvent key, Shell& shell);
  void open_uploads(const std::vector<std::string>& names, Shell& shell);

  Server* server_;
  BrowserMenus* menus_;
  FrameStream stream_;
  std::optional<ClientId> client_;
  Surface surface_{.size = {1280, 720}};
  PointerEvent pointer_{.position = {-1, -1}};
  Json last_state_;
  std::string pasted_;
  std::vector<std::filesystem::path> undelivered_;
};

}  // namespace warpglass::web
