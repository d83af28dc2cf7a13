// Marches along each curve from a proven crossing, by a predictor and a corrector. A hash table of the
// finished segments tells in constant time whether a later seed is on a known curve.
#include "compute/simulations/geometry/patches/curves.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace warpglass::patches {
namespace {

/// How far a segment may stray from its curve: in the parameters, and in the scaled patches' space.
constexpr double chord_tolerance = 2e-6;
constexpr double on_curve_distance = 5 * chord_tolerance;
/// This keeps the length of even a tiny loop right to 1e-4.
constexpr double max_turn_radians = 0.04;
constexpr double longest_step = 1.0 / 128;
constexpr double shortest_step = 1e-8;
constexpr int max_points = 200'000;

struct Segment {
  Parameters from;
  Parameters to;

  [[nodiscard]] double distance_to(Parameters point) const {
    const Parameters along = to - from;
    const double fraction = dot(point - from, along) / std::max(dot(along, along), 1e-30);
    return length(from + std::clamp(fraction, 0.0, 1.0) * along - point);
  }
};

/// Segments, listed in each bucket of a 4D grid that their boxes reach.
class SegmentGrid {
 public:
  void add(const Segment& segment) {
    std::array<unsigned, 4> low{};
    std::array<unsigned, 4> high{};
    for (std::size_t i = 0; i < 4; ++i) {
      low[i] = bucket_of(std::min(segment.from[i], segment.to[i]) - on_curve_distance);
      high[i] = bucket_of(std::max(segment.from[i], segment.to[i]) + on_curve_distance);
    }
    for (unsigned a = low[0]; a <= high[0]; ++a) {
      for (unsigned b = low[1]; b <= high[1]; ++b) {
        for (unsigned c = low[2]; c <= high[2]; ++c) {
          for (unsigned d = low[3]; d <= high[3]; ++d) buckets_.emplace(key_of(a, b, c, d), segments_.size());
        }
      }
    }
    segments_.push_back(segment);
  }

  [[nodiscard]] bool covers(Parameters at) const {
    const auto [begin, end] =
        buckets_.equal_range(key_of(bucket_of(at[0]), bucket_of(at[1]), bucket_of(at[2]), bucket_of(at[3])));
    return std::any_of(begin, end, [&](const auto& entry) {
      return segments_[entry.second].distance_to(at) < on_curve_distance;
    });
  }

 private:
  static unsigned bucket_of(double value) { return static_cast<unsigned>(std::clamp(value, 0.0, 1.0) * 255); }
  static unsigned key_of(unsigned a, unsigned b, unsigned c, unsigned d) {
    return a | b << 8 | c << 16 | d << 24;
  }

  std::vector<Segment> segments_;
  std::unordered_multimap<unsigned, std::size_t> buckets_;
};

/// How far a point is outside the two domains.
double overshoot(Parameters at) {
  double most = 0;
  for (const double value : at.values) most = std::max({most, -value, value - 1});
  return most;
}

/// How a step compares with the longest that keeps the tolerances. Above 1, it was too long.
double step_excess(const Crossing& from, const Crossing& to, Parameters predicted, double step) {
  const double turn = length(to.tangent - from.tangent);
  const Point3 swerve = to.velocity - from.velocity;
  const double sagitta =
      std::max(length(to.at - predicted) / 4, std::max(turn, std::sqrt(dot(swerve, swerve))) * step / 8);
  return std::max(turn / max_turn_radians, std::sqrt(sagitta / chord_tolerance));
}

/// A self-intersection runs smoothly through a pinch point, and then goes back along itself with its sheets
/// exchanged. So no step may close more than three quarters of the distance between the sheets.
bool passes_pinch(Parameters from, Parameters to) {
  const Parameters apart = from - from.swapped();
  return dot(apart, to - to.swapped()) < 0.25 * dot(apart, apart);
}

class CurveTracer {
 public:
  explicit CurveTracer(const CrossingEquations& equations) : equations_(&equations) {}

  [[nodiscard]] bool has_room() const { return points_ < max_points; }
  [[nodiscard]] bool is_known(Parameters at) const {
    return known_.covers(at) || (equations_->is_self() && known_.covers(at.swapped()));
  }

  Curve trace(const Crossing& start) {
    Curve curve{.points = {start}};
    march(curve, 1);
    if (!curve.is_closed) {
      std::ranges::reverse(curve.points);
      march(curve, -1);
    }
    for (std::size_t i = 1; i < curve.points.size(); ++i)
      known_.add({curve.points[i - 1].at, curve.points[i].at});
    return curve;
  }

 private:
  static constexpr double edge_tolerance = 1e-9;

