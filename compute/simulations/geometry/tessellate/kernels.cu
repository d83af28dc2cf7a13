// Compiles the tessellation kernels for CUDA.
#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/geometry/tessellate/patch_level_kernels.h"
#include "compute/simulations/geometry/tessellate/silhouette_kernels.h"

template struct warpglass::CudaKernel<choose_patch_levels>;
template struct warpglass::CudaKernel<place_patch_vertices>;
template struct warpglass::CudaKernel<bend_silhouette_edges>;
template struct warpglass::CudaKernel<choose_silhouette_levels>;
template struct warpglass::CudaKernel<place_silhouette_vertices>;
template struct warpglass::CudaKernel<count_edge_vertices>;
template struct warpglass::CudaKernel<count_face_pieces>;
template struct warpglass::CudaKernel<stitch_triangles>;
template struct warpglass::CudaKernel<choose_vertex_copies>;
template struct warpglass::CudaKernel<gather_vertex_copies>;
template struct warpglass::CudaKernel<share_triangle_corners>;
