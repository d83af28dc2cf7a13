// What users do to an incompressible flow: dye, stirring, walls, pictures, live changes and bad input.
#include <numeric>

#include "app/scene/experiment_settings.h"
#include "app/scene/library.h"
#include "compute/base/text.h"
#include "compute/device/launch_log.h"
#include "compute/io/pictures.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

const Settings swirl{"cells=[31, 22]",
                     "viscosity=1e-4",
                     "u=sin(pi * x)^2 * sin(2 * pi * y)",
                     "v=-sin(2 * pi * x) * sin(pi * y)^2",
                     "obstacle=hypot(x - 0.3, y - 0.7) < 0.1",
                     "dye=x < 0.5 ? 3 : 1",
                     "hue=360 * y",
                     "end_time=0.4"};
const Settings tunnel{"cells=[40, 20]", "x=[0, 2]",    "u=1",     "left=fixed",
                      "right=open",     "bottom=slip", "top=slip"};
const Settings all_of_flow{"u", "v", "pressure", "dye", "ink"};

double total_dye(const Snapshot& snapshot) {
  const std::vector<float> dye = values_of(snapshot, "dye");
  return std::accumulate(dye.begin(), dye.end(), 0.0);
}

void draw_walls(Simulation& flow, const Settings& settings, const std::string& rows) {
  flow.update(load_scene("navier-stokes", settings + Settings{"walls=" + rows}).setup);
}

}  // namespace

ON_EVERY_BACKEND("Dye is conserved on its finer grid, and stays within its first values", "[navier-stokes]") {
  const auto flow = start(device, "navier-stokes", swirl + Settings{"dye_refinement=3"});
  const Snapshot before = flow->snapshot(all_of_flow);
  finish(*flow, {.end_time = 0.4});
  const Snapshot after = flow->snapshot(all_of_flow);
  CHECK(after.field("dye")->size == Size{93, 66});
  CHECK(after.image("ink")->size == Size{93, 66});
  CHECK(std::abs(total_dye(after) / total_dye(before) - 1) < 1e-4);
  CHECK(after.field("dye")->range == Interval{1, 3});
  CHECK(largest_difference(values_of(before, "dye"), values_of(after, "dye")) > 1.9);
}

ON_EVERY_BACKEND("Dye moves with the stream, and fades as it is told to", "[navier-stokes]") {
  const Snapshot end =
      run(device, "navier-stokes",
          {"cells=[24, 24]", "left=periodic", "right=periodic", "bottom=periodic", "top=periodic", "u=1",
           "v=-0.5", "dye=2 + sin(2 * pi * (x + y))", "fade_time=2", "end_time=0.5"});
  const auto exact = [](double x, double y) {
    return std::exp(-0.25) * (2 + std::sin(2 * M_PI * (x + y - 0.25)));
  };
  CHECK(mean_error(end, "dye", exact) < 3e-3);
}

ON_EVERY_BACKEND("A stirred flow does not depend on slicing, snapshots or checkpoints", "[navier-stokes]") {
  const auto play = [](Simulation& flow, bool is_fussy) {
    const auto go_to = [&](double time) {
      while (flow.progress().position < time) {
        flow.advance({.position = time, .steps = flow.progress().steps + (is_fussy ? 1 : 1000)});
        if (is_fussy) flow.restore(flow.save());
      }
    };
    const auto look = [&] { return is_fussy ? flow.snapshot(all_of_flow) : Snapshot{}; };
    go_to(0.06);
    flow.use({"stir", {0.6, 0.4}, 0.05, {1, 0.5}});
    look();
    draw_walls(flow, swirl, "[[0.62, 0.4, 0.7, 0.4, 0.05]]");
    look();
    go_to(0.12);
    draw_walls(flow, swirl, "[[0.3, 0.7, 0.3, 0.7, -0.08]]");
    look();
    go_to(0.3);
    const Snapshot end = flow.snapshot(all_of_flow);
    return std::tuple(values_of(end, "u"), values_of(end, "dye"), end.table("forces")->column("drag"));
  };
  const auto flow = start(device, "navier-stokes", swirl);
  const Checkpoint beginning = flow->save();
  const auto plain = play(*flow, false);
  draw_walls(*flow, swirl, "[]");
  flow->restore(beginning);
  CHECK((play(*flow, true) == plain));
}

