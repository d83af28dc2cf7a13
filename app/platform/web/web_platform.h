// Runs the shell with no display, and shows it in browsers.
#pragma once

#include "app/platform/web/addresses.h"
#include "app/shell/shell.h"

namespace warpglass::web {

struct ServeOptions {
  std::string address = "127.0.0.1";
  std::optional<int> port;
  std::string public_url;
};

/// Calls `on_listening` once the first frame is drawn, and returns when the user quits. OpenGL must be
/// current, and files confined with serve_folder. Throws InputError or RunError.
void run_server(Session& session, const ShellOptions& shell, const ServeOptions& options,
                const std::function<void(const Addresses&)>& on_listening);

}  // namespace warpglass::web
