#pragma once

#include "compute/analysis/profiling/inspection.h"

namespace warpglass {

/// The name of the field in which that front shows.
const char* field_of(Front front);

Straddlers find_straddlers(const Field& field, Front front, const BlockLayout& layout);

}  // namespace warpglass
