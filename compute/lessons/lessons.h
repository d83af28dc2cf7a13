// The list of lessons.
#pragma once

#include "compute/lessons/lesson.h"

namespace warpglass::lessons {

const Lesson& index_space();
const Lesson& coalescing();
const Lesson& shared_memory();
const Lesson& divergence();
const Lesson& occupancy();
const Lesson& atomics();
const Lesson& transfers();
const Lesson& precision();

/// The lessons, in the order in which they are taught.
std::span<const Lesson* const> all_lessons();
const std::vector<SimulationType>& lesson_types();
/// The exercise that measures the ceilings, and then those of every lesson.
std::vector<Exercise> all_exercises();

}  // namespace warpglass::lessons
