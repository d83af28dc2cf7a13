// Declares the parameters of a registration.
#include "compute/simulations/imaging/register/settings.h"

namespace warpglass::registration {
namespace {

using SettingsTable = ParameterTable<RegistrationSettings>;
using S = RegistrationSettings;

void add_phantom_parameters(SettingsTable& table) {
  const auto add = [&table](auto member, Parameter parameter) {
    parameter.applies = [](const Values& values) {
      return values.at("fixed") == "" && values.at("moving") == "";
    };
    table.add(member, std::move(parameter));
  };
  table.group("Built-in pictures");
  add(&S::subject, {.name = "subject",
                    .label = "Subject",
                    .help = "A slice through a chambered shell, or a render of pebbles on sand.",
                    .choices = {"shell", "pebbles"}});
  add(&S::pixels, {.name = "pixels",
                   .label = "Pixels",
                   .help = "The side of both pictures.",
                   .effect = Effect::reallocate,
                   .limits = {64, 4096},
                   .logarithmic = true});
  add(&S::other_contrast,
      {.name = "other_contrast",
       .label = "Other contrast",
       .help = "The fixed picture is taken by another instrument, to which other things look bright."});
  add(&S::noise, {.name = "noise",
                  .label = "Noise",
                  .help = "The standard deviation of each picture's own noise, in levels out of 255.",
                  .limits = {0, 60}});
  add(&S::planted_shift, {.name = "planted_shift",
                          .label = "Shift",
                          .help = "The shift to be found, as fractions of the side.",
                          .limits = {-1, 1}});
  add(&S::planted_angle, {.name = "planted_angle",
                          .label = "Angle",
                          .unit = "°",
                          .help = "The rotation to be found.",
                          .limits = {-180, 180}});
  add(&S::planted_stretch, {.name = "planted_stretch",
                            .label = "Stretch",
                            .help = "A stretch and a shear, which a rigid fit cannot undo.",
                            .limits = {-0.4, 0.4}});
  add(&S::planted_bend,
      {.name = "planted_bend",
       .label = "Bend",
       .help = "The height of smooth bulges, as a fraction of the side. Only a deformable fit can undo them.",
       .limits = {0, 0.1}});
}

}  // namespace

const ParameterTable<RegistrationSettings>& registration_parameters() {
  static const SettingsTable parameters = [] {
    SettingsTable table;
    table.group("Fit");
    table.add(&S::method, {.name = "method",
                           .label = "Method",
                           .help = "A rigid fit shifts and turns. An affine one also stretches and shears. A "
                                   "deformable one then moves each pixel by itself.",
                           .choices = {"rigid", "affine", "deformable"}});
    table.add(&S::metric, {.name = "metric",
                           .label = "Metric",
                           .help = "Squared differences need the same things to be bright in both pictures. "
                                   "Mutual information does not.",
                           .choices = {"squares", "mutual-information"}});
    table.add(&S::smoothness,
              {.name = "smoothness",
               .label = "Smoothness",
               .unit = "px",
               .help = "The σ of the Gaussian that smooths the displacement after each step. Raise it if the "
                       "grid crumples.",
               .limits = {0.5, 6},
               .applies = [](const Values& values) { return values.at("method") == "deformable"; },
               // Mutual information learns from the pictures what it expects of them, and so can talk itself
               // into a bend.
               .default_for =
                   [](const Values& values) { return Value(values.at("metric") == "squares" ? 1.5 : 3); }});
    table.add(
        &S::landscape_axes,
        {.name = "landscape_axes",
         .label = "Landscape",
         .help = "Which two of a rigid fit's three numbers the landscape spans. The third follows the fit.",
         .effect = Effect::live,
         .choices = {"shift-and-angle", "two-shifts"},
         .is_view = true});
    table.group("Pictures");
    table.add(
        &S::fixed,
        {.name = "fixed",
         .label = "Fixed",
         .help = "The PNG or JPEG that stays where it is. With neither file, the built-in pictures are used.",
         .effect = Effect::reallocate});
    table.add(&S::moving, {.name = "moving",
                           .label = "Moving",
                           .help = "The PNG or JPEG that is brought into line with it.",
                           .effect = Effect::reallocate});
    table.add(&S::ignore_frame, {.name = "ignore_frame",
                                 .label = "Ignore frame",
                                 .help = "Leaves out a flat border that has the same outline in both files, "
                                         "such as the black round a microscope's field of view.",
                                 .effect = Effect::reallocate});
    table.group("Start");
    table.add(&S::search, {.name = "search",
                           .label = "Search first",
                           .help = "Tries a grid of all shifts and angles by brute force, and starts from "
                                   "the best. Without it, the fit can only go downhill from its start. It is "
                                   "on by default for files, and off for the built-in pictures.",
                           .default_for = [](const Values& values) {
                             return Value(values.at("fixed") != "" || values.at("moving") != "");
                           }});
    table.add(
        &S::start_shift,
        {.name = "start_shift",
         .label = "Shift",
         .unit = "px",
         .help =
             "Where the fixed picture's centre starts in the moving one, measured from that one's centre.",
         .limits = {-1e6, 1e6},
         .slider = {-200, 200}});
    table.add(&S::start_angle, {.name = "start_angle",
                                .label = "Angle",
                                .unit = "°",
                                .help = "The rotation that the fit starts from.",
                                .limits = {-180, 180}});
    add_phantom_parameters(table);
    return table;
  }();
  return parameters;
}

}  // namespace warpglass::registration
