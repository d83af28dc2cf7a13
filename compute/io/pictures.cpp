// libpng and libjpeg decode the pixels. Neither applies a camera's rotation, so that is done here.
#include "compute/io/pictures.h"

#include <png.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>

// libjpeg's headers need <cstdio> first, and the second needs the first.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

constexpr std::size_t max_picture_file_bytes = 1'000'000'000;
constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";
constexpr std::string_view jpeg_signature = "\xFF\xD8\xFF";
constexpr std::string_view exif_signature("Exif\0\0", 6);

/// The unsigned number in `count` bytes from `at`, or 0 if they lie past the end.
std::size_t unsigned_at(std::string_view bytes, std::size_t at, std::size_t count, bool big_endian = true) {
  std::size_t value = 0;
  for (std::size_t i = 0; i < count && at + count <= bytes.size(); ++i)
    value = 256 * value + static_cast<unsigned char>(bytes[at + (big_endian ? i : count - 1 - i)]);
  return value;
}

/// EXIF is a small TIFF file, whose first directory may have an orientation from 1 to 8.
int exif_orientation(std::string_view exif) {
  constexpr std::size_t orientation_tag = 0x112;
  constexpr std::size_t entry_bytes = 12;
  constexpr std::size_t long_type = 4;
  if (exif.starts_with(exif_signature)) exif.remove_prefix(exif_signature.size());
  const auto number = [&](std::size_t at, std::size_t count) {
    return unsigned_at(exif, at, count, exif.starts_with("MM"));
  };
  const std::size_t directory = number(4, 4);
  for (std::size_t i = 0; i < number(directory, 2); ++i) {
    const std::size_t entry = directory + 2 + i * entry_bytes;
    if (number(entry, 2) != orientation_tag) continue;
    const std::size_t value = number(entry + 8, number(entry + 2, 2) == long_type ? 4 : 2);
    return value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
  }
  return 1;
}

PixelArray turned_upright(PixelArray picture, int orientation) {
  if (orientation == 1) return picture;
  const bool transposes = orientation >= 5;
  const bool reverses_columns = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool reverses_rows = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const Size stored = picture.size;
  if (transposes) picture.size = {stored.y, stored.x};
  std::vector<std::uint16_t> upright(picture.samples.size());
  auto from = picture.samples.cbegin();
  for (int row = 0; row < stored.y; ++row) {
    for (int column = 0; column < stored.x; ++column, from += picture.channels) {
      const std::size_t x = reverses_columns ? stored.x - 1 - column : column;
      const std::size_t y = reverses_rows ? stored.y - 1 - row : row;
      const std::size_t pixel = transposes ? x * stored.y + y : y * stored.x + x;
      std::copy_n(from, picture.channels, &upright[pixel * picture.channels]);
    }
  }
  picture.samples = std::move(upright);
  return picture;
}

void check_picture_size(Size size, int channels) {
  const auto pixels = static_cast<double>(size.count());
  if (pixels > max_picture_pixels) {
    throw InputError(formatted("it has {} × {} pixels, and the limit is {} million", size.x, size.y,
                               static_cast<int>(max_picture_pixels / 1e6)));
  }
  // The decoder's copy, the samples, and those turned upright.
  require_host_memory(3 * pixels * channels * sizeof(std::uint16_t));
}

/// The profile as a PNG of that picture may hold it. Empty if it is malformed, or is for other channels.
std::string fitting_profile(std::string profile, const PixelArray& picture) {
  constexpr std::size_t header_bytes = 132;
  const std::size_t length = unsigned_at(profile, 0, 4);
  if (length < header_bytes || length > profile.size() ||
      profile.substr(16, 4) != (picture.colour_channels() == 1 ? "GRAY" : "RGB "))
    return "";
  // From version 4 on, the length must be a multiple of four.
  profile.resize(unsigned_at(profile, 8, 1) >= 4 ? (length + 3) / 4 * 4 : length);
  png_save_uint_32(reinterpret_cast<png_bytep>(profile.data()), static_cast<png_uint_32>(profile.size()));
  return profile;
}

