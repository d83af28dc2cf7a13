// The labels and help of inpainting's parameters.
#include "compute/simulations/imaging/inpaint/settings.h"

#include "compute/core/strokes.h"

namespace warpglass::inpaint {
namespace {

void add_mask_parameters(ParameterTable<InpaintSettings>& table) {
  table.group("Mask");
  table.add(&InpaintSettings::mask,
            {.name = "mask",
             .label = "Mask",
             .help = "A picture of the same size, which is white where a pixel is unknown."});
  table.add(&InpaintSettings::widen,
            {.name = "widen",
             .label = "Widen by",
             .unit = "px",
             .help = "Lettering has a soft edge, which would tint the holes unless the mask covers it too.",
             .effect = Effect::live,
             .limits = {0, 64},
             .slider = {0, 8}});
  table.add(&InpaintSettings::brush,
            {.name = "brush",
             .label = "Brush size",
             .help = "The brush keeps its size on the screen, so zoom in for fine work.",
             .effect = Effect::live,
             .limits = {0.02, 4},
             .logarithmic = true,
             .is_view = true});
}

void add_damage_parameters(ParameterTable<InpaintSettings>& table) {
  table.group("Damage");
  table.add(
      &InpaintSettings::damage,
      {.name = "damage",
       .label = "Damage",
       .help = "Masks pixels on purpose, so that the result can be scored against them. Unless it is given, "
               "only the built-in picture is damaged.",
       .choices = {"none", "writing", "scratches", "hole", "scatter"},
       .default_for = [](const Values& values) {
         return Value(values.at("image") == "" && values.at("mask") == "" ? "writing" : "none");
       }});
  table.add(&InpaintSettings::damage_fraction,
            {.name = "damage_fraction",
             .label = "Fraction lost",
             .help = "Roughly how much of the picture the damage covers.",
             .limits = {0.001, 0.999},
             .slider = {0.01, 0.99},
             .applies = [](const Values& values) { return values.at("damage") != "none"; }});
  table.add(&InpaintSettings::writing,
            {.name = "writing",
             .label = "Writing",
             .help = "It is written over and over, with the letters A to Z only.",
             .applies = [](const Values& values) { return values.at("damage") == "writing"; }});
}

ParameterTable<InpaintSettings> make_inpaint_table() {
  ParameterTable<InpaintSettings> table;
  table.group("Picture");
  table.add(
      &InpaintSettings::image,
      {.name = "image", .label = "Picture", .help = "A PNG or JPEG. Without one, a picture is rendered."});
  table.add(&InpaintSettings::size,
            {.name = "size",
             .label = "Size",
             .unit = "px",
             .help = "The size of the rendered picture.",
             .effect = Effect::reallocate,
             .limits = {1, 1e5},
             .applies = [](const Values& values) { return values.at("image") == ""; }});
  table.add(
      &InpaintSettings::method,
      {.name = "method",
       .label = "Method",
       .help = "Harmonic makes each pixel the mean of its neighbours. Biharmonic also carries slopes into a "
               "hole, which is sharper, and takes more iterations.",
       .effect = Effect::live,
       .choices = {"biharmonic", "harmonic"}});
  table.add(
      &InpaintSettings::tolerance,
      {.name = "tolerance",
       .label = "Tolerance",
       .unit = "levels",
       .help = "The solver stops when it estimates that no pixel is further than this from the exact answer.",
       .effect = Effect::live,
       .limits = {0.01, 100},
       .logarithmic = true});
  add_mask_parameters(table);
  add_damage_parameters(table);
  table.group("Painted strokes");
  table.add(&InpaintSettings::strokes,
            strokes_parameter("strokes", "Strokes",
                              "What the mouse has painted on the mask, in pixels from the top left."));
  return table;
}

}  // namespace

const ParameterTable<InpaintSettings>& inpaint_parameters() {
  static const ParameterTable<InpaintSettings> table = make_inpaint_table();
  return table;
}

}  // namespace warpglass::inpaint
