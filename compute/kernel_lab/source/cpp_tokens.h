// Cuts C++ into tokens, without running the preprocessor. It accepts any text, since users type as they go.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace warpglass::kernel_lab {

struct CppToken {
  /// A directive is one token, with all its continuation lines. A mark is one character, or ::.
  enum class Kind : std::uint8_t { word, number, literal, mark, directive, comment };

  Kind kind = Kind::mark;
  std::string_view text;
  int line = 1;

  bool operator==(std::string_view other) const { return text == other; }
};

using CppTokens = std::span<const CppToken>;

std::vector<CppToken> cpp_tokens(std::string_view text);
/// The same, with no comments.
std::vector<CppToken> code_tokens(std::string_view text);

/// The index of the bracket that closes the one at `open`, or the number of tokens if none does.
std::size_t closing_bracket(CppTokens tokens, std::size_t open);
/// Splits at each `separator` that is in no brackets. Angle brackets count only if `in_types` is set.
std::vector<CppTokens> split_tokens(CppTokens tokens, std::string_view separator, bool in_types = false);
/// The text from the first token to the last, as it was written.
std::string text_of(CppTokens tokens);
bool is_float_literal(const CppToken& token);
bool mentions(CppTokens tokens, std::string_view word);

}  // namespace warpglass::kernel_lab