/// libpng's two structures. Its errors become exceptions, in place of its usual longjmp.
template <bool reads>
struct PngStructs {
  PngStructs() {
    if (info == nullptr) throw std::bad_alloc();
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  }
  PngStructs(const PngStructs&) = delete;
  PngStructs& operator=(const PngStructs&) = delete;
  ~PngStructs() {
    reads ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info);
  }

  png_structp png = (reads ? png_create_read_struct : png_create_write_struct)(
      PNG_LIBPNG_VER_STRING, nullptr,
      [](png_structp /*png*/, const char* cause) {
        if (reads) throw InputError(formatted("the PNG is damaged: {}", cause));
        throw RunError(formatted("cannot make a PNG: {}", cause));
      },
      [](png_structp /*png*/, const char* /*warning*/) {});
  png_infop info = png_create_info_struct(png);
};

PixelArray pixels_of_png(std::string_view bytes) {
  const PngStructs<true> codec;
  png_set_read_fn(codec.png, &bytes, [](png_structp png, png_bytep data, std::size_t count) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (count > rest.size()) throw InputError("the PNG is cut short");
    std::memcpy(data, rest.data(), count);
    rest.remove_prefix(count);
  });
  // Compressed text could swell to a thousand times the file, and none of it is wanted.
  png_set_keep_unknown_chunks(codec.png, PNG_HANDLE_CHUNK_NEVER,
                              reinterpret_cast<png_const_bytep>("tEXt\0zTXt\0iTXt"), 3);
  png_read_info(codec.png, codec.info);
  PixelArray picture{.size = {static_cast<int>(png_get_image_width(codec.png, codec.info)),
                              static_cast<int>(png_get_image_height(codec.png, codec.info))}};
  check_picture_size(picture.size, png_get_channels(codec.png, codec.info));
  constexpr std::size_t best_deflate_ratio = 1032;
  if (png_get_rowbytes(codec.png, codec.info) * picture.size.y > best_deflate_ratio * bytes.size())
    throw InputError("the PNG is cut short");

  png_set_expand(codec.png);
  const int passes = png_set_interlace_handling(codec.png);
  png_read_update_info(codec.png, codec.info);
  picture.channels = png_get_channels(codec.png, codec.info);
  picture.bits = png_get_bit_depth(codec.png, codec.info);
  check_picture_size(picture.size, picture.channels);
  const std::size_t row_bytes = png_get_rowbytes(codec.png, codec.info);
  std::vector<png_byte> stored(row_bytes * picture.size.y);
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t at = 0; at < stored.size(); at += row_bytes)
      png_read_row(codec.png, &stored[at], nullptr);
  }
  png_read_end(codec.png, codec.info);  // The EXIF may follow the pixels.
  picture.samples.resize(picture.size.count() * picture.channels);
  for (std::size_t i = 0; i < picture.samples.size(); ++i)
    picture.samples[i] = picture.bits == 8 ? stored[i] : 256 * stored[2 * i] + stored[2 * i + 1];

  png_charp name = nullptr;
  int compression = 0;
  png_bytep data = nullptr;
  png_uint_32 length = 0;
  if (png_get_iCCP(codec.png, codec.info, &name, &compression, &data, &length) != 0)
    picture.icc_profile = fitting_profile({data, data + length}, picture);
  if (png_get_eXIf_1(codec.png, codec.info, &length, &data) == 0) return picture;
  return turned_upright(std::move(picture), exif_orientation({reinterpret_cast<const char*>(data), length}));
}

[[noreturn]] void refuse_jpeg(j_common_ptr decoder) {
  if (decoder->err->msg_code == JWRN_JPEG_EOF) throw InputError("the JPEG is cut short");
  std::array<char, JMSG_LENGTH_MAX> cause{};
  decoder->err->format_message(decoder, cause.data());
  throw InputError(formatted("the JPEG is damaged: {}", cause.data()));
}

/// libjpeg only warns of damage, and fills in grey. But some phones and webcams write files that draw a
/// warning although every pixel is right.
void judge_jpeg_warning(j_common_ptr decoder, int level) {
  constexpr std::array harmless{JWRN_NOT_SEQUENTIAL, JWRN_JFIF_MAJOR, JWRN_ADOBE_XFORM, JWRN_BOGUS_ICC};
  const jpeg_error_mgr& error = *decoder->err;
  if (level >= 0 || std::ranges::count(harmless, error.msg_code) > 0) return;
  // Many bytes that are left over at the end of a run of pixels mean that the decoder lost its place.
  const bool ends_pixels = error.msg_parm.i[1] >= JPEG_RST0 && error.msg_parm.i[1] <= JPEG_EOI;
  if (error.msg_code != JWRN_EXTRANEOUS_DATA || (ends_pixels && error.msg_parm.i[0] >= 16))
    refuse_jpeg(decoder);
}

