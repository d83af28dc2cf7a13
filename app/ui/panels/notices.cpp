// What stands above the picture: errors, an exercise, a run's notes, and the progress of a video's render.
#include "app/ui/panels.h"
#include "app/ui/panels/exercise_panel.h"
#include "app/ui/widgets/numbers.h"
#include "app/ui/widgets/text_fitting.h"
#include "app/ui/widgets/widgets.h"
#include "compute/base/format.h"

#include "compute/base/served_folder.h"
#include "compute/data/listing.h"

namespace warpglass {
namespace {

/// Draws a banner, taking its height from the top of `area`. Returns the area for a close button.
Area draw_banner(const Frame& frame, Area& area, const std::string& text, ImU32 colour) {
  constexpr float margin = 18;
  constexpr float padding = 12;
  constexpr float button = 28;
  const std::string lines = wrapped(text, area.width() - 2 * (margin + padding) - button);
  const float text_height = ImGui::CalcTextSize(lines.c_str()).y;
  Area banner = area.take_top(std::min(text_height + 20, area.height() / 2)).inset(margin, 2);
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(banner.low, banner.high, faded(colour, 0.16F), 5);
  draw.AddRectFilled(banner.low, {banner.low.x + 3, banner.high.y}, colour, 2);
  draw.PushClipRect(banner.low, banner.high, true);
  draw.AddText(banner.low + ImVec2(padding, 8), frame.palette.text, lines.c_str());
  draw.PopClipRect();
  return banner.take_right(button + 4).take_top(button + 3).inset(4, 4);
}

/// An audience sees the notice too, and the served folder's path may hold the lecturer's account name.
std::string without_served_folder(std::string text) {
  const std::string folder = served_folder() / "";
  for (std::size_t at = 0; folder.size() > 1 && (at = text.find(folder, at)) != std::string::npos;)
    text.erase(at, folder.size());
  return text;
}

void draw_render_progress(Frame& frame, Area& area, const RecordingStatus::Job& job) {
  std::string state =
      formatted("{:.0f}%, about {} left", 100 * job.fraction_done, rough_duration_text(job.time_left));
  if (job.fraction_done == 0) state = "starting";
  if (job.fraction_done == 1 || job.cancelled) state = "completing the file";
  const float left = area.low.x;
  const Area button =
      draw_banner(frame, area, formatted("Rendering {}: {}", job.name, state), frame.palette.accent);
  Area bar{{left + 18, area.low.y - 5}, {area.high.x - 18, area.low.y - 2}};
  bar = bar.take_left(bar.width() * static_cast<float>(job.fraction_done));
  ImGui::GetWindowDrawList()->AddRectFilled(bar.low, bar.high, frame.palette.accent, 2);
  action_button(frame, Action::cancel_video, Icon::close, button, Emphasis::quiet);
}

}  // namespace

void draw_notices(Frame& frame, Area& area) {
  if (frame.screen.recording.job) draw_render_progress(frame, area, *frame.screen.recording.job);
  if (const std::optional<Notice>& notice = frame.app_state.notice; notice && !frame.notice_is_shown) {
    const Area button =
        draw_banner(frame, area, without_served_folder(notice->text),
                    notice->kind == Notice::Kind::error ? frame.palette.error : frame.palette.accent);
    if (icon_button(frame, "dismiss", Icon::close, button, Emphasis::quiet, "Dismiss"))
      frame.send(command::DismissNotice{});
  }
  if (!frame.app_state.shows_scene || frame.app_state.editing_lecture) return;
  draw_exercise(frame, area);
  // A listing's page has the notes, where they do not move the editor as they come and go.
  if (frame.app_state.sweep || (frame.snapshot().listing && frame.value(Listing::shows_page_key) == true))
    return;
  for (const std::string& note : frame.snapshot().notes) draw_banner(frame, area, note, frame.palette.accent);
}

}  // namespace warpglass
