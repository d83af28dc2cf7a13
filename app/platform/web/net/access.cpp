// Reads a request's address and headers with QUrl, and compares its token in constant time.
#include "app/platform/web/net/access.h"

#include <arpa/inet.h>

#include <QRandomGenerator>
#include <QUrl>
#include <QUrlQuery>
#include <algorithm>
#include <array>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass::web {
namespace {

std::string new_token() {
  QRandomGenerator& system = *QRandomGenerator::system();
  return formatted("{:016x}{:016x}", system.generate64(), system.generate64());
}

/// It takes as long wherever the two differ, so that timing cannot spell the token out.
bool is_same_token(std::string_view given, std::string_view token) {
  if (given.size() != token.size()) return false;
  unsigned difference = 0;
  for (std::size_t i = 0; i < token.size(); ++i) difference |= static_cast<unsigned>(given[i] ^ token[i]);
  return difference == 0;
}

QUrl url_of(std::string_view text) { return QUrl::fromEncoded(QByteArrayView(text), QUrl::StrictMode); }

bool is_web_address(const QUrl& url) {
  return url.isValid() && (url.scheme() == "http" || url.scheme() == "https") && !url.host().isEmpty() &&
         url.userInfo().isEmpty();
}

bool is_ip_address(const std::string& name) {
  std::array<unsigned char, sizeof(in6_addr)> bytes{};
  return inet_pton(AF_INET, name.c_str(), bytes.data()) == 1 ||
         inet_pton(AF_INET6, name.c_str(), bytes.data()) == 1;
}

bool is_same_site(const QUrl& a, const QUrl& b) {
  const int usual_port = a.scheme() == "https" ? 443 : 80;
  return a.host() == b.host() && a.port(usual_port) == b.port(usual_port);
}

}  // namespace

std::string Route::value(const char* key) const {
  return QUrlQuery(QString::fromStdString(query)).queryItemValue(key, QUrl::FullyDecoded).toStdString();
}

Access::Access(const std::string& public_url) : presenter_token_(new_token()), audience_token_(new_token()) {
  constexpr std::size_t max_bytes = 200;  // With the token, that still fits in a QR code.
  if (public_url.empty()) return;
  const QUrl url(QString::fromStdString(public_url));
  public_url_ = url.toEncoded().toStdString();
  if (!is_web_address(url) || url.hasQuery() || url.hasFragment() || public_url_.size() > max_bytes)
    throw InputError(
        formatted("--public-url needs an address of up to {} characters, such as "
                  "https://hub.example.edu/user/ada/proxy/8642/, but got {}",
                  max_bytes, excerpt(public_url)));
  if (!public_url_.ends_with('/')) public_url_ += '/';
  allow_host(url.host().toStdString());
}

void Access::allow_host(const std::string& name) { host_names_.push_back(lower_case(name)); }

HttpStatus Access::check_headers(std::string_view host, std::string_view origin) const {
  const char* remedy = "If that is your proxy, start warpglass serve with --public-url and its address.";
  // Another site can point its own name at this machine, but it cannot do that with a bare IP address.
  const QUrl asked = url_of("http://" + std::string(host));
  const std::string name = asked.host().toStdString();
  if (!is_web_address(asked) || !asked.path().isEmpty() ||
      (!is_ip_address(name) && std::ranges::count(host_names_, name) == 0))
    return {403, formatted("This server does not answer to the name {}. {}", excerpt(host), remedy)};
  if (origin.empty()) return {};
  const QUrl page = url_of(origin);
  const QUrl proxy = url_of(public_url_);
  if (is_web_address(page) &&
      (is_same_site(page, asked) || (page.scheme() == proxy.scheme() && is_same_site(page, proxy))))
    return {};
  return {403, formatted("A page of {} may not use this server. {}", excerpt(origin), remedy)};
}

Route Access::route(std::string_view target, std::string_view host, std::string_view origin) const {
  const std::size_t mark = std::min(target.find('?'), target.size());
  Route found{.query = std::string(target.substr(std::min(mark + 1, target.size())))};
  const std::string_view path = target.substr(0, mark);
  const std::string_view folder = path.substr(0, path.rfind('/'));
  std::string given(folder.substr(folder.rfind('/') + 1));
  if (const std::string in_query = found.value("token"); !in_query.empty() && path.ends_with('/')) {
    given = in_query;
  } else {
    found.resource = path.substr(path.rfind('/') + 1);
    if (found.resource.empty()) given.clear();
  }
  const bool is_presenter = is_same_token(given, presenter_token_);
  if (!is_same_token(given, audience_token_) && !is_presenter)
    return {.status = {403,
                       "This address has no valid token. Use the whole link that warpglass serve printed; "
                       "each start makes a new one."}};
  found.role = is_presenter ? Role::presenter : Role::watcher;
  found.status = check_headers(host, origin);
  return found;
}

std::string percent_encoded(std::string_view text) {
  return QByteArrayView(text).toByteArray().toPercentEncoding().toStdString();
}

}  // namespace warpglass::web
