// The document by itself: edits, undo and saving, with no run and no worker thread.
#include "app/engine/session/document.h"

#include "app/scene/library.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

Document document_of(const std::string& name, const Settings& settings = {}) {
  return {load_scene(name, settings), DeviceInfo{}};
}

void edit_with_undo(Document& document, const std::string& key, const Value& value) {
  const DocumentState before = document.state();
  document.apply({{{key, value}}});
  document.record_edit(before, key);
}

/// Returns whether there was a state to go to.
bool go_back(Document& document, bool redoes = false) {
  const std::optional<DocumentState> state = document.undo(redoes);
  if (state) document.replace(*state);
  return state.has_value();
}

}  // namespace

TEST_CASE("A document takes all of an edit or none, and says whether the run must hear of it") {
  Document document = document_of("euler/sod");
  CHECK(!document.apply({{{"view.zoom", 2}}}));
  CHECK(document.apply({{{"gamma", 1.5}}}));
  CHECK(!document.apply({{{"gamma", 1.5}}}));
  CHECK(document.state().opened.get("gamma") == Value(1.4));

  const DocumentState before = document.state();
  CHECK_MENTIONS(refusal([&] { document.apply({{{"gamma", 1.6}, {"theta", 9}}}); }), "theta: expected");
  CHECK_MENTIONS(refusal([&] { document.apply({{{"sweep.vary", "gamma=1.2:1.6:2501"}}}); }),
                 "at most 2500 runs");
  CHECK((document.state() == before));

  CHECK(document.apply({.values = {{"density", "1 + bump"}}, .new_constant = "bump"}));
  CHECK(document.scene().get("constants.bump") == Value(1));
}

TEST_CASE("In a comparison, A keeps the value that B had in the window") {
  Document document = document_of("euler/sod");
  document.apply(document.comparison_edit(true));
  document.apply({{{"cells", Value::pair(20, 4)}, {"end_time", 0.1}}});
  CHECK(document.scene().setup.pinned == Values{{"cells", Value::pair(150, 4)}});
  document.apply({.values = {{"gamma", 1.5}}, .for_a_too = true});
  CHECK(document.scene().get("compare.a.gamma") == Value(1.5));

  document.apply(document.comparison_edit(false));
  CHECK(!document.scene().compares());
  CHECK(document.scene().get("compare.a.cells") == Value::pair(20, 4));
}

TEST_CASE("A document has from one pane to six") {
  Document document = document_of("euler");
  document.remove_pane(0);
  REQUIRE(document.scene().panes.size() == 1);
  for (int press = 0; press < 9; ++press) document.add_pane();
  CHECK(document.scene().panes.size() == Scene::max_panes);
  const std::string third = document.scene().pane_settings(2).field;
  CHECK(third != document.scene().pane_settings(1).field);
  document.remove_pane(1);
  CHECK(document.scene().pane_settings(1).field == third);
}

TEST_CASE("A drag is one step to undo, and choosing a device is none") {
  Document document = document_of("euler/sod");
  const DeviceInfo gpu{.backend = Backend::cuda, .processor = Processor::discrete_gpu};
  const DocumentState first = document.state();
  for (const int zoom : {2, 3, 4}) edit_with_undo(document, "view.zoom", zoom);
  edit_with_undo(document, "gamma", 1.5);
  const DocumentState on_cpu = document.state();
  document.use_device(gpu);
  document.record_edit(on_cpu);

  REQUIRE(go_back(document));
  CHECK(document.scene().get("gamma") == Value(1.4));
  CHECK(document.scene().get("view.zoom") == Value(4));
  CHECK(document.state().device == gpu);
  REQUIRE(go_back(document));
  CHECK((document.scene() == first.scene));
  CHECK(!go_back(document));

  REQUIRE(go_back(document, true));
  CHECK(document.scene().get("view.zoom") == Value(4));
  CHECK(document.can_redo());
  edit_with_undo(document, "theta", 2);
  CHECK(!document.can_redo());
}

TEST_CASE("A proposed scene keeps the window's theme, and leaves the document as it is") {
  Document document = document_of("euler/sod", {"view.theme=light"});
  const DocumentState next = document.propose(load_scene("heat"));
  CHECK(next.scene.get("view.theme") == Value("light"));
  CHECK(next.opening != document.state().opening);
  CHECK(document.scene().name == "euler/sod");
}

TEST_CASE("A document saves over its own file, but not over one that it reads") {
  const Scratch scratch;
  const std::string wave = scratch.write("wave.txt", "0 0\n1 1\n");
  const std::string opening_lines = "simulation = 'shallow-water'  # mine\n[parameters]\nwave = 'wave.txt'\n";
  const std::string file = scratch.write("a.toml", opening_lines + "gravity = 3\n");
  Document document = document_of(file);
  for (const int gravity : {4, 3}) {
    document.apply({{{"gravity", gravity}}});
    document.save(file);
    CHECK(bytes_of(file) == opening_lines + "gravity = " + std::to_string(gravity) + "\n");
  }
  CHECK_THROWS_AS(document.save(wave), InputError);
  CHECK(bytes_of(wave) == "0 0\n1 1\n");
  CHECK_THROWS_AS(document.guard(nullptr).check(file), InputError);
}

}  // namespace warpglass::test
