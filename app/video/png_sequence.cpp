#include "app/video/png_sequence.h"

#include "app/video/carried_text.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "render/gl/png.h"

namespace warpglass {

PngSequence::PngSequence(std::filesystem::path path, std::filesystem::path growing,
                         std::function<std::string(std::int64_t)> scene_of, OutputGuard guard)
    : path_(std::move(path)),
      growing_(std::move(growing)),
      guard_(std::move(guard)),
      scene_of_(std::move(scene_of)) {
  remove_drafts(link_target(path_).parent_path(), [start =
                                                       path_.stem().string() + "-"](std::string_view name) {
    return name.starts_with(start) && name.find_first_not_of("0123456789", start.size()) == name.rfind('.');
  });
}

std::filesystem::path PngSequence::name_of(const std::filesystem::path& path, std::int64_t frame) {
  return path.parent_path() /
         formatted("{}-{:05}{}", path.stem().string(), frame + 1, path.extension().string());
}

void PngSequence::write(const Image& frame) {
  write_png(name_of(growing_, written_), frame, scene_of_(written_));
  ++written_;
}

void PngSequence::finish(const std::string& /*scene*/) {
  for (std::int64_t frame = 0; frame < written_ && growing_ != path_; ++frame)
    replace_with_draft(name_of(path_, frame), name_of(growing_, frame));
  // The end of a longer, older sequence would be taken for the end of this one.
  const auto is_frame = [](const std::filesystem::path& file) {
    return is_own_picture(file) && read_png_text(file).find("\nat = ") != std::string::npos;
  };
  for (std::int64_t frame = written_; guard_.may_remove(name_of(path_, frame), is_frame); ++frame)
    std::filesystem::remove(name_of(path_, frame));
}

}  // namespace warpglass
