// The card that asks a lesson's question, and reveals its answer.
#include <algorithm>

#include "compute/lessons/chart.h"

namespace warpglass::lessons {

void draw_question(Sketch& sketch, const Exercise& exercise, const Readings* readings, bool reveal) {
  Box box = sketch.room().inset(6, 4);
  sketch.fill(box, {Ink::plate});
  sketch.fill(Box(box).take_left(3), {Ink::accent});
  box = box.inset(16, 10);
  Box head = box.take_top(26);
  sketch.button(head.take_right(reveal ? 64 : 96), reveal ? "Hide" : "Reveal", {{"reveal", !reveal}});
  sketch.write(head, reveal ? "Revealed" : "Predict",
               {.ink = Ink::accent, .size = 16, .face = Lettering::Face::strong});
  box.take_top(5);
  if (!reveal) {
    sketch.write(box, exercise.question, {.size = 24, .wraps = true});
    return;
  }
  if (box.height() > 120)
    box.top = sketch
                  .write(Box(box).take_top(0.3 * box.height()), exercise.question,
                         {.ink = Ink::quiet, .size = 15, .wraps = true})
                  .bottom +
              7;
  const bool has_timings = readings != nullptr &&
                           std::ranges::any_of(readings->all, [](Reading each) { return each.seconds > 0; });
  std::string answer = readings != nullptr ? "There are no timings to settle it." : "Timing the kernels…";
  if (has_timings)
    answer = (readings->is_measured ? "Measured: " : "Recorded: ") + exercise.answer(*readings);
  sketch.write(box, answer, {.size = 21, .wraps = true});
}

}  // namespace warpglass::lessons
