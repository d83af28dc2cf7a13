// Draws the menus from the table of actions, and one modal card that holds a question or the file chooser.
#include "app/platform/web/dialogs/browser_menus.h"

#include <imgui_internal.h>

#include <algorithm>

#include "app/shell/preferences.h"
#include "app/ui/panels.h"
#include "app/ui/widgets/text_fitting.h"
#include "app/ui/widgets/widgets.h"
#include "compute/base/files.h"
#include "compute/base/format.h"

namespace warpglass::web {
namespace {

bool begin_menu(const Frame& frame, const std::string& label) {
  const bool is_open = ImGui::BeginMenu(label.c_str());
  frame.mark("menu " + label);
  if (is_open && ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  return is_open;
}

}  // namespace

void BrowserMenus::draw_recent_files(Frame& frame) {
  if (!begin_menu(frame, "Open recent")) return;
  if (ImGui::IsWindowAppearing()) {
    recent_files_ = Preferences::load().recent;
    std::erase_if(recent_files_, [](const std::string& file) {
      std::error_code ignored;
      return !is_allowed_file(file) || !std::filesystem::exists(file, ignored);
    });
  }
  for (const std::string& file : recent_files_) {
    const std::string name = as_utf8(link_target(file).lexically_relative(served_folder()));
    if (option(frame, "recent " + name, name, false)) frame.send(command::Open{file});
  }
  if (recent_files_.empty()) ImGui::TextDisabled("None yet");
  ImGui::EndMenu();
}

void BrowserMenus::draw_menu_bar(Frame& frame, Area& area) {
  const Area bar = area.take_top(26);
  ImGui::GetWindowDrawList()->AddRectFilled(bar.low, bar.high, frame.palette.panel);
  ImGui::GetWindowDrawList()->AddRectFilled({bar.low.x, bar.high.y - 1}, bar.high, frame.palette.line);
  if (const Audience* audience = frame.screen.audience; audience != nullptr && audience->watchers > 0) {
    const UseFont font(frame.fonts.text, text_size::small);
    put_text({bar.high.x - 12, bar.centre().y}, {1, 0.5F}, frame.palette.accent,
             formatted("{} watching", audience->watchers));
  }
  ImGui::SetCursorScreenPos(bar.low + ImVec2(8, 0));
  ImGui::PushStyleColor(ImGuiCol_MenuBarBg, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {16, 9});
  ImGui::BeginChild("menu bar", bar.size() - ImVec2(120, 1), 0,
                    ImGuiWindowFlags_MenuBar | ImGuiWindowFlags_NoScrollbar);
  if (ImGui::BeginMenuBar()) {
    const std::vector<ActionInfo> actions = offered_actions(frame);
    for (auto first = actions.begin(), end = first; first != actions.end(); first = end) {
      end = std::find_if(first, actions.end(),
                         [&first](const ActionInfo& info) { return info.menu != first->menu; });
      if (!begin_menu(frame, std::string(first->menu))) continue;
      for (const ActionInfo& info : std::span(first, end)) {
        const std::string label(info.label);
        if (ImGui::MenuItem(label.c_str(), std::string(info.keys).c_str()))
          request_action(frame, info.action);
        frame.mark("menu " + label);
        if (info.action == Action::open) draw_recent_files(frame);
      }
      ImGui::EndMenu();
    }
    ImGui::EndMenuBar();
  }
  ImGui::EndChild();
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
}

void BrowserMenus::draw_question(const Frame& frame, Area area) {
  const auto& [question, on_yes] = questions_.front();
  Area buttons = area.take_bottom(32);
  put_text(area.low, {0, 0}, frame.palette.text, wrapped(as_utf8(question.text), area.width()));
  const bool is_yes = text_button(frame, "yes", "Yes", buttons.take_right(96), false, "");
  buttons.take_right(8);
  const bool is_no = text_button(frame, "no", "No", buttons.take_right(96), true, "") ||
                     ImGui::IsKeyPressed(ImGuiKey_Escape, false) ||
                     ImGui::IsKeyPressed(ImGuiKey_Enter, false);
  if (is_yes) answered_.push_back(on_yes);
  if (is_yes || is_no) questions_.pop_front();
}

void BrowserMenus::draw_dialog(Frame& frame, Area area) {
  if (!has_dialog()) {
    // A dialog may also have been closed between frames, and its popup would go on taking all input.
    if (ImGui::IsPopupOpen("dialog")) ImGui::ClosePopupToLevel(0, true);
    return;
  }
  const bool is_question = !questions_.empty();
  const ImVec2 size = is_question
                          ? ImVec2(460, 190)
                          : ImVec2(std::min(680.0F, area.width() - 40), std::min(520.0F, area.height() - 30));
  Area card = Area{area.centre() - size / 2, area.centre() + size / 2};
  if (!ImGui::IsPopupOpen("dialog")) ImGui::OpenPopup("dialog");
  ImGui::SetNextWindowPos(card.low);
  ImGui::SetNextWindowSize(size);
  ImGui::GetStyle().Colors[ImGuiCol_ModalWindowDimBg] = {0, 0, 0, 0.55F};
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 10);
  const bool is_open = ImGui::BeginPopupModal(
      "dialog", nullptr,
      ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
  if (!is_open) return;
  card = card.inset(20, 16);
  {
    const std::string& title =
        chooser_ && !is_question ? chooser_->request().title : questions_.front().first.title;
    const UseFont font(frame.fonts.strong, text_size::large);
    fit_text(card.take_top(26), frame.palette.text, title);
    frame.ui.control_areas["dialog " + title] = {{card.low.x, card.high.x}, {card.low.y, card.high.y}};
    card.take_top(6);
  }
  chooser_ && !is_question ? follow(chooser_->draw(frame, card)) : draw_question(frame, card);
  ImGui::EndPopup();
}

void BrowserMenus::follow(const FileChooser::Outcome& outcome) {
  using Kind = FileChooser::Outcome::Kind;
  if (outcome.kind == Kind::wants_upload) answered_.push_back(pick_upload_);
  if (outcome.kind == Kind::cancelled) close_chooser({});
  if (outcome.kind != Kind::chosen || !chooser_) return;
  std::error_code ignored;
  if (chooser_->request().purpose != FileRequest::Purpose::save ||
      !std::filesystem::exists(outcome.file, ignored))
    return close_chooser(outcome.file);
  ask_question({"Replace a file", outcome.file.filename().string() + " is there already. Replace it?"},
               [this, file = outcome.file] { close_chooser(file); });
}

void BrowserMenus::close_chooser(const std::filesystem::path& chosen) {
  if (chooser_) last_folder_ = chooser_->folder();
  chooser_.reset();
  if (!chosen.empty()) answered_.emplace_back([callback = on_chosen_, chosen] { callback(chosen); });
}

void BrowserMenus::choose_file(const FileRequest& request, Platform::FileCallback on_chosen) {
  chooser_.emplace(request, last_folder_);
  on_chosen_ = std::move(on_chosen);
}

void BrowserMenus::ask_question(const Question& question, Work on_yes) {
  questions_.emplace_back(question, std::move(on_yes));
}

void BrowserMenus::finish_answered() {
  // One answer may give rise to another.
  while (!answered_.empty()) {
    for (const Work& work : std::exchange(answered_, {})) work();
  }
}

bool BrowserMenus::take_upload(const std::filesystem::path& file) {
  if (!chooser_) return false;
  if (chooser_->request().purpose == FileRequest::Purpose::open) {
    close_chooser(file);
  } else {
    chooser_->enter(std::filesystem::path(chooser_->folder()));
  }
  return true;
}

}  // namespace warpglass::web
