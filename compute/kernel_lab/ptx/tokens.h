// PtxTokens: cuts PTX into words and marks, and reads its numbers.
#pragma once

#include <string>
#include <string_view>

#include "compute/kernel_lab/ptx/statement.h"

namespace warpglass::kernel_lab {

/// A word includes its dots, as in ld.global.f32 or %tid.x. Failures throw InputError.
class PtxTokens {
 public:
  explicit PtxTokens(std::string_view text) : text_(text) { next(); }

  /// It is empty at the end of the text.
  [[nodiscard]] std::string_view peek() const { return token_; }
  std::string_view next();
  bool take(std::string_view token);
  void expect(std::string_view token);
  /// Goes past the next `token`.
  void skip_past(std::string_view token);
  /// Whether the next token is on the same line as the last one.
  [[nodiscard]] bool continues_line() const { return continues_line_; }
  [[nodiscard]] bool at_number() const;

  /// Reads an integer or a float, with its sign.
  Argument number();
  /// Reads an integer from 0 to `limit`.
  int count(int limit);

  /// The text from `first`, an earlier token, up to the next token, with each run of spaces made one.
  [[nodiscard]] std::string text_since(std::string_view first) const;
  [[nodiscard]] std::size_t offset_of(std::string_view token) const { return token.data() - text_.data(); }
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  void skip_spaces();

  std::string_view text_;
  std::string_view token_ = text_.substr(0, 0);
  std::size_t at_ = 0;
  const char* last_end_ = nullptr;
  bool continues_line_ = false;
};

}  // namespace warpglass::kernel_lab
