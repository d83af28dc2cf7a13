// How OpenCL runs a portable kernel: one work item an item.
#include "compute/device/opencl/opencl_program.h"

#include <map>

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/binary_cache.h"
#include "compute/device/kernel_text.h"
#include "compute/device/launch_log.h"
#include "compute/device/opencl/platforms.h"

namespace warpglass::opencl {
namespace {

std::string options_for(cl_device_id device) {
  // Not -cl-fast-relaxed-math: it assumes that there is no NaN, and reorders the sums that recover rounding.
  const std::string options =
      "-cl-std=CL1.2 -w -cl-mad-enable -cl-denorms-are-zero -cl-single-precision-constant";
  // OpenCL promises no accuracy for native_sin and its kin. NVIDIA's are the instructions that CUDA uses.
  constexpr cl_uint nvidia = 0x10DE;
  return fact_of<cl_uint>(device, CL_DEVICE_VENDOR_ID) == nvidia ? options + " -DNATIVE_MATH" : options;
}

/// Null if the driver will not have it.
BuiltProgram from_binary(cl_context context, cl_device_id device, const std::string& binary,
                         const std::string& options) {
  if (binary.empty()) return nullptr;
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  const std::size_t size = binary.size();
  BuiltProgram program(clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, nullptr));
  if (program && clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
    program.reset();
  return program;
}

BuiltProgram from_text(cl_context context, cl_device_id device, const std::string& text,
                       const std::string& options) {
  const char* characters = text.c_str();
  auto program =
      create<BuiltProgram>("reading kernels", clCreateProgramWithSource, context, 1, &characters, nullptr);
  const cl_int status = clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    std::size_t size = 0;
    clGetProgramBuildInfo(program.get(), device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
    std::string log(size, '\0');
    clGetProgramBuildInfo(program.get(), device, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
    log.resize(std::min<std::size_t>({log.find('\0'), size, 600}));
    throw DeviceError(
        Backend::opencl, DeviceError::Kind::unusable,
        formatted("the OpenCL driver could not compile a kernel ({}). {}", trimmed(log), opencl_remedy));
  }
  check(status, "compiling kernels");
  return program;
}

/// Empty if the driver keeps it to itself.
std::string binary_of(cl_program program) {
  std::size_t size = 0;
  clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
  std::string binary(size, '\0');
  char* bytes = binary.data();
  const cl_int status =
      clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, static_cast<void*>(&bytes), nullptr);
  return status == CL_SUCCESS ? binary : "";
}

class OpenClProgram final : public Program {
 public:
  OpenClProgram(BuiltProgram program, Device& owner, cl_command_queue queue)
      : program_(std::move(program)), owner_(&owner), device_(opencl_handle(owner.info())), queue_(queue) {}

  void launch(std::string_view kernel, Size items, std::span<const Bytes> arguments) override {
    const Entry& entry = entry_of(formatted("run_{}", kernel));
    cl_kernel function = entry.kernel.get();
    cl_uint place = 0;
    for (const int bound : {items.x, items.y})
      check(clSetKernelArg(function, place++, sizeof bound, &bound), kernel);
    for (const Bytes argument : arguments)
      check(clSetKernelArg(function, place++, argument.size(), argument.data()), kernel);

    const Size shape = group_for(items, static_cast<int>(entry.largest_group));
    const std::array<std::size_t, 2> group{static_cast<std::size_t>(shape.x),
                                           static_cast<std::size_t>(shape.y)};
    const auto rounded_up = [](std::size_t count, std::size_t step) {
      return (count + step - 1) / step * step;
    };
    // An integrated GPU can hold a grid that it would take seconds over, so a vast one goes in bands.
    constexpr std::size_t max_items = 1 << 25;
    const std::size_t band = rounded_up(max_items / items.x + 1, group[1]);
    const std::size_t rows = rounded_up(items.y, group[1]);
    logged(owner_, {kernel, plain_layout(items, shape)}, [&] {
      for (std::array<std::size_t, 2> first{}; first[1] < rows; first[1] += band) {
        const std::array count{rounded_up(items.x, group[0]), std::min(band, rows - first[1])};
        check(clEnqueueNDRangeKernel(queue_, function, 2, first.data(), count.data(), group.data(), 0,
                                     nullptr, nullptr),
              kernel);
        if (band < rows) check(clFlush(queue_), kernel);
      }
    });
  }

  void launch_blocks(std::string_view kernel, Size blocks, int block_size,
                     std::span<const Bytes> arguments) override {
    cl_kernel function = entry_of(std::string(kernel)).kernel.get();
    cl_uint place = 0;
    for (const Bytes argument : arguments)
      check(clSetKernelArg(function, place++, argument.size(), argument.data()), kernel);
    const std::array<std::size_t, 2> group{static_cast<std::size_t>(block_size), 1};
    const std::array<std::size_t, 2> items{group[0] * blocks.x, static_cast<std::size_t>(blocks.y)};
    logged(owner_, {kernel, plain_layout({blocks.x * block_size, blocks.y}, {block_size, 1})}, [&] {
      check(clEnqueueNDRangeKernel(queue_, function, 2, nullptr, items.data(), group.data(), 0, nullptr,
                                   nullptr),
            kernel);
    });
  }

 private:
  struct Entry {
    Kernel kernel;
    std::size_t largest_group = 1;
  };

  [[nodiscard]] Size group_for(Size items, int largest) const {
    if (const auto wanted = BlockShape::wanted_for(items); wanted && wanted->x * wanted->y <= largest)
      return *wanted;
    // A group lies along x, so that its loads coalesce; on a CPU, so that they are vectors.
    const bool on_cpu = owner_->processor() == Processor::cpu;
    const int across = std::min(largest, items.y == 1 && !on_cpu ? 128 : 32);
    return {across, items.y == 1 || on_cpu ? 1 : std::min(largest / across, 8)};
  }

  const Entry& entry_of(const std::string& name) {
    if (const auto known = entries_.find(name); known != entries_.end()) return known->second;
    Entry entry{create<Kernel>(name, clCreateKernel, program_.get(), name.c_str())};
    check(clGetKernelWorkGroupInfo(entry.kernel.get(), device_, CL_KERNEL_WORK_GROUP_SIZE,
                                   sizeof entry.largest_group, &entry.largest_group, nullptr),
          name);
    return entries_.emplace(name, std::move(entry)).first->second;
  }

  BuiltProgram program_;
  Device* owner_;
  cl_device_id device_;
  cl_command_queue queue_;
  std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace

std::shared_ptr<Program> build_program(Device& owner, cl_context context, cl_command_queue queue,
                                       const std::string& source) {
  const KeepSignals keep;
  const DeviceInfo& info = owner.info();
  cl_device_id device = opencl_handle(info);
  const std::string text = opencl_text(source);
  const std::string options = options_for(device);
  const std::string recipe = formatted("{}\n{}\n{}\n{}\n{}", info.name, text_of(device, CL_DEVICE_VERSION),
                                       text_of(device, CL_DRIVER_VERSION), options, text);
  BuiltProgram program = from_binary(context, device, find_binary(recipe), options);
  if (!program) {
    program = from_text(context, device, text, options);
    keep_binary(recipe, binary_of(program.get()));
  }
  return std::make_shared<OpenClProgram>(std::move(program), owner, queue);
}

}  // namespace warpglass::opencl
