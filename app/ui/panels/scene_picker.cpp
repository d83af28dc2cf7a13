// The list of built-in scenes and lectures: a search above, their groups on the left, and one group's
// thumbnails on the right.
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "app/scene/exercise/progress.h"
#include "app/ui/panels.h"
#include "app/ui/panels/exercise_panel.h"
#include "app/ui/panels/scene_groups.h"
#include "app/ui/widgets/text_fitting.h"
#include "app/ui/widgets/widgets.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

constexpr const char* search_box = "scene search";

/// Another window may have passed some, so the state folder is read whenever the picker opens.
void note_passes(ImGuiStorage& passes) {
  for (const Scene& scene : built_in_exercises())
    passes.SetBool(ImGui::GetID(scene.name.c_str()), ExerciseProgress(*scene.exercise).is_passed());
}

std::vector<std::string> passed_exercises() {
  ImGuiStorage& passes = *ImGui::GetStateStorage();
  if (ImGui::IsWindowAppearing()) note_passes(passes);
  std::vector<std::string> names;
  for (const Scene& scene : built_in_exercises()) {
    if (passes.GetBool(ImGui::GetID(scene.name.c_str()))) names.push_back(scene.name);
  }
  return names;
}

/// An exercise has no picture. It shows its number, or a tick once it is passed.
void draw_exercise_card(const Frame& frame, Area area, const SceneCard& card, bool is_passed, ImU32 colour) {
  if (is_passed) frame.mark("passed " + card.name);
  const ImVec2 badge = area.take_left(48).centre();
  if (is_passed) {
    draw_tick(frame, badge, 12);
  } else {
    const UseFont font(frame.fonts.strong, text_size::title);
    put_text(badge, {0.5F, 0.5F}, frame.palette.muted_text, std::to_string(card.number));
  }
  put_text({area.low.x, area.centre().y}, {0, 0.5F}, colour, wrapped(card.title, area.width() - 6));
}

struct Shelf {
  std::string name;
  std::vector<const SceneCard*> cards;
  std::string marked;  ///< The card that is outlined: the open scene, or the one that Enter opens.
  std::vector<std::string> passed;
};

constexpr float title_height = 38;

bool draw_card(const Frame& frame, Area area, const SceneCard& card, const Shelf& shelf, bool has_pictures) {
  const bool picked = invisible_button(frame, card.name, area);
  // A picture is decoded only once it is scrolled into view.
  if (!ImGui::IsItemVisible()) return picked;
  const bool is_lit = ImGui::IsItemHovered() || card.name == shelf.marked;
  const ImU32 colour = is_lit ? frame.palette.accent : frame.palette.text;
  const Area title = area.take_bottom(has_pictures ? title_height : 10);
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  constexpr float rounding = 5;
  if (card.number > 0) {
    draw.AddRectFilled(area.low, area.high, frame.palette.control, rounding);
    draw_exercise_card(frame, area, card, std::ranges::count(shelf.passed, card.name) > 0, colour);
  } else if (const gl::Texture* picture = frame.thumbnails.find(card.name)) {
    draw.AddImageRounded(ImTextureID{picture->id()}, area.low, area.high, {0, 0}, {1, 1}, IM_COL32_WHITE,
                         rounding);
  }
  tooltip(card.description, card.name);
  draw.AddRect(area.low, area.high, is_lit ? frame.palette.accent : frame.palette.line, rounding, 0,
               is_lit ? 2 : 1);
  if (!has_pictures) return picked;
  const UseFont font(frame.fonts.text, text_size::small);
  const std::string words = card.number > 0 ? formatted("Exercise {}", card.number) : card.title;
  draw.AddText(title.low + ImVec2(2, 4), colour, wrapped(words, title.width() - 4).c_str());
  return picked;
}

