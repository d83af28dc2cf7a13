// Opens a FITS file safely: its name is never taken for a command, and gzip cannot inflate it past a limit.
#include "compute/io/fits_file.h"

#include <zlib.h>

#include <fstream>

#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/interruption.h"
#include "compute/base/text.h"
#include "compute/device/device.h"

namespace warpglass {
namespace {

/// cfitsio inflates a whole file into memory before it reads any header. This first checks that the result
/// would be within `max_bytes`, without keeping any of it.
bool inflates_within(const std::filesystem::path& path, double max_bytes) {
  // Deflate shrinks nothing by more than this.
  constexpr double max_ratio = 1032;
  if (max_ratio * static_cast<double>(std::filesystem::file_size(path)) <= max_bytes) return true;
  // The last four bytes give the length, but only modulo 2³², and only of the last stream.
  std::uint32_t stated = 0;
  std::ifstream(path, std::ios::binary).seekg(-4, std::ios::end).read(reinterpret_cast<char*>(&stated), 4);
  if (stated > max_bytes) return false;
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rbe"), gzclose);
  std::vector<char> block(1 << 20);
  double total = 0;
  while (file && total <= max_bytes) {
    throw_if_cancelled();
    const int count = gzread(file.get(), block.data(), block.size());
    if (count <= 0) break;
    total += count;
  }
  return total <= max_bytes;
}

}  // namespace

FitsFile::FitsFile(const std::filesystem::path& path) : name_(path.string()) {
  const std::filesystem::path source = std::filesystem::absolute(regular_file(path));
  const std::string start = first_bytes(path, 6);
  if (start != "SIMPLE" && !start.starts_with("\x1F\x8B")) refuse("it is not a whole FITS file");
  if (const double max_bytes = std::min(2e9, static_cast<double>(free_host_bytes()) / 4);
      start != "SIMPLE" && !inflates_within(source, max_bytes))
    refuse(formatted("it would inflate to over {}B; unpack it with gunzip first", si_text(max_bytes)));
  // Not fits_open_file, which would read brackets in a name as commands, and a name like a URL as one.
  fitsfile* file = nullptr;
  fits_open_diskfile(&file, source.c_str(), READONLY, &status_);
  file_.reset(file);
  check("it is not a whole FITS file");
}

std::optional<int> FitsFile::next_hdu() {
  int type = 0;
  if (fits_movrel_hdu(get(), 1, &type, &status_) == END_OF_FILE) return std::nullopt;
  check("a header is damaged");
  return type;
}

void FitsFile::check(const char* what) const {
  if (status_ == 0) return;
  std::array<char, FLEN_STATUS> cause{};
  fits_get_errstatus(status_, cause.data());
  refuse(formatted("{} ({})", what, cause.data()));
}

void FitsFile::Close::operator()(fitsfile* file) const {
  int status = 0;
  fits_close_file(file, &status);
}

}  // namespace warpglass
