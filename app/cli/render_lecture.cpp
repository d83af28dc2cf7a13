#include <iostream>

#include "app/cli/batch.h"
#include "app/cli/progress_bar.h"
#include "app/cli/render.h"
#include "app/engine/session/lecture_playback.h"
#include "app/scene/inputs.h"
#include "app/scene/json.h"
#include "app/video/carried_text.h"
#include "compute/base/format.h"
#include "render/gl/headless_context.h"
#include "render/gl/png.h"

namespace warpglass {
namespace {

const AppState& moment_of(LecturePlayback& playback, std::size_t step, double seconds) {
  do {
    if (interrupted()) throw Interrupted();
  } while (!playback.seek(step, seconds));
  return playback.app_state();
}

/// Those that --step leaves.
std::pair<std::size_t, std::size_t> steps_of(const Lecture& lecture, const Options& options) {
  const std::size_t first = first_step(lecture, options);
  return {first, options.step ? first + 1 : lecture.steps.size()};
}

}  // namespace

void render_slides(const std::shared_ptr<const Lecture>& lecture, Size size, const Options& options) {
  const auto [first, end] = steps_of(*lecture, options);
  const std::filesystem::path named = options.out;
  const auto file_of = [&](std::size_t step) {
    return options.step ? named
                        : named.parent_path() / formatted("{}-{:0{}}{}", named.stem().string(), step + 1,
                                                          lecture->steps.size() > 99 ? 4 : 2,
                                                          named.extension().string());
  };
  const OutputGuard guard = guard_for(input_files(*lecture), options);
  for (std::size_t index = first; index < end; ++index) guard.check(file_of(index), is_own_picture);
  const OutputLock lock(named);
  LecturePlayback playback(open_chosen_device(options), lecture);
  const HeadlessContext context;
  Composer composer(display_path_of(options), Quality::best);
  Canvas canvas(size, 1);
  defer_interrupts();
  for (std::size_t index = first; index < end; ++index) {
    const LectureStep& step = lecture->steps[index];
    // The frame before, so that a timeline of the machine shows an ordinary one.
    composer.settle(moment_of(playback, index, std::max(step.seconds - 1.0 / 30, 0.0)), canvas, false);
    const Image image = composer.still(moment_of(playback, index, step.seconds), canvas, false);
    write_png(file_of(index), image, carried_scene(step.scene, named));
    std::cout << (options.json ? json_line({{"file", file_of(index).string()}})
                               : file_of(index).string() + '\n')
              << std::flush;
  }
  note_interop(composer);
}

void render_lecture_video(const std::shared_ptr<const Lecture>& lecture, Scene settings,
                          const Options& options) {
  const std::optional<VideoFormat> format = video_format_of(options.out);
  fit_to_format(settings, format);
  const auto [first, end] = steps_of(*lecture, options);
  const double fps = settings.render_settings().fps;
  std::vector<std::int64_t> starts{0};
  for (std::size_t step = first; step < end; ++step)
    starts.push_back(starts.back() + std::max(std::lround(lecture->steps[step].seconds * fps), 1L));

  defer_interrupts();
  LecturePlayback playback(open_chosen_device(options), lecture);
  const auto moment = [&, first = first](std::int64_t frame) -> const AppState& {
    const auto start = std::prev(std::ranges::upper_bound(starts, frame));
    return moment_of(playback, first + (start - starts.begin()), static_cast<double>(frame - *start) / fps);
  };
  render_frames({settings, starts.back(), input_files(*lecture),
                 [&] { return carried_lecture(*lecture, options.out); }, moment},
                options);
}

}  // namespace warpglass
