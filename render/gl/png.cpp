// Wraps libpng, with exceptions in place of its longjmp.
#include "render/gl/png.h"

#include <png.h>

#include <algorithm>
#include <fstream>

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/io/pictures.h"

namespace warpglass {
namespace {

constexpr std::string_view keyword = "warpglass";
constexpr std::size_t max_png_text_bytes = std::size_t{1} << 27;

/// libpng's two structures. Its errors become exceptions, in place of its usual longjmp.
class Codec {
 public:
  enum class Direction : std::uint8_t { read, write };

  explicit Codec(Direction direction)
      : png((direction == Direction::read ? png_create_read_struct : png_create_write_struct)(
            PNG_LIBPNG_VER_STRING, nullptr,
            [](png_structp /*png*/, const char* cause) { throw RunError(cause); },
            [](png_structp /*png*/, const char* /*warning*/) {})),
        info(png_create_info_struct(png)),
        direction_(direction) {
    if (info == nullptr) throw std::bad_alloc();
  }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() {
    direction_ == Direction::read ? png_destroy_read_struct(&png, &info, nullptr)
                                  : png_destroy_write_struct(&png, &info);
  }

  [[nodiscard]] std::string own_text() const {
    png_text* chunks = nullptr;
    const int count = png_get_text(png, info, &chunks, nullptr);
    for (int i = 0; i < count; ++i) {
      if (chunks[i].key == keyword) return chunks[i].text;
    }
    return "";
  }

  png_structp png;
  png_infop info;

 private:
  Direction direction_;
};

}  // namespace

std::string encode_png(const Bitmap& image, std::string text) {
  const Codec codec(Codec::Direction::write);
  std::string bytes;
  const auto append = [](png_structp png, png_bytep data, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(data, data + count);
  };
  png_set_write_fn(codec.png, &bytes, append, [](png_structp /*png*/) {});
  png_set_IHDR(codec.png, codec.info, image.size.x, image.size.y, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_sRGB(codec.png, codec.info, PNG_sRGB_INTENT_PERCEPTUAL);
  std::string key(keyword);
  const png_text chunk{.compression = PNG_ITXT_COMPRESSION_NONE, .key = key.data(), .text = text.data()};
  png_set_text(codec.png, codec.info, &chunk, 1);
  png_write_info(codec.png, codec.info);
  for (std::size_t y = 0; std::cmp_less(y, image.size.y); ++y)
    png_write_row(codec.png, &image.rgb[3 * y * image.size.x]);
  png_write_end(codec.png, nullptr);
  return bytes;
}

void write_png(const std::filesystem::path& path, const Bitmap& image, std::string text) {
  write_file(path, {encode_png(image, std::move(text))});
}

void write_png(const std::filesystem::path& path, const Image& image) {
  write_pixels(path, pixels_of(image));
}

std::vector<std::uint8_t> decode_png(std::string_view bytes, Size size) {
  png_image header{.version = PNG_IMAGE_VERSION};
  std::vector<std::uint8_t> rgba(4 * size.count());
  const bool fits = png_image_begin_read_from_memory(&header, bytes.begin(), bytes.size()) != 0 &&
                    std::cmp_equal(header.width, size.x) && std::cmp_equal(header.height, size.y);
  header.format = PNG_FORMAT_RGBA;
  if (!fits || png_image_finish_read(&header, nullptr, rgba.data(), 0, nullptr) == 0) rgba.clear();
  png_image_free(&header);
  return rgba;
}

std::string read_png_text(const std::filesystem::path& path) {
  const Codec codec(Codec::Direction::read);
  std::ifstream file(path, std::ios::binary);
  png_set_read_fn(codec.png, &file, [](png_structp png, png_bytep data, std::size_t count) {
    auto& from = *static_cast<std::ifstream*>(png_get_io_ptr(png));
    if (!from.read(reinterpret_cast<char*>(data), static_cast<std::streamsize>(count)))
      png_error(png, "it ends too soon");
  });
  png_set_chunk_malloc_max(codec.png, max_png_text_bytes);
  // That limits each chunk of text, but a small file may hold a thousand that are compressed.
  std::size_t allocated = 0;
  const auto allocate = [](png_structp png, png_alloc_size_t bytes) {
    std::size_t& total = *static_cast<std::size_t*>(png_get_mem_ptr(png));
    total += bytes;
    if (total > 4 * max_png_text_bytes) png_error(png, "it holds too much text");
    return std::malloc(bytes);
  };
  png_set_mem_fn(codec.png, &allocated, allocate, nullptr);
  try {
    png_read_info(codec.png, codec.info);
    if (std::string text = codec.own_text(); !text.empty()) return text;
    // Some editors move text to the end. A picture that is larger than any render is not worth the search.
    constexpr unsigned longest_side = 16384;
    if (std::max(png_get_image_width(codec.png, codec.info), png_get_image_height(codec.png, codec.info)) >
        longest_side)
      return "";
    const std::size_t passes = png_set_interlace_handling(codec.png);
    for (std::size_t rows = passes * png_get_image_height(codec.png, codec.info); rows > 0; --rows)
      png_read_row(codec.png, nullptr, nullptr);
    png_read_end(codec.png, codec.info);
  } catch (const RunError& error) {
    throw InputError(formatted("cannot read {}: the PNG is damaged: {}", path.string(), error.what()));
  }
  return codec.own_text();
}

}  // namespace warpglass
