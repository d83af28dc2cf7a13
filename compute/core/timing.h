// Timing: how a simulation's time passes, which decides how the window paces it and how a timeline drives it.
#pragma once

#include <cstdint>
#include <functional>
#include <utility>

namespace warpglass {

struct Setup;

class Timing {
 public:
  enum class Kind : std::uint8_t {
    /// A solver takes time steps, each from the one before. Its position is simulation time.
    time_steps,
    /// A search or a count is worth watching as it goes. Its position is the fraction of the work that is
    /// done. But if its set-up moves, it takes time steps as a solver does.
    work,
    /// A map is only worth seeing whole, so it is computed flat out, and its position too is a fraction.
    /// But if its set-up moves, its position is time, and it can jump to any moment with no steps between.
    map,
    /// Nothing is computed as time passes: it only drives diagrams, and can jump to any moment.
    animation,
  };

  Timing() = default;
  /// Only a map or work may have `moves`, which says whether a set-up changes with time.
  explicit Timing(Kind kind, std::function<bool(const Setup&)> moves = {})
      : kind_(kind), moves_(std::move(moves)) {}

  /// Whether the position is simulation time: in every set-up, or in this one.
  [[nodiscard]] bool is_always_timed() const { return kind_ == Kind::time_steps || is_animation(); }
  [[nodiscard]] bool is_timed(const Setup& setup) const {
    return is_always_timed() || (moves_ && moves_(setup));
  }
  /// Whether a checkpoint of this set-up can be taken at any moment, and given to another run.
  [[nodiscard]] bool is_resumable(const Setup& setup) const { return kind_ != Kind::map && is_timed(setup); }

  /// Whether it goes straight to the time that a goal names: in some set-up, or in this one.
  [[nodiscard]] bool can_jump() const { return is_animation() || (kind_ == Kind::map && moves_ != nullptr); }
  [[nodiscard]] bool jumps(const Setup& setup) const { return can_jump() && is_timed(setup); }

  /// Whether the window computes it as fast as it can, unless the scene says otherwise.
  [[nodiscard]] bool runs_flat_out() const { return kind_ == Kind::map; }
  /// If so, its clock and its rate mean nothing to the user, and are not shown.
  [[nodiscard]] bool is_animation() const { return kind_ == Kind::animation; }

 private:
  Kind kind_ = Kind::time_steps;
  std::function<bool(const Setup&)> moves_;
};

}  // namespace warpglass
