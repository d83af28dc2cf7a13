// The server's addresses, and what it refuses: over real sockets, and with no browser.
#include <sys/stat.h>

#include <csignal>
#include <fstream>
#include <list>
#include <sstream>

#include "app/platform/web/addresses.h"
#include "app/platform/web/net/server.h"
#include "compute/base/format.h"
#include "tests/support/served.h"

namespace warpglass::test {
namespace {

const Settings small_tube{"euler/sod", "--backend=cpu", "--set=cells=[32, 4]"};

std::string ssh_line(const std::string& address, const web::Whereabouts& where) {
  return web::Addresses(web::Access(), address, 8642, where).ssh_command;
}

}  // namespace

TEST_CASE("The ssh command reaches the server from a workstation and from a Slurm node", "[serve]") {
  CHECK(ssh_line("127.0.0.1", {"ada", "gpu"}) == "ssh -L 8642:127.0.0.1:8642 -N ada@gpu");
  CHECK(ssh_line("127.0.0.1", {"ada", "gpu", "192.0.2.9 50000 192.0.2.1 2222"}) ==
        "ssh -L 8642:127.0.0.1:8642 -N -p 2222 ada@192.0.2.1");
  const web::Whereabouts node{"ada", "n7.cluster", "", "login1.cluster", "n7"};
  CHECK(ssh_line("127.0.0.1", node) == "ssh -L 8642:127.0.0.1:8642 -N -J ada@login1.cluster ada@n7");
  CHECK(ssh_line("0.0.0.0", node) == "ssh -L 8642:n7:8642 -N ada@login1.cluster");
  CHECK(ssh_line("192.0.2.7", node) == "ssh -L 8642:192.0.2.7:8642 -N ada@login1.cluster");
  CHECK(ssh_line("127.0.0.1", {"ada", "n7", "2001:db8::9 5 2001:db8::1 2222", "login1", "n7"}) ==
        "ssh -L 8642:127.0.0.1:8642 -N -J 'ada@[2001:db8::1]:2222' ada@n7");
  CHECK(ssh_line("127.0.0.1", {"a;b", "box.lab", "", "box", "box"}) ==
        "ssh -L 8642:127.0.0.1:8642 -N 'a;b@box.lab'");

  const web::Access access;
  CHECK(web::Addresses(access, "127.0.0.1", 1, node).audience_url_is_local);
  const web::Addresses open(access, "0.0.0.0", 1, node);
  CHECK(open.url == "http://127.0.0.1:1/?token=" + access.token(web::Role::presenter));
  CHECK(open.audience_url == "http://n7.cluster:1/?token=" + access.token(web::Role::watcher));
  CHECK(!open.audience_url_is_local);
}

TEST_CASE("A proxy's address is allowed only once it is named", "[serve]") {
  const web::Access access("https://Hub.example.edu/user/ada/proxy/8642");
  const std::string& token = access.token(web::Role::presenter);
  CHECK(web::Addresses(access, "127.0.0.1", 8642, {}).url ==
        "https://hub.example.edu/user/ada/proxy/8642/?token=" + token);
  const auto status = [&](const char* host, const char* origin) {
    return access.route("/user/ada/proxy/8642/" + token + "/socket", host, origin).status.code;
  };
  CHECK(status("hub.example.edu", "https://hub.example.edu") == 200);
  CHECK(status("127.0.0.1:8642", "https://hub.example.edu") == 200);
  CHECK(status("[::1]:9000", "http://[::1]:9000") == 200);
  CHECK(status("127.0.0.1:8642", "http://hub.example.edu") == 403);
  CHECK(status("hub.example.edu", "https://hub.example.edu:8443") == 403);
  CHECK(status("hub.example.edu.example.org", "") == 403);
  CHECK(status("localhost@example.org", "") == 403);
  CHECK(status("", "") == 403);
  for (const char* bad : {"hub.example.edu", "ftp://hub.example.edu/", "https://hub.example.edu/?a=b"})
    CHECK_MENTIONS(refusal([&] { web::Access{bad}; }), "--public-url needs");
}

TEST_CASE("The server refuses a wrong token, Host or Origin", "[serve]") {
  const Scratch folder;
  Served server(folder.path("."), small_tube);
  const std::string base = "/" + server.token + "/";
  const auto status = [&](const HttpRequest& request) { return fetch(server.port, request).status; };
  CHECK(server.url == formatted("http://127.0.0.1:{}/?token={}", server.port, server.token));
  CHECK(server.token.size() == 32);
  CHECK(server.token != server.audience_token);
  std::ostringstream listening;
  listening << std::ifstream("/proc/net/tcp").rdbuf();
  CHECK_MENTIONS(listening.str(), formatted("0100007F:{:04X} 00000000:0000 0A", server.port));

  const HttpAnswer page = fetch(server.port, {"/node/n7/1/?token=" + server.token});
  CHECK(page.status == 200);
  CHECK_MENTIONS(page.head, "Content-Security-Policy: default-src 'none'");
  CHECK(status({"/node/n7/1" + base + "window.js"}) == 200);
  CHECK(status({base + "other.js"}) == 404);
  CHECK(status({base + "window.js", "POST"}) == 405);
  const std::string wrong = server.token.substr(0, 31) + "g";
  for (const std::string& target :
       Settings{"/", "/?token=", "/?token=" + wrong, "/window.js", "/socket", "/" + wrong + "/window.js",
                "/" + server.token.substr(1) + "/file?name=a", "//socket", "*"}) {
    INFO(target);
    CHECK(status({target}) == 403);
    CHECK(WebSocketClient(server.port, HttpRequest{target}).status() == 403);
  }

  const HttpAnswer renamed =
      fetch(server.port, {.target = "/?token=" + server.token, .host = "<b>.example.org"});
  CHECK(renamed.status == 403);
  CHECK_MENTIONS(renamed.body, "&lt;b&gt;.example.org");
  const auto upgrade = [&](const std::string& host, const std::string& origin) {
    return WebSocketClient(server.port, {base + "socket", "GET", host, "Origin: " + origin + "\r\n"})
        .status();
  };
  CHECK(upgrade("localhost:9000", "http://localhost:9000") == 101);
  CHECK(upgrade("localhost:9000", "http://localhost:9001") == 403);
  CHECK(upgrade("localhost:9000", "null") == 403);
  CHECK(upgrade("example.org", "http://example.org") == 403);
  CHECK(status({.target = base + "style.css",
                .headers = "Cookie: " + std::string(web::limits::header_bytes, 'a') + "\r\n"}) == 431);

  // A second server finds the port taken.
  const Result second = warpglass(Settings{"serve", formatted("--port={}", server.port)} + small_tube);
  CHECK(second.status == 1);
  CHECK_MENTIONS(second.err, "Choose another --port");
  WebSocketClient watcher(server.port, server.audience_token);
  server.until("/audience/watchers", 1);
  server.process().signal(SIGTERM);
  watcher.until_message([](const Report& message) { return message["type"] == "ended"; });
  CHECK(server.process().wait() == 130);
}

TEST_CASE("Files go up and come down only in the served folder, and only for the presenter", "[serve]") {
  const Scratch scratch;
  const std::filesystem::path folder = scratch.path("served");
  std::filesystem::create_directories(folder / ".ssh");
  const std::string secret = scratch.write("secret.txt", "secret");
  for (const char* name : {"served/.ssh/key", "served/a \"b\".html", "served-too"})
    std::ignore = scratch.write(name, "mine");
  std::filesystem::create_symlink(secret, folder / "link");
  std::filesystem::create_symlink(scratch.path("new.txt"), folder / "dangling");
  std::filesystem::create_directory_symlink("..", folder / "up");
  std::filesystem::create_symlink("a \"b\".html", folder / "inner");
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  const Served server(folder, small_tube);
  const auto file = [&](const std::string& name) {
    return "/" + server.token + "/file?name=" + web::percent_encoded(name);
  };
  const auto put = [&](const std::string& target, const std::string& bytes) {
    return fetch(server.port, {.target = target, .method = "PUT", .body = bytes}).status;
  };

  const HttpAnswer download = fetch(server.port, {file("a \"b\".html")});
  CHECK(download.body == "mine");
  CHECK_MENTIONS(download.head, "attachment; filename*=UTF-8''a%20%22b%22.html\r\n");
  CHECK_MENTIONS(download.head, "application/octet-stream");
  CHECK(fetch(server.port, {file("inner")}).body == "mine");
  CHECK(fetch(server.port, {file("absent")}).status == 404);
  CHECK(fetch(server.port, {file("pipe")}).status == 403);
  for (const std::string& name :
       Settings{"../secret.txt", "../absent", "../served-too", secret, "link", "dangling", "up/secret.txt",
                "absent/../link", ".ssh/key", ".bashrc", std::string("link\0a", 6), "", "."}) {
    INFO(name);
    CHECK(fetch(server.port, {file(name)}).status == 403);
    CHECK(put(file(name) + "&replace=1", "new") == 403);
  }
  CHECK(bytes_of(secret) == "secret");
  CHECK(!std::filesystem::exists(scratch.path("new.txt")));
  CHECK(fetch(server.port, {"/" + server.audience_token + "/file?name=inner"}).status == 403);
  CHECK(put("/" + server.audience_token + "/file?name=b.txt", "new") == 403);

  const std::string large(3'000'000, 'x');
  CHECK(put(file("høyde+1.txt"), large) == 201);
  CHECK(put(file("høyde+1.txt"), "new") == 409);
  CHECK(fetch(server.port, {file("høyde+1.txt")}).body == large);
  CHECK(put(file("høyde+1.txt") + "&replace=1", "new") == 201);
  CHECK(put(file("a\nb"), "new") == 400);
  CHECK(fetch(server.port, {.target = file("vast"),
                            .method = "PUT",
                            .headers = formatted("Content-Length: {}\r\n", web::limits::upload_bytes + 1)})
            .status == 413);

  // Uploads that break off leave the old file whole, and no draft.
  const auto count_drafts = [&] {
    return static_cast<std::size_t>(
        std::ranges::count_if(std::filesystem::directory_iterator(folder),
                              [](const auto& entry) { return entry.path().extension() == ".part"; }));
  };
  std::list<TcpClient> unfinished;
  while (unfinished.size() < web::limits::transfers)
    unfinished.emplace_back(server.port)
        .write("PUT " + file("høyde+1.txt") +
               "&replace=1 HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nhalf");
  CHECK(eventually([&] { return count_drafts() == web::limits::transfers; }));
  CHECK(put(file("more"), "new") == 503);
  unfinished.clear();
  CHECK(eventually([&] { return count_drafts() == 0; }));
  CHECK(bytes_of(folder / "høyde+1.txt") == "new");
}

TEST_CASE("The server limits messages and connections, and goes on serving", "[serve]") {
  const Scratch folder;
  const Served server(folder.path("."), small_tube);
  const auto closes_on = [&](const std::string& token, const std::string& text, int copies) {
    WebSocketClient client(server.port, token);
    for (int i = 0; i < copies; ++i) client.send_text(text);
    return client.gets_closed();
  };
  CHECK(closes_on(server.audience_token, std::string(web::limits::watcher_message_bytes + 1, ' '), 1));
  CHECK(closes_on(server.token, std::string(web::limits::presenter_message_bytes + 1, ' '), 1));
  CHECK(closes_on(server.audience_token, "{}", 1000));

  std::list<WebSocketClient> presenters;
  while (presenters.size() < web::limits::presenter_tabs)
    presenters.emplace_back(server.port, server.token, "?view=presenter");
  CHECK(WebSocketClient(server.port, server.token).status() == 503);
  presenters.clear();
  std::list<WebSocketClient> watchers;
  while (watchers.size() < web::limits::watchers) watchers.emplace_back(server.port, server.audience_token);
  CHECK(watchers.back().status() == 101);
  CHECK(WebSocketClient(server.port, server.audience_token).status() == 503);
  std::list<TcpClient> silent;
  while (silent.size() <= web::limits::waiting_connections) silent.emplace_back(server.port);
  CHECK(silent.front().has_input(Seconds(web::limits::header_time) / 2));

  // With every other place taken, the presenter still gets in, and nonsense does no harm.
  WebSocketClient presenter(server.port, server.token);
  for (const std::string& text :
       Settings{"", "[", std::string(1'000'000, '['), R"({"type": 1})", R"({"type": "key"})",
                R"({"type": "key", "key": "F99999999999", "code": "Key\u0001", "down": true})",
                R"({"type": "drawn"})",
                R"({"type": "pointer", "x": 1e300, "y": -1e300, "buttons": 1e300, "wheel": 1e300})",
                R"({"type": "surface", "width": 1e300, "height": -1, "ratio": 0})",
                R"({"type": "uploaded", "names": ["../a.toml"]})"})
    presenter.send_text(text);
  CHECK(eventually([&] {
    while (presenter.receive(Seconds(0))) presenter.send({{"type", "drawn"}});
    return server.report().value("notice", "").find("outside the served folder") != std::string::npos;
  }));
  CHECK(server.report()["name"] == "euler/sod");
}

}  // namespace warpglass::test
