// The two kinds of error that reach the user: bad input, and a run that cannot go on.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace warpglass {

/// The part of a formula that is wrong, for an editor to point at.
struct FormulaFault {
  std::string formula;
  std::size_t start = 0;  ///< A byte offset. If it is the formula's length, something is missing at the end.
  std::size_t length = 0;
  std::string cause;
  bool is_unknown_name = false;
};

/// The user gave something that cannot be used. Exit status 2.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& message) : std::runtime_error(message) {}

  /// `key` is the scene key at fault, as --set spells it. The scene turns it into a file and line.
  InputError(std::string key, const std::string& message, std::optional<FormulaFault> fault = {})
      : std::runtime_error(message), key_(std::move(key)), fault_(std::move(fault)) {}

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] const std::optional<FormulaFault>& fault() const { return fault_; }
  /// The column names of the table that was refused, for a panel to offer.
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }

  [[nodiscard]] InputError with_key(std::string key) const {
    InputError copy = *this;
    copy.key_ = std::move(key);
    return copy;
  }
  [[nodiscard]] InputError with_columns(std::vector<std::string> columns) const {
    InputError copy = *this;
    copy.columns_ = std::move(columns);
    return copy;
  }

 private:
  std::string key_;
  std::optional<FormulaFault> fault_;
  std::vector<std::string> columns_;
};

/// The input was acceptable, but the run could not go on. Exit status 1.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Runs `work`. If it throws an InputError that has no key yet, the error is given `key`.
template <class Work>
auto with_error_key(const std::string& key, Work&& work) {
  try {
    return std::forward<Work>(work)();
  } catch (const InputError& error) {
    if (!error.key().empty()) throw;
    throw error.with_key(key);
  }
}

}  // namespace warpglass
