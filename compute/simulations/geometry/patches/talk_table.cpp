// Lays out the talk's published times beside those measured here.
#include <algorithm>
#include <cmath>

#include "compute/base/format.h"
#include "compute/data/sketch.h"
#include "compute/simulations/geometry/patches/diagrams.h"

namespace warpglass::patches {
namespace {

std::string seconds_text(double seconds) {
  if (std::isnan(seconds)) return "–";
  if (seconds >= 0.9995) return formatted("{:.3g} s", seconds);
  return seconds >= 0.9995e-3 ? formatted("{:.3g} ms", 1e3 * seconds) : formatted("{:.3g} µs", 1e6 * seconds);
}

std::string ratio_text(double ratio) {
  if (std::isnan(ratio)) return "–";
  return ratio < 100 ? formatted("{:.1f}×", ratio) : formatted("{:.0f}×", ratio);
}

constexpr std::size_t talk_columns = 9;
/// The columns have three groups after the first: the talk's, all pairs here, and the refinement here.
constexpr std::array<double, talk_columns + 1> column_edges{0,    0.13, 0.24, 0.35, 0.44,
                                                            0.56, 0.67, 0.76, 0.89, 1};
constexpr std::array<Ink, talk_columns> column_inks{Ink::text, Ink::quiet, Ink::quiet,  Ink::quiet, Ink::blue,
                                                    Ink::blue, Ink::blue,  Ink::accent, Ink::accent};

void draw_talk_row(Sketch& sketch, Box row, const std::array<std::string, talk_columns>& texts, double size) {
  for (std::size_t i = 0; i < talk_columns; ++i)
    sketch.write(row.between(column_edges[i], column_edges[i + 1]), texts[i],
                 {.ink = column_inks[i], .size = size, .align = i == 0 ? 0.0 : 1.0});
}

std::string talk_footnote(const TalkTimes& times, const DeviceInfo& device) {
  const std::string missing = missing_gpu_note(device);
  std::string text = missing.empty() ? formatted("The GPU here is the {}.", device.name) : missing;
  text +=
      " The talk timed one core of an AMD X2 4400, and a GeForce 7800 GT. The CPU here uses all its cores.";
  if (const TalkRow& last = times.rows.back(); !std::isnan(last.refined_tests))
    text += formatted(" At 256 × 256 there are {} pairs, but refining tests only {}.",
                      with_commas(last.all_pairs()), with_commas(last.refined_tests));
  return text;
}

struct SeriesLabel {
  Point end;  ///< The last dot of its line.
  Ink ink = Ink::text;
  std::string text;
};

/// Writes each label under the end of its line, or to the left of there if another is in the way.
void write_labels(Sketch& sketch, std::vector<SeriesLabel> labels, double height) {
  std::ranges::sort(labels, std::greater(), [](const SeriesLabel& label) { return label.end.x; });
  double limit = unlimited;
  for (const auto& [end, ink, text] : labels) {
    const Lettering lettering{.ink = ink, .size = 14, .align = 0.5, .is_optional = true};
    const double width = sketch.width_of(text, lettering) + 6;
    const double right = std::min(end.x + width / 2, limit);
    limit = right - width;
    sketch.write({limit, end.y + 4, right, end.y + height + 2}, text, lettering);
  }
}

/// A line of dots for each level, on a logarithmic scale from a microsecond to a thousand seconds. They have
/// the colours of the table's columns.
void draw_time_scale(Sketch& sketch, Box box, const TalkTimes& times, const std::string& device_word) {
  const Lettering small{.ink = Ink::quiet, .size = 14, .align = 0.5, .is_optional = true};
  Box names = box.take_left(column_edges[1] * box.width());
  box.take_right(24);
  const Box ticks = box.take_bottom(20);
  names.take_bottom(20);
  const auto x_of = [&](double seconds) {
    return box.at(std::clamp((std::log10(seconds) + 6) / 9, 0.0, 1.0), 0).x;
  };
  for (const double seconds : {1e-6, 1e-3, 1.0, 1e3}) {
    const double x = x_of(seconds);
    sketch.line({x, box.top}, {x, box.bottom}, {Ink::line}, 1);
    sketch.write({x - 24, ticks.top, x + 24, ticks.bottom}, seconds > 1 ? "1000 s" : seconds_text(seconds),
                 small);
  }
  const auto count = static_cast<double>(times.rows.size());
  std::vector<SeriesLabel> labels;
  const auto draw_series = [&](double TalkRow::* member, Ink ink, const std::string& label) {
    std::optional<Point> last;
    for (std::size_t i = 0; i < times.rows.size() && !std::isnan(times.rows[i].*member); ++i) {
      const Point at{x_of(times.rows[i].*member), box.row(static_cast<double>(i), count).at(0, 0.5).y};
      if (last) sketch.line(*last, at, {ink}, 2);
      sketch.dot(at, 4, {ink});
      last = at;
    }
    if (last) labels.push_back({*last, ink, label});
  };
  draw_series(&TalkRow::talk_cpu_seconds, Ink::quiet, "CPU");
  draw_series(&TalkRow::talk_gpu_seconds, Ink::quiet, "GPU");
  draw_series(&TalkRow::cpu_seconds, Ink::blue, "CPU");
  draw_series(&TalkRow::device_seconds, Ink::blue, device_word);
  draw_series(&TalkRow::refined_seconds, Ink::accent, "refined");
  write_labels(sketch, std::move(labels), box.height() / count / 2);
  double index = 0;
  for (const TalkRow& row : times.rows)
    sketch.write(names.row(index++, count), formatted("{0} × {0}", 1 << row.level), {.size = 14});
}

void draw_talk(Sketch& sketch, const TalkTimes& times, const DeviceInfo& device) {
  Box box = sketch.room().inset(10, 2);
  const double size = std::clamp(box.width() / 43, 11.0, 22.0);
  const Lettering note{.size = std::min(size, 16.0), .wraps = true};
  const std::string footnote = talk_footnote(times, device);
  const double note_height = std::min(sketch.measure(footnote, note, box.width()).y + 20, box.height() / 3);
  const double height = std::min((box.height() - note_height) / 8.3, 1.9 * size);
  sketch.write(box.take_top(height), "Subdividing a patch, and testing its boxes",
               {.size = size + 2, .face = Lettering::Face::strong});
  const Box groups = box.take_top(height);
  const auto write_group = [&](std::size_t first, std::size_t end, const std::string& text) {
    Box span = groups.between(column_edges[first] + 0.02, column_edges[end]);
    sketch.write(span, text,
                 {.ink = column_inks[first], .size = size, .align = 0.5, .face = Lettering::Face::strong});
    sketch.fill(span.take_bottom(1), {column_inks[first]});
  };
  write_group(1, 4, "All pairs, in the talk");
  write_group(4, 7, "All pairs, here");
  write_group(7, 9, "Refined, here");
  const bool has_gpu = device.processor != Processor::cpu;
  const std::string second = has_gpu || device.backend == Backend::cpu ? "GPU" : "OpenCL";
  draw_talk_row(sketch, box.take_top(height),
                {"grid", "CPU", "GPU", "gain", "CPU", second, "gain",
                 device.backend == Backend::cpu ? "CPU" : second, "tests"},
                size);
  for (const TalkRow& row : times.rows) {
    draw_talk_row(sketch, box.take_top(height),
                  {formatted("{0} × {0}", 1 << row.level), seconds_text(row.talk_cpu_seconds),
                   seconds_text(row.talk_gpu_seconds),
                   ratio_text(row.talk_cpu_seconds / row.talk_gpu_seconds), seconds_text(row.cpu_seconds),
                   device.backend == Backend::cpu ? "none" : seconds_text(row.device_seconds),
                   ratio_text(row.cpu_seconds / row.device_seconds), seconds_text(row.refined_seconds),
                   std::isnan(row.refined_tests) ? "–" : with_commas(row.refined_tests)},
                  size);
  }
  box.take_top(0.3 * height);
  sketch.write(box.take_top(note_height), footnote, note);
  if (box.height() > 130) draw_time_scale(sketch, box, times, second);
}

}  // namespace

std::string missing_gpu_note(const DeviceInfo& device) {
  if (device.processor != Processor::cpu) return "";
  return device.backend == Backend::cpu ? "There is no GPU to time: this run is on the CPU."
                                        : "There is no GPU to time: this run's OpenCL device is a CPU.";
}

Diagram talk_diagram(const TalkTimes& times, const DeviceInfo& device) {
  return {talk_plot, [times, device](Sketch& sketch) { draw_talk(sketch, times, device); }};
}

Table talk_table(const TalkTimes& times) {
  Table table{{"timings", "The talk's table"},
              {{{"n", "n"}},
               {{"all_pairs", "all pairs"}},
               {{"overlaps", "overlapping boxes"}},
               {{"degenerate_cells", "cells with a degenerate normal"}},
               {{"talk_cpu_seconds", "the talk's CPU", "s"}},
               {{"talk_gpu_seconds", "the talk's GPU", "s"}},
               {{"cpu_seconds", "CPU", "s"}},
               {{"device_seconds", "device", "s"}},
               {{"refined_seconds", "refined", "s"}},
               {{"refined_tests", "refined tests"}}}};
  for (const TalkRow& row : times.rows) {
    const std::array values{1.0 * row.level,      row.all_pairs(),      row.overlaps,    row.degenerate_cells,
                            row.talk_cpu_seconds, row.talk_gpu_seconds, row.cpu_seconds, row.device_seconds,
                            row.refined_seconds,  row.refined_tests};
    for (std::size_t i = 0; i < values.size(); ++i) table.columns[i].values.push_back(values[i]);
  }
  return table;
}

}  // namespace warpglass::patches
