// shoot_rays, tuned for each back end. Both shoot `passes` passes, from `first_pass` on.
#pragma once

#include "compute/device/buffer.h"
#include "compute/simulations/astronomy/microlensing/lens_kernels.h"

namespace warpglass::microlensing {

void shoot_on_cuda(Shooting shooting, int first_pass, int passes, Leg leg, const Buffer<Star>& stars,
                   Buffer<float>& bends, Buffer<unsigned>& counts);
void shoot_on_cpu(Shooting shooting, int first_pass, int passes, const Buffer<Star>& stars,
                  Buffer<unsigned>& counts);

}  // namespace warpglass::microlensing
