// `warpglass render`: decides from the flags and the file name whether to make a still, a video or a
// lecture's slides, and draws the stills.
#include "app/cli/render/render.h"

#include <iostream>

#include "app/cli/batch.h"
#include "app/engine/run/experiment.h"
#include "app/scene/inputs.h"
#include "app/scene/json.h"
#include "app/scene/library.h"
#include "app/scene/toml/scene_file.h"
#include "app/video/carried_text.h"
#include "app/video/codecs.h"
#include "compute/base/format.h"
#include "compute/base/served_folder.h"
#include "compute/base/text.h"
#include "compute/device/device_list.h"
#include "render/gl/headless_context.h"
#include "render/gl/png.h"

namespace warpglass {
namespace {

/// Copies the flags into the scene, so that the output carries all that is needed to make it again.
void apply_render_flags(Scene& scene, const Options& options, bool plain_still) {
  if (options.until) {
    goal_from(options, scene);
    scene.render.erase("at");
  }
  if (!options.size.empty()) {
    const Size size = parse_size(options.size, {});
    scene.set("render.size", Value::pair(size.x, size.y));
  }
  if (options.panels) scene.set("render.panels", true);
  for (const auto& [name, value] :
       {std::pair(plain_still ? "time" : "until", options.until), std::pair("seconds", options.seconds),
        std::pair("fps", options.fps), std::pair("at", options.at_seconds)}) {
    try {
      if (value) scene.render[name] = find_parameter(render_parameters().parameters(), name).checked(*value);
    } catch (const InputError& error) {
      throw InputError(formatted("--{}: {}", name, error.what()));
    }
  }
}

/// The size of the pane that shows what is made for the camera, found by drawing the run before it starts.
Size pane_pixels(AppState app_state, Size frame, bool panels) {
  const Scene& scene = app_state.scene;
  try {
    Experiment unstarted(open_device(Backend::cpu), *scene.type, scene.setup);
    app_state.snapshot = std::make_shared<const Snapshot>(unstarted.snapshot(scene.shown_fields()));
  } catch (const InputError&) {
    return frame;  // The run itself will report it.
  }
  const HeadlessContext context;
  Composer composer(DisplayPath::host_copy, Quality::lively);
  Canvas canvas(frame, 1);
  composer.settle(app_state, canvas, panels);
  for (const Command& request : composer.draw(app_state, canvas, panels).commands) {
    if (const auto* resize = std::get_if<command::ResizePane>(&request)) return resize->pixels;
  }
  return scene.setup.viewpoint.pixels;
}

void fit_viewpoints_to_slides(Lecture& lecture, Size frame) {
  for (Slide slide{std::make_shared<const Lecture>(lecture)}; slide.index < lecture.steps.size();
       ++slide.index) {
    std::shared_ptr<const Scene>& shown = lecture.steps[slide.index].scene;
    if (!shown || !shown->type->uses_viewpoint) continue;
    Scene scene = *shown;
    AppState app_state{.scene = scene, .original = scene, .slide = slide};
    app_state.presenting = app_state.shows_scene = true;
    scene.setup.viewpoint.pixels = pane_pixels(app_state, frame, false);
    shown = std::make_shared<const Scene>(std::move(scene));
  }
}

void render_lecture(Lecture lecture, const Options& options, bool is_png) {
  if (options.until || options.at_seconds || options.panels || (!video_format_of(options.out) && options.fps))
    throw InputError("a lecture takes --size, --step, --seconds for each step, and in a video --fps");
  check_figures(lecture);
  Scene settings(*built_in_scene(opening_scene).type);
  apply_render_flags(settings, options, false);
  for (LectureStep& step : lecture.steps) step.seconds = options.seconds.value_or(step.seconds);
  fit_viewpoints_to_slides(lecture, settings.render_settings().size);
  const auto shared = std::make_shared<const Lecture>(std::move(lecture));
  if (is_pdf_name(options.out)) return render_handout(shared, settings.render_settings().size, options);
  is_png ? render_slides(shared, settings.render_settings().size, options)
         : render_lecture_video(shared, settings, options);
}

}  // namespace

DisplayPath display_path_of(const Options& options) {
  return options.no_interop ? DisplayPath::host_copy : DisplayPath::interop;
}

void note_interop(const Composer& composer) {
  if (!composer.interop_failure().empty())
    note(composer.interop_failure() + ". Fields go through the host instead");
}

void seek_scene(AppState& app_state, Playback& playback, double seconds) {
  app_state.scene = scene_at(app_state.stated, seconds);
  app_state.playhead = seconds;
  app_state.playing = true;
  const std::vector<std::string> fields = app_state.scene.shown_fields();
  do {
    if (interrupted()) throw Interrupted();
  } while (!playback.seek(seconds, fields, Seconds(0.05)));
  app_state.snapshot = playback.snapshot();
}

void fit_viewpoint_to_pane(Scene& scene, bool follows_timeline) {
  if (!scene.type->uses_viewpoint) return;
  std::vector<Scene> layouts{scene};
  if (const auto track = scene.timeline->tracks.find("view.panes");
      follows_timeline && track != scene.timeline->tracks.end()) {
    for (const Keyframe& keyframe : track->second) layouts.push_back(scene_at(scene, keyframe.seconds));
  }
  const RenderSettings settings = scene.render_settings();
  Size& largest = scene.setup.viewpoint.pixels = {1, 1};
  for (const Scene& layout : layouts) {
    AppState app_state{.scene = layout, .original = layout};
    if (follows_timeline) app_state.playhead = 0;  // Captions then take their room.
    const Size pane = pane_pixels(app_state, settings.size, settings.panels);
    largest = {std::max(largest.x, pane.x), std::max(largest.y, pane.y)};
  }
}

void render_still(Scene scene, const Options& options) {
  const std::filesystem::path file = options.out;
  guard_for(input_files(scene), options).check(file, is_own_picture);
  const OutputLock lock(file);
  const std::shared_ptr<Device> device = open_chosen_device(options);
  const RenderSettings settings = scene.render_settings();
  fit_viewpoint_to_pane(scene, scene.render.contains("at"));

  // OpenGL starts before the run, so that no work is wasted if it is missing.
  const HeadlessContext context;
  Composer composer(display_path_of(options), Quality::best);
  Canvas canvas(settings.size, 1);

  AppState app_state{.scene = scene, .original = scene, .device = device->info()};
  if (scene.render.contains("at")) {
    defer_interrupts();
    Playback playback(device, Schedule(scene));
    seek_scene(app_state, playback, settings.at_seconds);
    print_inputs(*app_state.snapshot);
  } else {
    const Options limit{.until = scene.render.contains("time") ? std::optional(settings.still_time)
                                                               : std::nullopt};
    auto [snapshot, meter] = run_scene(*device, scene, goal_from(limit, scene), scene.shown_fields());
    app_state.snapshot = std::make_shared<const Snapshot>(std::move(snapshot));
    app_state.meter = meter;
  }
  const Bitmap image = composer.still(app_state, canvas, settings.panels);
  note_interop(composer);
  write_png(file, image, carried_scene(scene, file));
  std::cout << (options.json ? json_line({{"file", file.string()}}) : file.string() + '\n');
}

void render_command(const Options& options) {
  if (!options.folder.empty()) serve_folder(options.folder, scene_from_window);
  const std::filesystem::path file = options.out;
  const bool is_png = lower_case(file.extension().string()) == ".png";
  if (!is_png && !video_format_of(file) && !is_pdf_name(file)) {
    throw InputError("-o: the name must end in .png, .mp4, .webm or .gif, or for a lecture .pdf, but it is " +
                     excerpt(file.filename().string()));
  }
  if (const std::shared_ptr<const Lecture> lecture = open_lecture(options))
    return render_lecture(*lecture, options, is_png);
  Scene scene = open_scene(options);
  if (is_pdf_name(file))
    throw InputError("-o: only a lecture can be written as a .pdf; a scene's picture is a .png");
  if (options.at_seconds && !is_png) throw InputError("--at picks one frame, so the name must end in .png");
  // When a GIF is made from a video, the video's size and frame rate are dropped. They would make a vast GIF.
  for (const std::string key : {"size", "fps"}) {
    if (video_format_of(file) == VideoFormat::gif && video_format_of(scene.name) &&
        scene.origins["render." + key] != "--set")
      scene.render.erase(key);
  }
  const bool still = is_png && (options.at_seconds || (!options.seconds && !options.fps));
  apply_render_flags(scene, options, still && !options.at_seconds);
  if (still) return render_still(scene, options);
  if (options.until && scene.timeline->tracks.contains(position_track))
    note("this timeline sets the run's pace, so --until can only stop it early");
  for (const char* key : {"at", "time"}) scene.render.erase(key);
  render_video(std::move(scene), options);
}

}  // namespace warpglass
