// PackedPicture: a picture on the device, in the words that pixel_kernels.h describes.
#pragma once

#include "compute/data/image.h"
#include "compute/simulations/imaging/inpaint/pixel_kernels.h"

namespace warpglass::inpaint {

struct PackedPicture {
  PackedPicture(Device& device, const PixelArray& picture);

  /// Another of the same kind, whose pixels are not set.
  [[nodiscard]] PackedPicture blank() const;
  [[nodiscard]] PixelFormat format() const;
  /// The outer edges of the pixels, whose centres are at whole numbers.
  [[nodiscard]] Rectangle extent() const {
    return {{-0.5, header.size.x - 0.5}, {-0.5, header.size.y - 0.5}};
  }
  /// A file gets the picture's own channels and depth.
  [[nodiscard]] Image as_image(const OutputInfo& info) const;

  PixelArray header;  ///< It has no samples.
  std::shared_ptr<Buffer<std::uint32_t>> high;
  std::shared_ptr<Buffer<std::uint32_t>> low;  ///< The buffer is empty if a sample has only 8 bits.
};

}  // namespace warpglass::inpaint