TEST_CASE("A checkpoint carries its units into a run that began with another lid", "[navier-stokes]") {
  const std::shared_ptr<Device> device = device_for(Backend::cpu);
  const Settings box{"cells=[16, 16]", "u=0.5", "left=fixed", "right=open"};
  const auto first = start(*device, "navier-stokes", box + Settings{"lid=1"});
  const auto second = start(*device, "navier-stokes", box + Settings{"lid=4"});
  finish(*first, {.position = 0.2});
  first->update(load_scene("navier-stokes", box + Settings{"lid=4"}).setup);
  second->restore(first->save());
  for (Simulation* flow : {first.get(), second.get()}) finish(*flow, {.end_time = 0.4});
  CHECK(values_of(first->snapshot(all_of_flow), "u") == values_of(second->snapshot(all_of_flow), "u"));
}

// Nsight Compute and compute-sanitizer cannot follow a graph's loops, so this is also the test to run under
// them.
ON_EVERY_BACKEND("While launches are logged, the host runs a step's loops, and sees every kernel",
                 "[navier-stokes]") {
  const LaunchLog log;
  const auto flow = start(device, "navier-stokes",
                          swirl + Settings{"left=periodic", "right=periodic", "top=open", "arrows=5",
                                           "race_sweeps=20", "jets=[[0.01, 0.99, 0.2, 1, 30, 0]]"});
  flow->use({"stir", {1, 0}, 0.1, {1, 1}});
  finish(*flow, {.steps = 3});
  CHECK(scalar_of(flow->snapshot(all_of_flow), "divergence") < 1.1e-5);
  CHECK(std::ranges::count(log.launches, "record_step", &Launch::kernel) == 3);
  CHECK(std::ranges::count(log.launches, "move_dye_along_x", &Launch::kernel) >= 3);
}

ON_EVERY_BACKEND("Stirring pushes the fluid the pen's way, leaves ink, and adds no divergence",
                 "[navier-stokes]") {
  const auto flow = start(device, "navier-stokes", {"cells=[32, 32]", "viscosity=1e-4"});
  for (int dab = 0; dab < 20; ++dab) flow->use({"stir", {0.5, 0.4 + 0.01 * dab}, 0.03, {0, 1}});
  finish(*flow, {.steps = 1});
  const Snapshot end = flow->snapshot(all_of_flow);
  CHECK(end.field("v")->at({0.5, 0.5}).value_or(0) > 0.4);
  CHECK(end.field("v")->at({0.2, 0.5}).value_or(0) < -0.01);
  CHECK(end.field("dye")->at({0.5, 0.5}).value_or(0) > 0.8);
  CHECK(scalar_of(end, "divergence") < 1.1e-5);
}

ON_EVERY_BACKEND("The thinnest drawn wall holds back a stream, until it is erased", "[navier-stokes]") {
  const auto flow = start(device, "navier-stokes", tunnel);
  draw_walls(*flow, tunnel, "[[1, 0, 1.12, 1, 0.001]]");
  finish(*flow, {.steps = 4});
  const Snapshot blocked = flow->snapshot(all_of_flow);
  CHECK(scalar_of(blocked, "energy") < 1e-3);
  REQUIRE(blocked.notes.size() == 1);
  CHECK_MENTIONS(blocked.notes.front(), "no way out");
  draw_walls(*flow, tunnel, "[[1, 0, 1.12, 1, 0.001], [1, 0, 1.12, 1, -0.15]]");
  finish(*flow, {.steps = 8});
  const Snapshot freed = flow->snapshot(all_of_flow);
  CHECK(std::abs(scalar_of(freed, "energy") - 0.5) < 0.01);
  CHECK(freed.notes.empty());
}

