#include <format>
#include <iostream>

#include "app/cli/batch.h"
#include "app/scene/json.h"
#include "app/scene/scene_file.h"
#include "compute/io/files.h"
#include "compute/io/writers.h"

namespace warpglass {
namespace {

/// Removes an earlier run's summary and the files that it lists, so that none is taken for this run's.
void remove_earlier_results(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / "summary.json";
  if (!std::filesystem::is_regular_file(file)) return;
  const Json summary = Json::parse(read_text(file), nullptr, false);
  std::filesystem::remove(file);
  if (!summary.contains("files") || !summary.contains("scene")) return;
  for (const Json& name : summary["files"]) {
    if (name.is_string())
      std::filesystem::remove(folder / std::filesystem::path(name.get<std::string>()).filename());
  }
}

void protect_inputs(const Scene& scene, const std::filesystem::path& folder) {
  for (const Parameter& parameter : scene.type->parameters) {
    const Value value = scene.get(parameter.name).value_or(parameter.fallback);
    for (const Quantity& table : scene.type->plots) {
      std::error_code absent;
      if (parameter.names_file(value) &&
          std::filesystem::equivalent(value.text(), folder / (table.name + ".csv"), absent)) {
        throw InputError(std::format("--out: the results would overwrite the input {}; choose another folder",
                                     value.text()));
      }
    }
  }
}

}  // namespace

void compute_command(const Options& options) {
  const Scene scene = open_scene(options);
  const Goal goal = goal_from(options, scene);
  const std::shared_ptr<Device> device = open_backend(options.backend);
  const Json whole_scene = Json::parse(scene_json(scene));
  const std::filesystem::path folder = options.out;
  require_writable(folder);
  protect_inputs(scene, folder);

  const auto [snapshot, meter] = run_scene(*device, scene, goal, scene.type->field_names());
  std::filesystem::create_directories(folder);
  remove_earlier_results(folder);
  std::vector<std::string> files;
  for (const Field& field : snapshot.fields)
    write_npy(folder / files.emplace_back(field.info->quantity.name + ".npy"), field);
  for (const Table& table : snapshot.tables)
    write_csv(folder / files.emplace_back(table.quantity.name + ".csv"), table);

  Json summary{{"backend", name_of(device->backend())}, {"device", device->name()}};
  std::string results =
      std::format("backend = {}\ndevice = {}\n", name_of(device->backend()), device->name());
  for (const auto& [quantity, value] : snapshot.scalars) {
    summary[quantity.name] = json_of(value);
    results += std::format("{} = {}\n", quantity.name, value.literal());
  }
  summary["kernel_seconds"] = meter.time().count();
  summary["notes"] = snapshot.notes;
  summary["files"] = files;
  summary["scene"] = whole_scene;
  // Last, so that a summary vouches for the files beside it.
  write_file(folder / "summary.json", {json_text(summary)});
  std::cout << results;
}

}  // namespace warpglass
