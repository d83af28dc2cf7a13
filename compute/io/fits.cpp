// Builds the FITS file in memory with cfitsio, and then writes it as any other file is written.
#include "compute/io/fits.h"

#include <fitsio.h>

#include <array>
#include <cmath>

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

/// cfitsio writes to memory here. Given a file's name, it would read brackets as commands, and could leave
/// half a file.
class MemoryFile {
 public:
  MemoryFile() { fits_create_memfile(&file_, &bytes_, &size_, 0, std::realloc, &status_); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() {
    if (file_ != nullptr) fits_close_file(file_, &status_);
    std::free(bytes_);  // NOLINT(cppcoreguidelines-no-malloc): cfitsio grows it with realloc.
  }

  void start(std::vector<long> sides) {
    fits_create_img(file_, FLOAT_IMG, static_cast<int>(sides.size()), sides.data(), &status_);
  }

  void add(const FitsCard& card) {
    const auto& [key, value, comment] = card;
    if (value.is_text()) {
      fits_write_key_str(file_, key.c_str(), value.text().c_str(), comment.c_str(), &status_);
    } else if (value.is_flag()) {
      fits_write_key_log(file_, key.c_str(), value.flag() ? 1 : 0, comment.c_str(), &status_);
    } else if (const double number = value.number();
               std::abs(number) < 1e15 && number == std::floor(number)) {
      fits_write_key_lng(file_, key.c_str(), static_cast<LONGLONG>(number), comment.c_str(), &status_);
    } else if (std::isfinite(number)) {
      fits_write_key_dbl(file_, key.c_str(), number, -15, comment.c_str(), &status_);
    }
  }

  /// Writes the pixels, and returns the bytes of the whole file.
  std::string_view finish(std::vector<float> values) {
    fits_write_img_flt(file_, 0, 1, static_cast<LONGLONG>(values.size()), values.data(), &status_);
    LONGLONG end = 0;
    fits_flush_file(file_, &status_);
    fits_get_hduaddrll(file_, nullptr, nullptr, &end, &status_);
    if (status_ == 0) return {static_cast<const char*>(bytes_), static_cast<std::size_t>(end)};
    std::array<char, FLEN_STATUS> cause{};
    fits_get_errstatus(status_, cause.data());
    throw RunError(formatted("cannot make a FITS file: {}", cause.data()));
  }

 private:
  fitsfile* file_ = nullptr;
  void* bytes_ = nullptr;
  std::size_t size_ = 0;
  int status_ = 0;  ///< Once it is set, cfitsio's calls do nothing.
};

}  // namespace

void write_fits(const std::filesystem::path& path, const Field& field, std::span<const FitsCard> cards) {
  std::vector<long> sides{field.size.x, field.size.y};
  if (field.is_volume()) sides.push_back(field.layers);
  MemoryFile file;
  file.start(sides);
  file.add({"ORIGIN", "Warpglass", "the program that wrote this"});
  file.add({"BTYPE", field.info->quantity.name, "what a pixel holds"});
  const std::array spans{field.extent.x, field.extent.y, field.z};
  for (std::size_t axis = 0; axis < sides.size(); ++axis) {
    const auto key = [axis](const char* stem) { return formatted("{}{}", stem, axis + 1); };
    const auto side = static_cast<double>(sides[axis]);
    file.add({key("CTYPE"), std::string(1, static_cast<char>('X' + axis)), "a linear axis"});
    file.add({key("CRPIX"), (side + 1) / 2, "the middle, in pixels"});
    file.add({key("CRVAL"), spans.at(axis).at(0.5), "its coordinate"});
    file.add({key("CDELT"), spans.at(axis).width() / side, "the side of a pixel"});
  }
  for (const FitsCard& card : cards) file.add(card);
  write_file(path, {file.finish(field.values->download(0, field.stacked_size().count(), Queue::display))});
}

}  // namespace warpglass
