// Turns lines into cells, and cells into numbers and angles, as people and spreadsheets write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass {

using Cells = std::vector<std::string>;

/// The separator ' ' means any run of blanks. A cell that starts with a quote runs to the closing one. The
/// first form returns false if the line ends before that. The second drops any empty cells at the end.
bool split_cells(std::string_view line, char separator, Cells& cells);
Cells split_cells(std::string_view line, char separator);

/// Parses a number. It also accepts a typographic minus, Fortran's D for an exponent, and thousands
/// separators.
std::optional<double> parse_cell_number(std::string_view cell, char decimal_mark);
/// Whether the cell is a number with either decimal mark.
bool is_number(std::string_view cell);

/// Whether it is empty, or a word or sign for a missing reading, such as NA or --.
bool is_missing_marker(std::string_view cell);
/// Whether it is a number of the kind that stands for a missing reading, such as −999 or 99.99. Only the
/// other readings can tell if it does.
bool is_sentinel(std::string_view cell, double number);

/// Finds a file's decimal mark from its numbers. By itself, "1,234" could be either a thousand or one.
class DecimalMarks {
 public:
  void note(std::string_view cell);
  [[nodiscard]] bool is_in_doubt() const {
    return point_.sure.empty() && comma_.sure.empty() && !comma_.doubtful.empty();
  }
  /// Returns '.' or ','. Throws InputError if the numbers disagree, or leave the question open.
  [[nodiscard]] char decide(char separator) const;
  /// A number with a comma in it, which is the one that `decide` quotes in its errors.
  [[nodiscard]] const std::string& comma_example() const {
    return comma_.sure.empty() ? comma_.doubtful : comma_.sure;
  }

 private:
  /// The first number seen that proves a decimal mark, and the first that only suggests it.
  struct Evidence {
    std::string sure;
    std::string doubtful;
    bool other_groups = false;  ///< The other mark has been seen between thousands.
  };

  Evidence point_;
  Evidence comma_;
};

struct Sexagesimal {
  double value = 0;  ///< The angle, in the unit of its first part.
  double degrees_per_unit =
      0;  ///< This is 15 if the text says hours, 1 if it says degrees, and 0 if it does not say.
};

/// Parses an angle such as "12 30 00", "-00:30", "12h30m" or "45°30′ S". Returns nothing for anything else,
/// even a plain number.
std::optional<Sexagesimal> parse_sexagesimal(std::string_view cell);

}  // namespace warpglass
