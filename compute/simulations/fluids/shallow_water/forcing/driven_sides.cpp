// Evaluates the inflow, the level and the wave on each boundary face. Faces with the same values share a
// channel.
#include "compute/simulations/fluids/shallow_water/forcing/driven_sides.h"

#include <map>

#include "compute/base/format.h"
#include "compute/formula/separation.h"

namespace warpglass::shallow_water {
namespace {

struct EdgeFace {
  int index;         ///< See face_index.
  std::size_t cell;  ///< The number of the cell just inside the face.
  Rectangle ends;    ///< The face from end to end. Its width or its height is zero.
};

std::vector<EdgeFace> faces_of_kind(const Ground& ground, int kind) {
  std::vector<EdgeFace> faces;
  for (int side = 0; side < SIDES; ++side) {
    if (std::span(ground.boundaries.kind)[side] != kind) continue;
    const int count = cells_along(ground.grid, side);
    for (int along = 0; along < count; ++along) {
      const auto end = [&](int node) {
        const Point fraction{inward_sign(side) > 0 ? 0.0 : 1.0, 1.0 * node / count};
        return ground.domain.extent.at(is_vertical(side) != 0 ? fraction : Point{fraction.y, fraction.x});
      };
      faces.push_back({face_index(ground.grid, side, along),
                       ground.cell_number(cell_from_side(ground.grid, side, along, 0)),
                       {{end(along).x, end(along + 1).x}, {end(along).y, end(along + 1).y}}});
    }
  }
  return faces;
}

/// Parses a side's formula. If no side is of that kind, the text is ignored, and need not be valid.
Formula side_formula(const Ground& ground, const char* key, int kind, const std::string& text) {
  const bool is_used = std::ranges::count(ground.boundaries.kind, kind) > 0;
  Formula formula = water_formula(key, is_used ? text : "0", ground.definitions);
  if (formula.depends_on(variable_bed))
    throw InputError(key, "it is a formula of x, y and t, and cannot use bed");
  return formula;
}

double value_at(const Formula& formula, Point position, double time) {
  return formula(std::array{position.x, position.y, time, 0.0});
}

[[noreturn]] void refuse(const char* key, double value, Point position, double time, const char* demand) {
  throw InputError(key, formatted("it is {:.6g} at x = {:.6g}, y = {:.6g}, t = {:.6g}, but must be {}",
                                  std::isnan(value) ? NAN : value, position.x, position.y, time, demand));
}

}  // namespace

Inflows::Inflows(const Ground& ground, const std::string& formula, int first_channel,
                 std::span<SideFace> faces)
    : ground_(&ground), formula_(side_formula(ground, "inflow", BOUNDARY_INFLOW, formula)) {
  const std::optional<std::vector<SeparatedTerm>> separate = separated(formula_, variable_t);
  const std::vector<SeparatedTerm> terms = separate.value_or(std::vector<SeparatedTerm>{});
  is_separated_ = separate.has_value();
  for (const SeparatedTerm& term : terms) rates_.push_back(term.of_time);
  const std::vector<EdgeFace> own = faces_of_kind(ground, BOUNDARY_INFLOW);
  std::map<std::vector<float>, int> channel_of;
  bool is_blocked = false;
  for (const EdgeFace& face : own) {
    const auto patterns_at = [&](double fraction) {
      std::vector<double> patterns;
      patterns.reserve(terms.size());
      for (const SeparatedTerm& term : terms)
        patterns.push_back(value_at(term.of_space, face.ends.at({fraction, fraction}), 0));
      return patterns;
    };
    // The first samples are close enough to catch an inlet of a ten-thousandth of the sides' length.
    const std::vector<double> weights =
        mean_over({0, 1}, patterns_at, {}, static_cast<int>(4096 / own.size() + 1));
    if (is_separated_ && std::ranges::all_of(weights, [](double weight) { return weight == 0; })) continue;
    if (std::isnan(ground.initial_bed[face.cell])) {
      is_blocked = true;
      continue;
    }
    if (const auto bad =
            std::ranges::find_if_not(weights, [](double weight) { return std::isfinite(weight); });
        bad != weights.end())
      refuse("inflow", *bad, face.ends.at({0.5, 0.5}), 0, "finite and not negative");
    const int channel =
        is_separated_ ? channel_of.try_emplace({weights.begin(), weights.end()}, channels()).first->second
                      : channels();
    if (channel == channels()) channels_.push_back({face.ends, weights});
    faces[face.index].channel = first_channel + channel;
  }
  if (is_blocked && channels_.empty())
    throw InputError("inflow", "it enters only where the terrain has no data; move it, or use sources");
}

/// Samples an inlet that moves or changes its shape. Its edges are found only to within a sample's width.
std::vector<double> Inflows::unseparated_at(double time) const {
  const int samples = std::clamp(2048 / channels(), 2, 256);
  std::vector<double> means;
  for (const Channel& channel : channels_) {
    double& mean = means.emplace_back();
    for (int i = 0; i < samples; ++i) {
      const double fraction = (i + 0.5) / samples;
      mean += value_at(formula_, channel.face.at({fraction, fraction}), time) / samples;
    }
  }
  return means;
}

std::vector<double> Inflows::values(Interval times) const {
  if (channels_.empty()) return {};
  std::vector<double> discharges =
      is_separated_ ? std::vector<double>(channels_.size()) : unseparated_at(times.at(0.5));
  const std::vector<double> rates = means_of(rates_, times);
  for (std::size_t i = 0; i < channels_.size(); ++i) {
    double size = 0;
    for (std::size_t term = 0; term < rates.size(); ++term) {
      discharges[i] += channels_[i].weights[term] * rates[term];
      size += std::abs(channels_[i].weights[term] * rates[term]);
    }
    // Terms that cancel may leave a small negative rounding error.
    if (!Interval{-1e-6 * size, 1e15}.contains(discharges[i]))
      refuse("inflow", discharges[i], channels_[i].face.at({0.5, 0.5}), times.at(0.5),
             "finite and not negative");
    discharges[i] = std::max(discharges[i], 0.0);
  }
  return discharges;
}

Forcing::Impact Inflows::impact(std::span<const double> values, double gravity) const {
  const double critical_depth =
      values.empty() ? 0 : std::cbrt(std::pow(std::ranges::max(values), 2) / gravity);
  // At the critical depth u = c, so the fastest wave has the speed 2c, as in still water four times as deep.
  return {.crossing_rate = 2 * std::sqrt(gravity * critical_depth) / ground_->min_spacing(),
          .rise = critical_depth,
          .depth = 4 * critical_depth};
}

Levels::Levels(const Ground& ground, const InitialState& initial, const std::string& formula,
               int first_channel, std::span<SideFace> faces)
    : ground_(&ground),
      formula_(side_formula(ground, "level", BOUNDARY_LEVEL, formula)),
      wave_(initial.tables.wave) {
  for (const bool is_wave : {true, false}) {
    const bool is_uniform = is_wave || (!formula_.depends_on(variable_x) && !formula_.depends_on(variable_y));
    const std::size_t first = channels_.size();
    for (const EdgeFace& face : faces_of_kind(ground, is_wave ? BOUNDARY_WAVE : BOUNDARY_LEVEL)) {
      if (std::isnan(initial.bed[face.cell])) continue;
      if (!is_uniform || channels_.size() == first) channels_.push_back({is_wave, face.ends.at({0.5, 0.5})});
      Channel& channel = channels_.back();
      channel.lowest_bed = std::min(channel.lowest_bed, initial.bed[face.cell] - ground.datum);
      channel.lowest_surface =
          std::min(channel.lowest_surface, initial.bed[face.cell] + initial.depth[face.cell] - ground.datum);
      faces[face.index].channel = first_channel + channels() - 1;
    }
  }
}

bool Levels::depends_on_time() const { return !wave_.empty() || formula_.depends_on(variable_t); }

double Levels::wave_at(double time) const {
  if (time >= wave_.back().x) return time == wave_.back().x ? wave_.back().y : NAN;
  const auto after = std::ranges::upper_bound(wave_, time, {}, &Point::x);
  if (after == wave_.begin()) return after->y;
  const Point before = *std::prev(after);
  return std::lerp(before.y, after->y, Interval{before.x, after->x}.fraction_of(time));
}

std::vector<double> Levels::values(Interval times) const {
  std::vector<double> levels;
  for (const Channel& channel : channels_) {
    const double level =
        channel.is_wave ? wave_at(times.low) : value_at(formula_, channel.position, times.low);
    if (!channel.is_wave && !(std::abs(level) < 1e15))
      refuse("level", level, channel.position, times.low, "finite");
    levels.push_back(level - ground_->datum);
  }
  return levels;
}

Forcing::Impact Levels::impact(std::span<const double> values, double gravity) const {
  Impact impact;
  for (std::size_t i = 0; i < values.size(); ++i) {
    impact.depth = std::fmax(impact.depth, values[i] - channels_[i].lowest_bed);
    impact.rise = std::fmax(impact.rise, values[i] - channels_[i].lowest_surface);
  }
  impact.crossing_rate = std::sqrt(gravity * impact.depth) / ground_->min_spacing();
  return impact;
}

}  // namespace warpglass::shallow_water
