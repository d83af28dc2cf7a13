// `warpglass compute`: runs one scene, writes its results to a folder, and prints its scalars. All that can
// be checked is checked before the run starts.
#include <iostream>

#include "app/cli/compute/results_folder.h"
#include "app/engine/worker/sweep_results.h"
#include "app/scene/toml/scene_file.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {

void compute_command(const Options& options) {
  const Scene scene = open_scene(options);
  const Goal goal = goal_from(options, scene);
  const std::shared_ptr<Device> device = open_chosen_device(options);
  scene_json(scene);  // This throws if the scene cannot be saved, which is better found before the run.
  const std::filesystem::path folder = options.out;
  require_writable(folder);
  const std::filesystem::path real_folder = link_target(folder / "results").parent_path();
  if (!options.overwrite && real_folder.filename().string().starts_with("run-") &&
      std::filesystem::exists(real_folder.parent_path() / "sweep.json"))
    throw InputError(
        "--out: that folder is a run of a sweep, whose table would take this for its own; choose another");
  check_before_compute(scene);
  const ResultsFolder results(folder, guard_for(input_files(scene), options));

  if (scene.compares() && scene.get("compare.race") == Value(true))
    note("a race ends when one side finishes, so the other's results are unfinished");
  RunHooks hooks;
  if (results.has_files())
    hooks.check_start = [&](const Snapshot& start) { results.check_likely_files(scene, start); };
  const BatchResult outcome = run_scene(*device, scene, goal, scene.field_names(), hooks);
  results.write(shareable(scene, OutputLocation::in_results(folder, folder)), *device, outcome);
  std::string text = formatted("backend = {}\ndevice = {}\n", name_of(device->backend()), device->name());
  for (const auto& [member, fraction] : outcome.snapshot.devices)
    text += formatted("fraction on {} = {:.4f}\n", member.id(), fraction);
  for (const auto& [quantity, value] : all_scalars(outcome.snapshot))
    text += formatted("{} = {}\n", quantity.name, value.literal());
  std::cout << printable(text);
}

}  // namespace warpglass
