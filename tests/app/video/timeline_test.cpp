// Timelines: their keyframes, playing them back, recording takes, and editing them in a session.
#include <bit>

#include "app/scene/library.h"
#include "app/scene/toml/scene_file.h"
#include "tests/support/scripted_user.h"

namespace warpglass::test {

TEST_CASE("Keyframes ease, jump, round, and move by ratios where their key does") {
  const Scene scene = load_scene(
      "microlensing",
      Settings{
          R"(timeline.tracks.kappa=[[1, 0], [3, 0.8], [4, 0, "linear"], [6, 1, "in"], [8, 0, "out"], [9, 1, "hold"]])",
          "timeline.tracks.seed=[[0, 1], [4, 4, 'linear']]",
          "timeline.tracks.view.zoom=[[0, 1], [4, 16, 'linear']]",
          "timeline.tracks.view.centre=[[0, [0, 1]], [4, [1, 0], 'linear']]",
          "timeline.tracks.view.mode=[[0, 'flat'], [2, 'surface']]"});
  for (const auto& [seconds, kappa] : std::map<double, double>{
           {0, 0}, {1.5, 0.125}, {2, 0.4}, {3.25, 0.6}, {5, 0.25}, {7, 0.25}, {8.99, 0}, {9, 1}, {20, 1}}) {
    INFO(seconds);
    CHECK(std::abs(scene_at(scene, seconds).get("kappa").value_or(-1).number() - kappa) < 1e-12);
  }
  const Scene early = scene_at(scene, 1);
  CHECK(early.get("seed") == Value(2));
  CHECK(early.get("view.zoom") == Value(2));
  CHECK(early.get("view.centre") == Value::pair(0.25, 0.75));
  CHECK(early.get("view.mode") == Value("flat"));
  CHECK(scene_at(scene, 2).get("view.mode") == Value("surface"));
  CHECK(video_seconds(scene) == 9);
}

TEST_CASE("A timeline is saved and read back whole, and --set overrides a track") {
  for (const Scene& scene : built_in_scenes()) {
    CHECK(*reopened(scene).timeline == *scene.timeline);
    CHECK(reopened(scene).render == scene.render);
  }
  const Scene scene = parse_scene(R"(base = "euler/shock-bubble"
[constants]
bubble = 3
[timeline]
captions = [[0, 2, "100% \"sure\"\nC:\\ ## $(true)!"]]
clicks = [[1, "blast", 0.5, 0.5, 0.1]]
resets = [2]
[timeline.tracks]
view.zoom = [[2, 3], [0, 1]]
"view.panes" = [[0, 1], [1, 2]]
"view.panes.2.field" = [[0, "mach"]]
)",
                                  "film.toml", {});
  CHECK(*reopened(scene).timeline == *scene.timeline);
  CHECK(scene.get("constants.bubble") == Value(3));
  CHECK(scene_at(scene, 0).panes.size() == 1);
  CHECK(scene_at(scene, 1).get("view.panes.2.field") == Value("mach"));
  CHECK(scene_at(scene, 1).get("view.zoom") == Value(std::sqrt(3)));
  CHECK(scene_at(load_scene("euler/showreel", Settings{"view.field=mach"}), 10).get("view.field") ==
        Value("mach"));
}

TEST_CASE("A bad timeline is refused, with its line and row") {
  const std::map<std::string, std::string> causes{
      {"tracks.gama = [[0, 1]]", "did you mean 'gamma'"},
      {"tracks.gamma = [[0, 1.4], [1, 0.5]]", "row 2: gamma: expected a value from"},
      {"tracks.gamma = [[0, 1.4, 'smoth']]", "did you mean 'smooth'"},
      {"tracks.gamma = [[1, 1.4], [1, 1.5]]", "two keyframes are at 1 s"},
      {"tracks.gamma = [0, 1.4]", "row 1: expected [seconds, value]"},
      {"tracks.gamma = [[nan, 1.4]]", "finite"},
      {"tracks.position = [[0, -1]]", "from 0"},
      {"tracks.render.fps = [[0, 1]]", "can have keyframes"},
      {"captions = [[2, 1, 'a']]", "must end after it starts"},
      {"clicks = [[0, 'drop', 0, 0, 1]]", "no choice 'drop'"},
      {"seconds = 3", "did you mean 'render.seconds'"}};
  for (const auto& entry : causes) {
    const std::string message =
        refusal([&] { parse_scene("simulation = 'euler'\n[timeline]\n" + entry.first, "a.toml", {}); });
    CHECK_MENTIONS(message, "a.toml:3: timeline.");
    CHECK_MENTIONS(message, entry.second);
  }
  CHECK_MENTIONS(refusal([] { parse_scene("base = 'euler/sd'", "a.toml", {}); }), "did you mean 'euler/sod'");
}

