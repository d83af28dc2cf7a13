// Renders a video offline. Frames are computed and drawn on this thread, while an Encoder writes the earlier
// ones on its own.
#include <iostream>
#include <set>

#include "app/cli/batch.h"
#include "app/cli/progress_bar.h"
#include "app/cli/render/render.h"
#include "app/scene/inputs.h"
#include "app/scene/json.h"
#include "app/scene/toml/scene_file.h"
#include "app/shell/recording/offscreen_renderer.h"
#include "app/video/carried_text.h"
#include "app/video/encoder.h"
#include "app/video/png_sequence.h"
#include "app/video/video_file.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "render/gl/headless_context.h"

namespace warpglass {
namespace {

/// Opens the output. The frames are written under `partial_path` until they are complete.
std::unique_ptr<FrameSink> open_sink(const FrameSource& source, const std::filesystem::path& file,
                                     const std::filesystem::path& partial_path, const OutputGuard& guard) {
  const RenderSettings settings = source.scene.render_settings();
  if (const auto format = video_format_of(file))
    return std::make_unique<VideoFile>(
        file, partial_path, VideoSettings{*format, settings.size, settings.fps}, source.embedded_text());
  const auto scene_of = [still = shareable(source.scene.with_stated_sizes(), OutputLocation::of_file(file)),
                         fps = settings.fps](std::int64_t frame) mutable {
    still.set("render.at", static_cast<double>(frame) / fps);
    return scene_text(still);
  };
  return std::make_unique<PngSequence>(file, partial_path, scene_of, guard);
}

/// The name of the output while it is incomplete. That is `file`, unless an older output has that name; then
/// it is NAME.unfinished.EXT, NAME.unfinished2.EXT, and so on.
std::filesystem::path partial_path_for(const std::filesystem::path& file, std::int64_t frames) {
  const auto is_taken = [&](const std::filesystem::path& name) {
    std::error_code ignored;
    if (video_format_of(file))
      return std::filesystem::is_regular_file(name, ignored) && !std::filesystem::is_empty(name, ignored);
    for (std::int64_t frame = 0; frame < frames; ++frame) {
      if (std::filesystem::is_regular_file(PngSequence::name_of(name, frame), ignored)) return true;
    }
    return false;
  };
  std::filesystem::path name = file;
  for (int attempt = 1; is_taken(name); ++attempt) {
    const std::filesystem::path beside =
        std::filesystem::is_symlink(file) && video_format_of(file) ? link_target(file) : file;
    name = beside.parent_path() / formatted("{}.unfinished{}{}", beside.stem().string(),
                                            attempt > 1 ? std::to_string(attempt) : "",
                                            file.extension().string());
  }
  return name;
}

/// Draws the frames and passes them to an Encoder. The output is opened only when the first frame is ready,
/// so that a scene that cannot run leaves no file.
class VideoRender {
 public:
  VideoRender(const FrameSource& source, const Options& options,
              std::function<std::unique_ptr<FrameSink>()> make_sink)
      : source_(&source),
        options_(&options),
        make_sink_(std::move(make_sink)),
        settings_(source.scene.render_settings()),
        renderer_(display_path_of(options), settings_.size, settings_.panels,
                  [this](Bitmap frame) { return enqueue(std::move(frame)); }) {}

  /// The number of frames that have gone to the output.
  [[nodiscard]] std::int64_t frames() const { return frames_queued_; }

  /// After an interrupt or a failure, the output keeps the frames that were made until then.
  void run() {
    try {
      draw_frames();
    } catch (const Interrupted&) {
      if (!encoder_) throw;
    } catch (const std::runtime_error&) {
      if (encoder_) encoder_->close({});
      if (encoder_) encoder_->wait();
      throw;
    }
    renderer_.flush();
    encoder_->close(frames_queued_ == source_->frames ? source_->embedded_text : nullptr);
    encoder_->wait();
  }

 private:
  void draw_frames() {
    const std::int64_t frames = source_->frames;
    ProgressBar bar(options_->out);
    std::set<std::string> notes;
    for (std::int64_t frame = 0; frame < frames && !(encoder_ && encoder_->has_ended()); ++frame) {
      const AppState& app_state = source_->state_at(frame);
      for (const std::string& text : app_state.snapshot->notes) {
        if (notes.insert(text).second) note(text);
      }
      if (frame == 0) print_inputs(*app_state.snapshot);
      renderer_.draw(app_state);
      if (frame == 0) note_interop(renderer_.composer());
      const double fraction = static_cast<double>(frame + 1) / static_cast<double>(frames);
      if (!options_->json) {
        bar.show(fraction);
        continue;
      }
      std::cout << json_line({{"frames_done", frame + 1},
                              {"frames", frames},
                              {"seconds_left", bar.time_left(fraction).count()}})
                << std::flush;
    }
  }

  /// Queues a frame, and returns an old one whose memory can be used again.
  Bitmap enqueue(Bitmap frame) {
    if (!encoder_) encoder_ = std::make_unique<Encoder>(make_sink_());
    encoder_->wait_for_room();
    encoder_->push(std::move(frame));
    ++frames_queued_;
    return encoder_->recycled_frame();
  }

