// Small helpers for text: trimming, parsing and printing numbers, and wording error messages.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace warpglass {

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
std::string joined(std::span<const std::string> words, std::string_view separator = ", ");

/// Parses the whole of `text` as a number, whatever the locale.
std::optional<double> parse_number(std::string_view text);

/// The shortest text that reads back as exactly `value`.
std::string exact_text(double value);

/// Writes three digits and an SI prefix, ready for a unit to follow: "12.3 G".
std::string si_text(double value);

/// Writes three digits, in the unit that suits them: "450 µs".
std::string duration_text(double seconds);

/// `text` without the escape sequences and control characters that would command a terminal. Tabs and line
/// ends stay.
std::string printable(std::string_view text);

/// `text` in quotes, cut short and cleared of control characters, for an error message.
std::string excerpt(std::string_view text);

/// The end of a message about an unknown `word`. It suggests the nearest of `known`, or lists them all if
/// none is near.
std::string suggestion(std::string_view word, std::span<const std::string> known);

}  // namespace warpglass
