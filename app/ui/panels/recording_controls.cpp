// The record button, and the menu that makes pictures and videos.
#include <cmath>

#include "app/ui/panels.h"
#include "app/ui/widgets/parameter_row.h"
#include "app/ui/widgets/widgets.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

constexpr ImU32 recording_red = IM_COL32(224, 49, 49, 255);

/// Draws the red frame and the clock on ImGui's foreground, which the Composer keeps out of recordings.
void draw_indicator(const Frame& frame, Area button, Seconds length) {
  ImDrawList& draw = *ImGui::GetForegroundDrawList();
  draw.AddRect({1, 1}, ImGui::GetIO().DisplaySize - ImVec2(1, 1), recording_red, 0, ImDrawFlags_None, 3);
  draw.AddRectFilled(button.low, button.high, recording_red, ImGui::GetStyle().FrameRounding);
  const ImVec2 stop = button.take_left(28).centre();
  draw.AddRectFilled(stop - ImVec2(4.5F, 4.5F), stop + ImVec2(4.5F, 4.5F), IM_COL32_WHITE, 1);
  const auto seconds = static_cast<int>(length.count());
  draw.AddText(frame.fonts.strong, text_size::normal,
               {button.low.x, std::round(button.centre().y - text_size::normal / 2)}, IM_COL32_WHITE,
               formatted("{}:{:02}", seconds / 60, seconds % 60).c_str());
}

void draw_size_choices(Frame& frame) {
  Area row = take_row(25);
  constexpr std::array sizes{std::pair("720p", 720), std::pair("1080p", 1080), std::pair("1440p", 1440),
                             std::pair("4K", 2160), std::pair("8K", 4320)};
  const float width = row.width() / sizes.size();
  for (const auto& [name, height] : sizes) {
    const Value size = Value::pair(height * 16 / 9, height);
    if (text_button(frame, name, name, row.take_left(width).inset(1, 0), frame.value("render.size") == size,
                    ""))
      frame.set("render.size", size);
  }
}

}  // namespace

void draw_record_button(Frame& frame, Area area) {
  const RecordingStatus& status = frame.screen.recording;
  const bool pressed = text_button(frame, "record", status.saving ? "Saving…" : "    Record", area, false,
                                   "Record a video as you play  (F9; with the panels, Shift+F9)");
  if (pressed) request_action(frame, Action::record);
  if (!status.saving)
    ImGui::GetWindowDrawList()->AddCircleFilled({area.low.x + 13, area.centre().y}, 4.5F, recording_red);
  if (status.recorded) draw_indicator(frame, area, *status.recorded);
}

void draw_export_menu(Frame& frame, Area area) {
  if (icon_button(frame, "export", Icon::download, area, Emphasis::plain,
                  "Make a picture or a video, or export data"))
    ImGui::OpenPopup("export");
  ImGui::SetNextWindowPos({area.high.x, area.low.y - 6}, ImGuiCond_Always, {1, 1});
  ImGui::SetNextWindowSizeConstraints({310, 0}, {310, area.low.y - 12});
  if (!ImGui::BeginPopup("export", ImGuiWindowFlags_NoMove)) return;
  draw_size_choices(frame);
  for (const char* key : {"render.size", "render.seconds", "render.fps", "render.panels"})
    draw_parameter(frame, frame.scene().declaration(key), key);
  ImGui::Separator();
  for (const Action action : {Action::save_video, Action::save_picture, Action::copy_picture,
                              Action::copy_command, Action::export_data}) {
    const ActionInfo& info = info_of(action);
    if (option(frame, std::string(info.label), std::string(info.label), false)) request_action(frame, action);
    const Area row{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    put_text({row.high.x - 4, row.centre().y}, {1, 0.5F}, frame.palette.muted_text, std::string(info.keys));
  }
  for (const Export& format : frame.scene().type->exports) {
    if (!frame.app_state.sweep &&
        option(frame, "export " + format.files.front(), "Export: " + format.label + "…", false))
      frame.requests.to_export = SimulationExport{&format, frame.app_state.snapshot};
  }
  for (const Table& table : frame.snapshot().tables) {
    if (frame.app_state.sweep) break;
    if (option(frame, "export " + table.quantity.name, "Export: " + table.quantity.label + "…", false))
      frame.requests.to_export = table;
  }
  if (ImGui::IsKeyPressed(ImGuiKey_Escape) && frame.ui.typing_in.empty()) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace warpglass
