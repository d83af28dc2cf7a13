// The N-body simulation: it steps the solver, and samples the energy and the half-mass radius.
#include "compute/simulations/astronomy/nbody/nbody.h"

#include "compute/base/format.h"
#include "compute/core/batch_sizer.h"
#include "compute/core/kernel_profile.h"
#include "compute/io/writers.h"
#include "compute/simulations/astronomy/nbody/back_ends.h"
#include "compute/simulations/astronomy/nbody/picture.h"

namespace warpglass::nbody {
namespace {

const Quantity drift_plot{"energy_drift", "Relative energy error"};
const Quantity radius_plot{"radius", "Half-mass radius"};
const Quantity precisions_plot{"precisions", "Precisions, as measured"};

/// The bodies in one precision, and what has been measured of them. The study of precisions has up to three.
struct PrecisionRun {
  Gravity gravity;
  Seconds time{0};
  std::vector<double> energies;
};

class NBody final : public Simulation {
 public:
  NBody(Device& device, const Setup& setup)
      : settings_(body_parameters().read(setup.parameters)),
        population_(make_population(device, settings_, setup.definitions)),
        centre_(has_model() ? Vector3{settings_.offset, 0, 0}
                            : centre_of_mass(population_.particles).position),
        origins_(device, population_.origins),
        state_{.trails = Trails(std::min(settings_.trails, static_cast<int>(population_.particles.size())))} {
    const auto add_run = [&](Precision precision) {
      state_.runs.push_back(
          {Gravity(device, population_.particles, precision, settings_.softening, settings_.kernel)});
    };
    add_run(settings_.precision);
    for (const Precision other : {Precision::single, Precision::double_single, Precision::full_double}) {
      if (settings_.study == BodyStudy::precisions && other != settings_.precision &&
          (other != Precision::full_double || device.has_double()))
        add_run(other);
    }
    if (settings_.study == BodyStudy::back_ends)
      state_.back_ends.emplace(device, population_.particles.size());
    observe();
  }

  void advance(const Goal& goal) override {
    Progress& now = state_.progress;
    if (goal.reached_by(now)) return;
    batches_.run(goal.budget, 4096, [&](std::int64_t max_steps) {
      // Steps are queued together, up to the next one at which something is recorded.
      for (std::vector<double> steps; max_steps > 0 && !goal.reached_by(now); steps.clear()) {
        for (; max_steps > 0 && !goal.reached_by(now) &&
               (steps.empty() || !(is_sample_due() || is_trail_due()));
             --max_steps) {
          const bool is_last = settings_.dt * (1 + 1e-6) >= goal.end_time - now.position;
          steps.push_back(is_last ? goal.end_time - now.position : settings_.dt);
          now.position = is_last ? goal.end_time : now.position + settings_.dt;
          now.work =
              static_cast<double>(++now.steps) * interactions() * static_cast<double>(state_.runs.size());
        }
        for (PrecisionRun& run : state_.runs)
          run.time += run.gravity.device().time([&] {
            for (const double dt : steps) run.gravity.step(dt, settings_.kernel);
          });
        observe();
      }
    });
    is_at_stop_ = now.position >= goal.end_time || now.steps >= goal.steps;
    if (state_.back_ends)
      state_.back_ends->time_due_sizes(now.position / std::min(goal.end_time, settings_.end_time),
                                       population_.particles, settings_);
  }

  [[nodiscard]] Progress progress() const override { return state_.progress; }
  void update(const Setup& setup) override { settings_ = body_parameters().read(setup.parameters); }

  Snapshot snapshot(std::span<const std::string> fields) override {
    const Gravity& gravity = state_.runs.front().gravity;
    const std::vector<Particle> particles = checked_particles(gravity);
    Snapshot snapshot{.progress = state_.progress, .inputs = population_.inputs};
    if (const std::string obstacle = gravity.obstacle_to(settings_.kernel); !obstacle.empty())
      snapshot.notes.push_back("The plain kernel is used, since " + obstacle + ".");
    add_fields(snapshot, particles, fields);
    add_tables(snapshot, particles);
    // The potential costs a step or two, so while many bodies are running, the energy is that of the latest
    // sample.
    const bool is_cheap = interactions() < (gravity.device().processor() == Processor::cpu ? 1e6 : 3e8);
    const double kinetic = kinetic_energy(particles);
    const double energy = is_cheap || is_at_stop_ ? kinetic + gravity.potential_energy(particles)
                                                  : state_.runs.front().energies.back();
    snapshot.scalars = {{{"time", "Time"}, state_.progress.position},
                        {{"energy", "Energy"}, energy},
                        {{"energy_error", "Relative error"}, error_of(state_.runs.front(), energy)},
                        {{"virial_ratio", "2K / |W|"}, 2 * kinetic / (kinetic - energy)},
                        {{"half_mass_radius", "Half-mass radius"}, half_mass_radius(particles)},
                        {{"kinetic_energy", "Kinetic energy"}, kinetic},
                        {{"potential_energy", "Potential energy"}, energy - kinetic},
                        {{"steps", "Steps"}, static_cast<double>(state_.progress.steps)}};
    return snapshot;
  }

