// Collects the marks as lines in all dimensions, and then projects and clips them for each view.
#include "compute/simulations/minimise/views/marks.h"

#include <numbers>

#include "compute/base/format.h"

namespace warpglass::minimise {
namespace {

using Tone = Shapes::Tone;

/// Clips a line to a box. Returns the fractions of the way along it at which it enters and leaves.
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

Marks::Marks(const ViewState& view, const SearchResults& results, std::size_t max_simplexes) : view_(&view) {
  const Problem& problem = *view.problem;
  if (const Search* search = results.search) {
    if (search->simplexes() != nullptr && !view.is_close_up && !search->plan().starts.map)
      add_simplexes(search->simplexes()->on_host(), max_simplexes);
    if (search->plan().method == SearchMethod::brute_force) add_cells(*search, results.minima);
    add_minima(results.minima, search->finished() || search->errors() != nullptr);
  }
  if (problem.data && problem.data->planted)
    add_dot({problem.positions_of(*problem.data->planted)}, Tone::plain);
  if (results.trace != nullptr) add_trace(*results.trace);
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

void Marks::add_simplexes(const SimplexBatch& batch, std::size_t max_count) {
  const int dimension = view_->problem->dimension();
  const std::size_t count = std::min(batch.trails().size(), max_count);
  for (const std::vector<Sample>& trail : batch.trails().first(count)) add_path(trail, Tone::faint);
  for (std::size_t i = 0; i < count; ++i) {
    const Simplex& simplex = batch.states()[i].simplex;
    if (simplex.stage != SIMPLEX_FINISHED)
      add_edges(vertices_of(simplex, dimension), dimension > 2 ? Tone::fine : Tone::plain);
    add_dot(batch.best_sample(i, dimension), dimension > 2 ? Tone::faint : Tone::plain);
  }
}

void Marks::add_trace(const SimplexTrace& trace) {
  std::vector<Sample> path;
  for (const SimplexTrace::Move& move : trace.moves()) {
    if (path.empty() || path.back().point != move.after.front().point) path.push_back(move.after.front());
  }
  // Beyond two dimensions, the projections of earlier simplexes would only be clutter.
  for (const SimplexTrace::Move& move :
       trace.moves().first(std::min<std::size_t>(trace.moves().size(), 40))) {
    if (view_->problem->dimension() == 2) add_edges(move.after, Tone::faint);
  }
  add_path(path, Tone::fine);
  const SimplexTrace::Move& move = trace.moves().back();
  add_edges(move.before, Tone::plain);
  for (const Sample& tried : move.tried) add_path(std::array{move.before.back(), tried}, Tone::guide);
  add_edges(move.after, Tone::accent);
  for (const Sample& tried : move.tried) add_dot(tried, Tone::guide);
  for (const Sample& vertex : move.after) add_dot(vertex, Tone::plain);
  if (trace.finished()) return add_minima(std::span(move.after).first(1), true);
  // The label goes on the top vertex, so that it hides none of the simplex.
  const int up = view_->pair.back();
  add_dot(std::ranges::max(move.after, {}, [up](const Sample& each) { return each.point[up]; }), Tone::plain,
          name_of(move.kind));
}

void Marks::add_cells(const Search& search, std::span<const Sample> minima) {
  const auto add = [this](const Coordinates& centre, const Coordinates& spacing, double half_width) {
    auto& [low, high] = cells_.emplace_back(centre, centre);
    for (int axis = 0; axis < max_dimensions; ++axis) {
      low[axis] -= half_width * spacing[axis];
      high[axis] += half_width * spacing[axis];
    }
  };
  if (search.refinement() == nullptr) {
    Coordinates spacing{};
    std::ranges::transform(search.plan().grid_axes, spacing.begin(), &GridAxis::spacing);
    for (const Sample& minimum : minima.first(std::min<std::size_t>(minima.size(), 16)))
      add(minimum.point, spacing, 0.5);
    return;
  }
  for (const std::vector<Refinement::Level>& history : search.refinement()->histories()) {
    for (const auto& [best, spacing] : history) add(best.point, spacing, 0.5);
  }
}

void Marks::add_minima(std::span<const Sample> minima, bool is_final) {
  const std::span marked = minima.first(std::min<std::size_t>(minima.size(), is_final ? 32 : 1));
  for (std::size_t i = marked.size(); i-- > 0;) {
    const bool is_lowest =
        marked[i].value <= marked.front().value + view_->problem->success_margin(marked.front().value);
    // A minimum of zero is never quite reached.
    const double shown = std::abs(marked[i].value) < 1e-5 * view_->problem->success_margin(0) &&
                                 view_->problem->data == nullptr
                             ? 0
                             : marked[i].value * view_->problem->value_unit();
    add_dot(marked[i], is_lowest ? Tone::accent : Tone::plain, i == 0 ? formatted("{:.6g}", shown) : "");
  }
}

Shapes Marks::project(const std::function<Projected(const Sample&)>& projection_of,
                      const std::array<Interval, 3>& box,
                      const std::function<bool(const Sample&)>& is_near) const {
  Shapes shapes;
  const auto add = [&](const Projected& from, const Projected& to, Tone tone) {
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
    const Projected a = projection_of({low});
    const Projected b = projection_of({high});
    const std::array<Projected, 5> corners{a, Projected{b[0], a[1], a[2]}, Projected{b[0], b[1], a[2]},
                                           Projected{a[0], b[1], a[2]}, a};
    for (std::size_t i = 1; i < corners.size() && a[2] == b[2] && a[1] != b[1]; ++i)
      add(corners.at(i - 1), corners.at(i), Tone::plain);
  }
  for (const Line& line : lines_) {
    const Projected from = projection_of(line.from);
    const Projected to = projection_of(line.to);
    const bool is_far = line.is_dot && line.tone != Tone::guide && !is_near(line.from);
    if ((line.is_dot || from != to) && add(from, to, is_far ? Tone::faint : line.tone) &&
        !line.label.empty() && !is_far)
      shapes.labels.push_back({{from[0], from[1]}, line.label, from[2]});
  }
  return shapes;
}

Shapes Marks::on_map(std::span<const int> axes, bool is_slice) const {
  std::array<Interval, 3> box{};
  for (std::size_t i = 0; i < axes.size(); ++i) box.at(i) = view_->box[axes[i]];
  const auto projection_of = [axes](const Sample& sample) {
    Projected projected{};
    std::ranges::transform(axes, projected.begin(), [&](int axis) { return sample.point[axis]; });
    return projected;
  };
  return project(projection_of, box, [&](Sample sample) {
    for (const int axis : axes) sample.point[axis] = view_->point[axis];
    return !is_slice || view_->problem->distance(sample.point, view_->point) < 0.05;
  });
}

Shapes Marks::on_profile(int axis, Interval values) const {
  return project([axis](const Sample& sample) { return Projected{sample.point[axis], sample.value}; },
                 {view_->box[axis], values}, [](const Sample& /*sample*/) { return true; });
}

}  // namespace warpglass::minimise
