// OpenCL 1.2's C interface, with owners for its handles and exceptions for its errors.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <csignal>
#include <memory>
#include <string>
#include <string_view>

#include "compute/base/owned.h"

namespace warpglass::opencl {

using Context = Owned<cl_context, clReleaseContext>;
using CommandQueue = Owned<cl_command_queue, clReleaseCommandQueue>;
using Memory = Owned<cl_mem, clReleaseMemObject>;
using Event = Owned<cl_event, clReleaseEvent>;
using BuiltProgram = Owned<cl_program, clReleaseProgram>;
using Kernel = Owned<cl_kernel, clReleaseKernel>;

/// Throws DeviceError unless `status` is success. `action` says what was being done.
void check(cl_int status, std::string_view action);

/// Calls one of the clCreate functions, whose last argument is its status.
template <class Owner, class Create, class... Arguments>
Owner create(std::string_view action, Create function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  Owner made(function(arguments..., &status));
  check(status, action);
  return made;
}

/// A driver's compiler may take over signals, as LLVM does, and then Ctrl-C would cut a file short. This puts
/// back the handlers that there were when it was made.
class KeepSignals {
 public:
  KeepSignals() {
    for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals.at(i), nullptr, &actions_.at(i));
  }
  KeepSignals(const KeepSignals&) = delete;
  KeepSignals& operator=(const KeepSignals&) = delete;
  ~KeepSignals() {
    for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals.at(i), &actions_.at(i), nullptr);
  }

 private:
  static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
  std::array<struct sigaction, signals.size()> actions_{};
};

/// These two call clGetDeviceInfo. They return zero, or empty text, if the device does not answer.
template <class T>
T device_info(cl_device_id device, cl_device_info query) {
  T value{};
  clGetDeviceInfo(device, query, sizeof value, static_cast<void*>(&value), nullptr);
  return value;
}
std::string device_info_text(cl_device_id device, cl_device_info query);

}  // namespace warpglass::opencl
