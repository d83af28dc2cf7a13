#include "app/engine/run/history.h"

#include <atomic>

namespace warpglass {

History::History(Setup setup) : first(std::move(setup)) {
  static std::atomic<int> runs = 0;
  run = ++runs;
}

}  // namespace warpglass
