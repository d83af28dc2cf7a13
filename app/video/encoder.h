#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>

#include "app/video/frame_sink.h"

namespace warpglass {

/// Feeds a sink on a thread of its own, through a short queue: so drawing need not wait for encoding, and
/// memory does not grow when encoding is the slower.
class Encoder {
 public:
  explicit Encoder(std::unique_ptr<FrameSink> sink);
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  /// Waits for the output to be completed. If it was never closed, that means salvaged.
  ~Encoder();

  /// Never waits: the caller keeps the queue short. Does nothing once the sink has failed.
  void push(Image frame, std::int64_t copies = 1);
  [[nodiscard]] bool has_room() const;
  void wait_for_room();
  /// One that has been written, for its memory; or an empty one.
  Image spent_frame();

  /// No more frames will come. `scene` is called on the encoder's thread, for FrameSink::finish; with
  /// none, the output is salvaged.
  void close(std::function<std::string()> scene);
  /// Whether the output is complete, or has failed.
  [[nodiscard]] bool has_ended() const;
  /// Waits until it has ended, and throws what the sink threw. Call it only once.
  void wait() { worker_.get(); }

 private:
  void work(FrameSink& sink);
  void announce(const std::function<void()>& change);

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::pair<Image, std::int64_t>> queue_;
  std::function<std::string()> scene_;
  Image spent_;
  bool closed_ = false;
  bool ended_ = false;
  std::future<void> worker_;
};

}  // namespace warpglass
