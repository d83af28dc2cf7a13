// The program's entry point. app/cli/arguments.cpp reads the command line and runs the command.
#include "app/cli/arguments.h"

#ifdef __SANITIZE_ADDRESS__
// Mesa is unloaded before LeakSanitizer looks, and what its globals held would count as leaks.
extern "C" int dlclose(void* /*library*/) { return 0; }
#endif

int main(int argc, char** argv) { return static_cast<int>(warpglass::run_command_line(argc, argv)); }
