// FrameStream: one picture on its way to any number of clients, each at the pace of its own link.
#pragma once

#include <map>

#include "app/platform/web/stream/tiled_picture.h"

namespace warpglass::web {

struct StreamSettings {
  double max_frames_per_second = 60;
  double max_bytes_per_second = unlimited;  ///< For all clients together.
  /// The quality of whatever moves. With none, it follows the link, which suits a single client.
  std::optional<JpegQuality> quality;
};

/// It is told the time, and has no thread or socket of its own.
class FrameStream {
 public:
  using Sender = std::function<void(ClientId, std::vector<SharedBytes>)>;

  FrameStream(const StreamSettings& settings, Sender send) : settings_(settings), send_(std::move(send)) {}

  void add(ClientId client) { clients_.try_emplace(client); }
  void remove(ClientId client) { clients_.erase(client); }
  void set_quality(JpegQuality quality) { settings_.quality = quality; }
  /// A client whose tab is hidden is sent nothing.
  void set_visible(ClientId client, bool is_visible);
  [[nodiscard]] bool is_watched() const;
  void acknowledge(ClientId client, TimePoint now, Seconds time_in_page = {});

  /// The source has changed since the last show(), or may have.
  void mark_stale() { is_stale_ = true; }
  [[nodiscard]] bool is_stale() const { return is_stale_; }
  /// The source has nothing new to show after all.
  void keep_picture() { is_stale_ = false; }
  /// The user has acted, so the next two pictures need not keep to the frame rate. A command takes effect in
  /// the second.
  void hurry() { hurried_pictures_ = 2; }
  /// When some client could take a new picture.
  [[nodiscard]] Deadline ready_at(TimePoint now) const;
  [[nodiscard]] bool is_ready(TimePoint now) const { return ready_at(now).value_or(TimePoint::max()) <= now; }
  /// `now` is when the picture was asked for. Returns an earlier picture, whose memory can be reused.
  Bitmap show(Bitmap picture, TimePoint now);

  /// Sends each client that is ready what it lacks. Returns when to call again, if no acknowledgement comes.
  Deadline send_due(TimePoint now);

 private:
  struct Client {
    LinkModel link;
    TiledPicture::Version version = 0;
    TimePoint may_send_at;  ///< By its share of the stream's limit on bytes.
    bool is_visible = true;
    bool is_promised = false;  ///< The newest picture was drawn because this client was ready for one.

    [[nodiscard]] Deadline ready_at(TimePoint now) const;
  };

  void adapt_quality(const LinkModel::Delivery& frame, TimePoint now);
  void send(ClientId id, Client& client, TimePoint now);

  StreamSettings settings_;
  Sender send_;
  TiledPicture picture_;
  TiledPicture::Version last_motion_ = 0;
  std::map<ClientId, Client> clients_;
  bool is_stale_ = true;
  TimePoint next_picture_at_;
  int hurried_pictures_ = 0;

  std::size_t rung_ = 1;  ///< On the ladder of qualities, from the best down.
  TimePoint rung_changed_at_;
  Seconds wait_to_climb_{0.7};  ///< It grows while the rung above keeps proving too much.
  bool has_just_climbed_ = false;
  Seconds typical_time_{0.02};  ///< Of a moving frame on the link.
};

}  // namespace warpglass::web
