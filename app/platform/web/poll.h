// Poll: the audience's votes on a lecture's questions.
#pragma once

#include <map>
#include <set>

#include "app/scene/json.h"
#include "app/shell/platform.h"

namespace warpglass::web {

/// Each voter has one vote on each question, and can change it until the answer is revealed. A question keeps
/// its votes while the lecture goes elsewhere. Once its answer is hidden again, only new voters can vote.
class Poll {
 public:
  static constexpr std::size_t max_voters = 2000;

  /// Follows the step on show.
  void show(const WindowState& state);
  /// `question` is the id that the voter saw, since the lecture may have moved on. Returns whether it
  /// counted.
  bool vote(const std::string& voter, int question, int choice);

  /// For each choice. Empty if no question is on show.
  [[nodiscard]] std::vector<int> tally() const;
  /// What that voter's page shows, or null. Before the reveal it has nothing of the answer or of others'
  /// votes.
  [[nodiscard]] Json view_for(const std::string& voter) const;

 private:
  struct Ballots {
    int id = 0;
    std::string text;
    std::vector<std::string> choices;
    std::map<std::string, int> by_voter;
    std::set<std::string> final_voters;  ///< Those who had voted when the answer was revealed.
    std::vector<int> tally;
  };

  std::map<std::string, Ballots> questions_;
  Ballots* shown_ = nullptr;
  bool is_revealed_ = false;
  std::optional<std::size_t> right_choice_;
};

/// Markdown as the words that a slide would show, a line for each block.
std::string plain_words(const std::string& markdown_text);

}  // namespace warpglass::web
