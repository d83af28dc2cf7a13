// Most work comes in slices of milliseconds. This is for a single step that can take minutes.
#pragma once

#include <functional>

namespace warpglass {

/// No std::exception, so that nothing takes it for a failure. The simulation that it came from is left
/// halfway through a step, and must be restored or dropped.
struct Interrupted {};

/// While one lives, `is_unwanted` decides for its thread's calls of `stop_if_unwanted`.
class Interruptible {
 public:
  explicit Interruptible(std::function<bool()> is_unwanted);
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible();

 private:
  std::function<bool()> outer_;
};

/// Throws Interrupted if nobody waits for the present work any more.
void stop_if_unwanted();

}  // namespace warpglass
