// The parts of a frame. Each draws within its area, and reads and asks for changes only through the Frame.
#pragma once

#include "app/ui/frame.h"

namespace warpglass {

void request_action(Frame& frame, Action action);
void read_shortcuts(Frame& frame);
/// The actions that this frame's menus or slide offer, with the keys that they have here.
std::vector<ActionInfo> offered_actions(const Frame& frame);

void draw_sidebar(Frame& frame, Area area);
void draw_scene_picker(Frame& frame, Area area);
void draw_heading(Frame& frame, Area area);
void draw_slide(Frame& frame, Area whole, const Slide& slide);
void draw_lecture_editor(Frame& frame, Area whole, const Slide& slide);
/// While a lecture is being edited, this offers to put the scene in it. It takes its height from the top of
/// `area`.
void draw_lecture_bar(Frame& frame, Area& area);
/// The panes or the sweep, with the profiler's panel and a timeline's captions and title card. A title card
/// hides `heading`.
void draw_main_area(Frame& frame, Area area, Area heading);
void draw_panes(Frame& frame, Area area);
void draw_picture_pane(Frame& frame, Area area, std::size_t index);
void draw_sweep(Frame& frame, Area area);
/// If the run has a listing and the view has labels, this draws its editor and page, and leaves in `area` the
/// room for the panes. Returns false if it has left none.
bool draw_lab(Frame& frame, Area& area);

struct PlotStyle {
  bool dots = false;
  bool logarithmic_x = false;
};
/// In a comparison, A's table of the same name is drawn behind it.
void draw_plot(Frame& frame, Area area, const Table& table, PlotStyle style = {});
void draw_span_chart(const Frame& frame, Area area, const Table& table);
void draw_text_table(Frame& frame, Area area, const Table& table);
/// Draws Shapes in a plot, where no renderer does it.
void draw_strokes(const Frame& frame, const Shapes& shapes, const std::function<ImVec2(Point)>& point_of);

void draw_explore_buttons(Frame& frame, Area row);
void draw_compare_controls(Frame& frame);
void draw_measure_controls(Frame& frame);
/// Draws the controls of the selected pane, when that shows a 3D field in perspective.
void draw_volume_controls(Frame& frame, const Field& field);
/// The simulation's own mouse tools, and the measuring tools.
std::vector<Tool> tools_of(const Scene& scene);
/// Sets keys of `measure`, for the field of the selected pane.
void measure(Frame& frame, Values values);
/// False if the snapshot lists the field as absent from this run.
bool is_field_available(const Frame& frame, const std::string& field);
/// Shows the field in the selected pane, and makes it the one that is measured.
void show_field(Frame& frame, const std::string& field);
/// Asks to export the selected pane's field or table, or the sweep's table.
void export_pane(Frame& frame);

void draw_transport(Frame& frame, Area area);
void draw_record_button(Frame& frame, Area area);
void draw_export_menu(Frame& frame, Area area);
/// It dims `area`, and hides `heading`, which would say the title twice.
void draw_title_card(Frame& frame, Area area, Area heading);
void draw_status_line(Frame& frame, Area area);
void draw_help(Frame& frame, Area area);
/// The QR code and the address by which the audience joins, large enough for a hall.
void draw_audience_link(Frame& frame, Area area);
void draw_manual(Frame& frame, Area area);
/// What UiState::manual_page holds for the page about the program.
inline constexpr const char* about_page = "about";

/// What the run took from its files, after any file that has just been refused.
std::vector<InputReport> shown_inputs(const Frame& frame);
void draw_inputs(Frame& frame, std::span<const InputReport> inputs);

/// Errors and notes take what height they need from the top of `area`.
void draw_notices(Frame& frame, Area& area);
/// These take their height from the bottom of `area`.
void draw_captions(Frame& frame, Area& area);
void draw_timeline(Frame& frame, Area& area);
void draw_sweep_controls(Frame& frame, Area& area);
void draw_plot_strip(Frame& frame, Area& area);

/// "t = 12.3 s" or "45% done".
std::string progress_text(const Frame& frame, const Progress& progress);

}  // namespace warpglass
