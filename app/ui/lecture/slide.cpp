// Draws a step of a lecture: its title; its text, picture, scene and question; its controls and its caption.
#include <cmath>

#include "app/ui/lecture/lecture_ui.h"
#include "app/ui/panels.h"
#include "app/ui/widgets/parameter_row.h"
#include "app/ui/widgets/rich_text.h"
#include "app/ui/widgets/text_fitting.h"
#include "app/ui/widgets/widgets.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

constexpr float margin = 20;

/// Draws the text as large as fits. `down` is 0 to put it at the top of the area, and 0.5 to centre it.
void write_in(const Frame& frame, Area area, std::span<const markdown::Block> blocks, float largest,
              float down, float across = 0) {
  const RichText text = RichText::fitted(frame, blocks, largest, area.size(), across);
  check_text_size(frame, text.smallest_size(), area);
  ImGui::PushClipRect(area.low - ImVec2(8, 2), area.high + ImVec2(8, 2), true);
  text.draw(area.low + ImVec2(0, down * std::max(area.height() - text.height(), 0.0F)), frame.palette.text);
  ImGui::PopClipRect();
}

void draw_reveal_button(Frame& frame, Area& row, const LectureStep& step) {
  const bool is_shown =
      step.question.answer.empty() ? frame.scene().get("reveal") == Value(true) : frame.app_state.is_revealed;
  if (text_button(frame, "reveal answer", is_shown ? "Hide" : "Reveal", row.take_right(66).inset(0, 5),
                  !is_shown, "Show or hide the answer  (A)"))
    request_action(frame, Action::reveal);
  row.take_right(12);
}

void draw_title(Frame& frame, Area area, const Slide& slide) {
  Area row = area.inset(margin, 0);
  row.take_top(6);
  const UseFont font(frame.fonts.text, text_size::small);
  const auto write_at_right = [&](const std::string& text) {
    row.high.x = put_text({row.high.x, row.centre().y}, {1, 0.5F}, frame.palette.muted_text, text).low.x - 14;
  };
  if (frame.screen.use != Screen::Use::thumbnail)
    write_at_right(formatted("{} / {}", slide.index + 1, slide.lecture->steps.size()));
  if (frame.screen.use == Screen::Use::window && slide.step().hides_answer())
    draw_reveal_button(frame, row, slide.step());
  if (frame.app_state.shows_scene && frame.scene().is_timed() && !frame.scene().type->timing.is_animation() &&
      !frame.app_state.sweep) {
    // The room is fixed, so that the title does not change size as the time does.
    const float left = row.high.x - 100;
    write_at_right(progress_text(frame, frame.snapshot().progress));
    row.high.x = std::min(row.high.x, left);
  }
  write_in(frame, row, plain_blocks(slide.step().title, true), text_size::title, 0.5F);
}

void draw_caption(const Frame& frame, Area& area, const std::string& words) {
  if (words.empty()) return;
  constexpr float size = 16;
  const std::vector<markdown::Block> blocks = plain_blocks(words);
  // Room for two lines is always kept, so that the picture seldom jumps between steps.
  const float height =
      std::clamp(RichText(frame, blocks, size, area.width() - 2 * margin).height(), 2.5F * size, 5 * size);
  write_in(frame, area.take_bottom(height + 10).inset(margin, 5), blocks, size, 0);
}

void draw_controls(Frame& frame, Area& area, std::vector<std::string> keys) {
  std::erase(keys, "reveal");  // A lesson's question has its own button.
  if (keys.empty()) return;
  const float width = std::min((area.width() - 2 * (margin - 12)) / static_cast<float>(keys.size()), 330.0F);
  // A formula's box grows with its text.
  float text_height = 0;
  for (const std::string& key : keys) {
    const std::optional<Value> value = frame.app_state.shows_scene ? frame.scene().get(key) : std::nullopt;
    if (!value || frame.scene().declaration(key).kind != ParameterKind::formula) continue;
    const UseFont font(frame.fonts.code, text_size::normal);
    const std::string text = wrapped(value->is_text() ? value->text() : value->literal(), width - 80);
    text_height = std::max(text_height, ImGui::CalcTextSize(text.c_str()).y);
  }
  Area row = area.take_bottom(44 + std::min(text_height, 110.0F)).inset(margin - 12, 0);
  if (!frame.app_state.shows_scene) return;
  row = row.inset((row.width() - width * static_cast<float>(keys.size())) / 2, 0);
  for (const std::string& key : keys) {
    const Area slot = row.take_left(width).inset(keys.size() < 3 ? 24 : 10, 0);
    if (frame.scene().get(key)) draw_control_in(frame, slot, key);
  }
}

