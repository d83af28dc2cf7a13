
#include "compute/base/format.h"
#include "compute/lessons/divergence/exercises.h"
#include "compute/lessons/kit.h"

namespace warpglass::lessons {
namespace {

constexpr std::string_view file = "divergence/branch_kernels.h";
constexpr int turns = 600;

template <class Step>
unsigned after_turns(int item, const Step& step) {
  auto x = static_cast<unsigned>(item);
  for (int turn = 0; turn < turns; ++turn) x = step(x);
  return x;
}

Rig paths_rig(Device& device) {
  const Kit kit(device, file);
  return [kit, results = kit.room_for<unsigned>(kit.count(21))](int series, int place) {
    const auto count = static_cast<int>(results->size());
    const int paths = path_counts.at(place);
    const int alike = series == 0 ? 1 : warp_size;
    const double seconds = kit.seconds_of(
        [&] { kit.run("take_paths", count, Kit::usual_group, paths, alike, turns, *results); });
    kit.check(*results, count,
              [&](int i) { return after_turns(i, [&](unsigned x) { return churn(x, i / alike % paths); }); });
    return Reading{seconds, 1.0 * count * turns};
  };
}

Rig predication_rig(Device& device) {
  const Kit kit(device, file);
  return [kit, results = kit.room_for<unsigned>(kit.count(22))](int series, int place) {
    const auto count = static_cast<int>(results->size());
    const int alike = place == 0 ? warp_size : 1;
    results->zero();
    const double seconds = kit.seconds_of([&] {
      kit.run(series == 0 ? "choose_by_branch" : "choose_by_predicate", count, Kit::usual_group, alike, turns,
              *results);
    });
    kit.check(*results, count, [&](int i) {
      return after_turns(i,
                         [&](unsigned x) { return i / alike % 2 == 0 ? churn(x, 1) : churn_otherwise(x); });
    });
    return Reading{seconds, 1.0 * count * turns};
  };
}

}  // namespace

const Exercise& paths_exercise() {
  static const Exercise exercise{
      .name = "paths",
      .title = "Time for the same work",
      .across = "paths",
      .cases = labels_of(path_counts),
      .series = {"lanes differ", "only warps differ"},
      .work_unit = "turns",
      .rig = paths_rig,
      .model =
          [](const Readings& readings, int series, int place) {
            return readings.at(0, 0).seconds * (series == 0 ? path_counts.at(place) : 1);
          },
      .model_note = "the time for one path, times the paths in a warp",
      .question =
          "Every item takes one of 32 equally long paths. What does that cost if neighbouring lanes differ? "
          "And if only whole warps do?",
      .is_asked = [](int /*series*/, int place) { return place > 0; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "{} the time when lanes differ, and {} when only warps do. It is not the branch that costs, "
                "but disagreement within a warp.",
                times_text(readings.ratio(0, 5, 0, 0)), times_text(readings.ratio(1, 5, 0, 0)));
          }};
  return exercise;
}

const Exercise& predication_exercise() {
  static const Exercise exercise{
      .name = "predication",
      .title = "Time for an if with two sides",
      .cases = {"lanes agree", "lanes differ"},
      .series = {"a branch", "both sides, then choose"},
      .work_unit = "turns",
      .rig = predication_rig,
      .model = [](const Readings& readings, int series,
                  int place) { return readings.at(0, 0).seconds * (series == 0 && place == 0 ? 1 : 2); },
      .model_note = "the time for one side, times the sides that a warp runs",
      .question =
          "A kernel can avoid a branch by working out both sides and keeping one. When does that pay?",
      .is_asked = [](int series, int place) { return series + place > 0; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "a branch on which lanes differ takes {} the time of one on which they agree, and choosing "
                "takes {} either way. It saves only the jump, so it pays when the sides are short.",
                times_text(readings.ratio(0, 1, 0, 0)), times_text(readings.ratio(1, 1, 0, 0)));
          }};
  return exercise;
}

}  // namespace warpglass::lessons
