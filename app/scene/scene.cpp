// What follows from a scene: its sizes in the window, its speed, its fields, and the lists of its keys.
#include "app/scene/scene.h"

#include "app/scene/exercise/exercise.h"
#include "compute/base/format.h"

namespace warpglass {

Scene::Scene(const SimulationType& simulation)
    : name(simulation.name),
      type(&simulation),
      title(simulation.label),
      view{{"flat_out", simulation.timing.runs_flat_out()}},
      panes{{{"field", simulation.fields.front().quantity.name}}} {
  if (simulation.fields.front().starts_in_3d) panes.front()["mode"] = "surface";
  for (const std::string& field : simulation.field_names()) colours[field] = {};
}

void Scene::rename_files(const std::function<std::string(const std::string&)>& renamed) {
  Timeline changed = *timeline;
  std::vector<Parameter> keys(type->parameters.begin(), type->parameters.end());
  for (DataFile& file : setup.definitions.files) {
    file.path = renamed(file.path);
    keys.push_back(parameter_for(file));
  }
  for (const Parameter& parameter : keys) {
    const auto rename = [&](Value& value) {
      if (parameter.names_file(value)) value = renamed(value.text());
    };
    for (Values* values : {&setup.parameters, &setup.pinned, &cpu_window, &gpu_window}) {
      if (values->contains(parameter.name)) rename(values->at(parameter.name));
    }
    if (!changed.tracks.contains(parameter.name)) continue;
    for (Keyframe& keyframe : changed.tracks.at(parameter.name)) rename(keyframe.value);
  }
  if (const auto results = setup.inspect.find("results");
      results != setup.inspect.end() && !results->second.text().empty())
    results->second = renamed(results->second.text());
  timeline = std::make_shared<const Timeline>(std::move(changed));
}

std::vector<std::string> Scene::replaced_by(std::span<const std::string> keys) const {
  std::vector<std::string> replaced;
  for (const Parameter& each : type->parameters) {
    if (setup.parameters.contains(each.replaces) && std::ranges::count(keys, each.name) > 0 &&
        std::ranges::count(keys, each.replaces) == 0)
      replaced.push_back(each.replaces);
  }
  return replaced;
}

std::string Scene::explain(const InputError& error) const {
  if (error.key().empty()) return error.what();
  const auto origin = origins.find(error.key());
  const bool has_origin = origin != origins.end() && !origin->second.empty();
  return formatted("{}{}: {}", has_origin ? origin->second + ": " : "", error.key(), error.what());
}

Scene Scene::sized_for_window(Processor processor) const {
  Scene sized = *this;
  // An integrated GPU lies between a CPU and a discrete GPU, as the stated size lies between theirs.
  if (processor != Processor::integrated_gpu) {
    for (const auto& [key, value] : processor == Processor::cpu ? cpu_window : gpu_window) {
      const auto is_named = [&name = key](const Constant& each) { return parameter_for(each).name == name; };
      std::vector<Constant>& constants = sized.setup.definitions.constants;
      if (const auto constant = std::ranges::find_if(constants, is_named); constant != constants.end()) {
        constant->value = value.number();
      } else {
        sized.setup.parameters[key] = value;
      }
    }
  }
  sized.cpu_window.clear();
  sized.gpu_window.clear();
  return sized;
}

ViewSettings Scene::view_settings() const {
  ViewSettings settings = view_parameters().read(view);
  // Each frame leaps to its own time, so there is no work to hurry through.
  if (type->timing.jumps(setup)) settings.flat_out = false;
  return settings;
}

PaneSettings Scene::pane_settings(std::size_t index) const {
  PaneSettings pane = pane_parameters().read(panes.at(index));
  if (type->uses_viewpoint && type->field(pane.field).is_from_viewpoint) pane.mode = ViewMode::surface;
  if (!type->own_fields) return pane;
  const std::vector<std::string> names = field_names();
  if (std::ranges::count(names, pane.field) == 0) pane.field = names[std::min(index, names.size() - 1)];
  return pane;
}

ColourSettings Scene::colour_settings(const std::string& field) const {
  return colour_parameters().read(colours.contains(field) ? colours.at(field) : Values{});
}

double Scene::speed() const {
  constexpr double seconds_for_a_run = 10;
  if (const double given = view_settings().speed; given > 0) return given;
  const double length = type->whole_run(setup).end_time;
  return (length > 0 && length < unlimited ? length : 1) / seconds_for_a_run;
}

std::vector<std::string> Scene::shown_fields() const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < panes.size(); ++i) {
    const OutputInfo& info = type->field(pane_settings(i).field);
    for (const std::string& needed : {info.liquid, info.height, info.wiped_with, info.quantity.name}) {
      if (!needed.empty() && std::ranges::count(names, needed) == 0) names.push_back(needed);
    }
  }
  return names;
}

