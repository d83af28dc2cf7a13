// The direct method's shoot_rays, tuned for CUDA and for the CPU. Each shoots `passes` passes, from
// `first_pass` on.
#pragma once

#include "compute/device/buffer.h"
#include "compute/simulations/astronomy/microlensing/shooting/lens_kernels.h"

namespace warpglass::microlensing {

void shoot_on_cuda(RayLattice lattice, int first_pass, int passes, StarRange range, const Buffer<Star>& stars,
                   Buffer<float>& alphas, Buffer<unsigned>& counts);
void shoot_on_cpu(RayLattice lattice, int first_pass, int passes, const Buffer<Star>& stars,
                  Buffer<unsigned>& counts);

}  // namespace warpglass::microlensing
