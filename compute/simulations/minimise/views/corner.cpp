#include "compute/simulations/minimise/views/corner.h"

#include "compute/base/format.h"
#include "compute/device/cpu/loops.h"
#include "compute/simulations/minimise/names.h"
#include "compute/simulations/minimise/views/confidence.h"

namespace warpglass::minimise {
namespace {

using Tone = Shapes::Tone;

constexpr double gutter = 0.025;
constexpr std::array every_axis{0, 1, 2, 3, 4};

class CornerPlot {
 public:
  CornerPlot(Slices& slices, const Standpoint& standpoint, const Findings& findings)
      : slices_(&slices),
        at_(&standpoint),
        findings_(&findings),
        marks_(standpoint, findings, 16),
        dimension_(standpoint.problem->dimension()),
        has_maps_(mapping(findings.sweep, std::span(every_axis).first(dimension_)) != nullptr),
        show_(!has_maps_ ? Reduction::slice : (dimension_ > 2 ? standpoint.show : Reduction::minimum)),
        side_(800 / dimension_),
        pixels_(static_cast<std::size_t>(side_) * side_ * dimension_ * dimension_, NAN) {}

  std::pair<Field, Shapes> make(Device& device) {
    for (int b = 1; b < dimension_; ++b) {
      for (int a = 0; a < b; ++a) {
        show_ == Reduction::slice ? add_slice(a, b) : add_projection(a, b);
        if (show_ == Reduction::both) add_slice(b, a);
      }
    }
    const auto values = std::make_shared<const Buffer<float>>(device, pixels_);
    Interval range = device.range(*values, nullptr);
    if (dimension_ < 3 || range.empty())
      range = slices_->field(at_->box, at_->point, at_->pair, slices_->side_for(2, 512, 1e8)).range;
    range = range_worth_showing(range, *findings_);
    for (int axis = 0; axis < dimension_; ++axis) add_profile(axis, range);
    const Interval whole{0, 1.0 * dimension_};
    return {{.info = &info_of(SearchField::corner),
             .size = {side_ * dimension_, side_ * dimension_},
             .extent = {whole, whole},
             .values = values,
             .range = range,
             .legend = {.caption = caption(), .panels = panels_}},
            shapes_};
  }

 private:
  [[nodiscard]] std::string caption() const {
    if (findings_->errors != nullptr && show_ != Reduction::slice) {
      const bool both = show_ == Reduction::both;
      return formatted("{} χ² over the other axes, with 68%, 95% and 99.7% confidence.{}{}",
                       both ? "Below the diagonal: lowest" : "Lowest", both ? " Above: slices." : "",
                       at_->problem->data->planted ? " The white dot was planted." : "");
    }
    if (dimension_ < 3) return "";
    if (show_ == Reduction::both)
      return "Below the diagonal: the lowest value over the other axes. Above it, and in pink: slices "
             "through the point.";
    return show_ == Reduction::slice
               ? "Slices through the point."
               : "The lowest value over the other axes. In pink: slices through the point.";
  }

  Panel& add_panel(int across, int up) {
    const double row = dimension_ - 1 - up;
    return panels_.emplace_back(
        Rectangle{{across + gutter, across + 1 - gutter}, {row + gutter, row + 1 - gutter}},
        Rectangle{at_->box[across], at_->box[up]},
        std::array{at_->problem->axes[across].title(), at_->problem->axes[up].title()});
  }

  /// The gutter is filled too, so that no blur at a panel's edge brings in NaN.
  void add_map(int across, int up, const std::function<float(Point)>& value_at, Shapes own) {
    const Panel& panel = add_panel(across, up);
    const int first_x = across * side_;
    const int first_y = (dimension_ - 1 - up) * side_;
    cpu::parallel_for(side_, 16, [&](std::size_t begin, std::size_t end) {
      for (std::size_t y = first_y + begin; y < first_y + end; ++y) {
        for (int x = first_x; x < first_x + side_; ++x)
          pixels_[y * side_ * dimension_ + x] = value_at(panel.extent.at(
              panel.place.fraction_of({(x + 0.5) / side_, (static_cast<double>(y) + 0.5) / side_})));
      }
    });
    if (dimension_ > 2 && (findings_->errors == nullptr || show_ != Reduction::minimum)) {
      const Point point{at_->point[across], at_->point[up]};
      const auto [xs, ys] = panel.extent;
      own.strokes.insert(own.strokes.begin(), {{{xs.low, point.y}, {xs.high, point.y}, Tone::guide},
                                               {{point.x, ys.low}, {point.x, ys.high}, Tone::guide}});
    }
    const auto placed = [&](Point point) { return panel.place.at(panel.extent.fraction_of(point)); };
    for (const Shapes::Stroke& stroke : own.strokes)
      shapes_.strokes.push_back({placed(stroke.from), placed(stroke.to), stroke.tone});
    if (dimension_ > 2) return;
    for (const Shapes::Label& label : own.labels) shapes_.labels.push_back({placed(label.at), label.text});
  }

