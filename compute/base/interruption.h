// Cancels a long step from inside. Most work comes in slices of milliseconds, but a single step can take
// minutes.
#pragma once

#include <functional>

namespace warpglass {

/// This is not a std::exception, so that nothing takes it for a failure. The simulation that threw it is left
/// halfway through a step, and must be restored or dropped.
struct Interrupted {};

/// While one of these exists, `throw_if_cancelled` on the same thread asks `is_unwanted` whether to throw.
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
void throw_if_cancelled();

}  // namespace warpglass
