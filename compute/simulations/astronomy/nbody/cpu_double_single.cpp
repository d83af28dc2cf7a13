// The CPU's gravity loops in double-single precision.
#define PRECISION 1  // NOLINT(modernize-macro-to-enum): the kernels choose by it with #if.
#include "compute/simulations/astronomy/nbody/cpu_loops.h"

const warpglass::nbody::CpuLoops warpglass::nbody::double_single_loops = loops;
