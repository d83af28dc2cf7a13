// Draws warps, queues and timelines on a Sketch, scaled to whatever room there is.
#include "compute/lessons/figures.h"

#include <cmath>

#include "compute/device/launch_log.h"
#include "compute/lessons/models.h"

namespace warpglass::lessons {

void draw_figure_frame(Sketch& sketch, Box& box, const std::string& title, const std::string& summary) {
  box = box.inset(6, 2);
  sketch.write(box.take_top(22), title, {.size = 16, .face = Lettering::Face::strong});
  constexpr double letter_width = 5.6;
  const bool wraps = letter_width * static_cast<double>(summary.size()) > box.width() - 64;
  Box foot = box.take_bottom(wraps ? 50 : 24);
  foot.left =
      sketch.write(Box(foot).take_top(wraps ? 18 : 24), "Modelled:", {.ink = Ink::quiet, .size = 13}).right +
      7;
  sketch.write(foot, summary, {.size = 16, .wraps = wraps});
  box = box.inset(0, 4);
}

std::array<Box, 2> halves_of(Box box, double first_fraction) {
  Box first = box.take_left(first_fraction * box.width());
  first.take_right(10);
  box.take_left(10);
  return {first, box};
}

Box cell_of(Box row, int index, int count) {
  return row.column(index, count).inset(std::min(1.0, 0.1 * row.width() / count), 0);
}

void draw_lanes(Sketch& sketch, Box row, const std::function<Paint(int)>& paint_of) {
  for (int lane = 0; lane < warp_size; ++lane) {
    const Paint paint = paint_of(lane);
    const Box cell = cell_of(row, lane, warp_size);
    sketch.fill(cell, paint);
    if (cell.width() < 17 || cell.height() < 14) continue;
    const bool is_bright = paint.ink >= Ink::error && paint.opacity > 0.6;
    sketch.write(cell, std::to_string(lane),
                 {.ink = is_bright ? Ink::backdrop : Ink::quiet, .size = 12, .align = 0.5});
  }
}

int started_count(double progress, int count) {
  return std::min(static_cast<int>(progress * count) + 1, count);
}

void draw_sectors(Sketch& sketch, Box box, std::span<const int> words, int words_per_lane, double progress) {
  std::vector<int> active(words.begin(), words.end());
  std::erase(active, inactive);
  const std::vector<int> sectors = sectors_of(active);
  const auto count = static_cast<int>(sectors.size());
  Box names = box.take_left(58);
  const Box lanes = box.take_top(22);
  const Box memory = box.take_bottom(std::min(38.0, box.height() / 3));
  sketch.write(names.take_top(22), "lanes", {.ink = Ink::quiet, .size = 13});
  sketch.write(names.take_bottom(memory.height()), "memory", {.ink = Ink::quiet, .size = 13});

  const int shown = std::max(sectors.back() + 1, 8);
  const auto paint_of = [&](int sector) {
    const auto order = static_cast<int>(std::ranges::find(sectors, sector) - sectors.begin());
    return order < started_count(progress, count) ? Paint{hue(order)} : Paint{Ink::control};
  };
  const auto word_box = [&](int word) {
    const int sector = word / sector_words;
    return cell_of(cell_of(memory, sector, shown).inset(memory.width() / shown > 40 ? 2 : 0, 3),
                   word % sector_words, sector_words);
  };
  for (int sector = 0; sector < shown; ++sector) {
    const Paint paint = paint_of(sector);
    sketch.fill(cell_of(memory, sector, shown), {paint.ink, paint.ink == Ink::control ? 0.7 : 0.3});
    for (int word = 0; word < sector_words && memory.width() / shown > 40; ++word)
      sketch.fill(word_box(sector * sector_words + word), {Ink::backdrop, 0.5});
  }
  draw_lanes(sketch, lanes, [&](int lane) {
    return words[lane] == inactive ? Paint{Ink::plate} : paint_of(words[lane] / sector_words);
  });
  for (int lane = 0; lane < warp_size; ++lane) {
    if (words[lane] == inactive) continue;
    const Paint paint = paint_of(words[lane] / sector_words);
    Box word = word_box(words[lane]);
    word.right = std::max(word_box(words[lane] + words_per_lane - 1).right, word.left + 1.5);
    sketch.line(lanes.column(lane, warp_size).at(0.5, 1), word.at(0.5, 0),
                {paint.ink, paint.ink == Ink::control ? 1 : 0.75}, 1.3);
    sketch.fill(word, paint.ink == Ink::control ? Paint{Ink::quiet, 0.5} : paint);
  }
}

void draw_queues(Sketch& sketch, Box box, std::span<const int> targets, std::span<const int> passes,
                 const std::string& target_name, double progress) {
  Box names = box.take_left(box.width() > 600 ? 52 : 42);
  const int depth = 1 + std::ranges::max(passes);
  const int served = started_count(progress, depth);
  // With one pass there would be nothing to watch, so the lanes light up one after another.
  const auto paint_of = [&](int lane) {
    if (targets[lane] == inactive) return Paint{Ink::plate};
    const bool is_served = depth > 1 ? passes[lane] < served : lane < started_count(progress, warp_size);
    return is_served ? Paint{hue(passes[lane] + 1)} : Paint{Ink::control};
  };
  const Lettering label{.ink = Ink::quiet, .size = 13};
  sketch.write(names.take_top(20), "lanes", label);
  sketch.write(names.take_bottom(18), target_name, label);
  const Box lanes = box.take_top(20);
  const Box slots = box.take_bottom(18);
  const Box stacks = box.take_bottom(std::min(0.68 * box.height(), 20.0 * depth));
  draw_lanes(sketch, lanes, paint_of);
  draw_lanes(sketch, slots.inset(0, 1), [](int /*target*/) { return Paint{Ink::plate}; });
  for (int lane = 0; lane < warp_size; ++lane) {
    if (targets[lane] == inactive) continue;
    const Paint paint = paint_of(lane);
    sketch.line(lanes.column(lane, warp_size).at(0.5, 1), stacks.column(targets[lane], warp_size).at(0.5, 0),
                {paint.ink, paint.ink == Ink::control ? 1 : 0.6}, 1.2);
    sketch.fill(cell_of(stacks, targets[lane], warp_size)
                    .row(depth - 1 - passes[lane], depth)
                    .inset(0, depth > 12 ? 0.2 : 1),
                paint);
  }
}

void draw_tracks(Sketch& sketch, Box box, std::span<const Track> tracks, double length, double progress) {
  const auto count = static_cast<double>(tracks.size());
  box = box.inset(0, std::max(box.height() - 44 * count, 0.0) / 2);
  const Box names = box.take_left(std::min(0.2 * box.width(), 96.0));
  const double now = progress * length;
  double index = 0;
  for (const Track& track : tracks) {
    sketch.write(names.row(index, count), track.name, {.ink = Ink::quiet, .size = 14});
    const Box row = box.row(index++, count).inset(0, std::min(3.0, 0.1 * box.height() / count));
    sketch.fill(row, {Ink::plate});
    for (const auto& [from, to, paint, text] : track.segments) {
      const auto part = [&, start = from](double end) {
        const Box whole = row.between(start / length, end / length);
        return whole.inset(std::min(0.7, whole.width() / 8), 0);
      };
      sketch.fill(part(to), {paint.ink, 0.16 * paint.opacity});
      if (now > from) sketch.fill(part(std::min(to, now)), paint);
      const bool is_bright = paint.ink >= Ink::error && paint.opacity > 0.6;
      if (now >= (from + 3 * to) / 4)
        sketch.write(part(to).inset(2, 0), text,
                     {.ink = is_bright ? Ink::backdrop : Ink::text, .size = 14, .align = 0.5});
    }
  }
  if (progress < 1) sketch.line(box.at(progress, 0), box.at(progress, 1), {Ink::text}, 1.5);
}

}  // namespace warpglass::lessons
