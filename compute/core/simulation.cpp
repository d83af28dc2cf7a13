// Looks up a simulation's outputs by name, and declares the `kernels` parameter that most simulations have.
#include "compute/core/simulation.h"

#include "compute/base/error.h"
#include "compute/base/text.h"

namespace warpglass {

const OutputInfo& SimulationType::field(std::string_view field_name) const {
  for (const OutputInfo& info : fields) {
    if (info.quantity.name == field_name) return info;
  }
  throw InputError(name + " has no field " + excerpt(field_name) + suggestion(field_name, field_names()));
}

std::vector<std::string> SimulationType::field_names() const {
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (const OutputInfo& info : fields) names.push_back(info.quantity.name);
  return names;
}

Goal SimulationType::whole_run(const Setup& setup) const {
  if (!timing.is_timed(setup)) return {};
  return run_until(with_defaults(parameters, setup.parameters).at("end_time").number());
}

Parameter kernels_parameter() {
  return {.name = "kernels",
          .label = "Kernels",
          .help =
              "The kernels tuned for this back end, or the plain portable ones. Watch the rate change "
              "while the answer does not.",
          .effect = Effect::live,
          .choices = {"tuned", "portable"}};
}

}  // namespace warpglass
