// Builds a program from the cache or from text, and launches its kernels in blocks that the device allows.
#include "compute/device/opencl/opencl_program.h"

#include <algorithm>
#include <array>
#include <map>

#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/driver_advice.h"
#include "compute/device/kernel_text.h"
#include "compute/device/launch_log.h"
#include "compute/device/opencl/opencl_device.h"
#include "compute/device/program_cache.h"

namespace warpglass::opencl {
namespace {

std::string options_for(cl_device_id device) {
  // -cl-fast-relaxed-math is left out: it assumes that there is no NaN, and reorders compensated sums.
  const std::string options =
      "-cl-std=CL1.2 -w -cl-mad-enable -cl-denorms-are-zero -cl-single-precision-constant";
  // OpenCL promises no accuracy for native_sin and its kin. NVIDIA's are the instructions that CUDA uses.
  constexpr cl_uint nvidia = 0x10DE;
  return device_info<cl_uint>(device, CL_DEVICE_VENDOR_ID) == nvidia ? options + " -DNATIVE_MATH" : options;
}

/// Returns null if the driver rejects the binary.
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

struct Build {
  BuiltProgram program;  ///< Null if the compiler rejected the text.
  std::string log;
};

Build try_to_build(cl_context context, cl_device_id device, const std::string& text,
                   const std::string& options) {
  const char* characters = text.c_str();
  auto program =
      create<BuiltProgram>("reading kernels", clCreateProgramWithSource, context, 1, &characters, nullptr);
  const cl_int status = clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr);
  if (status != CL_BUILD_PROGRAM_FAILURE) {
    check(status, "compiling kernels");
    return {std::move(program)};
  }
  std::size_t size = 0;
  clGetProgramBuildInfo(program.get(), device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::string log(size, '\0');
  clGetProgramBuildInfo(program.get(), device, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
  log.resize(std::min(log.find('\0'), size));
  return {nullptr, std::move(log)};
}

/// Whether the source only defines constants and includes the program's own kernel files.
bool is_built_in(std::string_view source) {
  return std::ranges::all_of(split_lines(source), [](std::string_view line) {
    return line.empty() || line.starts_with("#define ") || line.starts_with("#include \"compute/");
  });
}

BuiltProgram from_text(cl_context context, cl_device_id device, const std::string& text,
                       const std::string& options, bool is_known_good) {
  Build build = try_to_build(context, device, text, options);
  if (build.program) return std::move(build.program);
  // A driver that rejects a built-in kernel is at fault, and another device may do better.
  if (is_known_good) throw_broken_compiler(build.log);
  // The test on opening may have come from the cache, so it does not prove that the compiler works today.
  if (!try_to_build(context, device, "__kernel void do_nothing(void) {}\n", options).program)
    throw_broken_compiler(build.log);
  throw CompileError("OpenCL", std::move(build.log));
}

/// Returns an empty string if the driver does not give out binaries.
std::string binary_of(cl_program program) {
  std::size_t size = 0;
  clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
  std::string binary(size, '\0');
  char* bytes = binary.data();
  const cl_int status =
      clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, static_cast<void*>(&bytes), nullptr);
  return status == CL_SUCCESS ? binary : "";
}

/// The most threads that a block may have along x and along y. Their product has a limit of its own.
Size max_block_sides(cl_device_id device) {
  std::vector<std::size_t> sides(
      std::max<cl_uint>(device_info<cl_uint>(device, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS), 2));
  check(clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sides.size() * sizeof(std::size_t),
                        sides.data(), nullptr),
        "asking about the device");
  return {static_cast<int>(sides[0]), static_cast<int>(sides[1])};
}

class OpenClProgram final : public Program {
 public:
  OpenClProgram(BuiltProgram program, Device& owner, cl_command_queue queue)
      : program_(std::move(program)), owner_(&owner), device_(opencl_handle(owner.info())), queue_(queue) {}

  void launch(std::string_view kernel, Size threads, std::span<const Bytes> arguments) override {
    const Entry& entry = entry_of(formatted("run_{}", kernel));
    cl_kernel function = entry.kernel.get();
    cl_uint position = 0;
    for (const int bound : {threads.x, threads.y})
      check(clSetKernelArg(function, position++, sizeof bound, &bound), kernel);
    for (const Bytes argument : arguments)
      check(clSetKernelArg(function, position++, argument.size(), argument.data()), kernel);

    const Size shape = block_for(threads, static_cast<int>(entry.max_block_threads));
    const std::array<std::size_t, 2> block{static_cast<std::size_t>(shape.x),
                                           static_cast<std::size_t>(shape.y)};
    const auto rounded_up = [](std::size_t count, std::size_t step) {
      return (count + step - 1) / step * step;
    };
    // An integrated GPU can hold a grid that it would take seconds over, so a vast one goes in bands.
    constexpr std::size_t max_threads = 1 << 25;
    const std::size_t band = rounded_up(max_threads / threads.x + 1, block[1]);
    const std::size_t rows = rounded_up(threads.y, block[1]);
    logged(owner_, {kernel, plain_layout(threads, shape)}, [&] {
      for (std::array<std::size_t, 2> first{}; first[1] < rows; first[1] += band) {
        const std::array count{rounded_up(threads.x, block[0]), std::min(band, rows - first[1])};
        check(clEnqueueNDRangeKernel(queue_, function, 2, first.data(), count.data(), block.data(), 0,
                                     nullptr, nullptr),
              kernel);
        if (band < rows) check(clFlush(queue_), kernel);
      }
    });
  }

