#include "compute/device/device.h"

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

void require(double needed, std::size_t free, const std::string& where) {
  if (needed <= static_cast<double>(free)) return;
  throw InputError(formatted("this size needs {}B of memory, but {} has {}B free; choose a smaller one",
                             si_text(needed), where, si_text(static_cast<double>(free))));
}

}  // namespace

void Device::require_memory(double device_bytes, double host_bytes) const {
  if (backend() != Backend::cpu) require(device_bytes, free_bytes(), name());
  if (processor() != Processor::discrete_gpu) host_bytes += device_bytes;
  require(host_bytes, free_host_bytes(), "this computer");
}

double Device::max_work_per_launch() const {
  // A tenth of a second or two, on the slowest of each kind.
  return processor() == Processor::discrete_gpu ? 2e10 : 1e9;
}

}  // namespace warpglass
