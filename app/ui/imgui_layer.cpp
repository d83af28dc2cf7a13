// Switching between ImGui contexts, scaling points to pixels, and redrawing a frame for a recording.
#include "app/ui/imgui_layer.h"

#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <implot.h>

#include <algorithm>
#include <array>

namespace warpglass {
namespace {

/// ImGui truncates points × scale. The quarter pixel keeps it from losing the last row.
ImVec2 in_points(Size pixels, float scale) {
  return ImVec2(static_cast<float>(pixels.x) + 0.25F, static_cast<float>(pixels.y) + 0.25F) / scale;
}

/// The desktop draws the real cursor, so a recording needs one of its own. A ring shows that a button is
/// down.
void draw_cursor(ImDrawList& draw, ImVec2 tip, bool pressed) {
  if (pressed) draw.AddCircle(tip, 13, ImGui::GetColorU32(ImGuiCol_CheckMark), 0, 2.5F);
  std::array<ImVec2, 7> arrow{
      {{0, 0}, {12.5F, 12.5F}, {7.2F, 12.7F}, {10, 19}, {7.4F, 20}, {4.6F, 13.7F}, {0, 17.7F}}};
  for (ImVec2& corner : arrow) corner += tip;
  draw.AddConcavePolyFilled(arrow.data(), arrow.size(), IM_COL32_WHITE);
  draw.AddPolyline(arrow.data(), arrow.size(), IM_COL32_BLACK, ImDrawFlags_Closed, 1.2F);
}

}  // namespace

/// Makes a layer's contexts the current ones for as long as it lives.
class ImGuiLayer::Current {
 public:
  explicit Current(const ImGuiLayer& layer) {
    ImGui::SetCurrentContext(layer.imgui_);
    ImPlot::SetCurrentContext(layer.implot_);
  }
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current() {
    ImGui::SetCurrentContext(imgui_);
    ImPlot::SetCurrentContext(implot_);
  }

 private:
  ImGuiContext* imgui_ = ImGui::GetCurrentContext();
  ImPlotContext* implot_ = ImPlot::GetCurrentContext();
};

ImGuiLayer::ImGuiLayer() : imgui_(ImGui::CreateContext()), implot_(ImPlot::CreateContext()) {
  const Current current(*this);
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().LogFilename = nullptr;
  if (!ImGui_ImplOpenGL3_Init("#version 410 core")) throw RunError("Dear ImGui could not load OpenGL");
  fonts_ = std::make_unique<Fonts>();
}

ImGuiLayer::~ImGuiLayer() {
  {
    const Current current(*this);
    ImGui_ImplOpenGL3_NewFrame();  // Another layer's shutdown may have unloaded OpenGL's functions.
    ImGui_ImplOpenGL3_Shutdown();
  }
  ImPlot::DestroyContext(implot_);
  ImGui::DestroyContext(imgui_);
}

void ImGuiLayer::build(const Screen& screen, Theme theme, const std::function<void(ImVec2)>& lay_out) {
  const Current current(*this);
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = in_points(screen.pixels, screen.scale);
  io.ConfigInputTextCursorBlink = false;  // An idle window could stop with the cursor invisible.
  io.DisplayFramebufferScale = {screen.scale, screen.scale};
  io.DeltaTime = std::max(static_cast<float>(screen.since_last_frame.count()), 1e-5F);
  apply_theme(theme);
  ImGui::GetStyle().CircleTessellationMaxError = 0.3F / screen.scale;
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
  // Edges are smoothed over a pixel. ImGui's default, a point, would be six pixels at 8K.
  ImGui::GetDrawListSharedData()->InitialFringeScale = 1 / screen.scale;
  foreground_ = ImGui::GetForegroundDrawList();

  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(io.DisplaySize);
  ImGui::Begin("frame", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoBackground);
  ImGui::PushClipRect({0, 0}, io.DisplaySize, false);
  lay_out(io.DisplaySize);
  ImGui::PopClipRect();
  ImGui::End();
  ImGui::Render();
}

void ImGuiLayer::draw() {
  const Current current(*this);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void ImGuiLayer::draw_for_recording(Size pixels) {
  const Current current(*this);
  ImDrawData data = *ImGui::GetDrawData();
  if (data.CmdLists.find_erase(foreground_)) --data.CmdListsCount;

  ImDrawList cursor(ImGui::GetDrawListSharedData());
  cursor._ResetForNewFrame();
  cursor.PushClipRect({0, 0}, data.DisplaySize);
  cursor.PushTexture(ImGui::GetIO().Fonts->TexRef);
  if (ImGui::IsMousePosValid()) draw_cursor(cursor, ImGui::GetMousePos(), ImGui::IsAnyMouseDown());
  data.AddDrawList(&cursor);

  // A video cannot change size with its window. While the two sizes differ only by rounding, nothing is
  // resampled.
  const ImVec2 room = in_points(pixels, 1) / data.DisplaySize;
  const float fit = std::min(room.x, room.y);
  const bool resized = std::abs(fit / data.FramebufferScale.x - 1) * static_cast<float>(pixels.y) > 2;
  const float scale = resized ? fit : data.FramebufferScale.x;
  const ImVec2 margin = ImFloor((in_points(pixels, scale) - data.DisplaySize) * scale / 2) / scale;
  data.DisplayPos -= margin;
  data.DisplaySize = in_points(pixels, scale);
  data.FramebufferScale = {scale, scale};
  ImGui_ImplOpenGL3_RenderDrawData(&data);
}

}  // namespace warpglass
