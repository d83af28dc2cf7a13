#pragma once

#include "compute/data/sketch.h"
#include "compute/lessons/atomics/exercises.h"

namespace warpglass::lessons {

/// Each item starts `lag` turns after the one before.
void draw_race(Sketch& sketch, int lag, double done);
void draw_barrier(Sketch& sketch, int lag, double done);
void draw_reduction(Sketch& sketch, Reduction rung, double done);
void draw_histogram(Sketch& sketch, int bins, double done);
/// `pass` counts from 1.
void draw_radix_pass(Sketch& sketch, int pass, double done);

}  // namespace warpglass::lessons
