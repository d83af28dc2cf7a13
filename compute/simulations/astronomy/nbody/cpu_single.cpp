// The CPU's gravity loops in single precision.
#define PRECISION 0  // NOLINT(modernize-macro-to-enum): the kernels choose by it with #if.
#include "compute/simulations/astronomy/nbody/cpu_loops.h"

const warpglass::nbody::CpuLoops warpglass::nbody::single_loops = loops;
