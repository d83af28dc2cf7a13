// Cuts words out of the text in place, so that reading allocates nothing for a line.
#include "compute/io/meshes/mesh_text.h"

#include <algorithm>
#include <charconv>

#include "compute/base/format.h"
#include "compute/base/interruption.h"
#include "compute/base/text.h"
#include "compute/io/meshes/polygons.h"

namespace warpglass::meshes {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\f'; }

}  // namespace

bool MeshText::next_line() {
  do {
    if (line_ > 0) at_ = std::min(text_.find('\n', at_), text_.size() - 1) + 1;
    if (at_ >= text_.size()) return false;
    if (++line_ % 65536 == 0) throw_if_cancelled();
  } while (!has_word());
  return true;
}

std::size_t MeshText::joint_length() const {
  if (text_[at_] != '\\') return 0;
  const std::size_t end = text_.find_first_not_of(" \t", at_ + 1);
  return end != std::string_view::npos && text_[end] == '\n' ? end + 1 - at_ : 0;
}

bool MeshText::has_word() {
  while (at_ < text_.size()) {
    if (is_blank(text_[at_])) {
      ++at_;
    } else if (const std::size_t joint = joint_length(); joint > 0) {
      at_ += joint;
      ++line_;
    } else {
      return text_[at_] != '\n' && text_[at_] != '#';
    }
  }
  return false;
}

std::string_view MeshText::word() {
  if (!has_word()) return {};
  const std::size_t start = at_;
  while (at_ < text_.size() && !is_blank(text_[at_]) && text_[at_] != '\n' && joint_length() == 0) ++at_;
  return text_.substr(start, at_ - start);
}

double MeshText::coordinate() {
  const std::string_view digits = word();
  const std::optional<double> value = parse_number(digits);
  if (!value && digits.find(',') != std::string_view::npos)
    refuse(excerpt(digits) + " has a comma. Numbers need a decimal point, and spaces between them");
  if (!value) refuse_word(digits, "a coordinate");
  if (!is_usable({*value, 0, 0}))
    refuse(formatted("the coordinate {} is not a number within ±{}", excerpt(digits), max_coordinate));
  return *value;
}

Point3 MeshText::point() { return {coordinate(), coordinate(), coordinate()}; }

std::int64_t MeshText::integer_in(std::string_view digits, std::string_view what) const {
  std::int64_t value = 0;
  const auto [end, error] =
      std::from_chars(digits.begin() + (digits.starts_with('+') ? 1 : 0), digits.end(), value);
  if (error != std::errc() || end != digits.end()) refuse_word(digits, what);
  return value;
}

std::size_t MeshText::count(std::string_view what) {
  const std::int64_t value = integer(what);
  if (value < 0) refuse_word(std::to_string(value), what);
  return static_cast<std::size_t>(value);
}

void MeshText::refuse(const std::string& cause) const {
  refuse_mesh(path_, formatted("line {}: {}", std::max<std::size_t>(line_, 1), cause));
}

void MeshText::refuse_word(std::string_view found, std::string_view expected) const {
  if (!found.empty()) refuse(formatted("expected {}, but found {}", expected, excerpt(found)));
  refuse(
      formatted("expected {}, but {}", expected, bytes_left() > 0 ? "the line ends" : "the file is cut off"));
}

bool is_keyword(std::string_view word, std::string_view keyword) {
  return std::ranges::equal(word, keyword, [](char letter, char wanted) {
    return (letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter) == wanted;
  });
}

}  // namespace warpglass::meshes
