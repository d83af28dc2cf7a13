// The window in a real browser: input of every kind, the clipboard, files, and a dropped connection.
#include <thread>

#include "compute/base/format.h"
#include "tests/compute/kernel_lab/lab.h"
#include "tests/support/browser.h"
#include "tests/support/slides.h"
#include "tests/support/video.h"

namespace warpglass::test {
namespace {

const Settings shock_tube{"euler/sod",
                          "--backend=cpu",
                          "--threads=1",
                          "--set=view.at_end=continue",
                          "--set=cells=[64, 4]",
                          "--set=render.size=[320, 180]",
                          "--set=render.seconds=0.1"};

/// Waits until the browser has downloaded that file of the served folder, whole.
void check_download(BrowserWindow& window, const std::string& name) {
  INFO("waiting for " << name);
  REQUIRE(eventually([&] {
    const std::string bytes = bytes_of(window.browser().downloads() + "/" + name);
    return !bytes.empty() && bytes == bytes_of(window.path(name));
  }));
}

void choose_from_menu(BrowserWindow& window, const std::string& menu, const std::string& entry) {
  window.click("menu " + menu);
  window.click("menu " + entry);
}

}  // namespace

TEST_CASE("Under a proxy's prefix, a browser opens a scene, drags a slider, reconnects and downloads",
          "[serve][browser]") {
  require_ffmpeg();
  BrowserWindow window(shock_tube, {}, "/user/ada/proxy/8642/");
  BrowserTab& tab = window.tab();
  CHECK(tab.evaluate("location.href") ==
        formatted("http://127.0.0.1:{}/user/ada/proxy/8642/", window.server().port));
  window.drag("gamma slider", {0.2, 0.5}, {0.9, 0.5});
  const Report gamma = window.until("a new gamma", [](const Report& report) {
    return report["scene"]["parameters"]["gamma"] > 1.5;
  })["scene"]["parameters"]["gamma"];

  window.press({"ctrl+p"});
  window.choose_file("Save a picture", "../outside");
  window.choose_file("Save a picture", "tube");
  check_download(window, "tube.png");
  CHECK(!std::filesystem::exists(window.path("../outside.png")));
  window.press({"ctrl+d"});
  window.choose_file("Export data", "høyde #1; 5%.npy");
  check_download(window, "høyde #1; 5%.npy");
  window.press({"ctrl+e"});
  window.choose_file("Render a video", "tube.mp4");
  check_download(window, "tube.mp4");

  // Once it is paused, nothing is sent; and a new connection or a reload finds the run as it was.
  window.press({"space"});
  window.until("/playing", false);
  const Report paused = window.until("/idle", true);
  CHECK(eventually([&] {
    const Report before = tab.evaluate("received");
    std::this_thread::sleep_for(std::chrono::seconds(1));
    return tab.evaluate("received") == before;
  }));
  tab.evaluate("sockets[0].close(); document.getElementById('picture').width = 1");
  tab.until_true("sockets.length == 2 && document.getElementById('picture').width == 640");
  CHECK(count_colours(tab.screenshot()) > 20);
  tab.call("Page.reload");
  tab.until_true("window.sockets?.length == 1 && document.getElementById('picture')?.width == 640");
  CHECK(window.settled()["position"] == paused["position"]);

  // The picture carries its scene, so the file chooser can open it.
  window.click("gamma reset");
  choose_from_menu(window, "Scene", "Open…");
  window.click("file tube.png");
  window.click("accept");
  window.until("/scene/parameters/gamma", gamma);
  window.press({"ctrl+s"});
  window.choose_file("Save the scene", "mine");
  window.until_notice("Saved");
  choose_from_menu(window, "Scene", "Download a file…");
  window.choose_file("Download a file", "mine.toml");
  check_download(window, "mine.toml");

  BrowserTab second(window.browser(), window.server().url);
  tab.until_true("document.body.innerText.includes('Take back')");
  tab.click_element("#toast button");
  second.until_true("document.body.innerText.includes('Another tab has taken over')");

  window.press({"alt+q"});
  window.click("yes");
  tab.until_true("document.body.innerText.includes('Warpglass has ended')");
  CHECK(window.server().process().wait() == 0);
  CHECK(window.browser().page_errors().empty());
}

TEST_CASE("In a browser, a kernel is dropped, typed in, copied and pasted", "[serve][browser]") {
  require_nvrtc();
  BrowserWindow window(shock_tube);
  const Scratch laptop;
  const std::string code = "#include \"one.h\"\n__global__ void k(float* a) { a[threadIdx.x] = ONE; }\n";
  window.drop({laptop.write("one.h", "#define ONE 1\n"), laptop.write("my kernel.cu", code)});
  const auto until_code = [&](const std::string& part, const std::string& status) {
    window.until(part + ", and the status " + status, [&](const Report& report) {
      return report["scene"]["parameters"].value("code", "").find(part) != std::string::npos &&
             report["pending"] == false &&
             report["status"].get<std::string>().find(status) != std::string::npos;
    });
  };
  until_code("", "No findings");
  CHECK(bytes_of(window.path("my kernel.cu")) == code);

  window.click("code");
  window.settled();
  window.press({"ctrl+a"});
  window.type("__global__ void k(float* a) { a[threadIdx.x] = 2 ");
  until_code("= 2", "error");
  // These are a French keyboard's semicolon, a German one's brace under AltGr, and a dead key's letter.
  window.tap(";", "Comma");
  window.tap("}", "Digit0");
  window.type(" // ");
  window.tab().call("Input.imeSetComposition", {{"text", "^"}, {"selectionStart", 1}, {"selectionEnd", 1}});
  window.type("ê");
  until_code("= 2 ;} // ê", "No findings");

  // On a Russian keyboard, these are Ctrl+A and Ctrl+C.
  window.browser().call("Browser.grantPermissions",
                        {{"permissions", {"clipboardReadWrite", "clipboardSanitizedWrite"}}});
  window.tap("ф", "KeyA", 2);
  window.tap("с", "KeyC", 2);
  window.tab().until_true("navigator.clipboard.readText().then((text) => text.endsWith('// ê'))");
  window.tab().evaluate(
      "navigator.clipboard.writeText('__global__ void k(float* a) { a[threadIdx.x] = 345; }')");
  window.press({"ctrl+v"});
  until_code("345", "No findings");
  window.press({"Escape"});
  window.settled();
  window.press({"ctrl+c"});
  window.tab().until_true("navigator.clipboard.read().then((items) => items[0].types.includes('image/png'))");
  CHECK(window.browser().page_errors().empty());
}

TEST_CASE("A browser meets each refusal, and is told why", "[serve][browser]") {
  const Scratch laptop;
  BrowserWindow window(shock_tube);
  const Served& server = window.server();
  const auto opens_socket = [&](BrowserTab& tab, const std::string& token) {
    return tab.evaluate(formatted(R"(new Promise((resolve) => {{
      const socket = new WebSocket("ws://127.0.0.1:{}/{}/socket");
      socket.onopen = socket.onerror = (event) => resolve(event.type == "open");
    }}))",
                                  server.port, token)) == true;
  };
  BrowserTab stranger(window.browser(), formatted("http://127.0.0.1:{}/", server.port));
  CHECK_MENTIONS(stranger.evaluate("document.body.innerText"), "no valid token");
  CHECK(!opens_socket(stranger, "wrong"));
  CHECK(opens_socket(stranger, server.audience_token));
  for (const char* method : {"GET", "PUT"})
    CHECK(stranger.evaluate(
              formatted("fetch('/{}/file?name=a', {{method: '{}'}}).then((answer) => answer.status)",
                        server.audience_token, method)) == 403);
  stranger.evaluate("sockets.at(-1).send('x'.repeat(1000))");
  stranger.until_true("sockets.at(-1).readyState == WebSocket.CLOSED");

  // Another site's page has no security policy of ours to hold it back.
  stranger.call("Page.setBypassCSP", {{"enabled", true}});
  stranger.call("Page.navigate",
                {{"url", formatted("http://other.test:{}/?token={}", server.port, server.token)}});
  stranger.until_true("document.body?.innerText.includes('does not answer to the name')");
  CHECK(!opens_socket(stranger, server.audience_token));

  window.drop({laptop.write(".bashrc", "text")});
  window.tab().until_true(
      "document.body.innerText.includes('.bashrc was not sent. It is outside the served folder')");
  std::filesystem::resize_file(laptop.write("<b>vast.tif", ""), 2'000'000'001);
  window.drop({laptop.path("<b>vast.tif")});
  window.tab().until_true(
      "document.body.innerText.includes('<b>vast.tif was not sent. It is over the limit')");
  CHECK(std::filesystem::is_empty(window.path(".")));
}

