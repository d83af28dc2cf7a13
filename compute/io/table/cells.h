// Lines into cells, and cells into numbers, as people and spreadsheets write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass {

using Cells = std::vector<std::string>;

/// The separator ' ' means any run of blanks. A cell that starts with a quote runs to the closing one.
/// Gives false if the line ends before that.
bool split_cells(std::string_view line, char separator, Cells& cells);
Cells split_cells(std::string_view line, char separator);

/// Also takes a typographic minus, Fortran's D for an exponent, and digits in groups of three.
std::optional<double> number_in(std::string_view cell, char decimal_mark);
/// With either decimal mark.
bool is_number(std::string_view cell);

/// Whether it is empty, or a word or sign for a missing reading, such as NA or --.
bool is_missing_mark(std::string_view cell);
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
  /// '.' or ','. Throws InputError if they disagree, or leave it open.
  [[nodiscard]] char decide(char separator) const;
  /// The number that `decide` complains of.
  [[nodiscard]] const std::string& culprit() const {
    return comma_.sure.empty() ? comma_.doubtful : comma_.sure;
  }

 private:
  /// The first numbers that speak for a mark.
  struct Evidence {
    std::string sure;
    std::string doubtful;
    bool other_groups = false;  ///< The other mark has been seen between thousands.
  };

  Evidence point_;
  Evidence comma_;
};

}  // namespace warpglass
