// The layout of a frame, and the state that the panels keep from one frame to the next.
#include "app/ui/composer.h"

#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>

#include "app/ui/imgui_layer.h"
#include "app/ui/lecture/lecture_ui.h"
#include "app/ui/panels.h"
#include "app/ui/profiler/profiler.h"
#include "render/gl/readback.h"

namespace warpglass {
namespace {

void hand_over_actions(Frame& frame, const ActionHandler& handler) {
  if (!handler) return;
  frame.has_had_action = !frame.requests.actions.empty();
  for (const Action action : std::exchange(frame.requests.actions, {})) handler(frame, action);
}

/// Two fingers on a touch screen arrive as a drag with the middle button, and must be able to scroll a list.
void scroll_by_dragging() {
  ImGuiWindow* window = ImGui::GetCurrentContext()->HoveredWindow;
  if (!ImGui::IsMouseDragging(ImGuiMouseButton_Middle) || ImGui::IsAnyItemActive()) return;
  while (window != nullptr && !window->ScrollbarY) window = window->ParentWindow;
  if (window != nullptr) ImGui::SetScrollY(window, window->Scroll.y - ImGui::GetIO().MouseDelta.y);
}

void lay_out_scene(Frame& frame, const Area whole) {
  Area rest = whole;
  const bool panels = frame.screen.panels;
  if (panels) {
    draw_status_line(frame, rest.take_bottom(26));
    if (frame.ui.sidebar_open) draw_sidebar(frame, rest.take_left(300));
    if (frame.screen.use == Screen::Use::window) draw_lecture_bar(frame, rest);
    draw_transport(frame, rest.take_bottom(48));
    if (frame.app_state.editing_timeline) {
      draw_timeline(frame, rest);
    } else if (frame.app_state.sweep) {
      draw_sweep_controls(frame, rest);
    } else if (frame.view.plots) {
      draw_plot_strip(frame, rest);
    }
  }
  const bool is_headed = panels || frame.view.labels;
  const Area heading = is_headed ? rest.take_top(panels ? 50 : 58) : Area{};
  if (is_headed) draw_heading(frame, heading);
  draw_notices(frame, rest);
  // The preview has about the video's shape, so that what is framed here is what is rendered.
  if (const Size video = frame.scene().render_settings().size; frame.app_state.editing_timeline && panels) {
    const float width = 1.09F * rest.height() * static_cast<float>(video.x) / static_cast<float>(video.y);
    rest = rest.inset(std::max(rest.width() - std::max(width, 420.0F), 0.0F) / 2, 0);
  }
  draw_main_area(frame, rest, panels ? Area{} : heading);
}

void lay_out(Frame& frame, const Area whole) {
  const std::optional<Slide>& slide = frame.app_state.slide;
  if (frame.app_state.presenting && slide) return draw_slide(frame, whole, *slide);
  LectureUi& tools = *frame.ui.lecture;
  tools.blank = tools.spotlight = tools.pen = tools.overview = false;
  tools.typed_number.clear();
  frame.ui.zoomed_part.clear();
  if (!frame.ui.manual_page.empty()) {
    draw_manual(frame, whole);
  } else if (frame.app_state.editing_lecture && slide && frame.screen.panels) {
    draw_lecture_editor(frame, whole, *slide);
  } else {
    lay_out_scene(frame, whole);
  }
  if (frame.screen.panels) draw_help(frame, whole);
}

}  // namespace

void draw_main_area(Frame& frame, Area area, Area heading) {
  const Area whole = area;
  draw_captions(frame, area);
  draw_profiler_panel(frame, area);
  if (frame.view.labels) area = area.inset(10, 4);
  if (frame.app_state.sweep) {
    draw_sweep(frame, area);
  } else if (draw_lab(frame, area)) {
    draw_panes(frame, area);
  }
  draw_title_card(frame, whole, heading);
}

struct Composer::Parts {
  Parts(std::shared_ptr<DisplayCache> shared, Quality wanted)
      : quality(wanted), textures(std::move(shared)), secondary(textures->preferred(), wanted) {}

