#include "render/gl/interop.h"

#if WARPGLASS_HAS_CUDA

#include <epoxy/gl.h>
// After epoxy, which must come before any other OpenGL header.
#include <cuda_gl_interop.h>

#include "compute/device/cuda/cuda_device.h"

namespace warpglass {
namespace {

class CudaTexture final : public SharedTexture {
 public:
  explicit CudaTexture(const gl::Texture& texture) {
    check_cuda(cudaGraphicsGLRegisterImage(&resource_, texture.id(), texture.target(),
                                           cudaGraphicsRegisterFlagsWriteDiscard),
               "sharing a texture with OpenGL");
  }
  CudaTexture(const CudaTexture&) = delete;
  CudaTexture& operator=(const CudaTexture&) = delete;
  ~CudaTexture() override {
    if (cudaGraphicsUnregisterResource(resource_) != cudaSuccess) cudaGetLastError();
  }

  // OpenGL waits for all that the unmapping stream has queued. On the solver's stream, that would be its
  // whole batch of steps; so this uses the display's own, which also has priority.
  void copy_from(const Field& field) override {
    cudaStream_t stream = cuda_stream(field.values->device(), Queue::display);
    check_cuda(cudaGraphicsMapResources(1, &resource_, stream), "mapping a texture");
    cudaArray_t array = nullptr;
    cudaError_t status = cudaGraphicsSubResourceGetMappedArray(&array, resource_, 0, 0);
    if (status == cudaSuccess) {
      const auto columns = static_cast<std::size_t>(field.size.x);
      const auto rows = static_cast<std::size_t>(field.size.y);
      const cudaMemcpy3DParms copy{
          .srcPtr = {const_cast<float*>(field.values->data()), columns * sizeof(float), columns, rows},
          .dstArray = array,
          .extent = {columns, rows, static_cast<std::size_t>(field.layers)},
          .kind = cudaMemcpyDeviceToDevice};
      status = cudaMemcpy3DAsync(&copy, stream);
    }
    check_cuda(cudaGraphicsUnmapResources(1, &resource_, stream), "unmapping a texture");
    check_cuda(status, "copying to a texture");
    // Once the caller lets go of the snapshot, the solver may write to its memory again.
    check_cuda(cudaStreamSynchronize(stream), "copying to a texture");
  }

 private:
  cudaGraphicsResource_t resource_ = nullptr;
};

}  // namespace

std::unique_ptr<SharedTexture> share_with_cuda(Device& device, gl::Texture& texture) {
  if (device.backend() != Backend::cuda) return nullptr;
  texture.make_mipmaps();  // Adding levels later would move the memory that CUDA has registered.
  cuda_stream(device);     // It is registered with the current device.
  return std::make_unique<CudaTexture>(texture);
}

}  // namespace warpglass

#else

std::unique_ptr<warpglass::SharedTexture> warpglass::share_with_cuda(Device& /*device*/,
                                                                     gl::Texture& /*texture*/) {
  return nullptr;
}

#endif
