// The machine at work: a panel of pages beside the picture, and overlays on it.
#pragma once

#include "app/ui/panes/viewport.h"
#include "app/ui/widgets/pane_sketch.h"
#include "compute/analysis/profiling/inspection.h"
#include "compute/analysis/profiling/settings.h"

namespace warpglass {

/// What the pages remember of the scene on show.
struct MachineMemory {
  int scenes_opened = -1;
  Subject subject;
  std::vector<std::shared_ptr<const Trial>> trials;           ///< One for each variant that has been tried.
  std::map<std::string, std::pair<double, double>> roofline;  ///< Likewise: operations a byte, and a second.
  std::map<DisplayPath, FieldTextures::Copy> copies;          ///< The latest by each path.
  std::deque<Activity> drawing;                               ///< The latest copies and frames.
  std::vector<Activity> timeline;                             ///< It stands for a while, to be read.
  double timeline_made_at = -1;
  std::string source_shown;
  float first_source_line = 0;
};

InspectSettings inspect_settings(const Frame& frame);

/// Takes what room it needs from the right of `area`.
void draw_machine_panel(Frame& frame, Area& area);
/// Over a flat picture of `field`, of which `visible` is on the screen.
void draw_machine_overlay(Frame& frame, const Viewport& viewport, Area visible, const Field& field,
                          const Snapshot& snapshot);
/// Call once a frame has been drawn, with the time when it was begun.
void note_drawing(Frame& frame, Activity::Moment start);

// The pages. All but the last need a probe.
void draw_kernel_page(Frame& frame, Area area, const Inspection& inspection);
void draw_schedule_page(Frame& frame, Area area, const Inspection& inspection);
void draw_timeline_page(Frame& frame, Area area, const Inspection& inspection);
void draw_roofline_page(Frame& frame, Area area, const Inspection& inspection);
void draw_source_page(Frame& frame, Area area, const Inspection& inspection);

/// Takes a heading from the top of `box`, with the word that says where its numbers come from.
void head_section(Sketch& sketch, Box& box, const std::string& title, const std::string& provenance);
/// Takes a quiet paragraph from the top.
void write_remark(Sketch& sketch, Box& box, const std::string& text);
/// The same in the overlay and in the schedule.
ImU32 multiprocessor_colour(int number);
/// "12.3 G cell-steps/s"
std::string rate_text(const Frame& frame, double work_per_second);

}  // namespace warpglass
