// Reads and writes the preferences as JSON.
#include "app/shell/preferences.h"

#include <algorithm>

#include "app/scene/json.h"
#include "compute/base/files.h"
#include "compute/base/served_folder.h"

namespace warpglass {
namespace {

std::filesystem::path preferences_file() { return state_folder() / "window.json"; }

}  // namespace

Preferences Preferences::load() {
  constexpr std::size_t max_bytes = 100'000;
  try {
    const OwnFileAccess own_file;
    const Json json = Json::parse(read_text(preferences_file(), max_bytes));
    Preferences found{{{json.value("width", 0), json.value("height", 0)}, json.value("maximised", false)},
                      json.value("magnification", 1.0F)};
    if (json.contains("theme")) found.theme = json["theme"] == "light" ? Theme::light : Theme::dark;
    if (json.contains("recent")) found.recent = json["recent"].get<std::vector<std::string>>();
    return found;
  } catch (const std::exception&) {
    return {};
  }
}

void Preferences::change(const std::function<void(Preferences&)>& edit) {
  Preferences edited = load();
  edit(edited);
  Json json{{"width", edited.window.size.x},
            {"height", edited.window.size.y},
            {"maximised", edited.window.maximised},
            {"magnification", edited.magnification},
            {"recent", edited.recent}};
  if (edited.theme) json["theme"] = edited.theme == Theme::light ? "light" : "dark";
  try {
    const OwnFileAccess own_file;
    write_file(preferences_file(), {json_text(json)});
  } catch (const RunError&) {
    return;
  }
}

void add_recent_file(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored) || file.parent_path() == state_folder()) return;
  const std::string path = std::filesystem::absolute(file).lexically_normal();
  Preferences::change([&path](Preferences& saved) {
    std::erase(saved.recent, path);
    saved.recent.insert(saved.recent.begin(), path);
    saved.recent.resize(std::min(saved.recent.size(), Preferences::max_recent));
  });
}

}  // namespace warpglass