/// libjpeg's decoder. Its errors become exceptions.
struct JpegDecoder : jpeg_decompress_struct {
  explicit JpegDecoder(std::string_view bytes) : jpeg_decompress_struct() {
    err = jpeg_std_error(&errors);
    errors.error_exit = refuse_jpeg;
    errors.emit_message = judge_jpeg_warning;
    jpeg_create_decompress(this);
    progress = &monitor;
    jpeg_mem_src(this, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;
  ~JpegDecoder() { jpeg_destroy_decompress(this); }

  jpeg_error_mgr errors{};
  /// Each scan of a progressive file may cost a pass over every pixel.
  jpeg_progress_mgr monitor{.progress_monitor = [](j_common_ptr decoder) {
    if (reinterpret_cast<j_decompress_ptr>(decoder)->input_scan_number > 100)
      throw InputError("the JPEG has over 100 scans");
  }};
};

int orientation_of(const JpegDecoder& decoder) {
  for (const jpeg_marker_struct* marker = decoder.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (data.starts_with(exif_signature)) return exif_orientation(data);
  }
  return 1;
}

PixelArray pixels_of_jpeg(std::string_view bytes) {
  JpegDecoder decoder(bytes);
  for (const int exif_or_profile : {JPEG_APP0 + 1, JPEG_APP0 + 2})
    jpeg_save_markers(&decoder, exif_or_profile, 0xFFFF);
  jpeg_read_header(&decoder, TRUE);
  if (decoder.data_precision != 8)
    throw InputError(
        formatted("it is a JPEG with {} bits to a sample; save it as a PNG", decoder.data_precision));
  if (decoder.out_color_space == JCS_UNKNOWN) throw InputError("it is a JPEG in neither grey, RGB nor CMYK");
  PixelArray picture{.size = {static_cast<int>(decoder.image_width), static_cast<int>(decoder.image_height)},
                     .channels = std::min(decoder.num_components, 3)};
  check_picture_size(picture.size, decoder.num_components);
  const int orientation = orientation_of(decoder);
  unsigned char* profile = nullptr;
  unsigned length = 0;
  jpeg_read_icc_profile(&decoder, &profile, &length);
  const std::unique_ptr<void, void (*)(void*)> owned_profile(profile, std::free);
  if (profile != nullptr) picture.icc_profile = fitting_profile({profile, profile + length}, picture);

  jpeg_start_decompress(&decoder);
  picture.samples.reserve(picture.size.count() * picture.channels);
  std::vector<unsigned char> row(std::size_t{decoder.output_width} * decoder.output_components);
  for (unsigned char* start = row.data(); decoder.output_scanline < decoder.output_height;) {
    jpeg_read_scanlines(&decoder, &start, 1);
    if (decoder.out_color_space != JCS_CMYK) {
      picture.samples.insert(picture.samples.end(), row.begin(), row.end());
      continue;
    }
    // As Photoshop began it, a JPEG holds the light that each ink lets through.
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (i % 4 < 3) picture.samples.push_back((row[i] * row[i / 4 * 4 + 3] + 127) / 255);
    }
  }
  jpeg_finish_decompress(&decoder);
  return turned_upright(std::move(picture), orientation);
}

std::string why_it_is_no_picture(std::string_view start) {
  struct Format {
    std::size_t at;
    std::string_view signature;
    const char* name;
  };
  constexpr std::array<Format, 10> formats{{{0, "GIF8", "a GIF"},
                                            {0, "II*", "a TIFF"},
                                            {0, {"MM\0*", 4}, "a TIFF"},
                                            {0, "BM", "a BMP"},
                                            {0, "%PDF", "a PDF"},
                                            {0, "8BPS", "a Photoshop file"},
                                            {8, "WEBP", "a WebP"},
                                            {4, "ftypavi", "an AVIF"},
                                            {4, "ftyphei", "a HEIC"},
                                            {128, "DICM", "a DICOM file"}}};
  for (const auto& [at, signature, name] : formats) {
    if (start.substr(std::min(at, start.size())).starts_with(signature))
      return formatted("it is {}; save it as a PNG or a JPEG", name);
  }
  return start.empty() ? "it is empty" : "it is neither a PNG nor a JPEG";
}

}  // namespace