TEST_CASE("A key whose release is held up counts once, and new slides replace the old", "[serve]") {
  require_poppler();
  const Scratch folder;
  std::ignore = folder.write("slides.pdf", pdf_of({"1 0 0", "0 1 0"}));
  Served server(folder.path("."), shock_tube);
  WebSocketClient page(server.port, server.token);
  page.send({{"type", "surface"}, {"width", 1280}, {"height", 720}, {"ratio", 0.25}});
  const auto draw_until = [&](const std::string& key, const Report& value) {
    INFO("waiting for " << key << " = " << value);
    REQUIRE(eventually([&] {
      while (const auto message = page.receive(Seconds(0))) page.send({{"type", "drawn"}});
      const Report report = server.report();
      return report.is_object() && report[key] == value && report["loading"] == false;
    }));
    return server.report();
  };
  const auto press = [&](const char* key) { page.send({{"type", "key"}, {"key", key}, {"down", true}}); };
  press(" ");
  draw_until("playing", false);
  const int steps = draw_until("idle", true)["scalars"]["steps"];
  press("ArrowRight");
  draw_until("idle", false);
  CHECK(draw_until("idle", true)["scalars"]["steps"] == steps + 1);

  std::ignore = folder.write("talk.toml", "format = 1\n[[steps]]\npdf = \"slides.pdf\"\npage = 1\n");
  page.send({{"type", "uploaded"}, {"names", {"slides.pdf", "talk.toml"}}});
  draw_until("presenting", true);
  draw_until("idle", true);
  page.send({{"type", "uploaded"}, {"names", {"slides.pdf"}}});
  draw_until("idle", false);
  CHECK(draw_until("idle", true)["steps"] == 1);
}

