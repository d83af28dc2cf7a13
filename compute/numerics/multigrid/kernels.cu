// Compiles the kernels of multigrid and conjugate gradients for CUDA.
#include "compute/device/cuda/launch.cuh"
#include "compute/numerics/multigrid/conjugate_gradient_kernels.h"
#include "compute/numerics/multigrid/multigrid_kernels.h"

template struct warpglass::CudaKernel<fold_partials>;
template struct warpglass::CudaKernel<apply_laplacian>;
template struct warpglass::CudaKernel<flag_segments>;
template struct warpglass::CudaKernel<list_segments>;
template struct warpglass::CudaKernel<first_jacobi_sweep>;
template struct warpglass::CudaKernel<jacobi_sweep>;
template struct warpglass::CudaKernel<find_residual>;
template struct warpglass::CudaKernel<prolong_correction>;
template struct warpglass::CudaKernel<restrict_residual>;
template struct warpglass::CudaKernel<multiply_by_inverse>;
template struct warpglass::CudaKernel<coarsen_weights>;
template struct warpglass::CudaKernel<dot_product_terms>;
template struct warpglass::CudaKernel<choose_beta>;
template struct warpglass::CudaKernel<update_direction>;
template struct warpglass::CudaKernel<choose_alpha>;
template struct warpglass::CudaKernel<update_solution>;
template struct warpglass::CudaKernel<restart_iterations>;
