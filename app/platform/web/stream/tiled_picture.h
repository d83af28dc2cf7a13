// TiledPicture: a changing picture as a grid of JPEGs, of which only those that change are encoded again.
#pragma once

#include "app/platform/web/net/server.h"
#include "app/platform/web/stream/link_model.h"

namespace warpglass::web {

struct JpegQuality {
  int percent;
  bool has_full_colour =
      false;          ///< Otherwise colour has half the resolution each way, which blurs thin lines.
  int reduction = 1;  ///< The tile is sent with this many times fewer pixels each way.
};

/// Each tile keeps its newest encoding. Any number of clients share those, and one that falls behind skips
/// straight to them.
class TiledPicture {
 public:
  using Version = std::uint64_t;

  /// Encodes the tiles that differ from the last picture. Returns that picture, whose memory can be reused.
  Bitmap update(Bitmap picture, JpegQuality quality, TimePoint now);

  /// When the next tile will have been at rest for long enough to be sharpened. Nothing if all are sharp.
  [[nodiscard]] Deadline next_sharpening() const;
  /// Encodes again, at the best quality, the tiles at rest that fit in about `max_bytes`; and at least one.
  void sharpen(TimePoint now, double max_bytes);

  /// It rises whenever a tile is encoded.
  [[nodiscard]] Version version() const { return version_; }
  /// The parts of the message that brings a client up to date. All numbers are little-endian:
  ///
  ///     "F", then the picture's width and height as 16 bits each
  ///     for each tile: x, y, width and height as 16 bits each, its length as 32, and its JPEG
  [[nodiscard]] std::vector<SharedBytes> changes_since(Version version) const;

 private:
  struct Tile {
    int x = 0;
    int y = 0;
    Size size;
    SharedBytes encoded;
    Version version = 0;
    Deadline sharpens_at;
  };

  void lay_out_tiles();
  [[nodiscard]] bool differs(const Tile& tile, const Bitmap& other) const;
  void encode(Tile& tile, JpegQuality quality) const;

  Bitmap picture_{{0, 0}};
  std::vector<Tile> tiles_;
  Version version_ = 0;
};

}  // namespace warpglass::web
