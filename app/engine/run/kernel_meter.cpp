#include "app/engine/run/kernel_meter.h"

namespace warpglass {

void KernelMeter::advance(Device& device, Simulation& simulation, const Goal& goal) {
  const Progress before = simulation.progress();
  time_ += device.time([&] { simulation.advance(goal); });
  const Progress after = simulation.progress();
  steps_ += static_cast<double>(after.steps - before.steps);
  work_ += after.work - before.work;
}

void KernelMeter::fade(double kept) {
  time_ *= kept;
  steps_ *= kept;
  work_ *= kept;
}

}  // namespace warpglass
