// Lists how the scene on show differs from its source as --set flags, quoted for a POSIX shell.
#include "app/engine/session/command_line.h"

#include "app/engine/session/take.h"
#include "app/scene/library.h"
#include "app/scene/toml/scene_file.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

/// Text goes without quotes, where that reads back the same.
std::string assignment(const std::string& key, const Value& value) {
  const bool bare = !value.typed().empty() && trimmed(value.typed()) == value.typed() &&
                    parse_value(value.typed()) == value;
  return key + "=" + (bare ? value.typed() : value.literal());
}

}  // namespace

std::string shell_word(const std::string& word) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view("_-+./=:,@").find(letter) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::string command_line_for(const AppState& app_state) {
  const Scene scene = app_state.sweep ? app_state.stated : Take::still_of(app_state);
  const bool is_file = std::filesystem::is_regular_file(scene.name);
  const bool is_built_in =
      scene.name == scene.type->name || std::ranges::count(built_in_scenes(), scene.name, &Scene::name) > 0;
  if (app_state.slide && !is_file && !is_built_in)
    throw InputError(
        "This scene is written inside its lecture. Save it and open that file, to have a command for it.");
  std::vector<std::string> words{"warpglass", app_state.sweep ? "sweep" : "render",
                                 is_file ? std::filesystem::absolute(scene.name).string() : scene.name};
  for (const auto& [key, value] : changes_between(load_scene(scene.name), scene))
    words.insert(words.end(), {"--set", assignment(key, value)});
  if (app_state.sweep) {
    for (const std::string& axis : scene.varied) words.insert(words.end(), {"--vary", axis});
    words.insert(words.end(), {"--out", "sweep"});
  } else {
    for (const auto& [name, flag] : {std::pair("time", "--until"), std::pair("at", "--at")}) {
      if (scene.render.contains(name)) words.insert(words.end(), {flag, scene.render.at(name).literal()});
    }
    words.insert(words.end(), {"-o", "picture.png"});
  }
  for (std::string& word : words) word = shell_word(word);
  return joined(words, " ");
}

}  // namespace warpglass
