#include "compute/matrix/matrix.h"

#include <format>

#include "compute/matrix/exhibit.h"

namespace warpglass {
namespace {

Benchmark::Case benchmark_case(Processor processor) {
  const int side = processor == Processor::discrete_gpu ? 8192 : 768;
  return {.size = std::format("{}^3", side),
          .setup = {{{"size", Value::List(3, side)}}},
          .is_right = [](const Snapshot& /*start*/, const Snapshot& end) {
            return end.scalar("error")->number() < 1e-5;
          }};
}

}  // namespace

const SimulationType& matrix() {
  static const SimulationType type{
      .name = "matrix",
      .label = "Matrix multiplication",
      .timing = Timing::share_of_work,
      .work_unit = "FLOP",
      .parameters = matrix_parameters().parameters(),
      .fields = {{{"c", "C = A·B"}, FieldScale::diverging, "glow"},
                 {{"a", "A"}, FieldScale::diverging, "glow"},
                 {{"b", "B"}, FieldScale::diverging, "glow"}},
      .plots = {ladder_plot, timeline_plot},
      .benchmarks = {{.name = "matrix",
                      .prepare = benchmark_case,
                      .tuned_for = {Backend::cuda, Backend::opencl, Backend::cpu},
                      .variants = {{"cuBLAS", {{"kernel", "cublas"}}},
                                   {"tiled", {{"kernel", "tiled"}}},
                                   {"coalesced", {{"kernel", "coalesced"}}},
                                   {"naive", {{"kernel", "naive"}}}}}},
      .create = [](Device& device, const Setup& setup) {
        const MatrixSettings settings = matrix_parameters().read(setup.parameters);
        return (settings.method == MatrixMethod::cleaving ? make_cleaving : make_whole_product)(
            device, settings, setup.definitions);
      }};
  return type;
}

}  // namespace warpglass
