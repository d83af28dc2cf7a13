// The heat simulation's parameters and host driver. It is the smallest simulation, and the one to copy.
#include "compute/simulations/pde/heat/heat.h"

#include "compute/core/kernel_profile.h"
#include "compute/device/launch.h"
#include "compute/numerics/finite_difference/stencil_solver.h"
#include "compute/simulations/pde/heat/heat_kernels.h"

namespace warpglass::heat {
namespace {

struct HeatSettings : StencilSettings {
  double diffusivity = 0.01;
};

const ParameterTable<HeatSettings>& heat_parameters() {
  static const auto table = [] {
    ParameterTable<HeatSettings> made;
    made.group("Heat");
    made.add(&HeatSettings::diffusivity, {.name = "diffusivity",
                                          .label = "Diffusivity κ",
                                          .help = "Heat spreads over a distance of about √(κt).",
                                          .effect = Effect::live,
                                          .limits = {1e-60, 1e60},
                                          .slider = {1e-4, 0.1},
                                          .logarithmic = true});
    // These complete the help: what is solved for, the longest stable step, and what a wall does.
    add_stencil_parameters(made, "temperature", "which is dx²/4κ", "insulates");
    return made;
  }();
  return table;
}

/// Beyond an open side, the surroundings stay as they started, and take whatever heat reaches them.
HeatSettings with_surroundings(HeatSettings settings) {
  for (Boundary* side : {&settings.left, &settings.right, &settings.bottom, &settings.top}) {
    if (*side == Boundary::open) *side = Boundary::fixed;
  }
  return settings;
}

class HeatSolver final : public StencilSolver {
 public:
  HeatSolver(Device& on, const HeatSettings& settings, const Definitions& definitions)
      : StencilSolver(on, simulation_type(), with_surroundings(settings), definitions),
        diffusivity_(settings.diffusivity) {}

  void update(const Setup& setup) override {
    const HeatSettings settings = heat_parameters().read(setup.parameters);
    diffusivity_ = settings.diffusivity;
    set_live(settings);
  }

 private:
  [[nodiscard]] double rate_along(double spacing) const { return diffusivity_ / (spacing * spacing); }
  [[nodiscard]] double longest_stable_step() const override {
    return 0.5 / (rate_along(domain().dx()) + rate_along(domain().dy()));
  }

  void step(double dt, double /*previous_dt*/) override {
    fill_ghosts();
    launch<conduct_heat>(device(), domain().cells, grid(), static_cast<float>(dt * rate_along(domain().dx())),
                         static_cast<float>(dt * rate_along(domain().dy())), plane(0), next());
    swap_in_next();
  }

  double diffusivity_;
};

KernelProfile kernel_profile_of(const Values& /*values*/, const Snapshot& /*snapshot*/) {
  // For the roofline: a cell-step reads one float and writes one, and looks one cell away.
  return {.answers = {"temperature"}, .bytes = 8, .operations = 10, .halo = 1};
}

}  // namespace

const SimulationType& simulation_type() {
  static const SimulationType type{
      .name = "heat",
      .label = "Heat",
      .time = {"time", "Time"},
      .work_unit = "cell-steps",
      .results_version = 2,
      .parameters = heat_parameters().parameters(),
      .fields = {{{"temperature", "Temperature"}, FieldScale::linear, "inferno"}},
      .plots = {stencil_profile},
      .conserved = {"total"},
      .tools = {{"paint", "Paint", "Hold the button to add heat", Tool::Gesture::brush}},
      .kernel_profile = kernel_profile_of,
      .create = [](Device& device, const Setup& setup) {
        return std::make_unique<HeatSolver>(device, heat_parameters().read(setup.parameters),
                                            setup.definitions);
      }};
  return type;
}

}  // namespace warpglass::heat
