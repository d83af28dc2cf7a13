// Copies a CUDA buffer to OpenGL within the GPU. A texture or vertex buffer is registered with CUDA once,
// and then mapped, filled and unmapped for each copy. In a build without CUDA, nothing can be registered.
#include "render/gl/interop.h"

#if WARPGLASS_HAS_CUDA

#include <epoxy/gl.h>
// After epoxy, which must come before any other OpenGL header.
#include <cuda_gl_interop.h>

#include "compute/device/cuda/cuda_device.h"

namespace warpglass {
namespace {

class CudaResource final : public InteropResource {
 public:
  explicit CudaResource(gl::Texture& texture) {
    // Both formats that are copied have four bytes to a texel.
    extent_ = {static_cast<std::size_t>(texture.size().x), static_cast<std::size_t>(texture.size().y),
               static_cast<std::size_t>(std::max(texture.layers(), 1))};
    texture.make_mipmaps();  // Adding levels later would move the memory that CUDA has registered.
    check_cuda(cudaGraphicsGLRegisterImage(&resource_, texture.id(), texture.target(),
                                           cudaGraphicsRegisterFlagsWriteDiscard),
               "sharing a texture with OpenGL");
  }
  explicit CudaResource(const gl::VertexBuffer& buffer) : buffer_bytes_(buffer.bytes()) {
    check_cuda(cudaGraphicsGLRegisterBuffer(&resource_, buffer.id(), cudaGraphicsRegisterFlagsWriteDiscard),
               "sharing a buffer with OpenGL");
  }
  CudaResource(const CudaResource&) = delete;
  CudaResource& operator=(const CudaResource&) = delete;
  ~CudaResource() override {
    if (cudaGraphicsUnregisterResource(resource_) != cudaSuccess) cudaGetLastError();
  }

  // OpenGL waits for all that the unmapping stream has queued. On the solver's stream, that would be its
  // whole batch of steps; so this uses the display's own, which also has priority.
  void copy_from(Device& device, const void* source) override {
    cudaStream_t stream = cuda_stream(device, Queue::display);
    check_cuda(cudaGraphicsMapResources(1, &resource_, stream), "mapping OpenGL's memory");
    const cudaError_t status =
        buffer_bytes_ > 0 ? copy_to_buffer(source, stream) : copy_to_texture(source, stream);
    check_cuda(cudaGraphicsUnmapResources(1, &resource_, stream), "unmapping OpenGL's memory");
    check_cuda(status, "copying to OpenGL");
    // Once the caller lets go of the snapshot, the solver may write to its memory again.
    check_cuda(cudaStreamSynchronize(stream), "copying to OpenGL");
  }

 private:
  cudaError_t copy_to_texture(const void* source, cudaStream_t stream) {
    cudaArray_t array = nullptr;
    const cudaError_t status = cudaGraphicsSubResourceGetMappedArray(&array, resource_, 0, 0);
    const cudaMemcpy3DParms copy{
        .srcPtr = {const_cast<void*>(source), extent_.width * sizeof(float), extent_.width, extent_.height},
        .dstArray = array,
        .extent = extent_,
        .kind = cudaMemcpyDeviceToDevice};
    return status != cudaSuccess ? status : cudaMemcpy3DAsync(&copy, stream);
  }

  cudaError_t copy_to_buffer(const void* source, cudaStream_t stream) {
    void* mapped = nullptr;
    std::size_t mapped_bytes = 0;
    const cudaError_t status = cudaGraphicsResourceGetMappedPointer(&mapped, &mapped_bytes, resource_);
    return status != cudaSuccess
               ? status
               : cudaMemcpyAsync(mapped, source, buffer_bytes_, cudaMemcpyDeviceToDevice, stream);
  }

  cudaGraphicsResource_t resource_ = nullptr;
  cudaExtent extent_{};
  std::size_t buffer_bytes_ = 0;  ///< Zero for a texture.
};

}  // namespace

std::unique_ptr<InteropResource> register_with_cuda(Device& device, DisplayMemory& memory) {
  if (device.backend() != Backend::cuda) return nullptr;
  cuda_stream(device);  // This makes it the current device, which is the one that memory is registered with.
  return std::visit([](auto& each) { return std::make_unique<CudaResource>(each); }, memory);
}

}  // namespace warpglass

#else

std::unique_ptr<warpglass::InteropResource> warpglass::register_with_cuda(Device& /*device*/,
                                                                          DisplayMemory& /*memory*/) {
  return nullptr;
}

#endif
