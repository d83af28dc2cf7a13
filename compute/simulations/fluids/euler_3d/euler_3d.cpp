#include "compute/simulations/fluids/euler_3d/euler_3d.h"

#include "compute/base/format.h"
#include "compute/core/kernel_profile.h"
#include "compute/device/launch.h"
#include "compute/numerics/finite_volume/grid_benchmark.h"
#include "compute/numerics/finite_volume/grid_solver.h"
#include "compute/numerics/grid_kernel_profile.h"
#include "compute/simulations/fluids/euler/general_march.h"
#include "compute/simulations/fluids/euler/general_stage.h"
#include "compute/simulations/fluids/euler/open_sides.h"
#include "compute/simulations/fluids/euler_3d/initial_state.h"

namespace warpglass::euler_3d {
namespace {

constexpr double stable_cfl = 1.0 / 3;
const Quantity profile_plot{"density_profile", "Central density"};

OpenSides::Kinds sides_of(const BlockSettings& settings) {
  require_periodic_pair(settings.back, "back", settings.front, "front");
  const auto [left, right, bottom, top] = boundaries_for(settings).kind;
  return {left, right, bottom, top, static_cast<int>(settings.back), static_cast<int>(settings.front)};
}

Size items_of(Block block) { return {block.columns, block.rows * block.layers}; }

class BlockSolver final : public Simulation {
 public:
  BlockSolver(Device& on, const BlockSettings& settings, const InitialState& initial)
      : settings_(settings),
        units_(initial.units),
        block_(initial.block),
        sides_(block_, gas(), sides_of(settings), initial.planes),
        has_obstacles_(initial.has_obstacles),
        state_(on, initial.planes),
        clock_(on, static_cast<double>(items_of(block_).count())) {
    clock_.set_time_unit(units_.time());
    clock_.fastest().zero();
    queue_fastest_gas(block_, gas(), state_, clock_.fastest());
    fit_buffers_to_method();
  }

  void advance(const Goal& goal) override {
    if (goal.reached_by(progress())) return;
    const ClockRules rules{.cfl = static_cast<float>(settings_.cfl),
                           .blur = settings_.scheme == Scheme::lax_friedrichs ? 1.0F / 3 : 0};
    clock_.run_batch(goal, rules, StepClock::max_steps_in_batch, [this](int steps) {
      rounds_.queue(progress().steps, steps, state_, [this] { queue_step(); });
    });
    if (clock_.has_failed()) throw diagnosis();
  }

  [[nodiscard]] Progress progress() const override { return clock_.progress(); }

  void update(const Setup& setup) override {
    settings_ = block_parameters().read(setup.parameters);
    fit_buffers_to_method();
  }

  Snapshot snapshot(std::span<const std::string> fields) override {
    Snapshot snapshot{.progress = progress(), .fields = {field_of(simulation_type().fields.front())}};
    for (const std::string& name : fields) {
      if (snapshot.field(name) == nullptr) snapshot.fields.push_back(field_of(simulation_type().field(name)));
    }
    const double cell_volume = layer().dx() * layer().dy() * settings_.z.width() / block_.layers;
    snapshot.scalars = {
        {simulation_type().time, progress().position},
        {{"steps", "Steps"}, static_cast<double>(progress().steps)},
        {{"mass", "Mass"}, device().sum(*values_of(BLOCK_MASS)) * units_.density * cell_volume},
        {{"energy", "Energy"}, device().sum(*values_of(BLOCK_ENERGY)) * units_.pressure() * cell_volume}};
    const std::size_t middle = static_cast<std::size_t>(block_.layers / 2) * block_.rows + block_.rows / 2;
    const std::vector<float> row =
        snapshot.fields.front().values->download(middle * block_.columns, block_.columns);
    snapshot.tables.push_back(profile_table(layer(), profile_plot));
    snapshot.tables.back().columns.push_back({{"density", "Computed"}, {row.begin(), row.end()}});
    if (settings_.cfl > stable_cfl)
      snapshot.notes.emplace_back(
          "The CFL number is over the stable limit of 1/3, so the results may be wrong.");
    return snapshot;
  }

  [[nodiscard]] Checkpoint save() const override {
    return {Saved{state_.saved(), clock_.save()}, state_.bytes()};
  }

  void restore(const Checkpoint& checkpoint) override {
    const auto& saved = std::any_cast<const Saved&>(checkpoint.state);
    state_.copy_from(*saved.state);
    clock_.restore(saved.clock);
    fit_buffers_to_method();
  }

 private:
  struct Saved {
    std::shared_ptr<const Buffer<float>> state;
    StepClock::Saved clock;
  };

  [[nodiscard]] Device& device() const { return state_.device(); }
  [[nodiscard]] Domain layer() const { return {{block_.columns, block_.rows}, {settings_.x, settings_.y}}; }
  [[nodiscard]] Gas gas() const { return gas_of(settings_); }

  void fit_buffers_to_method() {
    rounds_.forget();
    fit_between_stages(between_, stages_of(settings_).size(), state_);
    device().finish();
  }

