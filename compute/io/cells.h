// Lines into cells, and cells into numbers, as people and spreadsheets write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass {

inline constexpr std::size_t longest_preamble = 2000;  ///< In lines, above a table's first row.

/// A table's lines. Throws InputError, naming the file, for one that is too long, or if there is no memory
/// for so many rows of `row_bytes`.
std::vector<std::string_view> table_lines(std::string_view text, const std::string& file,
                                          std::size_t row_bytes);

/// The separator ' ' means any run of blanks. Quotes group, and are dropped; so are empty cells at the end.
std::vector<std::string> split_cells(std::string_view line, char separator);

/// Also takes a decimal comma, a typographic minus, and Fortran's D for an exponent.
std::optional<double> number_in(std::string_view cell);

/// Notices a file that has both decimal points and commas in its numbers: there "1,234" could be
/// either a thousand or one, and guessing would be a silent misreading.
class DecimalMarks {
 public:
  /// Throws InputError once both have been seen.
  void note(std::string_view cell);

 private:
  std::string with_point_;
  std::string with_comma_;
};

}  // namespace warpglass
