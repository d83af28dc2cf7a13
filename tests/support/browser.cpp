// Talks to Chromium through two named pipes, so that no debugging port is opened.
#include "tests/support/browser.h"

#include <fcntl.h>
#include <poll.h>
#include <simdutf.h>
#include <sys/stat.h>
#include <unistd.h>

#include <map>

#include "compute/base/format.h"

namespace warpglass::test {
namespace {

constexpr const char* socket_spy = R"(
  window.sockets = [];
  window.received = 0;
  window.WebSocket = class extends WebSocket {
    constructor(address) {
      super(address);
      sockets.push(this);
      this.addEventListener("message", () => ++received);
    }
  };)";

}  // namespace

Chromium::Chromium() {
  if (Process({"sh", "-c", "command -v chromium"}).wait() != 0) SKIP("Chromium is not installed");
  for (const auto& [name, end] : {std::pair("commands", &commands_), std::pair("answers", &answers_)}) {
    REQUIRE(mkfifo(scratch_.path(name).c_str(), 0600) == 0);
    *end = open(scratch_.path(name).c_str(), O_RDWR | O_CLOEXEC);
  }
  Settings command{"-C",
                   scratch_.path("."),
                   "HOME=" + scratch_.path("."),
                   "sh",
                   "-c",
                   R"(exec chromium "$@" 3<commands 4>answers)",
                   "sh",
                   "--headless",
                   "--remote-debugging-pipe",
                   "--user-data-dir=profile",
                   "--no-first-run",
                   "--disable-gpu",
                   "--disable-quic",
                   "--disable-background-networking",
                   "--disable-component-update",
                   "--disable-sync",
                   "--disable-dev-shm-usage",
                   "--no-proxy-server",
                   "--host-resolver-rules=MAP other.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");  // Its sandbox refuses to run as root.
  process_ = std::make_unique<Process>(command);
  call("Browser.setDownloadBehavior", {{"behavior", "allow"}, {"downloadPath", downloads()}});
}

Chromium::~Chromium() {
  // Chromium ends when its commands do.
  close(commands_);
  if (process_) process_->wait();
  close(answers_);
}

Report Chromium::next_message() {
  while (unread_.find('\0') == std::string::npos) {
    pollfd waiting{answers_, POLLIN, 0};
    if (::poll(&waiting, 1, 60'000) != 1) FAIL("Chromium does not answer: " << process_->err());
    std::string block(1 << 16, '\0');
    unread_.append(block, 0, std::max<ssize_t>(read(answers_, block.data(), block.size()), 0));
  }
  const std::size_t end = unread_.find('\0');
  Report message = Report::parse(unread_.substr(0, end));
  unread_.erase(0, end + 1);
  return message;
}

Report Chromium::call(const std::string& method, const Report& parameters, const std::string& session) {
  Report command{{"id", ++last_id_}, {"method", method}, {"params", parameters}};
  if (!session.empty()) command["sessionId"] = session;
  const std::string bytes = command.dump() + '\0';
  REQUIRE(write(commands_, bytes.data(), bytes.size()) == std::ssize(bytes));
  for (;;) {
    const Report message = next_message();
    const std::string event = message.value("method", "");
    if (event == "Runtime.exceptionThrown" ||
        (event == "Log.entryAdded" && message["params"]["entry"]["source"] == "security"))
      page_errors_.push_back(message["params"].dump());
    if (message.value("id", 0) != last_id_) continue;
    if (message.contains("error")) FAIL(method << ": " << message["error"]);
    return message["result"];
  }
}

BrowserTab::BrowserTab(Chromium& browser, const std::string& url, const TabSetup& setup)
    : browser_(&browser) {
  // In a window of its own, a tab stays visible when another opens.
  const Report target =
      browser.call("Target.createTarget", {{"url", "about:blank"}, {"newWindow", true}})["targetId"];
  session_ = browser.call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}})["sessionId"];
  for (const char* domain : {"Page.enable", "Runtime.enable", "Log.enable"}) call(domain);
  call("Emulation.setFocusEmulationEnabled", {{"enabled", true}});
  call("Emulation.setTouchEmulationEnabled", {{"enabled", setup.has_touch}, {"maxTouchPoints", 2}});
  call("Page.addScriptToEvaluateOnNewDocument", {{"source", socket_spy}});
  resize(setup);
  call("Page.navigate", {{"url", url}});
  until_true("location.protocol == 'http:' && document.readyState == 'complete'");
}

void BrowserTab::resize(const TabSetup& setup) {
  call("Emulation.setDeviceMetricsOverride", {{"width", setup.size.x},
                                              {"height", setup.size.y},
                                              {"deviceScaleFactor", setup.pixel_ratio},
                                              {"mobile", false}});
}

Report BrowserTab::evaluate(const std::string& expression) {
  return call("Runtime.evaluate",
              {{"expression", expression}, {"returnByValue", true}, {"awaitPromise", true}})["result"]
      .value("value", Report());
}

void BrowserTab::until_true(const std::string& expression) {
  const bool is_met = eventually([&] { return evaluate(expression) == true; });
  INFO("waiting for " << expression << "\nThe page says: " << evaluate("document.body.innerText")
                      << Report(browser_->page_errors()));
  REQUIRE(is_met);
}

