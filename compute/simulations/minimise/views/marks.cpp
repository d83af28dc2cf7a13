#include "compute/simulations/minimise/views/marks.h"

#include <numbers>

#include "compute/base/format.h"

namespace warpglass::minimise {
namespace {

using Tone = Shapes::Tone;

/// The shares of the way from one point to another between which it is in the box.
Interval part_within(const std::array<double, 3>& from, const std::array<double, 3>& to,
                     const std::array<Interval, 3>& box) {
  Interval part{0, 1};
  for (std::size_t i = 0; i < box.size(); ++i) {
    if (!std::isfinite(from[i] + to[i]) || (from[i] == to[i] && !box[i].contains(from[i]))) return {};
    if (from[i] == to[i]) continue;
    const Interval way{from[i], to[i]};
    const auto [enters, leaves] = std::minmax({way.fraction_of(box[i].low), way.fraction_of(box[i].high)});
    part = {std::max(part.low, enters), std::min(part.high, leaves)};
  }
  return part;
}

}  // namespace

Marks::Marks(const Standpoint& standpoint, const Findings& findings, std::size_t max_simplexes)
    : standpoint_(&standpoint) {
  const Problem& problem = *standpoint.problem;
  if (const Search* search = findings.search) {
    if (search->crowd() != nullptr && !standpoint.is_close_up && !search->plan().starts.map)
      add_crowd(search->crowd()->on_host(), max_simplexes);
    if (search->plan().method == SearchMethod::brute_force) add_cells(*search, findings.minima);
    add_minima(findings.minima, search->finished() || search->errors() != nullptr);
  }
  if (problem.data && problem.data->planted)
    add_dot({problem.places_of(*problem.data->planted)}, Tone::plain);
  if (findings.walk != nullptr) add_walk(*findings.walk);
}

void Marks::add_dot(const Sample& at, Tone tone, std::string label) {
  lines_.push_back({at, at, tone, true, std::move(label)});
}

void Marks::add_path(std::span<const Sample> path, Tone tone) {
  for (std::size_t i = 1; i < path.size(); ++i) lines_.push_back({path[i - 1], path[i], tone});
}

void Marks::add_edges(std::span<const Sample> vertices, Tone tone) {
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    for (const Sample& other : vertices.first(i)) lines_.push_back({vertices[i], other, tone});
  }
}

void Marks::add_crowd(const Swarm& swarm, std::size_t most) {
  const int dimension = standpoint_->problem->dimension();
  const std::size_t count = std::min(swarm.trails().size(), most);
  for (const std::vector<Sample>& trail : swarm.trails().first(count)) add_path(trail, Tone::faint);
  for (std::size_t i = 0; i < count; ++i) {
    const Simplex& simplex = swarm.seekers()[i].simplex;
    if (simplex.stage != SIMPLEX_FINISHED)
      add_edges(vertices_of(simplex, dimension), dimension > 2 ? Tone::fine : Tone::plain);
    add_dot(swarm.standing(i, dimension), dimension > 2 ? Tone::faint : Tone::plain);
  }
}

void Marks::add_walk(const Walk& walk) {
  std::vector<Sample> path;
  for (const Walk::Move& move : walk.moves()) {
    if (path.empty() || path.back().point != move.after.front().point) path.push_back(move.after.front());
  }
  // Beyond two dimensions, the shadows of earlier simplexes would be a thicket.
  for (const Walk::Move& move : walk.moves().first(std::min<std::size_t>(walk.moves().size(), 40))) {
    if (standpoint_->problem->dimension() == 2) add_edges(move.after, Tone::faint);
  }
  add_path(path, Tone::fine);
  const Walk::Move& move = walk.moves().back();
  add_edges(move.before, Tone::plain);
  for (const Sample& tried : move.tried) add_path(std::array{move.before.back(), tried}, Tone::guide);
  add_edges(move.after, Tone::accent);
  for (const Sample& tried : move.tried) add_dot(tried, Tone::guide);
  for (const Sample& vertex : move.after) add_dot(vertex, Tone::plain);
  if (walk.finished()) return add_minima(std::span(move.after).first(1), true);
  // Above the simplex, so that it hides none of it.
  const int up = standpoint_->pair.back();
  add_dot(std::ranges::max(move.after, {}, [up](const Sample& each) { return each.point[up]; }), Tone::plain,
          name_of(move.kind));
}

