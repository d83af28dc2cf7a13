// What a presenter lays over a slide: the pen's strokes, a spotlight, an overview of all steps, a number to
// jump to, or black.
#include <cmath>
#include <numbers>

#include "app/ui/lecture/lecture_ui.h"
#include "app/ui/widgets/widgets.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

/// Dims everything but a circle around the pointer.
void draw_spotlight(const Frame& frame, Area whole) {
  constexpr float radius = 66;
  const ImVec2 centre = ImGui::IsMousePosValid() ? ImGui::GetMousePos() : whole.centre();
  const float outer_radius = whole.width() + whole.height();
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const ImDrawListFlags flags = std::exchange(draw.Flags, draw.Flags & ~ImDrawListFlags_AntiAliasedFill);
  constexpr int sides = 96;
  const auto at = [&](int side, float distance) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(side % sides) / sides;
    return centre + ImVec2(std::cos(angle), std::sin(angle)) * distance;
  };
  for (int side = 0; side < sides; ++side)
    draw.AddQuadFilled(at(side, radius), at(side, outer_radius), at(side + 1, outer_radius),
                       at(side + 1, radius), IM_COL32(0, 0, 0, 150));
  draw.Flags = flags;
  draw.AddCircle(centre, radius, frame.palette.accent, sides, 2);
}

void follow_pen(const Frame& frame, Area whole, std::vector<LectureUi::Stroke>& strokes) {
  // ImGui's indices have 16 bits, so a long stroke goes on as a new one.
  constexpr std::size_t max_points = 2000;
  invisible_button(frame, "pen", whole);
  if (!ImGui::IsMousePosValid()) return;
  ImGui::GetWindowDrawList()->AddCircleFilled(ImGui::GetMousePos(), 3.5F, frame.palette.error);
  if (!ImGui::IsItemActive()) return;
  const ImVec2 point = ImGui::GetMousePos() / whole.size();
  if (ImGui::IsItemActivated() || strokes.empty()) strokes.push_back({point});
  if (strokes.back().size() == max_points) strokes.push_back({strokes.back().back()});
  const ImVec2 moved = (point - strokes.back().back()) * whole.size();
  if (std::hypot(moved.x, moved.y) > 1.5F) strokes.back().push_back(point);
}

void draw_strokes_of_pen(const Frame& frame, Area whole, std::span<const LectureUi::Stroke> strokes) {
  constexpr float thickness = 3;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  for (const LectureUi::Stroke& stroke : strokes) {
    for (const ImVec2 point : stroke) draw.PathLineTo(point * whole.size());
    draw.PathStroke(frame.palette.error, ImDrawFlags_None, thickness);
    for (const ImVec2 end : {stroke.front(), stroke.back()})
      draw.AddCircleFilled(end * whole.size(), thickness / 2, frame.palette.error);
  }
}

void draw_overview(Frame& frame, Area whole, const Slide& slide) {
  constexpr std::size_t columns = 5;
  LectureUi& state = *frame.ui.lecture;
  ImGui::GetWindowDrawList()->AddRectFilled(whole.low, whole.high, frame.palette.panel);
  const Area inside = whole.inset(8, 6);
  ImGui::SetCursorScreenPos(inside.low);
  ImGui::BeginChild("overview", inside.size());
  const float width = (inside.width() - ImGui::GetStyle().ScrollbarSize) / columns;
  const float height = (width - 10) * 9 / 16 + step_label_height + 6;
  Area rest{ImGui::GetCursorScreenPos(), ImGui::GetCursorScreenPos() + inside.size()};
  Area row;
  for (Slide each{slide.lecture}; each.index < slide.lecture->steps.size(); ++each.index) {
    if (each.index % columns == 0) row = rest.take_top(height);
    if (draw_step_card(frame, row.take_left(width).inset(5, 3), each, each == slide)) {
      go_to_step(frame, each.index);
      state.overview = false;
    }
  }
  ImGui::EndChild();
}

void read_typed_number(const Frame& frame, std::string& number) {
  if (!frame.typing_in.empty() || !frame.ui.typing_in.empty()) return;
  // These are characters and not keys, since some layouts need Shift for a digit.
  for (const ImWchar letter : ImGui::GetIO().InputQueueCharacters) {
    if (letter >= '0' && letter <= '9' && number.size() < 4) number += static_cast<char>(letter);
  }
  if (ImGui::IsKeyPressed(ImGuiKey_Backspace) && !number.empty()) number.pop_back();
}

}  // namespace

