#include "compute/simulations/minimise/views/scenery.h"

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/simulations/minimise/names.h"
#include "compute/simulations/minimise/views/basins.h"
#include "compute/simulations/minimise/views/confidence.h"
#include "compute/simulations/minimise/views/corner.h"

namespace warpglass::minimise {
namespace {

class Scenery {
 public:
  Scenery(Snapshot& snapshot, Slices& slices, const Standpoint& standpoint, const Findings& findings)
      : snapshot_(&snapshot),
        slices_(&slices),
        at_(&standpoint),
        findings_(&findings),
        problem_(standpoint.problem.get()),
        marks_(standpoint, findings, 128) {}

  void add_maps() {
    Field slice = slices_->field(at_->box, at_->point, at_->pair, slices_->side_for(2, 512, 1e8));
    // A shallow slice should look shallow.
    if (problem_->dimension() > 2 && !findings_->minima.empty())
      slice.range.low = std::min(slice.range.low, findings_->minima.front().value);
    slice.range = range_worth_showing(slice.range, *findings_);
    add(SearchField::landscape, slice, at_->pair, true);
    if (mapping(findings_->sweep, at_->pair) == nullptr)
      return add(SearchField::sweep, slice, at_->pair, true);

    Field lowest = findings_->sweep->projection(at_->pair.front(), at_->pair.back(), {2048, 2048});
    if (problem_->dimension() == 1) lowest.extent.y = slice.extent.y;
    // Up to two dimensions, the sweep colours the landscape itself.
    lowest.legend.lifts_itself = problem_->dimension() > 2;
    lowest.range = lowest.legend.lifts_itself && !lowest.range.empty()
                       ? range_worth_showing(lowest.range, *findings_)
                       : slice.range;
    if (findings_->errors == nullptr) return add(SearchField::sweep, lowest, at_->pair, false);
    Sheet sheet = Sheet::of(lowest);
    const Confidence confidence(*problem_, *findings_->errors, at_->pair.front(), at_->pair.back(), sheet);
    auto value = sheet.values.begin();
    for (int y = 0; y < sheet.size.y && problem_->dimension() > 2; ++y) {
      for (int x = 0; x < sheet.size.x; ++x, ++value)
        *value = std::fmin(
            *value, confidence.at(sheet.extent.at({(x + 0.5) / sheet.size.x, (y + 0.5) / sheet.size.y})));
    }
    lowest.values = std::make_shared<const Buffer<float>>(lowest.values->device(), sheet.values);
    add(SearchField::sweep, lowest, at_->pair, false);
    confidence.add_contours(snapshot_->own_shapes[&info_of(SearchField::sweep)]);
  }

  void add_volume() {
    const bool is_slice = findings_->sweep == nullptr || at_->show == Reduction::slice;
    Field field = is_slice ? slices_->field(at_->box, at_->point, at_->triple, slices_->side_for(3, 96, 2e8))
                           : findings_->sweep->volume();
    field.range = range_worth_showing(field.range, *findings_);
    add(SearchField::volume, field, at_->triple, is_slice);
  }

  void add_corner(Device& device) {
    auto [field, shapes] = corner_plot(device, *slices_, *at_, *findings_);
    field.legend.meaning = meaning();
    field.legend.caption = with_move(field.legend.caption);
    snapshot_->own_shapes[field.info] = std::move(shapes);
    snapshot_->fields.push_back(std::move(field));
  }

  void add_starts(Device& device, SearchField which) {
    add(which, map_of_starts(device, *at_, *findings_, which == SearchField::basins), at_->pair, false);
  }

 private:
  [[nodiscard]] std::string meaning() const {
    if (problem_->value_unit() != 1) return formatted("χ² / {:g}", problem_->value_unit());
    return problem_->data ? "χ²" : "Value";
  }

  [[nodiscard]] std::string with_move(const std::string& caption) const {
    if (findings_->walk == nullptr) return caption;
    const std::span moves = findings_->walk->moves();
    const std::string move =
        findings_->walk->finished()
            ? formatted("It has closed in on a minimum after {} moves.", moves.size() - 1)
            : name_of(moves.back().kind) + ": " + reason_for(moves.back());
    return caption.empty() ? move : caption + "\n" + move;
  }

