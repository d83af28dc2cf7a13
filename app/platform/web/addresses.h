// Where the server can be reached from: its links, and the ssh command that brings them to a laptop.
#pragma once

#include <string>

#include "app/platform/web/net/access.h"

namespace warpglass::web {

/// What this machine knows of how its user came to it.
struct Whereabouts {
  /// Reads the environment.
  static Whereabouts here();

  std::string user;
  std::string host;            ///< This machine's name.
  std::string ssh_connection;  ///< SSH_CONNECTION: the client's address and port, and then the server's.
  std::string submit_host;     ///< SLURM_SUBMIT_HOST.
  std::string slurm_node;      ///< SLURMD_NODENAME: the name by which the cluster knows this machine.
};

struct Addresses {
  /// `address` is the IP address that the server listens on.
  Addresses(const Access& access, const std::string& address, int port, const Whereabouts& whereabouts);

  std::string url;  ///< The presenter's, on this machine or through the proxy.
  std::string audience_url;
  bool audience_url_is_local = false;
  std::string ssh_command;  ///< To run on the laptop.
  std::string tunnel_url;   ///< The presenter's, once that runs.
};

}  // namespace warpglass::web
