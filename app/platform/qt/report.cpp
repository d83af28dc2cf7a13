#include "app/platform/qt/report.h"

#include "app/platform/qt/input_bridge.h"
#include "app/scene/json.h"
#include "app/scene/toml/scene_file.h"
#include "compute/analysis/profiling/inspection.h"
#include "compute/base/files.h"

namespace warpglass {

void write_report(const std::filesystem::path& path, const AppState& app_state, const Composer& composer,
                  const Screen& screen, Point corner) {
  Json report{{"name", app_state.scene.name},
              {"backend", name_of(app_state.device.backend)},
              {"device", app_state.device.name},
              {"interop", composer.display_path() == DisplayPath::interop},
              {"fps", screen.frames_per_second},
              {"frames", screen.frames_drawn},
              {"idle", screen.idle},
              {"input_waiting", InputBridge::has_backlog()},
              {"rate", app_state.meter.work_per_second()},
              {"playing", app_state.playing},
              {"loading", app_state.loading},
              {"at_end", app_state.at_end},
              {"position", app_state.snapshot->progress.position},
              {"playhead", app_state.playhead ? Json(*app_state.playhead) : Json()},
              {"recorded", screen.studio.recorded ? Json(screen.studio.recorded->count()) : Json()},
              {"rendered", screen.studio.job ? Json(screen.studio.job->fraction_done) : Json()},
              {"swept", app_state.sweep ? Json(app_state.sweep->done) : Json()},
              {"step", app_state.slide ? Json(app_state.slide->index + 1) : Json()},
              {"presenting", app_state.presenting},
              {"checkpoints", app_state.checkpoints},
              {"controls", Json::object()},
              {"notice", app_state.notice ? app_state.notice->text : ""},
              {"scene", Json::parse(scene_json(app_state.scene))}};
  for (const Scalar& scalar : all_scalars(*app_state.snapshot))
    report["scalars"][scalar.quantity.name] = json_of(scalar.value);
  for (const Table& table : app_state.snapshot->tables) report["tables"][table.quantity.name] = table.rows();
  if (const auto& inspection = app_state.snapshot->inspection; inspection && inspection->trial) {
    const Trial& trial = *inspection->trial;
    report["trial"] = {{"variant", trial.variant},
                       {"rate", trial.work_per_second},
                       {"reference_rate", trial.reference_work_per_second},
                       {"difference", trial.difference}};
  }
  for (const auto& [name, area] : composer.landmarks()) {
    report["controls"][name] = {
        std::lround(corner.x + area.x.low * screen.scale), std::lround(corner.y + area.y.low * screen.scale),
        std::lround(area.x.width() * screen.scale), std::lround(area.y.width() * screen.scale)};
  }
  write_file(path, {json_text(report)});
}

}  // namespace warpglass
