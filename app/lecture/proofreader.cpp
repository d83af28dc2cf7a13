// Checks a step when its lecture opens, so that a mistake does not first show in front of the room.
#include "app/lecture/lecture.h"
#include "compute/base/format.h"
#include "compute/base/served_folder.h"
#include "compute/base/text.h"
#include "compute/formula/formula.h"

namespace warpglass {
namespace {

void require_file(const std::string& path) {
  require_allowed_file(path);
  if (std::error_code ignored; !std::filesystem::exists(path, ignored))
    throw InputError("there is no file " + path);
}

}  // namespace

void proofread(const Scene& scene) {
  const Setup& setup = scene.setup;
  try {
    const auto variables =
        scene.type->variables ? scene.type->variables(setup.parameters) : std::vector<std::string>{};
    check_definitions(setup.definitions, variables);
    for (const DataFile& file : setup.definitions.files) {
      with_error_key(file.key(), [&file] { require_file(file.path); });
    }
    for (const auto& [key, value] : setup.parameters) {
      if (!value.is_text() || trimmed(value.text()).empty()) continue;
      const Parameter& parameter = find_parameter(scene.type->parameters, key);
      with_error_key(key, [&parameter, &setup, &variables, &scene, &text = value.text()] {
        if (parameter.kind == ParameterKind::formula)
          check_formula(text, setup.definitions, variables,
                        parameter.accepts_equation ? Syntax::equation : Syntax::expression);
        if (!parameter.names_file(text)) return;
        require_file(text);
        if (scene.type->check_file) scene.type->check_file(text);
      });
    }
  } catch (const InputError& error) {
    throw InputError(scene.explain(error));
  }
}

void check_figures(const Lecture& lecture) {
  for (std::size_t index = 0; index < lecture.steps.size(); ++index) {
    try {
      check_figure(lecture.steps[index].figure);
    } catch (const InputError& error) {
      throw InputError(formatted("{}: step {}: {}", lecture.name, index + 1, error.what()));
    }
  }
}

}  // namespace warpglass
