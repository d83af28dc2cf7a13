// Skips PTX's comments, and reads its decimal, hexadecimal and float literals.
#include "compute/kernel_lab/ptx/tokens.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass::kernel_lab {
namespace {

bool is_in_word(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '$' || letter == '%' || letter == '.';
}

bool is_space(unsigned char letter) { return letter <= ' '; }

}  // namespace

void PtxTokens::skip_spaces() {
  const std::size_t start = at_;
  while (at_ < text_.size()) {
    const std::string_view two = text_.substr(at_, 2);
    if (two == "//" || two == "/*") {
      const std::string_view end = two == "//" ? "\n" : "*/";
      at_ = std::min(std::min(text_.find(end, at_ + 2), text_.size()) + end.size(), text_.size());
    } else if (is_space(text_[at_])) {
      ++at_;
    } else {
      break;
    }
  }
  continues_line_ =
      at_ < text_.size() && text_.substr(start, at_ - start).find('\n') == std::string_view::npos;
}

std::string_view PtxTokens::next() {
  const std::string_view taken = token_;
  if (taken.empty() && last_end_ != nullptr) fail("it ends too soon");
  last_end_ = text_.data() + at_;
  skip_spaces();
  const std::size_t start = at_;
  if (at_ < text_.size() && text_[at_] == '"') {
    at_ = std::min(text_.find('"', at_ + 1), text_.size() - 1) + 1;
  } else if (at_ < text_.size() && !is_in_word(text_[at_])) {
    ++at_;
  } else {
    while (at_ < text_.size() && (is_in_word(text_[at_]) || text_.substr(at_, 2) == "::"))
      at_ += text_[at_] == ':' ? 2 : 1;
  }
  token_ = text_.substr(start, at_ - start);
  return taken;
}

bool PtxTokens::take(std::string_view token) { return token_ == token && !next().empty(); }

void PtxTokens::expect(std::string_view token) {
  if (!take(token)) fail(formatted("expected {}, and found {}", token, excerpt(token_)));
}

void PtxTokens::skip_past(std::string_view token) {
  while (next() != token) {
  }
}

bool PtxTokens::at_number() const {
  return token_ == "-" || (!token_.empty() && std::isdigit(static_cast<unsigned char>(token_[0])) != 0);
}

Argument PtxTokens::number() {
  const bool is_negative = take("-");
  std::string digits = lower_case(next());
  Argument number;
  if (digits.find('.') != std::string::npos) {
    if (digits.ends_with('e')) digits += next();
    if (digits.ends_with('-') || digits.ends_with('+')) digits += next();
    const std::optional<double> value = parse_number(digits);
    if (!value) fail(excerpt(digits) + " is not a number");
    return {Argument::Kind::real, zero_operand, to_word(is_negative ? -*value : *value)};
  }
  if (digits.starts_with("0f")) number.kind = Argument::Kind::single;
  if (digits.starts_with("0d")) number.kind = Argument::Kind::real;
  if (digits.ends_with('u')) digits.pop_back();
  const bool is_binary = digits.starts_with("0b");
  const bool is_hex = digits.starts_with("0x") || number.kind != Argument::Kind::integer;
  const int base = is_hex ? 16 : (is_binary ? 2 : (digits.starts_with('0') ? 8 : 10));
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] =
      std::from_chars(digits.data() + (is_hex || is_binary ? 2 : 0), end, number.bits, base);
  if (error != std::errc() || stop != end) fail(excerpt(digits) + " is not a number");
  if (is_negative && number.kind == Argument::Kind::integer) number.bits = Word{0} - number.bits;
  if (is_negative && number.kind != Argument::Kind::integer)
    number.bits ^= Word{1} << (number.kind == Argument::Kind::single ? 31 : 63);
  return number;
}

int PtxTokens::count(int limit) {
  const Word value = number().bits;
  if (std::cmp_greater(value, limit)) fail(formatted("{} is more than the limit of {}", value, limit));
  return static_cast<int>(value);
}

std::string PtxTokens::text_since(std::string_view first) const {
  std::string text;
  for (const char letter : std::string_view(first.begin(), last_end_)) {
    if (!is_space(letter) || !text.ends_with(' ')) text += is_space(letter) ? ' ' : letter;
  }
  return text;
}

void PtxTokens::fail(const std::string& cause) const {
  throw InputError(formatted("the tracer cannot read line {} of the PTX: {}",
                             1 + std::ranges::count(text_.substr(0, at_), '\n'), cause));
}

}  // namespace warpglass::kernel_lab
