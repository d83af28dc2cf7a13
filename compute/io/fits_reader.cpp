// Finds the first image among a file's header and data units (HDUs), and reads only the wanted region of it.
#include "compute/io/fits_reader.h"

#include <algorithm>

#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/fits_file.h"

namespace warpglass {
namespace {

constexpr int max_axes = 9;

/// The size along each axis of the current HDU, which is an image. Returns nothing if the image is empty.
std::optional<std::array<long, max_axes>> image_sides(FitsFile& file) {
  std::array<long, max_axes> sides{};
  sides.fill(1);
  int axes = 0;
  fits_get_img_param(file.get(), max_axes, nullptr, &axes, sides.data(), file.status());
  file.check("a header is damaged");
  if (axes > max_axes) file.refuse(formatted("its image has {} axes", axes));
  return axes > 0 && std::ranges::min(sides) > 0 ? std::optional(sides) : std::nullopt;
}

/// Moves to the first HDU that has an image, and returns its size along each axis.
std::array<long, max_axes> find_image(FitsFile& file) {
  for (std::optional<int> type = IMAGE_HDU; type; type = file.next_hdu()) {
    if (const auto sides = *type == IMAGE_HDU ? image_sides(file) : std::nullopt) return *sides;
  }
  file.refuse("it holds no image");
}

std::vector<double> read_pixels(FitsFile& file, Size first, Size size) {
  std::array<long, max_axes> ones{};
  ones.fill(1);
  std::array from = ones;
  std::array to = ones;
  std::tie(from[0], from[1], to[0], to[1]) =
      std::tuple(first.x, first.y, first.x + size.x - 1, first.y + size.y - 1);
  std::vector<double> values(size.count());
  double blank = NAN;
  int any_blank = 0;
  fits_read_subset(file.get(), TDOUBLE, from.data(), to.data(), ones.data(), &blank, values.data(),
                   &any_blank, file.status());
  file.check("its pixels are cut short or damaged");
  return values;
}

}  // namespace

bool is_fits(const std::filesystem::path& path) {
  const std::string name = lower_case(path.filename().string());
  return first_bytes(path, 9) == "SIMPLE  =" ||
         std::ranges::any_of(std::array{".fits", ".fts", ".fz", ".fits.gz", ".fit.gz", ".fts.gz"},
                             [&](const char* ending) { return name.ends_with(ending); });
}

bool starts_with_image(const std::filesystem::path& path) {
  FitsFile file(path);
  for (std::optional<int> type = IMAGE_HDU; type == IMAGE_HDU; type = file.next_hdu()) {
    if (image_sides(file)) return true;
  }
  return false;
}

FitsImage read_fits_image(const std::filesystem::path& path, const std::optional<Rectangle>& region,
                          std::size_t max_pixels) {
  FitsFile file(path);
  const std::array sides = find_image(file);
  // A radio image has axes of frequency and polarisation too, each one pixel long.
  if (const long planes = std::ranges::max(std::span(sides).subspan(2)); planes > 1)
    file.refuse(formatted("it is a cube of {} planes; save the one to fit as an image", planes));
  const Rectangle whole{{1, static_cast<double>(sides[0])}, {1, static_cast<double>(sides[1])}};
  const auto [xs, ys] = region.value_or(whole);
  if (!whole.contains({xs.low, ys.low}) || !whole.contains({xs.high, ys.high}))
    file.refuse(formatted("the region is not within its {} × {} pixels, which are counted from 1", sides[0],
                          sides[1]));
  if ((xs.width() + 1) * (ys.width() + 1) > static_cast<double>(max_pixels) ||
      std::max(xs.high, ys.high) > 1e9) {
    file.refuse(formatted("{} × {} pixels are more than the {} that can be fitted; choose a region",
                          xs.width() + 1, ys.width() + 1, max_pixels));
  }
  FitsImage image{{static_cast<int>(xs.width()) + 1, static_cast<int>(ys.width()) + 1},
                  {static_cast<int>(xs.low), static_cast<int>(ys.low)}};
  image.values = read_pixels(file, image.first, image.size);
  return image;
}

}  // namespace warpglass
