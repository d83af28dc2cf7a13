#pragma once

#include "app/scene/scene.h"

namespace warpglass {

/// Finds what can be found wrong with a scene short of running it: a formula that does not parse, a file that
/// is missing, or bad recorded timings. Throws InputError, with the place of the key.
void proofread(const Scene& scene);

}  // namespace warpglass
