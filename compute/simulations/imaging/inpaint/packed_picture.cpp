// Packs a file's samples into words, and unpacks them for a file.
#include "compute/simulations/imaging/inpaint/packed_picture.h"

namespace warpglass::inpaint {
namespace {

constexpr int opacity_byte = 3;

PixelArray unpacked(const PackedPicture& packed) {
  PixelArray picture = packed.header;
  const std::vector<std::uint32_t> high = packed.high->download(0, packed.high->size(), Queue::display);
  const std::vector<std::uint32_t> low = packed.low->download(0, packed.low->size(), Queue::display);
  const PixelFormat format = packed.format();
  picture.samples.reserve(high.size() * picture.channels);
  for (std::size_t i = 0; i < high.size(); ++i) {
    for (int channel = 0; channel < picture.channels; ++channel) {
      picture.samples.push_back(static_cast<std::uint16_t>(sample_of(
          format, high[i], low.empty() ? 0 : low[i], channel < format.colours ? channel : opacity_byte)));
    }
  }
  return picture;
}

}  // namespace

PackedPicture::PackedPicture(Device& device, const PixelArray& picture)
    : header{picture.size, picture.channels, picture.bits, {}, picture.icc_profile} {
  const bool is_deep = picture.bits > 8;
  std::vector<std::uint32_t> high_words(picture.size.count());
  std::vector<std::uint32_t> low_words(is_deep ? high_words.size() : 0);
  for (std::size_t i = 0; i < high_words.size(); ++i) {
    const std::uint16_t* own = &picture.samples[i * picture.channels];
    const std::uint32_t opacity = picture.has_opacity() ? own[picture.channels - 1] : picture.white();
    for (int byte = 0; byte <= opacity_byte; ++byte) {
      const std::uint32_t sample =
          byte == opacity_byte ? opacity : own[clamp_index(byte, picture.colour_channels())];
      high_words[i] |= sample >> (picture.bits - 8) << 8 * byte;
      if (is_deep) low_words[i] |= (sample & 255U) << 8 * byte;
    }
  }
  high = std::make_shared<Buffer<std::uint32_t>>(device, high_words);
  low = std::make_shared<Buffer<std::uint32_t>>(device, low_words);
}

PackedPicture PackedPicture::blank() const {
  PackedPicture other = *this;
  other.high = std::make_shared<Buffer<std::uint32_t>>(high->device(), high->size());
  other.low = std::make_shared<Buffer<std::uint32_t>>(high->device(), low->size());
  return other;
}

PixelFormat PackedPicture::format() const {
  return {header.colour_channels(), header.channels, header.bits > 8 ? 1 : 0,
          static_cast<float>(header.white())};
}

Image PackedPicture::as_image(const OutputInfo& info) const {
  return {.info = &info,
          .size = header.size,
          .pixels = high,
          .extent = extent(),
          .legend = {.axes = {"column", "row"}, .is_y_down = true},
          .original = [packed = *this] { return unpacked(packed); }};
}

}  // namespace warpglass::inpaint
