// The manifest, sweep.json, identifies a sweep, so that it can be resumed and is never mixed with another.
// Manifests of the first release are still recognised.
#include "app/cli/compute/sweep_folder.h"

#include "app/scene/experiment_settings.h"
#include "app/scene/inputs.h"
#include "app/scene/json.h"
#include "app/video/carried_text.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/writers.h"

namespace warpglass {
namespace {

constexpr const char* manifest_name = "sweep.json";
/// The checksum in this file tells whether results.csv has been edited.
constexpr const char* checksum_name = ".results.crc32";

/// The manifest holds all that decides the results, and nothing else. A parameter at its default is left out,
/// so that a later version with more parameters still recognises the sweep. The exception is one whose
/// default has ever changed. Input files are identified by their bytes, wherever they lie.
Json manifest_of(const Scene& scene, const SweepPlan& plan) {
  const auto by_content = [&](const std::string& key, const Value& value) {
    if (!scene.declaration(key).names_file(value)) return json_of(value);
    return Json(hash_of(value.text()).value_or(std::filesystem::path(value.text()).filename()));
  };
  Json manifest{{"format", Scene::format},
                {"simulation", scene.type->name},
                {"results_version", scene.type->results_version}};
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

/// Fills in the parameters that the first release left out of a manifest because they were its defaults. The
/// scene of such a sweep either states that value or leaves it to today's default, so both are accepted.
Json with_former_defaults(Json found, const Json& wanted, const SimulationType& type) {
  if (!found.is_object() || !found.value("set", Json()).is_object()) return found;
  for (const Parameter& parameter : type.parameters) {
    if (!parameter.former_default || found["set"].contains(parameter.name)) continue;
    const Json value = wanted["set"].value(parameter.name, Json());
    if (value == json_of(*parameter.former_default) || value == json_of(parameter.default_value))
      found["set"][parameter.name] = value;
  }
  // Manifests are equal only if their keys are in one order.
  found["set"] = nlohmann::json(found["set"]);
  return found;
}

/// Cuts the hashes of side files from a manifest, because the first release did not hash those.
Json without_side_files(Json manifest) {
  for (Json& part : manifest) {
    if (part.is_structured()) part = without_side_files(part);
    if (const auto* text = part.get_ptr<const std::string*>();
        text != nullptr && text->starts_with("sha256:"))
      part = text->substr(0, text->find('+'));
  }
  return manifest;
}

std::string first_difference(const Json& found, const Json& wanted) {
  const Json patch = Json::diff(found, wanted);
  if (!found.is_object() || patch.empty()) return "its axes are in another order, or sweep.json is damaged";
  std::string path = patch[0].value("path", "/").substr(1);
  if (path.starts_with("set/")) path.erase(0, 4);
  return path.starts_with("vary") ? "what is varied differs" : path.substr(0, path.find('/')) + " differs";
}

}  // namespace

SweepFolder::SweepFolder(std::filesystem::path path, const Scene& scene, const SweepPlan& plan,
                         OutputGuard guard)
    : path_(std::move(path)), scene_(&scene), plan_(&plan), guard_(std::move(guard)) {
  require_writable(path_);
}

std::vector<std::size_t> SweepFolder::missing_runs() const {
  // One directory listing is much faster than a look-up for each of a million runs.
  std::vector<bool> is_begun(plan_->runs());
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(path_, absent)) {
    const std::string name = entry.path().filename();
    const double number = name.starts_with("run-") ? parse_number(name.substr(4)).value_or(0) : 0;
    if (number >= 1 && number <= static_cast<double>(plan_->runs()))
      is_begun[static_cast<std::size_t>(number) - 1] = true;
  }
  std::vector<std::size_t> runs;
  for (std::size_t run = 0; run < plan_->runs(); ++run) {
    if (!is_begun[run] || !is_done(run)) runs.push_back(run);
  }
  return runs;
}

void SweepFolder::check_manifest() {
  Json wanted = Json::parse(manifest_);
  Json found = Json::parse(read_text(path_ / manifest_name), nullptr, false);
  if (found.is_object() && !found.contains("results_version")) {
    found = with_former_defaults(found, wanted, *scene_->type);
    wanted = without_side_files(wanted);
  }
  is_from_other_release_ =
      found.is_object() && found.value("results_version", Json(1)) != wanted["results_version"];
  for (Json* manifest : {&found, &wanted}) {
    if (manifest->is_object()) manifest->erase("results_version");
  }
  if (found == wanted && is_from_other_release_ && !missing_runs().empty()) {
    throw InputError(formatted(
        "--out: the sweep in {} was begun by another release of Warpglass, which gave other results for {}. "
        "Its runs must not be mixed with new ones, so choose another folder",
        path_.string(), scene_->type->name));
  }
  if (found == wanted) return;
  if (found.is_object() && found.value("format", Json()).is_number() && found["format"] > Scene::format) {
    throw InputError(formatted(
        "--out: the sweep in {} has format {}, but this version reads only {}; use a newer Warpglass",
        path_.string(), found["format"].dump(), Scene::format));
  }
  throw InputError(
      formatted("--out: {} holds a different sweep: {}. Choose another folder, or delete that one",
                path_.string(), first_difference(found.is_discarded() ? Json() : found, wanted)));
}

void SweepFolder::claim() {
  for (const std::filesystem::path& input : input_files(*scene_)) {
    if (input != scene_->name) input_stamps_[input] = file_stamp(input);
  }
  manifest_ = json_text(manifest_of(*scene_, *plan_));
  // The order of these two matters. Another process may be starting too, and it writes its manifest before
  // any result.
  const bool has_results =
      std::filesystem::exists(path_ / "results.csv") || std::filesystem::exists(path_of(0) / "summary.json");
  const bool is_new = !std::filesystem::exists(path_ / manifest_name);
  if (is_new && has_results) {
    throw InputError(
        formatted("--out: {} holds results with no {} to say what they are; choose another folder",
                  path_.string(), manifest_name));
  }
  if (!is_new) check_manifest();
  is_from_other_release_ =
      is_from_other_release_ || (std::filesystem::exists(path_ / "results.csv") &&
                                 !std::filesystem::exists(path_ / checksum_name) && missing_runs().empty());
  if (is_from_other_release_) return;
  guard_.check(path_ / "results.csv", [this](const std::filesystem::path& table) {
    return !std::filesystem::exists(path_ / checksum_name) ||
           read_text(path_ / checksum_name).find(checksum_of(table)) != std::string::npos;
  });
  guard_.check(path_ / "sheet.png", is_own_picture);
  if (!is_new) return;
  std::filesystem::create_directories(path_);
  // Making a hard link fails if the name is taken, so of two sweeps that start together only one gets the
  // folder.
  const std::filesystem::path draft = draft_name(path_ / manifest_name);
  write_file(draft, {manifest_});
  std::error_code error;
  std::filesystem::create_hard_link(draft, path_ / manifest_name, error);
  if (error && error != std::errc::file_exists) replace_with_draft(path_ / manifest_name, draft);
  std::filesystem::remove(draft, error);
  check_manifest();
}

void SweepFolder::require_same_inputs() const {
  const auto changed = std::ranges::find_if(
      input_stamps_, [](const auto& each) { return file_stamp(each.first) != each.second; });
  // A file that was only touched still has its hash.
  if (changed == input_stamps_.end() || json_text(manifest_of(*scene_, *plan_)) == manifest_) return;
  throw RunError(
      formatted("the input {} changed while the sweep ran, so it stopped. Put that back to carry on, or "
                "choose another folder",
                changed->first.string()));
}

std::filesystem::path SweepFolder::path_of(std::size_t run) const {
  return path_ /
         formatted("run-{:0{}}", run + 1, std::max<std::size_t>(std::to_string(plan_->runs()).size(), 4));
}

bool SweepFolder::is_done(std::size_t run) const {
  return !failure_of(run).empty() || read_results(path_of(run), *scene_->type).has_value();
}

std::string SweepFolder::failure_of(std::size_t run) const {
  const std::filesystem::path file = path_of(run) / "failure.txt";
  return std::filesystem::exists(file) ? std::string(trimmed(read_text(file))) : "";
}

void SweepFolder::mark_failed(std::size_t run, std::string cause) const {
  for (const auto& [input, stamp] : input_stamps_) {
    const std::string full_path = std::filesystem::absolute(input);
    for (std::size_t at = 0; (at = cause.find(full_path, at)) != std::string::npos;)
      cause.replace(at, full_path.size(), input.filename().string());
  }
  write_file(path_of(run) / "failure.txt", {cause, "\n"});
}

std::size_t SweepFolder::write_table() const {
  std::vector<std::optional<SavedRun>> runs;
  Value::List scalars;
  for (std::size_t run = 0; run < plan_->runs(); ++run) {
    const std::optional<SavedRun>& saved = runs.emplace_back(read_results(path_of(run), *scene_->type));
    for (const Scalar& scalar : saved.value_or(SavedRun{}).snapshot.scalars) {
      if (std::ranges::count(scalars, Value(scalar.quantity.name)) == 0)
        scalars.emplace_back(scalar.quantity.name);
    }
  }
  Value::List row;
  for (const SweepPlan::Axis& axis : plan_->axes()) row.emplace_back(axis.key);
  const Value::List last_columns{"status", "error", "folder", "kernel_seconds"};
  // No two columns may have the same name.
  for (const Value& name : scalars)
    row.push_back(std::ranges::count(row, name) + std::ranges::count(last_columns, name) > 0
                      ? Value("result_" + name.text())
                      : name);
  row.insert(row.end(), last_columns.begin(), last_columns.end());
  const OutputLocation location = OutputLocation::in_results(path_, path_);
  std::string text = csv_row(row);
  std::size_t failed = 0;
  for (std::size_t run = 0; run < plan_->runs(); ++run) {
    const std::optional<SavedRun>& saved = runs[run];
    row.clear();
    for (const SweepPlan::Axis& axis : plan_->axes()) {
      const Value value = plan_->values_of(run).at(axis.key);
      const bool is_outside =
          axis.parameter.names_file(value) &&
          (value.text().starts_with('/') || value.text().find("../") != std::string::npos);
      row.push_back(is_outside ? Value(location.name_of(value.text())) : value);
    }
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
  // Every process of a sweep gets here. On NFS, replacing the table would cut off whoever is reading it.
  const std::string checksum = checksum_of_text(text);
  if (checksum_of(path_ / "results.csv") == checksum && std::filesystem::exists(path_ / checksum_name) &&
      read_text(path_ / checksum_name).ends_with(checksum))
    return failed;
  // The checksums of both the old table and the new are written first. So whichever table a kill leaves is
  // still recognised as unedited.
  write_file(path_ / checksum_name, {checksum_of(path_ / "results.csv"), " ", checksum});
  write_file(path_ / "results.csv", {text});
  return failed;
}

}  // namespace warpglass
