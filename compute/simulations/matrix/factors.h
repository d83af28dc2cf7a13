// The two matrices to multiply, as the host holds them.
#pragma once

#include "compute/device/buffer.h"
#include "compute/formula/formula.h"
#include "compute/simulations/matrix/settings.h"

namespace warpglass::matrix {

/// A and B on the host, padded with zeros to whole blocks.
class Factors {
 public:
  /// B is stored in panels of `panel_columns`, each contiguous, so that one copy moves it. `pinned_by` is
  /// that of a HostArray. Throws InputError.
  Factors(const MatrixSettings& settings, const Definitions& definitions, Size3 padded, int panel_columns,
          Device* pinned_by = nullptr);

  /// The smallest padded size that the kernels can take.
  static Size3 padded_size(Size3 size);

  [[nodiscard]] Size3 size() const { return size_; }
  [[nodiscard]] bool is_pinned() const { return a_.is_pinned() && b_.is_pinned(); }
  [[nodiscard]] std::span<const float> rows_of_a(int first, int count) const;
  [[nodiscard]] std::span<const float> panel_of_b(int panel) const;
  [[nodiscard]] float a(int row, int k) const {
    return a_.span()[static_cast<std::size_t>(row) * depth_ + k];
  }
  [[nodiscard]] float b(int k, int column) const {
    return b_.span()[(static_cast<std::size_t>(column / panel_columns_) * depth_ + k) * panel_columns_ +
                     column % panel_columns_];
  }

  /// The largest magnitude in A and B.
  [[nodiscard]] float largest_entry() const;

  /// How far `found` is from that entry of the product in double, as a fraction of the sum of its terms'
  /// magnitudes.
  [[nodiscard]] double error_of(int row, int column, float found) const;

 private:
  Size3 size_;
  int depth_;
  int panel_columns_;
  HostArray<float> a_;
  HostArray<float> b_;
};

}  // namespace warpglass::matrix
