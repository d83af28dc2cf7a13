// The keys of a scene's [view] table, and the automatic choice of a colour range.
#include "app/scene/view.h"

#include <algorithm>
#include <cmath>

#include "compute/analysis/measure/measure.h"

namespace warpglass {
namespace {

/// Widened to round numbers, so that a colour bar does not tremble with every step.
Interval rounded(Interval range) {
  const double size = std::max(std::abs(range.low), std::abs(range.high));
  if (range.width() <= 1e-6 * size) {
    const double spread = size > 0 ? 0.01 * size : 1;
    range = {range.low >= 0 ? std::max(range.low - spread, 0.0) : range.low - spread, range.high + spread};
  }
  const double step = std::pow(10, std::floor(std::log10(range.width() / 5)));
  return {step * std::floor(range.low / step + 1e-3), step * std::ceil(range.high / step - 1e-3)};
}

void add_camera_parameters(ParameterTable<ViewSettings>& made) {
  made.add(&Camera::centre, {.name = "centre",
                             .label = "Centre",
                             .help = "The point that the camera looks at, as shares of the field's sides.",
                             .limits = {0, 1}});
  made.add(
      &Camera::centre_z,
      {.name = "centre_z",
       .label = "Centre in z",
       .help = "The height of that point in a volume, a mesh or a cloud of points, as a fraction of its box.",
       .limits = {0, 1}});
  made.add(&Camera::zoom, {.name = "zoom",
                           .label = "Zoom",
                           .help = "At 1 the whole field just fits.",
                           .limits = {0.25, 1000},
                           .logarithmic = true});
  made.add(&Camera::azimuth_degrees,
           {.name = "azimuth",
            .label = "Azimuth",
            .unit = "°",
            .help = "Where the camera stands: 0 is on the side of low y, 90 on that of high x.",
            .limits = {-1e6, 1e6},
            .slider = {-180, 180}});
  made.add(&Camera::elevation_degrees,
           {.name = "elevation",
            .label = "Elevation",
            .unit = "°",
            .help = "The camera's height above the horizon. Over a surface it stays at 3° or more.",
            .limits = {-90, 90}});
  made.add(
      &Camera::framing,
      {.name = "framing",
       .label = "Framing",
       .help = "A tight frame fits the surface as it is seen now. A steady one fits it at every azimuth, so "
               "that it keeps its size as it turns.",
       .choices = {"tight", "steady"}});
  made.add(&Camera::up, {.name = "up",
                         .label = "Up",
                         .help = "The axis of a mesh or an algebraic surface that stands upright.",
                         .choices = {"z", "y"}});
}

}  // namespace

bool is_camera_key(const std::string& key) {
  return key == camera_height_key || key == "view.up" || std::ranges::count(camera_keys, key) > 0;
}

const ColourMap& ColourSettings::map_for(const OutputInfo& info) const {
  if (colour_map == MapChoice::automatic) return warpglass::colour_map(info.colour_map);
  return colour_maps().at(static_cast<std::size_t>(colour_map) - 1);
}

ColourScale ColourSettings::scale_for(const Field& field) const {
  return scale_for(std::array{
      Drawable{.info = field.info, .legend = &field.legend, .range = field.range, .field = &field}});
}

ColourScale ColourSettings::scale_for(std::span<const Drawable> outputs) const {
  const OutputInfo& info = *outputs.front().info;
  Interval found{unlimited, -unlimited};
  for (const Drawable& each : outputs) {
    const bool clips = clip_percent > 0 && range.empty() && each.field != nullptr;
    const Interval own = clips ? percentile_range(*each.field, clip_percent) : each.range;
    found = {std::min(found.low, own.low), std::max(found.high, own.high)};
  }
  const FieldScale natural = info.scale;
  ColourScale result{
      &map_for(info), range.empty() ? found : range,
      scale == Scale::automatic ? natural == FieldScale::logarithmic : scale == Scale::logarithmic};
  result.is_banded = !result.logarithmic && natural != FieldScale::diverging &&
                     std::ranges::all_of(outputs, [](const Drawable& each) { return each.legend->is_whole; });
  Interval& ends = result.range;
  if (result.logarithmic) {
    if (!range.empty() && range.low > 0) return result;
    ends.high = ends.high > 0 ? std::exp2(std::ceil(2 * std::log2(ends.high)) / 2) : 1;
    const double lowest = std::clamp(ends.low, ends.high / 1000, ends.high / 2);
    ends.low = std::exp2(std::floor(2 * std::log2(lowest)) / 2);
  } else if (range.empty() && result.is_banded && ends.low <= ends.high) {
    ends = {std::round(ends.low) - 0.5, std::round(ends.high) + 0.5};
  } else if (range.empty()) {
    const double reach = std::max(-ends.low, ends.high);
    ends = natural == FieldScale::diverging ? rounded({-reach, reach}) : rounded(ends);
    if (natural == FieldScale::diverging) ends.low = -ends.high;
  }
  return result;
}

const ParameterTable<ViewSettings>& view_parameters() {
  static const auto table = [] {
    ParameterTable<ViewSettings> made;
    made.add(&ViewSettings::speed,
             {.name = "speed",
              .label = "Speed",
              .help = "Simulation time, or the share of a map or search, for each second in "
                      "the window. At 0, a whole run takes ten seconds.",
              .limits = {0, unlimited}});
    made.add(&ViewSettings::flat_out,
             {.name = "flat_out", .label = "Flat out", .help = "Run as fast as the device can."});
    made.add(&ViewSettings::at_end, {.name = "at_end",
                                     .label = "At the end",
                                     .help = "What the window does at the end of a run.",
                                     .choices = {"stop", "repeat", "continue"}});
    made.add(&ViewSettings::plots,
             {.name = "plots", .label = "Plots", .help = "Show the strip of plots and readings."});
    made.add(&ViewSettings::labels, {.name = "labels",
                                     .label = "Labels",
                                     .help = "Show the title, axes and colour bars. Without them, the "
                                             "picture fills the frame, as for a title slide."});
    made.add(&ViewSettings::lead,
             {.name = "lead",
              .label = "First pane",
              .help = "The first pane's share of the width; the others stand beside it. At 0, all are equal.",
              .limits = {0, 0.9}});
    made.add(&ViewSettings::stack,
             {.name = "stack",
              .label = "First pane on top",
              .help = "The first pane takes its share of the height, and the others stand below it."});
    made.add(&ViewSettings::theme, {.name = "theme",
                                    .label = "Theme",
                                    .help = "The colours around the picture.",
                                    .choices = {"dark", "light"}});
    made.add(&ViewSettings::compare, {.name = "compare",
                                      .label = "Show",
                                      .help = "How a comparison is shown.",
                                      .choices = {"side", "wipe", "difference"}});
    made.add(&ViewSettings::wipe, {.name = "wipe",
                                   .label = "Wipe",
                                   .help = "The share of the picture that shows A.",
                                   .limits = {0, 1}});
    made.add(&ViewSettings::sweep,
             {.name = "sweep",
              .label = "Sweep",
              .help = "The window shows the scene's sweep, if it has one, in place of one run."});
    made.add(
        &ViewSettings::rewind_megabytes,
        {.name = "rewind_memory",
         .label = "Rewind memory",
         .unit = "MB",
         .help = "The most that the window's checkpoints may take; and never over a quarter of what is free.",
         .limits = {0, 1e6},
         .slider = {0, 8000}});
    add_camera_parameters(made);
    return made;
  }();
  return table;
}

const ParameterTable<PaneSettings>& pane_parameters() {
  static const auto table = [] {
    ParameterTable<PaneSettings> made;
    made.add(&PaneSettings::field,
             {.name = "field", .label = "Field", .help = "The field that the pane shows."});
    made.add(&PaneSettings::plot,
             {.name = "plot", .label = "Plot", .help = "A plot to show in place of a field."});
    made.add(&PaneSettings::mode, {.name = "mode",
                                   .label = "Mode",
                                   .help = "A map seen from above, or a lit surface.",
                                   .choices = {"flat", "surface"}});
    made.add(&PaneSettings::relief, {.name = "relief",
                                     .label = "Relief",
                                     .help = "The height of a surface, as a share of its longer side.",
                                     .limits = {0.001, 1},
                                     .slider = {0.01, 0.5}});
    made.add(&PaneSettings::contours, {.name = "contours",
                                       .label = "Contours",
                                       .help = "How many contour lines span the range.",
                                       .limits = {0, 1000},
                                       .slider = {0, 60}});
    made.add(&PaneSettings::ripples, {.name = "ripples",
                                      .label = "Ripples",
                                      .help = "Lights a liquid as if its waves were this many times steeper.",
                                      .limits = {0, 1000},
                                      .slider = {0.5, 50},
                                      .logarithmic = true});
    made.add(&PaneSettings::glow, {.name = "glow",
                                   .label = "Glow",
                                   .help = "How brightly points and their trails shine.",
                                   .limits = {0.001, 1000},
                                   .slider = {0.1, 10},
                                   .logarithmic = true});
    made.add(&PaneSettings::ground_range,
             {.name = "ground_range",
              .label = "Land heights",
              .help = "The heights that the land's colours span, from beach to peak.",
              .may_be_empty = true});
    add_volume_parameters(made);
    return made;
  }();
  return table;
}

const ParameterTable<ColourSettings>& colour_parameters() {
  static const auto table = [] {
    std::vector<std::string> maps{"auto"};
    for (const ColourMap& map : colour_maps()) maps.push_back(map.name);
    ParameterTable<ColourSettings> made;
    made.add(&ColourSettings::colour_map,
             {.name = "colour_map", .label = "Colours", .help = "The field's colour map.", .choices = maps});
    made.add(&ColourSettings::scale,
             {.name = "scale",
              .label = "Colour scale",
              .help = "Equal steps of colour for equal differences, or for equal ratios.",
              .choices = {"auto", "linear", "log"}});
    made.add(&ColourSettings::range,
             {.name = "range",
              .label = "Colour range",
              .help = "The values at the ends of the colour bar. Left empty, it follows the data.",
              .limits = {-1e30, 1e30},
              .may_be_empty = true});
    made.add(&ColourSettings::clip_percent,
             {.name = "clip",
              .label = "Clip",
              .unit = "%",
              .help = "An automatic range leaves out this share of the cells at each end: at 1, it runs from "
                      "the 1st percentile to the 99th.",
              .limits = {0, 49},
              .slider = {0, 10}});
    return made;
  }();
  return table;
}

}  // namespace warpglass