Size pixels_of(const Frame& frame, Area area) {
  return {std::max(static_cast<int>(area.width() * frame.screen.scale), 1),
          std::max(static_cast<int>(area.height() * frame.screen.scale), 1)};
}

void draw_figure(Frame& frame, Area area, const Slide& slide) {
  FigureCache& figures = frame.ui.lecture->figures;
  const Size room = pixels_of(frame, area);
  FigureCache::Found found;
  try {
    found = frame.screen.use == Screen::Use::file ? figures.wait_for(slide.step().figure, room)
                                                  : figures.find(slide.step().figure, room);
  } catch (const std::runtime_error&) {
    frame.ui.drawing_failure = std::current_exception();
  }
  frame.requests.is_incomplete = frame.requests.is_incomplete || found.is_loading;
  // The pages of one PDF are mostly shown alike, so the neighbours are loaded at this size.
  for (const std::size_t index : {slide.index + 1, slide.index - 1}) {
    if (frame.screen.use == Screen::Use::window && !found.is_loading && index < slide.lecture->steps.size() &&
        !slide.lecture->steps[index].figure.file.empty())
      figures.find(slide.lecture->steps[index].figure, room);
  }
  if (found.texture == nullptr) return;
  const float scale = frame.screen.scale;
  ImVec2 size =
      ImVec2(static_cast<float>(found.texture->size().x), static_cast<float>(found.texture->size().y)) /
      scale;
  if (found.is_loading) size *= std::min(area.width() / size.x, area.height() / size.y);
  // On whole pixels, the page's text is as sharp as it was drawn.
  const ImVec2 corner = (area.centre() - size / 2) * scale;
  const ImVec2 low = ImVec2(std::round(corner.x), std::round(corner.y)) / scale;
  ImGui::GetWindowDrawList()->AddImage(ImTextureID{found.texture->id()}, low, low + size);
}

void draw_text(const Frame& frame, Area area, const LectureStep& step, bool is_alone) {
  const std::vector<markdown::Block> blocks = markdown::parse(step.text);
  const bool is_title_page =
      is_alone && step.title.empty() && !blocks.empty() && blocks.front().heading_level == 1 &&
      std::ranges::all_of(
          blocks, [](const markdown::Block& block) { return block.list_depth == 0 && !block.spans.empty(); });
  if (is_title_page) return write_in(frame, area.inset(40, 0), blocks, 24, 0.45F, 0.5F);
  write_in(frame, area.inset(is_alone ? 22 : 0, 4), blocks, is_alone ? 23 : 18, is_alone ? 0.35F : 0.4F);
}

/// The text, the picture, the scene and the question stand side by side, in that order.
void draw_body(Frame& frame, Area body, const Slide& slide) {
  const LectureStep& step = slide.step();
  const bool has_text = !step.text.empty();
  const bool has_figure = !step.figure.file.empty();
  const bool has_question = !step.question.text.empty();
  const bool is_only_question = !has_text && !has_figure && !step.scene;
  const float width = body.width();
  if (has_question) {
    if (const auto area =
            frame.place_part("question", body.take_right(is_only_question ? width : 0.38F * width)))
      draw_question(frame, area->inset(margin - 6, 4), step.question,
                    is_only_question || !frame.ui.zoomed_part.empty());
  }
  Area content = body.take_left(
      !has_text && !has_figure ? 0 : (step.scene ? (has_figure ? 0.48F : 0.4F) : 1) * body.width());
  if (has_text) {
    const Area slot = !has_figure ? content
                                  : (step.scene ? content.take_top(0.4F * content.height())
                                                : content.take_left(0.42F * content.width()));
    if (const auto area = frame.place_part("text", slot))
      draw_text(frame, area->inset(margin - 6, 0), step, area->width() > 0.9F * width);
  }
  if (const auto area = has_figure ? frame.place_part("figure", content) : std::nullopt)
    draw_figure(frame, frame.ui.zoomed_part.empty() ? area->inset(6, 4) : *area, slide);
  if (frame.app_state.shows_scene) draw_main_area(frame, body, {});
}

