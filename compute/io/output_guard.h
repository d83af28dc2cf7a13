// What every command and export must pass before it writes, so that it destroys nothing.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "compute/base/error.h"

namespace warpglass {

/// Which existing files may be replaced. An input never may.
enum class Replace : std::uint8_t {
  own,       ///< Only those that Warpglass wrote, and not if they are read-only.
  writable,  ///< Any that is not read-only: the user agreed in a dialog that ignores permissions.
  any,       ///< Any at all, as --overwrite asks.
};

class OutputGuard {
 public:
  /// Whether Warpglass wrote a file that exists.
  using IsOwn = std::function<bool(const std::filesystem::path&)>;

  OutputGuard(std::vector<std::filesystem::path> inputs, Replace replace)
      : inputs_(std::move(inputs)), replace_(replace) {}

  /// Throws InputError unless the file may be written. Changes nothing.
  void check(const std::filesystem::path& file, const IsOwn& is_own = {}) const;
  /// Whether an earlier result that is no longer wanted may be deleted.
  [[nodiscard]] bool may_remove(const std::filesystem::path& file, const IsOwn& is_own) const;

 private:
  [[nodiscard]] const std::filesystem::path* input_at(const std::filesystem::path& file) const;

  std::vector<std::filesystem::path> inputs_;
  Replace replace_;
};

/// Throws InputError unless files could be written in the folder, once it is made. Changes nothing.
void require_writable(const std::filesystem::path& folder);

/// Keeps other processes from writing an output for as long as it exists. The system releases the lock
/// however this process ends. It makes the output's folder, and removes that again if it stays empty.
class OutputLock {
 public:
  class Taken : public RunError {
    using RunError::RunError;
  };

  /// Also clears away the drafts of `output` that a killed run left. Throws Taken if another process has it.
  explicit OutputLock(const std::filesystem::path& output);
  OutputLock(const OutputLock&) = delete;
  OutputLock& operator=(const OutputLock&) = delete;
  ~OutputLock();

 private:
  std::filesystem::path path_;
  std::vector<std::filesystem::path> new_folders_;  ///< The innermost folder comes first.
  int file_ = -1;
};

/// Removes a folder's drafts (unfinished .part files) of the outputs whose names pass the test. Nothing may
/// be writing those.
void remove_drafts(const std::filesystem::path& folder,
                   const std::function<bool(std::string_view)>& is_output);

}  // namespace warpglass
