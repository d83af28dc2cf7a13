// Draws the two panes that every lesson has beside its diagram: the chart of timings, and the question card.
#include <algorithm>

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/lessons/figures.h"

namespace warpglass::lessons {
namespace {

constexpr Lettering small{.ink = Ink::quiet, .size = 13};
constexpr Lettering centred{.ink = Ink::quiet, .size = 13, .align = 0.5};
constexpr Lettering unknown{.ink = Ink::accent, .size = 20, .align = 0.5, .face = Lettering::Face::strong};

class Chart {
 public:
  Chart(Sketch& sketch, const Page& page, const Readings& readings, bool reveal)
      : sketch_(&sketch),
        exercise_(&page.exercise),
        readings_(&readings),
        chosen_(page.chosen),
        reveal_(reveal),
        series_(static_cast<int>(page.exercise.series.size())),
        is_log_(page.exercise.chart == Exercise::Chart::curves) {
    for (int i = 0; i < series_ * readings.cases; ++i) {
      for (const double value : {measured(i / readings.cases, i % readings.cases),
                                 modelled(i / readings.cases, i % readings.cases)}) {
        if (value > 0 && std::isfinite(value))
          range_ = {std::min(range_.low, value), std::max(range_.high, value)};
      }
    }
    if (range_.high == 0) range_ = {1e-6, 1e-3};
    // One bar that would flatten all the others is cut off, and its value written on it.
    std::vector<Reading> longest = readings.all;
    std::erase_if(longest, [](Reading each) { return std::isnan(each.seconds); });
    std::ranges::sort(longest, std::greater(), &Reading::seconds);
    const bool is_plain =
        exercise_->chart == Exercise::Chart::bars && exercise_->axis == Exercise::Axis::time;
    if (is_plain && longest.size() > 4 && range_.high > 4 * longest[1].seconds)
      range_.high = 1.5 * longest[1].seconds;
    range_ = is_log_ ? Interval{std::log10(range_.low) - 0.2, std::log10(range_.high) + 0.25}
                     : Interval{0, 1.14 * range_.high};
  }

  void draw() {
    Box box = sketch_->room().inset(6, 2);
    Box title = box.take_top(22);
    title.left =
        sketch_->write(title, exercise_->title, {.size = 16, .face = Lettering::Face::strong}).right + 14;
    draw_series_key(title.width() > 105.0 * series_ || series_ == 1 ? title : box.take_top(18));
    draw_provenance(box.take_bottom(box.width() < 560 ? 34 : 18));
    box.take_top(4);
    exercise_->chart == Exercise::Chart::ladder ? draw_ladder(box) : draw_columns(box);
  }

 private:
  [[nodiscard]] double measured(int series, int case_index) const {
    const Reading& reading = readings_->at(series, case_index);
    if (exercise_->axis == Exercise::Axis::finding) return reading.finding;
    return exercise_->axis == Exercise::Axis::rate ? reading.rate() : reading.seconds;
  }

  [[nodiscard]] double modelled(int series, int case_index) const {
    const double value = exercise_->model(*readings_, series, case_index);
    if (std::isnan(readings_->at(series, case_index).seconds)) return NAN;
    return exercise_->axis == Exercise::Axis::rate ? readings_->at(series, case_index).work / value : value;
  }

  [[nodiscard]] bool is_hidden(int series, int case_index) const {
    return !reveal_ && exercise_->is_asked(series, case_index);
  }

  [[nodiscard]] double fraction_of(double value) const {
    return std::clamp(range_.fraction_of(is_log_ ? std::log10(std::max(value, 1e-300)) : value), 0.0, 1.0);
  }

  [[nodiscard]] std::string text_of(double value) const {
    if (exercise_->axis == Exercise::Axis::finding) return exercise_->finding_text(value);
    if (value == 0) return "0";
    return exercise_->axis == Exercise::Axis::rate ? si_text(value) + "B/s" : duration_text(value);
  }

  [[nodiscard]] Paint paint_of(int series, int case_index) const {
    if (series_ > 1) return {hue(series + 1)};
    return {case_index == chosen_ ? Ink::accent : Ink::blue};
  }

  void draw_series_key(Box row) {
    for (int series = 0; series < series_ && series_ > 1; ++series) {
      sketch_->dot(row.take_left(14).at(0.35, 0.5), 4.5, paint_of(series, 0));
      row.left = sketch_->write(row, exercise_->series[series], {.size = 13}).right + 12;
    }
  }