bool Scene::operator==(const Scene& other) const {
  const auto parts = [](const Scene& each) {
    return std::tie(each.type, each.title, each.setup, each.view, each.panes, each.colours, each.render,
                    each.varied, each.swept_scalar);
  };
  return parts(*this) == parts(other) && (timeline == other.timeline || *timeline == *other.timeline) &&
         (exercise == other.exercise || (exercise && other.exercise && *exercise == *other.exercise));
}

bool is_setup_key(const std::string& key) {
  return key.find('.') == std::string::npos || key.starts_with("constants.") ||
         key.starts_with("formulas.") || key.starts_with("grids.") || key.starts_with("series.");
}

std::vector<std::string> setup_keys(const Scene& scene) {
  std::vector<std::string> keys;
  keys.reserve(scene.type->parameters.size());
  for (const Constant& constant : scene.setup.definitions.constants)
    keys.push_back(parameter_for(constant).name);
  for (const Parameter& parameter : scene.type->parameters) keys.push_back(parameter.name);
  for (const SubFormula& formula : scene.setup.definitions.formulas)
    keys.push_back(parameter_for(formula).name);
  for (const DataFile& file : scene.setup.definitions.files)
    keys.insert(keys.end(), {file.key(), file.part_key()});
  return keys;
}

std::vector<std::string> view_keys(const Scene& scene) {
  std::vector<std::string> keys;
  for (const Parameter& each : view_parameters().parameters()) keys.push_back("view." + each.name);
  for (std::size_t pane = 0; pane < scene.panes.size(); ++pane) {
    for (const Parameter& each : pane_parameters().parameters()) keys.push_back(pane_key(pane, each.name));
  }
  std::vector<std::string> fields = scene.field_names();
  std::ranges::sort(fields);
  for (const std::string& field : fields) {
    for (const Parameter& each : colour_parameters().parameters())
      keys.push_back(colour_key(field, each.name));
  }
  return keys;
}

Parameter parameter_for(const Constant& constant) {
  return {.name = "constants." + constant.name,
          .label = constant.label,
          .unit = constant.unit,
          .help = constant.help.empty() ? "A constant of this scene's formulas." : constant.help,
          .slider = constant.slider,
          .kind = constant.is_whole ? ParameterKind::integer : ParameterKind::number,
          .group = "Constants"};
}

Parameter parameter_for(const SubFormula& formula) {
  return {.name = "formulas." + formula.name,
          .label = formula.name,
          .help = "A part of this scene's formulas, which they call by this name.",
          .effect = Effect::recompile,
          .slider = {-unlimited, unlimited},
          .kind = ParameterKind::formula,
          .group = "Formulas"};
}

Parameter parameter_for(const DataFile& file) {
  return {.name = file.key(),
          .label = file.name,
          .help = file.kind == DataFile::Kind::grid
                      ? "A raster or NPY array, which this scene's formulas of x and y call by this name."
                      : "A table of time and value, which this scene's formulas of t call by this name.",
          .kind = ParameterKind::file,
          .group = "Grids and series"};
}

Parameter part_parameter_for(const DataFile& file) {
  Parameter part = column_parameter(file.part_key(), "Its columns", file.key(), {"time", "value"});
  if (file.kind == DataFile::Kind::grid)
    part = {
        .name = file.part_key(),
        .label = "Its layer",
        .help =
            "The number of a band, the name of a NetCDF variable, or a table's columns of x, y and value.",
        .reads = file.key()};
  part.applies = nullptr;
  part.kind = ParameterKind::text;
  part.default_value = "";
  part.group = "Grids and series";
  return part;
}

std::string pane_key(std::size_t index, std::string_view name) {
  return formatted("view.panes.{}.{}", index + 1, name);
}

std::string colour_key(std::string_view field, std::string_view name) {
  return formatted("view.fields.{}.{}", field, name);
}

}  // namespace warpglass
