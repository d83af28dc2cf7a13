#include <format>
#include <iostream>
#include <set>

#include "app/cli/batch.h"
#include "app/cli/progress_bar.h"
#include "app/cli/render.h"
#include "app/media/encoder.h"
#include "app/media/png_sequence.h"
#include "app/media/video_file.h"
#include "app/scene/inputs.h"
#include "app/scene/json.h"
#include "app/scene/scene_file.h"
#include "app/studio/film.h"
#include "compute/io/files.h"
#include "render/headless_context.h"

namespace warpglass {
namespace {

std::unique_ptr<FrameSink> open_sink(const Footage& footage, const std::filesystem::path& file) {
  const Scene& scene = footage.scene;
  const RenderSettings settings = scene.render_settings();
  if (const auto format = video_format_of(file))
    return std::make_unique<VideoFile>(file, VideoSettings{*format, settings.size, settings.fps},
                                       footage.carried);
  std::filesystem::create_directories(std::filesystem::absolute(file).parent_path());
  return std::make_unique<PngSequence>(file, [still = scene, fps = settings.fps](std::int64_t frame) mutable {
    still.set("render.at", static_cast<double>(frame) / fps);
    return scene_text(still);
  });
}

/// The output is opened only when the first frame is ready, so that a scene that cannot run leaves no trace.
class VideoRender {
 public:
  VideoRender(const Footage& footage, const Options& options)
      : footage_(&footage),
        options_(&options),
        settings_(footage.scene.render_settings()),
        film_(display_path_of(options), settings_.size, settings_.panels,
              [this](Image frame) { return take(std::move(frame)); }) {}

  /// Gives the number of frames in the output. That is fewer than all only after an interrupt.
  std::int64_t run() {
    try {
      draw_frames();
    } catch (const Interrupted&) {
      if (!encoder_) throw;
    } catch (const std::runtime_error&) {
      if (encoder_) encoder_->close({});
      if (encoder_ && encoder_->wait())
        note(std::format("the {} frames before the failure were kept", taken_));
      throw;
    }
    film_.flush();
    encoder_->close([this] { return footage_->carried; });
    encoder_->wait();
    return taken_;
  }

 private:
  void draw_frames() {
    const std::int64_t frames = footage_->frames;
    ProgressBar bar(options_->out);
    std::set<std::string> notes;
    for (std::int64_t frame = 0; frame < frames && !(encoder_ && encoder_->has_ended()); ++frame) {
      const Exhibit& exhibit = footage_->moment(frame);
      for (const std::string& text : exhibit.snapshot->notes) {
        if (notes.insert(text).second) note(text);
      }
      film_.draw(exhibit);
      if (frame == 0) note_interop(film_.composer());
      const double share = static_cast<double>(frame + 1) / static_cast<double>(frames);
      if (!options_->json) {
        bar.show(share);
        continue;
      }
      std::cout << json_line({{"frames_done", frame + 1},
                              {"frames", frames},
                              {"seconds_left", bar.time_left(share).count()}})
                << std::flush;
    }
  }

  Image take(Image frame) {
    if (!encoder_) encoder_ = std::make_unique<Encoder>(open_sink(*footage_, options_->out));
    encoder_->wait_for_room();
    encoder_->push(std::move(frame));
    ++taken_;
    return encoder_->spent_frame();
  }

  const Footage* footage_;
  const Options* options_;
  RenderSettings settings_;
  HeadlessContext context_;
  Film film_;
  std::unique_ptr<Encoder> encoder_;
  std::int64_t taken_ = 0;
};

/// A `position` track sets the run's pace, so a longer video does not slow the run down.
void note_standstill(const Timeline& timeline, double seconds) {
  if (!timeline.tracks.contains(position_track) || seconds < timeline.end_seconds() + 1) return;
  note(
      std::format("the timeline ends at {:g} s, so the picture stands still from then until {:g} s; move its "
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
  if (format && std::max(width, height) > VideoSettings::longest_side) {
    throw InputError(
        std::format("--size: a video's sides are at most {}, but it is {}x{}; PNG frames can be larger",
                    VideoSettings::longest_side, width, height));
  }
  const Size size = format && format != VideoFormat::gif ? even_size(settings.size) : settings.size;
  if (size != settings.size)
    note(std::format("this format needs even sides, so {}x{} is rounded to {}x{}", width, height, size.x,
                     size.y));
  scene.set("render.size", Value::pair(size.x, size.y));
  scene.set("render.fps", settings.fps);
  scene.set("render.seconds", video_seconds(scene));
}

void render_video(Scene scene, const Options& options) {
  const std::filesystem::path file = options.out;
  const std::optional<VideoFormat> format = video_format_of(file);
  fit_to_format(scene, format);
  format ? VideoFile::check(file) : require_writable_file(PngSequence::name_of(file, 0));
  if (options.seconds) note_standstill(*scene.timeline, video_seconds(scene));
  defer_interrupts();
  scene = with_inputs(scene);
  const std::shared_ptr<Device> device = open_chosen_device(options);
  // With no meter: timings in the status line would make each render differ.
  Exhibit exhibit{.scene = scene, .original = scene, .device = device->info()};
  Playback playback(device, Schedule(scene));
  const auto moment = [&, fps = scene.render_settings().fps](std::int64_t frame) -> const Exhibit& {
    show_moment(exhibit, playback, static_cast<double>(frame) / fps);
    return exhibit;
  };
  render_frames({scene, frame_count(scene), scene_text(scene), moment}, options);
}

void render_frames(const Footage& footage, const Options& options) {
  const std::filesystem::path file = options.out;
  const std::optional<VideoFormat> format = video_format_of(file);
  const std::int64_t frames = VideoRender(footage, options).run();

  const std::string first = format ? file : PngSequence::name_of(file, 0);
  if (frames < footage.frames) {
    std::cerr << std::format("warpglass: the first {} of {} frames are in {}{}\n", frames, footage.frames,
                             first, format ? "" : " and on");
    throw Interrupted();
  }
  if (const auto next = PngSequence::name_of(file, frames); !format && std::filesystem::exists(next))
    note(std::format("{} and any after it are left from an earlier render", next.string()));
  if (options.json) {
    std::cout << json_line(
        {{"file", first}, {"frames_done", frames}, {"frames", frames}, {"seconds_left", 0}});
    return;
  }
  for (std::int64_t frame = 0; frame < (format ? 1 : frames); ++frame)
    std::cout << (format ? file : PngSequence::name_of(file, frame)).string() << '\n';
}

}  // namespace warpglass
