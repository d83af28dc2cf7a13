// Copies meshes between the host and a device.
#include "compute/io/meshes/mesh_file.h"

namespace warpglass {

Mesh mesh_in_box(const OutputInfo& info, const Box3& box) {
  const Point3 centre = box.centre();
  const auto side = [&](double Point3::* axis) {
    // A flat sheet gets some depth, so that it is orbited too.
    const double half = std::max(box.high.*axis - box.low.*axis, 1e-3 * box.diagonal()) / 2;
    return Interval{centre.*axis - half, centre.*axis + half};
  };
  Mesh mesh;
  mesh.info = &info;
  mesh.origin = {centre.x, centre.y, centre.z};
  mesh.extent = {side(&Point3::x), side(&Point3::y)};
  mesh.z = side(&Point3::z);
  return mesh;
}

Mesh upload(Device& device, const OutputInfo& info, const TriangleMesh& mesh) {
  const Box3 box = Box3{}.with(mesh.vertices);
  std::vector<float> floats;
  for (const Point3 vertex : mesh.vertices) {
    const Point3 at = vertex - box.centre();
    floats.insert(floats.end(),
                  {static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z), 0});
  }
  std::vector<std::uint32_t> corners;
  for (const auto& triangle : mesh.triangles) corners.insert(corners.end(), triangle.begin(), triangle.end());
  Mesh copy = mesh_in_box(info, box);
  copy.vertices = std::make_shared<const Buffer<float>>(device, floats);
  copy.triangles = std::make_shared<const Buffer<std::uint32_t>>(device, corners);
  return copy;
}

TriangleMesh download(const Mesh& mesh) {
  const std::vector<float> floats = mesh.vertices->download(0, mesh.vertices->size(), Queue::display);
  const std::vector<std::uint32_t> corners =
      mesh.triangles->download(0, mesh.triangles->size(), Queue::display);
  const auto& [x, y, z] = mesh.origin;
  TriangleMesh copy;
  copy.vertices.reserve(mesh.count());
  for (std::size_t i = 0; i < floats.size(); i += floats_per_vertex)
    copy.vertices.push_back({x + floats[i], y + floats[i + 1], z + floats[i + 2]});
  copy.triangles.reserve(corners.size() / 3);
  for (std::size_t i = 0; i < corners.size(); i += 3)
    copy.triangles.push_back({corners[i], corners[i + 1], corners[i + 2]});
  return copy;
}

}  // namespace warpglass
