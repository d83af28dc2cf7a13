// Finds the --set assignments that lead from one scene to another, for saving, lectures and copied commands.
#include <algorithm>

#include "app/scene/experiment_settings.h"
#include "app/scene/scene.h"
#include "app/scene/timeline/timeline_keys.h"

namespace warpglass {

void set_overriding_keyframes(Scene& scene, const std::string& key, const Value& value,
                              const std::string& origin, const std::filesystem::path& folder) {
  scene.set(key, value, origin, folder);
  if (scene.timeline->tracks.contains(scene.full_key(key)))
    scene.set("timeline.tracks." + key, Value::List{});
}

Changes changes_between(Scene from, const Scene& to) {
  std::vector<std::string> keys = setup_keys(to);
  for (const Parameter& each : compare_parameters().parameters()) keys.push_back("compare." + each.name);
  for (const Parameter& each : measure_parameters().parameters()) keys.push_back("measure." + each.name);
  for (const Parameter& each : inspect_parameters().parameters()) keys.push_back("inspect." + each.name);
  keys.emplace_back("view.panes");
  for (const std::string& key : view_keys(to)) keys.push_back(key);
  Changes changes;
  const auto assign = [&](const std::string& key, const Value& value) {
    set_overriding_keyframes(from, key, value, "--set");
    changes.emplace_back(key, value);
  };
  const auto match = [&](const std::string& key) {
    const std::optional<Value> value = to.get(key);
    if (value && value != from.get(key)) assign(key, *value);
  };
  std::ranges::for_each(keys, match);
  for (const std::string& key : setup_keys(to)) {
    if (to.compares()) match(pinned_prefix + key);
  }
  for (const auto& [key, value] : timeline_changes(*from.timeline, *to.timeline)) assign(key, value);
  for (const auto& [name, value] : to.render) {
    if (name != "time" && name != "at") match("render." + name);
  }
  return changes;
}

}  // namespace warpglass
