// Works on UTF-8 bytes, and never consults the locale.
#include "compute/base/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <vector>

#include "compute/base/format.h"

namespace warpglass {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string format_arguments(std::string_view pattern, std::format_args arguments) {
  return std::vformat(pattern, arguments);
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return result;
}

std::string joined(std::span<const std::string> words, std::string_view separator) {
  std::string result;
  for (const std::string& word : words) {
    if (&word != words.data()) result += separator;
    result += word;
  }
  return result;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

std::string exact_text(double value) {
  if (std::isnan(value)) return "nan";
  const bool whole = value == std::floor(value) && std::abs(value) < 1e15;
  return whole ? formatted("{:.0f}", value) : formatted("{}", value);
}

std::string si_text(double value) {
  constexpr std::array prefixes{"", "k", "M", "G", "T", "P", "E"};
  std::size_t index = 0;
  for (; std::abs(value) >= 999.5 && index + 1 < prefixes.size(); ++index) value /= 1000;
  return formatted("{:.3g} {}", value, prefixes[index]);
}

std::string duration_text(double seconds) {
  if (seconds >= 0.9995)
    return formatted("{:.{}f} s", seconds, seconds < 9.995 ? 2 : (seconds < 99.95 ? 1 : 0));
  if (seconds >= 0.9995e-3) return formatted("{:.3g} ms", 1e3 * seconds);
  return seconds >= 0.9995e-6 ? formatted("{:.3g} µs", 1e6 * seconds) : formatted("{:.3g} ns", 1e9 * seconds);
}

std::string printable(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view rest = text.substr(i);
    const auto code = static_cast<unsigned char>(rest[0]);
    if (rest.starts_with("\x1B[")) {
      // A control sequence runs to its first letter.
      for (i += 2; i < text.size() && text[i] >= ' ' && text[i] < '@';) ++i;
    } else if (code == 0xC2 && rest.size() > 1 && (rest[1] & 0xE0) == 0x80) {
      ++i;  // One of the C1 controls, U+0080 to U+009F.
    } else if ((code >= ' ' && code != 0x7F) || code == '\t' || code == '\n') {
      result += rest[0];
    }
  }
  return result;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 48;
  std::size_t length = std::min(text.size(), longest);
  // Do not cut a UTF-8 character in two.
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' '; }, ' ');
  return "'" + printable(shown) + (length < text.size() ? "…'" : "'");
}

std::string suggestion(std::string_view word, std::span<const std::string> known) {
  if (known.empty()) return {};
  const std::string typed = lower_case(word.substr(0, 64));
  const auto distance = [&](const std::string& name) { return edit_distance(typed, lower_case(name)); };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) <= std::max<std::size_t>(2, typed.size() / 3) && distance(nearest) < typed.size()) {
    return "; did you mean '" + nearest + "'?";
  }
  return "; choose from " + joined(known);
}

}  // namespace warpglass
