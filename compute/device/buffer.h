// Typed arrays that free themselves: Buffer in a device's memory, and HostArray in the host's.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "compute/device/device.h"

namespace warpglass {

/// An array in a device's memory. It starts uninitialised.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  Buffer(Device& device, std::size_t count)
      : memory_(count > 0 ? device.allocate(count * sizeof(T)) : nullptr,
                {device.shared_from_this(), count}) {}
  Buffer(Device& device, std::span<const T> values) : Buffer(device, values.size()) { upload(values); }

  [[nodiscard]] Device& device() const { return *memory_.get_deleter().device; }
  [[nodiscard]] std::size_t size() const { return memory_ ? memory_.get_deleter().count : 0; }
  [[nodiscard]] std::size_t bytes() const { return size() * sizeof(T); }

  /// The address on the device, or OpenCL's handle. Only kernels may dereference it or add to it.
  [[nodiscard]] T* data() { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(memory_.get()); }

  void zero() { device().zero(data(), bytes()); }

  void copy_from(const Buffer& other) {
    check_range(0, other.size());
    device().copy(data(), other.data(), other.bytes());
  }

  /// Makes a copy on the device, which later changes to this buffer do not affect.
  [[nodiscard]] std::shared_ptr<const Buffer> saved() const {
    auto copy = std::make_shared<Buffer>(device(), size());
    copy->copy_from(*this);
    device().finish();
    return copy;
  }

  void upload(std::span<const T> values, std::size_t first = 0, Queue queue = Queue::solver) {
    check_range(first, values.size());
    if (!values.empty()) device().upload(data(), first * sizeof(T), std::as_bytes(values), queue);
  }

  [[nodiscard]] std::vector<T> download(std::size_t first, std::size_t count,
                                        Queue queue = Queue::solver) const {
    check_range(first, count);
    std::vector<T> values(count);
    if (count > 0)
      device().download(data(), first * sizeof(T), std::as_writable_bytes(std::span(values)), queue);
    return values;
  }
  [[nodiscard]] std::vector<T> download() const { return download(0, size()); }

 private:
  struct Release {
    std::shared_ptr<Device> device;
    std::size_t count;
    void operator()(void* memory) const { device->release(memory, count * sizeof(T)); }
  };

  void check_range(std::size_t first, std::size_t count) const {
    if (first + count > size()) throw std::out_of_range("a copy runs past the end of a buffer");
  }

  std::unique_ptr<void, Release> memory_{nullptr, Release{}};
};

/// An array on the host, which starts as zeros.
template <class T>
class HostArray {
 public:
  /// It is pinned if `pinned_by` is a device that can do that.
  HostArray(std::size_t count, Device* pinned_by)
      : pinned_(pinned_by != nullptr ? pinned_by->allocate_pinned(count * sizeof(T)) : nullptr),
        pageable_(pinned_ ? 0 : count),
        count_(count) {
    if (pinned_) std::ranges::fill(span(), T{});
  }

  [[nodiscard]] bool is_pinned() const { return pinned_ != nullptr; }
  [[nodiscard]] std::span<T> span() {
    return {pinned_ ? static_cast<T*>(pinned_.get()) : pageable_.data(), count_};
  }
  [[nodiscard]] std::span<const T> span() const {
    return {pinned_ ? static_cast<const T*>(pinned_.get()) : pageable_.data(), count_};
  }

 private:
  std::shared_ptr<void> pinned_;
  std::vector<T> pageable_;
  std::size_t count_;
};

}  // namespace warpglass
