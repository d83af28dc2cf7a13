// Blocks against time, on the first few multiprocessors.

#include "app/ui/profiler/profiler.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

/// The blocks that one place on a multiprocessor held, one after another.
using Slot = std::vector<BlockRun>;

std::vector<std::vector<Slot>> slots_of(std::span<const BlockRun> blocks, int multiprocessors) {
  std::vector<BlockRun> own;
  std::ranges::copy_if(blocks, std::back_inserter(own),
                       [=](BlockRun run) { return run.multiprocessor < multiprocessors; });
  std::ranges::stable_sort(own, {}, &BlockRun::start_microseconds);
  std::vector<std::vector<Slot>> slots(multiprocessors);
  for (const BlockRun run : own) {
    std::vector<Slot>& places = slots[run.multiprocessor];
    const auto free = std::ranges::find_if(
        places, [run](const Slot& slot) { return slot.back().end_microseconds <= run.start_microseconds; });
    (free != places.end() ? *free : places.emplace_back()).push_back(run);
  }
  return slots;
}

}  // namespace

void draw_schedule_page(Frame& frame, Area area, const Inspection& inspection) {
  const Probe& probe = *inspection.probe;
  const std::vector<BlockRun>& blocks = probe.launch.blocks;
  PaneSketch sketch(frame, area);
  Box box = sketch.room();
  if (blocks.empty()) return write_remark(sketch, box, probe.launch.kernel + " has no blocks to show.");
  const int shown = std::min(probe.multiprocessors, 8);
  head_section(sketch, box, formatted("{} blocks of {}", blocks.size(), probe.launch.kernel),
               probe.schedule_is_modelled ? "modelled" : "measured");
  write_remark(
      sketch, box,
      probe.schedule_is_modelled
          ? formatted("Only CUDA tells where a block ran. This is a small GPU whose {} multiprocessors "
                      "each hold {} equal blocks.",
                      shown, modelled_wave / shown)
          : formatted("Each block wrote down where and when it ran. These are {} of the {} multiprocessors.",
                      shown, probe.multiprocessors));

  const double length =
      std::max(std::ranges::max(blocks, {}, &BlockRun::end_microseconds).end_microseconds, 1e-3F);
  const Box names = box.take_left(44);
  const Box axis = box.take_bottom(18);
  sketch.write(axis, "0", {.ink = Ink::quiet, .size = 13});
  sketch.write(axis,
               probe.schedule_is_modelled ? formatted("{} wave{}", length, length > 1 ? "s" : "")
                                          : duration_text(1e-6 * length),
               {.ink = Ink::quiet, .size = 13, .align = 1});
  const std::vector<std::vector<Slot>> slots = slots_of(blocks, shown);
  const auto depth = static_cast<double>(std::ranges::max(slots, {}, &std::vector<Slot>::size).size());
  for (int processor = 0; processor < shown; ++processor) {
    const Box band = box.row(processor, shown).inset(0, 2.5);
    sketch.write({names.left, band.top, names.right, band.bottom}, formatted("SM {}", processor),
                 {.ink = Ink::quiet, .size = 13});
    sketch.fill(band, {Ink::backdrop});
    double place = 0;
    for (const Slot& slot : slots[processor]) {
      const Box row = band.row(place++, depth).inset(0, band.height() / depth > 4 ? 0.6 : 0);
      // Blocks within one point of the screen are drawn once.
      double drawn_to = 0;
      for (const BlockRun run : slot) {
        Box bar = row.between(run.start_microseconds / length, run.end_microseconds / length);
        if (bar.right < drawn_to + 2) continue;
        bar.left = std::max(bar.width() > 2 ? bar.left : bar.right - 2, row.left);
        drawn_to = bar.right;
        const Area place_of_bar = PaneSketch::area_of(bar.inset(bar.width() > 5 ? 0.7 : 0, 0));
        ImGui::GetWindowDrawList()->AddRectFilled(place_of_bar.low, place_of_bar.high,
                                                  multiprocessor_colour(processor));
      }
    }
  }
}

}  // namespace warpglass
