// Listens, accepts connections, and passes other threads' messages to the server's own.
#include "app/platform/web/net/server.h"

#include <fcntl.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <thread>

#include "app/platform/web/net/connections.h"
#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass::web {
namespace {

/// Otherwise a render that outlived the server would keep its port and its connections open.
void keep_from_children(int socket) { fcntl(socket, F_SETFD, FD_CLOEXEC); }

}  // namespace

struct Server::Parts {
  Parts(Access access, std::function<void(ClientEvent)> on_event)
      : connections{std::move(access), std::move(on_event)} {}

  void listen(const std::string& address, std::optional<int> port);
  void accept();
  void run();
  void send(ClientId client, OutgoingMessage message);

  // The connections live in the context's handlers, and sign off here as the context is destroyed.
  Connections connections;
  asio::io_context context{1};
  asio::ip::tcp::acceptor acceptor{context};
  asio::steady_timer retry{context};
  asio::ip::tcp::endpoint endpoint;
  std::thread thread;
};

void Server::Parts::listen(const std::string& address, std::optional<int> port) {
  NetError error;
  const auto found = asio::ip::tcp::resolver(context).resolve(address, "0", error);
  if (error || address.empty())
    throw InputError(formatted("--listen: {} is no address of this machine; try 0.0.0.0 for all of them",
                               excerpt(address)));
  endpoint = found.begin()->endpoint();
  endpoint.port(port.value_or(usual_port));
  acceptor.open(endpoint.protocol());
  keep_from_children(acceptor.native_handle());
  acceptor.set_option(asio::socket_base::reuse_address(true));
  // NOLINTBEGIN(bugprone-unused-return-value): they return the error that they also store.
  acceptor.bind(endpoint, error);
  // On a shared machine, somebody else may have the usual port.
  if (error == asio::error::address_in_use && !port) acceptor.bind({endpoint.address(), 0}, error);
  if (!error) acceptor.listen(asio::socket_base::max_listen_connections, error);
  // NOLINTEND(bugprone-unused-return-value)
  if (error)
    throw RunError(formatted("cannot listen on {}, port {}: {}. Choose another --port or --listen", address,
                             endpoint.port(), error.message()));
  endpoint = acceptor.local_endpoint();
}

void Server::Parts::accept() {
  acceptor.async_accept([this](NetError error, TcpSocket socket) {
    if (error) {
      // The process may be out of file descriptors, and trying again at once would spin.
      retry.expires_after(std::chrono::milliseconds(100));
      return retry.async_wait([this](NetError /*cancelled*/) { accept(); });
    }
    accept();
    keep_from_children(socket.native_handle());
    socket.set_option(asio::ip::tcp::no_delay(true));
    // The oldest gives way, so that idle connections can never lock the presenter out.
    if (connections.waiting.size() >= limits::waiting_connections)
      connections.waiting.extract(connections.waiting.begin()).mapped()();
    start_http(connections, std::move(socket));
  });
}

void Server::Parts::run() {
  while (!context.stopped()) {
    try {
      context.run();
    } catch (const std::exception&) {
      continue;  // The connection whose handler threw has ended, and the others go on.
    }
  }
}

void Server::Parts::send(ClientId client, OutgoingMessage message) {
  asio::post(context, [this, client, message = std::move(message)]() mutable {
    if (const auto found = connections.sockets.find(client); found != connections.sockets.end())
      found->second->send(std::move(message));
  });
}

Server::Server(Access access, const std::string& address, std::optional<int> port,
               std::function<void(ClientEvent)> on_event)
    : parts_(std::make_unique<Parts>(std::move(access), std::move(on_event))) {
  parts_->listen(address, port);
  parts_->accept();
  parts_->thread = std::thread([this] { parts_->run(); });
}

Server::~Server() {
  parts_->context.stop();
  parts_->thread.join();
  parts_->context.restart();
  parts_->connections.on_event = [](const ClientEvent& /*event*/) {};
  try {
    parts_->context.run_for(std::chrono::milliseconds(100));
  } catch (const std::exception&) {
    return;
  }
}

std::string Server::address() const { return parts_->endpoint.address().to_string(); }
int Server::port() const { return parts_->endpoint.port(); }

void Server::send_text(ClientId client, std::string text) {
  parts_->send(client, {.is_text = true, .parts = {std::make_shared<const std::string>(std::move(text))}});
}

void Server::send_binary(ClientId client, std::vector<SharedBytes> parts) {
  parts_->send(client, {.parts = std::move(parts)});
}

}  // namespace warpglass::web
