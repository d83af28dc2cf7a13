#include "app/platform/qt/preferences.h"

#include <algorithm>

#include "app/scene/json.h"
#include "compute/base/files.h"

namespace warpglass {
namespace {

std::filesystem::path file() { return state_folder() / "window.json"; }

}  // namespace

Preferences Preferences::load() {
  constexpr std::size_t max_bytes = 100'000;
  try {
    const Json json = Json::parse(read_text(file(), max_bytes));
    Preferences found{{json.value("width", 0), json.value("height", 0)},
                      json.value("maximised", false),
                      json.value("magnification", 1.0F)};
    if (json.contains("theme")) found.theme = json["theme"] == "light" ? Theme::light : Theme::dark;
    if (json.contains("recent")) found.recent = json["recent"].get<std::vector<std::string>>();
    return found;
  } catch (const std::exception&) {
    return {};
  }
}

void Preferences::change(const std::function<void(Preferences&)>& edit) {
  Preferences made = load();
  edit(made);
  Json json{{"width", made.size.x},
            {"height", made.size.y},
            {"maximised", made.maximised},
            {"magnification", made.magnification},
            {"recent", made.recent}};
  if (made.theme) json["theme"] = made.theme == Theme::light ? "light" : "dark";
  try {
    write_file(file(), {json_text(json)});
  } catch (const RunError&) {
    return;
  }
}

void Preferences::note_recent(const std::filesystem::path& file) {
  const std::string path = std::filesystem::absolute(file).lexically_normal();
  std::erase(recent, path);
  recent.insert(recent.begin(), path);
  recent.resize(std::min(recent.size(), max_recent));
}

}  // namespace warpglass
