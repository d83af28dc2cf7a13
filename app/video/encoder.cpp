// A producer and a consumer share the queue under one mutex. The sink is always called with that unlocked.
#include "app/video/encoder.h"

namespace warpglass {
namespace {

constexpr std::size_t max_queued_frames = 4;

}  // namespace

Encoder::Encoder(std::unique_ptr<FrameSink> sink)
    : worker_(std::async(std::launch::async, [this, sink = std::move(sink)]() mutable {
        std::exception_ptr failure;
        try {
          work(*sink);
        } catch (const std::exception&) {
          failure = std::current_exception();
        }
        sink.reset();
        update_and_notify([this] { ended_ = true; });
        if (failure) std::rethrow_exception(failure);
      })) {}

Encoder::~Encoder() {
  update_and_notify([this] { closed_ = true; });
  if (worker_.valid()) worker_.wait();
}

void Encoder::update_and_notify(const std::function<void()>& change) {
  const std::scoped_lock lock(mutex_);
  change();
  changed_.notify_all();
}

void Encoder::push(Bitmap frame, std::int64_t copies) {
  update_and_notify([&] {
    if (!ended_) queue_.emplace_back(std::move(frame), copies);
  });
}

void Encoder::wait_for_room() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return queue_.size() < max_queued_frames || ended_; });
}

Bitmap Encoder::recycled_frame() {
  const std::scoped_lock lock(mutex_);
  return std::move(recycled_);
}

bool Encoder::has_room() const {
  const std::scoped_lock lock(mutex_);
  return queue_.size() < max_queued_frames;
}

void Encoder::close(std::function<std::string()> scene) {
  update_and_notify([&] {
    scene_ = std::move(scene);
    closed_ = true;
  });
}

bool Encoder::has_ended() const {
  const std::scoped_lock lock(mutex_);
  return ended_;
}

void Encoder::work(FrameSink& sink) {
  std::unique_lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [this] { return !queue_.empty() || closed_; });
    if (queue_.empty()) break;
    auto [frame, copies] = std::move(queue_.front());
    queue_.pop_front();
    changed_.notify_all();
    lock.unlock();
    for (std::int64_t copy = 0; copy < copies; ++copy) sink.write(frame);
    lock.lock();
    recycled_ = std::move(frame);
  }
  const std::function<std::string()> scene = scene_;
  lock.unlock();
  scene ? sink.finish(scene()) : sink.finish_partial();
}

}  // namespace warpglass
