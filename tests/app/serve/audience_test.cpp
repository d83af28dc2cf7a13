// The audience: what it sees, its votes, that it controls nothing, and that a full hall is served.
#include <deque>
#include <fstream>
#include <ranges>

#include "tests/support/browser.h"

namespace warpglass::test {
namespace {

constexpr const char* quiz = R"(format = 1
lecture = "Quiz <i>one</i>"
[[steps]]
title = "Warps"
question = "How many threads has a warp? <img src=x onerror=alert(1)>"
choices = ["16", "32", "<script>64</script>"]
answer = "32. The secret explanation."
notes = "Secret <b>notes</b>"
[[steps]]
title = "The end"
text = "Thanks"
)";

bool has_question(const Report& message) {
  return message["type"] == "state" && message["question"].is_object();
}

}  // namespace

TEST_CASE("Students scan the code and vote, and the presenter's view is a second tab", "[serve][browser]") {
  require_zbar();
  BrowserWindow window({"quiz.toml", "--backend=cpu"}, {.pixel_ratio = 1}, "/",
                       [](BrowserWindow& prepared) { std::ofstream(prepared.path("quiz.toml")) << quiz; });
  const std::string link = window.server().audience_url;
  window.until("/presenting", true);
  window.press({"q"});
  window.until_control("audience code");
  CHECK(eventually([&] { return scan_qr_code(window.tab().screenshot()) == link; }));
  window.press({"Escape"});

  BrowserTab phone(window.browser(), link, {{390, 800}, 1});
  phone.click_element("#choices button:nth-child(3)");
  window.until("/audience/votes", {0, 0, 1});
  CHECK(window.settled()["presenting"] == true);
  CHECK(eventually([&] { return scan_qr_code(window.tab().screenshot()) == link; }));
  CHECK_MENTIONS(phone.evaluate("document.body.innerText"), "<script>64</script>");
  CHECK(phone.evaluate("document.querySelectorAll('img, body script, i').length") == 0);
  // A reload keeps the one vote, which can then be changed.
  phone.call("Page.navigate", {{"url", link}});
  phone.until_true("document.querySelector('[aria-pressed=true]')?.innerText.includes('64')");
  phone.click_element("#choices button:nth-child(2)");
  window.until("/audience/votes", {0, 1, 0});
  CHECK(!window.settled()["controls"].contains("votes for B"));

  window.press({"n"});
  CHECK(eventually([&] {
    return window.browser().call("Target.getTargets").dump().find("Presenter") != std::string::npos;
  }));
  BrowserTab notes(window.browser(), window.server().url + "&view=presenter", {{900, 620}, 1});
  notes.until_true(
      "document.body.innerText.includes('Secret <b>notes</b>') && document.body.innerText.includes('B: 1')");
  notes.until_true("document.getElementById('present').width == 480");
  notes.click_element("[value=reveal]");
  window.until_control("votes for B");
  phone.until_true("document.querySelector('.right:disabled')?.innerText.replace(/\\s/g, '') == 'B321'");
  notes.click_element("[value=next]");
  phone.until_true("document.getElementById('poll').hidden");
  CHECK(eventually([&] { return count_colours(phone.screenshot()) > 3; }));

  // The presenter's view can leave the lecture, and come back to it.
  for (const auto& [key, presenting] : {std::pair("Escape", false), std::pair("F5", true)}) {
    notes.call("Input.dispatchKeyEvent", {{"type", "keyDown"}, {"key", key}});
    window.until("/presenting", presenting);
  }

  // A number and Enter go to that step, even if they arrive together.
  window.tab().evaluate(R"(sockets[0].send('{"type": "text", "text": "1"}');
                           sockets[0].send('{"type": "key", "key": "Enter", "down": true}'))");
  window.until("/step", 1);

  // The editor has the notes on show, so the audience's picture stops.
  window.press({"F6"});
  phone.until_true("!document.getElementById('paused').hidden");
  CHECK(window.browser().page_errors().empty());
}

