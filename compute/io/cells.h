// Lines into cells, and cells into numbers, as people and spreadsheets write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass {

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
