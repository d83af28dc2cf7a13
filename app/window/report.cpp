#include "app/window/report.h"

#include "app/scene/json.h"
#include "app/scene/scene_file.h"
#include "app/window/input_bridge.h"
#include "compute/inspect/inspection.h"
#include "compute/io/files.h"

namespace warpglass {

void write_report(const std::filesystem::path& path, const Exhibit& exhibit, const Composer& composer,
                  const Screen& screen, Point corner) {
  Json report{{"name", exhibit.scene.name},
              {"backend", name_of(exhibit.device.backend)},
              {"device", exhibit.device.name},
              {"interop", composer.display_path() == DisplayPath::interop},
              {"fps", screen.frames_per_second},
              {"frames", screen.frames_drawn},
              {"idle", screen.idle},
              {"input_waiting", InputBridge::has_backlog()},
              {"rate", exhibit.meter.work_per_second()},
              {"playing", exhibit.playing},
              {"loading", exhibit.loading},
              {"at_end", exhibit.at_end},
              {"position", exhibit.snapshot->progress.position},
              {"playhead", exhibit.playhead ? Json(*exhibit.playhead) : Json()},
              {"recorded", screen.studio.recorded ? Json(screen.studio.recorded->count()) : Json()},
              {"rendered", screen.studio.job ? Json(screen.studio.job->share_done) : Json()},
              {"swept", exhibit.sweep ? Json(exhibit.sweep->done) : Json()},
              {"step", exhibit.slide ? Json(exhibit.slide->index + 1) : Json()},
              {"presenting", exhibit.presenting},
              {"checkpoints", exhibit.checkpoints},
              {"controls", Json::object()},
              {"notice", exhibit.notice ? exhibit.notice->text : ""},
              {"scene", Json::parse(scene_json(exhibit.scene))}};
  for (const Scalar& scalar : all_scalars(*exhibit.snapshot))
    report["scalars"][scalar.quantity.name] = json_of(scalar.value);
  for (const Table& table : exhibit.snapshot->tables) report["tables"][table.quantity.name] = table.rows();
  if (const auto& inspection = exhibit.snapshot->inspection; inspection && inspection->trial) {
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
