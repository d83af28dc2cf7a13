// The messages of the window's page, in both directions: input, the clipboard, and files.
#include "app/platform/web/window_tab.h"

#include "app/platform/web/browser_input.h"
#include "app/scene/library.h"
#include "compute/base/files.h"
#include "compute/base/text.h"
#include "render/gl/png.h"

namespace warpglass::web {
namespace {

std::string name_in_folder(const std::filesystem::path& file) {
  return link_target(file).lexically_relative(served_folder());
}

/// Of files that are dropped together, the one to open is the one that names or needs the others.
int rank_to_open(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".toml") return 0;
  if (extension == ".cu") return 1;
  return is_data_file(file) || extension == ".pdf" ? 2 : 3;
}

}  // namespace

WindowTab::WindowTab(Server& server, BrowserMenus& menus)
    : server_(&server), menus_(&menus), stream_({}, std::bind_front(&Server::send_binary, &server)) {}

void WindowTab::handle(const ClientEvent& event, const Json& message, Shell& shell) {
  if (event.kind == ClientEvent::Kind::connected) return take_over(event.client, shell);
  if (event.client != client_) return;
  event.kind == ClientEvent::Kind::closed ? let_go(shell) : take_input(event.client, message, shell);
}

void WindowTab::take_over(ClientId client, Shell& shell) {
  send({{"type", "replaced"}});
  let_go(shell);
  client_ = client;
  last_state_ = nullptr;
  show_state(shell.window_state());
  for (const std::filesystem::path& file : std::exchange(undelivered_, {})) deliver(file);
}

void WindowTab::let_go(Shell& shell) {
  if (client_) stream_.remove(*client_);
  client_.reset();
  // This lets go of any button or modifier that was down when the connection dropped.
  shell.handle(pointer_ = {.position = pointer_.position});
}

void WindowTab::take_input(ClientId client, const Json& message, Shell& shell) {
  const std::string type = message.value("type", "");
  if (type == "pointer") {
    const MouseButtons before = std::exchange(pointer_, pointer_event_of(message)).buttons;
    if (pointer_.buttons.left != before.left) stream_.hurry();
    shell.handle(pointer_);
  } else if (type == "key") {
    take_key(key_event_of(message), shell);
  } else if (type == "text") {
    shell.handle(TextEvent{message.at("text")});
  } else if (type == "left") {
    shell.handle(PointerLeftEvent{});
  } else if (type == "focus") {
    shell.handle(FocusEvent{message.at("focused")});
  } else if (type == "paste") {
    pasted_ = message.at("text");
    take_key({.key = letter_key('v'), .modifiers = {.ctrl = true}}, shell);
    shell.handle(KeyEvent{.is_down = false});
  } else if (type == "surface") {
    surface_ = surface_of(message);
    stream_.add(client);
    stream_.mark_stale();
    shell.stay_awake();
  } else if (type == "uploaded") {
    open_uploads(message.at("names"), shell);
  }
}

/// Each press is a tap, and the browser does the repeating. Otherwise a release that the network had delayed
/// would pass for a key that is being held, and one Backspace could delete a whole line.
void WindowTab::take_key(KeyEvent key, Shell& shell) {
  const WindowState& state = shell.window_state();
  const bool may_repeat =
      state.is_typing || (!state.presenting && (key.key == Key::left || key.key == Key::right));
  if (std::exchange(key.is_repeat, false) && (!may_repeat || ImGuiInput::has_backlog())) return;
  if (key.is_down) stream_.hurry();
  shell.handle(key);
  if (std::exchange(key.is_down, false)) shell.handle(key);
}

void WindowTab::open_uploads(const std::vector<std::string>& names, Shell& shell) {
  if (names.empty()) return;
  std::vector<std::string> files;
  files.reserve(names.size());
  for (const std::string& name : names) files.push_back((served_folder() / name).lexically_normal());
  std::ranges::stable_sort(files, {}, rank_to_open);
  const std::filesystem::path file = files.front();
  // A scene that comes with its pictures is opened, and they are not given to the scene on show.
  if (rank_to_open(file) < 2) files.resize(1);
  // A lecture reloads its own slides when they change, and opening them would add them again.
  const std::optional<Slide>& slide = shell.window_state().slide;
  const bool is_in_lecture =
      slide &&
      std::ranges::any_of(slide->lecture->steps, [target = link_target(file)](const LectureStep& step) {
        return !step.figure.file.empty() && link_target(step.figure.file) == target;
      });
  if (!menus_->take_upload(file) && !is_in_lecture) shell.drop(files);
  shell.stay_awake();
}

void WindowTab::show_state(const WindowState& state) {
  const Json message{{"type", "state"},
                     {"title", state.title},
                     {"theme", state.theme == Theme::dark ? "dark" : "light"},
                     {"cursor", state.cursor == Cursor::text ? "text" : "default"},
                     {"typing", state.is_typing},
                     {"presenting", state.presenting},
                     {"uploadFolder", menus_->upload_folder().lexically_relative(served_folder()).string()},
                     {"uploadLimit", limits::upload_bytes}};
  if (std::exchange(last_state_, message) != message) send(message);
}

void WindowTab::send(const Json& message) {
  if (client_) server_->send_text(*client_, json_line(message));
}

void WindowTab::send_image(const Bitmap& image) {
  if (client_)
    server_->send_binary(*client_, {std::make_shared<const std::string>("C" + encode_png(image, ""))});
}

void WindowTab::deliver(const std::filesystem::path& file) {
  // Numbered pictures have no one file to send.
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) return;
  client_ ? send({{"type", "download"}, {"name", name_in_folder(file)}}) : undelivered_.push_back(file);
}

}  // namespace warpglass::web
