// Reads the messages in which a page tells of the mouse, the keys and its size.
#pragma once

#include "app/scene/json.h"
#include "app/shell/input.h"
#include "app/shell/platform.h"

namespace warpglass::web {

/// A page's message is a flat JSON object. Anything else gives an empty one.
Json parse_message(const std::string& text);

// These throw Json::exception if a member is missing or of the wrong type.
KeyEvent key_event_of(const Json& message);
PointerEvent pointer_event_of(const Json& message);
/// A screen of more pixels than 4K has is drawn with fewer, and the page enlarges the picture.
Surface surface_of(const Json& message);

}  // namespace warpglass::web
