#pragma once

#include <imgui.h>

#include "app/ui/composer.h"
#include "app/ui/theme.h"

struct ImPlotContext;

namespace warpglass {

/// An ImGui context with its fonts and its OpenGL back end. The first one made stays ImGui's current one,
/// which gets the input; another is current only during its own calls.
class ImGuiLayer {
 public:
  ImGuiLayer();
  ImGuiLayer(const ImGuiLayer&) = delete;
  ImGuiLayer& operator=(const ImGuiLayer&) = delete;
  ~ImGuiLayer();

  /// Calls `lay_out`, with the screen's size in points, inside one window that fills the screen.
  void build(const Screen& screen, Theme theme, const std::function<void(ImVec2)>& lay_out);
  /// Draws what was last built, into the current framebuffer.
  void draw();
  /// The same, fitted to `pixels`, with a cursor and without the foreground.
  void draw_for_recording(Size pixels);

  [[nodiscard]] const Fonts& fonts() const { return *fonts_; }

 private:
  class Current;

  ImGuiContext* imgui_;
  ImPlotContext* implot_;
  std::unique_ptr<Fonts> fonts_;
  ImDrawList* foreground_ = nullptr;
};

}  // namespace warpglass
