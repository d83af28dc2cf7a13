// A vectorised interpreter: it chooses each node's operation once, and then loops over all the lanes.
#include "compute/formula/evaluator.h"

#include <algorithm>
#include <cmath>

#include "compute/device/cpu/loops.h"

// The C library has vector versions of these, in libmvec, good to four units in the last place. Its own
// header tells the compiler so only under -ffast-math, which would break NaN. The double versions stay
// scalar, so that an initial condition has the same bits on every processor.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {
#pragma omp declare simd notinbranch
float sinf(float) noexcept;
#pragma omp declare simd notinbranch
float cosf(float) noexcept;
#pragma omp declare simd notinbranch
float expf(float) noexcept;
#pragma omp declare simd notinbranch
float logf(float) noexcept;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace warpglass {

template <class T>
Evaluator<T>::Evaluator(const Formula& formula)
    : formula_(&formula), nodes_(formula.nodes()), values_(nodes_.size()) {
  node_of_variable_.fill(-1);
  for (int i = 0; i < std::ssize(nodes_); ++i) {
    if (nodes_[i].operation == Operation::variable) node_of_variable_.at(nodes_[i].index) = i;
    *lanes_of(i) = static_cast<T>(nodes_[i].value);
  }
}

template <class T>
void Evaluator<T>::set(int variable, T value) {
  const unsigned bit = 1U << variable;
  stale_ = stale_ || (varying_ & bit) != 0;
  varying_ &= ~bit;
  changed_ |= bit;
  if (node_of_variable_[variable] >= 0) *lanes_of(node_of_variable_[variable]) = value;
}

template <class T>
void Evaluator<T>::set(int variable, std::span<const T> values) {
  const unsigned bit = 1U << variable;
  stale_ = stale_ || (varying_ & bit) == 0 || values.size() != lanes_;
  varying_ |= bit;
  changed_ |= bit;
  lanes_ = values.size();
  if (node_of_variable_[variable] >= 0) std::ranges::copy(values, lanes_of(node_of_variable_[variable]));
}

template <class T>
void Evaluator<T>::run_node(int index) {
  const Formula::Node& node = nodes_[index];
  // A node that is the same in every lane holds just one SIMD vector, which is read with a stride of zero.
  const auto stride_of = [&](int other) { return (nodes_[other].depends_on & varying_) != 0 ? width : 0; };
  T* result = lanes_of(index);
  if (operand_count(node.operation) == 0 && stride_of(index) == 0) std::fill_n(result, width, T{*result});
  // The loop always takes whole vectors. The scalar sin can differ from the vector one in its last bit, and
  // then sin(x) and sin(y) would differ where x equals y.
  const T* const end = result + (stride_of(index) > 0 ? lanes_ : 1);
  const auto [first, second, third] = node.operands;
  const T* a = lanes_of(first);
  const T* b = lanes_of(second);
  const T* c = lanes_of(third);
  const std::array strides{stride_of(first), stride_of(second), stride_of(third)};
  formula_->visit<T>(node, [&](auto apply) {
    for (; result < end; result += width, a += strides[0], b += strides[1], c += strides[2]) {
      cpu::for_each_lane(0, width, [&](int lane) { result[lane] = apply(a[lane], b[lane], c[lane]); });
    }
  });
}

template <class T>
std::span<const T> Evaluator<T>::run() {
  const auto count = static_cast<int>(nodes_.size());
  cpu::vectorised([&] {
    for (int i = 0; i < count; ++i) {
      if (stale_ || (nodes_[i].depends_on & changed_) != 0) run_node(i);
    }
  });
  stale_ = false;
  changed_ = 0;
  T* result = lanes_of(count - 1);
  if ((nodes_.back().depends_on & varying_) == 0) std::fill_n(result, lanes_, T{*result});
  return {result, lanes_};
}

template <class T>
std::vector<T> evaluate_on_grid(const Formula& formula, std::span<const T> xs, std::span<const T> ys,
                                std::span<const std::span<const T>> others) {
  std::vector<T> results(xs.size() * ys.size());
  cpu::parallel_for(ys.size(), 32, [&](std::size_t first_row, std::size_t end_row) {
    Evaluator<T> evaluator(formula);
    for (std::size_t x = 0; x < xs.size(); x += Evaluator<T>::max_lanes) {
      const std::size_t lanes = std::min(Evaluator<T>::max_lanes, xs.size() - x);
      evaluator.set(0, xs.subspan(x, lanes));
      for (std::size_t y = first_row; y < end_row; ++y) {
        const std::size_t first = y * xs.size() + x;
        evaluator.set(1, ys[y]);
        for (int k = 0; k < std::ssize(others); ++k) {
          if (others[k].size() > 1) {
            evaluator.set(2 + k, others[k].subspan(first, lanes));
          } else if (y == first_row) {
            evaluator.set(2 + k, others[k].front());
          }
        }
        std::ranges::copy(evaluator.run(), &results[first]);
      }
    }
  });
  return results;
}

template class Evaluator<float>;
template class Evaluator<double>;
template std::vector<float> evaluate_on_grid(const Formula&, std::span<const float>, std::span<const float>,
                                             std::span<const std::span<const float>>);
template std::vector<double> evaluate_on_grid(const Formula&, std::span<const double>,
                                              std::span<const double>,
                                              std::span<const std::span<const double>>);

}  // namespace warpglass
