// Makes the maps, the volume and the profile, and gives each its caption, axis labels and marks.
#include "compute/simulations/minimise/views/views.h"

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/simulations/minimise/outputs.h"
#include "compute/simulations/minimise/views/confidence.h"
#include "compute/simulations/minimise/views/marks.h"

namespace warpglass::minimise {
namespace {

class ViewBuilder {
 public:
  ViewBuilder(Snapshot& snapshot, SliceCache& slices, const ViewState& view, const SearchResults& results)
      : snapshot_(&snapshot),
        slices_(&slices),
        view_(&view),
        results_(&results),
        problem_(view.problem.get()),
        marks_(view, results, 128) {}

  void add_maps() {
    Field slice = slices_->field(view_->box, view_->point, view_->pair, slices_->side_for(2, 512, 1e8));
    // The colours reach down to the best minimum, so that a shallow slice looks shallow.
    if (problem_->dimension() > 2 && !results_->minima.empty())
      slice.range.low = std::min(slice.range.low, results_->minima.front().value);
    slice.range = colour_range(slice.range, *results_);
    add(SearchField::landscape, slice, view_->pair, true);
    if (if_mapped(results_->grid_search, view_->pair) == nullptr)
      return add(SearchField::sweep, slice, view_->pair, true);

    Field lowest = results_->grid_search->projection(view_->pair.front(), view_->pair.back(), {2048, 2048});
    if (problem_->dimension() == 1) lowest.extent.y = slice.extent.y;
    // In one or two dimensions, the grid search only colours the landscape's own surface.
    lowest.legend.lifts_itself = problem_->dimension() > 2;
    lowest.range = lowest.legend.lifts_itself && !lowest.range.empty() ? colour_range(lowest.range, *results_)
                                                                       : slice.range;
    if (results_->errors == nullptr) return add(SearchField::sweep, lowest, view_->pair, false);
    HostField host_field = HostField::of(lowest);
    const ConfidenceMap confidence(*problem_, *results_->errors, view_->pair.front(), view_->pair.back(),
                                   host_field);
    auto value = host_field.values.begin();
    for (int y = 0; y < host_field.size.y && problem_->dimension() > 2; ++y) {
      for (int x = 0; x < host_field.size.x; ++x, ++value)
        *value = std::fmin(*value, confidence.at(host_field.extent.at(
                                       {(x + 0.5) / host_field.size.x, (y + 0.5) / host_field.size.y})));
    }
    lowest.values = std::make_shared<const Buffer<float>>(lowest.values->device(), host_field.values);
    add(SearchField::sweep, lowest, view_->pair, false);
    confidence.add_contours(snapshot_->own_shapes[&info_of(SearchField::sweep)]);
  }

  void add_volume() {
    const bool is_slice = results_->grid_search == nullptr || view_->show == Reduction::slice;
    Field field = is_slice
                      ? slices_->field(view_->box, view_->point, view_->triple, slices_->side_for(3, 96, 2e8))
                      : results_->grid_search->volume();
    field.range = colour_range(field.range, *results_);
    add(SearchField::volume, field, view_->triple, is_slice);
  }

  void add_corner(Device& device) {
    auto [field, plot, shapes] = corner_plot(device, *slices_, *view_, *results_);
    snapshot_->corner_plots.push_back(std::move(plot));
    field.legend.meaning = meaning();
    field.legend.caption = with_move(field.legend.caption);
    snapshot_->own_shapes[field.info] = std::move(shapes);
    snapshot_->fields.push_back(std::move(field));
  }

  void add_starts(Device& device, SearchField which) {
    add(which, map_of_starts(device, *view_, *results_, which == SearchField::basins), view_->pair, false);
  }

 private:
  [[nodiscard]] std::string meaning() const {
    if (problem_->value_unit() != 1) return formatted("χ² / {:g}", problem_->value_unit());
    return problem_->data ? "χ²" : "Value";
  }

  [[nodiscard]] std::string with_move(const std::string& caption) const {
    if (results_->trace == nullptr) return caption;
    const std::span moves = results_->trace->moves();
    const std::string move =
        results_->trace->finished()
            ? formatted("It has closed in on a minimum after {} moves.", moves.size() - 1)
            : name_of(moves.back().kind) + ": " + reason_for(moves.back());
    return caption.empty() ? move : caption + "\n" + move;
  }

  /// Says what became of the axes that are not shown.
  [[nodiscard]] std::string caption_for(const std::vector<int>& axes, bool is_slice) const {
    std::vector<std::string> others;
    for (int i = 0; i < problem_->dimension(); ++i) {
      const Axis& axis = problem_->axes[i];
      const double position = std::abs(view_->point[i]) < 1e-6 * axis.bounds.width() ? 0 : view_->point[i];
      if (std::ranges::count(axes, i) == 0)
        others.push_back(is_slice ? formatted("{} = {:.4g}", axis.name, axis.coordinate_at(position))
                                  : axis.name);
    }
    return others.empty() ? "" : (is_slice ? "Slice at " : "Lowest over ") + joined(others);
  }

