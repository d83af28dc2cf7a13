// Hashes input files, and keeps a private record of where each hash was last seen, to find it again.
#include "app/scene/inputs.h"

#include <QCryptographicHash>
#include <QDir>
#include <QStandardPaths>
#include <fstream>
#include <mutex>

#include "app/scene/sweep_plan.h"
#include "app/scene/toml/scene_file.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/served_folder.h"
#include "compute/base/text.h"
#include "compute/io/fits_reader.h"
#include "compute/io/terrain/gdal.h"
#include "compute/simulations/registry.h"

namespace warpglass {
namespace {

using Path = std::filesystem::path;

/// Only rasters, arrays and FITS files may be longer than a text.
bool is_past_limits(const Path& path) {
  constexpr std::uintmax_t max_raster_bytes = 34'000'000'000;
  std::error_code ignored;
  const std::uintmax_t size = std::filesystem::file_size(path, ignored);
  return size > max_raster_bytes || (size > max_text_bytes && !gdal::knows_format(path) && !is_fits(path) &&
                                     first_bytes(path, 6) != "\x93NUMPY");
}

/// One hash of all the files. Nothing if one cannot be read, or is larger than any reader takes.
std::optional<std::string> sha256_of(std::span<const Path> files) {
  QCryptographicHash hash(QCryptographicHash::Sha256);
  std::vector<char> block(1 << 20);
  for (const Path& path : files) {
    if (!is_allowed_file(path)) return std::nullopt;
    std::ifstream file(path, std::ios::binary);
    if (!file || is_past_limits(path)) return std::nullopt;
    while (file.read(block.data(), std::ssize(block)).gcount() > 0)
      hash.addData(QByteArrayView(block.data(), file.gcount()));
  }
  return hash.result().toHex().toStdString();
}

/// A raster's side files, or a source's headers.
std::vector<Path> files_read_with(const Path& path) {
  std::vector<Path> files = side_files(path);
  for (const SimulationType* type : simulation_types()) {
    if (type->included_files) std::ranges::copy(type->included_files(path), std::back_inserter(files));
  }
  return files;
}

/// The file in the state folder that says where the input with that hash is. Empty if the hash is malformed.
Path record_of(std::string_view hash) {
  const std::string_view digits = hash.substr(std::min<std::size_t>(hash.size(), 7), 64);
  return digits.size() == 64 && digits.find_first_not_of("0123456789abcdef") == std::string_view::npos
             ? state_folder() / "inputs" / digits
             : Path();
}

/// Where the input with that hash has been seen, the latest first. There may be several copies of it.
std::vector<std::string> recorded_paths(std::string_view hash) {
  try {
    const OwnFileAccess own_file;
    const std::string text = read_text(record_of(hash), 100'000);
    const std::vector<std::string_view> lines = split_lines(text);
    return {lines.begin(), lines.end()};
  } catch (const InputError&) {
    return {};
  }
}

void record(const std::string& hash, const std::string& path) {
  constexpr std::size_t max_paths = 16;
  std::vector<std::string> paths = recorded_paths(hash);
  if (std::ranges::count(paths, path) > 0) return;
  paths.insert(paths.begin(), path);
  paths.resize(std::min(paths.size(), max_paths));
  try {
    const OwnFileAccess own_file;
    std::filesystem::create_directories(record_of(hash).parent_path());
    std::filesystem::permissions(record_of(hash).parent_path(), std::filesystem::perms::owner_all);
    write_file(record_of(hash), {joined(paths, "\n")});
  } catch (const std::runtime_error&) {
    return;  // The output matters more. It will ask for the file, when it is opened.
  }
}

/// Like Scene::rename_files, and also those that the axes of its sweep list.
void rename_inputs(Scene& scene, const std::function<std::string(const std::string&)>& renamed) {
  for (std::string& text : scene.varied) {
    const SweepPlan::Axis axis = SweepPlan::files_of(scene, text);
    std::vector<std::string> names;
    names.reserve(axis.values.size());
    for (const Value& value : axis.values)
      names.push_back(axis.parameter.names_file(value) ? Value(renamed(value.text())).literal()
                                                       : value.literal());
    if (!names.empty()) text = axis.key + "=" + joined(names, ",");
  }
  scene.rename_files(renamed);
}

bool is_under(const Path& path, const Path& folder) {
  const Path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

/// The file in the state folder whose presence lets a scene in `folder` name `input`.
Path permit_of(const Path& folder, const Path& input) {
  const std::string both = link_target(folder / "any").string() + '\0' + link_target(input).string();
  return state_folder() / "permits" / sha256_of_text(both);
}

bool is_in_folder(const Path& input, const Path& folder) {
  return is_under(link_target(input), link_target(folder / "any").parent_path());
}

bool may_name(const Scene& scene, const Path& folder, const Path& input) {
  std::error_code ignored;
  // What lies in the state folder is this user's own autosave.
  return !scene.type->confines_files || is_in_folder(input, folder) ||
         is_in_folder(folder / "any", state_folder()) ||
         std::filesystem::exists(permit_of(folder, input), ignored);
}

}  // namespace

Path state_folder() {
  return Path(QStandardPaths::writableLocation(QStandardPaths::GenericStateLocation).toStdString()) /
         "warpglass";
}

std::string sha256_of_text(std::string_view text) {
  return QCryptographicHash::hash(QByteArrayView(text), QCryptographicHash::Sha256).toHex().toStdString();
}

std::optional<std::string> hash_of(const Path& path) {
  // A sweep asks again for each run, and a recording for each take.
  static std::mutex mutex;
  static std::map<Path, std::pair<std::string, std::string>> known;
  const std::vector<Path> sides = files_read_with(path);
  std::string stamp = file_stamp(path);
  for (const Path& side : sides) stamp += file_stamp(side);
  const std::scoped_lock lock(mutex);
  if (const auto found = known.find(path); found != known.end() && found->second.first == stamp)
    return found->second.second;
  try {
    const std::optional<std::string> own = sha256_of(std::array{regular_file(path)});
    if (!own) return std::nullopt;
    known[path] = {stamp, "sha256:" + *own + (sides.empty() ? "" : "+" + sha256_of(sides).value_or(""))};
    return known[path].second;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool hash_fits(std::string_view noted, std::string_view present) {
  return noted == present || noted == present.substr(0, present.find('+'));
}

std::vector<Path> input_files(Scene scene) {
  std::vector<Path> files;
  // A picture or a video that carried the scene is an output, which may be made again.
  if (std::error_code ignored; scene.source && std::filesystem::is_regular_file(scene.name, ignored))
    files.emplace_back(scene.name);
  rename_inputs(scene, [&](const std::string& path) {
    files.emplace_back(path);
    std::ranges::copy(files_read_with(path), std::back_inserter(files));
    return path;
  });
  std::ranges::sort(files);
  files.erase(std::ranges::unique(files).begin(), files.end());
  return files;
}

OutputLocation OutputLocation::of_file(const Path& file) {
  const Path folder = link_target(std::filesystem::absolute(file).parent_path());
  return {folder, folder, folder};
}

OutputLocation OutputLocation::in_results(const Path& whole, const Path& folder) {
  const auto named = [](const Path& given) { return link_target(given / "results").parent_path(); };
  return {named(folder), named(whole), named(whole).parent_path()};
}

std::string OutputLocation::name_of(const Path& input) const {
  const Path path = link_target(std::filesystem::absolute(input).parent_path()) / input.filename();
  // From above the home folder, a relative path would spell out its name.
  const Path home = link_target(QDir::homePath().toStdString());
  const bool passes_home = is_under(path, home) && !is_under(folder, home);
  const bool is_near = path.parent_path() == beside || (is_under(path, tree) && tree.has_relative_path());
  return is_near && !passes_home ? path.lexically_relative(folder) : path.filename();
}

Scene shareable(Scene scene, const OutputLocation& output) {
  std::map<std::string, std::string> inputs;
  rename_inputs(scene, [&](const std::string& path) {
    std::string name = output.name_of(path);
    const std::optional<std::string> hash = hash_of(path);
    if (!hash) return name;
    // Two inputs from different folders may have one name.
    if (inputs.contains(name) && inputs.at(name) != *hash)
      name = hash->substr(7, 8) + "/" + Path(name).filename().string();
    inputs[name] = *hash;
    record(*hash, std::filesystem::absolute(path));
    return name;
  });
  scene.inputs = std::move(inputs);
  return scene;
}

std::string carried_scene(const Scene& scene, const Path& file) {
  vouch_for(scene, std::filesystem::absolute(file).parent_path());
  return scene_text(shareable(scene.with_stated_sizes(), OutputLocation::of_file(file)));
}

std::pair<std::string, std::string> share_file(const Path& file, const OutputLocation& output) {
  const std::string hash = hash_of(file).value_or("");
  if (!hash.empty()) record(hash, std::filesystem::absolute(file));
  return {output.name_of(file), hash};
}

Path find_shared_file(const Path& named, const std::string& hash) {
  if (hash.empty() || hash_of(named) == hash) return named;
  for (const std::string& path : recorded_paths(hash)) {
    if (hash_of(path) == hash) return path;
  }
  return named;
}

void check_confinement(Scene scene, const Path& folder) {
  if (!scene.type->confines_files) return;
  rename_inputs(scene, [&](const std::string& path) {
    if (may_name(scene, folder, path)) return path;
    throw InputError(
        formatted("{}: it names {}, which is outside its folder. A scene with its own code may read only the "
                  "files beside it or below it; move that file there",
                  scene.name, excerpt(path)));
  });
}

void vouch_for(Scene scene, const Path& folder) {
  if (!scene.type->confines_files) return;
  rename_inputs(scene, [&](const std::string& path) {
    if (is_in_folder(path, folder)) return path;
    // If this fails, the output is still worth having. It will ask for the file, when it is opened.
    std::error_code ignored;
    std::filesystem::create_directories(permit_of(folder, path).parent_path(), ignored);
    const std::ofstream permit(permit_of(folder, path));
    return path;
  });
}

void check_inputs(Scene& scene, const Path& folder) {
  const auto inputs = std::exchange(scene.inputs, {});
  if (inputs.empty()) return;
  const Path base = std::filesystem::absolute(folder / ".").parent_path();
  rename_inputs(scene, [&](const std::string& path) {
    const auto expected = std::ranges::find_if(inputs, [&](const auto& each) {
      return (base / each.first).lexically_normal() == (base / path).lexically_normal();
    });
    if (expected == inputs.end()) return path;
    std::vector<std::string> candidates = recorded_paths(expected->second);
    candidates.insert(candidates.begin(), {base / path, base / Path(path).filename()});
    const auto exists = [&](const std::string& candidate) {
      std::error_code ignored;
      return std::filesystem::is_regular_file(candidate, ignored) && is_allowed_file(candidate) &&
             may_name(scene, base, candidate);
    };
    for (const std::string& candidate : candidates) {
      if (exists(candidate) && hash_fits(expected->second, hash_of(candidate).value_or(""))) return candidate;
    }
    // A file beside the scene that matches only in name may be unrelated, so it does not count as a changed
    // input.
    candidates.erase(candidates.begin() + 1);
    const auto changed = std::ranges::find_if(candidates, exists);
    if (changed == candidates.end()) {
      throw InputError(
          formatted("{}: its input {} is missing. Put that file beside it, or name another with --set",
                    scene.name, expected->first));
    }
    const std::string note = formatted(
        "The input {} has changed since {} was made, so the results may differ.", *changed, scene.name);
    if (std::ranges::count(scene.notes, note) == 0) scene.notes.push_back(note);
    return *changed;
  });
}

}  // namespace warpglass
