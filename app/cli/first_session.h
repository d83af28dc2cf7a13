// What the window and the server both do to start: load the scene or lecture, and open a session on it.
#pragma once

#include "app/cli/commands.h"
#include "app/shell/shell.h"

namespace warpglass {

class FirstSession {
 public:
  /// Loads SCENE, which needs no device, so that bad input is refused early. Throws InputError.
  explicit FirstSession(const Options& options);

  [[nodiscard]] ShellOptions shell_options() const;
  /// With no SCENE, it recovers the scene from before a crash. `notes` are printed, and shown in the window.
  /// From here on, signals only ask the program to end.
  [[nodiscard]] std::unique_ptr<Session> open(std::shared_ptr<Device> device,
                                              std::vector<std::string> notes) const;

 private:
  const Options* options_;
  std::optional<Slide> slide_;
  Scene scene_;
};

}  // namespace warpglass
