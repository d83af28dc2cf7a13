// The pages, scripts and styles of resources/web, which are embedded in the program.
#pragma once

#include "app/platform/web/net/server.h"

namespace warpglass::web {

struct Page {
  std::string_view type;
  std::string bytes;
};

/// The tab that a page or its WebSocket asks to be. The audience's token gives only the audience's.
Tab tab_of(const Route& route);
/// Throws Refusal if there is no such part.
Page page_for(const Route& route, const Access& access);
Page refusal_page(std::string_view reason);

/// It lets a page load nothing from elsewhere, and run no script that is written into it.
const std::string& content_security_policy();

}  // namespace warpglass::web
