#include "compute/analysis/profiling/source.h"

#include <algorithm>
#include <cctype>
#include <string>

#include "compute/base/embedded.h"
#include "compute/base/files.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

bool is_word(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

/// A definition has a type or a mark before its name, on that line or the one above.
bool defines(std::string_view line, std::string_view above, std::string_view function) {
  const std::size_t at = line.find(std::string(function) + "(");
  if (at == std::string_view::npos || (at > 0 && line[at - 1] != ' ') || line.ends_with(';')) return false;
  const std::string_view before = trimmed(line.substr(0, at));
  if (before.empty()) return above.starts_with("__global__");
  return !before.starts_with("//") && !before.ends_with("return") &&
         (is_word(before.back()) || before.starts_with("__global__"));
}

bool is_listed(std::string_view words, std::string_view word) {
  return words.find(" " + std::string(word) + " ") != std::string_view::npos;
}

Token::Kind kind_of(std::string_view word) {
  if (std::isdigit(static_cast<unsigned char>(word.front())) != 0) return Token::Kind::number;
  if (is_listed(" threadIdx blockIdx blockDim gridDim thread atomicAdd atomicMax atomicMin atomicOr "
                "GLOBAL_MEM SHARED_MEM ",
                word) ||
      (word.starts_with("__") && word != "__restrict__"))
    return Token::Kind::gpu;
  if (is_listed(" if else for while do return break continue const constexpr static static_cast template "
                "class struct typedef "
                "enum inline namespace using volatile true false nullptr UNROLL UNROLL_OR_VECTORISE ",
                word))
    return Token::Kind::keyword;
  const bool is_ours = std::isupper(static_cast<unsigned char>(word.front())) != 0 &&
                       std::islower(static_cast<unsigned char>(word.back())) != 0;
  return is_ours || is_listed(" void int unsigned float double bool auto float4 char long ", word)
             ? Token::Kind::type
             : Token::Kind::plain;
}

}  // namespace

std::optional<KernelSource> find_source(std::string_view function, std::string_view file) {
  for (const EmbeddedFile& each : kernel_sources()) {
    if ((!file.empty() && each.path != file) || each.bytes.find(function) == std::string_view::npos) continue;
    KernelSource source{each.path, split_lines(each.bytes)};
    const std::vector<std::string_view>& lines = source.lines;
    for (std::size_t line = 1; line < lines.size(); ++line) {
      if (!defines(lines[line], lines[line - 1], function)) continue;
      std::size_t& first = source.first_line = line;
      while (first > 0 && !lines[first - 1].empty() && !lines[first - 1].ends_with('}') &&
             !lines[first - 1].ends_with(':'))
        --first;
      const std::string closing = std::string(lines[first].find_first_not_of(' '), ' ') + "}";
      const auto last = std::find(lines.begin() + static_cast<std::ptrdiff_t>(line), lines.end(), closing);
      source.end_line = std::min<std::size_t>(last - lines.begin() + 1, lines.size());
      return source;
    }
  }
  return std::nullopt;
}

std::vector<Token> tokens_of(std::string_view line) {
  std::vector<Token> tokens;
  while (!line.empty()) {
    Token token{line, Token::Kind::comment};
    if (!line.starts_with("//")) {
      const bool is_number = std::isdigit(static_cast<unsigned char>(line.front())) != 0;
      const auto length =
          std::ranges::find_if_not(
              line, [&](char letter) { return is_word(letter) || (is_number && letter == '.'); }) -
          line.begin();
      token.text = line.substr(0, std::max<std::ptrdiff_t>(length, 1));
      token.kind = length > 0 ? kind_of(token.text) : Token::Kind::plain;
    }
    tokens.push_back(token);
    line.remove_prefix(token.text.size());
  }
  return tokens;
}

}  // namespace warpglass
