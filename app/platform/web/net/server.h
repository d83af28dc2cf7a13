// Server: HTTP and WebSocket on a thread of its own. It knows the roles and the limits, and nothing of
// frames.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "app/platform/web/net/access.h"

namespace warpglass::web {

using ClientId = std::uint64_t;
/// Bytes that many clients' messages can share.
using SharedBytes = std::shared_ptr<const std::string>;

/// docs/serving.md lists these.
namespace limits {
inline constexpr std::size_t header_bytes = 32'768;  ///< A proxy's cookies can be long.
inline constexpr std::chrono::seconds header_time{10};
inline constexpr std::size_t waiting_connections = 256;
inline constexpr std::size_t watchers = 500;
inline constexpr std::size_t presenter_tabs = 8;
inline constexpr std::size_t transfers = 8;
inline constexpr std::uint64_t upload_bytes = 2'000'000'000;
inline constexpr std::size_t presenter_message_bytes = 4'000'000;  ///< Enough to paste the longest kernel.
inline constexpr std::size_t watcher_message_bytes = 256;
inline constexpr double presenter_messages_per_second = 2000;
inline constexpr double watcher_messages_per_second = 60;
}  // namespace limits

/// The page that a WebSocket belongs to.
enum class Tab : std::uint8_t { window, presenter_view, audience };

struct ClientEvent {
  enum class Kind : std::uint8_t { connected, message, closed };

  Kind kind;
  ClientId client;
  Tab tab;
  std::string text;
  std::chrono::steady_clock::time_point time = std::chrono::steady_clock::now();
};

/// Every function may be called from any thread, and none waits for a client.
class Server {
 public:
  static constexpr int usual_port = 8642;

  /// Starts to listen. With no port it takes the usual one, or any if that is in use. `on_event` is called on
  /// the server's thread. Throws InputError if the address is unknown, and RunError if it cannot be used.
  Server(Access access, const std::string& address, std::optional<int> port,
         std::function<void(ClientEvent)> on_event);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  /// Gives the last messages a moment to leave.
  ~Server();

  /// The IP address and the port that it listens on.
  [[nodiscard]] std::string address() const;
  [[nodiscard]] int port() const;

  /// A message for a client that has gone is dropped.
  void send_text(ClientId client, std::string text);
  /// Sends the parts as one message.
  void send_binary(ClientId client, std::vector<SharedBytes> parts);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace warpglass::web
