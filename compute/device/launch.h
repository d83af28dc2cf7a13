// launch(): runs a per-element kernel on whichever back end a device has. Host code launches through this
// file.
#pragma once

#include <array>
#include <source_location>
#include <string_view>

#include "compute/device/buffer.h"
#include "compute/device/cpu/loops.h"
#include "compute/device/kernel_text.h"
#include "compute/device/launch_log.h"
#include "compute/device/portable.h"

namespace warpglass {

/// A per-element kernel as nvcc compiled it. A simulation's .cu file lists its kernels, each as
/// `template struct CudaKernel<name>;`, so that host drivers stay plain C++.
template <auto Kernel, class Signature = decltype(Kernel)>
struct CudaKernel;

template <auto Kernel, class... Arguments>
struct CudaKernel<Kernel, void (*)(ThreadIndex, Arguments...)> {
  static void launch(Device& device, Size threads, Arguments... arguments);
};

template <auto Kernel, class... Arguments>
struct CudaKernel<Kernel, void (*)(ThreadIndex3, Arguments...)> {
  static void launch(Device& device, Size3 threads, Arguments... arguments);
};

/// The name of a kernel's function, cut out of the compiler's name for this instantiation.
template <auto Kernel>
std::string_view kernel_name() {
  std::string_view name = std::source_location::current().function_name();
  name.remove_prefix(name.find("Kernel = ") + std::string_view("Kernel = ").size());
  if (name.starts_with('&')) name.remove_prefix(1);
  return name.substr(0, name.find_first_of(";]"));
}

/// Buffers reach a kernel as pointers, and everything else by value.
template <class T>
T kernel_argument(const T& value) {
  return value;
}
template <class T>
T* kernel_argument(Buffer<T>& buffer) {
  return buffer.data();
}
template <class T>
const T* kernel_argument(const Buffer<T>& buffer) {
  return buffer.data();
}

/// Queues a per-element kernel that was compiled at run time. Nothing checks the arguments' types.
template <class... Arguments>
void launch(Program& program, std::string_view kernel, Size threads, Arguments&&... arguments) {
  if (threads.count() == 0) return;
  [&](const auto&... values) {
    program.launch(kernel, threads, std::array{Bytes(std::as_bytes(std::span(&values, 1)))...});
  }(kernel_argument(arguments)...);
}

/// Queues a 3D per-element kernel that was compiled at run time.
template <class... Arguments>
void launch_3d(Program& program, std::string_view kernel, Size3 threads, Arguments&&... arguments) {
  if (threads.count() == 0) return;
  [&](const auto&... values) {
    program.launch_3d(kernel, threads, std::array{Bytes(std::as_bytes(std::span(&values, 1)))...});
  }(kernel_argument(arguments)...);
}

/// Queues a __global__ kernel that was compiled at run time, as kernel<<<blocks, block_size>>> would.
template <class... Arguments>
void launch_blocks(Program& program, std::string_view kernel, Size blocks, int block_size,
                   Arguments&&... arguments) {
  if (blocks.count() == 0) return;
  [&](const auto&... values) {
    program.launch_blocks(kernel, blocks, block_size,
                          std::array{Bytes(std::as_bytes(std::span(&values, 1)))...});
  }(kernel_argument(arguments)...);
}

/// A per-element kernel as OpenCL's driver compiles it, from the same text that the C++ compiler saw.
template <auto Kernel, class Signature = decltype(Kernel)>
struct OpenClKernel;

template <auto Kernel, class... Arguments>
struct OpenClKernel<Kernel, void (*)(ThreadIndex, Arguments...)> {
  static void launch(Device& device, Size threads, Arguments... arguments) {
    static const std::string source = source_with(kernel_name<Kernel>());
    warpglass::launch(*device.compile(source), kernel_name<Kernel>(), threads, arguments...);
  }
};

template <auto Kernel, class... Arguments>
struct OpenClKernel<Kernel, void (*)(ThreadIndex3, Arguments...)> {
  static void launch(Device& device, Size3 threads, Arguments... arguments) {
    static const std::string source = source_with(kernel_name<Kernel>());
    launch_3d(*device.compile(source), kernel_name<Kernel>(), threads, arguments...);
  }
};

/// What launch() does on OpenCL and the CPU. A kernel that CUDA never runs is launched by this, and then
/// needs no CudaKernel.
template <auto Kernel, class... Arguments>
void launch_without_cuda(Device& device, Size threads, Arguments&&... arguments) {
  if (threads.count() == 0) return;
  if (device.backend() == Backend::opencl)
    return OpenClKernel<Kernel>::launch(device, threads, kernel_argument(arguments)...);
  static const std::string_view name = kernel_name<Kernel>();
  logged(nullptr, {name, plain_layout(threads, BlockShape::for_grid(threads))}, [&] {
    cpu::for_each_thread(
        threads, [... values = kernel_argument(arguments)](int x, int y) { Kernel({x, y}, values...); });
  });
}

/// Queues `Kernel` once for each thread of a 1D or 2D grid. Threads run in any order and at the same time, so
/// they must not depend on each other.
template <auto Kernel, class... Arguments>
void launch(Device& device, Size threads, Arguments&&... arguments) {
  if (threads.count() == 0) return;
#if WARPGLASS_HAS_CUDA
  if (device.backend() == Backend::cuda)
    return CudaKernel<Kernel>::launch(device, threads, kernel_argument(arguments)...);
#endif
  launch_without_cuda<Kernel>(device, threads, arguments...);
}

/// Queues `Kernel`, which takes a ThreadIndex3, once for each thread of a 3D grid.
template <auto Kernel, class... Arguments>
void launch_3d(Device& device, Size3 threads, Arguments&&... arguments) {
  if (threads.count() == 0) return;
#if WARPGLASS_HAS_CUDA
  if (device.backend() == Backend::cuda)
    return CudaKernel<Kernel>::launch(device, threads, kernel_argument(arguments)...);
#endif
  if (device.backend() == Backend::opencl)
    return OpenClKernel<Kernel>::launch(device, threads, kernel_argument(arguments)...);
  static const std::string_view name = kernel_name<Kernel>();
  const Size stacked = stacked_layers(threads);
  logged(nullptr, {name, plain_layout(stacked, BlockShape::for_grid(stacked))}, [&] {
    // The division is the same along a row, so the compiler lifts it out of the vectorised loop.
    cpu::for_each_thread(stacked, [rows = threads.y, ... values = kernel_argument(arguments)](
                                      int x, int row) { Kernel({x, row % rows, row / rows}, values...); });
  });
}

}  // namespace warpglass
