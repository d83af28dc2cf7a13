// Results are written to a staging folder and then renamed into place. The checksums in summary.json tell a
// later run which files it may replace.
#include "app/cli/compute/results_folder.h"

#include <zlib.h>

#include <fstream>
#include <numeric>
#include <ranges>

#include "app/engine/worker/sweep_results.h"
#include "app/scene/json.h"
#include "app/scene/toml/scene_file.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/device/device_list.h"
#include "compute/io/meshes/mesh_file.h"
#include "compute/io/npy_reader.h"
#include "compute/io/pictures.h"
#include "compute/io/terrain/gdal.h"
#include "compute/io/writers.h"
#include "render/gl/png.h"

namespace warpglass {
namespace {

constexpr const char* summary_name = "summary.json";

/// The checksum of a summary, leaving out the entry that holds this checksum.
std::string checksum_of_summary(Json summary) {
  summary["crc32"].erase(summary_name);
  return checksum_of_text(json_text(summary));
}

/// The files that an earlier run wrote in the folder, with their checksums. The summary is among them only if
/// it has not been edited.
std::map<std::string, std::string> files_listed_in_summary(const std::filesystem::path& folder) {
  std::map<std::string, std::string> files;
  try {
    if (!std::filesystem::is_regular_file(folder / summary_name)) return {};
    const Json summary = Json::parse(read_text(folder / summary_name, Scene::max_bytes));
    if (!summary.contains("scene")) return {};
    const Json sums = summary.value("crc32", Json::object());
    for (const Json& name : summary.at("files"))
      files[std::filesystem::path(name.get<std::string>()).filename()] =
          sums.value(name.get<std::string>(), "");
    if (sums.empty() || sums.value(summary_name, "") == checksum_of_summary(summary))
      files[summary_name] = "";
  } catch (const std::exception&) {
    return {};  // Some other program wrote this summary.json.
  }
  return files;
}

/// A folder for files that are not complete yet. The destructor removes it, with all that is left in it.
struct StagingFolder {
  explicit StagingFolder(const std::filesystem::path& beside) : path(draft_name(beside)) {
    std::filesystem::create_directories(path);
  }
  StagingFolder(const StagingFolder&) = delete;
  StagingFolder& operator=(const StagingFolder&) = delete;
  ~StagingFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::filesystem::path path;
};

Json json_of(Interval range) { return Json::array({range.low, range.high}); }
Interval interval_of(const Json& ends) { return {ends.at(0).get<double>(), ends.at(1).get<double>()}; }

Value value_of(const Json& json) {
  if (json.is_string()) return json.get<std::string>();
  if (json.is_boolean()) return json.get<bool>();
  if (!json.is_array()) return json.is_number() ? json.get<double>() : NAN;
  Value::List list;
  for (const Json& each : json) list.push_back(value_of(each));
  return list;
}

/// Adds to an output's entry in the summary what is needed to draw it again.
void describe_legend(Json& entry, const Legend& legend) {
  if (const auto& [x_name, y_name, z_name] = legend.axes; !x_name.empty())
    entry["axes"] = z_name.empty() ? Json::array({x_name, y_name}) : Json(legend.axes);
  if (legend.aspect == 1.0) {
    entry["square"] = true;
  } else if (legend.aspect) {
    entry["aspect"] = *legend.aspect;
  }
  if (legend.is_y_down) entry["y_down"] = true;
  if (legend.is_sky) entry["sky"] = true;
  if (legend.is_whole) entry["whole_numbers"] = true;
}

Legend legend_of(const Json& entry) {
  Legend legend{.is_y_down = entry.value("y_down", false),
                .is_sky = entry.value("sky", false),
                .is_whole = entry.value("whole_numbers", false)};
  if (entry.value("square", false) || entry.contains("aspect")) legend.aspect = entry.value("aspect", 1.0);
  return legend;
}

SavedRun read_summary(const std::filesystem::path& folder, const Json& summary, const SimulationType& type,
                      std::span<const std::string> fields) {
  SavedRun run{.kernel_seconds = summary.at("kernel_seconds").get<double>()};
  for (const auto& [name, description] : summary.at("scalars").items()) {
    run.snapshot.scalars.push_back(
        {{name, description.value("label", ""), description.value("unit", "")}, value_of(summary.at(name))});
  }
  static const std::shared_ptr<Device> host = open_device(Backend::cpu);
  for (const std::string& name : fields) {
    if (summary.at("images").contains(name)) {
      const Json& entry = summary.at("images").at(name);
      const PixelArray picture = read_pixels(folder / (name + ".png"));
      run.snapshot.images.push_back(
          {&type.field(name),
           picture.size,
           std::make_shared<const Buffer<std::uint32_t>>(*host, rgba_words(picture)),
           {interval_of(entry.at("x")), interval_of(entry.at("y"))},
           legend_of(entry)});
    }
    if (!summary.at("fields").contains(name)) {
      // A mesh that is only for viewing has no file, so the run's own mesh stands in for it.
      for (const std::filesystem::path file : summary.at("files").get<std::vector<std::string>>()) {
        if (file.extension() != ".obj" || run.snapshot.mesh(name) != nullptr) continue;
        run.snapshot.meshes.push_back(
            upload(*host, type.field(name), read_mesh(folder / file.filename()).mesh));
        run.snapshot.meshes.back().shows_edges = true;
      }
      continue;
    }
    const Json& grid = summary.at("fields").at(name);
    const Json& cells = grid.at("cells");
    Field field{.info = &type.field(name),
                .size = {cells.at(0).get<int>(), cells.at(1).get<int>()},
                .extent = {interval_of(grid.at("x")), interval_of(grid.at("y"))},
                .range = interval_of(grid.at("range")),
                .steady_range = interval_of(grid.at("height_range")),
                .legend = legend_of(grid)};
    if (grid.contains("z")) {
      field.layers = cells.at(2).get<int>();
      field.z = interval_of(grid.at("z"));
    }
    const std::filesystem::path file = folder / (name + ".npy");
    std::vector<float> values = grid.contains("elements")
                                    ? read_npy_elements(file, grid.at("elements").get<std::size_t>())
                                    : read_npy_values(file, field);
    values.resize(field.stacked_size().count(), NAN);
    field.values = std::make_shared<const Buffer<float>>(*host, values);
    run.snapshot.fields.push_back(std::move(field));
  }
  return run;
}

/// Writes the fields, images, meshes, tables and exports, and returns the names of the files.
std::vector<std::string> write_outputs(const std::filesystem::path& folder, const Scene& scene,
                                       const Snapshot& snapshot) {
  std::vector<std::string> files;
  const auto write = [&](const Snapshot& outputs, const std::string& prefix) {
    for (const Field& field : outputs.fields) {
      write_npy(folder / files.emplace_back(prefix + field.info->quantity.name + ".npy"), field);
      if (field.georeference && gdal::can_write_geotiff())
        write_geotiff(folder / files.emplace_back(prefix + field.info->quantity.name + ".tif"), field);
    }
    for (const Image& image : outputs.images) {
      if (image.info->is_view_only) continue;
      write_png(folder / files.emplace_back(prefix + image.info->quantity.name + ".png"), image);
    }
    for (const Mesh& mesh : outputs.meshes) {
      if (mesh.info->is_view_only) continue;
      write_mesh(folder / files.emplace_back(prefix + mesh.info->quantity.name + ".obj"), download(mesh));
    }
    for (const Table& table : outputs.tables)
      write_csv(folder / files.emplace_back(prefix + table.quantity.name + ".csv"), table);
  };
  write(snapshot, "");
  for (const Export& format : scene.type->exports) {
    if (std::ranges::count(files, format.files.front()) > 0) continue;
    try {
      format.write(folder / format.files.front(), snapshot);
      files.insert(files.end(), format.files.begin(), format.files.end());
    } catch (const InputError& refusal) {
      note(formatted("{} is left out: {}", format.files.front(), refusal.what()));
    }
  }
  if (snapshot.comparison) {
    write(snapshot.comparison->a, "a_");
    write(snapshot.comparison->difference, "difference_");
  }
  return files;
}

Json summary_of(const Scene& scene, const Device& device, const BatchResult& outcome,
                const std::vector<std::string>& files) {
  const Snapshot& snapshot = outcome.snapshot;
  Json summary{{"backend", name_of(device.backend())}, {"device", device.name()}};
  for (const auto& [member, fraction] :
       snapshot.devices.empty() ? std::vector<DeviceFraction>{{device.info(), 1}} : snapshot.devices)
    summary["devices"].push_back({{"name", member.name}, {"id", member.id()}, {"fraction", fraction}});
  Json descriptions = Json::object();
  for (const auto& [quantity, value] : all_scalars(snapshot)) {
    summary[quantity.name] = json_of(value);
    descriptions[quantity.name] = {{"label", quantity.label}, {"unit", quantity.unit}};
  }
  summary["kernel_seconds"] = outcome.meter.time().count();
  summary["notes"] = snapshot.notes;
  for (const InputReport& input : snapshot.inputs) summary["inputs"][input.key] = input.text;
  summary["files"] = files;
  summary["scalars"] = descriptions;
  for (const Field& field : snapshot.fields) {
    summary["fields"][field.info->quantity.name] = {{"cells", {field.size.x, field.size.y}},
                                                    {"x", json_of(field.extent.x)},
                                                    {"y", json_of(field.extent.y)},
                                                    {"range", json_of(field.range)},
                                                    {"height_range", json_of(field.steady_range)}};
    describe_legend(summary["fields"][field.info->quantity.name], field.legend);
    if (field.original) {
      summary["fields"][field.info->quantity.name]["elements"] = std::reduce(
          field.original->shape.begin(), field.original->shape.end(), std::size_t{1}, std::multiplies());
    }
    if (!field.is_volume()) continue;
    summary["fields"][field.info->quantity.name]["cells"].push_back(field.layers);
    summary["fields"][field.info->quantity.name]["z"] = json_of(field.z);
  }
  for (const Image& image : snapshot.images) {
    Json& entry = summary["images"][image.info->quantity.name];
    entry = {{"pixels", {image.size.x, image.size.y}},
             {"x", json_of(image.extent.x)},
             {"y", json_of(image.extent.y)}};
    describe_legend(entry, image.legend);
  }
  summary["scene"] = Json::parse(scene_json(scene));
  return summary;
}

}  // namespace

std::string checksum_of(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<char> chunk(1 << 20);
  uLong sum = 0;
  while (file.read(chunk.data(), std::ssize(chunk)).gcount() > 0)
    sum = crc32_z(sum, reinterpret_cast<const Bytef*>(chunk.data()), file.gcount());
  return formatted("{:08x}", sum);
}

std::string checksum_of_text(std::string_view text) {
  return formatted("{:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size()));
}

ResultsFolder::ResultsFolder(std::filesystem::path path, OutputGuard guard)
    : path_(std::move(path)),
      guard_(std::move(guard)),
      lock_(path_ / summary_name),
      earlier_files_(files_listed_in_summary(path_)) {}

bool ResultsFolder::has_files() const {
  std::error_code ignored;
  return std::ranges::any_of(std::filesystem::directory_iterator(path_, ignored),
                             [](const auto& entry) { return entry.path().extension() != ".lock"; });
}

bool ResultsFolder::is_own(const std::filesystem::path& file) const {
  const auto listed = earlier_files_.find(file.filename());
  if (listed == earlier_files_.end()) return false;
  if (!listed->second.empty()) return checksum_of(file) == listed->second;
  // With no checksum, the file must have been written or copied at about the same time as the summary.
  std::error_code ignored;
  const Seconds later = std::filesystem::last_write_time(file, ignored) -
                        std::filesystem::last_write_time(path_ / summary_name, ignored);
  return Interval{-600, 2}.contains(later.count());
}

void ResultsFolder::check_likely_files(const Scene& scene, const Snapshot& start) const {
  std::vector<std::string> names;
  for (const std::string& field : scene.field_names()) {
    const OutputInfo& info = scene.type->field(field);
    const bool is_other_kind = start.image(field) != nullptr || start.mesh(field) != nullptr ||
                               info.is_from_viewpoint || info.is_view_only;
    if (is_other_kind && start.field(field) == nullptr) continue;
    if (!start.absent.contains(field)) names.push_back(field + ".npy");
    if (!start.fields.empty() && start.fields.front().georeference) names.push_back(field + ".tif");
  }
  for (const Image& image : start.images) names.push_back(image.info->quantity.name + ".png");
  for (const Mesh& mesh : start.meshes) names.push_back(mesh.info->quantity.name + ".obj");
  for (const Table& table : start.tables) names.push_back(table.quantity.name + ".csv");
  for (std::size_t i = 0, count = names.size(); i < count && scene.compares(); ++i)
    names.insert(names.end(), {"a_" + names[i], "difference_" + names[i]});
  for (const Export& format : scene.type->exports)
    names.insert(names.end(), format.files.begin(), format.files.end());
  names.emplace_back(summary_name);
  for (const std::string& name : names)
    guard_.check(path_ / name, std::bind_front(&ResultsFolder::is_own, this));
}

void ResultsFolder::write(const Scene& scene, const Device& device, const BatchResult& outcome) const {
  const OutputGuard::IsOwn owns = std::bind_front(&ResultsFolder::is_own, this);
  const StagingFolder staging(path_ / summary_name);
  std::vector<std::string> files;
  try {
    files = write_outputs(staging.path, scene, outcome.snapshot);
    Json summary = summary_of(scene, device, outcome, files);
    for (const std::string& name : files) summary["crc32"][name] = checksum_of(staging.path / name);
    summary["crc32"][summary_name] = checksum_of_summary(summary);
    write_file(staging.path / files.emplace_back(summary_name), {json_text(summary)});
  } catch (const RunError& error) {
    // The staging folder will be gone when the user reads the message, so it is cut from the path.
    std::string cause = error.what();
    const std::string inner = staging.path.filename().string() + "/";
    throw RunError(cause.find(inner) == std::string::npos ? cause
                                                          : cause.erase(cause.find(inner), inner.size()));
  }
  for (const std::string& name : files) guard_.check(path_ / name, owns);

  // Files that only the earlier run wrote are removed, or they would be mistaken for this run's.
  for (const auto& [name, checksum] : earlier_files_) {
    if (std::ranges::count(files, name) == 0 && guard_.may_remove(path_ / name, owns))
      std::filesystem::remove(path_ / name);
  }
  for (const std::string& name : files) {
    // A link may lead to another disk, and a rename cannot cross disks.
    if (std::filesystem::is_symlink(path_ / name) || std::filesystem::is_other(path_ / name)) {
      write_file(path_ / name,
                 {first_bytes(staging.path / name, std::filesystem::file_size(staging.path / name))});
    } else {
      replace_with_draft(path_ / name, staging.path / name);
    }
  }
}

std::optional<SavedRun> read_results(const std::filesystem::path& folder, const SimulationType& type,
                                     std::span<const std::string> fields) {
  if (std::error_code ignored; !std::filesystem::exists(folder / summary_name, ignored)) return std::nullopt;
  try {
    Json summary = Json::parse(read_text(folder / summary_name));
    // A run with no fields, such as a lesson, lists none.
    for (const char* part : {"fields", "images", "scalars"}) summary.emplace(part, Json::object());
    for (const Json& name : summary.at("files")) {
      if (!std::filesystem::exists(folder / name.get<std::string>())) return std::nullopt;
    }
    for (const auto& [name, grid] : summary.at("fields").items()) {
      std::size_t cells = 1;
      for (const Json& count : grid.at("cells")) cells *= count.get<std::size_t>();
      // An element of an Array may be a single byte.
      if (std::filesystem::file_size(folder / (name + ".npy")) <
          npy_header_bytes + grid.value("elements", cells * sizeof(float)))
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
