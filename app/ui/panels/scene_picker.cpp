// The list of built-in scenes and lectures: their groups on the left, and one group's thumbnails on the
// right.
#include <algorithm>

#include "app/scene/library.h"
#include "app/ui/panels.h"
#include "app/ui/widgets/widgets.h"

namespace warpglass {
namespace {

/// One scene or lecture, shown as a thumbnail with a title.
struct Card {
  std::string name;
  std::string title;
  std::string description;
};

/// A group of cards: one simulation's scenes, all the lessons, or all the lectures.
struct SceneGroup {
  std::string name;
  std::string label;
  std::vector<Card> cards;
};

Quantity category_of(const SimulationType& type) {
  return type.category.name.empty() ? Quantity{type.name, type.label} : type.category;
}

const std::vector<SceneGroup>& scene_groups() {
  static const std::vector<SceneGroup> all = [] {
    std::vector<SceneGroup> made;
    for (const Scene& scene : built_in_scenes()) {
      if (made.empty() || made.back().name != category_of(*scene.type).name)
        made.push_back({category_of(*scene.type).name, category_of(*scene.type).label});
      made.back().cards.push_back({scene.name, scene.title, scene.description});
    }
    made.push_back({"lectures", "Lectures"});
    for (const auto& [name, title] : built_in_lectures())
      made.back().cards.push_back({name, title, "Presents it, full screen. Esc comes back."});
    return made;
  }();
  return all;
}

constexpr float title_height = 38;

bool draw_card(const Frame& frame, Area area, const Card& card) {
  const bool picked = invisible_button(frame, card.name, area);
  const bool is_lit = ImGui::IsItemHovered() || card.name == frame.scene().name;
  tooltip(card.description, card.name);
  const Area title = area.take_bottom(title_height);
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  constexpr float rounding = 5;
  if (const gl::Texture* picture = frame.thumbnails.find(card.name))
    draw.AddImageRounded(ImTextureID{picture->id()}, area.low, area.high, {0, 0}, {1, 1}, IM_COL32_WHITE,
                         rounding);
  draw.AddRect(area.low, area.high, is_lit ? frame.palette.accent : frame.palette.line, rounding, 0,
               is_lit ? 2 : 1);
  const UseFont font(frame.fonts.text, text_size::small);
  draw.AddText(nullptr, 0, title.low + ImVec2(2, 4), is_lit ? frame.palette.accent : frame.palette.text,
               card.title.c_str(), nullptr, title.width() - 4);
  return picked;
}

/// Draws a group's cards in a grid. Returns the card that was clicked, or null.
const Card* draw_shelf(const Frame& frame, const SceneGroup& group, ImVec2 room) {
  constexpr float gap = 10;
  constexpr float min_card_width = 170;
  const Card* picked = nullptr;
  ImGui::BeginChild(group.name.c_str(), room);
  const float usable = room.x - ImGui::GetStyle().ScrollbarSize;
  const auto columns = static_cast<std::size_t>(std::max(usable / (min_card_width + gap), 1.0F));
  const float width = std::floor(usable / static_cast<float>(columns)) - gap;
  const float height = std::floor(width * Thumbnails::size.y / Thumbnails::size.x) + title_height;
  Area rest{ImGui::GetCursorScreenPos() + ImVec2(2, 2), ImGui::GetCursorScreenPos() + room};
  Area row;
  for (std::size_t i = 0; i < group.cards.size(); ++i) {
    if (i % columns == 0) row = rest.take_top(height);
    if (draw_card(frame, row.take_left(width), group.cards[i])) picked = &group.cards[i];
    row.take_left(gap);
  }
  ImGui::EndChild();
  return picked;
}

void draw_shelf_list(Frame& frame, ImVec2 room) {
  ImGui::BeginChild("shelves", room);
  for (const SceneGroup& group : scene_groups()) {
    if (option(frame, "shelf=" + group.name, group.label, group.name == frame.ui.group))
      frame.ui.group = group.name;
  }
  ImGui::Separator();
  if (option(frame, "open a file", "Open a file…", false)) {
    request_action(frame, Action::open);
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndChild();
}

}  // namespace

void draw_scene_picker(Frame& frame, Area area) {
  const UseFont font(frame.fonts.strong, text_size::large);
  if (!begin_dropdown(frame, "scene", area, frame.scene().title, "Choose a scene")) return;
  {
    const UseFont entries(frame.fonts.text, text_size::normal);
    if (ImGui::IsWindowAppearing()) frame.ui.group = category_of(*frame.scene().type).name;
    constexpr float list_width = 170;
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const ImVec2 room(std::min(screen.x - area.low.x - list_width - 50, 770.0F),
                      std::min(screen.y - area.high.y - 40, 570.0F));
    draw_shelf_list(frame, {list_width, room.y});
    ImGui::SameLine();
    const auto shown = std::ranges::find(scene_groups(), frame.ui.group, &SceneGroup::name);
    if (const Card* card =
            draw_shelf(frame, shown != scene_groups().end() ? *shown : scene_groups().front(), room)) {
      frame.send(command::Open{card->name});
      ImGui::CloseCurrentPopup();
    }
  }
  ImGui::EndPopup();
}

}  // namespace warpglass