  Quality quality;
  std::shared_ptr<DisplayCache> textures;
  SecondaryPictures secondary;
  Thumbnails thumbnails;
  ImGuiLayer imgui;
  UiState ui{.profiler = std::make_shared<ProfilerState>(), .lecture = std::make_shared<LectureUi>()};
  std::deque<Picture> pictures;
  glm::vec3 backdrop{};
};

Composer::Composer(DisplayPath preferred, Quality quality)
    : parts_(std::make_unique<Parts>(std::make_shared<DisplayCache>(preferred), quality)) {}

Composer::Composer(const Composer& sibling, Quality quality)
    : parts_(std::make_unique<Parts>(sibling.parts_->textures, quality)) {}

Composer::~Composer() = default;

Requests Composer::compose(const AppState& app_state, const Screen& screen, std::span<const Action> actions,
                           const ActionHandler& handler) {
  const auto start = std::chrono::steady_clock::now();
  Parts& parts = *parts_;
  Screen shown = screen;
  shown.panels = screen.panels && !app_state.presenting;
  const ViewSettings view = app_state.scene.view_settings();
  const std::size_t panes = app_state.scene.panes.size();
  while (parts.pictures.size() < panes) parts.pictures.emplace_back(parts.quality);
  while (parts.pictures.size() > panes) parts.pictures.pop_back();
  if (parts.ui.selected_pane >= panes) parts.ui.selected_pane = 0;
  if (parts.ui.tool >= tools_of(app_state.scene).size()) parts.ui.tool = 0;
  if (!app_state.sweep) parts.secondary.forget_tiles();
  parts.ui.control_areas.clear();
  parts.ui.lecture->figures.trim();
  parts.ui.drawing_failure = nullptr;
  const std::string box_to_focus = parts.ui.box_to_focus;
  Frame frame{app_state, shown,           view,           palette_of(view.theme), parts.imgui.fonts(),
              parts.ui,  *parts.textures, parts.pictures, parts.secondary,        parts.thumbnails};

  const InspectSettings inspect = inspect_settings(frame);
  parts.textures->choose(inspect.interop, inspect.panel == InspectSettings::Page::kernel ||
                                              inspect.panel == InspectSettings::Page::timeline);
  parts.imgui.build(screen, view.theme, [&](ImVec2 size) {
    for (const Action action : actions) request_action(frame, action);
    if (screen.menus == nullptr || !screen.menus->has_dialog()) read_shortcuts(frame);
    hand_over_actions(frame, handler);  // Those of menus and keys take effect in this very frame.
    Area area{{0, 0}, size};
    if (screen.menus != nullptr && !app_state.presenting) screen.menus->draw_menu_bar(frame, area);
    lay_out(frame, area);
    draw_audience_link(frame, area);
    if (screen.menus != nullptr) screen.menus->draw_dialog(frame, {{0, 0}, size});
    scroll_by_dragging();
    hand_over_actions(frame, handler);
  });
  parts.backdrop = rgb_of(frame.palette.backdrop);
  gl::clear(parts.backdrop);
  parts.imgui.draw();
  note_drawing(frame, start);
  parts.textures->end_frame();
  parts.secondary.textures.end_frame();
  parts.ui.typing_in = frame.typing_in;
  // A box that did not appear in the frame after it was asked for never will.
  if (parts.ui.box_to_focus == box_to_focus && frame.typing_in != box_to_focus) parts.ui.box_to_focus.clear();
  return std::move(frame.requests);
}

Requests Composer::draw(const AppState& app_state, Canvas& canvas, bool panels) {
  const Size size = canvas.size();
  const float fit = std::min(static_cast<float>(size.x) / 1280, static_cast<float>(size.y) / 720);
  // Without panels there is room to keep a thumbnail's text legible.
  float scale = panels ? fit : std::max(fit, std::min(2 * fit, 0.8F));
  if (app_state.presenting) scale = slide_scale(size);
  const gl::KeepTarget keep;
  canvas.begin({});
  Requests requests =
      compose(app_state, {.pixels = size, .scale = scale, .panels = panels, .use = Screen::Use::file});
  if (parts_->ui.drawing_failure) std::rethrow_exception(parts_->ui.drawing_failure);
  canvas.end();
  return requests;
}

bool Composer::draw_small(const AppState& app_state, Canvas& canvas, Screen::Use use) {
  const gl::KeepTarget keep;
  canvas.begin({});
  const Requests requests =
      compose(app_state, {.pixels = canvas.size(), .scale = slide_scale(canvas.size()), .use = use});
  canvas.end();
  return !requests.is_incomplete;
}

void Composer::settle(const AppState& app_state, Canvas& canvas, bool panels) {
  for (int pass = 0; pass < 2; ++pass) draw(app_state, canvas, panels);
}

Bitmap Composer::still(const AppState& app_state, Canvas& canvas, bool panels) {
  settle(app_state, canvas, panels);
  draw(app_state, canvas, panels);
  Readback readback;
  readback.start(canvas);
  return readback.take();
}

void Composer::repeat_for_recording(Canvas& canvas) {
  const gl::KeepTarget keep;
  canvas.begin(parts_->backdrop);
  parts_->imgui.draw_for_recording(canvas.size());
  canvas.end();
}

bool Composer::is_typing() const { return !parts_->ui.typing_in.empty(); }

DisplayPath Composer::display_path() const { return parts_->textures->path(); }

const std::string& Composer::interop_failure() const { return parts_->textures->interop_failure(); }

const std::map<std::string, Rectangle>& Composer::control_areas() const { return parts_->ui.control_areas; }

}  // namespace warpglass
