// The boundary between the panels and Dear ImGui: it starts a frame, ends it, and draws it with OpenGL.
#pragma once

#include <imgui.h>

#include "app/ui/composer.h"
#include "app/ui/theme.h"

struct ImPlotContext;

namespace warpglass {

/// An ImGui context with its fonts and its OpenGL back end. The first layer that is made stays ImGui's
/// current context, and so gets the input. Any other layer is current only during its own calls.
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
  /// Draws it again, fitted to `pixels`. It adds a cursor, and leaves out the foreground layer, which holds
  /// the recording indicator.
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
