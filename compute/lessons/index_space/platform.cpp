#include "compute/lessons/index_space/platform.h"

#include <array>
#include <cmath>

#include "compute/base/format.h"
#include "compute/lessons/figures.h"

namespace warpglass::lessons {
namespace {

enum Step : std::uint8_t { opening, building, sending, launching, fetching, steps };

Box draw_case(Sketch& sketch, Box box, const std::string& name) {
  sketch.fill(box, {Ink::plate});
  box = box.inset(8, 5);
  sketch.write(box.take_top(18), name, {.ink = Ink::quiet, .size = 14});
  return box;
}

/// Each of a, b and c is there, or not yet.
void draw_vectors(Sketch& sketch, Box box, bool has_inputs, bool has_sum) {
  for (int vector = 0; vector < 3; ++vector) {
    const bool is_there = vector < 2 ? has_inputs : has_sum;
    const Box cell = box.row(vector, 3).inset(0, 2);
    sketch.fill(cell, is_there ? Paint{hue(vector + 1)} : Paint{Ink::control});
    sketch.write(cell, std::string(1, static_cast<char>('a' + vector)),
                 {is_there ? Ink::backdrop : Ink::quiet, 15, 0.5, Lettering::Face::strong});
  }
}

}  // namespace

void draw_platform(Sketch& sketch, int groups, int multiprocessors, double done) {
  constexpr std::array names{"1  make a context and a queue", "2  build the kernel",
                             "3  copy a and b to buffers", "4  queue the kernel", "5  copy c back"};
  const int step = begun(done, steps) - 1;
  const double within = std::min(done * int{steps} - step, 1.0);
  Box box = sketch.room();
  frame_figure(sketch, box, "A host program, and the device that it commands",
               formatted("{} group{} work for {} of the {} compute units", groups,
                         groups == 1 ? " is" : "s are", std::min(groups, multiprocessors), multiprocessors));
  Box host = draw_case(sketch, box.take_left(0.33 * box.width()), "host");
  const Box bus = box.take_left(0.17 * box.width()).inset(6, 0);
  Box device = draw_case(sketch, box, "device: its memory, and its compute units");

  draw_vectors(sketch, host.take_right(54), true, done == 1);
  for (int line = 0; line < steps; ++line)
    sketch.write(host.row(line, steps), names.at(line),
                 {line == step ? Ink::accent : Ink::quiet, 15, 0,
                  line == step ? Lettering::Face::strong : Lettering::Face::plain});
  sketch.line(bus.at(0, 0.58), bus.at(1, 0.58), {Ink::line}, 6);
  sketch.write(bus.row(1, 4), "bus", {.ink = Ink::quiet, .size = 14, .align = 0.5});
  if ((step == sending || step == fetching) && done < 1)
    sketch.dot(bus.at(step == sending ? within : 1 - within, 0.58), 8,
               {step == sending ? Ink::blue : Ink::green});

  draw_vectors(sketch, device.take_left(54), step > sending, step > launching);
  device.take_left(12);
  const int across = static_cast<int>(
      std::ceil(std::sqrt(multiprocessors * std::max(device.width() / device.height(), 1.0))));
  const int down = (multiprocessors + across - 1) / across;
  for (int unit = 0; unit < multiprocessors; ++unit) {
    const int row = unit / across;
    const bool works = unit < groups && step >= launching;
    sketch.fill(device.row(row, down).column(unit % across, across).inset(1.2, 1.2),
                works ? Paint{Ink::accent, step == launching ? 1 : 0.45} : Paint{Ink::control});
  }
}

}  // namespace warpglass::lessons
