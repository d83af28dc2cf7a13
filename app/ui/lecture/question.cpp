// Draws a step's own question and its choices. The answer's room is kept from the start, so nothing moves.
#include <algorithm>
#include <numeric>

#include "app/ui/lecture/lecture_ui.h"
#include "app/ui/widgets/rich_text.h"
#include "app/ui/widgets/widgets.h"

namespace warpglass {
namespace {

/// The parts of a question in one size of type.
struct QuestionLayout {
  QuestionLayout(const Frame& frame, const StepQuestion& question, float text_size, float width,
                 bool is_alone, bool shows_votes)
      : size(text_size),
        columns(is_alone && question.choices.size() > 3 ? 2 : 1),
        asked(frame, markdown::parse(question.text), size, width),
        explanation(frame, markdown::parse(question.verdict().explanation), smaller(), width - 14) {
    for (const std::string& choice : question.choices) {
      const float room =
          (width + gap()) / static_cast<float>(columns) - gap() - (shows_votes ? 5.2F : 2.6F) * smaller();
      choices.emplace_back(frame, markdown::parse(choice), smaller(), room);
      row_height = std::max(row_height, choices.back().height() + 0.6F * smaller());
    }
  }

  [[nodiscard]] float smaller() const { return std::max(size - 3, std::min(size, text_size::small)); }
  [[nodiscard]] float gap() const { return 0.35F * size; }
  [[nodiscard]] float height() const {
    const std::size_t rows = (choices.size() + columns - 1) / columns;
    return asked.height() + 3 * gap() + static_cast<float>(rows) * (row_height + gap()) +
           explanation.height();
  }

  float size;
  std::size_t columns;
  RichText asked;
  RichText explanation;
  std::vector<RichText> choices;
  float row_height = 0;
};

enum class ChoiceMark : std::uint8_t { open, right, wrong };

/// A bar behind the choice, as long as its share of the votes, with their number at the right.
void draw_votes(const Frame& frame, Area area, char letter, float size, ImU32 colour) {
  const std::vector<int>& votes = frame.screen.audience->votes;
  const int count = votes.at(letter - 'A');
  const float fraction =
      static_cast<float>(count) / static_cast<float>(std::reduce(votes.begin(), votes.end()));
  const Area bar = Area(area).take_left(fraction * area.width());
  if (count > 0) ImGui::GetWindowDrawList()->AddRectFilled(bar.low, bar.high, faded(colour, 0.28F), 6);
  frame.ui.control_areas[std::string("votes for ") + letter] = {{bar.low.x, bar.high.x},
                                                                {bar.low.y, bar.high.y}};
  put_text({area.high.x - 0.6F * size, area.centre().y}, {1, 0.5F}, frame.palette.text,
           std::to_string(count));
}

bool has_votes_to_show(const Frame& frame, const StepQuestion& question) {
  const Audience* audience = frame.screen.audience;
  return audience != nullptr && frame.app_state.is_revealed &&
         audience->votes.size() == question.choices.size() &&
         std::reduce(audience->votes.begin(), audience->votes.end()) > 0;
}

void draw_choice(const Frame& frame, Area area, const RichText& words, char letter, float size,
                 ChoiceMark mark, bool shows_votes) {
  const Palette& palette = frame.palette;
  const ImU32 green = palette.curves[3];
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(area.low, area.high, mark == ChoiceMark::right ? faded(green, 0.2F) : palette.panel, 6);
  if (mark == ChoiceMark::right) {
    draw.AddRect(area.low, area.high, green, 6, 0, 2);
    frame.ui.control_areas[std::string("right choice ") + letter] = {{area.low.x, area.high.x},
                                                                     {area.low.y, area.high.y}};
  }
  const UseFont font(frame.fonts.strong, size);
  const std::array letter_colours{palette.accent, green, palette.muted_text};
  if (shows_votes) draw_votes(frame, area, letter, size, letter_colours.at(static_cast<std::size_t>(mark)));
  put_text(area.take_left(2 * size).centre(), {0.5F, 0.5F}, letter_colours.at(static_cast<std::size_t>(mark)),
           {letter});
  words.draw({area.low.x, area.centre().y - words.height() / 2},
             mark == ChoiceMark::wrong ? palette.muted_text : palette.text);
}

}  // namespace

void draw_question(Frame& frame, Area area, const StepQuestion& question, bool is_alone) {
  if (is_alone) area = area.inset(22, 0);
  const bool takes_votes = !question.choices.empty() && has_audience(frame);
  Area invitation;
  if (takes_votes) invitation = is_alone ? area.take_right(170) : area.take_bottom(64);
  QuestionLayout layout(frame, question, is_alone ? 25 : 18, area.width(), is_alone, takes_votes);
  while (layout.height() > area.height() && layout.size > 7)
    layout = QuestionLayout(frame, question, layout.size - 1, area.width(), is_alone, takes_votes);
  check_text_size(frame, std::min(layout.asked.smallest_size(), layout.explanation.smallest_size()), area);
  // Under a question, the code grows into whatever room is left.
  if (takes_votes && !is_alone)
    invitation.low.y = area.take_bottom(std::clamp(area.height() - layout.height() - 8, 0.0F, 70.0F)).low.y;
  if (takes_votes) draw_invitation(frame, is_alone ? invitation.take_right(152) : invitation);
  area.take_top(0.4F * std::max(area.height() - layout.height(), 0.0F));
  layout.asked.draw(area.take_top(layout.asked.height() + 2 * layout.gap()).low, frame.palette.text);

  const bool is_revealed = frame.app_state.is_revealed;
  const std::size_t none = question.choices.size();
  const std::size_t right = is_revealed ? question.verdict().right_choice.value_or(none) : none;
  const float width = (area.width() + layout.gap()) / static_cast<float>(layout.columns);
  Area row;
  for (std::size_t i = 0; i < layout.choices.size(); ++i) {
    if (i % layout.columns == 0) row = area.take_top(layout.row_height + layout.gap());
    Area slot = row.take_left(width);
    slot.high -= ImVec2(layout.gap(), layout.gap());
    draw_choice(frame, slot, layout.choices[i], static_cast<char>('A' + i), layout.smaller(),
                right == none ? ChoiceMark::open : (i == right ? ChoiceMark::right : ChoiceMark::wrong),
                takes_votes && has_votes_to_show(frame, question));
  }
  if (!is_revealed || layout.explanation.height() == 0) return;
  area.take_top(layout.gap());
  const Area answer = area.take_top(layout.explanation.height());
  ImGui::GetWindowDrawList()->AddRectFilled(answer.low, {answer.low.x + 3, answer.high.y},
                                            frame.palette.curves[3], 2);
  layout.explanation.draw(answer.low + ImVec2(14, 0), frame.palette.text);
  frame.ui.control_areas["answer"] = {{answer.low.x, answer.high.x}, {answer.low.y, answer.high.y}};
}

}  // namespace warpglass