ON_EVERY_BACKEND("A video's frames are evenly spaced in simulation time, and end where compute does") {
  Playback playback(
      device.shared_from_this(),
      Schedule(load_scene("shallow-water", pond + Settings{"render.seconds=100.1", "render.fps=10"})));
  std::vector<float> before;
  for (int frame = 0; frame < 20; ++frame) {
    const Snapshot shown = moment(playback, frame / 10.0);
    CHECK(std::abs(shown.progress.position - frame / 1000.0) < 1e-12);
    CHECK(std::exchange(before, values_of(shown, "depth")) != values_of(shown, "depth"));
    CHECK(shown.progress.steps <= frame);
  }
  CHECK(values_of(moment(playback, 100), "depth") == values_of(run(device, "shallow-water", pond), "depth"));
}

ON_EVERY_BACKEND("A moment does not depend on the frame rate, the slicing, or the way there") {
  const Scene scene = load_scene(
      "shallow-water",
      pond + Settings{"timeline.tracks.position=[[0, 0], [1, 0.1], [1.01, 0, 'hold'], [2, 0.2], [2.5, 0.2], "
                      "[3, 0.3]]",
                      "timeline.tracks.gravity=[[1.2, 9.81], [2.8, 3]]",
                      "timeline.clicks=[[0.5, 'drop', 0.2, 0.2, 0.1], [1.53, 'drop', 0.7, 0.5, 0.1]]"});
  const Snapshot direct = moment(device, scene, 3);
  for (const int fps : is_opencl_on_cpu(device) ? std::vector{7} : std::vector{1, 7, 60}) {
    Playback playback(device.shared_from_this(), Schedule(scene));
    moment(playback, 2.9);
    for (int frame = 0; frame < 3 * fps; ++frame) moment(playback, 1.0 * frame / fps, Seconds(0));
    CHECK(values_of(moment(playback, 3), "depth") == values_of(direct, "depth"));
  }
  const auto mass_at = [&](double seconds) { return scalar_of(moment(device, scene, seconds), "mass"); };
  CHECK(mass_at(0.5) > mass_at(0.49) + 1e-3);
  CHECK(std::abs(mass_at(1.5) - mass_at(0)) < 1e-5);
  CHECK(mass_at(3) > mass_at(0) + 1e-3);
  Scene steady = scene;
  steady.set("timeline.tracks.gravity", Value::List{});
  CHECK(largest_difference(values_of(moment(device, steady, 3), "depth"), values_of(direct, "depth")) > 1e-3);
}

ON_EVERY_BACKEND(
    "A search gains a fixed fraction of its work a frame, and a keyframed map is whole in each") {
  Playback search(
      device.shared_from_this(),
      Schedule(load_scene("minimise/landscape-2d",
                          Settings{"method=brute-force", "grid=40", "render.seconds=1", "render.fps=8"})));
  for (int frame = 0; frame < 8; ++frame)
    CHECK(moment(search, frame / 8.0).progress.work == 200 * (frame + 1));

  const Settings small{"pixels=48", "rays=20"};
  Playback map(device.shared_from_this(),
               Schedule(load_scene(
                   "microlensing/binary-lens",
                   small + Settings{"timeline.tracks.constants.separation=[[0, 1], [2, 2, 'linear']]"})));
  for (const auto& [seconds, separation] :
       {std::pair(0.0, "1"), std::pair(0.5, "1.25"), std::pair(2.0, "2")}) {
    const Snapshot whole = run(device, "microlensing/binary-lens",
                               small + Settings{std::string("constants.separation=") + separation});
    CHECK(values_of(moment(map, seconds), "magnification") == values_of(whole, "magnification"));
  }
}

TEST_CASE("A take keeps the speed of a stirring pen", "[runner][navier-stokes]") {
  const std::shared_ptr<Device> device = device_for(Backend::cpu);
  ScriptedUser user(*device, load_scene("navier-stokes/ink", Settings{"cells=[32, 18]", "jets=[]"}));
  const Take& take = user.take.emplace(user.session.app_state());
  user.play_on();
  user.act(ToolUse{"stir", {0.7, 0.4}, 0.05, {1.3, -0.4}});
  user.play_on();
  const Snapshot stirred = user.pause();
  const Scene replay = reopened(take.scene());
  CHECK(scalar_of(stirred, "energy") > 0);
  CHECK(scalar_of(moment(*device, replay, video_seconds(replay)), "energy") == scalar_of(stirred, "energy"));
}