void go_to_step(Frame& frame, std::size_t index) {
  if (const std::optional<Slide>& slide = frame.app_state.slide)
    frame.send(command::MoveThroughLecture{static_cast<std::ptrdiff_t>(index) -
                                           static_cast<std::ptrdiff_t>(slide->index)});
}

void go_to_typed_step(Frame& frame) {
  LectureUi& state = *frame.ui.lecture;
  // On a slow link, the last digit may come in the same frame as Enter.
  read_typed_number(frame, state.typed_number);
  ImGui::GetIO().InputQueueCharacters.clear();
  const double number = parse_number(std::exchange(state.typed_number, {})).value_or(0);
  if (number >= 1) go_to_step(frame, static_cast<std::size_t>(number) - 1);
  state.overview = false;
}

bool draw_step_card(const Frame& frame, Area area, const Slide& slide, bool is_present) {
  const bool clicked = invisible_button(frame, formatted("step {}", slide.index + 1), area);
  if (is_present && std::exchange(frame.ui.lecture->scrolls_to_step, false) &&
      (area.low.y < ImGui::GetWindowPos().y ||
       area.high.y > ImGui::GetWindowPos().y + ImGui::GetWindowHeight()))
    ImGui::SetScrollHereY();
  if (!ImGui::IsItemVisible()) return clicked;
  const Palette& palette = frame.palette;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  Area label = area.take_bottom(step_label_height);
  draw.AddRectFilled(area.low, area.high, palette.control, 3);
  if (const gl::Texture* picture =
          frame.screen.step_pictures != nullptr ? frame.screen.step_pictures->thumbnail(slide) : nullptr)
    draw.AddImageRounded(ImTextureID{picture->id()}, area.low, area.high, {0, 0}, {1, 1}, IM_COL32_WHITE, 3);
  const std::shared_ptr<const StepProblems>& problems = frame.app_state.step_problems;
  const bool has_problem = frame.app_state.editing_lecture && problems && problems->contains(slide.index);
  const bool is_lit = is_present || ImGui::IsItemHovered();
  draw.AddRect(area.low, area.high, is_lit ? palette.accent : (has_problem ? palette.error : palette.line), 3,
               0, is_present ? 3 : 1);
  const UseFont font(frame.fonts.text, text_size::small);
  label.low.x = fit_text(label, has_problem ? palette.error : palette.muted_text,
                         std::to_string(slide.index + 1) + (has_problem ? " ⚠" : ""))
                    .high.x +
                6;
  fit_text(label, is_present ? palette.accent : palette.text, slide.step().label());
  return clicked;
}

void draw_presenting_tools(Frame& frame, Area whole, const Slide& slide) {
  LectureUi& state = *frame.ui.lecture;
  read_typed_number(frame, state.typed_number);
  std::vector<LectureUi::Stroke>& strokes = state.drawings[slide.index];
  const bool takes_mouse = state.blank || state.pen || state.overview;
  if (!takes_mouse && !state.spotlight && strokes.empty() && state.typed_number.empty()) return;
  // A window of their own covers the controls and the plots.
  ImGui::SetNextWindowPos(whole.low);
  ImGui::SetNextWindowSize(whole.size());
  ImGui::Begin("veil", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoScrollWithMouse | (takes_mouse ? 0 : ImGuiWindowFlags_NoInputs));
  ImGui::PushClipRect(whole.low, whole.high, false);
  if (state.blank) {
    ImGui::GetWindowDrawList()->AddRectFilled(whole.low, whole.high, IM_COL32_BLACK);
  } else if (state.overview) {
    draw_overview(frame, whole, slide);
  } else {
    if (state.pen) follow_pen(frame, whole, strokes);
    draw_strokes_of_pen(frame, whole, strokes);
    if (state.spotlight) draw_spotlight(frame, whole);
  }
  if (!state.typed_number.empty()) {
    // A child window is drawn after the overview's.
    ImGui::SetCursorScreenPos(whole.high - ImVec2(230, 44));
    ImGui::BeginChild("typed number", {220, 34}, 0, ImGuiWindowFlags_NoInputs);
    put_badge(whole.high - ImVec2(12, 12), {1, 1}, whole,
              formatted("Step {}: Enter goes there", state.typed_number));
    ImGui::EndChild();
  }
  ImGui::PopClipRect();
  ImGui::End();
}

}  // namespace warpglass
