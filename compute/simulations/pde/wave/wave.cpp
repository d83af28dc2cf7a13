// The wave simulation's parameters and host driver. Besides the height, its state has planes for the wave
// speed and the velocity.
#include "compute/simulations/pde/wave/wave.h"

#include "compute/core/kernel_profile.h"
#include "compute/device/launch.h"
#include "compute/numerics/finite_difference/stencil_solver.h"
#include "compute/simulations/pde/wave/wave_kernels.h"

namespace warpglass::wave {
namespace {

struct WaveSettings : StencilSettings {
  FormulaText speed{"1"};
  FormulaText velocity{"0"};
};

const ParameterTable<WaveSettings>& wave_parameters() {
  static const auto table = [] {
    ParameterTable<WaveSettings> made;
    made.group("Wave");
    made.add(&WaveSettings::speed, {.name = "speed",
                                    .label = "Wave speed c",
                                    .help = "A formula of x and y. Where it is 0, there is a wall."});
    made.add(&WaveSettings::velocity,
             {.name = "velocity",
              .label = "Initial velocity",
              .help = "How fast the height is changing at the start, as a formula."});
    add_stencil_parameters(made, "height", "which is dx/c√2", "reflects");
    return made;
  }();
  return table;
}

class WaveSolver final : public StencilSolver {
 public:
  WaveSolver(Device& on, const WaveSettings& settings, const Definitions& definitions)
      : StencilSolver(on, simulation_type(), settings, definitions),
        speed_(add_plane("speed", settings.speed, definitions)),
        velocity_(add_plane("velocity", settings.velocity, definitions)),
        max_speed_(max_abs_in(speed_)) {
    if (max_speed_ == 0) throw InputError("speed", "it is 0 everywhere, so no wave could move");
    pin(nowhere);
  }

  void update(const Setup& setup) override { set_live(wave_parameters().read(setup.parameters)); }

  void use(const ToolUse& use) override {
    if (use.tool != "wall") StencilSolver::use(use);
    pin(use.tool == "wall" ? footprint_of(domain(), use.at, use.radius) : nowhere);
  }

 private:
  static constexpr Footprint nowhere{-9, -9, 1, 1};

  void pin(Footprint footprint) {
    launch<pin_membrane>(device(), domain().cells, grid(), footprint, plane(speed_), plane(velocity_),
                         plane(0));
    device().finish();
  }

  [[nodiscard]] const Buffer<float>& mask() const override { return plane(speed_); }
  [[nodiscard]] double longest_stable_step() const override {
    return 1 / (max_speed_ * std::hypot(1 / domain().dx(), 1 / domain().dy()));
  }

  void step(double dt, double previous_dt) override {
    fill_ghosts();
    launch<move_membrane>(device(), domain().cells, grid(), boundaries(),
                          static_cast<float>((dt + previous_dt) / 2), static_cast<float>(dt), plane(speed_),
                          plane(0), plane(velocity_), next());
    swap_in_next();
  }

  std::size_t speed_;
  std::size_t velocity_;
  double max_speed_;
};

KernelProfile kernel_profile_of(const Values& /*values*/, const Snapshot& /*snapshot*/) {
  return {.answers = {"height"}, .bytes = 20, .operations = 26, .halo = 1};
}

}  // namespace

const SimulationType& simulation_type() {
  static const SimulationType type{
      .name = "wave",
      .label = "Linear waves",
      .time = {"time", "Time"},
      .work_unit = "cell-steps",
      .results_version = 2,
      .parameters = wave_parameters().parameters(),
      .fields = {{{"height", "Height"}, FieldScale::diverging, "glow"}},
      .plots = {stencil_profile},
      .tools = {{"pluck", "Pluck", "Click to start a wave", Tool::Gesture::click},
                {"paint", "Paint", "Hold the button to push the surface", Tool::Gesture::brush},
                {"wall", "Draw a wall", "Drag to draw a wall", Tool::Gesture::pen}},
      .kernel_profile = kernel_profile_of,
      .create = [](Device& device, const Setup& setup) {
        return std::make_unique<WaveSolver>(device, wave_parameters().read(setup.parameters),
                                            setup.definitions);
      }};
  return type;
}

}  // namespace warpglass::wave
