// A display may offer more OpenGLs than its default one. They are chosen by variables that the drivers read
// as they load, and a wrong choice can crash. So each is first tried in a child process, and if it works
// there, this process starts again with it. Variables that the user has set are respected.
#pragma once

#include <string>
#include <string_view>

namespace warpglass {

bool is_nvidia(std::string_view description);

// These two return only if they find no better OpenGL.

/// A hybrid laptop draws on its integrated GPU unless asked, and then fields cannot go by interop.
void restart_on_nvidia();
/// Tries NVIDIA's OpenGL, and then Mesa's software renderer. `failure` is what was wrong with the default.
void restart_on_any_opengl(const std::string& failure);

/// What to tell the user about a restart in software. Empty if there was none.
std::string software_opengl_note();

}  // namespace warpglass
