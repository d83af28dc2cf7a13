// Draws the corner plot: a map for each pair of axes, with a profile of each axis on the diagonal.
#include "compute/simulations/minimise/views/views.h"

#include "compute/base/format.h"
#include "compute/device/cpu/loops.h"
#include "compute/simulations/minimise/outputs.h"
#include "compute/simulations/minimise/views/confidence.h"
#include "compute/simulations/minimise/views/marks.h"

namespace warpglass::minimise {
namespace {

using Tone = Shapes::Tone;

constexpr double gutter = 0.025;
constexpr std::array every_axis{0, 1, 2, 3, 4};

class CornerPlotBuilder {
 public:
  CornerPlotBuilder(SliceCache& slices, const ViewState& view, const SearchResults& results)
      : slices_(&slices),
        view_(&view),
        results_(&results),
        marks_(view, results, 16),
        dimension_(view.problem->dimension()),
        has_maps_(if_mapped(results.grid_search, std::span(every_axis).first(dimension_)) != nullptr),
        show_(!has_maps_ ? Reduction::slice : (dimension_ > 2 ? view.show : Reduction::minimum)),
        side_(800 / dimension_),
        pixels_(static_cast<std::size_t>(side_) * side_ * dimension_ * dimension_, NAN) {}

  CornerOutputs make(Device& device) {
    for (int b = 1; b < dimension_; ++b) {
      for (int a = 0; a < b; ++a) {
        show_ == Reduction::slice ? add_slice(a, b) : add_projection(a, b);
        if (show_ == Reduction::both) add_slice(b, a);
      }
    }
    const auto values = std::make_shared<const Buffer<float>>(device, pixels_);
    Interval range = device.range(*values, nullptr);
    if (dimension_ < 3 || range.empty())
      range = slices_->field(view_->box, view_->point, view_->pair, slices_->side_for(2, 512, 1e8)).range;
    range = colour_range(range, *results_);
    for (int axis = 0; axis < dimension_; ++axis) add_profile(axis, range);
    const Interval whole{0, 1.0 * dimension_};
    return {{.info = &info_of(SearchField::corner),
             .size = {side_ * dimension_, side_ * dimension_},
             .extent = {whole, whole},
             .values = values,
             .range = range,
             .legend = {.caption = caption()}},
            {&info_of(SearchField::corner), panels_},
            shapes_};
  }

 private:
  [[nodiscard]] std::string caption() const {
    if (results_->errors != nullptr && show_ != Reduction::slice) {
      const bool both = show_ == Reduction::both;
      return formatted("{} χ² over the other axes, with 68%, 95% and 99.7% confidence.{}{}",
                       both ? "Below the diagonal: lowest" : "Lowest", both ? " Above: slices." : "",
                       view_->problem->data->planted ? " The white dot was planted." : "");
    }
    if (dimension_ < 3) return "";
    if (show_ == Reduction::both)
      return "Below the diagonal: the lowest value over the other axes. Above it, and in pink: slices "
             "through the point.";
    return show_ == Reduction::slice
               ? "Slices through the point."
               : "The lowest value over the other axes. In pink: slices through the point.";
  }

  CornerPlot::Panel& add_panel(int across, int up) {
    const double row = dimension_ - 1 - up;
    return panels_.emplace_back(
        Rectangle{{across + gutter, across + 1 - gutter}, {row + gutter, row + 1 - gutter}},
        Rectangle{view_->box[across], view_->box[up]},
        std::array{view_->problem->axes[across].title(), view_->problem->axes[up].title()});
  }

  /// The gutter is filled too, so that filtering at a panel's edge brings in no NaN.
  void add_map(int across, int up, const std::function<float(Point)>& value_at, Shapes marks) {
    const CornerPlot::Panel& panel = add_panel(across, up);
    const int first_x = across * side_;
    const int first_y = (dimension_ - 1 - up) * side_;
    cpu::parallel_for(side_, 16, [&](std::size_t begin, std::size_t end) {
      for (std::size_t y = first_y + begin; y < first_y + end; ++y) {
        for (int x = first_x; x < first_x + side_; ++x)
          pixels_[y * side_ * dimension_ + x] = value_at(panel.extent.at(
              panel.cell.fraction_of({(x + 0.5) / side_, (static_cast<double>(y) + 0.5) / side_})));
      }
    });
    if (dimension_ > 2 && (results_->errors == nullptr || show_ != Reduction::minimum)) {
      const Point point{view_->point[across], view_->point[up]};
      const auto [xs, ys] = panel.extent;
      marks.strokes.insert(marks.strokes.begin(), {{{xs.low, point.y}, {xs.high, point.y}, Tone::guide},
                                                   {{point.x, ys.low}, {point.x, ys.high}, Tone::guide}});
    }
    const auto placed = [&](Point point) { return panel.cell.at(panel.extent.fraction_of(point)); };
    for (const Shapes::Stroke& stroke : marks.strokes)
      shapes_.strokes.push_back({placed(stroke.from), placed(stroke.to), stroke.tone});
    if (dimension_ > 2) return;
    for (const Shapes::Label& label : marks.labels) shapes_.labels.push_back({placed(label.at), label.text});
  }

