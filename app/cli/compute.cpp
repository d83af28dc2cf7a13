#include <format>
#include <iostream>

#include "app/cli/results.h"
#include "app/engine/sweep_results.h"
#include "app/scene/lab.h"
#include "app/scene/scene_file.h"
#include "compute/io/files.h"

namespace warpglass {
namespace {

void protect_inputs(Scene scene, const std::filesystem::path& folder) {
  std::vector<std::string> outputs;
  for (const Export& format : scene.type->exports)
    outputs.insert(outputs.end(), format.files.begin(), format.files.end());
  for (const std::string prefix : {"", "a_", "difference_"}) {
    for (const Quantity& table : scene.type->plots) outputs.push_back(prefix + table.name + ".csv");
    for (const std::string& field : scene.type->field_names()) outputs.push_back(prefix + field + ".npy");
  }
  for (const std::string plot : measured_plots) {
    if (scene.setup.measure.contains(plot)) outputs.push_back(plot + ".csv");
  }
  scene.rename_files([&](const std::string& input) {
    for (const std::string& output : outputs) {
      std::error_code absent;
      if (std::filesystem::equivalent(input, folder / output, absent)) {
        throw InputError(
            std::format("--out: the results would overwrite the input {}; choose another folder", input));
      }
    }
    return input;
  });
}

}  // namespace

void compute_command(const Options& options) {
  const Scene scene = open_scene(options);
  const Goal goal = goal_from(options, scene);
  const std::shared_ptr<Device> device = open_chosen_device(options);
  scene_json(scene);  // A scene that cannot be written should not cost a run.
  const std::filesystem::path folder = options.out;
  require_writable(folder);
  protect_inputs(scene, folder);

  if (scene.compares() && scene.get("compare.race") == Value(true))
    note("a race ends when one side finishes, so the other's results are unfinished");
  const Outcome outcome = run_scene(*device, scene, goal, scene.type->field_names());
  write_results(folder, scene, *device, outcome);
  std::string results =
      std::format("backend = {}\ndevice = {}\n", name_of(device->backend()), device->name());
  for (const auto& [quantity, value] : all_scalars(outcome.snapshot))
    results += std::format("{} = {}\n", quantity.name, value.literal());
  std::cout << results;
}

}  // namespace warpglass
