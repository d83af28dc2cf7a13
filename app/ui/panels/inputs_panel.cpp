// The sidebar's "What was read" group: what a run took from each input file, and the keys that say how it is
// read.
#include <imgui.h>

#include "app/ui/panels.h"
#include "app/ui/widgets/parameter_row.h"
#include "app/ui/widgets/text_fitting.h"
#include "app/ui/widgets/widgets.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/table/cells.h"

namespace warpglass {
namespace {

/// Draws a drop-down list of the file's columns for each column that the parameter chooses.
void draw_column_lists(Frame& frame, const Parameter& parameter, std::span<const std::string> columns) {
  const std::string given = frame.value(parameter.name).typed();
  Cells chosen = parameter.columns.size() > 1 ? split_cells(given, ',') : Cells{given};
  chosen.resize(parameter.columns.size());
  std::vector<std::string> offered{""};
  offered.insert(offered.end(), columns.begin(), columns.end());
  if (parameter.name == "sigma_column") offered.emplace_back("none");
  const auto label_of = [](const std::string& choice) {
    return choice.empty() ? "auto" : (parse_number(choice) ? "column " + choice : choice);
  };
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const std::string name = formatted("{} {}", parameter.name, parameter.columns[i]);
    Area line = take_row(23);
    const Area list = line.take_right(std::max(132.0F, 0.6F * line.width()));
    fit_text(line, frame.palette.text, parameter.columns[i]);
    if (!begin_dropdown(frame, name, list, label_of(chosen[i]), parameter.help)) continue;
    for (const std::string& each : offered) {
      if (!option(frame, formatted("{}={}", name, each), label_of(each), each == chosen[i])) continue;
      Cells changed = chosen;
      changed[i] = each;
      while (!changed.empty() && changed.back().empty()) changed.pop_back();
      frame.set(parameter.name, joined(changed));
    }
    ImGui::EndPopup();
  }
}

std::vector<Parameter> reading_keys(const Frame& frame, const InputReport& input) {
  std::vector<Parameter> keys(frame.scene().type->parameters.begin(), frame.scene().type->parameters.end());
  for (const DataFile& file : frame.scene().setup.definitions.files) keys.push_back(part_parameter_for(file));
  std::erase_if(keys, [&](const Parameter& key) {
    // A catalogue of random points is read with the same keys as the catalogue of galaxies.
    return key.reads != (input.key == "randoms" ? "data" : input.key) ||
           (!key.columns.empty() && input.columns.empty());
  });
  return keys;
}

void draw_reading_keys(Frame& frame, const InputReport& input) {
  for (const Parameter& key : reading_keys(frame, input)) {
    draw_parameter(frame, key, key.name);
    if (!key.columns.empty()) draw_column_lists(frame, key, input.columns);
  }
}

}  // namespace

std::vector<InputReport> shown_inputs(const Frame& frame) {
  std::vector<InputReport> inputs = frame.snapshot().inputs;
  const std::optional<Notice>& notice = frame.app_state.notice;
  if (!notice || notice->refused_values.empty()) return inputs;
  InputReport refused_file = notice->refused_file;
  refused_file.text = std::filesystem::path(frame.value(refused_file.key).typed()).filename().string() +
                      " has not been read. These keys may settle it.";
  std::erase_if(inputs, [&](const InputReport& each) { return each.key == refused_file.key; });
  inputs.insert(inputs.begin(), refused_file);
  return inputs;
}

void draw_inputs(Frame& frame, std::span<const InputReport> inputs) {
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  for (const InputReport& input : inputs) {
    const bool is_unread = frame.app_state.notice && !frame.app_state.notice->refused_values.empty() &&
                           frame.app_state.notice->refused_file.key == input.key;
    {
      const UseFont font(frame.fonts.text, text_size::small);
      ImGui::PushStyleColor(ImGuiCol_Text, is_unread ? frame.palette.error : frame.palette.text);
      ImGui::TextUnformatted(wrapped(input.text, ImGui::GetContentRegionAvail().x).c_str());
      ImGui::PopStyleColor();
    }
    frame.mark("input " + input.key);
    if (input.key == "start_time" || reading_keys(frame, input).empty()) continue;
    const ImGuiID id = ImGui::GetID(("reading " + input.key).c_str());
    const bool is_open = is_unread || storage.GetBool(id);
    storage.SetBool(id, is_open != text_button(frame, "reading " + input.key,
                                               is_open ? "Hide how it is read" : "Change how it is read",
                                               take_row(23), false, ""));
    if (is_open) draw_reading_keys(frame, input);
  }
}

}  // namespace warpglass