void BrowserTab::click_element(const std::string& selector) {
  const std::string found = formatted("document.querySelector({})", Report(selector).dump());
  until_true(found + "?.checkVisibility()");
  const Report box = evaluate(found + ".getBoundingClientRect().toJSON()");
  for (const char* type : {"mousePressed", "mouseReleased"}) {
    call("Input.dispatchMouseEvent", {{"type", type},
                                      {"button", "left"},
                                      {"clickCount", 1},
                                      {"x", box["x"].get<double>() + box["width"].get<double>() / 2},
                                      {"y", box["y"].get<double>() + box["height"].get<double>() / 2}});
  }
}

Bitmap BrowserTab::screenshot() {
  const std::string text = call("Page.captureScreenshot")["data"];
  std::string bytes(text.size(), '\0');
  bytes.resize(simdutf::base64_to_binary(text.data(), text.size(), bytes.data()).count);
  const Scratch scratch;
  return read_png(scratch.write("tab.png", bytes));
}

BrowserWindow::BrowserWindow(const Settings& arguments, const TabSetup& setup, const std::string& prefix,
                             const std::function<void(BrowserWindow&)>& prepare)
    : pixel_ratio_(setup.pixel_ratio) {
  if (prepare) prepare(*this);
  server_ = std::make_unique<Served>(path("."), arguments);
  tab_ = std::make_unique<BrowserTab>(
      browser_, formatted("http://127.0.0.1:{}{}?token={}", server_->port, prefix, server_->token), setup);
  tab_->until_true(
      formatted("document.getElementById('picture').width == {}", std::lround(setup.size.x * pixel_ratio_)));
  settled();
}

bool BrowserWindow::poll(const Condition& accepts) {
  return eventually([&] {
    const Report report = server_->report();
    return !report.is_discarded() && accepts(report);
  });
}

Report BrowserWindow::settled() {
  // The answer to a ping shows that the server has taken all input before it.
  tab().evaluate(R"(new Promise((resolve) => {
    sockets.at(-1).addEventListener("message", ({data}) => String(data).includes("pong") && resolve());
    sockets.at(-1).send('{"type": "ping"}');
  }))");
  Report report;
  for (int fresh = 0; fresh < 2; ++fresh) {
    server_->forget_report();
    report = until("a frame", [](const Report& each) { return each["input_waiting"] == false; });
  }
  return report;
}

void BrowserWindow::send_mouse(const char* type) {
  const bool is_move = std::string_view(type) == "mouseMoved";
  tab().call("Input.dispatchMouseEvent", {{"type", type},
                                          {"x", pointer_.x},
                                          {"y", pointer_.y},
                                          {"clickCount", is_move ? 0 : 1},
                                          {"button", is_move && !is_button_down_ ? "none" : "left"},
                                          {"buttons", is_button_down_ ? 1 : 0}});
}

void BrowserWindow::move_pointer(Point pixel) {
  pointer_ = {pixel.x / pixel_ratio_, pixel.y / pixel_ratio_};
  send_mouse("mouseMoved");
}

void BrowserWindow::set_button(bool is_down) {
  is_button_down_ = is_down;
  send_mouse(is_down ? "mousePressed" : "mouseReleased");
}

void BrowserWindow::tap(const std::string& key, const std::string& code, int modifiers) {
  Report event{{"type", "keyDown"}, {"key", key}, {"code", code}, {"modifiers", modifiers}};
  if (simdutf::count_utf8(key.data(), key.size()) == 1 && (modifiers & 3) == 0) event["text"] = key;
  if (code == "KeyV" && modifiers == 2) event["commands"] = {"paste"};
  tab().call("Input.dispatchKeyEvent", event);
  tab().call("Input.dispatchKeyEvent",
             {{"type", "keyUp"}, {"key", key}, {"code", code}, {"modifiers", modifiers}});
  if (modifiers != 0) tab().call("Input.dispatchKeyEvent", {{"type", "keyUp"}, {"key", "Control"}});
}

void BrowserWindow::press(const Settings& keys) {
  static const std::map<std::string, std::string> dom_names{
      {"Return", "Enter"}, {"Next", "PageDown"}, {"Prior", "PageUp"}, {"space", " "}};
  for (const std::string& chord : keys) {
    const std::string name = chord.substr(chord.rfind('+') + 1);
    tap(dom_names.contains(name) ? dom_names.at(name) : name,
        name.size() == 1 ? "Key" + std::string(1, static_cast<char>(std::toupper(name[0]))) : name,
        chord.starts_with("ctrl+") ? 2 : (chord.starts_with("alt+") ? 1 : 0));
  }
}

void BrowserWindow::touch(const std::string& type, const std::string& control,
                          const std::vector<Point>& fingers) {
  const auto [x, y, width, height] = rectangle_of(control);
  Report points = Report::array();
  for (const Point finger : fingers)
    points.push_back({{"id", points.size()},
                      {"x", (x + finger.x * width) / pixel_ratio_},
                      {"y", (y + finger.y * height) / pixel_ratio_}});
  tab().call("Input.dispatchTouchEvent", {{"type", type}, {"touchPoints", points}});
}

void BrowserWindow::drop(const Settings& files) {
  for (const char* type : {"dragEnter", "dragOver", "drop"}) {
    tab().call("Input.dispatchDragEvent",
               {{"type", type},
                {"x", 400},
                {"y", 300},
                {"data", {{"items", Report::array()}, {"files", files}, {"dragOperationsMask", 1}}}});
  }
}

void BrowserWindow::choose_file(const std::string& title, const std::string& name) {
  until_control("dialog " + title);
  enter("file name", name);
}

}  // namespace warpglass::test
