// Patch intersections against reference curves, and against a brute-force search of random patches.
#include <numbers>

#include "compute/device/random_kernels.h"
#include "compute/io/table/table.h"
#include "tests/compute/geometry/patch_cases.h"

namespace warpglass::test {
namespace {

struct PatchCase {
  std::vector<std::string> files;
  std::string verdict;
  double length = 0;
  bool is_closed = false;
};

const std::vector<PatchCase> patch_cases{{{"smooth"}, "clear"},
                                         {{"crossing"}, "intersects", 2.2340},
                                         {{"pinch"}, "intersects", 1.4314},
                                         {{"cusp"}, "undecided"},
                                         {{"near_miss"}, "clear"},
                                         {{"ramp_loop"}, "intersects", 0.1248, true},
                                         {{"pair_a", "pair_b_cross"}, "intersects", 1.5993},
                                         {{"pair_a", "pair_b_loop"}, "intersects", 0.07456, true},
                                         {{"pair_a", "pair_b_touch"}, "undecided"},
                                         {{"pair_a", "pair_b_miss"}, "clear"}};

std::string patch_file(const std::string& name) {
  return shared_file("reference/geometry/patches/" + name + ".csv");
}

/// A turn about two axes, then a scaling, and then a move by `offset` times the scale.
struct Similarity {
  double angle = 0;
  double scale = 1;
  double offset = 0;

  [[nodiscard]] Point3 operator()(Point3 p) const {
    for (const double turn : {angle, 1.7 * angle})
      p = {p.z, std::cos(turn) * p.x - std::sin(turn) * p.y, std::sin(turn) * p.x + std::cos(turn) * p.y};
    return scale * (p + offset * Point3{1, -2, 0.5});
  }
};

void check_patch_case(Device& device, const PatchCase& known, const Similarity& move) {
  INFO(known.files.back() << " at the scale " << move.scale);
  PatchList list;
  for (const std::string& name : known.files) {
    list.push_back(read_patches({patch_file(name)}, "patch", 1, {}).patches.front());
    std::ranges::transform(list.back().points, list.back().points.begin(), move);
  }
  const Snapshot result = intersect(device, list);
  CHECK(verdict_of(result) == known.verdict);
  CHECK(result.notes.empty());
  const std::vector<SpaceCurve> curves = space_curves(result);
  REQUIRE(curves.size() == (known.length > 0 ? 1 : 0));
  if (curves.empty()) return;
  CHECK((curves[0].front() == curves[0].back()) == known.is_closed);
  CHECK(std::abs(curve_length(curves[0]) / move.scale - known.length) < 1e-4);

  const NumberTable table = read_table(patch_file(known.files.back() + ".curve"),
                                       {.columns = {{.names = {"x"}}, {.names = {"y"}}, {.names = {"z"}}}});
  std::vector<SpaceCurve> exact(1);
  for (std::size_t row = 0; row < table.rows(); ++row)
    exact[0].push_back(move({table.at(row, 0), table.at(row, 1), table.at(row, 2)}));
  double farthest = 0;
  for (const Point3 point : curves[0]) farthest = std::max(farthest, distance_to_curves(point, exact));
  for (const Point3 point : exact[0]) farthest = std::max(farthest, distance_to_curves(point, curves));
  CHECK(farthest / move.scale < 3e-5);
  if (list.size() == 1)
    CHECK(std::ranges::equal(result.table("curves")->column("u1"), result.table("curves")->column("u2"),
                             std::greater_equal()));
}

/// A square, with each control point moved by up to `roughness` along each axis.
BezierPatch random_patch(unsigned seed, double roughness) {
  BezierPatch patch = graph_patch([](double /*s*/, double /*t*/) { return 0; });
  unsigned counter = 0;
  const auto next = [&] { return roughness * (random_bits(seed, counter++, 0) / 0x1p31 - 1); };
  for (Point3& point : patch.points) point = point + Point3{next(), next(), next()};
  return patch;
}

/// Every crossing that Newton's method finds from a 4D grid of starts, with v1 held on each of many lines.
std::vector<Point3> brute_force_crossings(const PatchList& list) {
  std::vector<Point3> found;
  constexpr int starts = 6;
  for (int start = 0; start < 12 * starts * starts * starts; ++start) {
    const auto node = [start](int divisor, int count) { return (start / divisor % count + 0.5) / count; };
    const double v1 = node(starts * starts * starts, 12);
    Point3 at{node(1, starts), node(starts, starts), node(starts * starts, starts)};  // u1, u2 and v2.
    for (int iteration = 0; iteration < 12; ++iteration) {
      const BezierPatch::Sample p = list.front().at(at.x, v1);
      const BezierPatch::Sample q = list.back().at(at.y, at.z);
      if (std::min({at.x, at.y, at.z}) < 0 || std::max({at.x, at.y, at.z}) > 1) break;
      const Point3 gap = p.point - q.point;
      if (dot(gap, gap) < 1e-26) {
        if (list.size() == 2 || std::hypot(at.x - at.y, v1 - at.z) > 1e-3) found.push_back(p.point);
        break;
      }
      at = at +
           1 / dot(p.du, cross(q.du, q.dv)) *
               Point3{-dot(gap, cross(q.du, q.dv)), dot(gap, cross(q.dv, p.du)), dot(gap, cross(p.du, q.du))};
    }
  }
  return found;
}

/// The greatest distance of a row's x, y, z from either of the two points that its parameters name.
double worst_row(const Table& table, const PatchList& list) {
  double worst = 0;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto at = [&](std::size_t column) { return table.columns[column].values[row]; };
    const Point3 point{at(5), at(6), at(7)};
    worst = std::max({worst, length(list.front().at(at(1), at(2)).point - point),
                      length(list.back().at(at(3), at(4)).point - point)});
  }
  return worst;
}

}  // namespace