TEST_CASE("A watcher controls nothing, learns no secret, and has one vote", "[serve]") {
  const Scratch folder;
  const Served server(folder.path("."), {folder.write("quiz.toml", quiz), "--backend=cpu"});
  const WebSocketClient presenter(server.port, server.token, "?view=presenter");
  WebSocketClient watcher(server.port, server.audience_token, "?view=presenter");
  std::string heard = fetch(server.port, {"/?view=presenter&token=" + server.audience_token}).body;
  const auto listen_until = [&](const std::function<bool(const Report&)>& condition) {
    return watcher.until_message([&](const Report& message) {
      heard += message.dump();
      return condition(message);
    });
  };
  const Report id = listen_until(has_question)["question"]["id"];
  watcher.send({{"type", "button"}, {"name", "next"}});
  watcher.send({{"type", "key"}, {"key", "PageDown"}, {"down", true}});
  for (const char* name : {"first", "second"}) {
    watcher.send({{"type", "voter"}, {"name", name}});
    for (const int choice : {0, -1, 3})
      watcher.send({{"type", "vote"}, {"question", id}, {"choice", choice}});
  }
  watcher.send({{"type", "vote"}, {"question", 99}, {"choice", 1}});
  watcher.send({{"type", "ping"}});
  listen_until([](const Report& message) { return message["type"] == "pong"; });
  server.until("/audience/votes", {1, 0, 0});
  for (const std::string& secret : Settings{"ecret", "right", "votes", server.token})
    CHECK(heard.find(secret) == std::string::npos);

  presenter.send({{"type", "button"}, {"name", "reveal"}});
  CHECK(listen_until([](const Report& message) {
          return message["question"].contains("votes");
        })["question"]["right"] == 1);
  watcher.send({{"type", "vote"}, {"question", id}, {"choice", 1}});
  presenter.send({{"type", "button"}, {"name", "next"}});
  server.until("/step", 2);
  presenter.send({{"type", "button"}, {"name", "back"}});
  server.until("/audience/votes", {1, 0, 0});

  // With the answer hidden again, a vote that has seen it stays as it was, and a latecomer's still counts.
  const WebSocketClient latecomer(server.port, server.audience_token);
  latecomer.send({{"type", "voter"}, {"name", "third"}});
  watcher.send({{"type", "vote"}, {"question", id}, {"choice", 1}});
  watcher.send({{"type", "ping"}});
  watcher.until_message([](const Report& message) { return message["type"] == "pong"; });
  latecomer.send({{"type", "vote"}, {"question", id}, {"choice", 2}});
  server.until("/audience/votes", {1, 0, 1});
}

TEST_CASE("Two hundred watchers get the same frames, though some have stopped reading", "[serve]") {
  constexpr int watchers = 200;
  constexpr int stalled = 20;
  const Scratch folder;
  const Served server(folder.path("."),
                      {"shallow-water/dam-break", "--backend=cpu", "--threads=1", "--set=cells=[48, 48]",
                       "--set=view.mode=flat", "--set=end_time=1e6"});
  std::deque<WebSocketClient> hall;
  while (hall.size() < watchers + stalled) hall.emplace_back(server.port, server.audience_token);
  std::vector<int> frames(watchers);
  std::map<std::size_t, int> receivers;
  const auto all_have_frames = [&] {
    for (int i = 0; i < watchers; ++i) {
      WebSocketClient& watcher = hall[stalled + i];
      const auto message = watcher.receive(Seconds(0));
      if (!message || message->is_text) continue;
      watcher.send({{"type", "drawn"}});
      for (const FrameTile& tile : tiles_of(message->bytes)) {
        if (tile.x > 500 && tile.x < 700 && tile.y > 300 && tile.y < 400) {
          ++receivers[std::hash<std::string_view>()(tile.jpeg)];
          ++frames[i];
        }
      }
    }
    return std::ranges::min(frames) >= 6;
  };
  CHECK(eventually(all_have_frames));
  CHECK(std::ranges::max(receivers | std::views::values) >= watchers);
  server.until("/audience/watchers", watchers + stalled);
}

}  // namespace warpglass::test
