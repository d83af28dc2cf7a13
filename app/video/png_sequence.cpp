// A finished sequence replaces an older one of the same name, and removes the frames of it that are left
// over.
#include "app/video/png_sequence.h"

#include "app/video/carried_text.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "render/gl/png.h"

namespace warpglass {

PngSequence::PngSequence(std::filesystem::path path, std::filesystem::path partial_path,
                         std::function<std::string(std::int64_t)> scene_of, OutputGuard guard)
    : path_(std::move(path)),
      partial_path_(std::move(partial_path)),
      guard_(std::move(guard)),
      scene_of_(std::move(scene_of)) {
  // A killed render may have left drafts of these frames.
  const std::string prefix = path_.stem().string() + "-";
  remove_drafts(link_target(path_).parent_path(), [&prefix](std::string_view name) {
    return name.starts_with(prefix) && name.find_first_not_of("0123456789", prefix.size()) == name.rfind('.');
  });
}

std::filesystem::path PngSequence::name_of(const std::filesystem::path& path, std::int64_t frame) {
  return path.parent_path() /
         formatted("{}-{:05}{}", path.stem().string(), frame + 1, path.extension().string());
}

void PngSequence::write(const Bitmap& frame) {
  write_png(name_of(partial_path_, written_), frame, scene_of_(written_));
  ++written_;
}

void PngSequence::finish(const std::string& /*scene*/) {
  for (std::int64_t frame = 0; frame < written_ && partial_path_ != path_; ++frame)
    replace_with_draft(name_of(path_, frame), name_of(partial_path_, frame));
  // The last frames of a longer, older sequence would be mistaken for the end of this one.
  const auto is_frame = [](const std::filesystem::path& file) {
    return is_own_picture(file) && read_png_text(file).find("\nat = ") != std::string::npos;
  };
  for (std::int64_t frame = written_; guard_.may_remove(name_of(path_, frame), is_frame); ++frame)
    std::filesystem::remove(name_of(path_, frame));
}

}  // namespace warpglass
