// The overlay that F1 opens: a card that lists the keys and the mouse's gestures.
#include "app/ui/panels.h"
#include "app/ui/widgets/widgets.h"

namespace warpglass {
namespace {

constexpr float row_height = 20;

void draw_heading_row(const Frame& frame, Area& column, std::string_view text) {
  const UseFont font(frame.fonts.strong, text_size::normal);
  column.take_top(10);
  fit_text(column.take_top(row_height), frame.palette.accent, std::string(text));
}

void draw_row(const Frame& frame, Area& column, std::string_view keys, std::string_view meaning,
              float keys_width = 82) {
  Area row = column.take_top(row_height);
  fit_text(row.take_left(keys_width), frame.palette.text, std::string(keys));
  fit_text(row, frame.palette.muted_text, std::string(meaning));
}

void draw_card(const Frame& frame, Area card) {
  ImGui::GetWindowDrawList()->AddRectFilled(card.low, card.high, frame.palette.panel, 10);
  ImGui::GetWindowDrawList()->AddRect(card.low, card.high, frame.palette.line, 10);
  Area right = card.inset(28, 18);
  {
    const UseFont font(frame.fonts.strong, text_size::title);
    fit_text(right.take_top(32), frame.palette.text, "Keys and mouse");
  }
  if (frame.app_state.presenting) {
    right.take_top(8);
    Area first = right.take_left(right.width() / 2 + 14);
    for (const ActionInfo& info : offered_actions(frame)) {
      const bool is_first = first.height() >= row_height;
      if (!info.label.empty())
        draw_row(frame, is_first ? first : right, info.keys, info.label, is_first ? 150 : 104);
    }
    return;
  }
  Area left = right.take_left(284);
  Area middle = right.take_left(268);
  std::string_view menu;
  for (const ActionInfo& info : offered_actions(frame)) {
    Area& column = info.menu == "Scene" || info.menu == "Lecture"
                       ? left
                       : (info.menu == "Run" || info.menu == "View" ? middle : right);
    if (std::exchange(menu, info.menu) != info.menu) draw_heading_row(frame, column, menu);
    if (!info.keys.empty()) draw_row(frame, column, info.keys, info.label);
  }
  draw_heading_row(frame, left, "Mouse");
  draw_row(frame, left, "Drag", "Pan a map, or orbit in 3D");
  draw_row(frame, left, "Shift+drag", "Pan; or the middle button");
  draw_row(frame, left, "Wheel", "Zoom");
  draw_row(frame, left, "Click", "Use the chosen tool");
}

}  // namespace

void draw_help(Frame& frame, Area area) {
  if (!frame.ui.help_open) return;
  ImGui::SetNextWindowPos(area.low);
  ImGui::SetNextWindowSize(area.size());
  ImGui::SetNextWindowFocus();
  ImGui::SetNextWindowBgAlpha(0.7F);
  ImGui::Begin("help", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  const ImVec2 half = frame.app_state.presenting ? ImVec2(340, 160) : ImVec2(436, 259);
  draw_card(frame, {area.centre() - half, area.centre() + half});
  ImGui::SetCursorScreenPos(area.low);
  if (ImGui::InvisibleButton("close", area.size()) || ImGui::IsKeyPressed(ImGuiKey_Escape))
    frame.ui.help_open = false;
  frame.mark("help");
  ImGui::End();
}

}  // namespace warpglass
