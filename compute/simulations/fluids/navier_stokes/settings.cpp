// The labels and help of the flow's parameters, and the checks that involve more than one of them.
#include "compute/simulations/fluids/navier_stokes/settings.h"

#include "compute/base/format.h"
#include "compute/core/strokes.h"
#include "compute/formula/evaluator.h"
#include "compute/io/table/table.h"

namespace warpglass::navier_stokes {
namespace {

using FlowTable = ParameterTable<FlowSettings>;
constexpr Interval any_number{-1e30, 1e30};
constexpr std::size_t max_jets = 64;

void add_fluid_parameters(FlowTable& table) {
  table.group("Fluid");
  table.add(
      &FlowSettings::viscosity,
      {.name = "viscosity",
       .label = "Viscosity ν",
       .help = "The kinematic viscosity. The Reynolds number is a speed times a length, divided by this.",
       .effect = Effect::live,
       .limits = {0, 1e60},
       .slider = {1e-6, 0.1},
       .logarithmic = true});
  table.add(&FlowSettings::lid, {.name = "lid",
                                 .label = "Lid speed",
                                 .help = "The speed at which the top wall slides along x.",
                                 .effect = Effect::live,
                                 .limits = any_number,
                                 .slider = {-2, 2},
                                 .applies = [](const Values& values) { return values.at("top") == "wall"; }});
  table.add(
      &FlowSettings::stir_speed,
      {.name = "stir_speed",
       .label = "Stirring speed",
       .help = "The speed that the fluid gets from a mouse that crosses the picture in a second. At 0 it "
               "is the greatest speed with which the flow begins.",
       .effect = Effect::live,
       .limits = {0, 1e30},
       .slider = {0, 4}});
  table.add(&FlowSettings::u,
            {.name = "u",
             .label = "Velocity u",
             .help = "The initial velocity along x, as a formula. Any divergence is removed."});
  table.add(&FlowSettings::v,
            {.name = "v", .label = "Velocity v", .help = "The initial velocity along y, as a formula."});
  table.add(&FlowSettings::force,
            {.name = "force",
             .label = "Body force",
             .help = "An acceleration along x and y, such as drives the flow through a periodic channel.",
             .effect = Effect::live,
             .limits = {-1e60, 1e60},
             .slider = {-1, 1}});
  table.add(
      &FlowSettings::jets,
      {.name = "jets",
       .label = "Jets",
       .help = "Patches that push the fluid and dye it. Angles and hues are in degrees. A jet may swing to "
               "each side, and back within its period. One with a speed of 0 only dyes.",
       .effect = Effect::live,
       .columns = {"x", "y", "radius", "speed", "angle", "hue", "swing", "period"},
       .optional_columns = 2});
}

Parameter picture_range(const std::string& axis) {
  return {.name = "picture_" + axis,
          .label = "Its " + axis + " range",
          .help = "The picture is fitted within this range of " + axis +
                  ", or within the domain's if it is empty.",
          .effect = Effect::live,
          .limits = any_number,
          .may_be_empty = true,
          .applies = [](const Values& values) { return values.at("obstacle_picture") != ""; }};
}

void add_obstacle_parameters(FlowTable& table) {
  table.group("Obstacles");
  table.add(&FlowSettings::obstacle,
            {.name = "obstacle",
             .label = "Obstacle",
             .help = "A formula of x and y, which is positive where there is a solid.",
             .effect = Effect::live});
  table.add(
      &FlowSettings::obstacle_picture,
      {.name = "obstacle_picture",
       .label = "Picture",
       .help = "A PNG or JPEG whose figure is solid: what is opaque in it, or else what differs from its "
               "border.",
       .effect = Effect::live});
  table.add(&FlowSettings::picture_x, picture_range("x"));
  table.add(&FlowSettings::picture_y, picture_range("y"));
  table.add(
      &FlowSettings::body_size,
      {.name = "body_size",
       .label = "Body's size",
       .help = "The length in the coefficients of drag and lift, and in the Strouhal number. At 0 there "
               "are none.",
       .effect = Effect::live,
       .limits = {0, 1e30},
       .slider = {0, 1}});
  table.add(&FlowSettings::body_speed,
            {.name = "body_speed",
             .label = "Its speed",
             .help = "The speed of the stream, in those same numbers.",
             .effect = Effect::live,
             .limits = {1e-30, 1e30},
             .slider = {0.1, 2},
             .applies = [](const Values& values) { return values.at("body_size") != 0; }});
}

void add_dye_parameters(FlowTable& table) {
  table.group("Dye");
  table.add(&FlowSettings::dye,
            {.name = "dye",
             .label = "Dye",
             .help = "The initial amount of dye, as a formula. An inflow goes on bringing "
                     "what it began with."});
  table.add(&FlowSettings::hue, {.name = "hue",
                                 .label = "Hue",
                                 .unit = "°",
                                 .help = "Its colour, as a formula: 0 is red, 120 green and 240 blue."});
  table.add(&FlowSettings::fade_time,
            {.name = "fade_time",
             .label = "Fading time",
             .help = "Dye fades to 1/e of itself in this time. At 0 it lasts for ever.",
             .effect = Effect::live,
             .limits = {0, 1e30},
             .slider = {0, 30}});
  table.add(&FlowSettings::dye_refinement,
            {.name = "dye_refinement",
             .label = "Finer by",
             .help = "The dye's grid has this many times the flow's cells along each axis.",
             .effect = Effect::reallocate,
             .limits = {1, 8}});
}

void add_box_parameters(FlowTable& table) {
  const GridWording wording{
      .boundaries = {"wall", "open", "periodic", "fixed", "slip"},
      .boundary_help =
          "The fluid sticks to a wall, and slides along a slip one. An open side is at zero pressure, a "
          "periodic one wraps to the opposite side, and a fixed one holds its initial velocity."};
  table.group("Grid");
  table.add(&FlowSettings::cells, {.name = "cells",
                                   .label = "Cells",
                                   .help = "Cells along each axis. Square ones are solved fastest.",
                                   .effect = Effect::reallocate,
                                   .limits = {1, 1e8}});
  table.add(&FlowSettings::x, extent_parameter("x", wording));
  table.add(&FlowSettings::y, extent_parameter("y", wording));
  table.add(&FlowSettings::arrows, arrows_parameter());
  table.add(&FlowSettings::end_time, end_time_parameter(wording));
  table.group("Boundaries");
  table.add(&FlowSettings::left, side_parameter("left", "Left", "right", wording));
  table.add(&FlowSettings::right, side_parameter("right", "Right", "left", wording));
  table.add(&FlowSettings::bottom, side_parameter("bottom", "Bottom", "top", wording));
  table.add(&FlowSettings::top, side_parameter("top", "Top", "bottom", wording));
}

void add_solver_parameters(FlowTable& table) {
  table.group("Method");
  table.add(&FlowSettings::scheme,
            {.name = "scheme",
             .label = "Advection",
             .help = "Central differences conserve energy, but ring where the grid is too coarse for the "
                     "viscosity. Limited upwinding does not. auto chooses at each face.",
             .effect = Effect::live,
             .choices = {"auto", "central", "upwind"}});
  table.add(&FlowSettings::cfl, {.name = "cfl",
                                 .label = "Time step",
                                 .help = "As a fraction of the longest stable step.",
                                 .effect = Effect::live,
                                 .limits = {0.001, 2},
                                 .slider = {0.1, 1}});
  table.add(
      &FlowSettings::solver,
      {.name = "solver",
       .label = "Pressure solver",
       .help = "Multigrid needs a few iterations on any grid. Conjugate gradients need about as many as "
               "there are cells along a side, and Jacobi the square of that.",
       .effect = Effect::live,
       .choices = {"multigrid", "conjugate-gradients", "jacobi"}});
  table.add(&FlowSettings::tolerance,
            {.name = "tolerance",
             .label = "Tolerance",
             .help = "The largest divergence that a step may leave, in units of the greatest speed over a "
                     "cell's size.",
             .effect = Effect::live,
             .limits = {1e-7, 0.1},
             .logarithmic = true});
  table.add(
      &FlowSettings::max_iterations,
      {.name = "max_iterations",
       .label = "Iteration limit",
       .help = "A step stops solving after this many, and says so. Try 20 of Jacobi, and watch the fluid "
               "become springy.",
       .effect = Effect::live,
       .limits = {1, 10000},
       .slider = {1, 500},
       .logarithmic = true});
  table.add(
      &FlowSettings::race_sweeps,
      {.name = "race_sweeps",
       .label = "Race budget",
       .unit = "sweeps",
       .help = "If it is not 0, each of the three solvers also finds the present pressure from nothing, "
               "with as much work as this many Jacobi sweeps.",
       .effect = Effect::live,
       .limits = {0, 2000},
       .slider = {0, 400},
       .is_view = true});
}

void add_reference_parameters(FlowTable& table) {
  table.group("Known answers");
  table.add(
      &FlowSettings::exact,
      {.name = "exact",
       .label = "Exact u",
       .help = "Optional: a formula of x, y and t, plotted against the computed u along the middle row."});
  table.add(&FlowSettings::table_u, {.name = "table_u",
                                     .label = "Table of u",
                                     .help = "Known values of u up the middle of the domain, to plot.",
                                     .effect = Effect::live,
                                     .columns = {"y", "u"}});
  table.add(&FlowSettings::table_v, {.name = "table_v",
                                     .label = "Table of v",
                                     .help = "Known values of v across the middle of the domain, to plot.",
                                     .effect = Effect::live,
                                     .columns = {"x", "v"}});
}

Formula parse_plane_formula(const FormulaText& text, const Definitions& definitions, Rectangle extent) {
  std::vector<std::string> variables{"x", "y"};
  if (!definitions.defines("t")) variables.emplace_back("t");
  return {text.text, variables, definitions.over(extent)};
}

}  // namespace

const ParameterTable<FlowSettings>& flow_parameters() {
  static const FlowTable table = [] {
    FlowTable made;
    add_fluid_parameters(made);
    add_obstacle_parameters(made);
    add_dye_parameters(made);
    add_box_parameters(made);
    add_solver_parameters(made);
    add_reference_parameters(made);
    made.group("Drawn walls");
    made.add(&FlowSettings::walls,
             strokes_parameter("walls", "Walls", "The obstacles that the mouse has drawn."));
    return made;
  }();
  return table;
}

std::vector<Jet> jets_of(const FlowSettings& settings, const Definitions& definitions) {
  std::vector<Jet> jets;
  for (std::vector<double> row :
       with_error_key("jets", [&] { return evaluate_rows(settings.jets, definitions); })) {
    const auto refuse = [&](std::string_view cause) {
      throw InputError("jets", formatted("jet {}: {}", jets.size() + 1, cause));
    };
    if (jets.size() == max_jets) refuse(formatted("there may be at most {}", max_jets));
    if (row.size() == 7) refuse("a swing needs a period");
    if (row.size() == 6) row.insert(row.end(), {0, 1});
    if (!std::ranges::all_of(row, [](double each) { return any_number.contains(each); }))
      refuse("its numbers must be finite, and under 1e30");
    const Jet jet{{row[0], row[1]}, row[2], row[3], row[4], row[5], row[6], row[7]};
    if (jet.radius <= 0 || jet.period <= 0) refuse("its radius and its period must be positive");
    if (!Rectangle{settings.x, settings.y}.contains(jet.at)) refuse("it lies outside the domain");
    jets.push_back(jet);
  }
  return jets;
}

PlaneFormula::PlaneFormula(const std::string& key, const FormulaText& text, const Definitions& definitions,
                           Rectangle extent)
    : formula_(with_error_key(key, [&] { return parse_plane_formula(text, definitions, extent); })) {}

std::vector<double> PlaneFormula::on(std::span<const double> xs, std::span<const double> ys) const {
  const double start = 0;
  return evaluate_on_grid<double>(formula_, xs, ys, std::array{std::span(&start, 1)});
}

bool PlaneFormula::is_same_as(const PlaneFormula& other) const {
  const auto parts = [](const Formula::Node& node) {
    return std::tuple(node.operation, node.operands, node.index, node.value);
  };
  return std::ranges::equal(formula_.nodes(), other.formula_.nodes(), {}, parts, parts);
}

std::vector<double> points_along(Interval side, int parts) {
  constexpr double hair = 1e-7;
  std::vector<double> points(parts + 1);
  for (int i = 0; i <= parts; ++i) points[i] = side.at(std::clamp<double>(i, hair, parts - hair) / parts);
  return points;
}

FlowGrid::FlowGrid(const FlowSettings& settings)
    : domain{settings.cells, {settings.x, settings.y}},
      length_unit(std::min(domain.dx(), domain.dy())),
      grid(grid_for(domain)),
      sides{{static_cast<int>(settings.left), static_cast<int>(settings.right),
             static_cast<int>(settings.bottom), static_cast<int>(settings.top)}} {
  grid.inverse_dx = static_cast<float>(length_unit / domain.dx());
  grid.inverse_dy = static_cast<float>(length_unit / domain.dy());
  const auto wraps = [](Side side) { return side == Side::periodic ? Boundary::periodic : Boundary::wall; };
  require_periodic_pair(wraps(settings.left), "left", wraps(settings.right), "right");
  require_periodic_pair(wraps(settings.bottom), "bottom", wraps(settings.top), "top");
}

}  // namespace warpglass::navier_stokes