/// Draws the cards in a grid. Returns the one that was clicked, or null.
const SceneCard* draw_shelf(const Frame& frame, const Shelf& shelf, ImVec2 room) {
  constexpr float gap = 10;
  constexpr float min_card_width = 170;
  const SceneCard* picked = nullptr;
  ImGui::BeginChild(shelf.name.c_str(), room);
  if (shelf.cards.empty()) ImGui::TextDisabled("No lecture, exercise or scene has those words.");
  const float usable = room.x - ImGui::GetStyle().ScrollbarSize;
  const auto columns = static_cast<std::size_t>(std::max(usable / (min_card_width + gap), 1.0F));
  const float width = std::floor(usable / static_cast<float>(columns)) - gap;
  const bool has_pictures = std::ranges::count(shelf.cards, 0, &SceneCard::number) > 0;
  const float height =
      has_pictures ? std::floor(width * Thumbnails::size.y / Thumbnails::size.x) + title_height : 76;
  Area rest{ImGui::GetCursorScreenPos() + ImVec2(2, 2), ImGui::GetCursorScreenPos() + room};
  Area row;
  for (std::size_t i = 0; i < shelf.cards.size(); ++i) {
    if (i % columns == 0) row = rest.take_top(height);
    if (draw_card(frame, row.take_left(width), *shelf.cards[i], shelf, has_pictures)) picked = shelf.cards[i];
    row.take_left(gap);
  }
  ImGui::EndChild();
  return picked;
}

/// Returns whether a group was chosen.
bool draw_shelf_list(Frame& frame, ImVec2 room, bool is_searching, std::size_t passed) {
  bool is_chosen = false;
  bool was_teaching = true;
  ImGui::BeginChild("shelves", room);
  for (const SceneGroup& group : scene_groups()) {
    if (std::exchange(was_teaching, group.is_teaching) != group.is_teaching) ImGui::Separator();
    const std::string label = group.cards.front().number > 0 && passed > 0
                                  ? formatted("{}, {} of {}", group.label, passed, group.cards.size())
                                  : group.label;
    if (!option(frame, "shelf=" + group.name, label, !is_searching && group.name == frame.ui.group)) continue;
    frame.ui.group = group.name;
    is_chosen = true;
  }
  ImGui::Separator();
  if (option(frame, "open a file", "Open a file…", false)) {
    request_action(frame, Action::open);
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndChild();
  return is_chosen;
}

/// The box keeps the keyboard for as long as the picker is open. Returns whether Enter was pressed.
bool draw_scene_search(Frame& frame, std::string& query, float width) {
  if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown() && !ImGui::IsMouseReleased(ImGuiMouseButton_Left))
    ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(width);
  ImGui::InputTextWithHint("##scene search", "Search lectures, exercises and scenes", &query);
  frame.mark(search_box);
  frame.typing_in = search_box;
  return ImGui::IsKeyPressed(ImGuiKey_Enter, false) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter, false);
}

void draw_picker_contents(Frame& frame, Area button) {
  const UseFont entries(frame.fonts.text, text_size::normal);
  std::string& query = frame.ui.drafts[search_box];
  if (ImGui::IsWindowAppearing()) {
    frame.ui.group = group_of(frame.scene());
    query.clear();
  }
  constexpr float list_width = 170;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const ImVec2 room(std::min(screen.x - button.low.x - list_width - 50, 770.0F),
                    std::min(screen.y - button.high.y - 40 - ImGui::GetFrameHeightWithSpacing(), 550.0F));
  Shelf shelf{.name = frame.ui.group, .marked = frame.scene().name, .passed = passed_exercises()};
  const bool enters = draw_scene_search(frame, query, list_width + ImGui::GetStyle().ItemSpacing.x + room.x);
  const bool is_searching = query.find_first_not_of(' ') != std::string::npos;
  if (is_searching) {
    shelf.name = "matches of " + query;
    shelf.cards = cards_matching(query);
    shelf.marked = shelf.cards.empty() ? "" : shelf.cards.front()->name;
  } else if (const auto group = std::ranges::find(scene_groups(), shelf.name, &SceneGroup::name);
             group != scene_groups().end()) {
    for (const SceneCard& card : group->cards) shelf.cards.push_back(&card);
  }
  if (draw_shelf_list(frame, {list_width, room.y}, is_searching, shelf.passed.size())) query.clear();
  ImGui::SameLine();
  const SceneCard* picked = draw_shelf(frame, shelf, room);
  if (enters && is_searching && !shelf.cards.empty()) picked = shelf.cards.front();
  if (picked == nullptr) return;
  frame.send(command::Open{picked->name});
  ImGui::CloseCurrentPopup();
}

}  // namespace

void draw_scene_picker(Frame& frame, Area area) {
  const UseFont font(frame.fonts.strong, text_size::large);
  if (!begin_dropdown(frame, "scene", area, frame.scene().title, "Choose a scene")) return;
  draw_picker_contents(frame, area);
  ImGui::EndPopup();
}

}  // namespace warpglass
