// Compiles the incompressible flow's kernels for CUDA.
#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/fluids/navier_stokes/kernels/picture_kernels.h"

template struct warpglass::CudaKernel<momentum_stage>;
template struct warpglass::CudaKernel<fill_velocity_ghosts>;
template struct warpglass::CudaKernel<impose_walls>;
template struct warpglass::CudaKernel<pressure_weights>;
template struct warpglass::CudaKernel<start_projection>;
template struct warpglass::CudaKernel<begin_iterating>;
template struct warpglass::CudaKernel<test_divergence>;
template struct warpglass::CudaKernel<anchor_correction>;
template struct warpglass::CudaKernel<fill_pressure_ghosts>;
template struct warpglass::CudaKernel<subtract_gradient>;
template struct warpglass::CudaKernel<crossing_rate_terms>;
template struct warpglass::CudaKernel<set_max_rate>;
template struct warpglass::CudaKernel<wall_force_terms>;
template struct warpglass::CudaKernel<record_step>;
template struct warpglass::CudaKernel<start_next_step>;
template struct warpglass::CudaKernel<push_fluid>;
template struct warpglass::CudaKernel<start_dye_steps>;
template struct warpglass::CudaKernel<refine_velocity>;
template struct warpglass::CudaKernel<move_dye_along_x>;
template struct warpglass::CudaKernel<move_dye_along_y>;
template struct warpglass::CudaKernel<fill_dye_ghosts>;
template struct warpglass::CudaKernel<add_dye>;
template struct warpglass::CudaKernel<flow_field>;
template struct warpglass::CudaKernel<sample_flow>;
template struct warpglass::CudaKernel<centre_line>;
template struct warpglass::CudaKernel<dye_amounts>;
template struct warpglass::CudaKernel<paint_ink>;
template struct warpglass::CudaKernel<paint_obstacles>;
template struct warpglass::CudaKernel<copy_pressure>;
template struct warpglass::CudaKernel<race_field>;
template struct warpglass::CudaKernel<record_race_error>;
