// Comparing, measuring and going back, as docs/exploring.md describes them.
#include <numeric>
#include <ranges>

#include "app/engine/run/checkpoints.h"
#include "app/engine/session/command_line.h"
#include "app/scene/library.h"
#include "app/scene/toml/scene_file.h"
#include "tests/support/relay_device.h"
#include "tests/support/scripted_user.h"
#include "tests/support/video.h"

namespace warpglass::test {
namespace {

/// The last field that this run really has, and that is not made of panels.
const Field& last_field(const Snapshot& snapshot) {
  const auto backwards = std::views::reverse(snapshot.fields);
  return *std::ranges::find_if(backwards, [&](const Field& each) {
    return snapshot.corner_plot(each.info->quantity.name) == nullptr;
  });
}

Snapshot experiment(Device& device, const std::string& name, const Settings& settings,
                    Seconds budget = Seconds(0.05)) {
  const Scene scene = reopened(load_scene(name, settings));
  Experiment made(device.shared_from_this(), *scene.type, scene.setup);
  Goal goal = scene.type->whole_run(scene.setup);
  goal.budget = budget;
  finish(made, goal);
  return made.snapshot(scene.field_names());
}

std::vector<double> column_of(const Snapshot& snapshot, const std::string& table, const std::string& column) {
  REQUIRE(snapshot.table(table) != nullptr);
  return snapshot.table(table)->column(column);
}

}  // namespace

ON_EVERY_BACKEND("Each side of a comparison is the run that it would be alone") {
  for (const auto& [scene, b, a] : std::vector<std::tuple<std::string, Settings, std::string>>{
           {"euler/sod", {"cells=[100, 4]"}, "scheme=lax-friedrichs"},
           {"euler/sod", {"cells=[100, 4]"}, "cells=[300, 4]"},
           {"microlensing/binary-lens", {"pixels=40", "rays=20"}, "constants.share=0.1"},
           {"minimise/landscape-2d", {}, "grid=20"}}) {
    INFO(scene << ", " << a);
    const Snapshot both = experiment(device, scene, b + Settings{"compare.a." + a});
    REQUIRE(both.comparison != nullptr);
    const std::string field = last_field(both).info->quantity.name;
    CHECK(values_of(both, field) == values_of(run(device, scene, b), field));
    CHECK(values_of(both.comparison->a, field) == values_of(run(device, scene, b + Settings{a}), field));
  }
  const Snapshot both = experiment(device, "euler", {"density=2 + x", "compare.a.density=2", "end_time=0"});
  CHECK(std::abs(scalar_of(both.comparison->difference, "density_difference_mean") - 0.5) < 1e-6);
  CHECK_MENTIONS(refusal([&] { experiment(device, "euler", {"compare.a.density=1 +"}); }),
                 "compare.a.density: column");
  CHECK_MENTIONS(refusal([] { load_scene("euler", Settings{"compare.a.view.zoom=2"}); }), "share their view");
}

TEST_CASE("The CPU and the GPU can be compared, and the GPU wins a race", "[cuda]") {
  const auto gpu = device_for(Backend::cuda);
  const Settings settings{"cells=[800, 500]", "end_time=0.05", "compare.on=true", "compare.backend_a=cpu"};
  const Snapshot both = experiment(*gpu, "euler/shock-bubble", settings);
  CHECK(both.comparison->a.fields.front().values->device().backend() == Backend::cpu);
  CHECK(scalar_of(both.comparison->difference, "density_difference_mean") < 1e-4);
  const Snapshot race = experiment(*gpu, "euler/shock-bubble", settings + Settings{"compare.race=true"});
  CHECK(race.comparison->a.progress.position < race.comparison->b_progress.position);
}

ON_EVERY_BACKEND("A comparison keeps to one time in every frame, and a race does not") {
  const Settings settings = pond + Settings{"compare.a.cells=[13, 11]", "render.seconds=2"};
  Playback playback(device.shared_from_this(), Schedule(load_scene("shallow-water", settings)));
  for (int frame = 1; frame < 40; ++frame) {
    const Snapshot shown = moment(playback, frame / 60.0);
    CHECK(std::abs(shown.comparison->a.progress.position - shown.progress.position) < 1e-12);
  }
  // Sixty-four times the cells need eight times the steps, however fast each is.
  const Snapshot race =
      experiment(device, "shallow-water", pond + Settings{"compare.a.cells=[384, 320]", "compare.race=true"},
                 Seconds(0.002));
  CHECK(race.comparison->b_progress.position == 1);
  CHECK(race.comparison->a.progress.steps > 0);
  CHECK(race.comparison->a.progress.position < 0.5);
}

ON_EVERY_BACKEND("Pinning keeps the run as A, later edits change only B, and a take replays both",
                 "[runner]") {
  ScriptedUser user(device,
                    load_scene("shallow-water", pond + Settings{"view.speed=0.3", "view.at_end=continue"}));
  const AppState& app_state = user.session.app_state();
  const Take& take = user.take.emplace(app_state);
  user.act(ToolUse{"drop", {0.7, 0.6}, 0.1});
  user.play_on();
  const std::int64_t steps = app_state.snapshot->progress.steps;
  user.act(command::Compare{true});
  CHECK(app_state.snapshot->progress.steps >= steps);
  user.play_on();
  CHECK(scalar_of(app_state.snapshot->comparison->difference, "depth_difference_max") == 0);
  user.act(command::Set{{{"gravity", 3}}});
  user.play_on();
  const Snapshot paused = user.pause();
  CHECK(app_state.stated.get("compare.a.gravity") == Value(9.81));
  CHECK(scalar_of(paused.comparison->difference, "depth_difference_max") > 1e-3);
  const Snapshot replayed = moment(device, reopened(take.scene()), user.time.count());
  CHECK(values_of(replayed, "depth") == values_of(paused, "depth"));
  CHECK(largest_difference(values_of(replayed.comparison->a, "depth"),
                           values_of(paused.comparison->a, "depth")) < 1e-6);

  user.act(command::Set{{{"cells", Value::pair(24, 20)}}});
  CHECK(app_state.snapshot->comparison->a.fields.front().size == Size{48, 40});
  user.act(command::Compare{false});
  CHECK(app_state.snapshot->comparison == nullptr);
  user.act(command::Undo{});
  CHECK(app_state.snapshot->comparison->a.fields.front().size == Size{48, 40});

  // A tile opens as it was computed: with its value on both sides.
  user.act(command::Set{{{"sweep.vary", "manning=0.1,0.2"}}});
  user.act(command::OpenTile{1});
  CHECK(app_state.stated.get("compare.a.manning") == Value(0.2));
  CHECK(!reopened(app_state.stated).view_settings().sweep);
}

ON_EVERY_BACKEND("A run that has blown up is rewound, and ends as if it never had", "[runner]") {
  const Settings settings{"cells=[100, 4]", "view.speed=0.1", "view.at_end=stop"};
  ScriptedUser user(device, load_scene("euler/sod", settings));
  const AppState& app_state = user.session.app_state();
  user.until([](const AppState& shown) { return shown.checkpoints.size() > 5; });
  const double safe = app_state.checkpoints.back();
  user.act(command::Set{{{"cfl", 1.9}}});
  user.until([](const AppState& shown) { return shown.notice.has_value(); });
  user.act(command::Rewind{safe});
  user.until([](const AppState& shown) { return !shown.notice; });
  CHECK(app_state.snapshot->progress.position == safe);
  user.act(command::PlayOrPause{});
  user.until([](const AppState& shown) { return shown.at_end; });
  CHECK(values_of(*app_state.snapshot, "density") ==
        values_of(run(device, "euler/sod", settings), "density"));
}

ON_EVERY_BACKEND("Measurements show what is there, however the run is sliced") {
  const Settings settings{"cells=[200, 8]",
                          "left=periodic",
                          "right=periodic",
                          "density=2 + sin(2 * pi * x)",
                          "u=1",
                          "end_time=0.5",
                          "measure.line=[[0, 0.5], [0.5, 0.5]]",
                          "measure.probes=[[0.2525, 0.5]]",
                          "measure.histogram=true",
                          "measure.conservation=true",
                          "measure.time_step=true"};
  const Snapshot end = experiment(device, "euler", settings);
  const auto follows = [&](const char* table, const char* across, const char* column,
                           const std::function<double(double)>& exact) {
    const std::vector<double> xs = column_of(end, table, across);
    REQUIRE(xs.size() >= 100);
    for (std::size_t i = 0; i < xs.size(); ++i)
      CHECK(std::abs(column_of(end, table, column)[i] - exact(xs[i])) < 0.01);
  };
  follows("line", "distance", "density",
          [](double x) { return 2 + std::sin(2 * std::numbers::pi * (x - 0.5)); });
  follows("probes", "time", "probe_1",
          [](double t) { return 2 + std::sin(2 * std::numbers::pi * (0.2525 - t)); });
  CHECK(std::abs(column_of(end, "conservation", "energy").back()) < 1e-5);
  CHECK(std::abs(column_of(end, "time_step", "dt")[5] / (0.45 / 200 / (1 + std::sqrt(1.4))) - 1) < 0.01);
  const std::vector<double> cells = column_of(end, "histogram", "cells");
  CHECK(std::reduce(cells.begin(), cells.end()) == 1600);
  CHECK(column_of(experiment(device, "euler", settings, Seconds(0)), "probes", "probe_1") ==
        column_of(end, "probes", "probe_1"));
  CHECK(values_of(end, "density") == values_of(run(device, "euler", settings), "density"));
}

ON_EVERY_BACKEND("Every simulation resumes from a checkpoint with the same results, within the budget") {
  for (const auto& [name, settings] : std::vector<std::pair<std::string, Settings>>{
           {"shallow-water", pond + Settings{"gauges=[[0.5, 0.5]]", "measure.probes=[[0.2, 0.2]]"}},
           {"euler/shock-bubble",
            {"cells=[64, 40]", "scheme=lax-friedrichs", "compare.a.theta=2", "compare.a.scheme=minmod"}},
           {"microlensing/binary-lens", {"pixels=100", "rays=50"}},
           {"minimise/landscape-2d", {}}}) {
    INFO(name);
    const Scene scene = load_scene(name, settings);
    const Goal whole = scene.type->whole_run(scene.setup);
    const double length = std::min(whole.end_time, 1.0);
    Run made(device.shared_from_this(), *scene.type, scene.setup);
    const auto budget = 12 * static_cast<double>(made.save().checkpoint.bytes);
    Checkpoints checkpoints(length);
    checkpoints.set_budget(budget);
    const auto play = [&] {
      for (checkpoints.record(made); !whole.reached_by(made.progress()); checkpoints.record(made)) {
        made.advance({.position = made.progress().position + length / 200, .end_time = whole.end_time});
        REQUIRE(checkpoints.bytes() <= budget);
      }
      return *made.snapshot_at(unlimited);
    };
    const Snapshot first = play();
    checkpoints.rewind(made, 0);
    CHECK(made.progress().position == 0);
    checkpoints.rewind(made, 0.4 * length);
    CHECK(made.progress().position < 0.7 * length);
    const Snapshot second = play();
    CHECK(last_field(first).values->download() == last_field(second).values->download());
    for (const Table& table : first.tables)
      CHECK((table.columns.back().values == second.table(table.quantity.name)->columns.back().values));
    if (first.comparison)
      CHECK(values_of(first.comparison->a, "density") == values_of(second.comparison->a, "density"));
  }
}

TEST_CASE("With no memory for another checkpoint, a run goes on and can still go back to its first") {
  class FullDevice : public RelayDevice {
   public:
    using RelayDevice::RelayDevice;
    std::exception_ptr failure;
    void* allocate(std::size_t bytes) override {
      if (failure) std::rethrow_exception(failure);
      return RelayDevice::allocate(bytes);
    }
  };
  const auto cpu = device_for(Backend::cpu);
  const Scene scene = load_scene("heat", Settings{"cells=[16, 16]"});
  for (const std::exception_ptr& failure :
       {std::make_exception_ptr(RunError("out of memory")), std::make_exception_ptr(std::bad_alloc())}) {
    const auto device = std::make_shared<FullDevice>(cpu, cpu->info());
    Run made(device, *scene.type, scene.setup);
    Checkpoints checkpoints(1);
    checkpoints.set_budget(1e9);
    checkpoints.record(made);
    made.advance({.position = 0.5});
    device->failure = failure;
    checkpoints.record(made);
    CHECK(checkpoints.positions() == std::vector<double>{0});
    device->failure = nullptr;
    checkpoints.rewind(made, 0);
    CHECK(made.progress().position == 0);
  }
}

TEST_CASE("Rewinding takes back clicks and sliders, and undo takes back edits and scenes", "[runner]") {
  const auto device = device_for(Backend::cpu);
  ScriptedUser user(*device,
                    load_scene("shallow-water", pond + Settings{"view.speed=0.5", "view.at_end=stop"}));
  const AppState& app_state = user.session.app_state();
  user.play_on();
  user.act(ToolUse{"drop", {0.7, 0.6}, 0.1});
  user.act(command::Set{{{"gravity", 3}}});
  user.play_on();
  const Snapshot latest = user.pause();
  const auto rewind = [&](double position, double expected) {
    user.act(command::Rewind{position});
    user.until([expected](const AppState& shown) { return shown.snapshot->progress.position == expected; });
  };
  rewind(0, 0);
  CHECK(app_state.scene.get("gravity") == Value(9.81));
  rewind(9, latest.progress.position);
  CHECK(app_state.scene.get("gravity") == Value(3));
  CHECK(values_of(*app_state.snapshot, "depth") == values_of(latest, "depth"));
  rewind(0, 0);
  user.act(command::Set{{{"view.flat_out", true}}});
  user.act(command::PlayOrPause{});
  user.until([](const AppState& shown) { return shown.at_end; });
  CHECK(values_of(*app_state.snapshot, "depth") == values_of(run(*device, "shallow-water", pond), "depth"));

  const Scene before = app_state.stated;
  for (const int zoom : {2, 3, 4}) user.session.apply(command::Set{{{"view.zoom", zoom}}});
  user.act(command::Set{{{"cells", Value::pair(10, 10)}}});
  user.act(command::Set{{{"surface", "1 +"}}});
  user.act(command::Open{"euler/sod"});
  user.act(command::Undo{});
  CHECK(app_state.snapshot->fields.front().size == Size{10, 10});
  user.act(command::Undo{});
  CHECK(app_state.snapshot->fields.front().size == Size{48, 40});
  user.act(command::Undo{});
  CHECK((app_state.stated == before));
  for (int edit = 0; edit < 3; ++edit) user.act(command::Undo{.redoes = true});
  CHECK(app_state.scene.name == "euler/sod");
  CHECK(!app_state.can_redo);
}

TEST_CASE("compute writes a comparison and its measurements, and render makes a video of one") {
  const Scratch scratch;
  const std::string scene = scratch.write("a.toml", R"(base = "euler/sod"
[parameters]
cells = [50, 2]
[compare.a]
scheme = "lax-friedrichs"
[measure]
histogram = true
conservation = true
)");
  const Result result = warpglass({"compute", scene, "--out", scratch.path("out")});
  REQUIRE(result.status == 0);
  CHECK_MENTIONS(result.out, "density_difference_rms = 0.0");
  std::vector<float> expected = read_npy(scratch.path("out/density.npy"));
  std::ranges::transform(expected, read_npy(scratch.path("out/a_density.npy")), expected.begin(),
                         std::minus());
  CHECK(read_npy(scratch.path("out/difference_density.npy")) == expected);
  CHECK(bytes_of(scratch.path("out/conservation.csv")).starts_with("time,mass,energy\n0,0,0\n"));
  CHECK(bytes_of(scratch.path("out/histogram.csv")).starts_with("density,cells\n"));

  require_ffmpeg();
  REQUIRE(warpglass({"render", scene, "--size", "640x360", "--seconds", "1", "--fps", "3", "-o",
                     scratch.path("a.mp4")})
              .status == 0);
  const std::vector<Bitmap> frames = decode(scratch.path("a.mp4"));
  CHECK(difference(frames.at(0), frames.at(2)) > 0.5);
  CHECK(load_scene(scratch.path("a.mp4")).get("compare.a.scheme") == Value("lax-friedrichs"));
}

TEST_CASE("A percentile range ignores outliers, on a linear or a logarithmic scale") {
  const Scratch scratch;
  const auto picture = [&](const Settings& colours) {
    REQUIRE(
        warpglass(Settings{"render", "euler", "--until", "0", "--size", "320x180", "-o",
                           scratch.path("a.png"), "--set", "density=x < 0.01 ? 1000 : (y < 0.5 ? 1 : 4)"} +
                  colours)
            .status == 0);
    return read_png(scratch.path("a.png"));
  };
  const Bitmap clipped = picture({"--set", "view.clip=2"});
  CHECK(difference(clipped, picture({"--set", "view.range=[1, 4]"})) == 0);
  CHECK(difference(clipped, picture({})) > 5);
  const Bitmap logarithmic = picture({"--set", "view.clip=2", "--set", "view.scale=log"});
  CHECK(difference(logarithmic, picture({"--set", "view.range=[1, 4]", "--set", "view.scale=log"})) == 0);
  CHECK(difference(logarithmic, clipped) > 0);
}

TEST_CASE("The copied command draws what is on show", "[runner]") {
  const Scratch scratch;
  const auto device = device_for(Backend::cpu);
  ScriptedUser user(*device, load_scene("shallow-water/thacker-bowl",
                                        Settings{"cells=[30, 30]", "render.size=[320, 180]"}));
  const AppState& app_state = user.session.app_state();
  const auto check_command = [&] {
    const std::string line = command_line_for(app_state);
    INFO(line);
    Process shell({"-C", scratch.path(""), "sh", "-c", "PATH=\"${0%/*}:$PATH\"; " + line + " --backend cpu",
                   program()});
    REQUIRE(shell.wait() == 0);
    REQUIRE(warpglass({"render", scratch.write("a.toml", scene_text(Take::still_of(app_state))), "--backend",
                       "cpu", "-o", scratch.path("a.png")})
                .status == 0);
    CHECK(difference(read_png(scratch.path("a.png")), read_png(scratch.path("picture.png"))) == 0);
  };
  user.act(command::Set{{{"u", "x > 2 ? 0.1 : 0"}, {"view.field", "speed"}, {"view.azimuth", 70}}});
  user.act(command::AddPane{});
  user.play_on();
  user.pause();
  CHECK_MENTIONS(command_line_for(app_state), "--set 'u=x > 2 ? 0.1 : 0'");
  check_command();
  user.act(ToolUse{"drop", {2, 2}, 0.3});
  user.act(command::Compare{true});
  user.act(command::Set{{{"gravity", 3}}});
  user.act(command::PlayOrPause{});
  user.play_on();
  user.pause();
  check_command();
}

}  // namespace warpglass::test
