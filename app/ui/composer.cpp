#include "app/ui/composer.h"

#include <imgui.h>
#include <imgui_impl_opengl3.h>
#include <implot.h>

#include <algorithm>

#include "app/ui/panels.h"

namespace warpglass {
namespace {

class ImGuiContexts {
 public:
  ImGuiContexts() {
    ImGui::CreateContext();
    ImPlot::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().LogFilename = nullptr;
    if (!ImGui_ImplOpenGL3_Init("#version 410 core")) throw RunError("Dear ImGui could not load OpenGL");
  }
  ImGuiContexts(const ImGuiContexts&) = delete;
  ImGuiContexts& operator=(const ImGuiContexts&) = delete;
  ~ImGuiContexts() {
    ImGui_ImplOpenGL3_Shutdown();
    ImPlot::DestroyContext();
    ImGui::DestroyContext();
  }
};

/// The layout of a frame.
void lay_out(Frame& frame, const Area whole) {
  Area rest = whole;
  const bool panels = frame.screen.panels;
  if (panels) {
    draw_status_line(frame, rest.take_bottom(26));
    if (frame.memory.sidebar_open) draw_sidebar(frame, rest.take_left(300));
    draw_transport(frame, rest.take_bottom(48));
    if (frame.view.plots) draw_plot_strip(frame, rest);
  }
  draw_heading(frame, rest.take_top(panels ? 50 : 58));
  draw_notices(frame, rest);
  draw_panes(frame, rest.inset(10, 4));
  if (panels) draw_help(frame, whole);
}

}  // namespace

struct Composer::Parts {
  Parts(DisplayPath preferred, Quality wanted) : quality(wanted), textures(preferred) {}

  Quality quality;
  FieldTextures textures;
  ImGuiContexts contexts;
  Fonts fonts;
  Memory memory;
  std::deque<Picture> pictures;
};

Composer::Composer(DisplayPath preferred, Quality quality)
    : parts_(std::make_unique<Parts>(preferred, quality)) {}

Composer::~Composer() = default;

Requests Composer::compose(const Exhibit& exhibit, const Screen& screen, std::span<const Action> actions) {
  Parts& parts = *parts_;
  const ViewSettings view = exhibit.scene.view_settings();
  const std::size_t panes = exhibit.scene.panes.size();
  while (parts.pictures.size() < panes) parts.pictures.emplace_back(parts.quality);
  while (parts.pictures.size() > panes) parts.pictures.pop_back();
  if (parts.memory.selected_pane >= panes) parts.memory.selected_pane = 0;
  if (parts.memory.tool >= exhibit.scene.type->tools.size()) parts.memory.tool = 0;
  parts.memory.landmarks.clear();
  parts.memory.drawing_failure.clear();
  Frame frame{exhibit,     screen,       view,           palette_of(view.theme),
              parts.fonts, parts.memory, parts.textures, parts.pictures};

  ImGuiIO& io = ImGui::GetIO();
  // The quarter pixel keeps ImGui, which truncates points × scale, from losing the last row.
  io.DisplaySize =
      ImVec2(static_cast<float>(screen.pixels.x) + 0.25F, static_cast<float>(screen.pixels.y) + 0.25F) /
      screen.scale;
  io.DisplayFramebufferScale = {screen.scale, screen.scale};
  io.DeltaTime = std::max(static_cast<float>(screen.since_last_frame.count()), 1e-5F);
  apply_theme(view.theme);
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
  for (const Action action : actions) perform(frame, action);
  read_shortcuts(frame);

  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(io.DisplaySize);
  ImGui::Begin("frame", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoBackground);
  ImGui::PushClipRect({0, 0}, io.DisplaySize, false);
  lay_out(frame, {{0, 0}, io.DisplaySize});
  ImGui::PopClipRect();
  ImGui::End();
  ImGui::Render();
  gl::clear(rgb_of(frame.palette.backdrop));
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  parts.textures.end_frame();
  parts.memory.typing_in = frame.typing_in;
  return std::move(frame.requests);
}

Image Composer::still(const Exhibit& exhibit, Canvas& canvas, bool panels) {
  const Size size = canvas.size();
  const float fit = std::min(static_cast<float>(size.x) / 1280, static_cast<float>(size.y) / 720);
  // Without panels there is room to keep a thumbnail's text legible.
  const float scale = panels ? fit : std::max(fit, std::min(2 * fit, 0.8F));
  // ImGui sizes some things by what they held in the frame before.
  for (int pass = 0; pass < 3; ++pass) {
    canvas.begin({});
    compose(exhibit, {.pixels = size, .scale = scale, .panels = panels});
  }
  if (!parts_->memory.drawing_failure.empty()) throw RunError(parts_->memory.drawing_failure);
  canvas.end();
  return canvas.read();
}

DisplayPath Composer::display_path() const { return parts_->textures.path(); }

const std::map<std::string, Rectangle>& Composer::landmarks() const { return parts_->memory.landmarks; }

}  // namespace warpglass