void Marks::add_cells(const Search& search, std::span<const Sample> minima) {
  const auto add = [this](const Coordinates& centre, const Coordinates& spacing, double reach) {
    auto& [low, high] = cells_.emplace_back(centre, centre);
    for (int axis = 0; axis < max_dimensions; ++axis) {
      low[axis] -= reach * spacing[axis];
      high[axis] += reach * spacing[axis];
    }
  };
  if (search.refinement() == nullptr) {
    Coordinates spacing{};
    std::ranges::transform(search.plan().rulers, spacing.begin(), &Ruler::spacing);
    for (const Sample& minimum : minima.first(std::min<std::size_t>(minima.size(), 16)))
      add(minimum.point, spacing, 0.5);
    return;
  }
  for (const std::vector<Refinement::Level>& trail : search.refinement()->trails()) {
    for (const auto& [best, spacing] : trail) add(best.point, spacing, 0.5);
  }
}

void Marks::add_minima(std::span<const Sample> minima, bool is_final) {
  const std::span marked = minima.first(std::min<std::size_t>(minima.size(), is_final ? 32 : 1));
  for (std::size_t i = marked.size(); i-- > 0;) {
    const bool is_lowest =
        marked[i].value <= marked.front().value + standpoint_->problem->success_margin(marked.front().value);
    // A minimum of zero is never quite reached.
    const double shown = std::abs(marked[i].value) < 1e-5 * standpoint_->problem->success_margin(0) &&
                                 standpoint_->problem->data == nullptr
                             ? 0
                             : marked[i].value * standpoint_->problem->value_unit();
    add_dot(marked[i], is_lowest ? Tone::accent : Tone::plain, i == 0 ? formatted("{:.6g}", shown) : "");
  }
}

Shapes Marks::cast(const std::function<Shadow(const Sample&)>& shadow_of, const std::array<Interval, 3>& box,
                   const std::function<bool(const Sample&)>& is_near) const {
  Shapes shapes;
  const auto add = [&](const Shadow& from, const Shadow& to, Tone tone) {
    const Interval part = part_within(from, to, box);
    if (part.empty()) return false;
    const auto at = [&](std::size_t i, double fraction) { return std::lerp(from.at(i), to.at(i), fraction); };
    shapes.strokes.push_back({{at(0, part.low), at(1, part.low)},
                              {at(0, part.high), at(1, part.high)},
                              tone,
                              at(2, part.low),
                              at(2, part.high)});
    return true;
  };
  for (const auto& [low, high] : cells_) {
    const Shadow a = shadow_of({low});
    const Shadow b = shadow_of({high});
    const std::array<Shadow, 5> round{a, Shadow{b[0], a[1], a[2]}, Shadow{b[0], b[1], a[2]},
                                      Shadow{a[0], b[1], a[2]}, a};
    for (std::size_t i = 1; i < round.size() && a[2] == b[2] && a[1] != b[1]; ++i)
      add(round.at(i - 1), round.at(i), Tone::plain);
  }
  for (const Line& line : lines_) {
    const Shadow from = shadow_of(line.from);
    const Shadow to = shadow_of(line.to);
    const bool is_far = line.is_dot && line.tone != Tone::guide && !is_near(line.from);
    if ((line.is_dot || from != to) && add(from, to, is_far ? Tone::faint : line.tone) &&
        !line.label.empty() && !is_far)
      shapes.labels.push_back({{from[0], from[1]}, line.label, from[2]});
  }
  return shapes;
}

Shapes Marks::on_map(std::span<const int> axes, bool is_slice) const {
  std::array<Interval, 3> box{};
  for (std::size_t i = 0; i < axes.size(); ++i) box.at(i) = standpoint_->box[axes[i]];
  const auto shadow_of = [axes](const Sample& sample) {
    Shadow shadow{};
    std::ranges::transform(axes, shadow.begin(), [&](int axis) { return sample.point[axis]; });
    return shadow;
  };
  return cast(shadow_of, box, [&](Sample sample) {
    for (const int axis : axes) sample.point[axis] = standpoint_->point[axis];
    return !is_slice || standpoint_->problem->distance(sample.point, standpoint_->point) < 0.05;
  });
}

Shapes Marks::on_profile(int axis, Interval values) const {
  return cast([axis](const Sample& sample) { return Shadow{sample.point[axis], sample.value}; },
              {standpoint_->box[axis], values}, [](const Sample& /*sample*/) { return true; });
}

}  // namespace warpglass::minimise
