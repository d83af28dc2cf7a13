#include "compute/device/opencl/opencl_device.h"

#include <atomic>

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/opencl/opencl_program.h"
#include "compute/device/opencl/platforms.h"
#include "compute/device/opencl/reductions.h"
#include "compute/device/recent_programs.h"
#include "compute/device/spare_blocks.h"

namespace warpglass::opencl {
namespace {

/// OpenCL 1.2 hands out no addresses, so a Buffer holds the handle in place of one.
cl_mem handle_of(const void* memory) { return static_cast<cl_mem>(const_cast<void*>(memory)); }

class OpenClDevice final : public Device {
 public:
  explicit OpenClDevice(const DeviceInfo& info)
      : Device(info),
        device_(opencl_handle(info)),
        context_(
            create<Context>("starting the device", clCreateContext, nullptr, 1, &device_, nullptr, nullptr)),
        solver_(make_queue(CL_QUEUE_PROFILING_ENABLE)),
        display_(make_queue(0)),
        feed_(make_queue(0)),
        scrap_(make_memory(sizeof(float))) {}
  OpenClDevice(const OpenClDevice&) = delete;
  OpenClDevice& operator=(const OpenClDevice&) = delete;
  ~OpenClDevice() override { clFinish(solver_.get()); }

  /// OpenCL does not say what other programs hold.
  [[nodiscard]] std::size_t free_bytes() const override {
    const std::size_t free = total_bytes_ - std::min<std::size_t>(total_bytes_, used_bytes_);
    return processor() == Processor::discrete_gpu ? free : std::min(free, free_host_bytes());
  }

  [[nodiscard]] bool has_double() const override {
    return fact_of<cl_device_fp_config>(device_, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
  }

  [[nodiscard]] int sm_count() const override {
    return static_cast<int>(fact_of<cl_uint>(device_, CL_DEVICE_MAX_COMPUTE_UNITS));
  }

  void* allocate(std::size_t bytes) override {
    void* memory = spares_.take(bytes);
    if (memory == nullptr) {
      const bool is_tight = used_bytes_ + spares_.bytes() + bytes > total_bytes_ / 2;
      spares_.trim(is_tight ? 0 : SpareBlocks::usual_count);
      memory = make_memory(bytes).release();
    }
    used_bytes_ += bytes;
    return memory;
  }

  void release(void* memory, std::size_t bytes) noexcept override {
    used_bytes_ -= bytes;
    spares_.keep(memory, bytes);
  }

  void zero(void* memory, std::size_t bytes) override { fill_with_zeros(handle_of(memory), bytes, nullptr); }

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes == 0) return;
    check(
        clEnqueueCopyBuffer(solver_.get(), handle_of(from), handle_of(to), 0, 0, bytes, 0, nullptr, nullptr),
        "copying on the device");
  }
  void upload(void* memory, std::size_t offset, Bytes from, Queue queue) override {
    check(clEnqueueWriteBuffer(queue_of(queue), handle_of(memory), CL_TRUE, offset, from.size(), from.data(),
                               0, nullptr, nullptr),
          "copying to the device");
    check(clFinish(queue_of(queue)), "running kernels");
  }
  void download(const void* memory, std::size_t offset, std::span<std::byte> to, Queue queue) override {
    check(clEnqueueReadBuffer(queue_of(queue), handle_of(memory), CL_TRUE, offset, to.size(), to.data(), 0,
                              nullptr, nullptr),
          "copying from the device");
  }

  void finish() override { check(clFinish(solver_.get()), "running kernels"); }

  std::chrono::duration<double> time(const std::function<void()>& work) override {
    const Event start = stamp();
    work();
    const Event stop = stamp();
    finish();
    return time_of(stop) - time_of(start);
  }

  double sum(const Buffer<float>& values) override { return opencl::sum(values); }
  Interval range(const Buffer<float>& values, const Buffer<float>* mask) override {
    return opencl::range(values, mask);
  }

  std::shared_ptr<Program> compile(const std::string& source) override {
    return programs_.find(source,
                          [&] { return build_program(*this, context_.get(), solver_.get(), source); });
  }

 private:
  [[nodiscard]] cl_command_queue queue_of(Queue queue) const {
    return (queue == Queue::solver ? solver_ : (queue == Queue::feed ? feed_ : display_)).get();
  }

  [[nodiscard]] CommandQueue make_queue(cl_command_queue_properties properties) const {
    return create<CommandQueue>("making a queue", clCreateCommandQueue, context_.get(), device_, properties);
  }

  [[nodiscard]] Memory make_memory(std::size_t bytes) const {
    cl_int status = CL_SUCCESS;
    Memory memory(clCreateBuffer(context_.get(), CL_MEM_READ_WRITE, bytes, nullptr, &status));
    if (status == CL_INVALID_BUFFER_SIZE) {
      const auto most = static_cast<double>(fact_of<cl_ulong>(device_, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
      throw DeviceError(Backend::opencl, DeviceError::Kind::out_of_memory,
                        formatted("this size needs an array of {}B, but OpenCL allows {}B on the {}",
                                  si_text(static_cast<double>(bytes)), si_text(most), name()));
    }
    check(status, "allocating memory");
    return memory;
  }

  void fill_with_zeros(cl_mem memory, std::size_t bytes, cl_event* done) {
    if (bytes == 0) return;
    const cl_uint zeros = 0;
    check(clEnqueueFillBuffer(solver_.get(), memory, &zeros, bytes % sizeof zeros == 0 ? sizeof zeros : 1, 0,
                              bytes, 0, nullptr, done),
          "clearing memory");
  }

  /// A tiny real command: some drivers give a marker no time.
  Event stamp() {
    cl_event event = nullptr;
    fill_with_zeros(scrap_.get(), sizeof(float), &event);
    Event owned(event);
    check(clFlush(solver_.get()), "starting a timer");
    return owned;
  }

  static std::chrono::nanoseconds time_of(const Event& event) {
    cl_ulong nanoseconds = 0;
    check(clGetEventProfilingInfo(event.get(), CL_PROFILING_COMMAND_END, sizeof nanoseconds, &nanoseconds,
                                  nullptr),
          "reading a timer");
    return std::chrono::nanoseconds(nanoseconds);
  }

  cl_device_id device_;
  Context context_;
  CommandQueue solver_;
  CommandQueue display_;
  CommandQueue feed_;
  Memory scrap_;
  std::size_t total_bytes_ = fact_of<cl_ulong>(device_, CL_DEVICE_GLOBAL_MEM_SIZE);
  std::atomic<std::size_t> used_bytes_ = 0;
  SpareBlocks spares_{[](void* memory) { clReleaseMemObject(handle_of(memory)); }};
  RecentPrograms programs_;
};

}  // namespace
}  // namespace warpglass::opencl

std::shared_ptr<warpglass::Device> warpglass::open_opencl_device(const DeviceInfo& info) {
  auto device = std::make_shared<opencl::OpenClDevice>(info);
  // A driver that is listed may still be half installed.
  if (device->sum(Buffer<float>(*device, std::vector<float>{1, 2, 3})) != 6) {
    throw DeviceError(Backend::opencl, DeviceError::Kind::unusable,
                      formatted("OpenCL gives wrong answers on the {}. {}", info.name, opencl_remedy));
  }
  return device;
}
