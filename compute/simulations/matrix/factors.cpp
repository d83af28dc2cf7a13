// Evaluates the scene's formulas for A and B, and refuses entries that float32 cannot multiply.
#include "compute/simulations/matrix/factors.h"

#include <cmath>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/formula/evaluator.h"
#include "compute/simulations/matrix/matrix_kernels.h"

namespace warpglass::matrix {
namespace {

std::vector<float> cell_centres(int count) {
  std::vector<float> centres(count);
  for (int i = 0; i < count; ++i) centres[i] = static_cast<float>((i + 0.5) / count);
  return centres;
}

/// Writes columns `first` onwards of a matrix, at most `pitch` of them.
void fill(float* entries, int pitch, const Formula& formula, Size size, int first) {
  constexpr int band = 1024;
  const std::vector<float> xs = cell_centres(size.x);
  const std::vector<float> ys = cell_centres(size.y);
  const std::span columns = std::span(xs).subspan(first, std::min(pitch, size.x - first));
  for (int top = 0; top < size.y; top += band) {
    const std::vector<float> values =
        evaluate_on_grid<float>(formula, columns, std::span(ys).subspan(top, std::min(band, size.y - top)));
    const auto bad =
        std::ranges::find_if_not(values, [](float value) { return std::isfinite(value); }) - values.begin();
    if (bad < std::ssize(values))
      throw InputError(formatted("row {}, column {} is {}, which is no finite float32",
                                 top + bad / std::ssize(columns), first + bad % std::ssize(columns),
                                 values[bad]));
    for (std::size_t row = 0; row * columns.size() < values.size(); ++row)
      std::copy_n(&values[row * columns.size()], columns.size(), entries + (top + row) * pitch);
  }
}

}  // namespace

Factors::Factors(const MatrixSettings& settings, const Definitions& definitions, Size3 padded,
                 int panel_columns, Device* pinned_by)
    : size_(settings.size),
      depth_(padded.y),
      panel_columns_(panel_columns),
      a_(static_cast<std::size_t>(padded.x) * depth_, pinned_by),
      b_(static_cast<std::size_t>(padded.z) * depth_, pinned_by) {
  const std::vector<std::string> variables{"x", "y"};
  const Definitions on_unit_square = definitions.over({{0, 1}, {0, 1}});
  const Formula a = with_error_key("a", [&] { return Formula(settings.a.text, variables, on_unit_square); });
  const Formula b = with_error_key("b", [&] { return Formula(settings.b.text, variables, on_unit_square); });
  with_error_key("a", [&] { fill(a_.span().data(), depth_, a, {size_.y, size_.x}, 0); });
  for (int first = 0; first < size_.z; first += panel_columns)
    with_error_key("b", [&] {
      fill(&b_.span()[static_cast<std::size_t>(first) * depth_], panel_columns, b, {size_.z, size_.y}, first);
    });
  const auto largest = [](std::span<const float> entries) {
    return std::abs(double{std::ranges::max(entries, {}, [](float entry) { return std::abs(entry); })});
  };
  if (const double term = largest(a_.span()) * largest(b_.span());
      term * size_.y > 3e38 || (term > 0 && term < 1e-31))
    throw InputError(
        "b", formatted("the product's terms reach {:.3g}, which float32 cannot sum; scale a or b", term));
}

Size3 Factors::padded_size(Size3 size) {
  const auto rounded_up = [](int count, int step) { return (count + step - 1) / step * step; };
  return {rounded_up(size.x, MATRIX_BLOCK), rounded_up(size.y, MATRIX_DEPTH),
          rounded_up(size.z, MATRIX_BLOCK)};
}

std::span<const float> Factors::rows_of_a(int first, int count) const {
  return a_.span().subspan(static_cast<std::size_t>(first) * depth_,
                           static_cast<std::size_t>(count) * depth_);
}

std::span<const float> Factors::panel_of_b(int panel) const {
  const std::size_t entries = static_cast<std::size_t>(depth_) * panel_columns_;
  return b_.span().subspan(panel * entries, entries);
}

float Factors::largest_entry() const {
  float largest = 0;
  for (const std::span<const float> entries : {a_.span(), b_.span()}) {
    for (const float entry : entries) largest = std::max(largest, std::abs(entry));
  }
  return largest;
}

double Factors::error_of(int row, int column, float found) const {
  double sum = 0;
  double magnitudes = 1e-37;
  for (int k = 0; k < size_.y; ++k) {
    const double term = static_cast<double>(a(row, k)) * b(k, column);
    sum += term;
    magnitudes += std::abs(term);
  }
  return std::abs(found - sum) / magnitudes;
}

}  // namespace warpglass::matrix
