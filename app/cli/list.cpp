#include <format>
#include <iostream>

#include "app/cli/batch.h"
#include "app/scene/json.h"
#include "app/scene/lab.h"
#include "app/scene/library.h"
#include "compute/core/text.h"

namespace warpglass {
namespace {

void list_scenes(bool as_json) {
  Json list = Json::array();
  for (const Scene& scene : built_in_scenes()) {
    list.push_back({{"name", scene.name},
                    {"simulation", scene.type->name},
                    {"title", scene.title},
                    {"description", scene.description}});
    if (!as_json) std::cout << scene.name << '\n';
  }
  if (as_json) std::cout << json_text(list);
}

void list_lectures(bool as_json) {
  Json list = Json::array();
  for (const auto& [name, title] : built_in_lectures()) {
    list.push_back({{"name", name}, {"title", title}});
    if (!as_json) std::cout << name << '\n';
  }
  if (as_json) std::cout << json_text(list);
}

void list_steps(const Lecture& lecture, bool as_json) {
  Json list = Json::array();
  if (!as_json) std::cout << lecture.title << '\n';
  for (const LectureStep& step : lecture.steps) {
    list.push_back({{"name", step.scene.name},
                    {"title", step.title},
                    {"caption", step.caption},
                    {"notes", step.notes},
                    {"controls", step.controls},
                    {"seconds", step.seconds}});
    if (!as_json) std::cout << std::format("{:4}  {}  ({})\n", list.size(), step.title, step.scene.name);
  }
  if (as_json) std::cout << json_text(list);
}

/// Every key that --set takes, named as it is typed there.
std::vector<Parameter> keys_of(const Scene& scene) {
  std::vector<Parameter> keys(scene.type->parameters.begin(), scene.type->parameters.end());
  for (const Constant& constant : scene.setup.definitions.constants) keys.push_back(parameter_for(constant));
  for (const SubFormula& formula : scene.setup.definitions.formulas) keys.push_back(parameter_for(formula));
  for (const std::span table :
       {pane_parameters().parameters(), colour_parameters().parameters(), view_parameters().parameters()}) {
    for (Parameter key : table) {
      if (key.name == "field") key.choices = scene.type->field_names();
      for (const Quantity& plot : scene.type->plots) {
        if (key.name == "plot") key.choices.push_back(plot.name);
      }
      key.name = "view." + key.name;
      key.group = "View";
      key.effect = Effect::live;
      keys.push_back(key);
    }
  }
  for (const auto& [prefix, table] : {std::pair("render.", render_parameters().parameters()),
                                      std::pair("compare.", compare_parameters().parameters()),
                                      std::pair("measure.", measure_parameters().parameters()),
                                      std::pair("inspect.", inspect_parameters().parameters())}) {
    for (Parameter key : table) {
      key.name = prefix + key.name;
      if (key.group == "Render") key.effect = Effect::live;
      keys.push_back(key);
    }
  }
  return keys;
}

Json json_of_key(const Parameter& key, const Value& value) {
  Json entry{{"name", key.name},
             {"label", key.label},
             {"group", key.group},
             {"type", name_of(key.kind)},
             {"value", json_of(value)},
             {"unit", key.unit},
             {"effect", name_of(key.effect)},
             {"help", key.help}};
  if (key.limits.low > -unlimited) entry["min"] = json_of(key.limits.low);
  if (key.limits.high < unlimited) entry["max"] = json_of(key.limits.high);
  if (std::isfinite(key.slider.width()))
    entry["slider"] = {json_of(key.slider.low), json_of(key.slider.high)};
  if (!key.choices.empty()) entry["choices"] = key.choices;
  return entry;
}

std::string text_of_key(const Parameter& key, const Value& value) {
  std::vector<std::string> facts{std::string(name_of(key.kind))};
  if (!key.choices.empty()) facts = {joined(key.choices, " | ")};
  if (!key.unit.empty()) facts.push_back(key.unit);
  const Interval range = key.limits.low > -unlimited ? key.limits : key.slider;
  if (range.low > -unlimited) {
    facts.push_back(range.high < unlimited ? std::format("{:g} to {:g}", range.low, range.high)
                                           : std::format("from {:g}", range.low));
  }
  return std::format("  {} = {}  ({})\n{}", key.name, value.literal(), joined(facts),
                     key.help.empty() ? "" : "      " + key.help + "\n");
}

}  // namespace

void list_command(const Options& options) {
  if (options.scene.empty()) {
    list_scenes(options.json);
    return;
  }
  if (options.scene == "lectures") return list_lectures(options.json);
  if (const std::shared_ptr<const Lecture> lecture = open_lecture(options))
    return list_steps(*lecture, options.json);
  const Scene scene = open_scene(options);
  Json list = Json::array();
  std::string text = std::format("{} ({})\n{}", scene.title, scene.type->name,
                                 scene.description.empty() ? "" : scene.description + "\n");
  std::string group;
  for (const Parameter& key : keys_of(scene)) {
    const Value value = scene.get(key.name).value_or(key.fallback);
    list.push_back(json_of_key(key, value));
    if (std::exchange(group, key.group) != key.group) text += "\n" + group + "\n";
    text += text_of_key(key, value);
  }
  std::cout << (options.json ? json_text(list) : text);
}

}  // namespace warpglass
