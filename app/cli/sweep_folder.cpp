#include "app/cli/sweep_folder.h"

#include <format>

#include "app/scene/inputs.h"
#include "app/scene/json.h"
#include "app/scene/lab.h"
#include "compute/core/text.h"
#include "compute/io/files.h"
#include "compute/io/writers.h"

namespace warpglass {
namespace {

constexpr const char* manifest_name = "sweep.json";

/// All that decides the results, and nothing else. A parameter at its default is left out, so that a later
/// version with more of them still knows its own sweeps; but not one whose default has ever changed. Input
/// files count by their bytes, wherever they lie.
Json manifest_of(const Scene& scene, const SweepPlan& plan) {
  const auto by_content = [&](const std::string& key, const Value& value) {
    if (!scene.declaration(key).names_file(value)) return json_of(value);
    return Json(hash_of(value.text()).value_or(value.text()));
  };
  Json manifest{{"format", Scene::format}, {"simulation", scene.type->name}};
  Values values = setup_changes(*scene.type, {}, scene.setup);
  for (const Parameter& parameter : scene.type->parameters) {
    if (parameter.former_default) values[parameter.name] = scene.get(parameter.name).value_or(Value());
    if (parameter.default_for && !scene.setup.parameters.contains(parameter.name))
      values.erase(parameter.name);
  }
  for (const SweepPlan::Axis& axis : plan.axes()) {
    values.erase(axis.key);
    for (const Value& value : axis.values) manifest["vary"][axis.key].push_back(by_content(axis.key, value));
  }
  manifest["set"] = Json::object();
  for (const auto& [key, value] : values) manifest["set"][key] = by_content(key, value);
  return manifest;
}

/// The first release left out every default of its time. The scene of such a sweep either states that value
/// or leaves it to the default, so the manifest stands for both.
Json with_former_defaults(Json found, const Json& wanted, const SimulationType& type) {
  if (!found.is_object() || !found.value("set", Json()).is_object()) return found;
  for (const Parameter& parameter : type.parameters) {
    if (!parameter.former_default || found["set"].contains(parameter.name)) continue;
    const Json value = wanted["set"].value(parameter.name, Json());
    if (value == json_of(*parameter.former_default) || value == json_of(parameter.fallback))
      found["set"][parameter.name] = value;
  }
  // Manifests are equal only if their keys are in one order.
  found["set"] = nlohmann::json(found["set"]);
  return found;
}

std::string first_difference(const Json& found, const Json& wanted) {
  const Json patch = Json::diff(found, wanted);
  if (!found.is_object() || patch.empty()) return "its axes are in another order, or sweep.json is damaged";
  std::string path = patch[0].value("path", "/").substr(1);
  if (path.starts_with("set/")) path.erase(0, 4);
  return path.starts_with("vary") ? "what is varied differs" : path.substr(0, path.find('/')) + " differs";
}

}  // namespace

SweepFolder::SweepFolder(std::filesystem::path path, const Scene& scene, const SweepPlan& plan)
    : path_(std::move(path)),
      type_(scene.type),
      plan_(&plan),
      manifest_(json_text(manifest_of(scene, plan))) {
  require_writable(path_);
  // In this order: another process may be starting too, and it writes its manifest before any result.
  const bool has_results =
      std::filesystem::exists(path_ / "results.csv") || std::filesystem::exists(path_of(0));
  if (std::filesystem::exists(path_ / manifest_name)) {
    check();
  } else if (has_results) {
    throw InputError(
        std::format("--out: {} holds results with no {} to say what they are; choose another folder",
                    path_.string(), manifest_name));
  }
}

void SweepFolder::check() const {
  const Json wanted = Json::parse(manifest_);
  const Json found =
      with_former_defaults(Json::parse(read_text(path_ / manifest_name), nullptr, false), wanted, *type_);
  if (found == wanted) return;
  if (found.is_object() && found.value("format", Json()).is_number() && found["format"] > Scene::format) {
    throw InputError(std::format(
        "--out: the sweep in {} has format {}, but this version reads only {}; use a newer Warpglass",
        path_.string(), found["format"].dump(), Scene::format));
  }
  throw InputError(
      std::format("--out: {} holds a different sweep: {}. Choose another folder, or delete that one",
                  path_.string(), first_difference(found.is_discarded() ? Json() : found, wanted)));
}

void SweepFolder::claim() const {
  std::filesystem::create_directories(path_);
  if (!std::filesystem::exists(path_ / manifest_name)) write_file(path_ / manifest_name, {manifest_});
  check();
}

std::filesystem::path SweepFolder::path_of(std::size_t run) const {
  return path_ /
         std::format("run-{:0{}}", run + 1, std::max<std::size_t>(std::to_string(plan_->runs()).size(), 4));
}

bool SweepFolder::is_done(std::size_t run) const {
  return !failure_of(run).empty() || read_results(path_of(run), *type_).has_value();
}

std::string SweepFolder::failure_of(std::size_t run) const {
  const std::filesystem::path file = path_of(run) / "failure.txt";
  return std::filesystem::exists(file) ? std::string(trimmed(read_text(file))) : "";
}

void SweepFolder::tidy(std::size_t run) const {
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(path_of(run), absent)) {
    if (entry.path().extension() == ".part") std::filesystem::remove(entry, absent);
  }
}

void SweepFolder::mark_failed(std::size_t run, const std::string& cause) const {
  std::filesystem::create_directories(path_of(run));
  write_file(path_of(run) / "failure.txt", {cause, "\n"});
}

std::size_t SweepFolder::write_table() const {
  std::vector<std::optional<SavedRun>> runs;
  Value::List scalars;
  for (std::size_t run = 0; run < plan_->runs(); ++run) {
    const std::optional<SavedRun>& saved = runs.emplace_back(read_results(path_of(run), *type_));
    for (const Scalar& scalar : saved.value_or(SavedRun{}).snapshot.scalars) {
      if (std::ranges::count(scalars, Value(scalar.quantity.name)) == 0)
        scalars.emplace_back(scalar.quantity.name);
    }
  }
  Value::List row;
  for (const SweepPlan::Axis& axis : plan_->axes()) row.emplace_back(axis.key);
  row.insert(row.end(), scalars.begin(), scalars.end());
  row.insert(row.end(), {"status", "error", "folder", "kernel_seconds"});
  std::string text = csv_row(row);
  std::size_t failed = 0;
  for (std::size_t run = 0; run < plan_->runs(); ++run) {
    const std::optional<SavedRun>& saved = runs[run];
    row.clear();
    for (const SweepPlan::Axis& axis : plan_->axes()) row.push_back(plan_->values_of(run).at(axis.key));
    for (const Value& name : scalars) {
      const Value* value = saved ? saved->snapshot.scalar(name.text()) : nullptr;
      row.push_back(value == nullptr || (value->is_number() && std::isnan(value->number())) ? Value("")
                                                                                            : *value);
    }
    row.insert(row.end(),
               {saved ? "ok" : "failed", saved ? "" : failure_of(run), path_of(run).filename().string(),
                saved ? Value(saved->kernel_seconds) : Value("")});
    text += csv_row(row);
    failed += saved ? 0 : 1;
  }
  write_file(path_ / "results.csv", {text});
  return failed;
}

}  // namespace warpglass
