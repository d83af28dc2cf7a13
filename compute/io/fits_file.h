// For the readers of FITS files alone: it brings in cfitsio.
#pragma once

#include <fitsio.h>

#include <array>
#include <cmath>
#include <filesystem>
#include <memory>
#include <optional>

#include "compute/base/error.h"

namespace warpglass {

/// A file that is open for reading. Failures throw InputError, naming it.
class FitsFile {
 public:
  explicit FitsFile(const std::filesystem::path& path);

  [[nodiscard]] fitsfile* get() const { return file_.get(); }
  /// For cfitsio's calls, which do nothing once it is set.
  int* status() { return &status_; }

  /// Moves on to the next header and data unit, and gives its type; or nothing, at the end.
  std::optional<int> next_unit();

  /// Refuses it if any call has failed.
  void check(const char* what) const;
  [[noreturn]] void refuse(const std::string& cause) const { throw InputError(name_ + ": " + cause); }

 private:
  struct Close {
    void operator()(fitsfile* file) const;
  };

  std::string name_;
  std::unique_ptr<fitsfile, Close> file_;
  int status_ = 0;
};

}  // namespace warpglass
