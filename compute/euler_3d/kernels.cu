#include "compute/device/cuda/launch.cuh"
#include "compute/euler_3d/stages.h"

namespace warpglass {

template struct CudaKernel<fill_block_ghosts>;
template struct CudaKernel<block_rates>;
template struct CudaKernel<block_field>;
template struct CudaKernel<plain_block_stage>;
template struct CudaKernel<minmod_pass>;
template struct CudaKernel<cweno_pass>;
template struct CudaKernel<weno5_pass>;
template struct CudaKernel<end_block_stage>;

namespace {

constexpr unsigned all_lanes = 0xFFFFFFFFU;
constexpr int strips_in_block = 8;

template <int Direction>
__device__ float from_lane(float value) {
  return Direction < 0 ? __shfl_up_sync(all_lanes, value, 1) : __shfl_down_sync(all_lanes, value, 1);
}

template <int Direction>
__device__ Site from_lane(Site own) {
  return {from_lane<Direction>(own.density), from_lane<Direction>(own.normal),
          from_lane<Direction>(own.second), from_lane<Direction>(own.third),
          from_lane<Direction>(own.pressure)};
}

__device__ Transport from_left_lane(Transport own) {
  return {from_lane<-1>(own.mass), from_lane<-1>(own.normal), from_lane<-1>(own.second),
          from_lane<-1>(own.third), from_lane<-1>(own.energy)};
}

/// As in finite_volume/march.cuh, a warp marches along a strip, here up z. Neighbours in z stay in registers,
/// and those in x come by a shuffle. Only along y is a flux still computed twice. Those loads mostly come
/// from the cache.
///
/// Lanes run along the rows of a layer as if they were one line, ghosts and all. So a warp is not left half
/// empty at the end of each row.
template <bool Mixes, bool Measures>
__global__ void __launch_bounds__(warp_size* strips_in_block)
    march_block(Block block, Gas gas, Stage stage, int strip_layers, const Clock* __restrict__ clock,
                const float* __restrict__ from, float* __restrict__ to, unsigned* fastest) {
  const Step step = clock->step;
  const int lane = static_cast<int>(threadIdx.x);
  const int place =
      static_cast<int>(blockIdx.x * strips_in_block + threadIdx.y) * (warp_size - 2 * REACH) + lane - REACH;
  const int places = (block.rows - 1) * block.pitch + block.columns;
  if (place - lane + REACH >= places || step.failed != 0) return;
  const bool owns_column =
      lane >= REACH && lane < warp_size - REACH && place < places && place % block.pitch < block.columns;
  const int first_layer = static_cast<int>(blockIdx.y) * strip_layers;
  const Index start = block_index(block, 0, 0, first_layer) + min(place, places + REACH);
  from += start;
  to += start;

  const auto along_z = [&](int offset) {
    return site_of(gas, load_parcel(block, from, offset * block.layer), 2);
  };
  const float least_z = least_speed_z(block, step);
  const Site below = along_z(-1);
  Site here = along_z(0);
  Site above = along_z(1);
  Site slopes_z = site_slopes(below, here, above, stage.theta);
  Transport back =
      plain_flux(gas, least_z, site_face(below, site_slopes(along_z(-2), below, here, stage.theta), 1),
                 site_face(here, slopes_z, -1));
  unsigned rate = 0;

  for (int left = min(strip_layers, block.layers - first_layer); left > 0;
       --left, from += block.layer, to += block.layer) {
    const Site far_above = along_z(2);
    const Site slopes_above = site_slopes(here, above, far_above, stage.theta);
    const Transport front =
        plain_flux(gas, least_z, site_face(here, slopes_z, 1), site_face(above, slopes_above, -1));

    const Site along_x{here.density, here.second, here.third, here.normal, here.pressure};
    const Site slopes_x = site_slopes(from_lane<-1>(along_x), along_x, from_lane<+1>(along_x), stage.theta);
    const Transport east = plain_flux(gas, step.least_speed_x, site_face(along_x, slopes_x, 1),
                                      from_lane<+1>(site_face(along_x, slopes_x, -1)));
    const Transport across = net_of(from_left_lane(east), east);

    if (owns_column) {
      const Parcel change =
          change_of(block, step, across,
                    plain_outflow(block, gas, stage.theta, step.least_speed_y, from, 1, block.pitch),
                    net_of(back, front));
      const Parcel q = load_parcel(block, from, 0);
      const Parcel next = parcel_after(stage, 0, Mixes ? load_parcel(block, to, 0) : q, q, change, q);
      store_parcel(block, to, 0, next);
      if (Measures) rate = max(rate, parcel_rate(block, gas, next));
    }
    here = above;
    above = far_above;
    slopes_z = slopes_above;
    back = front;
  }

  if (Measures) {
    for (int distance = warp_size / 2; distance > 0; distance /= 2)
      rate = max(rate, __shfl_xor_sync(all_lanes, rate, distance));
    if (lane == 0) atomicMax(fastest, rate);
  }
}

}  // namespace

void march_block_on_cuda(Block block, Gas gas, Stage stage, const StageBuffers& buffers) {
  Device& device = buffers.to->device();
  const int across = blocks_for(block.rows * block.pitch, (warp_size - 2 * REACH) * strips_in_block);
  const long long wanted_blocks = 16LL * cuda_multiprocessors(device);
  const auto fitting = static_cast<int>(std::min(1LL * block.layers * across / wanted_blocks, 32LL));
  const int strip_layers = std::max({4, fitting, blocks_for(block.layers, 65'535)});
  auto* kernel = march_block<false, false>;
  if (stage.measures != 0) kernel = stage.averages != 0 ? march_block<true, true> : march_block<false, true>;
  kernel<<<dim3(across, blocks_for(block.layers, strip_layers)), dim3(warp_size, strips_in_block), 0,
           cuda_stream(device)>>>(block, gas, stage, strip_layers, buffers.clock->data(),
                                  buffers.from->data(), buffers.to->data(), buffers.fastest->data());
  check_cuda(cudaGetLastError(), "march_block");
}

}  // namespace warpglass
