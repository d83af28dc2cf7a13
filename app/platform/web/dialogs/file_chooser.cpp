// Lists a folder, draws the list with a box for the name, and checks the name against the served folder.
#include "app/platform/web/dialogs/file_chooser.h"

#include <imgui_stdlib.h>

#include <algorithm>

#include "app/ui/widgets/widgets.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/served_folder.h"
#include "compute/base/text.h"

namespace warpglass::web {

FileChooser::FileChooser(FileRequest request, std::filesystem::path folder) : request_(std::move(request)) {
  const std::filesystem::path suggested = request_.suggested_name;
  if (suggested.has_parent_path() && is_allowed_file(suggested))
    folder = link_target(suggested.parent_path());
  name_ = suggested.filename();
  enter(folder);
}

std::string FileChooser::filter_extension() const {
  return request_.filters.empty() ? "" : request_.filters[filter_].patterns.front().substr(1);
}

bool FileChooser::passes_filter(const std::string& name) const {
  const auto matches = [lower = lower_case(name)](const std::string& pattern) {
    return lower.ends_with(pattern.substr(1));
  };
  return request_.filters.empty() || std::ranges::any_of(request_.filters[filter_].patterns, matches);
}

void FileChooser::enter(const std::filesystem::path& folder) {
  // On a cluster's file system, each entry may cost a millisecond.
  constexpr std::size_t max_entries = 5000;
  folder_ = link_target(folder / "any").parent_path();
  entries_.clear();
  problem_.clear();
  std::error_code error;
  for (std::filesystem::directory_iterator each(folder_, error), end; !error && each != end;
       each.increment(error)) {
    if (entries_.size() == max_entries) {
      problem_ = formatted("Only {} files are listed. Any other can be named in the box.", max_entries);
      break;
    }
    std::error_code ignored;
    const std::string name = each->path().filename();
    if (name.starts_with('.') || (each->is_symlink(ignored) && !is_allowed_file(*each))) continue;
    if (each->is_directory(ignored)) entries_.push_back({name, true});
    if (each->is_regular_file(ignored) && passes_filter(name))
      entries_.push_back({name, false, each->file_size(ignored)});
  }
  if (error) problem_ = formatted("This folder cannot be listed: {}.", error.message());
  std::ranges::sort(entries_, {},
                    [](const Entry& entry) { return std::pair(!entry.is_folder, lower_case(entry.name)); });
}

FileChooser::Outcome FileChooser::accept_name() {
  std::filesystem::path file = (folder_ / trimmed(name_)).lexically_normal();
  std::error_code ignored;
  name_wants_keyboard_ = true;
  const bool is_folder = is_allowed_file(file) && std::filesystem::is_directory(file, ignored);
  if (is_saving() && !is_folder && !file.has_extension()) file += filter_extension();
  if (is_folder) {
    enter(file);
    name_ = std::filesystem::path(request_.suggested_name).filename();
  } else if (!is_allowed_file(file)) {
    problem_ = "That is outside the served folder, or hidden.";
  } else if (!is_saving() && !std::filesystem::is_regular_file(file, ignored)) {
    problem_ = "There is no such file.";
  } else {
    return {Outcome::Kind::chosen, file};
  }
  return {};
}

void FileChooser::draw_location(const Frame& frame, Area row) {
  if (folder_ != served_folder()) {
    if (text_button(frame, "folder up", "Up", row.take_left(52), false, "")) enter(folder_.parent_path());
    row.take_left(10);
  }
  fit_text(row, frame.palette.muted_text,
           as_utf8(printable(folder_.lexically_relative(served_folder().parent_path()).string())) + "/");
}

bool FileChooser::draw_entries(const Frame& frame, Area area) {
  constexpr float row_height = 27;
  const Palette& palette = frame.palette;
  ImGui::GetWindowDrawList()->AddRectFilled(area.low, area.high, palette.backdrop, 6);
  if (entries_.empty()) {
    put_text(
        area.centre(), {0.5F, 0.5F}, palette.muted_text,
        is_saving() ? "No such files here yet" : "No such files here. Drop one on the page to send it up.");
  }
  ImGui::SetCursorScreenPos(area.inset(4, 4).low);
  ImGui::BeginChild(formatted("files {}", std::filesystem::hash_value(folder_)).c_str(),
                    area.inset(4, 4).size());
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  std::optional<Entry> clicked;
  ImGuiListClipper visible;
  for (visible.Begin(static_cast<int>(entries_.size()), row_height); visible.Step();) {
    for (const Entry& entry :
         std::span(entries_).subspan(visible.DisplayStart, visible.DisplayEnd - visible.DisplayStart)) {
      Area row = take_row(row_height);
      if (invisible_button(frame, "file " + entry.name, row)) clicked = entry;
      if (entry.name == name_ || ImGui::IsItemHovered()) {
        ImGui::GetWindowDrawList()->AddRectFilled(
            row.low, row.high, entry.name == name_ ? faded(palette.accent, 0.25F) : palette.control, 4);
      }
      const Area icon = row.take_left(26);
      const Area size = row.take_right(84);
      if (entry.is_folder) {
        draw_icon(Icon::chevron_right, icon.centre(), 10, palette.accent);
      } else {
        put_text({size.high.x - 10, size.centre().y}, {1, 0.5F}, palette.muted_text,
                 si_text(static_cast<double>(entry.bytes)) + "B");
      }
      fit_text(row, palette.text, as_utf8(printable(entry.name)) + (entry.is_folder ? "/" : ""));
    }
  }
  ImGui::PopStyleVar();
  ImGui::EndChild();
  if (!clicked) return false;
  // The second click of a double one would otherwise land on whatever the first has brought there.
  const bool is_second_click = ImGui::GetIO().MouseClickedLastCount[ImGuiMouseButton_Left] > 1;
  if (is_second_click) return !clicked->is_folder && clicked->name == name_;
  if (clicked->is_folder) {
    enter(folder_ / clicked->name);
  } else {
    name_ = clicked->name;
  }
  return false;
}

bool FileChooser::draw_name(Frame& frame, Area row) {
  if (request_.filters.size() > 1) {
    const std::string& shown = request_.filters[filter_].label;
    if (begin_dropdown(frame, "file type",
                       row.take_right(std::max(ImGui::CalcTextSize(shown.c_str()).x + 40, 160.0F)), shown)) {
      for (std::size_t i = 0; i < request_.filters.size(); ++i) {
        const std::string& label = request_.filters[i].label;
        if (!option(frame, "file type=" + label, label, i == filter_)) continue;
        filter_ = i;
        if (is_saving() && !filter_extension().empty())
          name_ = std::filesystem::path(name_).replace_extension(filter_extension());
        enter(folder_);
      }
      ImGui::EndPopup();
    }
    row.take_right(8);
  }
  ImGui::SetCursorScreenPos(row.low);
  ImGui::SetNextItemWidth(row.width());
  if (std::exchange(name_wants_keyboard_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {8, (row.height() - ImGui::GetFontSize()) / 2});
  ImGui::InputTextWithHint("##file name", "The file's name", &name_, ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopStyleVar();
  frame.mark("file name");
  if (ImGui::IsItemActive()) frame.typing_in = "file name";
  return ImGui::IsKeyPressed(ImGuiKey_Enter, false);
}

FileChooser::Outcome FileChooser::draw(Frame& frame, Area area) {
  const bool is_list_open = ImGui::IsPopupOpen("file type");
  draw_location(frame, area.take_top(28));
  area.take_top(8);
  Area buttons = area.take_bottom(32);
  fit_text(area.take_bottom(28), frame.palette.error, problem_);
  const Area name = area.take_bottom(30);
  area.take_bottom(10);
  bool accepts = draw_entries(frame, area);
  accepts = draw_name(frame, name) || accepts;
  accepts = text_button(frame, "accept", is_saving() ? "Save" : "Choose", buttons.take_right(96), true, "") ||
            accepts;
  buttons.take_right(8);
  if (text_button(frame, "cancel", "Cancel", buttons.take_right(96), false, "") ||
      (ImGui::IsKeyPressed(ImGuiKey_Escape, false) && !is_list_open))
    return {Outcome::Kind::cancelled};
  if (!is_saving() && text_button(frame, "upload", "From this computer…", buttons.take_left(180), false,
                                  "Send files up from the computer that you are sitting at"))
    return {Outcome::Kind::wants_upload};
  return accepts && !trimmed(name_).empty() ? accept_name() : Outcome();
}

}  // namespace warpglass::web
