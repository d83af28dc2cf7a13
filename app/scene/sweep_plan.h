// The runs of a sweep: every combination of some keys' values.
#pragma once

#include "app/scene/scene.h"

namespace warpglass {

/// Runs are numbered from 0, with the last axis changing fastest.
class SweepPlan {
 public:
  struct Axis {
    std::string key;
    Parameter parameter;
    std::vector<Value> values;
    bool logarithmic = false;
  };
  static constexpr std::size_t max_runs = 1'000'000;

  /// Each axis is KEY=FROM:TO:COUNT, KEY=FROM:TO:COUNT:log or KEY=A,B,C. Throws InputError. A number that is
  /// only out of range is let through, to fail its own runs, unless the whole axis is.
  SweepPlan(const Scene& scene, std::span<const std::string> axes);

  /// Reads an axis whose key takes files. For any other key, the result has no values.
  static Axis files_of(const Scene& scene, const std::string& text);

  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  [[nodiscard]] std::size_t runs() const { return runs_; }
  /// Which of an axis's values a run has.
  [[nodiscard]] std::size_t index_on(std::size_t axis, std::size_t run) const;
  [[nodiscard]] Values values_of(std::size_t run) const;
  /// The scene of one run. Throws InputError.
  [[nodiscard]] Scene applied(Scene scene, std::size_t run) const;

 private:
  std::vector<Axis> axes_;
  std::size_t runs_ = 1;
};

/// An axis over the key's slider, or all its choices. Nothing if it has neither.
std::optional<std::string> usual_axis(const Scene& scene, const std::string& key);

}  // namespace warpglass
