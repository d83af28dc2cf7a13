// The 3D gas solver. GridSolver runs its steps, and its stages are those of the 2D gas with a third axis.
#include "compute/simulations/fluids/euler_3d/euler_3d.h"

#include <bit>

#include "compute/base/format.h"
#include "compute/core/kernel_profile.h"
#include "compute/device/launch.h"
#include "compute/numerics/finite_volume/grid_benchmark.h"
#include "compute/numerics/finite_volume/grid_solver.h"
#include "compute/simulations/fluids/euler/general_stage.h"
#include "compute/simulations/fluids/euler/kernels/march_gas.h"
#include "compute/simulations/fluids/euler/open_sides.h"
#include "compute/simulations/fluids/euler_3d/initial_state.h"

namespace warpglass::euler_3d {
namespace {

const Quantity profile_plot{"density_profile", "Central density"};

OpenSides::Kinds sides_of(const Gas3DSettings& settings) {
  require_periodic_pair(settings.back, "back", settings.front, "front");
  const auto [left, right, bottom, top] = boundaries_for(settings).kind;
  return {left, right, bottom, top, static_cast<int>(settings.back), static_cast<int>(settings.front)};
}

class GasSolver3D final : public GridSolver {
 public:
  GasSolver3D(Device& on, const Gas3DSettings& settings, const Definitions& definitions,
              const InitialState& initial)
      : GridSolver(on, simulation_type(), {{settings.cells.x, settings.cells.y}, {settings.x, settings.y}},
                   settings, settings, definitions,
                   {.planes = GAS_3D_PLANES, .dimensions = 3, .layers = settings.cells.z, .z = settings.z}),
        settings_(settings),
        units_(initial.units),
        grid_3d_(initial.grid),
        open_sides_(grid_3d_, gas(), sides_of(settings), initial.planes),
        has_obstacles_(initial.has_obstacles) {
    set_units(units_.length, units_.time());
    state().upload(initial.planes);
    apply_changes();
  }

  void update(const Setup& setup) override {
    settings_ = gas_3d_parameters().read(setup.parameters);
    set_method(settings_);
    reset_stages();
    device().finish();
  }

 private:
  [[nodiscard]] Gas gas() const { return gas_of(settings_); }
  /// A thread for each cell. Along y they run through the rows of one layer after another.
  [[nodiscard]] Size cell_threads() const { return {grid_3d_.columns, grid_3d_.rows * grid_3d_.layers}; }
  [[nodiscard]] double cell_volume() const {
    return domain().dx() * domain().dy() * settings_.z.width() / grid_3d_.layers;
  }

  void run_stage(Stage stage, const StageBuffers& buffers) override {
    if (buffers.from == buffers.start) clock().queue_step_start(grid());
    const auto [left, right, bottom, top, back, front] =
        open_sides_.kinds(has_obstacles_, settings_.gravity != 0);
    StageConfig config = stage_config_for(
        grid_3d_, settings_, settings_, units_, has_obstacles_,
        {static_cast<Boundary>(left), static_cast<Boundary>(right), settings_.back, settings_.front});
    config.stage = stage;

    // The tuned CUDA kernel needs no ghost cells on the left and right.
    const int first_side = is_tuned() && device().backend() == Backend::cuda ? SIDE_BOTTOM : SIDE_LEFT;
    const int longest = std::max(grid_3d_.rows, grid_3d_.layers);
    launch<fill_ghosts_3d>(device(), {std::max(grid_3d_.columns, grid_3d_.rows), (6 - first_side) * longest},
                           grid_3d_, Boundaries3D{{left, right, bottom, top, back, front}}, first_side,
                           longest, reconstruction_radius(config.reconstruction) + 1, *buffers.from);

    run_general_stage(is_tuned(), grid_3d_, gas(), config, buffers);
    if (stage.finds_max_rate != 0 && !is_tuned()) queue_max_rate(*buffers.to, *buffers.max_rate);
  }

  void queue_max_rate(const Buffer<float>& planes, Buffer<unsigned>& max_rate) override {
    queue_max_gas_rate(grid_3d_, gas(), planes, max_rate);
  }

  [[nodiscard]] unsigned rate_of(const CellValues& values) const override {
    return gas_rate(grid_3d_, gas(), 1, std::bit_cast<Conserved3D>(values));
  }

  [[nodiscard]] std::string negative_part_of(const CellValues& values) const override {
    const Primitive3D cell = to_primitive_3d(gas(), 1, std::bit_cast<Conserved3D>(values));
    if (cell.rho <= 0) return "density";
    return cell.p < 0 ? "pressure" : "";
  }

