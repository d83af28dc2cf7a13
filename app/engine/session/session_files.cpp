// The workbench's saving, and its care for the files that its scene reads.
#include "app/engine/session/session.h"
#include "app/scene/inputs.h"
#include "app/scene/library.h"
#include "app/scene/scene_file.h"
#include "compute/base/files.h"

namespace warpglass {
namespace {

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

}  // namespace

OutputGuard Session::guard(const std::filesystem::path& excepted) const {
  std::vector<std::filesystem::path> inputs = input_files(state_.scene);
  if (slide_) std::ranges::copy(input_files(*slide_->lecture), std::back_inserter(inputs));
  std::erase(inputs, excepted);
  return {inputs, Replace::writable};
}

void Session::on(const command::Save& save) {
  const Scene& scene = state_.scene;
  if (std::exchange(saved_opening_, state_.opening) != state_.opening) {
    saved_texts_.clear();
    if (scene.source) saved_texts_[link_target(scene.name)] = *scene.source;
  }
  guard(scene.source ? scene.name : "").check(save.path);
  const OutputLock lock(save.path);
  const std::filesystem::path folder = std::filesystem::absolute(save.path).parent_path();
  if (!saved_texts_.contains(link_target(save.path)) && std::filesystem::is_regular_file(save.path)) {
    if (const std::optional<std::string> own = text_if_same_scene(save.path, scene))
      saved_texts_[link_target(save.path)] = *own;
  }
  const auto earlier = saved_texts_.find(link_target(save.path));
  std::string text = scene_text(scene, folder);
  std::string written = text;
  if (earlier != saved_texts_.end() && std::filesystem::is_regular_file(save.path)) {
    Scene before = parse_scene(earlier->second, save.path, folder);
    // Neither the window's theme nor a lecture's is a change that the user made to this scene.
    if (const auto theme = state_.opened.view.find("theme");
        theme != state_.opened.view.end() && scene.get("view.theme") == theme->second)
      before.view["theme"] = theme->second;
    written = edited_text(read_text(save.path, Scene::max_bytes), save.path, folder, before, scene);
  }
  save_file(save.path, written);
  saved_texts_[link_target(save.path)] = std::move(text);
  app_state_.notice = {Notice::Kind::information, "Saved " + save.path.string()};
}

}  // namespace warpglass