  [[nodiscard]] Checkpoint save() const override {
    std::size_t bytes = state_.trails.bytes();
    for (const PrecisionRun& run : state_.runs) bytes += run.gravity.bytes();
    return {std::make_shared<const State>(state_), bytes};
  }

  void restore(const Checkpoint& checkpoint) override {
    state_ = *std::any_cast<std::shared_ptr<const State>>(checkpoint.state);
    is_at_stop_ = true;
  }

 private:
  struct State {
    Progress progress;
    std::vector<PrecisionRun> runs;
    Trails trails;
    std::optional<BackEndTimes> back_ends;
    std::vector<double> times;  ///< The times at which the energy and the radius were sampled.
    std::vector<double> radii;
    std::int64_t steps_between_samples = 20;
  };

  static Population make_population(Device& device, const BodySettings& settings,
                                    const Definitions& definitions) {
    const double copies = settings.study == BodyStudy::none ? 1 : 3;
    with_error_key("count", [&] {
      device.require_memory(copies * Gravity::bytes_for(settings.count), 400.0 * settings.count);
    });
    return populate(settings, definitions);
  }

  [[nodiscard]] bool has_model() const {
    return settings_.bodies.source == Value::List{} || settings_.bodies.source == "";
  }
  [[nodiscard]] double interactions() const { return std::pow(population_.particles.size(), 2); }
  [[nodiscard]] bool is_sample_due() const {
    return state_.progress.steps % state_.steps_between_samples == 0;
  }
  [[nodiscard]] bool is_trail_due() const {
    return state_.trails.is_due(state_.progress.position, settings_.trail_time);
  }
  static double error_of(const PrecisionRun& run, double energy) {
    return std::abs(energy / run.energies.front() - 1);
  }

  [[nodiscard]] std::vector<Particle> checked_particles(const Gravity& gravity) const {
    std::vector<Particle> particles = gravity.particles();
    const auto non_finite = std::ranges::find_if(particles, [](const Particle& each) {
      return !std::isfinite(length_of(each.position) + length_of(each.velocity));
    });
    if (non_finite == particles.end()) return particles;
    throw RunError(
        formatted("body {} is no longer finite at t = {:.4g}: a pass was too close for this precision. "
                  "Raise the softening",
                  non_finite - particles.begin() + 1, state_.progress.position));
  }

  void observe() {
    constexpr std::size_t max_samples = 1000;
    if (is_trail_due()) state_.trails.record(state_.progress.position, state_.runs.front().gravity, centre_);
    if (!is_sample_due()) return;
    state_.times.push_back(state_.progress.position);
    for (PrecisionRun& run : state_.runs) {
      const std::vector<Particle> particles = checked_particles(run.gravity);
      run.energies.push_back(kinetic_energy(particles) + run.gravity.potential_energy(particles));
      if (&run == state_.runs.data()) state_.radii.push_back(half_mass_radius(particles));
    }
    if (state_.times.size() <= max_samples) return;
    const auto halve = [](std::vector<double>& series) {
      std::erase_if(series, [index = 0](double /*value*/) mutable { return index++ % 2 == 1; });
    };
    halve(state_.times);
    halve(state_.radii);
    for (PrecisionRun& run : state_.runs) halve(run.energies);
    state_.steps_between_samples *= 2;
  }

  void add_fields(Snapshot& snapshot, std::span<const Particle> particles,
                  std::span<const std::string> wanted) const {
    const Gravity& gravity = state_.runs.front().gravity;
    Device& device = gravity.device();
    const ViewBox box{centre_, settings_.width > 0 ? settings_.width : population_.width};
    const auto add = [&](const OutputInfo& info, std::span<const float> values,
                         const Buffer<float>* on_device, Interval range) {
      snapshot.points.emplace_back(points_of(gravity, info, box, on_device, state_.trails)).range = range;
      snapshot.fields.emplace_back(mean_field(device, info, box, particles, values)).range = range;
    };
    const std::vector<OutputInfo>& infos = simulation_type().fields;
    const auto is_wanted = [&](const OutputInfo& info) {
      return std::ranges::count(wanted, info.quantity.name) > 0;
    };
    if (is_wanted(infos[0]) || wanted.empty()) {
      std::vector<float> speeds(particles.size());
      std::ranges::transform(particles, speeds.begin(), [](const Particle& each) {
        return static_cast<float>(length_of(each.velocity));
      });
      // Twice the root mean square holds nearly all, and does not jump with one close pass.
      const double typical = std::sqrt(2 * kinetic_energy(particles) / centre_of_mass(particles).mass);
      add(infos[0], speeds, nullptr, {0, 1.8 * typical});
    }
    if (is_wanted(infos[1])) {
      const auto [low, high] = std::ranges::minmax(population_.origins);
      add(infos[1], population_.origins, &origins_, {low, std::min<double>(high, population_.width / 2)});
    }
    if (is_wanted(infos[2])) snapshot.fields.push_back(density_field(device, infos[2], box, particles));
  }

