// Every action that has a menu entry or a key does something, with no Qt to help.
#include <set>

#include "compute/base/files.h"
#include "tests/support/headless_window.h"
#include "tests/support/slides.h"
#include "tests/support/video.h"

namespace warpglass::test {
namespace {

/// Carries out actions in one window, checks the effect of each, and remembers which ones it has tried.
class ActionTester {
 public:
  /// The action must change the report's value at a JSON pointer.
  void expect_change(Action action, const std::string& pointer) {
    const Report::json_pointer key(pointer);
    const Report before = window.settled().value(key, Report());
    choose(action);
    window.until("a change of " + pointer,
                 [&](const Report& report) { return report.value(key, Report()) != before; });
  }

  void expect_new_picture(Action action) {
    window.until("/idle", true);
    const Bitmap before = window.platform().last_frame();
    choose(action);
    CHECK((window.platform().last_frame().rgb != before.rgb));
  }

  void expect_file_dialog(Action action, const std::string& title, const std::string& answer) {
    choose(action);
    window.choose_file(title, answer);
  }

  void choose(Action action) {
    tried.insert(action);
    window.choose(action);
  }

  HeadlessWindow window{
      "euler/shock-bubble",
      {"cells=[32, 20]", "view.at_end=continue", "render.size=[320, 180]", "render.seconds=5000"},
      {.backend = Backend::cpu}};
  std::set<Action> tried;
};

void try_run_actions(ActionTester& tester) {
  tester.expect_change(Action::play, "/playing");
  tester.expect_change(Action::step, "/position");
  tester.expect_change(Action::rewind, "/position");
  tester.expect_change(Action::step, "/position");
  tester.expect_change(Action::restart, "/position");
  tester.expect_change(Action::slower, "/scene/view/speed");
  tester.expect_change(Action::faster, "/scene/view/speed");
}

void try_view_actions(ActionTester& tester) {
  tester.window.point_at("pane 1");
  tester.window.turn_wheel(1);
  for (const Action action : {Action::reset_camera, Action::next_field, Action::next_colour_map,
                              Action::plots, Action::theme, Action::undo, Action::redo})
    tester.expect_change(action, "/scene/view");
  for (const Action action : {Action::larger_text, Action::smaller_text})
    tester.expect_change(action, "/controls/scene");
  const std::map<Action, std::string> toggles{{Action::switch_view_mode, "/scene/view/mode"},
                                              {Action::sidebar, "/controls/scene"},
                                              {Action::profiler, "/scene/inspect/panel"},
                                              {Action::help, "/controls/help"},
                                              {Action::compare, "/scene/compare"},
                                              {Action::sweep, "/swept"}};
  for (const auto& [action, pointer] : toggles) {
    tester.expect_change(action, pointer);
    tester.expect_change(action, pointer);
  }
  for (const Action action : {Action::manual, Action::about}) {
    tester.expect_change(action, "/controls/manual page");
    CHECK(count_colours(tester.window.picture_of("manual=lectures.md")) > 3);
    tester.window.press({"Escape"});
  }
  tester.choose(Action::full_screen);
  CHECK(tester.window.desktop().is_full_screen);
}

void try_output_actions(ActionTester& tester) {
  HeadlessWindow& window = tester.window;
  tester.expect_file_dialog(Action::save, "Save the scene", "scene.toml");
  tester.expect_file_dialog(Action::export_data, "Export data", "data.npy");
  tester.expect_file_dialog(Action::save_picture, "Save a picture", "picture.png");
  for (const char* name : {"scene.toml", "data.npy", "picture.png"})
    CHECK(std::filesystem::exists(window.path(name)));
  tester.choose(Action::copy_command);
  CHECK_MENTIONS(window.platform().pasted_text(), " render ");
  tester.choose(Action::copy_picture);
  CHECK(std::holds_alternative<Bitmap>(window.desktop().clipboard));
}

void try_video_actions(ActionTester& tester) {
  HeadlessWindow& window = tester.window;
  tester.expect_file_dialog(Action::save_video, "Render a video", "video.mp4");
  CHECK(window.settled()["rendered"].is_number());
  tester.choose(Action::cancel_video);
  window.until_notice("Cancelled");

  tester.expect_change(Action::timeline, "/playhead");
  window.enter("gamma", "1.6");
  tester.expect_change(Action::add_keyframe, "/scene/timeline");
  // The new caption's box has the keyboard, so these letters are no shortcuts.
  window.click("Caption");
  window.type("flat water");
  window.press({"Return"});
  CHECK_MENTIONS(window.settled()["scene"]["timeline"].dump(), "\"flat water\"");
  tester.expect_change(Action::delete_item, "/scene/timeline");
  tester.expect_change(Action::timeline, "/playhead");

  tester.choose(Action::record_panels);
  window.until_recorded(0.1);
  // The take opens even though its video is still being completed.
  window.platform().shell().choose(Action::record);
  tester.tried.insert(Action::record);
  tester.expect_change(Action::open_take, "/name");
}

void try_lecture_actions(ActionTester& tester) {
  HeadlessWindow& window = tester.window;
  tester.expect_file_dialog(Action::new_lecture, "Name the new lecture", "talk.toml");
  write_file(window.path("slides.pdf"), {pdf_of({"1 0 0"})});
  tester.expect_file_dialog(Action::import_pdf, "Import a PDF", "slides.pdf");
  tester.expect_file_dialog(Action::save_handout, "Write a handout", "handout.pdf");
  window.until_notice("Saved");
  CHECK(count_pages(window.path("handout.pdf")) == 2);
  tester.expect_change(Action::edit_lecture, "/editing");
  tester.expect_change(Action::add_step, "/steps");
  tester.expect_change(Action::resume, "/presenting");
  tester.expect_change(Action::present, "/presenting");
  tester.expect_change(Action::present, "/presenting");
  for (const Action action :
       {Action::first_step, Action::last_step, Action::previous_step, Action::next_step})
    tester.expect_change(action, "/step");
  if (window.settled()["playing"] == true) tester.choose(Action::play);
  tester.expect_change(Action::reveal, "/revealed");
  tester.expect_change(Action::zoom, "/controls/part pane 1");
  tester.expect_change(Action::overview, "/controls/step 1");
  tester.expect_change(Action::go_to_step, "/controls/step 1");
  tester.expect_change(Action::pen, "/controls/pen");
  window.drag("pen", {0.2, 0.2}, {0.4, 0.4});
  tester.expect_new_picture(Action::erase);
  tester.expect_new_picture(Action::spotlight);
  tester.expect_new_picture(Action::blank);
  tester.choose(Action::presenter_view);
  CHECK(window.desktop().shows_presenter_view);
}

void try_scene_actions(ActionTester& tester) {
  HeadlessWindow& window = tester.window;
  // With no GPU, the user is told so.
  const Report before = window.settled();
  tester.choose(Action::switch_backend);
  window.until("another back end, or a notice", [&](const Report& report) {
    return report["backend"] != before["backend"] || report["notice"] != before["notice"];
  });
  tester.expect_change(Action::next_scene, "/name");
  tester.expect_change(Action::previous_scene, "/name");
  std::filesystem::copy_file(window.path("scene.toml"), Autosave::last_scene());
  tester.expect_change(Action::open_last, "/name");
  tester.choose(Action::quit);
  CHECK(window.desktop().was_asked_to_quit);
}

}  // namespace

TEST_CASE("The shell carries out every action", "[window]") {
  require_ffmpeg();
  require_poppler();
  ActionTester tester;
  try_run_actions(tester);
  try_view_actions(tester);
  try_output_actions(tester);
  try_video_actions(tester);
  tester.expect_file_dialog(Action::open, "Open a scene", "scene.toml");
  tester.window.until("/name", tester.window.path("scene.toml"));
  try_lecture_actions(tester);
  try_scene_actions(tester);
  for (const std::span<const ActionInfo> table : {menu_actions(), slide_actions()}) {
    for (const ActionInfo& info : table) {
      if (info.is_only_in_browser) continue;  // tests/app/serve has those.
      INFO("this test does not try " << info.label);
      CHECK(tester.tried.contains(info.action));
    }
  }
}

}  // namespace warpglass::test
