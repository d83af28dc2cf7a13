// CUDA–OpenGL interop: textures and buffers that CUDA may write, so that data reaches the screen without
// leaving the GPU.
#pragma once

#include <memory>
#include <variant>

#include "compute/device/device.h"
#include "render/gl/gl.h"

namespace warpglass {

/// Something of OpenGL's that a device's buffer is copied into.
using DisplayMemory = std::variant<gl::Texture, gl::VertexBuffer>;

/// Display memory that is registered with CUDA.
class InteropResource {
 public:
  virtual ~InteropResource() = default;
  /// Fills all of it from that address on the device, and waits until that is done.
  virtual void copy_from(Device& device, const void* source) = 0;
};

/// Null unless the device is CUDA's. Throws RunError where OpenGL and CUDA are not on one card: hybrid
/// laptops, WSL, remote desktops. `memory` must outlive the result.
std::unique_ptr<InteropResource> register_with_cuda(Device& device, DisplayMemory& memory);

}  // namespace warpglass
