// Samples the patches into triangles, and draws nets, curves, boxes and cones as strokes.
#include "compute/simulations/geometry/patches/picture.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "compute/simulations/geometry/patches/cell_boxes.h"

namespace warpglass::patches {
namespace {

using Tone = Shapes::Tone;

Tone tone_of_patch(std::size_t patch) { return patch == 0 ? Tone::blue : Tone::green; }

void add_stroke(Shapes& shapes, Point3 from, Point3 to, Tone tone) {
  shapes.strokes.push_back({{from.x, from.y}, {to.x, to.y}, tone, from.z, to.z});
}

/// Leaves out a line with no length, which would be drawn as a dot.
void add_line(Shapes& shapes, Point3 from, Point3 to, Tone tone) {
  if (from != to) add_stroke(shapes, from, to, tone);
}

void draw_box(Shapes& shapes, Point3 low, Point3 high, Tone tone) {
  const auto corner = [&](int bits) {
    return Point3{(bits & 1) != 0 ? high.x : low.x, (bits & 2) != 0 ? high.y : low.y,
                  (bits & 4) != 0 ? high.z : low.z};
  };
  for (int bits = 0; bits < 8; ++bits) {
    for (const int axis : {1, 2, 4}) add_line(shapes, corner(bits), corner(bits | axis), tone);
  }
}

void draw_cone(Shapes& shapes, Point3 apex, const NormalCone& cone, double side) {
  if (cone.cosine <= 0) return add_stroke(shapes, apex, apex, Tone::guide);
  const Point3 axis{cone.axis.x, cone.axis.y, cone.axis.z};
  const Point3 across = cross(axis, std::abs(axis.x) < 0.7 ? Point3{1, 0, 0} : Point3{0, 1, 0});
  const double cosine = std::min<double>(cone.cosine, 1);
  const Point3 radius = side * std::sqrt(1 - cosine * cosine) / length(across) * across;
  constexpr int pieces = 12;
  const auto rim = [&](int i) {
    const double angle = 2 * std::numbers::pi * i / pieces;
    return apex + side * cosine * axis + std::cos(angle) * radius + std::sin(angle) * cross(axis, radius);
  };
  for (int i = 0; i < pieces; ++i) {
    add_line(shapes, rim(i), rim(i + 1), Tone::guide);
    if (i % 3 == 0) add_line(shapes, apex, rim(i), Tone::guide);
  }
}

/// Where a line of sight meets the plane through `point` that faces the way `facing` does.
Point3 on_plane(const SightLine& sight, Point3 point, Point3 facing) {
  return sight.origin + dot(point - sight.origin, facing) / dot(sight.direction, facing) * sight.direction;
}

Value row_of(Point3 point) { return Value::List{point.x, point.y, point.z}; }

}  // namespace

Mesh surface_mesh(Device& device, const Problem& problem, const OutputInfo& info) {
  constexpr std::uint32_t squares = 64;
  std::vector<float> vertices;
  std::vector<float> normals;
  std::vector<std::uint32_t> triangles;
  const auto append = [](std::vector<float>& floats, Point3 point) {
    for (const double value : {point.x, point.y, point.z}) floats.push_back(static_cast<float>(value));
  };
  for (std::size_t patch = 0; patch < problem.scaled.size(); ++patch) {
    for (std::uint32_t j = 0; j <= squares; ++j) {
      for (std::uint32_t i = 0; i <= squares; ++i) {
        const auto here = static_cast<std::uint32_t>(vertices.size() / floats_per_vertex);
        const BezierPatch::Sample sample = problem.scaled[patch].at(1.0 * i / squares, 1.0 * j / squares);
        const Point3 normal = cross(sample.du, sample.dv);
        append(vertices, problem.radius * sample.point);
        vertices.push_back(static_cast<float>(patch));
        append(normals, 1 / std::sqrt(std::max(dot(normal, normal), 1e-60)) * normal);
        const std::uint32_t above = here + squares + 1;
        if (i < squares && j < squares)
          triangles.insert(triangles.end(), {here, here + 1, above + 1, here, above + 1, above});
      }
    }
  }
  const auto& [low, high] = problem.frame;
  Mesh mesh;
  mesh.info = &info;
  mesh.vertices = std::make_shared<const Buffer<float>>(device, vertices);
  mesh.origin = {problem.centre.x, problem.centre.y, problem.centre.z};
  mesh.extent = {{low.x, high.x}, {low.y, high.y}};
  mesh.z = {low.z, high.z};
  mesh.triangles = std::make_shared<const Buffer<std::uint32_t>>(device, triangles);
  mesh.normals = std::make_shared<const Buffer<float>>(device, normals);
  mesh.plain_values = Mesh::PlainValues::part;
  return mesh;
}

void draw_nets(Shapes& shapes, const Problem& problem) {
  for (const BezierPatch& patch : problem.patches) {
    for (std::size_t line = 0; line < 4; ++line) {
      for (std::size_t i = 0; i < 3; ++i) {
        add_line(shapes, patch.control(i, line), patch.control(i + 1, line), Tone::faint);
        add_line(shapes, patch.control(line, i), patch.control(line, i + 1), Tone::faint);
      }
    }
  }
  for (std::size_t patch = 0; patch < problem.patches.size(); ++patch) {
    for (const Point3 point : problem.patches[patch].points)
      add_stroke(shapes, point, point, tone_of_patch(patch));
  }
}

void draw_curves(Shapes& shapes, const Answer& answer) {
  const Problem& problem = *answer.problem;
  for (const Curve& curve : answer.curves.list) {
    const std::size_t last = curve.points.size() - 1;
    const std::size_t stride = 1 + last / 400;
    const auto point = [&](std::size_t i) { return problem.to_world(curve.points[std::min(i, last)].point); };
    for (std::size_t i = 0; i < last; i += stride)
      add_line(shapes, point(i), point(i + stride), Tone::accent);
    if (curve.is_closed) continue;
    for (const Point3 end : {point(0), point(last)}) add_stroke(shapes, end, end, Tone::accent);
  }
}

void draw_cells(Shapes& shapes, Device& device, const Problem& problem, const PatchSettings& settings,
                int level, std::span<const unsigned> cells) {
  if (cells.empty() || (!settings.show_boxes && !settings.show_cones)) return;
  constexpr std::size_t max_boxes = 600;
  constexpr std::size_t max_cones = 100;
  std::vector<unsigned> chosen(std::min(cells.size(), max_boxes));
  for (std::size_t i = 0; i < chosen.size(); ++i) chosen[i] = cells[i * cells.size() / chosen.size()];
  CellBoxes bounds(device, problem.scaled, level, chosen);
  bounds.subdivide();
  const std::vector<Box3> boxes = bounds.boxes();
  const std::vector<NormalCone> cones = bounds.cones();
  const double width = cell_width(level);
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const auto patch = static_cast<std::size_t>(patch_of_cell(chosen[i]));
    if (settings.show_boxes)
      draw_box(shapes, problem.to_world(boxes[i].low), problem.to_world(boxes[i].high), tone_of_patch(patch));
    if (!settings.show_cones || i % (1 + chosen.size() / max_cones) != 0) continue;
    const Point centre{width * (patch_cell_column(chosen[i]) + 0.5),
                       width * (patch_cell_row(chosen[i]) + 0.5)};
    draw_cone(shapes, problem.patches[patch].at(centre.x, centre.y).point, cones[i],
              problem.radius * std::clamp(1.5 * width, 0.1, 0.25));
  }
}

