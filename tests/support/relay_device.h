// A device that passes every call on to a real one. Tests derive from it to watch calls, or to make them
// fail.
#pragma once

#include "compute/core/simulation.h"
#include "compute/device/event.h"

namespace warpglass::test {

/// Lets a real device do the work, and counts the memory in use.
class RelayDevice : public Device {
 public:
  RelayDevice(std::shared_ptr<Device> real, DeviceInfo info)
      : Device(std::move(info)), real_(std::move(real)) {}

  std::size_t bytes_in_use = 0;
  std::size_t max_bytes = 0;

  [[nodiscard]] std::size_t free_bytes() const override { return real_->free_bytes(); }
  void* allocate(std::size_t bytes) override {
    max_bytes = std::max(max_bytes, bytes_in_use += bytes);
    return real_->allocate(bytes);
  }
  void release(void* memory, std::size_t bytes) noexcept override {
    bytes_in_use -= bytes;
    real_->release(memory, bytes);
  }
  void zero(void* memory, std::size_t bytes) override { real_->zero(memory, bytes); }
  void copy(void* to, const void* from, std::size_t bytes) override { real_->copy(to, from, bytes); }
  void upload(void* memory, std::size_t offset, Bytes from, Queue queue) override {
    real_->upload(memory, offset, from, queue);
  }
  void download(const void* memory, std::size_t offset, std::span<std::byte> to, Queue queue) override {
    real_->download(memory, offset, to, queue);
  }
  void finish() override { real_->finish(); }
  std::unique_ptr<NativeEvent> make_event() override { return real_->make_event(); }
  double sum(const Buffer<float>& values) override { return real_->sum(values); }
  Interval range(const Buffer<float>& values, const Buffer<float>* mask) override {
    return real_->range(values, mask);
  }
  std::shared_ptr<Program> compile(const std::string& source) override { return real_->compile(source); }

 private:
  std::shared_ptr<Device> real_;
};

}  // namespace warpglass::test
