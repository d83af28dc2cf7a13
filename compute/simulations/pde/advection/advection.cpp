// The advection simulation's parameters and host driver, which takes one axis at a time.
#include "compute/simulations/pde/advection/advection.h"

#include "compute/core/kernel_profile.h"
#include "compute/device/launch.h"
#include "compute/numerics/finite_difference/stencil_solver.h"
#include "compute/simulations/pde/advection/advection_kernels.h"

namespace warpglass::advection {
namespace {

/// In the order of the SLOPE_ numbers.
enum class Slope : std::uint8_t { upwind, lax_wendroff, minmod, mc, superbee };

struct AdvectionSettings : StencilSettings {
  AdvectionSettings() { left = right = bottom = top = Boundary::periodic; }

  Slope scheme = Slope::mc;
  FormulaText u{"1"};
  FormulaText v{"0"};
};

const ParameterTable<AdvectionSettings>& advection_parameters() {
  static const auto table = [] {
    ParameterTable<AdvectionSettings> made;
    made.group("Advection");
    made.add(&AdvectionSettings::scheme,
             {.name = "scheme",
              .label = "Scheme",
              .help = "Upwind smears and Lax–Wendroff rings. The three limiters do neither: minmod is the "
                      "softest, and superbee squares off even a smooth hill.",
              .effect = Effect::live,
              .choices = {"upwind", "lax-wendroff", "minmod", "mc", "superbee"}});
    made.add(&AdvectionSettings::u,
             {.name = "u", .label = "Velocity u", .help = "Along x, as a formula of x and y."});
    made.add(&AdvectionSettings::v,
             {.name = "v", .label = "Velocity v", .help = "Along y, as a formula of x and y."});
    add_stencil_parameters(made, "concentration", "in which the fastest flow crosses one cell",
                           "lets nothing through");
    return made;
  }();
  return table;
}

class AdvectionSolver final : public StencilSolver {
 public:
  AdvectionSolver(Device& on, const AdvectionSettings& settings, const Definitions& definitions)
      : StencilSolver(on, simulation_type(), settings, definitions),
        scheme_(settings.scheme),
        u_(add_plane("u", settings.u, definitions)),
        v_(add_plane("v", settings.v, definitions)),
        crossing_rate_(std::max(max_abs_in(u_) / domain().dx(), max_abs_in(v_) / domain().dy())) {
    if (crossing_rate_ == 0) throw InputError("u", "u and v are both 0 everywhere, so nothing would move");
  }

  void update(const Setup& setup) override {
    const AdvectionSettings settings = advection_parameters().read(setup.parameters);
    scheme_ = settings.scheme;
    set_live(settings);
  }

 private:
  [[nodiscard]] double longest_stable_step() const override { return 1 / crossing_rate_; }

  /// Strang splitting: one axis and then the other. Alternating which goes first keeps it second order.
  void step(double dt, double /*previous_dt*/) override {
    for (const int pass : {0, 1}) {
      const bool along_x = (progress().steps + pass) % 2 == 0;
      fill_ghosts();
      const auto dt_over_dx = static_cast<float>(dt / (along_x ? domain().dx() : domain().dy()));
      const Buffer<float>& velocity = plane(along_x ? u_ : v_);
      launch<advect_along_axis>(device(), domain().cells, grid(), static_cast<int>(scheme_),
                                Index{along_x ? 1 : grid().pitch}, dt_over_dx, velocity, plane(0), next());
      if (const Boundaries sides = boundaries(); std::ranges::count(sides.kind, BOUNDARY_WALL) > 0)
        launch<stop_at_walls>(device(), {along_x ? grid().rows : grid().columns, 1}, grid(), sides,
                              along_x ? 1 : 0, dt_over_dx, velocity, plane(0), next());
      swap_in_next();
    }
  }

  Slope scheme_;
  std::size_t u_;
  std::size_t v_;
  double crossing_rate_;
};

/// A step is two launches, one along each axis.
KernelProfile kernel_profile_of(const Values& /*values*/, const Snapshot& /*snapshot*/) {
  return {.answers = {"concentration"}, .bytes = 24, .operations = 42, .halo = 2};
}

}  // namespace

const SimulationType& simulation_type() {
  static const SimulationType type{
      .name = "advection",
      .label = "Advection",
      .time = {"time", "Time"},
      .work_unit = "cell-steps",
      .results_version = 2,
      .parameters = advection_parameters().parameters(),
      .fields = {{{"concentration", "Concentration"}, FieldScale::linear, "viridis"}},
      .plots = {stencil_profile},
      .conserved = {"total"},
      .tools = {{"paint", "Paint", "Hold the button to add dye", Tool::Gesture::brush}},
      .kernel_profile = kernel_profile_of,
      .create = [](Device& device, const Setup& setup) {
        return std::make_unique<AdvectionSolver>(device, advection_parameters().read(setup.parameters),
                                                 setup.definitions);
      }};
  return type;
}

}  // namespace warpglass::advection
