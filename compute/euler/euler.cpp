#include "compute/euler/euler.h"

#include "compute/core/error.h"
#include "compute/device/launch.h"
#include "compute/euler/instrument_kernels.h"
#include "compute/euler/riemann.h"
#include "compute/euler/settings.h"
#include "compute/euler/tuned.h"
#include "compute/finite_volume/grid_benchmark.h"
#include "compute/finite_volume/grid_solver.h"

namespace warpglass {
namespace {

struct Profile {
  Quantity plot;
  Quantity column;
  float Cell::* computed;
  double GasState::* exact;
};

const std::array profiles{
    Profile{
        {"density_profile", "Mid-row density"}, {"density", "Computed"}, &Cell::amount, &GasState::density},
    Profile{{"velocity_profile", "Mid-row velocity"}, {"u", "Computed"}, &Cell::u, &GasState::velocity},
    Profile{{"pressure_profile", "Mid-row pressure"},
            {"pressure", "Computed"},
            &Cell::head,
            &GasState::pressure}};

class GasSolver final : public GridSolver {
 public:
  GasSolver(Device& on, const GasSettings& settings, const Definitions& definitions)
      : GridSolver(on, euler(), {settings.cells, {settings.x, settings.y}}, settings, definitions),
        settings_(settings) {
    const std::vector<double> density = domain().evaluate("density", settings.density, definitions);
    const std::vector<double> pressure = domain().evaluate("pressure", settings.pressure, definitions);
    const std::vector<double> u = domain().evaluate("u", settings.u, definitions);
    const std::vector<double> v = domain().evaluate("v", settings.v, definitions);
    start(
        [&](std::size_t i) -> Conserved {
          domain().require("density", density[i], i, Domain::Sign::positive);
          domain().require("pressure", pressure[i], i, Domain::Sign::positive);
          domain().require("u", u[i], i);
          domain().require("v", v[i], i);
          const double energy =
              pressure[i] / (settings.gamma - 1) + density[i] * (u[i] * u[i] + v[i] * v[i]) / 2;
          return {static_cast<float>(density[i]), static_cast<float>(density[i] * u[i]),
                  static_cast<float>(density[i] * v[i]), static_cast<float>(energy)};
        },
        0);
    if (settings.shock_tube) {
      std::vector<GasState> row;
      const std::size_t first = static_cast<std::size_t>(settings.cells.y / 2) * settings.cells.x;
      for (std::size_t i = first; i < first + settings.cells.x; ++i)
        row.push_back({density[i], u[i], pressure[i]});
      find_diaphragm(row);
    }
  }

  void update(const Setup& setup) override {
    settings_ = gas_parameters().read(setup.parameters);
    set_live(settings_);
  }

  void use(const ToolUse& use) override {
    constexpr float strength = 9;
    launch<heat_gas>(device(), domain().cells, grid(), gas(), patch_of(use), strength, state());
    measure_again();
  }

 private:
  void find_diaphragm(const std::vector<GasState>& row) {
    const auto jump = std::ranges::find_if(row, [&](const GasState& each) { return each != row.front(); });
    if (std::count(jump, row.end(), row.back()) != row.end() - jump) {
      throw InputError("shock_tube",
                       "the middle row does not start as two uniform gases, so turn shock_tube off");
    }
    diaphragm_ = settings_.x.low + static_cast<double>(jump - row.begin()) * domain().dx();
    tube_.emplace(row.front(), row.back(), settings_.gamma);
  }

  [[nodiscard]] Gas gas() const {
    return {static_cast<float>(settings_.gamma), static_cast<float>(1 / (settings_.gamma - 1)),
            static_cast<float>(settings_.gravity)};
  }

  bool run_stage(Stage stage, Kernels kernels, const StageBuffers& buffers) override {
    if (kernels == Kernels::tuned && device().backend() == Backend::cpu) {
      march_gas_on_cpu(grid(), gas(), stage, buffers);
      return true;
    }
#if WARPGLASS_HAS_CUDA
    if (kernels == Kernels::tuned && device().backend() == Backend::cuda) {
      march_gas_on_cuda(grid(), gas(), stage, buffers);
      return true;
    }
#endif
    launch<gas_stage>(device(), domain().cells, grid(), gas(), stage, *buffers.clock, *buffers.from,
                      *buffers.to, *buffers.rates);
    return false;
  }

