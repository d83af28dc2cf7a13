// Declares the matrix simulation's fields, benchmark and roofline counts, and picks the method for a run.
#include "compute/simulations/matrix/matrix.h"

#include "compute/base/format.h"
#include "compute/core/kernel_profile.h"
#include "compute/core/sharing/shared_run.h"
#include "compute/simulations/matrix/ladder.h"
#include "compute/simulations/matrix/outputs.h"

namespace warpglass::matrix {
namespace {

Benchmark::Case benchmark_case(Processor processor) {
  const int side = processor == Processor::discrete_gpu ? 8192 : 768;
  return {.size = formatted("{}^3", side),
          .setup = {{{"size", Value::List(3, side)}}},
          .is_right = [](const Snapshot& /*start*/, const Snapshot& end) {
            return end.scalar("error")->number() < 1e-5;
          }};
}

KernelProfile kernel_profile_of(const Values& values, const Snapshot& /*snapshot*/) {
  double bytes = 0;  // Each matrix crosses to or from memory once, and each term is two operations.
  for (const Value& side : values.at("size").list()) bytes += sizeof(float) / (2 * side.number());
  return {.kernel_key = values.at("method") == "ladder" ? "" : "kernel",
          .plain_kernel = "coalesced",
          .answers = {"c"},
          .bytes = bytes,
          .operations = 1,
          .cost_note = values.at("kernel") == "tensor"
                           ? "The roof is that of the ordinary units. Tensor cores have a far higher one."
                           : ""};
}

std::unique_ptr<Simulation> create(Device& device, const Setup& setup) {
  const MatrixSettings settings = matrix_parameters().read(setup.parameters);
  return (settings.method == MatrixMethod::cleaving ? make_cleaving : make_whole_product)(device, settings,
                                                                                          setup.definitions);
}

}  // namespace

const SimulationType& simulation_type() {
  static const SimulationType type{
      .name = "matrix",
      .label = "Matrix multiplication",
      .timing = Timing(Timing::Kind::work),
      .work_unit = "FLOP",
      .parameters = matrix_parameters().parameters(),
      .fields = {{{"c", "C = A·B"}, FieldScale::diverging, "glow"},
                 {{"a", "A"}, FieldScale::diverging, "glow"},
                 {{"b", "B"}, FieldScale::diverging, "glow"}},
      .plots = {ladder_plot, rates_plot, timeline_plot, devices_plot, pieces_plot},
      .benchmarks = {{.name = "matrix",
                      .prepare = benchmark_case,
                      .tuned_for = {Backend::cuda, Backend::opencl, Backend::cpu},
                      .variants = {{"cuBLAS", {{"kernel", "cublas"}}},
                                   {"tiled", {{"kernel", "tiled"}}},
                                   {"coalesced", {{"kernel", "coalesced"}}},
                                   {"naive", {{"kernel", "naive"}}}}}},
      .kernel_profile = kernel_profile_of,
      .check_file = [](const std::string& path) { Recordings::load(path); },
      .create =
          [](Device& device, const Setup& setup) {
            return create_shared(device, setup, matrix_parameters().read(setup.parameters), create);
          }};
  return type;
}

}  // namespace warpglass::matrix
