// Finds an embedded file for a request, and fills in its token or its reason.
#include "app/platform/web/net/pages.h"

#include <QCryptographicHash>
#include <QString>
#include <map>

#include "compute/base/embedded.h"
#include "compute/base/format.h"

namespace warpglass {

EmbeddedFiles web_files();

namespace web {
namespace {

constexpr std::string_view html_type = "text/html; charset=utf-8";

std::string filled_in(std::string text, std::string_view blank, std::string_view value) {
  return text.replace(text.find(blank), blank.size(), value);
}

/// A refused page may load nothing, so its script is written into it, and allowed by its hash.
std::string_view refusal_script() { return embedded(web_files(), "refused.js"); }

}  // namespace

Tab tab_of(const Route& route) {
  if (route.role == Role::watcher) return Tab::audience;
  return route.value("view") == "presenter" ? Tab::presenter_view : Tab::window;
}

Page page_for(const Route& route, const Access& access) {
  static const std::map<Tab, std::string_view> pages{{Tab::window, "window.html"},
                                                     {Tab::presenter_view, "presenter.html"},
                                                     {Tab::audience, "audience.html"}};
  static const std::map<std::filesystem::path, std::string_view> types{
      {".js", "text/javascript; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".svg", "image/svg+xml"}};
  if (route.resource.empty()) {
    const std::string page(embedded(web_files(), pages.at(tab_of(route))));
    return {html_type, filled_in(page, "TOKEN", access.token(route.role))};
  }
  const auto type = types.find(std::filesystem::path(route.resource).extension());
  const EmbeddedFiles files = web_files();
  const auto file = std::ranges::find(files, route.resource, &EmbeddedFile::path);
  if (type == types.end() || file == files.end()) throw Refusal(404, "There is no such page.");
  return {type->second, std::string(file->bytes)};
}

Page refusal_page(std::string_view reason) {
  const std::string page(embedded(web_files(), "refused.html"));
  return {html_type, filled_in(filled_in(page, "SCRIPT", refusal_script()), "REASON",
                               QString::fromUtf8(reason).toHtmlEscaped().toStdString())};
}

const std::string& content_security_policy() {
  static const std::string policy = formatted(
      "default-src 'none'; script-src 'self' 'sha256-{}'; style-src 'self'; img-src 'self'; connect-src "
      "'self'; "
      "base-uri 'self'; form-action 'none'; frame-ancestors 'self'",
      QCryptographicHash::hash(QByteArrayView(refusal_script()), QCryptographicHash::Sha256)
          .toBase64()
          .toStdString());
  return policy;
}

}  // namespace web
}  // namespace warpglass
