// The parts of `warpglass render`. The scene's own render settings say what to make.
#pragma once

#include "app/cli/commands.h"
#include "app/engine/worker/playback.h"
#include "app/ui/composer.h"
#include "app/video/codecs.h"

namespace warpglass {

void render_still(Scene scene, const Options& options);
void render_video(Scene scene, const Options& options);

/// Writes one picture for each step, as the step looks at its end.
void render_slides(const std::shared_ptr<const Lecture>& lecture, Size size, const Options& options);
/// Writes a PDF with a page for each step, and another wherever there is an answer to reveal.
void render_handout(const std::shared_ptr<const Lecture>& lecture, Size size, const Options& options);
/// Writes the steps one after another as a video. Only the render settings of `settings` are used.
void render_lecture_video(const std::shared_ptr<const Lecture>& lecture, Scene settings,
                          const Options& options);

/// Fills in the scene's size, frame rate and length, adjusted to what the format allows. No format means
/// numbered PNGs. Throws InputError if they cannot be made to fit.
void fit_to_format(Scene& scene, std::optional<VideoFormat> format);

/// If the scene's result depends on the camera, has it made for the pixels of its pane, which is smaller than
/// the frame.
void fit_viewpoint_to_pane(Scene& scene, bool follows_timeline);

/// What a video shows, whether that is a scene or a lecture.
struct FrameSource {
  Scene scene;  ///< Supplies the render settings, and is embedded in each numbered PNG.
  std::int64_t frames = 0;
  std::vector<std::filesystem::path> inputs;
  /// Makes the text that is embedded in a video. That hashes the inputs, so it is called as late as possible.
  std::function<std::string()> embedded_text;
  /// Computes a frame's state. Frames are asked for in order.
  std::function<const AppState&(std::int64_t)> state_at;
};

/// Draws and encodes every frame, and prints the names of the files.
void render_frames(const FrameSource& source, const Options& options);

/// Computes the state at that time in the scene's video, and puts it in `app_state`.
void seek_scene(AppState& app_state, Playback& playback, double seconds);

DisplayPath display_path_of(const Options& options);
/// Tells the user if interop was refused.
void note_interop(const Composer& composer);

}  // namespace warpglass
