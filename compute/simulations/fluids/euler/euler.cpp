#include "compute/simulations/fluids/euler/euler.h"

#include "compute/base/error.h"
#include "compute/core/kernel_profile.h"
#include "compute/device/launch.h"
#include "compute/numerics/finite_volume/grid_benchmark.h"
#include "compute/numerics/finite_volume/grid_solver.h"
#include "compute/numerics/grid_kernel_profile.h"
#include "compute/simulations/fluids/euler/general_march.h"
#include "compute/simulations/fluids/euler/general_stage.h"
#include "compute/simulations/fluids/euler/instrument_kernels.h"
#include "compute/simulations/fluids/euler/open_sides.h"
#include "compute/simulations/fluids/euler/riemann.h"
#include "compute/simulations/fluids/euler/settings.h"
#include "compute/simulations/fluids/euler/tuned.h"
#include "compute/simulations/fluids/euler/units.h"

namespace warpglass::euler {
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
      : GridSolver(on, simulation_type(), {settings.cells, {settings.x, settings.y}}, settings, definitions,
                   {}),
        settings_(settings) {
    const std::vector<double> density = domain().evaluate("density", settings.density, definitions);
    const std::vector<double> pressure = domain().evaluate("pressure", settings.pressure, definitions);
    const std::vector<double> u = domain().evaluate("u", settings.u, definitions);
    const std::vector<double> v = domain().evaluate("v", settings.v, definitions);
    const std::vector<double> obstacle = domain().evaluate("obstacle", settings.obstacle, definitions);
    has_obstacles_ = std::ranges::any_of(obstacle, [](double value) { return value > 0; });
    const auto kinetic = [&](std::size_t i) { return density[i] * (u[i] * u[i] + v[i] * v[i]) / 2; };
    double greatest_pressure = 0;
    for (std::size_t i = 0; i < density.size(); ++i) {
      domain().require("obstacle", obstacle[i], i);
      domain().require("density", density[i], i, Domain::Sign::positive);
      domain().require("pressure", pressure[i], i, Domain::Sign::positive);
      domain().require("u", u[i], i);
      domain().require("v", v[i], i);
      greatest_pressure = std::max({greatest_pressure, pressure[i], kinetic(i)});
    }
    units_ = {std::max(settings.x.width(), settings.y.width()), std::ranges::max(density), greatest_pressure};
    set_units(units_.length, units_.time());
    start([&](std::size_t i) -> Conserved {
      const double mass = density[i] / units_.density;
      const double heat = pressure[i] / (settings.gamma - 1);
      if (obstacle[i] > 0)
        return {static_cast<float>(mass), SOLID_MARK, 0, static_cast<float>(heat / units_.pressure())};
      return {static_cast<float>(mass), static_cast<float>(mass * u[i] / units_.speed),
              static_cast<float>(mass * v[i] / units_.speed),
              static_cast<float>((heat + kinetic(i)) / units_.pressure())};
    });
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
    hold_open_sides();
    take_changes();
  }

  void use(const ToolUse& use) override {
    const Patch patch = patch_of(domain(), use.at, use.radius);
    if (use.tool == "blast") {
      constexpr float strength = 9;
      launch<heat_gas>(device(), domain().cells, grid(), gas(), patch, strength, state());
    } else {
      has_obstacles_ = has_obstacles_ || use.tool == "wall";
      launch<draw_obstacle>(device(), domain().cells, grid(), gas(), patch, use.tool == "wall" ? 1 : 0,
                            state());
    }
    hold_open_sides();
    take_changes();
  }