  [[nodiscard]] int max_block_size(std::string_view kernel) override {
    return std::min(static_cast<int>(entry_of(std::string(kernel)).max_block_threads), max_sides_.x);
  }

  void launch_blocks(std::string_view kernel, Size blocks, int block_size,
                     std::span<const Bytes> arguments) override {
    if (const std::string obstacle = block_size_obstacle(owner_->info(), *this, kernel, block_size);
        !obstacle.empty())
      throw DeviceError(Backend::opencl, DeviceError::Kind::block_too_large, obstacle);
    cl_kernel function = entry_of(std::string(kernel)).kernel.get();
    cl_uint position = 0;
    for (const Bytes argument : arguments)
      check(clSetKernelArg(function, position++, argument.size(), argument.data()), kernel);
    const std::array<std::size_t, 2> block{static_cast<std::size_t>(block_size), 1};
    const std::array<std::size_t, 2> threads{block[0] * blocks.x, static_cast<std::size_t>(blocks.y)};
    logged(owner_, {kernel, plain_layout({blocks.x * block_size, blocks.y}, {block_size, 1})}, [&] {
      check(clEnqueueNDRangeKernel(queue_, function, 2, nullptr, threads.data(), block.data(), 0, nullptr,
                                   nullptr),
            kernel);
    });
  }

 private:
  struct Entry {
    Kernel kernel;
    std::size_t max_block_threads = 1;
  };

  [[nodiscard]] Size block_for(Size threads, int max_threads) const {
    if (const auto requested = BlockShape::requested_for(threads);
        requested && requested->x * requested->y <= max_threads && requested->x <= max_sides_.x &&
        requested->y <= max_sides_.y)
      return *requested;
    // A block lies along x, so that its loads coalesce on a GPU and become vector loads on a CPU.
    const bool on_cpu = owner_->processor() == Processor::cpu;
    const int across = std::min({max_threads, max_sides_.x, threads.y == 1 && !on_cpu ? 128 : 32});
    return {across, threads.y == 1 || on_cpu ? 1 : std::min({max_threads / across, max_sides_.y, 8})};
  }

  const Entry& entry_of(const std::string& name) {
    if (const auto known = entries_.find(name); known != entries_.end()) return known->second;
    Entry entry{create<Kernel>(name, clCreateKernel, program_.get(), name.c_str())};
    check(clGetKernelWorkGroupInfo(entry.kernel.get(), device_, CL_KERNEL_WORK_GROUP_SIZE,
                                   sizeof entry.max_block_threads, &entry.max_block_threads, nullptr),
          name);
    // A driver may answer with the size that the kernel asks for, although the device cannot give it.
    entry.max_block_threads =
        std::min(entry.max_block_threads, device_info<std::size_t>(device_, CL_DEVICE_MAX_WORK_GROUP_SIZE));
    return entries_.emplace(name, std::move(entry)).first->second;
  }

  BuiltProgram program_;
  Device* owner_;
  cl_device_id device_;
  cl_command_queue queue_;
  Size max_sides_ = max_block_sides(device_);
  std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace

void throw_broken_compiler(std::string_view log) {
  throw DeviceError(Backend::opencl, DeviceError::Kind::unusable,
                    formatted("the OpenCL driver could not compile a kernel ({}). {}",
                              trimmed(log.substr(0, 600)), opencl_advice()));
}

std::shared_ptr<Program> build_program(Device& owner, cl_context context, cl_command_queue queue,
                                       const std::string& source) {
  const KeepSignals keep;
  const DeviceInfo& info = owner.info();
  cl_device_id device = opencl_handle(info);
  const std::string text = opencl_text(source);
  const std::string options = options_for(device);
  const std::string key =
      formatted("{}\n{}\n{}\n{}\n{}", info.name, device_info_text(device, CL_DEVICE_VERSION),
                device_info_text(device, CL_DRIVER_VERSION), options, text);
  BuiltProgram program = from_binary(context, device, load_cached_binary(key), options);
  if (!program) {
    program = from_text(context, device, text, options, is_built_in(source));
    save_cached_binary(key, binary_of(program.get()));
  }
  return std::make_shared<OpenClProgram>(std::move(program), owner, queue);
}

}  // namespace warpglass::opencl
