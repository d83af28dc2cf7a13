// Patch intersections with known answers, degenerate patches, the talk's table, and the drag of a point.
#include <numbers>

#include "compute/device/cpu/loops.h"
#include "compute/simulations/geometry/patches/cell_boxes.h"
#include "compute/simulations/geometry/patches/settings.h"
#include "tests/compute/geometry/patch_cases.h"
#include "tests/support/paper.h"

namespace warpglass::test {
namespace {

const BezierPatch floor_patch =
    patch_through([](double s, double t) { return Point3{1.2 * s + 0.05 * t, 1.2 * t + 0.01, 0}; });

std::string words_of(const Snapshot& snapshot, const std::string& diagram) {
  Paper paper({0, 0, 420, 260});
  snapshot.diagram(diagram)->draw(paper);
  CHECK(paper.stays_inside);
  return paper.words;
}

}  // namespace

ON_EVERY_BACKEND("Patches: a bowl cuts a plane in a circle, touches it, or clears it") {
  const auto bowl = [&](double depth) {
    return intersect(device,
                     {graph_patch([&](double s, double t) { return s * s + t * t - depth; }), floor_patch});
  };
  for (const double radius : {0.9, 0.1, 0.003}) {
    const std::vector<SpaceCurve> curves = space_curves(bowl(radius * radius));
    REQUIRE(curves.size() == 1);
    CHECK(curves[0].front() == curves[0].back());
    CHECK(std::abs(curve_length(curves[0]) / (2 * std::numbers::pi * radius) - 1) < 1e-4);
  }
  for (const double depth : {1e-9, 0.0, -1e-9}) CHECK(verdict_of(bowl(depth)) == "undecided");
  CHECK(verdict_of(bowl(-2e-5)) == "clear");
  // A wider circle leaves the square four times.
  CHECK(space_curves(bowl(1.01)).size() == 4);
}

ON_EVERY_BACKEND("Patches: curves that nearly touch are kept apart, and those that do touch end there") {
  const auto cut = [&](const std::function<double(double, double)>& height) {
    return space_curves(intersect(device, {graph_patch(height), floor_patch}));
  };
  // The two branches of a hyperbola pass within a fifth of a cell.
  const std::vector<SpaceCurve> branches = cut([](double s, double t) { return s * s - 2 * t * t - 4e-8; });
  REQUIRE(branches.size() == 2);
  for (const SpaceCurve& branch : branches)
    CHECK(std::ranges::all_of(branch, [&](Point3 point) { return point.x * branch.front().x > 0; }));
  // Two of these three lines are a cell apart all the way.
  const std::vector<SpaceCurve> lines =
      cut([](double s, double /*t*/) { return (s - 0.1) * (s - 0.102) * (s + 0.8); });
  REQUIRE(lines.size() == 3);
  for (const SpaceCurve& line : lines) CHECK(std::abs(curve_length(line) - 2) < 1e-6);
  double total = 0;
  for (const SpaceCurve& arm : cut([](double s, double t) { return (s - 0.1) * (t + 0.3); }))
    total += curve_length(arm);
  CHECK(std::abs(total - 4) < 1e-4);
}

ON_EVERY_BACKEND("Patches: Whitney's umbrella crosses itself from its edge to its pinch point") {
  const Snapshot result =
      intersect(device, {patch_through([](double s, double t) { return Point3{s * (t - 0.2), t, s * s}; })});
  const std::vector<SpaceCurve> curves = space_curves(result);
  REQUIRE(curves.size() == 1);
  const auto [pinch, edge] =
      std::minmax({curves[0].front(), curves[0].back()}, [](Point3 a, Point3 b) { return a.z < b.z; });
  CHECK(length(pinch - Point3{0, 0.2, 0}) < 1e-8);
  CHECK(length(edge - Point3{0, 0.2, 1}) < 1e-8);
  CHECK_MENTIONS(words_of(result, "levels"), "pinch point");
  CHECK_MENTIONS(words_of(result, "domains"), "level 10");
}

ON_EVERY_BACKEND(
    "Patches: degenerate ones are never called clear if they meet, nor said to cross if they touch") {
  const auto verdict = [&](const PatchList& list) {
    return verdict_of(intersect(device, list, {{"max_pairs", 8000}}));
  };
  const auto point_at = [](double z) {
    return patch_through([z](double /*s*/, double /*t*/) { return Point3{0.25, 0.5, z}; });
  };
  const BezierPatch wavy = graph_patch([](double s, double t) { return s * s * t; });
  const BezierPatch wall = patch_through([](double s, double t) { return Point3{1, t, t + s + 1}; });
  const BezierPatch cone = patch_through([](double s, double t) { return (t + 1) * Point3{s, s * s, 1}; });
  const BezierPatch line = patch_through([](double s, double /*t*/) { return Point3{s, 0, 0.01}; });
  CHECK(verdict({wavy, wavy}) == "undecided");
  CHECK(verdict({graph_patch([](double, double) { return 0; }), floor_patch}) == "undecided");
  CHECK(verdict({wavy, wall}) == "undecided");  // They share an edge.
  CHECK(verdict({cone}) == "undecided");        // One edge is collapsed.
  CHECK(verdict({line}) == "undecided");
  CHECK(verdict({BezierPatch{}}) == "undecided");
  CHECK(verdict({point_at(0), floor_patch}) == "undecided");
  CHECK(verdict({point_at(1e-4), floor_patch}) == "clear");
  CHECK(verdict({line, floor_patch}) == "clear");
  CHECK(verdict({floor_patch}) == "clear");
  CHECK(verdict({patch_through([](double s, double t) { return Point3{s + 2.5, t, 0}; }), floor_patch}) ==
        "clear");
  CHECK(verdict({cone, graph_patch([](double, double) { return 0.5; })}) == "intersects");
  CHECK(verdict({patch_through([](double s, double t) { return 1e-3 * Point3{s, s * t, t}; }),
                 floor_patch}) == "intersects");
}

ON_EVERY_BACKEND(
    "Patches: a search that overflows, or leaves a tangency, says that its curves may be incomplete") {
  const Snapshot cut_short = intersect(device, {patches::curled_sheet()}, {{"max_pairs", 200}});
  CHECK(verdict_of(cut_short) == "intersects");
  REQUIRE(cut_short.notes.size() == 1);
  CHECK_MENTIONS(cut_short.notes[0], "incomplete");
  CHECK(!cut_short.scalar("curves_complete")->flag());
  const Snapshot touching = intersect(
      device, {graph_patch([](double s, double t) { return (s + 0.7) * (s * s + t * t); }), floor_patch});
  CHECK(space_curves(touching).size() == 1);
  REQUIRE(touching.notes.size() == 1);
  CHECK_MENTIONS(touching.notes[0], "stay undecided");
}

ON_EVERY_BACKEND("Patches: each cell's box holds its points, and its cone its normals") {
  const patches::Problem problem({}, {});
  const std::array cells{patch_cell(0, 0, 0), patch_cell(0, 5, 2), patch_cell(0, 3, 7)};
  patches::CellBoxes bounds(device, problem.scaled, 3, cells);
  bounds.subdivide();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto [low, high] = bounds.boxes()[i];
    const NormalCone cone = bounds.cones()[i];
    double least_cosine = 1;
    double outside = 0;
    for (int sample = 0; sample < 25; ++sample) {
      const std::div_t node = std::div(sample, 5);
      const auto [point, du, dv] = problem.scaled[0].at((patch_cell_column(cells[i]) + node.rem / 4.0) / 8,
                                                        (patch_cell_row(cells[i]) + node.quot / 4.0) / 8);
      for (const Point3 gap : {low - point, point - high}) outside = std::max({outside, gap.x, gap.y, gap.z});
      const Point3 normal = cross(du, dv);
      least_cosine =
          std::min(least_cosine, dot(normal, {cone.axis.x, cone.axis.y, cone.axis.z}) / length(normal));
    }
    CHECK(outside < 1e-6);
    CHECK(least_cosine > cone.cosine - 1e-6);
    CHECK(1 - cone.cosine < 1.5 * (1 - least_cosine));
  }
}

