#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/ui/widgets.h"
#include "compute/core/text.h"

namespace warpglass {

bool holds_draft(const Frame& frame, const std::string& name, bool refused) {
  return frame.memory.typing_in == name || (refused && frame.memory.drafts.contains(name));
}

std::optional<std::string> text_box(Frame& frame, const std::string& name, Area area,
                                    const std::string& shown, TextBoxStyle style) {
  if (!holds_draft(frame, name, style.refused)) frame.memory.drafts[name] = shown;
  std::string& draft = frame.memory.drafts[name];
  ImGui::SetCursorScreenPos(area.low);
  ImGui::SetNextItemWidth(area.width());
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                      {7, style.wraps ? 4 : (area.height() - ImGui::GetFontSize()) / 2});
  const std::string id = "##" + name;
  if (style.wraps) {
    ImGui::InputTextMultiline(id.c_str(), &draft, area.size(),
                              ImGuiInputTextFlags_WordWrap | ImGuiInputTextFlags_CtrlEnterForNewLine);
  } else {
    ImGui::InputText(id.c_str(), &draft, ImGuiInputTextFlags_AutoSelectAll);
  }
  ImGui::PopStyleVar();
  frame.mark(name);
  if (ImGui::IsItemActive()) frame.typing_in = name;
  if (style.refused || ImGui::IsItemActive()) {
    ImGui::GetWindowDrawList()->AddRect(area.low - ImVec2(1, 1), area.high + ImVec2(1, 1),
                                        style.refused ? frame.palette.error : frame.palette.accent, 6);
  }
  const bool finished = ImGui::IsItemDeactivatedAfterEdit() && (draft != shown || style.refused);
  return finished ? std::optional(std::string(trimmed(draft))) : std::nullopt;
}

}  // namespace warpglass
