// The parts of `warpglass render`. The scene's own render settings say what to make.
#pragma once

#include "app/cli/commands.h"
#include "app/engine/worker/playback.h"
#include "app/ui/composer.h"
#include "app/video/codecs.h"

namespace warpglass {

void render_still(const Scene& scene, const Options& options);
void render_video(Scene scene, const Options& options);

/// One picture for each step, as it is at its end.
void render_slides(const std::shared_ptr<const Lecture>& lecture, Size size, const Options& options);
/// Only the render settings of `settings` count.
void render_lecture_video(const std::shared_ptr<const Lecture>& lecture, Scene settings,
                          const Options& options);

/// States every setting in the scene, with what the format needs and suits.
void fit_to_format(Scene& scene, std::optional<VideoFormat> format);

/// A video's frames, whatever they are of.
struct Footage {
  Scene scene;  ///< For its render settings; and what each numbered PNG carries.
  std::int64_t frames = 0;
  std::vector<std::filesystem::path> inputs;
  std::function<std::string()>
      carried;  ///< The text that a video carries. It hashes the inputs, so it is asked for late.
  std::function<const AppState&(std::int64_t)> moment;  ///< Frames are asked for in order.
};

void render_frames(const Footage& footage, const Options& options);

/// Computes that moment of the scene's video, and puts it in `exhibit`.
void show_moment(AppState& app_state, Playback& playback, double seconds);

DisplayPath display_path_of(const Options& options);
/// Tells the user if interop was refused.
void note_interop(const Composer& composer);

}  // namespace warpglass