  const FrameSource* source_;
  const Options* options_;
  std::function<std::unique_ptr<FrameSink>()> make_sink_;
  RenderSettings settings_;
  HeadlessContext context_;
  OffscreenRenderer renderer_;
  std::unique_ptr<Encoder> encoder_;
  std::int64_t frames_queued_ = 0;
};

/// A `position` track sets the run's pace, so a longer video does not slow the run down.
void note_standstill(const Timeline& timeline, double seconds) {
  if (!timeline.tracks.contains(position_track) || seconds < timeline.end_seconds() + 1) return;
  note(
      formatted("the timeline ends at {:g} s, so the picture stands still from then until {:g} s; move its "
                "keyframes to fill the time",
                timeline.end_seconds(), seconds));
}

}  // namespace

void fit_to_format(Scene& scene, std::optional<VideoFormat> format) {
  if (format == VideoFormat::gif) {
    scene.render.try_emplace("size", Value::pair(800, 450));
    scene.render.try_emplace("fps", 25);
  }
  const RenderSettings settings = scene.render_settings();
  if (format == VideoFormat::gif && settings.fps > 100)
    throw InputError(
        "--fps: a GIF counts time in hundredths of a second, so it has at most 100 frames a second");
  if (format == VideoFormat::gif && settings.fps > 50)
    note("browsers slow down a GIF of over 50 frames a second");
  const auto [width, height] = settings.size;
  if (format && std::max(width, height) > VideoSettings::max_side) {
    throw InputError(
        formatted("--size: a video's sides are at most {}, but it is {}x{}; PNG frames can be larger",
                  VideoSettings::max_side, width, height));
  }
  const Size size = format && format != VideoFormat::gif ? even_size(settings.size) : settings.size;
  if (size != settings.size)
    note(formatted("this format needs even sides, so {}x{} is rounded to {}x{}", width, height, size.x,
                   size.y));
  scene.set("render.size", Value::pair(size.x, size.y));
  scene.set("render.fps", settings.fps);
  scene.set("render.seconds", video_seconds(scene));
}

void render_video(Scene scene, const Options& options) {
  const std::filesystem::path file = options.out;
  const std::optional<VideoFormat> format = video_format_of(file);
  fit_to_format(scene, format);
  if (options.seconds) note_standstill(*scene.timeline, video_seconds(scene));
  defer_interrupts();
  const std::shared_ptr<Device> device = open_chosen_device(options);
  fit_viewpoint_to_pane(scene, true);
  // The kernel meter is left empty, since timings in the status line would make each render differ.
  AppState app_state{.scene = scene, .original = scene, .device = device->info()};
  Playback playback(device, Schedule(scene));
  const auto state_at = [&, fps = scene.render_settings().fps](std::int64_t frame) -> const AppState& {
    seek_scene(app_state, playback, static_cast<double>(frame) / fps);
    return app_state;
  };
  render_frames(
      {scene, frame_count(scene), input_files(scene), [&] { return carried_scene(scene, file); }, state_at},
      options);
}

void render_frames(const FrameSource& source, const Options& options) {
  const std::filesystem::path file = options.out;
  const std::optional<VideoFormat> format = video_format_of(file);
  const OutputGuard guard = guard_for(source.inputs, options);
  const std::int64_t frames = source.frames;
  const auto name_of = [&](const std::filesystem::path& output, std::int64_t frame) {
    return format ? output : PngSequence::name_of(output, frame);
  };
  if (format) find_ffmpeg();
  for (std::int64_t frame = 0; frame < (format ? 1 : frames); ++frame)
    guard.check(name_of(file, frame), is_own_picture);
  const OutputLock lock(file);
  const std::filesystem::path partial_path = partial_path_for(file, frames);

  VideoRender render(source, options, [&] { return open_sink(source, file, partial_path, guard); });
  const auto report_kept_frames = [&] {
    if (render.frames() == 0 || !std::filesystem::exists(name_of(partial_path, 0))) return;
    std::cerr << formatted("warpglass: the first {} of {} frames are in {}{}{}\n", render.frames(), frames,
                           name_of(partial_path, 0).string(), format ? "" : " and on",
                           partial_path == file ? "" : ", and the older output is as it was");
  };
  try {
    render.run();
  } catch (const VideoFile::Failure&) {
    throw;  // Its message already says what still plays.
  } catch (const std::runtime_error&) {
    report_kept_frames();
    throw;
  }
  if (render.frames() < frames) {
    report_kept_frames();
    throw Interrupted();
  }
  const std::string first = name_of(file, 0);
  if (options.json) {
    std::cout << json_line(
        {{"file", first}, {"frames_done", frames}, {"frames", frames}, {"seconds_left", 0}});
    return;
  }
  for (std::int64_t frame = 0; frame < (format ? 1 : frames); ++frame)
    std::cout << name_of(file, frame).string() << '\n';
}

}  // namespace warpglass
