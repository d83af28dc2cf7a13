// The bottom bar: play, step, reset, record, time and speed.
#include <algorithm>
#include <cmath>

#include "app/ui/panels.h"
#include "app/ui/widgets/numbers.h"
#include "app/ui/widgets/widgets.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

double run_length(const Scene& scene) {
  return scene.is_timed() ? scene.type->whole_run(scene.setup).end_time : 1;
}

void draw_speed(Frame& frame, Area area) {
  if (!frame.scene().type->timing.jumps(frame.scene().setup) &&
      text_button(frame, "view.flat_out", "Max", area.take_right(46), frame.view.flat_out,
                  "Run as fast as the device can")) {
    frame.set("view.flat_out", !frame.view.flat_out);
  }
  const double usual = frame.app_state.original.speed();
  const double factor = frame.scene().speed() / usual;
  if (area.width() > 170) area.low.x = fit_text(area, frame.palette.muted_text, "Speed").high.x + 8;
  fit_text(area.take_right(area.width() > 110 ? 52 : 8).inset(4, 0), frame.palette.text,
           frame.view.flat_out ? "" : "×" + number_text(factor, factor < 1 ? 2 : 3));
  const Interval factors{0.01, 100};
  if (const auto refused_values =
          slider(frame, "view.speed", area, frame.view.flat_out ? factors.high : factor, factors, true)) {
    frame.send(command::Set{
        {{"view.speed", usual * round_to(*refused_values, *refused_values / 10)}, {"view.flat_out", false}}});
  }
  tooltip("Against the scene's own pace  (Up, Down)");
}

/// Draws the time and a scrubber, which snaps to the run's checkpoints.
void draw_progress(Frame& frame, Area area) {
  const Progress& progress = frame.snapshot().progress;
  fit_text(area.take_left(std::min(112.0F, area.width() + 12)), frame.palette.text,
           progress_text(frame, progress));
  const Area track = area.inset(0, area.height() / 2 - 1.5F);
  if (track.width() < 20) return;
  const std::vector<double>& checkpoints = frame.app_state.checkpoints;
  const double length = std::max(
      {run_length(frame.scene()), progress.position, checkpoints.empty() ? 0 : checkpoints.back(), 1e-30});
  const Interval points{track.low.x, track.high.x};
  const auto x_of = [&](double position) { return static_cast<float>(points.at(position / length)); };
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(track.low, track.high, frame.palette.control_hovered, 2);
  if (!checkpoints.empty())
    draw.AddRectFilled(track.low, {x_of(checkpoints.back()), track.high.y},
                       faded(frame.palette.muted_text, 0.35F), 2);
  draw.AddRectFilled(track.low, {x_of(progress.position), track.high.y}, frame.palette.muted_text, 2);
  if (checkpoints.empty()) return;
  invisible_button(frame, "scrubber", area.inset(-6, 0));
  if (ImGui::IsItemActivated() || (ImGui::IsItemActive() && ImGui::GetIO().MouseDelta.x != 0))
    frame.send(command::Rewind{length * points.fraction_of(ImGui::GetMousePos().x)});
  draw.AddCircleFilled({x_of(progress.position), track.centre().y}, ImGui::IsItemHovered() ? 7 : 5,
                       frame.palette.text);
  tooltip(formatted("Drag to rewind through {} checkpoints  (Left)", checkpoints.size()));
}

}  // namespace

std::string progress_text(const Frame& frame, const Progress& progress) {
  if (!frame.snapshot().progress_text.empty()) return frame.snapshot().progress_text;
  if (!frame.scene().is_timed()) {
    return progress.complete ? "Done" : formatted("{:.0f}% done", std::floor(100 * progress.position));
  }
  const double resolution = std::max({run_length(frame.scene()), progress.position / 10, 1e-30}) / 1000;
  return with_unit("t = " + number_text_to(progress.position, resolution), frame.scene().type->time.unit);
}

void draw_transport(Frame& frame, Area area) {
  fill_panel(frame, area);
  Area row = area.inset(12, 9);
  const auto button_at = [](Area slot) { return slot.inset(3, 0); };
  const bool moving = frame.app_state.playing && !frame.app_state.at_end;
  const bool sweeping = frame.app_state.sweep != nullptr;
  if (!sweeping) {
    action_button(frame, Action::restart, Icon::reset, button_at(row.take_left(40)));
    action_button(frame, Action::play, moving ? Icon::pause : Icon::play, button_at(row.take_left(56)),
                  Emphasis::accent);
    action_button(frame, Action::step, Icon::step, button_at(row.take_left(40)));
  }
  draw_record_button(frame, button_at(row.take_left(84)));
  if (row.width() > 480)
    action_button(frame, Action::help, Icon::help, button_at(row.take_right(36)), Emphasis::quiet);
  draw_export_menu(frame, button_at(row.take_right(36)));
  const bool timeline = frame.app_state.editing_timeline;
  action_button(frame, Action::timeline, Icon::timeline, button_at(row.take_right(36)),
                timeline ? Emphasis::accent : Emphasis::plain);
  if (!timeline) {
    action_button(frame, Action::plots, Icon::plots, button_at(row.take_right(36)),
                  frame.view.plots ? Emphasis::plain : Emphasis::quiet);
    if (sweeping) return;
    draw_speed(frame, row.take_right(std::min(270.0F, row.width() - 112)).inset(10, 2));
  }
  draw_progress(frame, row.inset(12, 0));
}

}  // namespace warpglass
