#include "compute/device/cuda/launch.cuh"
#include "compute/shallow_water/instrument_kernels.h"
#include "compute/shallow_water/side_kernels.h"

namespace warpglass {

template struct CudaKernel<water_stage>;
template struct CudaKernel<water_stage_in_wet_tiles>;
template struct CudaKernel<survey_water>;
template struct CudaKernel<count_discharges>;
template struct CudaKernel<start_water_step>;
template struct CudaKernel<sum_rain>;
template struct CudaKernel<pour_sources>;
template struct CudaKernel<fill_water_ghosts>;
template struct CudaKernel<copy_outside>;
template struct CudaKernel<advance_outside>;
template struct CudaKernel<brush_water>;
template struct CudaKernel<take_readings>;
template struct CudaKernel<sum_depths>;
template struct CudaKernel<water_field>;
template struct CudaKernel<flood_field>;

}  // namespace warpglass
