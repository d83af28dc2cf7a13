// Compares and encodes the tiles on all cores, with libjpeg-turbo.
#include "app/platform/web/stream/tiled_picture.h"

#include <turbojpeg.h>

#include <algorithm>
#include <cstring>

#include "compute/base/format.h"
#include "compute/base/owned.h"
#include "compute/device/cpu/loops.h"

namespace warpglass::web {
namespace {

/// More tiles would follow the changes more closely, but a browser pays for each one that it decodes.
constexpr Size tile_grid{6, 4};
constexpr JpegQuality sharp_quality{.percent = 95, .has_full_colour = true};
/// This is longer than the status line's pause between figures, so that its tile does not flicker.
constexpr std::chrono::milliseconds time_to_rest{450};

template <class Number>
void append_number(std::string& bytes, std::size_t value) {
  for (std::size_t i = 0; i < sizeof(Number); ++i) bytes += static_cast<char>(value >> (8 * i));
}

/// Each pixel is the mean of a square of the original's. A square that the edge cuts repeats the edge.
Bitmap reduced(const std::uint8_t* corner, std::size_t pitch, Size size, int reduction) {
  Bitmap small{{ceil_div(size.x, reduction), ceil_div(size.y, reduction)}};
  small.rgb.resize(3 * small.size.count());
  std::vector<std::uint16_t> column_sums(3 * static_cast<std::size_t>(size.x));
  std::uint8_t* to = small.rgb.data();
  for (int y = 0; y < small.size.y; ++y) {
    std::ranges::fill(column_sums, 0);
    for (int row = y * reduction; row < (y + 1) * reduction; ++row) {
      const std::uint8_t* from = corner + std::min(row, size.y - 1) * pitch;
      for (std::size_t i = 0; i < column_sums.size(); ++i) column_sums[i] += from[i];
    }
    for (int x = 0; x < small.size.x; ++x) {
      for (int channel = 0; channel < 3; ++channel) {
        int sum = reduction * reduction / 2;
        for (int column = x * reduction; column < (x + 1) * reduction; ++column)
          sum += column_sums[3 * std::min(column, size.x - 1) + channel];
        *to++ = static_cast<std::uint8_t>(sum / (reduction * reduction));
      }
    }
  }
  return small;
}

std::string jpeg_of(const std::uint8_t* corner, std::size_t pitch, Size size, JpegQuality quality) {
  const Owned<tjhandle, tj3Destroy> encoder(tj3Init(TJINIT_COMPRESS));
  tj3Set(encoder.get(), TJPARAM_QUALITY, quality.percent);
  tj3Set(encoder.get(), TJPARAM_SUBSAMP, quality.has_full_colour ? TJSAMP_444 : TJSAMP_420);
  // Huffman tables of its own make a tile a tenth smaller, which is worth the time only on a slow link.
  tj3Set(encoder.get(), TJPARAM_OPTIMIZE, quality.has_full_colour ? 0 : 1);
  unsigned char* bytes = nullptr;
  std::size_t length = 0;
  const int failed =
      tj3Compress8(encoder.get(), corner, size.x, static_cast<int>(pitch), size.y, TJPF_RGB, &bytes, &length);
  const Owned<unsigned char*, tj3Free> owned(bytes);
  if (failed != 0) throw RunError(formatted("a frame cannot be encoded: {}", tj3GetErrorStr(encoder.get())));
  return {bytes, bytes + length};
}

}  // namespace

void TiledPicture::lay_out_tiles() {
  // JPEG works in blocks of up to 16 pixels, so tiles of whole blocks have no more seams than one picture.
  const Size whole = picture_.size;
  const Size step{16 * ceil_div(whole.x, 16 * tile_grid.x), 16 * ceil_div(whole.y, 16 * tile_grid.y)};
  tiles_.clear();
  for (int y = 0; y < whole.y; y += step.y) {
    for (int x = 0; x < whole.x; x += step.x)
      tiles_.push_back({x, y, {std::min(step.x, whole.x - x), std::min(step.y, whole.y - y)}});
  }
}

bool TiledPicture::differs(const Tile& tile, const Bitmap& other) const {
  for (int y = tile.y; y < tile.y + tile.size.y; ++y) {
    const std::size_t start = 3 * (static_cast<std::size_t>(y) * picture_.size.x + tile.x);
    if (std::memcmp(&picture_.rgb[start], &other.rgb[start], 3 * tile.size.x) != 0) return true;
  }
  return false;
}

void TiledPicture::encode(Tile& tile, JpegQuality quality) const {
  const std::size_t pitch = 3 * picture_.size.x;
  const std::uint8_t* corner = &picture_.rgb[tile.y * pitch + 3 * tile.x];
  std::string jpeg;
  if (quality.reduction > 1) {
    const Bitmap small = reduced(corner, pitch, tile.size, quality.reduction);
    jpeg = jpeg_of(small.rgb.data(), 3 * small.size.x, small.size, quality);
  } else {
    jpeg = jpeg_of(corner, pitch, tile.size, quality);
  }
  std::string bytes;
  for (const int number : {tile.x, tile.y, tile.size.x, tile.size.y})
    append_number<std::uint16_t>(bytes, number);
  append_number<std::uint32_t>(bytes, jpeg.size());
  tile.encoded = std::make_shared<const std::string>(bytes + jpeg);
  tile.version = version_ + 1;
}

Bitmap TiledPicture::update(Bitmap picture, JpegQuality quality, TimePoint now) {
  Bitmap before = std::exchange(picture_, std::move(picture));
  if (before.size != picture_.size) lay_out_tiles();
  cpu::parallel_for(tiles_.size(), 1, [&](std::size_t begin, std::size_t end) {
    for (Tile& tile : std::span(tiles_).subspan(begin, end - begin)) {
      if (tile.encoded && !differs(tile, before)) continue;
      encode(tile, quality);
      tile.sharpens_at = now + time_to_rest;
    }
  });
  if (std::ranges::count(tiles_, version_ + 1, &Tile::version) > 0) ++version_;
  return before;
}

Deadline TiledPicture::next_sharpening() const {
  Deadline first;
  for (const Tile& tile : tiles_) first = earliest(first, tile.sharpens_at);
  return first;
}

void TiledPicture::sharpen(TimePoint now, double max_bytes) {
  constexpr double bytes_per_pixel = 0.25;  // A typical tile at that quality.
  std::vector<Tile*> resting;
  for (Tile& tile : tiles_) {
    if (!tile.sharpens_at || *tile.sharpens_at > now) continue;
    max_bytes -= bytes_per_pixel * static_cast<double>(tile.size.count());
    if (max_bytes < 0 && !resting.empty()) break;
    tile.sharpens_at.reset();
    resting.push_back(&tile);
  }
  if (resting.empty()) return;
  cpu::parallel_for(resting.size(), 1, [&](std::size_t begin, std::size_t end) {
    for (Tile* tile : std::span(resting).subspan(begin, end - begin)) encode(*tile, sharp_quality);
  });
  ++version_;
}

std::vector<SharedBytes> TiledPicture::changes_since(Version version) const {
  std::string head = "F";
  for (const int number : {picture_.size.x, picture_.size.y}) append_number<std::uint16_t>(head, number);
  std::vector parts{std::make_shared<const std::string>(std::move(head))};
  for (const Tile& tile : tiles_) {
    if (tile.version > version) parts.push_back(tile.encoded);
  }
  return parts;
}

}  // namespace warpglass::web