  void add_tables(Snapshot& snapshot, std::span<const Particle> particles) const {
    const Column times{{"time", "time"}, state_.times};
    Table drift{drift_plot, {times}, Table::Plot::logarithmic_lines};
    Table precisions{precisions_plot,
                     {{{"largest_error", "largest error"}},
                      {.quantity = {"rate", "G interactions/s"}, .resolution = 0.01}},
                     Table::Plot::text};
    for (const PrecisionRun& run : state_.runs) {
      const std::string name = precisions.row_names.emplace_back(name_of(run.gravity.precision()));
      Column& errors = drift.columns.emplace_back(Quantity{name, name});
      for (const double energy : run.energies) errors.values.push_back(error_of(run, energy));
      precisions.columns[0].values.push_back(std::ranges::max(errors.values));
      precisions.columns[1].values.push_back(static_cast<double>(state_.progress.steps) * interactions() /
                                             run.time.count() / 1e9);
    }
    snapshot.tables = {
        std::move(drift),
        {radius_plot, {times, {{"half_mass_radius", "Radius"}, state_.radii}}, Table::Plot::lines}};
    if (state_.runs.size() > 1) snapshot.tables.insert(snapshot.tables.begin(), std::move(precisions));
    if (state_.back_ends) state_.back_ends->report(snapshot);

    Table& bodies = snapshot.tables.emplace_back(Quantity{"bodies", "Bodies"});
    for (const std::string& name : find_parameter(body_parameters().parameters(), "bodies").columns)
      bodies.columns.emplace_back(Quantity{name, name}, std::vector<double>(particles.size()));
    for (std::size_t i = 0; i < particles.size(); ++i) {
      bodies.columns[0].values[i] = population_.particles[i].mass;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        bodies.columns[1 + axis].values[i] = particles[i].position[axis];
        bodies.columns[4 + axis].values[i] = particles[i].velocity[axis];
      }
    }
  }

  BodySettings settings_;
  Population population_;
  Vector3 centre_;
  Buffer<float> origins_;  ///< The population's, on the device, to colour the points by.
  State state_;
  bool is_at_stop_ = false;
  BatchSizer batches_;
};

Benchmark::Case benchmark_case(Processor processor) {
  const int count = processor == Processor::discrete_gpu ? 262'144 : 8192;
  return {.size = formatted("{} bodies", count),
          .setup = {{{"count", count}, {"softening", 0.01}, {"trails", 0}}},
          .goal = {.steps = 10},
          .is_right = [](const Snapshot& start, const Snapshot& end) {
            const double kinetic_change =
                end.scalar("kinetic_energy")->number() - start.scalar("kinetic_energy")->number();
            return end.scalar("energy_error")->number() < 1e-5 && kinetic_change != 0;
          }};
}

void write_bodies(const std::filesystem::path& path, const Snapshot& snapshot) {
  write_csv(path, *snapshot.table("bodies"));
}

KernelProfile kernel_profile_of(const Values& values, const Snapshot& snapshot) {
  const Table* bodies = snapshot.table("bodies");
  const double count = bodies != nullptr ? std::max(1.0, static_cast<double>(bodies->rows())) : 1;
  const bool is_single = values.at("precision") == "single";
  return {.kernel_key = "kernel",
          .plain_kernel = "plain",
          .answers = {"bodies"},
          .bytes = 32 / count,
          .operations = is_single ? 18.0 : 0.0,
          .cost_note =
              is_single ? "" : "The ceiling is that of single precision, so this run has no place under it."};
}

}  // namespace

const SimulationType& simulation_type() {
  static const SimulationType type{
      .name = "nbody",
      .label = "N-body gravity",
      .time = {"time", "Time"},
      .work_unit = "interactions",
      .results_version = 2,
      .parameters = body_parameters().parameters(),
      .fields = {{{"speed", "Speed"}, FieldScale::linear, "stars"},
                 {{"origin", "First distance from its centre"}, FieldScale::linear, "stars"},
                 {{"density", "Surface density"}, FieldScale::logarithmic, "inferno"}},
      .plots = {drift_plot, radius_plot, precisions_plot, step_time_plot, body_ratios_plot},
      .conserved = {"energy"},
      .exports = {{"The bodies, as CSV", {"bodies.csv"}, write_bodies}},
      .benchmarks = {{.name = "nbody",
                      .prepare = benchmark_case,
                      .tuned_for = {Backend::cuda, Backend::opencl, Backend::cpu},
                      .variants = {{"tiled", {{"kernel", "tiled"}}},
                                   {"plain", {{"kernel", "plain"}}},
                                   {"double-single", {{"precision", "double-single"}}},
                                   {"double", {{"precision", "double"}}}}}},
      .kernel_profile = kernel_profile_of,
      .create = [](Device& device, const Setup& setup) { return std::make_unique<NBody>(device, setup); }};
  return type;
}

}  // namespace warpglass::nbody