ON_EVERY_BACKEND("The projection meets its tolerance on awkward grids and in separate pools",
                 "[navier-stokes]") {
  const Settings rough{"u=sin(9 * x + 5 * y)", "v=cos(7 * x * y)", "end_time=0.03", "viscosity=1e-4"};
  for (const Settings& grid :
       {Settings{"cells=[37, 11]", "left=periodic", "right=periodic", "bottom=periodic", "top=periodic"},
        Settings{"cells=[1, 9]", "left=periodic", "right=periodic"}, Settings{"cells=[2, 1]", "right=open"},
        Settings{"cells=[20, 20]", "x=[0, 12]", "top=open"},
        Settings{"cells=[16, 16]", "u=1", "v=0.1 * sin(5 * y)", "left=fixed", "right=fixed",
                 "bottom=periodic", "top=periodic"},
        Settings{"cells=[16, 16]", "u=y - 0.5", "left=open", "right=open", "bottom=periodic", "top=periodic",
                 "end_time=0.3"},
        Settings{"cells=[45, 45]", "obstacle=abs(sin(9 * x) * sin(7 * y)) < 0.25", "left=open"}}) {
    INFO(joined(grid));
    const Snapshot end = run(device, "navier-stokes", rough + grid);
    CHECK(scalar_of(end, "divergence") < 1.1e-5);
    CHECK(end.notes.empty());
  }
}

ON_EVERY_BACKEND("All three pressure solvers give one flow, and one that stops short says so",
                 "[navier-stokes]") {
  const Settings small = swirl + Settings{"cells=[12, 10]", "end_time=0.05", "dye=0"};
  const std::vector<float> expected = values_of(run(device, "navier-stokes", small), "u");
  for (const std::string solver : {"conjugate-gradients", "jacobi"}) {
    CAPTURE(solver);
    const Snapshot end = run(device, "navier-stokes", small + Settings{"solver=" + solver});
    CHECK(largest_difference(values_of(end, "u"), expected) < 1e-3);
    CHECK(scalar_of(end, "iterations") > 10);
  }
  const Snapshot hasty = run(device, "navier-stokes", small + Settings{"solver=jacobi", "max_iterations=3"});
  REQUIRE(hasty.notes.size() == 1);
  CHECK_MENTIONS(hasty.notes.front(), "stopped short");
}

ON_EVERY_BACKEND("In a race multigrid finds the pressure, and conjugate gradients beat Jacobi",
                 "[navier-stokes]") {
  const Snapshot end = run(device, "navier-stokes/solvers", {"cells=[64, 32]", "end_time=0.05"});
  const auto last = [&](const char* solver) { return end.table("race")->column(solver).back(); };
  CHECK(last("multigrid") < 1e-4);
  CHECK(Interval{1e-2, last("jacobi")}.contains(last("conjugate_gradients")));
  const Point upstream{0.05, 0.5};
  CHECK(std::abs(end.field("multigrid")->at(upstream).value_or(0) /
                     end.field("pressure")->at(upstream).value_or(0) -
                 1) < 1e-3);
}

TEST_CASE("A wing's angle turns it in the running flow, and its lift follows", "[navier-stokes]") {
  const Settings coarse{"cells=[100, 45]", "dye=0"};
  const Scene up = load_scene("navier-stokes/wing", coarse + Settings{"constants.angle=10"});
  const Scene down = load_scene("navier-stokes/wing", coarse + Settings{"constants.angle=-15"});
  CHECK(!needs_restart(*up.type, up.setup, down.setup));
  const auto flow = up.type->create(*device_for(Backend::cpu), up.setup);
  finish(*flow, {.position = 1});
  CHECK(scalar_of(flow->snapshot({}), "lift_coefficient") > 0.5);
  flow->update(down.setup);
  finish(*flow, {.position = 2});
  CHECK(scalar_of(flow->snapshot({}), "lift_coefficient") < -0.5);

  // A constant that the initial velocity uses starts a new run.
  const Scene street = load_scene("navier-stokes/vortex-street", {});
  CHECK(needs_restart(*street.type, street.setup,
                      load_scene("navier-stokes/vortex-street", Settings{"constants.speed=1"}).setup));
}