ON_EVERY_BACKEND("Patches: the ten reference cases get their verdicts and curves, wherever they are put") {
  std::vector<Similarity> moves{{}, {0.7, 1e-6, 1e3}};
  if (!is_opencl_on_cpu(device)) moves.insert(moves.end(), {{2.1, 1e9, 3}, {4.4, 37, 1e6}});
  for (const Similarity& move : moves) {
    for (const PatchCase& known : patch_cases) check_patch_case(device, known, move);
  }
}

ON_EVERY_BACKEND(
    "Patches: random ones have every crossing that a brute-force search finds, and no false one") {
  std::map<std::string, int> verdicts;
  for (unsigned seed = 0; seed < (is_opencl_on_cpu(device) ? 12U : 48U); ++seed) {
    INFO("seed " << seed);
    PatchList list{random_patch(seed, 0.5 + 0.5 * (seed % 5))};
    if (seed % 3 == 0) list.push_back(random_patch(1000 + seed, 1));
    const Snapshot result = intersect(device, list);
    ++verdicts[verdict_of(result)];
    CHECK(worst_row(*result.table("curves"), list) < 1e-7);
    const std::vector<SpaceCurve> curves = space_curves(result);
    std::vector<Point3> crossings = brute_force_crossings(list);
    std::ranges::sort(crossings, {}, &Point3::x);
    const auto repeats =
        std::ranges::unique(crossings, [](Point3 a, Point3 b) { return length(a - b) < 1e-9; });
    double farthest = 0;
    for (const Point3 point : std::span(crossings.begin(), repeats.begin()))
      farthest = std::max(farthest, distance_to_curves(point, curves));
    CHECK(farthest < 2e-5);
  }
  CHECK(verdicts["clear"] > 0);
  CHECK(verdicts["intersects"] > 5);
  CHECK(verdicts["undecided"] < 2);
}

}  // namespace warpglass::test