PixelArray read_pixels(const std::filesystem::path& path) {
  const std::filesystem::path source = regular_file(path, max_picture_file_bytes);
  const std::string start = first_bytes(path, 132);
  try {
    const bool is_png = start.starts_with(png_signature);
    if (!is_png && !start.starts_with(jpeg_signature)) throw InputError(why_it_is_no_picture(start));
    std::error_code ignored;
    const std::uintmax_t size = std::filesystem::file_size(source, ignored);
    if (size > max_picture_file_bytes) throw InputError("it is over the limit of 1 GB");
    require_host_memory(static_cast<double>(size));
    const std::string bytes = first_bytes(path, size);
    return is_png ? pixels_of_png(bytes) : pixels_of_jpeg(bytes);
  } catch (const InputError& error) {
    throw InputError(formatted("cannot read {}: {}", path.string(), error.what()));
  }
}

void write_pixels(const std::filesystem::path& path, const PixelArray& picture) {
  const PngStructs<false> codec;
  std::string bytes;
  const auto append = [](png_structp png, png_bytep data, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(data, data + count);
  };
  png_set_write_fn(codec.png, &bytes, append, [](png_structp /*png*/) {});
  constexpr std::array types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                             PNG_COLOR_TYPE_RGB_ALPHA};
  png_set_IHDR(codec.png, codec.info, picture.size.x, picture.size.y, picture.bits,
               types.at(picture.channels - 1), PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
               PNG_FILTER_TYPE_DEFAULT);
  png_set_benign_errors(codec.png, 1);  // An odd profile must not cost the picture.
  if (const std::string profile = fitting_profile(picture.icc_profile, picture); !profile.empty()) {
    png_set_iCCP(codec.png, codec.info, "ICC profile", PNG_COMPRESSION_TYPE_BASE,
                 reinterpret_cast<png_const_bytep>(profile.data()), static_cast<png_uint_32>(profile.size()));
  }
  png_set_compression_level(codec.png, 3);  // On photographs, higher levels take far longer and gain little.
  png_write_info(codec.png, codec.info);
  const std::size_t row_samples = static_cast<std::size_t>(picture.size.x) * picture.channels;
  std::vector<png_byte> row;
  for (std::size_t first = 0; first < picture.samples.size(); first += row_samples) {
    row.clear();
    for (const std::uint16_t sample : std::span(picture.samples).subspan(first, row_samples)) {
      if (picture.bits == 16) row.push_back(sample / 256);
      row.push_back(sample % 256);
    }
    png_write_row(codec.png, row.data());
  }
  png_write_end(codec.png, nullptr);
  write_file(path, {bytes});
}

std::vector<float> grey_levels(const PixelArray& picture) {
  std::vector<float> levels(picture.size.count());
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const std::uint16_t* pixel = &picture.samples[i * picture.channels];
    // These are the weights of JPEG's own brightness channel.
    const double level =
        picture.colour_channels() == 1 ? pixel[0] : 0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2];
    levels[i] = static_cast<float>(level / picture.white());
  }
  return levels;
}

std::vector<std::uint32_t> rgba_words(const PixelArray& picture) {
  std::vector<std::uint32_t> words(picture.size.count());
  const int step = picture.colour_channels() == 1 ? 0 : 1;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto byte = [&](int channel) {
      const std::uint32_t sample = picture.samples[i * picture.channels + channel];
      return picture.bits == 8 ? sample : (sample + 128) / 257;
    };
    const std::uint32_t opacity = picture.has_opacity() ? byte(picture.channels - 1) : 255;
    words[i] = byte(0) | byte(step) << 8U | byte(2 * step) << 16U | opacity << 24U;
  }
  return words;
}

PixelArray pixels_of(const Image& image) {
  if (image.original) return image.original();
  const std::vector<std::uint32_t> words = image.pixels->download(0, image.size.count(), Queue::display);
  const bool is_opaque = std::ranges::all_of(words, [](std::uint32_t word) { return word >> 24U == 255; });
  PixelArray picture{.size = image.size, .channels = is_opaque ? 3 : 4};
  picture.samples.reserve(words.size() * picture.channels);
  for (const std::uint32_t word : words) {
    for (int channel = 0; channel < picture.channels; ++channel)
      picture.samples.push_back((word >> (8 * channel)) & 255U);
  }
  return picture;
}

}  // namespace warpglass