ON_EVERY_BACKEND("A take replays to the bit, with what was done before it began, and on a finer grid",
                 "[runner]") {
  ScriptedUser user(device,
                    load_scene("shallow-water", pond + Settings{"view.at_end=continue", "view.speed=0.3"}));
  user.play_on();
  user.act(ToolUse{"drop", {0.7, 0.6}, 0.1});
  user.act(command::Set{{{"gravity", 5}}});
  user.play_on();
  const Take& take = user.take.emplace(user.session.app_state());
  user.time = {};
  user.play_on();
  user.act(ToolUse{"pour", {0.2, 0.3}, 0.1});
  user.act(command::Set{{{"view.azimuth", 70}, {"view.field", "speed"}}});
  user.act(command::AddPane{});
  user.act(command::Set{{{"view.panes.2.contours", 9}}});
  user.act(command::RemovePane{1});
  user.act(command::AddPane{});
  user.act(command::Set{{{"manning", 0.05}, {"rain", 900}}});
  user.act(ToolUse{"raise", {0.4, 0.8}, 0.1});
  user.act(ToolUse{"wall", {0.8, 0.2}, 0.1});
  user.play_on();
  const Snapshot first_run = user.pause();
  const double paused_at = user.time.count() - 0.05;
  const Scene still = reopened(Take::still_of(user.session.app_state()));

  user.act(command::PlayOrPause{});
  user.act(command::Set{{{"u", "0.3"}}});
  user.play_on();
  user.act(ToolUse{"drop", {0.5, 0.5}, 0.1});
  user.play_on();
  const Snapshot second_run = user.pause();

  Scene replay = reopened(take.scene());
  const double end = video_seconds(replay);
  // The depths are compared as bits, since a wall is NaN.
  const auto depths = [](const Snapshot& snapshot) {
    std::vector<unsigned> bits;
    for (const float depth : values_of(snapshot, "depth")) bits.push_back(std::bit_cast<unsigned>(depth));
    return bits;
  };
  CHECK(depths(moment(device, replay, paused_at)) == depths(first_run));
  CHECK(depths(moment(device, replay, end)) == depths(second_run));
  CHECK(depths(moment(device, still, 0)) == depths(first_run));
  CHECK(moment(device, still, 5).progress.position > first_run.progress.position);
  CHECK(scene_at(replay, 0).get("view.azimuth") == Value(-25));
  CHECK(scene_at(replay, 0).panes.size() == 1);
  CHECK(scene_at(replay, end).get("view.azimuth") == Value(70));
  CHECK(scene_at(replay, end).shown_fields() == user.session.app_state().scene.shown_fields());

  CHECK(scene_at(replay, end).get("view.panes.2.contours") == Value(0));

  apply_assignments(replay, Settings{"cells=[96, 80]"});
  const Snapshot finer = moment(device, replay, end);
  CHECK(finer.fields.front().size == Size{96, 80});
  CHECK(std::abs(finer.progress.position - second_run.progress.position) < 1e-9);
  CHECK(std::abs(scalar_of(finer, "mass") - scalar_of(second_run, "mass")) < 1e-3);
}

TEST_CASE("A take of a timeline keeps what was on show, and goes on into the live run", "[runner]") {
  const auto device = device_for(Backend::cpu);
  ScriptedUser user(
      *device,
      load_scene("shallow-water", pond + Settings{"view.plot=profile", "view.speed=0.01", "render.seconds=40",
                                                  "timeline.clicks=[[10, 'drop', 0.5, 0.5, 0.1]]",
                                                  "timeline.tracks.gravity=[[11, 9], [12, 3]]",
                                                  "timeline.captions=[[19, 21, 'Here']]"}));
  const AppState& app_state = user.session.app_state();
  user.act(command::Seek{1});
  const Take& take = user.take.emplace(app_state);
  user.time = {};
  user.act(command::Seek{20});
  user.act(command::Set{{{"view.field", "speed"}}});
  user.act(command::Seek{20});
  const Snapshot previewed = *app_state.snapshot;
  const double previewed_at = user.time.count() - 0.001;
  user.act(command::ShowTimeline{false});
  user.act(command::Step{});

  const Scene replay = reopened(take.scene());
  CHECK(largest_difference(values_of(moment(*device, replay, previewed_at), "depth"),
                           values_of(previewed, "depth")) < 1e-6);
  CHECK(moment(*device, replay, video_seconds(replay)).progress.position < 0.1);
  CHECK(replay.timeline->captions.at(0).seconds.contains(previewed_at));
  CHECK(scene_at(replay, 0).get("view.plot") == Value("profile"));
  CHECK(scene_at(replay, previewed_at).get("view.plot") == Value(""));
}

