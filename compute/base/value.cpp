// Writes a Value as TOML.
#include "compute/base/value.h"

#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

std::string string_literal(const std::string& text) {
  std::string result = "\"";
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (letter == '"' || letter == '\\') {
      result += {'\\', letter};
    } else if (letter == '\n') {
      result += "\\n";
    } else if (code < ' ' || code == 0x7F) {
      result += formatted("\\u{:04X}", code);
    } else {
      result += letter;
    }
  }
  return result + '"';
}

}  // namespace

std::string Value::literal() const {
  if (is_number()) return exact_text(number());
  if (is_flag()) return flag() ? "true" : "false";
  if (is_text()) return string_literal(text());
  std::vector<std::string> elements;
  for (const Value& element : list()) elements.push_back(element.literal());
  return "[" + joined(elements) + "]";
}

}  // namespace warpglass
