// How frames follow a link, on a simulated one with a clock of its own; and the QR code.
#include <random>

#include "app/platform/web/stream/frame_stream.h"
#include "app/ui/lecture/qr_code.h"
#include "tests/support/served.h"

namespace warpglass::test {
namespace {

using namespace std::chrono_literals;

/// A bottleneck with an endless buffer, and then a delay: the kind of link on which frames would pile up.
class SimulatedLink {
 public:
  struct Outcome {
    int frames = 0;
    double bytes = 0;
    Seconds longest_wait{0};  ///< In the bottleneck's queue.
  };

  /// Runs the stream, with a picture whose right half moves or stands still.
  Outcome run(Seconds time, bool moves) {
    outcome_ = {};
    for (const auto end = now_ + time; now_ < end; now_ += 1ms) {
      for (; !acknowledgements_.empty() && acknowledgements_.front() <= now_; acknowledgements_.pop_front())
        stream.acknowledge(1, now_, time_in_page);
      if (stream.is_ready(now_) && moves) {
        std::swap(source, other_source_);
        stream.show(source, now_);
      }
      stream.send_due(now_);
    }
    return outcome_;
  }

  [[nodiscard]] double error_of_right_half() const {
    Bitmap shown;
    for (const auto& [corner, frame] : newest_) draw_frame(frame, shown);
    double sum = 0;
    for (std::size_t i = 0; i < source.rgb.size(); ++i) sum += std::abs(source.rgb[i] - shown.rgb.at(i));
    return 2 * sum / static_cast<double>(source.rgb.size());
  }

  static constexpr Size size{576, 192};
  double bytes_per_second = 1e9;
  Seconds round_trip = 1ms;
  Seconds time_in_page = 0ms;
  Bitmap source = half_noise(1);
  web::FrameStream stream{
      {}, [this](web::ClientId /*client*/, const std::vector<web::SharedBytes>& parts) { carry(parts); }};

 private:
  static Bitmap half_noise(unsigned seed) {
    std::minstd_rand random(seed);
    Bitmap picture{size, std::vector<std::uint8_t>(3 * size.count(), 30)};
    for (std::size_t pixel = 0; pixel < size.count(); ++pixel) {
      if (pixel % size.x >= size.x / 2) std::fill_n(&picture.rgb[3 * pixel], 3, 50 + random() % 150);
    }
    return picture;
  }

  void carry(const std::vector<web::SharedBytes>& parts) {
    std::string message;
    std::size_t index = 0;
    for (const web::SharedBytes& part : parts) message += *part;
    for (const FrameTile& tile : tiles_of(message)) newest_[{tile.x, tile.y}] = *parts[0] + *parts[++index];
    const auto span = [](Seconds time) { return std::chrono::duration_cast<TimePoint::duration>(time); };
    free_at_ =
        std::max(free_at_, now_) + span(Seconds(static_cast<double>(message.size()) / bytes_per_second));
    acknowledgements_.push_back(free_at_ + span(round_trip + (parts.size() > 1 ? time_in_page : 0ms)));
    outcome_.frames += parts.size() > 1 ? 1 : 0;
    outcome_.bytes += static_cast<double>(message.size());
  }

  TimePoint now_{1h};
  TimePoint free_at_;
  std::deque<TimePoint> acknowledgements_;
  Bitmap other_source_ = half_noise(2);
  std::map<std::pair<int, int>, std::string> newest_;  ///< Each tile, as a frame of its own.
  Outcome outcome_;
};

}  // namespace

TEST_CASE("Frames follow the link, never queue, sharpen at rest, and then stop", "[serve]") {
  SimulatedLink link;
  link.stream.add(1);
  link.run(2s, true);
  const SimulatedLink::Outcome fast = link.run(1s, true);
  CHECK(std::abs(fast.frames - 60) <= 1);

  // A busy laptop gets fewer frames, but no worse ones.
  link.time_in_page = 80ms;
  const SimulatedLink::Outcome busy = link.run(3s, true);
  CHECK(busy.bytes / busy.frames > 0.95 * fast.bytes / fast.frames);
  link.time_in_page = 0ms;

  // Delay alone costs no frames, since several can be on their way.
  link.round_trip = 80ms;
  link.run(3s, false);
  link.run(4s, true);
  CHECK(link.run(1s, true).frames >= 58);

  // This link could carry 15 of those frames in a second.
  link.round_trip = 40ms;
  link.bytes_per_second = 15 * fast.bytes / fast.frames;
  link.run(3s, true);
  const SimulatedLink::Outcome slow = link.run(3s, true);
  CHECK(slow.frames >= 3 * 23);
  CHECK(slow.longest_wait < 15ms);

  const double moving_error = link.error_of_right_half();
  link.run(2s, false);
  CHECK(link.error_of_right_half() < 0.7 * moving_error);
  CHECK(link.run(30s, false).bytes == 0);
  link.stream.show(link.source, TimePoint(2h));
  CHECK(!link.stream.send_due(TimePoint(2h)));
}

TEST_CASE("A client that does not answer is sent one frame, and later only the newest", "[serve]") {
  std::map<web::ClientId, std::vector<std::vector<web::SharedBytes>>> sent;
  web::FrameStream stream({.quality = web::JpegQuality{50}},
                          [&](web::ClientId client, std::vector<web::SharedBytes> parts) {
                            if (parts.size() > 1) sent[client].push_back(std::move(parts));
                          });
  for (const web::ClientId client : {1, 2}) stream.add(client);
  TimePoint now(1h);
  for (std::uint8_t grey = 0; grey < 10; ++grey, now += 100ms) {
    stream.show({{96, 64}, std::vector<std::uint8_t>(3 * 96 * 64, grey)}, now);
    stream.send_due(now);
    for (int message = 0; message < 2; ++message) stream.acknowledge(1, now + 1ms);
  }
  CHECK(sent[1].size() == 10);
  CHECK(sent[2].size() == 1);
  for (int message = 0; message < 2; ++message) stream.acknowledge(2, now);
  stream.send_due(now);
  REQUIRE(sent[2].size() == 2);
  // The two share the very same bytes.
  CHECK(sent[2].back().back() == sent[1].back().back());
}

TEST_CASE("An independent reader reads a QR code of each version", "[serve]") {
  require_zbar();
  constexpr int pixels = 3;
  constexpr int margin = 4;
  int version = 0;
  // Each is the most that its version holds.
  for (const std::size_t length : {17, 32, 53, 78, 106, 134, 154, 192, 230, 271}) {
    std::string text = "http://";
    while (text.size() < length) text += static_cast<char>('a' + text.size() * text.size() % 26);
    const QrCode code(text);
    CHECK(code.side() == 17 + 4 * ++version);
    const int side = pixels * (code.side() + 2 * margin);
    Bitmap picture{{side, side}, std::vector<std::uint8_t>(3 * side * side, 255)};
    for (int y = 0; y < pixels * code.side(); ++y) {
      for (int x = 0; x < 3 * pixels * code.side(); ++x)
        picture.rgb[3 * pixels * margin * (side + 1) + 3 * side * y + x] =
            code.is_dark(x / 3 / pixels, y / pixels) ? 0 : 255;
    }
    CHECK(scan_qr_code(picture) == text);
  }
  CHECK_MENTIONS(refusal([] { QrCode{std::string(272, 'a')}; }), "at most 271");
}

}  // namespace warpglass::test
