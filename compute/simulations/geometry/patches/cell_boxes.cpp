// Makes the quintic patch of a bicubic one's normals, and launches the talk's two kernels.
#include "compute/simulations/geometry/patches/cell_boxes.h"

#include <array>

#include "compute/device/launch.h"
#include "compute/simulations/geometry/patches/pair_search.h"

namespace warpglass::patches {
namespace {

/// The control points of ∂P/∂u × ∂P/∂v, less a factor of 9. Times their binomials, Bernstein coefficients
/// multiply as those of ordinary polynomials do.
std::array<Point3, QUINTIC_POINTS> normal_net(const BezierPatch& patch) {
  constexpr std::array quadratic{1.0, 2.0, 1.0};
  constexpr std::array cubic{1.0, 3.0, 3.0, 1.0};
  constexpr std::array quintic{1.0, 5.0, 10.0, 10.0, 5.0, 1.0};
  std::array<Point3, QUINTIC_POINTS> net;
  for (std::size_t first = 0; first < 12; ++first) {
    const std::size_t i = first % 3;
    const std::size_t j = first / 3;
    const Point3 du = quadratic[i] * cubic[j] * (patch.control(i + 1, j) - patch.control(i, j));
    for (std::size_t second = 0; second < 12; ++second) {
      const std::size_t k = second % 4;
      const std::size_t l = second / 4;
      const Point3 dv = cubic[k] * quadratic[l] * (patch.control(k, l + 1) - patch.control(k, l));
      Point3& sum = net[QUINTIC_ORDER * (j + l) + i + k];
      sum = sum + 1 / (quintic[i + k] * quintic[j + l]) * cross(du, dv);
    }
  }
  return net;
}

std::vector<float> normal_floats(std::span<const BezierPatch> patches) {
  std::vector<float> floats;
  for (const BezierPatch& patch : patches) {
    for (const Point3 normal : normal_net(patch)) {
      for (const double value : {normal.x, normal.y, normal.z}) floats.push_back(static_cast<float>(value));
    }
  }
  return floats;
}

}  // namespace

CellBoxes::CellBoxes(Device& device, std::span<const BezierPatch> patches, int level,
                     std::span<const unsigned> cells)
    : level_(level),
      nets_(device, control_floats(patches, {})),
      normal_nets_(device, normal_floats(patches)),
      cells_(device, cells),
      boxes_(device, CELL_BOX_FLOATS * cells.size()),
      cones_(device, cells.size()),
      overlaps_(device, 2) {}

void CellBoxes::subdivide() {
  overlaps_.zero();
  launch<find_boxes_and_cones>(cells_.device(), {count(), 1}, nets_, normal_nets_, cell_width(level_),
                               count(), cells_, boxes_, cones_);
}

void CellBoxes::test_boxes(int first, int end) {
  launch<count_box_overlaps>(cells_.device(), {end - first, ceil_div(end, BOXES_PER_THREAD)}, first, count(),
                             boxes_, overlaps_);
}

std::vector<Box3> CellBoxes::boxes() const {
  const std::vector<float> floats = boxes_.download();
  std::vector<Box3> boxes(cells_.size());
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const auto side = [&](std::size_t k) { return floats[k * boxes.size() + i]; };
    boxes[i] = {{side(0), side(1), side(2)}, {side(3), side(4), side(5)}};
  }
  return boxes;
}

double CellBoxes::overlaps() const {
  const std::vector<unsigned> words = overlaps_.download();
  return words[0] + 0x1p32 * words[1];
}

}  // namespace warpglass::patches
