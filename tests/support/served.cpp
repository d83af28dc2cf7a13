// Starts the server, speaks just enough of HTTP and RFC 6455 to it, and decodes its frames.
#include "tests/support/served.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <turbojpeg.h>
#include <unistd.h>

#include <cstring>

#include "compute/base/format.h"
#include "compute/base/owned.h"
#include "compute/base/text.h"
#include "compute/device/cpu/loops.h"
#include "render/gl/png.h"

namespace warpglass::test {
namespace {

HttpAnswer exchange_heads(const TcpClient& tcp, const HttpRequest& request) {
  tcp.write(formatted("{} {} HTTP/1.1\r\nHost: {}\r\n{}{}\r\n{}", request.method, request.target,
                      request.host, request.headers,
                      request.body.empty() ? "" : formatted("Content-Length: {}\r\n", request.body.size()),
                      request.body));
  HttpAnswer answer;
  for (std::string byte = "?"; !byte.empty() && !answer.head.ends_with("\r\n\r\n");)
    answer.head += byte = tcp.read(1);
  if (answer.head.size() > 12) answer.status = std::stoi(answer.head.substr(9, 3));
  return answer;
}

std::size_t big_endian(std::string_view bytes) {
  std::size_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<std::uint8_t>(byte);
  return number;
}

template <class Number>
int little_endian(std::string_view bytes, std::size_t at) {
  Number number = 0;
  std::memcpy(&number, &bytes.at(at), sizeof(number));
  return number;
}

void draw_tile(const FrameTile& tile, Bitmap& picture) {
  const Owned<tjhandle, tj3Destroy> decoder(tj3Init(TJINIT_DECOMPRESS));
  const auto* jpeg = reinterpret_cast<const unsigned char*>(tile.jpeg.data());
  tj3DecompressHeader(decoder.get(), jpeg, tile.jpeg.size());
  const Size size{tj3Get(decoder.get(), TJPARAM_JPEGWIDTH), tj3Get(decoder.get(), TJPARAM_JPEGHEIGHT)};
  const auto at = [&](int x, int y) {
    return &picture.rgb.at(3 * ((tile.y + y) * picture.size.x + tile.x + x));
  };
  std::vector<std::uint8_t> small(size == tile.size ? 0 : 3 * size.count());
  tj3Decompress8(decoder.get(), jpeg, tile.jpeg.size(), small.empty() ? at(0, 0) : small.data(),
                 small.empty() ? 3 * picture.size.x : 0, TJPF_RGB);
  for (int y = 0; y < tile.size.y && !small.empty(); ++y) {
    for (int x = 0; x < tile.size.x; ++x)
      std::memcpy(at(x, y), &small[3 * (y * size.y / tile.size.y * size.x + x * size.x / tile.size.x)], 3);
  }
}

}  // namespace

Served::Served(const std::string& folder, const Settings& arguments)
    : process_(Settings{"-u", "DISPLAY", "XDG_STATE_HOME=" + scratch_.path("state"), program(), "serve",
                        "--json", "--port=0", "--folder", folder, "--report", scratch_.path("report.json")} +
               arguments) {
  eventually([this] {
    return process_.out().ends_with('\n') || process_.err().find("OpenGL") != std::string::npos;
  });
  if (process_.out().empty()) opengl();
  INFO(process_.err());
  const Report links = Report::parse(process_.out());
  url = links.at("url");
  audience_url = links.at("audience_url");
  token = url.substr(url.find('=') + 1);
  audience_token = audience_url.substr(audience_url.find('=') + 1);
  port = std::stoi(url.substr(url.rfind(':') + 1));
}

Report Served::report() const {
  return Report::parse(bytes_of(scratch_.path("report.json")), nullptr, false);
}

void Served::until(const std::string& pointer, const Report& expected) const {
  const Report::json_pointer key(pointer);
  Report last;
  const bool is_met = eventually([&] { return (last = report()).contains(key) && last[key] == expected; });
  INFO("waiting for " << pointer << " = " << expected << "\n"
                      << process_.err() << (is_met ? "" : last.dump()));
  REQUIRE(is_met);
}

TcpClient::TcpClient(int port) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const timeval patience{.tv_sec = 60};
  const int yes = 1;
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
  setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof(yes));
  REQUIRE(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0);
}

TcpClient::~TcpClient() { close(socket_); }

