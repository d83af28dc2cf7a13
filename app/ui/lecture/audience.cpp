// How the audience is invited: a small QR code beside a question, and a large one over the whole frame.
#include <cmath>
#include <numeric>

#include "app/ui/lecture/lecture_ui.h"
#include "app/ui/lecture/qr_code.h"
#include "app/ui/panels.h"
#include "app/ui/widgets/text_fitting.h"
#include "app/ui/widgets/widgets.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

/// Black on white in either theme, and on whole pixels, since that is what cameras read best.
void draw_qr_code(const Frame& frame, Area area, const std::string& name) {
  constexpr int quiet_modules = 3;
  std::optional<QrCode>& code = frame.ui.lecture->audience_code;
  if (!code) code.emplace(frame.screen.audience->link);
  const float scale = frame.screen.scale;
  const auto modules = static_cast<float>(code->side() + 2 * quiet_modules);
  const float module =
      std::max(std::floor(std::min(area.width(), area.height()) * scale / modules), 1.0F) / scale;
  const ImVec2 side = ImVec2(modules, modules) * module;
  const ImVec2 unrounded = (area.centre() - side / 2) * scale;
  const ImVec2 corner = ImVec2(std::round(unrounded.x), std::round(unrounded.y)) / scale;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(corner, corner + side, IM_COL32_WHITE, 4);
  const auto at = [&](int x, int y) {
    return corner +
           ImVec2(static_cast<float>(x + quiet_modules), static_cast<float>(y + quiet_modules)) * module;
  };
  for (int y = 0; y < code->side(); ++y) {
    for (int x = 0; x < code->side(); ++x) {
      if (code->is_dark(x, y)) draw.AddRectFilled(at(x, y), at(x + 1, y + 1), IM_COL32_BLACK);
    }
  }
  frame.ui.control_areas[name] = {{corner.x, corner.x + side.x}, {corner.y, corner.y + side.y}};
}

std::string count_of(int count, const char* thing) {
  return formatted("{} {}{}", count, thing, count == 1 ? "" : "s");
}

}  // namespace

bool has_audience(const Frame& frame) {
  const Audience* audience = frame.screen.audience;
  return audience != nullptr && (!audience->link_is_local || audience->watchers > 0 ||
                                 std::reduce(audience->votes.begin(), audience->votes.end()) > 0);
}

void draw_invitation(const Frame& frame, Area area) {
  const std::vector<int>& votes = frame.screen.audience->votes;
  const bool stands = area.height() > area.width();
  constexpr float line = 22;
  if (stands) area.take_top(0.4F * std::max(area.height() - area.width() - 2 * line, 0.0F));
  draw_qr_code(frame, stands ? area.take_top(area.width()) : area.take_right(area.height()), "vote code");
  const ImVec2 anchor(stands ? 0.5F : 1, 0.5F);
  const ImVec2 first = stands ? ImVec2(area.centre().x, area.low.y + line / 2 + 2)
                              : ImVec2(area.high.x - 10, area.centre().y - line / 2);
  const UseFont font(frame.fonts.strong, text_size::normal);
  put_text(first, anchor, frame.palette.muted_text,
           frame.app_state.is_revealed ? "Voting has closed" : "Scan to vote");
  put_text(first + ImVec2(0, line), anchor, frame.palette.accent,
           count_of(std::reduce(votes.begin(), votes.end()), "vote"));
}

void draw_audience_link(Frame& frame, Area area) {
  const Audience* audience = frame.screen.audience;
  if (!frame.ui.audience_link_open || audience == nullptr) return;
  ImGui::SetNextWindowPos(area.low);
  ImGui::SetNextWindowSize(area.size());
  ImGui::SetNextWindowFocus();
  ImGui::Begin("audience link", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  if (invisible_button(frame, "close the link", area) || ImGui::IsKeyPressed(ImGuiKey_Escape))
    frame.ui.audience_link_open = false;
  Area rest = area.inset(24, 12);
  const auto write = [&](Area row, ImFont* face, float size, ImU32 colour, const std::string& text) {
    const UseFont font(face, size);
    put_text(row.centre(), {0.5F, 0.5F}, colour, wrapped(text, row.width()));
  };
  const Palette& palette = frame.palette;
  write(rest.take_top(40), frame.fonts.strong, text_size::title, palette.text,
        "Watch and vote on your own device");
  write(rest.take_bottom(24), frame.fonts.text, text_size::normal, palette.muted_text,
        audience->link_is_local
            ? "Only this machine can open this link. For a hall, start with --listen or --public-url."
            : count_of(audience->watchers, "watcher"));
  write(rest.take_bottom(44), frame.fonts.code, text_size::normal, palette.text, audience->link);
  draw_qr_code(frame, rest, "audience code");
  ImGui::End();
}

}  // namespace warpglass