ON_EVERY_BACKEND("Patches: the talk's table tests every pair of boxes, however it is sliced") {
  // Each cell of a flat square touches its eight neighbours, and no others.
  const BezierPatch square{{{{-3, -3},
                             {-1, -3},
                             {1, -3},
                             {3, -3},
                             {-3, -1},
                             {-1, -1},
                             {1, -1},
                             {3, -1},
                             {-3, 1},
                             {-1, 1},
                             {1, 1},
                             {3, 1},
                             {-3, 3},
                             {-1, 3},
                             {1, 3},
                             {3, 3}}}};
  const auto simulation = patches::simulation_type().create(
      device, {{{"patch", patch_rows(std::array{square})}, {"talk_table", true}}});
  finish(*simulation, {.position = 0.6, .budget = Seconds(1e-4)});
  const Snapshot result = simulation->snapshot({});
  const Table& table = *result.table("timings");
  for (std::size_t row = 0; row < 3; ++row) {
    const double side = 16 << row;
    CHECK(table.column("overlaps")[row] == 2 * (side - 1) * (2 * side - 1));
    CHECK(table.column("degenerate_cells")[row] == 0);
    CHECK(table.column("cpu_seconds")[row] > 0);
    CHECK(table.column("refined_seconds")[row] > 0);
    CHECK(std::isnan(table.column("device_seconds")[row]) == (device.backend() == Backend::cpu));
  }
  CHECK(std::isnan(table.column("cpu_seconds")[3]));
  CHECK((words_of(result, "talk").find("no GPU to time") == std::string::npos) == is_gpu(device));
}

