#pragma once

#include <memory>

#include "compute/data/snapshot.h"
#include "render/gl/gl.h"

namespace warpglass {

/// A texture that CUDA may write, so that a field reaches the screen without leaving the GPU.
class SharedTexture {
 public:
  virtual ~SharedTexture() = default;
  virtual void copy_from(const Field& field) = 0;
};

/// Null unless the device is CUDA's. Throws RunError where OpenGL and CUDA are not on one card: hybrid
/// laptops, WSL, remote desktops. The texture must outlive the result.
std::unique_ptr<SharedTexture> share_with_cuda(Device& device, gl::Texture& texture);

}  // namespace warpglass