  void draw_provenance(Box box) {
    Box first = box.height() > 20 ? box.take_top(17) : box.take_left(std::min(0.42 * box.width(), 240.0));
    sketch_->fill(first.take_left(15).inset(2, first.height() / 2 - 5), {Ink::blue});
    const bool is_default_view = readings_->is_measured || exercise_->variant.empty();
    sketch_->write(first.inset(3, 0),
                   formatted("{} on {}{}", readings_->is_measured ? "Measured" : "Recorded",
                             readings_->device, is_default_view ? "" : ", zoom 1"),
                   small);
    const Box mark = box.take_left(15);
    sketch_->line(mark.at(0.1, 0.5), mark.at(0.9, 0.5), {Ink::text}, 2);
    sketch_->write(box.inset(3, 0), "Modelled: " + exercise_->model_note, small);
  }

  void draw_ladder(Box box) {
    box = box.take_top(std::min(box.height(), 46.0 * readings_->cases));
    const Box names = box.take_left(std::min(0.36 * box.width(), 190.0));
    box.take_right(exercise_->finding_text ? 150 : 40);
    for (int case_index = 0; case_index < readings_->cases; ++case_index) {
      const Box row = box.row(case_index, readings_->cases);
      sketch_->write(names.row(case_index, readings_->cases).inset(4, 0), exercise_->shown_label(case_index),
                     {.ink = case_index == chosen_ ? Ink::accent : Ink::text, .size = 14, .align = 1});
      if (is_hidden(0, case_index)) sketch_->write(Box(row).take_left(30), "?", unknown);
      if (is_hidden(0, case_index) || std::isnan(measured(0, case_index))) continue;
      const Box bar = row.between(0, fraction_of(measured(0, case_index))).inset(0, 0.17 * row.height());
      sketch_->fill({bar.left, bar.top, std::max(bar.right, bar.left + 1.5), bar.bottom},
                    paint_of(0, case_index));
      double end = bar.right;
      if (const double model = modelled(0, case_index); std::isfinite(model)) {
        sketch_->line(row.at(fraction_of(model), 0.08), row.at(fraction_of(model), 0.92), {Ink::text}, 2);
        if (row.at(fraction_of(model), 0).x < end + 170) end = std::max(end, row.at(fraction_of(model), 0).x);
      }
      std::string text = text_of(measured(0, case_index));
      if (const double finding = readings_->at(0, case_index).finding;
          exercise_->finding_text && std::isfinite(finding))
        text += ",  " + exercise_->finding_text(finding);
      sketch_->write({end + 6, row.top, sketch_->room().right, row.bottom}, text, {.size = 14});
    }
  }

  void draw_grid(Box plot, Box ticks) {
    const double max_ticks = std::max(plot.height() / 26, 2.0);
    double step = is_log_ ? std::ceil(range_.width() / max_ticks)
                          : std::pow(10, std::floor(std::log10(range_.width() / max_ticks)));
    for (const double factor : {2.0, 2.5, 2.0})
      step *= !is_log_ && range_.width() / step > max_ticks ? factor : 1;
    for (auto tick = static_cast<int>(std::ceil(range_.low / step)); tick * step <= range_.high; ++tick) {
      const double y = plot.at(0, 1 - range_.fraction_of(tick * step)).y;
      sketch_->line({plot.left, y}, {plot.right, y}, {Ink::line}, 1);
      sketch_->write({ticks.left, y - 8, ticks.right - 5, y + 8},
                     text_of(is_log_ ? std::pow(10, tick * step) : tick * step),
                     {.ink = Ink::quiet, .size = 13, .align = 1});
    }
  }

  void draw_columns(Box plot) {
    const int cases = readings_->cases;
    Box labels = plot.take_bottom(19);
    sketch_->write(labels.take_left(68), exercise_->x_label, small);
    const Box ticks = plot.take_left(68);
    if (chosen_ >= 0) sketch_->fill(plot.column(chosen_, cases), {Ink::accent, 0.13});
    draw_grid(plot, ticks);
    const int label_step = labels.width() / cases >= 24 ? 1 : (cases > 16 ? 4 : 2);
    for (int case_index = 0; case_index < cases; ++case_index) {
      const bool is_round =
          label_step == 1 ||
          static_cast<int>(parse_number(exercise_->cases[case_index]).value_or(case_index)) % label_step == 0;
      if (case_index == chosen_ || (is_round && (label_step == 1 || std::abs(case_index - chosen_) > 1))) {
        sketch_->write(
            labels.column(case_index, cases).inset(label_step == 1 ? 0 : -10, 0),
            exercise_->shown_label(case_index),
            case_index == chosen_ ? Lettering{Ink::accent, 13, 0.5, Lettering::Face::strong} : centred);
      }
      for (int series = 0; series < series_; ++series)
        is_log_ ? draw_point(plot, series, case_index) : draw_bar(plot, series, case_index);
    }
  }