  void add_slice(int across, int up) {
    const HostField host_field =
        slices_->host_field(view_->box, view_->point, {std::min(across, up), std::max(across, up)},
                            slices_->side_for(2, side_, 1e7));
    add_map(
        across, up, [&](Point point) { return host_field.at(across < up ? point : Point{point.y, point.x}); },
        marks_.on_map(std::array{across, up}, true));
  }

  void add_projection(int across, int up) {
    const HostField host_field = HostField::of(results_->grid_search->projection(across, up, {side_, side_}));
    Shapes marks = marks_.on_map(std::array{across, up}, false);
    if (results_->errors == nullptr)
      return add_map(across, up, [&](Point point) { return host_field.at(point); }, std::move(marks));
    const ConfidenceMap confidence(*view_->problem, *results_->errors, across, up, host_field);
    confidence.add_contours(marks);
    add_map(across, up, [&](Point point) { return confidence.at(point); }, std::move(marks));
  }

  /// `map` is a HostField or a ConfidenceMap.
  void add_curve(Shapes& plot, int axis, const auto& map, Tone tone) const {
    const GridAxis positions{view_->box[axis], 2 * side_ / 3};
    const auto point = [&](int i) { return Point{positions.at(i), map.lowest_at(positions.at(i))}; };
    for (int i = 1; i < positions.nodes; ++i) plot.strokes.push_back({point(i - 1), point(i), tone});
  }

  void add_profile(int axis, Interval range) {
    const Interval values =
        range.empty() ? Interval{range.low - 1, range.low + 1} : Interval{range.at(-0.1), range.at(1.05)};
    Shapes plot;
    if (dimension_ > 1 || !has_maps_)
      add_curve(plot, axis,
                slices_->host_field(view_->box, view_->point, {axis}, slices_->side_for(1, 2 * side_, 1e7)),
                Tone::guide);
    if (has_maps_) {
      const int other = axis + 1 < dimension_ || axis == 0 ? axis + 1 : 0;
      const HostField lowest = HostField::of(results_->grid_search->projection(
          axis, other, {side_ / 2, results_->errors != nullptr ? side_ : 8}));
      results_->errors != nullptr
          ? add_curve(plot, axis, ConfidenceMap(*view_->problem, *results_->errors, axis, other, lowest),
                      Tone::plain)
          : add_curve(plot, axis, lowest, Tone::plain);
    }
    if (const FitErrors* errors = results_->errors) {
      for (const double side : {-1, 1}) {
        const double position = errors->best.point[axis] + side * errors->sigma[axis];
        plot.strokes.push_back({{position, values.low}, {position, values.high}, Tone::faint});
      }
    }
    std::ranges::copy(marks_.on_profile(axis, values).strokes, std::back_inserter(plot.strokes));

    // If the top row has maps too, its side must show their axis and not the profile's values.
    CornerPlot::Panel& panel = add_panel(axis, axis);
    if (show_ != Reduction::both) {
      panel.extent.y = values;
      panel.axes[1] = view_->problem->data ? "χ²" : "value";
    }
    for (Shapes::Stroke& stroke : plot.strokes) {
      for (double* y : {&stroke.from.y, &stroke.to.y}) *y = panel.extent.y.at(values.fraction_of(*y));
    }
    panel.plot = std::move(plot);
  }

  SliceCache* slices_;
  const ViewState* view_;
  const SearchResults* results_;
  Marks marks_;
  int dimension_;
  bool has_maps_;
  Reduction show_;
  int side_;  ///< Pixels along a panel, with its gutter.
  std::vector<float> pixels_;
  std::vector<CornerPlot::Panel> panels_;
  Shapes shapes_;
};

}  // namespace

CornerOutputs corner_plot(Device& device, SliceCache& slices, const ViewState& view,
                          const SearchResults& results) {
  return CornerPlotBuilder(slices, view, results).make(device);
}

std::pair<int, int> axes_of(const CornerPlot::Panel& panel, int dimension) {
  return {static_cast<int>(panel.cell.x.low), dimension - 1 - static_cast<int>(panel.cell.y.low)};
}

Interval colour_range(Interval found, const SearchResults& results) {
  if (results.errors == nullptr) return found;
  return {results.errors->best.value, results.errors->best.value + 24 * results.errors->one_sigma_rise};
}

}  // namespace warpglass::minimise
