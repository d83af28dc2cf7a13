// Encodes a video's frames on a background thread.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>

#include "app/video/frame_sink.h"

namespace warpglass {

/// Feeds a sink on a thread of its own, through a short queue. So drawing need not wait for encoding, and
/// memory does not grow when encoding is the slower of the two.
class Encoder {
 public:
  explicit Encoder(std::unique_ptr<FrameSink> sink);
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  /// Waits for the output to be completed. If `close` was never called, it is completed as a partial output.
  ~Encoder();

  /// Queues a frame to be written `copies` times. It never waits, so the caller must keep the queue short. It
  /// does nothing once the sink has failed.
  void push(Bitmap frame, std::int64_t copies = 1);
  [[nodiscard]] bool has_room() const;
  void wait_for_room();
  /// Returns a frame that has been written, so that its memory can be used again; or an empty one.
  Bitmap recycled_frame();

  /// Says that no more frames will come. `scene` is called on the encoder's thread, and its text goes to
  /// FrameSink::finish. If it is empty, FrameSink::finish_partial is called instead.
  void close(std::function<std::string()> scene);
  /// Whether the output is complete, or has failed.
  [[nodiscard]] bool has_ended() const;
  /// Waits until the output has ended, and throws what the sink threw. Call it only once.
  void wait() { worker_.get(); }

 private:
  void work(FrameSink& sink);
  /// Makes the change under the lock, and wakes the other thread.
  void update_and_notify(const std::function<void()>& change);

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::pair<Bitmap, std::int64_t>> queue_;  ///< Each frame, with its number of copies.
  std::function<std::string()> scene_;
  Bitmap recycled_;
  bool closed_ = false;
  bool ended_ = false;
  std::future<void> worker_;
};

}  // namespace warpglass
