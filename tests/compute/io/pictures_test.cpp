// PNG and JPEG files as cameras and editors save them. The tests put the files together themselves.
#include "compute/io/pictures.h"

#include <turbojpeg.h>
#include <zlib.h>

#include <cmath>

#include "tests/support/support.h"

namespace warpglass::test {
namespace {

using PixelSamples = std::vector<std::uint16_t>;

std::string big_endian_bytes(std::size_t value, int count) {
  std::string bytes;
  while (count-- > 0) bytes += static_cast<char>(value >> (8 * count));
  return bytes;
}

std::string png_chunk(const std::string& type, const std::string& data) {
  const std::string both = type + data;
  return big_endian_bytes(data.size(), 4) + both +
         big_endian_bytes(crc32_z(0, reinterpret_cast<const Bytef*>(both.data()), both.size()), 4);
}

struct PngParts {
  Size size;
  int bits = 8;
  int colour_type = 0;
  std::vector<unsigned char> rows;  ///< Each begins with its filter, 0.
  std::string before;               ///< Whole chunks, before the pixels and after them.
  std::string after;
  bool is_interlaced = false;

  [[nodiscard]] std::string bytes() const {
    std::string packed(compressBound(rows.size()), '\0');
    uLongf length = packed.size();
    compress(reinterpret_cast<Bytef*>(packed.data()), &length, rows.data(), rows.size());
    const std::string header = big_endian_bytes(size.x, 4) + big_endian_bytes(size.y, 4) +
                               big_endian_bytes(bits, 1) + big_endian_bytes(colour_type, 1) +
                               big_endian_bytes(is_interlaced ? 1 : 0, 3);
    return "\x89PNG\r\n\x1A\n" + png_chunk("IHDR", header) + before +
           png_chunk("IDAT", packed.substr(0, length)) + after + png_chunk("IEND", "");
  }
};

std::string jpeg_bytes(Size size, int format, const std::vector<unsigned char>& pixels,
                       bool is_progressive = false) {
  const std::unique_ptr<void, void (*)(tjhandle)> encoder(tj3Init(TJINIT_COMPRESS), tj3Destroy);
  tj3Set(encoder.get(), TJPARAM_QUALITY, 100);
  tj3Set(encoder.get(), TJPARAM_SUBSAMP, format == TJPF_GRAY ? TJSAMP_GRAY : TJSAMP_444);
  tj3Set(encoder.get(), TJPARAM_PROGRESSIVE, is_progressive ? 1 : 0);
  unsigned char* data = nullptr;
  std::size_t length = 0;
  REQUIRE(tj3Compress8(encoder.get(), pixels.data(), size.x, 0, size.y, format, &data, &length) == 0);
  std::string bytes(data, data + length);
  tj3Free(data);
  return bytes;
}

std::string with_segment(std::string jpeg, const std::string& marker, const std::string& data) {
  return jpeg.insert(2, "\xFF" + marker + big_endian_bytes(data.size() + 2, 2) + data);
}

std::string exif_with(int orientation, bool is_big_endian) {
  std::string exif = is_big_endian ? "MM" : "II";
  const std::vector<std::pair<int, int>> numbers{{42, 2},          {8, 4}, {2, 2},     {0x100, 2}, {4, 2},
                                                 {1, 4},           {3, 4}, {0x112, 2}, {3, 2},     {1, 4},
                                                 {orientation, 2}, {0, 2}, {0, 4}};
  for (const auto& [value, count] : numbers) {
    const std::string bytes = big_endian_bytes(value, count);
    exif += is_big_endian ? bytes : std::string(bytes.rbegin(), bytes.rend());
  }
  return exif;
}

/// A profile with no tags, and enough odd bytes that it does not compress to nothing.
std::string icc_profile_for(const std::string& colours) {
  std::string profile(400, '\0');
  profile.replace(
      0, 24, big_endian_bytes(400, 4) + "none" + big_endian_bytes(0x02100000, 4) + "mntr" + colours + "XYZ ");
  profile.replace(36, 4, "acsp");
  for (std::size_t i = 132; i < profile.size(); ++i) profile[i] = static_cast<char>(i * i / 7);
  return profile;
}

PixelArray picture_from(const std::string& bytes) {
  const Scratch scratch;
  return read_pixels(scratch.write("picture", bytes));
}

bool are_near(const PixelSamples& found, const PixelSamples& expected) {
  return std::ranges::equal(found, expected, [](int a, int b) { return std::abs(a - b) <= 3; });
}

}  // namespace

TEST_CASE("A PNG of any depth, palette or interlacing gives the samples that it stores", "[pictures]") {
  CHECK(picture_from(PngParts{{3, 1}, 1, 0, {0, 0b1010'0000}}.bytes()).samples == PixelSamples{255, 0, 255});
  CHECK(picture_from(PngParts{{3, 1}, 2, 0, {0, 0b0110'1100}}.bytes()).samples == PixelSamples{85, 170, 255});
  CHECK(picture_from(PngParts{{2, 1}, 4, 0, {0, 0x1E}}.bytes()).samples == PixelSamples{17, 238});
  const std::string linear_gamma = png_chunk("gAMA", big_endian_bytes(100'000, 4));
  const PixelArray deep = picture_from(PngParts{{2, 1}, 16, 0, {0, 1, 2, 255, 255}, linear_gamma}.bytes());
  CHECK(deep.samples == PixelSamples{258, 65535});
  CHECK(grey_levels(deep) == std::vector{258 / 65535.0F, 1.0F});
  CHECK(rgba_words(deep) == std::vector<std::uint32_t>{0xFF010101, 0xFFFFFFFF});

  const std::string palette = png_chunk("PLTE", "\1\2\3\4\5\6");
  CHECK(picture_from(PngParts{{2, 1}, 1, 3, {0, 0x80}, palette}.bytes()).samples ==
        PixelSamples{4, 5, 6, 1, 2, 3});
  CHECK(picture_from(PngParts{{2, 1}, 1, 3, {0, 0x80}, palette + png_chunk("tRNS", "\7")}.bytes()).samples ==
        PixelSamples{4, 5, 6, 255, 1, 2, 3, 7});
  CHECK(picture_from(PngParts{{2, 1}, 8, 0, {0, 9, 8}, png_chunk("tRNS", big_endian_bytes(9, 2))}.bytes())
            .samples == PixelSamples{9, 0, 8, 255});
  CHECK(picture_from(PngParts{.size = {2, 2}, .rows = {0, 1, 0, 2, 0, 3, 4}, .is_interlaced = true}.bytes())
            .samples == PixelSamples{1, 2, 3, 4});
}

TEST_CASE("A picture is written with its channels, its depth and its colour profile", "[pictures]") {
  const Scratch scratch;
  for (const int bits : {8, 16}) {
    for (const int channels : {1, 2, 3, 4}) {
      PixelArray picture{{5, 3}, channels, bits, {}, icc_profile_for(channels < 3 ? "GRAY" : "RGB ")};
      for (int i = 0; i < 15 * channels; ++i) picture.samples.push_back(i * 1031 % (picture.white() + 1));
      write_pixels(scratch.path("a.png"), picture);
      const PixelArray again = read_pixels(scratch.path("a.png"));
      CHECK(std::tie(again.size, again.channels, again.bits, again.samples, again.icc_profile) ==
            std::tie(picture.size, channels, bits, picture.samples, picture.icc_profile));
    }
  }
  write_pixels(scratch.path("a.png"), {{1, 1}, 1, 8, {7}, icc_profile_for("RGB ")});
  CHECK(read_pixels(scratch.path("a.png")).icc_profile.empty());
}

TEST_CASE("A JPEG may be grey, progressive or CMYK, and have a profile or padding", "[pictures]") {
  CHECK(are_near(picture_from(jpeg_bytes({2, 1}, TJPF_GRAY, {40, 90})).samples, {40, 90}));
  CHECK(are_near(picture_from(jpeg_bytes({1, 1}, TJPF_RGB, {200, 90, 30}, true)).samples, {200, 90, 30}));
  CHECK(are_near(picture_from(jpeg_bytes({1, 1}, TJPF_CMYK, {255, 100, 0, 128})).samples, {128, 50, 0}));
  const std::string plain = jpeg_bytes({1, 1}, TJPF_RGB, {200, 90, 30});
  const std::string profile = icc_profile_for("RGB ");
  CHECK(
      picture_from(with_segment(plain, "\xE2", std::string("ICC_PROFILE\0\1\1", 14) + profile)).icc_profile ==
      profile);
  CHECK(are_near(picture_from(plain + "a phone's own trailer").samples, {200, 90, 30}));
  CHECK(are_near(picture_from(std::string(plain).insert(plain.find("\xFF\xDB"), 30, '\0')).samples,
                 {200, 90, 30}));
}

TEST_CASE("A camera's picture is turned upright from each of the eight orientations", "[pictures]") {
  // The file holds 10 20 30 above 40 50 60.
  const std::vector<PixelSamples> upright{
      {10, 20, 30, 40, 50, 60}, {30, 20, 10, 60, 50, 40}, {60, 50, 40, 30, 20, 10}, {40, 50, 60, 10, 20, 30},
      {10, 40, 20, 50, 30, 60}, {40, 10, 50, 20, 60, 30}, {60, 30, 50, 20, 40, 10}, {30, 60, 20, 50, 10, 40}};
  const std::string jpeg = jpeg_bytes({3, 2}, TJPF_GRAY, {10, 20, 30, 40, 50, 60});
  for (int orientation = 1; orientation <= 8; ++orientation) {
    for (const bool is_big_endian : {false, true}) {
      CAPTURE(orientation, is_big_endian);
      const std::string exif = exif_with(orientation, is_big_endian);
      PngParts png{.size = {3, 2}, .rows = {0, 10, 20, 30, 0, 40, 50, 60}};
      (is_big_endian ? png.before : png.after) = png_chunk("eXIf", exif);
      for (const std::string& bytes :
           {png.bytes(), with_segment(jpeg, "\xE1", std::string("Exif\0\0", 6) + exif)}) {
        const PixelArray picture = picture_from(bytes);
        CHECK(picture.size == (orientation < 5 ? Size{3, 2} : Size{2, 3}));
        CHECK(are_near(picture.samples, upright[orientation - 1]));
      }
    }
  }
}

TEST_CASE("A picture that is damaged, too large or of another format is refused by name", "[pictures]") {
  const Scratch scratch;
  const auto cause = [&](const std::string& bytes) {
    const std::string message = refusal([&] { read_pixels(scratch.write("mine.png", bytes)); });
    CHECK_MENTIONS(message, "mine.png");
    return message;
  };
  std::vector<unsigned char> noise(std::size_t{64} * 64);
  for (std::size_t i = 0; i < noise.size(); ++i) noise[i] = i * i * 31 % 251;
  const std::string jpeg = jpeg_bytes({64, 64}, TJPF_GRAY, noise);
  const std::string png = PngParts{{2, 1}, 8, 0, {0, 9, 8}}.bytes();
  for (const std::string& whole : {png, jpeg}) {
    for (const std::size_t length : {std::size_t{20}, whole.size() / 2, whole.size() - 1})
      CHECK_MENTIONS(cause(whole.substr(0, length)), "cut short");
  }
  // The thumbnail in a camera's EXIF has an end of its own.
  CHECK_MENTIONS(cause(with_segment(jpeg, "\xE1", jpeg).substr(0, jpeg.size() * 3 / 2)), "cut short");
  CHECK_MENTIONS(cause(std::string(jpeg).erase(1000, 2000)), "damaged");
  // A harmless warning, here of JFIF's version, must not hide the damage that comes after it.
  const std::string newer = std::string(jpeg).replace(jpeg.find("JFIF") + 5, 1, "\2");
  CHECK(picture_from(newer).size == Size{64, 64});
  CHECK_MENTIONS(cause(std::string(newer).erase(1000, 2000)), "damaged");
  CHECK_MENTIONS(cause(std::string(png).replace(43, 1, "?")), "damaged");
  CHECK_MENTIONS(cause(PngParts{{9000, 8000}, 8, 0, {0}}.bytes()),
                 "9000 × 8000 pixels, and the limit is 64 million");
  CHECK_MENTIONS(cause(std::string(jpeg).replace(jpeg.find("\xFF\xC0") + 5, 4, "uuuu")),
                 "the limit is 64 million");
  CHECK_MENTIONS(cause(PngParts{{8000, 8000}, 8, 0, {0}}.bytes()), "cut short");
  CHECK_MENTIONS(cause("GIF89a"), "it is a GIF");
  CHECK_MENTIONS(cause("RIFF....WEBPVP8"), "it is a WebP");
  CHECK_MENTIONS(cause("x,y\n"), "neither a PNG nor a JPEG");
  CHECK_MENTIONS(cause(""), "empty");
}

}  // namespace warpglass::test
