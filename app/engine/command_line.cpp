#include "app/engine/command_line.h"

#include "app/engine/take.h"
#include "app/scene/lab.h"
#include "app/scene/library.h"
#include "app/scene/scene_file.h"
#include "app/scene/timeline_keys.h"
#include "compute/core/text.h"

namespace warpglass {
namespace {

std::string shell_word(const std::string& word) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view("_-+./=:,").find(letter) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

/// Text goes without quotes, where that reads back the same.
std::string assignment(const std::string& key, const Value& value) {
  const bool bare = !value.typed().empty() && trimmed(value.typed()) == value.typed() &&
                    parse_value(value.typed()) == value;
  return key + "=" + (bare ? value.typed() : value.literal());
}

/// The assignments that turn one scene into the other, in an order that works.
std::vector<std::string> assignments_between(Scene from, const Scene& to) {
  std::vector<std::string> keys = setup_keys(to);
  for (const Parameter& each : compare_parameters().parameters()) keys.push_back("compare." + each.name);
  for (const Parameter& each : measure_parameters().parameters()) keys.push_back("measure." + each.name);
  keys.emplace_back("view.panes");
  for (const std::string& key : view_keys(to)) keys.push_back(key);
  std::vector<std::string> assignments;
  const auto assign = [&](const std::string& key, const Value& value) {
    apply_assignments(from, std::span(&assignments.emplace_back(assignment(key, value)), 1));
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
  return assignments;
}

}  // namespace

std::string command_line_for(const Exhibit& exhibit) {
  const Scene scene = exhibit.sweep ? exhibit.stated : Take::still_of(exhibit);
  const bool is_file = std::filesystem::is_regular_file(scene.name);
  std::vector<std::string> words{"warpglass", exhibit.sweep ? "sweep" : "render",
                                 is_file ? std::filesystem::absolute(scene.name).string() : scene.name};
  for (const std::string& each : assignments_between(load_scene(scene.name), scene))
    words.insert(words.end(), {"--set", each});
  if (exhibit.sweep) {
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
