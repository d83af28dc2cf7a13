// CopiedBuffer: a Buffer that can be copied, which a plain one cannot.
#pragma once

#include "compute/device/buffer.h"

namespace warpglass {

/// A buffer that is copied along with its owner, so that a copy of the owner is a checkpoint.
template <class T>
class CopiedBuffer {
 public:
  CopiedBuffer() = default;
  explicit CopiedBuffer(Buffer<T> buffer) : buffer_(std::move(buffer)) {}
  CopiedBuffer(const CopiedBuffer& other) {
    if (other->size() == 0) return;
    buffer_ = Buffer<T>(other->device(), other->size());
    buffer_.copy_from(*other);
    buffer_.device().finish();
  }
  CopiedBuffer(CopiedBuffer&&) noexcept = default;
  CopiedBuffer& operator=(const CopiedBuffer& other) { return *this = CopiedBuffer(other); }
  CopiedBuffer& operator=(CopiedBuffer&&) noexcept = default;

  ~CopiedBuffer() = default;

  Buffer<T>& operator*() { return buffer_; }
  const Buffer<T>& operator*() const { return buffer_; }
  Buffer<T>* operator->() { return &buffer_; }
  const Buffer<T>* operator->() const { return &buffer_; }

 private:
  Buffer<T> buffer_;
};

}  // namespace warpglass
