// What the listener, the HTTP connections and the WebSockets share. Only the server's thread touches it.
#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/message.hpp>
#include <map>

#include "app/platform/web/net/server.h"

namespace warpglass::web {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using TcpSocket = asio::ip::tcp::socket;
using NetError = boost::system::error_code;

struct OutgoingMessage {
  bool is_text = false;
  std::vector<SharedBytes> parts;
};

class WebSocket {
 public:
  virtual ~WebSocket() = default;

  [[nodiscard]] virtual Role role() const = 0;
  virtual void send(OutgoingMessage message) = 0;
};

struct Connections {
  Access access;
  std::function<void(ClientEvent)> on_event;
  ClientId next_id = 1;
  /// Those that are neither a WebSocket nor a transfer, the oldest first, and how to close each.
  std::map<ClientId, std::function<void()>> waiting;
  std::map<ClientId, WebSocket*> sockets;
  std::size_t transfers = 0;
};

/// Each keeps its connection alive until that ends.
void start_http(Connections& connections, TcpSocket socket);
void start_websocket(Connections& connections, TcpSocket socket,
                     const http::request<http::empty_body>& request, Tab tab);

}  // namespace warpglass::web
