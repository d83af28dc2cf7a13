// The strip under a sweep that chooses its axes and the scalar to plot.
#include "app/ui/panels.h"
#include "app/ui/sweep/sweep_view.h"
#include "app/ui/widgets/widgets.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

/// Sets an axis from text as --vary takes it. Empty text removes the axis.
void set_axis(Frame& frame, std::size_t index, const std::string& text) {
  std::vector<std::string> varied = frame.scene().varied;
  varied.resize(std::max(varied.size(), index + 1));
  varied[index] = text;
  std::erase(varied, "");
  frame.set("sweep.vary", Value::List(varied.begin(), varied.end()));
}

void draw_axis(Frame& frame, Area row, std::size_t index) {
  const Scene& scene = frame.scene();
  const std::string text = index < scene.varied.size() ? scene.varied[index] : "";
  const std::string key(trimmed(text.substr(0, text.find('='))));
  const std::string name = formatted("axis {}", index + 1);
  fit_text(row.take_left(52), frame.palette.muted_text, index == 0 ? "Across" : "Down");
  if (begin_dropdown(frame, name, row.take_left(std::min(160.0F, row.width() / 2)),
                     key.empty() ? "Nothing" : scene.declaration(key).label)) {
    if (index > 0 && option(frame, name + "=", "Nothing", key.empty())) set_axis(frame, index, "");
    for (const std::string& each : setup_keys(scene)) {
      const std::optional<std::string> axis = usual_axis(scene, each);
      if (axis && option(frame, formatted("{}={}", name, each), scene.declaration(each).label, each == key))
        set_axis(frame, index, *axis);
    }
    ImGui::EndPopup();
  }
  if (key.empty()) return;
  row.take_left(6);
  const std::optional<Notice>& notice = frame.app_state.notice;
  const std::string box = name + " values";
  const std::string shown = text.substr(text.find('=') + 1);
  const bool refused = notice && notice->edited_key == "sweep.vary" && frame.ui.drafts[box] != shown;
  if (const auto typed = text_box(frame, box, row, shown, {.refused = refused}))
    set_axis(frame, index, key + "=" + *typed);
  tooltip("FROM:TO:COUNT, with :log after it for equal ratios; or a list with commas");
}

void draw_scalar_choice(Frame& frame, Area row) {
  const std::optional<Quantity> shown = swept_scalar(frame);
  fit_text(row.take_left(36), frame.palette.muted_text, "Plot");
  if (!begin_dropdown(frame, "scalar", row, shown ? shown->label : "")) return;
  for (const Quantity& scalar : frame.app_state.sweep->scalars()) {
    if (option(frame, "scalar=" + scalar.name, scalar.label, shown && scalar.name == shown->name))
      frame.send(command::Set{{{"sweep.scalar", scalar.name}, {"view.plots", true}}});
  }
  ImGui::EndPopup();
}

}  // namespace

void draw_sweep_controls(Frame& frame, Area& area) {
  Area strip = area.take_bottom(72);
  fill_panel(frame, strip);
  strip = strip.inset(15, 6);
  Area right = strip.take_right(std::min(230.0F, 0.36F * strip.width()));
  strip.take_right(20);
  for (const std::size_t index : {0, 1}) draw_axis(frame, strip.take_top(30).inset(0, 3), index);
  draw_scalar_choice(frame, right.take_top(30).inset(0, 3));
  const SweepResults& results = *frame.app_state.sweep;
  fit_text(right, frame.palette.muted_text,
           formatted("{} of {} runs. Click one to open it.", results.done, results.plan.runs()));
}

}  // namespace warpglass
