// FileChooser: the dialog that picks a file of the served folder, to open or to save.
#pragma once

#include "app/shell/platform.h"
#include "app/ui/frame.h"

namespace warpglass::web {

class FileChooser {
 public:
  struct Outcome {
    enum class Kind : std::uint8_t { none, cancelled, chosen, wants_upload };

    Kind kind = Kind::none;
    std::filesystem::path file;
  };

  /// It starts in the folder of the suggested name, if that has one; and else in `folder`.
  FileChooser(FileRequest request, std::filesystem::path folder);

  Outcome draw(Frame& frame, Area area);

  [[nodiscard]] const FileRequest& request() const { return request_; }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// Lists that folder afresh.
  void enter(const std::filesystem::path& folder);

 private:
  struct Entry {
    std::string name;
    bool is_folder = false;
    std::uintmax_t bytes = 0;
  };

  [[nodiscard]] bool is_saving() const { return request_.purpose != FileRequest::Purpose::open; }
  [[nodiscard]] bool passes_filter(const std::string& name) const;
  /// The extension of the chosen filter, or empty if that takes all files.
  [[nodiscard]] std::string filter_extension() const;
  /// Goes into a folder, takes a file, or says what is wrong with the name.
  Outcome accept_name();

  void draw_location(const Frame& frame, Area row);
  /// These two return true if the user has accepted the name.
  bool draw_entries(const Frame& frame, Area area);
  bool draw_name(Frame& frame, Area row);

  FileRequest request_;
  std::filesystem::path folder_;
  std::vector<Entry> entries_;
  std::size_t filter_ = 0;
  std::string name_;
  std::string problem_;
  bool name_wants_keyboard_ = true;
};

}  // namespace warpglass::web
