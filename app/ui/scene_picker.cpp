#include "app/scene/library.h"
#include "app/ui/panels.h"
#include "app/ui/widgets.h"

namespace warpglass {

void draw_scene_picker(Frame& frame, Area area) {
  const UseFont font(frame.fonts.strong, text_size::large);
  if (!begin_list(frame, "scene", area, frame.scene().title, "Choose a scene")) return;
  {
    const UseFont entries(frame.fonts.text, text_size::normal);
    std::string_view group;
    const auto head = [&](const char* label) {
      const UseFont heading(frame.fonts.strong, text_size::small);
      if (std::exchange(group, label) != label) ImGui::TextDisabled("%s", label);
    };
    for (const Scene& scene : built_in_scenes()) {
      head(scene.type->is_lesson ? "Lessons on the GPU" : scene.type->label.c_str());
      if (option(frame, scene.name, "   " + scene.title, scene.name == frame.scene().name))
        frame.send(command::Open{scene.name});
      tooltip(scene.description, scene.name);
    }
    for (const auto& [name, title] : built_in_lectures()) {
      head("Lectures");
      if (option(frame, name, "   " + title, false)) frame.send(command::Open{name});
    }
    ImGui::Separator();
    if (option(frame, "open a file", "Open a scene file…", false)) perform(frame, Action::open);
  }
  ImGui::EndPopup();
}

}  // namespace warpglass
