// Prints and compiles the kernel for a formula, and launches it.
#include "compute/simulations/geometry/algebraic/caster.h"

#include <algorithm>
#include <cmath>

#include "compute/base/format.h"
#include "compute/device/launch.h"

namespace warpglass::algebraic {
namespace {

/// A longer formula would keep the compiler busy for many seconds.
constexpr double max_printed_cost = 5000;

constexpr std::string_view printed_head = R"(
__device__ INLINE_IF_PRINTED inline const Real* {}(
    int query, int step_count, GLOBAL_MEM const SurfaceStep* steps, GLOBAL_MEM const Real* numbers, {}
    const Real* ends, Real* w) {{
)";

std::string printed_step(const SurfaceCode& code, const SurfaceStep& step) {
  if (!code.is_polynomial())
    return formatted("  formula_step(query, {}, w + {}, w + {}, w + {}, w + {}, {}, numbers, grids, ends);\n",
                     step.operation, step.out, step.a, step.b, step.c, step.number);
  if (step.operation == POLYNOMIAL_COORDINATE)
    return formatted("  load_coordinate(query, {}, ends, w + {});\n", step.a, step.out);
  return formatted("  polynomial_step(query, {}, w + {}, w + {}, {}, w + {}, {}, numbers + {});\n",
                   step.operation, step.out, step.a, step.degree_a, step.b, step.degree_b, step.number);
}

}  // namespace

CastOptions options_for(const SurfaceCode& code, double zoom) {
  // Below 2^-22 of a ray, a float could no longer tell the ends of a piece apart.
  const int closer = std::clamp(static_cast<int>(std::ceil(std::log2(zoom) - 0.5)), 0, 6);
  return {.step_count = static_cast<int>(code.steps.size()),
          .degree = code.degree,
          .max_level = code.is_polynomial() ? 16 + closer : 12,
          .difference_step = std::ldexp(1e-3F, -closer)};
}

std::string kernel_source(const SurfaceCode& code, bool is_double, Kernels kernels) {
  const bool is_printed = kernels == Kernels::tuned && code.cost <= max_printed_cost;
  std::string text = is_printed ? "#define IS_PRINTED\n" : "";
  if (is_double)
    text += "#ifdef __OPENCL_C_VERSION__\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n";
  text += formatted(
      "typedef {} Real;\ntypedef Real Coefficient;\n#define WORKSPACE_SIZE {}\n#define DEGREE {}\n"
      "#include \"compute/simulations/geometry/algebraic/{}_kernels.h\"\n",
      is_double ? "double" : "float", code.workspace_size, code.degree,
      code.is_polynomial() ? "root" : "crossing");
  if (!is_printed) return text;
  text += formatted(printed_head, code.is_polynomial() ? "evaluate_polynomial" : "evaluate_formula",
                    code.is_polynomial() ? "" : "GLOBAL_MEM const float* grids,");
  for (const SurfaceStep& step : code.steps) text += printed_step(code, step);
  return text + formatted("  return w + {};\n}}\n", code.steps.back().out);
}

RayCaster::RayCaster(Device& device, std::shared_ptr<const SurfaceCode> code, bool is_double, Kernels kernels)
    : device_(&device), code_(std::move(code)), is_double_(is_double), kernels_(kernels) {
  if (device.backend() == Backend::cpu) return;
  program_ = device.compile(kernel_source(*code_, is_double, kernels));
  steps_ = Buffer<SurfaceStep>(device, code_->steps);
  const std::vector<float> floats(code_->numbers.begin(), code_->numbers.end());
  numbers_ = Buffer<std::byte>(
      device, is_double ? std::as_bytes(std::span(code_->numbers)) : std::as_bytes(std::span(floats)));
  grids_ = Buffer<float>(device, code_->grids);
}

void RayCaster::cast(CastOptions options, const Buffer<SurfaceRay>& rays, int count,
                     Buffer<SurfaceHit>& hits) const {
  const auto size = static_cast<std::size_t>(count);
  if (!program_) {
    logged(nullptr,
           {code_->is_polynomial() ? "cast_at_polynomial" : "cast_at_formula",
            plain_layout({count, 1}, {128, 1})},
           [&] {
             cast_on_cpu(*code_, is_double_, kernels_, options, {rays.data(), size}, {hits.data(), size});
           });
  } else if (code_->is_polynomial()) {
    launch(*program_, "cast_at_polynomial", {count, 1}, options, steps_, numbers_, rays, hits);
  } else {
    launch(*program_, "cast_at_formula", {count, 1}, options, steps_, numbers_, grids_, rays, hits);
  }
}

int RayCaster::max_rays() const {
  // A CPU's batch stays in its cache. A GPU's suits usual rays, and a BatchSizer cuts it for hard ones.
  const double most = device_->processor() == Processor::cpu ? 1 << 15 : 1 << 21;
  const double work_per_ray = code_->cost * (code_->is_polynomial() ? 4 : 40) * (is_double_ ? 8 : 1);
  return 512 * static_cast<int>(std::clamp(device_->max_work_per_launch() / work_per_ray, 512.0, most) / 512);
}

}  // namespace warpglass::algebraic
