// Gives each parameter of the matrix simulation its label, limits and help.
#include "compute/simulations/matrix/settings.h"

namespace warpglass::matrix {
namespace {

bool cleaves(const Values& values) { return values.at("method") == "cleaving"; }

ParameterTable<MatrixSettings> make_table() {
  ParameterTable<MatrixSettings> table;
  table.group("Method");
  table.add(&MatrixSettings::method, {.name = "method",
                                      .label = "Method",
                                      .help = "The whole product with one kernel; or with each kernel in "
                                              "turn; or in blocks, from panels that fit a memory budget.",
                                      .effect = Effect::reallocate,
                                      .choices = {"whole", "ladder", "cleaving"}});
  table.add(&MatrixSettings::kernel,
            {.name = "kernel",
             .label = "Kernel",
             .help = "Coalesced swaps the naive kernel's indices, tiled works in shared memory, and blocked "
                     "in registers too. cuBLAS is NVIDIA's library. Tensor uses the tensor cores, on entries "
                     "rounded to half precision.",
             .choices = {"naive", "coalesced", "tiled", "blocked", "cublas", "tensor"},
             .applies = [](const Values& values) { return values.at("method") != "ladder"; }});
  table.add(&MatrixSettings::memory_megabytes,
            {.name = "memory",
             .label = "Memory",
             .unit = "MB",
             .help = "The most that the panels and blocks may take on the device.",
             .effect = Effect::reallocate,
             .limits = {0.001, 1e9},
             .slider = {4, 4000},
             .logarithmic = true,
             .applies = cleaves});
  table.add(&MatrixSettings::overlap,
            {.name = "overlap",
             .label = "Overlap",
             .help = "Copy the next panel in, and the last block out, while the kernel runs.",
             .applies = cleaves});
  table.add(
      &MatrixSettings::pinned,
      {.name = "pinned",
       .label = "Pinned memory",
       .help = "Keep the matrices in host memory that cannot be paged out, which a GPU copies much faster.",
       .effect = Effect::reallocate,
       .applies = cleaves});
  const auto for_ladder = [](Parameter parameter) {
    parameter.applies = [](const Values& values) { return values.at("method") == "ladder"; };
    return parameter;
  };
  table.add(&MatrixSettings::timings, for_ladder(timings_parameter()));
  table.add(&MatrixSettings::results, for_ladder(results_parameter()));
  table.group("Matrices");
  table.add(&MatrixSettings::size, {.name = "size",
                                    .label = "Size",
                                    .help = "[m, k, n]: A is m × k, and B is k × n.",
                                    .effect = Effect::reallocate,
                                    .limits = {1, 65'408}});
  table.add(
      &MatrixSettings::a,
      {.name = "a",
       .label = "A",
       .help = "An entry, from its column x and its row y. Each is the middle of its share of 0 to 1."});
  table.add(&MatrixSettings::b, {.name = "b", .label = "B", .help = "An entry, as for A."});
  table.add(&MatrixSettings::pixels,
            {.name = "pixels",
             .label = "Pixels",
             .help = "A field with more rows or columns than this has every second one, or third, and so on.",
             .effect = Effect::reallocate,
             .limits = {1, 65'408},
             .slider = {64, 4096},
             .logarithmic = true});
  add_sharing_parameters(table);
  return table;
}

}  // namespace

const ParameterTable<MatrixSettings>& matrix_parameters() {
  static const ParameterTable<MatrixSettings> table = make_table();
  return table;
}

std::string name_of(MatrixKernel kernel) {
  return find_parameter(matrix_parameters().parameters(), "kernel")
      .choices.at(static_cast<std::size_t>(kernel));
}

}  // namespace warpglass::matrix
