#include "compute/base/interruption.h"

#include <utility>

namespace warpglass {
namespace {

thread_local std::function<bool()> judge;

}  // namespace

Interruptible::Interruptible(std::function<bool()> is_unwanted)
    : outer_(std::exchange(judge, std::move(is_unwanted))) {}

Interruptible::~Interruptible() { judge = std::move(outer_); }

void stop_if_unwanted() {
  if (judge && judge()) throw Interrupted{};
}

}  // namespace warpglass