 private:
  /// Sets cell i, counted row by row, to initial(i). Ghosts start as their nearest cell.
  void start(const std::function<Conserved(std::size_t)>& initial) {
    std::vector<float> planes(state().size());
    for_each_place(
        grid(), [&](Index place, std::size_t cell) { store(grid(), planes.data(), place, initial(cell)); });
    state().upload(planes);
    const Boundaries stated = boundaries_for(settings_);
    const auto [left, right, bottom, top] = stated.kind;
    open_sides_ = OpenSides(block(), gas(), {left, right, BOUNDARY_WALL, BOUNDARY_WALL, bottom, top}, planes);
    const Size items = ghost_items(grid());
    std::vector<Conserved> ghosts(items.count());
    for (int y = 0; y < items.y; ++y) {
      for (int x = 0; x < items.x; ++x) {
        if (const Ghost ghost = ghost_of({x, y}, grid(), stated); ghost.exists != 0)
          ghosts[static_cast<std::size_t>(y) * items.x + x] = load(grid(), planes.data(), ghost.index);
      }
    }
    first_ghosts_ = Buffer<Conserved>(device(), ghosts);
    take_changes();
  }

  [[nodiscard]] Boundaries boundaries() const {
    const OpenSides::Kinds kinds = open_sides_.kinds(has_obstacles_, settings_.gravity != 0);
    return {{kinds[0], kinds[1], kinds[4], kinds[5]}};
  }

  /// An open side may begin to hold its state in the middle of a run, when its ghosts have moved on.
  void hold_open_sides() {
    const Size items = ghost_items(grid());
    launch<reset_fixed_ghosts>(device(), items, grid(), boundaries(), items.x, first_ghosts_, state());
  }

  void find_diaphragm(const std::vector<GasState>& row) {
    const auto jump = std::ranges::find_if(row, [&](const GasState& each) { return each != row.front(); });
    if (std::count(jump, row.end(), row.back()) != row.end() - jump) {
      throw InputError("shock_tube",
                       "the middle row does not start as two uniform gases, so turn shock_tube off");
    }
    diaphragm_ = settings_.x.low + static_cast<double>(jump - row.begin()) * domain().dx();
    tube_.emplace(row.front(), row.back(), settings_.gamma);
  }

  [[nodiscard]] Gas gas() const { return gas_of(settings_); }
  [[nodiscard]] Block block() const { return block_of_grid(grid()); }

  void run_stage(Stage stage, const StageBuffers& buffers) override {
    if (buffers.from == buffers.first) {
      clock().tick(grid(), boundaries(), *buffers.from);
    } else {
      launch<fill_ghosts>(device(), ghost_items(grid()), grid(), boundaries(), *buffers.from);
    }
    run_scheme(stage, buffers);
    if (stage.measures != 0 && !is_tuned()) queue_fastest(*buffers.to, *buffers.fastest);
  }

  void run_scheme(Stage stage, const StageBuffers& buffers) {
    Recipe recipe = recipe_for(block(), settings_, settings_, units_, has_obstacles_,
                               {settings_.left, settings_.right, settings_.bottom, settings_.top});
    recipe.stage = stage;
    if (!is_plain(recipe)) return run_general_stage(is_tuned(), block(), gas(), recipe, buffers);
    if (!is_tuned())
      return launch<gas_stage>(device(), domain().cells, grid(), gas(), stage, *buffers.clock, *buffers.from,
                               *buffers.to);
#if WARPGLASS_HAS_CUDA
    if (device().backend() == Backend::cuda) return march_gas_on_cuda(grid(), gas(), stage, buffers);
#endif
    march_gas_on_cpu(grid(), gas(), stage, buffers);
  }

  [[nodiscard]] Checkpoint save_own() const override { return {has_obstacles_}; }
  void restore_own(const Checkpoint& own) override { has_obstacles_ = std::any_cast<bool>(own.state); }

  double sum_of(int which) {
    Buffer<float> values(device(), domain().cells.count());
    fill_field(which, values);
    return device().sum(values);
  }

  double total_amount(const Field& density) override {
    return has_obstacles_ ? units_.density * sum_of(GAS_MASS) : device().sum(*density.values);
  }

  void queue_fastest(const Buffer<float>& planes, Buffer<unsigned>& fastest) override {
    queue_fastest_gas(block(), gas(), planes, fastest);
  }

