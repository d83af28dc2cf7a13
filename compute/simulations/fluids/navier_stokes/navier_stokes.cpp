// Declares the incompressible flow to the rest of the program: its outputs, its tools and its benchmark.
#include "compute/simulations/fluids/navier_stokes/navier_stokes.h"

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/core/kernel_profile.h"
#include "compute/simulations/fluids/navier_stokes/flow.h"

namespace warpglass::navier_stokes {
namespace {

std::unique_ptr<Simulation> create_flow(Device& device, const Setup& setup) {
  const FlowSettings settings = flow_parameters().read(setup.parameters);
  // The flow and its multigrid take about 30 floats a cell, and the dye 8 for each of its own. Snapshots and
  // set-up take about as many again.
  const double plane_bytes = Multigrid::plane_bytes({settings.cells.x + 8, settings.cells.y + 8});
  const double dye_cells = settings.dye_refinement * settings.dye_refinement;
  with_error_key("cells", [&] {
    device.require_memory(plane_bytes * (40 + 14 * dye_cells), plane_bytes * (16 + 7 * dye_cells));
    constexpr double max_cells = 1e9;
    if (plane_bytes / sizeof(float) > max_cells) throw InputError("there may be at most a billion cells");
  });
  return std::make_unique<Flow>(device, settings, setup.definitions);
}

/// A constant that only moves an obstacle or a jet does so in the running flow.
bool keeps_initial_state(const Setup& from, const Setup& to) {
  if (from.definitions.files != to.definitions.files) return false;
  try {
    const FlowSettings settings = flow_parameters().read(to.parameters);
    return std::ranges::all_of(
        std::array{&settings.u, &settings.v, &settings.dye, &settings.hue}, [&](const FormulaText* text) {
          const auto under = [&](const Setup& setup) {
            return PlaneFormula("", *text, setup.definitions, {settings.x, settings.y});
          };
          return under(from).is_same_as(under(to));
        });
  } catch (const InputError&) {
    return false;  // The new run will report it.
  }
}

Values take_obstacle_picture(const Values& values, const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension != ".png" && extension != ".jpg" && extension != ".jpeg") return {};
  Values changes{{"obstacle_picture", path.string()}, {"obstacle", "0"}};
  // It goes in the upstream half, and leaves room for the stream to pass.
  const auto part_of = [&](const char* axis, Interval fractions) {
    const Interval side{values.at(axis).list()[0].number(), values.at(axis).list()[1].number()};
    return Value::pair(side.at(fractions.low), side.at(fractions.high));
  };
  if (values.at("picture_x").list().empty()) changes["picture_x"] = part_of("x", {0.1, 0.5});
  if (values.at("picture_y").list().empty()) changes["picture_y"] = part_of("y", {0.25, 0.75});
  return changes;
}

/// Two shear layers roll up round a cylinder, with dye on a grid twice as fine.
Benchmark::Case shear_layer_case(Processor processor) {
  const int side = processor == Processor::discrete_gpu ? 2048 : 256;
  const Values parameters{
      {"cells", Value::pair(side, side)},
      {"u", "tanh(30 * (0.25 - abs(y - 0.5))) + 0.3 * sin(26 * pi * y) * cos(14 * pi * x)"},
      {"v", "0.3 * sin(2 * pi * x) + 0.2 * sin(22 * pi * x) * cos(10 * pi * y)"},
      {"dye", "abs(y - 0.5) < 0.25"},
      {"obstacle", "hypot(x - 0.3, y - 0.5) < 0.05"},
      {"viscosity", 1e-5},
      {"left", "periodic"},
      {"right", "periodic"}};
  return {.size = formatted("{0}×{0}", side),
          .setup = {parameters},
          .goal = {.steps = processor == Processor::discrete_gpu ? 400 : 40},
          .is_right = [](const Snapshot& start, const Snapshot& end) {
            const double kept = end.scalar("energy")->number() / start.scalar("energy")->number();
            return end.scalar("divergence")->number() < 1.1e-5 && Interval{0.9, 1}.contains(kept) &&
                   end.notes.empty();
          }};
}

KernelProfile flow_profile(const Values& values, const Snapshot& snapshot) {
  // The stages, the start and end of the projection and the step's rate move 47 floats a cell, and an
  // iteration with a V-cycle 60. Each of the dye's sweeps moves 7 floats for each of its own cells.
  const Value* iterations = snapshot.scalar("iterations");
  const double solves = std::max(iterations != nullptr ? iterations->number() : 1, 1.0);
  const double refinement = values.at("dye_refinement").number();
  const bool has_dye = values.at("dye") != "0" || !values.at("jets").list().empty();
  const double dye_sweeps = has_dye ? 2 * refinement * refinement * refinement : 0;
  return {.answers = {"u", "v"},
          .bytes = sizeof(float) * (47 + 60 * solves + 7 * dye_sweeps),
          .operations = 750 + 160 * solves + 140 * dye_sweeps,
          .cost_note =
              "It counts the last step's iterations of multigrid, and a sweep of the dye for each cell that "
              "it crosses."};
}

}  // namespace

const SimulationType& simulation_type() {
  static const SimulationType type{
      .name = "navier-stokes",
      .label = "Incompressible flow",
      .time = {"time", "Time"},
      .work_unit = "cell-steps",
      .parameters = flow_parameters().parameters(),
      .fields = {{{"vorticity", "Vorticity"}, FieldScale::diverging, "glow"},
                 {{"ink", "Coloured ink"}},
                 {{"dye", "Amount of dye"}, FieldScale::linear, "ice"},
                 {{"speed", "Speed"}, FieldScale::linear, "magma"},
                 {{"pressure", "Pressure"}, FieldScale::diverging, "balance"},
                 {{"u", "Velocity u"}, FieldScale::diverging, "balance"},
                 {{"v", "Velocity v"}, FieldScale::diverging, "balance"},
                 {{"divergence", "Relative divergence"}, FieldScale::diverging, "balance"},
                 {{"jacobi", "Pressure by Jacobi"}, FieldScale::diverging, "balance"},
                 {{"conjugate_gradients", "Pressure by conjugate gradients"},
                  FieldScale::diverging,
                  "balance"},
                 {{"multigrid", "Pressure by multigrid"}, FieldScale::diverging, "balance"}},
      .plots = {{"forces", "Force on the obstacles"},
                {"coefficients", "Coefficients of drag and lift"},
                {"u_profile", "u up the middle"},
                {"v_profile", "v across the middle"},
                {"profile", "Mid-row u"},
                {"race", "Error in ∇p"}},
      .takes_definitions = keeps_initial_state,
      .tools = {{"stir", "Stir", "Drag to stir the fluid, and to add ink", Tool::Gesture::pen},
                {"wall", "Draw a wall", "Drag to draw an obstacle", Tool::Gesture::drag,
                 [](const Drag& drag) { return with_stroke("walls", drag, drag.radius / 3); }},
                {"erase", "Erase", "Drag to take an obstacle away", Tool::Gesture::drag,
                 [](const Drag& drag) { return with_stroke("walls", drag, -drag.radius); }}},
      .benchmarks = {{.name = "navier-stokes", .prepare = shear_layer_case, .tuned_for = {}}},
      .kernel_profile = flow_profile,
      .take_dropped_file = take_obstacle_picture,
      .create = create_flow};
  return type;
}

}  // namespace warpglass::navier_stokes
