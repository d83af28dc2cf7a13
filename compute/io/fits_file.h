// An open FITS file, shared by the readers of images and of tables. Only they should include this, since it
// brings in cfitsio.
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
  /// The status to pass to cfitsio's calls, which do nothing once it is set.
  int* status() { return &status_; }

  /// Moves on to the next header and data unit (HDU), and returns its type. Returns nothing at the end of the
  /// file.
  std::optional<int> next_hdu();

  /// Throws InputError, saying `what`, if any call has failed.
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
