// The only file that knows every simulation. A new one needs an include and an entry here.
#include "compute/simulations/registry.h"

#include <vector>

#include "compute/base/error.h"
#include "compute/base/text.h"
#include "compute/kernel_lab/kernel_lab.h"
#include "compute/lessons/lessons.h"
#include "compute/simulations/acoustics/acoustics.h"
#include "compute/simulations/astronomy/correlation/correlation.h"
#include "compute/simulations/astronomy/microlensing/microlensing.h"
#include "compute/simulations/astronomy/nbody/nbody.h"
#include "compute/simulations/fluids/euler/euler.h"
#include "compute/simulations/fluids/euler_3d/euler_3d.h"
#include "compute/simulations/fluids/navier_stokes/navier_stokes.h"
#include "compute/simulations/fluids/shallow_water/shallow_water.h"
#include "compute/simulations/geometry/algebraic/algebraic.h"
#include "compute/simulations/geometry/patches/patches.h"
#include "compute/simulations/geometry/simplify/simplify.h"
#include "compute/simulations/geometry/tessellate/tessellate.h"
#include "compute/simulations/imaging/inpaint/inpaint.h"
#include "compute/simulations/imaging/register/register.h"
#include "compute/simulations/matrix/matrix.h"
#include "compute/simulations/minimise/minimise.h"
#include "compute/simulations/pde/advection/advection.h"
#include "compute/simulations/pde/heat/heat.h"
#include "compute/simulations/pde/wave/wave.h"

namespace warpglass {

std::span<const SimulationType* const> simulation_types() {
  static const auto types = [] {
    std::vector all{
        &shallow_water::simulation_type(), &euler::simulation_type(),        &euler_3d::simulation_type(),
        &navier_stokes::simulation_type(), &heat::simulation_type(),         &wave::simulation_type(),
        &advection::simulation_type(),     &acoustics::simulation_type(),    &microlensing::simulation_type(),
        &minimise::simulation_type(),      &nbody::simulation_type(),        &correlation::simulation_type(),
        &inpaint::simulation_type(),       &registration::simulation_type(), &algebraic::simulation_type(),
        &simplify::simulation_type(),      &patches::simulation_type(),      &tessellate::simulation_type(),
        &matrix::simulation_type()};
    all.push_back(&kernel_lab::simulation_type());
    for (const SimulationType& lesson : lessons::lesson_types()) all.push_back(&lesson);
    return all;
  }();
  return types;
}

const SimulationType& find_simulation(std::string_view name) {
  std::vector<std::string> names;
  for (const SimulationType* type : simulation_types()) {
    if (type->name == name) return *type;
    names.push_back(type->name);
  }
  throw InputError("there is no simulation " + excerpt(name) + suggestion(name, names));
}

}  // namespace warpglass
