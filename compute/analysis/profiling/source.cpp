// There is no parser here. The sources are all laid out by clang-format, so a few rules about lines are
// enough.
#include "compute/analysis/profiling/source.h"

#include <algorithm>
#include <cctype>
#include <span>
#include <string>

#include "compute/base/embedded.h"
#include "compute/base/files.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

bool is_word(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

/// Whether `text` can come before a function's name in its head: a return type, or __launch_bounds__.
bool can_precede_name(std::string_view text) {
  if (text.empty() || text.starts_with("//") || text.starts_with('#')) return false;
  if (text.starts_with("__global__")) return !text.ends_with('{') && !text.ends_with('}');
  return is_word(text.back()) && !text.ends_with("return") && !text.ends_with("else");
}

/// If `function` is defined at that line, gives the line on which its body opens. A head may span lines, both
/// before the name and in the parameters.
std::optional<std::size_t> body_line(std::span<const std::string_view> lines, std::size_t line,
                                     std::string_view function) {
  const std::size_t at = lines[line].find(std::string(function) + "(");
  if (at == std::string_view::npos || (at > 0 && lines[line][at - 1] != ' ')) return std::nullopt;
  std::string_view before = trimmed(lines[line].substr(0, at));
  if (before.empty() && line > 0) before = trimmed(lines[line - 1]);
  if (!can_precede_name(before)) return std::nullopt;
  for (; line < lines.size(); ++line) {
    // A semicolon before any brace ends a declaration.
    if (const std::size_t end = lines[line].find_first_of("{;"); end != std::string_view::npos)
      return lines[line][end] == '{' ? std::optional(line) : std::nullopt;
  }
  return std::nullopt;
}

bool is_listed(std::string_view words, std::string_view word) {
  return words.find(" " + std::string(word) + " ") != std::string_view::npos;
}

Token::Kind kind_of(std::string_view word) {
  if (std::isdigit(static_cast<unsigned char>(word.front())) != 0) return Token::Kind::number;
  if (word.starts_with('#')) return Token::Kind::keyword;
  if (is_listed(" threadIdx blockIdx blockDim gridDim warpSize thread "
                "GLOBAL_MEM SHARED_MEM ",
                word) ||
      (word.starts_with("__") && word != "__restrict__") || word.starts_with("atomic"))
    return Token::Kind::gpu;
  if (is_listed(" if else for while do return break continue const constexpr static static_cast template "
                "class struct union typedef enum inline namespace using volatile true false nullptr unroll "
                "switch case default extern sizeof typename reinterpret_cast UNROLL UNROLL_OR_VECTORISE ",
                word))
    return Token::Kind::keyword;
  const bool is_class_name = std::isupper(static_cast<unsigned char>(word.front())) != 0 &&
                             std::islower(static_cast<unsigned char>(word.back())) != 0;
  return is_class_name || is_listed(
                              " void int unsigned float double bool auto float2 float4 char short long "
                              "size_t dim3 half uint8_t uint32_t int2 int4 uchar4 ",
                              word)
             ? Token::Kind::type
             : Token::Kind::plain;
}

}  // namespace

std::optional<KernelSource> find_source(std::string_view function, std::string_view file) {
  for (const EmbeddedFile& each : kernel_sources()) {
    if ((!file.empty() && each.path != file) || each.bytes.find(function) == std::string_view::npos) continue;
    KernelSource source{each.path, split_lines(each.bytes)};
    const std::vector<std::string_view>& lines = source.lines;
    for (std::size_t line = 0; line < lines.size(); ++line) {
      const std::optional<std::size_t> body = body_line(lines, line, function);
      if (!body) continue;
      std::size_t& first = source.first_line = line;
      while (first > 0 && !lines[first - 1].empty() && !lines[first - 1].ends_with('}') &&
             !lines[first - 1].ends_with(':'))
        --first;
      const std::string closing = std::string(lines[first].find_first_not_of(' '), ' ') + "}";
      const auto opening = lines.begin() + static_cast<std::ptrdiff_t>(*body);
      const auto last = opening->ends_with('}') ? opening : std::find(opening, lines.end(), closing);
      source.end_line = std::min<std::size_t>(last - lines.begin() + 1, lines.size());
      return source;
    }
  }
  return std::nullopt;
}

std::optional<std::size_t> find_line(const KernelSource& source, std::string_view text) {
  for (std::size_t i = 0; i < source.lines.size() && !text.empty(); ++i) {
    const std::size_t line = (source.first_line + i) % source.lines.size();
    if (source.lines[line].find(text) != std::string_view::npos) return line;
  }
  return std::nullopt;
}

std::vector<Token> tokens_of(std::string_view line) {
  std::vector<Token> tokens;
  while (!line.empty()) {
    Token token{line, Token::Kind::comment};
    if (!line.starts_with("//")) {
      const bool is_number = std::isdigit(static_cast<unsigned char>(line.front())) != 0;
      // A directive, such as #pragma, is one token.
      const auto length =
          std::find_if_not(line.begin() + (line.starts_with('#') ? 1 : 0), line.end(),
                           [&](char letter) { return is_word(letter) || (is_number && letter == '.'); }) -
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
