#include "app/cli/results.h"

#include <ranges>

#include "app/engine/sweep_results.h"
#include "app/scene/json.h"
#include "app/scene/scene_file.h"
#include "compute/device/roster.h"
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

Json json_of(Interval range) { return Json::array({range.low, range.high}); }
Interval interval_of(const Json& ends) { return {ends.at(0).get<double>(), ends.at(1).get<double>()}; }

Value value_of(const Json& json) {
  if (!json.is_array()) return json.is_number() ? json.get<double>() : NAN;
  Value::List list;
  for (const Json& each : json) list.push_back(value_of(each));
  return list;
}

SavedRun read_summary(const std::filesystem::path& folder, const Json& summary, const SimulationType& type,
                      std::span<const std::string> fields) {
  SavedRun run{.kernel_seconds = summary.at("kernel_seconds").get<double>()};
  for (const auto& [name, meaning] : summary.at("scalars").items()) {
    run.snapshot.scalars.push_back(
        {{name, meaning.value("label", ""), meaning.value("unit", "")}, value_of(summary.at(name))});
  }
  for (const std::string& name : fields) {
    if (!summary.at("fields").contains(name)) continue;
    const Json& grid = summary.at("fields").at(name);
    static const std::shared_ptr<Device> host = open_device(Backend::cpu);
    const Json& cells = grid.at("cells");
    Field field{.info = &type.field(name),
                .size = {cells.at(0).get<int>(), cells.at(1).get<int>()},
                .extent = {interval_of(grid.at("x")), interval_of(grid.at("y"))},
                .range = interval_of(grid.at("range")),
                .steady_range = interval_of(grid.at("height_range"))};
    field.legend.is_square = grid.value("square", false);
    field.legend.is_whole = grid.value("whole_numbers", false);
    if (grid.contains("z")) {
      field.layers = cells.at(2).get<int>();
      field.z = interval_of(grid.at("z"));
    }
    field.values =
        std::make_shared<const Buffer<float>>(*host, read_npy_values(folder / (name + ".npy"), field));
    run.snapshot.fields.push_back(std::move(field));
  }
  return run;
}

}  // namespace

void write_results(const std::filesystem::path& folder, const Scene& scene, const Device& device,
                   const Outcome& outcome) {
  const Snapshot& snapshot = outcome.snapshot;
  std::filesystem::create_directories(folder);
  remove_earlier_results(folder);
  std::vector<std::string> files;
  const auto present = std::views::filter([](const Field& field) { return field.legend.absence.empty(); });
  const auto write = [&](const Snapshot& outputs, const std::string& prefix) {
    for (const Field& field : outputs.fields | present)
      write_npy(folder / files.emplace_back(prefix + field.info->quantity.name + ".npy"), field);
    for (const Table& table : outputs.tables)
      write_csv(folder / files.emplace_back(prefix + table.quantity.name + ".csv"), table);
  };
  write(snapshot, "");
  for (const Export& format : scene.type->exports) {
    if (std::ranges::count(files, format.files.front()) > 0) continue;
    format.write(folder / format.files.front(), snapshot);
    files.insert(files.end(), format.files.begin(), format.files.end());
  }
  if (snapshot.comparison) {
    write(snapshot.comparison->a, "a_");
    write(snapshot.comparison->difference, "difference_");
  }

  Json summary{{"backend", name_of(device.backend())}, {"device", device.name()}};
  Json meanings = Json::object();
  for (const auto& [quantity, value] : all_scalars(snapshot)) {
    summary[quantity.name] = json_of(value);
    meanings[quantity.name] = {{"label", quantity.label}, {"unit", quantity.unit}};
  }
  summary["kernel_seconds"] = outcome.meter.time().count();
  summary["notes"] = snapshot.notes;
  summary["files"] = files;
  summary["scalars"] = meanings;
  for (const Field& field : snapshot.fields | present) {
    summary["fields"][field.info->quantity.name] = {{"cells", {field.size.x, field.size.y}},
                                                    {"x", json_of(field.extent.x)},
                                                    {"y", json_of(field.extent.y)},
                                                    {"range", json_of(field.range)},
                                                    {"height_range", json_of(field.steady_range)}};
    if (const auto& [across, up, deep] = field.legend.axes; !across.empty())
      summary["fields"][field.info->quantity.name]["axes"] =
          deep.empty() ? Json::array({across, up}) : Json(field.legend.axes);
    if (field.legend.is_square) summary["fields"][field.info->quantity.name]["square"] = true;
    if (field.legend.is_whole) summary["fields"][field.info->quantity.name]["whole_numbers"] = true;
    if (!field.is_volume()) continue;
    summary["fields"][field.info->quantity.name]["cells"].push_back(field.layers);
    summary["fields"][field.info->quantity.name]["z"] = json_of(field.z);
  }
  summary["scene"] = Json::parse(scene_json(scene));
  write_file(folder / "summary.json", {json_text(summary)});
}

std::optional<SavedRun> read_results(const std::filesystem::path& folder, const SimulationType& type,
                                     std::span<const std::string> fields) {
  try {
    const Json summary = Json::parse(read_text(folder / "summary.json"));
    for (const Json& name : summary.at("files")) {
      if (!std::filesystem::exists(folder / name.get<std::string>())) return std::nullopt;
    }
    for (const auto& [name, grid] : summary.at("fields").items()) {
      std::size_t cells = 1;
      for (const Json& count : grid.at("cells")) cells *= count.get<std::size_t>();
      if (std::filesystem::file_size(folder / (name + ".npy")) < npy_header_bytes + cells * sizeof(float))
        return std::nullopt;
    }
    return read_summary(folder, summary, type, fields);
  } catch (const InputError&) {
    return std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace warpglass
