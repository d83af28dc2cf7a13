// One WebSocket: it passes messages in and out, and ends a client that sends too much or reads too little.
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>

#include "app/platform/web/net/connections.h"

namespace warpglass::web {
namespace {

namespace websocket = beast::websocket;

class BeastSocket final : public WebSocket, public std::enable_shared_from_this<BeastSocket> {
 public:
  BeastSocket(Connections& connections, TcpSocket socket, Tab tab)
      : connections_(&connections), id_(connections.next_id++), tab_(tab), stream_(std::move(socket)) {
    connections.sockets[id_] = this;
  }
  BeastSocket(const BeastSocket&) = delete;
  BeastSocket& operator=(const BeastSocket&) = delete;
  ~BeastSocket() override { connections_->sockets.erase(id_); }

  void accept(const http::request<http::empty_body>& request) {
    // A ping after half of the idle time finds a dead link, and keeps a proxy from closing a quiet one.
    stream_.set_option(websocket::stream_base::timeout{.handshake_timeout = limits::header_time,
                                                       .idle_timeout = std::chrono::seconds(60),
                                                       .keep_alive_pings = true});
    stream_.read_message_max(role() == Role::watcher ? limits::watcher_message_bytes
                                                     : limits::presenter_message_bytes);
    stream_.auto_fragment(false);
    stream_.control_callback([this](websocket::frame_type /*kind*/, beast::string_view /*text*/) {
      if (!is_within_rate()) drop();
    });
    stream_.async_accept(request, [self = shared_from_this()](NetError error) {
      if (error) return;
      self->tell(ClientEvent::Kind::connected);
      self->read();
    });
  }

  [[nodiscard]] Role role() const override { return tab_ == Tab::audience ? Role::watcher : Role::presenter; }

  void send(OutgoingMessage message) override {
    // Frames wait for acknowledgements, so only a client that has stopped reading gets this far behind.
    constexpr std::size_t max_waiting = 256;
    constexpr std::ptrdiff_t max_waiting_frames = 16;
    if (outbox_.size() == max_waiting ||
        std::ranges::count(outbox_, false, &OutgoingMessage::is_text) == max_waiting_frames)
      return drop();
    outbox_.push_back(std::move(message));
    if (outbox_.size() == 1) write();
  }

 private:
  void tell(ClientEvent::Kind kind, std::string text = {}) {
    connections_->on_event({kind, id_, tab_, std::move(text)});
  }

  /// The pending read then fails, and reports the end.
  void drop() { beast::close_socket(stream_.next_layer()); }

  /// A bucket that holds two seconds' worth of messages.
  bool is_within_rate() {
    const double rate =
        role() == Role::watcher ? limits::watcher_messages_per_second : limits::presenter_messages_per_second;
    const auto now = std::chrono::steady_clock::now();
    const std::chrono::duration<double> passed = now - std::exchange(last_message_at_, now);
    recent_messages_ = std::max(recent_messages_ - rate * passed.count(), 0.0) + 1;
    return recent_messages_ <= 2 * rate;
  }

  void read() {
    stream_.async_read(inbox_, [self = shared_from_this()](NetError error, std::size_t /*bytes*/) {
      if (error || !self->is_within_rate()) {
        self->drop();
        return self->tell(ClientEvent::Kind::closed);
      }
      self->tell(ClientEvent::Kind::message, beast::buffers_to_string(self->inbox_.data()));
      self->inbox_.clear();
      self->read();
    });
  }

  void write() {
    std::vector<asio::const_buffer> buffers;
    for (const SharedBytes& part : outbox_.front().parts) buffers.emplace_back(part->data(), part->size());
    stream_.text(outbox_.front().is_text);
    stream_.async_write(buffers, [self = shared_from_this()](NetError error, std::size_t /*bytes*/) {
      if (error) return self->drop();
      self->outbox_.pop_front();
      if (!self->outbox_.empty()) self->write();
    });
  }

  Connections* connections_;
  ClientId id_;
  Tab tab_;
  websocket::stream<TcpSocket, false> stream_;
  beast::flat_buffer inbox_;
  std::deque<OutgoingMessage> outbox_;
  double recent_messages_ = 0;
  std::chrono::steady_clock::time_point last_message_at_;
};

}  // namespace

void start_websocket(Connections& connections, TcpSocket socket,
                     const http::request<http::empty_body>& request, Tab tab) {
  std::make_shared<BeastSocket>(connections, std::move(socket), tab)->accept(request);
}

}  // namespace warpglass::web
