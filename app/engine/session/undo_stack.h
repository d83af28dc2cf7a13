// Undo and redo, by keeping a copy of the whole state before each edit.
#pragma once

#include <chrono>
#include <deque>
#include <optional>
#include <string>

namespace warpglass {

/// `State` needs ==.
template <class State>
class UndoStack {
 public:
  /// Edits of one `kind` that follow each other closely, as those of a drag do, are undone together.
  void record(State before, const std::string& kind) {
    constexpr std::size_t max_kept = 500;
    const auto now = std::chrono::steady_clock::now();
    const bool continues =
        !kind.empty() && kind == last_kind_ && now - last_edit_ < std::chrono::milliseconds(700);
    last_kind_ = kind;
    last_edit_ = now;
    future_.clear();
    if (continues) return;
    past_.push_back(std::move(before));
    if (past_.size() > max_kept) past_.pop_front();
  }

  std::optional<State> undo(const State& present) { return move(past_, future_, present); }
  std::optional<State> redo(const State& present) { return move(future_, past_, present); }
  [[nodiscard]] bool can_undo() const { return !past_.empty(); }
  [[nodiscard]] bool can_redo() const { return !future_.empty(); }

 private:
  std::optional<State> move(std::deque<State>& from, std::deque<State>& to, const State& present) {
    last_kind_.clear();
    // An edit that was refused has left an entry that would change nothing.
    while (!from.empty() && from.back() == present) from.pop_back();
    if (from.empty()) return std::nullopt;
    to.push_back(present);
    std::optional<State> found(std::move(from.back()));
    from.pop_back();
    return found;
  }

  std::deque<State> past_;
  std::deque<State> future_;
  std::string last_kind_;
  std::chrono::steady_clock::time_point last_edit_;
};

}  // namespace warpglass
