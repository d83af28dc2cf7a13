// Works out the links and the ssh command, from the listening address and from SSH's and Slurm's variables.
#include "app/platform/web/addresses.h"

#include <pwd.h>
#include <unistd.h>

#include <QString>
#include <QSysInfo>
#include <QtEnvironmentVariables>
#include <array>
#include <sstream>

#include "app/engine/session/command_line.h"
#include "compute/base/format.h"

namespace warpglass::web {
namespace {

/// An IPv6 address needs brackets wherever a port may follow it.
std::string bracketed(const std::string& host) {
  return host.find(':') == std::string::npos ? host : "[" + host + "]";
}

std::string_view first_label(std::string_view host) { return host.substr(0, host.find('.')); }

std::string link_at(const std::string& host, int port, const std::string& token) {
  return formatted("http://{}:{}/?token={}", bracketed(host), port, token);
}

/// `target` is the server's address as this machine sees it.
std::string ssh_command_for(const Whereabouts& where, const std::string& target, int port,
                            bool listens_to_network) {
  std::string client;
  std::string client_port;
  std::string login;
  std::string ssh_port;
  std::istringstream(where.ssh_connection) >> client >> client_port >> login >> ssh_port;
  const bool is_on_node =
      !where.submit_host.empty() && first_label(where.submit_host) != first_label(where.host);
  // A job keeps the variables of the login that submitted it, so this is an address that the laptop has
  // reached.
  if (login.empty()) login = is_on_node ? where.submit_host : where.host;
  const bool has_usual_port = ssh_port.empty() || ssh_port == "22";
  const std::string account = where.user.empty() ? "" : where.user + "@";
  const std::string node = where.slurm_node.empty() ? where.host : where.slurm_node;
  const auto tunnel = [port](const std::string& to) {
    return shell_word(formatted("{}:{}:{}", port, bracketed(to), port));
  };
  // Only a login on the node itself can reach the node's loopback.
  if (is_on_node && !listens_to_network) {
    return formatted("ssh -L {} -N -J {} {}", tunnel(target),
                     shell_word(account + bracketed(login) + (has_usual_port ? "" : ":" + ssh_port)),
                     shell_word(account + node));
  }
  const bool is_loopback = target == "127.0.0.1" || target == "::1";
  return formatted("ssh -L {} -N {}{}", tunnel(is_on_node && is_loopback ? node : target),
                   has_usual_port ? "" : "-p " + shell_word(ssh_port) + " ", shell_word(account + login));
}

}  // namespace

Whereabouts Whereabouts::here() {
  const auto variable = [](const char* name) { return qEnvironmentVariable(name).toStdString(); };
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 16384> strings{};
  getpwuid_r(geteuid(), &entry, strings.data(), strings.size(), &found);
  return {.user = found != nullptr ? found->pw_name : variable("USER"),
          .host = QSysInfo::machineHostName().toStdString(),
          .ssh_connection = variable("SSH_CONNECTION"),
          .submit_host = variable("SLURM_SUBMIT_HOST"),
          .slurm_node = variable("SLURMD_NODENAME")};
}

Addresses::Addresses(const Access& access, const std::string& address, int port,
                     const Whereabouts& whereabouts) {
  const bool is_any = address == "0.0.0.0" || address == "::";
  const bool is_loopback = address.starts_with("127.") || address == "::1";
  // These are numbers, since another user could listen on the same port of localhost's other address.
  const std::string here = !is_any ? address : (address == "::" ? "::1" : "127.0.0.1");
  const std::string& proxy = access.public_url();
  const auto link = [&](Role role, const std::string& host) {
    return proxy.empty() ? link_at(host, port, access.token(role)) : proxy + "?token=" + access.token(role);
  };
  url = link(Role::presenter, here);
  audience_url = link(Role::watcher, is_any ? whereabouts.host : address);
  audience_url_is_local = is_loopback && proxy.empty();
  ssh_command = ssh_command_for(whereabouts, here, port, !is_loopback);
  tunnel_url = link_at("127.0.0.1", port, access.token(Role::presenter));
}

}  // namespace warpglass::web