  /// What became of the axes that are not shown.
  [[nodiscard]] std::string caption_for(const std::vector<int>& axes, bool is_slice) const {
    std::vector<std::string> others;
    for (int i = 0; i < problem_->dimension(); ++i) {
      const Axis& axis = problem_->axes[i];
      const double place = std::abs(at_->point[i]) < 1e-6 * axis.bounds.width() ? 0 : at_->point[i];
      if (std::ranges::count(axes, i) == 0)
        others.push_back(is_slice ? formatted("{} = {:.4g}", axis.name, axis.coordinate_at(place))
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
    if (is_slice && !legend.caption.empty() && findings_->walk == nullptr &&
        std::ranges::any_of(shapes.strokes, is_small_dot))
      legend.caption += ". Small dots may lie off it.";
    legend.caption = with_move(legend.caption);
    if (legend.meaning.empty()) legend.meaning = meaning();
    legend.is_square = axes.size() > 1;
    legend.axes[1] = " ";
    for (std::size_t i = 0; i < axes.size(); ++i) legend.axes.at(i) = problem_->axes[axes[i]].title();
    if (problem_->dimension() > 2 && findings_->walk == nullptr) {
      const Point point{at_->point[axes[0]], at_->point[axes[1]]};
      const double z = axes.size() > 2 ? at_->point[axes[2]] : 0;
      shapes.strokes.insert(shapes.strokes.begin(), {point, point, Shapes::Tone::guide, z, z});
    }
    snapshot_->fields.push_back(std::move(field));
  }

  Snapshot* snapshot_;
  Slices* slices_;
  const Standpoint* at_;
  const Findings* findings_;
  const Problem* problem_;
  Marks marks_;
};

}  // namespace

void add_scenery(Snapshot& snapshot, Device& device, Slices& slices, const Standpoint& standpoint,
                 const Findings& findings, std::span<const std::string> wanted) {
  const auto is_wanted = [&](SearchField field) {
    return std::ranges::count(wanted, info_of(field).quantity.name) > 0;
  };
  Scenery scenery(snapshot, slices, standpoint, findings);
  scenery.add_maps();

  if (is_wanted(SearchField::corner)) scenery.add_corner(device);
  if (is_wanted(SearchField::volume) && !standpoint.triple.empty()) scenery.add_volume();
  for (const SearchField field : {SearchField::reached, SearchField::basins}) {
    if (is_wanted(field) && findings.search != nullptr &&
        findings.search->plan().method == SearchMethod::simplex)
      scenery.add_starts(device, field);
  }
}

Table profile_of(Slices& slices, Standpoint standpoint, const Findings& findings) {
  const Problem& problem = *standpoint.problem;
  std::ranges::transform(problem.axes, standpoint.box.begin(), &Axis::bounds);
  const int axis = standpoint.pair.front();
  const Axis& along = problem.axes[axis];
  const bool is_line = problem.dimension() == 1;
  const Sheet slice = slices.sheet(standpoint.box, standpoint.point, {axis}, slices.side_for(1, 1200, 1e7));
  const Ruler places = Ruler::across(along.bounds, slice.size.x);
  Table table{{plots::profile.name, problem.data ? "χ²" : "Value"},
              {{{along.name, along.name}},
               {{"slice", is_line ? "function" : "slice"}, {slice.values.begin(), slice.values.end()}}},
              Table::Plot::lines,
              along.logarithmic};
  for (int i = 0; i < places.nodes; ++i) table.columns[0].values.push_back(along.coordinate_at(places.at(i)));
  if (const Sweep* sweep =
          findings.search != nullptr ? mapping(findings.search->sweep(), standpoint.pair) : nullptr) {
    const Sheet lowest = Sheet::of(sweep->projection(axis, standpoint.pair.back(), {1200, 8}));
    Column& column = table.columns.emplace_back(Quantity{"lowest", is_line ? "nodes" : "lowest node"});
    for (int i = 0; i < places.nodes; ++i) column.values.push_back(lowest.lowest_at(places.at(i)));
  }
  table.shapes = Marks(standpoint, findings, 16).on_profile(axis, {-1e30, 1e30});
  for (Shapes::Stroke& stroke : table.shapes.strokes) {
    for (double* x : {&stroke.from.x, &stroke.to.x}) *x = along.coordinate_at(*x);
  }
  return table;
}

void add_absent_fields(Snapshot& snapshot, Device& device, const Standpoint& standpoint, bool wanders) {
  const auto nothing = std::make_shared<const Buffer<float>>(device, std::array{NAN});
  const auto add = [&](std::initializer_list<SearchField> fields, const char* reason) {
    for (const SearchField field : fields) {
      if (snapshot.field(info_of(field).quantity.name) == nullptr)
        snapshot.fields.push_back({.info = &info_of(field),
                                   .extent = {{0, 1}, {0, 1}},
                                   .values = nothing,
                                   .legend = {.absence = reason}});
    }
  };
  if (standpoint.triple.empty()) add({SearchField::volume}, "A volume needs three dimensions or more.");
  if (!wanders)
    add({SearchField::reached, SearchField::basins}, "This is a map of the simplex method's starts.");
  add({SearchField::data, SearchField::model, SearchField::residual},
      "This needs a model that is fitted to an image.");
}

}  // namespace warpglass::minimise
