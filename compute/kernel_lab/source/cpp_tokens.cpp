// Finds the ends of comments, strings and directives, and matches brackets.
#include "compute/kernel_lab/source/cpp_tokens.h"

#include <algorithm>
#include <cctype>

namespace warpglass::kernel_lab {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool is_word_letter(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter >= 0x80;
}

std::size_t length_through(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t found = text.find(end, from);
  return found == nowhere ? text.size() : found + end.size();
}

/// The length up to `stop` or the line's end. A backslash hides the letter after it.
std::size_t length_in_line(std::string_view text, char stop) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != stop && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
  return std::min(at < text.size() && text[at] != '\n' ? at + 1 : at, text.size());
}

std::size_t directive_length(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != '\n' && !text.substr(at).starts_with("//")) {
    if (text.substr(at).starts_with("/*")) {
      at = length_through(text, "*/", at + 2);
    } else {
      at += text[at] == '"' ? length_in_line(text.substr(at), '"') : (text[at] == '\\' ? 2 : 1);
    }
  }
  return std::min(at, text.size());
}

std::size_t number_length(std::string_view text) {
  std::size_t at = 1;
  for (; at < text.size(); ++at) {
    const bool is_exponent_sign = (text[at] == '-' || text[at] == '+') && std::tolower(text[at - 1]) == 'e';
    if (!is_word_letter(text[at]) && text[at] != '.' && text[at] != '\'' && !is_exponent_sign) break;
  }
  return at;
}

std::pair<CppToken::Kind, std::size_t> first_token(std::string_view text, bool starts_line) {
  using enum CppToken::Kind;
  const auto is_digit = [&](std::size_t at) {
    return at < text.size() && text[at] >= '0' && text[at] <= '9';
  };
  if (text.starts_with("//")) return {comment, length_in_line(text, '\n')};
  if (text.starts_with("/*")) return {comment, length_through(text, "*/", 2)};
  if (text[0] == '#' && starts_line) return {directive, directive_length(text)};
  if (text[0] == '"' || text[0] == '\'') return {literal, length_in_line(text, text[0])};
  if (const std::size_t open = text.substr(0, 19).find('('); text.starts_with("R\"") && open != nowhere)
    return {literal, length_through(text, ')' + std::string(text.substr(2, open - 2)) + '"', open)};
  if (is_digit(0) || (text[0] == '.' && is_digit(1))) return {number, number_length(text)};
  if (is_word_letter(text[0])) return {word, std::ranges::find_if_not(text, is_word_letter) - text.begin()};
  return {mark, text.starts_with("::") ? 2 : 1};
}

int depth_change(const CppToken& token, bool in_types) {
  if (token.kind != CppToken::Kind::mark) return 0;
  if (token == "(" || token == "[" || token == "{" || (in_types && token == "<")) return 1;
  return token == ")" || token == "]" || token == "}" || (in_types && token == ">") ? -1 : 0;
}

}  // namespace

std::vector<CppToken> cpp_tokens(std::string_view text) {
  std::vector<CppToken> tokens;
  int line = 1;
  bool starts_line = true;
  while (!text.empty()) {
    std::size_t length = 1;
    if (static_cast<unsigned char>(text[0]) > ' ') {
      const auto [kind, size] = first_token(text, starts_line);
      tokens.push_back({kind, text.substr(0, length = size), line});
      starts_line = starts_line && kind == CppToken::Kind::comment;
    }
    starts_line = starts_line || text[0] == '\n';
    line += static_cast<int>(std::ranges::count(text.substr(0, length), '\n'));
    text.remove_prefix(length);
  }
  return tokens;
}

std::vector<CppToken> code_tokens(std::string_view text) {
  std::vector<CppToken> tokens = cpp_tokens(text);
  std::erase_if(tokens, [](const CppToken& token) { return token.kind == CppToken::Kind::comment; });
  return tokens;
}

std::size_t closing_bracket(CppTokens tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < tokens.size(); ++at) {
    depth += depth_change(tokens[at], tokens[open] == "<");
    if (depth <= 0) return at;
  }
  return tokens.size();
}

std::vector<CppTokens> split_tokens(CppTokens tokens, std::string_view separator, bool in_types) {
  std::vector<CppTokens> parts;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    depth += depth_change(tokens[at], in_types);
    if (depth != 0 || tokens[at] != separator) continue;
    parts.push_back(tokens.subspan(start, at - start));
    start = at + 1;
  }
  if (!tokens.empty()) parts.push_back(tokens.subspan(start));
  return parts;
}

std::string text_of(CppTokens tokens) {
  return tokens.empty() ? "" : std::string(tokens.front().text.begin(), tokens.back().text.end());
}

bool is_float_literal(const CppToken& token) {
  const bool is_hexadecimal = token.text.find_first_of("xX") != std::string_view::npos;
  return token.kind == CppToken::Kind::number &&
         token.text.find_first_of(is_hexadecimal ? "pP" : ".eE") != std::string_view::npos;
}

bool mentions(CppTokens tokens, std::string_view word) {
  return std::ranges::any_of(tokens, [word](const CppToken& token) { return token == word; });
}

}  // namespace warpglass::kernel_lab