  [[nodiscard]] unsigned rate_of(Conserved q) const override {
    return parcel_rate(block(), gas(), 1, {q.amount, q.momentum_x, 0, q.momentum_y, q.potential});
  }

  [[nodiscard]] std::string negative_part_of(Conserved q) const override {
    if (q.amount <= 0) return "density";
    return gas_cell(gas(), unmarked(q)).head < 0 ? "pressure" : "";
  }

  void fill_field(int which, Buffer<float>& values) {
    if (which == GAS_VORTICITY || which == GAS_SCHLIEREN) {
      launch<gas_gradient_field>(device(), domain().cells, grid(), gas(), which, state(), values);
    } else {
      launch<gas_field>(device(), domain().cells, grid(), gas(), which, state(), values);
    }
  }

  Field make_field(const FieldInfo& info, const Snapshot& /*so_far*/) override {
    const auto which = static_cast<int>(&info - simulation_type().fields.data());
    return computed_field(device(), domain(), info, nullptr, [&](Buffer<float>& values) {
      fill_field(which, values);
      units_.restore(info.quantity.name, domain().cells, values);
    });
  }

  void complete(Snapshot& snapshot) override {
    snapshot.scalars.push_back(
        {{"energy", "Energy"}, sum_of(GAS_ENERGY) * units_.pressure() * domain().dx() * domain().dy()});

    std::vector<GasState> exact_row;
    if (tube_) {
      for (const double x : domain().centres_x())
        exact_row.push_back(tube_->at((x - diaphragm_) / snapshot.progress.position));
    }
    const std::vector<Conserved> row = middle_row();
    for (const Profile& profile : profiles) {
      const bool is_density = &profile == profiles.data();
      Column computed{profile.column};
      for (const Conserved& q : row)
        computed.values.push_back(is_solid_mark(q.momentum_x) != 0
                                      ? NAN
                                      : units_.of(profile.column.name) *
                                            gas_cell(gas(), q).*profile.computed);
      std::vector<double> exact = is_density && !tube_ ? exact_profile() : std::vector<double>{};
      for (const GasState& each : exact_row) exact.push_back(each.*profile.exact);
      Table table = profile_table(domain(), profile.plot);
      compare_with_exact(snapshot, table, std::move(computed), std::move(exact), is_density);
      snapshot.tables.push_back(std::move(table));
    }
  }

  GasSettings settings_;
  GasUnits units_;
  OpenSides open_sides_;
  Buffer<Conserved> first_ghosts_;
  std::optional<RiemannProblem> tube_;
  double diaphragm_ = 0;
  bool has_obstacles_ = false;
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

KernelProfile kernel_profile_of(const Values& values, const Snapshot& /*snapshot*/) {
  KernelProfile kernel_profile = grid_kernel_profile(
      values, {.bytes_read = 16, .bytes_written = 16, .second_order = 245, .cweno = 680, .weno5 = 1125});
  kernel_profile.answers = {"density"};
  kernel_profile.front = Front::shock;
  return kernel_profile;
}

}  // namespace

const SimulationType& simulation_type() {
  static const SimulationType type{
      .name = "euler",
      .label = "Gas dynamics",
      .time = {"time", "Time"},
      .work_unit = "cell-steps",
      .results_version = 2,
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
      .tools = {{"blast", "Blast", "Click to set off a blast", Tool::Gesture::click},
                {"wall", "Draw a wall", "Drag to draw an obstacle", Tool::Gesture::pen},
                {"erase", "Erase", "Hold the button to take an obstacle away", Tool::Gesture::brush}},
      .benchmarks = {shock_bubble_benchmark()},
      .kernel_profile = kernel_profile_of,
      .create = [](Device& device, const Setup& setup) {
        const GasSettings settings = gas_parameters().read(setup.parameters);
        blaming("cells", [&] { GridSolver::require_memory(device, settings.cells.x, settings.cells.y); });
        return std::make_unique<GasSolver>(device, settings, setup.definitions);
      }};
  return type;
}

}  // namespace warpglass::euler
