#include "compute/catalogue.h"

#include <vector>

#include "compute/advection/advection.h"
#include "compute/core/error.h"
#include "compute/core/text.h"
#include "compute/correlation/correlation.h"
#include "compute/euler/euler.h"
#include "compute/euler_3d/euler_3d.h"
#include "compute/heat/heat.h"
#include "compute/lessons/lessons.h"
#include "compute/matrix/matrix.h"
#include "compute/microlensing/microlensing.h"
#include "compute/minimise/minimise.h"
#include "compute/nbody/nbody.h"
#include "compute/shallow_water/shallow_water.h"
#include "compute/wave/wave.h"

namespace warpglass {

std::span<const SimulationType* const> catalogue() {
  static const auto types = [] {
    std::vector all{&shallow_water(), &euler(),    &euler_3d(), &heat(),        &wave(),  &advection(),
                    &microlensing(),  &minimise(), &nbody(),    &correlation(), &matrix()};
    for (const SimulationType& lesson : lessons::lesson_types()) all.push_back(&lesson);
    return all;
  }();
  return types;
}

const SimulationType& find_simulation(std::string_view name) {
  std::vector<std::string> names;
  for (const SimulationType* type : catalogue()) {
    if (type->name == name) return *type;
    names.push_back(type->name);
  }
  throw InputError("there is no simulation " + excerpt(name) + suggestion(name, names));
}

}  // namespace warpglass