TEST_CASE("Patches: the curves do not depend on the thread count, or on earlier searches") {
  const auto device = device_for(Backend::cpu);
  const Snapshot fresh = intersect(*device, {patches::curled_sheet()});
  const int threads = cpu::thread_count();
  cpu::set_thread_count(1);
  const auto simulation = start(*device, "patches/loop", {});
  CHECK(space_curves(simulation->snapshot({})).size() == 1);
  simulation->update({});
  const Snapshot edited = simulation->snapshot({});
  cpu::set_thread_count(threads);
  CHECK(space_curves(edited) == space_curves(fresh));
  CHECK(patches::simulation_type().benchmarks[0].prepare(Processor::cpu).is_right(fresh, fresh));
}

TEST_CASE("Patches: the scenes show what they say") {
  const auto device = device_for(Backend::cpu);
  const auto verdict = [&](const std::string& scene, const Settings& settings) {
    return verdict_of(run(*device, "patches/" + scene, settings));
  };
  CHECK(verdict("touch", {}) == "undecided");
  CHECK(verdict("touch", {"constants.gap=1e-4"}) == "clear");
  CHECK(verdict("touch", {"constants.gap=-1e-4"}) == "intersects");
  CHECK(verdict("loop", {"constants.lift=0.9"}) == "clear");
  CHECK(verdict("curl", {"constants.near=1", "constants.far=0.3"}) == "clear");
  CHECK_MENTIONS(words_of(run(*device, "patches/curl", {"constants.far=0.3"}), "levels"), "pinch point");
  CHECK_MENTIONS(words_of(run(*device, "patches/loop", {}), "levels"), "a closed loop");
}

TEST_CASE("Patches: files are read with or without a header, and bad rows are refused") {
  const Scratch scratch;
  std::string rows;
  for (const Point3 p : patches::curled_sheet().points)
    rows += Value(p.x).literal() + " " + Value(p.y).literal() + " " + Value(p.z).literal() + "\n";
  const auto read = [&](const std::string& text, std::size_t limit) {
    return read_patches({scratch.write("net.txt", text)}, "patch", limit, {}).patches;
  };
  CHECK(read(rows, 1) == PatchList{patches::curled_sheet()});
  CHECK(read("x y z\n" + rows + rows, 2) == PatchList(2, patches::curled_sheet()));
  CHECK_MENTIONS(refusal([&] { read(rows + rows, 1); }), "32 rows, but one bicubic patch has 16");
  CHECK_MENTIONS(refusal([&] { read(rows + "1 2 3\n", 2); }), "not a multiple of the 16");
  CHECK_MENTIONS(refusal([&] { read(rows + rows + rows, 2); }), "3 patches, but the limit is 2");
  CHECK_MENTIONS(refusal([&] { read("1e30 0 0\n" + rows.substr(rows.find('\n') + 1), 1); }), "net.txt:1");
  CHECK_MENTIONS(refusal([] { run(*device_for(Backend::cpu), "patches", {"patch=[]"}); }), "16 rows");
}

}  // namespace warpglass::test
