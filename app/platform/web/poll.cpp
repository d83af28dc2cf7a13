// Keeps each voter's choice, by the question's lecture and words.
#include "app/platform/web/poll.h"

#include "app/lecture/markdown.h"
#include "compute/base/text.h"

namespace warpglass::web {

std::string plain_words(const std::string& markdown_text) {
  std::vector<std::string> lines;
  for (const markdown::Block& block : markdown::parse(markdown_text))
    lines.push_back(markdown::plain_text(block.spans) + block.code);
  return joined(lines, "\n");
}

void Poll::show(const WindowState& state) {
  shown_ = nullptr;
  if (!state.presenting || !state.slide || state.slide->step().question.choices.empty()) return;
  const LectureStep& step = state.slide->step();
  const StepQuestion& question = step.question;
  // A lecture may ask the same thing twice, before and after a discussion, and each has its own votes.
  const auto repeats = std::ranges::count(std::span(state.slide->lecture->steps).first(state.slide->index),
                                          question, &LectureStep::question);
  const auto [found, is_new] = questions_.try_emplace(
      json_line(Json::array({state.slide->lecture->name, repeats, question.text, question.choices})));
  shown_ = &found->second;
  is_revealed_ = state.is_revealed;
  right_choice_ = question.verdict().right_choice;
  for (const auto& [voter, choice] : shown_->by_voter) {
    if (is_revealed_) shown_->final_voters.insert(voter);
  }
  if (!is_new) return;
  shown_->id = static_cast<int>(questions_.size());
  shown_->text = plain_words(question.text);
  for (const std::string& choice : question.choices) shown_->choices.push_back(plain_words(choice));
  shown_->tally.resize(question.choices.size());
}

bool Poll::vote(const std::string& voter, int question, int choice) {
  if (shown_ == nullptr || is_revealed_ || question != shown_->id || shown_->final_voters.contains(voter) ||
      choice < 0 || choice >= std::ssize(shown_->choices))
    return false;
  const auto earlier = shown_->by_voter.find(voter);
  if (earlier != shown_->by_voter.end()) {
    --shown_->tally[earlier->second];
  } else if (shown_->by_voter.size() == max_voters) {
    return false;
  }
  ++shown_->tally[shown_->by_voter[voter] = choice];
  return true;
}

std::vector<int> Poll::tally() const { return shown_ != nullptr ? shown_->tally : std::vector<int>(); }

Json Poll::view_for(const std::string& voter) const {
  if (shown_ == nullptr) return nullptr;
  Json view{{"id", shown_->id}, {"text", shown_->text}, {"choices", shown_->choices}};
  if (shown_->by_voter.contains(voter)) view["chosen"] = shown_->by_voter.at(voter);
  view["closed"] = is_revealed_ || shown_->final_voters.contains(voter);
  if (is_revealed_) view["votes"] = shown_->tally;
  if (is_revealed_ && right_choice_) view["right"] = *right_choice_;
  return view;
}

}  // namespace warpglass::web