TEST_CASE("An hour's take of a steady run, with a pause in it, is a few keyframes") {
  const Scene scene = load_scene("euler/sod", Settings{"view.speed=1"});
  AppState app_state{.scene = scene, .original = scene, .snapshot = std::make_shared<const Snapshot>()};
  app_state.history = std::make_shared<const History>(scene.setup);
  Take take(app_state);
  const auto position_at = [](double seconds) {
    return std::min(seconds, 1000.0) + std::max(seconds - 1010, 0.0);
  };
  for (int frame = 1; frame <= 3600 * 30; ++frame) {
    const double late = frame % 3 * 0.01;
    app_state.snapshot =
        std::make_shared<const Snapshot>(Snapshot{.progress = {position_at(frame / 30.0 - late)}});
    take.follow(app_state, Seconds(frame / 30.0));
  }
  CHECK(take.scene().timeline->tracks.at(position_track).size() < 8);
  const Schedule schedule(take.scene());
  for (const double seconds : {500.0, 1000.0, 1010.0, 3000.0})
    CHECK(std::abs(schedule.position_at(seconds) - position_at(seconds)) < 0.15);
  CHECK(schedule.position_at(1001) == schedule.position_at(1009));
}

TEST_CASE("The height that the camera looks at holds still until the keyframe before it moves", "[runner]") {
  ScriptedUser user(*device_for(Backend::cpu),
                    load_scene("shallow-water", pond + Settings{"render.seconds=8"}));
  const AppState& app_state = user.session.app_state();
  user.act(command::ShowTimeline{true});
  user.act(command::Seek{4});
  user.act(command::AddKeyframe{});
  CHECK(!app_state.stated.timeline->tracks.contains("view.centre_z"));
  user.act(command::Seek{6});
  user.act(command::Set{{{"view.centre_z", 0.9}}});
  user.act(command::AddKeyframe{});
  CHECK(app_state.stated.timeline->tracks.at("view.centre_z") == Track{{4, 0.5}, {6, 0.9}});
}

ON_EVERY_BACKEND("A session previews a timeline, and turns edits into keyframes", "[runner]") {
  ScriptedUser user(device, load_scene("shallow-water", pond + Settings{"render.seconds=4"}));
  const AppState& app_state = user.session.app_state();
  const Snapshot live = user.pause();
  user.act(command::ShowTimeline{true});
  user.act(command::Seek{2});
  user.act(command::Set{{{"gravity", 4}, {"view.zoom", 4}}});
  user.act(command::AddKeyframe{});
  CHECK(app_state.stated.timeline->tracks.at("gravity") == Track{{0, 9.81}, {2, 4}});
  user.act(command::Seek{1});
  CHECK(app_state.scene.get("view.zoom") == Value(2));
  CHECK(values_of(*app_state.snapshot, "depth") == values_of(moment(device, app_state.stated, 1), "depth"));

  // An edit shows over its keyframes until the playhead moves.
  user.act(command::Set{{{"view.zoom", 9}}});
  CHECK(app_state.scene.get("view.zoom") == Value(9));
  CHECK(scene_at(Take::still_of(app_state), 1).get("view.zoom") == Value(9));
  user.act(command::Seek{3});
  CHECK(app_state.scene.get("view.zoom") == Value(4));
  user.act(command::PlayOrPause{});
  user.until([](const AppState& shown) { return !shown.playing; });
  CHECK(app_state.snapshot->progress.position == 1);

  user.act(command::Set{{{"timeline.tracks.surface", parse_value("[[0, '1 +']]")}}});
  CHECK_MENTIONS(app_state.notice.value_or(Notice{}).text, "at 4.00 s of the video: the timeline: surface");
  user.act(command::ShowTimeline{false});
  CHECK(app_state.snapshot->progress.steps == live.progress.steps);
}

}  // namespace warpglass::test
