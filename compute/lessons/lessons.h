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

/// In the order in which they are taught.
std::span<const Lesson* const> all_lessons();
const std::vector<SimulationType>& lesson_types();
/// The ceilings, and then every lesson's.
std::vector<Exercise> all_exercises();

}  // namespace warpglass::lessons
