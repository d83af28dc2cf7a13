#define PRECISION 1  // NOLINT(modernize-macro-to-enum): the kernels choose by it with #if.
#include "compute/nbody/cpu_loops.h"

const warpglass::CpuPulls warpglass::double_single_pulls = loops;
