// Thins the matrices to pictures, and checks a random sample of C against sums in double.
#include "compute/simulations/matrix/outputs.h"

#include <cmath>

#include "compute/base/format.h"
#include "compute/device/random_kernels.h"
#include "compute/simulations/matrix/matrix.h"
#include "compute/simulations/matrix/tensor_cores.h"

namespace warpglass::matrix {

MatrixOutputs::MatrixOutputs(Device& device, const MatrixSettings& settings,
                             std::shared_ptr<const Factors> factors)
    : device_(device.shared_from_this()),
      factors_(std::move(factors)),
      stride_((std::max({settings.size.x, settings.size.y, settings.size.z}) + settings.pixels - 1) /
              settings.pixels) {
  if (settings.method != MatrixMethod::ladder && settings.kernel == MatrixKernel::tensor &&
      factors_->largest_entry() > max_half)
    throw InputError("kernel", formatted("the tensor kernel rounds to half precision, which ends at {}, but "
                                         "A or B has an entry of size {}",
                                         max_half, factors_->largest_entry()));
  const bool is_ladder = settings.method == MatrixMethod::ladder;
  for (const MatrixKernel kernel : {MatrixKernel::tiled, MatrixKernel::blocked}) {
    if (!is_ladder && kernel != settings.kernel) continue;
    if (const std::string obstacle = Multiplier::block_obstacle(device, kernel); !obstacle.empty())
      notes_.push_back(formatted(
          "{}, since {}.", is_ladder ? "A rung is left out" : "The coalesced kernel is used", obstacle));
  }
  const auto picture_of = [this](std::size_t which, Size entries, float (Factors::*entry)(int, int) const) {
    std::vector<float> pixels;
    for (int row = 0; row < entries.y; row += stride_) {
      for (int column = 0; column < entries.x; column += stride_)
        pixels.push_back((*factors_.*entry)(row, column));
    }
    return field_of(which, entries, pixels);
  };
  const auto [rows, depth, columns] = settings.size;
  a_ = picture_of(1, {depth, rows}, &Factors::a);
  b_ = picture_of(2, {columns, depth}, &Factors::b);
  for (unsigned sample = 0; sample < 300; ++sample) {
    const auto row = static_cast<int>(random_bits(1, sample, 0) % rows);
    const auto column = static_cast<int>(random_bits(1, sample, 1) % columns);
    double sum = 0;
    for (int k = 0; k < depth; ++k) sum += factors_->a(row, k) * factors_->b(k, column);
    range_ = {std::min(range_.low, sum), std::max(range_.high, sum)};
  }
}

Field MatrixOutputs::field_of(std::size_t which, Size entries, std::span<const float> pixels) const {
  const auto values = std::make_shared<const Buffer<float>>(*device_, pixels);
  return {.info = &simulation_type().fields.at(which),
          .size = sampled(entries),
          .extent = {{0, 1.0 * entries.x}, {0, 1.0 * entries.y}},
          .values = values,
          .range = device_->range(*values, nullptr),
          .legend = {.axes = {"column", "row"}, .is_pixelated = true}};
}

double MatrixOutputs::error_of(std::span<const float> pixels) const {
  const Size size = size_of_c();
  double largest = NAN;
  for (unsigned sample = 0; sample < 200; ++sample) {
    const std::size_t pixel = sample == 0 ? pixels.size() - 1 : random_bits(2, sample, 0) % pixels.size();
    if (!std::isnan(pixels[pixel]))
      largest =
          std::fmax(largest, factors_->error_of(static_cast<int>(pixel / size.x) * stride_,
                                                static_cast<int>(pixel % size.x) * stride_, pixels[pixel]));
  }
  return largest;
}

Snapshot MatrixOutputs::snapshot(const Progress& progress, std::span<const float> pixels, double flop,
                                 Seconds time) const {
  Field c = field_of(0, {factors_->size().z, factors_->size().x}, pixels);
  c.range = range_;
  return {.progress = progress,
          .fields = {c, a_, b_},
          .scalars = {{{"flop_rate", "FLOP a second"}, std::round(flop / time.count())},
                      {{"seconds", "Time", "s"}, time.count()},
                      {{"error", "Error"}, progress.complete ? error_of(pixels) : NAN}},
          .notes = notes_};
}

Multiplier multiplier_for_partner(Device& device, MatrixKernel kernel) {
  for (const MatrixKernel each : {kernel, MatrixKernel::blocked, MatrixKernel::coalesced}) {
    if (const std::optional<Multiplier> found = Multiplier::find(device, each)) return *found;
  }
  throw std::logic_error("every device has the coalesced kernel");
}

Multiplier chosen_multiplier(Device& device, const MatrixSettings& settings) {
  if (const std::optional<Multiplier> found = Multiplier::find(device, settings.kernel)) return *found;
  if (!Multiplier::block_obstacle(device, settings.kernel).empty()) {
    if (const std::optional<Multiplier> plain = Multiplier::find(device, MatrixKernel::coalesced))
      return *plain;
  }
  if (settings.kernel == MatrixKernel::tensor)
    throw InputError("kernel",
                     "the tensor kernel needs the tensor cores of an NVIDIA GPU, and the CUDA back end");
  throw InputError("kernel",
                   settings.kernel == MatrixKernel::cublas
                       ? "cuBLAS needs the CUDA back end, and libcublas.so.13 on the library path; the "
                         "manual's page on installing says how to get it"
                       : "the tiled kernel needs a block's shared memory, which the CPU's back end lacks");
}

}  // namespace warpglass::matrix