TEST_CASE("The browser's window follows fingers, its size and its pixels, and fills the screen",
          "[serve][browser]") {
  BrowserWindow window(shock_tube, {.has_touch = true});
  const auto view = [](const Report& report, const char* key) { return report["scene"]["view"][key]; };
  window.touch("touchStart", "Play or pause", {{0.5, 0.5}});
  window.touch("touchEnd", "Play or pause", {});
  window.until("/playing", false);
  window.touch("touchStart", "pane 1", {{0.45, 0.5}, {0.55, 0.5}});
  window.touch("touchMove", "pane 1", {{0.35, 0.5}, {0.65, 0.5}});
  window.touch("touchEnd", "pane 1", {});
  const Report zoomed =
      window.until("a zoom", [&](const Report& report) { return view(report, "zoom") > 2; });
  window.touch("touchStart", "pane 1", {{0.5, 0.5}});
  window.touch("touchMove", "pane 1", {{0.3, 0.5}});
  window.until("an orbit",
               [&](const Report& report) { return view(report, "azimuth") > view(zoomed, "azimuth"); });
  window.touch("touchEnd", "pane 1", {});

  // Two fingers scroll the sidebar, once it is longer than the window.
  window.click("group View");
  const auto height_of_gamma = [](const Report& report) { return report["controls"]["gamma"][1]; };
  const Report unscrolled = height_of_gamma(window.settled());
  window.touch("touchStart", "gamma label", {{0.1, 0.5}, {0.6, 0.5}});
  window.touch("touchMove", "gamma label", {{0.1, -2}, {0.6, -2}});
  window.until("a scroll", [&](const Report& report) { return height_of_gamma(report) < unscrolled; });
  window.touch("touchEnd", "pane 1", {});

  window.tap("е", "KeyT");
  window.tab().until_true("document.documentElement.dataset.theme == 'light'");
  window.press({"F11"});
  window.tab().until_true("document.fullscreenElement != null");
  window.tab().resize({{600, 400}, 2});
  window.tab().until_true(
      "document.getElementById('picture').width == 1200 && document.getElementById('picture').clientHeight "
      "== 400");
  CHECK(window.browser().page_errors().empty());
}

}  // namespace warpglass::test
