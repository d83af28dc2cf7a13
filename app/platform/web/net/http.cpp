// One HTTP connection. It answers one request: with a part of the page, a file, a WebSocket or a refusal.
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

#include "app/platform/web/net/connections.h"
#include "app/platform/web/net/pages.h"
#include "app/platform/web/net/transfers.h"
#include "compute/base/format.h"

namespace warpglass::web {
namespace {

/// A transfer may be slow, but it may not stand still for longer than this.
constexpr std::chrono::seconds stall_time{30};

template <class Body>
http::response<Body> response_with(int status, std::string_view type) {
  http::response<Body> response(static_cast<http::status>(status), 11);
  response.set(http::field::content_type, type);
  response.set(http::field::cache_control, "no-store");
  response.set("Content-Security-Policy", content_security_policy());
  response.set("X-Content-Type-Options", "nosniff");
  response.set("Referrer-Policy", "same-origin");
  response.keep_alive(false);
  return response;
}

class HttpConnection final : public std::enable_shared_from_this<HttpConnection> {
 public:
  HttpConnection(Connections& connections, TcpSocket socket)
      : connections_(&connections),
        id_(connections.next_id++),
        socket_(std::move(socket)),
        deadline_(socket_.get_executor()) {
    connections.waiting[id_] = [this] { close(); };
  }
  HttpConnection(const HttpConnection&) = delete;
  HttpConnection& operator=(const HttpConnection&) = delete;
  ~HttpConnection() {
    connections_->waiting.erase(id_);
    if (is_transfer_) --connections_->transfers;
  }

  void read_header() {
    header_.header_limit(limits::header_bytes);
    // The length is checked once the token has been, so that the refusal can say why.
    header_.body_limit(std::numeric_limits<std::uint64_t>::max());
    close_after(limits::header_time);
    http::async_read_header(socket_, buffer_, header_,
                            [self = shared_from_this()](NetError error, std::size_t /*bytes*/) {
                              if (error == http::error::header_limit)
                                return self->answer_with({431, "The request's header is too long."});
                              if (error) return self->answer_with({400, "That is not an HTTP request."});
                              self->answer();
                            });
  }

 private:
  void close() { beast::close_socket(socket_); }

  void close_after(std::chrono::seconds time) {
    deadline_.expires_after(time);
    deadline_.async_wait([weak = weak_from_this()](NetError cancelled) {
      if (const auto self = weak.lock(); self && !cancelled) self->close();
    });
  }

  void answer() {
    const http::request<http::empty_body>& request = header_.get();
    const http::verb method = request.method();
    is_head_ = method == http::verb::head;
    const Route route = connections_->access.route(request.target(), request[http::field::host],
                                                   request[http::field::origin]);
    const bool is_for_file = route.resource == "file";
    try {
      if (route.status.code != 200) return send_page(route.status.code, refusal_page(route.status.reason));
      if (is_for_file && route.role != Role::presenter)
        return answer_with({403, "The audience has no access to files."});
      if (is_for_file && method == http::verb::put) return receive_file(route);
      if (method != http::verb::get && !is_head_) return answer_with({405, "That method is not used here."});
      if (is_for_file) return send_file(route);
      if (route.resource == "socket" && beast::websocket::is_upgrade(request)) return upgrade(route);
      send_page(200, page_for(route, connections_->access));
    } catch (const Refusal& refusal) {
      answer_with(refusal.status());
    }
  }

  void upgrade(const Route& route) {
    const auto has_same_role = [&route](const auto& each) { return each.second->role() == route.role; };
    const auto open = static_cast<std::size_t>(std::ranges::count_if(connections_->sockets, has_same_role));
    if (open >= (route.role == Role::watcher ? limits::watchers : limits::presenter_tabs))
      return answer_with({503, "There are too many connections."});
    start_websocket(*connections_, std::move(socket_), header_.get(), tab_of(route));
  }

  void begin_transfer() {
    if (connections_->transfers == limits::transfers) throw Refusal(503, "Too many files are on their way.");
    ++connections_->transfers;
    is_transfer_ = true;
    connections_->waiting.erase(id_);
  }

