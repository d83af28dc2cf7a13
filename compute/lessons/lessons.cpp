// Lists the lessons for the registry and for `bench`. A new lesson needs a line here.
#include "compute/lessons/lessons.h"

#include "compute/lessons/timings.h"

namespace warpglass::lessons {

std::span<const Lesson* const> all_lessons() {
  static const std::array all{&index_space(), &coalescing(), &shared_memory(), &divergence(),
                              &occupancy(),   &atomics(),    &transfers(),     &precision()};
  return all;
}

const std::vector<SimulationType>& lesson_types() {
  static const auto types = [] {
    std::vector<SimulationType> made;
    made.reserve(all_lessons().size());
    for (const Lesson* lesson : all_lessons()) made.push_back(type_of(*lesson));
    return made;
  }();
  return types;
}

std::vector<Exercise> all_exercises() {
  std::vector<Exercise> all{machine_exercise()};
  for (const Lesson* lesson : all_lessons())
    all.insert(all.end(), lesson->exercises.begin(), lesson->exercises.end());
  return all;
}

}  // namespace warpglass::lessons
