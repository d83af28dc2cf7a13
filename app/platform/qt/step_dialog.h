#pragma once

#include <functional>

#include "app/engine/session/app_state.h"

class QWidget;

namespace warpglass {

/// Asks for a step's words and its lecture, starting from `offered`. It has no event loop of its own.
void ask_for_step(QWidget* parent, const command::AddStep& offered,
                  const std::function<void(const command::AddStep&)>& accepted);

}  // namespace warpglass
