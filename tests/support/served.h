// `warpglass serve` in a process of its own, and plain clients for it that share no code with the server.
#pragma once

#include "tests/support/window_driver.h"

namespace warpglass::test {

/// It listens on loopback, and serves `folder`.
class Served {
 public:
  Served(const std::string& folder, const Settings& arguments);

  /// The latest --report; or a discarded value, if there is none.
  [[nodiscard]] Report report() const;
  void forget_report() const { std::filesystem::remove(scratch_.path("report.json")); }
  /// Fails the test unless the value at that JSON pointer comes to be as expected.
  void until(const std::string& pointer, const Report& expected) const;
  Process& process() { return process_; }

  std::string url;
  std::string audience_url;
  std::string token;
  std::string audience_token;
  int port = 0;

 private:
  Scratch scratch_;
  Process process_;
};

class TcpClient {
 public:
  explicit TcpClient(int port);
  TcpClient(const TcpClient&) = delete;
  TcpClient& operator=(const TcpClient&) = delete;
  ~TcpClient();

  void write(std::string_view bytes) const;
  /// Fewer bytes come only if the server has closed the connection.
  [[nodiscard]] std::string read(std::size_t count) const;
  [[nodiscard]] bool has_input(Seconds wait) const;

 private:
  int socket_;
};

struct HttpRequest {
  std::string target;
  std::string method = "GET";
  std::string host = "127.0.0.1";
  std::string headers;  ///< Further lines, each with its CRLF.
  std::string body;
};

struct HttpAnswer {
  int status = 0;
  std::string head;
  std::string body;
};

HttpAnswer fetch(int port, const HttpRequest& request);

class WebSocketClient {
 public:
  struct Message {
    bool is_text = false;
    std::string bytes;
  };

  /// `request` needs no headers for the upgrade.
  WebSocketClient(int port, HttpRequest request);
  /// Opens the socket of the page with that token.
  WebSocketClient(int port, const std::string& token, const std::string& query = "");

  /// 101 if the server has agreed.
  [[nodiscard]] int status() const { return status_; }
  void send(const Report& message) const { send_text(message.dump()); }
  void send_text(const std::string& text) const;
  /// Nothing if none comes in time, or if the connection has closed.
  std::optional<Message> receive(Seconds wait);
  /// Passes over other messages, and acknowledges frames. Fails the test if no such message comes.
  Report until_message(const std::function<bool(const Report&)>& condition);
  /// Reads on until the server closes the connection, or falls silent.
  bool gets_closed();

 private:
  TcpClient tcp_;
  int status_ = 0;
  bool is_closed_ = false;
};

/// One JPEG of a frame.
struct FrameTile {
  int x;
  int y;
  Size size;
  std::string_view jpeg;
};

std::vector<FrameTile> tiles_of(std::string_view frame);
/// Decodes a frame's tiles into the picture, as a page does.
void draw_frame(std::string_view frame, Bitmap& picture);
/// Skips the test unless zbar is installed.
void require_zbar();
/// What zbar reads in the picture.
std::string scan_qr_code(const Bitmap& picture);

}  // namespace warpglass::test
