// The parameter tables of [compare] and [measure], and how A's set-up is made from the scene's.
#include "app/scene/experiment_settings.h"

#include "app/scene/scene.h"
#include "compute/base/format.h"
#include "compute/device/device_list.h"

namespace warpglass {
namespace {

Values values_of(const SimulationType& type, const Setup& setup) {
  Values values = with_defaults(type.parameters, setup.parameters);
  for (const Constant& constant : setup.definitions.constants)
    values[parameter_for(constant).name] = constant.value;
  for (const SubFormula& formula : setup.definitions.formulas)
    values[parameter_for(formula).name] = formula.text;
  for (const DataFile& file : setup.definitions.files)
    values.insert({{file.key(), file.path}, {file.part_key(), file.part}});
  for (const auto& [name, value] : with_defaults(compare_parameters().parameters(), setup.compare))
    values["compare." + name] = value;
  for (const auto& [name, value] : with_defaults(measure_parameters().parameters(), setup.measure))
    values["measure." + name] = value;
  for (const auto& [name, value] : with_defaults(inspect_parameters().parameters(), setup.inspect))
    values["inspect." + name] = value;
  for (const auto& [key, value] : setup.pinned) values[pinned_prefix + key] = value;
  return values;
}

bool differs_in_restart_keys(const SimulationType& type, const Setup& from, const Setup& to) {
  const Values before = with_defaults(type.parameters, from.parameters);
  const Values after = with_defaults(type.parameters, to.parameters);
  return (from.definitions != to.definitions &&
          !(type.takes_definitions && type.takes_definitions(from, to))) ||
         std::ranges::any_of(type.parameters, [&](const Parameter& each) {
           return each.effect != Effect::live && before.at(each.name) != after.at(each.name);
         });
}

/// The back ends stand for their first devices, so only further devices are listed by their ids.
std::vector<std::pair<std::string, Value>> device_options(const Values& /*values*/) {
  static const auto options = [] {
    std::vector<std::pair<std::string, Value>> made;
    for (const char* word : {"same", "cpu", "cuda", "opencl"}) made.emplace_back(word, word);
    for (const DeviceInfo& info : all_devices()) {
      if (info != devices_of(info.backend).front()) made.emplace_back(info.id(), info.id());
    }
    if (!every_device().partners.empty()) made.emplace_back("all", "all");
    return made;
  }();
  return options;
}

}  // namespace

const ParameterTable<CompareSettings>& compare_parameters() {
  static const auto table = [] {
    ParameterTable<CompareSettings> made;
    made.group("Compare");
    made.add(&CompareSettings::on, {.name = "on",
                                    .label = "Compare",
                                    .help = "Run A beside the scene, which is B.",
                                    .effect = Effect::live});
    made.add(&CompareSettings::race,
             {.name = "race",
              .label = "Race",
              .help = "Give A and B equal wall time, in place of keeping them at the same simulation time."});
    for (const auto& [member, name, side] : {std::tuple(&CompareSettings::backend_a, "backend_a", "A"),
                                             std::tuple(&CompareSettings::backend_b, "backend_b", "B")})
      made.add(member, {.name = name,
                        .label = formatted("{} runs on", side),
                        .help = formatted("Where {} runs: same, a back end, a device as --device names it, "
                                          "or a group such as cuda:0+cpu or all.",
                                          side),
                        .options_for = device_options});
    return made;
  }();
  return table;
}

const ParameterTable<MeasureSettings>& measure_parameters() {
  static const auto table = [] {
    ParameterTable<MeasureSettings> made;
    made.group("Measure");
    const auto add = [&made](auto member, Parameter parameter) {
      parameter.effect = Effect::live;
      made.add(member, std::move(parameter));
    };
    add(&MeasureSettings::field, {.name = "field", .label = "Field", .help = "The field that is measured."});
    add(&MeasureSettings::line, {.name = "line",
                                 .label = "Line",
                                 .help = "The two ends of a line to plot the field along.",
                                 .columns = {"x", "y"}});
    add(&MeasureSettings::probes, {.name = "probes",
                                   .label = "Probes",
                                   .help = "Places at which to plot the field against time.",
                                   .columns = {"x", "y"}});
    add(&MeasureSettings::histogram,
        {.name = "histogram", .label = "Histogram", .help = "Plot how many cells have each value."});
    add(&MeasureSettings::conservation,
        {.name = "conservation",
         .label = "Conservation",
         .help = "Plot the relative change in what the equations conserve. Open sides let it in and out."});
    add(&MeasureSettings::time_step,
        {.name = "time_step", .label = "Time step", .help = "Plot the length of a step against time."});
    return made;
  }();
  return table;
}

std::vector<Point> points_of(const Value& rows) {
  std::vector<Point> points;
  for (const Value& row : rows.list()) {
    const Value::List pair = Parameter{.kind = ParameterKind::point}.checked(row).list();
    points.push_back({pair[0].number(), pair[1].number()});
  }
  return points;
}

Setup setup_of_b(const Setup& setup) {
  return {.parameters = setup.parameters,
          .definitions = setup.definitions,
          .reloads = setup.reloads,
          .viewpoint = setup.viewpoint};
}

Setup setup_of_a(const Setup& setup) {
  Setup a = setup_of_b(setup);
  Values rest = setup.pinned;
  for (Constant& constant : a.definitions.constants) {
    if (const auto pinned = rest.extract(parameter_for(constant).name))
      constant.value = pinned.mapped().number();
  }
  for (SubFormula& formula : a.definitions.formulas) {
    if (const auto pinned = rest.extract(parameter_for(formula).name)) formula.text = pinned.mapped().typed();
  }
  for (DataFile& file : a.definitions.files) {
    if (const auto pinned = rest.extract(file.key())) file.path = pinned.mapped().text();
    if (const auto pinned = rest.extract(file.part_key())) file.part = pinned.mapped().text();
  }
  for (const auto& [name, value] : rest) a.parameters[name] = value;
  return a;
}

Values setup_changes(const SimulationType& type, const Setup& from, const Setup& to) {
  const Values before = values_of(type, from);
  Values changes = values_of(type, to);
  std::erase_if(changes, [&](const auto& entry) {
    return before.contains(entry.first) && before.at(entry.first) == entry.second;
  });
  return changes;
}

bool needs_restart(const SimulationType& type, const Setup& from, const Setup& to) {
  const CompareSettings before = compare_parameters().read(from.compare);
  const CompareSettings after = compare_parameters().read(to.compare);
  const auto how = [](const CompareSettings& each) {
    return std::tuple(each.race, each.backend_a, each.backend_b);
  };
  return differs_in_restart_keys(type, from, to) || how(before) != how(after) ||
         (before.on && after.on && differs_in_restart_keys(type, setup_of_a(from), setup_of_a(to)));
}

}  // namespace warpglass