/// Zooms on the part under the pointer, or else on the largest.
void choose_zoomed_part(Frame& frame) {
  constexpr std::string_view prefix = "part ";
  double best = 0;
  for (const auto& [name, rectangle] : frame.ui.control_areas) {
    const ImVec2 pointer = ImGui::GetMousePos();
    const bool is_pointed_at = pointer.x >= rectangle.x.low && pointer.x <= rectangle.x.high &&
                               pointer.y >= rectangle.y.low && pointer.y <= rectangle.y.high;
    const double claim = is_pointed_at ? unlimited : rectangle.x.width() * rectangle.y.width();
    if (!name.starts_with(prefix) || claim <= best) continue;
    best = claim;
    frame.ui.zoomed_part = name.substr(prefix.size());
  }
}

}  // namespace

float slide_scale(Size pixels) {
  return std::min(static_cast<float>(pixels.x) / 832, static_cast<float>(pixels.y) / 468);
}

void check_text_size(const Frame& frame, float size, Area area) {
  if (size < text_size::small)
    frame.ui.control_areas["small text"] = {{area.low.x, area.high.x}, {area.low.y, area.high.y}};
}

void note_slide(Frame& frame, const Slide& slide) {
  LectureUi& state = *frame.ui.lecture;
  const Slide before = std::exchange(state.shown, slide);
  if (before == slide) return;
  if (!before.lecture || before.lecture->text != slide.lecture->text) state.drawings.clear();
  state.scrolls_to_step = state.scrolls_to_step || !before.lecture || before.index != slide.index;
  frame.ui.zoomed_part.clear();
}

void draw_slide(Frame& frame, Area whole, const Slide& slide) {
  note_slide(frame, slide);
  const LectureStep& step = slide.step();
  const bool is_zoomed = !frame.ui.zoomed_part.empty();
  const bool has_heading = !step.title.empty() || step.scene || step.hides_answer();
  Area rest = whole;
  if (frame.app_state.notice && frame.app_state.notice->is_private) frame.notice_is_shown = true;
  if (!step.figure.file.empty() && !has_heading && step.caption.empty() && step.text.empty() &&
      step.question.text.empty()) {
    // A page of the lecturer's own slides needs no frame.
    draw_figure(frame, whole, slide);
    draw_notices(frame, rest);
  } else {
    Area progress = rest.take_bottom(3);
    progress = progress.take_left(progress.width() * static_cast<float>(slide.index + 1) /
                                  static_cast<float>(slide.lecture->steps.size()));
    if (frame.screen.use != Screen::Use::thumbnail)
      ImGui::GetWindowDrawList()->AddRectFilled(progress.low, progress.high, frame.palette.accent);
    if (has_heading && !is_zoomed) draw_title(frame, rest.take_top(40), slide);
    if (!has_heading) rest.take_top(8);
    draw_notices(frame, rest);
    if (!is_zoomed) draw_caption(frame, rest, step.caption);
    draw_controls(frame, rest, step.controls);
    frame.zoom_area = rest.inset(8, 4);
    draw_body(frame, rest.inset(6, 0), slide);
  }
  if (std::exchange(frame.ui.lecture->wants_zoom, false)) choose_zoomed_part(frame);
  draw_presenting_tools(frame, whole, slide);
  draw_help(frame, whole);
}

}  // namespace warpglass
