// The program's entry point. app/cli/arguments.cpp reads the command line and runs the command.
#include <cstdio>
#include <cstdlib>
#include <iostream>

#include "app/cli/arguments.h"
#include "compute/core/sharing/work_queue.h"

#ifdef __SANITIZE_ADDRESS__
// Mesa is unloaded before LeakSanitizer looks, and what its globals held would count as leaks.
extern "C" int dlclose(void* /*library*/) { return 0; }
#endif

int main(int argc, char** argv) {
  const auto status = static_cast<int>(warpglass::run_command_line(argc, argv));
  if (!warpglass::partners_are_busy()) return status;
  // Everything is written, so there is no need to wait for a device that is still compiling.
  std::cout.flush();
  static_cast<void>(std::fflush(nullptr));
  std::_Exit(status);
}
