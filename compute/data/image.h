// Image: a picture in its own colours, such as a photograph or a ray-traced frame, in device memory.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "compute/base/geometry.h"
#include "compute/data/output_info.h"
#include "compute/device/buffer.h"

namespace warpglass {

/// A picture on the host, as a file holds it.
struct PixelArray {
  Size size;
  int channels = 3;  ///< Grey; grey and opacity; red, green and blue; or those three and opacity.
  int bits = 8;      ///< Each sample has 8 or 16.
  /// Row 0 is the top one, and a pixel's channels lie together. Colours are not multiplied by the opacity.
  std::vector<std::uint16_t> samples;
  std::string icc_profile;  ///< What the colours mean. If it is empty, they are sRGB.

  [[nodiscard]] bool has_opacity() const { return channels % 2 == 0; }
  [[nodiscard]] int colour_channels() const { return channels < 3 ? 1 : 3; }
  [[nodiscard]] int white() const { return (1 << bits) - 1; }
};

/// It has no colour map and no colour bar.
struct Image {
  const OutputInfo* info = nullptr;
  Size size;
  /// Row 0 is the top one. Each word has sRGB red in its lowest byte, then green, blue and opacity.
  std::shared_ptr<const Buffer<std::uint32_t>> pixels;
  /// The outer edges of the pixels, in the coordinates that axes and tools use.
  Rectangle extent{{0, 1.0 * size.x}, {0, 1.0 * size.y}};
  Legend legend;
  /// If set, `pixels` only show what this returns, which keeps a file's own channels and depth. It is what a
  /// PNG file gets. Any thread may call it.
  std::function<PixelArray()> original;
  /// Optional, for a picture from the scene's Viewpoint: how far beyond the camera's target each pixel's
  /// point lies, along the view and in diameters; or NaN. It lets a double click centre on that point.
  std::shared_ptr<const Buffer<float>> depths;
};

}  // namespace warpglass
