// Builds the reference's Markdown from the same parameter tables that the panels use.
#include "app/scene/key_tables.h"

#include <algorithm>

#include "app/scene/experiment_settings.h"
#include "app/scene/render_settings.h"
#include "app/scene/view.h"
#include "compute/analysis/profiling/settings.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/simulations/registry.h"

namespace warpglass {
namespace {

std::string row_of(const Parameter& key) {
  std::vector<std::string> cells{"`" + key.name + "`", "`" + key.default_value.literal() + "`",
                                 joined(facts_of(key)), key.help};
  for (std::string& cell : cells) {
    for (std::size_t bar = 0; (bar = cell.find('|', bar)) != std::string::npos; bar += 2)
      cell.insert(bar, "\\");
  }
  return "| " + joined(cells, " | ") + " |\n";
}

std::string table_of(const std::string& heading, std::span<const Parameter> keys) {
  std::string text =
      formatted("\n## {}\n\n| key | default | takes | meaning |\n|---|---|---|---|\n", heading);
  for (const Parameter& key : keys) text += row_of(key);
  return text;
}

}  // namespace

std::vector<Parameter> common_keys() {
  std::vector<Parameter> keys;
  for (const auto& [prefix, table] : {std::pair("view.", pane_parameters().parameters()),
                                      std::pair("view.", colour_parameters().parameters()),
                                      std::pair("view.", view_parameters().parameters()),
                                      std::pair("render.", render_parameters().parameters()),
                                      std::pair("compare.", compare_parameters().parameters()),
                                      std::pair("measure.", measure_parameters().parameters()),
                                      std::pair("inspect.", inspect_parameters().parameters())}) {
    for (Parameter key : table) {
      key.name = prefix + key.name;
      if (key.name.starts_with("view.")) key.group = "View";
      if (key.group == "View" || key.group == "Render") key.effect = Effect::live;
      keys.push_back(key);
    }
  }
  return keys;
}

std::vector<std::string> facts_of(const Parameter& key) {
  std::vector<std::string> facts{key.choices.empty() ? std::string(name_of(key.kind))
                                                     : joined(key.choices, " | ")};
  if (!key.columns.empty())
    facts.front() += " of [" + joined(key.columns) + (key.accepts_file ? "], or a file" : "]");
  if (!key.unit.empty()) facts.push_back(key.unit);
  const Interval range = key.limits.low > -unlimited ? key.limits : key.slider;
  if (range.low > -unlimited) {
    facts.push_back(range.high < unlimited ? formatted("{:g} to {:g}", range.low, range.high)
                                           : formatted("from {:g}", range.low));
  }
  return facts;
}

std::string parameter_reference() {
  const std::string text =
      "# Parameters\n\n"
      "Every key that a [scene](scenes.md) or `--set` takes. This page is made from the program's own "
      "tables:\n\n"
      "```sh\n./run list parameters > docs/parameters.md\n```\n\n";
  std::vector<std::string> links;
  std::string tables;
  for (const SimulationType* type : simulation_types()) {
    links.push_back(formatted("[{0}](#{0})", type->name));
    tables += table_of(type->name, type->parameters);
    std::vector<std::string> fields = type->field_names();
    std::erase(fields, "none");
    if (!fields.empty()) tables += "\nFields: `" + joined(fields, "`, `") + "`.\n";
  }
  links.emplace_back("[every scene](#every-scene)");
  return text + joined(links, " · ") + "\n" + tables + table_of("Every scene", common_keys());
}

}  // namespace warpglass
