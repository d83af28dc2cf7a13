// The rules of editing: what A keeps in a comparison, which theme stays, and what saving rewrites.
#include "app/engine/session/document.h"

#include "compute/base/text.h"
#include "compute/device/device_list.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "app/engine/worker/sweep_run.h"
#include "app/scene/experiment_settings.h"
#include "app/scene/inputs.h"
#include "app/scene/library.h"
#include "app/scene/toml/scene_file.h"
#include "compute/base/files.h"
#include "compute/core/frozen_view.h"
#include "compute/data/listing.h"
#include "compute/formula/parser.h"

namespace warpglass {
namespace {

/// In a comparison, A keeps the values that these changes take from B.
void pin_old_values(Scene& edited, const Scene& before, const Values& changes) {
  if (!before.compares()) return;
  for (const auto& [key, value] : changes) {
    const std::optional<Value> old = before.get(key);
    // Both run to the same end.
    if (old && is_setup_key(key) && key != "end_time" && !before.declaration(key).is_view)
      edited.setup.pinned.try_emplace(key, *old);
  }
}

/// The text of a file that holds this same scene, as it does for one that was recovered after a crash.
std::optional<std::string> text_if_same_scene(const std::filesystem::path& path, const Scene& scene) {
  try {
    const Scene found = load_scene(path);
    const bool is_same = found.source && std::tie(found.type, found.title, found.description) ==
                                             std::tie(scene.type, scene.title, scene.description);
    return is_same ? std::optional(*found.source) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// Whether one side of a comparison names a device of that back end, or one that can no longer be found.
bool may_be_on(Backend backend, const std::string& side) {
  try {
    return lower_case(side) != "same" && find_device(side).backend == backend;
  } catch (const std::runtime_error&) {
    return true;
  }
}

}  // namespace

Scene DocumentState::sized() const {
  Scene made = scene.sized_for_window(device.processor);
  if (pane_pixels && scene.type->uses_viewpoint) made.setup.viewpoint.pixels = *pane_pixels;
  return made;
}

bool Document::apply(const command::Set& edit, std::size_t panes_shown, const Values& refused_values) {
  if (edit.values.empty()) return false;
  const Scene before = state_.sized();
  Scene edited = state_.scene;
  if (panes_shown > edited.panes.size()) edited.set("view.panes", static_cast<int>(panes_shown));
  if (const std::string& name = edit.new_constant; !name.empty() && !edited.setup.definitions.defines(name)) {
    check_formula_name(name);
    edited.setup.definitions.constants.push_back({name, 1, {0, 2}, name});
  }
  const std::string& first_key = edit.values.begin()->first;
  if (!refused_values.empty() && is_setup_key(first_key) && !edited.declaration(first_key).reads.empty()) {
    for (const auto& [key, value] : refused_values) edited.set(key, value);
  }
  Values values = edit.values;
  const auto keys = values | std::views::keys;
  for (const std::string& key : edited.replaced_by(std::vector(keys.begin(), keys.end()))) values[key] = "";
  if (edited.type->uses_viewpoint && values.contains(freeze_key) && values.at(freeze_key) == Value(true))
    values.try_emplace(frozen_view_key, frozen_view_rows(before.setup.viewpoint));
  if (!edit.for_a_too) pin_old_values(edited, before, values);
  const bool sets_sweep = edit.values.contains("sweep.vary");
  if (sets_sweep) edited.set("view.sweep", true);
  for (const auto& [key, value] : values) edited.set(key, value);
  if (sets_sweep) SweepRun::plan_of(edited);  // This refuses a sweep that is too large for the window.
  state_.scene = std::move(edited);
  return state_.sized().setup != before.setup;
}

bool Document::follow_file(const Listing& listing) {
  const bool is_same = !listing.file.empty() && !listing.file_text.empty() &&
                       state_.scene.get(Listing::code_key) == Value(listing.file_text);
  if (is_same) state_.scene.set(Listing::code_key, "");
  return is_same;
}

void Document::reload_files(const Listing& listing) {
  Scene& scene = state_.scene;
  ++scene.setup.reloads;
  // A stays with the text that it has been running.
  const Values of_a = with_defaults(scene.type->parameters, setup_of_a(scene.setup).parameters);
  if (scene.compares() && of_a.at(Listing::code_key) == "" && !scene.setup.pinned.contains(Listing::file_key))
    scene.setup.pinned[Listing::code_key] = listing.file_text;
}

void Document::add_pane() {
  Scene& scene = state_.scene;
  if (scene.panes.size() == Scene::max_panes) return;
  // The new pane looks like the first, and shows the field after the last pane's.
  const std::vector<std::string> fields = scene.field_names();
  const auto last = std::ranges::find(fields, scene.pane_settings(scene.panes.size() - 1).field);
  scene.panes.push_back(scene.panes.front());
  scene.set(pane_key(scene.panes.size() - 1, "field"),
            last + 1 == fields.end() ? fields.front() : *(last + 1));
}

void Document::remove_pane(std::size_t index) {
  std::vector<Values>& panes = state_.scene.panes;
  if (panes.size() > 1 && index < panes.size())
    panes.erase(panes.begin() + static_cast<std::ptrdiff_t>(index));
}

void Document::show_sweep() {
  set("view.sweep", true);
  const Scene sized = state_.sized();
  for (const std::string& key : setup_keys(sized)) {
    const std::optional<std::string> axis = usual_axis(sized, key);
    if (axis && state_.scene.varied.empty()) set("sweep.vary", *axis);
  }
}

command::Set Document::comparison_edit(bool on) const {
  const Scene sized = state_.sized();
  Values values{{"compare.on", on}, {"compare.backend_a", "same"}, {"compare.backend_b", "same"}};
  for (const auto& [key, value] : sized.setup.pinned)
    values[pinned_prefix + key] = sized.get(key).value_or(value);
  return {values};
}

bool Document::stop_comparing_on(Backend backend) {
  bool was_named = false;
  for (const char* key : {"compare.backend_a", "compare.backend_b"}) {
    if (!may_be_on(backend, state_.scene.get(key).value_or("same").typed())) continue;
    state_.scene.set(key, "same");
    was_named = true;
  }
  return was_named;
}

DocumentState Document::propose(Scene scene) {
  if (const auto theme = state_.scene.view.find("theme"); theme != state_.scene.view.end())
    scene.view.insert(*theme);
  return {scene, scene, state_.device, ++openings_, std::nullopt, state_.pane_pixels};
}

DocumentState Document::propose(const Slide& slide, bool opens) {
  const Scene& scene = *slide.step().scene;
  return {scene, scene, state_.device, opens ? ++openings_ : state_.opening, slide, state_.pane_pixels};
}

void Document::revert_setup(const DocumentState& good) {
  const Viewpoint viewpoint = state_.scene.setup.viewpoint;
  state_.scene.setup = good.scene.setup;
  state_.scene.setup.viewpoint = viewpoint;
  state_.scene.cpu_window = good.scene.cpu_window;
  state_.scene.gpu_window = good.scene.gpu_window;
  state_.scene.origins = good.scene.origins;
  state_.device = good.device;
}

void Document::record_edit(DocumentState before, const std::string& key) {
  // Choosing a device is no edit of the scene, and nor is resizing the window.
  before.device = state_.device;
  before.pane_pixels = state_.pane_pixels;
  if (before != state_) edits_.record(std::move(before), key);
}

std::optional<DocumentState> Document::undo(bool redoes) {
  std::optional<DocumentState> state = redoes ? edits_.redo(state_) : edits_.undo(state_);
  if (state) std::tie(state->device, state->pane_pixels) = std::tie(state_.device, state_.pane_pixels);
  return state;
}

OutputGuard Document::guard(const Lecture* lecture, const std::filesystem::path& excepted) const {
  std::vector<std::filesystem::path> inputs = input_files(state_.scene);
  if (lecture != nullptr) std::ranges::copy(input_files(*lecture), std::back_inserter(inputs));
  std::erase(inputs, excepted);
  return {inputs, Replace::writable};
}

void Document::save(const std::filesystem::path& path, const Lecture* lecture) {
  const Scene& scene = state_.scene;
  if (std::exchange(saved_opening_, state_.opening) != state_.opening) {
    saved_texts_.clear();
    if (scene.source) saved_texts_[link_target(scene.name)] = *scene.source;
  }
  guard(lecture, scene.source ? scene.name : "").check(path);
  const OutputLock lock(path);
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  if (!saved_texts_.contains(link_target(path)) && std::filesystem::is_regular_file(path)) {
    if (const std::optional<std::string> own = text_if_same_scene(path, scene))
      saved_texts_[link_target(path)] = *own;
  }
  const auto earlier = saved_texts_.find(link_target(path));
  vouch_for(scene, folder);
  std::string text = scene_text(scene, folder);
  std::string written = text;
  if (earlier != saved_texts_.end() && std::filesystem::is_regular_file(path)) {
    Scene before = parse_scene(earlier->second, path, folder);
    // Neither the window's theme nor a lecture's is a change that the user made to this scene.
    if (const auto theme = state_.opened.view.find("theme");
        theme != state_.opened.view.end() && scene.get("view.theme") == theme->second)
      before.view["theme"] = theme->second;
    written = edited_text(read_text(path, Scene::max_bytes), path, folder, before, scene);
  }
  save_file(path, written);
  saved_texts_[link_target(path)] = std::move(text);
}

}  // namespace warpglass
