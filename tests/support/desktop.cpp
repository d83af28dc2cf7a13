#include "tests/support/desktop.h"

#include <xcb/xcb.h>

#include <cstdlib>

#include "compute/base/text.h"

namespace warpglass::test {
namespace {

auto connect_to(const std::string& display) {
  std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> server(xcb_connect(display.c_str(), nullptr),
                                                                        xcb_disconnect);
  REQUIRE(xcb_connection_has_error(server.get()) == 0);
  return server;
}

template <class Reply>
auto owned(Reply* reply) {
  REQUIRE(reply != nullptr);
  return std::unique_ptr<Reply, void (*)(void*)>(reply, std::free);
}

}  // namespace

Desktop::Desktop(const Settings& arguments, const Settings& environment) {
  if (Process({"sh", "-c", "command -v xdotool"}).wait() != 0) SKIP("xdotool is not installed");
  if (const char* given =
          std::getenv("WARPGLASS_TEST_DISPLAY")) {  // NOLINT(concurrency-mt-unsafe): nothing sets it.
    display_ = given;
  } else {
    if (Process({"sh", "-c", "command -v Xvfb"}).wait() != 0) SKIP("Xvfb is not installed");
    server_ = std::make_unique<Process>(
        Settings{"Xvfb", "-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset"});
    REQUIRE(eventually([&] { return server_->out().ends_with('\n'); }));
    display_ = ":" + std::string(trimmed(server_->out()));
  }
  window_ = std::make_unique<Process>(
      Settings{"-C", path("."), "-u", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM=xcb",
               "XDG_STATE_HOME=" + path("state"), "DISPLAY=" + display_} +
      environment + Settings{program(), "--report", scratch_.path("report.json")} + arguments);
  settled();
}

Desktop::Report Desktop::until(const std::string& what, const std::function<bool(const Report&)>& condition) {
  Report report;
  const bool met = eventually([&] {
    report = Report::parse(bytes_of(scratch_.path("report.json")), nullptr, false);
    return !report.is_discarded() && report["loading"] == false && condition(report);
  });
  INFO("waiting for " << what << "\nthe window said: " << window_->err()
                      << "\nand last reported: " << (met ? "" : report.dump()));
  REQUIRE(met);
  return report;
}

Desktop::Report Desktop::until(const std::string& pointer, const Report& expected) {
  const Report::json_pointer path(pointer);
  return until(pointer + " = " + expected.dump(),
               [&](const Report& report) { return report.contains(path) && report[path] == expected; });
}

Desktop::Report Desktop::settled() {
  Report report;
  for (int fresh = 0; fresh < 3; ++fresh) {
    std::filesystem::remove(scratch_.path("report.json"));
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

Desktop::Report Desktop::place_of(const std::string& control) {
  settled();
  return until("the control " + control, [&](const Report& report) {
    return report["controls"].contains(control);
  })["controls"][control];
}

void Desktop::point_at(const std::string& control, Point where) {
  const std::array<double, 4> box = place_of(control);
  xdotool({"mousemove", std::to_string(static_cast<int>(box[0] + where.x * box[2])),
           std::to_string(static_cast<int>(box[1] + where.y * box[3]))});
}

void Desktop::click(const std::string& control, Point where) {
  point_at(control, where);
  xdotool({"click", "1"});
}

void Desktop::drag(const std::string& control, Point from, Point to) {
  point_at(control, from);
  xdotool({"mousedown", "1"});
  point_at(control, to);
  settled();
  xdotool({"mouseup", "1"});
}

void Desktop::enter(const std::string& control, const std::string& text) {
  click(control);
  settled();
  xdotool({"key", "ctrl+a", "type", "--", text});
  xdotool({"key", "Return"});
}

Bitmap Desktop::picture_of(const std::string& control) {
  const auto [x, y, width, height] = place_of(control).get<std::array<std::int16_t, 4>>();
  const auto server = connect_to(display_);
  const xcb_window_t root = xcb_setup_roots_iterator(xcb_get_setup(server.get())).data->root;
  const auto request = xcb_get_image(server.get(), XCB_IMAGE_FORMAT_Z_PIXMAP, root, x, y, width, height, ~0U);
  const auto reply = owned(xcb_get_image_reply(server.get(), request, nullptr));
  Bitmap image{{width, height}};
  const std::uint8_t* pixel = xcb_get_image_data(reply.get());
  for (std::size_t i = 0; i < image.size.count(); ++i, pixel += 4)
    image.rgb.insert(image.rgb.end(), {pixel[2], pixel[1], pixel[0]});
  return image;
}

}  // namespace warpglass::test
