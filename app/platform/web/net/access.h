// Who may ask the server for what: the tokens, the checks of Host and Origin, and the addresses that it
// prints.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass::web {

enum class Role : std::uint8_t { presenter, watcher };

struct HttpStatus {
  int code = 200;
  std::string reason;  ///< A sentence for the user.
};

/// Thrown to answer a request with an error.
class Refusal : public std::runtime_error {
 public:
  Refusal(int code, const std::string& reason) : std::runtime_error(reason), code_(code) {}

  [[nodiscard]] HttpStatus status() const { return {code_, what()}; }

 private:
  int code_;
};

/// What a request asks for. Its address may start with any prefix that a proxy has added:
///
///     PREFIX/?token=TOKEN          the page
///     PREFIX/TOKEN/RESOURCE?QUERY  all else, so that the page's relative addresses carry the token
struct Route {
  HttpStatus status;  ///< If this is not 200, the request is refused and the rest means nothing.
  Role role = Role::watcher;
  std::string resource;  ///< Empty for the page.
  std::string query;

  /// The decoded value of a key of the query, or empty.
  [[nodiscard]] std::string value(const char* key) const;
};

class Access {
 public:
  /// Makes the two tokens. `public_url` is where a proxy shows the server, or empty. Throws InputError.
  explicit Access(const std::string& public_url = {});

  /// `origin` is empty if the request has no such header.
  [[nodiscard]] Route route(std::string_view target, std::string_view host, std::string_view origin) const;

  [[nodiscard]] const std::string& token(Role role) const {
    return role == Role::presenter ? presenter_token_ : audience_token_;
  }
  /// It ends in a slash, unless it is empty.
  [[nodiscard]] const std::string& public_url() const { return public_url_; }
  /// Also answers to this name of the machine.
  void allow_host(const std::string& name);

 private:
  [[nodiscard]] HttpStatus check_headers(std::string_view host, std::string_view origin) const;

  std::string presenter_token_;
  std::string audience_token_;
  std::string public_url_;
  std::vector<std::string> host_names_{"localhost"};
};

/// Escapes all but letters, digits and -._~ so that the text can stand in an address or a header.
std::string percent_encoded(std::string_view text);

}  // namespace warpglass::web