  void add_slice(int across, int up) {
    const Sheet sheet = slices_->sheet(at_->box, at_->point, {std::min(across, up), std::max(across, up)},
                                       slices_->side_for(2, side_, 1e7));
    add_map(
        across, up, [&](Point point) { return sheet.at(across < up ? point : Point{point.y, point.x}); },
        marks_.on_map(std::array{across, up}, true));
  }

  void add_projection(int across, int up) {
    const Sheet sheet = Sheet::of(findings_->sweep->projection(across, up, {side_, side_}));
    Shapes own = marks_.on_map(std::array{across, up}, false);
    if (findings_->errors == nullptr)
      return add_map(across, up, [&](Point point) { return sheet.at(point); }, std::move(own));
    const Confidence confidence(*at_->problem, *findings_->errors, across, up, sheet);
    confidence.add_contours(own);
    add_map(across, up, [&](Point point) { return confidence.at(point); }, std::move(own));
  }

  /// `map` is a Sheet or a Confidence.
  void add_curve(Shapes& plot, int axis, const auto& map, Tone tone) const {
    const Ruler places{at_->box[axis], 2 * side_ / 3};
    const auto point = [&](int i) { return Point{places.at(i), map.lowest_at(places.at(i))}; };
    for (int i = 1; i < places.nodes; ++i) plot.strokes.push_back({point(i - 1), point(i), tone});
  }

  void add_profile(int axis, Interval range) {
    const Interval values =
        range.empty() ? Interval{range.low - 1, range.low + 1} : Interval{range.at(-0.1), range.at(1.05)};
    Shapes plot;
    if (dimension_ > 1 || !has_maps_)
      add_curve(plot, axis,
                slices_->sheet(at_->box, at_->point, {axis}, slices_->side_for(1, 2 * side_, 1e7)),
                Tone::guide);
    if (has_maps_) {
      const int other = axis + 1 < dimension_ || axis == 0 ? axis + 1 : 0;
      const Sheet lowest = Sheet::of(
          findings_->sweep->projection(axis, other, {side_ / 2, findings_->errors != nullptr ? side_ : 8}));
      findings_->errors != nullptr
          ? add_curve(plot, axis, Confidence(*at_->problem, *findings_->errors, axis, other, lowest),
                      Tone::plain)
          : add_curve(plot, axis, lowest, Tone::plain);
    }
    if (const FitErrors* errors = findings_->errors) {
      for (const double side : {-1, 1}) {
        const double place = errors->best.point[axis] + side * errors->sigma[axis];
        plot.strokes.push_back({{place, values.low}, {place, values.high}, Tone::faint});
      }
    }
    std::ranges::copy(marks_.on_profile(axis, values).strokes, std::back_inserter(plot.strokes));

    // Where the top row has maps too, its side must show their axis.
    Panel& panel = add_panel(axis, axis);
    if (show_ != Reduction::both) {
      panel.extent.y = values;
      panel.axes[1] = at_->problem->data ? "χ²" : "value";
    }
    for (Shapes::Stroke& stroke : plot.strokes) {
      for (double* y : {&stroke.from.y, &stroke.to.y}) *y = panel.extent.y.at(values.fraction_of(*y));
    }
    panel.plot = std::move(plot);
  }

  Slices* slices_;
  const Standpoint* at_;
  const Findings* findings_;
  Marks marks_;
  int dimension_;
  bool has_maps_;
  Reduction show_;
  int side_;  ///< Pixels along a panel, with its gutter.
  std::vector<float> pixels_;
  std::vector<Panel> panels_;
  Shapes shapes_;
};

}  // namespace

std::pair<Field, Shapes> corner_plot(Device& device, Slices& slices, const Standpoint& standpoint,
                                     const Findings& findings) {
  return CornerPlot(slices, standpoint, findings).make(device);
}

std::pair<int, int> axes_of(const Panel& panel, int dimension) {
  return {static_cast<int>(panel.place.x.low), dimension - 1 - static_cast<int>(panel.place.y.low)};
}

Interval range_worth_showing(Interval found, const Findings& findings) {
  if (findings.errors == nullptr) return found;
  return {findings.errors->best.value, findings.errors->best.value + 24 * findings.errors->unit};
}

}  // namespace warpglass::minimise