Values drag_control_point(const Drag& drag) {
  const auto* held = std::any_cast<std::shared_ptr<const Problem>>(&drag.snapshot->details);
  const Point3 facing = drag.from_sight.direction;
  if (held == nullptr || !(dot(facing, drag.to_sight.direction) > 0.1)) return {};
  const Problem& problem = **held;
  double nearest = drag.reach;
  std::optional<std::size_t> picked;
  for (std::size_t i = 0; i < PATCH_POINTS * problem.patches.size(); ++i) {
    const Point3 point = problem.patches[i / PATCH_POINTS].points[i % PATCH_POINTS];
    const double distance = length(point - on_plane(drag.from_sight, point, facing));
    if (distance >= nearest || dot(point - drag.from_sight.origin, facing) < 0) continue;
    nearest = distance;
    picked = i;
  }
  if (!picked) return {};

  const std::string key = *picked < PATCH_POINTS ? "patch" : "other";
  const Value& before = drag.parameters.at(key);
  const BezierPatch& patch = problem.patches[*picked / PATCH_POINTS];
  const Point3 point = patch.points[*picked % PATCH_POINTS];
  const Point3 shift = on_plane(drag.to_sight, point, facing) - on_plane(drag.from_sight, point, facing);
  if (shift == Point3{}) return {{key, before}};
  // The scene gets no more digits than the mouse can resolve.
  const double scale = std::pow(10, std::ceil(std::log10(20 / drag.reach)));
  const auto rounded = [scale](double value) { return std::round(value * scale) / scale; };
  const Point3 moved = point + shift;
  // The other rows keep any formulas that they have.
  Value::List rows = before.is_list() ? before.list() : patch_rows(std::array{patch}).list();
  rows.resize(PATCH_POINTS, row_of(point));
  rows[*picked % PATCH_POINTS] = row_of({rounded(moved.x), rounded(moved.y), rounded(moved.z)});
  return {{key, rows}, {"frame", Value::pair(row_of(problem.frame.low), row_of(problem.frame.high))}};
}

}  // namespace warpglass::patches
