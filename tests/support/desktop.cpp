// Starts Xvfb and the program, reads its report file, and stands in for a window manager through XCB.
#include "tests/support/desktop.h"

#include <xcb/xcb.h>

#include <algorithm>
#include <cstdlib>

#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass::test {
namespace {

auto connect_to(const std::string& display) {
  std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> server(xcb_connect(display.c_str(), nullptr),
                                                                        xcb_disconnect);
  REQUIRE(xcb_connection_has_error(server.get()) == 0);
  return server;
}

/// XCB's replies must be freed with free().
template <class Reply>
auto owned(Reply* reply) {
  REQUIRE(reply != nullptr);
  return std::unique_ptr<Reply, void (*)(void*)>(reply, std::free);
}

void skip_without(const std::string& tool) {
  if (Process({"sh", "-c", "command -v " + tool}).wait() != 0) SKIP(tool + " is not installed");
}

}  // namespace

bool is_black(const Bitmap& image) { return std::ranges::max(image.rgb) == 0; }

Desktop::Desktop(const Settings& arguments, const Settings& environment, Size screen, Server server) {
  skip_without("xdotool");
  const bool is_wayland = server == Server::weston_with_two_outputs;
  if (is_wayland) skip_without("weston");
  if (const char* given =
          std::getenv("WARPGLASS_TEST_DISPLAY")) {  // NOLINT(concurrency-mt-unsafe): nothing sets it.
    if (is_wayland) SKIP("the screen is not the test's own");
    display_ = given;
  } else {
    skip_without("Xvfb");
    server_ = std::make_unique<Process>(Settings{
        "Xvfb", "-displayfd", "1", "-screen", "0",
        formatted("{}x{}x24", (is_wayland ? 2 : 1) * screen.x, screen.y), "-nolisten", "tcp", "-noreset"});
    REQUIRE(eventually([&] { return server_->out().ends_with('\n'); }));
    display_ = ":" + std::string(trimmed(server_->out()));
  }
  window_ =
      std::make_unique<Process>(Settings{"-C", path("."), "-u", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM=xcb",
                                         "XDG_STATE_HOME=" + path("state"), "DISPLAY=" + display_} +
                                (is_wayland ? start_weston(screen) : Settings{}) + environment +
                                Settings{program(), "--report", path("report.json")} + arguments);
  settled();
}

Settings Desktop::start_weston(Size output) {
  const std::string folder = "XDG_RUNTIME_DIR=" + path("");
  compositor_ = std::make_unique<Process>(
      Settings{"DISPLAY=" + display_, folder, "weston", "--backend=x11-backend.so", "--use-pixman",
               "--no-config", "--socket=wayland", "--output-count=2", formatted("--width={}", output.x),
               formatted("--height={}", output.y)});
  REQUIRE(eventually([&] { return std::filesystem::exists(path("wayland")); }));
  xdotool({"search", "--class", "weston", "windowmove", "%2", std::to_string(output.x), "0"});
  return {folder, "WAYLAND_DISPLAY=wayland", "QT_QPA_PLATFORM=wayland"};
}

void Desktop::use_keyboard_layout(const std::string& layout) {
  skip_without("setxkbmap");
  REQUIRE(Process({"DISPLAY=" + display_, "setxkbmap", layout}).wait() == 0);
  settled();
}

bool Desktop::poll(const Condition& accepts) {
  return eventually([&] {
    const Report report = Report::parse(bytes_of(path("report.json")), nullptr, false);
    return !report.is_discarded() && accepts(report);
  });
}

Report Desktop::settled() {
  Report report;
  for (int fresh = 0; fresh < 3; ++fresh) {
    std::filesystem::remove(path("report.json"));
    report = until("a frame", [](const Report&) { return true; });
  }
  return report;
}

void Desktop::xdotool(const Settings& arguments) {
  REQUIRE(Process(Settings{"DISPLAY=" + display_, "xdotool"} + arguments).wait() == 0);
}

std::string Desktop::try_xdotool(const Settings& arguments) {
  Process process(Settings{"DISPLAY=" + display_, "xdotool"} + arguments);
  process.wait();
  return process.out();
}

void Desktop::focus(const std::string& title) {
  INFO("waiting for a window called " << title);
  REQUIRE(eventually([&] {
    return Process({"DISPLAY=" + display_, "xdotool", "search", "--onlyvisible", "--name", title,
                    "windowfocus", "--sync"})
               .wait() == 0;
  }));
  settled();
}

void Desktop::through_dialog(const std::string& keys, const std::string& title, const std::string& name) {
  if (!keys.empty()) xdotool({"key", keys});
  focus(title);
  xdotool({"key", "ctrl+a", "type", name});
  xdotool({"key", "Return"});
  // With no window manager, a dialog that closes late would take the keyboard's focus away with it.
  REQUIRE(eventually([&] { return try_xdotool({"search", "--onlyvisible", "--name", title}).empty(); }));
  focus("Warpglass$");
}

void Desktop::close() {
  Process search({"DISPLAY=" + display_, "xdotool", "search", "--onlyvisible", "--name", "Warpglass$"});
  REQUIRE(search.wait() == 0);
  const auto server = connect_to(display_);
  const auto atom = [&](std::string_view name) {
    const auto request = xcb_intern_atom(server.get(), 0, name.size(), name.begin());
    return owned(xcb_intern_atom_reply(server.get(), request, nullptr))->atom;
  };
  const xcb_client_message_event_t message{.response_type = XCB_CLIENT_MESSAGE,
                                           .format = 32,
                                           .window = static_cast<xcb_window_t>(std::stoul(search.out())),
                                           .type = atom("WM_PROTOCOLS"),
                                           .data = {.data32 = {atom("WM_DELETE_WINDOW")}}};
  const auto sent =
      xcb_send_event_checked(server.get(), 0, message.window, 0, reinterpret_cast<const char*>(&message));
  REQUIRE(xcb_request_check(server.get(), sent) == nullptr);
}

void Desktop::move_pointer(Point pixel) {
  xdotool(
      {"mousemove", std::to_string(static_cast<int>(pixel.x)), std::to_string(static_cast<int>(pixel.y))});
}

Bitmap Desktop::picture_of(const std::string& control) {
  const auto [x, y, width, height] = rectangle_of(control);
  return picture_of({1.0 * x, 1.0 * y}, {width, height});
}

Bitmap Desktop::picture_of(Point corner, Size size) {
  const auto server = connect_to(display_);
  const xcb_window_t root = xcb_setup_roots_iterator(xcb_get_setup(server.get())).data->root;
  const auto request =
      xcb_get_image(server.get(), XCB_IMAGE_FORMAT_Z_PIXMAP, root, static_cast<std::int16_t>(corner.x),
                    static_cast<std::int16_t>(corner.y), size.x, size.y, ~0U);
  const auto reply = owned(xcb_get_image_reply(server.get(), request, nullptr));
  Bitmap image{size};
  const std::uint8_t* pixel = xcb_get_image_data(reply.get());
  for (std::size_t i = 0; i < image.size.count(); ++i, pixel += 4)
    image.rgb.insert(image.rgb.end(), {pixel[2], pixel[1], pixel[0]});
  return image;
}

}  // namespace warpglass::test
