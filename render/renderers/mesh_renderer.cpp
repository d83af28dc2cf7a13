// The mesh's buffers are fed to OpenGL as they are. It writes depth, which is how a pixel of it is picked.
#include "render/renderers/mesh_renderer.h"

#include <epoxy/gl.h>

#include <glm/geometric.hpp>

#include "compute/base/format.h"

namespace warpglass {

void MeshRenderer::draw(const DrawCall& call) {
  constexpr auto per_vertex = gl::VertexBuffer::Rate::per_vertex;
  const Mesh& mesh = *call.drawable.as<Mesh>();
  if (mesh.triangles->size() == 0) return;
  const gl::Texture palette = palette_texture(*call.style.colours.map);
  const bool is_coloured = call.drawable.has_colour_scale();
  const bool highlights = !is_coloured && mesh.plain_values == Mesh::PlainValues::highlight;
  // Only a geometry shader sees a whole triangle, and it slows drawing, so it is left out where it can be.
  const bool sees_triangles = highlights || (mesh.shows_edges && !mesh.barycentric);
  std::string defines = call.common_defines();
  for (const auto& [name, is_on] :
       {std::pair("SMOOTH", mesh.normals != nullptr), std::pair("COLOURED", is_coloured),
        std::pair("HIGHLIGHTS", highlights), std::pair("PARTS", mesh.plain_values == Mesh::PlainValues::part),
        std::pair("EDGES", mesh.shows_edges), std::pair("GIVEN_BARYCENTRIC", mesh.barycentric != nullptr)}) {
    if (is_on) defines += formatted("#define {}\n", name);
  }
  gl::Shader& shader = shaders_.use("mesh.vert", "mesh.frag", defines, sees_triangles ? "mesh.geom" : "");
  call.set_common(shader);
  call.set_vertex_transform(shader, mesh);
  shader.set("palette", palette);
  shader.set("accent", call.style.accent);
  shader.set("upwards", glm::vec3(call.projection.view_axes()[1]));
  shader.set("eye", glm::vec3(call.projection.eye()));
  shader.set("towards_lamp",
             glm::vec3(glm::normalize(call.projection.view_axes() * glm::dvec3(-0.45, 0.6, 0.8))));

  glBindVertexArray(vertex_array_.id());
  call.cache.buffer_of(*mesh.info, "vertices", mesh.vertices).feed(0, floats_per_vertex, per_vertex);
  glDisableVertexAttribArray(1);
  if (mesh.normals) call.cache.buffer_of(*mesh.info, "normals", mesh.normals).feed(1, 3, per_vertex);
  glDisableVertexAttribArray(2);
  if (mesh.barycentric)
    call.cache.buffer_of(*mesh.info, "barycentric", mesh.barycentric).feed(2, 3, per_vertex);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, call.cache.buffer_of(*mesh.info, "triangles", mesh.triangles).id());
  glDisable(GL_BLEND);
  glEnable(GL_DEPTH_TEST);
  glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(mesh.triangles->size()), GL_UNSIGNED_INT, nullptr);
  glDisable(GL_DEPTH_TEST);
}

}  // namespace warpglass