  void send_file(const Route& route) {
    begin_transfer();
    const std::string name = route.value("name");
    beast::file file;
    file.native_handle(open_download(name));
    auto response = response_with<http::file_body>(200, "application/octet-stream");
    response.set(
        http::field::content_disposition,
        "attachment; filename*=UTF-8''" + percent_encoded(std::filesystem::path(name).filename().string()));
    NetError error;
    response.body().reset(std::move(file), error);
    if (error) return answer_with({500, "The file cannot be read."});
    send(std::move(response));
  }

  void receive_file(const Route& route) {
    begin_transfer();
    upload_.emplace(route.value("name"), route.value("replace") == "1", header_.content_length().value_or(0));
    http::request_parser<http::file_body>& body = body_.emplace(std::move(header_));
    body.body_limit(limits::upload_bytes);
    beast::file file;
    file.native_handle(upload_->create_draft());
    NetError error;
    body.get().body().reset(std::move(file), error);
    buffer_.reserve(1 << 16);  // Otherwise the file would be read 512 bytes at a time.
    read_body(error);
  }

  // NOLINTBEGIN(bugprone-unchecked-optional-access): receive_file has set both.
  void read_body(NetError error) {
    if (!error && !body_->is_done()) {
      close_after(stall_time);
      return http::async_read_some(
          socket_, buffer_, *body_,
          [self = shared_from_this()](NetError failure, std::size_t /*bytes*/) { self->read_body(failure); });
    }
    HttpStatus outcome{201, "The file has arrived."};
    try {
      // A network file system may report a full disk only when the file is closed.
      if (!error) body_->get().body().file().close(error);
      if (error == http::error::body_limit) throw Upload::too_large();
      if (error) throw Refusal(507, formatted("It did not arrive whole: {}.", error.message()));
      upload_->complete();
    } catch (const Refusal& refusal) {
      outcome = refusal.status();
    }
    upload_.reset();
    answer_with(outcome);
  }
  // NOLINTEND(bugprone-unchecked-optional-access)

  void answer_with(const HttpStatus& status) {
    send_page(status.code, {"text/plain; charset=utf-8", status.reason});
  }

  void send_page(int status, Page page) {
    auto response = response_with<http::string_body>(status, page.type);
    response.body() = std::move(page.bytes);
    send(std::move(response));
  }

  template <class Body>
  void send(http::response<Body> response) {
    response.prepare_payload();
    if (is_head_)
      return write(std::make_shared<http::message_generator>(
          http::response<http::empty_body>(std::move(response.base()))));
    write(std::make_shared<http::message_generator>(std::move(response)));
  }

  void write(const std::shared_ptr<http::message_generator>& message) {
    if (message->is_done()) return linger();
    NetError error;
    const auto buffers = message->prepare(error);
    if (error) return;
    close_after(stall_time);
    socket_.async_write_some(buffers,
                             [self = shared_from_this(), message](NetError failure, std::size_t bytes) {
                               if (failure) return;
                               message->consume(bytes);
                               self->write(message);
                             });
  }

  /// Closing with a request's body unread would reset the connection, and the client might lose the answer.
  void linger() {
    if (std::exchange(is_transfer_, false)) --connections_->transfers;
    ::shutdown(socket_.native_handle(), SHUT_WR);
    close_after(std::chrono::seconds(2));
    discard_input();
  }

  void discard_input() {
    buffer_.clear();
    socket_.async_read_some(buffer_.prepare(1 << 14),
                            [self = shared_from_this()](NetError error, std::size_t /*bytes*/) {
                              if (!error) self->discard_input();
                            });
  }

  Connections* connections_;
  ClientId id_;
  TcpSocket socket_;
  asio::steady_timer deadline_;
  beast::flat_buffer buffer_;
  http::request_parser<http::empty_body> header_;
  std::optional<Upload> upload_;
  std::optional<http::request_parser<http::file_body>> body_;
  bool is_head_ = false;
  bool is_transfer_ = false;
};

}  // namespace

void start_http(Connections& connections, TcpSocket socket) {
  std::make_shared<HttpConnection>(connections, std::move(socket))->read_header();
}

}  // namespace warpglass::web
