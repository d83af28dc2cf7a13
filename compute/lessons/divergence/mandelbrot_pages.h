#pragma once

#include "compute/lessons/divergence/exercises.h"
#include "compute/lessons/lesson.h"

namespace warpglass::lessons {

std::vector<FieldInfo> mandelbrot_fields();
/// With the lanes of one warp that straddles the edge of the set.
Page mandelbrot_page(const Classroom& classroom, const MandelbrotView& view, int pixels);
/// With the tiles that the adaptive kernel fills in.
Page adaptive_page(const Classroom& classroom, const MandelbrotView& view, int pixels);

}  // namespace warpglass::lessons
