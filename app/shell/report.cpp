// The file of --report: the window's state as JSON, with each control's rectangle in screen pixels. That is
// all that a script needs to drive the window.
#include <cmath>

#include "app/scene/json.h"
#include "app/scene/toml/scene_file.h"
#include "app/shell/shell.h"
#include "compute/analysis/profiling/inspection.h"
#include "compute/base/files.h"

#include "compute/base/served_folder.h"
#include "compute/data/listing.h"

namespace warpglass {

std::string Shell::report() const {
  const AppState& app_state = session_->app_state();
  const Composer& composer = graphics_->composer;
  Json report{{"name", app_state.scene.name},
              {"backend", name_of(app_state.device.backend)},
              {"device", app_state.device.name},
              {"interop", composer.display_path() == DisplayPath::interop},
              {"fps", screen_.frames_per_second},
              {"frames", screen_.frames_drawn},
              {"idle", pacer_.is_idle()},
              {"input_waiting", ImGuiInput::has_backlog()},
              {"rate", app_state.meter.work_per_second()},
              {"playing", app_state.playing},
              {"loading", app_state.loading},
              {"pending", app_state.snapshot->progress.pending},
              {"status", app_state.snapshot->listing ? app_state.snapshot->listing->status.text : ""},
              {"at_end", app_state.at_end},
              {"position", app_state.snapshot->progress.position},
              {"playhead", app_state.playhead ? Json(*app_state.playhead) : Json()},
              {"recorded", screen_.recording.recorded ? Json(screen_.recording.recorded->count()) : Json()},
              {"rendered", screen_.recording.job ? Json(screen_.recording.job->fraction_done) : Json()},
              {"swept", app_state.sweep ? Json(app_state.sweep->done) : Json()},
              {"step", app_state.slide ? Json(app_state.slide->index + 1) : Json()},
              {"steps", app_state.slide ? Json(app_state.slide->lecture->steps.size()) : Json()},
              {"presenting", app_state.presenting},
              {"editing", app_state.editing_lecture},
              {"revealed", app_state.is_revealed},
              {"checkpoints", app_state.checkpoints},
              {"controls", Json::object()},
              {"notice", app_state.notice ? app_state.notice->text : ""},
              {"scene", Json::parse(scene_json(app_state.scene))}};
  if (const Audience* audience = platform_->audience())
    report["audience"] = {{"watchers", audience->watchers}, {"votes", audience->votes}};
  for (const Scalar& scalar : all_scalars(*app_state.snapshot))
    report["scalars"][scalar.quantity.name] = json_of(scalar.value);
  for (const Table& table : app_state.snapshot->tables) report["tables"][table.quantity.name] = table.rows();
  if (const auto& inspection = app_state.snapshot->inspection; inspection && inspection->trial) {
    const KernelComparison& trial = *inspection->trial;
    report["trial"] = {{"variant", trial.variant},
                       {"rate", trial.work_per_second},
                       {"reference_rate", trial.reference_work_per_second},
                       {"difference", trial.difference}};
  }
  const Point corner = platform_->surface().screen_corner;
  for (const auto& [name, area] : composer.control_areas()) {
    report["controls"][name] = {std::lround(corner.x + area.x.low * screen_.scale),
                                std::lround(corner.y + area.y.low * screen_.scale),
                                std::lround(area.x.width() * screen_.scale),
                                std::lround(area.y.width() * screen_.scale)};
  }
  return json_text(report);
}

void Shell::write_report_file() {
  if (options_.report.empty()) return;
  reported_at_ = platform_->now();
  const std::string text = report();
  const OwnFileAccess own_file;
  write_file(options_.report, {text});
}

}  // namespace warpglass