  void queue_step() {
    clock_.tick({.inverse_dx = block_.inverse_dx, .inverse_dy = block_.inverse_dy});
    const bool is_tuned = runs_tuned(settings_, device());
    const auto [left, right, bottom, top, back, front] = sides_.kinds(has_obstacles_, settings_.gravity != 0);
    const Sides sides{{left, right, bottom, top, back, front}};
    Recipe recipe = recipe_for(
        block_, settings_, settings_, units_, has_obstacles_,
        {static_cast<Boundary>(left), static_cast<Boundary>(right), settings_.back, settings_.front});
    const int first_side = is_tuned && device().backend() == Backend::cuda ? SIDE_BOTTOM : SIDE_LEFT;
    const int longest = std::max(block_.rows, block_.layers);
    const std::vector<Stage> stages = stages_of(settings_);
    Buffer<float>* from = &state_;
    for (std::size_t i = 0; i < stages.size(); ++i) {
      Buffer<float>* to = i < between_.size() ? &between_[i] : &state_;
      launch<fill_block_ghosts>(device(), {std::max(block_.columns, block_.rows), (6 - first_side) * longest},
                                block_, sides, first_side, longest, face_reach(recipe.reconstruction) + 1,
                                *from);
      recipe.stage = stages[i];
      run_general_stage(is_tuned, block_, gas(), recipe,
                        {&clock_.on_device(), &state_, from, to, &clock_.fastest()});
      from = to;
    }
    if (!is_tuned) queue_fastest_gas(block_, gas(), *from, clock_.fastest());
    if (from != &state_) std::swap(state_, *from);
  }

  BlowUp diagnosis() {
    ThreadIndex worst{};
    Site site{};
    bool is_finite = true;
    for (std::size_t i = 0; i <= between_.size() && is_finite; ++i) {
      const std::vector<float> planes = (i < between_.size() ? between_[i] : state_).download();
      unsigned fastest = 0;
      for (std::size_t cell = 0; cell < items_of(block_).count() && is_finite; ++cell) {
        const ThreadIndex item{static_cast<int>(cell % block_.columns),
                               static_cast<int>(cell / block_.columns)};
        const Parcel q = load_parcel(block_, planes.data(), index_of_item(block_, item));
        if (parcel_rate(block_, gas(), 1, q) <= fastest) continue;
        worst = item;
        site = site_of(gas(), 1, q);
        fastest = parcel_rate(block_, gas(), 1, q);
        is_finite = is_physical(fastest) != 0;
      }
    }
    const Point place{layer().centres_x()[worst.x], layer().centres_y()[worst.y % block_.rows]};
    const int level = worst.y / block_.rows;
    return clock_.blow_up(site.density <= 0 ? "density" : (site.pressure < 0 ? "pressure" : ""), is_finite,
                          formatted("x = {:.4g}, y = {:.4g}, z = {:.4g}", place.x, place.y,
                                    settings_.z.at((level + 0.5) / block_.layers)),
                          place, stable_cfl);
  }

  std::shared_ptr<Buffer<float>> values_of(int which) {
    auto values = std::make_shared<Buffer<float>>(device(), items_of(block_).count());
    launch<block_field>(device(), items_of(block_), block_, gas(), which, state_, *values);
    return values;
  }

  Field field_of(const FieldInfo& info) {
    const auto values = values_of(static_cast<int>(&info - simulation_type().fields.data()));
    units_.restore(info.quantity.name, items_of(block_), *values);
    return {.info = &info,
            .size = layer().cells,
            .extent = layer().extent,
            .values = values,
            .range = device().range(*values, nullptr),
            .layers = block_.layers,
            .z = settings_.z};
  }

  BlockSettings settings_;
  GasUnits units_;
  Block block_;
  OpenSides sides_;
  bool has_obstacles_;
  Buffer<float> state_;
  std::vector<Buffer<float>> between_;
  StepClock clock_;
  Rounds rounds_;
};

Benchmark explosion_benchmark() {
  // A step reads the state three times and writes it twice.
  Benchmark benchmark =
      grid_benchmark("euler-3d", 5 * sizeof(Parcel),
                     {{"density", "1 + 0.2 * sin(20 * x) * cos(17 * y) * sin(13 * z)"},
                      {"pressure", "(x - 0.4)^2 + (y - 0.5)^2 + (z - 0.6)^2 < 0.04 ? 10 : 1"}},
                     0);
  benchmark.prepare = [flat = benchmark.prepare](Processor processor) {
    const int side = processor == Processor::discrete_gpu ? 256 : 48;
    Benchmark::Case job = flat(processor);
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
      .parameters = block_parameters().parameters(),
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
        const BlockSettings settings = block_parameters().read(setup.parameters);
        return std::make_unique<BlockSolver>(device, settings,
                                             InitialState(device, settings, setup.definitions));
      }};
  return type;
}

}  // namespace warpglass::euler_3d
