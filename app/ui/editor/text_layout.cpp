// Colours and wraps the editor's text, and follows its lines through an edit.
#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <ranges>

#include "app/ui/editor/editor.h"
#include "compute/base/files.h"
#include "compute/kernel_lab/source/cpp_tokens.h"

namespace warpglass {
namespace {

std::vector<Token::Kind> kinds_of_letters(std::string_view text) {
  using kernel_lab::CppToken;
  std::vector<Token::Kind> kinds(text.size(), Token::Kind::plain);
  const auto colour = [&](std::string_view part, Token::Kind kind) {
    std::fill_n(kinds.begin() + (part.data() - text.data()), part.size(), kind);
  };
  for (const CppToken& token : kernel_lab::cpp_tokens(text)) {
    if (token.kind == CppToken::Kind::comment) {
      colour(token.text, Token::Kind::comment);
    } else if (token.kind == CppToken::Kind::literal || token.kind == CppToken::Kind::number) {
      colour(token.text, Token::Kind::number);
    } else {
      for (const Token& word : tokens_of(token.text)) colour(word.text, word.kind);
    }
  }
  return kinds;
}

}  // namespace

void TextLayout::update(const std::string& new_text, float new_width) {
  const bool is_same = text == new_text && !rows.empty();
  if (is_same && width_ == new_width && font_size_ == ImGui::GetFontSize()) return;
  if (!is_same) kinds = kinds_of_letters(text = new_text);
  width_ = new_width;
  font_size_ = ImGui::GetFontSize();
  rows.clear();
  const char* const start = text.data();
  int line = 1;
  for (std::size_t begin = 0; begin <= text.size(); ++line) {
    const std::size_t end = std::min(text.find('\n', begin), text.size());
    for (bool is_first = true; is_first || begin < end; is_first = false) {
      const char* const stop = ImFontCalcWordWrapPositionEx(
          ImGui::GetFont(), font_size_, start + begin, start + end, width_, ImDrawTextFlags_WrapKeepBlanks);
      rows.push_back({begin, std::min<std::size_t>(std::max<std::size_t>(stop - start, begin + 1), end), line,
                      is_first});
      begin = rows.back().end;
    }
    ++begin;
  }
}

std::size_t TextLayout::row_at(std::size_t offset) const {
  return std::ranges::upper_bound(rows, offset, {}, &Row::begin) - rows.begin() - 1;
}

std::size_t TextLayout::row_of_line(int line) const {
  return std::ranges::lower_bound(rows, std::min(line, rows.back().line), {}, &Row::line) - rows.begin();
}

LineShift::LineShift(std::string_view before, std::string_view after) {
  if (before == after) return;
  std::vector<std::string_view> old_lines = split_lines(before);
  std::vector<std::string_view> new_lines = split_lines(after);
  const auto same_at_start = std::ranges::mismatch(old_lines, new_lines).in1 - old_lines.begin();
  const auto old_rest = old_lines | std::views::drop(same_at_start) | std::views::reverse;
  const auto new_rest = new_lines | std::views::drop(same_at_start) | std::views::reverse;
  const auto same_at_end = std::ranges::mismatch(old_rest, new_rest).in1 - old_rest.begin();
  same_at_start_ = static_cast<int>(same_at_start);
  changed_before_ = static_cast<int>(std::ssize(old_lines) - same_at_start - same_at_end);
  changed_after_ = static_cast<int>(std::ssize(new_lines) - same_at_start - same_at_end);
}

int LineShift::earlier(int line, bool must_be_same) const {
  if (line <= same_at_start_) return line;
  if (line > same_at_start_ + changed_after_) return line - changed_after_ + changed_before_;
  return changed_before_ == changed_after_ && !must_be_same ? line : 0;
}

int LineShift::later(int line) const {
  if (line > same_at_start_ + changed_before_) return line - changed_before_ + changed_after_;
  return line <= same_at_start_ || changed_before_ == changed_after_ ? line : 0;
}

}  // namespace warpglass