  /// Extends the curve from its last point, along the tangents or against them, as far as it goes.
  void march(Curve& curve, double sense) {
    const Crossing start = curve.points.back();
    for (double step = longest_step / 8; step > shortest_step && has_room();) {
      const Crossing from = curve.points.back();
      const Parameters predicted = from.at + sense * step * from.tangent;
      std::optional<Crossing> next = equations_->solve(predicted, from.tangent.largest());
      if (next && equations_->is_self() && passes_pinch(from.at, next->at)) next.reset();
      // A step past a tangency, or onto another branch, reverses the tangent and so is refused here.
      const double excess = next ? step_excess(from, *next, predicted, step) : unlimited;
      const bool leaves = next && overshoot(next->at) > 0;
      if (next && leaves && excess <= 1) next = on_edge(from, *next);
      if (!next || !(excess <= 1)) {
        step /= 2;
        continue;
      }
      curve.is_closed = sense > 0 && dot(start.at - from.at, from.tangent) > 0 &&
                        dot(start.tangent, from.tangent) > 0.99 &&
                        Segment{from.at, next->at}.distance_to(start.at) < on_curve_distance;
      curve.points.push_back(curve.is_closed ? start : *next);
      ++points_;
      if (curve.is_closed || leaves) return;
      // Curves meet only at singular points.
      if (is_known(next->at)) break;
      step = std::min(step * std::min(0.85 / excess, 2.0), longest_step);
    }
    if (has_room()) end_at_singularity(curve);
  }

  /// Where the curve leaves a domain, between a point inside and one outside.
  [[nodiscard]] std::optional<Crossing> on_edge(const Crossing& inside, const Crossing& outside) const {
    double fraction = unlimited;
    std::size_t first_out = 0;
    for (std::size_t i = 0; i < 4; ++i) {
      const double edge = std::clamp(outside.at[i], 0.0, 1.0);
      const double reached = (edge - inside.at[i]) / (outside.at[i] - inside.at[i]);
      if (edge == outside.at[i] || reached >= fraction) continue;
      fraction = reached;
      first_out = i;
    }
    Parameters guess = inside.at + fraction * (outside.at - inside.at);
    guess[first_out] = std::clamp(outside.at[first_out], 0.0, 1.0);
    std::optional<Crossing> end = equations_->solve(guess, first_out);
    if (!end || overshoot(end->at) > edge_tolerance ||
        Segment{inside.at, outside.at}.distance_to(end->at) > on_curve_distance)
      return std::nullopt;
    for (double& value : end->at.values) value = std::clamp(value, 0.0, 1.0);
    return end;
  }

  /// At a pinch point, the two sheets of a self-intersection become one. It lies midway between them.
  void end_at_singularity(Curve& curve) const {
    Crossing& end = curve.points.back();
    // A curve that only grazes an edge can stall there too.
    if (std::ranges::none_of(end.at.values, [](double value) { return std::abs(value - 0.5) > 0.5 - 1e-7; }))
      ++curve.singular_ends;
    if (equations_->is_self() && length(end.at - end.at.swapped()) < 1e-4)
      end.at = 0.5 * (end.at + end.at.swapped());
  }

  const CrossingEquations* equations_;
  SegmentGrid known_;
  int points_ = 0;
};

/// Pairs gather round a curve's ends, where Newton's method leaves the domain or meets the singularity.
bool is_by_an_end(const Curves& curves, Parameters at, double reach, bool is_self) {
  const auto is_near = [&](const Crossing& end) {
    return length(end.at - at) < reach || (is_self && length(end.at.swapped() - at) < reach);
  };
  return std::ranges::any_of(curves.list, [&](const Curve& curve) {
    return !curve.is_closed && (is_near(curve.points.front()) || is_near(curve.points.back()));
  });
}

}  // namespace

Curves trace_curves(const CrossingEquations& equations, std::span<const CrossingSeed> seeds, double width) {
  Curves curves;
  CurveTracer tracer(equations);
  const auto widened = [](std::span<const float, 4> at) { return Parameters{{at[0], at[1], at[2], at[3]}}; };
  struct Unproven {
    Parameters centres;
    std::optional<Parameters> crossing;  ///< A later seed may yet prove the curve that it is on.
  };
  std::vector<Unproven> unproven;
  for (const CrossingSeed& seed : seeds) {
    std::optional<Crossing> polished;
    if (seed.has_converged != 0) {
      if (tracer.is_known(widened(seed.at))) continue;
      polished = equations.solve(widened(seed.at));
    }
    if (!polished) {
      unproven.push_back({widened(seed.centres)});
    } else if (tracer.is_known(polished->at)) {
      continue;
    } else if (tracer.has_room() && equations.proves(*polished)) {
      curves.list.push_back(tracer.trace(*polished));
    } else {
      unproven.push_back({widened(seed.centres), polished->at});
    }
  }
  const double reach = std::max(0.05, 4 * width);
  curves.unexplained_pairs = static_cast<int>(std::ranges::count_if(unproven, [&](const Unproven& pair) {
    return !(pair.crossing && tracer.is_known(*pair.crossing)) &&
           !is_by_an_end(curves, pair.centres, reach, equations.is_self());
  }));
  curves.ran_out_of_points = !tracer.has_room();
  return curves;
}

}  // namespace warpglass::patches
