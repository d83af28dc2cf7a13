// A flow's snapshot: its fields, its picture, its plots and its figures.
#include <numeric>

#include "compute/base/format.h"
#include "compute/numerics/flow_arrows.h"
#include "compute/simulations/fluids/navier_stokes/flow.h"
#include "compute/simulations/fluids/navier_stokes/kernels/picture_kernels.h"
#include "compute/simulations/fluids/navier_stokes/navier_stokes.h"

namespace warpglass::navier_stokes {
namespace {

struct Racer {
  PressureSolver solver;
  Quantity quantity;  ///< Its name is also that of its field.
};
const std::array racers{
    Racer{PressureSolver::jacobi, {"jacobi", "Jacobi"}},
    Racer{PressureSolver::conjugate_gradients, {"conjugate_gradients", "Conjugate gradients"}},
    Racer{PressureSolver::multigrid, {"multigrid", "Multigrid"}}};

const Quantity& plot_named(std::string_view name) {
  return *std::ranges::find(simulation_type().plots, name, &Quantity::name);
}

/// Linear interpolation in a list whose `xs` rise. Beyond its ends it is NaN.
double interpolated(std::span<const double> xs, std::span<const double> ys, double x) {
  if (xs.empty() || !Interval{xs.front(), xs.back()}.contains(x)) return NAN;
  const auto after = static_cast<std::size_t>(std::ranges::lower_bound(xs, x) - xs.begin());
  if (after == 0) return ys.front();
  return std::lerp(ys[after - 1], ys[after], Interval{xs[after - 1], xs[after]}.fraction_of(x));
}

/// The time between the last two moments at which the lift rose through the middle of its recent range. It is
/// NaN if the lift hardly swings.
double shedding_period(const std::deque<Point>& history, double drag) {
  if (history.empty()) return NAN;
  const std::vector<Point> lifts(std::ranges::lower_bound(history, 0.6 * history.back().x, {}, &Point::x),
                                 history.end());
  const Interval range{std::ranges::min(lifts, {}, &Point::y).y, std::ranges::max(lifts, {}, &Point::y).y};
  if (range.width() < 0.01 * std::abs(drag)) return NAN;
  std::array<double, 2> rises{NAN, NAN};
  bool has_been_low = false;  // A ripple near the middle must not count as a swing.
  for (std::size_t i = 1; i < lifts.size(); ++i) {
    has_been_low = has_been_low || lifts[i - 1].y < range.at(0.25);
    if (!has_been_low || lifts[i].y < range.at(0.5)) continue;
    rises = {rises[1], std::lerp(lifts[i - 1].x, lifts[i].x,
                                 Interval{lifts[i - 1].y, lifts[i].y}.fraction_of(range.at(0.5)))};
    has_been_low = false;
  }
  return rises[1] - rises[0];
}

}  // namespace

Field Flow::flow_values(const OutputInfo& info, int which, double scale, double offset) const {
  return computed_field(device(), flow_.domain, info, nullptr, [&](Buffer<float>& values) {
    launch<flow_field>(device(), flow_.domain.cells, flow_.grid, which, static_cast<float>(scale),
                       static_cast<float>(offset), walls_.lattice_pitch, walls_.solid, velocity_, pressure_,
                       values);
  });
}

Field Flow::field_of(const OutputInfo& info) const {
  const std::string& name = info.quantity.name;
  const double speed = flow_.speed_unit;
  if (name == "dye") return dye_.amounts(info);
  if (name == "u") return flow_values(info, FLOW_U, speed);
  if (name == "v") return flow_values(info, FLOW_V, speed);
  if (name == "speed") return flow_values(info, FLOW_SPEED, speed);
  if (name == "vorticity") return flow_values(info, FLOW_VORTICITY, 1 / flow_.time_unit());
  if (name == "divergence")
    return flow_values(info, FLOW_DIVERGENCE, 1.0 / scales_.download().front().crossing_rate);
  return flow_values(info, FLOW_PRESSURE, speed * speed, mean_pressure());
}

/// In a closed domain the pressure has no level of its own, so it is shown with its mean taken out.
double Flow::mean_pressure() const {
  if (!walls_.is_closed || walls_.fluid_cells == 0) return 0;
  return device().sum(*flow_values(simulation_type().field("pressure"), FLOW_FLUID_PRESSURE, 1).values) /
         static_cast<double>(walls_.fluid_cells);
}

void Flow::add_race(Snapshot& snapshot) {
  if (settings_.race_sweeps == 0) {
    for (const Racer& racer : racers)
      snapshot.absent[racer.quantity.name] = "The solvers race only if race_sweeps is above 0.";
    return;
  }
  const Interval true_range = field_of(simulation_type().field("pressure")).range;
  std::vector<double> sweeps(settings_.race_sweeps + 1);
  std::iota(sweeps.begin(), sweeps.end(), 0);
  Table table{
      plot_named("race"), {{{"sweeps", "work", "Jacobi sweeps"}, sweeps}}, Table::Plot::logarithmic_lines};
  for (const Racer& racer : racers) {
    Projection::Attempt attempt =
        projection_.race(racer.solver, settings_.race_sweeps, flow_.grid, pressure_);
    Field& field = snapshot.fields.emplace_back(
        computed_field(device(), flow_.domain, simulation_type().field(racer.quantity.name), nullptr,
                       [&](Buffer<float>& values) {
                         projection_.write_attempt(flow_.grid, walls_, pressure_, mean_pressure(),
                                                   flow_.speed_unit * flow_.speed_unit, values);
                       }));
    field.range = true_range;
    const std::size_t iterations = attempt.sweeps.size() - 1;
    field.legend = {.caption = formatted("{}, after {} iteration{}", racer.quantity.label, iterations,
                                         iterations == 1 ? "" : "s"),
                    .meaning = "Pressure"};
    for (double& error : attempt.errors) error = std::log(std::max(error, 1e-30));
    Column& column = table.columns.emplace_back(racer.quantity);
    for (const double work : sweeps)
      column.values.push_back(std::exp(interpolated(attempt.sweeps, attempt.errors, work)));
  }
  snapshot.tables.push_back(std::move(table));
}

void Flow::add_forces(Snapshot& snapshot) const {
  Table forces{plot_named("forces"),
               {{simulation_type().time}, {{"drag", "Drag"}}, {{"lift", "Lift"}}},
               Table::Plot::lines};
  for (std::size_t i = 0; i < forces.columns.size(); ++i) forces.columns[i].values = state_.forces.column(i);
  const auto latest = [](const Column& column) { return column.values.empty() ? NAN : column.values.back(); };
  if (!obstacles_.is_empty()) {
    for (const Column& column : std::span(forces.columns).subspan(1))
      snapshot.scalars.push_back({column.quantity, latest(column)});
  }
  if (settings_.body_size > 0) {
    Table coefficients = forces;
    coefficients.quantity = plot_named("coefficients");
    for (Column& column : std::span(coefficients.columns).subspan(1)) {
      for (double& value : column.values)
        value *= 2 / (settings_.body_speed * settings_.body_speed * settings_.body_size);
      snapshot.scalars.push_back(
          {{column.quantity.name + "_coefficient", column.quantity.label + " coefficient"}, latest(column)});
    }
    const double period = shedding_period(state_.recent_lift, latest(forces.columns[1]));
    snapshot.scalars.push_back(
        {{"strouhal", "Strouhal number"}, settings_.body_size / settings_.body_speed / period});
    snapshot.tables.push_back(std::move(coefficients));
  }
  snapshot.tables.push_back(std::move(forces));
}

void Flow::add_profiles(Snapshot& snapshot) const {
  const Domain& domain = flow_.domain;
  std::optional<double> table_error;
  for (int axis = 0; axis < 2; ++axis) {
    const std::vector<double> positions = axis == 0 ? domain.centres_y() : domain.centres_x();
    Buffer<float> line(device(), positions.size());
    launch<centre_line>(device(), {static_cast<int>(positions.size()), 1}, flow_.grid, axis, velocity_, line);
    Column computed{{axis == 0 ? "u" : "v", "Computed"}};
    for (const float value : line.download()) computed.values.push_back(value * flow_.speed_unit);
    const std::string along = axis == 0 ? "y" : "x";
    Table table{plot_named(axis == 0 ? "u_profile" : "v_profile"),
                {{{along, along}, positions}, computed},
                Table::Plot::lines};
    for (const std::vector<double>& row : lists_.tables.at(axis)) {
      table.shapes.strokes.push_back({{row[0], row[1]}, {row[0], row[1]}, Shapes::Tone::accent});
      table_error = std::fmax(table_error.value_or(NAN),
                              std::abs(interpolated(positions, computed.values, row[0]) - row[1]));
    }
    snapshot.tables.push_back(std::move(table));
  }
  if (table_error) snapshot.scalars.push_back({{"table_error", "Furthest from the table"}, *table_error});
  std::vector<double> exact = exact_.middle_row(domain, progress().position);
  if (exact.empty()) return;
  const std::size_t columns = domain.cells.x;
  const std::vector<float> row =
      field_of(simulation_type().field("u")).values->download(domain.cells.y / 2 * columns, columns);
  Table table = profile_table(domain, plot_named("profile"));
  compare_with_exact(snapshot, table, {{"u", "Computed"}, {row.begin(), row.end()}}, std::move(exact), true);
  snapshot.tables.push_back(std::move(table));
}

void Flow::add_notes(Snapshot& snapshot) const {
  if (state_.worst_divergence > settings_.tolerance * 1.001) {
    snapshot.notes.push_back(formatted(
        "The pressure solver has stopped short of its tolerance, and left a divergence of up to {:.2g}.",
        state_.worst_divergence));
  }
  if (walls_.blocked_fraction > 0.02)
    snapshot.notes.emplace_back("The inflow has no way out, so it is held back.");
  if (obstacles_.is_unresolved())
    snapshot.notes.emplace_back(
        obstacles_.is_empty()
            ? "The obstacle has no effect: it lies outside the domain, or is far thinner than a cell."
            : "The obstacle is thinner than a cell, so it may leak. Use more cells.");
  if (settings_.cfl > 1)
    snapshot.notes.emplace_back("The time step is past the stable limit, so the results may be wrong.");
  if (obstacles_.picture()) snapshot.inputs.push_back(obstacles_.picture()->report);
}

Snapshot Flow::snapshot(std::span<const std::string> fields) {
  build_walls();
  // Both are worked out from the velocity alone, so this changes nothing that a step will see.
  if (state_.is_disturbed || !batch_graph_) {
    queue_ghosts(velocity_);
    queue_max_rate();
  }
  const SimulationType& type = simulation_type();
  Snapshot snapshot{.progress = progress()};
  for (const std::string& name : fields) {
    const bool is_racer =
        std::ranges::any_of(racers, [&](const Racer& each) { return each.quantity.name == name; });
    if (name == "ink" && snapshot.images.empty())
      snapshot.images.push_back(dye_.picture(type.field(name), walls_));
    if (name != "ink" && !is_racer && snapshot.field(name) == nullptr)
      snapshot.fields.push_back(field_of(type.field(name)));
  }
  const OutputInfo& divergence = type.field("divergence");
  const Interval left = field_of(divergence).range;
  const double energy = device().sum(*flow_values(divergence, FLOW_ENERGY, 1).values) /
                        static_cast<double>(std::max<std::size_t>(walls_.fluid_cells, 1));
  snapshot.scalars = {
      {type.time, progress().position},
      {{"steps", "Steps"}, static_cast<double>(progress().steps)},
      {{"energy", "Mean energy"}, energy * flow_.speed_unit * flow_.speed_unit},
      {{"divergence", "Largest divergence"}, std::max(std::abs(left.low), std::abs(left.high))},
      {{"iterations", "Pressure iterations"}, state_.iterations}};
  add_forces(snapshot);
  add_profiles(snapshot);
  add_race(snapshot);
  add_notes(snapshot);
  add_flow_arrows(snapshot.shapes, device(), flow_.domain.extent, settings_.arrows,
                  [this](Size lattice, Buffer<float>& pairs) {
                    launch<sample_flow>(device(), lattice, flow_.grid, lattice.x, lattice.y, velocity_,
                                        pairs);
                  });
  return snapshot;
}

BlowUp Flow::describe_blow_up() const {
  const std::vector<float> speeds =
      flow_values(simulation_type().field("u"), FLOW_ENERGY, 1).values->download();
  const auto worst = static_cast<std::size_t>(
      std::ranges::max_element(speeds, {}, [](float value) { return std::isnan(value) ? INFINITY : value; }) -
      speeds.begin());
  const Point position{flow_.domain.centres_x()[worst % flow_.grid.columns],
                       flow_.domain.centres_y()[worst / flow_.grid.columns]};
  return {formatted("the flow blew up at t = {:.6g}, step {}, at x = {:.4g}, y = {:.4g}. {}",
                    progress().position, progress().steps, position.x, position.y,
                    settings_.cfl > 1 ? "The time step is past the stable limit"
                                      : "Try scheme = \"upwind\", or a lower cfl"),
          position, clock_.last_good_time()};
}

}  // namespace warpglass::navier_stokes