TEST_CASE("A plate that is thinner than a cell has its drag wherever it lies, or a note", "[navier-stokes]") {
  const auto with_plate = [](const std::string& plate) {
    return run(*device_for(Backend::cpu), "navier-stokes",
               tunnel + Settings{"viscosity=0.02", "end_time=1", "obstacle=" + plate});
  };
  const double friction = scalar_of(with_plate("abs(y - 0.5) < 0.026 && abs(x - 0.8) < 0.41"), "drag");
  const double pressure = scalar_of(with_plate("abs(x - 0.8) < 0.026 && abs(y - 0.5) < 0.16"), "drag");
  // A cell is 0.05 wide, so these lie along the faces, and through the centres.
  for (const std::string offset : {"0", "0.025"}) {
    CAPTURE(offset);
    const Snapshot along = with_plate("abs(y - 0.5 - " + offset + ") < 0.022 && abs(x - 0.8) < 0.41");
    CHECK(Interval{0.8, 1}.contains(scalar_of(along, "drag") / friction));
    CHECK_MENTIONS(along.notes.at(0), "thinner than a cell");
    const Snapshot across = with_plate("abs(x - 0.8 - " + offset + ") < 0.022 && abs(y - 0.5) < 0.16");
    CHECK(Interval{0.8, 1.05}.contains(scalar_of(across, "drag") / pressure));
  }
  CHECK_MENTIONS(with_plate("abs(y - 0.51) < 0.001").notes.at(0), "no effect");
}

TEST_CASE("A picture's figure is the same obstacle whether it is dark, light or cut out", "[navier-stokes]") {
  const std::shared_ptr<Device> device = device_for(Backend::cpu);
  const Scratch scratch;
  const Settings brief = tunnel + Settings{"end_time=0.1", "picture_x=[0.5, 1.5]"};
  // The figure is high in the picture, and to the left.
  const std::vector<float> expected =
      values_of(run(*device, "navier-stokes",
                    brief + Settings{"obstacle=x > 0.71 && x < 0.99 && y > 0.51 && y < 0.79"}),
                "u");
  using Pixel = std::vector<std::uint16_t>;
  for (const auto& [figure, ground] :
       {std::pair<Pixel, Pixel>{{20}, {240}}, {{200, 200, 90}, {0, 0, 40}}, {{255, 255}, {255, 0}}}) {
    PixelArray picture{.size = {100, 100}, .channels = static_cast<int>(figure.size())};
    for (int i = 0; i < 100 * 100; ++i) {
      const Pixel& pixel = i % 100 >= 21 && i % 100 < 49 && i / 100 >= 21 && i / 100 < 49 ? figure : ground;
      picture.samples.insert(picture.samples.end(), pixel.begin(), pixel.end());
    }
    write_pixels(scratch.path("figure.png"), picture);
    const Snapshot end =
        run(*device, "navier-stokes", brief + Settings{"obstacle_picture=" + scratch.path("figure.png")});
    CHECK(largest_difference(values_of(end, "u"), expected) < 1e-3);
    CHECK_MENTIONS(end.inputs.at(0).text, "7.84% of them");
  }
}

TEST_CASE("A flow that cannot be is refused, with the cause", "[navier-stokes]") {
  const auto refused = [](const Settings& settings) {
    return refusal(
        [&] { start(*device_for(Backend::cpu), "navier-stokes", Settings{"cells=[8, 8]"} + settings); });
  };
  CHECK_MENTIONS(refused({"u=1", "left=fixed"}), "Make a side open");
  CHECK_MENTIONS(refused(tunnel + Settings{"obstacle=abs(x - 1) < 0.1"}), "leave a way to it");
  CHECK_MENTIONS(refused(tunnel + Settings{"u=1 + sin(t)"}), "may not use t");
  CHECK_MENTIONS(refused({"obstacle=x < t"}), "obstacles cannot move");
  CHECK_MENTIONS(refused({"obstacle=1"}), "fill the whole domain");
  CHECK_MENTIONS(refused({"u=log(x - 0.5)"}), "must be finite");
  CHECK_MENTIONS(refused({"lid=1", "top=open"}), "only a wall can be a lid");
  CHECK_MENTIONS(refused({"left=periodic"}), "right must be periodic too");
  CHECK_MENTIONS(refused({"jets=[[3, 0.5, 0.1, 1, 0, 0]]"}), "jet 1: it lies outside the domain");
  CHECK_MENTIONS(refused({"cells=[100000000, 100000000]"}), "cells");
}

}  // namespace warpglass::test
