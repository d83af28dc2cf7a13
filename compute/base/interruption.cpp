// Each thread keeps the test that its innermost Interruptible gave it.
#include "compute/base/interruption.h"

#include <utility>

namespace warpglass {
namespace {

thread_local std::function<bool()> current_test;

}  // namespace

Interruptible::Interruptible(std::function<bool()> is_unwanted)
    : outer_(std::exchange(current_test, std::move(is_unwanted))) {}

Interruptible::~Interruptible() { current_test = std::move(outer_); }

void throw_if_cancelled() {
  if (current_test && current_test()) throw Interrupted{};
}

}  // namespace warpglass
