// BrowserMenus: the menu bar and the dialogs, drawn in the frame since the server has no desktop.
#pragma once

#include <deque>

#include "app/platform/web/dialogs/file_chooser.h"
#include "compute/base/served_folder.h"

namespace warpglass::web {

class BrowserMenus final : public DrawnMenus {
 public:
  using Work = std::function<void()>;

  /// `pick_upload` has the page ask for files of the user's own computer.
  explicit BrowserMenus(Work pick_upload) : pick_upload_(std::move(pick_upload)) {}

  void draw_menu_bar(Frame& frame, Area& area) override;
  void draw_dialog(Frame& frame, Area area) override;
  [[nodiscard]] bool has_dialog() const override { return chooser_ || !questions_.empty(); }

  /// It takes the place of any chooser that is open.
  void choose_file(const FileRequest& request, Platform::FileCallback on_chosen);
  void ask_question(const Question& question, Work on_yes);
  /// Runs the callbacks of the dialogs that were answered in the last frame.
  void finish_answered();

  /// The folder that the chooser shows, or else the served one.
  [[nodiscard]] const std::filesystem::path& upload_folder() const {
    return chooser_ ? chooser_->folder() : served_folder();
  }
  /// Gives a file that has been uploaded to the open chooser. Returns false if there is none.
  bool take_upload(const std::filesystem::path& file);

 private:
  void draw_recent_files(Frame& frame);
  void draw_question(const Frame& frame, Area area);
  void follow(const FileChooser::Outcome& outcome);
  void close_chooser(const std::filesystem::path& chosen);

  Work pick_upload_;
  std::optional<FileChooser> chooser_;
  Platform::FileCallback on_chosen_;
  std::filesystem::path last_folder_ = served_folder();
  std::deque<std::pair<Question, Work>> questions_;  ///< The first is on show, in place of the chooser.
  std::vector<Work> answered_;
  std::vector<std::string> recent_files_;  ///< Read when their menu opens.
};

}  // namespace warpglass::web
