#pragma once

#include "app/scene/view.h"

namespace warpglass {

/// Gives the menus and dialogs the colours of the panels.
void colour_qt(Theme theme);

}  // namespace warpglass
