#include "app/engine/history.h"

#include <atomic>

#include "app/scene/scene.h"

namespace warpglass {
namespace {

Values values_of(const SimulationType& type, const Setup& setup) {
  Values values = with_defaults(type.parameters, setup.parameters);
  for (const Constant& constant : setup.definitions.constants)
    values[parameter_for(constant).name] = constant.value;
  for (const SubFormula& formula : setup.definitions.formulas)
    values[parameter_for(formula).name] = formula.text;
  return values;
}

}  // namespace

History::History(Setup setup) : first(std::move(setup)) {
  static std::atomic<int> runs = 0;
  run = ++runs;
}

Values setup_changes(const SimulationType& type, const Setup& from, const Setup& to) {
  const Values before = values_of(type, from);
  Values changes = values_of(type, to);
  std::erase_if(changes, [&](const auto& entry) { return before.at(entry.first) == entry.second; });
  return changes;
}

}  // namespace warpglass
