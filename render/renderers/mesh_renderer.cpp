// The mesh's buffers are fed to OpenGL as they are. It writes depth, which is how a pixel of it is picked.
#include "render/renderers/mesh_renderer.h"

#include <epoxy/gl.h>

#include <glm/geometric.hpp>

namespace warpglass {

void MeshRenderer::draw(const DrawCall& call) {
  constexpr auto per_vertex = gl::VertexBuffer::Rate::per_vertex;
  const Mesh& mesh = *call.drawable.as<Mesh>();
  if (mesh.triangles->size() == 0) return;
  const gl::Texture palette = palette_texture(*call.style.colours.map);
  gl::Shader& shader = shaders_.use("mesh.vert", "mesh.frag",
                                    call.common_defines() + (mesh.normals ? "#define SMOOTH\n" : "") +
                                        (call.drawable.has_colour_scale() ? "#define COLOURED\n" : ""));
  call.set_common(shader);
  call.set_vertex_transform(shader, mesh);
  shader.set("palette", palette);
  shader.set("eye", glm::vec3(call.projection.eye()));
  shader.set("towards_lamp",
             glm::vec3(glm::normalize(call.projection.view_axes() * glm::dvec3(-0.45, 0.6, 0.8))));

  glBindVertexArray(vertex_array_.id());
  call.cache.buffer_of(*mesh.info, "vertices", mesh.vertices).feed(0, floats_per_vertex, per_vertex);
  glDisableVertexAttribArray(1);
  if (mesh.normals) call.cache.buffer_of(*mesh.info, "normals", mesh.normals).feed(1, 3, per_vertex);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, call.cache.buffer_of(*mesh.info, "triangles", mesh.triangles).id());
  glDisable(GL_BLEND);
  glEnable(GL_DEPTH_TEST);
  glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(mesh.triangles->size()), GL_UNSIGNED_INT, nullptr);
  glDisable(GL_DEPTH_TEST);
}

}  // namespace warpglass