  void write_rates(const Buffer<float>& planes, Buffer<unsigned>& rates) override {
    launch<gas_rates>(device(), domain().cells, grid(), gas(), planes, rates);
  }

  [[nodiscard]] std::string negative_part_of(Conserved q) const override {
    if (q.amount <= 0) return "density";
    return gas_cell(gas(), q).head < 0 ? "pressure" : "";
  }

  void fill_field(int which, Buffer<float>& values) {
    if (which == GAS_VORTICITY || which == GAS_SCHLIEREN) {
      launch<gas_gradient_field>(device(), domain().cells, grid(), gas(), which, state(), values);
    } else {
      launch<gas_field>(device(), domain().cells, grid(), gas(), which, state(), values);
    }
  }

  Field make_field(const FieldInfo& info, const Snapshot& /*so_far*/) override {
    const auto which = static_cast<int>(&info - euler().fields.data());
    return computed_field(info, nullptr, [&](Buffer<float>& values) { fill_field(which, values); });
  }

  void complete(Snapshot& snapshot) override {
    Buffer<float> energy(device(), domain().cells.count());
    fill_field(GAS_ENERGY, energy);
    snapshot.scalars.push_back({{"energy", "Energy"}, device().sum(energy) * domain().dx() * domain().dy()});

    std::vector<GasState> exact_row;
    if (tube_) {
      for (const double x : domain().centres_x())
        exact_row.push_back(tube_->at((x - diaphragm_) / snapshot.progress.position));
    }
    const std::vector<Conserved> row = middle_row();
    for (const Profile& profile : profiles) {
      const bool is_density = &profile == profiles.data();
      Column computed{profile.column};
      for (const Conserved& q : row) computed.values.push_back(gas_cell(gas(), q).*profile.computed);
      std::vector<double> exact = is_density && !tube_ ? exact_profile() : std::vector<double>{};
      for (const GasState& each : exact_row) exact.push_back(each.*profile.exact);
      Table table = profile_table(profile.plot);
      compare_with_exact(snapshot, table, std::move(computed), std::move(exact), is_density);
      snapshot.tables.push_back(std::move(table));
    }
  }

  GasSettings settings_;
  std::optional<RiemannProblem> tube_;
  double diaphragm_ = 0;
};

Benchmark shock_bubble_benchmark() {
  const Values parameters{{"x", Value::pair(0, 1.6)},
                          {"density", "x < 0.1 ? 3.8125 : hypot(x - 0.4, y - 0.5) < 0.2 ? 0.1 : 1"},
                          {"pressure", "x < 0.1 ? 10 : 1"},
                          {"u", "x < 0.1 ? 2.57669 : 0"},
                          {"left", "fixed"},
                          {"right", "open"}};
  // A step reads the state three times and writes it twice.
  return grid_benchmark("euler", 5 * sizeof(Conserved), parameters, 3.8125 * 2.57669);
}

}  // namespace

const SimulationType& euler() {
  static const SimulationType type{
      .name = "euler",
      .label = "Gas dynamics",
      .time = {"time", "Time"},
      .work_unit = "cell-steps",
      .parameters = gas_parameters().parameters(),
      .fields = {{{"density", "Density"}, FieldScale::linear, "magma"},
                 {{"pressure", "Pressure"}, FieldScale::linear, "inferno"},
                 {{"mach", "Mach number"}, FieldScale::linear, "viridis"},
                 {{"vorticity", "Vorticity"}, FieldScale::diverging, "glow"},
                 {{"schlieren", "Schlieren |∇ρ|"}, FieldScale::logarithmic, "ice"},
                 {{"u", "Velocity u"}, FieldScale::diverging, "balance"},
                 {{"v", "Velocity v"}, FieldScale::diverging, "balance"}},
      .plots = {profiles[0].plot, profiles[1].plot, profiles[2].plot},
      .conserved = {"mass", "energy"},
      .tools = {{"blast", "Blast", "Click to set off a blast", Tool::Gesture::click}},
      .benchmarks = {shock_bubble_benchmark()},
      .create = [](Device& device, const Setup& setup) {
        const GasSettings settings = gas_parameters().read(setup.parameters);
        blaming("cells", [&] { GridSolver::require_memory(device, settings.cells.x, settings.cells.y); });
        return std::make_unique<GasSolver>(device, settings, setup.definitions);
      }};
  return type;
}

}  // namespace warpglass
