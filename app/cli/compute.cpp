#include <format>
#include <iostream>

#include "app/cli/batch.h"
#include "app/scene/json.h"
#include "app/scene/library.h"
#include "app/scene/scene_file.h"
#include "compute/io/files.h"
#include "compute/io/writers.h"

namespace warpglass {

void compute_command(const Options& options) {
  const Scene scene = load_scene(options.scene, options.assignments);
  const Goal goal = goal_from(options, scene);
  const std::shared_ptr<Device> device = open_backend(options.backend);
  const Json whole_scene = Json::parse(scene_json(scene));
  const std::filesystem::path folder = options.out;
  require_writable(folder);

  const auto [snapshot, meter] = run_scene(*device, scene, goal, scene.type->field_names());
  std::filesystem::create_directories(folder);
  for (const Field& field : snapshot.fields) write_npy(folder / (field.info->quantity.name + ".npy"), field);
  for (const Table& table : snapshot.tables) write_csv(folder / (table.quantity.name + ".csv"), table);

  Json summary{{"backend", name_of(device->backend())}, {"device", device->name()}};
  std::string results =
      std::format("backend = {}\ndevice = {}\n", name_of(device->backend()), device->name());
  for (const auto& [quantity, value] : snapshot.scalars) {
    summary[quantity.name] = json_of(value);
    results += std::format("{} = {}\n", quantity.name, value.literal());
  }
  summary["kernel_seconds"] = meter.time().count();
  summary["notes"] = snapshot.notes;
  summary["scene"] = whole_scene;
  // Last, so that a summary vouches for the files beside it.
  write_file(folder / "summary.json", {json_text(summary)});
  std::cout << results;
}

}  // namespace warpglass
