#include "compute/io/fits_reader.h"

#include <fitsio.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <fstream>
#include <memory>

#include "compute/core/error.h"
#include "compute/core/text.h"

namespace warpglass {
namespace {

constexpr int most_axes = 9;

class FitsFile {
 public:
  /// Not fits_open_file, which would read brackets in a name as commands, and a name like a URL as one.
  explicit FitsFile(const std::filesystem::path& path) : name_(path.string()) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) throw InputError("there is no file " + name_);
    fitsfile* file = nullptr;
    fits_open_diskfile(&file, std::filesystem::absolute(path).c_str(), READONLY, &status_);
    file_.reset(file);
    check("it is not a whole FITS file");
  }

  /// Moves to the first unit that has an image, and gives its sides.
  std::array<long, most_axes> find_image() {
    for (int type = IMAGE_HDU; status_ != END_OF_FILE; fits_movrel_hdu(file_.get(), 1, &type, &status_)) {
      check("a header is damaged");
      if (type != IMAGE_HDU) continue;
      std::array<long, most_axes> sides{};
      sides.fill(1);
      int axes = 0;
      fits_get_img_param(file_.get(), most_axes, nullptr, &axes, sides.data(), &status_);
      check("a header is damaged");
      if (axes > most_axes) refuse(std::format("its image has {} axes", axes));
      if (axes > 0 && std::ranges::min(sides) > 0) return sides;
    }
    refuse("it holds no image. Save a table as CSV to fit it");
  }

  std::vector<double> read(Size first, Size size) {
    std::array<long, most_axes> ones{};
    ones.fill(1);
    std::array from = ones;
    std::array to = ones;
    std::tie(from[0], from[1], to[0], to[1]) =
        std::tuple(first.x, first.y, first.x + size.x - 1, first.y + size.y - 1);
    std::vector<double> values(size.count());
    double blank = NAN;
    int any_blank = 0;
    fits_read_subset(file_.get(), TDOUBLE, from.data(), to.data(), ones.data(), &blank, values.data(),
                     &any_blank, &status_);
    check("its pixels are cut short or damaged");
    return values;
  }

  [[noreturn]] void refuse(const std::string& cause) const { throw InputError(name_ + ": " + cause); }

 private:
  struct Close {
    void operator()(fitsfile* file) const {
      int status = 0;
      fits_close_file(file, &status);
    }
  };

  void check(const char* what) const {
    if (status_ == 0) return;
    std::array<char, FLEN_STATUS> cause{};
    fits_get_errstatus(status_, cause.data());
    refuse(std::format("{} ({})", what, cause.data()));
  }

  std::string name_;
  std::unique_ptr<fitsfile, Close> file_;
  int status_ = 0;
};

}  // namespace

bool is_fits(const std::filesystem::path& path) {
  std::string start(9, '\0');
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path, ignored))
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  const std::string name = lower_case(path.filename().string());
  return start == "SIMPLE  =" ||
         std::ranges::any_of(std::array{".fits", ".fts", ".fz", ".fits.gz", ".fit.gz", ".fts.gz"},
                             [&](const char* ending) { return name.ends_with(ending); });
}

FitsImage read_fits_image(const std::filesystem::path& path, const std::optional<Rectangle>& region,
                          std::size_t most_pixels) {
  FitsFile file(path);
  const std::array sides = file.find_image();
  // A radio image has axes of frequency and polarisation too, each one pixel long.
  if (const long planes = std::ranges::max(std::span(sides).subspan(2)); planes > 1)
    file.refuse(std::format("it is a cube of {} planes; save the one to fit as an image", planes));
  const Rectangle whole{{1, static_cast<double>(sides[0])}, {1, static_cast<double>(sides[1])}};
  const auto [xs, ys] = region.value_or(whole);
  if (!whole.contains({xs.low, ys.low}) || !whole.contains({xs.high, ys.high}))
    file.refuse(std::format("the region is not within its {} × {} pixels, which are counted from 1", sides[0],
                            sides[1]));
  if ((xs.width() + 1) * (ys.width() + 1) > static_cast<double>(most_pixels) ||
      std::max(xs.high, ys.high) > 1e9) {
    file.refuse(std::format("{} × {} pixels are more than the {} that can be fitted; choose a region",
                            xs.width() + 1, ys.width() + 1, most_pixels));
  }
  FitsImage image{{static_cast<int>(xs.width()) + 1, static_cast<int>(ys.width()) + 1},
                  {static_cast<int>(xs.low), static_cast<int>(ys.low)}};
  image.values = file.read(image.first, image.size);
  return image;
}

}  // namespace warpglass
