#include "compute/io/fits_file.h"

#include <format>

namespace warpglass {

FitsFile::FitsFile(const std::filesystem::path& path) : name_(path.string()) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) throw InputError("there is no file " + name_);
  // Not fits_open_file, which would read brackets in a name as commands, and a name like a URL as one.
  fitsfile* file = nullptr;
  fits_open_diskfile(&file, std::filesystem::absolute(path).c_str(), READONLY, &status_);
  file_.reset(file);
  check("it is not a whole FITS file");
}

std::optional<int> FitsFile::next_unit() {
  int type = 0;
  if (fits_movrel_hdu(get(), 1, &type, &status_) == END_OF_FILE) return std::nullopt;
  check("a header is damaged");
  return type;
}

void FitsFile::check(const char* what) const {
  if (status_ == 0) return;
  std::array<char, FLEN_STATUS> cause{};
  fits_get_errstatus(status_, cause.data());
  refuse(std::format("{} ({})", what, cause.data()));
}

void FitsFile::Close::operator()(fitsfile* file) const {
  int status = 0;
  fits_close_file(file, &status);
}

}  // namespace warpglass
