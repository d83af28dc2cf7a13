// Image: a picture in its own colours, such as a photograph or a ray-traced frame, in device memory.
#pragma once

#include <cstdint>
#include <memory>

#include "compute/base/geometry.h"
#include "compute/data/output_info.h"
#include "compute/device/buffer.h"

namespace warpglass {

/// It has no colour map and no colour bar.
struct Image {
  const OutputInfo* info = nullptr;
  Size size;
  /// Row 0 is the top one. Each word has sRGB red in its lowest byte, then green, blue and opacity.
  std::shared_ptr<const Buffer<std::uint32_t>> pixels;
  /// The outer edges of the pixels, in the coordinates that axes and tools use.
  Rectangle extent{{0, 1.0 * size.x}, {0, 1.0 * size.y}};
  Legend legend;
};

}  // namespace warpglass
