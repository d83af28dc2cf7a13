// Chooses the levels of bicubic patches, and puts their vertices on them.
#pragma once

#include "compute/simulations/geometry/tessellate/level_kernels.h"

/// A thread for each patch. A triangle within a cell of 1/nu by 1/nv errs by at most
/// (|Puu| / nu² + 2 |Puv| / (nu nv) + |Pvv| / nv²) / 8, and differences of the net bound those derivatives.
__device__ inline void choose_patch_levels(ThreadIndex thread, LevelCamera camera, const float* nets,
                                           const NetworkFace* faces, FaceLevel* levels, unsigned* edge_levels,
                                           unsigned* tally) {
  GLOBAL_MEM const float* net = nets + (Index)thread.x * PATCH_FLOATS;
  SeenHull hull = empty_hull();
  float uu = 0.0F;
  float uv = 0.0F;
  float vv = 0.0F;
  for (int i = 0; i < PATCH_POINTS; ++i) {
    const Vec3 p = vec3_load(net, i);
    hull = hull_with(hull, camera, p);
    if (i % 4 < 2)
      uu = max_of(uu,
                  6.0F * vec3_length(second_difference_of(p, vec3_load(net, i + 1), vec3_load(net, i + 2))));
    if (i / 4 < 2)
      vv = max_of(vv,
                  6.0F * vec3_length(second_difference_of(p, vec3_load(net, i + 4), vec3_load(net, i + 8))));
    if (i % 4 < 3 && i / 4 < 3) {
      const Vec3 twist = vec3_sub(vec3_sub(p, vec3_load(net, i + 1)),
                                  vec3_sub(vec3_load(net, i + 4), vec3_load(net, i + 5)));
      uv = max_of(uv, 9.0F * vec3_length(twist));
    }
  }
  // For any r, 2 / (nu nv) ≤ r / nu² + 1 / (r nv²). This r makes nu nv least. Each direction gets half the
  // error.
  const float noise = 0.01F * uv + 1e-12F;  // A patch that only twists must not have r decided by rounding.
  const float r = min_of(max_of(sqrtf((uu + noise) / (vv + noise)), 0.25F), 4.0F);
  const float allowed = allowed_distance(hull, camera, tally);
  const FaceLevel level = {level_for_error((uu + r * uv) / 4.0F, allowed, tally),
                           level_for_error((vv + uv / r) / 4.0F, allowed, tally)};
  levels[thread.x] = level;
  for (int s = 0; s < 4; ++s)
    ask_edge_level(edge_levels, faces[thread.x].side[s], s % 2 == 0 ? level.u : level.v);
}

/// A thread for each vertex. Its value is the level, as steps across a patch that has not been split.
__device__ inline void place_patch_vertices(ThreadIndex thread, NetworkSize size, float unit, float splits,
                                            const float* nets, const float* corners, const NetworkEdge* edges,
                                            const NetworkFace* faces, const FaceLevel* levels,
                                            const unsigned* edge_levels, const unsigned* offsets,
                                            float* vertices, float* normals, unsigned* shared) {
  const FaceVertex at = locate_vertex(thread.x, size, corners, edges, faces, levels, edge_levels, offsets);
  // A collapsed side has no normal, so the ring takes its normals from just inside.
  const float inset = at.is_on_ring ? 0.002F : 0.0F;
  const PatchPoint on_patch =
      patch_at(nets + (Index)at.face * PATCH_FLOATS, min_of(max_of(at.u, inset), 1.0F - inset),
               min_of(max_of(at.v, inset), 1.0F - inset));
  const float level = splits * sqrtf((float)(levels[at.face].u * levels[at.face].v));
  store_face_vertex(vertices, thread.x, unit, at.is_on_ring ? at.position : on_patch.point, level);
  vec3_store(normals, thread.x, vec3_unit(vec3_cross(vec3_unit(on_patch.du), vec3_unit(on_patch.dv))));
  shared[thread.x] = at.shared;
}
