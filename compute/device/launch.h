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

/// A portable kernel as nvcc compiled it. A simulation's .cu file lists its kernels, each as
/// `template struct CudaKernel<name>;`, so that host drivers stay plain C++.
template <auto Kernel, class Signature = decltype(Kernel)>
struct CudaKernel;

template <auto Kernel, class... Arguments>
struct CudaKernel<Kernel, void (*)(ThreadIndex, Arguments...)> {
  static void launch(Device& device, Size items, Arguments... arguments);
};

/// The name of a kernel's function, taken from the compiler's name for this one.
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

/// Queues a kernel that was compiled at run time. Nothing checks the arguments' types.
template <class... Arguments>
void launch(Program& program, std::string_view kernel, Size items, Arguments&&... arguments) {
  if (items.count() == 0) return;
  [&](const auto&... values) {
    program.launch(kernel, items, std::array{Bytes(std::as_bytes(std::span(&values, 1)))...});
  }(kernel_argument(arguments)...);
}

/// The same for a kernel whose items work in groups.
template <class... Arguments>
void launch_blocks(Program& program, std::string_view kernel, Size blocks, int block_size,
                   Arguments&&... arguments) {
  if (blocks.count() == 0) return;
  [&](const auto&... values) {
    program.launch_blocks(kernel, blocks, block_size,
                          std::array{Bytes(std::as_bytes(std::span(&values, 1)))...});
  }(kernel_argument(arguments)...);
}

/// A portable kernel as OpenCL's driver compiles it, from the very text that the C++ compiler saw.
template <auto Kernel, class Signature = decltype(Kernel)>
struct OpenClKernel;

template <auto Kernel, class... Arguments>
struct OpenClKernel<Kernel, void (*)(ThreadIndex, Arguments...)> {
  static void launch(Device& device, Size items, Arguments... arguments) {
    static const std::string source = source_with(kernel_name<Kernel>());
    warpglass::launch(*device.compile(source), kernel_name<Kernel>(), items, arguments...);
  }
};

/// Queues `Kernel` once for each of `items`. Items must not depend on each other: they run in any order.
template <auto Kernel, class... Arguments>
void launch(Device& device, Size items, Arguments&&... arguments) {
  if (items.count() == 0) return;
#if WARPGLASS_HAS_CUDA
  if (device.backend() == Backend::cuda)
    return CudaKernel<Kernel>::launch(device, items, kernel_argument(arguments)...);
#endif
  if (device.backend() == Backend::opencl)
    return OpenClKernel<Kernel>::launch(device, items, kernel_argument(arguments)...);
  static const std::string_view name = kernel_name<Kernel>();
  logged(nullptr, {name, plain_layout(items, BlockShape::for_items(items))}, [&] {
    cpu::for_each_thread(
        items, [... values = kernel_argument(arguments)](int x, int y) { Kernel({x, y}, values...); });
  });
}

}  // namespace warpglass
