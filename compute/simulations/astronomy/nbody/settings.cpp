// The parameter table of the N-body simulation: each key's label, help, range and effect.
#include "compute/simulations/astronomy/nbody/settings.h"

namespace warpglass::nbody {
namespace {

bool has_model(const Values& values) {
  return values.at("bodies") == Value::List{} || values.at("bodies") == "";
}
auto is_model(const char* name) {
  return [name](const Values& values) { return has_model(values) && values.at("model") == name; };
}

void add_discs(ParameterTable<BodySettings>& table) {
  table.add(&BodySettings::pericentre,
            {.name = "pericentre",
             .label = "Closest pass",
             .help = "Of the discs' centres, on the parabola that they start on. A disc's radius is 1.5.",
             .limits = {0, 7},
             .slider = {0.2, 5},
             .applies = is_model("discs")});
  table.add(&BodySettings::tilt_degrees,
            {.name = "tilt",
             .label = "Tilt",
             .unit = "°",
             .help = "Of the second disc, against their orbit. At 180 it spins the other way.",
             .limits = {-360, 360},
             .slider = {0, 180},
             .applies = is_model("discs")});
  table.add(&BodySettings::mass_ratio, {.name = "mass_ratio",
                                        .label = "Second mass",
                                        .help = "Of the second disc. The first has a mass of 1.",
                                        .limits = {0.01, 100},
                                        .slider = {0.1, 2},
                                        .applies = is_model("discs")});
}

void add_bodies(ParameterTable<BodySettings>& table) {
  table.group("Bodies");
  table.add(&BodySettings::model,
            {.name = "model",
             .label = "Model",
             .help = "A Plummer sphere in equilibrium, with a mass and a scale radius of 1; an even sphere "
                     "of radius 1, at rest; or two discs that pass each other.",
             .choices = {"plummer", "cold-sphere", "discs"},
             .applies = has_model});
  table.add(&BodySettings::count, {.name = "count",
                                   .label = "Bodies",
                                   .help = "How many the model has. The work of a step is its square.",
                                   .effect = Effect::reallocate,
                                   .limits = {2, 1 << 24},
                                   .slider = {256, 1 << 19},
                                   .logarithmic = true,
                                   .applies = has_model});
  table.add(&BodySettings::spin,
            {.name = "spin",
             .label = "Spin",
             .help = "The sphere's angular speed about z. At 1, its equator is in orbit.",
             .limits = {-100, 100},
             .slider = {0, 1},
             .applies = is_model("cold-sphere")});
  add_discs(table);
  table.add(&BodySettings::offset, {.name = "offset",
                                    .label = "Offset",
                                    .help = "Moves the model this far along x. The physics is the same, but "
                                            "a float has fewer digits left for it.",
                                    .limits = {-1e9, 1e9},
                                    .slider = {0, 10000},
                                    .applies = has_model});
  table.add(&BodySettings::seed, {.name = "seed",
                                  .label = "Seed",
                                  .help = "Chooses the model's bodies.",
                                  .limits = {0, unlimited},
                                  .slider = {1, 100},
                                  .applies = has_model});
  table.add(&BodySettings::bodies,
            {.name = "bodies",
             .label = "Own bodies",
             .help = "A file or rows of mass, x, y, z, vx, vy, vz, with G = 1, in place of the model.",
             .effect = Effect::reallocate,
             .columns = {"mass", "x", "y", "z", "vx", "vy", "vz"},
             .accepts_file = true});
  table.add(&BodySettings::body_columns, column_parameter("body_columns", "Their columns", "bodies",
                                                          {"mass", "x", "y", "z", "vx", "vy", "vz"}));
}

void add_solver(ParameterTable<BodySettings>& table) {
  table.group("Solver");
  table.add(
      &BodySettings::precision,
      {.name = "precision",
       .label = "Precision",
       .help = "Double-single keeps each position as the sum of two floats, and finds each pull in float.",
       .effect = Effect::recompile,
       .choices = {"single", "double-single", "double"}});
  table.add(
      &BodySettings::kernel,
      {.name = "kernel",
       .label = "Kernel",
       .help = "Plain reads each body from device memory, tiled from shared memory, and tuned also keeps "
               "several bodies to a thread in registers. On a CPU, the last two are one vector loop.",
       .effect = Effect::live,
       .choices = {"tuned", "tiled", "plain"}});
  table.add(&BodySettings::softening,
            {.name = "softening",
             .label = "Softening",
             .help = "A pull is as if from this far out of the plane, so that close passes stay finite.",
             .limits = {0, 1e60},
             .slider = {0, 0.3}});
  table.add(&BodySettings::dt, {.name = "dt",
                                .label = "Time step",
                                .help = "Of the leapfrog: kick, drift, kick.",
                                .effect = Effect::live,
                                .limits = {1e-60, 1e60},
                                .slider = {1e-4, 0.1},
                                .logarithmic = true});
  table.add(&BodySettings::end_time, {.name = "end_time",
                                      .label = "End time",
                                      .help = "Where a run ends, unless told otherwise.",
                                      .effect = Effect::live,
                                      .limits = {0, 1e60},
                                      .slider = {0.1, 200},
                                      .logarithmic = true});
  table.add(&BodySettings::study, {.name = "study",
                                   .label = "Study",
                                   .help = "Also run the same bodies in the other two precisions; or time a "
                                           "step on each back end, for more and more bodies.",
                                   .effect = Effect::reallocate,
                                   .choices = {"none", "precisions", "back-ends"}});
}

ParameterTable<BodySettings> make_table() {
  ParameterTable<BodySettings> table;
  add_bodies(table);
  add_solver(table);
  table.group("Picture");
  table.add(&BodySettings::width, {.name = "width",
                                   .label = "Width",
                                   .help = "Of the cube that is shown, about the first centre of mass. At 0 "
                                           "it fits the bodies as they start.",
                                   .effect = Effect::live,
                                   .limits = {0, 1e60},
                                   .slider = {0, 40}});
  table.add(&BodySettings::trails, {.name = "trails",
                                    .label = "Trails",
                                    .help = "How many of the bodies leave one.",
                                    .effect = Effect::reallocate,
                                    .limits = {0, 20'000},
                                    .slider = {0, 3000}});
  table.add(&BodySettings::trail_time, {.name = "trail_time",
                                        .label = "Trail length",
                                        .help = "The time that a trail reaches back.",
                                        .effect = Effect::live,
                                        .limits = {0, 1e60},
                                        .slider = {0.05, 10},
                                        .logarithmic = true});
  return table;
}

}  // namespace

const ParameterTable<BodySettings>& body_parameters() {
  static const ParameterTable<BodySettings> table = make_table();
  return table;
}

std::string name_of(Precision precision) {
  return find_parameter(body_parameters().parameters(), "precision")
      .choices.at(static_cast<std::size_t>(precision));
}

}  // namespace warpglass::nbody