  /// `which` is one of the GAS_3D_ fields. The values are in the device's units.
  std::shared_ptr<Buffer<float>> values_of(int which) {
    auto values = std::make_shared<Buffer<float>>(device(), cell_threads().count());
    launch<gas_field_3d>(device(), cell_threads(), grid_3d_, gas(), which, state(), *values);
    return values;
  }

  Field make_field(const OutputInfo& info, const Snapshot& /*so_far*/) override {
    const auto values = values_of(static_cast<int>(&info - simulation_type().fields.data()));
    units_.to_scene_units(info.quantity.name, cell_threads(), *values);
    return {.info = &info,
            .size = domain().cells,
            .extent = domain().extent,
            .values = values,
            .range = device().range(*values, nullptr),
            .layers = grid_3d_.layers,
            .z = settings_.z};
  }

  double total_mass(const Field& /*density*/) override {
    return device().sum(*values_of(GAS_3D_MASS)) * units_.density * cell_volume();
  }

  void complete(Snapshot& snapshot) override {
    snapshot.scalars.push_back(
        {{"energy", "Energy"}, device().sum(*values_of(GAS_3D_ENERGY)) * units_.pressure() * cell_volume()});
    const std::size_t middle =
        static_cast<std::size_t>(grid_3d_.layers / 2) * grid_3d_.rows + grid_3d_.rows / 2;
    const std::vector<float> row =
        snapshot.fields.front().values->download(middle * grid_3d_.columns, grid_3d_.columns);
    snapshot.tables.push_back(profile_table(domain(), profile_plot));
    snapshot.tables.back().columns.push_back({{"density", "Computed"}, {row.begin(), row.end()}});
  }

  Gas3DSettings settings_;
  GasUnits units_;
  Grid3D grid_3d_;
  OpenSides open_sides_;
  bool has_obstacles_;
};

Benchmark explosion_benchmark() {
  // A step reads the state three times and writes it twice.
  Benchmark benchmark =
      grid_benchmark("euler-3d", 5 * sizeof(Conserved3D),
                     {{"density", "1 + 0.2 * sin(20 * x) * cos(17 * y) * sin(13 * z)"},
                      {"pressure", "(x - 0.4)^2 + (y - 0.5)^2 + (z - 0.6)^2 < 0.04 ? 10 : 1"}},
                     0);
  benchmark.prepare = [prepare_2d = benchmark.prepare](Processor processor) {
    const int side = processor == Processor::discrete_gpu ? 256 : 48;
    Benchmark::Case job = prepare_2d(processor);
    job.size = formatted("{0}×{0}×{0}", side);
    job.setup.parameters["cells"] = Value::List(3, side);
    job.goal.steps /= 2;
    return job;
  };
  return benchmark;
}

KernelProfile kernel_profile_of(const Values& values, const Snapshot& /*snapshot*/) {
  KernelProfile kernel_profile = grid_kernel_profile(
      values, {.bytes_read = 20, .bytes_written = 20, .second_order = 480, .cweno = 1290, .weno5 = 2200});
  kernel_profile.answers = {"density"};
  kernel_profile.front = Front::shock;
  return kernel_profile;
}

}  // namespace

const SimulationType& simulation_type() {
  static const SimulationType type{
      .name = "euler-3d",
      .label = "Gas dynamics in 3D",
      .time = {"time", "Time"},
      .work_unit = "cell-steps",
      .results_version = 2,
      .parameters = gas_3d_parameters().parameters(),
      .fields = {{{"density", "Density"}, FieldScale::linear, "magma"},
                 {{"pressure", "Pressure"}, FieldScale::linear, "inferno"},
                 {{"mach", "Mach number"}, FieldScale::linear, "viridis"},
                 {{"schlieren", "Schlieren |∇ρ|"}, FieldScale::logarithmic, "ice"},
                 {{"u", "Velocity u"}, FieldScale::diverging, "balance"},
                 {{"v", "Velocity v"}, FieldScale::diverging, "balance"},
                 {{"w", "Velocity w"}, FieldScale::diverging, "balance"}},
      .plots = {profile_plot},
      .conserved = {"mass", "energy"},
      .benchmarks = {explosion_benchmark()},
      .kernel_profile = kernel_profile_of,
      .create = [](Device& device, const Setup& setup) {
        const Gas3DSettings settings = gas_3d_parameters().read(setup.parameters);
        return std::make_unique<GasSolver3D>(device, settings, setup.definitions,
                                             InitialState(device, settings, setup.definitions));
      }};
  return type;
}

}  // namespace warpglass::euler_3d
