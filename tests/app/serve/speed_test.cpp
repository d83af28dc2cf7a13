// Measures the frame rate and the time from a key to its picture, for docs/serving.md. It is not run by
// default:
//
//     build/warpglass_tests "[serve-speed]"
#include <deque>
#include <iostream>
#include <list>
#include <thread>

#include "app/shell/platform.h"
#include "compute/base/format.h"
#include "tests/support/served.h"

namespace warpglass::test {
namespace {

using Clock = std::chrono::steady_clock;
using Instant = std::chrono::time_point<Clock, Seconds>;

struct EmulatedLink {
  double bits_per_second = unlimited;
  Seconds round_trip{0};
};

/// Plays the window's page at 1920 × 1080, behind a bottleneck with an endless buffer. It decodes every
/// frame, and changes the theme now and then, to see how long the menu bar takes to change colour.
std::string measure_window(const Served& server, EmulatedLink link) {
  constexpr Seconds warm_up{4};
  constexpr Seconds measured{10};
  WebSocketClient page(server.port, server.token);
  page.send({{"type", "surface"}, {"width", 1920}, {"height", 1080}, {"ratio", 1}});
  page.send({{"type", "focus"}, {"focused", true}});
  std::deque<std::pair<Instant, std::string>> coming;
  std::deque<std::pair<Instant, Report>> going;
  const Instant start = Clock::now();
  Instant free_at = start;
  Instant pressed_at = start + warm_up;
  Bitmap picture{{1, 1}, {0, 0, 0}};
  std::vector<double> delays_ms;
  int frames = 0;
  double bytes = 0;
  for (Instant now = start; now < start + warm_up + measured; now = Clock::now()) {
    const Seconds wait(coming.empty() && going.empty() ? 0.001 : 0);
    if (auto message = page.receive(wait); message && !message->is_text) {
      free_at = std::max<Instant>(free_at, Clock::now()) +
                Seconds(8.0 * static_cast<double>(message->bytes.size()) / link.bits_per_second);
      coming.emplace_back(free_at + link.round_trip / 2, std::move(message->bytes));
    }
    for (; !coming.empty() && coming.front().first <= Clock::now(); coming.pop_front()) {
      const bool was_light = picture.rgb[0] > 128;
      draw_frame(coming.front().second, picture);
      going.emplace_back(
          Clock::now() + link.round_trip / 2,
          Report{{"type", "drawn"}, {"seconds", Seconds(Clock::now() - coming.front().first).count()}});
      if (now < start + warm_up) continue;
      if (was_light != (picture.rgb[0] > 128))
        delays_ms.push_back(1000 * Seconds(Clock::now() - pressed_at).count());
      frames += tiles_of(coming.front().second).empty() ? 0 : 1;
      bytes += static_cast<double>(coming.front().second.size());
    }
    // The interval is no multiple of a frame's, so that the keys come at every moment of one.
    if (now > pressed_at + Seconds(0.607)) {
      pressed_at = now;
      for (const bool is_down : {true, false})
        going.emplace_back(now + link.round_trip / 2,
                           Report{{"type", "key"}, {"key", "t"}, {"down", is_down}});
    }
    for (; !going.empty() && going.front().first <= Clock::now(); going.pop_front())
      page.send(going.front().second);
  }
  std::ranges::sort(delays_ms);
  REQUIRE(delays_ms.size() > 5);
  return formatted("{:.1f} frames/s, {:.1f} Mbit/s, key to picture {:.0f} ms (at most {:.0f})",
                   frames / measured.count(), 8e-6 * bytes / measured.count(),
                   delays_ms[delays_ms.size() / 2], delays_ms.back());
}

/// Returns the frames a second of the watcher that got the fewest. A tenth as many again never read.
double watch(const Served& server, std::size_t count, const std::function<void()>& meanwhile) {
  std::list<WebSocketClient> stalled;
  std::deque<WebSocketClient> hall;
  while (stalled.size() < count / 10) stalled.emplace_back(server.port, server.audience_token);
  while (hall.size() < count) hall.emplace_back(server.port, server.audience_token);
  std::vector<int> frames(count);
  const Instant start = Clock::now();
  {
    const std::jthread reader([&](const std::stop_token& stop) {
      for (std::size_t i = 0; !stop.stop_requested(); i = (i + 1) % count) {
        if (i == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
        const auto message = hall[i].receive(Seconds(0));
        if (!message || message->is_text) continue;
        hall[i].send_text(R"({"type": "drawn"})");
        frames[i] += tiles_of(message->bytes).empty() ? 0 : 1;
      }
    });
    meanwhile();
  }
  return std::ranges::min(frames) / Seconds(Clock::now() - start).count();
}

}  // namespace

TEST_CASE("The speed of serving", "[.][serve-speed]") {
  const Scratch folder;
  for (const char* scene :
       {"shallow-water/dam-break", "euler/kelvin-helmholtz", "euler-3d/rayleigh-taylor"}) {
    const Served server(folder.path("."), {scene, "--set=view.at_end=continue"});
    std::cout << scene << "\n  loopback: " << measure_window(server, {}) << '\n';
    std::cout << "  20 Mbit/s, 40 ms: " << measure_window(server, {20e6, Seconds(0.04)}) << '\n';
    const double slowest =
        watch(server, 200, [&] { std::cout << "  loopback, 200 watchers: " << measure_window(server, {}); });
    std::cout << formatted("; each watcher at least {:.1f} frames/s\n", slowest) << std::flush;
  }
}

}  // namespace warpglass::test
