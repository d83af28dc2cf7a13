// Looks up a simulation's outputs by name, and declares the `kernels` parameter that most simulations have.
#include "compute/core/simulation.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "compute/base/error.h"
#include "compute/base/text.h"

namespace warpglass {

const OutputInfo& SimulationType::field(std::string_view field_name) const {
  for (const OutputInfo& info : fields) {
    if (info.quantity.name == field_name) return info;
  }
  const auto is_letter = [](unsigned char each) { return std::isalnum(each) != 0 || each == '_'; };
  if (own_fields && !field_name.empty() && std::ranges::all_of(field_name, is_letter)) {
    // Snapshots point to these, so they last as long as the program.
    static std::mutex mutex;
    static std::map<std::string, OutputInfo> named;
    const std::scoped_lock lock(mutex);
    const std::string key(field_name);
    return named.try_emplace(key, OutputInfo{{key, key}}).first->second;
  }
  throw InputError(name + " has no field " + excerpt(field_name) + suggestion(field_name, field_names()));
}

std::vector<std::string> SimulationType::field_names(const Setup& setup) const {
  if (std::vector<std::string> own = own_fields ? own_fields(setup) : std::vector<std::string>{};
      !own.empty())
    return own;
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
