// The scene's buffers: how they are declared, filled from formulas, checked, and laid out as pictures.
#pragma once

#include "compute/formula/formula.h"
#include "compute/kernel_lab/settings.h"
#include "compute/kernel_lab/tracer/launch.h"

namespace warpglass::kernel_lab {

/// A buffer, with a formula of x, y, z and t for its elements.
struct BufferFormula {
  std::size_t buffer = 0;
  Formula formula;
};

struct Buffers {
  /// Throws InputError, with the key at fault, and allocates nothing.
  Buffers(const KernelSettings& settings, const Definitions& definitions);

  std::vector<BufferInfo> infos;
  std::vector<BufferFormula> initial_values;
  std::vector<std::pair<std::size_t, std::size_t>> swaps;

  [[nodiscard]] double bytes() const;
  [[nodiscard]] Contents filled() const;
  /// Whether the other has the same shapes and starts with the same values.
  [[nodiscard]] bool starts_like(const Buffers& other) const;
};

/// The buffers' names, with the likeliest result first. It is quick, and skips any line that it cannot read.
std::vector<std::string> buffer_names(const Values& parameters);
/// Throws InputError, suggesting the nearest name, if there is none.
std::size_t index_of_buffer(std::span<const BufferInfo> buffers, std::string_view name);

/// Reads lines such as `out = x + y`. Throws InputError.
std::vector<BufferFormula> read_assignments(std::string_view text, std::span<const BufferInfo> buffers,
                                            const Definitions& definitions);
/// The formula at every element, in the buffer's type.
ByteVector values_of(const BufferInfo& buffer, const Formula& formula, double time);
/// Stores the formula's value at one element.
void assign(ByteVector& bytes, const BufferInfo& buffer, std::size_t element, const Formula& formula,
            double time);
/// Rounds down, but not below a whole number that only rounding errors have missed.
double rounded_down(double value);

/// A buffer beside what it should hold.
struct Check {
  Check(std::size_t index, std::span<const BufferInfo> buffers, const Contents& contents,
        std::shared_ptr<const ByteVector> wanted, double tolerance);

  std::size_t buffer;
  std::shared_ptr<const ByteVector> expected;
  std::vector<bool> is_wrong;
  std::size_t wrong_count = 0;
  std::size_t first_wrong = 0;
  Word first_found = 0;  ///< What the buffer has there.
};

/// The rows and columns of a buffer's picture. A long 1D buffer is folded into rows, and a 3D one is stacked.
Size picture_size(const BufferInfo& buffer);

/// The buffer and index that a name such as out[3][5] stands for, if it is one of theirs.
std::optional<std::pair<std::size_t, std::size_t>> element_named(std::span<const BufferInfo> buffers,
                                                                 std::string_view name);

/// A value as it is shown to the user.
std::string value_text(Word word, Type type);

}  // namespace warpglass::kernel_lab
