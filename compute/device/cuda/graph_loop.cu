// Adds a conditional WHILE node to a graph that is being captured.
#include "compute/device/cuda/cuda_device.h"
#include "compute/device/cuda/graph_loop.h"

namespace warpglass {
namespace {

__global__ void set_loop_condition(cudaGraphConditionalHandle condition, const int* flag) {
  cudaGraphSetConditional(condition, *flag != 0 ? 1 : 0);
}

}  // namespace

void capture_loop(cudaStream_t outer, cudaStream_t inner, const int* flag,
                  const std::function<void()>& queue_body) {
  const auto check = [](cudaError_t status) { check_cuda(status, "recording a loop"); };
  cudaStreamCaptureStatus status{};
  cudaGraph_t graph = nullptr;
  check(cudaStreamGetCaptureInfo(outer, &status, nullptr, &graph));
  cudaGraphConditionalHandle condition = 0;
  check(cudaGraphConditionalHandleCreate(&condition, graph));
  set_loop_condition<<<1, 1, 0, outer>>>(condition, flag);

  // The loop comes after all that has been captured, and all that is captured later comes after the loop.
  const cudaGraphNode_t* earlier = nullptr;
  const cudaGraphEdgeData* edges = nullptr;
  std::size_t count = 0;
  check(cudaStreamGetCaptureInfo(outer, &status, nullptr, &graph, &earlier, &edges, &count));
  cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
  parameters.conditional.handle = condition;
  parameters.conditional.type = cudaGraphCondTypeWhile;
  parameters.conditional.size = 1;
  cudaGraphNode_t loop = nullptr;
  check(cudaGraphAddNode(&loop, graph, earlier, edges, count, &parameters));
  check(cudaStreamUpdateCaptureDependencies(outer, &loop, nullptr, 1, cudaStreamSetCaptureDependencies));

  cudaGraph_t body = parameters.conditional.phGraph_out[0];
  check(cudaStreamBeginCaptureToGraph(inner, body, nullptr, nullptr, 0, cudaStreamCaptureModeRelaxed));
  try {
    queue_body();
  } catch (const std::exception&) {
    cudaStreamEndCapture(inner, &body);
    throw;
  }
  set_loop_condition<<<1, 1, 0, inner>>>(condition, flag);
  check(cudaStreamEndCapture(inner, &body));
}

}  // namespace warpglass
