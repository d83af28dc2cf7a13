// MeshText: goes through the text of a mesh file line by line and word by word, and words its refusals.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "compute/base/geometry.h"

namespace warpglass::meshes {

/// A # begins a comment, and a backslash at the end of a line joins the next line to it.
class MeshText {
 public:
  /// The text must outlive this. It starts before the first line.
  MeshText(std::filesystem::path path, std::string_view text) : path_(std::move(path)), text_(text) {}

  /// Leaves the rest of this line, and goes to the next that has a word. Returns false if there is none.
  bool next_line();
  /// Takes the line's next word, which is empty at its end.
  std::string_view word();
  [[nodiscard]] bool has_word();

  // These take words too, and refuse any that are missing or wrong. `what` is as in "a vertex index".
  Point3 point();
  double coordinate();
  std::int64_t integer(std::string_view what) { return integer_in(word(), what); }
  /// An integer that is not negative.
  std::size_t count(std::string_view what);
  [[nodiscard]] std::int64_t integer_in(std::string_view digits, std::string_view what) const;

  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::size_t bytes_left() const { return text_.size() - at_; }
  /// Throws an InputError that names the file, the line and the cause.
  [[noreturn]] void refuse(const std::string& cause) const;
  [[noreturn]] void refuse_word(std::string_view found, std::string_view expected) const;

 private:
  /// The length of the backslash and line end that join two lines here, or 0.
  [[nodiscard]] std::size_t joint_length() const;

  std::filesystem::path path_;
  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t line_ = 0;
};

/// Whether `word` is the lower-case `keyword`, in either case.
bool is_keyword(std::string_view word, std::string_view keyword);

}  // namespace warpglass::meshes
