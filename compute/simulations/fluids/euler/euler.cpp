// The 2D gas solver: it sets up the initial state, chooses the kernel for each stage, and makes the fields
// and profiles.
#include "compute/simulations/fluids/euler/euler.h"

#include "compute/base/error.h"
#include "compute/core/kernel_profile.h"
#include "compute/device/launch.h"
#include "compute/numerics/finite_volume/grid_benchmark.h"
#include "compute/numerics/finite_volume/grid_solver.h"
#include "compute/simulations/fluids/euler/exact_riemann.h"
#include "compute/simulations/fluids/euler/general_stage.h"
#include "compute/simulations/fluids/euler/kernels/field_kernels.h"
#include "compute/simulations/fluids/euler/kernels/march_gas.h"
#include "compute/simulations/fluids/euler/open_sides.h"
#include "compute/simulations/fluids/euler/settings.h"
#include "compute/simulations/fluids/euler/units.h"

namespace warpglass::euler {
namespace {

struct Profile {
  Quantity plot;
  Quantity column;
  float Primitive::* computed;
  double GasState::* exact;
};

const std::array profiles{
    Profile{
        {"density_profile", "Mid-row density"}, {"density", "Computed"}, &Primitive::rho, &GasState::density},
    Profile{{"velocity_profile", "Mid-row velocity"}, {"u", "Computed"}, &Primitive::u, &GasState::velocity},
    Profile{{"pressure_profile", "Mid-row pressure"},
            {"pressure", "Computed"},
            &Primitive::p,
            &GasState::pressure}};

class GasSolver final : public GridSolver {
 public:
  GasSolver(Device& on, const GasSettings& settings, const Definitions& definitions)
      : GridSolver(on, simulation_type(), {settings.cells, {settings.x, settings.y}}, settings, settings,
                   definitions, {}),
        settings_(settings) {
    const std::vector<double> density = domain().evaluate("density", settings.density, definitions);
    const std::vector<double> pressure = domain().evaluate("pressure", settings.pressure, definitions);
    const std::vector<double> u = domain().evaluate("u", settings.u, definitions);
    const std::vector<double> v = domain().evaluate("v", settings.v, definitions);
    const std::vector<double> obstacle = domain().evaluate("obstacle", settings.obstacle, definitions);
    has_obstacles_ = std::ranges::any_of(obstacle, [](double value) { return value > 0; });
    const auto kinetic = [&](std::size_t i) { return density[i] * (u[i] * u[i] + v[i] * v[i]) / 2; };
    double max_pressure = 0;
    for (std::size_t i = 0; i < density.size(); ++i) {
      domain().require("obstacle", obstacle[i], i);
      domain().require("density", density[i], i, Domain::Sign::positive);
      domain().require("pressure", pressure[i], i, Domain::Sign::positive);
      domain().require("u", u[i], i);
      domain().require("v", v[i], i);
      max_pressure = std::max({max_pressure, pressure[i], kinetic(i)});
    }
    units_ = {std::max(settings.x.width(), settings.y.width()), std::ranges::max(density), max_pressure};
    set_units(units_.length, units_.time());
    start([&](std::size_t i) -> Conserved {
      const double rho = density[i] / units_.density;
      const double internal = pressure[i] / (settings.gamma - 1);
      if (obstacle[i] > 0)
        return {static_cast<float>(rho), SOLID_MARK, 0, static_cast<float>(internal / units_.pressure())};
      return {static_cast<float>(rho), static_cast<float>(rho * u[i] / units_.speed),
              static_cast<float>(rho * v[i] / units_.speed),
              static_cast<float>((internal + kinetic(i)) / units_.pressure())};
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
    set_method(settings_);
    reset_held_sides();
    apply_changes();
  }

  void use(const ToolUse& use) override {
    const Footprint footprint = footprint_of(domain(), use.at, use.radius);
    if (use.tool == "blast") {
      constexpr float strength = 9;
      launch<heat_gas>(device(), domain().cells, grid(), gas(), footprint, strength, state());
    } else {
      has_obstacles_ = has_obstacles_ || use.tool == "wall";
      launch<draw_obstacle>(device(), domain().cells, grid(), gas(), footprint, use.tool == "wall" ? 1 : 0,
                            state());
    }
    reset_held_sides();
    apply_changes();
  }

 private:
  /// Sets cell i, counted row by row, to initial(i). Each ghost cell starts as a copy of the nearest cell.
  void start(const std::function<Conserved(std::size_t)>& initial) {
    std::vector<float> planes(state().size());
    for_each_cell_and_ghost(
        grid(), [&](Index index, std::size_t cell) { store(grid(), planes.data(), index, initial(cell)); });
    state().upload(planes);
    const Boundaries stated = boundaries_for(settings_);
    const auto [left, right, bottom, top] = stated.kind;
    open_sides_ =
        OpenSides(grid_3d(), gas(), {left, right, BOUNDARY_WALL, BOUNDARY_WALL, bottom, top}, planes);
    const Size threads = ghost_threads(grid());
    std::vector<Conserved> ghosts(threads.count());
    for (int y = 0; y < threads.y; ++y) {
      for (int x = 0; x < threads.x; ++x) {
        if (const Ghost ghost = ghost_of({x, y}, grid(), stated); ghost.exists != 0)
          ghosts[static_cast<std::size_t>(y) * threads.x + x] = load(grid(), planes.data(), ghost.index);
      }
    }
    initial_ghosts_ = Buffer<Conserved>(device(), ghosts);
    apply_changes();
  }

  [[nodiscard]] Boundaries boundaries() const {
    const OpenSides::Kinds kinds = open_sides_.kinds(has_obstacles_, settings_.gravity != 0);
    return {{kinds[0], kinds[1], kinds[4], kinds[5]}};
  }

  /// An open side may begin to act as a fixed one in the middle of a run. Its ghost cells have changed by
  /// then, so they are reset.
  void reset_held_sides() {
    const Size threads = ghost_threads(grid());
    launch<reset_fixed_ghosts>(device(), threads, grid(), boundaries(), threads.x, initial_ghosts_, state());
  }

  void find_diaphragm(const std::vector<GasState>& row) {
    const auto jump = std::ranges::find_if(row, [&](const GasState& each) { return each != row.front(); });
    if (std::count(jump, row.end(), row.back()) != row.end() - jump) {
      throw InputError("shock_tube",
                       "the middle row does not start as two uniform gases, so turn shock_tube off");
    }
    diaphragm_ = settings_.x.low + static_cast<double>(jump - row.begin()) * domain().dx();
    exact_tube_.emplace(row.front(), row.back(), settings_.gamma);
  }

  [[nodiscard]] Gas gas() const { return gas_of(settings_); }
  [[nodiscard]] Grid3D grid_3d() const { return as_grid_3d(grid()); }

  void run_stage(Stage stage, const StageBuffers& buffers) override {
    if (buffers.from == buffers.start) {
      clock().queue_step_start(grid(), boundaries(), *buffers.from);
    } else {
      launch<fill_ghosts>(device(), ghost_threads(grid()), grid(), boundaries(), *buffers.from);
    }
    run_scheme(stage, buffers);
    if (stage.finds_max_rate != 0 && !is_tuned()) queue_max_rate(*buffers.to, *buffers.max_rate);
  }

  void run_scheme(Stage stage, const StageBuffers& buffers) {
    StageConfig config = stage_config_for(grid_3d(), settings_, settings_, units_, has_obstacles_,
                                          {settings_.left, settings_.right, settings_.bottom, settings_.top});
    config.stage = stage;
    if (!is_plain(config)) return run_general_stage(is_tuned(), grid_3d(), gas(), config, buffers);
    if (!is_tuned())
      return launch<gas_stage>(device(), domain().cells, grid(), gas(), stage, *buffers.clock, *buffers.from,
                               *buffers.to);
#if WARPGLASS_HAS_CUDA
    if (device().backend() == Backend::cuda) return march_gas_on_cuda(grid(), gas(), stage, buffers);
#endif
    march_gas_on_cpu(grid(), gas(), stage, buffers);
  }

  [[nodiscard]] Checkpoint save_extras() const override { return {has_obstacles_}; }
  void restore_extras(const Checkpoint& own) override { has_obstacles_ = std::any_cast<bool>(own.state); }

  double sum_of(int which) {
    Buffer<float> values(device(), domain().cells.count());
    fill_field(which, values);
    return device().sum(values);
  }

  double total_mass(const Field& density) override {
    const double sum = has_obstacles_ ? units_.density * sum_of(GAS_MASS) : device().sum(*density.values);
    return sum * domain().dx() * domain().dy();
  }

  void queue_max_rate(const Buffer<float>& planes, Buffer<unsigned>& max_rate) override {
    queue_max_gas_rate(grid_3d(), gas(), planes, max_rate);
  }

  static Conserved conserved_of(const CellValues& values) {
    return {values[0], values[1], values[2], values[3]};
  }

  [[nodiscard]] unsigned rate_of(const CellValues& values) const override {
    const Conserved q = conserved_of(values);
    return gas_rate(grid_3d(), gas(), 1, {q.rho, q.rho_u, 0, q.rho_v, q.E});
  }

  [[nodiscard]] std::string negative_part_of(const CellValues& values) const override {
    const Conserved q = conserved_of(values);
    if (q.rho <= 0) return "density";
    return to_primitive(gas(), without_solid_mark(q)).p < 0 ? "pressure" : "";
  }

  void fill_field(int which, Buffer<float>& values) {
    if (which == GAS_VORTICITY || which == GAS_SCHLIEREN) {
      launch<gas_gradient_field>(device(), domain().cells, grid(), gas(), which, state(), values);
    } else {
      launch<gas_field>(device(), domain().cells, grid(), gas(), which, state(), values);
    }
  }

  Field make_field(const OutputInfo& info, const Snapshot& /*so_far*/) override {
    const auto which = static_cast<int>(&info - simulation_type().fields.data());
    return computed_field(device(), domain(), info, nullptr, [&](Buffer<float>& values) {
      fill_field(which, values);
      units_.to_scene_units(info.quantity.name, domain().cells, values);
    });
  }

  void complete(Snapshot& snapshot) override {
    add_flow_arrows(snapshot.shapes, settings_.arrows);
    snapshot.scalars.push_back(
        {{"energy", "Energy"}, sum_of(GAS_ENERGY) * units_.pressure() * domain().dx() * domain().dy()});

    std::vector<GasState> exact_row;
    if (exact_tube_) {
      for (const double x : domain().centres_x())
        exact_row.push_back(exact_tube_->at((x - diaphragm_) / snapshot.progress.position));
    }
    std::vector<Conserved> row;
    std::ranges::transform(middle_row(), std::back_inserter(row), conserved_of);
    for (const Profile& profile : profiles) {
      const bool is_density = &profile == profiles.data();
      Column computed{profile.column};
      for (const Conserved& q : row)
        computed.values.push_back(is_solid_mark(q.rho_u) != 0 ? NAN
                                                              : units_.of(profile.column.name) *
                                                                    to_primitive(gas(), q).*profile.computed);
      std::vector<double> exact = is_density && !exact_tube_ ? exact_profile() : std::vector<double>{};
      for (const GasState& each : exact_row) exact.push_back(each.*profile.exact);
      Table table = profile_table(domain(), profile.plot);
      compare_with_exact(snapshot, table, std::move(computed), std::move(exact), is_density);
      snapshot.tables.push_back(std::move(table));
    }
  }

  GasSettings settings_;
  GasUnits units_;
  OpenSides open_sides_;
  Buffer<Conserved> initial_ghosts_;
  std::optional<RiemannProblem> exact_tube_;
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
        with_error_key("cells",
                       [&] { GridSolver::require_memory(device, settings.cells.x, settings.cells.y); });
        return std::make_unique<GasSolver>(device, settings, setup.definitions);
      }};
  return type;
}

}  // namespace warpglass::euler
