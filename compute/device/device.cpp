// The parts of devices, programs, events and their errors that are the same on every back end.
#include "compute/device/device.h"

#include <array>
#include <stdexcept>
#include <utility>
#include <vector>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/buffer.h"
#include "compute/device/event.h"

namespace warpglass {
namespace {

void require_free_bytes(double needed, std::size_t free, const std::string& where) {
  if (needed <= static_cast<double>(free)) return;
  throw InputError(formatted("this size needs {}B of memory, but {} has {}B free; choose a smaller one",
                             si_text(needed), where, si_text(static_cast<double>(free))));
}

}  // namespace

std::string_view name_of(Backend backend) {
  return std::array{"cpu", "cuda", "opencl"}.at(static_cast<std::size_t>(backend));
}

std::string_view label_of(Backend backend) {
  return std::array{"CPU", "CUDA", "OpenCL"}.at(static_cast<std::size_t>(backend));
}

std::string DeviceInfo::id() const {
  std::string text = backend == Backend::cpu ? "cpu" : formatted("{}:{}", name_of(backend), index);
  for (const DeviceInfo& partner : partners) text += "+" + partner.id();
  return text;
}

std::vector<DeviceInfo> DeviceInfo::members() const {
  std::vector<DeviceInfo> all{*this};
  all.front().partners.clear();
  all.insert(all.end(), partners.begin(), partners.end());
  return all;
}

bool DeviceInfo::shares_hardware_with(const DeviceInfo& other) const {
  return (processor == Processor::cpu && other.processor == Processor::cpu) ||
         (backend == other.backend && index == other.index) || (!card.empty() && card == other.card);
}

Device::Device(DeviceInfo info) : info_(std::move(info)), partners_(info_.partners.size()) {}

CompileError::CompileError(std::string_view compiler, std::string log)
    : RunError(formatted("{} could not compile a kernel:\n{}", compiler,
                         trimmed(std::string_view(log).substr(0, max_quoted_bytes)))),
      log_(std::move(log)) {}

bool stops_device(const std::exception& error) {
  const auto* fault = dynamic_cast<const DeviceError*>(&error);
  return fault != nullptr && fault->kind() != DeviceError::Kind::out_of_memory &&
         fault->kind() != DeviceError::Kind::block_too_large;
}

std::string block_size_obstacle(const DeviceInfo& device, Program& program, std::string_view kernel,
                                int block_size) {
  const int allowed = program.max_block_size(kernel);
  if (block_size <= allowed) return "";
  return formatted("the kernel {} needs blocks of {} threads, but {} allows {} on the {}", kernel, block_size,
                   label_of(device.backend), allowed, device.name);
}

void Program::launch_3d(std::string_view kernel, Size3 threads, std::span<const Bytes> arguments) {
  // The entry point takes the rows in a layer before the kernel's own arguments, and works out y and z.
  std::vector<Bytes> all{std::as_bytes(std::span(&threads.y, 1))};
  all.insert(all.end(), arguments.begin(), arguments.end());
  launch(kernel, stacked_layers(threads), all);
}

Size stacked_layers(Size3 threads) {
  constexpr std::int64_t max_rows = 1 << 30;
  if (std::int64_t{threads.y} * threads.z > max_rows)
    throw std::length_error("a 3D launch has too many rows");
  return {threads.x, threads.y * threads.z};
}

DeviceEvent::DeviceEvent(Device& device) : device_(device.shared_from_this()), native_(device.make_event()) {}

void DeviceEvent::record(Queue queue) {
  native_->record(queue);
  is_recorded_ = true;
}

bool DeviceEvent::has_happened() const { return !is_recorded_ || native_->has_happened(); }

void DeviceEvent::wait() const {
  if (is_recorded_) native_->wait();
}

void DeviceEvent::make_wait(Queue queue) const {
  if (is_recorded_) native_->make_wait(queue);
}

std::chrono::duration<double> DeviceEvent::time_since(const DeviceEvent& earlier) const {
  if (!is_recorded_ || !earlier.is_recorded_ || device_ != earlier.device_)
    throw std::logic_error("only two events that were recorded on one device have a time between them");
  wait();
  earlier.wait();
  return native_->time_since(*earlier.native_);
}

std::chrono::duration<double> Device::time(const std::function<void()>& work) {
  // Each call has its own events, since `work` may time a part of itself.
  DeviceEvent start(*this);
  DeviceEvent stop(*this);
  start.record();
  work();
  stop.record();
  return stop.time_since(start);
}

void Device::require_memory(double device_bytes, double host_bytes) const {
  if (backend() != Backend::cpu) require_free_bytes(device_bytes, free_bytes(), name());
  if (processor() != Processor::discrete_gpu) host_bytes += device_bytes;
  require_free_bytes(host_bytes, free_host_bytes(), "this computer");
}

void Device::repeat_while(const Buffer<int>& flag, const std::function<void()>& work) {
  while (flag.download(0, 1).front() != 0) work();
}

double Device::max_work_per_launch() const {
  // This takes 0.1 to 0.2 s on the slowest processor of each kind.
  return processor() == Processor::discrete_gpu ? 2e10 : 1e9;
}

}  // namespace warpglass
