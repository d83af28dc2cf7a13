// Scene::set and Scene::get: which member a key refers to, and which values it accepts.
#include <QUtf8StringView>

#include "app/scene/experiment_settings.h"
#include "app/scene/scene.h"
#include "app/scene/sweep_plan.h"
#include "app/scene/timeline/schedule.h"
#include "app/scene/timeline/timeline_keys.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/formula/formula.h"
#include "compute/io/data_files.h"

namespace warpglass {
namespace {

const Parameter pane_count{
    .name = "view.panes", .label = "Panes", .limits = {1, Scene::max_panes}, .kind = ParameterKind::integer};

/// Splits "a.b.c" into "a" and "b.c".
std::pair<std::string, std::string> split_key(const std::string& key) {
  const std::size_t dot = key.find('.');
  return dot == std::string::npos ? std::pair(key, std::string())
                                  : std::pair(key.substr(0, dot), key.substr(dot + 1));
}

bool declares(std::span<const Parameter> parameters, std::string_view name) {
  return std::ranges::count(parameters, name, &Parameter::name) > 0;
}

/// Where a key's value is kept, and what it must fit. `Owner` is Scene or const Scene.
template <class Owner>
struct Slot {
  const Parameter* parameter;
  decltype(&std::declval<Owner&>().view) values;
};

/// A field that the scene has named itself gets an entry only when one of its colour keys is set.
Values* colours_of(Scene& scene, const std::string& field) { return &scene.colours[field]; }
const Values* colours_of(const Scene& scene, const std::string& field) {
  static const Values none;
  return scene.colours.contains(field) ? &scene.colours.at(field) : &none;
}

template <class Owner>
Slot<Owner> view_slot(Owner& scene, const std::string& key) {
  const auto [head, rest] = split_key(key);
  const auto [which, name] = split_key(rest);
  if (head == "panes") {
    const double number = parse_number(which).value_or(0);
    if (!Interval{1, static_cast<double>(scene.panes.size())}.contains(number)) {
      throw InputError(formatted("panes are numbered from 1 to {}", scene.panes.size()));
    }
    return {&find_parameter(pane_parameters().parameters(), name),
            &scene.panes[static_cast<std::size_t>(number) - 1]};
  }
  if (head == "fields") {
    return {&find_parameter(colour_parameters().parameters(), name),
            colours_of(scene, scene.type->field(which).quantity.name)};
  }
  if (declares(colour_parameters().parameters(), key))
    return {&find_parameter(colour_parameters().parameters(), key),
            colours_of(scene, scene.pane_settings(0).field)};
  const std::array tables{std::pair(view_parameters().parameters(), &scene.view),
                          std::pair(pane_parameters().parameters(), scene.panes.data())};
  std::vector<std::string> names;
  for (const auto& [parameters, values] : tables) {
    if (declares(parameters, key)) return {&find_parameter(parameters, key), values};
    for (const Parameter& parameter : parameters) names.push_back(parameter.name);
  }
  for (const Parameter& parameter : colour_parameters().parameters()) names.push_back(parameter.name);
  throw InputError("unknown key " + excerpt(key) + suggestion(key, names));
}

template <class Owner>
Slot<Owner> slot_of(Owner& scene, const std::string& key) {
  const auto [head, rest] = split_key(key);
  if (head == "view" && !rest.empty()) return view_slot(scene, rest);
  if (head == "render" && !rest.empty())
    return {&find_parameter(render_parameters().parameters(), rest), &scene.render};
  if (head == "compare" && !rest.empty())
    return {&find_parameter(compare_parameters().parameters(), rest), &scene.setup.compare};
  if (head == "measure" && !rest.empty())
    return {&find_parameter(measure_parameters().parameters(), rest), &scene.setup.measure};
  if (head == "inspect" && !rest.empty())
    return {&find_parameter(inspect_parameters().parameters(), rest), &scene.setup.inspect};
  if (!declares(scene.type->parameters, key) && scene.setup.definitions.defines(key)) {
    const std::vector<std::string> keys = setup_keys(scene);
    const auto meant =
        std::ranges::find_if(keys, [&](const std::string& each) { return each.ends_with("." + key); });
    throw InputError(formatted("unknown key '{}'; did you mean '{}'?", key, *meant));
  }
  return {&find_parameter(scene.type->parameters, key), &scene.setup.parameters};
}

auto& find_definition(auto& definitions, const std::string& name, std::string_view kind) {
  std::vector<std::string> names;
  for (auto& definition : definitions) {
    if (definition.name == name) return definition;
    names.push_back(definition.name);
  }
  throw InputError(formatted("the scene has no {} {}{}", kind, excerpt(name), suggestion(name, names)));
}

bool is_file_section(std::string_view head) { return head == "grids" || head == "series"; }

/// Finds a grid or a series by its own key, or by that of its layer or columns. `Owner` is Definitions or
/// const Definitions.
template <class Owner>
auto& find_file(Owner& definitions, const std::string& key) {
  const auto found = std::ranges::find_if(
      definitions.files, [&](const DataFile& file) { return key == file.key() || key == file.part_key(); });
  if (found == definitions.files.end()) throw InputError("the scene has no " + excerpt(key));
  return *found;
}

bool is_part_key(const std::string& key) { return std::ranges::count(key, '.') > 1; }

/// Unlike a constant, a file needs nothing but its name, so --set can add one.
void assign_file(Definitions& definitions, const std::string& key, const std::string& path) {
  if (const auto found = std::ranges::find(definitions.files, key, &DataFile::key);
      found != definitions.files.end()) {
    found->path = path;
    return;
  }
  if (definitions.files.size() >= Scene::max_names)
    throw InputError(formatted("a scene may have {} grids and series", Scene::max_names));
  const auto [head, name] = split_key(key);
  const DataFile file =
      data_file(name, head == "grids" ? DataFile::Kind::grid : DataFile::Kind::series, path);
  check_file_name(name, definitions);
  // Grids come before series, as they do when the scene is saved.
  definitions.files.insert(std::ranges::upper_bound(definitions.files, file.kind, {}, &DataFile::kind), file);
}

void check_plot(const SimulationType& type, const std::string& name) {
  std::vector<std::string> names(measured_plots.begin(), measured_plots.end());
  for (const Quantity& plot : type.plots) names.push_back(plot.name);
  if (name.empty() || std::ranges::count(names, name) > 0) return;
  throw InputError(type.name + " has no plot " + excerpt(name) + suggestion(name, names));
}

void check_measure(const SimulationType& type, const std::string& name, const Value& value) {
  constexpr std::size_t max_probes = 12;
  if (name == "field" && !value.text().empty()) std::ignore = type.field(value.text());
  if (name == "line" && !value.list().empty() && points_of(value).size() != 2)
    throw InputError("expected the two ends, as [[x, y], [x, y]]");
  if (name == "probes" && points_of(value).size() > max_probes)
    throw InputError(formatted("there can be at most {} probes", max_probes));
}

/// A scene that held anything else could be saved, but not opened again.
void require_utf8(const std::string& text) {
  if (!QUtf8StringView(text).isValidUtf8()) throw InputError(excerpt(text) + " is not UTF-8, as TOML needs");
}

/// Gives the set-up the camera, or the size of the picture, that `key` has just changed.
void follow_camera(Scene& scene, const std::string& key) {
  Viewpoint& viewpoint = scene.setup.viewpoint;
  if (key == "render.size") viewpoint.pixels = scene.render_settings().size;
  if (!is_camera_key(key)) return;
  const Camera camera = scene.view_settings();
  viewpoint = {{camera.centre.x, camera.centre.y, camera.centre_z},
               camera.zoom,
               camera.azimuth_degrees,
               camera.elevation_degrees,
               viewpoint.pixels,
               camera.up};
}

void assign(Scene& scene, const std::string& key, const Value& given, const std::filesystem::path& folder);

/// Naming a value of A turns the comparison on, unless it has been turned off.
void pin(Scene& scene, const std::string& key, const Value& given, const std::filesystem::path& folder) {
  if (!is_setup_key(key))
    throw InputError("A and B share their view; only a parameter, constant or formula can differ");
  if (key == "end_time") throw InputError("A and B run to the same end");
  if (is_file_section(split_key(key).first)) std::ignore = scene.declaration(key);
  Scene trial = scene;
  assign(trial, key, given, folder);
  scene.setup.pinned[key] = trial.get(key).value_or(given);
  scene.setup.compare.try_emplace("on", true);
}

void assign_sweep(Scene& scene, const std::string& name, const Value& given) {
  const Parameter text{.kind = ParameterKind::text};
  if (name == "scalar") {
    scene.swept_scalar = text.checked(given).text();
    return;
  }
  const std::vector<std::string> names{"vary", "scalar"};
  if (name != "vary") throw InputError("unknown key " + excerpt(name) + suggestion(name, names));
  std::vector<std::string> varied;
  for (const Value& axis : given.is_list() ? given.list() : Value::List{given})
    varied.push_back(text.checked(axis).text());
  std::ignore = SweepPlan(scene, varied);
  scene.varied = std::move(varied);
}

void assign(Scene& scene, const std::string& key, const Value& given, const std::filesystem::path& folder) {
  const auto [head, rest] = split_key(key);
  if (head == "constants") {
    Constant& constant = find_definition(scene.setup.definitions.constants, rest, "constant");
    constant.value = Parameter{}.checked(given).number();
    scene.cpu_window.erase(key);
    scene.gpu_window.erase(key);
    return;
  }
  if (head == "formulas") {
    SubFormula& formula = find_definition(scene.setup.definitions.formulas, rest, "formula");
    formula.text = Parameter{.kind = ParameterKind::formula}.checked(given).typed();
    return;
  }
  if (is_file_section(head) && is_part_key(key)) {
    DataFile& file = find_file(scene.setup.definitions, key);
    file.part = part_parameter_for(file).checked(given).text();
    return require_utf8(file.part);
  }
  if (is_file_section(head) && !rest.empty()) {
    const std::string name = Parameter{.kind = ParameterKind::file}.checked(given).text();
    if (name.empty()) throw InputError("expected a file name");
    const std::string path = std::filesystem::absolute(folder / name);
    require_utf8(path);
    return assign_file(scene.setup.definitions, key, path);
  }
  if (key.starts_with(pinned_prefix)) return pin(scene, key.substr(pinned_prefix.size()), given, folder);
  if (head == "sweep") return assign_sweep(scene, rest, given);
  if (head == "timeline") {
    scene.timeline = std::make_shared<const Timeline>(with_timeline_part(scene, rest, given, folder));
    return;
  }
  if (key == pane_count.name) {
    const Values plain{{"field", scene.type->fields.front().quantity.name}};
    scene.panes.resize(static_cast<std::size_t>(pane_count.checked(given).number()), plain);
    return;
  }
  const auto [parameter, values] = slot_of(scene, key);
  Value value = parameter->checked(given);
  if (parameter->names_file(value)) value = std::filesystem::absolute(folder / value.text()).string();
  if (value.is_text()) require_utf8(value.text());
  if (head == "measure") check_measure(*scene.type, rest, value);
  if (head == "view" && parameter->name == "plot") check_plot(*scene.type, value.text());
  if (head == "view" && parameter->name == "field") {
    value = scene.type->field(value.text()).quantity.name;
    values->erase("plot");
  }
  (*values)[parameter->name] = value;
  if (scene.type->uses_viewpoint) follow_camera(scene, key);
  scene.cpu_window.erase(key);
  scene.gpu_window.erase(key);
}

}  // namespace

void Scene::set(const std::string& key, const Value& value, const std::string& origin,
                const std::filesystem::path& folder) {
  try {
    assign(*this, key, value, folder);
  } catch (const InputError& error) {
    throw InputError(formatted("{}{}{}: {}", origin, origin.empty() ? "" : ": ", key, error.what()));
  }
  origins[key] = origin;
}

std::optional<Value> Scene::get(const std::string& key) const {
  const auto [head, rest] = split_key(key);
  if (key.starts_with(pinned_prefix)) {
    const std::string own = key.substr(pinned_prefix.size());
    return setup.pinned.contains(own) ? setup.pinned.at(own) : get(own);
  }
  if (key == "sweep.vary") return Value::List(varied.begin(), varied.end());
  if (key == "sweep.scalar") return swept_scalar;
  if (head == "timeline") return timeline_part(*timeline, rest);
  if (key == pane_count.name) return static_cast<int>(panes.size());
  if (key == "render.seconds") return video_seconds(*this);
  try {
    if (head == "constants") return find_definition(setup.definitions.constants, rest, "constant").value;
    if (head == "formulas") return find_definition(setup.definitions.formulas, rest, "formula").text;
    if (is_file_section(head) && !rest.empty())
      return is_part_key(key) ? find_file(setup.definitions, key).part
                              : find_file(setup.definitions, key).path;
    const auto [parameter, values] = slot_of(*this, key);
    if (parameter->default_for) return with_defaults(type->parameters, *values).at(key);
    const auto given = values->find(parameter->name);
    return given != values->end() ? given->second : parameter->default_value;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Parameter Scene::declaration(const std::string& key) const {
  const auto [head, rest] = split_key(key);
  if (key.starts_with(pinned_prefix)) {
    Parameter own = declaration(key.substr(pinned_prefix.size()));
    own.label += " in A";
    return own;
  }
  if (head == "constants")
    return parameter_for(find_definition(setup.definitions.constants, rest, "constant"));
  if (head == "formulas") return parameter_for(find_definition(setup.definitions.formulas, rest, "formula"));
  if (is_file_section(head) && !rest.empty())
    return is_part_key(key) ? part_parameter_for(find_file(setup.definitions, key))
                            : parameter_for(find_file(setup.definitions, key));
  return key == pane_count.name ? pane_count : *slot_of(*this, key).parameter;
}

std::string Scene::full_key(const std::string& key) const {
  const auto [head, rest] = split_key(key);
  if (head == "view" && declares(pane_parameters().parameters(), rest)) return pane_key(0, rest);
  if (head == "view" && declares(colour_parameters().parameters(), rest))
    return colour_key(pane_settings(0).field, rest);
  return key;
}

}  // namespace warpglass
