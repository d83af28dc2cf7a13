// Readback: fetches finished frames from the GPU without stalling it.
#pragma once

#include <deque>
#include <memory>

#include "render/gl/canvas.h"

namespace warpglass {

/// Brings pictures back from the GPU without waiting for it. glReadPixels into a buffer object only queues
/// a copy, and a fence tells when that is done.
class Readback {
 public:
  void start(const Canvas& canvas);

  [[nodiscard]] std::size_t pending() const { return pending_.size(); }
  /// Whether take() would return at once.
  [[nodiscard]] bool ready() const;
  /// The oldest picture. Waits for it if it must. It reuses the memory of `spent`, since faulting in fresh
  /// pages costs more than the copy.
  Bitmap take(Bitmap spent = {});

 private:
  struct Transfer {
    gl::Object buffer{gl::Kind::buffer};
    Size size{0, 0};
    std::shared_ptr<void> fence;
  };

  std::deque<Transfer> pending_;
  std::vector<Transfer> spare_;
};

}  // namespace warpglass
