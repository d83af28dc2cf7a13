#pragma once

#include "compute/lessons/lesson.h"

namespace warpglass::lessons {

/// The readings beside the model. Until `reveal`, those that the question is about are hidden.
void draw_chart(Sketch& sketch, const Page& page, const Readings& readings, bool reveal);

/// With no readings, they are still being taken.
void draw_question(Sketch& sketch, const Exercise& exercise, const Readings* readings, bool reveal);

}  // namespace warpglass::lessons