  void add(SearchField which, Field field, const std::vector<int>& axes, bool is_slice) {
    field.info = &info_of(which);
    Legend& legend = field.legend;
    Shapes& shapes = snapshot_->own_shapes[field.info] = marks_.on_map(axes, is_slice);
    if (legend.caption.empty()) legend.caption = caption_for(axes, is_slice);
    const auto is_small_dot = [](const Shapes::Stroke& each) {
      return each.is_dot() && each.tone == Shapes::Tone::faint;
    };
    if (is_slice && !legend.caption.empty() && results_->trace == nullptr &&
        std::ranges::any_of(shapes.strokes, is_small_dot))
      legend.caption += ". Small dots may lie off it.";
    legend.caption = with_move(legend.caption);
    if (legend.meaning.empty()) legend.meaning = meaning();
    if (axes.size() > 1) legend.aspect = 1;
    legend.axes[1] = " ";
    for (std::size_t i = 0; i < axes.size(); ++i) legend.axes.at(i) = problem_->axes[axes[i]].title();
    if (problem_->dimension() > 2 && results_->trace == nullptr) {
      const Point point{view_->point[axes[0]], view_->point[axes[1]]};
      const double z = axes.size() > 2 ? view_->point[axes[2]] : 0;
      shapes.strokes.insert(shapes.strokes.begin(), {point, point, Shapes::Tone::guide, z, z});
    }
    snapshot_->fields.push_back(std::move(field));
  }

  Snapshot* snapshot_;
  SliceCache* slices_;
  const ViewState* view_;
  const SearchResults* results_;
  const Problem* problem_;
  Marks marks_;
};

}  // namespace

void add_views(Snapshot& snapshot, Device& device, SliceCache& slices, const ViewState& view,
               const SearchResults& results, std::span<const std::string> wanted) {
  const auto is_wanted = [&](SearchField field) {
    return std::ranges::count(wanted, info_of(field).quantity.name) > 0;
  };
  ViewBuilder builder(snapshot, slices, view, results);
  builder.add_maps();

  if (is_wanted(SearchField::corner)) builder.add_corner(device);
  if (is_wanted(SearchField::volume) && !view.triple.empty()) builder.add_volume();
  for (const SearchField field : {SearchField::reached, SearchField::basins}) {
    if (is_wanted(field) && results.search != nullptr &&
        results.search->plan().method == SearchMethod::simplex)
      builder.add_starts(device, field);
  }
}

Table profile_of(SliceCache& slices, ViewState view, const SearchResults& results) {
  const Problem& problem = *view.problem;
  std::ranges::transform(problem.axes, view.box.begin(), &Axis::bounds);
  const int axis = view.pair.front();
  const Axis& along = problem.axes[axis];
  const bool is_line = problem.dimension() == 1;
  const HostField slice = slices.host_field(view.box, view.point, {axis}, slices.side_for(1, 1200, 1e7));
  const GridAxis positions = GridAxis::cell_centres(along.bounds, slice.size.x);
  Table table{{plots::profile.name, problem.data ? "χ²" : "Value"},
              {{{along.name, along.name}},
               {{"slice", is_line ? "function" : "slice"}, {slice.values.begin(), slice.values.end()}}},
              Table::Plot::lines,
              along.logarithmic};
  for (int i = 0; i < positions.nodes; ++i)
    table.columns[0].values.push_back(along.coordinate_at(positions.at(i)));
  if (const GridSearch* grid_search =
          results.search != nullptr ? if_mapped(results.search->grid_search(), view.pair) : nullptr) {
    const HostField lowest = HostField::of(grid_search->projection(axis, view.pair.back(), {1200, 8}));
    Column& column = table.columns.emplace_back(Quantity{"lowest", is_line ? "nodes" : "lowest node"});
    for (int i = 0; i < positions.nodes; ++i) column.values.push_back(lowest.lowest_at(positions.at(i)));
  }
  table.shapes = Marks(view, results, 16).on_profile(axis, {-1e30, 1e30});
  for (Shapes::Stroke& stroke : table.shapes.strokes) {
    for (double* x : {&stroke.from.x, &stroke.to.x}) *x = along.coordinate_at(*x);
  }
  return table;
}

void add_absent_fields(Snapshot& snapshot, const ViewState& view, bool is_multi_start) {
  const auto add = [&](std::initializer_list<SearchField> fields, const char* reason) {
    for (const SearchField field : fields) {
      const std::string& name = info_of(field).quantity.name;
      if (snapshot.field(name) == nullptr) snapshot.absent[name] = reason;
    }
  };
  if (view.triple.empty()) add({SearchField::volume}, "A volume needs three dimensions or more.");
  if (!is_multi_start)
    add({SearchField::reached, SearchField::basins}, "This is a map of the simplex method's starts.");
  add({SearchField::data, SearchField::model, SearchField::residual},
      "This needs a model that is fitted to an image.");
}

}  // namespace warpglass::minimise
