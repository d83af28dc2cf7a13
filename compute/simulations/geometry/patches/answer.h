// Answer: what a whole search found, as a verdict, sentences and tables.
#pragma once

#include <string>

#include "compute/data/snapshot.h"
#include "compute/simulations/geometry/patches/curves.h"
#include "compute/simulations/geometry/patches/pair_search.h"

namespace warpglass::patches {

inline const Quantity pairs_plot{"pairs", "Pairs of cells"};

enum class Verdict : std::uint8_t { clear, intersects, undecided };
std::string name_of(Verdict verdict);

struct Answer {
  /// Runs the whole search.
  Answer(PairSearch& search, std::shared_ptr<const Problem> asked, int levels);

  [[nodiscard]] Verdict verdict() const;
  /// A sentence that says what the verdict rests on.
  [[nodiscard]] std::string reason() const;
  /// A sentence that says why there may be more than the curves show. It is empty if nothing suggests that.
  [[nodiscard]] std::string doubt() const;
  /// How many pairs of cells there are at that level, surviving or not.
  [[nodiscard]] double all_pairs(int level) const;

  [[nodiscard]] std::vector<Scalar> scalars() const;
  [[nodiscard]] Table curves_table() const;
  [[nodiscard]] Table pairs_table() const;

  std::shared_ptr<const Problem> problem;
  Refinement refinement;
  Curves curves;
};

/// A whole number with commas, as in "2,544".
std::string with_commas(double count);

}  // namespace warpglass::patches