  void draw_bar(Box plot, int series, int case_index) {
    const Box slot = plot.column(case_index, readings_->cases);
    Box bar = slot.inset(std::max(0.12 * slot.width(), (slot.width() - 64.0 * series_) / 2), 0)
                  .column(series, series_)
                  .inset(0.5, 0);
    if (is_hidden(series, case_index) && (bar.width() > 14 || case_index % 4 == 3))
      sketch_->write(bar.take_bottom(26).inset(-3, 0), "?", unknown);
    if (is_hidden(series, case_index) || std::isnan(measured(series, case_index))) return;
    bar.top = std::min(plot.at(0, 1 - fraction_of(measured(series, case_index))).y, plot.bottom - 1.5);
    sketch_->fill(bar, paint_of(series, case_index));
    double top = bar.top;
    if (const double model = modelled(series, case_index); std::isfinite(model)) {
      const double y = plot.at(0, 1 - fraction_of(model)).y;
      sketch_->line({bar.left - 1, y}, {bar.right + 1, y}, {Ink::text}, 2);
      if (y > top - 20) top = std::min(top, y);
    }
    const bool is_cut = measured(series, case_index) > range_.high;
    if (is_cut) top += 19;
    if (bar.width() >= 34 || is_cut) {
      sketch_->write(Box{bar.left, top - 18, bar.right, top - 1}.inset(is_cut ? 0 : -4, 0),
                     text_of(measured(series, case_index)),
                     {.ink = is_cut ? Ink::backdrop : Ink::text, .size = 13, .align = 0.5});
    }
  }

  void draw_point(Box plot, int series, int case_index) {
    const auto point = [&](int at, double value) {
      return plot.column(at, readings_->cases).at(0.5, 1 - fraction_of(value));
    };
    if (is_hidden(series, case_index)) {
      sketch_->write(plot.column(case_index, readings_->cases).take_bottom(24), "?", unknown);
      return;
    }
    if (std::isnan(measured(series, case_index))) return;
    const Point here = point(case_index, measured(series, case_index));
    if (case_index > 0 && !is_hidden(series, case_index - 1) && !std::isnan(measured(series, case_index - 1)))
      sketch_->line(point(case_index - 1, measured(series, case_index - 1)), here, {hue(series + 1)}, 2.2);
    sketch_->dot(here, 4, paint_of(series, case_index));
    if (const double model = modelled(series, case_index); std::isfinite(model)) {
      const double y = point(case_index, model).y;
      sketch_->line({here.x - 9, y}, {here.x + 9, y}, {Ink::text}, 1.6);
    }
  }

  Sketch* sketch_;
  const Exercise* exercise_;
  const Readings* readings_;
  int chosen_;
  bool reveal_;
  int series_;
  bool is_log_;
  Interval range_{unlimited, 0};
};

}  // namespace

void draw_chart(Sketch& sketch, const Page& page, const Readings& readings, bool reveal) {
  Chart(sketch, page, readings, reveal).draw();
}

void draw_question(Sketch& sketch, const Exercise& exercise, const Readings* readings, bool reveal) {
  Box box = sketch.room().inset(6, 4);
  sketch.fill(box, {Ink::plate});
  sketch.fill(Box(box).take_left(3), {Ink::accent});
  box = box.inset(16, 10);
  Box head = box.take_top(26);
  sketch.button(head.take_right(reveal ? 64 : 96), reveal ? "Hide" : "Reveal", {{"reveal", !reveal}});
  sketch.write(head, reveal ? "Revealed" : "Predict",
               {.ink = Ink::accent, .size = 16, .face = Lettering::Face::strong});
  box.take_top(5);
  if (!reveal) {
    sketch.write(box, exercise.question, {.size = 24, .wraps = true});
    return;
  }
  if (box.height() > 120)
    box.top = sketch
                  .write(Box(box).take_top(0.3 * box.height()), exercise.question,
                         {.ink = Ink::quiet, .size = 15, .wraps = true})
                  .bottom +
              7;
  const bool has_timings = readings != nullptr &&
                           std::ranges::any_of(readings->all, [](Reading each) { return each.seconds > 0; });
  std::string answer = readings != nullptr ? "There are no timings to settle it." : "Timing the kernels…";
  if (has_timings)
    answer = (readings->is_measured ? "Measured: " : "Recorded: ") + exercise.answer(*readings);
  sketch.write(box, answer, {.size = 21, .wraps = true});
}

}  // namespace warpglass::lessons
