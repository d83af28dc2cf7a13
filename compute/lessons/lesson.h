// What all lessons share: a diagram that moves, a chart of timings against a model, and a question.
#pragma once

#include "compute/core/parameter_table.h"
#include "compute/core/simulation.h"
#include "compute/data/sketch.h"
#include "compute/lessons/exercise.h"

namespace warpglass::lessons {

/// The parameters that every lesson has. Each lesson's own settings derive from this.
struct LessonSettings {
  enum class Timings : std::uint8_t { automatic, measured, recorded };

  bool reveal = false;
  Timings timings = Timings::automatic;
  FileName results;
  double end_time = 8;
};

/// What a diagram needs to draw one frame.
struct DiagramState {
  double progress = 0;  ///< Goes from 0 to 1 as the animation plays, rests, and begins again.
  Readings readings;
};

/// What a lesson shows for one position of its sliders.
struct Page {
  Exercise exercise;
  int chosen = -1;     ///< The case that the sliders point to, if any.
  std::string kernel;  ///< The kernel that the source page shows.
  std::function<void(Sketch&, const DiagramState&)> draw;
  std::vector<Scalar> scalars;  ///< Outputs of the model, such as the occupancy.
  std::vector<Field> fields;
  Shapes shapes;
};

/// What a lesson needs to know of the run to make a page.
struct PageContext {
  Device* device;
  const SimulationType* type;
  int architecture;  ///< Compute capability of the GPU whose timings are shown: 90 means 9.0.
};

struct Lesson {
  std::string name;
  std::string label;
  std::span<const Parameter> parameters;
  std::function<Page(const Values&, const PageContext&)> page;
  std::vector<Exercise> exercises;  ///< Every exercise that its pages can show.
  std::vector<OutputInfo> fields;
};

/// Makes a lesson into a simulation that the rest of the program can run.
SimulationType type_of(const Lesson& lesson);

/// The text of a scene of the kernel lab that has that kernel of the lesson, with the lesson's sliders as
/// they stand.
std::string lab_scene_for(const Lesson& lesson, const Values& values, std::string_view kernel);

/// The parameters of LessonSettings, in the order of its members.
const std::array<Parameter, 4>& common_parameters();

/// A table of the lesson's own sliders, which are all live, and then the ones that every lesson has.
template <class Settings, class AddOwn>
ParameterTable<Settings> lesson_parameters(const AddOwn& add_own) {
  ParameterTable<Settings> table;
  const auto add = [&table](auto member, Parameter parameter) {
    parameter.effect = Effect::live;
    table.add(member, std::move(parameter));
  };
  table.group("Lesson");
  add_own(add);
  add(&LessonSettings::reveal, common_parameters()[0]);
  table.group("Timings");
  add(&LessonSettings::timings, common_parameters()[1]);
  add(&LessonSettings::results, common_parameters()[2]);
  add(&LessonSettings::end_time, common_parameters()[3]);
  return table;
}

Parameter topic_parameter(std::vector<std::string> topics);
/// Makes a test for Parameter::applies that is true on those topics.
std::function<bool(const Values&)> on_topics(std::vector<std::string> topics);

}  // namespace warpglass::lessons
