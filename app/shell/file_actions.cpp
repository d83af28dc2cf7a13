// The titles and file types of the dialogs, and the checks that are made before data is written.
#include "app/shell/file_actions.h"

#include "app/engine/session/command_line.h"
#include "app/shell/preferences.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/meshes/mesh_file.h"
#include "compute/io/pictures.h"
#include "compute/io/writers.h"
#include "compute/simulations/registry.h"

namespace warpglass {
namespace {

FileFilter all_files() { return {"All files", {"*"}}; }

/// Offers the formats that suit the data.
FileRequest export_request(const Exported& data) {
  const FileFilter numpy{"NumPy", {"*.npy"}};
  const FileFilter csv{"CSV", {"*.csv"}};
  FileRequest request{.purpose = FileRequest::Purpose::save, .title = "Export data"};
  if (const auto* own = std::get_if<SimulationExport>(&data)) {
    const std::filesystem::path name = own->format->files.front();
    request.filters.push_back({own->format->label, {"*" + name.extension().string()}});
    request.suggested_name = name;
  } else if (const auto* field = std::get_if<Field>(&data)) {
    request.filters = {numpy, csv, {"VTK image data", {"*.vti"}}, {"FITS", {"*.fits"}}};
    if (field->georeference) request.filters.push_back({"GeoTIFF", {"*.tif"}});
    request.suggested_name = field->info->quantity.name + ".npy";
  } else if (const auto* image = std::get_if<Image>(&data)) {
    request.filters = {{"PNG", {"*.png"}}};
    request.suggested_name = image->info->quantity.name + ".png";
  } else if (const auto* mesh = std::get_if<Mesh>(&data)) {
    request.filters = {{"Wavefront OBJ", {"*.obj"}}, {"STL", {"*.stl"}}, {"PLY", {"*.ply"}}};
    request.suggested_name = mesh->info->quantity.name + ".obj";
  } else {
    request.filters = {csv, numpy};
    request.suggested_name = std::get<Table>(data).quantity.name + ".csv";
  }
  return request;
}

/// A simulation's own format may write more files, with fixed names, beside the one that the user named.
std::vector<std::filesystem::path> companion_files(const Exported& data, const std::filesystem::path& path) {
  std::vector<std::filesystem::path> companions;
  if (const auto* own = std::get_if<SimulationExport>(&data)) {
    for (const std::string& name : std::span(own->format->files).subspan(1))
      companions.push_back(path.parent_path() / name);
  }
  return companions;
}

void write_exported(const Exported& data, const std::filesystem::path& path, const OutputGuard& guard) {
  guard.check(path);
  for (const std::filesystem::path& companion : companion_files(data, path)) guard.check(companion);
  const OutputLock lock(path);
  if (const auto* own = std::get_if<SimulationExport>(&data)) own->format->write(path, *own->snapshot);
  if (const auto* field = std::get_if<Field>(&data)) export_data(path, *field);
  if (const auto* table = std::get_if<Table>(&data)) export_data(path, *table);
  if (const auto* mesh = std::get_if<Mesh>(&data)) write_mesh(path, welded(download(*mesh)));
  if (const auto* image = std::get_if<Image>(&data)) {
    if (lower_case(path.extension().string()) != ".png")
      throw InputError("an image is exported as a PNG, so its name must end in .png");
    write_pixels(path, pixels_of(*image));
  }
}

}  // namespace

void FileActions::open_scene() {
  FileFilter openable{"Scenes, their pictures and videos, and data", {"*.toml", "*.mp4", "*.webm"}};
  for (const SimulationType* type : simulation_types()) {
    for (const std::string& extension : type->file_extensions) {
      if (std::ranges::count(openable.patterns, "*" + extension) == 0)
        openable.patterns.push_back("*" + extension);
    }
  }
  platform_->choose_file({.title = "Open a scene", .filters = {openable, all_files()}},
                         [this](const std::string& path) { session_->apply(command::Open{path}); });
}

void FileActions::save_scene() {
  choose_output("Save the scene", {{"Scenes", {"*.toml"}}, all_files()}, ".toml",
                [this](const std::string& path) {
                  session_->apply(command::Save{path});
                  add_recent_file(path);
                });
}

void FileActions::choose_input(const std::string& key) {
  platform_->choose_file(
      {.title = "Choose a file for " + key, .filters = {all_files()}},
      [this, key](const std::string& path) { session_->apply(command::Set{{{key, path}}}); });
}

void FileActions::export_data(const Exported& data) {
  const AppState& shown = session_->app_state();
  const Progress progress = shown.snapshot->progress;
  const std::string caveat =
      shown.scene.is_timed() || progress.complete
          ? ""
          : formatted(", but the run was only {:.0f}% done", std::floor(100 * progress.position));
  platform_->choose_file(export_request(data), [this, data, caveat](const std::string& path) {
    confirm_replacing(companion_files(data, path), [this, data, path, caveat] {
      show_outcome([&] {
        write_exported(data, path, session_->guard());
        platform_->deliver_file(path);
        for (const std::filesystem::path& companion : companion_files(data, path))
          platform_->deliver_file(companion);
        return formatted("Saved {}{}", path, caveat);
      });
    });
  });
}

void FileActions::choose_video(Platform::FileCallback on_chosen) {
  choose_output("Render a video",
                {{"MP4", {"*.mp4"}}, {"WebM", {"*.webm"}}, {"GIF", {"*.gif"}}, {"Numbered PNGs", {"*.png"}}},
                ".mp4", std::move(on_chosen));
}

void FileActions::choose_picture(Platform::FileCallback on_chosen) {
  choose_output("Save a picture", {{"PNG", {"*.png"}}}, ".png", std::move(on_chosen));
}

void FileActions::download() {
  platform_->choose_file({.title = "Download a file", .filters = {all_files()}},
                         [this](const std::string& path) { platform_->deliver_file(path); });
}

void FileActions::copy_command_line() {
  show_outcome([this] {
    const std::string line = command_line_for(session_->app_state());
    platform_->copy_text(line);
    return "Copied: " + line;
  });
}

void FileActions::choose_output(std::string title, std::vector<FileFilter> filters,
                                const std::string& extension, Platform::FileCallback on_chosen) {
  const std::string stem = std::filesystem::path(session_->app_state().scene.name).stem();
  platform_->choose_file({FileRequest::Purpose::save, std::move(title), std::move(filters), stem + extension},
                         std::move(on_chosen));
}

void FileActions::confirm_replacing(const std::vector<std::filesystem::path>& files,
                                    std::function<void()> proceed) {
  std::vector<std::string> existing;
  for (const std::filesystem::path& file : files) {
    if (std::error_code ignored; std::filesystem::exists(file, ignored)) existing.push_back(file.filename());
  }
  if (existing.empty()) return proceed();
  platform_->ask_question({"Replace a file", "This also writes " + joined(existing, ", ") +
                                                 ", which is there already. Replace it?"},
                          std::move(proceed));
}

void FileActions::show_outcome(const std::function<std::string()>& work) {
  try {
    session_->apply(Notice{Notice::Kind::information, work()});
  } catch (const std::runtime_error& error) {
    session_->apply(Notice{.text = error.what()});
  }
}

}  // namespace warpglass
