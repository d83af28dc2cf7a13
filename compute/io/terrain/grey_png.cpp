// Height maps as games and paint programs save them. libpng's simpler interface would correct their gamma.
#include <png.h>

#include <cstdio>
#include <format>
#include <memory>

#include "compute/core/error.h"
#include "compute/io/files.h"
#include "compute/io/terrain/raster.h"

namespace warpglass {
namespace {

struct Decoder {
  Decoder() = default;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { png_destroy_read_struct(&png, &info, nullptr); }

  png_structp png = png_create_read_struct(
      PNG_LIBPNG_VER_STRING, nullptr,
      [](png_structp /*png*/, const char* cause) {
        throw InputError(std::format("this PNG is damaged: {}", cause));
      },
      [](png_structp /*png*/, const char* /*warning*/) {});
  png_infop info = png_create_info_struct(png);
};

}  // namespace

Raster read_grey_png(const std::filesystem::path& path, const TerrainOptions& options) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw InputError("it cannot be opened");
  const Decoder decoder;
  png_structp png = decoder.png;
  png_init_io(png, file.get());
  png_read_info(png, decoder.info);
  const Size cells{static_cast<int>(png_get_image_width(png, decoder.info)),
                   static_cast<int>(png_get_image_height(png, decoder.info))};
  constexpr double white = 65'535;
  const Interval heights = options.grey_heights.empty()
                               ? Interval{0, png_get_bit_depth(png, decoder.info) == 16 ? white : 255}
                               : options.grey_heights;
  // Every kind becomes red, green, blue and alpha, of 16 bits in this machine's order.
  png_set_expand_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
  png_set_swap(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, decoder.info);
  if (passes > 1 && cells.count() > 100'000'000)
    throw InputError("it is vast and interlaced" + conversion_advice("gdal_translate", path));

  struct Pixel {
    std::uint16_t red, green, blue, alpha;
  };
  if (passes > 1) require_room_to_read(static_cast<double>(cells.count() * sizeof(Pixel)));
  std::vector<Pixel> pixels(passes > 1 ? cells.count() : cells.x);
  Raster raster(cells, options);
  for (int pass = 1; pass <= passes; ++pass) {
    for (int row = 0; row < cells.y; ++row) {
      Pixel* line = &pixels[passes > 1 ? static_cast<std::size_t>(row) * cells.x : 0];
      png_read_row(png, reinterpret_cast<png_bytep>(line), nullptr);
      for (int column = 0; column < cells.x && pass == passes; ++column) {
        const auto [red, green, blue, alpha] = line[column];
        if (alpha == 0) continue;
        if (red != green || green != blue)
          throw InputError("it is in colour, and a height map is grey" +
                           conversion_advice("gdal_translate -b 1", path));
        raster.add(column, cells.y - 1 - row, heights.low + heights.width() * red / white);
      }
    }
  }
  return raster;
}

}  // namespace warpglass