void TcpClient::write(std::string_view bytes) const {
  send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

std::string TcpClient::read(std::size_t count) const {
  std::string bytes(count, '\0');
  bytes.resize(count == 0 ? 0 : std::max<ssize_t>(recv(socket_, bytes.data(), count, MSG_WAITALL), 0));
  return bytes;
}

bool TcpClient::has_input(Seconds wait) const {
  pollfd waiting{socket_, POLLIN, 0};
  return poll(&waiting, 1, static_cast<int>(1000 * std::max(wait.count(), 0.0))) > 0;
}

HttpAnswer fetch(int port, const HttpRequest& request) {
  const TcpClient tcp(port);
  HttpAnswer answer = exchange_heads(tcp, request);
  for (std::string part = "?"; !part.empty();) answer.body += part = tcp.read(1 << 16);
  return answer;
}

WebSocketClient::WebSocketClient(int port, HttpRequest request) : tcp_(port) {
  request.headers +=
      "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: "
      "AAAAAAAAAAAAAAAAAAAAAA==\r\n";
  status_ = exchange_heads(tcp_, request).status;
}

WebSocketClient::WebSocketClient(int port, const std::string& token, const std::string& query)
    : WebSocketClient(port, HttpRequest{"/" + token + "/socket" + query}) {}

void WebSocketClient::send_text(const std::string& text) const {
  const int length_bytes = text.size() < 126 ? 0 : (text.size() < 65536 ? 2 : 8);
  std::string head{
      '\x81', static_cast<char>(0x80 | (length_bytes == 0 ? text.size() : (length_bytes == 2 ? 126 : 127)))};
  for (int i = length_bytes - 1; i >= 0; --i) head += static_cast<char>(text.size() >> (8 * i));
  tcp_.write(head + std::string(4, '\0') + text);  // A mask of zeros leaves the text as it is.
}

std::optional<WebSocketClient::Message> WebSocketClient::receive(Seconds wait) {
  constexpr int text_code = 1;
  constexpr int close_code = 8;
  while (!is_closed_ && tcp_.has_input(wait)) {
    const std::string head = tcp_.read(2);
    const int code = head.size() == 2 ? head[0] & 15 : close_code;
    is_closed_ = code == close_code;
    if (is_closed_) break;
    const std::size_t length = head[1] < 126 ? head[1] : big_endian(tcp_.read(head[1] == 126 ? 2 : 8));
    std::string bytes = tcp_.read(length);
    if (code < close_code) return Message{code == text_code, std::move(bytes)};
  }
  return std::nullopt;
}

Report WebSocketClient::until_message(const std::function<bool(const Report&)>& condition) {
  Report found;
  REQUIRE(eventually([&] {
    while (const std::optional<Message> message = receive(Seconds(0))) {
      if (!message->is_text) send({{"type", "drawn"}});
      found = message->is_text ? Report::parse(message->bytes) : Report();
      if (message->is_text && condition(found)) return true;
    }
    return false;
  }));
  return found;
}

bool WebSocketClient::gets_closed() {
  while (receive(Seconds(20))) continue;
  return is_closed_;
}

std::vector<FrameTile> tiles_of(std::string_view frame) {
  std::vector<FrameTile> tiles;
  for (std::size_t at = 5; at < frame.size(); at += 12 + tiles.back().jpeg.size()) {
    const auto number = [&](std::size_t offset) { return little_endian<std::uint16_t>(frame, at + offset); };
    tiles.push_back({number(0),
                     number(2),
                     {number(4), number(6)},
                     frame.substr(at + 12, little_endian<std::uint32_t>(frame, at + 8))});
  }
  return tiles;
}

void draw_frame(std::string_view frame, Bitmap& picture) {
  const std::vector<FrameTile> tiles = tiles_of(frame);
  if (tiles.empty()) return;
  picture.size = {little_endian<std::uint16_t>(frame, 1), little_endian<std::uint16_t>(frame, 3)};
  picture.rgb.resize(3 * picture.size.count());
  cpu::parallel_for(tiles.size(), 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) draw_tile(tiles[i], picture);
  });
}

void require_zbar() {
  if (Process({"sh", "-c", "command -v zbarimg"}).wait() != 0) SKIP("zbarimg is not installed");
}

std::string scan_qr_code(const Bitmap& picture) {
  const Scratch scratch;
  write_png(scratch.path("code.png"), picture, "");
  Process reader(
      {"zbarimg", "--raw", "--quiet", "--nodbus", "-Sdisable", "-Sqrcode.enable", scratch.path("code.png")});
  reader.wait();
  return std::string(trimmed(reader.out()));
}

}  // namespace warpglass::test
