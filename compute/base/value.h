// Value: the dynamically typed form in which settings travel between files, the command line and panels.
#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

namespace warpglass {

/// A setting or a result with no C++ type yet: what a scene file, --set or a panel can hold.
class Value {
 public:
  using List = std::vector<Value>;

  // NOLINTBEGIN(google-explicit-constructor): a Value stands in for each of these.
  Value() = default;
  Value(double number) : data_(number) {}
  Value(int number) : data_(static_cast<double>(number)) {}
  Value(bool flag) : data_(flag) {}
  Value(std::string text) : data_(std::move(text)) {}
  Value(const char* text) : data_(std::string(text)) {}
  Value(List list) : data_(std::move(list)) {}
  // NOLINTEND(google-explicit-constructor)

  static Value pair(Value first, Value second) { return List{std::move(first), std::move(second)}; }

  [[nodiscard]] bool is_number() const { return std::holds_alternative<double>(data_); }
  [[nodiscard]] bool is_flag() const { return std::holds_alternative<bool>(data_); }
  [[nodiscard]] bool is_text() const { return std::holds_alternative<std::string>(data_); }
  [[nodiscard]] bool is_list() const { return std::holds_alternative<List>(data_); }

  [[nodiscard]] double number() const { return std::get<double>(data_); }
  [[nodiscard]] bool flag() const { return std::get<bool>(data_); }
  [[nodiscard]] const std::string& text() const { return std::get<std::string>(data_); }
  [[nodiscard]] const List& list() const { return std::get<List>(data_); }

  /// The value as TOML spells it.
  [[nodiscard]] std::string literal() const;
  /// The value as a user would type it. This is literal(), except that text has no quotes.
  [[nodiscard]] std::string typed() const { return is_text() ? text() : literal(); }

  bool operator==(const Value&) const = default;

 private:
  std::variant<double, bool, std::string, List> data_;
};

using Values = std::map<std::string, Value, std::less<>>;

/// Settings of these three types tell a ParameterTable what their text means.
struct FormulaText {
  std::string text;
};
struct FileName {
  std::string path;  ///< Empty for none.
};
struct Rows {
  Value source = Value::List{};  ///< A list of lists, or a file name.
};

/// Tells the user what was read from the file that a scene key names.
struct InputReport {
  std::string key;
  std::string text;                  ///< Whole sentences, which begin with the file's name.
  std::vector<std::string> columns;  ///< The names of all its columns, if the file is a table.
};

}  // namespace warpglass
