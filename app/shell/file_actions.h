// The actions that ask the user for a file, and what is done with the answer.
#pragma once

#include "app/engine/session/session.h"
#include "app/shell/platform.h"
#include "app/ui/composer.h"

namespace warpglass {

/// Each function returns at once, and finishes its work when the platform's dialog is answered. The outcome
/// becomes the session's notice.
class FileActions {
 public:
  FileActions(Session& session, Platform& platform) : session_(&session), platform_(&platform) {}

  void open_scene();
  void save_scene();
  /// Sets the parameter `key` to the name of a file.
  void choose_input(const std::string& key);
  /// Saves the data as it was when the user asked, however long they take over the name.
  void export_data(const Exported& data);
  void choose_video(Platform::FileCallback on_chosen);
  void choose_picture(Platform::FileCallback on_chosen);
  /// Sends a file of the user's choice to the machine that they sit at.
  void download();
  /// Copies a command that would write what is on show to a file.
  void copy_command_line();

 private:
  /// Suggests the scene's name with `extension`.
  void choose_output(std::string title, std::vector<FileFilter> filters, const std::string& extension,
                     Platform::FileCallback on_chosen);
  /// Proceeds at once if none of the files exists, and otherwise only if the user agrees to replace them.
  void confirm_replacing(const std::vector<std::filesystem::path>& files, std::function<void()> proceed);
  /// Shows the message that `work` returns, or the error that it throws.
  void show_outcome(const std::function<std::string()>& work);

  Session* session_;
  Platform* platform_;
};

}  // namespace warpglass
