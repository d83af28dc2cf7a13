// Compiles the kernels of mesh simplification for CUDA.
#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/geometry/simplify/collapse_kernels.h"
#include "compute/simulations/geometry/simplify/picture_kernels.h"
#include "compute/simulations/geometry/simplify/sphere_kernels.h"

template struct warpglass::CudaKernel<measure_mesh_vertices>;
template struct warpglass::CudaKernel<make_whole_cells>;
template struct warpglass::CudaKernel<measure_surface_cells>;
template struct warpglass::CudaKernel<inherit_slack>;
template struct warpglass::CudaKernel<check_listed_points>;
template struct warpglass::CudaKernel<check_fan_folds>;
template struct warpglass::CudaKernel<check_fan_facing>;
template struct warpglass::CudaKernel<check_fan_cells>;
template struct warpglass::CudaKernel<accept_collapses>;
template struct warpglass::CudaKernel<relist_points>;
template struct warpglass::CudaKernel<collapse_half_edges>;
template struct warpglass::CudaKernel<flag_kept_triangles>;
template struct warpglass::CudaKernel<flag_kept_vertices>;
template struct warpglass::CudaKernel<show_kept_vertices>;
template struct warpglass::CudaKernel<show_kept_triangles>;
template struct warpglass::CudaKernel<show_vertex_tolerances>;
template struct warpglass::CudaKernel<show_surface_distances>;
template struct warpglass::CudaKernel<choose_collapse_targets>;
template struct warpglass::CudaKernel<bid_for_collapses>;
template struct warpglass::CudaKernel<award_collapses>;
template struct warpglass::CudaKernel<paint_tolerance_dabs>;
template struct warpglass::CudaKernel<start_mesh_vertices>;
template struct warpglass::CudaKernel<start_mesh_triangles>;
template struct warpglass::CudaKernel<count_error_spheres>;
template struct warpglass::CudaKernel<list_error_spheres>;
template struct warpglass::CudaKernel<gather_stars>;
template struct warpglass::CudaKernel<order_stars>;
template struct warpglass::CudaKernel<price_collapses>;
template struct warpglass::CudaKernel<price_listed_points>;
template struct warpglass::CudaKernel<make_triangle_keys>;
template struct warpglass::CudaKernel<place_tree_triangles>;
template struct warpglass::CudaKernel<merge_triangle_boxes>;
template struct warpglass::CudaKernel<link_triangle_nodes>;
